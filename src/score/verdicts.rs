//! Joins what judges and people said to the replies that they said it of.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use crate::store::grades::{self, StoredGrade};
use crate::store::replies::{Finish, Origin, ReplyIndex, StoredReply};
use crate::tables::results::{ScoreRow, VerdictRow};
use crate::tables::scores::ScoreKey;
use crate::task::review::{CriterionGrade, Review, verdict_part};
use crate::task::{self, Task};
use crate::workspace::Workspace;

/// Parts the names in the column `judges`.
const BETWEEN_JUDGES: &str = ", ";

/// What a judge was asked.
#[derive(PartialEq, Eq, Hash)]
struct JudgeRequestKey {
    judged_reply_hash: String,
    input_hash: String,
}

/// The reply that a person graded.
#[derive(PartialEq, Eq, Hash)]
struct GradedReplyKey {
    item_id: String,
    reply_hash: String,
}

/// All that is stored of the grading of replies.
#[derive(Default)]
pub struct Verdicts {
    /// Each judge's latest text, by the judge's name.
    of_judges: HashMap<JudgeRequestKey, BTreeMap<String, String>>,
    /// Each person's latest grade, by criterion and person.
    of_people: HashMap<GradedReplyKey, BTreeMap<(String, String), StoredGrade>>,
}

impl Verdicts {
    pub fn read(workspace: &Workspace, index: &ReplyIndex) -> Result<Self> {
        let mut verdicts = Self::default();
        for mut reply in index.verdicts.iter().filter(|reply| reply.finish != Finish::Failed).cloned() {
            index.long_texts.restore(&mut reply)?;
            let Some(judged_reply_hash) = reply.key.judges else { continue };
            let Origin::Asked { input_hash, .. } = reply.origin else { continue };
            let text = verdict_part(reply.text.as_deref().unwrap_or_default()).into_owned();
            let request = JudgeRequestKey { judged_reply_hash, input_hash };
            verdicts.of_judges.entry(request).or_default().insert(reply.key.model, text);
        }
        for grade in grades::read(workspace)? {
            let reply = GradedReplyKey { item_id: grade.item_id.clone(), reply_hash: grade.judges.clone() };
            verdicts.of_people.entry(reply).or_default().insert((grade.criterion.clone(), grade.grader.clone()), grade);
        }
        Ok(verdicts)
    }

    /// Each judge's grade of each of the review's criteria.
    pub fn by_judges(&self, review: &Review) -> Vec<CriterionGrade> {
        let request =
            JudgeRequestKey { judged_reply_hash: review.judged_reply_hash.clone(), input_hash: review.input.hash() };
        let Some(texts) = self.of_judges.get(&request) else { return Vec::new() };
        texts.iter().flat_map(|(judge, text)| review.read(judge, text)).collect()
    }

    /// People's grades of the reviewed reply, on any criterion.
    fn by_people(&self, review: &Review) -> Vec<CriterionGrade> {
        let reply = GradedReplyKey { item_id: review.item_id.clone(), reply_hash: review.judged_reply_hash.clone() };
        let Some(grades) = self.of_people.get(&reply) else { return Vec::new() };
        let as_criterion_grade = |grade: &StoredGrade| CriterionGrade {
            grader: grade.grader.clone(),
            criterion: grade.criterion.clone(),
            value: Some(grade.value),
            reason: grade.reason.clone(),
        };
        grades.values().map(as_criterion_grade).collect()
    }

    /// Whether a reply needs a verdict for its task's first metric, and has no readable one.
    pub fn is_awaited_by(&self, reply: &StoredReply, tasks: &[Box<dyn Task>]) -> bool {
        match first_review(reply, tasks) {
            Some(review) => self.by_judges(&review).iter().all(|grade| grade.value.is_none()),
            None => false,
        }
    }

    /// The rows of `verdicts` for one review of a scored reply: those of the judges' grades, and then of people's.
    pub fn rows(&self, key: ScoreKey, review: &Review, by_judges: &[CriterionGrade]) -> Vec<VerdictRow> {
        let mut rows: Vec<VerdictRow> = by_judges.iter().filter_map(|grade| verdict_row(key, review, grade)).collect();
        for grade in self.by_people(review) {
            if let Some(row) = verdict_row(key, review, &grade) {
                rows.push(VerdictRow { by_person: true, ..row });
            }
        }
        rows
    }
}

fn first_review(reply: &StoredReply, tasks: &[Box<dyn Task>]) -> Option<Review> {
    let task = task::named(tasks, &reply.key.task).ok()?;
    let item = task.item(&reply.key.item_id)?;
    task.reviews(item, reply.text.as_deref()?).ok()?.into_iter().next()
}

/// `None` if the grade is of a criterion of another review.
fn verdict_row(key: ScoreKey, review: &Review, grade: &CriterionGrade) -> Option<VerdictRow> {
    let position = review.criteria.iter().position(|criterion| criterion.id == grade.criterion)?;
    Some(VerdictRow {
        model: key.model.to_owned(),
        run: key.run.to_owned(),
        task: key.task.to_owned(),
        item_id: key.item_id.to_owned(),
        repeat: key.repeat,
        form: review.form.to_owned(),
        position: position as u32,
        criterion: grade.criterion.clone(),
        by_person: false,
        judge: grade.grader.clone(),
        value: grade.value,
        out_of: review.top,
        reason: grade.reason.clone(),
    })
}

/// The column `judges` of a score that these judges graded.
pub fn judges_column(judge_names: BTreeSet<&str>) -> Option<String> {
    if judge_names.is_empty() {
        return None;
    }
    Some(Vec::from_iter(judge_names).join(BETWEEN_JUDGES))
}

/// The names of all the judges of these scores. Marks of different panels are not comparable.
pub fn panel<'a>(scores: impl IntoIterator<Item = &'a ScoreRow>) -> BTreeSet<&'a str> {
    let columns = scores.into_iter().filter_map(|score| score.judges.as_deref());
    columns.flat_map(|judge_names| judge_names.split(BETWEEN_JUDGES)).collect()
}
