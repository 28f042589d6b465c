//! Has each selected reply marked by its task.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::responses::response_row;
use super::run_name::RunName;
use super::selection::SelectedReply;
use super::setups;
use super::unasked::{self, PartsShown};
use super::verdicts::{Verdicts, judges_column};
use crate::progress::Progress;
use crate::store::replies::long_texts::LongTexts;
use crate::store::replies::{Finish, Origin};
use crate::tables::parquet::ROW_GROUP;
use crate::tables::results::{Cause, LeftOut, Profile, ReplyOutcome, ResponseRow, ScoreRow, VerdictRow};
use crate::tables::scores::ScoreKey;
use crate::task::reply::ReplyPart;
use crate::task::{self, Grade, GradingContext, Item, ReplyToGrade, Task, reply};
use crate::text::display::counted;

/// A batch ends with the reply that takes its long texts past this size.
const BATCH_BYTES: usize = 32 << 20;
/// Or when it has this many replies.
const BATCH_REPLIES: usize = ROW_GROUP;

/// All that is needed to grade any reply.
pub struct Grader<'a> {
    pub tasks: &'a [Box<dyn Task>],
    pub context: &'a GradingContext,
    pub verdicts: &'a Verdicts,
    pub long_texts: &'a LongTexts,
}

/// The rows of some replies. Each list is in the order of its table's key.
#[derive(Default)]
pub struct GradedReplies {
    /// Without the texts of the replies.
    pub responses: Vec<ResponseRow>,
    pub scores: Vec<ScoreRow>,
    pub verdicts: Vec<VerdictRow>,
    /// The marks that each failed request would have as an empty reply, by its place in `scores`.
    misses: BTreeMap<usize, ScoreRow>,
}

impl GradedReplies {
    /// `None` if no request failed.
    pub fn scores_with_failed_as_misses(&self) -> Option<Vec<ScoreRow>> {
        if self.misses.is_empty() {
            return None;
        }
        let scores = self.scores.iter().enumerate();
        Some(scores.map(|(place, score)| self.misses.get(&place).unwrap_or(score).clone()).collect())
    }

    /// Corrects the marks that depend on a whole run. `parts` has an entry for each score.
    fn finish_runs(&mut self, parts: &[PartsShown], tasks: &[Box<dyn Task>]) -> Result<()> {
        let mut start = 0;
        for run in self.scores.chunk_by_mut(|a, b| a.score_key().run_on_task() == b.score_key().run_on_task()) {
            let task = task::named(tasks, &run[0].task)?;
            let places = start..start + run.len();
            start = places.end;
            for part in unasked::unasked_parts(&parts[places.clone()]) {
                let misses = self.misses.range_mut(places.clone()).map(|(_, miss)| miss);
                for score in run.iter_mut().chain(misses) {
                    leave_unmarked(score, part);
                }
            }
            task.finish_run(run);
            for score in run {
                score.miss_kind = setups::miss_kind(score, task);
            }
        }
        Ok(())
    }
}

/// The rows of one reply.
struct GradedReply {
    response: ResponseRow,
    /// `None` if it is left out.
    marked: Option<MarkedReply>,
}

/// What a task makes of one reply. A failed request is marked as an empty reply.
struct MarkedReply {
    score: ScoreRow,
    verdicts: Vec<VerdictRow>,
    parts: PartsShown,
}

impl Grader<'_> {
    /// Hands the whole rows of `responses` to `write_responses`, a batch at a time.
    pub fn grade_all(
        &self,
        selected: Vec<SelectedReply>,
        progress: &Progress,
        mut write_responses: impl FnMut(Vec<ResponseRow>) -> Result<()>,
    ) -> Result<GradedReplies> {
        warn_of_left_out(&selected);
        let mut all = GradedReplies::default();
        all.responses.reserve_exact(selected.len());
        all.scores.reserve_exact(selected.len());
        let mut parts = Vec::new();
        for batch in self.batches(selected) {
            let graded = batch.into_par_iter().map(|selected| self.grade(selected)).inspect(|_| progress.advance());
            let mut whole_responses = Vec::new();
            for GradedReply { mut response, marked } in graded.collect::<Result<Vec<_>>>()? {
                let text = response.reply.take();
                let has_failed = response.outcome == Some(ReplyOutcome::Failed);
                all.responses.push(response.clone());
                whole_responses.push(ResponseRow { reply: text, ..response });
                let Some(marked) = marked else { continue };
                if has_failed {
                    let unmarked =
                        ScoreRow::unmarked(marked.score.score_key(), ReplyOutcome::Failed, marked.score.profile);
                    let unmarked = ScoreRow { setup: marked.score.setup.clone(), ..unmarked };
                    all.misses.insert(all.scores.len(), marked.score);
                    all.scores.push(unmarked);
                } else {
                    all.scores.push(marked.score);
                }
                all.verdicts.extend(marked.verdicts);
                parts.push(marked.parts);
            }
            write_responses(whole_responses)?;
        }
        all.finish_runs(&parts, self.tasks)?;
        Ok(all)
    }

    fn batches(&self, selected: Vec<SelectedReply>) -> impl Iterator<Item = Vec<SelectedReply>> {
        let mut left = selected.into_iter();
        std::iter::from_fn(move || {
            let mut batch = Vec::with_capacity(left.len().min(BATCH_REPLIES));
            let mut bytes = 0;
            while bytes < BATCH_BYTES
                && batch.len() < BATCH_REPLIES
                && let Some(one) = left.next()
            {
                bytes += self.long_texts.bytes_of(&one.reply);
                batch.push(one);
            }
            (!batch.is_empty()).then_some(batch)
        })
    }

    fn grade(&self, mut selected: SelectedReply) -> Result<GradedReply> {
        self.long_texts.restore(&mut selected.reply)?;
        if selected.left_out.is_some() {
            return Ok(GradedReply { response: response_row(selected, None), marked: None });
        }
        let marked = self.mark(&selected)?;
        Ok(GradedReply { response: response_row(selected, Some(marked.score.outcome)), marked: Some(marked) })
    }

    fn mark(&self, selected: &SelectedReply) -> Result<MarkedReply> {
        let stored = &selected.reply;
        let key = selected.score_key();
        let task = task::named(self.tasks, key.task)?;
        let item = task.item(key.item_id).with_context(|| format!("`{}` has no item `{}`", key.task, key.item_id))?;
        let choice_order = match &stored.origin {
            Origin::Asked { choice_order, .. } => Some(choice_order.as_slice()),
            Origin::Imported { .. } => None,
        };
        let text = match stored.finish {
            // What a model says to a prompt that the server cut is no reply to the item.
            Finish::TooLong | Finish::Failed => "",
            _ => stored.text.as_deref().unwrap_or_default(),
        };
        let mut criterion_grades = Vec::new();
        let mut verdict_rows = Vec::new();
        for review in task.reviews(item, text)? {
            let by_judges = self.verdicts.by_judges(&review);
            verdict_rows.extend(self.verdicts.rows(key, &review, &by_judges));
            criterion_grades.extend(by_judges);
        }
        let grade =
            task.grade(self.context, &ReplyToGrade { item, text, criterion_grades: &criterion_grades, choice_order })?;

        let parts = PartsShown::of(&stored.origin, task, &grade);
        let mut score = score_row(key, profile_of(task, self.context), stored.finish, text, grade)?;
        score.setup = setups::setup_name(stored);
        score.gold_found = stored.retrieved.as_ref().and_then(|retrieved| setups::is_gold_found(retrieved, task, item));
        let readable_grades = criterion_grades.iter().filter(|grade| grade.value.is_some());
        score.judges = judges_column(readable_grades.map(|grade| grade.grader.as_str()).collect::<BTreeSet<_>>());
        Ok(MarkedReply { score, verdicts: verdict_rows, parts })
    }
}

/// The score of a reply to the task's own prompt, as if it were a whole run that no judge has read.
pub fn score_alone(task: &dyn Task, context: &GradingContext, item: &Item, text: &str) -> Result<ScoreRow> {
    let grade = task.grade(context, &ReplyToGrade { item, text, criterion_grades: &[], choice_order: None })?;
    let parts = PartsShown::asked_with(Some(task.template()), &grade);
    let key = ScoreKey { model: "", run: "", task: task.name(), item_id: &item.id, repeat: 0 };
    let mut score = score_row(key, profile_of(task, context), Finish::Complete, text, grade)?;
    for part in unasked::unasked_parts(&[parts]) {
        leave_unmarked(&mut score, part);
    }
    task.finish_run(std::slice::from_mut(&mut score));
    Ok(score)
}

fn profile_of(task: &dyn Task, context: &GradingContext) -> Profile {
    task.profile().unwrap_or(context.profile)
}

/// The columns of a score that follow from the reply's `text` and its grade.
fn score_row(key: ScoreKey, profile: Profile, finish: Finish, text: &str, grade: Grade) -> Result<ScoreRow> {
    let mut score = ScoreRow::unmarked(key, outcome(finish, &grade), profile);
    score.add_marks(grade.marks).with_context(|| format!("the task `{}`, item `{}`", key.task, key.item_id))?;
    score.answer = grade.answer;
    score.remark = with_remark_on_length(grade.remark, text);
    score.diagnosis = main_cause(&score, grade.is_readable);
    Ok(score)
}

/// Takes away the marks of a part that was not asked for, and what the diagnosis said of it.
fn leave_unmarked(score: &mut ScoreRow, part: ReplyPart) {
    unasked::blank(score, part);
    score.diagnosis = main_cause(score, score.answer.is_some());
}

fn outcome(finish: Finish, grade: &Grade) -> ReplyOutcome {
    match finish {
        Finish::Refused => ReplyOutcome::Refused,
        Finish::TooLong => ReplyOutcome::TooLong,
        Finish::Truncated => ReplyOutcome::Truncated,
        Finish::Complete if grade.is_cut_short => ReplyOutcome::Truncated,
        Finish::Complete if grade.is_readable => ReplyOutcome::Answered,
        Finish::Complete | Finish::Failed => ReplyOutcome::Unreadable,
    }
}

/// Says so first if the reply is read only in part.
fn with_remark_on_length(remark: Option<String>, text: &str) -> Option<String> {
    if !reply::is_overlong(text) {
        return remark;
    }
    let on_length = format!("Only the first {} KiB of the reply are read.", reply::MOST_READ_KIB);
    match remark {
        Some(remark) => Some(format!("{on_length} {remark}")),
        None => Some(on_length),
    }
}

/// Of all that is wrong with a reply, what says most: its basis, then its quotation, then its answer.
/// A mere omission comes after any mistake.
fn main_cause(score: &ScoreRow, is_readable: bool) -> Option<Cause> {
    let of_answer = match score.answer_correct {
        Some(false) if is_readable => Some(Cause::WrongAnswer),
        Some(false) => Some(Cause::NoAnswer),
        _ => None,
    };
    let is_omission = |cause: &Cause| matches!(cause, Cause::NoBasis | Cause::NoQuotation | Cause::UncheckedQuotation);
    [score.basis_diagnosis, score.quotation_diagnosis, of_answer].into_iter().flatten().min_by_key(is_omission)
}

/// Warns of the replies that a change of the data set has left out.
fn warn_of_left_out(selected: &[SelectedReply]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for SelectedReply { reply, run, left_out, .. } in selected {
        let reason = match left_out {
            Some(LeftOut::ItemAnnulled) => "the item is annulled or incomplete",
            Some(LeftOut::ItemGone) => "the item is no longer in the data set",
            Some(LeftOut::ItemChanged) => "the item has changed since; run `aplikant eval` again",
            Some(LeftOut::NotAsked) => "`extra_body` replaced the question",
            Some(LeftOut::Replaced | LeftOut::NotCommon | LeftOut::SetAside | LeftOut::Verdict) | None => continue,
        };
        *counts.entry((&reply.key.model, run, reason)).or_default() += 1;
    }
    for ((model, run, reason), count) in counts {
        let run_name = RunName::new(model, run);
        tracing::warn!("{run_name}: {} not scored, as {reason}", counted(count, "reply"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_says_more_than_an_omission() {
        let key = ScoreKey { model: "m", run: "default", task: "exams", item_id: "1", repeat: 0 };
        let mut score = ScoreRow::unmarked(key, ReplyOutcome::Answered, Profile::Default);
        assert_eq!(main_cause(&score, true), None);
        score.basis_diagnosis = Some(Cause::NoBasis);
        assert_eq!(main_cause(&score, true), Some(Cause::NoBasis));
        score.answer_correct = Some(false);
        assert_eq!(main_cause(&score, true), Some(Cause::WrongAnswer));
        assert_eq!(main_cause(&score, false), Some(Cause::NoAnswer));
        score.basis_diagnosis = Some(Cause::WrongUnit);
        assert_eq!(main_cause(&score, true), Some(Cause::WrongUnit));
    }
}
