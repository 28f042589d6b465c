//! The boards of one task.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};

use super::Results;
use super::board::{Board, Cell, Column, Row};
use crate::config::suites::ALL;
use crate::law::act::Area;
use crate::tables::results::RunRow;
use crate::task::metric::{Group, Metric};
use crate::task::{Dimension, Task};
use crate::text::display::dollars;

impl Results {
    pub fn cell(&self, run: &RunRow, slice: &str, metric: &Metric) -> Cell {
        Cell::of(self.figure(&run.entry(), &run.task, slice, metric.name), metric.scale, metric.is_rate())
    }

    pub fn item_sets(&self, task: &dyn Task) -> Vec<String> {
        self.runs_of(task.name()).map(|run| run.item_set.clone()).collect()
    }

    /// One for each group of metrics, so that no two scales share a board. The first ranks the models.
    pub fn leaderboards(&self, task: &dyn Task) -> Vec<Board> {
        let (mut metrics, name, title) = (task.metrics(), task.name(), task.about().title);
        metrics.sort_by_key(|metric| metric.group);
        let board = |(index, metrics): (usize, &[Metric])| {
            let row = |run: &RunRow| {
                let cells = metrics.iter().map(|metric| self.cell(run, ALL, metric));
                let n = metrics
                    .iter()
                    .filter_map(|metric| self.figure(&run.entry(), name, ALL, metric.name))
                    .map(|row| row.n)
                    .max();
                Row::of(run, cells.chain([Cell::text(if index == 0 { run.items } else { n.unwrap_or(0) })]))
            };
            let (id, title) = match metrics[0].group {
                _ if index == 0 => (name.to_owned(), format!("{title} (task {name})")),
                Group::Marks => (format!("{name}/{}", metrics[0].name), format!("{title}: {}", metrics[0].label)),
                Group::Quotation => (
                    format!("{name}/quotation"),
                    format!("{title}: the quotation, {} profile", task.profile().unwrap_or(self.scoring.profile)),
                ),
                Group::Diagnostic => {
                    (format!("{name}/diagnostic"), format!("{title}: {} (a diagnostic, not a score)", metrics[0].label))
                }
                Group::Faults => (format!("{name}/faults"), format!("{title}: faults (less is better)")),
            };
            let columns =
                metrics.iter().map(Column::of).chain([Column::plain(if index == 0 { "items" } else { "replies" })]);
            let board =
                Board::new(id, title, Some(metrics[0].scale), columns.collect(), self.runs_of(name).map(row).collect());
            let board = board.in_sets(&self.item_sets(task), index == 0);
            if index == 0 {
                board.noting(self.remarks(task))
            } else {
                Board { is_detail: metrics[0].group == Group::Diagnostic, ..board }
            }
        };
        metrics.chunk_by(|a, b| (a.group, a.scale) == (b.group, b.scale)).enumerate().map(board).collect()
    }

    fn remarks(&self, task: &dyn Task) -> Vec<String> {
        let endings = |run: &RunRow| {
            let counts = outcomes(run).into_iter().filter(|(_, count)| *count > 0);
            let counts: Vec<String> = counts.map(|(outcome, count)| format!("{count} {outcome}")).collect();
            let unscored = if run.failed > 0 { " (not scored)" } else { "" };
            (!counts.is_empty()).then(|| format!("{}: {}{unscored}.", run.entry(), counts.join(", ")))
        };
        let unjudged = |run: &RunRow| {
            let lead = task.metrics().into_iter().next().filter(|_| task.about().judge_template.is_some())?;
            let judged = self.figure(&run.entry(), task.name(), ALL, lead.name).map_or(0, |row| row.n);
            let answers = run.requests - run.failed;
            (judged < answers).then(|| {
                format!("{}: {judged} of {answers} answers have a readable verdict, and only those count.", run.entry())
            })
        };
        let common = self.scoring.is_common.then(|| "Scored on the shared items alone.".to_owned());
        let of_runs = self.runs_of(task.name()).flat_map(|run| endings(run).into_iter().chain(unjudged(run)));
        common.into_iter().chain(of_runs).chain(task.about().caveat).collect()
    }

    /// Each run's version, date, cost and endings.
    pub fn run_board(&self, task: &dyn Task) -> Board {
        let row = |run: &RunRow| {
            let shares = outcomes(run).map(|(_, count)| Cell::share(count, run.requests));
            Row::of(run, run.version_and_date().into_iter().chain(shares).chain([run.cost_cell()]))
        };
        let labels =
            ["version", "run date", "unreadable", "truncated", "refused", "too long", "failed", "cost of a reply"];
        let (id, title) = (format!("{}/runs", task.name()), format!("{}: the runs", task.about().title));
        let board =
            Board::new(id, title, None, labels.map(Column::plain).into(), self.runs_of(task.name()).map(row).collect());
        Board { is_detail: true, ..board }
            .noting(["A failed request is the network's doing and is not scored. The other endings are scored."])
    }

    /// The task's first metric for each value of a dimension; `None` if no scored item has one.
    pub fn slice_board(&self, task: &dyn Task, dimension: Dimension, label: impl Fn(&str) -> String) -> Option<Board> {
        let metric = *task.metrics().first()?;
        let figures = self.runs_of(task.name()).flat_map(|run| self.figures(&run.entry(), task.name()));
        let mut values =
            Vec::from_iter(figures.filter_map(|row| dimension.value_in(&row.slice)).collect::<BTreeSet<_>>());
        values.sort_by_key(|value| [Area::WORDS, &["before", "after"]].concat().iter().position(|word| word == value));
        let row =
            |run| Row::of(run, values.iter().map(|value| self.cell(run, &dimension.slice(value).to_string(), &metric)));
        let title = format!("{}: {} by {}", task.about().title, metric.label, dimension.label);
        let columns = values.iter().map(|value| Column::plain(label(value))).collect();
        let board = Board::new(
            format!("{}/{dimension}", task.name()),
            title,
            Some(metric.scale),
            columns,
            self.runs_of(task.name()).map(row).collect(),
        );
        (!values.is_empty()).then(|| board.in_sets(&self.item_sets(task), false))
    }
}

fn outcomes(run: &RunRow) -> [(&'static str, u32); 5] {
    [
        ("unreadable", run.unreadable),
        ("truncated", run.truncated),
        ("refused", run.refused),
        ("too long", run.too_long),
        ("failed", run.failed),
    ]
}

impl RunRow {
    pub fn version_and_date(&self) -> [Cell; 2] {
        let day = |time: DateTime<Utc>| time.date_naive().to_string();
        let days: BTreeSet<String> = self.started_at.into_iter().chain(self.ended_at).map(day).collect();
        let listed = |values: Vec<String>, separator| {
            if values.is_empty() { Cell::blank() } else { Cell::text(values.join(separator)) }
        };
        [listed(self.model_versions.clone(), ", "), listed(days.into_iter().collect(), " to ")]
    }

    pub fn cost_of_a_reply(&self) -> Option<f64> {
        crate::stats::ratio(self.cost_usd?, (self.requests - self.failed).into())
    }

    pub fn cost_cell(&self) -> Cell {
        let cell = |(each, all): (f64, f64)| {
            Cell::text(dollars(each)).worked_out(format!("{} / {}", dollars(all), self.requests - self.failed))
        };
        self.cost_of_a_reply().zip(self.cost_usd).map_or_else(Cell::blank, cell)
    }
}
