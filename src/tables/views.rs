//! Parts of the large tables, read without loading the rest. Those of the statutes are in `statute_files`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use chrono::NaiveDate;
use serde::Deserialize;

use super::declare::Table;
use super::frameworks::{FrameworkItemRow, FrameworkTextRow};
use super::items::{MaskedRulingRow, Tier};
use super::parquet::{self, Filter};
use super::publish::Tables;
use super::rulings::RulingRow;
use crate::law::ruling::CourtLevel;

/// A ruling without its text.
#[derive(Debug, Deserialize)]
pub struct RulingFacts {
    pub date: Option<NaiveDate>,
    pub court_level: Option<CourtLevel>,
    pub documents: Vec<String>,
    pub id: String,
}

/// What people know a ruling by.
#[derive(Debug, Deserialize)]
pub struct RulingHeading {
    pub id: String,
    pub signature: Option<String>,
    pub court: Option<String>,
    pub url: Option<String>,
}

impl Tables {
    pub fn ruling_headings(&self, ids: HashSet<String>) -> Result<Vec<RulingHeading>> {
        let filters = vec![Filter { column: "id", values: ids }];
        parquet::read_columns(&self.sound_path(RulingRow::NAME)?, filters, ["id", "signature", "court", "url"])
    }

    pub fn ruling_facts(&self) -> Result<Vec<RulingFacts>> {
        let path = self.sound_path(RulingRow::NAME)?;
        parquet::read_columns(&path, Vec::new(), ["id", "date", "court_level", "documents"])
    }

    pub fn ruling(&self, id: &str) -> Result<Option<RulingRow>> {
        let ids = HashSet::from([id.to_owned()]);
        let mut rulings = self.read_among("id", Some(ids))?;
        Ok(rulings.pop())
    }

    /// Where the reasoning of each of these rulings is, in code points.
    pub fn reasoning_spans(&self, ids: HashSet<String>) -> Result<HashMap<String, Range<u32>>> {
        #[derive(Deserialize)]
        struct Bounds {
            id: String,
            reasoning_start: Option<u32>,
            reasoning_end: Option<u32>,
        }
        let filters = vec![Filter { column: "id", values: ids }];
        let columns = ["id", "reasoning_start", "reasoning_end"];
        let rows: Vec<Bounds> = parquet::read_columns(&self.sound_path(RulingRow::NAME)?, filters, columns)?;
        Ok(rows.into_iter().filter_map(|row| Some((row.id, row.reasoning_start?..row.reasoning_end?))).collect())
    }

    /// The number of the strict items among the masked rulings.
    pub fn strict_item_count(&self) -> Result<usize> {
        #[derive(Deserialize)]
        struct WithTier {
            tier: Option<Tier>,
        }
        let path = self.sound_path(MaskedRulingRow::NAME)?;
        let rows: Vec<WithTier> = parquet::read_columns(&path, Vec::new(), ["id", "tier"])?;
        Ok(rows.iter().filter(|row| row.tier == Some(Tier::Strict)).count())
    }

    pub fn masked_item_count(&self) -> Result<usize> {
        self.row_count::<MaskedRulingRow>()
    }

    pub fn framework_item_count(&self) -> Result<usize> {
        self.row_count::<FrameworkItemRow>()
    }

    /// The items of one other benchmark, whose name starts their ids.
    pub fn framework_items(&self, framework: &str) -> Result<Vec<FrameworkItemRow>> {
        let mut items: Vec<FrameworkItemRow> = self.read_if_there()?;
        items.retain(|item| item.id.starts_with(framework));
        Ok(items)
    }

    /// The texts of one other benchmark, whose name starts their ids.
    pub fn framework_texts(&self, framework: &str) -> Result<Vec<FrameworkTextRow>> {
        let mut texts: Vec<FrameworkTextRow> = self.read_if_there()?;
        texts.retain(|text| text.id.starts_with(framework));
        Ok(texts)
    }

    /// The rows whose `column` is among `values`, or every row if `values` is `None`.
    pub fn read_among<T: Table>(&self, column: &'static str, values: Option<HashSet<String>>) -> Result<Vec<T>> {
        let filters = match values {
            Some(values) => vec![Filter { column, values }],
            None => Vec::new(),
        };
        parquet::read(&self.sound_path(T::NAME)?, filters)
    }

    /// Reads one column, and keeps nothing of it.
    fn row_count<T: Table>(&self) -> Result<usize> {
        #[derive(Deserialize)]
        struct NoColumns {}
        let rows: Vec<NoColumns> = parquet::read_columns(&self.sound_path(T::NAME)?, Vec::new(), [T::KEY[0]])?;
        Ok(rows.len())
    }

    /// Tables that came without their documents may be from before there was such a table.
    fn read_if_there<T: Table>(&self) -> Result<Vec<T>> {
        if self.path(T::NAME).exists() { self.read() } else { Ok(Vec::new()) }
    }
}
