//! Each router against the fixed models that answered the same requests.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::paired::{RunScores, paired};
use super::run_name::RunName;
use super::verdicts::panel;
use crate::config::models::{is_baseline, is_router};
use crate::stats::{mean, ratio};
use crate::tables::results::{ReplyOutcome, ResponseRow, RouteCount, RoutingRow, ScoreRow};
use crate::task::metric::{Metric, Scored};
use crate::task::{self, Task};

/// What is kept of a reply until every model has been scored.
pub struct PricedScore {
    score: ScoreRow,
    cost_usd: Option<f64>,
    routed_to: Option<String>,
}

/// Joins each score that did not fail to its response.
pub fn priced_scores(scores: &[ScoreRow], responses: &[ResponseRow]) -> Vec<PricedScore> {
    let scored_responses = responses.iter().filter(|response| response.left_out.is_none());
    let by_key: HashMap<_, _> = scored_responses.map(|response| (response.score_key(), response)).collect();
    let mut priced = Vec::new();
    for score in scores.iter().filter(|score| score.outcome != ReplyOutcome::Failed) {
        let response = by_key.get(&score.score_key());
        priced.push(PricedScore {
            score: ScoreRow { quotation: None, ..score.clone() },
            cost_usd: response.and_then(|response| response.cost_usd),
            routed_to: response.and_then(|response| response.routed_to.clone()),
        });
    }
    priced
}

/// One run's replies to one task.
struct PricedRun<'a> {
    run_name: RunName,
    replies: Vec<&'a PricedScore>,
}

impl<'a> PricedRun<'a> {
    fn scores(&self) -> Vec<&'a ScoreRow> {
        self.replies.iter().map(|reply| &reply.score).collect()
    }

    fn setup(&self) -> Option<&'a str> {
        self.replies.first()?.score.setup.as_deref()
    }

    fn item_ids(&self) -> HashSet<&'a String> {
        self.replies.iter().map(|reply| &reply.score.item_id).collect()
    }

    /// Its replies to the router's items; `None` unless it answered them all, in the same set-up and before the same judges.
    fn on_items_of(&self, router: &Self) -> Option<Self> {
        let item_ids = router.item_ids();
        let replies = self.replies.iter().copied().filter(|reply| item_ids.contains(&reply.score.item_id)).collect();
        let shared = Self { run_name: self.run_name.clone(), replies };
        let is_comparable = shared.item_ids() == item_ids
            && self.setup() == router.setup()
            && panel(shared.scores()) == panel(router.scores());
        if is_comparable { Some(shared) } else { None }
    }

    /// `None` if the cost of any reply is unknown.
    fn mean_cost(&self) -> Option<f64> {
        let costs: Option<Vec<f64>> = self.replies.iter().map(|reply| reply.cost_usd).collect();
        mean(costs?)
    }

    fn routes(&self) -> Vec<RouteCount> {
        let mut requests_by_model = BTreeMap::<&String, u32>::new();
        for model in self.replies.iter().filter_map(|reply| reply.routed_to.as_ref()) {
            *requests_by_model.entry(model).or_default() += 1;
        }
        requests_by_model.into_iter().map(|(model, requests)| RouteCount { model: model.clone(), requests }).collect()
    }
}

/// The rows of `routing`.
pub fn routing(replies: &[PricedScore], tasks: &[Box<dyn Task>]) -> Result<Vec<RoutingRow>> {
    let mut by_task = BTreeMap::<&str, BTreeMap<RunName, Vec<&PricedScore>>>::new();
    for reply in replies {
        let ScoreRow { model, run, task, .. } = &reply.score;
        by_task.entry(task).or_default().entry(RunName::new(model, run)).or_default().push(reply);
    }
    let mut rows = Vec::new();
    for (task_name, by_run) in by_task {
        let task = task::named(tasks, task_name)?;
        let Some(&metric) = task.metrics().first() else { continue };
        let runs: Vec<PricedRun> =
            by_run.into_iter().map(|(run_name, replies)| PricedRun { run_name, replies }).collect();
        for router in runs.iter().filter(|run| is_router(&run.run_name.model)) {
            let shown =
                runs.iter().filter(|run| run.run_name == router.run_name || is_fixed_model(&run.run_name.model));
            for run in shown.filter_map(|run| run.on_items_of(router)) {
                rows.push(routing_row(task, &metric, router, &run));
            }
        }
    }
    Ok(rows)
}

fn is_fixed_model(model: &str) -> bool {
    !is_router(model) && !is_baseline(model)
}

/// `run` is the router itself, or a fixed model on the router's items.
fn routing_row(task: &dyn Task, metric: &Metric, router: &PricedRun, run: &PricedRun) -> RoutingRow {
    let scored: Vec<Scored> = task.scored(run.scores()).into_iter().map(|(score, _)| score).collect();
    let quality = metric.clustered_sums_by_item(&scored).value().map(|value| metric.scale.shown(value));
    let cost_usd = run.mean_cost();
    let mut row = RoutingRow {
        router: router.run_name.model.clone(),
        router_run: router.run_name.run.clone(),
        task: task.name().to_owned(),
        model: run.run_name.model.clone(),
        run: run.run_name.run.clone(),
        items: router.item_ids().len() as u32,
        metric: metric.name.to_owned(),
        out_of: metric.scale.shown_top(),
        quality,
        cost_usd,
        quality_per_dollar: quality.and_then(|quality| ratio(quality, cost_usd?)),
        difference: None,
        ci_low: None,
        ci_high: None,
        p_value: None,
        routes: run.routes(),
    };
    let [first, second] = [router, run].map(|side| RunScores::on(task, &side.run_name, side.scores()));
    if run.run_name != router.run_name
        && let Some(tests) = paired(task, &first, &second)
        && let Some(test) = tests.metrics.iter().find(|test| test.metric == metric.name)
    {
        row.difference = Some(test.difference);
        row.ci_low = test.interval.map(|[low, _]| low);
        row.ci_high = test.interval.map(|[_, high]| high);
        row.p_value = Some(test.p_value);
    }
    row
}
