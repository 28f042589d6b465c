//! The page that says what the data set holds, where it came from, and what could not be used.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use crate::config::pass_rates::PassRates;
use crate::law::ruling::CourtLevel;
use crate::law::statutes::Certainty;
use crate::present::boards::board::{Board, BoardRow, Cell, plain_columns};
use crate::present::frame::{Frame, frame};
use crate::tables::dataset::{ActVersionRow, DocumentRow, ExamRow, QuestionRow};
use crate::tables::problems::Problem;
use crate::tables::publish::Tables;
use crate::task::Task;
use crate::task::metric::MetricGroup;

/// The page shows this many problems of each kind. The `problems` table has them all.
const MOST_PROBLEMS_SHOWN: usize = 200;

/// Every certainty that a question's provision can have, in the order of their columns.
const WORDINGS: [Certainty; 4] = [Certainty::Confirmed, Certainty::Nearest, Certainty::Changed, Certainty::Missing];

pub fn data_page(inputs: &ReportInputs) -> Result<Value> {
    let tables = inputs.tables;
    let exams: Vec<ExamRow> = tables.read()?;
    let questions: Vec<QuestionRow> = tables.read()?;
    let mut prints: Vec<ActVersionRow> = tables.read()?;
    prints.retain(|print| !print.name().is_of_amending_act());
    Ok(json!({
        "coverage": [task_board(&inputs.score_tables.tasks), exam_board(&exams, &questions)?, ruling_board(tables)?],
        "prints": prints_by_act(&prints)?,
        "documents": document_board(&tables.read::<DocumentRow>()?)?,
        "pass_rates": sources_of_pass_rates(inputs.pass_rates, &exams),
        "problems": problems_by_kind(&tables.read::<Problem>()?)?,
    }))
}

/// Counts the items of each task that has any to ask.
fn task_board(tasks: &[Box<dyn Task>]) -> Board {
    let mut rows = Vec::new();
    for task in tasks {
        let asked_count = task.key_views().count();
        if asked_count == 0 {
            continue;
        }
        let mut share_with_text = Cell::blank();
        if task.metrics().iter().any(|metric| metric.group == MetricGroup::Quotation) {
            let count_with_text = task.key_views().filter(|key| key.provision_text.is_some()).count();
            share_with_text = Cell::share(count_with_text, asked_count);
        }
        let cells = vec![Cell::text(asked_count), Cell::text(task.items().len() - asked_count), share_with_text];
        rows.push(BoardRow::named(task.name(), cells));
    }
    let columns = plain_columns(&["items", "annulled or incomplete", "with the provision's text"]);
    Board::new("tasks", "Tasks", columns, rows).with_corner("task")
}

/// Counts each exam's questions by how sure their provision's wording is.
fn exam_board(exams: &[ExamRow], questions: &[QuestionRow]) -> Result<Board> {
    let exams = Frame::new(exams).key("exam_id", |exam| exam.id);
    let wordings = Frame::new(&WORDINGS).key("wording", |wording| wording);
    let mut rows = Vec::new();
    for line in frame!(questions; exam_id, wording).pivot(&exams, &wordings)? {
        let question_count: usize = line.cells.iter().map(Vec::len).sum();
        let mut cells = vec![Cell::text(line.heading.exam_date), Cell::text(question_count)];
        cells.extend(line.cells.iter().map(|questions| Cell::text(questions.len())));
        rows.push(BoardRow::named(line.heading.id, cells));
    }
    let columns = plain_columns(&["held on", "questions", "confirmed", "nearest", "changed", "missing"]);
    let mut board = Board::new("exams", "Exams", columns, rows).with_corner("exam");
    board.add_note(
        "The last four count the questions by how sure their provision's text is for the exam day: confirmed by the \
         prints, taken from the nearest print, changed between two prints (either wording counts), or missing.",
    );
    Ok(board)
}

/// Counts the rulings of each level of court.
fn ruling_board(tables: &Tables) -> Result<Board> {
    let rulings = tables.ruling_facts()?;
    let mut rows = Vec::new();
    for of_level in Frame::new(&rulings).key("level", |ruling| level_name(ruling.court_level)).sorted_groups()? {
        let days = of_level.iter().filter_map(|ruling| ruling.date);
        let earliest = days.clone().min().map_or_else(Cell::blank, Cell::text);
        let latest = days.max().map_or_else(Cell::blank, Cell::text);
        let cells = vec![Cell::text(of_level.len()), earliest, latest];
        rows.push(BoardRow::named(level_name(of_level[0].court_level), cells));
    }
    let columns = plain_columns(&["rulings", "earliest", "latest"]);
    Ok(Board::new("rulings", "Rulings", columns, rows).with_corner("court level"))
}

fn level_name(level: Option<CourtLevel>) -> String {
    match level {
        Some(level) => level.to_string(),
        None => "unknown".to_owned(),
    }
}

/// Counts the documents of each kind by how they came.
fn document_board(documents: &[DocumentRow]) -> Result<Board> {
    let mut rows = Vec::new();
    for of_kind in Frame::new(documents).key("kind", kind_name).sorted_groups()? {
        let downloaded_count = of_kind.iter().filter(|document| document.url.is_some()).count();
        let cells = vec![Cell::text(downloaded_count), Cell::text(of_kind.len() - downloaded_count)];
        rows.push(BoardRow::named(kind_name(of_kind[0]), cells));
    }
    let columns = plain_columns(&["downloaded", "added from disk"]);
    Ok(Board::new("documents", "Documents", columns, rows).with_corner("kind"))
}

fn kind_name(document: &DocumentRow) -> String {
    match document.kind {
        Some(kind) => kind.to_string().replace('_', " "),
        None => "not recognised".to_owned(),
    }
}

/// Each act's id and title, with the days of its prints.
fn prints_by_act(prints: &[ActVersionRow]) -> Result<Vec<Value>> {
    let mut acts = Vec::new();
    for of_act in Frame::new(prints).key("act", act_id_or_nothing).key("title", |print| &print.title).sorted_groups()? {
        let days: Vec<String> = of_act.iter().map(|print| print.as_of.to_string()).collect();
        acts.push(json!([[act_id_or_nothing(of_act[0]), of_act[0].title], days]));
    }
    Ok(acts)
}

fn act_id_or_nothing(print: &ActVersionRow) -> String {
    print.act.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// Where people's pass rates were reported, for each year of which the data set has an exam.
fn sources_of_pass_rates(pass_rates: &PassRates, exams: &[ExamRow]) -> Vec<Value> {
    let years = pass_rates.years.iter().filter(|rates| exams.iter().any(|exam| exam.year == rates.year));
    years.map(|rates| json!([rates.year, rates.sources])).collect()
}

fn problems_by_kind(problems: &[Problem]) -> Result<Vec<Value>> {
    let mut kinds = Vec::new();
    for of_kind in frame!(problems; severity, code).groups()? {
        let shown = of_kind.iter().take(MOST_PROBLEMS_SHOWN);
        kinds.push(json!({
            "severity": of_kind[0].severity,
            "code": of_kind[0].code,
            "count": of_kind.len(),
            "shown": shown.map(|problem| json!([problem.to_string(), problem.acknowledged])).collect::<Value>(),
        }));
    }
    Ok(kinds)
}
