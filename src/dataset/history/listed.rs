//! What ELI lists as touching an act, and the commands that we hold do not account for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use chrono::NaiveDate;

use super::compiling::AddressedCommand;
use crate::dataset::act_records::ActRecords;
use crate::law::act::ActId;
use crate::law::amendment::Command;
use crate::law::amendment::operation::{Change, ListedCause, Operation, Target};
use crate::law::amendment::timing::Timing;
use crate::sites::eli::{ActRecord, ListedAmendment};

/// The days on which each amending act's commands to each act take effect, by the amended act and the amending one.
type CommandDays<'a> = BTreeMap<(&'a ActId, &'a ActId), BTreeSet<NaiveDate>>;

/// A command that may touch any article, for each such thing that is listed for one of `acts`.
pub fn unfollowed<'a>(
    acts: impl Iterator<Item = &'a ActId>,
    commands: &[AddressedCommand],
    records: &ActRecords,
) -> Vec<AddressedCommand> {
    let mut days = CommandDays::new();
    for AddressedCommand { act, command } in commands {
        if let Some(act) = act {
            days.entry((act, &command.amending_act)).or_default().extend(command.timing.complete);
        }
    }
    let mut unfollowed = Vec::new();
    for record in acts.filter_map(|act| records.record_of(act)) {
        let mut noted = BTreeSet::new();
        for (cause, notice) in ActRecords::notices(record) {
            noted.extend(notice.act.clone());
            let spans = records.days_of_notice(&notice).unwrap_or_default();
            unfollowed.extend(command_for(record, &notice, cause, &spans));
        }
        for amendment in record.amendments() {
            let Some(amending_act) = &amendment.act else { continue };
            let (cause, spans) = match (days.get(&(&record.id, amending_act)), amendment.day) {
                (Some(own_days), Some(day)) if !own_days.contains(&day) => (ListedCause::OtherDay, vec![day..=day]),
                (Some(_), _) => continue,
                (None, None) if noted.contains(amending_act) => continue,
                (None, _) => (ListedCause::NoCommands, records.days_of_effect(&amendment).unwrap_or_default()),
            };
            unfollowed.extend(command_for(record, &amendment, cause, &spans));
        }
    }
    unfollowed
}

fn command_for(
    record: &ActRecord,
    listed: &ListedAmendment,
    cause: ListedCause,
    spans: &[RangeInclusive<NaiveDate>],
) -> Option<AddressedCommand> {
    let earliest = *spans.iter().map(RangeInclusive::start).min()?;
    let complete = spans.iter().map(RangeInclusive::end).max().copied();
    let command = Command {
        amending_act: listed.act.clone()?,
        published: earliest,
        amended_act: record.name(),
        source: None,
        excerpt: String::new(),
        operations: vec![Operation { target: Target::default(), change: Change::Listed(cause) }],
        timing: Timing { earliest, complete },
    };
    Some(AddressedCommand { act: Some(record.id.clone()), command })
}
