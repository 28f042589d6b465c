//! Intervals, comparisons, slices, suites, and the formats of the tables.

use serde_json::{Value, json};

use crate::support::papers::{self, FIRST, INDEXED_TEXT, SECOND, THIRD};
use crate::support::{Workspace, column};

fn figure(workspace: &Workspace, model: &str, task: &str, slice: &str, metric: &str) -> Value {
    let is_it =
        |row: &Value| row["model"] == model && row["task"] == task && row["slice"] == slice && row["metric"] == metric;
    workspace.table("summary").into_iter().find(is_it).unwrap_or(Value::Null)
}

/// A typed exam of 150 unlike questions, whose key is always A.
fn whole_exam() -> Workspace {
    exams_of(&[(2025, 150)])
}

/// As `whole_exam`, with so many questions in each of these years.
fn exams_of(years: &[(u32, u32)]) -> Workspace {
    let word = |number: u32| format!("{:x}", number.wrapping_mul(2_654_435_761));
    let words = |number: u32| (1..9).map(|step| word(number * 9 + step)).collect::<Vec<_>>().join(" ");
    let mut documents = Vec::new();
    for &(year, count) in years {
        let row = |number: u32| {
            let text = words((2025 - year) * 1000 + number);
            format!("notarialna,{year}-09-27,{number},{text},{text} x,y,z,A,art. 2 k.c.\n")
        };
        let header = "exam_type,exam_date,number,question,choice_a,choice_b,choice_c,answer,legal_basis\n";
        documents.push((header.to_owned() + &(1..=count).map(row).collect::<String>()).into());
    }
    documents.push(papers::code("2025-09-01"));
    Workspace::built(&documents)
}

/// Right on the questions that `is_right`, of the first `count`.
fn sit(workspace: &Workspace, name: &str, count: u32, is_right: impl Fn(u32) -> bool) {
    let (model, run) = name.split_once('@').unwrap_or((name, "default"));
    let line = |number| format!("2025-notarialna-{number:03},{}\n", if is_right(number) { "A" } else { "B" });
    let file =
        workspace.write("replies.csv", "item_id,reply\n".to_owned() + &(1..=count).map(line).collect::<String>());
    workspace.ok(&["import", "--model", model, "--run", run, &file]);
}

#[test]
fn every_figure_has_an_interval_and_repeats_do_not_narrow_it() {
    let workspace = Workspace::with_exam();
    let reply = |model: &str, item: &str, repeat: u32| {
        format!("{}\n", json!({"item_id": item, "model": model, "reply": "B", "repeat": repeat}))
    };
    let lines = [FIRST, SECOND, THIRD]
        .map(|item| reply("once", item, 0) + &(0..9).map(|repeat| reply("often", item, repeat)).collect::<String>());
    workspace.ok(&["import", &workspace.write("replies.jsonl", lines.concat())]);
    workspace.ok(&["score"]).prints("33.3 [6.1, 79.2]");
    let [once, often] = ["once", "often"].map(|model| figure(&workspace, model, "exams", "all", "answer_correct"));
    assert!((once["ci_low"].as_f64().unwrap() - often["ci_low"].as_f64().unwrap()).abs() < 1e-9 && often["n"] == 27);
    for row in workspace.table("summary") {
        let [low, value, high] = ["ci_low", "value", "ci_high"].map(|name| row[name].as_f64());
        assert!(
            low.is_some() == value.is_some() && low <= value && value <= high && (row["n"] == 0) == value.is_none(),
            "{row}"
        );
    }
}

#[test]
fn compare_is_paired_and_says_when_there_is_no_clear_difference() {
    let workspace = whole_exam();
    sit(&workspace, "a", 150, |number| number <= 100);
    sit(&workspace, "b", 140, |number| number <= 85 || (101..=105).contains(&number));
    sit(&workspace, "a@night", 150, |number| (3..=101).contains(&number));
    workspace
        .ok(&["compare", "a", "B"])
        .prints("a is better")
        .prints("140 items that both")
        .prints("10 that only a answered");
    let found: Value = serde_json::from_str(&workspace.ok(&["compare", "b", "a", "--format", "json"]).stdout).unwrap();
    let answer = &found["tasks"][0]["metrics"][0];
    // SciPy's binomtest(5, 20).
    assert!(
        (answer["p_value"].as_f64().unwrap() - 0.04138946533203125).abs() < 1e-9 && answer["better"] == "a",
        "{answer}"
    );
    assert!(!workspace.ok(&["compare", "a", "a@night"]).prints("no clear difference").stdout.contains("better"));
    workspace.run(&["compare", "a", "c"]).exits(1).says("there are of: a, a@night, b");
}

#[test]
fn a_whole_exam_has_points_and_models_with_other_items_are_not_ranked_together() {
    let workspace = whole_exam();
    sit(&workspace, "a", 150, |number| number <= 100);
    sit(&workspace, "b", 150, |number| number <= 99);
    sit(&workspace, "c", 10, |_| true);
    let cells = |args: &[&str], name: &str| {
        let boards: Value =
            serde_json::from_str(&workspace.ok(&[&["score", "--format", "json"], args].concat()).stdout).unwrap();
        let at = boards[0]["columns"].as_array().unwrap().iter().position(|column| column["label"] == name).unwrap();
        boards[0]["rows"].as_array().unwrap().iter().map(|row| row["cells"][at]["text"].clone()).collect::<Value>()
    };
    assert_eq!([cells(&[], "set"), cells(&[], "rank")], [json!(["A", "A", "B"]), json!(["1 of 2", "2 of 2", "–"])]);
    workspace.ok(&["score"]).prints("100 pass").prints("99 fail").prints("52.6%").prints("not a mean score");
    assert_eq!(column(&workspace.table("exam_results"), "passed"), json!([true, false]));
    assert_eq!(
        [cells(&["--common"], "rank"), cells(&["--common"], "items")],
        [json!(["1 of 3", "1 of 3", "1 of 3"]), json!(["10", "10", "10"])]
    );
    assert_eq!(workspace.table("responses").iter().filter(|row| row["left_out"] == "not_common").count(), 280);
    assert_eq!(cells(&["--common", "a,b"], "items"), json!(["150", "150", "10"]));

    workspace.write("pipelines/errata.toml", "[[question]]\nid = '2025-notarialna-150'\nannul = true\nreason = 'x'");
    workspace.ok(&["score"]);
    assert_eq!(column(&workspace.table("exam_results"), "points"), json!([101, 100]));
}

#[test]
fn a_question_is_after_the_cutoff_only_if_no_twin_came_before_it() {
    let workspace = Workspace::with_exam();
    let mut later = papers::QUESTIONS;
    later[2] = ["3. Ile nóg ma zwyczajny bazyliszek miejski?", "A. dwie,", "B. cztery,", "C. sześć."];
    workspace.add("sheet", &papers::dated_sheet("25 WRZEŚNIA 2100", &later));
    workspace.add("key", &papers::dated_key("25 WRZEŚNIA 2100", &papers::KEY));
    workspace.write("pipelines/models.toml", "[models.m]\ntraining_cutoff = '2100-01'");
    workspace.score(&[("m", "2100-notarialna-001", "B"), ("m", "2100-notarialna-003", "B"), ("unknown", FIRST, "B")]);
    let value = |model, slice| figure(&workspace, model, "exams", slice, "answer_correct")["value"].clone();
    assert_eq!(
        [value("m", "cutoff=before"), value("m", "cutoff=after"), value("m", "act=DU/1964/93")],
        [1.0, 0.0, 1.0]
    );
    assert_eq!(value("unknown", "cutoff=before"), Value::Null);
}

#[test]
fn the_gap_at_the_cutoff_is_printed_with_its_test() {
    let workspace = exams_of(&[(2024, 40), (2025, 20)]);
    let cutoffs = [("learnt", "2025-01"), ("even", "2025-01"), ("late", "2026-01")];
    let entries = cutoffs.map(|(model, cutoff)| format!("[models.{model}]\ntraining_cutoff = '{cutoff}'\n"));
    workspace.write("pipelines/models.toml", entries.concat());
    let mut lines = "model,item_id,reply\n".to_owned();
    for (model, right_before, right_after) in [("learnt", 36, 10), ("even", 20, 9), ("late", 9, 9), ("unknown", 1, 1)] {
        for (year, count, right) in [(2024, 40, right_before), (2025, 20, right_after)] {
            let letter = |number| if number <= right { "A" } else { "B" };
            lines.extend(
                (1..=count).map(|number| format!("{model},{year}-notarialna-{number:03},{}\n", letter(number))),
            );
        }
    }
    workspace.ok(&["import", &workspace.write("replies.csv", lines)]);

    let printed = workspace.ok(&["score"]).prints("answer before and after the training cut-off").prints("has no row");
    let gaps = printed.stdout.split("training cut-off").nth(1).unwrap();
    let line = |model: &str| gaps.lines().find(|line| line.starts_with(&format!("| {model}"))).unwrap().to_owned();
    assert!(line("learnt").contains("90.0 (of 40) | 50.0 (of 20) | +40.0 [+16.1, +61.0]"), "{gaps}");
    assert!(line("learnt").contains("better before") && line("even").contains("no clear gap"), "{gaps}");
    assert!(line("late").contains("nothing after"), "{gaps}");

    let is_it = |row: &Value| row["model"] == "learnt" && row["metric"] == "answer_correct";
    let gap = workspace.table("cutoff_gaps").into_iter().find(is_it).unwrap();
    // SciPy's fisher_exact([[36, 4], [10, 10]]).
    assert!(
        (gap["p_value"].as_f64().unwrap() - 0.0010749337452294512).abs() < 1e-9 && gap["test"] == "fisher",
        "{gap}"
    );

    workspace.ok(&["report"]);
    assert!(workspace.report_text().contains("better before"));
    workspace.ok(&["score", "--slice", "cutoff=after", "--mark", "answer"]).prints("50.0 [29.9, 70.1]");
    workspace.run(&["score", "--slice", "cutoff", "--model", "unknown"]).exits(1).says("`training_cutoff`");
}

#[test]
fn a_suite_averages_its_filled_cells_and_says_how_many() {
    let workspace = Workspace::with_exam();
    let quoting = |text: &str| {
        json!({"answer": "B", "legal_basis": "art. 1^1 § 1 k.c.", "legal_basis_content": text}).to_string()
    };
    workspace.score(&[
        ("m", FIRST, &quoting(INDEXED_TEXT)),
        ("m", SECOND, "A"),
        ("m", THIRD, "A"),
        ("near", FIRST, &quoting("Zbycie smoka wymaga formy.")),
    ]);
    let cell = |model, slice| {
        let row = figure(&workspace, model, "suite", slice, "score");
        json!([row["value"], row["n"], row["scale"]])
    };
    let expected = [
        ("civil/answer", json!([100.0, 2, 100])),
        ("civil/all_pass", json!([50.0, 2, 100])),
        ("civil/ruling", json!([null, 0, 100])),
        ("civil", json!([75.0, 2, 100])),
        ("constitutional", json!([0.0, 1, 100])),
        ("labour", json!([null, 0, 100])),
        ("overall", json!([50.0, 3, 100])),
    ];
    expected.into_iter().for_each(|(slice, value)| assert_eq!(cell("m", slice), value, "{slice}"));
    assert_eq!(cell("near", "civil/all_pass"), json!([0.0, 1, 100]));
    assert_eq!(
        workspace.table("summary").iter().filter(|row| row["model"] == "m" && row["task"] == "suite").count(),
        24 + 8 + 1
    );
    workspace
        .ok(&["score", "--task", "suite", "--format", "md"])
        .prints("3 of 24")
        .prints("(100.0 + 50.0) / 2")
        .prints("Our own suite");

    let declare = |task: &str, metric: &str| {
        let benchmark =
            format!("{{ name = 'b', group = 'g', task = '{task}', metric = '{metric}', slice = 'area=civil' }}");
        workspace.write("pipelines/suites.toml", format!("[[suite]]\nname = 'mine'\nbenchmarks = [{benchmark}]"));
        workspace.run(&["score"])
    };
    declare("exams", "rouge_w").exits(0);
    assert_eq!(figure(&workspace, "m", "mine", "overall", "score")["value"], 50.0);
    declare("exams", "answer").exits(1).says("not one of: answer_correct");
    declare("adversarial", "answer_correct").exits(1).says("enters no average");
}

#[test]
fn a_models_name_stays_text_in_every_format() {
    let workspace = Workspace::with_exam();
    workspace.score(&[("=a|b_\\c&<d>", FIRST, "B")]);
    let printed = |format: &str| workspace.ok(&["score", "--format", format]);
    printed("markdown").prints(r"=a\|b\_\\c\&\<d\>").prints("1 / 1");
    printed("latex").prints(r"=a\textbar{}b\_\textbackslash{}c\&\textless{}d\textgreater{} {*} &");
    let table = printed("CSV").stdout;
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap).collect();
    let answer = rows.iter().find(|row| &row[3] == "answer").unwrap();
    assert_eq!([&answer[1], &answer[5], &answer[6], &answer[9]], ["'=a|b_\\c&<d>", "100", "100.0", "1"]);
}
