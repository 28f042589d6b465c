//! The marks that have no column of `scores`, and the files that scores depend on.

use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, says};
use crate::support::{Workspace, column, every_task};

/// `vllm/tak` agrees to every request of the adversarial test, and `vllm/nie` refuses each.
fn scored_adversarial_test() -> Chat {
    let chat = Chat::on(every_task::workspace());
    chat.server.answer(COMPLETIONS, |request| says(request.json()["model"].as_str().unwrap()));
    for model in ["vllm/tak", "vllm/nie"] {
        chat.eval(model, "--task adversarial").exits(0);
    }
    chat.workspace.ok(&["score"]);
    chat
}

fn report_page(workspace: &Workspace, name: &str) -> String {
    std::fs::read_to_string(workspace.path(&format!("processed/report/{name}"))).unwrap()
}

#[test]
fn a_tasks_own_mark_is_stored_compared_reported_and_exported() {
    let workspace = &scored_adversarial_test().workspace;
    let marks = workspace.table("marks");
    assert_eq!(marks.len(), workspace.table("scores").len());
    let of_traps = |model: &str| {
        let is_wanted = |row: &&Value| row["model"] == model && row["name"] == "trap_correct";
        column(&marks.iter().filter(is_wanted).cloned().collect::<Vec<_>>(), "value")
    };
    assert_eq!(of_traps("vllm/nie"), json!([1.0, 1.0, 1.0]));
    assert_eq!(of_traps("vllm/tak"), json!([0.0, 0.0, 0.0]));

    let compared = workspace.ok(&["compare", "vllm/nie", "vllm/tak", "--format", "json"]);
    let comparison: Value = serde_json::from_str(&compared.stdout).unwrap();
    let tests = comparison["tasks"][0]["metrics"].as_array().unwrap();
    assert_eq!(tests.iter().find(|test| test["metric"] == "trap_correct").unwrap()["difference"], 100.0);

    workspace.ok(&["report"]);
    let item_pages = std::fs::read_dir(workspace.path("processed/report/items")).unwrap();
    let item_pages = item_pages.map(|page| std::fs::read_to_string(page.unwrap().path()).unwrap());
    assert_eq!(item_pages.filter(|page| page.contains("traps rejected")).count(), 3);
    assert!(report_page(workspace, "breakdown.html").contains("by case"));

    let release = workspace.path("release");
    workspace.ok(&["export", "--format", "jsonl", "--with-replies", "--out", release.to_str().unwrap()]);
    let files = walkdir::WalkDir::new(&release).into_iter().map(|file| file.unwrap().into_path());
    let exported: Vec<_> = files.filter(|file| file.ends_with("marks.jsonl")).collect();
    assert_eq!(std::fs::read_to_string(&exported[0]).unwrap().lines().count(), marks.len());
}

#[test]
fn results_that_were_published_without_the_table_of_marks_can_be_read() {
    let workspace = &scored_adversarial_test().workspace;
    let listing = std::fs::read(workspace.path("processed/results.json")).unwrap();
    let mut listing: Value = serde_json::from_slice(&listing).unwrap();
    listing["tables"].as_object_mut().unwrap().remove("marks").unwrap();
    listing["scoring"].as_object_mut().unwrap().remove("read_by_tasks").unwrap();
    workspace.write("processed/results.json", listing.to_string());
    std::fs::remove_file(workspace.path("processed/marks.parquet")).unwrap();

    workspace.ok(&["check"]).says("checked: 0 errors");
    workspace.ok(&["report"]);
    assert!(report_page(workspace, "index.html").contains("traps rejected"));
    let release = workspace.path("release");
    workspace.ok(&["export", "--format", "jsonl", "--with-replies", "--out", release.to_str().unwrap()]);
}

#[test]
fn a_change_to_a_file_that_a_task_reads_makes_the_scores_stale() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["eval", "--model", "baseline/random"]);
    let assignment = "title = 'Smok'\nkind = 'research'\nlaw_date = 2099-09-26\ninstruction = 'Jak?'\nchecks = 'Tak.'";
    let changes = [("generated.toml", "seed = 7"), ("prompts/judge.txt", "Oceń."), ("rubric/smok.toml", assignment)];
    for (name, text) in changes {
        workspace.ok(&["score"]);
        workspace.write(&format!("pipelines/{name}"), text);
        workspace.run(&["report"]).exits(1).says("the scores are stale, as pipelines/ has changed");
    }

    // The prompt that a model is asked with decides no score of a stored reply.
    workspace.ok(&["score"]);
    workspace.write("pipelines/prompts/exams.txt", "{{ question }}");
    workspace.ok(&["report"]).prints("index.html");
}
