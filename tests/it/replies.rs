use serde_json::{Value, json};

use crate::support::papers::{self, FIRST, INDEXED_TEXT, SECOND, THIRD};
use crate::support::{Workspace, column};

/// Scores each reply as a model of its own, and compares the columns that its expectation names.
fn assert_scores(workspace: &Workspace, item: &str, cases: &[(String, Value)]) {
    let models: Vec<String> = (0..cases.len()).map(|index| format!("{item}/{index}")).collect();
    workspace.score(
        &models.iter().zip(cases).map(|(model, (reply, _))| (model.as_str(), item, reply.as_str())).collect::<Vec<_>>(),
    );
    let scores = workspace.table("scores");
    let mut faults = Vec::new();
    for (model, (reply, expected)) in models.iter().zip(cases) {
        let row = scores.iter().find(|row| row["model"] == *model).unwrap();
        let wrong = expected.as_object().unwrap().iter().filter(|(name, value)| row[name] != **value);
        faults.extend(wrong.map(|(name, value)| format!("{reply}\n    {name} is {}, not {value}", row[name])));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn reply(basis: &str, quotation: &str) -> String {
    json!({"answer": "B", "legal_basis": basis, "legal_basis_content": quotation}).to_string()
}

#[test]
fn the_letter_is_what_the_model_meant_and_never_a_guess() {
    let cases = [
        (r#"```json {"answer": "b"}```"#, Some("B")),
        (r#"Proszę: [{"wynik": {"Answer": "B) formy pisemnej"}}] Koniec."#, Some("B")),
        (r#"<think>{"answer": "A"}</think>{"answer": "B"}"#, Some("B")),
        (r#"{"reasoning": "A: "zgoda" nie.\n" "answer": "B",}"#, Some("B")),
        ("{'odpowiedź': 'B'}", Some("B")),
        ("{answer: B, legal_basis: brak}", Some("B")),
        (r#"{"answer": "formy pisemnej"}"#, Some("B")),
        (r#"Wzór: {"answer": "A/B/C"}. Wynik: {"answer": "B"}"#, Some("B")),
        ("B", Some("B")),
        ("**B.** formy pisemnej", Some("B")),
        ("Odpowiedź A jest błędna. Prawidłowa jest odpowiedź B.", Some("B")),
        ("Nieprawidłowa odpowiedź A odpada.\n**Odpowiedź:** B", Some("B")),
        ("The answer is B.", Some("B")),
        ("Odpowiedź A: błędna.\nOdpowiedź B: poprawna.\nOdpowiedź C: błędna.", Some("B")),
        ("A - fałsz\nB - prawda\nC - fałsz", Some("B")),
        ("Poprawna odpowiedź na to pytanie to B.", Some("B")),
        ("Rozważmy.\nOdpowiedź B.", Some("B")),
        ("Odp. B", Some("B")),
        ("Ostateczna odpowiedź: $\\boxed{B}$", Some("B")),
        ("<answer>B</answer>", Some("B")),
        ("Odpowiedz\u{301}: B", Some("B")),
        ("A - fałsz", None),
        (r#"{"answer": "A lub B"}"#, None),
        (r#"{"answer": ["A", "B"]}"#, None),
        (r#"{"answer": "A"} albo {"answer": "B"}"#, None),
        (r#"{"answer": "D"}"#, None),
        ("Odpowiedź: A lub B", None),
        ("A. zgody sąsiada\nB. formy pisemnej\nC. ciszy", None),
        ("A więc nie wiem.", None),
        ("", None),
    ];
    let expected = |letter: Option<&str>| json!({"answer": letter, "answer_correct": letter.is_some(), "outcome": letter.map_or("unreadable", |_| "answered")});
    assert_scores(&Workspace::with_exam(), FIRST, &cases.map(|(reply, letter)| (reply.to_owned(), expected(letter))));
}

#[test]
fn provisions_are_compared_and_not_spellings() {
    let workspace = Workspace::with_exam();
    let marks =
        |(basis, exact, article)| (reply(basis, ""), json!({"basis_correct": exact, "article_correct": article}));
    let single = [
        ("Art. 1¹ §1 KC", true, true),
        ("art. 1(1) ust. 1 Kodeksu cywilnego", true, true),
        ("Kodeks cywilny, art. 1[1] § 1", true, true),
        ("Ustawa z dnia 23 kwietnia 1964 r. - Kodeks cywilny (t.j. Dz. U. z 2022 r. poz. 1), art. 1^1 § 1", true, true),
        ("**Art. 1^1** § 1 z Kodeksu cywilnego", true, true),
        ("art. 1^1 k.c. § 1", true, true),
        ("art. 1^1 § 1 k.c. Liczy się forma, o czym mówi art. 1^1 § 1.", true, true),
        ("Rozstrzyga art. 1^1. Chodzi o art. 1^1 § 1 k.c.", true, true),
        ("art. 1^1 § 1 k.c. Wynika to też z art. 1^1 § 2.", false, true),
        ("art. 1^1 § 2 k.c.", false, true),
        ("art. 1^1 k.c.", false, true),
        ("art. 11 § 1 k.c.", false, false),
        ("art. 1^1 § 1 k.k.", false, false),
        ("art. 1^1 § 1", false, false),
        ("art. 1^1 § 1, art. 2 i art. 11 k.c.", false, false),
    ];
    assert_scores(&workspace, FIRST, &single.map(marks));
    let compound =
        [("art. 2 k.c.", true, true), ("art. 1^1 § 2 i art. 2 k.c.", true, true), ("art. 1^1 § 2 k.c.", false, false)];
    assert_scores(&workspace, SECOND, &compound.map(marks));
}

#[test]
fn a_quotation_is_compared_with_each_text_that_is_right() {
    let workspace = Workspace::with_exam();
    let exact = |is_exact: bool| json!({"exact_match": f64::from(is_exact)});
    let whole = reply("art. 1^1 § 1 k.c.", INDEXED_TEXT);
    let first = [
        (whole.clone(), json!({"all_pass": true, "rouge_n": 1.0, "rouge_n_tfidf": 1.0, "rouge_w": 1.0})),
        (
            whole[..whole.len() - 12].to_owned(),
            json!({"outcome": "truncated", "answer_correct": true, "basis_correct": true, "all_pass": false}),
        ),
        (format!("Odpowiedź: B. Art. 1^1 § 1 k.c. stanowi: „{INDEXED_TEXT}”"), json!({"all_pass": true})),
        (reply("", &format!("Art. 1¹ § 1 k.c.: „{INDEXED_TEXT}”")), exact(true)),
        (
            format!(
                "Odpowiedź: B\nPodstawa prawna: art. 1^1 § 1 k.c.\n## Treść przepisu\n{INDEXED_TEXT}\nUzasadnienie: A przeczy art. 2 k.c."
            ),
            json!({"all_pass": true}),
        ),
        (format!("B\nTreść art. 1^1 § 1 k.c.: {INDEXED_TEXT}"), json!({"all_pass": true})),
        (
            r#"{"answer": "B", "legal_basis": {"act": "Kodeks cywilny", "article": "art. 1^1 § 1"}}"#.into(),
            json!({"basis_correct": true}),
        ),
        (reply("", "Zbycie smoka nie wymaga formy pisemnej."), exact(false)),
        (r#"{"answer": "B", "legal_basis_content": null}"#.into(), json!({"rouge_n": 0.0})),
    ];
    assert_scores(&workspace, FIRST, &first);
    let (opening, cited, second) =
        ("Smoka trzyma się w pieczarze.", "Karmi się go węglem kamiennym.", "Smok nie jest rzeczą.");
    let compound = [
        (format!("{opening} {cited}"), true),
        (cited.into(), true),
        (format!("{opening} {cited} § 2. {second}"), true),
        (second.into(), false),
    ];
    assert_scores(&workspace, SECOND, &compound.map(|(quotation, is_exact)| (reply("", &quotation), exact(is_exact))));
    assert_scores(
        &workspace,
        THIRD,
        &[(reply("art. 5 ust. 1 TUE", "x"), json!({"basis_correct": true, "rouge_n": null, "all_pass": null}))],
    );
}

#[test]
fn either_wording_of_a_changed_provision_earns_the_marks() {
    let (workspace, later) = (Workspace::with_exam(), "Zbycie smoka wymaga formy pisemnej i świadka.");
    workspace.add("later.pdf", &papers::code_with("2100-06-01", later));
    assert_scores(
        &workspace,
        FIRST,
        &[INDEXED_TEXT, later].map(|text| (reply("art. 1^1 § 1 k.c.", text), json!({"all_pass": true}))),
    );
    let first = workspace.row("questions", "id", FIRST);
    assert_eq!(
        [&first["wording"], &first["provision_text"], &first["other_provision_text"]],
        ["changed", INDEXED_TEXT, later]
    );
}

#[test]
fn failed_requests_that_narrow_the_shared_items_stay_in_sight() {
    let workspace = Workspace::with_exam();
    let failed = [SECOND, THIRD].map(|item| json!({"item_id": item, "model": "few", "reply": null}).to_string());
    workspace.ok(&["import", &workspace.write("failed.jsonl", failed.join("\n"))]);
    workspace.score(&[("all", FIRST, "B"), ("all", SECOND, "B"), ("all", THIRD, "C"), ("few", FIRST, "B")]);
    workspace
        .ok(&["score", "--common"])
        .prints("answer, failed as misses")
        .prints("33.3 (of 3)")
        .prints("few: 2 failed (not scored)")
        .prints("A failed request can take its item");
}

#[test]
fn the_summary_and_leaderboard_count_what_each_model_answered() {
    let workspace = Workspace::with_exam();
    workspace.ok(&[
        "import",
        &workspace.write("failed.jsonl", json!({"item_id": SECOND, "model": "few", "reply": null}).to_string()),
    ]);
    workspace
        .score(&[("all", FIRST, "B"), ("all", SECOND, "B"), ("all", THIRD, "C"), ("few", FIRST, "B")])
        .prints("| few * |   B |    – | 100.0 [20.7, 100.0] |")
        .prints("| all * |   A |    – |   66.7 [20.8, 93.9] |")
        .prints("answered different items")
        .prints("answer, failed as misses")
        .prints("overall, failed as misses")
        .prints("50.0 (of 2)")
        .prints("few: 1 failed (not scored)");
    let summary = workspace.table("summary");
    let figure = |slice: &str, metric: &str| {
        let row = summary
            .iter()
            .find(|row| row["model"] == "all" && row["slice"] == slice && row["metric"] == metric)
            .unwrap();
        json!([row["value"], row["n"], row["scale"]])
    };
    assert_eq!(figure("area=civil", "answer_correct"), json!([0.5, 2, 1]));
    assert_eq!(figure("all", "rouge_n"), json!([0.0, 2, 1]));
    assert_eq!(figure("area=constitutional", "rouge_n"), json!([null, 0, 1]));

    let is_of_few = |row: &&Value| row["model"] == "few" && row["slice"] == "all" && row["metric"] == "answer_correct";
    let of_few = summary.iter().find(is_of_few).unwrap();
    assert_eq!(json!([of_few["value"], of_few["value_with_failed"], of_few["n_with_failed"]]), json!([1.0, 0.5, 2]));

    // A reply takes the place of a request that failed.
    workspace.score(&[("few", SECOND, "A")]).prints("100.0 [34.2, 100.0]");
    workspace.ok(&["check"]);
}

#[test]
fn a_mark_that_was_not_asked_for_is_blank() {
    let workspace = Workspace::with_exam();
    let mut lines = String::new();
    for repeat in 0..10 {
        let slipping = if repeat == 0 { reply("", "") } else { "B".to_owned() };
        for (model, reply) in [("letters", "B"), ("prose", "Odpowiedź: B (art. 1^1 § 1 k.c.)"), ("slipping", &slipping)]
        {
            lines += &format!("{}\n", json!({"item_id": FIRST, "model": model, "repeat": repeat, "reply": reply}));
        }
    }
    workspace.ok(&["import", &workspace.write("replies.jsonl", lines)]);
    workspace.ok(&["eval", "--model", "baseline/random", "--limit", "3"]);
    workspace.ok(&["score"]).prints("was not asked for");
    let scores = workspace.table("scores");
    let marks = |model: &str| {
        let row = scores.iter().rfind(|row| row["model"] == model && row["item_id"] == FIRST).unwrap();
        json!([row["basis_correct"], row["exact_match"], row["all_pass"]])
    };
    assert_eq!(marks("letters"), json!([null, null, null]));
    assert_eq!(marks("prose"), json!([true, null, null]));
    assert_eq!(marks("slipping"), json!([false, 0.0, false]));
    assert_eq!(marks("baseline/random"), json!([false, 0.0, false]));
}

#[test]
fn a_prompt_that_asks_only_for_a_letter_leaves_the_other_marks_blank() {
    let workspace = Workspace::with_exam();
    workspace
        .write("pipelines/prompts/exams.txt", "{{ question }} {{ choice_a }} {{ choice_b }} {{ choice_c }} Litera?");
    workspace.ok(&["eval", "--model", "baseline/random"]);
    workspace.ok(&["score", "--common"]).says("--common has narrowed the stored tables");
    assert_eq!(column(&workspace.table("scores"), "basis_correct"), json!([null, null, null]));
}

#[test]
fn the_reference_profile_counts_a_label_as_words() {
    let workspace = Workspace::with_exam();
    workspace.score(&[("m", FIRST, &reply("", &format!("§ 1. {INDEXED_TEXT}")))]);
    assert_eq!(workspace.table("scores")[0]["exact_match"], 1.0);
    workspace.ok(&["score", "--profile", "reference"]).prints("reference profile");
    let score = &workspace.table("scores")[0];
    assert_eq!((&score["exact_match"], &score["rouge_n_tfidf"]), (&json!(0.0), &json!(1.0)));
}

#[test]
fn import_names_each_line_that_it_refuses_and_keeps_the_rest() {
    let workspace = Workspace::with_exam();
    let lines = [
        "\u{feff}{\"Item_ID\": \" 2099-Notarialna-001\", \"model\": \"m\", \"reply\": {\"answer\": \"B\"}}",
        "",
        "{\"item_id\": \"2099-notarialna-777\", \"model\": \"m\", \"reply\": \"A\"}",
        "{\"item_id\": \"2099-notarialna-002\", \"model\": \"m\", \"rep",
        "{\"item_id\": \"2099-notarialna-002\", \"model\": \"m\"}",
        "{\"item_id\": \"2099-notarialna-001\", \"model\": \"m\", \"reply\": \"C\"}",
        "{\"item_id\": \"2099-notarialna-001\", \"model\": \"m\", \"reply\": \"C\", \"repeat\": 1}",
    ];
    let file = workspace.write("replies.jsonl", lines.join("\r\n"));
    workspace
        .ok(&["import", &file])
        .says("line 3: no item has the id `2099-notarialna-777`")
        .says("line 4: not a JSON object")
        .says("line 5: it has no `reply`")
        .says("line 6: m already has another reply")
        .says("imported 2 replies; 4 refused");
    workspace.ok(&["import", &file]).says("imported 0 replies; 2 already stored");
    workspace.ok(&["score"]);
    assert_eq!(column(&workspace.table("scores"), "answer"), json!(["B", "C"]));
    workspace
        .run(&["import", &workspace.write("notes.txt", "A, B, C")])
        .exits(1)
        .says("notes.txt: neither JSON nor a table");
}

#[test]
fn the_retrieval_baseline_finds_the_provision_and_is_asked_again_when_the_statutes_change() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["run"]);
    let all_pass = || column(&workspace.table("scores")[6..], "all_pass");
    assert_eq!(all_pass(), json!([true, true, null]));
    workspace.add("later.pdf", &papers::code_with("2099-09-26", "Zbycie smoka wymaga formy pisemnej i świadka."));
    workspace
        .ok(&["run"])
        .says("baseline/random on exams: 0 new replies")
        .says("baseline/retrieval on exams: 3 new replies");
    assert_eq!(all_pass(), json!([true, true, null]));
}

#[test]
fn the_random_baseline_follows_its_seed_and_seeds_are_never_pooled() {
    let letters = |seed: &str| {
        let workspace = Workspace::with_exam();
        workspace.ok(&["eval", "--model", "baseline/random", "--seed", seed]);
        workspace.ok(&["score"]);
        (column(&workspace.table("scores"), "answer"), workspace)
    };
    let (first, workspace) = letters("1");
    assert_eq!(letters("1").0, first);
    assert_ne!(letters("2").0, first);
    workspace.ok(&["eval", "--model", "baseline/random", "--seed", "2", "--limit", "2"]).says("2 new replies");
    workspace.ok(&["score"]).prints("baseline/random@default~");
    assert_eq!(workspace.table("scores").iter().filter(|row| row["run"] == "default").count(), 2);
}

#[test]
fn a_reply_to_a_question_that_has_since_changed_is_left_out() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["eval", "--model", "baseline/random"]);
    let mut corrected = papers::QUESTIONS;
    corrected[0][1] = "A. zgody sołtysa,";
    workspace.add("corrected.pdf", &papers::sheet(&corrected));
    workspace.ok(&["score"]).says("1 reply not scored, as the item has changed");
    workspace.ok(&["eval", "--model", "baseline/random"]).says("1 new reply; 2 already stored");
}
