//! `compare --fail-if-worse`.

use serde_json::{Value, json};

use crate::support::{Run, Workspace, column};

/// Each question is about another, so that no two are taken for twins.
const BEASTS: &str = "smok gryf elf troll bazyliszek utopiec strzyga wilkołak krasnal olbrzym syrena feniks";

/// Each run is a letter for each question: the right `A`, the wrong `B`, `!` for a failed request or `-` for none.
fn workspace_with(runs: &[(&str, &str)]) -> Workspace {
    let mut paper = "exam,date,number,question,a,b,c,answer,legal_basis\n".to_owned();
    for (number, beast) in (1..).zip(BEASTS.split(' ')) {
        paper += &format!("notarialna,2099-09-26,{number},{beast}:,{beast}a,{beast}b,{beast}c,A,art. {number} k.c.\n");
    }
    let workspace = Workspace::built(&[paper.into()]);

    let mut lines = String::new();
    for (model, letters) in runs {
        for (number, letter) in (1..).zip(letters.chars()).filter(|(_, letter)| *letter != '-') {
            let reply = if letter == '!' { Value::Null } else { json!(letter) };
            lines += &format!(
                "{}\n",
                json!({"item_id": format!("2099-notarialna-{number:03}"), "model": model, "reply": reply})
            );
        }
    }
    workspace.ok(&["import", &workspace.write("replies.jsonl", lines)]);
    workspace
}

#[test]
fn the_gate_fails_on_a_clear_fall_on_failed_requests_and_on_an_unfinished_run() {
    let workspace = workspace_with(&[
        ("old", "AAAAAAAAAAAB"),
        ("noisy", "BBAAAAAAAAAA"),
        ("worse", "BBBBBBBBBBAA"),
        ("down", "!!!!!!!!AAAB"),
        ("perfect", "AAAAAAAAAAAA"),
        ("hopeless", "BBBBBBBBBBBB"),
        ("halted", "!!!!!-------"),
    ]);
    let gate = |first: &str, second: &str| -> Run { workspace.run(&["compare", first, second, "--fail-if-worse"]) };
    gate("old", "noisy")
        .exits(0)
        .says("passed: noisy is not clearly worse than old on 12 items")
        .prints("2 items worse and 1 better")
        .prints("2099-notarialna-012");
    gate("old", "worse").exits(1).says("worse is clearly worse than old on `exams`: answer 16.7 against 91.7");
    gate("perfect", "hopeless").exits(1).says("0.0 against 100.0, p < 0.001");
    gate("worse", "old").exits(0);
    gate("old", "down")
        .exits(1)
        .says("clearly worse")
        .prints("0 (failed)")
        .prints("8 failed requests, counted as misses");
    gate("old", "halted").exits(1).says("no score for 7 items");
    workspace.ok(&["compare", "old", "worse"]).prints("old is better");
    workspace.ok(&["compare", "old", "down"]).prints("on the 4 items");

    let printed = workspace.ok(&["compare", "old", "noisy", "--fail-if-worse", "--format", "json"]).stdout;
    let verdict = &serde_json::from_str::<Value>(&printed).unwrap()["gate"];
    let flipped = verdict["tasks"][0]["flipped"].as_array().unwrap();
    assert_eq!((&verdict["passed"], column(flipped, "is_worse")), (&json!(true), json!([true, true, false])));
    assert_eq!(flipped[0]["second"], json!({"value": 0.0, "answers": ["B"]}));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let unread = workspace.command(&["compare", "old", "worse", "--fail-if-worse"]).stdout(writer).output().unwrap();
    assert_eq!(unread.status.code(), Some(1));
}

#[test]
fn a_released_run_comes_from_its_raw_folder_and_a_release_is_refused_in_one_line() {
    let released = workspace_with(&[("old", "AAAAAAAAAAAB")]);
    let release = released.path("release");
    released.ok(&["score"]);
    released.ok(&["export", "--format", "hf", "--with-replies", "--out", release.to_str().unwrap()]);

    let ci = workspace_with(&[("new", "AAAAAAAAAAAA")]);
    for path in [release.join("data/responses.parquet"), release] {
        let refused = ci.run(&["import", path.to_str().unwrap()]).exits(1).says("a folder that holds its raw/");
        assert_eq!(refused.stderr.matches("error").count(), 1, "{}", refused.stderr);
    }
    let artifact = released.path("artifact");
    std::fs::create_dir(&artifact).unwrap();
    std::fs::rename(released.path("raw"), artifact.join("raw")).unwrap();
    ci.ok(&["import", artifact.to_str().unwrap()]).says("imported 12 replies");
    ci.ok(&["compare", "old", "new", "--fail-if-worse"]);
}
