//! The runs of one task against its metrics.

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell};
use super::item_filter::ItemFilter;
use super::runs::{counts_of_endings, item_count_cell, note_on_thinking, scored_reply_count};
use super::sets::{with_sets, with_sets_and_ranks};
use crate::present::score_tables::{AnsweredTask, RunFigures};
use crate::tables::publish::Scoring;
use crate::tables::results::RunRow;
use crate::task::metric::{Metric, MetricGroup};

/// What a board's column of counts holds.
#[derive(Clone, Copy)]
enum Counted {
    Items,
    Replies,
}

impl Counted {
    fn column(self) -> BoardColumn {
        match self {
            Self::Items => BoardColumn::explained("items", "The number of items to which the run has a scored reply."),
            Self::Replies => {
                BoardColumn::explained("replies", "The largest number of replies behind a figure of the row.")
            }
        }
    }

    /// The count, and its cell, which rests on just the items that are counted.
    fn in_line(self, line: &RunFigures) -> (u32, Cell) {
        if let Self::Items = self {
            return (line.run.items, item_count_cell(line.run));
        }
        let count = line.reply_count();
        let cell = match line.figures.iter().flatten().find(|figure| figure.n == count && count > 0) {
            Some(widest) => Cell::text(count).resting_on(ItemFilter::default().with("mark", &widest.metric)),
            None => Cell::text(count),
        };
        (count, cell)
    }
}

/// A board of some of a task's metrics.
pub struct Leaderboard {
    pub kind: LeaderboardKind,
    pub board: Board,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeaderboardKind {
    /// The task's first metrics, which rank the models: on its leading slice, or on all its items.
    Ranking,
    /// A later board, with the metrics of one group.
    Further(MetricGroup),
}

/// One board for each group of metrics and each scale, so that no two scales share a board.
pub fn leaderboards(answered: &AnsweredTask, scoring: &Scoring) -> Result<Vec<Leaderboard>> {
    let mut metrics = answered.task.metrics();
    metrics.sort_by_key(|metric| metric.group);
    let mut leaderboards = Vec::new();
    for metrics in metrics.chunk_by(|first, second| first.group == second.group && first.scale == second.scale) {
        if leaderboards.is_empty() {
            let leading = leading_board(answered, metrics)?;
            for board in leading.into_iter().chain([ranking_board(answered, metrics, scoring)?]) {
                leaderboards.push(Leaderboard { kind: LeaderboardKind::Ranking, board });
            }
        } else {
            let board = further_board(answered, metrics, scoring)?;
            leaderboards.push(Leaderboard { kind: LeaderboardKind::Further(metrics[0].group), board });
        }
    }
    Ok(leaderboards)
}

/// The ranking on the items that the task leads with, if it has such and a run answered one.
fn leading_board(answered: &AnsweredTask, metrics: &[Metric]) -> Result<Option<Board>> {
    let Some(slice) = answered.task.leading_slice() else { return Ok(None) };
    if answered.runs.iter().all(|run| run.leading_item_set.is_none()) {
        return Ok(None);
    }
    let about = answered.task.about();
    let table = answered.runs_by_metric_in(&slice.to_string(), &names_of(metrics))?;
    let (columns, rows) = with_counts(&table, metrics, Counted::Replies);
    let of_slice = ItemFilter::default().with(slice.dimension.name, &slice.value);
    let rows = rows.into_iter().map(|row| row.resting_on(&of_slice)).collect();
    let id = format!("{}/{}", answered.task.name(), slice.value);
    let title = format!("{}, {} items", about.title, slice.value);
    let board = Board::new(id, title, columns, rows).out_of(metrics[0].scale.shown_top());

    let mut board = with_sets_and_ranks(board, &answered.leading_item_sets())?;
    board.add_note(format!("These are the items of the slice {slice}. The next table has all the items."));
    board.notes.extend(about.caveat);
    Ok(Some(board))
}

fn ranking_board(answered: &AnsweredTask, metrics: &[Metric], scoring: &Scoring) -> Result<Board> {
    let name = answered.task.name();
    let about = answered.task.about();
    let table = answered.runs_by_metric(&names_of(metrics))?;
    let (columns, rows) = with_counts(&table, metrics, Counted::Items);
    let title = format!("{} (task {name})", about.title);
    let board = Board::new(name, title, columns, rows).out_of(metrics[0].scale.shown_top());

    let mut board = with_sets_and_ranks(board, &answered.item_sets())?;
    if scoring.is_common {
        board.add_note("Scored on the shared items alone.");
        if answered.runs.iter().any(|run| run.failed > 0) {
            board.add_note(
                "A failed request can take its item from every model, and so raise its own model's score and rank. \
                 Go by the figure with failed as misses, or run `aplikant eval` again.",
            );
        }
    }
    if table.iter().any(|line| line.reply_count() > 0 && line.figures.iter().flatten().any(|figure| figure.n == 0)) {
        board.add_note("A blank is a mark that the run was not asked for, or that none of its replies can be given.");
    }
    board.notes.extend(notes_on_runs(answered)?);
    board.notes.extend(note_on_thinking(&answered.runs));
    if let Some(caveat) = about.caveat {
        board.add_note(caveat);
    }
    Ok(board)
}

fn further_board(answered: &AnsweredTask, metrics: &[Metric], scoring: &Scoring) -> Result<Board> {
    let task = answered.task;
    let first_metric = &metrics[0];
    let (id_ending, subtitle) = match first_metric.group {
        MetricGroup::Marks => (first_metric.name, first_metric.label.to_owned()),
        MetricGroup::Quotation => {
            ("quotation", format!("the quotation, {} profile", task.profile().unwrap_or(scoring.profile)))
        }
        MetricGroup::Diagnostic => ("diagnostic", format!("{} (a diagnostic, not a score)", first_metric.label)),
        MetricGroup::Faults => ("faults", "faults (less is better)".to_owned()),
    };
    let id = format!("{}/{id_ending}", task.name());
    let title = format!("{}: {subtitle}", task.about().title);
    let table = answered.runs_by_metric(&names_of(metrics))?;
    let (columns, rows) = with_counts(&table, metrics, Counted::Replies);

    let mut board = Board::new(id, title, columns, rows);
    board.is_detail = first_metric.group == MetricGroup::Diagnostic;
    with_sets(board.out_of(first_metric.scale.shown_top()), &answered.item_sets())
}

fn names_of(metrics: &[Metric]) -> Vec<&'static str> {
    metrics.iter().map(|metric| metric.name).collect()
}

/// A column for each metric and one for a count. If requests failed, the first metric is also given with them as misses.
fn with_counts(table: &[RunFigures], metrics: &[Metric], counted: Counted) -> (Vec<BoardColumn>, Vec<BoardRow>) {
    let has_failed = table.iter().filter_map(|line| line.figures[0]).any(|figure| figure.value_with_failed.is_some());
    let mut columns: Vec<BoardColumn> = metrics.iter().map(BoardColumn::of_metric).collect();
    columns.push(counted.column());
    if has_failed {
        columns.push(BoardColumn::with_failed_as_misses(metrics[0].label));
    }
    let mut rows = Vec::new();
    for line in table {
        let (count, count_cell) = counted.in_line(line);
        let figures = line.figures.iter().zip(metrics);
        let mut cells: Vec<Cell> = figures.map(|(figure, metric)| Cell::of_metric(*figure, metric)).collect();
        cells.push(count_cell);
        if has_failed {
            cells.push(Cell::with_failed_as_misses(line.figures[0], metrics[0].scale));
        }
        let cells = cells.into_iter().map(|cell| cell.showing_count_unless(Some(count))).collect();
        rows.push(BoardRow::of_run(line.run, cells));
    }
    (columns, rows)
}

/// Says of each run how many of its replies ended badly, and how many lack a judge's verdict.
fn notes_on_runs(answered: &AnsweredTask) -> Result<Vec<String>> {
    let first_metric = answered.task.metrics().into_iter().next();
    let has_judge = answered.task.about().judge_template.is_some();
    let (Some(first_metric), true) = (first_metric, has_judge) else {
        return Ok(answered.runs.iter().filter_map(|run| note_on_endings(run)).collect());
    };
    let mut notes = Vec::new();
    for line in answered.runs_by_metric(&[first_metric.name])? {
        if let Some(note) = note_on_endings(line.run) {
            notes.push(note);
        }
        let judged = line.reply_count();
        let answers = scored_reply_count(line.run);
        if judged < answers {
            let run_name = line.run.run_name();
            notes.push(format!(
                "{run_name}: {judged} of {answers} answers have a readable verdict, and only those count."
            ));
        }
    }
    Ok(notes)
}

/// A note such as `vllm/smok: 2 truncated, 1 failed (not scored).`, or `None` if every reply ended well.
fn note_on_endings(run: &RunRow) -> Option<String> {
    let mut counts = Vec::new();
    for (ending, count) in counts_of_endings(run) {
        if count > 0 {
            counts.push(format!("{count} {ending}"));
        }
    }
    if counts.is_empty() {
        return None;
    }
    let unscored = if run.failed > 0 { " (not scored)" } else { "" };
    Some(format!("{}: {}{unscored}.", run.run_name(), counts.join(", ")))
}
