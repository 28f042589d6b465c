//! Who leads on a task: runs that were asked alike, compared on the items that they share.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::fields::{Entrant, FEWEST_TELLING_ITEMS, Field, field_of_baselines, fields_of_models};
use crate::config::models::is_baseline;
use crate::present::boards::sets::TIE;
use crate::present::score_tables::AnsweredTask;
use crate::score::paired::{self, MetricComparison, RunScores};
use crate::score::run_name::RunName;
use crate::score::verdicts::panel;
use crate::tables::results::{ReplyOutcome, RunRow, ScoreRow};
use crate::task::metric::{Metric, MetricGroup, Scored};
use crate::task::{Slice, Task};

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
    /// It is against a rival that it finds better than the first run, even one outside the contest, or else the second.
    pub wider_test: Option<WiderTest<'a>>,
    /// The requests that failed, among those for items that all its runs were asked.
    pub failed_count: usize,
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

/// The contest's first run against a rival on all that those two answered, where that is not the contest's items.
pub struct WiderTest<'a> {
    pub rival: &'a RunRow,
    pub test: MetricComparison,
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
            field_of_baselines(baselines).iter().filter_map(|field| contests.contest(field, &[])).collect()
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
            if (score.outcome == ReplyOutcome::Failed || self.metric.applies_to(score)) && is_in_slice(score) {
                scores_by_run.entry((&score.model, &score.run)).or_default().push(score);
            }
        }
        let mut entrants = Vec::new();
        for &run in &answered.runs {
            let mut scores = scores_by_run.remove(&(run.model.as_str(), run.run.as_str())).unwrap_or_default();
            let mut failures = BTreeMap::new();
            for failed in scores.extract_if(.., |score| score.outcome == ReplyOutcome::Failed) {
                *failures.entry(failed.item_id.as_str()).or_default() += 1;
            }
            if !scores.is_empty() {
                let items = scores.iter().map(|score| score.item_id.as_str()).collect();
                entrants.push(Entrant { run, scores, items, failures });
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
        Some(Contest {
            items: field.items.clone(),
            is_narrowed: field.entrants.iter().any(|entrant| entrant.items.len() > field.items.len()),
            wider_test: self.wider_test(field, &standings),
            failed_count: field.failed_count(),
            standings,
            baselines,
        })
    }

    fn wider_test(&self, field: &Field<'a, '_>, standings: &[Standing<'a>]) -> Option<WiderTest<'a>> {
        let entrant_of =
            |standing: &Standing| field.entrants.iter().find(|entrant| std::ptr::eq(entrant.run, standing.run));
        let first = entrant_of(standings.first()?)?;
        let test_against = |rival: &Entrant<'a>| {
            let test = self.test([(first.run, &first.scores), (rival.run, &rival.scores)])?;
            Some(WiderTest { rival: rival.run, test })
        };
        let shares_more = |rival: &&&Entrant| first.count_shared(&rival.items) > field.items.len();
        let shares_enough = |rival: &&&Entrant| first.count_shared(&rival.items) >= FEWEST_TELLING_ITEMS;
        let insiders = standings[1..].iter().filter_map(entrant_of).filter(shares_more);
        let rivals = insiders.chain(field.outsiders.iter().filter(shares_enough));
        let overturning = rivals.copied().filter_map(test_against).find(WiderTest::favours_rival);
        overturning.or_else(|| test_against(entrant_of(standings.get(1)?).filter(shares_more)?))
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

impl WiderTest<'_> {
    pub fn favours_rival(&self) -> bool {
        self.test.better == Some(self.rival.run_name().to_string())
    }
}
