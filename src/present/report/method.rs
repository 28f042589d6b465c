//! The page that says how each task is asked and marked.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::ReportInputs;
use crate::config::models::{Models, is_baseline};
use crate::config::setups::CLOSED;
use crate::law::statutes::Certainty;
use crate::present::score_tables::AnsweredTask;
use crate::stats::RESAMPLES;
use crate::tables::results::RunRow;
use crate::task::metric::Metric;
use crate::task::{self, Dimension};

pub fn method_page(inputs: &ReportInputs) -> Result<Value> {
    Ok(json!({
        "tasks": inputs.answered_tasks.iter().map(describe_task).collect::<Value>(),
        "known": what_is_known(inputs)?,
        "resamples": RESAMPLES,
        "profile": inputs.score_tables.scoring.profile,
    }))
}

/// The counts that say how far this report's figures can be trusted.
fn what_is_known(inputs: &ReportInputs) -> Result<Value> {
    let tables = inputs.score_tables;
    let runs: Vec<&RunRow> = tables.runs.iter().filter(|run| !is_baseline(&run.model)).collect();
    let run_count = |is_counted: fn(&RunRow) -> bool| {
        runs.iter().filter(|run| is_counted(run)).map(|run| run.run_name()).collect::<BTreeSet<_>>().len()
    };
    let models: BTreeSet<&str> = runs.iter().map(|run| run.model.as_str()).collect();
    let listed_models = Models::load(inputs.workspace)?;
    let quoting_scores = inputs.scores.iter().filter(|score| score.exact_match.is_some());
    let quoted_items: BTreeSet<(&str, &str)> = quoting_scores.map(|score| (&*score.task, &*score.item_id)).collect();
    let wording_of = |(task, item_id): &(&str, &str)| {
        task::named(&tables.tasks, task).ok()?.item(item_id)?.slice(Dimension::WORDING)?.parse::<Certainty>().ok()
    };
    let wordings: Vec<Certainty> = quoted_items.iter().filter_map(wording_of).collect();
    let tasks = || inputs.answered_tasks.iter().map(|answered| answered.task);
    Ok(json!({
        "runs": run_count(|_| true),
        "runs_of_unknown_setup": run_count(|run| run.setup.is_none()),
        "models": models.len(),
        "models_with_cutoff": models.iter().filter(|model| listed_models.training_cutoff(model).is_some()).count(),
        "quoted_items": wordings.len(),
        "confirmed_items": wordings.iter().filter(|&&wording| wording == Certainty::Confirmed).count(),
        "has_masks": tasks().any(|task| task.dimensions().contains(&Dimension::TIER)),
        "has_diagnoses": inputs.scores.iter().any(|score| score.invented_law.is_some()),
        "has_judges": tasks().any(|task| task.about().judge_template.is_some()),
        "grades_of_people": tables.verdicts.iter().filter(|verdict| verdict.by_person).count(),
    }))
}

fn describe_task(answered: &AnsweredTask) -> Value {
    let about = answered.task.about();
    let mut settings_by_run = Vec::new();
    for run in &answered.runs {
        if let Some(settings) = &run.settings {
            settings_by_run.push(json!([run.run_name().to_string(), settings]));
        }
    }
    let template = answered.task.template();
    let is_template_shown = answered.runs.iter().any(|run| run.template.as_deref() == Some(template));
    json!({
        "title": about.title,
        "description": about.description,
        "ways": ways_of_asking(&answered.runs),
        "template": (!is_template_shown).then_some(template),
        "judge_template": about.judge_template,
        "caveat": about.caveat,
        "metrics": answered.task.metrics().iter().map(describe_metric).collect::<Value>(),
        "settings": settings_by_run,
    })
}

/// Each set-up with its templates as they were stored, and the runs that were asked so.
fn ways_of_asking(runs: &[&RunRow]) -> Vec<Value> {
    let mut runs_by_way = BTreeMap::<_, Vec<String>>::new();
    for run in runs {
        let way =
            (run.setup.is_none(), run.setup.as_deref() != Some(CLOSED), &run.setup, &run.template, &run.setup_settings);
        runs_by_way.entry(way).or_default().push(run.run_name().to_string());
    }
    let mut ways = Vec::new();
    for ((_, _, setup, template, settings), run_names) in runs_by_way {
        let mut settings: Map<String, Value> =
            settings.as_deref().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let has_task_prompt = settings.remove("has_task_prompt") != Some(Value::Bool(false));
        ways.push(json!({
            "setup": setup,
            "runs": run_names,
            "template": template.as_ref().filter(|_| has_task_prompt),
            "system": settings.remove("system"),
            "own_template": settings.remove("template"),
            "settings": (!settings.is_empty()).then(|| Value::Object(settings).to_string()),
        }));
    }
    ways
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
