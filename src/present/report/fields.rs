//! Which runs meet in a contest, and on which items. A short trial must not narrow the contest of the full runs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::config::setups::CLOSED;
use crate::score::run_name::RunName;
use crate::score::verdicts::panel;
use crate::tables::results::{RunRow, ScoreRow};

/// A contest on fewer items than this tells little.
pub const FEWEST_TELLING_ITEMS: usize = 30;
/// A task has at most this many contests.
const MOST_CONTESTS: usize = 3;
/// They are chosen from this many fields of each way of asking, which keeps the work linear in the number of runs.
const MOST_FIELDS: usize = 10;

/// A run with those of its replies that have the metric.
pub struct Entrant<'a> {
    pub run: &'a RunRow,
    pub scores: Vec<&'a ScoreRow>,
    pub items: BTreeSet<&'a str>,
    /// The number of its failed requests for each item that has any.
    pub failures: BTreeMap<&'a str, usize>,
}

/// Entrants with the items that they share, before any score is worked out.
pub struct Field<'a, 'b> {
    pub entrants: Vec<&'b Entrant<'a>>,
    pub items: BTreeSet<&'a str>,
    /// The runs of other fields that were asked alike, and are not superseded.
    pub outsiders: Vec<&'b Entrant<'a>>,
}

/// Models meet only those of the same set-up and judges. The field with most to tell comes first.
pub fn fields_of_models<'a, 'b>(models: Vec<&'b Entrant<'a>>) -> Vec<Field<'a, 'b>> {
    let mut asked_alike = BTreeMap::<_, Vec<&Entrant>>::new();
    for entrant in models {
        let way = (&entrant.run.setup, &entrant.run.setup_settings, panel(entrant.scores.iter().copied()));
        asked_alike.entry(way).or_default().push(entrant);
    }
    let mut fields: Vec<Field> = asked_alike.into_values().flat_map(fields_among).collect();
    fields.sort_by_cached_key(|field| Reverse(field.merit()));
    fields.truncate(MOST_CONTESTS);
    // This comes after the sorting, as a field of short runs must not gain merit from the long runs that join it.
    fields.iter_mut().for_each(Field::add_outsiders_that_cost_nothing);
    fields
}

/// The one field of a task that only baselines have answered, whatever their set-ups.
pub fn field_of_baselines<'a, 'b>(baselines: Vec<&'b Entrant<'a>>) -> Option<Field<'a, 'b>> {
    let mut field = fields_among(baselines).into_iter().min_by_key(|field| Reverse(field.merit()))?;
    field.add_outsiders_that_cost_nothing();
    Some(field)
}

/// Starts a field with the run that answered most, and then further ones with the runs that are left.
fn fields_among<'a, 'b>(mut waiting: Vec<&'b Entrant<'a>>) -> Vec<Field<'a, 'b>> {
    waiting.sort_by_key(|entrant| Reverse(entrant.items.len()));
    let mut current_runs = waiting.clone();
    current_runs.retain(|entrant| !entrant.is_superseded());
    let mut fields = Vec::new();
    while !waiting.is_empty() && fields.len() < MOST_FIELDS {
        let first = waiting.remove(0);
        let mut field = Field { entrants: vec![first], items: first.items.clone(), outsiders: Vec::new() };
        for entrant in std::mem::take(&mut waiting) {
            if field.admits(entrant) {
                field.add(entrant);
            } else {
                waiting.push(entrant);
            }
        }
        fields.push(field);
    }
    let mut fields = with_rivals_for_lone_runs(fields);
    for field in &mut fields {
        let inside: BTreeSet<RunName> = field.entrants.iter().map(|entrant| entrant.run.run_name()).collect();
        field.outsiders.extend(current_runs.iter().filter(|entrant| !inside.contains(&entrant.run.run_name())));
    }
    fields
}

/// A run that stands alone meets its closest rival in a later field. It joins that field, unless others would lose items.
/// With no such rival, a run of enough items meets its closest one in an earlier field, which stays as it is.
fn with_rivals_for_lone_runs<'a, 'b>(mut waiting: Vec<Field<'a, 'b>>) -> Vec<Field<'a, 'b>> {
    let mut fields = Vec::new();
    while !waiting.is_empty() {
        let mut field = waiting.remove(0);
        if let [lone] = field.entrants[..]
            && let Some((place, rival)) = lone.closest_rival(&waiting)
        {
            let rivals_field = &mut waiting[place];
            if rivals_field.entrants.len() == 1 || lone.items.is_superset(&rivals_field.items) {
                rivals_field.add(lone);
                continue;
            }
            field.add(rival);
        } else if let [lone] = field.entrants[..]
            && lone.items.len() >= FEWEST_TELLING_ITEMS
            && !lone.is_superseded()
            && let Some((_, rival)) = lone.closest_rival(&fields)
        {
            field.add(rival);
        }
        fields.push(field);
    }
    fields
}

impl<'a> Entrant<'a> {
    /// Whether a run with other settings has taken its name, so that it is shown as `RUN~HASH`.
    fn is_superseded(&self) -> bool {
        self.run.run.contains('~')
    }

    pub fn count_shared(&self, items: &BTreeSet<&'a str>) -> usize {
        self.items.intersection(items).count()
    }

    fn was_asked(&self, item: &str) -> bool {
        self.items.contains(item) || self.failures.contains_key(item)
    }

    /// The run of another model that shares most items with it, and the place of that run's field.
    fn closest_rival<'b>(&self, fields: &[Field<'a, 'b>]) -> Option<(usize, &'b Entrant<'a>)> {
        let fewest = if self.items.len() < FEWEST_TELLING_ITEMS { 1 } else { FEWEST_TELLING_ITEMS };
        let mut rivals = Vec::new();
        for (place, field) in fields.iter().enumerate() {
            rivals.extend(field.entrants.iter().map(|&rival| (place, rival)));
        }
        rivals.retain(|(_, rival)| rival.run.model != self.run.model && !rival.is_superseded());
        let closest = rivals.into_iter().min_by_key(|(_, rival)| Reverse(self.count_shared(&rival.items)));
        closest.filter(|(_, rival)| self.count_shared(&rival.items) >= fewest)
    }
}

impl<'a, 'b> Field<'a, 'b> {
    /// An entrant may cost the field some items, if enough are left and they are at least half of its first run's.
    fn admits(&self, entrant: &Entrant<'a>) -> bool {
        let shared_count = entrant.count_shared(&self.items);
        let fewest = FEWEST_TELLING_ITEMS.max(self.entrants[0].items.len().div_ceil(2));
        shared_count == self.items.len() || (shared_count >= fewest && !entrant.is_superseded())
    }

    fn add(&mut self, entrant: &'b Entrant<'a>) {
        self.items.retain(|item| entrant.items.contains(item));
        self.entrants.push(entrant);
    }

    /// Without them, a run could be called the leader on items that another has answered better.
    fn add_outsiders_that_cost_nothing(&mut self) {
        if self.items.len() >= FEWEST_TELLING_ITEMS && !self.entrants[0].is_superseded() {
            self.entrants.extend(self.outsiders.extract_if(.., |outsider| outsider.items.is_superset(&self.items)));
        }
    }

    /// The greater has more to tell: enough items, several models, answers from memory, and many of them.
    fn merit(&self) -> (bool, bool, bool, usize) {
        let first = self.entrants[0].run;
        let has_several_models = self.entrants.iter().any(|entrant| entrant.run.model != first.model);
        let is_closed = self.entrants.iter().any(|entrant| entrant.run.setup.as_deref() == Some(CLOSED));
        let answer_count = self.entrants.len() * self.items.len();
        (self.items.len() >= FEWEST_TELLING_ITEMS, has_several_models, is_closed, answer_count)
    }

    /// The failed requests for the items that all its entrants were asked.
    pub fn failed_count(&self) -> usize {
        let failures = self.entrants.iter().flat_map(|entrant| &entrant.failures);
        let was_put_to_all = |item: &str| self.entrants.iter().all(|entrant| entrant.was_asked(item));
        failures.filter(|(item, _)| was_put_to_all(item)).map(|(_, count)| count).sum()
    }
}
