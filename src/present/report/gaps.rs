//! What the data set lacks, why, and the command that mends it: exams by year, and gold texts by act.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::Utc;
use serde_json::{Value, json};

use super::ReportInputs;
use super::terms::slice_term;
use super::text_gap::{GoldText, TextGap};
use crate::config::sources::SourceSettings;
use crate::dataset::gaps::{ExamGap, expected_years, suggests_exam};
use crate::law::act::ActRef;
use crate::law::exam::{ExamId, ExamType};
use crate::law::statutes::Certainty;
use crate::present::boards::exams::items_of_exam;
use crate::present::boards::item_filter::ItemFilter;
use crate::present::wording::exam_name;
use crate::tables::dataset::{DocumentRow, DocumentStatus, ExamRow, QuestionRow};
use crate::tables::problems::Problem;
use crate::task::Dimension;

/// Every certainty that a question's provision can have, from the surest.
const WORDINGS: [Certainty; 4] = [Certainty::Confirmed, Certainty::Nearest, Certainty::Changed, Certainty::Missing];

/// The tables that tell which exams are held.
pub struct ExamTables<'a> {
    pub exams: &'a [ExamRow],
    pub questions: &'a [QuestionRow],
    pub documents: &'a [DocumentRow],
    pub problems: &'a [Problem],
}

/// A line for each year, the latest first, with a cell for each kind of exam.
pub fn exam_grid(inputs: &ReportInputs, tables: &ExamTables) -> Result<Value> {
    let first_year = SourceSettings::load(inputs.workspace)?.ministry.first_year;
    let years = expected_years(first_year, Utc::now().date_naive(), tables.exams, tables.problems);
    let mut lines = Vec::new();
    for &year in years.iter().rev() {
        let cells = ExamType::ALL.map(|exam_type| {
            let id = ExamId { year, exam_type };
            match tables.exams.iter().find(|exam| exam.id == id) {
                Some(exam) => held_exam(inputs, exam, tables),
                None => missing_exam(id, tables),
            }
        });
        lines.push(json!({"year": year, "cells": cells}));
    }
    let legend = WORDINGS.map(|wording| slice_term(&Dimension::WORDING.slice(wording), inputs.names));
    Ok(json!({
        "names": ExamType::ALL.map(exam_name),
        "lines": lines,
        "held": tables.exams.len(),
        "expected": years.len() * ExamType::ALL.len(),
        "legend": legend,
    }))
}

fn held_exam(inputs: &ReportInputs, exam: &ExamRow, tables: &ExamTables) -> Value {
    let questions: Vec<&QuestionRow> = tables.questions.iter().filter(|question| question.exam_id == exam.id).collect();
    // A question's id starts with its exam's.
    let prefix = exam.id.to_string();
    let is_answered = inputs.scores.iter().any(|score| score.item_id.starts_with(&prefix));
    let address_of = |items: ItemFilter| is_answered.then(|| items.address());
    let wordings = WORDINGS.map(|wording| {
        let count = questions.iter().filter(|question| question.wording == wording).count();
        let address = address_of(items_of_exam(exam.id).with(Dimension::WORDING.name, wording));
        json!({"name": wording, "count": count, "address": address})
    });
    let is_about_it = |problem: &&Problem| problem.record.as_ref().is_some_and(|record| record.starts_with(&prefix));
    json!({
        "day": exam.exam_date,
        "questions": questions.len(),
        "address": address_of(items_of_exam(exam.id)),
        "wordings": wordings,
        "errors": tables.problems.iter().filter(is_about_it).filter(|problem| problem.is_open_error()).count(),
        "is_typed": exam.supplied,
    })
}

fn missing_exam(id: ExamId, tables: &ExamTables) -> Value {
    let (cause, command) = match ExamGap::of(id, tables.problems) {
        ExamGap::NoPapers => ("No question sheet or key.", "aplikant fetch exams"),
        ExamGap::NoKey => ("The question sheet has no key.", "aplikant add KEY.pdf"),
        ExamGap::NoSheet => ("The key has no question sheet.", "aplikant add SHEET.pdf"),
        ExamGap::DatesDiffer => {
            ("The sheet and the key state different dates. Add the right one.", "aplikant add FILE")
        }
    };
    let is_unread = |document: &&DocumentRow| {
        matches!(document.status, DocumentStatus::Unreadable | DocumentStatus::Unknown)
            && suggests_exam(&document.name, id)
    };
    let unread: Vec<&str> = tables.documents.iter().filter(is_unread).map(|document| document.name.as_str()).collect();
    json!({"cause": cause, "command": command, "unread": unread})
}

/// The items of one act that lack a sure text.
struct ActLosses {
    act: ActRef,
    /// The number of items with each gap.
    gaps: BTreeMap<TextGap, usize>,
    /// Whether the item browser has any of the items.
    is_answered: bool,
}

impl ActLosses {
    fn unconfirmed(&self) -> usize {
        self.gaps.get(&TextGap::Unconfirmed).copied().unwrap_or_default()
    }

    fn missing(&self) -> usize {
        self.gaps.values().sum::<usize>() - self.unconfirmed()
    }
}

/// The acts whose items lack gold texts, the costliest first, and how many items have one.
pub fn costly_acts(inputs: &ReportInputs) -> Value {
    let answered_ids: HashSet<&str> = inputs.scores.iter().map(|score| score.item_id.as_str()).collect();
    let mut by_act = BTreeMap::<String, ActLosses>::new();
    let mut item_count = 0;
    for task in &inputs.score_tables.tasks {
        for item in task.items().iter().filter(|item| item.slice(Dimension::WORDING).is_some()) {
            let Some(key) = task.key_view(item) else { continue };
            item_count += 1;
            let gap = match GoldText::of(item, &key) {
                GoldText::Confirmed => continue,
                GoldText::Unconfirmed => TextGap::Unconfirmed,
                GoldText::Missing => TextGap::of(&inputs.law.statutes, key.citations.first(), item.input.law_date),
            };
            let act = key.citations.first().map_or(ActRef::Unnamed, |citation| citation.act.clone());
            let losses =
                by_act.entry(act.to_string()).or_insert(ActLosses { act, gaps: BTreeMap::new(), is_answered: false });
            *losses.gaps.entry(gap).or_default() += 1;
            losses.is_answered |= answered_ids.contains(item.id.as_str());
        }
    }
    let mut acts: Vec<ActLosses> = by_act.into_values().collect();
    acts.sort_by_key(|losses| Reverse((losses.missing(), losses.unconfirmed())));
    json!({
        "items": item_count,
        "missing": acts.iter().map(ActLosses::missing).sum::<usize>(),
        "unconfirmed": acts.iter().map(ActLosses::unconfirmed).sum::<usize>(),
        "acts": acts.iter().map(|losses| act_values(inputs, losses)).collect::<Value>(),
    })
}

fn act_values(inputs: &ReportInputs, losses: &ActLosses) -> Value {
    let address_of = |state: GoldText| {
        let items = ItemFilter::default().with("cites", &losses.act).with("text", state);
        losses.is_answered.then(|| items.address())
    };
    let describe =
        |(gap, count): (&TextGap, &usize)| json!({"count": count, "cause": gap.cause(), "remedy": gap.remedy()});
    json!({
        "title": inputs.names.act_title(&losses.act),
        "id": losses.act.id(),
        "missing": {"count": losses.missing(), "address": address_of(GoldText::Missing)},
        "unconfirmed": {"count": losses.unconfirmed(), "address": address_of(GoldText::Unconfirmed)},
        "gaps": losses.gaps.iter().map(describe).collect::<Value>(),
    })
}
