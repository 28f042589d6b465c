//! The workspace in `tests/workspaces/format-1`, which version 0.1.0 wrote, opens whole.

use std::path::Path;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::chat::Chat;
use crate::support::every_task::{self, CURRENT_TEXT, EARLIER_TEXT, EXAM_DAY};
use crate::support::server::{Reply, Server};
use crate::support::{Workspace, column, rulings};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/workspaces/format-1");

/// The lines in the fixture's `raw/replies`.
const STORED_REPLIES: usize = 26;

// The released columns, but for those that name a row and `release`, which is a hash of the tables' files.
const RESPONSE_COLUMNS: &str = "repeat prompt_hash model_version run_at task outcome reply input_tokens \
    cache_read_tokens cache_write_tokens output_tokens reasoning_tokens cost_usd attempt left_out detail settings \
    choice_order routed_to";
const SCORE_COLUMNS: &str = "repeat task outcome answer answer_correct basis_correct article_correct \
    exact_match rouge_n rouge_n_tfidf rouge_w all_pass diagnosis cited profile basis_diagnosis quotation_diagnosis \
    quotation_source invented_law outdated_law points research_score checks_met judges remark confidence \
    gold_label true_positives false_positives false_negatives";
const VERDICT_COLUMNS: &str = "task repeat form position criterion by_person judge value out_of reason";

/// A scratch workspace with these folders of the fixture.
fn copy_of(folders: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for folder in folders {
        for entry in walkdir::WalkDir::new(Path::new(FIXTURE).join(folder)) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                workspace.write(path.strip_prefix(FIXTURE).unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
            }
        }
    }
    workspace
}

fn whole_copy() -> Workspace {
    let workspace = copy_of(&["pipelines", "raw", "processed"]);
    every_task::skip_built_in_rubric_tasks(&workspace);
    workspace
}

/// Asks a server of the test's own, with the fixture's providers and prices.
fn chat() -> Chat {
    Chat { workspace: whole_copy(), server: Server::start() }
}

/// A line for each row, with those of the columns that are not null. `columns` are parted by spaces.
fn listed(rows: &[Value], columns: &str) -> String {
    let mut text = String::new();
    for row in rows {
        text += &format!("{}@{} {}:", row["model"], row["run"], row["item_id"]).replace('"', "");
        for name in columns.split(' ') {
            let value = row.get(name).unwrap_or_else(|| panic!("the column `{name}` is gone"));
            if !value.is_null() {
                text += &format!(" {name}={value}");
            }
        }
        text += "\n";
    }
    text
}

#[test]
fn it_is_checked_scored_and_reported() {
    let workspace = whole_copy();
    workspace.ok(&["check"]).says("checked: 0 errors");
    workspace.ok(&["score", "--format", "markdown"]).prints("| openai/m ").prints("| typed");
    workspace.ok(&["check"]).says("checked: 0 errors");
    workspace.ok(&["report"]).prints("index.html");
    let page = std::fs::read_to_string(workspace.path("processed/report/index.html")).unwrap();
    assert!(page.contains("typed"), "{page}");
}

#[test]
fn every_reply_has_its_marks_and_its_cost() {
    let workspace = copy_of(&["pipelines", "raw"]);
    every_task::skip_built_in_rubric_tasks(&workspace);
    workspace.ok(&["score"]);
    let responses = workspace.table("responses");
    assert_eq!(responses.len(), STORED_REPLIES);
    assert_snapshot!("responses", listed(&responses, RESPONSE_COLUMNS));
    assert_snapshot!("scores", listed(&workspace.table("scores"), SCORE_COLUMNS));
    assert_snapshot!("verdicts", listed(&workspace.table("verdicts"), VERDICT_COLUMNS));
}

#[test]
fn no_paid_reply_is_asked_for_again() {
    let chat = chat();
    let runs = [
        ("openai/m", ""),
        ("openai/m", "--shuffle-choices"),
        ("openai/m", "--batch --run batched --limit 1"),
        ("openai/m", "--task rulings"),
        ("openai/m", "--task rubric --judge openai/judge"),
        ("openai/m", "--task polishlawllm"),
        ("openai/m", "--task legalbench"),
        ("openai/m", "--task cuad"),
        ("openai/m", "--task adversarial --limit 2"),
        ("openai/m", "--task verifier --limit 1"),
        ("anthropic/m", "--limit 1"),
        ("gemini/m", "--limit 1"),
        ("router/rules", "--limit 1"),
    ];
    for (model, args) in runs {
        let summaries = chat.eval(model, &format!("{args} --json")).exits(0).json();
        assert!(!summaries.is_empty(), "{model} {args}");
        for summary in summaries {
            assert!(summary["already_stored"] != 0 && summary["left"] == 0, "{summary}");
        }
    }
    assert_eq!(chat.server.requests().len(), 0);
}

#[test]
fn a_batch_that_was_left_open_is_collected_and_not_submitted_again() {
    let chat = chat();
    let results = std::fs::read_to_string(Path::new(FIXTURE).join("outside/open-batch-output.jsonl")).unwrap();
    let ended = json!({"status": "completed", "output_file_id": "output-open"});
    chat.server.serve("/v1/batches/batch-open", Reply::json(200, &ended));
    chat.server.serve("/v1/files/output-open/content", Reply::ok(results));
    chat.eval("openai/m", "--batch --run open --limit 1").exits(0).says("1 new reply for $0.2500");
    let targets: Vec<String> = chat.server.requests().into_iter().map(|request| request.target).collect();
    assert_eq!(targets, ["/v1/batches/batch-open", "/v1/files/output-open/content"]);
}

#[test]
fn the_results_of_requests_that_went_out_in_a_file_are_taken_in() {
    let chat = chat();
    chat.workspace.ok(&["import", &format!("{FIXTURE}/outside/vllm-output.jsonl")]).says("imported 1 reply");
    chat.eval("vllm/big", "--limit 1").exits(0).says("1 already stored");
    assert_eq!(chat.server.requests().len(), 0);
}

#[test]
fn the_withdrawn_ruling_stays_out() {
    let workspace = whole_copy();
    let name = format!("{}.xml", rulings::ID.replace("000012", "000013"));
    workspace.add(&name, rulings::xml("I C 13/98", "<xText>Inna treść.</xText>").as_bytes()).says("1 withdrawn");
    workspace.ok(&["build"]);
    assert_eq!(column(&workspace.table("rulings"), "id"), json!([rulings::ID]));
    assert_eq!(workspace.row("documents", "name", &name)["status"], "withdrawn");
}

#[test]
fn its_tables_are_read_with_no_documents_beside_them() {
    let tables = copy_of(&["processed"]);
    assert_eq!(tables.show("art. 1^1 § 1 k.c.", EXAM_DAY)["text"], CURRENT_TEXT);
    assert_eq!(tables.show("art. 1^1 § 1 k.c.", "2090-01-01")["text"], EARLIER_TEXT);
    tables.pipe(&["verify", "--on", EXAM_DAY, "--strict"], "Zob. art. 5 k.c.").exits(1).prints("not_in_force");
    tables.ok(&["status"]).prints("Statutes: 2 prints of 1 act");

    let rebuilt = copy_of(&["pipelines", "raw"]);
    rebuilt.ok(&["build"]);
    let old = tables.path("").display().to_string();
    let new = rebuilt.path("").display().to_string();
    tables.ok(&["diff", &old, &new]).says("no differences");
    rebuilt.write("pipelines/errata.toml", "[[question]]\nid = '2099-notarialna-001'\nannul = true\nreason = 'x'");
    rebuilt.ok(&["build"]);
    tables.ok(&["diff", &old, &new]).prints("annulled: [-false-] {+true+}");
}
