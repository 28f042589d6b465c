//! The part of a release from which others rebuild its tables.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::ExportSettings;
use super::content::blanked_except_ids;
use crate::config::calibration::CALIBRATION_FILE;
use crate::config::{BUILD_FILES, ConfigFile};
use crate::store::documents::{manifest, manifest_lines, read_object};
use crate::store::line;
use crate::store::reviews::{ReviewerKind, Reviews, StoredReview};
use crate::tables::dataset::{DocumentKind, DocumentRow};
use crate::tables::publish::Tables;
use crate::text::display::counted;
use crate::workspace::Workspace;
use crate::workspace::output::Output;

/// It has the place that it takes in a workspace.
pub const REVIEWS_FILE: &str = "raw/reviews/release.jsonl";
/// Windows refuses these in a file's name.
const FORBIDDEN_IN_FILE_NAMES: &str = r#"/\:*?"<>|"#;

/// Writes the manifest, the files of `pipelines/` that a build reads, and on request the documents that their sites
/// replace. Returns the number of documents that are neither included nor to be fetched.
pub fn write(workspace: &Workspace, tables: &Tables, settings: &ExportSettings, output: &Output) -> Result<usize> {
    let documents: Vec<DocumentRow> = tables.read()?;
    let manifest_text =
        manifest_lines(workspace, |hash| with_hash(&documents, hash).is_some_and(is_needed_to_rebuild))?;
    output.write("manifest.jsonl", manifest_text)?;
    // `verify` on a release takes its confidences from the calibration.
    for name in BUILD_FILES.into_iter().chain([CALIBRATION_FILE]) {
        let source = ConfigFile::read(workspace, name)?;
        output.write(&format!("pipelines/{name}"), blanked_except_ids(&source.text))?;
    }
    write_sources(workspace, &documents, settings, output)?;
    write_reviews(workspace, output)?;

    let is_unreachable = |document: &&DocumentRow| {
        is_needed_to_rebuild(document) && document.url.is_none() && !is_included(document, settings)
    };
    let unreachable_documents = documents.iter().filter(is_unreachable).count();
    if unreachable_documents > 0 {
        let count = counted(unreachable_documents, "document");
        let remedy =
            if settings.has_sources { "rulings' files are never added" } else { "--with-sources adds all but rulings" };
        tracing::warn!(
            "others cannot rebuild all of it: it lacks {count} that came from a file and not from an address; {remedy}"
        );
    }
    Ok(unreachable_documents)
}

/// The verdicts decide tiers, so a rebuild needs them. People are numbered and not named, and no quote goes out.
fn write_reviews(workspace: &Workspace, output: &Output) -> Result<()> {
    let mut numbers_by_person = HashMap::new();
    let mut released = Vec::new();
    for review in Reviews::read(workspace)?.iter() {
        let mut review = StoredReview { quotes: Vec::new(), ..review.clone() };
        if review.reviewer_kind == ReviewerKind::Person {
            let next_number = numbers_by_person.len() + 1;
            review.reviewer = format!("person {}", numbers_by_person.entry(review.reviewer).or_insert(next_number));
        }
        released.push(review);
    }
    if released.is_empty() { Ok(()) } else { output.write(REVIEWS_FILE, line::encode(&released)?) }
}

/// Copies the included documents to `sources/`. Numbered folders keep the order in which they were added, which
/// decides between two versions of a paper.
fn write_sources(
    workspace: &Workspace,
    documents: &[DocumentRow],
    settings: &ExportSettings,
    output: &Output,
) -> Result<()> {
    let mut folder_number = 0;
    for entry in manifest(workspace)? {
        if !with_hash(documents, &entry.sha256).is_some_and(|document| is_included(document, settings)) {
            continue;
        }
        let bytes = read_object(workspace, &entry.sha256)
            .with_context(|| format!("{} is missing or damaged in raw/objects; add it again", entry.name))?;
        folder_number += 1;
        output.write(&format!("sources/{folder_number:05}/{}", safe_file_name(&entry.name)), bytes)?;
    }
    Ok(())
}

/// Finds a document among the rows of `documents`, which are sorted by hash.
fn with_hash<'a>(documents: &'a [DocumentRow], hash: &str) -> Option<&'a DocumentRow> {
    let position = documents.binary_search_by(|document| document.sha256.as_str().cmp(hash)).ok()?;
    Some(&documents[position])
}

fn is_needed_to_rebuild(document: &DocumentRow) -> bool {
    document.kind.is_some_and(DocumentKind::may_be_released)
}

/// Whether the document's own file goes into the release. A ruling's never does, as it holds court staff's logins.
fn is_included(document: &DocumentRow, settings: &ExportSettings) -> bool {
    settings.has_sources && is_needed_to_rebuild(document) && document.kind != Some(DocumentKind::Ruling)
}

/// A name that is not hidden, leads to no other folder, and is allowed in any file system.
fn safe_file_name(name: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || FORBIDDEN_IN_FILE_NAMES.contains(character);
    name.trim_start_matches('.').replace(is_forbidden, "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sources_name_stays_within_its_folder() {
        assert_eq!(safe_file_name("../klucz: 2099?.pdf"), "_klucz_ 2099_.pdf");
        assert_eq!(safe_file_name("zestaw pytań.pdf"), "zestaw pytań.pdf");
    }
}
