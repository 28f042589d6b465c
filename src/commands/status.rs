//! `status`: what the data set holds, by year and exam type, and why the rest is missing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::NaiveDate;

use super::building::{current_tables, is_empty};
use super::replay_figures::{self, ActReplayFigures};
use crate::config::sources::SourceSettings;
pub use crate::dataset::gaps::ExamGap;
use crate::dataset::gaps::{expected_years, suggests_exam};
use crate::law::exam::{ExamId, ExamType};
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
    let first_year = SourceSettings::load(workspace)?.ministry.first_year;
    for year in expected_years(first_year, today, &tables.exams, &tables.problems) {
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
            return ExamStatus::Missing { gap: ExamGap::of(id, &self.problems), may_be_unread };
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
}
