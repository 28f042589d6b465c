//! The statutes, read back from `act_versions` and `provisions`.

use std::collections::HashMap;

use anyhow::Result;

use super::dataset::{ActVersionRow, ProvisionRow};
use super::parquet::Filter;
use super::publish::Tables;
use crate::law::print::Provision;
use crate::law::statutes::Statutes;
use crate::law::unit::Number;

impl Tables {
    pub fn statutes(&self) -> Result<Statutes> {
        Ok(assemble(&self.read()?, self.read()?))
    }

    /// Only these prints, and if `articles` is given, only those articles of them.
    pub fn statutes_in(&self, versions: &[ActVersionRow], articles: Option<&[&Number]>) -> Result<Statutes> {
        let mut filters =
            vec![Filter { column: "version_id", values: versions.iter().map(|it| it.id.clone()).collect() }];
        filters.extend(
            articles
                .map(|numbers| Filter { column: "article", values: numbers.iter().map(|it| it.to_string()).collect() }),
        );
        Ok(assemble(versions, self.read_where(filters)?))
    }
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
