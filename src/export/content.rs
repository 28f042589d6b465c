//! What goes into a release, and what is kept out of it.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::Settings;
use super::files::TableWriter;
use crate::config::{BUILD_FILES, Source};
use crate::law::identifiers::blanked;
use crate::store::documents::{manifest, manifest_lines, read_object};
use crate::tables::dataset::{ActVersionRow, DocumentKind, DocumentRow, ExamRow, ProvisionRow, QuestionRow};
use crate::tables::items::{MaskRow, MaskedRulingRow};
use crate::tables::problems::Problem;
use crate::tables::publish::Tables;
use crate::tables::results::{MarkRow, PaperRow, ResponseRow, RunRow, ScoreRow, SummaryRow};
use crate::tables::rulings::{CitationRow, RulingRow};
use crate::text::display::counted;
use crate::text::regex;
use crate::workspace::Workspace;
use crate::workspace::output::Output;

pub fn masked_items(tables: &Tables) -> Result<Vec<MaskedRulingRow>> {
    let blank = |row: MaskedRulingRow| MaskedRulingRow { masked_text: blanked(&row.masked_text), ..row };
    Ok(tables.read()?.into_iter().map(blank).collect())
}

pub fn write_tables(tables: &Tables, settings: &Settings, writer: &mut TableWriter) -> Result<()> {
    let items = masked_items(tables)?;
    let behind_items =
        (!settings.has_all_rulings).then(|| items.iter().map(|item| item.ruling_id.clone()).collect::<HashSet<_>>());
    let mut rulings: Vec<RulingRow> = tables.read_among("id", behind_items.clone())?;
    rulings.iter_mut().for_each(|ruling| ruling.text = ruling.text.as_deref().map(blanked));
    let of_rulings: HashSet<&String> = rulings.iter().flat_map(|ruling| &ruling.documents).collect();
    // Files that were not recognised may be anything, and other benchmarks have licences of their own.
    let is_released = |row: &DocumentRow| match row.kind {
        None | Some(DocumentKind::Benchmark) => false,
        Some(DocumentKind::Ruling) => of_rulings.contains(&row.sha256),
        Some(_) => true,
    };
    let documents: Vec<DocumentRow> = tables.read()?.into_iter().filter(is_released).collect();
    let hashes: HashSet<&String> = documents.iter().map(|document| &document.sha256).collect();
    let problems = tables
        .read::<Problem>()?
        .into_iter()
        .filter(|it| it.document.as_ref().is_none_or(|hash| hashes.contains(hash)));
    let mut problems: Vec<Problem> =
        problems.map(|it| Problem { message: blanked_if_prose(&it.message), ..it }).collect();
    problems.dedup();

    writer.write_split(tables.read::<QuestionRow>()?, |row| row.split)?;
    writer.write_split(items, |row| row.split)?;
    writer.write(tables.read::<ExamRow>()?)?;
    writer.write(tables.read::<ProvisionRow>()?)?;
    writer.write(tables.read::<ActVersionRow>()?)?;
    writer.write(rulings)?;
    writer.write(tables.read_among::<CitationRow>("ruling_id", behind_items)?)?;
    writer.write(tables.read::<MaskRow>()?)?;
    writer.write(documents)?;
    writer.write(problems)?;
    if settings.has_replies {
        // A model may repeat what it read.
        let blank = |row: ResponseRow| ResponseRow {
            reply: row.reply.as_deref().map(blanked_if_prose),
            detail: row.detail.as_deref().map(blanked_if_prose),
            ..row
        };
        writer.write(tables.read()?.into_iter().map(blank).collect())?;
        writer.write(tables.read::<ScoreRow>()?)?;
        // A mark that is words may repeat a reply's.
        let blank = |row: MarkRow| MarkRow { text: row.text.as_deref().map(blanked_if_prose), ..row };
        writer.write(tables.marks()?.into_iter().map(blank).collect())?;
        writer.write(tables.read::<SummaryRow>()?)?;
        writer.write(tables.read::<RunRow>()?)?;
        writer.write(tables.read::<PaperRow>()?)?;
    }
    Ok(())
}

/// As `blanked`, but sparing rulings' ids and files' hashes, which hold long runs of digits.
fn blanked_if_prose(text: &str) -> String {
    let (mut spared, mut read_to) = (String::new(), 0);
    for id in regex!(r"\b[0-9]{15}_\S+|\b[0-9a-f]{64}\b").find_iter(text) {
        spared += &(blanked(&text[read_to..id.start()]) + id.as_str());
        read_to = id.end();
    }
    spared + &blanked(&text[read_to..])
}

/// What rebuilds the tables: the manifest, the files of `pipelines/` that a build reads, and on request the documents
/// that their sites replace. A ruling's own file is never among them, as it holds court staff's logins.
/// Gives the number of documents that are neither included nor to be fetched.
pub fn write_recipe(workspace: &Workspace, tables: &Tables, settings: &Settings, output: &Output) -> Result<usize> {
    let documents: Vec<DocumentRow> = tables.read()?;
    let kind = |hash: &str| {
        documents.binary_search_by(|row| row.sha256.as_str().cmp(hash)).ok().and_then(|at| documents[at].kind)
    };
    output.write(
        "manifest.jsonl",
        manifest_lines(workspace, |hash| kind(hash).is_some_and(|kind| kind != DocumentKind::Benchmark))?,
    )?;
    for name in BUILD_FILES {
        output.write(&format!("pipelines/{name}"), blanked_if_prose(&Source::read(workspace, name)?.text))?;
    }
    let is_source = |hash: &str| {
        settings.has_sources
            && kind(hash).is_some_and(|kind| ![DocumentKind::Ruling, DocumentKind::Benchmark].contains(&kind))
    };
    // Numbered folders keep the order of adding, which decides between two versions of a paper.
    for (number, entry) in (1..).zip(manifest(workspace)?.iter().filter(|entry| is_source(&entry.sha256))) {
        let bytes = read_object(workspace, &entry.sha256)
            .with_context(|| format!("{} is missing or damaged in raw/objects; add it again", entry.name))?;
        let name =
            entry.name.trim_start_matches('.').replace(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it), "_");
        output.write(&format!("sources/{number:05}/{name}"), bytes)?;
    }
    let is_needed = |row: &&DocumentRow| row.kind.is_some_and(|kind| kind != DocumentKind::Benchmark);
    let unreachable =
        documents.iter().filter(is_needed).filter(|row| row.url.is_none() && !is_source(&row.sha256)).count();
    if unreachable > 0 {
        let count = counted(unreachable, "document");
        tracing::warn!(
            "others cannot rebuild all of it: it lacks {count} that came from a file and not from an address"
        );
    }
    Ok(unreachable)
}
