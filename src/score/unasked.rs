//! Blanks the marks for a part of a reply that a run was not asked for.

use crate::store::replies::{Origin, setup_hash};
use crate::tables::results::{Cause, ScoreRow};
use crate::task::reply::ReplyPart;
use crate::task::{Grade, Task};

/// Fewer readable replies than this do not tell what an unknown prompt asked for.
const FEWEST_TELLING_REPLIES: usize = 10;

/// What one reply shows of the parts that its run was asked for.
pub struct PartsShown {
    /// Whether it was made with the task's prompt as that is now.
    has_known_prompt: bool,
    is_readable: bool,
    named: Vec<ReplyPart>,
    omitted: Vec<ReplyPart>,
}

impl PartsShown {
    pub fn of(origin: &Origin, task: &dyn Task, grade: &Grade) -> Self {
        let has_known_prompt = match origin {
            Origin::Asked { setup_hash: stored, settings, .. } => {
                serde_json::to_string(settings).is_ok_and(|settings| setup_hash(task.template(), &settings) == *stored)
            }
            Origin::Imported { .. } => false,
        };
        Self {
            has_known_prompt,
            is_readable: grade.is_readable,
            named: grade.named_parts.clone(),
            omitted: grade.omitted_parts.clone(),
        }
    }
}

/// A part was asked for if the run's prompt names its field, or if half of the readable replies give it.
/// Where the prompt is unknown, any reply that has the field stands in for it.
pub fn unasked_parts(replies: &[PartsShown], task: &dyn Task) -> Vec<ReplyPart> {
    let has_known_prompt = replies.iter().any(|reply| reply.has_known_prompt);
    let readable: Vec<&PartsShown> = replies.iter().filter(|reply| reply.is_readable).collect();
    if !has_known_prompt && readable.len() < FEWEST_TELLING_REPLIES {
        return Vec::new();
    }
    let is_unasked = |part: &ReplyPart| {
        let is_named = if has_known_prompt {
            part.is_named_in(task.template())
        } else {
            replies.iter().any(|reply| reply.named.contains(part))
        };
        let omissions = readable.iter().filter(|reply| reply.omitted.contains(part)).count();
        !is_named && 2 * omissions > readable.len()
    };
    [ReplyPart::Basis, ReplyPart::Quotation].into_iter().filter(is_unasked).collect()
}

/// What the reply offered unasked still counts towards invented and outdated law.
pub fn blank(score: &mut ScoreRow, part: ReplyPart) {
    score.all_pass = None;
    match part {
        ReplyPart::Basis => {
            score.basis_correct = None;
            score.article_correct = None;
            score.basis_diagnosis.take_if(|cause| *cause == Cause::NoBasis);
        }
        ReplyPart::Quotation => {
            score.exact_match = None;
            score.rouge_n = None;
            score.rouge_n_tfidf = None;
            score.rouge_w = None;
            score.quotation_diagnosis.take_if(|cause| *cause == Cause::NoQuotation);
        }
    }
}
