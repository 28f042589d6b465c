//! The page that says how each task is asked and marked.

use serde_json::{Value, json};

use super::ReportInputs;
use crate::present::score_tables::AnsweredTask;
use crate::stats::RESAMPLES;
use crate::task::metric::Metric;

pub fn method_page(inputs: &ReportInputs) -> Value {
    json!({
        "tasks": inputs.answered_tasks.iter().map(describe_task).collect::<Value>(),
        "resamples": RESAMPLES,
        "profile": inputs.score_tables.scoring.profile,
    })
}

fn describe_task(answered: &AnsweredTask) -> Value {
    let about = answered.task.about();
    let mut settings_by_run = Vec::new();
    for run in &answered.runs {
        if let Some(settings) = &run.settings {
            settings_by_run.push(json!([run.run_name().to_string(), settings]));
        }
    }
    json!({
        "title": about.title,
        "description": about.description,
        "template": answered.task.template(),
        "judge_template": about.judge_template,
        "caveat": about.caveat,
        "metrics": answered.task.metrics().iter().map(describe_metric).collect::<Value>(),
        "settings": settings_by_run,
    })
}

fn describe_metric(metric: &Metric) -> Value {
    json!({
        "name": metric.name,
        "label": metric.label,
        "meaning": metric.meaning,
        "out_of": metric.scale.shown_top(),
        "is_rate": metric.is_rate(),
    })
}
