//! Joins each score with its reply and its verdicts, for the item browser.

use std::collections::HashMap;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::ReportInputs;
use crate::present::frame::Frame;
use crate::score::run_name::RunName;
use crate::tables::declare::Table;
use crate::tables::results::{Cause, ResponseRow, ScoreRow, VerdictRow};
use crate::tables::scores::ScoreKey;
use crate::task::{self, Task, reply};
use crate::text::shortened;

/// A page shows this much of a reply, and compares this much of a quotation with the statute.
const MOST_CHARACTERS_SHOWN: usize = 20_000;

/// A row of `responses` with as much of its reply as a page shows.
pub struct ShortenedResponse {
    pub row: ResponseRow,
    /// The words that the reply gives as the provision's, read before it was shortened.
    pub quotation: String,
}

impl ShortenedResponse {
    fn of(mut row: ResponseRow, tasks: &[Box<dyn Task>]) -> Self {
        let mut choices = Vec::new();
        if let Ok(task) = task::named(tasks, &row.task)
            && let Some(item) = task.item(&row.item_id)
        {
            choices = item.input.choices.iter().map(String::as_str).collect();
        }
        let whole_reply = row.reply.take().unwrap_or_default();
        let quotation = reply::understand(&whole_reply, &choices).quotation;
        row.reply = Some(shortened(&whole_reply, MOST_CHARACTERS_SHOWN));
        Self { row, quotation: shortened(&quotation, MOST_CHARACTERS_SHOWN) }
    }
}

/// All that the item browser shows of one scored reply.
pub struct ShownReply<'a> {
    pub run_name: &'a RunName,
    /// The position of `run_name` among all runs.
    pub run_name_index: usize,
    pub score: &'a ScoreRow,
    pub response: &'a ShortenedResponse,
    pub verdicts: Vec<&'a VerdictRow>,
}

impl ShownReply<'_> {
    /// Each cause of a miss, once.
    pub fn causes(&self) -> Vec<Cause> {
        let diagnoses = [self.score.diagnosis, self.score.basis_diagnosis, self.score.quotation_diagnosis];
        let mut causes: Vec<Cause> = diagnoses.into_iter().flatten().collect();
        causes.sort();
        causes.dedup();
        causes
    }
}

/// Reads the scored replies a batch at a time, as whole they may be too long to hold.
pub fn read_scored_responses(inputs: &ReportInputs) -> Result<Vec<ShortenedResponse>> {
    let tasks = &inputs.score_tables.tasks;
    let mut responses = Vec::new();
    inputs.tables.for_each_batch(|rows: Vec<ResponseRow>| {
        let scored_rows = rows.into_par_iter().filter(|row| row.left_out.is_none());
        responses.par_extend(scored_rows.map(|row| ShortenedResponse::of(row, tasks)));
    })?;
    Ok(responses)
}

/// Every scored reply, in the order of `run_names`.
pub fn shown_replies<'a>(
    inputs: &ReportInputs<'a>,
    run_names: &'a [RunName],
    responses: &'a [ShortenedResponse],
) -> Result<Vec<ShownReply<'a>>> {
    let scores = by_score_key(inputs.scores, ScoreRow::score_key);
    let responses = by_score_key(responses, |response| response.row.score_key());
    let verdicts = by_score_key(&inputs.score_tables.verdicts, VerdictRow::score_key);
    let run_name_indexes: HashMap<(&str, &str), usize> = run_names
        .iter()
        .enumerate()
        .map(|(index, run_name)| ((run_name.model.as_str(), run_name.run.as_str()), index))
        .collect();

    let mut replies = Vec::new();
    for (with_response, with_verdicts) in scores.join(&responses)?.into_iter().zip(scores.join(&verdicts)?) {
        let score = with_response.row;
        let Some(&response) = with_response.matches.first() else {
            bail!("the score {} has no response", score.key_text());
        };
        if let Some(&run_name_index) = run_name_indexes.get(&(score.model.as_str(), score.run.as_str())) {
            let run_name = &run_names[run_name_index];
            replies.push(ShownReply { run_name, run_name_index, score, response, verdicts: with_verdicts.matches });
        }
    }
    replies.sort_by_key(|reply| reply.run_name_index);
    Ok(replies)
}

fn by_score_key<Row>(rows: &[Row], key_of: fn(&Row) -> ScoreKey<'_>) -> Frame<'_, Row> {
    Frame::new(rows)
        .key("model", |row| key_of(row).model)
        .key("run", |row| key_of(row).run)
        .key("task", |row| key_of(row).task)
        .key("item_id", |row| key_of(row).item_id)
        .key("repeat", |row| key_of(row).repeat)
}
