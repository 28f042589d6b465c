//! The table of rulings, read a few rulings at a time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use serde::Deserialize;

use super::declare::Table;
use super::parquet::Filter;
use super::publish::{TableSet, Tables};
use super::rulings::RulingRow;
use super::table_file::TableFile;
use crate::law::case_law::{Court, Signature};
use crate::law::verify::rulings::HeldRuling;

/// The table may be large and most texts cite no ruling, so it is hashed only when it is first read.
pub struct RulingFile {
    file: TableFile,
    path: PathBuf,
    listed_hash: String,
}

/// A ruling's id with its signature.
pub struct SignedRuling {
    pub id: String,
    pub signature: Signature,
}

impl RulingFile {
    /// `None` if the file cannot be opened, as in a release that leaves the rulings out.
    pub fn open(path: &Path, listed_hash: &str) -> Option<Self> {
        Some(Self { file: TableFile::open(path).ok()?, path: path.to_owned(), listed_hash: listed_hash.to_owned() })
    }

    /// Every ruling that has a signature. This checks the file, so it comes before [`Self::rulings`].
    pub fn signatures(&self) -> Result<Vec<SignedRuling>> {
        #[derive(Deserialize)]
        struct SignatureColumns {
            id: String,
            signature: Option<String>,
        }
        let path = self.path.display();
        let hash = self.file.sha256().with_context(|| format!("cannot read {path}"))?;
        ensure!(hash == self.listed_hash, "{path} is damaged; run `aplikant build`, or download the release again");
        let rows: Vec<SignatureColumns> = self.file.read_columns(Vec::new(), ["id", "signature"])?;
        let signed =
            |row: SignatureColumns| Some(SignedRuling { signature: Signature::parse(&row.signature?)?, id: row.id });
        Ok(rows.into_iter().filter_map(signed).collect())
    }

    /// The rulings with these ids, in the order of the table.
    pub fn rulings(&self, ids: HashSet<String>) -> Result<Vec<HeldRuling>> {
        #[derive(Deserialize)]
        struct RulingColumns {
            id: String,
            signature: Option<String>,
            court: Option<String>,
            date: Option<NaiveDate>,
            text: Option<String>,
        }
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let filters = vec![Filter { column: "id", values: ids }];
        let rows: Vec<RulingColumns> = self.file.read_columns(filters, ["id", "signature", "court", "date", "text"])?;
        let held = |RulingColumns { id, signature, court, date, text }| {
            let court = court.as_deref().and_then(Court::named);
            Some(HeldRuling { id, signature: Signature::parse(&signature?)?, court, date, text })
        };
        Ok(rows.into_iter().filter_map(held).collect())
    }
}

impl Tables {
    /// The rulings' table as it is while this lock is held, if there is one.
    pub fn ruling_file(&self) -> Option<RulingFile> {
        let listing = self.listing(TableSet::Dataset)?;
        RulingFile::open(&self.path(RulingRow::NAME), listing.tables.get(RulingRow::NAME)?)
    }
}
