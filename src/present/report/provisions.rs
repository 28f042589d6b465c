//! An item's provisions as they read on its day, each with its source and its history.

use std::collections::HashMap;

use anyhow::Result;
use chrono::NaiveDate;
use serde_json::{Value, json};

use super::ReportInputs;
use super::gold_gap::GoldGap;
use crate::law::citation::CitedProvision;
use crate::law::statutes::PrintReading;
use crate::library::{HistoricalWording, PrintedWording, WordingCertainty};
use crate::present::wording::{meaning_of, period, period_of_wording, place_in_print, why_no_words};
use crate::tables::dataset::{ActVersionRow, DocumentRow};
use crate::task::{Item, KeyView};
use crate::text::diff::{Change, word_changes};

/// A page shows this many of a key's provisions.
const MOST_PROVISIONS_SHOWN: usize = 6;
/// And this many of the latest wordings of each.
const MOST_WORDINGS_SHOWN: usize = 20;

pub struct ProvisionViews<'a> {
    inputs: &'a ReportInputs<'a>,
    /// The name of each print's file, by the print's id.
    file_names: HashMap<String, String>,
    /// Where each downloaded print came from, by its id.
    urls: HashMap<String, String>,
}

impl<'a> ProvisionViews<'a> {
    pub fn read(inputs: &'a ReportInputs<'a>) -> Result<Self> {
        let documents: Vec<DocumentRow> = inputs.tables.read()?;
        let documents: HashMap<&str, &DocumentRow> = documents.iter().map(|row| (row.sha256.as_str(), row)).collect();
        let mut views = Self { inputs, file_names: HashMap::new(), urls: HashMap::new() };
        for version in inputs.tables.read::<ActVersionRow>()? {
            let Some(document) = documents.get(version.document.as_str()) else { continue };
            if let Some(url) = document.url.as_ref().filter(|url| url.starts_with("https://")) {
                views.urls.insert(version.id.clone(), url.clone());
            }
            views.file_names.insert(version.id, document.name.clone());
        }
        Ok(views)
    }

    /// The key's provisions. A masked item hides a whole article, whichever of its parts the court cites.
    pub fn of_key(&self, key: &KeyView, day: Option<NaiveDate>, is_masked: bool) -> Vec<Value> {
        let mut citations: Vec<CitedProvision> = key.citations.iter().take(MOST_PROVISIONS_SHOWN).cloned().collect();
        if is_masked {
            citations.iter_mut().for_each(|citation| citation.unit = citation.unit.whole_article());
        }
        citations.dedup_by(|first, second| first.is_same_provision(second));
        let gold_texts = std::iter::once(key.provision_text).chain(std::iter::repeat(None));
        citations.iter().zip(gold_texts).map(|(citation, gold_text)| self.provision(citation, day, gold_text)).collect()
    }

    /// Why an item has no gold text.
    pub fn gap_of(&self, item: &Item, key: &KeyView) -> GoldGap {
        GoldGap::of_item(&self.inputs.law.statutes, item, key)
    }

    /// A gold text is shown as it is, and gets a source only if a print has just those words.
    fn provision(&self, citation: &CitedProvision, day: Option<NaiveDate>, gold_text: Option<&str>) -> Value {
        let statutes = &self.inputs.law.statutes;
        let wording = day.map(|day| statutes.wording(&citation.act, &citation.unit, day));
        let mut readings: Vec<PrintReading> =
            wording.iter().flat_map(|wording| [wording.reading, wording.other]).flatten().collect();
        if gold_text.is_some() {
            match readings.iter().position(|reading| reading.text() == gold_text) {
                Some(position) => readings.swap(0, position),
                None => readings.clear(),
            }
        }
        let text = gold_text.or_else(|| readings.first()?.text());
        let certainty = wording.filter(|_| !readings.is_empty()).map(|wording| WordingCertainty::of(wording.certainty));
        let gap = (text.is_none() && readings.is_empty()).then(|| GoldGap::of(statutes, Some(citation), day).cause());
        json!({
            "name": self.inputs.names.provision(citation),
            "act": self.inputs.names.act_title(&citation.act),
            "text": text,
            "gap": gap,
            "certainty": certainty.map(|certainty| [certainty.to_string(), meaning_of(certainty).to_owned()]),
            "source": readings.first().map(|reading| self.source(reading)),
            "other": readings.get(1).map(|reading| self.source(reading)),
            "history": self.history(citation, text),
        })
    }

    fn source(&self, reading: &PrintReading) -> Value {
        let source = PrintedWording::of(reading, self.file_names.get(&reading.print.id).cloned());
        json!({
            "words": source.text.as_deref().unwrap_or(why_no_words(&source)),
            "headings": source.place,
            "place": place_in_print(&source),
            "url": self.urls.get(&source.version_id),
            "period": period(source.valid_from, source.valid_to),
        })
    }

    /// Each wording as its changes from the one before. `shown_text` is that of the item's day.
    fn history(&self, citation: &CitedProvision, shown_text: Option<&str>) -> Value {
        let statutes = &self.inputs.law.statutes;
        if !statutes.knows(&citation.act, &citation.unit) {
            return Value::Null;
        }
        let wordings = HistoricalWording::all_of(statutes, citation, &self.file_names);
        let mut previous_words = None;
        let mut shown = Vec::new();
        for wording in &wordings[wordings.len().saturating_sub(MOST_WORDINGS_SHOWN)..] {
            let words = wording.text.as_deref();
            let changes = match (previous_words, words) {
                (Some(old), Some(new)) => word_changes(old, new),
                (_, new) => vec![(Change::Kept, new.unwrap_or(why_no_words(&wording.sources[0])).to_owned())],
            };
            let is_shown_text = |source: &PrintedWording| source.text.as_deref() == shown_text;
            shown.push(json!({
                "period": period_of_wording(wording),
                "amending_act": wording.amending_act,
                "sources": wording.sources.iter().map(place_in_print).collect::<Value>(),
                "changes": changes,
                "is_items": shown_text.is_some() && wording.sources.iter().any(is_shown_text),
            }));
            previous_words = words;
        }
        json!({"count": wordings.len(), "shown": shown})
    }
}
