//! A task's finding as a page shows it: each contest's sentences and its chart.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::contests::{Contest, Standing, TaskContests};
use super::sentences;
use super::terms::what_baseline_does;
use crate::config::models::is_baseline;
use crate::present::boards::item_filter::ItemFilter;
use crate::task::metric::MetricGroup;

/// A chart has bars for this many of the best runs, and as many baselines.
const MOST_BARS: usize = 10;

/// The finding of each task that has one, by the task's name. Each chart is also written as a file.
pub fn findings_by_task(inputs: &ReportInputs) -> Result<Value> {
    let mut findings = json!({});
    for of_task in inputs.contests {
        let mut contests = Vec::new();
        for (index, contest) in of_task.contests.iter().enumerate() {
            let mut values = contest_values(of_task, contest, &shared_items_name(of_task, index));
            values["is_further"] = json!(index > 0);
            let name = format!("{}-ranking-{}", of_task.task.name(), index + 1);
            values["file"] = json!(inputs.site.write_chart(&name, "ranking.svg", values.clone())?);
            contests.push(values);
        }
        findings[of_task.task.name()] = json!({"contests": contests, "note": sentences::note_on_division(of_task)});
    }
    Ok(findings)
}

/// What the item browser's address calls the items of a task's contest.
pub fn shared_items_name(of_task: &TaskContests, contest_index: usize) -> String {
    format!("{}/{}", of_task.task.name(), contest_index + 1)
}

fn contest_values<'a>(of_task: &TaskContests<'a>, contest: &Contest<'a>, shared_items: &str) -> Value {
    let address_of = |standing: &Standing, mark: &str| {
        ItemFilter::of_run(standing.run).with("mark", mark).with("shared", shared_items).address()
    };
    let leader_count = contest.leaders().len();
    let shown_baselines = contest.baselines.iter().take(MOST_BARS);
    let mut bars = Vec::new();
    for (place, standing) in contest.standings.iter().take(MOST_BARS).chain(shown_baselines).enumerate() {
        let name = standing.run.run_name().to_string();
        bars.push(json!({
            "baseline": what_baseline_does(&name),
            "name": name,
            "is_leader": place < leader_count && !is_baseline(&standing.run.model),
            "value": standing.value,
            "interval": of_task.interval(standing),
            "address": address_of(standing, of_task.metric.name),
        }));
    }

    let leader = &contest.standings[0];
    let mut other_marks = Vec::new();
    for metric in of_task.task.metrics().iter().skip(1).filter(|metric| metric.group == MetricGroup::Marks) {
        if let Some(value) = of_task.value_in(metric, leader) {
            let (label, meaning, top) = (metric.label, metric.meaning, metric.scale.shown_top());
            let address = address_of(leader, metric.name);
            other_marks
                .push(json!({"label": label, "meaning": meaning, "value": value, "out_of": top, "address": address}));
        }
    }
    json!({
        "id": shared_items,
        "task": of_task.task.about().title,
        "way": sentences::way_of_asking(contest),
        "headline": sentences::headline(of_task, contest),
        "details": sentences::details(of_task, contest),
        "mark": {"label": of_task.metric.label, "meaning": of_task.metric.meaning},
        "is_less_better": of_task.is_less_better(),
        "out_of": of_task.metric.scale.shown_top(),
        "counted_items": sentences::counted_items(of_task, contest),
        "bars": bars,
        "more": contest.standings.len().saturating_sub(MOST_BARS),
        "leader": leader.run.run_name().to_string(),
        "other_marks": other_marks,
    })
}
