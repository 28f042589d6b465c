//! What `score` and `report` show: some models, tasks, slices and marks, or each reply beside its gold.

use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, prompt, says};
use crate::support::papers::{FIRST, INDEXED_TEXT, SECOND, THIRD};
use crate::support::server::Reply;
use crate::support::{Run, Workspace, column, read_table};

fn quoting(text: &str) -> String {
    json!({"answer": "B", "legal_basis": "art. 1^1 § 1 k.c.", "legal_basis_content": text}).to_string()
}

/// The first two questions are civil, and the third constitutional. `smok` misses only the third.
fn scored() -> Workspace {
    let workspace = Workspace::with_exam();
    workspace.score(&[
        ("smok", FIRST, &quoting(INDEXED_TEXT)),
        ("smok", SECOND, "A"),
        ("smok", THIRD, "A"),
        ("gryf", FIRST, &quoting("=Zbycie smoka, PESEL 99010112342.")),
        ("gryf", SECOND, "C"),
        ("troll", THIRD, "A"),
    ]);
    workspace
}

/// `args` are parted by spaces.
fn run(workspace: &Workspace, args: &str) -> Run {
    workspace.run(&Vec::from_iter(args.split_whitespace()))
}

fn boards(workspace: &Workspace, args: &str) -> Vec<Value> {
    serde_json::from_str(&run(workspace, &format!("score --format json {args}")).exits(0).stdout).unwrap()
}

/// The headings of a board, and then its rows.
fn texts(board: &Value) -> Vec<String> {
    let joined = |values: &Value, key: &str| {
        Vec::from_iter(values.as_array().unwrap().iter().map(|value| value[key].as_str().unwrap())).join(" | ")
    };
    let rows = board["rows"].as_array().unwrap().iter();
    let rows = rows.map(|row| format!("{}: {}", row["name"].as_str().unwrap(), joined(&row["cells"], "text")));
    std::iter::once(joined(&board["columns"], "label")).chain(rows).collect()
}

#[test]
fn showing_less_ranks_what_is_shown_and_changes_no_stored_table() {
    let workspace = scored();
    let listing = || std::fs::read_to_string(workspace.path("processed/results.json")).unwrap();
    let whole = listing();

    let shown = boards(&workspace, "--models SMOK,gryf --slice area=Civil --mark all-pass,answer_correct");
    assert_eq!(shown.len(), 2, "the ranking, and the runs");
    assert_eq!(
        texts(&shown[0]),
        ["rank | all-pass | answer | items", "gryf: 2 of 2 | 0.0 | 50.0 | 2", "smok: 1 of 2 | 50.0 | 100.0 | 2"]
    );
    assert!(shown.iter().all(|board| board["notes"].to_string().contains("Only the items of area=civil")));

    let by_area = boards(&workspace, "--task exams --model smok --slice area --mark answer");
    assert_eq!(texts(&by_area[1]), ["civil | constitutional", "smok: 100.0 | 0.0"]);
    assert_eq!(
        boards(&workspace, "--model smok --slice area=civil,constitutional --mark answer")[1]["id"],
        by_area[1]["id"]
    );

    run(&workspace, "score --slice act=k.c. --mark answer").exits(0).prints("Only the items of act=DU/1964/93");

    // Less is better in a fault, so it must not rank.
    assert_eq!(texts(&boards(&workspace, "--model smok --mark invented_law")[0])[0], "rank | answer | items");
    run(&workspace, "score --model smok,troll --slice area=civil").exits(0).says("troll is not shown");

    run(&workspace, "report --model smok --slice area=civil --mark basis").exits(0);
    let report = workspace.report_text();
    assert!(report.contains("Only these runs are shown: smok.") && report.contains(SECOND));
    assert!(!report.contains("gryf") && !workspace.path(&format!("processed/report/items/{THIRD}.html")).exists());
    let chart = std::fs::read_to_string(workspace.path("processed/report/charts/exams-ranking-1.svg")).unwrap();
    assert!(chart.contains("Only the items of area=civil"), "{chart}");
    assert_eq!(listing(), whole);
}

#[test]
fn an_unknown_name_is_an_error_that_lists_the_known_ones() {
    let workspace = scored();
    for (flags, message) in [
        ("--model smoke", "there are of: gryf, smok, troll"),
        ("--task exam", "; the suites are: suite, public"),
        ("--task rulings", "no replies to the task `rulings`"),
        ("--slice colour=red", "with one of: year, area, exam_type"),
        ("--slice area=tax", "the values of `area` are: civil, constitutional"),
        ("--mark accuracy", "the marks are: all_pass, answer_correct, article_correct"),
        ("--task suite --mark answer", "has marks of its own"),
        ("--model troll --slice area=civil", "no scored reply is of all that is asked for"),
    ] {
        run(&workspace, &format!("report {flags}")).exits(1).says(message);
    }
    run(&workspace, "score --mark accuracy").exits(1).says("there is no mark `accuracy`");
}

#[test]
fn naming_every_model_gives_the_stored_figures_even_with_failed_requests() {
    let chat = Chat::new();
    chat.server
        .answer(COMPLETIONS, |request| if prompt(request).contains("karmi") { Reply::status(500) } else { says("B") });
    chat.eval("openai/m", "").exits(1);
    chat.eval("openai/m", "--setup oracle").exits(1);
    let whole = boards(&chat.workspace, "");
    assert!(json!(whole).to_string().contains("failed as misses"));
    assert_eq!(boards(&chat.workspace, "--model openai/m"), whole);
    assert_eq!(texts(&boards(&chat.workspace, "--model openai/m@oracle")[0]).len(), 2);
}

#[test]
fn a_score_has_its_quotation_and_the_gold_stands_once_for_each_item() {
    let workspace = scored();
    let of_smok: Vec<Value> = workspace.table("scores").into_iter().filter(|row| row["model"] == "smok").collect();
    assert_eq!(column(&of_smok, "quotation"), json!([INDEXED_TEXT, null, null]));
    let gold = workspace.table("gold");
    assert_eq!(column(&gold, "item_id"), json!([FIRST, SECOND, THIRD]));
    assert_eq!([&gold[0]["gold_letters"], &gold[0]["gold_basis"]], [&json!(["B"]), &of_smok[0]["cited"]]);

    let lines = run(&workspace, "score --per-reply --format json --model smok --slice area=civil").exits(0).json();
    assert_eq!(column(&lines, "all_pass"), json!([true, false]));
    assert!(lines[0]["quotation"] == INDEXED_TEXT && lines[0]["gold_text"].as_str().unwrap().ends_with(INDEXED_TEXT));
    run(&workspace, "score --per-reply --mark exact")
        .prints("gold_text,diagnosis,exact_match\n")
        .prints("\"'=Zbycie smoka,");
    run(&workspace, "score --per-reply --format latex").exits(2);

    let release = workspace.path("release");
    workspace.ok(&["export", "--format", "hf", "--with-replies", "--out", release.to_str().unwrap()]);
    assert_eq!(read_table(&release.join("data/scores.parquet"))[0]["quotation"], "=Zbycie smoka, PESEL XXXXXXXXXXX.");
    assert_eq!(read_table(&release.join("data/gold.parquet")), gold);

    workspace.score(&[("looping", FIRST, &quoting(&"smok ".repeat(4000)))]);
    assert_eq!(workspace.row("scores", "model", "looping")["quotation"].as_str().unwrap().chars().count(), 10_002);
}
