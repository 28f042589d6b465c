//! What was added, removed or changed between two releases or workspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use crate::law::identifiers::blanked;
use crate::tables::dataset::{ActVersionRow, ProvisionRow, QuestionRow};
use crate::tables::declare::Table;
use crate::tables::items::{MaskRow, MaskedRulingRow};
use crate::tables::parquet::{self, Filter};
use crate::tables::publish::{Listing, Set, file_hash};
use crate::text::diff::word_diff;
use crate::text::keywords::keywords;

/// A longer text is only said to differ.
const LONGEST_SHOWN: usize = 600;

keywords! {
    pub enum Subject {
        Question = "question",
        Answer = "answer",
        Act = "act",
        Provision = "provision",
        MaskedItem = "masked_item",
        Masks = "masks",
    }
}

keywords! {
    pub enum Change {
        Added = "added",
        Removed = "removed",
        Changed = "changed",
    }
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub subject: Subject,
    pub change: Change,
    id: String,
    /// Each that changed, with its old and its new value.
    fields: BTreeMap<String, [Value; 2]>,
}

/// By subject and id, the fields that matter to a score.
type Facts = BTreeMap<(Subject, String), Value>;

fn table_path(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut places =
        ["data", "processed", ""].into_iter().map(|within| folder.join(within).join(format!("{name}.parquet")));
    let path = places.find(|path| path.is_file()).with_context(|| {
        format!("{} is neither a built workspace nor a release made with --format hf", folder.display())
    })?;
    if let Some(hash) = listed_hash(folder, &path, name) {
        ensure!(
            file_hash(&path).is_ok_and(|found| found == hash),
            "{} is damaged; in a workspace run `aplikant build`, and of a release get another copy",
            path.display()
        );
    }
    Ok(path)
}

/// The hash that a workspace's listing or a release's `SHA256SUMS` gives a table.
fn listed_hash(folder: &Path, path: &Path, name: &str) -> Option<String> {
    if let Some(mut listing) = Listing::read(path.parent()?, Set::Dataset) {
        return listing.tables.remove(name);
    }
    let sums = std::fs::read_to_string(folder.join("SHA256SUMS")).ok()?;
    let ending = format!("  data/{name}.parquet");
    sums.lines().find_map(|line| line.strip_suffix(&ending)).map(String::from)
}

fn facts(folder: &Path) -> Result<Facts> {
    fn read<T: Table>(folder: &Path, filters: Vec<Filter>) -> Result<Vec<T>> {
        parquet::read(&table_path(folder, T::NAME)?, filters)
    }
    let mut facts = Facts::new();
    for it in read::<QuestionRow>(folder, Vec::new())? {
        let answer = json!({"answer": it.answer, "also_accepted": it.also_accepted, "annulled": it.annulled,
            "legal_basis": it.corrected_basis.or(it.legal_basis), "provision_text": it.provision_text, "other_provision_text": it.other_provision_text});
        let question = json!({"question": it.question, "choice_a": it.choice_a, "choice_b": it.choice_b, "choice_c": it.choice_c,
            "law_date": it.law_date, "area": it.area, "split": it.split});
        facts.extend([((Subject::Question, it.id.clone()), question), ((Subject::Answer, it.id), answer)]);
    }

    let mut prints: Vec<ActVersionRow> = read(folder, Vec::new())?;
    prints.sort_by_key(|print| print.as_of);
    let latest: BTreeMap<String, ActVersionRow> =
        prints.into_iter().map(|print| (print.act_ref().to_string(), print)).collect();
    let by_id: BTreeMap<&String, (&String, &ActVersionRow)> =
        latest.iter().map(|(act, print)| (&print.id, (act, print))).collect();
    facts.extend(latest.iter().map(|(act, print)| ((Subject::Act, act.clone()), json!({"latest_print": print.as_of}))));
    for row in read::<ProvisionRow>(
        folder,
        vec![Filter { column: "version_id", values: by_id.keys().map(|id| id.to_string()).collect() }],
    )? {
        let ((act, print), provision) = (by_id[&row.version_id], row.into_provision());
        if provision.covers(print.as_of) {
            facts.insert(
                (Subject::Provision, format!("{} {act}", provision.unit)),
                json!({"act": act, "status": provision.status, "text": provision.text}),
            );
        }
    }

    for it in read::<MaskedRulingRow>(folder, Vec::new())? {
        let item = json!({"masked_text": blanked(&it.masked_text), "units": it.units, "provision_text": it.provision_text, "split": it.split});
        facts.insert((Subject::MaskedItem, it.id), item);
    }
    for masks in read::<MaskRow>(folder, Vec::new())?.chunk_by(|a, b| a.item_id == b.item_id) {
        let spans: Vec<String> =
            masks.iter().map(|mask| format!("{}:{}-{}", mask.kind, mask.start, mask.end)).collect();
        facts.insert((Subject::Masks, masks[0].item_id.clone()), json!({"spans": spans.join(" ")}));
    }
    Ok(facts)
}

/// What comes or goes with a whole question, act or item is not listed again.
pub fn diff(old: &Path, new: &Path) -> Result<Vec<Difference>> {
    let (old, new) = (facts(old)?, facts(new)?);
    let is_act_in_both = |provision: &Value| {
        [&old, &new]
            .iter()
            .all(|side| side.contains_key(&(Subject::Act, provision["act"].as_str().unwrap_or_default().into())))
    };
    let difference = |key: &(Subject, String)| {
        let (change, fields) = match (key.0, old.get(key), new.get(key)) {
            (_, Some(Value::Object(old)), Some(new)) => {
                let changed = old
                    .iter()
                    .filter(|(name, value)| new[*name] != **value)
                    .map(|(name, value)| (name.clone(), [value.clone(), new[name].clone()]));
                (Change::Changed, Some(changed.collect::<BTreeMap<_, _>>()).filter(|fields| !fields.is_empty())?)
            }
            (Subject::Answer | Subject::Masks, ..) => return None,
            (Subject::Provision, old, new) if !is_act_in_both(old.or(new)?) => return None,
            (_, None, _) => (Change::Added, BTreeMap::new()),
            _ => (Change::Removed, BTreeMap::new()),
        };
        Some(Difference { subject: key.0, change, id: key.1.clone(), fields })
    };
    Ok(old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(difference).collect())
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {} {}", self.change, self.subject, self.id)?;
        for (name, values) in &self.fields {
            let [old, new] =
                values.each_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into));
            let shown = if old.len().max(new.len()) > LONGEST_SHOWN { "differs".into() } else { word_diff(&old, &new) };
            write!(formatter, "\n    {name}: {shown}")?;
        }
        Ok(())
    }
}
