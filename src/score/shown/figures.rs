//! Works the figures out again from the stored scores that are shown, with the code that made the stored figures.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};

use super::{Shown, ShownNames};
use crate::config::models::{Models, is_router};
use crate::score::grading::score_alone;
use crate::score::suite::SuiteGrid;
use crate::score::{Scores, SmallResultTables, routing, runs, setups, side_by_side, summary, unasked};
use crate::tables::results::{ReplyOutcome, ResponseRow, RunRow, ScoreRow, SummaryRow};
use crate::tables::scores::{MODELS_AT_ONCE, Quotations};
use crate::task::metric::ANSWER;
use crate::task::reply::ReplyPart;
use crate::task::{self, GradingContext, Loader, Task, WithMetrics, is_meant_by};

/// The part of `all` that `names` ask for. The loader's tables must hold the scores that `all` was made from.
pub fn narrowed(mut all: Scores, names: &ShownNames, loader: &Loader) -> Result<Scores> {
    if *names == ShownNames::default() {
        return Ok(all);
    }
    let shown = Shown::of(names, loader.workspace, &all.tasks, &all.suites, &all.rows.runs)?;
    all.suites.retain(|suite| shown.has_boards_of(&suite.name));
    all.rows.runs.retain(|run| shown.has_run_row(run));
    all.rows.verdicts.retain(|row| {
        shown.has_run(&row.model, &row.run, &row.task) && shown.slices.has_item(row.score_key(), &all.tasks)
    });
    all.tasks = all.tasks.into_iter().map(|task| with_shown_metrics(task, &shown)).collect();
    all.shown = shown;

    // No figure of one task depends on which other tasks are shown.
    if names.models.is_empty() && names.slices.is_empty() && names.marks.is_empty() {
        all.rows.routing.retain(|row| all.shown.has_run(&row.model, &row.run, &row.task));
        all.rows.setups.retain(|row| all.shown.has_run(&row.model, &row.run, &row.task));
        return Ok(all);
    }
    let (figures, rows) = measure_again(&all, loader)?;
    all.figures = figures;
    all.rows = SmallResultTables { verdicts: all.rows.verdicts, ..rows };
    ensure!(
        !all.rows.runs.is_empty(),
        "no scored reply is of all that is asked for; name fewer slices, models or tasks"
    );
    warn_of_those_left_empty(&all, names);
    Ok(all)
}

fn with_shown_metrics(task: Box<dyn Task>, shown: &Shown) -> Box<dyn Task> {
    match shown.metrics.get(task.name()) {
        Some(metrics) => Box::new(WithMetrics { task, metrics: metrics.clone() }),
        None => task,
    }
}

/// A run or a task that was asked for by name must not be missing without a word.
fn warn_of_those_left_empty(narrowed: &Scores, names: &ShownNames) {
    let runs = &narrowed.rows.runs;
    for run_name in narrowed.shown.runs.iter().flatten() {
        if !runs.iter().any(|run| run_name.is(&run.model, &run.run)) {
            tracing::warn!("{run_name} is not shown, as it has no reply in these tasks and slices");
        }
    }
    for typed in &names.tasks {
        let is_suite = narrowed.suites.iter().any(|suite| is_meant_by(&suite.name, typed));
        if !is_suite && !runs.iter().any(|run| is_meant_by(&run.task, typed)) {
            tracing::warn!("the task `{typed}` is not shown, as it has nothing of these models, slices and marks");
        }
    }
}

/// The shown rows of one model, each list in the order of its key.
struct RowsOfModel {
    scores: Vec<ScoreRow>,
    responses: Vec<ResponseRow>,
    /// As `scores`, with each failed request marked as an empty reply; `None` if none failed.
    with_failed_as_misses: Option<Vec<ScoreRow>>,
}

/// The figures and the small tables, but for `verdicts`. Only a few models' scores are in memory at a time.
fn measure_again(stored: &Scores, loader: &Loader) -> Result<(Vec<SummaryRow>, SmallResultTables)> {
    let Scores { tasks, shown, .. } = stored;
    let models = Models::load(loader.workspace)?;
    let grids = stored.suites.iter().map(|suite| SuiteGrid::of(suite, tasks)).collect::<Result<Vec<_>>>()?;
    let has_router = stored.rows.runs.iter().any(|run| is_router(&run.model));
    let mut summary = Vec::new();
    let mut rows = SmallResultTables::default();
    let mut priced_scores = Vec::new();
    for_each_model(stored, loader, &mut |RowsOfModel { scores, responses, with_failed_as_misses }| {
        let mut figures = summary::summarise(&scores, tasks, &grids, &models)?;
        if let Some(scores) = with_failed_as_misses {
            figures.add_values_with_failed(summary::summarise(&scores, tasks, &grids, &models)?);
        }
        summary.extend(figures.main);
        summary.extend(figures.by_slice.into_iter().filter(|row| shown.slices.has_figures_of(&row.slice)));

        let mut runs = runs::runs(&responses, &scores, tasks)?;
        copy_prompts(&mut runs, &stored.rows.runs);
        rows.add_runs(&runs, &scores, tasks, &models)?;
        rows.setups.extend(side_by_side::setup_rows(&runs, &scores, &responses, tasks));
        if has_router {
            priced_scores.extend(routing::priced_scores(&scores, &responses));
        }
        Ok(())
    })?;
    rows.routing = routing::routing(&priced_scores, tasks)?;
    // An exam's points are its right answers, so they are shown only with that mark.
    if !shown.metrics.is_empty() && !shown.metrics.values().flatten().any(|metric| metric.name == ANSWER.name) {
        rows.papers.clear();
    }
    Ok((summary, rows))
}

fn for_each_model(stored: &Scores, loader: &Loader, take: &mut dyn FnMut(RowsOfModel) -> Result<()>) -> Result<()> {
    let Scores { tasks, shown, .. } = stored;
    let has_failed = stored.rows.runs.iter().any(|run| run.failed > 0);
    let context = if has_failed { Some(GradingContext::new(loader.law()?, stored.scoring.profile)) } else { None };
    let model_names: BTreeSet<String> = stored.rows.runs.iter().map(|run| run.model.clone()).collect();
    for some_models in Vec::from_iter(model_names).chunks(MODELS_AT_ONCE) {
        let mut scores = loader.tables.scores_of(Some(some_models), Quotations::Without)?;
        scores.retain(|score| shown.has_run(&score.model, &score.run, &score.task));
        for score in &mut scores {
            score.miss_kind = setups::miss_kind(score, task::named(tasks, &score.task)?);
        }
        let mut responses_by_model = HashMap::<String, Vec<ResponseRow>>::new();
        for row in loader.tables.responses_without_texts(some_models)? {
            if shown.has_run(&row.model, &row.run, &row.task) && shown.slices.has_item(row.score_key(), tasks) {
                responses_by_model.entry(row.model.clone()).or_default().push(row);
            }
        }
        for of_model in scores.chunk_by(|a, b| a.model == b.model) {
            let in_slices = |scores: &[ScoreRow]| -> Vec<ScoreRow> {
                scores.iter().filter(|score| shown.slices.has_item(score.score_key(), tasks)).cloned().collect()
            };
            let mut with_failed_as_misses = None;
            if let Some(context) = &context
                && of_model.iter().any(|score| score.outcome == ReplyOutcome::Failed)
            {
                with_failed_as_misses = Some(in_slices(&failed_as_misses(of_model, tasks, context)?));
            }
            let responses = responses_by_model.remove(&of_model[0].model).unwrap_or_default();
            take(RowsOfModel { scores: in_slices(of_model), responses, with_failed_as_misses })?;
        }
    }
    Ok(())
}

/// The tables keep no marks for a failed request, so it is marked again as an empty reply. `scores` are of whole runs.
fn failed_as_misses(scores: &[ScoreRow], tasks: &[Box<dyn Task>], context: &GradingContext) -> Result<Vec<ScoreRow>> {
    let mut marked = Vec::new();
    for of_run in scores.chunk_by(|a, b| a.score_key().run_on_task() == b.score_key().run_on_task()) {
        let task = task::named(tasks, &of_run[0].task)?;
        let unasked_parts = unmarked_parts(of_run);
        for score in of_run {
            if score.outcome != ReplyOutcome::Failed {
                marked.push(score.clone());
                continue;
            }
            let ScoreRow { model, run, repeat, setup, item_id, .. } = score.clone();
            let item = task.item(&item_id).with_context(|| format!("`{}` has no item `{item_id}`", task.name()))?;
            let mut miss = ScoreRow { model, run, repeat, setup, ..score_alone(task, context, item, "")? };
            for &part in &unasked_parts {
                unasked::blank(&mut miss, part);
            }
            marked.push(miss);
        }
    }
    Ok(marked)
}

/// The parts of a reply for which a run that answered anything has no mark at all.
fn unmarked_parts(of_run: &[ScoreRow]) -> Vec<ReplyPart> {
    let has_answer = of_run.iter().any(|score| score.outcome != ReplyOutcome::Failed);
    if !has_answer || of_run.iter().any(|score| score.all_pass.is_some()) {
        return Vec::new();
    }
    let parts = [
        (ReplyPart::Basis, of_run.iter().any(|score| score.basis_correct.is_some())),
        (ReplyPart::Quotation, of_run.iter().any(|score| score.exact_match.is_some())),
    ];
    parts.into_iter().filter(|(_, is_marked)| !is_marked).map(|(part, _)| part).collect()
}

/// The prompts are in `raw/` and in `runs`, and not in the tables that these rows were made from.
fn copy_prompts(runs: &mut [RunRow], stored_runs: &[RunRow]) {
    for run in runs {
        let is_same = |other: &&RunRow| (&other.model, &other.run, &other.task) == (&run.model, &run.run, &run.task);
        if let Some(stored) = stored_runs.iter().find(is_same) {
            run.template.clone_from(&stored.template);
            run.setup_settings.clone_from(&stored.setup_settings);
        }
    }
}
