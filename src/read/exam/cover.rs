//! What a sheet or key says of itself at its top.

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::law::date::first_date;
use crate::law::exam::{ExamId, ExamType};
use crate::read::document::Page;
use crate::read::rejection::Rejection;
use crate::text::regex;

/// The title is within this many lines of the top.
const TITLE_LINES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Paper {
    Sheet,
    Key,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cover {
    pub date: NaiveDate,
    pub exam_type: ExamType,
}

impl Cover {
    pub fn id(self) -> ExamId {
        ExamId { year: self.date.year(), exam_type: self.exam_type }
    }
}

/// `None` if the document is neither a sheet nor a key.
pub fn read(pages: &[Page]) -> Option<Result<(Paper, Cover), Rejection>> {
    let lines = pages.first()?.lines.iter().take(TITLE_LINES).map(|line| line.text().to_lowercase());
    let top = lines.collect::<Vec<_>>().join(" ");
    // The instructions and the first rows of a key hold other dates and professions.
    let title = regex!(r"pouczenie|podstawa prawna|\bart\. ").split(&top).next()?;
    let letters: String = title.split_whitespace().collect();
    let paper = if regex!("wykazprawidłowychodpowiedzi|kluczodpowiedzi").is_match(&letters) {
        Paper::Key
    } else if letters.contains("zestawpytań") {
        Paper::Sheet
    } else {
        return None;
    };
    let unknown = |what: &str| Rejection::unknown(format!("titled like an exam's sheet or key, but {what}"));
    let exam_type = ExamType::named_in(&letters).next().filter(|_| letters.contains("aplika"));
    Some(match (exam_type, first_date(title)) {
        (Some(exam_type), Some(date)) => Ok((paper, Cover { date, exam_type })),
        (None, _) => Err(unknown("not of an entrance exam for advocates, legal advisers, notaries or bailiffs")),
        (_, None) => Err(unknown("its title gives no date")),
    })
}
