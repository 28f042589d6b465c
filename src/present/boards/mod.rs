//! The tables of results as people read them, for `score` and `report` alike.
//!
//! `board` has the shape that they all share, and each other module makes the boards of one subject.

pub mod board;
pub(super) mod causes;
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

use anyhow::{Result, bail};

use self::board::Board;
use super::score_tables::ScoreTables;
use crate::config::pass_rates::PassRates;
use crate::task;

/// The boards that `score` prints: those of the task or suite that `only` names, or else all.
pub fn score_boards(tables: &ScoreTables, only: Option<&str>, pass_rates: &PassRates) -> Result<Vec<Board>> {
    let is_shown = |name: &str| only.is_none_or(|asked| is_meant_by(name, asked));
    let mut boards = Vec::new();
    for answered in tables.answered_tasks()?.iter().filter(|answered| is_shown(answered.task.name())) {
        for leaderboard in leaderboards::leaderboards(answered, &tables.scoring)? {
            boards.push(leaderboard.board);
        }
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

    if let Some(asked) = only
        && boards.is_empty()
    {
        if !tables.suites.iter().any(|suite| is_shown(&suite.name)) {
            // This refuses a name that no task has.
            task::named(&tables.tasks, asked)?;
        }
        bail!("there are no replies to the task `{asked}` to score");
    }
    Ok(boards)
}

/// Whether the user asked for this task or suite, by its own name or by that of its kind.
fn is_meant_by(name: &str, asked: &str) -> bool {
    let asked = asked.trim();
    name.eq_ignore_ascii_case(asked) || task::kind_of(name).eq_ignore_ascii_case(asked)
}
