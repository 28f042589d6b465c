//! The pages that enter no benchmark's score: the verifier, routing, and the catalogue.

use anyhow::Result;
use serde_json::{Value, json};

use super::Sources;
use super::items::file_name;
use super::site::Site;
use crate::config::calibration::load_calibration;
use crate::config::catalogue;
use crate::present::boards::verifier::{calibration_board, reliability_board};
use crate::tables::results::{RunRow, ScoreRow};
use crate::task::{Dimension, Role, Task};

/// Of each kind, right and wrong, for each run. The item browser has them all.
const MOST_CASES_SHOWN: usize = 25;

pub fn write(site: &Site, Sources { workspace, results, scores, .. }: &Sources) -> Result<()> {
    let verifier = |task: &(dyn Task + 'static)| {
        let kinds = results.slice_board(task, Dimension::KIND, |kind| kind.replace('_', " "));
        let boards = results
            .leaderboards(task)
            .into_iter()
            .chain(kinds)
            .chain([reliability_board(results.runs_of(task.name()), scores), results.run_board(task)]);
        json!({"boards": boards.collect::<Vec<_>>(), "runs": results.runs_of(task.name()).map(|run| cases(task, run, scores)).collect::<Vec<_>>()})
    };
    let (tasks, calibration): (Vec<Value>, _) =
        (results.tasks_in(Role::Verifier).map(verifier).collect(), load_calibration(workspace)?);
    site.page(
        "verifier.html",
        "verifier.html",
        json!({"tasks": tasks, "calibration": calibration_board(&calibration)}),
    )?;
    site.page("routing.html", "routing.html", json!({"routers": results.routing_boards(|_| true)}))?;
    let listed = catalogue::load(workspace)?;
    site.page(
        "catalogue.html",
        "catalogue.html",
        json!({"years": listed.chunk_by(|a, b| a.year == b.year).collect::<Vec<_>>()}),
    )
}

/// A run's wrong cases and its right ones, taking each kind in turn.
fn cases(task: &(dyn Task + 'static), run: &RunRow, scores: &[ScoreRow]) -> Value {
    let own =
        task.scored(scores.iter().filter(|row| (&row.model, &row.run, &row.task) == (&run.model, &run.run, &run.task)));
    let side = |is_right: bool| {
        let all: Vec<_> = own.iter().filter(|(score, _)| score.row.answer_correct == Some(is_right)).collect();
        let mut in_turn: Vec<_> =
            all.chunk_by(|a, b| a.1.slices == b.1.slices).flat_map(|kind| kind.iter().enumerate()).collect();
        in_turn.sort_by_key(|(turn, _)| *turn);
        let shown = in_turn.into_iter().take(MOST_CASES_SHOWN).map(|(_, (score, item))| {
            let right = task.key_view(item).map(|key| key.words.join(", "));
            json!({"file": file_name(&item.id), "text": item.input.text, "day": item.input.law_date, "kind": item.slice(Dimension::KIND), "said": score.row.answer, "right": right})
        });
        json!({"count": all.len(), "shown": shown.collect::<Vec<_>>()})
    };
    json!({"name": run.entry().to_string(), "wrong": side(false), "right": side(true)})
}
