//! What is known of each run as a whole: its items, outcomes, cost, and the exams that it sat in full.

use std::collections::{BTreeMap, BTreeSet};

use crate::tables::results::{Outcome, PaperRow, ResponseRow, RunRow, ScoreRow};
use crate::task::{self, Task};
use crate::text::sha256;

/// Both are in the order of their keys.
pub fn runs(responses: &[ResponseRow], scores: &[ScoreRow]) -> Vec<RunRow> {
    let of_run = |run: &ResponseRow| {
        let key = (&run.model, &run.run, &run.task);
        let first = scores.partition_point(|row| (&row.model, &row.run, &row.task) < key);
        &scores[first..scores.partition_point(|row| (&row.model, &row.run, &row.task) <= key)]
    };
    let run = |all: &[ResponseRow]| {
        let counted: Vec<&ResponseRow> = all.iter().filter(|row| row.left_out.is_none()).collect();
        let first = *counted.first()?;
        let scored = || counted.iter().filter(|row| row.outcome != Some(Outcome::Failed));
        let count = |outcome| counted.iter().filter(|row| row.outcome == Some(outcome)).count() as u32;
        let items: BTreeSet<&str> = scored().map(|row| row.item_id.as_str()).collect();
        // Answers that other judges graded, or that lack a verdict, are not comparable either.
        let judges: BTreeSet<&str> = of_run(first).iter().filter_map(|row| row.judges.as_deref()).collect();
        let is_judged = !judges.is_empty();
        let unjudged =
            of_run(first).iter().filter(|row| is_judged && row.points.is_none()).map(|row| row.item_id.as_str());
        let item_set = items.iter().copied().chain(judges).chain(unjudged).collect::<Vec<_>>().join("\n");
        let versions: BTreeSet<&String> = scored().filter_map(|row| row.model_version.as_ref()).collect();
        Some(RunRow {
            model: first.model.clone(),
            run: first.run.clone(),
            task: first.task.clone(),
            items: items.len() as u32,
            item_set: sha256(item_set)[..12].to_owned(),
            requests: counted.len() as u32,
            unreadable: count(Outcome::Unreadable),
            truncated: count(Outcome::Truncated),
            refused: count(Outcome::Refused),
            too_long: count(Outcome::TooLong),
            failed: count(Outcome::Failed),
            imported: first.prompt_hash.is_none(),
            model_versions: versions.into_iter().cloned().collect(),
            settings: first.settings.clone(),
            started_at: counted.iter().filter_map(|row| row.run_at).min(),
            ended_at: counted.iter().filter_map(|row| row.run_at).max(),
            cost_usd: scored().map(|row| row.cost_usd).reduce(|a, b| Some(a? + b?)).flatten(),
        })
    };
    responses.chunk_by(|a, b| (&a.model, &a.run, &a.task) == (&b.model, &b.run, &b.task)).filter_map(run).collect()
}

/// `scores` are in the order of their keys.
pub fn papers(scores: &[ScoreRow], tasks: &[Box<dyn Task>]) -> Vec<PaperRow> {
    let mut rows = Vec::new();
    for scores in scores.chunk_by(|a, b| (&a.model, &a.run, &a.task) == (&b.model, &b.run, &b.task)) {
        let mut sittings = BTreeMap::<u32, BTreeMap<&str, bool>>::new();
        for row in scores {
            sittings.entry(row.repeat).or_default().extend(row.answer_correct.map(|mark| (row.item_id.as_str(), mark)));
        }
        for paper in task::named(tasks, &scores[0].task).into_iter().flat_map(Task::papers) {
            for (&repeat, marks) in &sittings {
                let right: Option<u32> =
                    paper.item_ids.iter().map(|id| marks.get(id.as_str()).copied().map(u32::from)).sum();
                rows.extend(right.map(|right| PaperRow {
                    model: scores[0].model.clone(),
                    run: scores[0].run.clone(),
                    exam_id: paper.id,
                    repeat,
                    points: right + paper.annulled,
                    annulled: paper.annulled,
                    out_of: paper.item_ids.len() as u32 + paper.annulled,
                    pass_mark: paper.pass_mark,
                    passed: right + paper.annulled >= paper.pass_mark,
                }));
            }
        }
    }
    rows
}
