//! What the data set holds, by year and exam type, and why the rest is missing.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::Result;
use chrono::NaiveDate;
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;

use crate::law::exam::{ExamId, ExamType, exam_years};
use crate::law::statutes::Certainty;
use crate::tables::dataset::{ActVersionRow, DocumentRow, DocumentStatus, ExamRow, QuestionRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Tables;
use crate::text::display::{counted, one_line};

#[derive(Default)]
pub struct Status {
    exams: Vec<ExamRow>,
    questions: Vec<QuestionRow>,
    versions: Vec<ActVersionRow>,
    documents: Vec<DocumentRow>,
    problems: Vec<Problem>,
    ruling_levels: BTreeMap<String, usize>,
}

impl Status {
    pub fn read(tables: &Tables) -> Result<Self> {
        let mut ruling_levels = BTreeMap::new();
        for ruling in tables.ruling_facts()? {
            *ruling_levels
                .entry(ruling.court_level.map_or("level unknown".into(), |level| level.to_string()))
                .or_default() += 1;
        }
        let (exams, questions, versions, documents, problems) =
            (tables.read()?, tables.read()?, tables.read()?, tables.read()?, tables.read()?);
        Ok(Self { exams, questions, versions, documents, problems, ruling_levels })
    }

    pub fn describe(&self, first_year: i32, today: NaiveDate) -> Result<String> {
        let unpaired = self.problems.iter().filter_map(|problem| problem.record.as_ref()?.parse::<ExamId>().ok());
        let years: BTreeSet<i32> = exam_years(first_year, today)
            .chain(self.exams.iter().map(|exam| exam.id).chain(unpaired).map(|id| id.year))
            .collect();
        let mut table = Table::new();
        table.load_style(ASCII_MARKDOWN).set_header(["year", "exam", "questions", "with text", "confirmed", "note"]);
        for (year, exam_type) in years.into_iter().flat_map(|year| ExamType::ALL.map(|exam_type| (year, exam_type))) {
            table.add_row(
                [year.to_string(), exam_type.to_string()].into_iter().chain(self.cells(ExamId { year, exam_type })),
            );
        }

        let mut text = format!("{table}\n\n");
        let acts: BTreeSet<_> = self.versions.iter().map(|version| version.act_ref().to_string()).collect();
        let not_held = self.problems.iter().filter(|problem| problem.code == Code::ActNotHeld).count();
        let [prints, acts, not_held] = [(self.versions.len(), "print"), (acts.len(), "act"), (not_held, "cited act")]
            .map(|(count, noun)| counted(count, noun));
        writeln!(text, "Statutes: {prints} of {acts}; {not_held} with no print.")?;
        let levels: String = self.ruling_levels.iter().map(|(level, count)| format!(", {count} {level}")).collect();
        writeln!(text, "Rulings: {}{levels}.", self.ruling_levels.values().sum::<usize>())?;
        for document in self.unread() {
            let why = self.problems.iter().find(|problem| problem.document.as_ref() == Some(&document.sha256));
            let why = why.map_or("", |problem| &problem.message);
            writeln!(text, "Unread: {}: {}", one_line(&document.name), one_line(why))?;
        }
        Ok(text)
    }

    fn unread(&self) -> impl Iterator<Item = &DocumentRow> {
        self.documents
            .iter()
            .filter(|document| matches!(document.status, DocumentStatus::Unreadable | DocumentStatus::Unknown))
    }

    fn cells(&self, id: ExamId) -> [String; 4] {
        let Some(exam) = self.exams.iter().find(|exam| exam.id == id) else {
            return ["-".into(), "-".into(), "-".into(), self.why_missing(id)];
        };
        let questions: Vec<&QuestionRow> = self.questions.iter().filter(|question| question.exam_id == id).collect();
        let share = |holds: fn(Certainty) -> bool| {
            format!(
                "{:.0}%",
                100.0 * questions.iter().filter(|question| holds(question.wording)).count() as f64
                    / questions.len() as f64
            )
        };
        let is_its_error = |problem: &&Problem| {
            problem.is_open_error() && problem.record.as_ref().is_some_and(|record| record.starts_with(&id.to_string()))
        };
        let errors = Some(self.problems.iter().filter(is_its_error).count())
            .filter(|&count| count > 0)
            .map(|count| counted(count, "error"));
        let notes: Vec<String> = errors.into_iter().chain(exam.supplied.then(|| "supplied as CSV".into())).collect();
        [
            questions.len().to_string(),
            share(|wording| wording != Certainty::Missing),
            share(|wording| wording == Certainty::Confirmed),
            notes.join("; "),
        ]
    }

    fn why_missing(&self, id: ExamId) -> String {
        let has =
            |code| self.problems.iter().any(|problem| problem.code == code && problem.record == Some(id.to_string()));
        let missing = match (has(Code::SheetWithoutKey), has(Code::KeyWithoutSheet)) {
            (true, true) => "the sheet and key state different dates",
            (true, false) => "no key",
            (false, true) => "no sheet",
            (false, false) => "no sheet or key",
        };
        // Only its name can hint at what an unread file is.
        let may_be_it = |name: &str| {
            name.contains(&id.year.to_string()) && ExamType::named_in(name).any(|exam_type| exam_type == id.exam_type)
        };
        let hint = if self.unread().any(|document| may_be_it(&document.name)) { "; see the unread files" } else { "" };
        format!("{missing}{hint}")
    }
}
