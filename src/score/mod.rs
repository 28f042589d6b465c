//! Stored replies to `responses`, `scores` and `summary`. No model is asked.

mod leaderboard;
pub mod metrics;
mod selection;
mod summary;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

pub use self::leaderboard::Leaderboard;
use self::selection::Selected;
use crate::law::exam::Letter;
use crate::progress::{self, Progress, counted};
use crate::store::replies::{self, Call, Finish, Origin, Reply};
use crate::tables::publish::{Publication, Set};
use crate::tables::results::{LeftOut, Outcome, Profile, ResponseRow, ScoreRow};
use crate::task::{self, Grade, Marker, Task};
use crate::workspace::Workspace;

/// The tables always hold every task; `shown` narrows only the leaderboard.
pub fn score(workspace: &Workspace, profile: Profile, shown: Option<&str>) -> Result<Leaderboard> {
    let replies = replies::read(workspace)?;
    ensure!(!replies.is_empty(), "there are no replies to score; run `aplikant eval` or `aplikant import` first");
    let mut publication = Publication::begin(workspace)?;
    let dataset =
        publication.current().listing(Set::Dataset).context("there is no data set; run `aplikant build` first")?;
    let tasks = task::load(workspace, publication.current(), None)?;
    let marker = Marker::load(workspace, publication.current(), profile)?;

    let shown = shown.map(|name| task::named(&tasks, name)).transpose()?;
    let selected = selection::select(replies, &tasks);
    warn_of_left_out(&selected);
    let progress = Progress::new("scoring", selected.len());
    let rows = selected
        .into_par_iter()
        .map(|selected| rows(selected, &tasks, &marker, profile))
        .inspect(|_| progress.advance());
    let (responses, scores): (Vec<ResponseRow>, Vec<Option<ScoreRow>>) = rows.unzip();
    drop(progress);
    let scores: Vec<ScoreRow> = scores.into_iter().flatten().collect();
    let summary = summary::summarise(&scores, &tasks)?;
    let mut leaderboard = Leaderboard::new(&summary, &responses, profile);
    if let Some(task) = shown {
        ensure!(leaderboard.keep_only(task.name()), "there are no replies to the task `{}` to score", task.name());
    }

    publication.stage(responses)?;
    publication.stage(scores)?;
    publication.stage(summary)?;
    publication.publish(Set::Results, dataset.id(), true)?;
    Ok(leaderboard)
}

fn warn_of_left_out(selected: &[Selected]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for Selected { reply, run, left_out, .. } in selected {
        let reason = match left_out {
            Some(LeftOut::ItemAnnulled) => "the item is annulled or incomplete",
            Some(LeftOut::ItemGone) => "the item is no longer in the data set",
            Some(LeftOut::ItemChanged) => "the item has changed since; run `aplikant eval` again",
            Some(LeftOut::Replaced) | None => continue,
        };
        *counts.entry((&reply.key.model, run, reason)).or_default() += 1;
    }
    for ((model, run, reason), count) in counts {
        progress::warn(format_args!("{model}@{run}: {} not scored, as {reason}", counted(count, "reply")));
    }
}

fn rows(
    selected: Selected,
    tasks: &[Box<dyn Task>],
    marker: &Marker,
    profile: Profile,
) -> (ResponseRow, Option<ScoreRow>) {
    let Selected { reply, run, attempt, left_out } = selected;
    let score = left_out.is_none().then(|| score_row(&reply, &run, grade(&reply, tasks, marker), profile));
    let failed = (reply.finish == Finish::Failed).then_some(Outcome::Failed);
    let tokens = |count: fn(&Call) -> Option<u64>| reply.calls.iter().filter_map(count).reduce(|a, b| a + b);
    let settings = match &reply.origin {
        Origin::Asked { settings, .. } => serde_json::to_string(settings).ok(),
        Origin::Imported { .. } => None,
    };
    let response = ResponseRow {
        input_tokens: tokens(|call| call.tokens.input),
        cache_read_tokens: tokens(|call| call.tokens.cache_read),
        cache_write_tokens: tokens(|call| call.tokens.cache_write),
        output_tokens: tokens(|call| call.tokens.output),
        reasoning_tokens: tokens(|call| call.tokens.reasoning),
        cost_usd: reply.cost_usd(),
        model: reply.key.model,
        run,
        repeat: reply.key.repeat,
        prompt_hash: reply.key.prompt_hash,
        model_version: reply.model_version,
        run_at: matches!(reply.origin, Origin::Asked { .. }).then_some(reply.stored_at),
        task: reply.key.task,
        item_id: reply.key.item_id,
        outcome: score.as_ref().map(|score| score.outcome).or(failed),
        reply: reply.text,
        attempt,
        left_out,
        detail: reply.detail,
        settings,
    };
    (response, score)
}

/// `None` for a request that failed.
fn grade(reply: &Reply, tasks: &[Box<dyn Task>], marker: &Marker) -> Option<Grade> {
    let task = task::named(tasks, &reply.key.task).ok()?;
    let item = task.item(&reply.key.item_id)?;
    let shown = match &reply.origin {
        Origin::Asked { choice_order, .. } => choice_order.as_slice(),
        Origin::Imported { .. } => &Letter::ALL,
    };
    let grade = task.grade(marker, item.gold.as_ref()?, &item.input, reply.text.as_deref().unwrap_or_default(), shown);
    let outcome = match reply.finish {
        Finish::Complete => grade.outcome,
        Finish::Truncated => Outcome::Truncated,
        Finish::Refused => Outcome::Refused,
        Finish::TooLong => Outcome::TooLong,
        Finish::Failed => return None,
    };
    Some(Grade { outcome, ..grade })
}

fn score_row(reply: &Reply, run: &str, grade: Option<Grade>, profile: Profile) -> ScoreRow {
    let grade = grade.as_ref();
    let quotation = grade.and_then(|grade| grade.quotation);
    ScoreRow {
        model: reply.key.model.clone(),
        run: run.to_owned(),
        repeat: reply.key.repeat,
        task: reply.key.task.clone(),
        item_id: reply.key.item_id.clone(),
        outcome: grade.map_or(Outcome::Failed, |grade| grade.outcome),
        answer: grade.and_then(|grade| grade.answer.clone()),
        answer_correct: grade.and_then(|grade| grade.answer_correct),
        basis_correct: grade.and_then(|grade| grade.basis_correct),
        article_correct: grade.and_then(|grade| grade.article_correct),
        exact_match: quotation.map(|metrics| metrics.exact_match),
        rouge_n: quotation.map(|metrics| metrics.rouge_n),
        rouge_n_tfidf: quotation.and_then(|metrics| metrics.rouge_n_tfidf),
        rouge_w: quotation.map(|metrics| metrics.rouge_w),
        all_pass: grade.and_then(|grade| grade.all_pass),
        diagnosis: None,
        cited: grade.map(|grade| grade.cited.clone()).unwrap_or_default(),
        profile,
    }
}
