//! The rows of `amendments`, `wordings` and `replays`, and a problem for each command that was not applied.

use std::collections::BTreeMap;

use super::CommandResults;
use super::compiling::AddressedCommand;
use crate::dataset::ledger::Ledger;
use crate::dataset::prints::StoredPrint;
use crate::law::act::ActId;
use crate::law::amendment::Command;
use crate::law::print::Print;
use crate::law::replay::check::{MissedArticle, ReplayCheck};
use crate::law::statutes::can_speak_of_law;
use crate::tables::history::{AmendmentRow, MissRecord, OperationStatus, ReplayRow, WordingRow};
use crate::tables::problems::{Code, Problem};

pub fn replay_row(act: &ActId, start: &Print, next: Option<&Print>, check: Option<ReplayCheck>) -> ReplayRow {
    let changed_articles = check.as_ref().map(|check| check.changed);
    let missed = check.unwrap_or_default().missed.into_iter();
    ReplayRow {
        version_id: start.id.clone(),
        act: act.clone(),
        checked_by: next.map(|next| next.id.clone()),
        changed_articles,
        missed: missed
            .map(|MissedArticle { article, cause, amending_act }| MissRecord { article, cause, amending_act })
            .collect(),
        listed_through: start.replay.listed_through,
        doubts: start.replay.doubts.iter().cloned().map(Into::into).collect(),
        titles: start.replay.titles.clone(),
    }
}

/// `prints` are in the order of their ids.
pub fn wording_rows(prints: &[StoredPrint]) -> impl Iterator<Item = WordingRow> {
    let with_acts = prints.iter().filter_map(|stored| Some((&stored.print, stored.print.act.id()?)));
    with_acts.flat_map(|(print, act)| {
        (0..).zip(&print.replay.changes).map(|(position, change)| WordingRow::of(&print.id, act, position, change))
    })
}

/// In the order of their keys.
pub fn amendment_rows(commands: &[AddressedCommand], results: &CommandResults) -> impl Iterator<Item = AmendmentRow> {
    let mut by_amending_act = BTreeMap::<&ActId, Vec<usize>>::new();
    for (position, addressed) in commands.iter().enumerate() {
        by_amending_act.entry(&addressed.command.amending_act).or_default().push(position);
    }
    by_amending_act.into_values().flat_map(|positions| {
        let rows = positions.into_iter().flat_map(|position| rows_of(&commands[position], &results[position]));
        (0..).zip(rows).map(|(position, row)| AmendmentRow { position, ..row })
    })
}

fn rows_of(
    AddressedCommand { act, command }: &AddressedCommand,
    result: &Option<Result<(), String>>,
) -> Vec<AmendmentRow> {
    let (status, problem) = outcome_of(command, result);
    let mut rows = Vec::new();
    for operation in &command.operations {
        rows.push(AmendmentRow {
            act: act.clone(),
            act_title: command.amended_act.title.clone(),
            act_date: command.amended_act.date,
            amending_act: command.amending_act.clone(),
            position: 0,
            source: command.source.clone(),
            in_force: command.timing.complete.filter(|_| command.has_known_day()),
            earliest: command.timing.earliest,
            unit: operation.target.quoted_in.clone().or_else(|| operation.target.unit.clone()),
            through: operation.target.through.clone(),
            operation: operation.change.kind(),
            old_words: operation.change.old_words(),
            new_words: operation.change.new_words(),
            status,
            problem: problem.clone(),
        });
    }
    rows
}

/// The command's status, and the reason with the command's words if it was not applied.
fn outcome_of(command: &Command, result: &Option<Result<(), String>>) -> (OperationStatus, Option<String>) {
    let (status, reason) = match (command.obstacle(), result) {
        (Some(obstacle), _) => (OperationStatus::Unread, obstacle),
        _ if command.timing.complete.is_none() => (OperationStatus::Undated, "nothing gives its day"),
        (None, Some(Err(reason))) => (OperationStatus::Failed, reason.as_str()),
        (None, Some(Ok(()))) => return (OperationStatus::Applied, None),
        (None, None) => return (OperationStatus::NoPrint, None),
    };
    let quotation = if command.excerpt.is_empty() { String::new() } else { format!(": `{}`", command.excerpt) };
    (status, Some(format!("{reason}{quotation}")))
}

/// Warns of each command that could not be applied to an act whose wording we may vouch for.
pub fn report_unapplied(
    commands: &[AddressedCommand],
    results: &CommandResults,
    prints: &[StoredPrint],
    ledger: &mut Ledger,
) {
    // The oldest print comes last, and so stays.
    let first_prints: BTreeMap<&ActId, &StoredPrint> =
        prints.iter().rev().filter_map(|stored| Some((stored.print.act.id()?, stored))).collect();
    let telling = can_speak_of_law(&prints.iter().map(|stored| &stored.print).collect::<Vec<_>>());
    for (AddressedCommand { act, command }, result) in commands.iter().zip(results) {
        let Some((act, first_print)) = act.as_ref().and_then(|act| first_prints.get_key_value(act)) else { continue };
        if !telling.contains(&first_print.print.id) {
            continue;
        }
        let is_in_first_print = command.timing.complete.is_some_and(|day| day < first_print.print.as_of);
        let (_, Some(reason)) = outcome_of(command, result) else { continue };
        if is_in_first_print {
            continue;
        }
        let source = command.source.as_ref().map(|unit| format!("{unit} ")).unwrap_or_default();
        let message = format!("{source}{} is not applied, as {reason}", command.amending_act);
        let problem = Problem::warning(Code::AmendmentNotApplied, message).about(act);
        match first_prints.get(&command.amending_act) {
            Some(amending) => ledger.report_in(amending.entry, problem),
            None => ledger.report(problem),
        }
    }
}
