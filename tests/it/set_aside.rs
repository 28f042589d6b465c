//! Setting a trial run aside, and bringing it back.

use std::path::PathBuf;

use serde_json::json;

use crate::support::chat::{COMPLETIONS, Chat, says};
use crate::support::papers::{FIRST, SECOND};
use crate::support::{Workspace, column};

fn segments(workspace: &Workspace, log: &str) -> Vec<PathBuf> {
    let files = std::fs::read_dir(workspace.path("raw").join(log)).unwrap();
    let mut paths: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths
}

fn with_trial() -> Workspace {
    let workspace = Workspace::with_exam();
    workspace.score(&[("smok", FIRST, "B"), ("smok", SECOND, "A"), ("gryf", FIRST, "A"), ("trial", SECOND, "C")]);
    workspace
}

#[test]
fn a_run_that_is_set_aside_is_named_wherever_it_is_missing_and_comes_back_whole() {
    let workspace = with_trial();
    let listing = || std::fs::read_to_string(workspace.path("processed/results.json")).unwrap();
    let before = listing();
    let release = workspace.path("release");
    let export = ["export", "--format", "jsonl", "--with-replies", "--out", release.to_str().unwrap()];
    let notice = "Set aside, and not scored: trial on exams (too short).";

    workspace.run(&["set-aside", "smok", "nobody"]).exits(1).says("there are of: gryf, smok, trial");
    workspace.run(&["set-aside", "trial", "--task", "rulings"]).exits(1).says("its tasks are: exams");
    workspace.ok(&["set-aside", "Trial", "--reason", "too short"]);
    assert_eq!(workspace.ok(&["set-aside"]).stdout, "trial on exams (too short)\n");
    workspace.run(&["set-aside", "trial"]).exits(1).says("trial is set aside");
    workspace.run(&["report"]).exits(1).says("stale, as a run has been set aside");
    workspace.run(&export).exits(1).says("stale");

    // With the trial, no item would be common to all.
    workspace.ok(&["score", "--common"]);
    assert!(!workspace.ok(&["score"]).says(notice).stdout.contains("trial"));
    assert_eq!(column(&workspace.table("runs"), "model"), json!(["gryf", "smok"]));
    let response = workspace.row("responses", "model", "trial");
    assert_eq!([&response["left_out"], &response["reply"], &response["run"]], ["set_aside", "C", "default"]);
    workspace.ok(&["report"]).says(notice);
    assert!(workspace.report_text().contains(notice));
    workspace.ok(&export).says(notice);
    workspace.run(&["check"]).says("checked: 0 errors");
    workspace.run(&["compare", "smok", "trial"]).exits(1).says("trial is set aside");
    workspace.run(&["report", "--model", "trial"]).exits(1).says("trial is set aside");

    workspace.run(&["bring-back", "smok"]).exits(1).says("the runs that are set aside: trial");
    workspace.ok(&["bring-back", "trial"]);
    workspace.run(&["report"]).exits(1).says("stale");
    workspace.ok(&["score"]).prints("trial");
    assert_eq!(listing(), before);
}

#[test]
fn a_trial_with_other_settings_gives_the_name_back_and_nothing_is_paid_for_twice() {
    let chat = Chat::new();
    let workspace = &chat.workspace;
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "").exits(0);
    chat.eval("openai/m", "--max-tokens 7 --limit 1").exits(0);
    assert_eq!(chat.server.requests().len(), 4);

    workspace.ok(&["set-aside", "openai/m"]).says("now stands for the replies that were asked earlier");
    assert_eq!(column(&chat.responses(), "run"), json!(["default", "default", "default"]));
    let again = chat.eval("openai/m", "").exits(0).says("0 new replies");
    assert!(!again.stderr.contains("warning"), "{again:#?}");
    chat.eval("openai/m", "--max-tokens 7 --limit 2").exits(0).says("1 new reply").says("openai/m is set aside");
    assert_eq!(chat.server.requests().len(), 1);
    assert_eq!(chat.responses().len(), 3);

    workspace.ok(&["bring-back", "openai/m"]);
    let responses = chat.responses();
    let earlier = format!("openai/m@{}", responses[4]["run"].as_str().unwrap());
    workspace.ok(&["set-aside", &earlier]);
    assert_eq!(column(&chat.responses(), "run"), json!(["default", "default"]));

    workspace.ok(&["set-aside", "openai/m"]);
    workspace.ok(&["score"]).says("Set aside");
    workspace.ok(&["report"]);
}

#[test]
fn a_judge_is_not_paid_for_a_run_that_is_set_aside_and_a_baseline_is_told_too() {
    let chat = Chat::new();
    let workspace = &chat.workspace;
    let task = "title = 'Smok'\nkind = 'research'\nlaw_date = 2099-09-26\ninstruction = 'Jak zbyć smoka?'\nchecks = ['Forma.']";
    workspace.write("pipelines/rubric/smok.toml", task);
    workspace.ok(&["eval", "--model", "baseline/random"]);
    workspace.score(&[("trial", "rubric/smok", "Na piśmie."), ("trial", FIRST, "B")]);
    workspace.ok(&["set-aside", "trial", "--task", "rubric"]);
    workspace.ok(&["set-aside", "baseline/random"]);

    let judge = ["eval", "--task", "rubric", "--judge", "vllm/judge", "--base-url", &chat.server.url];
    workspace.ok(&judge).says("trial on rubric").says("no stored answer to judge");
    assert!(chat.server.requests().is_empty());
    workspace.ok(&["eval", "--model", "baseline/random"]).says("baseline/random is set aside");
    assert_eq!(column(&chat.responses(), "item_id"), json!([FIRST]));
}

#[test]
fn another_workspaces_trial_arrives_set_aside_but_hides_no_run_of_ours() {
    let theirs = with_trial();
    theirs.ok(&["set-aside", "trial", "gryf"]);
    let ours = Workspace::with_exam();
    ours.score(&[("gryf", SECOND, "A")]);
    let import = || ours.ok(&["import", theirs.path("").to_str().unwrap()]);
    import().says("gryf is set aside in").says("Set aside, and not scored: trial on exams.");
    ours.ok(&["score"]);
    assert_eq!(column(&ours.table("runs"), "model"), json!(["gryf", "smok"]));

    ours.ok(&["bring-back", "trial"]);
    import();
    ours.ok(&["set-aside"]).says("no run is set aside");
}

#[test]
fn commands_at_once_lose_no_note_and_a_torn_damaged_or_newer_one_is_told() {
    let workspace = with_trial();
    let commands = ["gryf", "trial"].map(|name| workspace.command(&["set-aside", name]));
    std::thread::scope(|scope| {
        for mut command in commands {
            scope.spawn(move || crate::support::finish(&mut command).exits(0));
        }
    });
    assert_eq!(workspace.ok(&["set-aside"]).stdout, "gryf on exams\ntrial on exams\n");

    workspace.ok(&["bring-back", "gryf"]);
    let last = segments(&workspace, "set-aside").pop().unwrap();
    let line = std::fs::read_to_string(&last).unwrap();
    std::fs::write(&last, &line[..line.len() / 2]).unwrap();
    workspace.ok(&["set-aside"]).prints("gryf").says("torn");
    std::fs::write(&last, line.replace("gryf", "smok")).unwrap();
    workspace.run(&["check"]).exits(1).prints("raw/set-aside");
    std::fs::write(&last, "{\"format\":2}\n").unwrap();
    workspace.run(&["score"]).exits(1).says("needs a newer aplikant");
}
