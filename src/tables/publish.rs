//! Puts tables in place so that a killed command leaves each one whole, and the next command
//! can tell whether they belong together.
//!
//! Tables are written aside and renamed one by one; a listing of their hashes is written last.
//! A writer holds the folder's lock alone, and readers share it. No table is read before its hash is checked.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::FORMAT;
use super::declare::Table;
use super::parquet::{self, ParquetWriter};
use super::results::Profile;
use crate::text::{sha256, sha256_of_stream};
use crate::workspace::read_log::PipelineReads;
use crate::workspace::{Access, LOCK_FILE, Workspace, create_folder, lock_folder, remove_if_there, write_whole};

const STAGING: &str = ".staging";

/// Tables that are published together.
#[derive(Debug, Clone, Copy)]
pub enum TableSet {
    Dataset,
    Results,
}

impl TableSet {
    /// The command that makes these tables.
    pub fn command(self) -> &'static str {
        match self {
            Self::Dataset => "aplikant build",
            Self::Results => "aplikant score",
        }
    }

    fn file_name(self) -> &'static str {
        match self {
            Self::Dataset => "dataset.json",
            Self::Results => "results.json",
        }
    }
}

/// `dataset.json` or `results.json`: the tables of a set, and what they were made from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listing {
    pub format: u32,
    /// For the data set, a hash of its inputs. For results, the `id` of the data set.
    pub made_from: String,
    /// A hash of the program that wrote them.
    #[serde(default)]
    program: String,
    /// False if the same inputs might give more on another try.
    pub is_final: bool,
    /// The hashes of the documents that the data set lacks, as their files were missing or damaged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_documents: Vec<String>,
    /// The SHA-256 of each table's file.
    pub tables: BTreeMap<String, String>,
    /// For results, what else they were made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
}

/// What results were made from, beside the data set. The first three are hashes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scoring {
    pub program: String,
    pub replies: String,
    pub pipelines: String,
    /// The files of `pipelines/` that the tasks were loaded from.
    #[serde(default)]
    pub read_by_tasks: PipelineReads,
    pub profile: Profile,
    /// Whether only shared items were scored.
    pub is_common: bool,
    /// A hash of the runs that were set aside, if any were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<String>,
    /// The sentence that names them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside_notice: Option<String>,
}

impl Listing {
    /// `None` if the set was never published in this folder.
    pub fn read(folder: &Path, set: TableSet) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(set.file_name())).ok()?).ok()
    }

    /// A hash of all its tables' content.
    pub fn id(&self) -> String {
        sha256(self.tables.values().map(String::as_str).collect::<String>())
    }
}

/// `processed/`, locked for as long as this lives, or the `data/` of a release.
pub struct Tables {
    folder: PathBuf,
    /// A release has no listing of its own, so its checksums stand in for that of the data set.
    release_listing: Option<Listing>,
    /// The tables whose files were found to be those listed.
    sound: Mutex<HashSet<String>>,
    _lock: Option<File>,
}

impl Tables {
    /// Whether a data set was ever published. This makes no folder and takes no lock.
    pub fn exist(workspace: &Workspace) -> bool {
        workspace.processed().join(TableSet::Dataset.file_name()).exists()
    }

    pub fn open(workspace: &Workspace) -> Result<Self> {
        Self::lock(workspace, Access::Shared)
    }

    fn lock(workspace: &Workspace, access: Access) -> Result<Self> {
        let folder = workspace.processed();
        Ok(Self { _lock: Some(lock_folder(&folder, access)?), folder, release_listing: None, sound: Mutex::default() })
    }

    /// As `open`, but it makes no file. It takes the lock only if an earlier command has left one.
    pub fn open_without_writing(workspace: &Workspace) -> Self {
        let folder = workspace.processed();
        let lock = File::open(folder.join(LOCK_FILE)).ok().filter(|lock| lock.lock_shared().is_ok());
        Self { folder, release_listing: None, sound: Mutex::default(), _lock: lock }
    }

    /// The Parquet files in `folder`, which must have these hashes.
    pub fn of_release(folder: PathBuf, hashes: BTreeMap<String, String>) -> Self {
        let listing = Listing {
            format: FORMAT,
            made_from: String::new(),
            program: String::new(),
            is_final: true,
            lost_documents: Vec::new(),
            tables: hashes,
            scoring: None,
        };
        Self { folder, release_listing: Some(listing), sound: Mutex::default(), _lock: None }
    }

    pub(super) fn path(&self, table: &str) -> PathBuf {
        self.folder.join(format!("{table}.parquet"))
    }

    /// The path of a table that is safe to read. Parquet itself does not notice a flipped bit.
    pub fn sound_path(&self, table: &str) -> Result<PathBuf> {
        let path = self.path(table);
        if let Some(listing) = &self.release_listing
            && (!listing.tables.contains_key(table) || self.is_altered(listing, table))
        {
            bail!("{} is missing or damaged; download or export the release again", path.display());
        }
        for set in [TableSet::Dataset, TableSet::Results] {
            if self.listing(set).is_some_and(|listing| self.is_altered(&listing, table)) {
                bail!("{} is missing or damaged; run `{}`", path.display(), set.command());
            }
        }
        Ok(path)
    }

    /// `None` if the set was never published.
    pub fn listing(&self, set: TableSet) -> Option<Listing> {
        match (&self.release_listing, set) {
            (Some(listing), TableSet::Dataset) => Some(listing.clone()),
            _ => Listing::read(&self.folder, set),
        }
    }

    /// The listed tables whose files are missing or are not those listed.
    pub fn altered<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        listing.tables.keys().map(String::as_str).filter(|table| self.is_altered(listing, table)).collect()
    }

    /// Whether a table is listed, and its file is missing or is another. A sound file is hashed only once.
    pub fn is_altered(&self, listing: &Listing, table: &str) -> bool {
        let Some(hash) = listing.tables.get(table) else { return false };
        let mut sound = self.sound.lock().unwrap_or_else(PoisonError::into_inner);
        if !sound.contains(table) && file_hash(&self.path(table)).is_ok_and(|found| found == *hash) {
            sound.insert(table.to_owned());
        }
        !sound.contains(table)
    }

    pub fn read<T: Table>(&self) -> Result<Vec<T>> {
        parquet::read(&self.sound_path(T::NAME)?, Vec::new())
    }

    /// For a table of the data set that the first release did not write. Its tables give no rows.
    pub fn read_if_listed<T: Table>(&self) -> Result<Vec<T>> {
        if self.is_listed::<T>() { self.read() } else { Ok(Vec::new()) }
    }

    /// Whether the data set has this table.
    pub fn is_listed<T: Table>(&self) -> bool {
        self.listing(TableSet::Dataset).is_some_and(|listing| listing.tables.contains_key(T::NAME))
    }

    /// For a table that may be too large to hold, as `responses` is once a model has looped.
    pub fn for_each_batch<T: Table>(&self, take: impl FnMut(Vec<T>)) -> Result<()> {
        parquet::for_each_batch(&self.sound_path(T::NAME)?, take)
    }
}

pub fn file_hash(path: &Path) -> std::io::Result<String> {
    sha256_of_stream(File::open(path)?)
}

/// Tables on their way into `processed/`, which nothing else can read or write meanwhile.
pub struct Publication {
    tables: Tables,
    staged: BTreeMap<String, String>,
}

impl Publication {
    pub fn begin(workspace: &Workspace) -> Result<Self> {
        let publication = Self { tables: Tables::lock(workspace, Access::Exclusive)?, staged: BTreeMap::new() };
        // What a killed command left; usually there is nothing.
        let _ = std::fs::remove_dir_all(publication.staging());
        Ok(publication)
    }

    /// The tables as they are until this is published.
    pub fn current(&self) -> &Tables {
        &self.tables
    }

    fn staging(&self) -> PathBuf {
        self.tables.folder.join(STAGING)
    }

    /// Writes a table aside, to be published with the others.
    pub fn stage<T: Table>(&mut self, rows: Vec<T>) -> Result<()> {
        let mut writer = self.writer()?;
        writer.write(rows)?;
        self.stage_written(writer)
    }

    /// As `stage`, for rows that come in the order of their keys. It holds only a few at a time.
    pub fn stage_in_order<T: Table>(&mut self, rows: impl Iterator<Item = T>) -> Result<()> {
        let mut writer = self.writer()?;
        let mut rows = rows.peekable();
        while rows.peek().is_some() {
            writer.write(rows.by_ref().take(parquet::ROW_GROUP).collect())?;
        }
        self.stage_written(writer)
    }

    /// Stages a table of the data set that follows from the staged table `Basis` and the program alone.
    /// If those are as they were, the published file is kept and `rows` is not read.
    pub fn stage_derived<Basis: Table, T: Table>(&mut self, rows: impl Iterator<Item = T>) -> Result<()> {
        let Some(hash) = self.hash_if_still_current::<Basis, T>() else { return self.stage_in_order(rows) };
        let published = self.tables.path(T::NAME);
        let staged = self.staging().join(T::NAME);
        let copied =
            std::fs::copy(&published, &staged).and_then(|_| File::options().append(true).open(&staged)?.sync_all());
        copied.with_context(|| format!("cannot write {}", staged.display()))?;
        self.staged.insert(T::NAME.to_owned(), hash);
        Ok(())
    }

    /// The hash of the published table `T`, if it is sound and was made by this program from the same `Basis`.
    fn hash_if_still_current<Basis: Table, T: Table>(&self) -> Option<String> {
        let mut listing = self.tables.listing(TableSet::Dataset)?;
        let has_same_basis = listing.tables.get(Basis::NAME) == self.staged.get(Basis::NAME);
        if listing.program != env!("SOURCE_HASH") || !has_same_basis || self.tables.is_altered(&listing, T::NAME) {
            return None;
        }
        listing.tables.remove(T::NAME)
    }

    /// A writer for a table that is too large to hold at once. `stage_written` takes it back.
    pub fn writer<T: Table>(&self) -> Result<ParquetWriter<T>> {
        create_folder(&self.staging())?;
        ParquetWriter::create(&self.staging().join(T::NAME))
    }

    pub fn stage_written<T: Table>(&mut self, writer: ParquetWriter<T>) -> Result<()> {
        writer.finish()?;
        self.staged.insert(T::NAME.to_owned(), file_hash(&self.staging().join(T::NAME))?);
        Ok(())
    }

    /// Removes a set's tables, which may hold what is being withdrawn.
    pub fn remove(&self, set: TableSet) -> Result<()> {
        for table in self.tables.listing(set).into_iter().flat_map(|listing| listing.tables.into_keys()) {
            remove_if_there(&self.tables.path(&table))?;
        }
        remove_if_there(&self.tables.folder.join(set.file_name())).map(drop)
    }

    pub fn publish_dataset(self, fingerprint: String, lost_documents: Vec<String>, is_final: bool) -> Result<()> {
        let listing = Listing { is_final, lost_documents, ..self.listing_of_staged(fingerprint) };
        self.publish(TableSet::Dataset, &listing)
    }

    /// Returns the tables, which stay locked.
    pub fn publish_results(self, dataset_id: String, scoring: Scoring) -> Result<Tables> {
        let listing = Listing { scoring: Some(scoring), ..self.listing_of_staged(dataset_id) };
        self.publish(TableSet::Results, &listing)?;
        Ok(Tables { sound: Mutex::default(), ..self.tables })
    }

    fn listing_of_staged(&self, made_from: String) -> Listing {
        Listing {
            format: FORMAT,
            made_from,
            program: env!("SOURCE_HASH").into(),
            is_final: true,
            lost_documents: Vec::new(),
            tables: self.staged.clone(),
            scoring: None,
        }
    }

    fn publish(&self, set: TableSet, listing: &Listing) -> Result<()> {
        write_whole(&self.staging().join(set.file_name()), &serde_json::to_vec_pretty(listing)?)?;
        for table in self.staged.keys() {
            self.put_in_place(table, &self.tables.path(table))?;
        }
        self.put_in_place(set.file_name(), &self.tables.folder.join(set.file_name()))?;
        std::fs::remove_dir(self.staging()).with_context(|| format!("cannot remove {}", self.staging().display()))
    }

    fn put_in_place(&self, staged_name: &str, target: &Path) -> Result<()> {
        std::fs::rename(self.staging().join(staged_name), target)
            .with_context(|| format!("cannot write {}", target.display()))
    }
}
