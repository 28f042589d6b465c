//! Puts tables in place so that a killed command leaves each one whole, and the next command
//! can tell whether they belong together.
//!
//! Tables are written aside and renamed one by one; a listing of their hashes is written last.
//! A writer holds the folder's lock alone, and readers share it.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::FORMAT;
use super::declare::Table;
use super::parquet::{self, Writer};
use super::results::Profile;
use crate::progress;
use crate::text::{sha256, sha256_of_stream};
use crate::workspace::{Workspace, create_folder, write_whole};

const STAGING: &str = ".staging";

/// Tables that are published together.
#[derive(Debug, Clone, Copy)]
pub enum Set {
    Dataset,
    Results,
}

impl Set {
    fn file_name(self) -> &'static str {
        match self {
            Self::Dataset => "dataset.json",
            Self::Results => "results.json",
        }
    }
}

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
    /// The SHA-256 of each table's file.
    pub tables: BTreeMap<String, String>,
    /// For results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
}

/// What results were made from, beside the data set. The first three are hashes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scoring {
    pub program: String,
    pub replies: String,
    pub pipelines: String,
    pub profile: Profile,
    /// Whether only shared items were scored.
    pub is_common: bool,
}

impl Listing {
    /// Identifies the tables' content.
    pub fn id(&self) -> String {
        sha256(self.tables.values().map(String::as_str).collect::<String>())
    }
}

/// `processed/`, locked for as long as this lives.
pub struct Tables {
    folder: PathBuf,
    _lock: File,
}

impl Tables {
    /// Whether a data set was ever published. This makes no folder and takes no lock.
    pub fn exist(workspace: &Workspace) -> bool {
        workspace.processed().join(Set::Dataset.file_name()).exists()
    }

    pub fn open(workspace: &Workspace) -> Result<Self> {
        Self::lock(workspace, File::try_lock_shared, File::lock_shared)
    }

    fn lock(
        workspace: &Workspace,
        try_lock: fn(&File) -> Result<(), TryLockError>,
        wait: fn(&File) -> std::io::Result<()>,
    ) -> Result<Self> {
        let folder = workspace.processed();
        create_folder(&folder)?;
        let path = folder.join(".lock");
        let lock = || -> std::io::Result<File> {
            // Someone else's workspace can be read without the right to write in it.
            let file = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)
                .or_else(|error| File::open(&path).or(Err(error)))?;
            if try_lock(&file).is_err() {
                progress::note(format_args!("waiting for another command to finish with {}", folder.display()));
                wait(&file)?;
            }
            Ok(file)
        };
        let _lock = lock().with_context(|| format!("cannot lock {}", path.display()))?;
        Ok(Self { folder, _lock })
    }

    pub(super) fn path(&self, table: &str) -> PathBuf {
        self.folder.join(format!("{table}.parquet"))
    }

    /// `None` if the set was never published.
    pub fn listing(&self, set: Set) -> Option<Listing> {
        serde_json::from_slice(&std::fs::read(self.folder.join(set.file_name())).ok()?).ok()
    }

    /// The listed tables whose files are missing or are not those listed.
    pub fn altered<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        let is_as_listed = |name: &str, hash: &str| file_hash(&self.path(name)).is_ok_and(|found| found == hash);
        listing.tables.iter().filter(|(name, hash)| !is_as_listed(name, hash)).map(|(name, _)| name.as_str()).collect()
    }

    /// Whether a command was killed while it wrote tables. Unlike `altered`, this reads none of them.
    pub fn was_interrupted(&self) -> bool {
        self.folder.join(STAGING).exists()
    }

    pub fn read<T: Table>(&self) -> Result<Vec<T>> {
        parquet::read(&self.path(T::NAME), Vec::new())
    }

    /// For a table that may be too large to hold, as `responses` is once a model has looped.
    pub fn for_each_batch<T: Table>(&self, take: impl FnMut(Vec<T>)) -> Result<()> {
        parquet::for_each_batch(&self.path(T::NAME), take)
    }
}

fn file_hash(path: &std::path::Path) -> std::io::Result<String> {
    sha256_of_stream(File::open(path)?)
}

/// Tables on their way into `processed/`, which nothing else can read or write meanwhile.
pub struct Publication {
    tables: Tables,
    staged: BTreeMap<String, String>,
}

impl Publication {
    pub fn begin(workspace: &Workspace) -> Result<Self> {
        let publication =
            Self { tables: Tables::lock(workspace, File::try_lock, File::lock)?, staged: BTreeMap::new() };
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

    pub fn stage<T: Table>(&mut self, rows: Vec<T>) -> Result<()> {
        let mut writer = self.writer()?;
        writer.write(rows)?;
        self.stage_written(writer)
    }

    /// For a table of the data set that follows from the staged table `Basis` and the program alone.
    /// If those are as they were, the published file is kept and `rows` is not called.
    pub fn stage_derived<Basis: Table, T: Table>(&mut self, rows: impl FnOnce() -> Vec<T>) -> Result<()> {
        let (published, staged) = (self.tables.path(T::NAME), self.staging().join(T::NAME));
        let is_current = |it: &Listing| {
            it.program == env!("SOURCE_HASH") && it.tables.get(Basis::NAME) == self.staged.get(Basis::NAME)
        };
        let listed = self.tables.listing(Set::Dataset).filter(is_current).and_then(|mut it| it.tables.remove(T::NAME));
        let Some(hash) = listed.filter(|hash| file_hash(&published).is_ok_and(|found| found == *hash)) else {
            return self.stage(rows());
        };
        let copied =
            std::fs::copy(&published, &staged).and_then(|_| File::options().append(true).open(&staged)?.sync_all());
        copied.with_context(|| format!("cannot write the table {}", T::NAME))?;
        self.staged.insert(T::NAME.to_owned(), hash);
        Ok(())
    }

    /// For a table that is too large to hold at once. `stage_written` takes it back.
    pub fn writer<T: Table>(&self) -> Result<Writer<T>> {
        create_folder(&self.staging())?;
        let path = self.staging().join(T::NAME);
        Writer::new(File::create(&path).with_context(|| format!("cannot write {}", path.display()))?)
    }

    pub fn stage_written<T: Table>(&mut self, writer: Writer<T>) -> Result<()> {
        writer.finish().with_context(|| format!("cannot write the table {}", T::NAME))?;
        self.staged.insert(T::NAME.to_owned(), file_hash(&self.staging().join(T::NAME))?);
        Ok(())
    }

    /// Removes the results' tables, which may hold what is being withdrawn.
    pub fn remove_results(&self) -> Result<()> {
        let tables = self.tables.listing(Set::Results).into_iter().flat_map(|listing| listing.tables.into_keys());
        let paths =
            tables.map(|name| self.tables.path(&name)).chain([self.tables.folder.join(Set::Results.file_name())]);
        for path in paths.filter(|path| path.exists()) {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }

    pub fn publish(self, set: Set, made_from: String, is_final: bool) -> Result<()> {
        self.publish_listed(set, made_from, is_final, None)
    }

    pub fn publish_results(self, dataset_id: String, scoring: Scoring) -> Result<()> {
        self.publish_listed(Set::Results, dataset_id, true, Some(scoring))
    }

    fn publish_listed(self, set: Set, made_from: String, is_final: bool, scoring: Option<Scoring>) -> Result<()> {
        let listing = Listing {
            format: FORMAT,
            made_from,
            program: env!("SOURCE_HASH").into(),
            is_final,
            tables: self.staged.clone(),
            scoring,
        };
        write_whole(&self.staging().join(set.file_name()), &serde_json::to_vec_pretty(&listing)?)?;
        let tables = self.staged.keys().map(|name| (name.as_str(), self.tables.path(name)));
        for (name, target) in tables.chain([(set.file_name(), self.tables.folder.join(set.file_name()))]) {
            std::fs::rename(self.staging().join(name), &target)
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        Ok(std::fs::remove_dir(self.staging())?)
    }
}
