//! `withdraw`: removes a ruling or a document from the workspace. This is the one exception to `raw/` only growing.

use anyhow::{Context, Result, bail, ensure};
use chrono::Utc;
use serde_json::Value;

use super::building::build;
use crate::config::masks::remove_entries;
use crate::law::ruling::{RulingId, RulingOrigin};
use crate::read::stored::format_of;
use crate::store::documents::{DocumentWriter, Provenance, StoredDocument, manifest, object_path, read_object};
use crate::store::juddges::JuddgesFile;
use crate::store::lock::WriteLock;
use crate::store::withdrawals::{self, Withdrawal, Withdrawals, WithdrawnRuling};
use crate::store::{inventory, replies, reviews, saos};
use crate::tables::publish::{Publication, TableSet};
use crate::text::display::counted;
use crate::text::file_format::FileFormat;
use crate::text::{decode, json, sha256};
use crate::workspace::{Workspace, remove_if_there};

/// How much was removed from `raw/`.
struct Removed {
    documents: usize,
    replies: usize,
}

/// What an id stands for.
struct Target {
    /// One ruling under each id that it has. None, for a document.
    rulings: Vec<WithdrawnRuling>,
    documents: Vec<String>,
    /// The labels of the files that name the ruling and are too damaged to be stored again without it.
    damaged_dumps: Vec<String>,
}

/// `id` is a ruling's id or address, or a document's name or hash.
pub fn withdraw(workspace: &Workspace, id: &str, reason: Option<String>) -> Result<()> {
    let removed = note_and_remove(workspace, id, reason)?;
    tracing::info!(
        "withdrew {} and {}; any scores and processed/report were removed, and `aplikant score` makes them again",
        counted(removed.documents, "document"),
        counted(removed.replies, "reply")
    );
    let withdrawals = Withdrawals::read(workspace)?;
    if let Err(error) = remove_entries(workspace, |ruling| withdrawals.has_ruling(&RulingId::typed(ruling))) {
        tracing::warn!("masks.toml may still quote the ruling: {error:#}");
    }
    // The withdrawal is complete, whatever keeps the other documents from being built.
    if let Err(error) = build(workspace) {
        tracing::warn!("the tables could not be built again: {error:#}");
    }
    Ok(())
}

/// Reads neither the tables nor `pipelines/`, so it works where a build does not.
///
/// The note is written before anything is removed, and every reader obeys it. A withdrawal that
/// fails half way therefore holds, and running it again completes it.
fn note_and_remove(workspace: &Workspace, id: &str, reason: Option<String>) -> Result<Removed> {
    let publication = Publication::begin(workspace)?;
    let lock = WriteLock::exclusive(workspace)?;
    let entries = manifest(workspace)?;
    let mut withdrawals = Withdrawals::read(workspace)?;
    let Target { rulings, documents, damaged_dumps } = find_target(workspace, id, &entries, &withdrawals)?;
    let note = Withdrawal { ruling: None, documents, reason, withdrawn_at: Utc::now() };
    let mut notes: Vec<Withdrawal> =
        rulings.into_iter().map(|it| Withdrawal { ruling: Some(it), ..note.clone() }).collect();
    if notes.is_empty() {
        withdrawals.insert(note.clone());
        notes.push(note);
    } else {
        notes.iter().for_each(|note| withdrawals.insert(note.clone()));
        let holders = entries.iter().filter(|entry| note.documents.contains(&entry.sha256));
        store_other_rulings(workspace, &lock, holders, &withdrawals)?;
    }
    withdrawals::record(workspace, &lock, &notes)?;

    let removed = remove_all(workspace, &lock, &publication, &entries, &withdrawals)
        .context("the withdrawal is noted but not complete; run the same command again")?;
    ensure!(
        damaged_dumps.is_empty(),
        "the ruling is withdrawn, but files that cannot be read still name it; withdraw them too: {}",
        damaged_dumps.join(", ")
    );
    Ok(removed)
}

fn find_target(
    workspace: &Workspace,
    id: &str,
    entries: &[StoredDocument],
    withdrawals: &Withdrawals,
) -> Result<Target> {
    let sites_id = RulingId::find_in(id);
    if sites_id.as_ref().is_none_or(|id| id.portal().is_none()) {
        let named: Vec<&StoredDocument> = entries.iter().filter(|entry| entry.is_called(id)).collect();
        if let [only] = named[..] {
            return Ok(Target { rulings: Vec::new(), documents: vec![only.sha256.clone()], damaged_dumps: Vec::new() });
        }
        if !named.is_empty() {
            let labels: Vec<String> = named.iter().map(|entry| entry.label()).collect();
            bail!("several documents are called `{id}`; give one's hash: {}", labels.join(", "));
        }
    }

    let ruling_id = id_in_tables(workspace, entries, RulingId::typed(id));
    // A file that came under the ruling's id goes with it, even if it cannot be read.
    let came_under_id = |entry: &&StoredDocument| entry.ruling_ids().any(|own| own.as_str() == ruling_id.as_str());
    let mut documents: Vec<String> = entries.iter().filter(came_under_id).map(|entry| entry.sha256.clone()).collect();
    let rulings = if let Some((row, ids)) = crate::dataset::find_ruling(workspace, entries, &ruling_id)? {
        documents.extend(row.documents);
        ids.into_iter().map(|id| WithdrawnRuling { id, signature: row.signature.clone(), date: row.date }).collect()
    } else if let Some(noted) = withdrawals.ruling(&ruling_id) {
        vec![noted.clone()]
    } else if sites_id.is_some() {
        // A ruling can be barred before it is ever fetched.
        vec![WithdrawnRuling { id: ruling_id, signature: None, date: None }]
    } else {
        bail!("`{id}` is neither a ruling's id nor a stored document's name or hash");
    };
    let ids: Vec<RulingId> = rulings.iter().map(|ruling| ruling.id.clone()).collect();
    let mut target = Target { rulings, documents, damaged_dumps: Vec::new() };
    // A dump may hold a ruling that no build could read, such as one that is too long.
    for entry in entries.iter().filter(|entry| !entry.is_withdrawn) {
        match format_of(workspace, entry) {
            Some(FileFormat::Parquet) => target.look_into_rows(workspace, entry, &ids),
            Some(format) if format.is_text() => target.look_into_dump(workspace, entry, &ids),
            _ => {}
        }
    }
    target.documents.sort();
    target.documents.dedup();
    Ok(target)
}

/// SAOS numbers the common courts' rulings too, but we know those by the portal's id.
fn id_in_tables(workspace: &Workspace, entries: &[StoredDocument], id: RulingId) -> RulingId {
    if !matches!(id.origin(), RulingOrigin::Saos(_)) {
        return id;
    }
    let texts = entries.iter().filter(|entry| format_of(workspace, entry).is_some_and(|format| format.is_text()));
    for entry in texts {
        if let Ok(pages) = pages_naming(workspace, entry, std::slice::from_ref(&id))
            && let Some(judgment) = pages.iter().flat_map(saos::judgments).find(|it| saos::saos_id_of(it) == id)
        {
            return saos::id_of(judgment);
        }
    }
    id
}

/// The pages of a dump of SAOS. There are none if the document is no JSON, or names none of the rulings.
fn pages_naming(workspace: &Workspace, entry: &StoredDocument, ids: &[RulingId]) -> serde_json::Result<Vec<Value>> {
    let bytes = read_object(workspace, &entry.sha256).unwrap_or_default();
    let text = decode(&bytes).unwrap_or_default();
    if !text.trim_start().starts_with(['{', '[']) || !ids.iter().any(|id| is_named_in_json(id, &text)) {
        return Ok(Vec::new());
    }
    json::values_in(&text)
}

impl Target {
    fn look_into_dump(&mut self, workspace: &Workspace, entry: &StoredDocument, ids: &[RulingId]) {
        match pages_naming(workspace, entry, ids) {
            Ok(pages)
                if pages.iter().flat_map(saos::judgments).any(|judgment| ids.contains(&saos::id_of(judgment))) =>
            {
                self.documents.push(entry.sha256.clone());
            }
            Err(_) if !self.documents.contains(&entry.sha256) => self.damaged_dumps.push(entry.label()),
            _ => {}
        }
    }

    fn look_into_rows(&mut self, workspace: &Workspace, entry: &StoredDocument, ids: &[RulingId]) {
        // A file that does not open gives no ruling to any table, and `check` names it.
        let Ok(file) = JuddgesFile::open(&object_path(workspace, &entry.sha256)) else { return };
        match file.rows_of(|id| ids.contains(id)) {
            Ok(rows) if rows.is_empty() => {}
            Ok(_) => self.documents.push(entry.sha256.clone()),
            Err(_) => self.damaged_dumps.push(entry.label()),
        }
    }
}

/// SAOS writes its own id as a bare number.
fn is_named_in_json(id: &RulingId, json: &str) -> bool {
    let RulingOrigin::Saos(number) = id.origin() else { return json.contains(id.as_str()) };
    json.match_indices(number).any(|(start, _)| {
        let is_whole = !json[start + number.len()..].starts_with(|it: char| it.is_ascii_digit());
        is_whole && json[..start].trim_end().trim_end_matches(':').trim_end().ends_with("\"id\"")
    })
}

/// Stores each dump that holds a withdrawn ruling again without it.
fn store_other_rulings<'a>(
    workspace: &Workspace,
    lock: &WriteLock,
    holders: impl Iterator<Item = &'a StoredDocument>,
    withdrawals: &Withdrawals,
) -> Result<()> {
    let mut writer = DocumentWriter::open(workspace)?;
    for entry in holders {
        if format_of(workspace, entry) == Some(FileFormat::Parquet) {
            let file = JuddgesFile::open(&object_path(workspace, &entry.sha256)).with_context(|| entry.label())?;
            let stored = withdrawals
                .rows_in(&file)
                .and_then(|unwanted| writer.store_rows_except(lock, Provenance::file(&entry.name), &file, &unwanted));
            stored.with_context(|| {
                format!("cannot store {} again without the ruling; nothing is withdrawn", entry.label())
            })?;
        } else if let Some(bytes) = read_object(workspace, &entry.sha256)
            && let Some(rest) = withdrawals.purge(&bytes)
            && sha256(&rest) != entry.sha256
        {
            writer.store_under(lock, Provenance::file(&entry.name), &rest)?;
        }
    }
    Ok(())
}

/// Removes all that any note names, and all that was made from it.
fn remove_all(
    workspace: &Workspace,
    lock: &WriteLock,
    publication: &Publication,
    entries: &[StoredDocument],
    withdrawals: &Withdrawals,
) -> Result<Removed> {
    publication.remove(TableSet::Results)?;
    // Tables that came without their documents could not be built again.
    if !entries.is_empty() {
        publication.remove(TableSet::Dataset)?;
    }
    let report = workspace.report();
    if report.exists() {
        std::fs::remove_dir_all(&report).with_context(|| format!("cannot remove {}", report.display()))?;
    }
    let mut documents = 0;
    for entry in entries.iter().filter(|entry| withdrawals.has_document(&entry.sha256)) {
        crate::dataset::forget(workspace, entry)?;
        if remove_if_there(&object_path(workspace, &entry.sha256))? {
            documents += 1;
        }
    }
    // A reply to an item made of a ruling may repeat its words, and so may a review.
    let replies = withdrawals.remove_from_log(lock, &replies::folder(workspace))?;
    withdrawals.remove_from_log(lock, &reviews::folder(workspace))?;
    inventory::note_withdrawal(workspace)?;
    Ok(Removed { documents, replies })
}
