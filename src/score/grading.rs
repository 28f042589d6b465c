//! Stored replies to rows of `responses` and `scores`.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use super::entry::Entry;
use super::selection::Selected;
use super::verdicts::Verdicts;
use crate::config::models::is_router;
use crate::law::exam::Letter;
use crate::progress::Progress;
use crate::store::long_texts::LongTexts;
use crate::store::replies::{Call, Finish, Origin, StoredReply};
use crate::tables::results::{LeftOut, Outcome, Profile, ResponseRow, ScoreRow, VerdictRow};
use crate::task::{self, Attempt, Grade, Marker, Task};
use crate::text::display::counted;

/// A batch ends with the reply that takes its long texts past this size.
const BATCH_BYTES: usize = 32 << 20;

/// Each is in the order of its keys.
#[derive(Default)]
pub struct Graded {
    /// Without the texts of the replies.
    pub responses: Vec<ResponseRow>,
    pub scores: Vec<ScoreRow>,
    pub verdicts: Vec<VerdictRow>,
}

/// Hands the whole rows of `responses` to `write`, a batch at a time.
pub fn grade_all(
    selected: Vec<Selected>,
    long_texts: &LongTexts,
    tasks: &[Box<dyn Task>],
    marker: &Marker,
    verdicts: &Verdicts,
    progress: &Progress,
    mut write: impl FnMut(Vec<ResponseRow>) -> Result<()>,
) -> Result<Graded> {
    warn_of_left_out(&selected);
    let grade = |mut selected: Selected| {
        long_texts.restore(&mut selected.reply)?;
        let (score, verdicts) =
            selected.left_out.is_none().then(|| score(&selected, tasks, marker, verdicts)).transpose()?.unzip();
        progress.advance();
        Ok((response_row(selected, score.as_ref()), score, verdicts))
    };
    let mut graded = Graded::default();
    for batch in batches(selected, long_texts) {
        let mut responses = Vec::new();
        for (mut response, score, verdicts) in batch.into_par_iter().map(grade).collect::<Result<Vec<_>>>()? {
            let reply = response.reply.take();
            graded.responses.push(response.clone());
            responses.push(ResponseRow { reply, ..response });
            graded.scores.extend(score);
            graded.verdicts.extend(verdicts.into_iter().flatten());
        }
        write(responses)?;
    }
    graded
        .scores
        .chunk_by_mut(|a, b| (&a.model, &a.run, &a.task) == (&b.model, &b.run, &b.task))
        .for_each(blank_unjudged);
    Ok(graded)
}

fn batches(selected: Vec<Selected>, long_texts: &LongTexts) -> Vec<Vec<Selected>> {
    let mut batches = Vec::new();
    let mut batch = Vec::new();
    let mut bytes = 0;
    for one in selected {
        bytes += long_texts.bytes_of(&one.reply);
        batch.push(one);
        if bytes >= BATCH_BYTES {
            batches.push(std::mem::take(&mut batch));
            bytes = 0;
        }
    }
    batches.push(batch);
    batches
}

/// An empty answer earns its 0 without a judge, but alone that would be the score of a run that no judge has read.
fn blank_unjudged(run: &mut [ScoreRow]) {
    let awaits_judge = run.iter().any(|row| row.outcome != Outcome::Failed && row.points.is_none());
    if awaits_judge && run.iter().all(|row| row.judges.is_none()) {
        for row in run.iter_mut().filter(|row| row.points.is_some()) {
            (row.points, row.research_score, row.all_pass, row.checks_met) = (None, None, None, None);
        }
    }
}

fn warn_of_left_out(selected: &[Selected]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for Selected { reply, run, left_out, .. } in selected {
        let reason = match left_out {
            Some(LeftOut::ItemAnnulled) => "the item is annulled or incomplete",
            Some(LeftOut::ItemGone) => "the item is no longer in the data set",
            Some(LeftOut::ItemChanged) => "the item has changed since; run `aplikant eval` again",
            Some(LeftOut::Replaced | LeftOut::NotCommon | LeftOut::Verdict) | None => continue,
        };
        *counts.entry((&reply.key.model, run, reason)).or_default() += 1;
    }
    for ((model, run, reason), count) in counts {
        let entry = Entry::new(model, run);
        tracing::warn!("{entry}: {} not scored, as {reason}", counted(count, "reply"));
    }
}

fn response_row(Selected { reply, run, attempt, left_out }: Selected, score: Option<&ScoreRow>) -> ResponseRow {
    let failed = (reply.finish == Finish::Failed).then_some(Outcome::Failed);
    let tokens = |count: fn(&Call) -> Option<u64>| reply.calls.iter().filter_map(count).reduce(u64::saturating_add);
    let (settings, choice_order) = match &reply.origin {
        Origin::Asked { settings, choice_order, .. } => {
            let shuffled = (!choice_order.is_sorted()).then(|| choice_order.iter().map(Letter::to_string).collect());
            (serde_json::to_string(settings).ok(), shuffled)
        }
        Origin::Imported { .. } => (None, None),
    };
    ResponseRow {
        input_tokens: tokens(|call| call.tokens.input),
        cache_read_tokens: tokens(|call| call.tokens.cache_read),
        cache_write_tokens: tokens(|call| call.tokens.cache_write),
        output_tokens: tokens(|call| call.tokens.output),
        reasoning_tokens: tokens(|call| call.tokens.reasoning),
        cost_usd: reply.cost_usd(),
        routed_to: reply.calls.last().filter(|_| is_router(&reply.key.model)).map(|call| call.model.clone()),
        model: reply.key.model,
        run,
        repeat: reply.key.repeat,
        prompt_hash: reply.key.prompt_hash,
        model_version: reply.model_version,
        run_at: matches!(reply.origin, Origin::Asked { .. }).then_some(reply.stored_at),
        task: reply.key.task,
        item_id: reply.key.item_id,
        outcome: score.map(|score| score.outcome).or(failed),
        reply: reply.text,
        attempt,
        left_out,
        detail: reply.detail,
        settings,
        choice_order,
    }
}

fn score(
    Selected { reply, run, .. }: &Selected,
    tasks: &[Box<dyn Task>],
    marker: &Marker,
    verdicts: &Verdicts,
) -> Result<(ScoreRow, Vec<VerdictRow>)> {
    let task = task::named(tasks, &reply.key.task)?;
    let profile = task.profile().unwrap_or(marker.profile);
    let item = task.item(&reply.key.item_id).filter(|_| reply.finish != Finish::Failed);
    let Some((item, gold)) = item.and_then(|item| Some((item, item.gold.as_ref()?))) else {
        return Ok((score_row(reply, run, None, profile), Vec::new()));
    };
    let shown = match &reply.origin {
        Origin::Asked { choice_order, .. } => choice_order.as_slice(),
        Origin::Imported { .. } => &Letter::ALL,
    };
    // What a model says to a prompt that the server cut is no reply to the item.
    let text = reply.text.as_deref().filter(|_| reply.finish != Finish::TooLong).unwrap_or_default();
    let reviews = task.reviews(item, text)?;
    let marks: Vec<_> = reviews.iter().flat_map(|review| verdicts.marks(review)).collect();
    let grade = task.grade_with_remark(marker, gold, &Attempt { item, reply: text, marks: &marks, shown });
    Ok((
        score_row(reply, run, Some(grade), profile),
        reviews.iter().flat_map(|review| verdicts.rows(review, reply, run)).collect(),
    ))
}

fn score_row(reply: &StoredReply, run: &str, grade: Option<Grade>, profile: Profile) -> ScoreRow {
    let outcome = grade.as_ref().map_or(Outcome::Failed, |grade| match reply.finish {
        Finish::Refused => Outcome::Refused,
        Finish::TooLong => Outcome::TooLong,
        _ if grade.is_cut_short || reply.finish == Finish::Truncated => Outcome::Truncated,
        _ if grade.is_readable => Outcome::Answered,
        _ => Outcome::Unreadable,
    });
    let grade = grade.unwrap_or_default();
    ScoreRow {
        model: reply.key.model.clone(),
        run: run.to_owned(),
        repeat: reply.key.repeat,
        task: reply.key.task.clone(),
        item_id: reply.key.item_id.clone(),
        outcome,
        diagnosis: grade.cause(),
        answer: grade.answer,
        answer_correct: grade.answer_correct,
        basis_correct: grade.basis_correct,
        article_correct: grade.article_correct,
        exact_match: grade.quotation.map(|metrics| metrics.exact_match),
        rouge_n: grade.quotation.map(|metrics| metrics.rouge_n),
        rouge_n_tfidf: grade.quotation.and_then(|metrics| metrics.rouge_n_tfidf),
        rouge_w: grade.quotation.map(|metrics| metrics.rouge_w),
        all_pass: grade.all_pass,
        cited: grade.cited,
        profile,
        basis_diagnosis: grade.diagnosis.basis,
        quotation_diagnosis: grade.diagnosis.quotation,
        quotation_source: grade.diagnosis.source,
        invented_law: grade.diagnosis.is_invented,
        outdated_law: grade.diagnosis.is_outdated,
        release: None,
        points: grade.points,
        research_score: grade.research_score,
        checks_met: grade.checks_met,
        judges: grade.judges,
        remark: grade.remark,
        confidence: grade.confidence,
        gold_label: grade.gold_label,
        true_positives: grade.counts.map(|counts| counts.true_positives),
        false_positives: grade.counts.map(|counts| counts.false_positives),
        false_negatives: grade.counts.map(|counts| counts.false_negatives),
    }
}
