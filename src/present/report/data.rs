//! The page that says what the data set holds and lacks, where it came from, and what could not be used.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::gaps::{ExamTables, costly_acts, exam_grid};
use super::listed::ListedItems;
use super::names::journal_place;
use super::problems::problems_by_kind;
use crate::config::pass_rates::PassRates;
use crate::law::ruling::CourtLevel;
use crate::present::boards::board::{Board, BoardRow, Cell, explained_columns};
use crate::present::boards::item_filter::ItemFilter;
use crate::present::frame::Frame;
use crate::tables::dataset::{ActVersionRow, DocumentRow, ExamRow};
use crate::tables::problems::Problem;
use crate::tables::publish::Tables;
use crate::task::metric::MetricGroup;

pub fn data_page(inputs: &ReportInputs) -> Result<Value> {
    let ReportInputs { tables, site, .. } = inputs;
    let exams: Vec<ExamRow> = tables.read()?;
    let documents: Vec<DocumentRow> = tables.read()?;
    let problems: Vec<Problem> = tables.read()?;
    let mut prints: Vec<ActVersionRow> = tables.read()?;
    prints.retain(|print| !print.name().is_of_amending_act());
    let exam_tables =
        ExamTables { exams: &exams, questions: &tables.read()?, documents: &documents, problems: &problems };
    let listed = ListedItems::of(inputs);
    Ok(json!({
        "exams": exam_grid(inputs, &exam_tables, &listed)?,
        "texts": costly_acts(inputs, &listed),
        "tasks": site.board(&task_board(inputs, &listed))?,
        "rulings": site.board(&ruling_board(tables)?)?,
        "prints": prints_by_act(&prints)?,
        "documents": site.board(&document_board(&documents)?)?,
        "pass_rates": sources_of_pass_rates(inputs.pass_rates, &exams),
        "open_errors": problems.iter().filter(|problem| problem.is_open_error()).count(),
        "problems": problems_by_kind(&problems)?,
    }))
}

/// Counts the items of each task that has any to ask.
fn task_board(inputs: &ReportInputs, listed: &ListedItems) -> Board {
    let mut rows = Vec::new();
    for task in &inputs.score_tables.tasks {
        let asked_count = task.key_views().count();
        if asked_count == 0 {
            continue;
        }
        let mut share_with_text = Cell::blank();
        if task.metrics().iter().any(|metric| metric.group == MetricGroup::Quotation) {
            let count_with_text = task.key_views().filter(|key| key.provision_text.is_some()).count();
            share_with_text = Cell::share(count_with_text, asked_count);
        }
        let void_count = task.items().len() - asked_count;
        let listed_count = listed.count_in(task.as_ref());
        let items = ItemFilter::of_task(task.name());
        let mut with_replies = Cell::text(listed_count);
        if listed_count > 0 {
            with_replies = with_replies.resting_on(items.clone());
        }
        let cells = vec![
            Cell::text(task.name()),
            Cell::number(asked_count),
            with_replies,
            Cell::text(void_count),
            share_with_text,
        ];
        let mut row = BoardRow::named(task.about().title, cells);
        if listed_count == asked_count {
            row = row.resting_on(&items);
        }
        rows.push(row);
    }
    let columns = explained_columns(&[
        ("name", "What --task calls it."),
        ("items", "The items that are asked and scored."),
        ("with replies", "The items to which this report shows a reply."),
        ("annulled or incomplete", "The items that the errata annul, or that lack a part. They are not asked."),
        ("with a gold text", "The share of the items that have the provision's text to mark a quotation against."),
    ]);
    Board::new("tasks", "Tasks", columns, rows).with_corner("task")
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
    let columns = explained_columns(&[
        ("rulings", "The rulings at hand. Only some give masked items."),
        ("earliest", "The day of the oldest."),
        ("latest", "The day of the newest."),
    ]);
    let mut board = Board::new("rulings", "Rulings", columns, rows).with_corner("court level");
    board.add_note(
        "Rejonowy, okręgowy and apelacyjny are the district, regional and appeal courts. SN is the Supreme Court, WSA and \
         NSA the administrative courts, TK the Constitutional Tribunal, and KIO the chamber for public procurement.",
    );
    Ok(board)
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
    let columns = explained_columns(&[
        ("downloaded", "The files that `aplikant fetch` got from their official sites."),
        ("added from disk", "The files that were given to `aplikant add`, whose origin is not recorded."),
    ]);
    Ok(Board::new("documents", "Documents", columns, rows).with_corner("kind"))
}

fn kind_name(document: &DocumentRow) -> String {
    match document.kind {
        Some(kind) => kind.to_string().replace('_', " "),
        None => "not recognised".to_owned(),
    }
}

/// Each act's title and place in its journal, with the days of its prints.
fn prints_by_act(prints: &[ActVersionRow]) -> Result<Vec<Value>> {
    let mut acts = Vec::new();
    for of_act in Frame::new(prints).key("act", act_id_or_nothing).key("title", |print| &print.title).sorted_groups()? {
        let days: Vec<String> = of_act.iter().map(|print| print.as_of.to_string()).collect();
        let place = of_act[0].act.as_ref().and_then(journal_place);
        acts.push(json!({"title": of_act[0].title, "place": place, "days": days}));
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
