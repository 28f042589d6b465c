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

/// What adding one file does to the stored documents.
#[derive(Default)]
pub struct Replacement {
    /// The documents that go out of use.
    pub retired: Vec<StoredDocument>,
    /// Whether the file itself was replaced, and comes back into use.
    pub is_return: bool,
    /// What the maintainer may not expect: a paper that is lost, or a namesake that stays.
    pub warnings: Vec<String>,
}

impl Replacement {
    /// The hashes that the manifest lists as replaced. A file that returns beside its copy replaces only itself.
    pub fn hashes(&self, bytes: &[u8]) -> Vec<String> {
        if self.is_return && self.retired.is_empty() {
            return vec![sha256(bytes)];
        }
        self.retired.iter().map(|entry| entry.sha256.clone()).collect()
    }
}

/// What a file replaces. It is an error if the file cannot be used, or is new and would replace nothing.
pub fn find(workspace: &Workspace, replaced: &Replaced, name: &str, bytes: &[u8]) -> Result<Replacement> {
    let holdings = match holdings_of(bytes)? {
        Holdings::Read(holdings) => holdings,
        Holdings::Unreadable(rejection) => bail!("it is not added: {}", rejection.message),
    };
    ensure!(!holdings.contains(&Holding::Other), "only a sheet, a key or own questions can replace a document");

    let own_hash = sha256(bytes);
    let mut others = manifest(workspace)?;
    others.retain(|entry| !entry.is_withdrawn);
    let own_entry = others.extract_if(.., |entry| entry.sha256 == own_hash).next();
    let is_return = own_entry.as_ref().is_some_and(StoredDocument::is_replaced);
    let copy = AddedCopy { workspace, name, own_hash, holdings, own_entry, others };
    let replacement = match replaced {
        Replaced::Namesakes => copy.in_place_of_namesakes()?,
        Replaced::Named(reference) => copy.in_place_of(reference)?,
    };
    Ok(Replacement { is_return, ..replacement })
}

/// The file that is being added, and the documents that it may replace.
struct AddedCopy<'a> {
    workspace: &'a Workspace,
    name: &'a str,
    own_hash: String,
    holdings: BTreeSet<Holding>,
    /// `None` unless the file is stored already.
    own_entry: Option<StoredDocument>,
    others: Vec<StoredDocument>,
}

impl AddedCopy<'_> {
    /// Every year's key may be called `klucz.xlsx`, so a namesake that may be another exam's is not replaced.
    fn in_place_of_namesakes(&self) -> Result<Replacement> {
        let mut replacement = self.in_place_of_successor()?;
        let mut namesakes: Vec<_> = self.in_use().filter(|entry| are_namesakes(&entry.name, self.name)).collect();
        // A command that is given twice must not take the namesake that it left the first time.
        let has_place = self.own_entry.as_ref().is_some_and(|own| own.replaces_any() || own.is_replaced());
        let is_only_candidate = namesakes.len() == 1 && !has_place;
        namesakes.retain(|entry| !self.is_successor(entry));

        let mut refusals = Vec::new();
        for entry in namesakes {
            match stored_holdings(self.workspace, entry)? {
                Holdings::Read(held) if held.is_subset(&self.holdings) => replacement.retired.push(entry.clone()),
                Holdings::Read(held) => {
                    let cause = format!("is {}, and this one is {}", listed(&held), listed(&self.holdings));
                    refusals.push(why_kept(entry, &cause));
                }
                Holdings::Unreadable(_) if is_only_candidate => replacement.retired.push(entry.clone()),
                Holdings::Unreadable(_) => {
                    replacement.warnings.push(why_kept(entry, "cannot be read, and stays as it may be another exam's"));
                }
            }
        }
        if replacement.retired.is_empty() && self.own_entry.is_none() {
            refusals.append(&mut replacement.warnings);
            ensure!(!refusals.is_empty(), "no stored document has its name; `--in-place-of NAME` gives another");
            bail!(refusals.join("; "));
        }
        Ok(replacement)
    }

    /// A file that was replaced takes its place back. If the two have no paper in common, both are used.
    fn in_place_of_successor(&self) -> Result<Replacement> {
        let Some(successor) = self.in_use().find(|entry| self.is_successor(entry)) else {
            return Ok(Replacement::default());
        };
        Ok(match stored_holdings(self.workspace, successor)? {
            Holdings::Read(held) if held.is_disjoint(&self.holdings) => Replacement::default(),
            holdings => self.retiring(successor, &holdings),
        })
    }

    fn in_place_of(&self, reference: &str) -> Result<Replacement> {
        let called: Vec<_> = self.in_use().filter(|entry| entry.is_called(reference)).collect();
        let entry = match called[..] {
            [entry] => entry,
            [] if self.has_replaced(reference) => return Ok(Replacement::default()),
            [] => bail!("no other document in use is called `{reference}`"),
            _ => {
                let labels: Vec<String> = called.iter().map(|entry| entry.label()).collect();
                bail!("several documents are called `{reference}`; give one's hash: {}", labels.join(", "));
            }
        };
        let holdings = stored_holdings(self.workspace, entry)?;
        let is_other = matches!(&holdings, Holdings::Read(held) if held.contains(&Holding::Other));
        ensure!(!is_other, "{} is {}; `aplikant withdraw` removes it", entry.label(), Holding::Other);
        Ok(self.retiring(entry, &holdings))
    }

    /// Replaces one document, with a warning if it holds what this file does not.
    fn retiring(&self, entry: &StoredDocument, holdings: &Holdings) -> Replacement {
        let mut warnings = Vec::new();
        if let Holdings::Read(held) = holdings
            && !held.is_subset(&self.holdings)
        {
            warnings.push(format!(
                "the replaced {} is {}, and this file is not; to bring it back, add it again with --replace",
                entry.label(),
                listed(held.difference(&self.holdings))
            ));
        }
        Replacement { retired: vec![entry.clone()], warnings, ..Replacement::default() }
    }

    fn in_use(&self) -> impl Iterator<Item = &StoredDocument> {
        self.others.iter().filter(|entry| entry.is_in_use())
    }

    /// Whether this file was replaced, and `entry` now has its place.
    fn is_successor(&self, entry: &StoredDocument) -> bool {
        self.own_entry.as_ref().is_some_and(|own| own.replaced_by.as_ref() == Some(&entry.sha256))
    }

    fn has_replaced(&self, reference: &str) -> bool {
        self.others.iter().any(|entry| entry.is_called(reference) && entry.replaced_by.as_ref() == Some(&self.own_hash))
    }
}

fn why_kept(entry: &StoredDocument, cause: &str) -> String {
    format!("the stored {} {cause}; to replace it anyway, use --in-place-of {}", entry.name, entry.short_hash())
}

fn listed<'a>(holdings: impl IntoIterator<Item = &'a Holding>) -> String {
    holdings.into_iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ")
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

/// The tables and the replaced documents that were stored before this command.
pub struct EarlierFiles(Vec<StoredDocument>);

impl EarlierFiles {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut entries = manifest(workspace)?;
        entries.retain(|entry| !entry.is_withdrawn && (entry.is_replaced() || table_name(&entry.name).is_some()));
        Ok(Self(entries))
    }

    /// Tells of `--replace` where a file that is added without it looks like a corrected copy, or like a return to an old one.
    pub fn tell_of_replacing(&self, path: &Path, name: &str, bytes: &[u8]) {
        // The length spares hashing most files.
        let own_entry = self.0.iter().find(|entry| entry.bytes == bytes.len() as u64 && entry.sha256 == sha256(bytes));
        let namesake = self.0.iter().rfind(|entry| entry.is_in_use() && are_namesakes(&entry.name, name));
        let path = path.display();
        match (own_entry, namesake) {
            (Some(own), _) if own.is_replaced() => tracing::info!("{path}: it was replaced; --replace brings it back"),
            (None, Some(namesake)) => {
                tracing::info!("{path}: if it corrects {}, add it with --replace", namesake.label())
            }
            _ => {}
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
