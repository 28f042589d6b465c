//! What a sheet or key says of itself at its top.

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::law::date::first_date;
use crate::law::exam::{ExamId, ExamType};
use crate::read::document::DocumentPage;
use crate::read::rejection::Rejection;
use crate::text::regex;

/// The title is within this many lines of the top.
const TITLE_LINES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExamPaperKind {
    Sheet,
    Key,
}

/// The exam that a sheet or key belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ExamCover {
    pub date: NaiveDate,
    pub exam_type: ExamType,
}

impl ExamCover {
    pub fn id(self) -> ExamId {
        ExamId { year: self.date.year(), exam_type: self.exam_type }
    }
}

/// `None` if the document is neither a sheet nor a key.
pub fn read(pages: &[DocumentPage]) -> Result<Option<(ExamPaperKind, ExamCover)>, Rejection> {
    let Some(first_page) = pages.first() else { return Ok(None) };
    let top_lines: Vec<String> =
        first_page.lines.iter().take(TITLE_LINES).map(|line| line.text().to_lowercase()).collect();
    let top = top_lines.join(" ");
    // The instructions and the first rows of a key hold other dates and professions.
    let title = regex!(r"pouczenie|podstawa prawna|\bart\. ").split(&top).next().unwrap_or_default();
    // A title may be letter-spaced.
    let unspaced_title: String = title.split_whitespace().collect();
    let kind = if regex!("wykazprawidłowychodpowiedzi|kluczodpowiedzi").is_match(&unspaced_title) {
        ExamPaperKind::Key
    } else if unspaced_title.contains("zestawpytań") {
        ExamPaperKind::Sheet
    } else {
        return Ok(None);
    };
    let is_entrance_exam = unspaced_title.contains("aplika");
    let exam_type = match ExamType::named_in(&unspaced_title).next() {
        Some(exam_type) if is_entrance_exam => exam_type,
        _ => return Err(rejection("not of an entrance exam for advocates, legal advisers, notaries or bailiffs")),
    };
    let date = first_date(title).ok_or_else(|| rejection("its title gives no date"))?;
    Ok(Some((kind, ExamCover { date, exam_type })))
}

fn rejection(fault: &str) -> Rejection {
    Rejection::unknown(format!("titled like an exam's sheet or key, but {fault}"))
}
