//! Who leads on a task: runs that were asked alike, compared on the items that they share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::config::models::is_baseline;
use crate::config::setups::CLOSED;
use crate::present::score_tables::AnsweredTask;
use crate::score::paired::{self, MetricComparison, RunScores};
use crate::score::run_name::RunName;
use crate::score::verdicts::panel;
use crate::tables::results::{ReplyOutcome, RunRow, ScoreRow};
use crate::task::metric::{Metric, MetricGroup, Scored};
use crate::task::{Slice, Task};

/// A run stays out of a contest if it would leave fewer shared items than this, as a trial run would.
const FEWEST_SHARED_ITEMS: usize = 30;
/// A task has at most this many contests, which also keeps the work linear in the number of runs.
const MOST_CONTESTS: usize = 3;
/// Scores that differ by no more than this are equal, as the difference comes from rounding.
const TIE: f64 = 1e-9;

/// All the contests of one task, in its first metric.
pub struct TaskContests<'a> {
    pub task: &'a dyn Task,
    pub metric: Metric,
    /// The slice that the task leads with, if the contests keep to one.
    pub slice: Option<Slice>,
    /// The one with most to tell comes first. There is none if no reply has the metric.
    pub contests: Vec<Contest<'a>>,
    /// The runs of models that are in no contest.
    pub left_out: Vec<&'a RunRow>,
}

/// Runs that can be compared, with their scores on the items that all of them answered.
pub struct Contest<'a> {
    pub items: BTreeSet<&'a str>,
    /// Whether some of the runs answered further items.
    pub is_narrowed: bool,
    /// The best comes first. They are all of models, or all baselines if no model has answered.
    pub standings: Vec<Standing<'a>>,
    /// The baselines that answered all the items, best first, beside a contest of models.
    pub baselines: Vec<Standing<'a>>,
    /// The test of the first run against the second on all that those two answered, if that is more than `items`.
    pub wider_test: Option<MetricComparison>,
}

pub struct Standing<'a> {
    pub run: &'a RunRow,
    /// On the metric's shown scale.
    pub value: f64,
    /// Its replies to the contest's items.
    pub scores: Vec<&'a ScoreRow>,
    /// The paired test of the contest's first run against this one.
    pub test: Option<MetricComparison>,
}

/// A run with those of its replies that have the metric.
struct Entrant<'a> {
    run: &'a RunRow,
    scores: Vec<&'a ScoreRow>,
    items: BTreeSet<&'a str>,
}

/// Entrants with the items that they share, before any score is worked out.
struct Field<'a, 'b> {
    entrants: Vec<&'b Entrant<'a>>,
    items: BTreeSet<&'a str>,
}

impl<'a> TaskContests<'a> {
    /// It is `None` for a task with no metric.
    pub fn of(answered: &AnsweredTask<'a>, scores: &'a [ScoreRow]) -> Option<Self> {
        let task = answered.task;
        let metric = task.metrics().into_iter().next()?;
        let mut contests =
            Self { task, metric, slice: task.leading_slice(), contests: Vec::new(), left_out: Vec::new() };
        let mut entrants = contests.entrants(answered, scores);
        if contests.slice.is_some() && entrants.iter().all(|entrant| is_baseline(&entrant.run.model)) {
            // Models that answered none of the leading items are better compared on the others than not at all.
            let leading_slice = contests.slice.take();
            let on_all_items = contests.entrants(answered, scores);
            if entrants.is_empty() || on_all_items.iter().any(|entrant| !is_baseline(&entrant.run.model)) {
                entrants = on_all_items;
            } else {
                contests.slice = leading_slice;
            }
        }

        let (baselines, models): (Vec<&Entrant>, Vec<&Entrant>) =
            entrants.iter().partition(|entrant| is_baseline(&entrant.run.model));
        contests.contests = if models.is_empty() {
            fields_among(baselines).iter().take(1).filter_map(|field| contests.contest(field, &[])).collect()
        } else {
            fields_of_models(models).iter().filter_map(|field| contests.contest(field, &baselines)).collect()
        };
        let standings = contests.contests.iter().flat_map(|contest| &contest.standings);
        let placed: BTreeSet<RunName> = standings.map(|standing| standing.run.run_name()).collect();
        let is_left_out = |run: &&RunRow| !is_baseline(&run.model) && !placed.contains(&run.run_name());
        contests.left_out = answered.runs.iter().copied().filter(is_left_out).collect();
        Some(contests)
    }

    pub fn is_less_better(&self) -> bool {
        self.metric.group == MetricGroup::Faults
    }

    fn entrants(&self, answered: &AnsweredTask<'a>, scores: &'a [ScoreRow]) -> Vec<Entrant<'a>> {
        let is_in_slice = |score: &ScoreRow| match (&self.slice, self.task.item(&score.item_id)) {
            (Some(slice), Some(item)) => item.slices.contains(slice),
            (None, item) => item.is_some(),
            (_, None) => false,
        };
        let mut scores_by_run = HashMap::<(&str, &str), Vec<&ScoreRow>>::new();
        for score in scores.iter().filter(|score| score.task == self.task.name()) {
            if score.outcome != ReplyOutcome::Failed && self.metric.applies_to(score) && is_in_slice(score) {
                scores_by_run.entry((&score.model, &score.run)).or_default().push(score);
            }
        }
        let mut entrants = Vec::new();
        for &run in &answered.runs {
            if let Some(scores) = scores_by_run.remove(&(run.model.as_str(), run.run.as_str())) {
                let items = scores.iter().map(|score| score.item_id.as_str()).collect();
                entrants.push(Entrant { run, scores, items });
            }
        }
        entrants
    }

    /// It is `None` if the metric has no value on the shared items, as for pairs of which each run has one half.
    fn contest(&self, field: &Field<'a, '_>, baselines: &[&Entrant<'a>]) -> Option<Contest<'a>> {
        let mut standings = self.standings(&field.entrants, &field.items);
        let complete_baselines: Vec<&Entrant> =
            baselines.iter().copied().filter(|baseline| baseline.items.is_superset(&field.items)).collect();
        let mut baselines = self.standings(&complete_baselines, &field.items);

        let (leader, rivals) = standings.split_first_mut()?;
        let judges = panel(leader.scores.iter().copied());
        baselines.retain(|baseline| panel(baseline.scores.iter().copied()) == judges);
        for other in rivals.iter_mut().chain(&mut baselines) {
            other.test = self.test([(leader.run, &leader.scores), (other.run, &other.scores)]);
        }
        let entrant_of =
            |standing: &Standing| field.entrants.iter().find(|entrant| std::ptr::eq(entrant.run, standing.run));
        let wider_test = match (entrant_of(leader), rivals.first().and_then(entrant_of)) {
            (Some(first), Some(second)) if first.items.intersection(&second.items).count() > field.items.len() => {
                self.test([(first.run, &first.scores), (second.run, &second.scores)])
            }
            _ => None,
        };
        let is_narrowed = field.entrants.iter().any(|entrant| entrant.items.len() > field.items.len());
        Some(Contest { items: field.items.clone(), is_narrowed, standings, baselines, wider_test })
    }

    /// The entrants' scores on these items, best first.
    fn standings(&self, entrants: &[&Entrant<'a>], items: &BTreeSet<&str>) -> Vec<Standing<'a>> {
        let mut standings = Vec::new();
        for entrant in entrants {
            let mut scores = entrant.scores.clone();
            scores.retain(|score| items.contains(score.item_id.as_str()));
            if let Some(value) = self.metric.clustered_sums_by_item(&self.scored(&scores)).value() {
                standings.push(Standing {
                    run: entrant.run,
                    value: self.metric.scale.shown(value),
                    scores,
                    test: None,
                });
            }
        }
        let sign = if self.is_less_better() { 1.0 } else { -1.0 };
        standings.sort_by(|first, second| (sign * first.value).total_cmp(&(sign * second.value)));
        standings
    }

    fn scored(&self, scores: &[&'a ScoreRow]) -> Vec<Scored<'a>> {
        self.task.scored(scores.iter().copied()).into_iter().map(|(scored, _)| scored).collect()
    }

    /// The 95% interval of a standing's value.
    pub fn interval(&self, standing: &Standing<'a>) -> Option<[f64; 2]> {
        let interval = self.metric.measure(&self.scored(&standing.scores)).interval?;
        Some([interval.low, interval.high].map(|end| self.metric.scale.shown(end)))
    }

    /// A standing's value in another of the task's metrics.
    pub fn value_in(&self, metric: &Metric, standing: &Standing<'a>) -> Option<f64> {
        Some(metric.scale.shown(metric.clustered_sums_by_item(&self.scored(&standing.scores)).value()?))
    }

    fn test(&self, sides: [(&RunRow, &[&ScoreRow]); 2]) -> Option<MetricComparison> {
        let names = sides.map(|(run, _)| run.run_name());
        let [first, second] = [0, 1].map(|side| RunScores::on(self.task, &names[side], sides[side].1.iter().copied()));
        paired::test(self.task, &self.metric, &first, &second)
    }
}

impl Contest<'_> {
    /// The standings that have the best score.
    pub fn leaders(&self) -> &[Standing<'_>] {
        let is_level = |standing: &&Standing| (standing.value - self.standings[0].value).abs() <= TIE;
        &self.standings[..self.standings.iter().take_while(is_level).count()]
    }
}

impl Standing<'_> {
    /// Whether the paired test tells it from the contest's first run.
    pub fn differs_clearly(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.better.is_some())
    }
}

/// Models meet only those of the same set-up and judges. Fields of several runs come first, and then closed ones.
fn fields_of_models<'a, 'b>(models: Vec<&'b Entrant<'a>>) -> Vec<Field<'a, 'b>> {
    let mut asked_alike = BTreeMap::<_, Vec<&Entrant>>::new();
    for entrant in models {
        let way = (&entrant.run.setup, &entrant.run.setup_settings, panel(entrant.scores.iter().copied()));
        asked_alike.entry(way).or_default().push(entrant);
    }
    let mut fields: Vec<Field> = asked_alike.into_values().flat_map(fields_among).collect();
    fields.sort_by_key(|field| {
        let is_closed = field.entrants[0].run.setup.as_deref() == Some(CLOSED);
        Reverse((field.entrants.len() > 1, is_closed, field.entrants.len(), field.items.len()))
    });
    fields.truncate(MOST_CONTESTS);
    fields
}

/// Starts a field with the run that answered most, and then further ones with the runs that are left.
fn fields_among<'a, 'b>(mut waiting: Vec<&'b Entrant<'a>>) -> Vec<Field<'a, 'b>> {
    waiting.sort_by_key(|entrant| Reverse(entrant.items.len()));
    let mut fields = Vec::new();
    while !waiting.is_empty() && fields.len() < MOST_CONTESTS {
        let first = waiting.remove(0);
        let mut field = Field { entrants: vec![first], items: first.items.clone() };
        waiting.retain(|entrant| !field.admit(entrant, FEWEST_SHARED_ITEMS));
        if field.entrants.len() == 1 {
            // A few shared items are better than no comparison at all.
            waiting.retain(|entrant| !field.admit(entrant, 1));
        }
        fields.push(field);
    }
    fields
}

impl<'a, 'b> Field<'a, 'b> {
    /// Takes the entrant in, if that leaves `fewest` shared items or loses none.
    fn admit(&mut self, entrant: &'b Entrant<'a>, fewest: usize) -> bool {
        let shared: BTreeSet<&str> = entrant.items.intersection(&self.items).copied().collect();
        let is_enough = shared.len() >= fewest.min(self.items.len());
        if is_enough {
            self.items = shared;
            self.entrants.push(entrant);
        }
        is_enough
    }
}
