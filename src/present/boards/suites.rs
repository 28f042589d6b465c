//! The boards of a suite: its averages, and the benchmarks of each group.

use std::collections::BTreeSet;

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell};
use super::item_filter::ItemFilter;
use super::sets::{with_sets, with_sets_and_ranks};
use crate::config::models::is_router;
use crate::config::suites::{Benchmark, BenchmarkItems, OVERALL, Suite};
use crate::present::frame::{Frame, frame};
use crate::present::score_tables::{RunSet, ScoreTables};
use crate::score::SUITE_METRIC;
use crate::score::run_name::RunName;
use crate::tables::results::{RunRow, SummaryRow};
use crate::task::metric::Scale;
use crate::task::{self, Task};
use crate::text::display::counted;

pub struct SuiteBoards {
    /// The overall average and each group's.
    pub averages: Board,
    /// For each group, its benchmarks.
    pub groups: Vec<Board>,
}

/// All that a suite's boards show of one run of one model.
struct SuiteLine<'a> {
    run_name: RunName,
    /// Its rows of `runs`, one for each task that it answered.
    runs: Vec<&'a RunRow>,
    overall_average: Option<&'a SummaryRow>,
    /// One for each group of the suite.
    groups: Vec<GroupFigures<'a>>,
}

/// One run's figures in one group of a suite.
struct GroupFigures<'a> {
    average: Option<&'a SummaryRow>,
    /// One for each benchmark of the group.
    cells: Vec<Cell>,
}

/// Returns `None` if no run has a cell in the suite.
pub fn suite_boards(tables: &ScoreTables, suite: &Suite) -> Result<Option<SuiteBoards>> {
    let lines = suite_lines(tables, suite)?;
    if lines.is_empty() {
        return Ok(None);
    }
    let mut averages = averages_board(suite, &lines)?;
    averages.notes.extend(caveats(tables, suite));
    Ok(Some(SuiteBoards { averages, groups: group_boards(suite, &lines, &tables.tasks)? }))
}

/// One line for each run that has figures in the suite.
fn suite_lines<'a>(tables: &'a ScoreTables, suite: &Suite) -> Result<Vec<SuiteLine<'a>>> {
    let of_suite = tables.summary.iter().filter(|row| row.task == suite.name && row.metric == SUITE_METRIC);
    let figures = frame!(of_suite; model, run, slice);

    let mut slices = vec![OVERALL.to_owned()];
    for (group, benchmarks) in suite.groups() {
        slices.push(group.to_owned());
        slices.extend(benchmarks.iter().map(Benchmark::id));
    }
    let run_names = tables.run_names();
    let run_names = frame!(&run_names; model, run);
    let run_names_by_slice = figures.pivot(&run_names, &Frame::new(&slices).key("slice", |slice| slice))?;
    let runs_of_run_names = run_names.join(&frame!(&tables.runs; model, run))?;

    let mut lines = Vec::new();
    for (line, runs) in run_names_by_slice.into_iter().zip(runs_of_run_names) {
        if line.cells.iter().all(Vec::is_empty) {
            continue;
        }
        // The figures come in the order of `slices`.
        let mut figures = line.first_of_each_cell().into_iter();
        let overall_average = figures.next().flatten();
        let mut groups = Vec::new();
        for (_, benchmarks) in suite.groups() {
            let average = figures.next().flatten();
            let mut cells = Vec::new();
            for benchmark in benchmarks {
                cells.push(benchmark_cell(figures.next().flatten(), benchmark, &tables.tasks));
            }
            groups.push(GroupFigures { average, cells });
        }
        lines.push(SuiteLine { run_name: line.heading.clone(), runs: runs.matches, overall_average, groups });
    }
    Ok(lines)
}

fn benchmark_cell(figure: Option<&SummaryRow>, benchmark: &Benchmark, tasks: &[Box<dyn Task>]) -> Cell {
    let metrics = task::named(tasks, &benchmark.task).map(|task| task.metrics()).unwrap_or_default();
    let is_rate = metrics.iter().any(|metric| metric.name == benchmark.metric && metric.is_rate());
    let cell = if is_rate { Cell::of_rate(figure, Scale::HUNDRED) } else { Cell::of_mean(figure, Scale::HUNDRED) };
    let of_task = ItemFilter::of_task(&benchmark.task).with("mark", &benchmark.metric);
    let items = slices_of(benchmark).iter().fold(of_task, |items, slice| items.in_slice(slice));
    cell.showing_count_unless(None).resting_on(items)
}

/// The slices that all the benchmark's items are in.
pub fn slices_of(benchmark: &Benchmark) -> &[String] {
    match &benchmark.items {
        BenchmarkItems::InSlices(slices) => slices,
        BenchmarkItems::None => &[],
    }
}

/// The column of one benchmark, which says what mark of what task it is.
fn benchmark_column(benchmark: &Benchmark, tasks: &[Box<dyn Task>]) -> BoardColumn {
    let mut meaning = format!("The task {}, which this workspace lacks.", benchmark.task);
    if let Ok(task) = task::named(tasks, &benchmark.task)
        && let Some(metric) = task.metrics().iter().find(|metric| metric.name == benchmark.metric)
    {
        meaning = format!("{}, {}. {}", task.about().title, metric.label, metric.meaning);
    }
    BoardColumn::explained(benchmark.name.replace('_', "-"), &meaning)
}

/// The items behind a suite's average: `part` is a group, or `OVERALL`.
fn items_of_part(suite: &Suite, part: &str) -> ItemFilter {
    ItemFilter::default().with("suite", format!("{}/{part}", suite.name))
}

impl SuiteLine<'_> {
    fn runs_behind(&self, benchmarks: &[Benchmark]) -> impl Iterator<Item = &RunRow> {
        self.runs.iter().copied().filter(|run| benchmarks.iter().any(|benchmark| benchmark.task == run.task))
    }

    /// The items behind these benchmarks, as the hashes of their tasks, and which of `cells` are blank.
    /// Averages of different cells are no more comparable than those of different items.
    fn item_set<'a>(&self, benchmarks: &[Benchmark], cells: impl IntoIterator<Item = &'a Cell>) -> RunSet {
        // A group in which the run has no task is still of the run's set-up.
        let setup = self.overall_average.and_then(|figure| figure.setup.clone());
        let mut item_set = RunSet { setup, ..RunSet::of(self.runs_behind(benchmarks)) };
        item_set.likeness.extend(cells.into_iter().map(|cell| if cell.is_blank() { '-' } else { '+' }));
        item_set
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.groups.iter().flat_map(|group| &group.cells)
    }

    /// This line's row in a board of these benchmarks.
    fn row(&self, benchmarks: &[Benchmark], cells: Vec<Cell>) -> BoardRow {
        let is_imported = self.runs_behind(benchmarks).any(|run| run.imported);
        let items = ItemFilter::default().with("model", &self.run_name);
        BoardRow { name: self.run_name.to_string(), is_imported, cells, items }
    }
}

fn averages_board(suite: &Suite, lines: &[SuiteLine]) -> Result<Board> {
    let mut columns = vec![BoardColumn::explained(OVERALL, "The mean of all the run's filled cells.")];
    for (group, benchmarks) in suite.groups() {
        let names: Vec<String> = benchmarks.iter().map(|benchmark| benchmark.name.replace('_', "-")).collect();
        let meaning = format!("The mean of this group's filled cells. Its cells are: {}.", names.join(", "));
        columns.push(BoardColumn::explained(group.replace('_', " "), &meaning));
    }
    let meaning = "A cell is one mark of one task in one group. It is filled if the run answered some of its items.";
    columns.push(BoardColumn::explained("cells", meaning));
    let has_failed =
        lines.iter().filter_map(|line| line.overall_average).any(|figure| figure.value_with_failed.is_some());
    if has_failed {
        columns.push(BoardColumn::with_failed_as_misses(OVERALL));
    }

    let mut rows = Vec::new();
    for line in lines {
        let all_items = items_of_part(suite, OVERALL);
        let mut cells = vec![average_cell(line.overall_average, line.cells(), as_total).resting_on(all_items.clone())];
        for (group, (name, _)) in line.groups.iter().zip(suite.groups()) {
            let average = average_cell(group.average, &group.cells, as_total).resting_on(items_of_part(suite, name));
            cells.push(average.showing_count_unless(Some(group.cells.len() as u32)));
        }
        let filled_count = line.overall_average.map_or(0, |figure| figure.n);
        cells.push(Cell::text(format!("{filled_count} of {}", suite.benchmarks.len())));
        if has_failed {
            cells.push(Cell::with_failed_as_misses(line.overall_average, Scale::HUNDRED).resting_on(all_items));
        }
        rows.push(line.row(&suite.benchmarks, cells));
    }
    let item_sets: Vec<RunSet> = lines.iter().map(|line| line.item_set(&suite.benchmarks, line.cells())).collect();

    let board = Board::new(&suite.name, format!("{}: averages", suite.title), columns, rows);
    let mut board = with_sets_and_ranks(board.out_of(Scale::HUNDRED.shown_top()), &item_sets)?;
    if !suite.description.is_empty() {
        board.add_note(&suite.description);
    }
    board.add_note("A blank is left out of every mean, and is never counted as zero. A group that lacks a cell says how many it is the mean of.");
    Ok(board)
}

fn group_boards(suite: &Suite, lines: &[SuiteLine], tasks: &[Box<dyn Task>]) -> Result<Vec<Board>> {
    let mut boards = Vec::new();
    for (group_index, (group, benchmarks)) in suite.groups().enumerate() {
        let mut columns: Vec<BoardColumn> =
            benchmarks.iter().map(|benchmark| benchmark_column(benchmark, tasks)).collect();
        columns.push(BoardColumn::explained("average", "The mean of the row's filled cells."));

        let mut rows = Vec::new();
        for line in lines {
            let figures = &line.groups[group_index];
            let mut cells = figures.cells.clone();
            cells.push(
                average_cell(figures.average, &figures.cells, term_by_term).resting_on(items_of_part(suite, group)),
            );
            rows.push(line.row(benchmarks, cells));
        }
        let item_sets: Vec<RunSet> =
            lines.iter().map(|line| line.item_set(benchmarks, &line.groups[group_index].cells)).collect();

        let id = format!("{}/{group}", suite.name);
        let title = format!("{}: {}", suite.title, group.replace('_', " "));
        let mut board = Board::new(id, title, columns, rows).out_of(Scale::HUNDRED.shown_top());
        board.is_detail = true;
        boards.push(with_sets(board, &item_sets)?);
    }
    Ok(boards)
}

/// The average of some cells. `show_mean` writes out its calculation where several are filled.
fn average_cell<'a>(
    average: Option<&SummaryRow>,
    averaged_cells: impl IntoIterator<Item = &'a Cell>,
    show_mean: fn(&[f64]) -> String,
) -> Cell {
    let cell = Cell::of_mean(average, Scale::HUNDRED);
    let values: Vec<f64> = averaged_cells.into_iter().filter_map(Cell::value).collect();
    match values.len() {
        0 => cell,
        1 => cell.worked_out(counted(1, "cell")),
        _ => cell.worked_out(show_mean(&values)),
    }
}

/// Writes a mean as `112.5 / 2 cells`.
fn as_total(values: &[f64]) -> String {
    format!("{:.1} / {}", values.iter().sum::<f64>(), counted(values.len(), "cell"))
}

/// Writes a mean as `(50.0 + 62.5) / 2`.
fn term_by_term(values: &[f64]) -> String {
    let terms: Vec<String> = values.iter().map(|value| format!("{value:.1}")).collect();
    format!("({}) / {}", terms.join(" + "), values.len())
}

/// The caveats of those of the suite's tasks that some model has answered.
fn caveats(tables: &ScoreTables, suite: &Suite) -> BTreeSet<String> {
    let is_in_suite = |name: &str| suite.benchmarks.iter().any(|benchmark| benchmark.task == name);
    let is_answered = |name: &str| tables.runs.iter().any(|run| run.task == name && !is_router(&run.model));
    let tasks = tables.tasks.iter().filter(|task| is_in_suite(task.name()) && is_answered(task.name()));
    tasks.filter_map(|task| task.about().caveat).collect()
}
