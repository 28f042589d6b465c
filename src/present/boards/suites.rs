//! The boards of a suite.

use std::collections::BTreeSet;

use super::Results;
use super::board::{Board, Cell, Column, Row};
use crate::config::suites::{Benchmark, OVERALL, Suite};
use crate::score::SUITE_METRIC;
use crate::score::entry::Entry;
use crate::tables::results::RunRow;
use crate::task;
use crate::task::metric::Scale;
use crate::text::display::counted;

const BLANKS: &str = "A blank is left out of every mean, and is never counted as zero.";

impl Results {
    fn suite_entries(&self, suite: &Suite) -> Vec<Entry> {
        self.entries().into_iter().filter(|entry| !self.figures(entry, &suite.name).is_empty()).collect()
    }

    fn runs_behind<'a>(&'a self, entry: &'a Entry, benchmarks: &'a [Benchmark]) -> impl Iterator<Item = &'a RunRow> {
        self.rows
            .runs
            .iter()
            .filter(|run| entry.is(&run.model, &run.run) && benchmarks.iter().any(|it| it.task == run.task))
    }

    fn benchmark_cell(&self, entry: &Entry, suite: &Suite, benchmark: &Benchmark) -> Cell {
        let metrics = task::named(&self.tasks, &benchmark.task).map(|task| task.metrics()).unwrap_or_default();
        let is_rate = metrics.iter().any(|metric| metric.name == benchmark.metric && metric.is_rate());
        Cell::of(self.figure(entry, &suite.name, &benchmark.id(), SUITE_METRIC), Scale::HUNDRED, is_rate)
    }

    fn average_cell(&self, entry: &Entry, suite: &Suite, slice: &str, members: &[Benchmark], is_short: bool) -> Cell {
        let cell = Cell::of(self.figure(entry, &suite.name, slice, SUITE_METRIC), Scale::HUNDRED, false);
        let values: Vec<f64> =
            members.iter().filter_map(|member| self.benchmark_cell(entry, suite, member).value()).collect();
        let terms = values.iter().map(|value| format!("{value:.1}")).collect::<Vec<_>>().join(" + ");
        let cells = counted(values.len(), "cell");
        match values.len() {
            0 => cell,
            1 => cell.worked_out(cells),
            _ if is_short => cell.worked_out(format!("{:.1} / {cells}", values.iter().sum::<f64>())),
            count => cell.worked_out(format!("({terms}) / {count}")),
        }
    }

    fn suite_rows(
        &self,
        suite: &Suite,
        members: &[Benchmark],
        cells: impl Fn(&Entry) -> Vec<Cell>,
    ) -> (Vec<Row>, Vec<String>) {
        let row = |entry: &Entry| {
            let is_imported = self.runs_behind(entry, members).any(|run| run.imported);
            let set: String = self.runs_behind(entry, members).map(|run| run.item_set.as_str()).collect();
            (Row { name: entry.to_string(), is_imported, cells: cells(entry) }, set)
        };
        self.suite_entries(suite).iter().map(row).unzip()
    }

    /// The overall average and each group's; `None` if no run has a cell in the suite.
    pub fn suite_board(&self, suite: &Suite) -> Option<Board> {
        let slices = || [(OVERALL, &suite.benchmarks[..])].into_iter().chain(suite.groups());
        let (rows, sets) = self.suite_rows(suite, &suite.benchmarks, |entry| {
            let filled = self.figure(entry, &suite.name, OVERALL, SUITE_METRIC).map_or(0, |row| row.n);
            let averages = slices().map(|(slice, members)| self.average_cell(entry, suite, slice, members, true));
            averages.chain([Cell::text(format!("{filled} of {}", suite.benchmarks.len()))]).collect()
        });
        let tasks = self.answered_tasks().filter(|task| suite.benchmarks.iter().any(|it| it.task == task.name()));
        let caveats: BTreeSet<String> = tasks.filter_map(|task| task.about().caveat).collect();
        let columns = slices().map(|(slice, _)| slice.replace('_', " ")).chain(["cells".into()]).map(Column::plain);
        let board = Board::new(
            &suite.name,
            format!("{}: averages", suite.title),
            Some(Scale::HUNDRED),
            columns.collect(),
            rows,
        )
        .in_sets(&sets, true);
        (!sets.is_empty()).then(|| {
            board.noting([&suite.description, BLANKS].into_iter().filter(|note| !note.is_empty())).noting(caveats)
        })
    }

    /// Each group's benchmarks.
    pub fn group_boards(&self, suite: &Suite) -> Vec<Board> {
        let board = |(group, members): (&str, &[Benchmark])| {
            let (rows, sets) = self.suite_rows(suite, members, |entry| {
                let cells = members.iter().map(|member| self.benchmark_cell(entry, suite, member));
                cells.chain([self.average_cell(entry, suite, group, members, false)]).collect()
            });
            let columns =
                members.iter().map(|member| member.name.replace('_', "-")).chain(["average".into()]).map(Column::plain);
            let (id, title) =
                (format!("{}/{group}", suite.name), format!("{}: {}", suite.title, group.replace('_', " ")));
            Board {
                is_detail: true,
                ..Board::new(id, title, Some(Scale::HUNDRED), columns.collect(), rows).in_sets(&sets, false)
            }
        };
        suite.groups().map(board).filter(|board| !board.rows.is_empty()).collect()
    }
}
