//! An act's record in the Sejm's ELI API. Any field but the id and title can be missing.

pub mod client;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::law::act::{ActId, ActName};
use crate::law::date::first_date;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActRecord {
    #[serde(rename = "ELI")]
    pub id: ActId,
    pub title: String,
    pub comments: Option<String>,
    pub change_date: Option<String>,
    announcement_date: Option<String>,
    promulgation: Option<String>,
    legal_status_date: Option<String>,
    entry_into_force: Option<String>,
    texts: Option<Vec<Text>>,
    references: Option<BTreeMap<String, Vec<Reference>>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Text {
    #[serde(rename = "type")]
    pub kind: String,
    pub file_name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Reference {
    id: Option<String>,
    date: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct SearchReply {
    #[serde(default)]
    pub items: Vec<ActRecord>,
}

fn day(text: &Option<String>) -> Option<NaiveDate> {
    first_date(text.as_deref()?)
}

impl ActRecord {
    pub fn name(&self) -> ActName {
        ActName::from_full_title(&self.title)
    }

    pub fn published(&self) -> Option<NaiveDate> {
        day(&self.promulgation).or(day(&self.announcement_date))
    }

    pub fn in_force_from(&self) -> Option<NaiveDate> {
        day(&self.entry_into_force)
    }

    pub fn last_changed(&self) -> Option<NaiveDate> {
        day(&self.change_date)
    }

    /// For a consolidated text, the day whose law it states.
    pub fn as_of(&self) -> Option<NaiveDate> {
        day(&self.legal_status_date).or(day(&self.announcement_date))
    }

    fn referred(&self, kinds: &[&str]) -> Vec<(Option<ActId>, Option<NaiveDate>)> {
        let listed = kinds.iter().filter_map(|kind| self.references.as_ref()?.get(*kind)).flatten();
        listed.map(|reference| (reference.id.as_ref().and_then(|id| id.parse().ok()), day(&reference.date))).collect()
    }

    pub fn consolidated_texts(&self) -> Vec<ActId> {
        self.referred(&["Inf. o tekście jednolitym"]).into_iter().filter_map(|(id, _)| id).collect()
    }

    /// Each act or judgment that changes this one, with the one day on which the record says it does.
    pub fn amendments(&self) -> Vec<(Option<ActId>, Option<NaiveDate>)> {
        self.referred(&["Akty zmieniające", "Akty uchylające", "Uchylenia wynikające z"])
    }

    /// Without its references, a record cannot show that there were no amendments.
    pub fn lists_references(&self) -> bool {
        self.references.is_some()
    }

    /// The PDF of the first of these kinds that the record has. `text.html` is never one: for a base
    /// act it is the wording as first published.
    pub fn pdf(&self, kinds: &[&str]) -> Option<&Text> {
        let pdfs = || self.texts.iter().flatten().filter(|text| text.file_name.to_lowercase().ends_with(".pdf"));
        kinds.iter().find_map(|kind| pdfs().find(|text| text.kind == *kind))
    }
}
