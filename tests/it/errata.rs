use serde_json::json;

use crate::support::papers::{self, FIRST, KEY, SECOND, THIRD};
use crate::support::{Workspace, column};

#[test]
fn stored_replies_are_scored_again_under_the_errata() {
    let workspace = Workspace::with_exam();
    let reply = r#"{"answer": "C", "legal_basis": "art. 11 k.c."}"#;
    workspace.score(&[("m", FIRST, reply), ("m", SECOND, reply), ("m", THIRD, reply)]);
    workspace.ok(&["eval", "--model", "baseline/random"]);
    let of_m = |name| {
        column(&workspace.table("scores").into_iter().filter(|row| row["model"] == "m").collect::<Vec<_>>(), name)
    };
    assert_eq!(of_m("answer_correct"), json!([false, false, true]));

    let errata = "\u{feff}[[question]]\r\nid = '2099-Notarialna-1'\r\naccept = 'c'\r\nreason = 'both hold'\r\n\
        [[question]]\r\nid = '2099-notarialna-002'\r\nbasis = 'art. 11 k.c.'\r\nreason = 'misprint'\r\n\
        [[question]]\r\nid = '2099-notarialna-003'\r\nannul = true\r\nreason = 'no option holds'\r\n";
    workspace.write("pipelines/errata.toml", errata);
    workspace.ok(&["score"]).says("warning: m: 1 reply not scored, as the item is annulled");
    assert_eq!((of_m("answer_correct"), of_m("basis_correct")), (json!([true, false]), json!([false, true])));
    workspace.ok(&["eval", "--model", "baseline/random"]).says("0 new replies");

    let questions = workspace.table("questions");
    assert_eq!((&questions[0]["answer"], &questions[0]["also_accepted"]), (&json!("B"), &json!(["C"])));
    assert_eq!(questions[1]["legal_basis"], "art. 2 zd. 2 w zw. z art. 1^1 § 2 k.c.");
    assert_eq!(questions[1]["provision_text"], "Jaja smoków przechowuje się w cieple.");
    assert_eq!(column(&questions, "erratum"), json!(["both hold", "misprint", "no option holds"]));
    assert_eq!(workspace.table("responses").len(), 6);
}

#[test]
fn the_errata_can_choose_the_earlier_key() {
    let workspace = Workspace::with_exam();
    workspace.add("draft.pdf", &papers::key(&[["1.", "A", "art. 1 k.c."], KEY[1], KEY[2]]));
    let hash = workspace.row("documents", "name", "document-1")["sha256"].as_str().unwrap()[..8].to_owned();
    for document in ["Document-1", &hash] {
        workspace.write(
            "pipelines/errata.toml",
            format!("[[key]]\nexam = '2099-notarialna'\ndocument = '{document}'\nreason = 'a draft'"),
        );
        assert!(!workspace.ok(&["build"]).stderr.contains("warning:"));
        assert_eq!(workspace.row("questions", "id", FIRST)["answer"], "B");
    }
}

#[test]
fn an_acknowledged_problem_keeps_its_row_and_passes_the_check() {
    let workspace = Workspace::built(&[papers::sheet(&papers::QUESTIONS)]);
    let acknowledge = |record: &str| {
        format!("[[problem]]\ncode = 'sheet_without_key'\nrecord = '{record}'\nreason = 'never published'")
    };
    workspace.write("pipelines/errata.toml", acknowledge("2098-notarialna"));
    workspace.run(&["check"]).exits(1).prints("does not occur");
    workspace.write("pipelines/errata.toml", acknowledge("2099-notarialna"));
    workspace.ok(&["check"]).says("1 acknowledged");
    assert_eq!(workspace.problems("sheet_without_key")[0]["acknowledged"], "never published");
}

#[test]
fn a_mistake_in_the_errata_is_never_passed_over() {
    let workspace = Workspace::with_exam();
    for (errata, complaint) in [
        ("[[question]]\nid = '2099-notarialna-001'\nannul = true", "missing field `reason`"),
        ("[[question]]\nid = '2099-notarialna-001'\nanul = true\nreason = 'r'", "line 3"),
        ("[[question]]\nid = '2099-notarialna-001'\naccept = ['D']\nreason = 'r'", "one of: A, B, C"),
        ("[[question]]\nid = '2099-notarialna-001'\nreason = 'r'", "changes nothing"),
        ("[[question]]\nid = '2099-notarialna-009'\nannul = true\nreason = 'r'", "not in the workspace"),
        ("[[key]]\nexam = '2099-notarialna'\ndocument = 'x.pdf'\nreason = 'r'", "no key of this exam"),
    ] {
        workspace.write("pipelines/errata.toml", errata);
        // A file that cannot be parsed stops the command, and any other mistake is a problem that it lists.
        let check = workspace.run(&["check"]).exits(1);
        let told = check.stdout + &check.stderr;
        assert!(told.contains("errata.toml") && told.contains(complaint), "{told}");
    }
}
