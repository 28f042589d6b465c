//! The page that shows each task's first metric by year, by cost and by kind of item.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::charts::{self, CostPoint, YearPoint};
use super::figures::{LEADERBOARD_ROLES, task_heading};
use super::terms::slice_term;
use crate::present::boards::board::{Board, BoardColumn, BoardRow, Cell};
use crate::present::boards::cutoff::cutoff_boards;
use crate::present::boards::runs::{COST, cost_cell, cost_of_a_reply};
use crate::present::boards::sets::with_sets;
use crate::present::boards::slices::SliceTable;
use crate::present::score_tables::AnsweredTask;
use crate::task::Dimension;

pub fn breakdown_page(inputs: &ReportInputs, suite_sections: Vec<Value>) -> Result<Value> {
    let mut task_sections = Vec::new();
    for answered in inputs.tasks_in(&LEADERBOARD_ROLES) {
        task_sections.push(Value::from_iter([
            ("about", json!(task_heading(answered.task))),
            ("years", by_year(inputs, answered)?.into()),
            ("cost", against_cost(inputs, answered)?.into()),
            ("slices", slice_boards(inputs, answered)?.into()),
        ]));
    }
    // `json!` would copy the sections, which are the largest part of a report.
    Ok(Value::from_iter([("suites", suite_sections), ("tasks", task_sections)]))
}

/// A board for each dimension but the year, which has charts of its own.
fn slice_boards(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Vec<Value>> {
    let mut boards = Vec::new();
    for dimension in answered.task.dimensions() {
        if dimension != Dimension::YEAR
            && let Some(table) = SliceTable::of(answered, dimension)?
        {
            boards.push(inputs.site.board(&table.board(|slice| slice_term(slice, inputs.names))?)?);
        }
    }
    boards.extend(inputs.site.boards(&cutoff_boards(answered))?);
    Ok(boards)
}

/// The board of years, and a small chart for each run, all with the same axes.
fn by_year(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Option<Value>> {
    let Some(table) = SliceTable::of(answered, Dimension::YEAR)? else { return Ok(None) };
    let years_of_columns: Vec<Option<i32>> = table.values.iter().map(|value| value.parse().ok()).collect();
    let years = years_of_columns.iter().flatten();
    let axis = match (years.clone().min(), years.max()) {
        (Some(&first), Some(&last)) => first..last + 1,
        _ => 0..1,
    };
    let board = table.board(|slice| slice_term(slice, inputs.names))?;
    let mut charts = Vec::new();
    for line in &table.lines {
        let row = table.row(line);
        let mut points = Vec::new();
        for (&year, cell) in years_of_columns.iter().zip(&row.cells) {
            if let (Some(year), Some(figure)) = (year, cell.figure) {
                points.push(YearPoint { year, figure });
            }
        }
        let svg = charts::by_year(&points, axis.clone(), table.metric.scale.shown_top())?;
        let file = inputs.site.write_chart(
            &format!("{}-years-{}", answered.task.name(), row.name),
            "chart.svg",
            json!({"title": row.name, "subtitle": board.heading(), "svg": svg, "size": charts::YEAR_CHART_PIXELS}),
        )?;
        charts.push(json!({"name": row.label(), "svg": svg, "file": file}));
    }
    Ok(Some(json!({"charts": charts, "board": inputs.site.board(&board)?})))
}

/// A chart of quality against cost, and a board that says which point is which run. It needs a known cost.
fn against_cost(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Option<Value>> {
    let Some(metric) = answered.task.metrics().into_iter().next() else { return Ok(None) };
    let mut points = Vec::new();
    let mut legend = Vec::new();
    let mut rows = Vec::new();
    for line in answered.runs_by_metric(&[metric.name])? {
        let quality = Cell::of_metric(line.figures[0], &metric);
        let mut number_cell = Cell::blank();
        if let (Some(cost), Some(figure)) = (cost_of_a_reply(line.run), quality.figure)
            && cost > 0.0
        {
            let number = points.len() + 1;
            points.push(CostPoint { number, cost, figure });
            legend.push(format!("{number}. {}", line.run.run_name()));
            number_cell = Cell::text(number);
        }
        rows.push(BoardRow::of_run(line.run, vec![number_cell, quality, cost_cell(line.run)]));
    }
    if points.is_empty() {
        return Ok(None);
    }
    let top = metric.scale.shown_top();
    let id = format!("{}/cost", answered.task.name());
    let title = format!("{}: quality against cost", answered.task.about().title);
    let columns = vec![
        BoardColumn::explained("point", "The run's number in the chart."),
        BoardColumn::of_metric(&metric),
        BoardColumn::explained(COST.0, COST.1),
    ];
    let mut board = with_sets(Board::new(id, title, columns, rows).out_of(top), &answered.item_sets())?;
    board.add_note("A model whose cost is unknown or nothing has no point in the chart.");

    let svg = charts::against_cost(&points, top)?;
    let subtitle = format!("{}, with 95% intervals", metric.label);
    let file = inputs.site.write_chart(
        &format!("{}-cost", answered.task.name()),
        "chart.svg",
        json!({"title": board.title, "subtitle": subtitle, "svg": svg, "size": charts::COST_CHART_PIXELS, "legend": legend}),
    )?;
    Ok(Some(json!({"svg": svg, "file": file, "board": inputs.site.board(&board)?})))
}
