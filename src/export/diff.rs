//! What was added, removed or changed between two releases or workspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::facts::{ComparedFacts, DiffSubject, read_facts};
use crate::text::diff::word_diff;
use crate::text::keywords::keywords;

/// A longer text is only said to differ.
const MOST_BYTES_SHOWN: usize = 600;

keywords! {
    pub enum DiffChange {
        Added = "added",
        Removed = "removed",
        Changed = "changed",
    }
}

/// One thing that differs between two releases, such as the answer to a question.
#[derive(Debug, Serialize)]
pub struct ReleaseDifference {
    pub subject: DiffSubject,
    pub change: DiffChange,
    id: String,
    /// Each field that changed, with its old and its new value.
    fields: BTreeMap<String, [Value; 2]>,
}

/// Compares two folders, each a release or a workspace.
pub fn diff(old_folder: &Path, new_folder: &Path) -> Result<Vec<ReleaseDifference>> {
    let old_facts = read_facts(old_folder)?;
    let new_facts = read_facts(new_folder)?;
    Ok(differences(&old_facts, &new_facts))
}

fn differences(old_facts: &ComparedFacts, new_facts: &ComparedFacts) -> Vec<ReleaseDifference> {
    let keys: BTreeSet<&(DiffSubject, String)> = old_facts.keys().chain(new_facts.keys()).collect();
    let mut differences = Vec::new();
    for key @ (subject, id) in keys {
        let mut fields = BTreeMap::new();
        let change = match (old_facts.get(key), new_facts.get(key)) {
            (Some(old), Some(new)) if old != new => {
                fields = changed_fields(old, new);
                DiffChange::Changed
            }
            (None, Some(new)) if is_listed_on_its_own(*subject, new, old_facts) => DiffChange::Added,
            (Some(old), None) if is_listed_on_its_own(*subject, old, new_facts) => DiffChange::Removed,
            _ => continue,
        };
        differences.push(ReleaseDifference { subject: *subject, change, id: id.clone(), fields });
    }
    differences
}

fn changed_fields(old: &Value, new: &Value) -> BTreeMap<String, [Value; 2]> {
    let mut fields = BTreeMap::new();
    for (name, old_value) in old.as_object().into_iter().flatten() {
        if new[name] != *old_value {
            fields.insert(name.clone(), [old_value.clone(), new[name].clone()]);
        }
    }
    fields
}

/// Whether a thing that `other_side` lacks is listed. What comes or goes with a whole question, act or item is not.
fn is_listed_on_its_own(subject: DiffSubject, fields: &Value, other_side: &ComparedFacts) -> bool {
    match subject {
        DiffSubject::Question | DiffSubject::Act | DiffSubject::MaskedItem => true,
        DiffSubject::Answer | DiffSubject::Masks => false,
        DiffSubject::Provision => {
            let act = fields["act"].as_str().unwrap_or_default();
            other_side.contains_key(&(DiffSubject::Act, act.to_owned()))
        }
    }
}

impl fmt::Display for ReleaseDifference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {} {}", self.change, self.subject, self.id)?;
        for (name, [old, new]) in &self.fields {
            let old = unquoted(old);
            let new = unquoted(new);
            if old.len().max(new.len()) > MOST_BYTES_SHOWN {
                write!(formatter, "\n    {name}: differs")?;
            } else {
                write!(formatter, "\n    {name}: {}", word_diff(&old, &new))?;
            }
        }
        Ok(())
    }
}

/// A text as it is, and any other value as JSON.
fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn add_provision(facts: &mut ComparedFacts, act: &str, unit: &str, text: &str) {
        facts.insert((DiffSubject::Act, act.into()), json!({"latest_print": "2099-01-01"}));
        facts.insert((DiffSubject::Provision, format!("{unit} {act}")), json!({"act": act, "text": text}));
    }

    #[test]
    fn the_provisions_of_a_new_act_are_not_listed_beside_it() {
        let mut old = ComparedFacts::new();
        add_provision(&mut old, "DU/2090/1", "art. 1", "Smok śpi.");
        add_provision(&mut old, "DU/2090/1", "art. 2", "Smok je.");
        let mut new = ComparedFacts::new();
        add_provision(&mut new, "DU/2090/1", "art. 1", "Smok czuwa.");
        add_provision(&mut new, "DU/2099/7", "art. 1", "Rycerz śpi.");

        let expected = json!([
            {"subject": "act", "change": "added", "id": "DU/2099/7", "fields": {}},
            {"subject": "provision", "change": "changed", "id": "art. 1 DU/2090/1",
             "fields": {"text": ["Smok śpi.", "Smok czuwa."]}},
            {"subject": "provision", "change": "removed", "id": "art. 2 DU/2090/1", "fields": {}},
        ]);
        assert_eq!(json!(differences(&old, &new)), expected);
    }
}
