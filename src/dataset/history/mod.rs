//! Compiles the amending acts, and replays each print through them.
//!
//! `compiling` gives the commands of the acts that are held, `listed` adds what ELI lists beyond those, and `rows`
//! makes the tables and the problems.

mod compiling;
mod listed;
mod rows;

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use self::compiling::AddressedCommand;
use super::act_records::ActRecords;
use super::ledger::Ledger;
use super::prints::StoredPrint;
use crate::law::act::ActId;
use crate::law::amendment::Command;
use crate::law::print::Print;
use crate::law::registry::Registry;
use crate::law::replay::run::{ReplayOutcome, replay};
use crate::tables::publish::Publication;

/// How each command fared, by its position. It is `None` for one that no replay met.
type CommandResults = Vec<Option<Result<(), String>>>;

/// One replay, with the positions of its prints and of its act's commands.
struct ReplayJob<'a> {
    act: &'a ActId,
    start: usize,
    next: Option<usize>,
    commands: &'a [usize],
}

/// Gives each print its replay, and stages `amendments`, `wordings` and `replays`.
pub fn replay_and_stage(
    prints: &mut [StoredPrint],
    registry: &Registry,
    records: &ActRecords,
    ledger: &mut Ledger,
    publication: &mut Publication,
) -> Result<()> {
    let mut commands = compiling::compile_all(prints, registry, records);
    let prints_by_act = prints_by_act(prints);
    let unfollowed = listed::unfollowed(prints_by_act.keys(), &commands, records);
    commands.extend(unfollowed);
    let commands_by_act = commands_by_act(&commands);

    let mut jobs = Vec::new();
    for (act, positions) in &prints_by_act {
        let of_act = commands_by_act.get(act).map_or(&[][..], Vec::as_slice);
        if of_act.is_empty() && records.listed_through(act).is_none() {
            continue;
        }
        for (index, &start) in positions.iter().enumerate() {
            jobs.push(ReplayJob { act, start, next: positions.get(index + 1).copied(), commands: of_act });
        }
    }
    let outcomes: Vec<ReplayOutcome> = jobs.par_iter().map(|job| job.run(prints, &commands)).collect();

    let mut results: CommandResults = vec![None; commands.len()];
    let mut replay_rows = Vec::new();
    for (job, ReplayOutcome { mut replay, results: of_job, check }) in jobs.iter().zip(outcomes) {
        for (index, result) in of_job {
            results[job.commands[index]] = Some(result);
        }
        replay.listed_through = records.listed_through(job.act);
        prints[job.start].print.replay = replay;
        let next = job.next.map(|next| &prints[next].print);
        replay_rows.push(rows::replay_row(job.act, &prints[job.start].print, next, check));
    }
    rows::report_unapplied(&commands, &results, prints, ledger);
    publication.stage(replay_rows)?;
    publication.stage_in_order(rows::wording_rows(prints))?;
    publication.stage_in_order(rows::amendment_rows(&commands, &results))
}

impl ReplayJob<'_> {
    fn run(&self, prints: &[StoredPrint], commands: &[AddressedCommand]) -> ReplayOutcome {
        let of_act: Vec<&Command> = self.commands.iter().map(|&position| &commands[position].command).collect();
        replay(&prints[self.start].print, self.next.map(|next| &prints[next].print), &of_act)
    }
}

/// The positions of each act's prints, oldest first.
fn prints_by_act(prints: &[StoredPrint]) -> BTreeMap<ActId, Vec<usize>> {
    let mut by_act = BTreeMap::<ActId, Vec<usize>>::new();
    for (position, stored) in prints.iter().enumerate() {
        if let Some(act) = stored.print.act.id() {
            by_act.entry(act.clone()).or_default().push(position);
        }
    }
    for positions in by_act.values_mut() {
        positions.sort_by_key(|&position| Print::place_in_time(&prints[position].print));
    }
    by_act
}

/// The positions of the commands to each act, in the order in which they apply.
fn commands_by_act(commands: &[AddressedCommand]) -> BTreeMap<&ActId, Vec<usize>> {
    let mut by_act = BTreeMap::<&ActId, Vec<usize>>::new();
    for (position, addressed) in commands.iter().enumerate() {
        if let Some(act) = &addressed.act {
            by_act.entry(act).or_default().push(position);
        }
    }
    for positions in by_act.values_mut() {
        positions.sort_by_key(|&position| commands[position].command.place_in_time());
    }
    by_act
}
