//! A sheet or key that a maintainer typed as CSV, for a paper that is scanned or redesigned.

use std::collections::BTreeMap;

use super::cover::Cover;
use super::key::{Key, KeyRow};
use super::sheet::{Question, Sheet, USUAL_COUNT};
use crate::law::date::{first_date, parse_date};
use crate::law::exam::{ExamType, Letter};
use crate::read::parse::Content;
use crate::read::rejection::Rejection;
use crate::tables::problems::{Code, Problem};
use crate::text::sheet::{self, Header};

/// Each column's names: ours, then the Ministry's and other likely ones.
const NUMBER: &[&str] = &["number", "nr pytania", "nr", "numer", "numer pytania", "lp", "no"];
const EXAM_TYPE: &[&str] = &["exam type", "exam", "egzamin", "aplikacja"];
const EXAM_DATE: &[&str] = &["exam date", "date", "data", "data egzaminu"];
const QUESTION: &[&str] = &["question", "pytanie", "treść pytania"];
const CHOICES: [&[&str]; 3] =
    [&["choice a", "a", "odpowiedź a"], &["choice b", "b", "odpowiedź b"], &["choice c", "c", "odpowiedź c"]];
const ANSWER: &[&str] = &["answer", "prawidłowa odpowiedź", "odpowiedź"];
const BASIS: &[&str] = &["legal basis", "podstawa prawna", "podstawa"];

struct Table {
    header: Header,
    /// Each with its line number.
    rows: Vec<(usize, Vec<String>)>,
}

impl Table {
    fn of(sheet: sheet::Sheet) -> Result<Self, String> {
        let tidy = |sheet::Row { line, cells }| match cells {
            Ok(cells) => Ok((line, cells.iter().map(|cell| cell_text(cell)).collect())),
            Err(fault) => Err(format!("line {line} {fault}")),
        };
        Ok(Self { rows: sheet.rows.into_iter().map(tidy).collect::<Result<_, _>>()?, header: sheet.header })
    }

    fn column(&self, names: &[&str]) -> Option<usize> {
        self.header.column(names)
    }

    fn cell(&self, row: &[String], names: &[&str]) -> Option<String> {
        row.get(self.column(names)?).filter(|cell| !cell.is_empty()).cloned()
    }

    /// The one value that a column holds, in some rows or in all; or else what the title says.
    fn constant<T: PartialEq>(
        &self,
        names: &[&str],
        parse: impl Fn(&str) -> Result<T, String>,
        titled: Option<T>,
    ) -> Result<T, String> {
        let mut found = None;
        for (line, cell) in self.rows.iter().filter_map(|(line, row)| Some((line, self.cell(row, names)?))) {
            let value = parse(&cell).map_err(|why| format!("line {line}: {why}"))?;
            if found.as_ref().is_some_and(|first| *first != value) {
                return Err(format!("line {line}: `{cell}` differs from the rows above; a file holds one exam"));
            }
            found = Some(value);
        }
        found
            .or(titled)
            .ok_or_else(|| format!("it needs a column `{}`, or a title row that gives it", names[0].replace(' ', "_")))
    }
}

/// Single spaces, and a typed `¹` as `^1`.
fn cell_text(cell: &str) -> String {
    let mut line = crate::read::document::Line::default();
    line.push(cell, false);
    line.text()
}

/// `None` if the text is not a table of questions or answers.
pub fn read(text: &str, problems: &mut Vec<Problem>) -> Option<Result<Vec<Content>, Rejection>> {
    let is_header =
        |header: &Header| header.column(NUMBER).and(header.column(ANSWER).or(header.column(QUESTION))).is_some();
    let papers = Table::of(sheet::Sheet::find(text, is_header)?).and_then(|table| papers(&table, problems));
    Some(papers.map_err(|why| Rejection::unreadable(format!("a typed sheet or key, but {why}"))))
}

fn papers(table: &Table, problems: &mut Vec<Problem>) -> Result<Vec<Content>, String> {
    let exam_type = |text: &str| {
        ExamType::named_in(text).next().ok_or_else(|| format!("`{text}` is none of: {}", ExamType::WORDS.join(", ")))
    };
    // A spreadsheet may add the time of day.
    let date = |text: &str| {
        parse_date(text.trim_end_matches(" 00:00:00").trim_end_matches("T00:00:00")).map_err(|error| error.to_string())
    };
    let cover = Cover {
        exam_type: table.constant(EXAM_TYPE, exam_type, exam_type(&table.header.title).ok())?,
        date: table.constant(EXAM_DATE, date, first_date(&table.header.title))?,
    };
    let (has_questions, has_answers) = (table.column(QUESTION).is_some(), table.column(ANSWER).is_some());
    let needed = CHOICES.into_iter().filter(|_| has_questions).chain(has_answers.then_some(BASIS));
    if let Some(missing) = needed.into_iter().find(|names| table.column(names).is_none()) {
        return Err(format!("it has no column `{}`", missing[0].replace(' ', "_")));
    }

    let (mut questions, mut rows) = (BTreeMap::new(), BTreeMap::new());
    for (line, row) in &table.rows {
        let typed = table.cell(row, NUMBER).unwrap_or_default();
        let number =
            typed.trim_end_matches(".0").trim_end_matches(",0").trim_end_matches(['.', ')']).parse::<u32>().ok();
        let number = number
            .filter(|number| (1..1000).contains(number))
            .ok_or_else(|| format!("line {line}: `{typed}` is not a question's number"))?;
        let mut report = |code, message: String| {
            problems.push(Problem::error(code, format!("line {line}: {message}")).about(cover.id().question_id(number)))
        };
        let question = Question {
            stem: table.cell(row, QUESTION).unwrap_or_default(),
            choices: CHOICES.map(|names| table.cell(row, names)),
        };
        if has_questions && (question.stem.is_empty() || question.choices.contains(&None)) {
            report(Code::BadQuestion, "the question or an option is blank".into());
        }
        let letter = table.cell(row, ANSWER).unwrap_or_default();
        let answer = letter
            .trim_end_matches(['.', ')'])
            .parse::<Letter>()
            .map_err(|error| has_answers.then(|| report(Code::BadKeyRow, error.to_string())));
        questions.insert(number, question);
        if rows.insert(number, KeyRow { answer: answer.ok(), basis: table.cell(row, BASIS) }).is_some() {
            return Err(format!("line {line} repeats the number {number}"));
        }
    }

    let question_count = *rows.keys().next_back().ok_or("it has no rows")?;
    for number in (1..question_count).filter(|number| has_questions && !questions.contains_key(number)) {
        problems.push(
            Problem::error(Code::BadQuestion, "the sheet has no question with this number")
                .about(cover.id().question_id(number)),
        );
    }
    if has_questions && question_count != USUAL_COUNT {
        let message = format!("the typed sheet ends at question {question_count}, where an exam has {USUAL_COUNT}");
        problems.push(Problem::warning(Code::BadQuestion, message).about(cover.id()));
    }
    let sheet =
        has_questions.then_some(Content::Sheet(Sheet { cover, question_count, law_date: cover.date, questions }));
    Ok(sheet
        .into_iter()
        .chain(has_answers.then_some(Content::Key(Key { cover, rows })))
        .chain([Content::Supplied])
        .collect())
}
