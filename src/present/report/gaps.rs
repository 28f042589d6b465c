//! What the data set lacks, why, and the command that mends it: exams by year, and gold texts by act.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use chrono::Utc;
use serde_json::{Value, json};

use super::ReportInputs;
use super::gold_gap::{GoldGap, GoldText};
use super::listed::{ItemCount, ListedItems};
use super::names::journal_place;
use super::terms::slice_term;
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

/// The task whose items are the exams' questions.
const EXAMS_TASK: &str = "exams";
/// Every certainty that a question's provision can have, from the surest.
const WORDINGS: [Certainty; 4] = [Certainty::Confirmed, Certainty::Nearest, Certainty::Changed, Certainty::Missing];

/// The tables that tell which exams are held.
pub struct ExamTables<'a> {
    pub exams: &'a [ExamRow],
    pub questions: &'a [QuestionRow],
    pub documents: &'a [DocumentRow],
    pub problems: &'a [Problem],
}

impl ExamTables<'_> {
    /// The files that could not be read, and whose names suggest the exam.
    fn unread_files_of(&self, id: ExamId) -> Vec<&str> {
        let is_unread = |document: &&DocumentRow| {
            matches!(document.status, DocumentStatus::Unreadable | DocumentStatus::Unknown)
                && suggests_exam(&document.name, id)
        };
        self.documents.iter().filter(is_unread).map(|document| document.name.as_str()).collect()
    }

    fn has_no_trace_of(&self, id: ExamId) -> bool {
        self.exams.iter().all(|exam| exam.id != id)
            && matches!(ExamGap::of(id, self.problems), ExamGap::NoPapers)
            && self.unread_files_of(id).is_empty()
    }
}

struct YearLine {
    year: i32,
    cells: Vec<Value>,
    /// Whether there is no trace of any of its exams.
    is_empty: bool,
}

/// A line for each year, the latest first, with a cell for each kind of exam. Years with no paper at all share a line.
pub fn exam_grid(inputs: &ReportInputs, tables: &ExamTables, listed: &ListedItems) -> Result<Value> {
    let first_year = SourceSettings::load(inputs.workspace)?.ministry.first_year;
    let years = expected_years(first_year, Utc::now().date_naive(), tables.exams, tables.problems);
    let mut year_lines = Vec::new();
    for &year in years.iter().rev() {
        let ids = ExamType::ALL.map(|exam_type| ExamId { year, exam_type });
        let cells = ids.map(|id| match tables.exams.iter().find(|exam| exam.id == id) {
            Some(exam) => held_exam(exam, tables, listed),
            None => missing_exam(id, tables),
        });
        year_lines.push(YearLine {
            year,
            cells: cells.into(),
            is_empty: ids.iter().all(|&id| tables.has_no_trace_of(id)),
        });
    }
    let stretches =
        year_lines.chunk_by(|later, earlier| later.is_empty && earlier.is_empty && later.year == earlier.year + 1);
    let lines: Vec<Value> = stretches.map(stretch_values).collect();
    let legend = WORDINGS.map(|wording| slice_term(&Dimension::WORDING.slice(wording), inputs.names));
    Ok(json!({
        "names": ExamType::ALL.map(exam_name),
        "lines": lines,
        "held": tables.exams.len(),
        "expected": years.len() * ExamType::ALL.len(),
        "legend": legend,
    }))
}

/// One year, or several that are empty, the latest first.
fn stretch_values(stretch: &[YearLine]) -> Value {
    let YearLine { year, cells, is_empty } = &stretch[0];
    let years = match &stretch[1..] {
        [.., earliest] => format!("{}–{year}", earliest.year),
        [] => year.to_string(),
    };
    json!({"years": years, "cells": if *is_empty { &cells[..1] } else { &cells[..] }, "is_empty": is_empty})
}

fn held_exam(exam: &ExamRow, tables: &ExamTables, listed: &ListedItems) -> Value {
    let questions: Vec<&QuestionRow> = tables.questions.iter().filter(|question| question.exam_id == exam.id).collect();
    let items = ItemFilter::of_task(EXAMS_TASK).and(&items_of_exam(exam.id));
    let count_of = |is_counted: &dyn Fn(&QuestionRow) -> bool| {
        let mut count = ItemCount::default();
        for question in questions.iter().filter(|question| is_counted(question)) {
            count.add(listed.has(EXAMS_TASK, &question.id));
        }
        count
    };
    let wordings = WORDINGS.map(|wording| {
        let count = count_of(&|question| question.wording == wording);
        json!({"name": wording, "count": count.values(&items.clone().with(Dimension::WORDING.name, wording))})
    });
    // A question's id starts with its exam's.
    let prefix = exam.id.to_string();
    let is_about_it = |problem: &&Problem| problem.record.as_ref().is_some_and(|record| record.starts_with(&prefix));
    json!({
        "day": exam.exam_date,
        "questions": count_of(&|_| true).values(&items),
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
    json!({"cause": cause, "command": command, "unread": tables.unread_files_of(id)})
}

/// The items of one act that lack a sure text.
struct ActLosses {
    act: ActRef,
    /// The number of items with each gap.
    gaps: BTreeMap<GoldGap, usize>,
    missing: ItemCount,
    unconfirmed: ItemCount,
}

impl ActLosses {
    fn none(act: ActRef) -> Self {
        Self { act, gaps: BTreeMap::new(), missing: ItemCount::default(), unconfirmed: ItemCount::default() }
    }

    fn add(&mut self, gap: GoldGap, is_listed: bool) {
        *self.gaps.entry(gap).or_default() += 1;
        let count = if gap == GoldGap::Unconfirmed { &mut self.unconfirmed } else { &mut self.missing };
        // The item browser has no filter for an act without a name.
        count.add(is_listed && self.act != ActRef::Unnamed);
    }
}

/// The acts whose items lack gold texts, the costliest first, and how many items have one.
pub fn costly_acts(inputs: &ReportInputs, listed: &ListedItems) -> Value {
    let mut by_act = BTreeMap::<String, ActLosses>::new();
    let mut item_count = 0;
    for task in &inputs.score_tables.tasks {
        for item in task.items().iter().filter(|item| item.slice(Dimension::WORDING).is_some()) {
            let Some(key) = task.key_view(item) else { continue };
            item_count += 1;
            let gap = match GoldText::of(item, &key) {
                GoldText::Confirmed => continue,
                GoldText::Unconfirmed => GoldGap::Unconfirmed,
                GoldText::Missing => GoldGap::of_item(&inputs.law.statutes, item, &key),
            };
            let act = key.citations.first().map_or(ActRef::Unnamed, |citation| citation.act.clone());
            let losses = by_act.entry(act.to_string()).or_insert_with(|| ActLosses::none(act));
            losses.add(gap, listed.has(task.name(), &item.id));
        }
    }
    let mut acts: Vec<ActLosses> = by_act.into_values().collect();
    acts.sort_by_key(|losses| Reverse((losses.missing.all, losses.unconfirmed.all)));
    json!({
        "items": item_count,
        "missing": acts.iter().map(|losses| losses.missing.all).sum::<usize>(),
        "unconfirmed": acts.iter().map(|losses| losses.unconfirmed.all).sum::<usize>(),
        "acts": acts.iter().map(|losses| act_values(inputs, losses)).collect::<Value>(),
    })
}

fn act_values(inputs: &ReportInputs, losses: &ActLosses) -> Value {
    let items_with = |state: GoldText| ItemFilter::default().with("cites", &losses.act).with("text", state);
    let describe =
        |(gap, count): (&GoldGap, &usize)| json!({"count": count, "cause": gap.cause(), "remedy": gap.remedy()});
    json!({
        "title": inputs.names.act_title(&losses.act),
        "place": losses.act.id().and_then(journal_place),
        "missing": losses.missing.values(&items_with(GoldText::Missing)),
        "unconfirmed": losses.unconfirmed.values(&items_with(GoldText::Unconfirmed)),
        "gaps": losses.gaps.iter().map(describe).collect::<Value>(),
    })
}
