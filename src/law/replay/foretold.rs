//! The changes after its own day that a print announces.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;

use crate::law::amendment::Command;
use crate::law::print::Print;
use crate::law::unit::Number;

/// The articles that change on each day, as the print has it.
///
/// A later act may have moved such a day. That shows where a command that the print could know of takes effect, in
/// the same article, on a day that the print does not give. The announced day is then left out.
pub fn changes_by_day(print: &Print, commands: &[&Command]) -> BTreeMap<NaiveDate, BTreeSet<Number>> {
    let mut days_by_article = BTreeMap::<&Number, BTreeSet<NaiveDate>>::new();
    for provision in &print.provisions {
        for day in [provision.valid_from, provision.valid_to].into_iter().flatten().filter(|&day| day > print.as_of) {
            days_by_article.entry(provision.unit.article()).or_default().insert(day);
        }
    }
    let mut changes = BTreeMap::<NaiveDate, BTreeSet<Number>>::new();
    for (article, announced_days) in days_by_article {
        let commanded_days = days_of_known_commands(print, article, commands);
        let is_any_moved = !commanded_days.is_subset(&announced_days);
        for day in announced_days {
            if !is_any_moved || commanded_days.contains(&day) {
                changes.entry(day).or_default().insert(article.clone());
            }
        }
    }
    changes
}

/// The days after the print on which commands published before it change the article.
fn days_of_known_commands(print: &Print, article: &Number, commands: &[&Command]) -> BTreeSet<NaiveDate> {
    let names_article = |command: &Command| {
        let mut units = command.operations.iter().filter_map(|operation| operation.target.unit.as_ref());
        units.any(|unit| unit.article() == article)
    };
    let known = commands.iter().filter(|command| command.published <= print.as_of && command.obstacle().is_none());
    let days = known.filter(|command| names_article(command)).filter_map(|command| command.timing.complete);
    days.filter(|&day| day > print.as_of).collect()
}
