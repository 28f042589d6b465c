//! The tables of results as people read them, for `score` and `report` alike.
//!
//! `board` has the shape that they all share, and each other module makes the boards of one subject.

mod asked_slices;
pub mod board;
pub(super) mod causes;
pub(super) mod cutoff;
pub(super) mod exams;
pub mod flips;
pub(super) mod item_filter;
pub(super) mod judges;
pub(super) mod leaderboards;
pub mod paired;
pub(super) mod routing;
pub(super) mod runs;
pub(super) mod sets;
pub(super) mod setups;
pub(super) mod slices;
pub(super) mod suites;
pub mod verifier;

use anyhow::Result;

use self::board::Board;
use super::score_tables::ScoreTables;
use crate::config::pass_rates::PassRates;

/// The boards that `score` prints.
pub fn score_boards(tables: &ScoreTables, pass_rates: &PassRates) -> Result<Vec<Board>> {
    let is_shown = |name: &str| tables.shown.has_boards_of(name);
    let mut boards = Vec::new();
    for answered in tables.answered_tasks()?.iter().filter(|answered| is_shown(answered.task.name())) {
        for leaderboard in leaderboards::leaderboards(answered, &tables.scoring)? {
            boards.push(leaderboard.board);
        }
        boards.extend(asked_slices::asked_slice_boards(answered)?);
        boards.extend(cutoff::cutoff_boards(answered));
        boards.push(runs::run_board(answered));
        if let Some(board) = judges::judge_board(answered.task, &tables.verdicts)? {
            boards.push(board);
        }
        boards.extend(exams::exam_boards(answered, &tables.papers, pass_rates)?);
    }
    for suite in tables.suites.iter().filter(|suite| is_shown(&suite.name)) {
        if let Some(of_suite) = suites::suite_boards(tables, suite)? {
            boards.push(of_suite.averages);
            boards.extend(of_suite.groups);
        }
    }
    boards.extend(setups::setup_boards(tables, is_shown)?);
    boards.extend(routing::routing_boards(tables, is_shown)?.into_iter().flatten());

    // A table may be copied into a paper alone, so each says which items it rests on.
    if let Some(note) = tables.shown.note_on_items() {
        boards.iter_mut().for_each(|board| board.add_note(&note));
    }
    Ok(boards)
}
