//! Sheets and keys that a maintainer typed as CSV or XLSX, for papers that are scanned or redesigned.

mod covers;
mod table;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::table::{ANSWER, BASIS, CHOICES, NUMBER, QUESTION, TypedRow, TypedTable, is_header};
use super::cover::ExamCover;
use super::key::{AnswerKey, KeyRow};
use super::sheet::{QuestionSheet, SheetQuestion, USUAL_COUNT};
use crate::law::exam::Letter;
use crate::read::rejection::{OWN_QUESTIONS_HINT, Rejection};
use crate::tables::problems::{Code, Problem};
use crate::text::number_format::NumberStyle;
use crate::text::sheet::Sheet;
use crate::text::shortened;
use crate::text::workbook::{PlacedTable, TablePlace, UnreadPart, WorkbookTables};

const NO_HEADER: &str = "no visible worksheet has a column `number` beside `question` or `answer`";
const QUESTION_NUMBERS: Range<u32> = 1..1000;
/// A message quotes at most this many characters of a row that is no question.
const QUOTED_CHARACTERS: usize = 80;

/// What one file holds. A CSV file is of one exam, and a workbook may have a worksheet for each.
pub struct TypedPapers {
    pub sheets: Vec<QuestionSheet>,
    pub keys: Vec<AnswerKey>,
}

/// `None` if the text is not a table of questions or answers.
pub fn from_text(text: &str, problems: &mut Vec<Problem>) -> Result<Option<TypedPapers>, Rejection> {
    let Some(sheet) = Sheet::find(text, is_header) else { return Ok(None) };
    papers_in(vec![PlacedTable { place: TablePlace::default(), sheet }], problems).map(Some)
}

pub fn from_workbook(bytes: &[u8], problems: &mut Vec<Problem>) -> Result<TypedPapers, Rejection> {
    let found = WorkbookTables::find(bytes, NumberStyle::AsShown, &is_header)
        .map_err(|error| Rejection::unreadable(format!("{error:#}")))?;
    if found.tables.is_empty() {
        let cause = found.cause_of_no_table().map_or(NO_HEADER.to_owned(), ToString::to_string);
        return Err(Rejection::unknown(format!(
            "a workbook with no typed sheet or key: {cause}; replies and grades go to `import`, and {OWN_QUESTIONS_HINT}"
        )));
    }
    problems.extend(found.unread.iter().map(warning_of));
    papers_in(found.tables, problems)
}

fn warning_of(part: &UnreadPart) -> Problem {
    let message = match part {
        UnreadPart::Hidden(_) => format!("{part}, but `export --with-sources` publishes it with the file"),
        _ => part.to_string(),
    };
    Problem::warning(Code::StrayText, message)
}

fn papers_in(tables: Vec<PlacedTable>, problems: &mut Vec<Problem>) -> Result<TypedPapers, Rejection> {
    let rejection = |error: anyhow::Error| Rejection::unreadable(format!("a typed sheet or key, but {error:#}"));
    // Until its exam is known, a table may well be no exam's.
    let with_hint = |error: anyhow::Error| rejection(anyhow!("{error:#}; {OWN_QUESTIONS_HINT}"));
    let tables: Vec<TypedTable> = tables.into_iter().map(TypedTable::of).collect::<Result<_>>().map_err(with_hint)?;
    let covers = covers::of(&tables).map_err(with_hint)?;
    let mut reader = PaperReader { questions: BTreeMap::new(), key_rows: BTreeMap::new(), problems };
    for (table, cover) in tables.iter().zip(covers) {
        reader.read_table(table, cover).map_err(rejection)?;
    }
    Ok(reader.finish())
}

/// The rows of each exam, by their numbers. One paper may go on over several worksheets.
type RowsByExam<T> = BTreeMap<ExamCover, BTreeMap<u32, T>>;

struct PaperReader<'a> {
    questions: RowsByExam<SheetQuestion>,
    key_rows: RowsByExam<KeyRow>,
    problems: &'a mut Vec<Problem>,
}

impl PaperReader<'_> {
    fn read_table(&mut self, table: &TypedTable, cover: ExamCover) -> Result<()> {
        if table.has_column(QUESTION) {
            table.require_columns(&CHOICES)?;
        }
        if table.has_column(ANSWER) {
            table.require_columns(&[BASIS])?;
        }
        let mut has_rows = false;
        for row in &table.rows {
            if let Some(words) = table.heading_in(row) {
                let words = shortened(words, QUOTED_CHARACTERS);
                let message = format!("{} is taken for a heading or a note, and is not read: `{words}`", row.place);
                self.problems.push(Problem::warning(Code::StrayText, message).about(cover.id()));
            } else {
                self.read_row(table, row, cover)?;
                has_rows = true;
            }
        }
        ensure!(has_rows, "{} has no rows", table.place.subject());
        Ok(())
    }

    fn read_row(&mut self, table: &TypedTable, row: &TypedRow, cover: ExamCover) -> Result<()> {
        let place = &row.place;
        let typed_number = table.cell(row, NUMBER).with_context(|| format!("{place} has no question's number"))?;
        let Some(number) = question_number(&typed_number) else {
            bail!("{place}: `{typed_number}` is not a question's number");
        };
        let mut report = |code, message: &str| {
            let problem = Problem::error(code, format!("{place}: {message}"));
            self.problems.push(problem.about(cover.id().question_id(number)));
        };
        let mut is_repeated = false;
        if table.has_column(QUESTION) {
            let stem = table.cell(row, QUESTION).unwrap_or_default();
            let choices = CHOICES.map(|names| table.cell(row, names));
            if stem.is_empty() || choices.contains(&None) {
                report(Code::BadQuestion, "the question or an option is blank");
            }
            let questions = self.questions.entry(cover).or_default();
            is_repeated |= questions.insert(number, SheetQuestion { stem, choices }).is_some();
        }
        if table.has_column(ANSWER) {
            let typed_letter = table.cell(row, ANSWER).unwrap_or_default();
            let answer = typed_letter.trim_end_matches(['.', ')']).parse::<Letter>();
            if let Err(error) = &answer {
                report(Code::BadKeyRow, &error.to_string());
            }
            let key_row = KeyRow { answer: answer.ok(), basis: table.cell(row, BASIS) };
            is_repeated |= self.key_rows.entry(cover).or_default().insert(number, key_row).is_some();
        }
        ensure!(!is_repeated, "{place} repeats the number {number}");
        Ok(())
    }

    fn finish(self) -> TypedPapers {
        let mut sheets = Vec::new();
        for (cover, questions) in self.questions {
            let question_count = questions.keys().next_back().copied().unwrap_or_default();
            let sheet = QuestionSheet { cover, question_count, law_date: cover.date, questions };
            report_missing_questions(&sheet, self.problems);
            sheets.push(sheet);
        }
        let keys = self.key_rows.into_iter().map(|(cover, rows)| AnswerKey { cover, rows }).collect();
        TypedPapers { sheets, keys }
    }
}

fn report_missing_questions(sheet: &QuestionSheet, problems: &mut Vec<Problem>) {
    let exam = sheet.cover.id();
    let last = sheet.question_count;
    for number in (1..last).filter(|number| !sheet.questions.contains_key(number)) {
        let problem = Problem::error(Code::BadQuestion, "the sheet has no question with this number");
        problems.push(problem.about(exam.question_id(number)));
    }
    if last != USUAL_COUNT {
        let message = format!("the typed sheet ends at question {last}, where an exam has {USUAL_COUNT}");
        problems.push(Problem::warning(Code::BadQuestion, message).about(exam));
    }
}

/// Reads `7`, `7.` or `7)`, and a spreadsheet's `7.0` or `7,0`.
fn question_number(text: &str) -> Option<u32> {
    let digits = text.trim_end_matches(".0").trim_end_matches(",0").trim_end_matches(['.', ')']);
    digits.parse().ok().filter(|number| QUESTION_NUMBERS.contains(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_may_be_typed_as_a_spreadsheet_shows_it() {
        assert_eq!(["10", "10.", "10)", "10.0", "10,0"].map(question_number), [Some(10); 5]);
        assert_eq!(["0", "1000", "10a", ""].map(question_number), [None; 4]);
    }
}
