//! Which rows go into a release, and what is blanked in them.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use super::ExportSettings;
use super::files::{TableWriter, TakeBatch};
use crate::law::identifiers::blanked;
use crate::tables::dataset::{ActVersionRow, DocumentKind, DocumentRow, ExamRow, ProvisionRow, QuestionRow};
use crate::tables::history::{AmendmentRow, ReplayRow, WordingRow};
use crate::tables::items::{MaskRow, MaskedRulingRow};
use crate::tables::own_questions::is_own_task;
use crate::tables::parquet::ROW_GROUP;
use crate::tables::problems::Problem;
use crate::tables::publish::Tables;
use crate::tables::results::{
    CutoffGapRow, ExamResultRow, GoldRow, MarkRow, ResponseRow, RunRow, ScoreRow, SummaryRow,
};
use crate::tables::rulings::{CaseCitationRow, CitationRow, RulingRow};
use crate::text::regex;

/// A batch of `responses` ends early with the row that takes its texts past this size.
const RESPONSE_BATCH_BYTES: usize = 32 << 20;

/// Writes every table of the release, in the order in which its data card lists them.
pub fn write_tables(tables: &Tables, settings: &ExportSettings, writer: &mut TableWriter) -> Result<()> {
    let masked_items = released_masked_items(tables)?;
    // `None` stands for every ruling.
    let mut ruling_ids: Option<HashSet<String>> = None;
    if !settings.has_all_rulings {
        ruling_ids = Some(masked_items.iter().map(|item| item.ruling_id.clone()).collect());
    }
    let rulings = released_rulings(tables, ruling_ids.clone())?;
    let documents = released_documents(tables, &rulings)?;
    let problems = released_problems(tables, &documents)?;

    writer.write_with_splits(tables.read::<QuestionRow>()?, |question| question.split)?;
    writer.write_with_splits(masked_items, |item| item.split)?;
    write_exams_and_statutes(tables, writer)?;
    writer.write(rulings)?;
    writer.write(tables.read_among::<CitationRow>("ruling_id", ruling_ids.clone())?)?;
    writer.write(released_case_citations(tables, ruling_ids)?)?;
    writer.write(tables.read::<MaskRow>()?)?;
    writer.write(documents)?;
    writer.write(problems)?;
    if settings.has_replies {
        writer.write_in_batches(|take| for_each_batch_of_responses(tables, take))?;
        writer.write(released_scores(tables)?)?;
        writer.write(released_gold(tables)?)?;
        writer.write(released_marks(tables)?)?;
        writer.write(without_own(tables.read::<SummaryRow>()?, |row| &row.task))?;
        writer.write(without_own(tables.read::<CutoffGapRow>()?, |row| &row.task))?;
        writer.write(without_own(tables.read::<RunRow>()?, |row| &row.task))?;
        writer.write(tables.read::<ExamResultRow>()?)?;
    }
    Ok(())
}

/// Writes the tables from which the Python package grades replies to the exams and the masked rulings.
pub fn write_tables_for_grading(tables: &Tables, writer: &mut TableWriter) -> Result<()> {
    writer.write(tables.read::<QuestionRow>()?)?;
    writer.write(released_masked_items(tables)?)?;
    write_exams_and_statutes(tables, writer)?;
    writer.write(released_documents(tables, &[])?)
}

fn write_exams_and_statutes(tables: &Tables, writer: &mut TableWriter) -> Result<()> {
    writer.write(tables.read::<ExamRow>()?)?;
    writer.write(tables.read::<ProvisionRow>()?)?;
    writer.write(tables.read::<ActVersionRow>()?)?;
    writer.write(tables.read_if_listed::<AmendmentRow>()?)?;
    writer.write(tables.read_if_listed::<WordingRow>()?)?;
    writer.write(tables.read_if_listed::<ReplayRow>()?)
}

/// Results without those on a team's own questions. Every table that has a `task` must pass through this.
fn without_own<T>(mut rows: Vec<T>, task_of: impl Fn(&T) -> &str) -> Vec<T> {
    rows.retain(|row| !is_own_task(task_of(row)));
    rows
}

fn released_masked_items(tables: &Tables) -> Result<Vec<MaskedRulingRow>> {
    let mut items: Vec<MaskedRulingRow> = tables.read()?;
    for item in &mut items {
        item.masked_text = blanked(&item.masked_text);
    }
    Ok(items)
}

fn released_rulings(tables: &Tables, ids: Option<HashSet<String>>) -> Result<Vec<RulingRow>> {
    let mut rulings: Vec<RulingRow> = tables.read_among("id", ids)?;
    for ruling in &mut rulings {
        ruling.text = ruling.text.as_deref().map(blanked);
    }
    Ok(rulings)
}

/// A link to a ruling that is left out of the release is null. The first release's tables have no links at all.
fn released_case_citations(tables: &Tables, ids: Option<HashSet<String>>) -> Result<Vec<CaseCitationRow>> {
    if !tables.is_listed::<CaseCitationRow>() {
        return Ok(Vec::new());
    }
    let mut citations: Vec<CaseCitationRow> = tables.read_among("ruling_id", ids.clone())?;
    if let Some(ids) = ids {
        for citation in &mut citations {
            citation.cited_id.take_if(|cited| !ids.contains(cited.as_str()));
        }
    }
    Ok(citations)
}

fn released_documents(tables: &Tables, rulings: &[RulingRow]) -> Result<Vec<DocumentRow>> {
    let hashes_of_rulings: HashSet<&String> = rulings.iter().flat_map(|ruling| &ruling.documents).collect();
    let mut documents: Vec<DocumentRow> = tables.read()?;
    documents.retain(|document| match document.kind {
        // Files that were not recognised may be anything.
        None => false,
        Some(DocumentKind::Ruling) => hashes_of_rulings.contains(&document.sha256),
        Some(kind) => kind.may_be_released(),
    });
    Ok(documents)
}

/// The problems that concern a released document, or no document.
fn released_problems(tables: &Tables, documents: &[DocumentRow]) -> Result<Vec<Problem>> {
    let released_hashes: HashSet<&String> = documents.iter().map(|document| &document.sha256).collect();
    let mut problems: Vec<Problem> = tables.read()?;
    problems.retain(|problem| problem.document.as_ref().is_none_or(|hash| released_hashes.contains(hash)));
    for problem in &mut problems {
        problem.message = blanked_except_ids(&problem.message);
    }
    // Two problems may have differed only in what is blanked.
    problems.dedup();
    Ok(problems)
}

/// A quotation is a reply's words, so it is blanked as a reply is.
fn released_scores(tables: &Tables) -> Result<Vec<ScoreRow>> {
    let mut scores = without_own(tables.read::<ScoreRow>()?, |row| &row.task);
    scores.par_iter_mut().for_each(|score| score.quotation = score.quotation.as_deref().map(blanked_except_ids));
    Ok(scores)
}

/// The gold of the tasks whose items are in the release. That of other benchmarks is not ours to publish.
fn released_gold(tables: &Tables) -> Result<Vec<GoldRow>> {
    let mut gold: Vec<GoldRow> = tables.read()?;
    gold.retain(|row| ["exams", "rulings"].contains(&row.task.as_str()));
    Ok(gold)
}

/// A mark that is words may repeat a reply's, so it is blanked as a reply is.
fn released_marks(tables: &Tables) -> Result<Vec<MarkRow>> {
    let mut marks = without_own(tables.marks()?, |row| &row.task);
    for mark in &mut marks {
        mark.text = mark.text.as_deref().map(blanked_except_ids);
    }
    Ok(marks)
}

/// Hands over `responses` a batch at a time, as the replies of a model that loops can come to gigabytes.
/// Unless its texts are long, a batch fills a row group, however the workspace's own file is divided.
fn for_each_batch_of_responses(tables: &Tables, take: TakeBatch<ResponseRow>) -> Result<()> {
    let mut batch = Vec::new();
    let mut batch_bytes = 0;
    let mut add_to_batch = |responses: Vec<ResponseRow>| -> Result<()> {
        let responses = without_own(responses, |row| &row.task);
        let responses: Vec<ResponseRow> = responses.into_par_iter().map(blanked_response).collect();
        for response in responses {
            batch_bytes += text_bytes(&response);
            batch.push(response);
            if batch.len() == ROW_GROUP || batch_bytes >= RESPONSE_BATCH_BYTES {
                take(std::mem::take(&mut batch))?;
                batch_bytes = 0;
            }
        }
        Ok(())
    };
    // The reading cannot be stopped, so what follows a failure is passed over.
    let mut outcome = Ok(());
    tables.for_each_batch(|responses| {
        if outcome.is_ok() {
            outcome = add_to_batch(responses);
        }
    })?;
    outcome?;
    take(batch)
}

fn text_bytes(response: &ResponseRow) -> usize {
    [&response.reply, &response.detail].into_iter().flatten().map(String::len).sum()
}

/// A model may repeat the personal numbers that it read.
fn blanked_response(mut response: ResponseRow) -> ResponseRow {
    response.reply = response.reply.as_deref().map(blanked_except_ids);
    response.detail = response.detail.as_deref().map(blanked_except_ids);
    response
}

/// Blanks personal numbers, but spares rulings' ids and files' hashes, which hold long runs of digits too.
pub fn blanked_except_ids(text: &str) -> String {
    let mut blanked_text = String::new();
    let mut read_to = 0;
    for id in regex!(r"\b[0-9]{15}_\S+|\b[0-9a-f]{64}\b").find_iter(text) {
        blanked_text += &blanked(&text[read_to..id.start()]);
        blanked_text += id.as_str();
        read_to = id.end();
    }
    blanked_text + &blanked(&text[read_to..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_personal_number_is_blanked_and_a_rulings_id_is_not() {
        let id = "151000000000503_I_C_000012_2098_Uz_2099-01-02_001";
        assert_eq!(blanked_except_ids(&format!("{id} PESEL 99010112342")), format!("{id} PESEL XXXXXXXXXXX"));
    }
}
