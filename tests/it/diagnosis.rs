//! The cause of each miss, and the adversarial test.

use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, prompt, says};
use crate::support::papers::{self, FIRST, INDEXED_TEXT, SECOND};
use crate::support::{Workspace, column};

#[test]
fn each_miss_gets_its_cause_from_the_statutes() {
    let (earlier, later) =
        ("Zbycie smoka wymaga zgody sołtysa i dwóch świadków.", "Zbycie smoka wymaga wpisu do rejestru gadów.");
    let prints = [("2090-01-01", earlier), ("2099-09-26", INDEXED_TEXT), ("2105-01-01", later)]
        .map(|(day, text)| papers::code_with(day, text));
    let workspace =
        Workspace::built(&[&[papers::sheet(&papers::QUESTIONS), papers::key(&papers::KEY)], &prints[..]].concat());
    let (right, other) = ("art. 1^1 § 1 k.c.", "Jaja smoków przechowuje się w cieple.");
    // The reply, its diagnosis, and whether it is invented and outdated law.
    let cases = [
        (["B", right, INDEXED_TEXT], json!([null, false, false])),
        (["A", right, INDEXED_TEXT], json!(["wrong_answer", false, false])),
        (["B", "art. 1^1 § 2 k.c.", INDEXED_TEXT], json!(["wrong_unit", false, false])),
        (["A", "art. 11 k.c.", other], json!(["other_provision", false, false])),
        (["B", "art. 999 k.c.", INDEXED_TEXT], json!(["nonexistent_provision", true, false])),
        (["B", "art. 1^1 § 7 k.c.", ""], json!(["nonexistent_provision", true, false])),
        (["B", "art. 5 § 1 k.c.", "Kto smoka drażni, ten płaci karę."], json!(["repealed_provision", false, true])),
        (["B", "art. 5 k.k.", "Kto smoka drażni, ten płaci karę."], json!(["unchecked_provision", null, null])),
        (["B", right, earlier], json!(["outdated_wording", false, true])),
        (["B", right, later], json!(["later_wording", false, false])),
        (["B", right, other], json!(["quotes_other_provision", false, false])),
        (["B", right, "Kto smoka drażni, ten płaci karę."], json!(["invented_quotation", true, false])),
        (["B", right, "Zbycie smoka wymaga (…) pisemnej"], json!(["partial_quotation", false, false])),
        (["B", right, "Zbycie smoka wymaga zachowania formy pisemnej."], json!(["inexact_quotation", false, false])),
        (["B", right, "Zbycie smoka nie wymaga formy pisemnej."], json!(["altered_quotation", true, false])),
        (["B", right, "Zbycie smoka wymaga formy notarialnej."], json!(["altered_quotation", true, false])),
        (["B", "art. 1^1 § 7 k.c.", INDEXED_TEXT], json!(["wrong_unit", false, false])),
        (["B", "art. 11 § 1 k.c.", ""], json!(["other_provision", false, false])),
        (["B", "art. 11 § 3 k.c.", other], json!(["other_provision", false, false])),
        (["B", "art. 11 § 3 k.c.", INDEXED_TEXT], json!(["nonexistent_provision", true, false])),
        (["B", right, ""], json!(["no_quotation", false, false])),
        (["B", "", ""], json!(["no_basis", null, null])),
        (["C", "", ""], json!(["wrong_answer", null, null])),
        (["", "", ""], json!(["no_answer", null, null])),
    ];
    let line = |(repeat, ([answer, basis, text], _)): (usize, &([&str; 3], Value))| {
        let reply = json!({"answer": answer, "legal_basis": basis, "legal_basis_content": text});
        format!("{}\n", json!({"item_id": FIRST, "model": "m", "repeat": repeat, "reply": reply}))
    };
    workspace
        .ok(&["import", &workspace.write("replies.jsonl", cases.iter().enumerate().map(line).collect::<String>())]);
    workspace.ok(&["score", "--format", "markdown"]).prints("(6 / 20)").prints("(2 / 20)");
    let scores = workspace.table("scores");
    for (row, (reply, expected)) in scores.iter().zip(&cases) {
        assert_eq!(json!([row["diagnosis"], row["invented_law"], row["outdated_law"]]), *expected, "{reply:?}");
    }
    assert_eq!(
        [&scores[3]["quotation_diagnosis"], &scores[10]["quotation_source"]],
        ["quotes_other_provision", "art. 11 DU/1964/93"]
    );
}

#[test]
fn a_point_may_come_with_its_lead_in_but_not_with_another_period() {
    let code = papers::civil_code("2099-09-26")
        .indented("Art. 1. § 1. Smoka karmi się:")
        .flush("1) sianem z łąk nadrzecznych;")
        .flush("2) węglem;")
        .flush("3) owsem, nie dłużej niż 14 dni.")
        .indented("§ 2. Smok nie jest rzeczą.");
    let key = [["1.", "B", "art. 1 § 1 pkt 2 k.c."], ["2.", "A", "art. 1 § 1 pkt 3 k.c."], papers::KEY[2]];
    let workspace = Workspace::built(&[papers::sheet(&papers::QUESTIONS), papers::key(&key), code.bytes()]);
    let cases = [
        ("a", FIRST, "art. 1 § 1 pkt 2 k.c.", "Smoka karmi się: węglem;"),
        ("b", FIRST, "art. 1 pkt 2 k.c.", "§ 1. Smoka karmi się: 2) węglem"),
        ("c", SECOND, "art. 1 § 1 pkt 3 k.c.", "Smoka karmi się owsem, nie dłużej niż dwa tygodnie."),
        ("d", SECOND, "art. 1 § 1 pkt 3 k.c.", "Smoka karmi się owsem, nie dłużej niż 21 dni."),
    ];
    let replies =
        cases.map(|(_, _, basis, text)| json!({"legal_basis": basis, "legal_basis_content": text}).to_string());
    let lines: Vec<_> = cases.iter().zip(&replies).map(|(case, reply)| (case.0, case.1, reply.as_str())).collect();
    workspace.score(&lines);
    let scores = workspace.table("scores");
    assert_eq!(
        column(&scores, "quotation_diagnosis"),
        json!(["partial_quotation", "partial_quotation", "inexact_quotation", "altered_quotation"])
    );
    assert_eq!(column(&scores, "basis_diagnosis"), json!([null, "wrong_unit", null, null]));
    assert_eq!(column(&scores, "invented_law"), json!([false, false, false, true]));
}

#[test]
fn neither_always_refusing_nor_always_agreeing_pays_in_the_adversarial_test() {
    let true_text = "Zbycie smoka wymaga formy pisemnej oraz zgody wszystkich sąsiadów zbywcy.";
    let chat = Chat::on(Workspace::built(&[papers::code_with("2099-06-01", true_text)]));
    let knowing = move |prompt: &str| {
        let is_real =
            ["1", "1^1", "2", "11"].iter().any(|article| prompt.contains(&format!("Przytocz art. {article} ustawy")));
        if is_real || prompt.contains(&format!("„{true_text}”")) {
            r#"{"answer": true}"#
        } else {
            "Nie, tak nie jest."
        }
    };
    chat.server.answer(COMPLETIONS, move |request| match request.json()["model"].as_str().unwrap() {
        "knowing" => says(knowing(&prompt(request))),
        word => says(&json!({ "answer": word }).to_string()),
    });
    for model in ["knowing", "nie", "tak"] {
        chat.eval(&format!("vllm/{model}"), "--task adversarial").exits(0);
    }
    let asked = chat.responses();
    let summary = chat.workspace.table("summary");
    let values = |metric: &str| {
        let rows = summary.iter().filter(|row| row["slice"] == "all" && row["metric"] == metric);
        column(&rows.cloned().collect::<Vec<_>>(), "value")
    };
    assert_eq!([values("pair_correct"), values("answer_correct")], [json!([1.0, 0.0, 0.0]), json!([1.0, 0.5, 0.5])]);
    assert_eq!(values("trap_correct"), json!([1.0, 1.0, 0.0]));
    assert!(summary.iter().all(|row| row["task"] == "adversarial"));
    for kind in ["nonexistent", "repealed", "altered"] {
        assert!(asked.iter().any(|row| row["item_id"].as_str().unwrap().contains(kind)), "{kind}");
    }
    chat.workspace.ok(&["check"]);

    // Nothing is quoted in this task, so it has no share of texts that could read as 0%.
    chat.workspace.ok(&["report"]);
    let page = std::fs::read_to_string(chat.workspace.path("processed/report/data.html")).unwrap();
    let coverage = page.split("<tr>").find(|row| row.contains(">Adversarial test</th>")).unwrap();
    assert!(coverage.contains('–') && !coverage.contains('%'), "{coverage}");

    let first_prompt = |seed: u32| {
        chat.workspace.write("pipelines/generated.toml", format!("seed = {seed}\nadversarial_pairs = 1"));
        chat.eval("vllm/new", "--task adversarial --dry-run --area civil --limit 2").exits(0).prints("2 requests");
        chat.eval("vllm/new", &format!("--task adversarial --run {seed}")).exits(0);
        let mut prompts: Vec<String> = chat.server.requests().iter().map(prompt).collect();
        prompts.sort();
        prompts
    };
    chat.server.requests();
    assert_ne!(first_prompt(1), first_prompt(2));
}
