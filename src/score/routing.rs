//! Each router against the fixed models that answered the same requests.

use std::collections::{BTreeMap, HashSet};

use super::entry::Entry;
use super::grading::Graded;
use super::paired::{paired, panel};
use crate::config::models::{is_baseline, is_router};
use crate::stats::{mean, ratio};
use crate::tables::results::{Outcome, Route, RoutingRow, ScoreRow};
use crate::task::Task;
use crate::task::metric::Scored;

/// What is kept of a reply until every model has been scored.
pub struct Request {
    score: ScoreRow,
    cost_usd: Option<f64>,
    routed_to: Option<String>,
}

pub fn requests(Graded { responses, scores, .. }: &Graded) -> impl Iterator<Item = Request> {
    let counted = scores.iter().zip(responses.iter().filter(|row| row.left_out.is_none()));
    counted.filter(|(score, _)| score.outcome != Outcome::Failed).map(|(score, response)| Request {
        score: score.clone(),
        cost_usd: response.cost_usd,
        routed_to: response.routed_to.clone(),
    })
}

pub fn routing(requests: &[Request], tasks: &[Box<dyn Task>]) -> Vec<RoutingRow> {
    let mut runs = BTreeMap::<(&str, Entry), Vec<&Request>>::new();
    for request @ Request { score, .. } in requests {
        runs.entry((&score.task, Entry::new(&score.model, &score.run))).or_default().push(request);
    }
    let mut rows = Vec::new();
    for ((name, router), routed) in runs.iter().filter(|((_, entry), _)| is_router(&entry.model)) {
        let Ok(task) = crate::task::named(tasks, name) else { continue };
        let Some(metric) = task.metrics().into_iter().next() else { continue };
        let items: HashSet<&String> = routed.iter().map(|it| &it.score.item_id).collect();
        let router_scores: Vec<&ScoreRow> = routed.iter().map(|it| &it.score).collect();
        let is_rival = |entry: &Entry| entry == router || !(is_router(&entry.model) || is_baseline(&entry.model));
        for ((_, entry), all) in runs.iter().filter(|((other, entry), _)| other == name && is_rival(entry)) {
            let shared = || all.iter().filter(|it| items.contains(&it.score.item_id));
            let scores: Vec<&ScoreRow> = shared().map(|it| &it.score).collect();
            if scores.iter().map(|score| &score.item_id).collect::<HashSet<_>>() != items
                || panel(scores.iter().copied()) != panel(router_scores.iter().copied())
            {
                continue;
            }
            let scored: Vec<Scored> = task.scored(scores.iter().copied()).into_iter().map(|(score, _)| score).collect();
            let quality = metric.evidence_by_item(&scored).value().map(|value| metric.scale.shown(value));
            let cost_usd = shared().map(|it| it.cost_usd).collect::<Option<Vec<f64>>>().and_then(mean);
            let tests = (entry != router).then(|| paired(task, [(router, &router_scores), (entry, &scores)])).flatten();
            let test = tests.and_then(|tests| tests.metrics.into_iter().find(|test| test.metric == metric.name));
            let mut routes = BTreeMap::<&String, u32>::new();
            shared().filter_map(|it| it.routed_to.as_ref()).for_each(|model| *routes.entry(model).or_default() += 1);
            rows.push(RoutingRow {
                router: router.model.clone(),
                router_run: router.run.clone(),
                task: task.name().to_owned(),
                model: entry.model.clone(),
                run: entry.run.clone(),
                items: items.len() as u32,
                metric: metric.name.to_owned(),
                out_of: metric.scale.shown_top(),
                quality,
                cost_usd,
                quality_per_dollar: quality.zip(cost_usd).and_then(|(quality, cost)| ratio(quality, cost)),
                difference: test.as_ref().map(|test| test.difference),
                ci_low: test.as_ref().and_then(|test| Some(test.interval?[0])),
                ci_high: test.as_ref().and_then(|test| Some(test.interval?[1])),
                p_value: test.map(|test| test.p_value),
                routes: routes.into_iter().map(|(model, requests)| Route { model: model.clone(), requests }).collect(),
            });
        }
    }
    rows
}
