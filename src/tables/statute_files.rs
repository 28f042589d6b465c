//! The three tables that hold the statutes, read whole or an article at a time.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::dataset::{ActVersionRow, DocumentRow, ProvisionRow};
use super::declare::Table;
use super::parquet::Filter;
use super::publish::Tables;
use super::table_file::TableFile;
use crate::law::print::Provision;
use crate::law::statutes::Statutes;
use crate::law::unit::Number;

/// Open files that were published together. They need no lock, as they stay what they were.
pub struct StatuteFiles {
    documents: TableFile,
    act_versions: TableFile,
    provisions: TableFile,
}

impl StatuteFiles {
    /// Asks `open_table` for the file of each table, by the table's name.
    pub fn open<E>(mut open_table: impl FnMut(&str) -> Result<TableFile, E>) -> Result<Self, E> {
        Ok(Self {
            act_versions: open_table(ActVersionRow::NAME)?,
            documents: open_table(DocumentRow::NAME)?,
            provisions: open_table(ProvisionRow::NAME)?,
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

    /// Every provision of every print.
    pub fn statutes(&self) -> Result<Statutes> {
        Ok(assemble(&self.act_versions()?, self.provisions.read(Vec::new())?))
    }

    /// Only these articles of these prints.
    pub fn statutes_in(&self, versions: &[ActVersionRow], articles: &[Number]) -> Result<Statutes> {
        let in_articles = Filter { column: "article", values: articles.iter().map(Number::to_string).collect() };
        let rows = self.provisions.read(vec![in_prints(versions), in_articles])?;
        Ok(assemble(versions, rows))
    }

    /// The numbers of the articles in these prints, each once, in the order of an act.
    pub fn articles_in(&self, versions: &[ActVersionRow]) -> Result<Vec<Number>> {
        #[derive(Deserialize)]
        struct ArticleColumn {
            article: String,
        }
        let rows: Vec<ArticleColumn> = self.provisions.read_columns(vec![in_prints(versions)], ["article"])?;
        let distinct: HashSet<String> = rows.into_iter().map(|row| row.article).collect();
        let mut articles: Vec<Number> = distinct.iter().map(|article| Number::new(article)).collect();
        articles.sort_by_cached_key(Number::ranks);
        Ok(articles)
    }
}

impl Tables {
    /// Every provision of every print.
    pub fn statutes(&self) -> Result<Statutes> {
        Ok(assemble(&self.read()?, self.read()?))
    }

    /// The statutes' tables as they are while this lock is held.
    pub fn statute_files(&self) -> Result<StatuteFiles> {
        StatuteFiles::open(|table| {
            let path = self.sound_path(table)?;
            TableFile::open(&path).with_context(|| format!("cannot read {}", path.display()))
        })
    }
}

fn in_prints(versions: &[ActVersionRow]) -> Filter {
    Filter { column: "version_id", values: versions.iter().map(|version| version.id.clone()).collect() }
}

/// Gives each print its rows.
fn assemble(versions: &[ActVersionRow], rows: Vec<ProvisionRow>) -> Statutes {
    let mut provisions_by_print = HashMap::<String, Vec<Provision>>::new();
    for mut row in rows {
        let print_id = std::mem::take(&mut row.version_id);
        provisions_by_print.entry(print_id).or_default().push(row.into_provision());
    }
    let mut prints = Vec::new();
    for version in versions {
        let provisions = provisions_by_print.remove(&version.id).unwrap_or_default();
        prints.push(version.print(provisions));
    }
    Statutes::new(prints)
}
