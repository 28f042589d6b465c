//! The gate on a workspace: damage in `raw/`, the data set's own problems, and the rows that break a rule.

mod raw;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use self::raw::Audit;
use crate::law::print::Status;
use crate::law::statutes::Certainty;
use crate::tables::dataset::{ActVersionRow, DocumentRow, DocumentStatus, ExamRow, ProvisionRow, QuestionRow};
use crate::tables::declare::Table;
use crate::tables::items::{MaskKind, MaskRow, MaskedRulingRow};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::{Listing, Set, Tables};
use crate::tables::results::{ResponseRow, ScoreRow, SummaryRow};
use crate::task::{self, Loader, Task};
use crate::text::display::counted;
use crate::workspace::Workspace;

/// Every problem, acknowledged or not, errors first.
pub fn check(workspace: &Workspace, tables: &Tables) -> Result<Vec<Problem>> {
    let dataset = tables.listing(Set::Dataset).context("there is no data set; run `aplikant build` first")?;
    let audit = raw::audit(workspace)?;
    let mut rules = Rules { tables, audit: &audit, broken: Vec::new() };
    let mut problems = Vec::new();
    if rules.files_are_as_published(&dataset, Set::Dataset) {
        problems = rules.dataset()?;
        rules.masked_items()?;
        match tables.listing(Set::Results) {
            Some(results) if results.made_from != dataset.id() => {
                let message = "the scores are of an earlier data set; run `aplikant score`";
                problems.push(Problem::warning(Code::BrokenRule, message));
            }
            Some(results) if rules.files_are_as_published(&results, Set::Results) => {
                rules.results(&Loader::new(workspace, tables).all()?)?;
            }
            _ => {}
        }
    }
    problems.append(&mut rules.broken);
    // A build that met a lost file has reported it already.
    let lost: HashSet<&String> = dataset.lost_documents.iter().collect();
    let is_reported = |problem: &Problem| problem.document.as_ref().is_some_and(|hash| lost.contains(hash));
    problems.extend(audit.problems.into_iter().filter(|problem| !is_reported(problem)));
    problems.sort_by_key(|problem| (problem.severity, problem.code));
    Ok(problems)
}

struct Rules<'a> {
    tables: &'a Tables,
    audit: &'a Audit,
    broken: Vec<Problem>,
}

impl Rules<'_> {
    /// Reports each file that is not the one listed, and returns whether the tables are safe to read.
    fn files_are_as_published(&mut self, listing: &Listing, set: Set) -> bool {
        let altered = self.tables.altered(listing);
        for table in &altered {
            let message = format!("the file is not the one that was published; run `{}`", set.command());
            self.broken.push(Problem::error(Code::BrokenRule, message).about(table));
        }
        altered.is_empty()
    }

    /// Reads a table, whose keys must be unique.
    fn read<T: Table>(&mut self) -> Result<Vec<T>> {
        Ok(self.with_unique_keys(self.tables.read()?))
    }

    /// Sorts the rows, and reports those whose key is repeated.
    fn with_unique_keys<T: Table>(&mut self, mut rows: Vec<T>) -> Vec<T> {
        rows.sort_by(|a, b| a.key().cmp(&b.key()));
        for twins in rows.windows(2).filter(|pair| pair[0].key() == pair[1].key()) {
            self.require(&twins[1..], "another row has the same key", |_| false);
        }
        rows
    }

    fn require<T: Table>(&mut self, rows: &[T], fault: &str, holds: impl Fn(&T) -> bool) {
        for row in rows.iter().filter(|row| !holds(row)) {
            self.broken.push(Problem::error(Code::BrokenRule, fault).about(format_args!(
                "{} {}",
                T::NAME,
                row.key_text()
            )));
        }
    }

    /// Gives the problems.
    fn dataset(&mut self) -> Result<Vec<Problem>> {
        let (documents, problems) = (self.read::<DocumentRow>()?, self.read::<Problem>()?);
        let (exams, questions) = (self.read::<ExamRow>()?, self.read::<QuestionRow>()?);
        let (versions, provisions) = (self.read::<ActVersionRow>()?, self.read::<ProvisionRow>()?);
        let hashes: HashSet<&String> = documents.iter().map(|document| &document.sha256).collect();
        let version_ids: HashSet<&String> = versions.iter().map(|version| &version.id).collect();
        let question_ids: HashSet<&String> = questions.iter().map(|question| &question.id).collect();
        let explained: HashSet<&String> =
            problems.iter().flat_map(|problem| problem.document.iter().chain(&problem.record)).collect();
        let with_provisions: HashSet<&String> = provisions.iter().map(|provision| &provision.version_id).collect();
        let mut counts = HashMap::<_, u32>::new();
        questions.iter().for_each(|question| *counts.entry(question.exam_id).or_default() += 1);

        let unlisted = documents.iter().filter(|row| !self.audit.documents.contains(&row.sha256)).count();
        if unlisted > 0 {
            let message = format!("it lacks {} that the tables were built from", counted(unlisted, "document"));
            self.broken.push(Problem::error(Code::BrokenRule, message).about("raw/manifest"));
        }
        self.require(&documents, "it is not used, and no problem says why", |row| {
            matches!(row.status, DocumentStatus::Used | DocumentStatus::Superseded | DocumentStatus::Withdrawn)
                || explained.contains(&row.sha256)
        });
        self.require(&problems, "its document is not in `documents`", |row| {
            row.document.as_ref().is_none_or(|it| hashes.contains(it))
        });
        self.require(&exams, "its sheet or key is not in `documents`", |row| {
            hashes.contains(&row.sheet) && hashes.contains(&row.key)
        });
        self.require(&exams, "it has fewer questions than its cover states", |row| {
            counts.get(&row.id) >= Some(&row.question_count)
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
            is_whole || row.erratum.is_some() || explained.contains(&row.id)
        });
        self.require(&questions, "its wording and provision_text disagree", |row| {
            row.provision_text.is_none() == (row.wording == Certainty::Missing)
        });
        self.require(&questions, "its provision's print is not in `act_versions`", |row| {
            row.provisions.iter().filter_map(|cited| cited.version_id.as_ref()).all(|id| version_ids.contains(id))
        });
        self.require(&versions, "its document is not in `documents`", |row| hashes.contains(&row.document));
        self.require(&versions, "it has no provisions", |row| with_provisions.contains(&row.id));
        self.require(&provisions, "its print is not in `act_versions`", |row| version_ids.contains(&row.version_id));
        self.require(&provisions, "it is in force and has no text", |row| {
            row.status != Status::InForce || row.full_text.is_some()
        });
        self.require(&provisions, "it ends before it starts", |row| {
            row.valid_from.zip(row.valid_to).is_none_or(|(from, to)| from < to)
        });
        for ruling in
            self.tables.ruling_facts()?.iter().filter(|ruling| !ruling.documents.iter().all(|it| hashes.contains(it)))
        {
            self.broken.push(
                Problem::error(Code::BrokenRule, "its document is not in `documents`")
                    .about(format_args!("rulings {}", ruling.id)),
            );
        }
        Ok(problems)
    }

    fn masked_items(&mut self) -> Result<()> {
        let (items, masks) = (self.read::<MaskedRulingRow>()?, self.read::<MaskRow>()?);
        let rulings: HashSet<String> = self.tables.ruling_facts()?.into_iter().map(|ruling| ruling.id).collect();
        let item_ids: HashSet<&String> = items.iter().map(|item| &item.id).collect();
        let kinds: HashSet<_> = masks.iter().map(|mask| (&mask.item_id, mask.kind)).collect();
        self.require(&items, "its ruling is not in `rulings`", |row| rulings.contains(&row.ruling_id));
        self.require(&items, "it lacks a kind of mask", |row| {
            MaskKind::ALL.into_iter().all(|kind| kinds.contains(&(&row.id, kind)))
        });
        self.require(&items, "its wording and provision_text disagree", |row| {
            row.provision_text.is_none() == (row.wording == Certainty::Missing)
        });
        self.require(&masks, "its item is not in `masked_rulings`", |row| item_ids.contains(&row.item_id));
        for pair in masks.windows(2).filter(|pair| pair[0].item_id == pair[1].item_id) {
            self.require(&pair[1..], "it overlaps the mask before it", |row| pair[0].end <= row.start);
        }
        Ok(())
    }

    fn results(&mut self, tasks: &[Box<dyn Task>]) -> Result<()> {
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
        if let lost @ 1.. = responses.len().saturating_sub(self.audit.replies) {
            let message = format!("it lacks {} that the scores were made from", counted(lost, "reply"));
            self.broken.push(Problem::error(Code::BrokenRule, message).about("raw/replies"));
        }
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
