//! The pages of figures: the leaderboard, the breakdown and the errors.

use std::collections::HashMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::site::Site;
use super::{Sources, charts};
use crate::config::suites::ALL;
use crate::present::boards::Results;
use crate::present::boards::board::{Board, Cell, Column, Row};
use crate::tables::results::{Cause, RunRow};
use crate::task::{Dimension, Role, Task};

pub fn write(site: &Site, sources: &Sources) -> Result<()> {
    let Sources { results, pass_rates, .. } = sources;
    let suites = results.suites.iter().filter_map(|suite| {
        Some(json!({"title": suite.title, "averages": results.suite_board(suite)?, "groups": results.group_boards(suite)}))
    });
    let suites: Vec<Value> = suites.collect();
    let heading = |task: &dyn Task| json!({"name": task.name(), "title": task.about().title, "description": task.about().description});

    let leaderboard = |task: &(dyn Task + 'static)| {
        let (boards, runs, papers) =
            (results.leaderboards(task), results.run_board(task), results.paper_boards(task, pass_rates));
        json!({"about": heading(task), "boards": boards, "runs": runs, "papers": papers, "judges": results.judge_board(task)})
    };
    let tasks: Vec<Value> =
        [Role::Benchmark, Role::Probe].into_iter().flat_map(|role| results.tasks_in(role)).map(leaderboard).collect();
    site.page("index.html", "index.html", json!({"suites": suites, "tasks": tasks}))?;

    let breakdown = |task: &(dyn Task + 'static)| {
        // The years have a chart of their own.
        let slices = task
            .dimensions()
            .into_iter()
            .filter(|dimension| *dimension != Dimension::YEAR)
            .filter_map(|dimension| results.slice_board(task, dimension, |value| label(sources, value)));
        let (years, cost) = (by_year(results, task)?, against_cost(results, task)?);
        Ok(json!({"about": heading(task), "years": years, "cost": cost, "slices": slices.collect::<Vec<_>>()}))
    };
    let tasks = [Role::Benchmark, Role::Probe].into_iter().flat_map(|role| results.tasks_in(role)).map(breakdown);
    site.page(
        "breakdown.html",
        "breakdown.html",
        json!({"suites": suites, "tasks": tasks.collect::<Result<Vec<_>>>()?}),
    )?;

    let errors = |task: &(dyn Task + 'static)| {
        let faults = results.leaderboards(task).into_iter().find(|board| board.id.ends_with("/faults"))?;
        Some(json!({"about": heading(task), "faults": faults, "causes": cause_boards(sources, task)}))
    };
    let tasks: Vec<Value> = results.answered_tasks().filter_map(errors).collect();
    site.page("errors.html", "errors.html", json!({"tasks": tasks}))
}

/// An act's short name, or any other value in plain words.
fn label(sources: &Sources, value: &str) -> String {
    let act = value.parse().ok().and_then(|id| sources.law.registry.get(&id));
    act.map_or_else(|| value.replace('_', " "), |act| act.abbreviations.first().unwrap_or(&act.name.title).clone())
}

/// A small chart for each model, all with the same axes.
fn by_year(results: &Results, task: &dyn Task) -> Result<Option<Value>> {
    let Some((board, &metric)) = results.slice_board(task, Dimension::YEAR, str::to_owned).zip(task.metrics().first())
    else {
        return Ok(None);
    };
    let years: Vec<i32> = board.columns.iter().filter_map(|column| column.label.parse().ok()).collect();
    let span = years.first().zip(years.last()).map_or(0..1, |(&first, &last)| first..last + 1);
    let chart = |run: &RunRow| {
        let point =
            |&year: &i32| Some((year, results.cell(run, &Dimension::YEAR.slice(year).to_string(), &metric).figure?));
        let svg = charts::by_year(
            &years.iter().filter_map(point).collect::<Vec<_>>(),
            span.clone(),
            metric.scale.shown_top(),
        )?;
        Ok(json!({"name": Row::of(run, []).label(), "svg": svg}))
    };
    Ok(Some(json!({"charts": results.runs_of(task.name()).map(chart).collect::<Result<Vec<_>>>()?, "board": board})))
}

fn against_cost(results: &Results, task: &dyn Task) -> Result<Option<Value>> {
    let Some(&metric) = task.metrics().first() else { return Ok(None) };
    let (mut points, mut rows) = (Vec::new(), Vec::new());
    for run in results.runs_of(task.name()) {
        let quality = results.cell(run, ALL, &metric);
        let point = run.cost_of_a_reply().filter(|cost| *cost > 0.0).zip(quality.figure);
        points.extend(point.map(|(cost, figure)| (points.len() + 1, cost, figure)));
        rows.push(Row::of(
            run,
            [point.map_or_else(Cell::blank, |_| Cell::text(points.len())), quality, run.cost_cell()],
        ));
    }
    let columns = vec![Column::plain("point"), Column::of(&metric), Column::plain("cost of a reply")];
    let title = format!("{}: quality against cost", task.about().title);
    let board = Board::new(format!("{}/cost", task.name()), title, Some(metric.scale), columns, rows)
        .in_sets(&results.item_sets(task), false);
    let svg = (!points.is_empty()).then(|| charts::against_cost(&points, metric.scale.shown_top())).transpose()?;
    Ok(Some(
        json!({"svg": svg, "board": board.noting(["A model whose cost is unknown or nothing has no point in the chart."])}),
    ))
}

/// How often each cause is found, among the replies that have the mark.
fn cause_boards(Sources { results, scores, .. }: &Sources, task: &dyn Task) -> Vec<Board> {
    let mut counts = HashMap::<(&str, &str, Cause), u32>::new();
    for row in scores.iter().filter(|row| row.task == task.name()) {
        for cause in row.basis_diagnosis.into_iter().chain(row.quotation_diagnosis) {
            *counts.entry((&row.model, &row.run, cause)).or_default() += 1;
        }
    }
    let board = |(part, metric, causes): (&str, &str, &[Cause])| {
        let row = |run: &RunRow| {
            let marked = results.figure(&run.entry(), task.name(), ALL, metric).map_or(0, |figure| figure.n);
            Row::of(
                run,
                causes.iter().map(|&cause| {
                    Cell::share(counts.get(&(&run.model, &run.run, cause)).copied().unwrap_or(0), marked)
                }),
            )
        };
        let column = |cause: &Cause| Column { label: cause.label(), meaning: Some(cause.meaning().into()) };
        let (id, title) =
            (format!("{}/{part}", task.name()), format!("{}: what was wrong with the {part}", task.about().title));
        Board::new(
            id,
            title,
            None,
            causes.iter().map(column).collect(),
            results.runs_of(task.name()).map(row).collect(),
        )
        .in_sets(&results.item_sets(task), false)
    };
    [("basis", "basis_correct", &Cause::OF_BASIS[..]), ("quotation", "exact_match", &Cause::OF_QUOTATION[..])]
        .map(board)
        .into()
}
