//! Which items are for development, and which for testing.

use std::collections::HashMap;

use crate::store::documents::StoredDocument;
use crate::tables::dataset::{ExamRow, QuestionRow, Split};
use crate::text::seed_of;

/// One in so many goes to `dev`.
const DEV_ONE_IN: u64 = 5;

/// The split that a key, such as a ruling's id, falls in. It does not depend on what else the data set holds.
pub fn of(key: &str) -> Split {
    if seed_of(key).is_multiple_of(DEV_ONE_IN) { Split::Dev } else { Split::Test }
}

/// Gives each question its split. Twins all take that of the one that was added first, so that a new exam
/// moves nothing.
pub fn assign(questions: &mut [QuestionRow], exams: &[ExamRow], entries: &[StoredDocument]) {
    let order_of_adding: HashMap<_, _> = exams.iter().map(|exam| (exam.id, first_position(exam, entries))).collect();
    let mut questions: Vec<&mut QuestionRow> = questions.iter_mut().collect();
    questions.sort_by_key(|question| (order_of_adding.get(&question.exam_id).copied(), question.number));
    let mut split_of_group = HashMap::new();
    for question in questions {
        let split = *split_of_group.entry(question.duplicate_group.clone()).or_insert(own_split(question));
        question.split = Some(split);
    }
}

/// Where the earlier of an exam's two papers stands among the documents.
fn first_position(exam: &ExamRow, entries: &[StoredDocument]) -> Option<usize> {
    entries.iter().position(|entry| entry.sha256 == exam.sheet || entry.sha256 == exam.key)
}

/// A question goes by the number of the article that its key cites first, which its twins nearly always share.
fn own_split(question: &QuestionRow) -> Split {
    match question.citations.first() {
        Some(cited) => of(cited.unit.article().as_str()),
        None => of(&question.id),
    }
}
