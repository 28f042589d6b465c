//! `acts.toml`: the registry of acts.

use serde::Deserialize;

use super::values::{Day, one_or_more};
use crate::law::act::{ActId, ActName, Area};
use crate::law::registry::{Act, Registry};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActList {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default, rename = "act")]
    acts: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: ActId,
    date: Option<Day>,
    title: String,
    area: Option<Area>,
    #[serde(default, deserialize_with = "one_or_more")]
    abbreviations: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    aliases: Vec<String>,
}

impl ActList {
    pub fn into_registry(self) -> anyhow::Result<Registry> {
        let mut registry = Registry::default();
        for Entry { id, date, title, area, abbreviations, aliases } in self.acts {
            let name = ActName::from_full_title(&title);
            let name = ActName { date: date.map(|day| day.0).or(name.date), ..name };
            registry.insert(Act { id, name, area, abbreviations, aliases }).map_err(anyhow::Error::msg)?;
        }
        Ok(registry)
    }
}
