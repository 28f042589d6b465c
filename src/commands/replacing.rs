//! `add --replace`: which stored documents a corrected copy takes the place of.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::read::holdings::{Holding, Holdings, holdings_of};
use crate::read::rejection::Rejection;
use crate::store::documents::{LOST, StoredDocument, manifest, object_path, read_object};
use crate::text::file_format::FileFormat;
use crate::text::sha256;
use crate::workspace::Workspace;

/// A table keeps its name when it is saved in another of these forms.
const TABLE_EXTENSIONS: [&str; 6] = ["csv", "tsv", "xlsx", "xls", "xlsb", "ods"];

/// What the added files replace.
#[derive(Debug, Clone)]
pub enum Replaced {
    /// The earlier copies that have their names.
    Namesakes,
    /// The document with this name or hash.
    Named(String),
}

/// The stored documents that a file replaces. It is an error if the file cannot be used or would replace none,
/// unless it has done so before.
pub fn find(workspace: &Workspace, replaced: &Replaced, name: &str, bytes: &[u8]) -> Result<Vec<StoredDocument>> {
    let own_holdings = match holdings_of(bytes)? {
        Holdings::Read(holdings) => holdings,
        Holdings::Unreadable(rejection) => bail!("{}", rejection.message),
    };
    ensure!(!own_holdings.contains(&Holding::Other), "only a sheet, a key or own questions can replace a document");

    let own_hash = sha256(bytes);
    let mut in_use = manifest(workspace)?;
    in_use.retain(StoredDocument::is_in_use);
    let own_entry = in_use.extract_if(.., |entry| entry.sha256 == own_hash).next();
    match replaced {
        Replaced::Namesakes => {
            in_use.retain(|entry| are_namesakes(&entry.name, name));
            earlier_copies(workspace, in_use, &own_holdings, own_entry.is_some())
        }
        Replaced::Named(reference) => {
            in_use.retain(|entry| entry.is_called(reference));
            let is_done = in_use.is_empty() && own_entry.is_some_and(|entry| entry.replaces_any());
            if is_done { Ok(in_use) } else { the_one_called(workspace, in_use, reference) }
        }
    }
}

/// Every year's key may be called `klucz.xlsx`, so a namesake that holds what the copy lacks is not replaced.
fn earlier_copies(
    workspace: &Workspace,
    namesakes: Vec<StoredDocument>,
    own_holdings: &BTreeSet<Holding>,
    is_stored: bool,
) -> Result<Vec<StoredDocument>> {
    let mut copies = Vec::new();
    let mut others = Vec::new();
    for entry in namesakes {
        let lacking = match stored_holdings(workspace, &entry)? {
            Holdings::Read(holdings) => holdings.into_iter().find(|holding| !own_holdings.contains(holding)),
            Holdings::Unreadable(_) => None,
        };
        match lacking {
            Some(holding) => others.push(format!("{} holds {holding}", entry.label())),
            None => copies.push(entry),
        }
    }
    if copies.is_empty() && !is_stored {
        ensure!(!others.is_empty(), "no stored document has its name; `--in-place-of NAME` gives another");
        bail!("{}, which this file does not; `--in-place-of HASH` replaces it all the same", others.join(" and "));
    }
    Ok(copies)
}

fn the_one_called(workspace: &Workspace, called: Vec<StoredDocument>, reference: &str) -> Result<Vec<StoredDocument>> {
    let [entry] = &called[..] else {
        ensure!(!called.is_empty(), "no other document in use is called `{reference}`");
        let labels: Vec<String> = called.iter().map(StoredDocument::label).collect();
        bail!("several documents are called `{reference}`; give one's hash: {}", labels.join(", "));
    };
    let is_other = matches!(stored_holdings(workspace, entry)?, Holdings::Read(held) if held.contains(&Holding::Other));
    ensure!(!is_other, "{} holds {}; `aplikant withdraw` removes it", entry.label(), Holding::Other);
    Ok(called)
}

fn stored_holdings(workspace: &Workspace, entry: &StoredDocument) -> Result<Holdings> {
    // A file of rulings in Parquet may be too large to hold.
    if FileFormat::of_file(&object_path(workspace, &entry.sha256)).is_ok_and(|format| format == FileFormat::Parquet) {
        return Ok(Holdings::Read(BTreeSet::from([Holding::Other])));
    }
    match read_object(workspace, &entry.sha256) {
        Some(bytes) => holdings_of(&bytes),
        None => Ok(Holdings::Unreadable(Rejection::unreadable(LOST))),
    }
}

/// The tables that were stored before this command.
pub struct EarlierTables(Vec<StoredDocument>);

impl EarlierTables {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut entries = manifest(workspace)?;
        entries.retain(|entry| !entry.is_withdrawn && table_name(&entry.name).is_some());
        Ok(Self(entries))
    }

    /// Tells of `--replace` where a file that is added without it looks like a corrected copy, or like a return to an old one.
    pub fn tell_of_namesake(&self, path: &Path, name: &str, bytes: &[u8]) {
        let mut namesakes = self.0.iter().filter(|entry| entry.is_in_use() && are_namesakes(&entry.name, name));
        let Some(namesake) = namesakes.next_back() else { return };
        let own_hash = sha256(bytes);
        let path = path.display();
        match self.0.iter().find(|entry| entry.sha256 == own_hash) {
            None => tracing::info!("{path}: if it corrects {}, add it with --replace", namesake.label()),
            Some(own) if own.is_replaced => tracing::info!("{path}: it was replaced; --replace brings it back"),
            Some(_) => {}
        }
    }
}

/// A table's name in lower case and without its extension; `None` for any other file.
fn table_name(file_name: &str) -> Option<String> {
    let file_name = file_name.to_lowercase();
    let (stem, extension) = file_name.rsplit_once('.')?;
    TABLE_EXTENSIONS.contains(&extension).then(|| stem.to_owned())
}

fn are_namesakes(first: &str, second: &str) -> bool {
    match (table_name(first), table_name(second)) {
        (Some(first), Some(second)) => first == second,
        _ => first.to_lowercase() == second.to_lowercase(),
    }
}
