//! Parts of the large tables, read without loading the rest.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use chrono::NaiveDate;
use serde::Deserialize;

use super::dataset::{ActVersionRow, ProvisionRow};
use super::declare::Table;
use super::frameworks::{FrameworkItemRow, FrameworkTextRow};
use super::items::MaskedRulingRow;
use super::parquet::{self, Filter};
use super::publish::Tables;
use super::rulings::RulingRow;
use crate::law::print::Provision;
use crate::law::ruling::CourtLevel;
use crate::law::statutes::Statutes;
use crate::law::unit::Number;

/// A ruling without its text.
#[derive(Debug, Deserialize)]
pub struct RulingFacts {
    pub date: Option<NaiveDate>,
    pub court_level: Option<CourtLevel>,
    pub documents: Vec<String>,
    pub id: String,
}

impl Tables {
    pub fn ruling_facts(&self) -> Result<Vec<RulingFacts>> {
        parquet::read_columns(
            &self.sound_path(RulingRow::NAME)?,
            Vec::new(),
            ["id", "date", "court_level", "documents"],
        )
    }

    pub fn masked_item_count(&self) -> Result<usize> {
        self.count::<MaskedRulingRow>()
    }

    fn count<T: Table>(&self) -> Result<usize> {
        #[derive(Deserialize)]
        struct Row {}
        Ok(parquet::read_columns::<Row>(&self.sound_path(T::NAME)?, Vec::new(), [T::KEY[0]])?.len())
    }

    /// Tables that came without their documents may be from before there were such tables.
    fn read_if_there<T: Table>(&self) -> Result<Vec<T>> {
        if self.path(T::NAME).exists() { self.read() } else { Ok(Vec::new()) }
    }

    pub fn framework_items(&self, framework: &str) -> Result<Vec<FrameworkItemRow>> {
        Ok(self.read_if_there()?.into_iter().filter(|it: &FrameworkItemRow| it.id.starts_with(framework)).collect())
    }

    pub fn framework_texts(&self, framework: &str) -> Result<Vec<FrameworkTextRow>> {
        Ok(self.read_if_there()?.into_iter().filter(|it: &FrameworkTextRow| it.id.starts_with(framework)).collect())
    }

    pub fn framework_item_count(&self) -> Result<usize> {
        self.count::<FrameworkItemRow>()
    }

    pub fn ruling(&self, id: &str) -> Result<Option<RulingRow>> {
        Ok(self.read_among("id", Some([id.to_owned()].into()))?.pop())
    }

    /// The rows whose `column` is among `values`, or without any all.
    pub fn read_among<T: Table>(&self, column: &'static str, values: Option<HashSet<String>>) -> Result<Vec<T>> {
        parquet::read(&self.sound_path(T::NAME)?, values.map(|values| Filter { column, values }).into_iter().collect())
    }

    pub fn statutes(&self) -> Result<Statutes> {
        Ok(assemble(&self.read()?, self.read()?))
    }

    /// Only these articles of these prints.
    pub fn statutes_in(&self, versions: &[ActVersionRow], articles: &[Number]) -> Result<Statutes> {
        let articles = Filter { column: "article", values: articles.iter().map(Number::to_string).collect() };
        Ok(assemble(
            versions,
            parquet::read(&self.sound_path(ProvisionRow::NAME)?, vec![in_prints(versions), articles])?,
        ))
    }

    /// The numbers of the articles in these prints, in no order.
    pub fn articles_in(&self, versions: &[ActVersionRow]) -> Result<Vec<Number>> {
        #[derive(Deserialize)]
        struct Row {
            article: String,
        }
        let rows: Vec<Row> =
            parquet::read_columns(&self.sound_path(ProvisionRow::NAME)?, vec![in_prints(versions)], ["article"])?;
        Ok(rows
            .into_iter()
            .map(|row| row.article)
            .collect::<HashSet<_>>()
            .iter()
            .map(|article| Number::new(article))
            .collect())
    }
}

fn in_prints(versions: &[ActVersionRow]) -> Filter {
    Filter { column: "version_id", values: versions.iter().map(|version| version.id.clone()).collect() }
}

fn assemble(versions: &[ActVersionRow], rows: Vec<ProvisionRow>) -> Statutes {
    let mut provisions = HashMap::<String, Vec<Provision>>::new();
    for mut row in rows {
        provisions.entry(std::mem::take(&mut row.version_id)).or_default().push(row.into_provision());
    }
    Statutes::new(
        versions.iter().map(|version| version.print(provisions.remove(&version.id).unwrap_or_default())).collect(),
    )
}
