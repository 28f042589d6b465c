//! What a command shows of the days before it. Prints that agree cannot show a change that was made and undone.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::{Doubt, DoubtCause};
use crate::law::amendment::Command;
use crate::law::amendment::operation::{Change, Operation};
use crate::law::print::{Print, same_wording};
use crate::law::running_text::HeadedUnit;
use crate::law::tree::{ActTree, PlacedArticle};
use crate::law::unit::Unit;

/// An act that restates this many units is undoing another. Fewer may be slips, or updated references.
const RESTATEMENTS_OF_A_REVERSAL: usize = 3;

/// The units to which the command gives the words that they have.
pub fn restated_units<'a>(tree: &ActTree, command: &'a Command) -> Vec<&'a Unit> {
    let restated = |Operation { target, change }: &'a Operation| {
        let (Change::Replace(node) | Change::Add(HeadedUnit { node, .. })) = change else { return None };
        let unit = target.unit.as_ref()?;
        let held = tree.get(unit.article()).map(PlacedArticle::provisions)?;
        let (_, own) = held.iter().find(|(provision, _)| provision.unit.is_same(unit))?;
        same_wording(&own.full_text(), &node.full_text()).then_some(unit)
    };
    command.operations.iter().filter_map(restated).collect()
}

/// The doubts that a command, which takes effect on `day`, casts back to the day of `print`.
pub fn doubts(print: &Print, command: &Command, restated: &[&Unit], has_failed: bool, day: NaiveDate) -> Vec<Doubt> {
    let before = |cause, unit: &Unit| Doubt::before(command, cause, unit, print.as_of..day);
    let is_in_print = command.published <= print.as_of;
    if has_failed && command.obstacle().is_none() {
        let units = command.operations.iter().filter_map(|operation| operation.target.unit.as_ref());
        units.map(|unit| before(DoubtCause::Belied, unit)).collect()
    } else if restated.len() < command.operations.len() {
        // A command may restate one unit of a range along with those that it changes.
        Vec::new()
    } else {
        let cause = if is_in_print { DoubtCause::Premature } else { DoubtCause::Restated };
        restated.iter().map(|unit| before(cause, unit)).collect()
    }
}

/// Where an act is seen to undo changes that were missed, and then breaks off, its lost rest may undo more of them.
/// That concerns the articles beyond each earlier cut, where those changes may lie, on the days between the two.
pub fn beyond_cuts(doubts: &[Doubt]) -> Vec<Doubt> {
    let mut restatements = BTreeMap::<_, usize>::new();
    for doubt in doubts.iter().filter(|doubt| doubt.cause == DoubtCause::Restated) {
        *restatements.entry(&doubt.amending_act).or_default() += 1;
    }
    let cuts: Vec<&Doubt> = doubts.iter().filter(|doubt| doubt.cause == DoubtCause::Cut).collect();
    let is_reversal =
        |cut: &Doubt| restatements.get(&cut.amending_act).is_some_and(|&count| count >= RESTATEMENTS_OF_A_REVERSAL);
    let mut further = Vec::new();
    for reversal in cuts.iter().filter(|cut| is_reversal(cut)) {
        for earlier in cuts.iter().filter(|cut| cut.from < reversal.from) {
            further.push(Doubt {
                cause: DoubtCause::Restated,
                from: earlier.from,
                to: Some(reversal.from),
                first_article: reversal.first_article.clone().max(earlier.first_article.clone()),
                ..(*reversal).clone()
            });
        }
    }
    further
}
