//! The verifier and the lawyers' tasks against the real statutes.

use serde_json::Value;

use crate::real_data::{BUILT, data, jsonl, run_in, text};
use crate::support::{Workspace, column};

/// The built tables without their documents, so that nothing here changes what other tests read.
pub fn workspace() -> Workspace {
    let workspace = Workspace::new();
    for path in std::fs::read_dir(BUILT.join("processed"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
    {
        workspace.write(&format!("processed/{}", path.file_name().unwrap().display()), std::fs::read(&path).unwrap());
    }
    workspace
}

fn verdicts(text: &str, day: &str) -> Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    column(
        run_in(&BUILT, &["verify", file.path().to_str().unwrap(), "--on", day, "--json"]).json()[0]["findings"]
            .as_array()
            .unwrap(),
        "verdict",
    )
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn known_cases_get_their_verdicts() {
    for case in jsonl(&data("truth/verify-cases.jsonl")) {
        assert_eq!(verdicts(text(&case["text"]), text(&case["on"])), case["verdicts"], "{case}");
    }
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn boundary_cases_are_judged_rightly_and_the_confidences_hold() {
    let workspace = workspace();
    workspace.ok(&["verify", "--calibrate"]);
    let fitted: toml::Table =
        std::fs::read_to_string(workspace.path("pipelines/calibration.toml")).unwrap().parse().unwrap();
    let share =
        |count: &toml::Value| count["right"].as_integer().unwrap() as f64 / count["all"].as_integer().unwrap() as f64;
    assert!(
        share(&fitted["boundary_cases"]) >= 0.98 && fitted["boundary_cases"]["all"].as_integer() > Some(2000),
        "{fitted}"
    );
    for class in
        fitted["class"].as_array().unwrap().iter().filter(|class| class["tested"]["all"].as_integer() > Some(500))
    {
        assert!((share(&class["fitted"]) - share(&class["tested"])).abs() < 0.05, "{class}");
    }
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn every_provision_of_a_built_in_rubric_task_passes_verify() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/rubric")).unwrap();
    let tasks: Vec<toml::Table> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap()).collect();
    assert!(tasks.len() >= 18);
    for task in tasks {
        let provisions: Vec<&str> =
            task["provisions"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        let found = verdicts(&provisions.join("\n\n"), &task["law_date"].to_string());
        assert_eq!(found, Value::from(vec!["ok"; provisions.len()]), "{provisions:?}");
        assert_eq!(task["written_by"].as_str(), Some("model"));
    }
}

/// For each text, whether it raises a fault or a doubt. They are verified as the paragraphs of one document.
fn alarms(texts: &[String], day: &str) -> Vec<bool> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, texts.join("\n\n")).unwrap();
    let verified = run_in(&BUILT, &["verify", file.path().to_str().unwrap(), "--on", day, "--json"]).json().remove(0);
    let mut alarms = vec![false; texts.len()];
    for finding in verified["findings"].as_array().unwrap() {
        let is_alarm = !finding["doubt"].is_null() || !matches!(text(&finding["verdict"]), "ok" | "unchecked");
        alarms[finding["line"].as_u64().unwrap() as usize / 2] |= is_alarm;
    }
    alarms
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn errors_in_sentences_that_no_rule_was_tuned_on_are_doubted() {
    let lines = include_str!("../data/claims.txt").lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<(&str, &str)> = lines.map(|line| line.split_once('\t').unwrap()).collect();
    let held_out = rows.chunk_by(|a, b| a.0 == b.0).flat_map(|kind| kind.iter().skip(1).step_by(2));
    let choice = regex::Regex::new(r"\{(.*?)\|(.*?)\}").unwrap();
    let (mut true_ones, mut false_ones) = (Vec::new(), Vec::new());
    for (_, sentence) in held_out {
        true_ones.push(choice.replace(sentence, "$1").into_owned());
        false_ones.extend(choice.is_match(sentence).then(|| choice.replace(sentence, "$2").into_owned()));
    }
    let count = |texts: &[String]| alarms(texts, "2024-09-28").into_iter().filter(|is_alarm| *is_alarm).count();
    let (caught, blamed) = (count(&false_ones), count(&true_ones));
    println!("caught {caught} of {}, blamed {blamed} of {}", false_ones.len(), true_ones.len());
    assert!(caught * 100 >= false_ones.len() * 80 && blamed * 100 <= true_ones.len() * 5);
}
