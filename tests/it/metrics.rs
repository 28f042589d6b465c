use serde_json::{Value, json};

use crate::support::{Workspace, column};

fn metrics(profile: &str, pairs: &[(&str, &str)]) -> Vec<Value> {
    let workspace = Workspace::new();
    workspace.write("corpora/act.json", r#"{"1": "a b c", "2": "a d-\ne", "3": "a"}"#);
    let line = |(prediction, gold): &(&str, &str)| {
        format!("{}\n", json!({"prediction": prediction, "reference": gold, "corpus": "act"}))
    };
    let corpora = workspace.path("corpora");
    let args = ["metrics", "--profile", profile, "--corpora", corpora.to_str().unwrap()];
    workspace.pipe(&args, &pairs.iter().map(line).collect::<String>()).exits(0).json()
}

#[track_caller]
fn assert_close(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-12, "{value} is not {expected}");
}

#[test]
fn the_metrics_follow_their_formulas() {
    let (common, rare, unseen) = ((3.0_f64 / 4.0).ln() + 1.0, (3.0_f64 / 2.0).ln() + 1.0, 3.0_f64.ln() + 1.0);
    let reference = &metrics("reference", &[("a b x", "a b c")])[0];
    assert_close(&reference["rouge_n"], (2.0 / 3.0 + 0.5) / 3.0);
    assert_close(&reference["rouge_w"], 2.0 / 3.0);
    assert_close(
        &reference["rouge_n_tfidf"],
        ((common + rare) / (common + 2.0 * rare) + (common + rare) / (common + 3.0 * rare)) / 3.0,
    );
    let default = &metrics("default", &[("de x", "de")])[0];
    assert_close(&default["rouge_n_tfidf"], 2.0 * rare / (2.0 * rare + unseen));
}

#[test]
fn the_reference_profile_keeps_its_faults() {
    let scores = metrics(
        "reference",
        &[("", "..."), ("art. 1-3", "art. 13"), ("a b c i wiele innych słów", "a b c"), ("x", "x")],
    );
    assert_eq!(column(&scores, "exact_match"), json!([1.0, 1.0, 0.0, 1.0]));
    assert_eq!(column(&scores[2..], "rouge_n_tfidf"), json!([1.0, null]));
}

#[test]
fn the_default_profile_ignores_labels_and_typography_but_not_references() {
    let same = [
        ("Art. 5. § 1. Kto: 1) śpi, lub 2) a) je – płaci. § 2. (uchylony)", "Kto śpi, lub je płaci."),
        ("1. Sąd orzeka.\n2. Strona czeka.", "Sąd orzeka. Strona czeka."),
        ("„z\u{307}o\u{301}łw” – spo\u{ad}łeczno‑gospodarczy", "\"Żółw\" - społeczno-gospodarczy"),
        ("w art. 75¹ §2", "w art. 75^1 § 2"),
        ("niepóźniej", "nie później"),
    ];
    let different = [
        ("w art. 751", "w art. 75^1"),
        ("art. 1-3", "art. 13"),
        ("Stosuje się ust. 2. Sąd orzeka.", "Stosuje się ust. 3. Sąd orzeka."),
        ("kara (art. 5 pkt 2) ustaje", "kara (art. 5 pkt 3) ustaje"),
        ("Art. 5 stosuje się.", "Art. 6 stosuje się."),
        ("", ""),
    ];
    assert_eq!(column(&metrics("default", &same), "exact_match"), json!(vec![1.0; same.len()]));
    assert_eq!(column(&metrics("default", &different), "exact_match"), json!(vec![0.0; different.len()]));
}

#[test]
fn a_bad_line_keeps_its_place_in_the_output() {
    let good = r#"{"prediction": "a", "reference": "a"}"#;
    let run = Workspace::new()
        .pipe(&["metrics"], &format!("{good}\r\n{{\"reference\": \"a\"}}\n\n{good}"))
        .exits(1)
        .says("line 2:");
    assert_eq!(column(&run.json(), "rouge_n"), json!([1.0, null, 1.0]));
}
