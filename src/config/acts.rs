//! `acts.toml`: the registry of acts.

use serde::Deserialize;

use super::values::{Day, one_or_more};
use crate::law::act::{ActId, ActName, Area};
use crate::law::registry::{RegisteredAct, Registry, RegistryConflict};

/// The contents of `acts.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActList {
    #[serde(default, rename = "act")]
    acts: Vec<ListedAct>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListedAct {
    id: ActId,
    /// It wins over a date within the title.
    date: Option<Day>,
    title: String,
    area: Option<Area>,
    #[serde(default, deserialize_with = "one_or_more")]
    abbreviations: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    aliases: Vec<String>,
}

impl ActList {
    pub fn into_registry(self) -> Result<Registry, RegistryConflict> {
        let mut registry = Registry::default();
        for ListedAct { id, date, title, area, abbreviations, aliases } in self.acts {
            let mut name = ActName::from_full_title(&title);
            if let Some(Day(date)) = date {
                name.date = Some(date);
            }
            registry.insert(RegisteredAct { id, name, area, abbreviations, aliases })?;
        }
        Ok(registry)
    }
}
