//! The report's files. `opt_in/browser.rs` drives its pages.

use regex::Regex;
use serde_json::json;

use crate::support::Workspace;
use crate::support::chat::{COMPLETIONS, Chat, says};
use crate::support::papers::{self, FIRST, SECOND};

/// The words of a page, as a reader sees them.
fn words_of(workspace: &Workspace, page: &str) -> String {
    let html = std::fs::read_to_string(workspace.path(&format!("processed/report/{page}.html"))).unwrap();
    let words = Regex::new("<[^>]*>").unwrap().replace_all(&html, "").replace("&#x2f;", "/").replace("&#x27;", "'");
    words.replace("&lt;", "<").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What the item browser's list knows of an item.
pub fn listed_item(workspace: &Workspace, item_id: &str) -> serde_json::Value {
    let script = std::fs::read_to_string(workspace.path("processed/report/items-data.js")).unwrap();
    let line = script.lines().find(|line| line.contains(&format!(r#""id":"{item_id}""#))).unwrap();
    serde_json::from_str(line.trim_end_matches(',')).unwrap()
}

pub fn page_of(workspace: &Workspace, item_id: &str) -> String {
    format!("items/{}", listed_item(workspace, item_id)["file"].as_str().unwrap().trim_end_matches(".html"))
}

#[track_caller]
pub fn assert_says(workspace: &Workspace, page: &str, sentences: &[&str]) {
    let words = words_of(workspace, page);
    for sentence in sentences {
        assert!(words.contains(sentence), "no `{sentence}` in: {words}");
    }
}

/// A workspace with 80 unlike questions of one's own, to each of which the answer is A.
fn with_many_questions() -> Workspace {
    let workspace = Workspace::with_exam();
    let rows: String =
        (0..80).map(|number| format!("q{number:02},Smok {number}?,tak,nie,A,art. 1 k.c.,2099-09-26\n")).collect();
    let file = workspace.write("smoki.csv", format!("id,question,A,B,answer,legal_basis,law_date\n{rows}"));
    workspace.ok(&["add", "--format", "own", &file]);
    workspace
}

/// A model's name, the numbers of the questions that it answers, and how many of the first it gets wrong.
type Answering = (&'static str, std::ops::Range<usize>, usize);

fn report_on(workspace: &Workspace, models: &[Answering]) {
    workspace.ok(&["build"]);
    let ids = workspace.table("own_questions");
    let mut replies = Vec::new();
    for (model, numbers, wrong_count) in models {
        for (place, number) in numbers.clone().enumerate() {
            replies.push((*model, ids[number]["id"].as_str().unwrap(), if place < *wrong_count { "B" } else { "A" }));
        }
    }
    workspace.score(&replies);
    workspace.ok(&["report"]);
}

#[test]
fn a_lead_is_clear_only_if_the_paired_test_finds_it_so_against_every_rival() {
    let workspace = with_many_questions();
    report_on(&workspace, &[("smok", 0..40, 0)]);
    assert_says(&workspace, "index", &["smok scores 100.0 out of 100, and has no model to be compared with."]);

    // Six items that all differ one way give p = 2 / 64, and five give 2 / 32.
    report_on(&workspace, &[("gryf", 0..40, 6)]);
    let clear = ["smok leads with 100.0 out of 100, and the lead is clear.", "15.0 points ahead of gryf (p = 0.031)"];
    assert_says(&workspace, "index", &clear);
    assert_says(&workspace, "index", &["The 2 models answered the same 40 items."]);
    report_on(&workspace, &[("troll", 0..40, 5)]);
    let unclear = ["smok leads with 100.0 out of 100, but the lead is not clear.", "its lead over troll."];
    assert_says(&workspace, "index", &unclear);

    report_on(&workspace, &[("wilk", 0..40, 0)]);
    assert_says(&workspace, "index", &["smok and wilk share the lead", "Next is troll, 12.5 points behind."]);
}

#[test]
fn models_are_compared_on_the_items_that_they_share() {
    let workspace = with_many_questions();
    report_on(&workspace, &[("smok", 0..40, 0), ("gryf", 40..80, 4)]);
    let apart =
        ["smok scores 100.0 out of 100, and has no", "gryf scores 90.0 out of 100, and has no", "items in common"];
    assert_says(&workspace, "index", &apart);

    // Over all its items troll has the lower score, but it misses none of those that gryf answered.
    let workspace = with_many_questions();
    report_on(&workspace, &[("troll", 0..80, 40), ("gryf", 40..80, 4), ("trial", 78..80, 0)]);
    let shared = ["troll leads with 100.0 out of 100, but", "compared on the 40 items that they share", "trial scores"];
    assert_says(&workspace, "index", &shared);
}

/// The first page's opening headline.
fn headline(workspace: &Workspace) -> String {
    let html = std::fs::read_to_string(workspace.path("processed/report/index.html")).unwrap();
    Regex::new(r#"class="headline">([^<]*)"#).unwrap().captures(&html).unwrap()[1].replace("&#x2f;", "/")
}

#[test]
fn short_runs_do_not_make_the_worse_model_the_leader() {
    // Gryf is right in the first 40 questions and in few others. Smok misses only the first 8.
    let workspace = with_many_questions();
    report_on(&workspace, &[("smok", 0..80, 8), ("gryf", 0..40, 0), ("gryf", 40..80, 32)]);
    let clear = "smok leads with 90.0 out of 100, and the lead is clear.";
    assert_eq!(headline(&workspace), clear);
    report_on(&workspace, &[("a", 0..30, 9), ("b", 0..30, 9), ("c", 0..30, 9)]);
    assert_eq!(headline(&workspace), clear);

    // A run of half the items joins the contest.
    report_on(&workspace, &[("half", 0..40, 4)]);
    let overturned = "gryf scores 100.0 out of 100 on 40 items, but smok is clearly better on all that both answered.";
    assert_eq!(headline(&workspace), overturned);
}

#[test]
fn a_short_run_that_clearly_beats_the_leader_is_not_passed_over() {
    let workspace = with_many_questions();
    report_on(&workspace, &[("smok", 0..80, 20), ("gryf", 0..80, 40), ("troll", 0..35, 0)]);
    let overturned = "smok scores 75.0 out of 100 on 80 items, but troll is clearly better on all that both answered.";
    assert_eq!(headline(&workspace), overturned);
    assert_says(
        &workspace,
        "index",
        &["troll leads with 100.0 out of 100", "compared on the 35 items that they share"],
    );
}

#[test]
fn a_short_run_meets_every_run_that_answered_its_items() {
    let workspace = with_many_questions();
    report_on(&workspace, &[("gryf", 0..80, 40), ("smok", 0..80, 0), ("troll", 0..35, 4)]);
    assert_says(&workspace, "index", &["The 3 models answered different items, so they are compared on the 35"]);
    assert!(!words_of(&workspace, "index").contains("troll leads"));

    report_on(&workspace, &[("wilk", 0..35, 20)]);
    assert_says(&workspace, "index", &["The 4 models answered different items, so they are compared on the 35"]);
    assert!(!words_of(&workspace, "index").contains("troll leads"));
}

#[test]
fn the_long_runs_that_a_trial_meets_do_not_give_it_the_headline() {
    let workspace = with_many_questions();
    report_on(&workspace, &[("smok", 0..80, 8), ("gryf", 0..35, 0), ("gryf", 35..80, 45), ("half", 0..45, 20)]);
    let before = headline(&workspace);
    assert!(before.starts_with("smok leads with 82.2"), "{before}");
    report_on(&workspace, &[("trial", 0..35, 20)]);
    assert_eq!(headline(&workspace), before);
}

#[test]
fn a_superseded_run_gets_no_contest_that_could_head_the_page() {
    let chat = Chat::on(with_many_questions());
    report_on(&chat.workspace, &[("smok", 0..80, 20), ("openai/m", 0..70, 0)]);
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "--task own --limit 3").exits(0);
    report_on(&chat.workspace, &[("gryf", 0..40, 40)]);
    assert!(headline(&chat.workspace).starts_with("smok "), "{}", headline(&chat.workspace));
}

#[test]
fn a_long_run_meets_shorter_ones_without_costing_them_items() {
    let workspace = with_many_questions();
    report_on(&workspace, &[("long", 2..80, 20), ("smok", 0..35, 0), ("gryf", 0..35, 7)]);
    assert_says(&workspace, "index", &["The 2 models answered the same 35 items.", "on the 33 items that they share"]);
    assert_says(&workspace, "index", &["a further comparison, of these runs alone"]);

    let workspace = with_many_questions();
    report_on(&workspace, &[("long", 0..80, 20), ("smok", 0..35, 0), ("gryf", 0..35, 7)]);
    assert_says(&workspace, "index", &["The 3 models answered different items, so they are compared on the 35 items"]);
}

#[test]
fn a_trial_does_not_meet_its_own_model_and_a_contest_counts_only_its_own_failures() {
    let chat = Chat::on(with_many_questions());
    let workspace = &chat.workspace;
    workspace.ok(&["build"]);
    chat.server.serve(COMPLETIONS, says("A"));
    chat.eval("openai/m", "--task own --limit 3 --max-tokens 7").exits(0);
    chat.eval("openai/m", "--task own").exits(0);
    workspace.ok(&["score"]);
    workspace.ok(&["report"]);
    assert_eq!(headline(workspace), "openai/m scores 100.0 out of 100, and has no model to be compared with.");
    assert_says(workspace, "index", &["Ranked apart", "scores 100.0 out of 100 on only 3 items"]);

    // Gryf was asked the first of these two questions, and not the second.
    let ids = workspace.table("own_questions");
    let failed =
        [0, 79].map(|number| format!("{}\n", json!({"item_id": ids[number]["id"], "model": "smok", "reply": null})));
    workspace.ok(&["import", &workspace.write("failed.jsonl", failed.concat())]);
    report_on(workspace, &[("smok", 1..70, 0), ("gryf", 0..60, 9)]);
    assert!(headline(workspace).starts_with("smok leads"));
    assert_says(workspace, "index", &["1 request failed, and did not count."]);
}

#[test]
fn a_narrowed_report_says_nothing_false_of_what_it_leaves_out() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["eval", "--task", "adversarial", "--model", "baseline/random"]);
    workspace.score(&[("a", FIRST, r#"{"answer": "B", "legal_basis": "art. 2 k.c."}"#)]);
    workspace.ok(&["report"]);
    assert_says(&workspace, "verifier", &["None has been answered."]);
    assert_says(
        &workspace,
        "adversarial",
        &["Odpowiedz wyłącznie obiektem JSON", "Adversarial test: honest twin, art."],
    );
    assert_says(&workspace, "index", &["The mark is “both of a pair”, on"]);

    workspace.ok(&["report", "--task", "exams", "--mark", "basis"]);
    assert_says(&workspace, "index", &["a ✓ B ✗ art. 2 k.c."]);
    for page in ["adversarial", "verifier", "errors", "setups", "routing"] {
        assert_says(&workspace, page, &["is among what this report shows."]);
    }
    workspace.ok(&["report", "--model", "a"]);
    assert_says(&workspace, "adversarial", &["Nothing of the adversarial test is among what this report shows."]);
}

#[test]
fn replies_that_join_a_run_that_is_set_aside_bring_a_warning() {
    let workspace = Workspace::with_exam();
    workspace.score(&[("trial", FIRST, "B")]);
    workspace.ok(&["set-aside", "trial"]);
    let lines = [FIRST, SECOND].map(|id| format!("{}\n", json!({"item_id": id, "model": "trial", "reply": "B"})));
    let file = workspace.write("full.jsonl", lines.concat());
    workspace.ok(&["import", &file]).says("1 reply joined trial, which is set aside").says("--run NAME");
    assert!(!workspace.ok(&["import", &file, "--run", "full"]).stderr.contains("joined"));
    workspace.ok(&["score"]).prints("trial@full");
}

#[test]
fn neither_a_baseline_nor_a_model_of_another_set_up_is_said_to_lead() {
    let chat = Chat::new();
    let workspace = &chat.workspace;
    workspace.ok(&["eval", "--task", "verifier", "--model", "baseline/verifier"]);
    workspace.ok(&["score"]);
    workspace.ok(&["report"]);
    assert_says(workspace, "index", &["No model has answered a benchmark’s task yet."]);

    workspace.ok(&["eval", "--model", "baseline/frequent"]);
    workspace.ok(&["score"]);
    workspace.ok(&["report"]);
    assert_says(workspace, "index", &["No model has a score here. The best of a baseline is 33.3 out of 100"]);

    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "").exits(0);
    workspace.score(&[("typed", FIRST, "B"), ("typed", SECOND, "A")]);
    workspace.ok(&["report"]);
    assert_says(
        workspace,
        "index",
        &["openai/m scores 33.3 out of 100 on only 3 items, and has no", "typed scores 100.0 out of 100"],
    );
    assert!(!words_of(workspace, "index").contains(" leads "));
    assert_says(workspace, "method", &["Runs of models whose prompt is known: 1 of 2."]);
}

#[test]
fn an_item_shows_the_provision_of_its_day_with_its_source_and_history() {
    let workspace = Workspace::with_exam();
    workspace.add("earlier.pdf", &papers::code_with("2090-01-01", "Zbycie smoka wymaga formy ustnej."));
    workspace.score(&[("a", FIRST, "B")]);
    workspace.ok(&["report"]);
    let sentences = [
        "Notaries’ exam 2099, question 1",
        "art. 1¹ § 1 k.c.",
        "Source: Kodeks cywilny, document-2, page 1 (the law as of 2099-06-01).",
        "History: 2 known wordings",
        "formy ustnej. pisemnej.",
        "In earlier.pdf, page 1 (the law as of 2090-01-01).",
    ];
    assert_says(&workspace, &format!("items/{FIRST}"), &sentences);
}

#[test]
fn the_data_page_names_the_cause_of_each_gap_and_its_command() {
    let workspace = Workspace::with_exam();
    workspace.add("later.pdf", &papers::dated_sheet("25 WRZEŚNIA 2100", &papers::QUESTIONS));
    workspace.run(&["build"]);
    workspace.score(&[("a", FIRST, "B")]);
    workspace.ok(&["report"]);
    let sentences = [
        "1 of 3 items have no gold text",
        "The question sheet has no key. aplikant add KEY.pdf",
        "No question sheet or key. aplikant fetch exams",
        "1 with replies",
        "No text of the act is at hand. Download it: aplikant fetch acts",
    ];
    assert_says(&workspace, "data", &sentences);
    // The years with no paper share one line, and each of the two others lacks two exams.
    let words = words_of(&workspace, "data");
    assert_eq!(words.matches("No question sheet or key.").count(), 5, "{words}");
    assert!(!words.split("Problems An error").next().unwrap().contains("EU/"), "{words}");
}

#[test]
fn each_chart_is_also_a_file_that_stands_alone() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    chat.eval("openai/m", "").exits(0);
    chat.workspace.score(&[("../<a&b>", FIRST, "B")]);
    chat.workspace.ok(&["report"]);
    let folder = chat.workspace.path("processed/report");
    let pages =
        ["index.html", "breakdown.html"].map(|page| std::fs::read_to_string(folder.join(page)).unwrap()).concat();
    let mut charts = Vec::new();
    for link in Regex::new(r#"href="charts&#x2f;([^"]+)""#).unwrap().captures_iter(&pages) {
        charts.push(std::fs::read_to_string(folder.join("charts").join(&link[1])).unwrap());
    }
    // Each of the two runs has a ranking and a chart by year, and one has a cost.
    assert_eq!([charts.len(), std::fs::read_dir(folder.join("charts")).unwrap().count()], [5, 5]);
    assert!(charts.iter().all(|chart| chart.starts_with("<svg xmlns=") && !chart.contains("<a&b>")));
    assert!(charts.iter().any(|chart| chart.contains("Out of 100, on 3 items,")));
    assert!(charts.iter().any(|chart| chart.contains(">1. openai&#x2f;m<")));
}

#[test]
fn a_report_refuses_stale_scores_and_leaves_other_files_alone() {
    let workspace = Workspace::with_exam();
    workspace.run(&["report"]).exits(1).says("run `aplikant score` first");
    workspace.score(&[("a", FIRST, "B"), ("b", FIRST, "B"), ("b", SECOND, "A")]);
    let (notes, site) = (workspace.write("site/notes.txt", "mine"), workspace.path("site").display().to_string());
    workspace.ok(&["report", "--out", &site]).prints("index.html");
    let (first_page, second_item) =
        (workspace.path("site/index.html"), workspace.path(&format!("site/items/{SECOND}.html")));
    let before = std::fs::read(&first_page).unwrap();
    workspace.ok(&["report", "--out", &site]);
    assert!(second_item.exists() && before == std::fs::read(&first_page).unwrap());

    workspace.ok(&["score", "--common"]);
    workspace.ok(&["eval", "--model", "baseline/random"]);
    workspace.ok(&["report", "--out", &site]).says("some replies came after the scores");
    assert!(!second_item.exists() && std::path::Path::new(&notes).exists());
    workspace.write("other/index.html", "mine");
    workspace
        .run(&["report", "--out", workspace.path("other").to_str().unwrap()])
        .exits(1)
        .says("has its own index.html");
    workspace.add("later.pdf", &papers::code_with("2100-06-01", "Zbycie smoka jest zakazane."));
    workspace.run(&["report"]).exits(1).says("the scores are stale");
}
