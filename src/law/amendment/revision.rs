//! Compiles an amending act as later acts have left it. They may move its days or change its commands.

use chrono::NaiveDate;

use super::Command;
use super::apply::apply;
use super::commencement::Commencement;
use super::compile::{UndatedCommand, commands};
use super::operation::{Change, Operation};
use super::timing::Timing;
use crate::law::act::ActId;
use crate::law::tree::ActTree;
use crate::law::unit::Unit;

/// An act as first published.
pub struct PublishedAct {
    pub id: ActId,
    pub tree: ActTree,
    /// The day of publication, if the copy gives it.
    pub published: Option<NaiveDate>,
    /// That day, or else the act's own date.
    pub earliest: NaiveDate,
}

pub struct CompiledAct {
    /// Its commands to other acts.
    pub commands: Vec<Command>,
    /// The last day on which a part of it is known to take effect.
    pub wholly_in_force: Option<NaiveDate>,
}

impl CompiledAct {
    /// Whether anything in it is yet to take effect on `day`.
    pub fn can_be_revised_on(&self, day: NaiveDate) -> bool {
        let mut days = self.commands.iter().map(|command| command.timing.complete).chain([self.wholly_in_force]);
        days.any(|complete| complete.is_none_or(|complete| complete >= day))
    }
}

/// `revisions` are the commands of later acts to this one, in the order in which they take effect.
///
/// A command that took effect before a revision stays as it was.
pub fn compile(mut act: PublishedAct, revisions: &[&Command]) -> CompiledAct {
    let mut done = Vec::new();
    let mut version = ActVersion::of(&act, &[]);
    let mut notes: Vec<RevisionNote> = Vec::new();
    for of_one_day in revisions.chunk_by(|a, b| a.timing.earliest == b.timing.earliest) {
        let day = of_one_day[0].timing.earliest;
        let has_happened = |timing: Option<NaiveDate>| timing.is_some_and(|complete| complete < day);
        done.extend(version.commands.extract_if(.., |command| has_happened(command.timing.complete)));
        if version.commands.is_empty() && has_happened(version.wholly_in_force) {
            break;
        }
        for revision in of_one_day {
            revise(&mut act.tree, revision, &mut notes);
        }
        version = ActVersion::of(&act, &notes);
        version.commands.retain(|command| !done.iter().any(|earlier| is_same_command(earlier, command)));
        for command in &mut version.commands {
            command.timing = command.timing.not_before(day);
        }
    }
    done.append(&mut version.commands);
    done.sort_by(|a, b| a.source.cmp(&b.source));
    CompiledAct { commands: done, wholly_in_force: version.wholly_in_force }
}

/// What a revision does that the act's own tree cannot show.
enum RevisionNote {
    /// It changes the wording that a command quotes, and so takes effect right after that command.
    WithinQuotation { source: Unit, operation: Operation },
    /// It could not be carried out, so the commands of the articles that it may touch may now read otherwise.
    Failed { operation: Operation, by: ActId },
}

fn revise(tree: &mut ActTree, revision: &Command, notes: &mut Vec<RevisionNote>) {
    let is_dated = revision.timing.complete.is_some();
    if is_dated && revision.operations.iter().all(|operation| operation.target.quoted_in.is_some()) {
        for operation in &revision.operations {
            let mut operation = operation.clone();
            notes.extend(
                operation.target.quoted_in.take().map(|source| RevisionNote::WithinQuotation { source, operation }),
            );
        }
    } else if !is_dated || apply(tree, &revision.operations).is_err() {
        for operation in &revision.operations {
            notes.push(RevisionNote::Failed { operation: operation.clone(), by: revision.amending_act.clone() });
        }
    }
}

/// Whether a revision that was not carried out may have changed this unit of the act.
fn may_have_changed(Operation { target, change }: &Operation, own: &Unit) -> bool {
    match (&target.quoted_in, &target.unit) {
        (Some(command), _) => command.overlaps(own),
        (None, Some(_)) => target.overlaps(own),
        (None, None) => *change != Change::OutsideProvisions,
    }
}

fn is_same_command(earlier: &Command, later: &Command) -> bool {
    earlier.source == later.source && earlier.operations[0].target == later.operations[0].target
}

/// The act's dated commands, as it reads at one time.
struct ActVersion {
    commands: Vec<Command>,
    wholly_in_force: Option<NaiveDate>,
}

impl ActVersion {
    fn of(act: &PublishedAct, notes: &[RevisionNote]) -> Self {
        let mut undated = commands(&act.tree);
        let commencement = Commencement::read(&act.tree, &undated, act.published, act.earliest);
        let last_article = commencement.article.clone().map(Unit::of_article);
        let are_days_in_doubt = notes.iter().any(|note| match note {
            RevisionNote::Failed { operation, .. } => {
                operation.target.unit.is_some()
                    && operation.change != Change::Cut
                    && last_article.as_ref().is_some_and(|article| may_have_changed(operation, article))
            }
            RevisionNote::WithinQuotation { .. } => false,
        });
        undated = undated.into_iter().flat_map(|command| with_notes(command, notes)).collect();
        let mut commands = Vec::new();
        for command in undated {
            let timing_of = |operation: &Operation| {
                let timing = commencement.timing(&command.source, operation);
                if are_days_in_doubt { Timing::unknown_from(timing.earliest) } else { timing }
            };
            commands.extend(dated(act, &command, timing_of));
        }
        Self { commands, wholly_in_force: commencement.last_day().filter(|_| !are_days_in_doubt) }
    }
}

/// The command with what revisions add to it, and then an unread one if a revision of it failed.
fn with_notes(mut command: UndatedCommand, notes: &[RevisionNote]) -> Vec<UndatedCommand> {
    // What a cut has lost may move the day of any command.
    let is_cut = |operation: &Operation| operation.change == Change::Cut;
    let mut failed_by = None;
    for note in notes {
        match note {
            RevisionNote::WithinQuotation { source, operation } if source.contains(&command.source) => {
                let is_quoted_here =
                    |own: &Operation| operation.target.unit.as_ref().is_some_and(|unit| own.target.overlaps(unit));
                if *source == command.source || command.operations.iter().any(is_quoted_here) {
                    command.operations.push(operation.clone());
                }
            }
            RevisionNote::Failed { operation, by }
                if may_have_changed(operation, &command.source) || is_cut(operation) =>
            {
                failed_by = Some(by)
            }
            _ => {}
        }
    }
    let Some(by) = failed_by else { return vec![command] };
    let reason = format!("{by} may change it, in a way that cannot be followed");
    let unread =
        |operation: &Operation| Operation { target: operation.target.clone(), change: Change::Unread(reason.clone()) };
    let warning = UndatedCommand { operations: command.operations.iter().map(unread).collect(), ..command.clone() };
    vec![command, warning]
}

/// A command for each timing that the operations have.
fn dated(act: &PublishedAct, command: &UndatedCommand, timing_of: impl Fn(&Operation) -> Timing) -> Vec<Command> {
    let mut commands: Vec<Command> = Vec::new();
    for operation in &command.operations {
        let timing = timing_of(operation);
        match commands.iter_mut().find(|command| command.timing == timing) {
            Some(command) => command.operations.push(operation.clone()),
            None => commands.push(Command {
                amending_act: act.id.clone(),
                published: act.earliest,
                amended_act: command.amended_act.clone(),
                source: Some(command.source.clone()),
                excerpt: command.excerpt.clone(),
                operations: vec![operation.clone()],
                timing,
            }),
        }
    }
    commands
}
