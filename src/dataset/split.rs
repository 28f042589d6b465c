//! Which items are for development, and which for testing.

use std::collections::HashMap;

use crate::store::documents::Entry;
use crate::tables::dataset::{ExamRow, QuestionRow, Split};
use crate::text::seed_of;

/// One in so many goes to `dev`.
const DEV_ONE_IN: u64 = 5;

/// By `key` alone, so it does not depend on what else the data set holds.
pub fn of(key: &str) -> Split {
    if seed_of(key).is_multiple_of(DEV_ONE_IN) { Split::Dev } else { Split::Test }
}

/// A question goes by the number of the article that its key cites first, which its twins nearly always
/// share. Where they do not, they follow the one that was added first, so that a new exam moves nothing.
pub fn assign(questions: &mut [QuestionRow], exams: &[ExamRow], entries: &[Entry]) {
    let added =
        |exam: &ExamRow| entries.iter().position(|entry| entry.sha256 == exam.sheet || entry.sha256 == exam.key);
    let order: HashMap<_, _> = exams.iter().map(|exam| (exam.id, added(exam))).collect();
    let mut in_order: Vec<&mut QuestionRow> = questions.iter_mut().collect();
    in_order.sort_by_key(|question| (order.get(&question.exam_id).copied(), question.number));
    let mut groups = HashMap::new();
    for question in in_order {
        let own = of(question.citations.first().map_or(&question.id, |first| first.unit.article().as_str()));
        question.split = Some(*groups.entry(question.duplicate_group.clone()).or_insert(own));
    }
}
