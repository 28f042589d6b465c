//! Reads from a release or a workspace the fields that matter to a score, for `diff` to compare.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::law::identifiers::blanked;
use crate::tables::dataset::{ActVersionRow, ProvisionRow, QuestionRow};
use crate::tables::declare::Table;
use crate::tables::items::{MaskRow, MaskedRulingRow, Tier};
use crate::tables::parquet::{self, Filter};
use crate::tables::publish::{Listing, TableSet, file_hash};
use crate::text::keywords::keywords;

/// Where the tables lie within a release, a workspace, and a folder of tables.
const TABLE_FOLDERS: [&str; 3] = ["data", "processed", ""];

keywords! {
    /// The kinds of thing that are compared, in the order in which their differences are listed.
    pub enum DiffSubject {
        Question = "question",
        Answer = "answer",
        Act = "act",
        Provision = "provision",
        MaskedItem = "masked_item",
        Masks = "masks",
    }
}

/// The compared fields of each thing, as a JSON object, by its subject and id.
pub type ComparedFacts = BTreeMap<(DiffSubject, String), Value>;

pub fn read_facts(folder: &Path) -> Result<ComparedFacts> {
    let mut facts = ComparedFacts::new();
    add_questions(folder, &mut facts)?;
    add_statutes(folder, &mut facts)?;
    add_masked_items(folder, &mut facts)?;
    Ok(facts)
}

fn add_questions(folder: &Path, facts: &mut ComparedFacts) -> Result<()> {
    for row in read_table::<QuestionRow>(folder, Vec::new())? {
        let question = json!({
            "question": row.question,
            "choice_a": row.choice_a,
            "choice_b": row.choice_b,
            "choice_c": row.choice_c,
            "law_date": row.law_date,
            "area": row.area,
            "split": row.split,
        });
        let answer = json!({
            "answer": row.answer,
            "also_accepted": row.also_accepted,
            "annulled": row.annulled,
            "legal_basis": row.corrected_basis.or(row.legal_basis),
            "provision_text": row.provision_text,
            "other_provision_text": row.other_provision_text,
        });
        facts.insert((DiffSubject::Question, row.id.clone()), question);
        facts.insert((DiffSubject::Answer, row.id), answer);
    }
    Ok(())
}

/// Adds each act, and the provisions of its latest print as they stand on that print's day.
fn add_statutes(folder: &Path, facts: &mut ComparedFacts) -> Result<()> {
    let mut prints: Vec<ActVersionRow> = read_table(folder, Vec::new())?;
    prints.sort_by_key(|print| print.as_of);
    // A later print of an act replaces an earlier one.
    let latest_by_act: BTreeMap<String, ActVersionRow> =
        prints.into_iter().map(|print| (print.act_ref().to_string(), print)).collect();

    let mut act_by_print_id = BTreeMap::new();
    for (act, print) in &latest_by_act {
        facts.insert((DiffSubject::Act, act.clone()), json!({"latest_print": print.as_of}));
        act_by_print_id.insert(print.id.clone(), act);
    }
    let in_latest_prints = Filter { column: "version_id", values: act_by_print_id.keys().cloned().collect() };
    for row in read_table::<ProvisionRow>(folder, vec![in_latest_prints])? {
        let act = act_by_print_id[&row.version_id];
        let provision = row.into_provision();
        if provision.covers(latest_by_act[act].as_of) {
            let fields = json!({"act": act, "status": provision.status, "text": provision.text});
            facts.insert((DiffSubject::Provision, format!("{} {act}", provision.unit)), fields);
        }
    }
    Ok(())
}

fn add_masked_items(folder: &Path, facts: &mut ComparedFacts) -> Result<()> {
    for row in read_table::<MaskedRulingRow>(folder, Vec::new())? {
        let fields = json!({
            // A release's text is blanked, and a workspace's must not differ from it by that alone.
            "masked_text": blanked(&row.masked_text),
            "units": row.units,
            "provision_text": row.provision_text,
            "split": row.split,
            // The first release had no tiers, and vouched for no item.
            "tier": row.tier.unwrap_or(Tier::Loose),
        });
        facts.insert((DiffSubject::MaskedItem, row.id), fields);
    }
    let masks: Vec<MaskRow> = read_table(folder, Vec::new())?;
    for masks_of_item in masks.chunk_by(|first, second| first.item_id == second.item_id) {
        let spans: Vec<String> =
            masks_of_item.iter().map(|mask| format!("{}:{}-{}", mask.kind, mask.start, mask.end)).collect();
        facts.insert((DiffSubject::Masks, masks_of_item[0].item_id.clone()), json!({"spans": spans.join(" ")}));
    }
    Ok(())
}

fn read_table<T: Table>(folder: &Path, filters: Vec<Filter>) -> Result<Vec<T>> {
    parquet::read(&sound_table_path(folder, T::NAME)?, filters)
}

/// Finds a table's file, and checks it against its hash where one is listed.
fn sound_table_path(folder: &Path, table: &str) -> Result<PathBuf> {
    let candidates = TABLE_FOLDERS.map(|within| folder.join(within).join(format!("{table}.parquet")));
    let path = candidates.into_iter().find(|path| path.is_file()).with_context(|| {
        format!("{} is neither a built workspace nor a release made with --format hf", folder.display())
    })?;
    if let Some(hash) = listed_hash(folder, &path, table) {
        ensure!(
            file_hash(&path).is_ok_and(|found| found == hash),
            "{} is damaged; in a workspace run `aplikant build`, and of a release get another copy",
            path.display()
        );
    }
    Ok(path)
}

/// The hash that a workspace's listing or a release's `SHA256SUMS` gives a table.
fn listed_hash(folder: &Path, path: &Path, table: &str) -> Option<String> {
    if let Some(mut listing) = Listing::read(path.parent()?, TableSet::Dataset) {
        return listing.tables.remove(table);
    }
    let checksums = std::fs::read_to_string(folder.join("SHA256SUMS")).ok()?;
    let line_ending = format!("  data/{table}.parquet");
    checksums.lines().find_map(|line| line.strip_suffix(&line_ending)).map(String::from)
}
