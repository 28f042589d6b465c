//! Removes a ruling or a document from the workspace. This is the one exception to `raw/` only growing.

use anyhow::{Context, Result, bail};
use chrono::Utc;

use crate::law::ruling::PortalId;
use crate::store::documents::{DocumentWriter, Entry, Provenance, manifest, object_path, read_object};
use crate::store::replies;
use crate::store::withdrawals::{self, Withdrawal, WithdrawnRuling};
use crate::tables::publish::Publication;
use crate::text::sha256;
use crate::workspace::Workspace;

#[derive(Debug)]
pub struct Withdrawn {
    pub documents: usize,
    pub replies: usize,
}

/// `id` is a ruling's id or address, or a document's name or hash. The note is written before
/// anything is removed, so running a killed withdrawal again completes it.
pub fn withdraw(workspace: &Workspace, id: &str, reason: Option<String>) -> Result<Withdrawn> {
    let publication = Publication::begin(workspace)?;
    let entries = manifest(workspace)?;
    let named: Vec<&Entry> = entries.iter().filter(|entry| entry.is_called(id)).collect();
    let ruling_id = PortalId::find_in(id).map_or_else(|| id.trim().to_owned(), |id| id.to_string());
    let row = publication.current().ruling(&ruling_id)?;
    let (ruling, hashes) = match (row, &named[..]) {
        (Some(row), _) => {
            (Some(WithdrawnRuling { id: row.id, signature: row.signature, date: row.date }), row.documents)
        }
        // A ruling can be barred before it is ever fetched.
        (None, _) if PortalId::find_in(id).is_some() => {
            (Some(WithdrawnRuling { id: ruling_id, signature: None, date: None }), Vec::new())
        }
        (None, [only]) => (None, vec![only.sha256.clone()]),
        (None, []) => bail!("`{id}` is neither a ruling's id nor a stored document's name or hash"),
        (None, several) => bail!(
            "several documents are called `{id}`; give one's hash: {}",
            several.iter().map(|it| it.label()).collect::<Vec<_>>().join(", ")
        ),
    };
    let withdrawal = Withdrawal { ruling, documents: hashes, reason, withdrawn_at: Utc::now() };

    // The other rulings of a dump are stored again without this one.
    let mut documents = DocumentWriter::open(workspace)?;
    documents.withdrawals.insert(withdrawal.clone());
    for entry in
        entries.iter().filter(|entry| withdrawal.documents.contains(&entry.sha256) && withdrawal.ruling.is_some())
    {
        if let Some(bytes) = read_object(workspace, &entry.sha256)
            && let Some(rest) = documents.withdrawals.purge(&bytes).filter(|rest| sha256(rest) != entry.sha256)
        {
            documents.store(Provenance::file(&entry.name), &rest)?;
        }
    }
    withdrawals::record(workspace, &withdrawal)?;

    let mut removed = 0;
    for entry in entries.iter().filter(|entry| documents.withdrawals.has_document(&entry.sha256)) {
        let path = object_path(workspace, &entry.sha256);
        if path.exists() {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            removed += 1;
        }
    }
    // A reply to an item made of a ruling may repeat its words.
    let replies = replies::remove(workspace, |item_id| documents.withdrawals.has_item(item_id))?;
    publication.remove_results()?;
    if workspace.report().exists() {
        std::fs::remove_dir_all(workspace.report()).context("cannot remove the report")?;
    }
    Ok(Withdrawn { documents: removed, replies })
}
