//! Applies an act's commands to a print, day by day, and notes each unit's changes.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Months, NaiveDate};

use super::check::{ReplayCheck, check, vouch};
use super::{Doubt, DoubtCause, Replay, UNDATED_MONTHS, UnitChange, foretold, hindsight};
use crate::law::act::ActId;
use crate::law::amendment::Command;
use crate::law::amendment::apply::apply;
use crate::law::amendment::operation::Change;
use crate::law::print::{Print, Provision, ProvisionStatus};
use crate::law::tree::{ActTree, PlacedArticle, tree_on};
use crate::law::unit::{Number, Unit};

/// All that one replay found.
pub struct ReplayOutcome {
    pub replay: Replay,
    /// How each command that fell to this replay fared, by its position among those given.
    pub results: Vec<(usize, Result<(), String>)>,
    /// `None` if the act has no later print.
    pub check: Option<ReplayCheck>,
}

/// Replays `print` up to the day of `next`. `commands` are all those to the act, in the order in which they apply.
pub fn replay(print: &Print, next: Option<&Print>, commands: &[&Command]) -> ReplayOutcome {
    let last_day = next.map_or(NaiveDate::MAX, |next| next.as_of);
    let is_after_print = |day: NaiveDate| day > print.as_of || print.is_original();
    let mut run = ReplayRun::from(print);
    let mut due_by_day = BTreeMap::<NaiveDate, Vec<usize>>::new();
    for (position, command) in commands.iter().enumerate().filter(|(_, command)| command.timing.earliest <= last_day) {
        match command.timing.complete {
            Some(day) if !is_after_print(day) => {}
            Some(day) if day <= last_day => due_by_day.entry(day.max(print.as_of)).or_default().push(position),
            Some(_) => run.doubt(command, DoubtCause::Phased),
            None if is_after_print(latest_undated_day(command)) => run.doubt(command, DoubtCause::Undated),
            None => {}
        }
    }
    let mut foretold_by_day = foretold::changes_by_day(print, commands);
    let days: BTreeSet<NaiveDate> = due_by_day.keys().chain(foretold_by_day.keys()).copied().collect();
    let mut results = Vec::new();
    for day in days.into_iter().take_while(|&day| day <= last_day) {
        for position in due_by_day.remove(&day).unwrap_or_default() {
            results.push((position, run.carry_out(commands[position], day)));
        }
        run.take_foretold(foretold_by_day.remove(&day).unwrap_or_default(), day);
        run.note_changes(day);
    }
    run.finish(next, results)
}

fn latest_undated_day(command: &Command) -> NaiveDate {
    command.timing.earliest.checked_add_months(Months::new(UNDATED_MONTHS)).unwrap_or(NaiveDate::MAX)
}

struct ReplayRun<'a> {
    print: &'a Print,
    /// The act on the print's day.
    start: ActTree,
    /// The act as the replay has it so far.
    tree: ActTree,
    /// Each changed article as of its last noted change, or `None` if the act no longer has it.
    noted: BTreeMap<Number, Option<PlacedArticle>>,
    /// The articles that changed since changes were last noted, with the last act to change each.
    touched: BTreeMap<Number, Option<ActId>>,
    /// The articles that any command has changed.
    amended: BTreeSet<Number>,
    /// The units whose words were thrown away unread, with the day, by their articles.
    overwritten: BTreeMap<Number, Vec<(Unit, NaiveDate)>>,
    replay: Replay,
}

impl<'a> ReplayRun<'a> {
    fn from(print: &'a Print) -> Self {
        let mut start = tree_on(&print.provisions, print.as_of);
        if print.is_original() {
            start.values_mut().for_each(|article| article.node.visit_mut(&mut |node| node.trust.is_first_text = true));
        }
        let pending = print.provisions.iter().filter(|provision| provision.status == ProvisionStatus::Pending);
        let undated =
            |provision: &Provision| Doubt::of_article(DoubtCause::Undated, provision.unit.article(), print.as_of);
        Self {
            print,
            tree: start.clone(),
            start,
            noted: BTreeMap::new(),
            touched: BTreeMap::new(),
            amended: BTreeSet::new(),
            overwritten: BTreeMap::new(),
            replay: Replay { doubts: pending.map(undated).collect(), ..Replay::default() },
        }
    }

    fn doubt(&mut self, command: &Command, cause: DoubtCause) {
        self.replay.doubts.extend(Doubt::of_command(command, cause));
    }

    fn carry_out(&mut self, command: &Command, day: NaiveDate) -> Result<(), String> {
        let restated = hindsight::restated_units(&self.tree, command);
        let outcome = apply(&mut self.tree, &command.operations);
        self.replay.doubts.extend(hindsight::doubts(self.print, command, &restated, outcome.is_err(), day));
        let effects = outcome.inspect_err(|_| self.doubt(command, DoubtCause::Failed))?;
        if command.timing.earliest < day {
            self.doubt(command, DoubtCause::Phased);
        }
        for article in effects.articles {
            self.amended.insert(article.clone());
            self.touched.insert(article, Some(command.amending_act.clone()));
        }
        for unit in effects.overwritten {
            self.overwritten.entry(unit.article().clone()).or_default().push((unit, day));
        }
        for operation in &command.operations {
            if let Change::Retitle(title) = &operation.change {
                self.replay.titles.push(title.clone());
            }
        }
        Ok(())
    }

    /// Takes the print's own wording of the articles that it announces to change on `day`.
    /// That wording knows nothing of later amendments, so an article that one has changed stays as it is.
    fn take_foretold(&mut self, articles: BTreeSet<Number>, day: NaiveDate) {
        if articles.is_empty() {
            return;
        }
        let mut announced = tree_on(&self.print.provisions, day);
        for number in articles {
            let article = announced.remove(&number);
            if self.amended.contains(&number) {
                if !self.has_announced_changes(&number, day) {
                    self.replay.doubts.push(Doubt::of_article(DoubtCause::Announced, &number, day));
                }
                continue;
            }
            match article {
                Some(article) => self.tree.insert(number.clone(), article),
                None => self.tree.remove(&number),
            };
            self.overwritten.entry(number.clone()).or_default().push((Unit::of_article(number.clone()), day));
            self.touched.insert(number, None);
        }
    }

    /// Whether the commands have given the article every new own wording that the print announces for `day`.
    fn has_announced_changes(&self, number: &Number, day: NaiveDate) -> bool {
        let replayed = self.tree.get(number).map(PlacedArticle::provisions).unwrap_or_default();
        let is_announced =
            |provision: &&Provision| provision.unit.article() == number && provision.valid_from == Some(day);
        self.print.provisions.iter().filter(is_announced).all(|announced| {
            replayed.iter().any(|(own, _)| own.unit.is_same(&announced.unit) && own.has_own_words_of(announced))
        })
    }

    /// Notes a change for each unit that reads otherwise than when changes were last noted.
    fn note_changes(&mut self, day: NaiveDate) {
        for (number, amending_act) in std::mem::take(&mut self.touched) {
            let article = self.tree.get(&number).cloned();
            let previous = self.noted.remove(&number).unwrap_or_else(|| self.start.get(&number).cloned());
            let mut before = previous.as_ref().map(PlacedArticle::provisions).unwrap_or_default();
            let change_of = |unit: Unit| UnitChange {
                unit,
                day,
                provision: None,
                amending_act: amending_act.clone(),
                is_first_text: false,
                is_inferred: false,
                vouched_from: None,
            };
            for (provision, node) in article.as_ref().map(PlacedArticle::provisions).unwrap_or_default() {
                let position = before.iter().position(|(old, _)| old.unit.is_same(&provision.unit));
                let old = position.map(|position| before.remove(position).0);
                if old.is_some_and(|old| old.status == provision.status && old.full_text == provision.full_text) {
                    continue;
                }
                self.replay.changes.push(UnitChange {
                    is_first_text: node.any(&|part| part.trust.is_first_text && !part.opening.is_empty()),
                    is_inferred: node.any(&|part| part.trust.is_inferred),
                    provision: Some(provision.clone()),
                    ..change_of(provision.unit)
                });
            }
            self.replay.changes.extend(before.into_iter().map(|(gone, _)| change_of(gone.unit)));
            self.noted.insert(number, article);
        }
    }

    fn finish(mut self, next: Option<&Print>, results: Vec<(usize, Result<(), String>)>) -> ReplayOutcome {
        // The print itself tells of the articles that no command has changed.
        self.replay.changes.retain(|change| self.amended.contains(change.unit.article()));
        self.replay.doubts.extend(hindsight::beyond_cuts(&self.replay.doubts));
        self.replay.doubts.dedup();
        let mut replay_check = None;
        if let Some(next) = next {
            let printed = tree_on(&next.provisions, next.as_of);
            let last_replacement = |unit: &Unit| {
                let overwritten = self.overwritten.get(unit.article()).into_iter().flatten();
                let days = overwritten.filter(|(replaced, _)| replaced.overlaps(unit)).map(|(_, day)| *day);
                days.max().unwrap_or(self.print.as_of)
            };
            vouch(&mut self.replay.changes, &self.tree, &printed, last_replacement);
            replay_check = Some(check(&self.start, &self.tree, &printed, &self.replay));
        }
        ReplayOutcome { replay: self.replay, results, check: replay_check }
    }
}
