//! Real amending acts and older prints, from the folder that `APLIKANT_TESTDATA` names.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::real_data::{data, jsonl, text};
use crate::support::Workspace;

/// The prints of three codes, and every act as first published.
fn built() -> Workspace {
    let workspace = Workspace::new();
    let chains = jsonl(&data("truth/history/chains.jsonl"));
    let prints = chains.iter().flat_map(|chain| [text(&chain["from"]), text(&chain["to"])]);
    for path in prints.chain(["history/official", "history/text"]) {
        workspace.ok(&["add", data(path).to_str().unwrap()]);
    }
    workspace.ok(&["build"]);
    workspace
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn replays_reach_the_next_print_and_amendments_have_their_days() {
    let workspace = built();
    let prints = workspace.table("act_versions");
    let is_unified = |id: &Value| prints.iter().any(|print| print["id"] == *id && print["layout"] == "unified");
    let mut replays = workspace.table("replays");
    replays.retain(|row| is_unified(&row["version_id"]) && !row["checked_by"].is_null());
    let changed: u64 = replays.iter().map(|row| row["changed_articles"].as_u64().unwrap()).sum();
    let missed: Vec<&Value> = replays.iter().flat_map(|row| row["missed"].as_array().unwrap()).collect();
    assert!(changed > 100 && missed.len() as u64 * 20 <= changed, "of {changed}, missed {missed:#?}");

    let amendments = workspace.table("amendments");
    let mut days = BTreeMap::<_, BTreeSet<&str>>::new();
    for row in amendments.iter().filter(|row| !row["in_force"].is_null()) {
        days.entry((text(&row["act"]), text(&row["amending_act"]))).or_default().insert(text(&row["in_force"]));
    }
    let cases = jsonl(&data("truth/history/in-force.jsonl"));
    let is_misdated = |case: &&Value| {
        let own = days.get(&(text(&case["act"]), text(&case["amending_act"]))).into_iter().flatten().copied();
        !own.filter(|day| *day <= text(&case["known_to"])).eq(case["days"].as_array().unwrap().iter().map(text))
    };
    let misdated: Vec<&Value> = cases.iter().filter(is_misdated).collect();
    assert!(misdated.len() * 100 <= cases.len() * 7, "{misdated:#?}");
}
