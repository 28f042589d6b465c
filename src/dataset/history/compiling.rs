//! Compiles every act that is held as first published, and finds the act that each command is for.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::dataset::act_records::ActRecords;
use crate::dataset::prints::StoredPrint;
use crate::law::act::{ActId, ActName};
use crate::law::amendment::Command;
use crate::law::amendment::addressees::Addressees;
use crate::law::amendment::operation::Change;
use crate::law::amendment::revision::{CompiledAct, PublishedAct, compile};
use crate::law::registry::Registry;
use crate::law::tree::tree_on;

pub struct AddressedCommand {
    /// The amended act, if its id is known.
    pub act: Option<ActId>,
    pub command: Command,
}

/// The commands of all acts. It also notes, in each original print, when the act took effect.
pub fn compile_all(prints: &mut [StoredPrint], registry: &Registry, records: &ActRecords) -> Vec<AddressedCommand> {
    let mut addressees = addressees(prints, registry, records);
    let mut originals: Vec<(ActId, &mut StoredPrint)> = Vec::new();
    for stored in prints.iter_mut().filter(|stored| stored.print.is_original()) {
        originals.extend(stored.print.act.id().cloned().map(|id| (id, stored)));
    }
    // An act is revised only by later ones, so the latest comes first.
    originals.sort_by_key(|(id, _)| std::cmp::Reverse(id.place_in_journal()));
    let unrevised: Vec<CompiledAct> =
        originals.par_iter().map(|(id, stored)| compile(published_act(id, stored), &[])).collect();

    let mut commands: Vec<AddressedCommand> = Vec::new();
    let mut positions_by_act = BTreeMap::<ActId, Vec<usize>>::new();
    for ((id, stored), mut compiled) in originals.into_iter().zip(unrevised) {
        let positions = positions_by_act.remove(&id).unwrap_or_default();
        let mut revisions: Vec<&Command> = positions.iter().map(|&position| &commands[position].command).collect();
        revisions.sort_by_key(|command| (command.timing.earliest, command.amending_act.place_in_journal()));
        if revisions.first().is_some_and(|first| compiled.can_be_revised_on(first.timing.earliest)) {
            compiled = compile(published_act(&id, stored), &revisions);
        }
        stored.set_wholly_in_force(compiled.wholly_in_force.or_else(|| records.in_force_from(&id)));
        for command in compiled.commands {
            let act = addressee(&command, commands.last(), &addressees);
            if let Some(act) = &act {
                positions_by_act.entry(act.clone()).or_default().push(commands.len());
            }
            commands.push(AddressedCommand { act, command });
        }
    }
    follow_new_titles(&mut commands, &mut addressees);
    commands
}

fn addressees(prints: &[StoredPrint], registry: &Registry, records: &ActRecords) -> Addressees {
    let mut addressees = Addressees::default();
    for stored in prints {
        if let Some(id) = stored.print.act.id() {
            addressees.insert(id, &stored.print.name);
        }
    }
    for act in registry.ids().filter_map(|id| registry.get(id)) {
        addressees.insert(&act.id, &act.name);
    }
    for record in records.all().filter(|record| record.is_statute()) {
        addressees.insert(&record.id, &record.name());
    }
    addressees
}

fn published_act(id: &ActId, stored: &StoredPrint) -> PublishedAct {
    let print = &stored.print;
    PublishedAct {
        id: id.clone(),
        tree: tree_on(&print.provisions, print.as_of),
        published: stored.published,
        earliest: print.as_of,
    }
}

/// Commands to one act come in a row, so the act of the `previous` one is looked at first.
fn addressee(command: &Command, previous: Option<&AddressedCommand>, addressees: &Addressees) -> Option<ActId> {
    let is_alike = |other: &Command| other.amended_act == command.amended_act && other.published == command.published;
    match previous {
        Some(previous) if is_alike(&previous.command) => previous.act.clone(),
        _ => addressees.find(&command.amended_act, command.published).cloned(),
    }
}

/// Finds the acts that commands name by a title which an earlier command gave them. `commands` are latest first.
fn follow_new_titles(commands: &mut [AddressedCommand], addressees: &mut Addressees) {
    let mut previous: Option<&AddressedCommand> = None;
    for addressed in commands.iter_mut().rev() {
        if addressed.act.is_none() {
            addressed.act = addressee(&addressed.command, previous, addressees);
        }
        for operation in &addressed.command.operations {
            if let (Some(act), Change::Retitle(title)) = (&addressed.act, &operation.change) {
                addressees.insert(act, &ActName { date: addressed.command.amended_act.date, title: title.clone() });
            }
        }
        previous = Some(addressed);
    }
}
