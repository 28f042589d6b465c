//! A router beside the fixed models, and whether it beat the best of them.

use super::Results;
use super::board::{Board, Cell, Column, Figure, Row};
use crate::score::entry::Entry;
use crate::stats::CONFIDENCE;
use crate::tables::results::RoutingRow;
use crate::text::display::{counted, dollars};

impl Results {
    /// For each router and task: quality and cost; and the runs, with quality per dollar, which is a scale of its own.
    pub fn routing_boards(&self, is_shown: impl Fn(&str) -> bool) -> Vec<[Board; 2]> {
        let groups = self
            .rows
            .routing
            .chunk_by(|a, b| (&a.router, &a.router_run, &a.task) == (&b.router, &b.router_run, &b.task));
        groups.filter(|rows| is_shown(&rows[0].task)).map(|rows| self.boards_of_router(rows)).collect()
    }

    fn boards_of_router(&self, rows: &[RoutingRow]) -> [Board; 2] {
        let RoutingRow { router, router_run, task, items, metric, out_of, .. } = &rows[0];
        let router = Entry::new(router, router_run);
        let board = |id: &str, title: String, labels: &[&str], cells: &dyn Fn(&RoutingRow) -> Vec<Cell>| {
            let run = |row: &RoutingRow| {
                self.rows.runs.iter().find(|run| (&run.model, &run.run, &run.task) == (&row.model, &row.run, task))
            };
            let rows = rows.iter().filter_map(|row| Some(Row::of(run(row)?, cells(row))));
            Board::new(
                format!("routing/{router}/{task}/{id}"),
                title,
                None,
                labels.iter().map(Column::plain).collect(),
                rows.collect(),
            )
        };
        let quality = |row: &RoutingRow| {
            let figure = |value| Cell {
                figure: Some(Figure { value, interval: None, n: *items }),
                ..Cell::text(format!("{value:.1}"))
            };
            let lead = row.difference.map(|lead| Cell::text(format!("{lead:+.1}{}", interval(row))));
            let p_value = row.p_value.map(|p| Cell::text(if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }));
            [row.quality.map(figure), lead, p_value].map(|cell| cell.unwrap_or_else(Cell::blank)).into()
        };
        let economy = |row: &RoutingRow| {
            let per_dollar = row.quality_per_dollar.zip(row.quality.zip(row.cost_usd));
            let per_dollar = per_dollar.map(|(value, (quality, cost))| {
                Cell::text(format!("{value:.0}")).worked_out(format!("{quality:.1} / {}", dollars(cost)))
            });
            let run =
                self.rows.runs.iter().find(|run| (&run.model, &run.run, &run.task) == (&row.model, &row.run, task));
            let figures = [row.cost_usd.map(|cost| Cell::text(dollars(cost))), per_dollar]
                .map(|cell| cell.unwrap_or_else(Cell::blank));
            run.into_iter().flat_map(|run| run.version_and_date()).chain(figures).collect()
        };
        let routes: Vec<String> =
            rows.iter().flat_map(|row| &row.routes).map(|it| format!("{} to {}", it.requests, it.model)).collect();
        let routes = (!routes.is_empty()).then(|| format!("It sent {}.", routes.join(", ")));
        let title = format!("{router} on {} of {task}", counted(*items as usize, "item"));
        let first = board("quality", title, &[&metric.replace('_', " "), "the router's lead", "p"], &quality);
        let second = board(
            "cost",
            format!("{router} on {task}: quality per dollar"),
            &["version", "run date", "cost of a task", "quality per dollar"],
            &economy,
        );
        [
            Board { out_of: Some(*out_of), ..first }.noting([verdict(rows, &router)].into_iter().chain(routes)),
            second
                .noting(["The cost counts every billable token, the router's own too. An unknown cost gives a blank."]),
        ]
    }
}

fn interval(row: &RoutingRow) -> String {
    row.ci_low.zip(row.ci_high).map(|(low, high)| format!(" [{low:+.1}, {high:+.1}]")).unwrap_or_default()
}

fn verdict(rows: &[RoutingRow], router: &Entry) -> String {
    let fixed = rows.iter().filter_map(|row| Some((row, row.quality?, row.difference.zip(row.p_value)?)));
    let Some((best, _, (lead, p_value))) = fixed.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return format!(
            "No fixed model was scored in the same way on all the requests of {router}, so it cannot be compared."
        );
    };
    let best = Entry::new(&best.model, &best.run);
    match (p_value < 1.0 - CONFIDENCE, lead > 0.0) {
        (true, true) => format!("The router beat the best single model, {best}."),
        (true, false) => format!("The router did not beat the best single model, {best}: it did worse."),
        (false, _) => format!("The router did not beat the best single model, {best}: there is no clear difference."),
    }
}
