//! The tables that hold the statutes, read whole or some articles at a time.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::dataset::{ActVersionRow, DocumentRow, ProvisionRow};
use super::declare::Table;
use super::history::{ReplayRow, WordingRow};
use super::parquet::Filter;
use super::provision_columns::ProvisionColumns;
use super::publish::{TableSet, Tables};
use super::table_file::TableFile;
use crate::law::print::Print;
use crate::law::statutes::{PrintSource, Statutes, can_speak_of_law};
use crate::law::unit::{Number, Unit};

/// Open files that were published together. They need no lock, as they stay what they were.
#[derive(Clone)]
pub struct StatuteFiles {
    documents: TableFile,
    act_versions: TableFile,
    provisions: TableFile,
    /// Tables that were built before amendments were replayed lack these two.
    replays: Option<TableFile>,
    wordings: Option<TableFile>,
}

impl StatuteFiles {
    pub const TABLES: [&str; 5] =
        [DocumentRow::NAME, ActVersionRow::NAME, ProvisionRow::NAME, ReplayRow::NAME, WordingRow::NAME];

    /// Asks `open_table` for the file of each table, by the table's name. `is_listed` tells if one was published.
    pub fn open<E>(
        open_table: impl Fn(&str) -> Result<TableFile, E>,
        is_listed: impl Fn(&str) -> bool,
    ) -> Result<Self, E> {
        let open_if_listed = |table: &str| is_listed(table).then(|| open_table(table)).transpose();
        Ok(Self {
            act_versions: open_table(ActVersionRow::NAME)?,
            documents: open_table(DocumentRow::NAME)?,
            provisions: open_table(ProvisionRow::NAME)?,
            replays: open_if_listed(ReplayRow::NAME)?,
            wordings: open_if_listed(WordingRow::NAME)?,
        })
    }

    /// A row for each print.
    pub fn act_versions(&self) -> Result<Vec<ActVersionRow>> {
        self.act_versions.read(Vec::new())
    }

    /// The names of the files that these prints were read from, by the files' hashes.
    pub fn document_names(&self, versions: &[ActVersionRow]) -> Result<HashMap<String, String>> {
        #[derive(Deserialize)]
        struct NamedDocument {
            sha256: String,
            name: String,
        }
        let hashes = versions.iter().map(|version| version.document.clone()).collect();
        let of_prints = Filter { column: "sha256", values: hashes };
        let rows: Vec<NamedDocument> = self.documents.read_columns(vec![of_prints], ["sha256", "name"])?;
        Ok(rows.into_iter().map(|row| (row.sha256, row.name)).collect())
    }

    /// Every provision of each print that can tell how the law read.
    pub fn statutes(&self) -> Result<Statutes> {
        Ok(Statutes::new(self.filled(self.telling_prints()?, Extent::Whole)?))
    }

    /// As `statutes`, but each print is read when it is first needed.
    pub fn statutes_on_demand(&self) -> Result<Statutes> {
        Ok(Statutes::on_demand(self.telling_prints()?, Box::new(self.clone())))
    }

    /// As `statutes`, but with the articles alone. Their full texts hold the words of all their parts.
    pub fn whole_articles(&self) -> Result<Statutes> {
        Ok(Statutes::new(self.filled(self.telling_prints()?, Extent::WithoutParts)?))
    }

    /// As `whole_articles`, but each print is read when it is first needed.
    pub fn whole_articles_on_demand(&self) -> Result<Statutes> {
        Ok(Statutes::on_demand(self.telling_prints()?, Box::new(WholeArticles(self.clone()))))
    }

    /// The prints that can tell how the law read, with no provisions yet.
    fn telling_prints(&self) -> Result<Vec<Print>> {
        let versions = self.act_versions()?;
        let mut prints = self.prints_with_replays(&versions)?;
        let is_telling = can_speak_of_law(&prints.iter().collect::<Vec<_>>());
        prints.retain(|print| is_telling.contains(&print.id));
        Ok(prints)
    }

    /// These prints under all their titles, with no provisions.
    pub fn title_pages(&self, versions: &[ActVersionRow]) -> Result<Statutes> {
        Ok(Statutes::new(self.prints_with_replays(versions)?))
    }

    /// Only these prints, and only these articles of them if any are given.
    pub fn statutes_in(&self, versions: &[ActVersionRow], articles: Option<&[&Number]>) -> Result<Statutes> {
        let extent = articles.map_or(Extent::Whole, Extent::OfArticles);
        Ok(Statutes::new(self.filled(self.prints_with_replays(versions)?, extent)?))
    }

    /// The prints with what `replays` says of them, but with no provisions and no changes yet.
    fn prints_with_replays(&self, versions: &[ActVersionRow]) -> Result<Vec<Print>> {
        let of_prints =
            Filter { column: "version_id", values: versions.iter().map(|version| version.id.clone()).collect() };
        let rows: Vec<ReplayRow> = read_if_any(&self.replays, vec![of_prints])?;
        let mut rows: HashMap<String, ReplayRow> = rows.into_iter().map(|row| (row.version_id.clone(), row)).collect();
        let mut prints = Vec::new();
        for version in versions {
            let mut print = version.print(Vec::new());
            if let Some(row) = rows.remove(&version.id) {
                print.replay.doubts = row.doubts.into_iter().map(Into::into).collect();
                print.replay.listed_through = row.listed_through;
                print.replay.titles = row.titles;
            }
            prints.push(print);
        }
        Ok(prints)
    }

    /// Gives each print its provisions and its replay's changes.
    fn filled(&self, mut prints: Vec<Print>, extent: Extent) -> Result<Vec<Print>> {
        let positions: FxHashMap<String, usize> = prints.iter().map(|print| print.id.clone()).zip(0..).collect();
        let mut filters = vec![Filter { column: "version_id", values: positions.keys().cloned().collect() }];
        if let Extent::OfArticles(numbers) = extent {
            filters.push(Filter { column: "article", values: numbers.iter().map(ToString::to_string).collect() });
        }
        let has_parts = !matches!(extent, Extent::WithoutParts);
        self.provisions.for_each_record_batch(filters.clone(), ProvisionColumns::NAMES, |batch| {
            let columns = ProvisionColumns::of(batch)?;
            for row in (0..batch.num_rows()).filter(|&row| has_parts || columns.is_article(row)) {
                if let Some(&position) = positions.get(columns.version_id(row)) {
                    prints[position].provisions.push(columns.provision(row)?);
                }
            }
            Ok(())
        })?;
        if !has_parts {
            filters.push(Filter { column: "unit", values: self.changed_articles()? });
        }
        for row in read_if_any::<WordingRow>(&self.wordings, filters)? {
            if let Some(&position) = positions.get(&row.version_id) {
                prints[position].replay.changes.push(row.into_change());
            }
        }
        Ok(prints)
    }

    /// The unit of each article that a replay changes in any act, such as `art. 5`.
    fn changed_articles(&self) -> Result<HashSet<String>> {
        #[derive(Deserialize)]
        struct InArticle {
            article: String,
        }
        let Some(file) = &self.wordings else { return Ok(HashSet::new()) };
        let rows: Vec<InArticle> = file.read_columns(Vec::new(), ["article"])?;
        Ok(rows.iter().map(|row| Unit::of_article(Number::new(&row.article)).to_string()).collect())
    }
}

impl PrintSource for StatuteFiles {
    fn fill(&self, title_page: Print) -> Result<Print> {
        Ok(self.filled(vec![title_page], Extent::Whole)?.remove(0))
    }
}

/// A source of articles without their parts.
struct WholeArticles(StatuteFiles);

impl PrintSource for WholeArticles {
    fn fill(&self, title_page: Print) -> Result<Print> {
        Ok(self.0.filled(vec![title_page], Extent::WithoutParts)?.remove(0))
    }
}

/// Which of a print's units are read.
#[derive(Clone, Copy)]
enum Extent<'a> {
    Whole,
    /// Every article, but none of its parts.
    WithoutParts,
    /// These articles with their parts.
    OfArticles(&'a [&'a Number]),
}

fn read_if_any<T: Table>(file: &Option<TableFile>, filters: Vec<Filter>) -> Result<Vec<T>> {
    file.as_ref().map_or(Ok(Vec::new()), |file| file.read(filters))
}

impl Tables {
    /// Every provision of each print that can tell how the law read.
    pub fn statutes(&self) -> Result<Statutes> {
        self.statute_files()?.statutes()
    }

    /// The statutes' tables as they are while this lock is held.
    pub fn statute_files(&self) -> Result<StatuteFiles> {
        let listed = self.listing(TableSet::Dataset).map(|listing| listing.tables).unwrap_or_default();
        let open_table = |table: &str| {
            let path = self.sound_path(table)?;
            TableFile::open(&path).with_context(|| format!("cannot read {}", path.display()))
        };
        StatuteFiles::open(open_table, |table| listed.contains_key(table))
    }
}
