//! What someone else's retriever found for each item: JSON Lines with a list of hits, a CSV with a row for each,
//! or the results of a retriever on the export for BEIR.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::statute_book::{Passage, StatuteBook};
use crate::eval::written_hit::WrittenHit;
use crate::law::act::ActRef;
use crate::law::citation::CitedProvision;
use crate::task::{Item, Task};
use crate::text::display::counted;
use crate::text::sheet::{Sheet, SheetHeader};
use crate::text::{decode, sha256, shortened};

const MOST_FILE_MIB: u64 = 512;
/// An error repeats this many characters of a hit.
const LONGEST_QUOTED: usize = 80;
const ITEM_ID_COLUMNS: [&str; 3] = ["item id", "query id", "id"];
const CITATION_COLUMNS: [&str; 2] = ["citation", "corpus id"];

/// The score of each article that was found, by the id of the query.
type BeirResults = BTreeMap<String, BTreeMap<String, f64>>;

/// The hits of one task's items.
pub struct HitsFile {
    by_item: BTreeMap<String, Vec<Hit>>,
    /// Of the hits as they were read, so saving the file in another form changes nothing.
    pub hash: String,
}

enum Hit {
    /// Its words are ours, of the item's day.
    Cited(CitedProvision),
    /// Its words came with it.
    WithText(Passage),
}

/// The hits of one item on one line of the file.
#[derive(Deserialize)]
pub struct Entry {
    #[serde(alias = "id", alias = "query_id")]
    item_id: String,
    #[serde(alias = "retrieved", deserialize_with = "written_hits")]
    pub hits: Vec<WrittenHit>,
}

fn written_hits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<WrittenHit>, D::Error> {
    Value::deserialize(deserializer).map(|list| WrittenHit::all_in(&list))
}

impl HitsFile {
    /// Keeps the first `limit` hits of each of the task's own items. Any mistake fails the whole file, before anything is paid for.
    pub fn read(path: &Path, task: &dyn Task, book: &StatuteBook, limit: usize) -> Result<Self> {
        let file = Self::read_unnamed(path, task, book, limit).with_context(|| path.display().to_string())?;
        file.warn_of_hits_without_text(task, book)?;
        Ok(file)
    }

    fn read_unnamed(path: &Path, task: &dyn Task, book: &StatuteBook, limit: usize) -> Result<Self> {
        ensure!(path.metadata()?.len() <= MOST_FILE_MIB << 20, "it is larger than the limit of {MOST_FILE_MIB} MiB");
        let bytes = std::fs::read(path)?;
        let entries = entries_in(&decode(&bytes)?)?;

        let mut by_item = BTreeMap::<String, Vec<Hit>>::new();
        let mut unknown_ids = Vec::new();
        for Entry { item_id, hits } in entries {
            let id = item_id.trim();
            let Some(item) = task.item(id).or_else(|| task.item(&id.to_lowercase())) else {
                unknown_ids.push(item_id);
                continue;
            };
            let of_item = by_item.entry(item.id.clone()).or_default();
            for written in hits {
                if of_item.len() < limit {
                    of_item.extend(Hit::all_of(written, book).with_context(|| format!("a hit of {}", item.id))?);
                }
            }
            of_item.truncate(limit);
        }
        ensure!(!by_item.is_empty(), "it has the id of no item of `{}`", task.name());
        if let Some(first) = unknown_ids.first() {
            let records = counted(unknown_ids.len(), "record");
            tracing::warn!(
                "{}: passing over {records} of no item of `{}`, such as `{first}`",
                path.display(),
                task.name()
            );
        }
        let described: BTreeMap<&String, Vec<String>> =
            by_item.iter().map(|(id, hits)| (id, hits.iter().map(Hit::described).collect())).collect();
        Ok(Self { hash: sha256(json!(described).to_string()), by_item })
    }

    pub fn has(&self, item: &Item) -> bool {
        self.by_item.contains_key(&item.id)
    }

    /// The item's hits, less those whose words we lack for its day.
    pub fn passages_for(&self, item: &Item, book: &StatuteBook) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        for hit in self.hits_of(item) {
            match (hit, item.input.law_date) {
                (Hit::WithText(passage), _) => passages.push(passage.clone()),
                (Hit::Cited(cited), Some(day)) => passages.extend(book.passage(cited, day)?),
                (Hit::Cited(_), None) => {}
            }
        }
        Ok(passages)
    }

    fn hits_of(&self, item: &Item) -> impl Iterator<Item = &Hit> {
        self.by_item.get(&item.id).into_iter().flatten()
    }

    fn warn_of_hits_without_text(&self, task: &dyn Task, book: &StatuteBook) -> Result<()> {
        let mut lacking = Vec::new();
        for item in task.items() {
            let count = self.hits_of(item).count() - self.passages_for(item, book)?.len();
            lacking.extend(std::iter::repeat_n(&item.id, count));
        }
        if let Some(first) = lacking.first() {
            tracing::warn!(
                "{} not shown, the first of them of {first}: the provision is not in force on the item's day, or not at hand",
                counted(lacking.len(), "hit")
            );
        }
        Ok(())
    }
}

impl Hit {
    fn described(&self) -> String {
        match self {
            Self::Cited(cited) => cited.to_string(),
            Self::WithText(passage) => format!("{}\n{}", passage.citation, passage.text),
        }
    }

    /// One hit for each provision that it cites, or one for its own text.
    fn all_of(written: WrittenHit, book: &StatuteBook) -> Result<Vec<Self>> {
        let cited = book.citations(&written.citation())?;
        let WrittenHit { label: citation, text } = written;
        let is_whole = !cited.is_empty() && cited.iter().all(|one| one.act != ActRef::Unnamed);
        match text {
            Some(text) if is_whole => Ok(vec![Hit::WithText(book.labelled(&cited[0], &text)?)]),
            Some(text) => Ok(vec![Hit::WithText(Passage { citation, text, ..Passage::default() })]),
            None if is_whole => Ok(cited.into_iter().map(Hit::Cited).collect()),
            None => bail!(
                "`{}` is not a citation with its act, such as \"art. 415 k.c.\"",
                shortened(&citation, LONGEST_QUOTED)
            ),
        }
    }
}

/// Reads a file in any of its forms.
pub fn entries_in(text: &str) -> Result<Vec<Entry>> {
    if text.trim_start().starts_with(['{', '[']) { json_entries(text) } else { sheet_entries(text) }
}

/// Reads JSON Lines, or the same objects in one list or over several lines each.
fn json_entries(text: &str) -> Result<Vec<Entry>> {
    let not_entries = |error| anyhow!("not objects with `item_id` and `hits`: {error}");
    if let Ok(results) = serde_json::from_str::<BeirResults>(text) {
        return Ok(results.into_iter().map(beir_entry).collect());
    }
    if text.trim_start().starts_with('[') {
        return serde_json::from_str(text).map_err(not_entries);
    }
    serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(not_entries)
}

fn beir_entry((item_id, scores): (String, BTreeMap<String, f64>)) -> Entry {
    let mut scores = Vec::from_iter(scores);
    scores.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    Entry { item_id, hits: scores.into_iter().map(|(id, _)| WrittenHit::labelled(&id)).collect() }
}

/// Reads a row for each hit, in the order of any `rank`, or else of any `score`, or else of the rows.
fn sheet_entries(text: &str) -> Result<Vec<Entry>> {
    let is_header = |header: &SheetHeader| {
        header.column(&ITEM_ID_COLUMNS).is_some()
            && header.column(&CITATION_COLUMNS).or(header.column(&["unit", "text"])).is_some()
    };
    let sheet = Sheet::find(text, is_header)
        .context("it is neither JSON Lines nor a table with the columns `item_id` and `citation`")?;
    let read: [&[&str]; 7] =
        [&ITEM_ID_COLUMNS, &CITATION_COLUMNS, &["act"], &["unit"], &["text"], &["rank"], &["score"]];
    sheet.check_rivals(&sheet.header.columns(&read)).map_err(|rivals| anyhow!("it {rivals}"))?;
    let Sheet { header, rows } = sheet;
    let mut ordered = Vec::new();
    for row in rows {
        let line = row.line;
        let cells = row.cells.map_err(|fault| anyhow!("line {line} {fault}"))?;
        let cell = |names: &[&str]| {
            let text = cells.get(header.column(names)?)?.trim();
            (!text.is_empty()).then(|| text.to_owned())
        };
        let number = |name: &str| {
            let parse = |text: String| text.replace(',', ".").parse::<f64>().ok().filter(|number| !number.is_nan());
            let checked = |text| parse(text).with_context(|| format!("line {line}: `{name}` is not a number"));
            cell(&[name]).map(checked).transpose()
        };
        let item_id = cell(&ITEM_ID_COLUMNS).with_context(|| format!("line {line} has no `item_id`"))?;
        let citation = cell(&CITATION_COLUMNS);
        let [act, unit, text] = ["act", "unit", "text"].map(|name| cell(&[name]));
        // A row with an id alone says that nothing was found.
        let has_hit = citation.is_some() || unit.is_some() || text.is_some();
        let is_placed = cell(&["rank"]).is_some() || cell(&["score"]).is_some();
        ensure!(has_hit || !(is_placed || act.is_some()), "line {line} is a hit with no `citation`, `unit` or `text`");
        let fields = json!({"citation": citation, "act": act, "unit": unit, "text": text});
        let hits = Vec::from_iter(has_hit.then(|| WrittenHit::of(&fields)));
        let place = number("rank")?.or(number("score")?.map(|score| -score)).unwrap_or(f64::INFINITY);
        ordered.push((place, Entry { item_id, hits }));
    }
    ordered.sort_by(|(first, _), (second, _)| first.total_cmp(second));
    Ok(ordered.into_iter().map(|(_, entry)| entry).collect())
}
