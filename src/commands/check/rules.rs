//! The rules that hold within and between the tables. Each row that breaks one is named.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use anyhow::Result;

use super::raw::Audit;
use crate::law::exam::ExamId;
use crate::law::print::ProvisionStatus;
use crate::law::statutes::Certainty;
use crate::tables::dataset::{ActVersionRow, DocumentRow, DocumentStatus, ExamRow, ProvisionRow, QuestionRow};
use crate::tables::declare::Table;
use crate::tables::history::{AmendmentRow, OperationStatus, ReplayRow, WordingRow};
use crate::tables::items::{MaskKind, MaskRow, MaskedRulingRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Tables;
use crate::tables::results::{ResponseRow, ScoreRow, SummaryRow};
use crate::task::{self, Task};
use crate::text::display::counted;

const NO_SUCH_DOCUMENT: &str = "its document is not in `documents`";
const WORDING_DISAGREES: &str = "its wording and provision_text disagree";

/// Checks tables, and collects a problem for each broken rule.
pub struct Rules<'a> {
    tables: &'a Tables,
    audit: &'a Audit,
    broken: Vec<Problem>,
}

/// What the rows of several tables refer to.
struct Known<'a> {
    /// The hashes in `documents`.
    documents: HashSet<&'a String>,
    /// The documents and records that some problem is about.
    explained: HashSet<&'a String>,
    /// The ids in `act_versions`.
    prints: HashSet<&'a String>,
}

impl<'a> Rules<'a> {
    pub fn new(tables: &'a Tables, audit: &'a Audit) -> Self {
        Self { tables, audit, broken: Vec::new() }
    }

    pub fn into_broken(self) -> Vec<Problem> {
        self.broken
    }

    /// Reads a table, whose keys must be unique.
    pub fn read<T: Table>(&mut self) -> Result<Vec<T>> {
        Ok(self.with_unique_keys(self.tables.read()?))
    }

    /// Sorts the rows, and reports those whose key is repeated.
    fn with_unique_keys<T: Table>(&mut self, mut rows: Vec<T>) -> Vec<T> {
        rows.sort_by(|a, b| a.key().cmp(&b.key()));
        for pair in rows.windows(2).filter(|pair| pair[0].key() == pair[1].key()) {
            self.report_row(&pair[1], "another row has the same key");
        }
        rows
    }

    /// Reports `fault` of each row for which the rule does not hold.
    fn require<T: Table>(&mut self, rows: &[T], fault: &str, holds: impl Fn(&T) -> bool) {
        for row in rows.iter().filter(|row| !holds(row)) {
            self.report_row(row, fault);
        }
    }

    fn report_row<T: Table>(&mut self, row: &T, fault: &str) {
        self.report(format_args!("{} {}", T::NAME, row.key_text()), fault);
    }

    fn report(&mut self, record: impl Display, fault: &str) {
        self.broken.push(Problem::error(Code::BrokenRule, fault).about(record));
    }

    /// `problems` are the rows of that table.
    pub fn check_dataset(&mut self, problems: &[Problem]) -> Result<()> {
        let documents = self.read::<DocumentRow>()?;
        let prints = self.read::<ActVersionRow>()?;
        let known = Known {
            documents: documents.iter().map(|document| &document.sha256).collect(),
            explained: problems.iter().flat_map(|problem| problem.document.iter().chain(&problem.record)).collect(),
            prints: prints.iter().map(|print| &print.id).collect(),
        };
        self.check_documents(&documents, &known);
        self.require(problems, NO_SUCH_DOCUMENT, |row| {
            row.document.as_ref().is_none_or(|hash| known.documents.contains(hash))
        });
        self.check_exams(&known)?;
        self.check_statutes(&prints, &known)?;
        self.check_replays(&known)?;
        self.check_rulings(&known)
    }

    fn check_documents(&mut self, documents: &[DocumentRow], known: &Known) {
        let unlisted = documents.iter().filter(|row| !self.audit.documents.contains(&row.sha256)).count();
        if unlisted > 0 {
            let fault = format!("it lacks {} that the tables were built from", counted(unlisted, "document"));
            self.report("raw/manifest", &fault);
        }
        self.require(documents, "it is not used, and no problem says why", |row| {
            matches!(row.status, DocumentStatus::Used | DocumentStatus::Superseded | DocumentStatus::Withdrawn)
                || known.explained.contains(&row.sha256)
        });
    }

    fn check_exams(&mut self, known: &Known) -> Result<()> {
        let exams = self.read::<ExamRow>()?;
        let questions = self.read::<QuestionRow>()?;
        let question_ids: HashSet<&String> = questions.iter().map(|question| &question.id).collect();
        let mut question_counts = HashMap::<ExamId, u32>::new();
        for question in &questions {
            *question_counts.entry(question.exam_id).or_default() += 1;
        }

        self.require(&exams, "its sheet or key is not in `documents`", |row| {
            known.documents.contains(&row.sheet) && known.documents.contains(&row.key)
        });
        self.require(&exams, "it has fewer questions than its cover states", |row| {
            question_counts.get(&row.id).is_some_and(|&count| count >= row.question_count)
        });
        self.require(&questions, "its exam is not in `exams`", |row| exams.iter().any(|exam| exam.id == row.exam_id));
        self.require(&questions, "its id is not that of its exam and number", |row| {
            row.id == row.exam_id.question_id(row.number)
        });
        self.require(&questions, "its duplicate_group is no question", |row| {
            question_ids.contains(&row.duplicate_group)
        });
        self.require(&questions, "a part is missing, and no problem says why", |row| {
            let texts = [&row.question, &row.choice_a, &row.choice_b, &row.choice_c, &row.legal_basis];
            let is_whole = texts.into_iter().all(Option::is_some) && row.answer.is_some() && row.area.is_some();
            is_whole || row.erratum.is_some() || known.explained.contains(&row.id)
        });
        self.require(&questions, WORDING_DISAGREES, |row| {
            row.provision_text.is_none() == (row.wording == Certainty::Missing)
        });
        self.require(&questions, "its provision's print is not in `act_versions`", |row| {
            row.provisions.iter().filter_map(|cited| cited.version_id.as_ref()).all(|id| known.prints.contains(id))
        });
        Ok(())
    }

    fn check_statutes(&mut self, prints: &[ActVersionRow], known: &Known) -> Result<()> {
        let provisions = self.read::<ProvisionRow>()?;
        let with_provisions: HashSet<&String> = provisions.iter().map(|provision| &provision.version_id).collect();
        self.require(prints, NO_SUCH_DOCUMENT, |row| known.documents.contains(&row.document));
        self.require(prints, "it has no provisions", |row| with_provisions.contains(&row.id));
        self.require(&provisions, "its print is not in `act_versions`", |row| known.prints.contains(&row.version_id));
        self.require(&provisions, "it is in force and has no text", |row| {
            row.status != ProvisionStatus::InForce || row.full_text.is_some()
        });
        self.require(&provisions, "it ends before it starts", |row| match (row.valid_from, row.valid_to) {
            (Some(from), Some(to)) => from < to,
            _ => true,
        });
        Ok(())
    }

    fn check_replays(&mut self, known: &Known) -> Result<()> {
        let replays = self.with_unique_keys(self.tables.read_if_listed::<ReplayRow>()?);
        self.require(&replays, "a print of it is not in `act_versions`", |row| {
            row.checked_by.iter().chain([&row.version_id]).all(|id| known.prints.contains(id))
        });
        let replayed: HashSet<&String> = replays.iter().map(|replay| &replay.version_id).collect();
        let wordings = self.with_unique_keys(self.tables.read_if_listed::<WordingRow>()?);
        self.require(&wordings, "its replay is not in `replays`", |row| replayed.contains(&row.version_id));
        let amendments = self.with_unique_keys(self.tables.read_if_listed::<AmendmentRow>()?);
        self.require(&amendments, "it is not applied, and no problem says why", |row| {
            matches!(row.status, OperationStatus::Applied | OperationStatus::NoPrint) || row.problem.is_some()
        });
        Ok(())
    }

    fn check_rulings(&mut self, known: &Known) -> Result<()> {
        let rulings = self.tables.ruling_facts()?;
        for ruling in &rulings {
            if !ruling.documents.iter().all(|hash| known.documents.contains(hash)) {
                self.report(format_args!("rulings {}", ruling.id), NO_SUCH_DOCUMENT);
            }
        }

        let items = self.read::<MaskedRulingRow>()?;
        let masks = self.read::<MaskRow>()?;
        let ruling_ids: HashSet<&String> = rulings.iter().map(|ruling| &ruling.id).collect();
        let item_ids: HashSet<&String> = items.iter().map(|item| &item.id).collect();
        let kinds: HashSet<(&String, MaskKind)> = masks.iter().map(|mask| (&mask.item_id, mask.kind)).collect();
        self.require(&items, "its ruling is not in `rulings`", |row| ruling_ids.contains(&row.ruling_id));
        self.require(&items, "it lacks a kind of mask", |row| {
            MaskKind::ALL.into_iter().all(|kind| kinds.contains(&(&row.id, kind)))
        });
        self.require(&items, WORDING_DISAGREES, |row| {
            row.provision_text.is_none() == (row.wording == Certainty::Missing)
        });
        self.require(&masks, "its item is not in `masked_rulings`", |row| item_ids.contains(&row.item_id));
        for pair in masks.windows(2) {
            if pair[0].item_id == pair[1].item_id && pair[0].end > pair[1].start {
                self.report_row(&pair[1], "it overlaps the mask before it");
            }
        }
        Ok(())
    }

    pub fn check_results(&mut self, tasks: &[Box<dyn Task>]) -> Result<()> {
        // The replies' texts are not needed, and those of a model that loops would not fit.
        let mut responses = Vec::new();
        self.tables.for_each_batch(|batch: Vec<ResponseRow>| {
            responses.extend(batch.into_iter().map(|row| ResponseRow { reply: None, ..row }));
        })?;
        let responses = self.with_unique_keys(responses);
        let scores = self.read::<ScoreRow>()?;
        let summary = self.read::<SummaryRow>()?;
        let scored: HashSet<_> =
            scores.iter().map(|row| (&row.model, &row.run, &row.task, &row.item_id, row.repeat)).collect();
        let runs: HashSet<_> = scores.iter().map(|row| (&row.model, &row.run)).collect();
        self.require(&scores, "its item is not in the data set", |row| {
            task::named(tasks, &row.task).is_ok_and(|task| task.item(&row.item_id).is_some())
        });
        self.require(&responses, "it is neither scored nor marked as left out", |row| {
            row.left_out.is_some() || scored.contains(&(&row.model, &row.run, &row.task, &row.item_id, row.repeat))
        });
        self.require(&summary, "its run has no scores", |row| runs.contains(&(&row.model, &row.run)));
        Ok(())
    }
}
