//! Other benchmarks' files, scored by their own rules. Every row here is made up.

use serde_json::{Value, json};

use crate::report::listed_item;
use crate::support::{Workspace, column};

fn figure(workspace: &Workspace, task: &str, metric: &str) -> Option<f64> {
    let is_it = |row: &Value| {
        row["task"] == task && row["metric"] == metric && ["all", "overall"].contains(&row["slice"].as_str().unwrap())
    };
    workspace.table("summary").into_iter().find(is_it)?["value"].as_f64().map(|value| (value * 100.0).round() / 100.0)
}

#[test]
fn each_legalbench_task_is_scored_by_its_rule() {
    // The task, its metric, the right answers with the replies, and the score.
    type Case<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)], f64);
    let cases: [Case; 6] = [
        (
            "hearsay",
            "balanced_accuracy",
            &[("Yes", "yes."), ("Yes", "Yes, it is"), ("Yes", " YES"), ("No", "Yes")],
            33.33,
        ),
        ("successor_liability", "f1", &[("mere continuation,de facto merger", "It is a Mere Continuation")], 66.67),
        (
            "citation_prediction_open",
            "accuracy",
            &[("Cat v. Dog Co.", "See Cat v Dog Co., 1 F.3d 2"), ("A v. B", "B v. A")],
            50.0,
        ),
        ("definition_extraction", "accuracy", &[("dragon,flying", "lair, Dragons"), ("lair", "the lair")], 50.0),
        (
            "sara_numeric",
            "accuracy",
            &[("$27181", "$27,181.00"), ("$0", "$0"), ("$100", "109 dollars"), ("$100", "111")],
            75.0,
        ),
        ("ssla_plaintiff", "f1", &[("['Acme Fund', 'Beta Trust']", "Acme Fund, the Beta Trust, Gamma LLC")], 80.0),
    ];
    let (workspace, mut replies) = (Workspace::new(), Vec::new());
    for (task, _, rows, _) in cases {
        workspace.write(&format!("repository/{task}/base_prompt.txt"), "Q: {{case text}}\nA:");
        workspace.write(&format!("repository/{task}/train.tsv"), "index\tanswer\tcase text\n0\tx\ty\n");
        let lines = rows
            .iter()
            .enumerate()
            .map(|(index, (right, _))| format!("\"a \"\"case\"\"\n{index}\"\t{right}\t{index}\r\n"));
        workspace.write(
            &format!("hub/{task}/test.tsv"),
            "case text\tanswer\tindex\r\n".to_owned() + &lines.collect::<String>(),
        );
        replies
            .extend(rows.iter().enumerate().map(|(index, (_, reply))| (format!("legalbench/{task}/{index}"), *reply)));
    }
    let [repository, hub] = ["repository", "hub"].map(|name| workspace.path(name).display().to_string());
    workspace.run(&["add", "--format", "legalbench", &hub]).exits(1).says("it has no base_prompt.txt");
    workspace.ok(&["add", "--format", "LegalBench", &repository, &hub]);
    workspace.ok(&["add", "--format", "legalbench", &repository]).says("train.tsv is used");
    workspace
        .ok(&["eval", "--model", "vllm/m", "--task", "legalbench/hearsay", "--dry-run"])
        .prints("Q: a \"case\"\n0\nA:")
        .prints("4 requests");
    workspace
        .score(&replies.iter().map(|(id, reply)| ("m", id.as_str(), *reply)).collect::<Vec<_>>())
        .prints("Cross-domain suite");
    for (task, metric, _, expected) in cases {
        assert_eq!(figure(&workspace, &format!("legalbench/{task}"), metric), Some(expected), "{task}");
    }
    assert_eq!([figure(&workspace, "public", "score"), figure(&workspace, "suite", "score")], [Some(59.17), None]);
    workspace.ok(&["check"]);
    workspace.ok(&["report"]);
    // The filter for wrong answers needs a verdict on each reply, even where the only metric is a pooled one.
    for score in workspace.table("scores") {
        let listed = listed_item(&workspace, score["item_id"].as_str().unwrap());
        assert!(listed["answers"][0][1].is_boolean() && listed["answers"][0][1] == score["answer_correct"], "{listed}");
    }
}

#[test]
fn cuad_pools_its_counts_under_its_matching_rule() {
    let cases = [
        ("Law", vec!["State of Atlantis."], r#"{"spans": ["the state of atlantis"]}"#),
        ("Parties", vec!["Acme"], "```json\n{\"spans\": [\"one Acme of far away\", \"\"]}\n```"),
        ("Term", vec!["Acme"], r#"{"spans": ["one Acme of far away"]}"#),
        ("Cap", vec!["a b", "c/d"], r#"{"spans": ["a\nb", "c d"]}"#),
        ("Audit", vec![], r#"{"spans": []}"#),
        ("Fees", vec!["ten coins"], "There is none."),
    ];
    let question = |(name, spans, _): &(&str, Vec<&str>, &str)| json!({"id": format!("Deal One__{name}"), "question": name, "answers": spans.iter().map(|text| json!({"text": text})).collect::<Vec<_>>()});
    let (workspace, questions) = (Workspace::new(), cases.iter().map(question).collect::<Vec<_>>());
    let file = workspace.write(
        "cuad.json",
        json!({"data": [{"paragraphs": [{"context": "The whole deal.", "qas": questions}]}]}).to_string(),
    );
    workspace.ok(&["add", "--format", "cuad", &file]);
    workspace.ok(&["eval", "--model", "vllm/m", "--task", "cuad", "--dry-run"]).prints("The whole deal.");
    let ids: Vec<String> = cases.iter().map(|(name, ..)| format!("cuad/Deal One__{name}")).collect();
    workspace
        .score(&ids.iter().zip(&cases).map(|(id, case)| ("m", id.as_str(), case.2)).collect::<Vec<_>>())
        .prints("1 unreadable");
    assert_eq!(
        ["precision", "recall", "f1"].map(|metric| figure(&workspace, "cuad", metric)),
        [Some(60.0), Some(50.0), Some(54.55)]
    );
}

#[test]
fn the_reference_tasks_keep_its_gold_texts_and_its_profile() {
    let question = json!({"id": 5, "question": "Smok?", "choices": {"A": "a", "B": "b", "C": "c"}, "answer": "B", "exam_type": "komorniczy",
        "year": 2025, "legal_basis": "art. 1 § 2 k.c.", "legal_basis_content": "Smok nie jest rzeczą."});
    let ruling = json!({"id": 1, "masked_judgment_text": "Z ART_MASK wynika TREŚĆ_MASK.", "legal_basis": "art. 2 k.k", "legal_basis_content": "x"});
    let workspace = Workspace::new();
    workspace.write("data/2025/komorniczy.jsonl", format!("{question}\n{{\"id\": 6}}\n"));
    workspace.write("data/judgments/all.jsonl", ruling.to_string());
    workspace.write("data/2025/kc.json", json!({"1": "Smok nie jest rzeczą.", "2": "Inny tekst."}).to_string());
    workspace.ok(&["add", "--format", "polishlawllm", workspace.path("data").to_str().unwrap()]);
    workspace.ok(&["build"]).says("2 items of other benchmarks");
    assert!(workspace.problems("bad_item")[0]["message"].as_str().unwrap().starts_with("line 2"));
    workspace
        .ok(&["eval", "--model", "vllm/m", "--task", "polishlawllm", "--dry-run"])
        .prints("17.03.2025")
        .prints("Z <ART_MASK> wynika");
    let reply = |basis: &str| {
        json!({"answer": "B", "legal_basis": basis, "legal_basis_content": "§ 2. Smok nie jest rzeczą."}).to_string()
    };
    let (item, ruling) = ("polishlawllm/exams/2025/komorniczy/5", "polishlawllm/rulings/1");
    let replies = [
        ("a", item, reply("Art. 1 § 2 KC")),
        ("b", item, reply("art. 1 §2 k.c.")),
        ("b", ruling, reply("art. 2 k.k.")),
    ];
    workspace
        .score(&replies.iter().map(|(model, id, reply)| (*model, *id, reply.as_str())).collect::<Vec<_>>())
        .prints("rest on 1994 questions, and the files added here hold 1");
    let scores = workspace.table("scores");
    assert_eq!(
        [column(&scores, "basis_correct"), column(&scores, "rouge_n_tfidf")],
        [json!([true, false, true]), json!([1.0, 1.0, null])]
    );
    assert_eq!([&scores[0]["exact_match"], &scores[0]["profile"]], [&json!(0.0), &json!("reference")]);
}
