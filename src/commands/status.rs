//! `status`: what the data set holds, by year and exam type, and why the rest is missing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::NaiveDate;

use super::building::{current_tables, is_empty};
use super::replay_figures::{self, ActReplayFigures};
use crate::config::sources::SourceSettings;
use crate::law::exam::{ExamId, ExamType, exam_years};
use crate::law::ruling::CourtLevel;
use crate::law::statutes::Certainty;
use crate::tables::dataset::{ActVersionRow, DocumentRow, DocumentStatus, ExamRow, QuestionRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Tables;
use crate::workspace::Workspace;

/// What a workspace holds and lacks.
pub struct DatasetStatus {
    /// Every exam that should be there by now, and any other that is.
    pub exams: Vec<(ExamId, ExamStatus)>,
    pub prints: usize,
    pub acts: usize,
    /// The acts that a key cites and that have no print.
    pub acts_not_held: usize,
    pub replays: Vec<ActReplayFigures>,
    pub rulings_by_level: BTreeMap<Option<CourtLevel>, usize>,
    pub unread: Vec<UnreadDocument>,
}

pub enum ExamStatus {
    Held {
        questions: usize,
        /// The questions that have their provision's text.
        with_text: usize,
        /// The questions whose text is known to be that of the exam's day.
        confirmed: usize,
        open_errors: usize,
        /// Whether a maintainer typed its sheet or key.
        is_supplied: bool,
    },
    Missing {
        gap: ExamGap,
        /// Whether the name of a file that could not be read suggests this exam.
        may_be_unread: bool,
    },
}

/// Why an exam has no questions.
#[derive(Debug, Clone, Copy)]
pub enum ExamGap {
    DatesDiffer,
    NoKey,
    NoSheet,
    NoPapers,
}

/// A stored file that gave nothing.
pub struct UnreadDocument {
    pub name: String,
    pub reason: String,
}

/// The tables that the status is told from.
#[derive(Default)]
struct StatusTables {
    exams: Vec<ExamRow>,
    questions: Vec<QuestionRow>,
    prints: Vec<ActVersionRow>,
    documents: Vec<DocumentRow>,
    problems: Vec<Problem>,
    replays: Vec<ActReplayFigures>,
    ruling_levels: Vec<Option<CourtLevel>>,
}

pub fn status(workspace: &Workspace, today: NaiveDate) -> Result<DatasetStatus> {
    let tables =
        if is_empty(workspace)? { StatusTables::default() } else { StatusTables::read(&current_tables(workspace)?)? };
    let unread = tables.unread_documents();
    let mut exams = Vec::new();
    for year in tables.years(SourceSettings::load(workspace)?.ministry.first_year, today) {
        for exam_type in ExamType::ALL {
            let id = ExamId { year, exam_type };
            exams.push((id, tables.exam_status(id, &unread)));
        }
    }
    let mut rulings_by_level = BTreeMap::new();
    for &level in &tables.ruling_levels {
        *rulings_by_level.entry(level).or_default() += 1;
    }
    let acts: BTreeSet<String> = tables.prints.iter().map(|print| print.act_ref().to_string()).collect();
    Ok(DatasetStatus {
        exams,
        prints: tables.prints.len(),
        acts: acts.len(),
        acts_not_held: tables.problems.iter().filter(|problem| problem.code == Code::ActNotHeld).count(),
        replays: tables.replays,
        rulings_by_level,
        unread,
    })
}

impl StatusTables {
    fn read(tables: &Tables) -> Result<Self> {
        Ok(Self {
            exams: tables.read()?,
            questions: tables.read()?,
            prints: tables.read()?,
            documents: tables.read()?,
            problems: tables.read()?,
            replays: replay_figures::read(tables)?,
            ruling_levels: tables.ruling_facts()?.iter().map(|ruling| ruling.court_level).collect(),
        })
    }

    /// The years from `first_year` whose exams are over, and any other of which there is a paper.
    fn years(&self, first_year: i32, today: NaiveDate) -> BTreeSet<i32> {
        let mut years: BTreeSet<i32> = exam_years(first_year, today).collect();
        years.extend(self.exams.iter().map(|exam| exam.id.year));
        let unpaired = self.problems.iter().filter_map(|problem| problem.record.as_ref()?.parse::<ExamId>().ok());
        years.extend(unpaired.map(|id| id.year));
        years
    }

    fn unread_documents(&self) -> Vec<UnreadDocument> {
        let mut unread = Vec::new();
        for document in &self.documents {
            if matches!(document.status, DocumentStatus::Unreadable | DocumentStatus::Unknown) {
                let problem = self.problems.iter().find(|problem| problem.document.as_ref() == Some(&document.sha256));
                let reason = problem.map(|problem| problem.message.clone()).unwrap_or_default();
                unread.push(UnreadDocument { name: document.name.clone(), reason });
            }
        }
        unread
    }

    fn exam_status(&self, id: ExamId, unread: &[UnreadDocument]) -> ExamStatus {
        let Some(exam) = self.exams.iter().find(|exam| exam.id == id) else {
            let may_be_unread = unread.iter().any(|document| suggests_exam(&document.name, id));
            return ExamStatus::Missing { gap: self.gap(id), may_be_unread };
        };
        let of_exam = self.questions.iter().filter(|question| question.exam_id == id);
        let wordings: Vec<Certainty> = of_exam.map(|question| question.wording).collect();
        // A question's id starts with its exam's.
        let prefix = id.to_string();
        let is_about_it = |problem: &Problem| problem.record.as_ref().is_some_and(|record| record.starts_with(&prefix));
        ExamStatus::Held {
            questions: wordings.len(),
            with_text: wordings.iter().filter(|&&wording| wording != Certainty::Missing).count(),
            confirmed: wordings.iter().filter(|&&wording| wording == Certainty::Confirmed).count(),
            open_errors: self.problems.iter().filter(|problem| problem.is_open_error() && is_about_it(problem)).count(),
            is_supplied: exam.supplied,
        }
    }

    fn gap(&self, id: ExamId) -> ExamGap {
        let record = Some(id.to_string());
        let has = |code: Code| self.problems.iter().any(|problem| problem.code == code && problem.record == record);
        match (has(Code::SheetWithoutKey), has(Code::KeyWithoutSheet)) {
            (true, true) => ExamGap::DatesDiffer,
            (true, false) => ExamGap::NoKey,
            (false, true) => ExamGap::NoSheet,
            (false, false) => ExamGap::NoPapers,
        }
    }
}

/// Only its name can hint at what an unread file is.
fn suggests_exam(file_name: &str, id: ExamId) -> bool {
    file_name.contains(&id.year.to_string()) && ExamType::named_in(file_name).any(|named| named == id.exam_type)
}
