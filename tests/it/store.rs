use std::path::PathBuf;

use crate::support::{Workspace, papers};

fn files_in(workspace: &Workspace, folder: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(workspace.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn a_document_is_kept_once_whatever_it_is_called() {
    let workspace = Workspace::new();
    for name in ["in/a.pdf", "in/deep/żółć (1).PDF"] {
        workspace.write(name, papers::code("2099-06-01"));
    }
    workspace.write("in/~$lock.docx", "x");
    let folder = workspace.path("in");
    workspace.ok(&["add", folder.to_str().unwrap()]).says("added 1 document; 1 already stored").says("passed over");
    workspace.ok(&["add", folder.to_str().unwrap()]).says("added 0 documents; 2 already stored");
    assert_eq!((files_in(&workspace, "raw/objects").len(), files_in(&workspace, "raw/manifest").len()), (1, 1));
    workspace.ok(&["build"]);
    assert_eq!(workspace.row("documents", "name", "a.pdf")["kind"], "statute");
}

#[test]
fn a_missing_path_fails_without_stopping_the_rest() {
    let workspace = Workspace::new();
    let present = workspace.write("code.pdf", papers::code("2099-06-01"));
    workspace
        .run(&["add", "no-such-file.pdf", &present])
        .exits(1)
        .says("no-such-file.pdf")
        .says("added 1 document; 1 failed");
}

#[test]
fn a_damaged_object_is_named_and_restored_by_adding_it_again() {
    let workspace = Workspace::new();
    workspace.add("code.pdf", &papers::code("2099-06-01"));
    std::fs::write(&files_in(&workspace, "raw/objects")[0], "rot").unwrap();
    workspace.ok(&["build"]).says("code.pdf: its file in raw/objects is missing or damaged");
    workspace.add("code.pdf", &papers::code("2099-06-01")).says("1 restored");
    workspace.ok(&["build"]).says("1 statute print");
}

#[test]
fn a_damaged_line_of_the_manifest_fails_the_check() {
    let workspace = Workspace::with_exam();
    let segment = files_in(&workspace, "raw/manifest").remove(0);
    std::fs::write(&segment, format!("xx{}", std::fs::read_to_string(&segment).unwrap())).unwrap();
    workspace.run(&["check"]).exits(1).prints("line 1 is damaged").prints("add its document again");
}

#[test]
fn the_provisions_are_kept_only_while_their_prints_and_their_file_are_unchanged() {
    let workspace = Workspace::with_exam();
    let first = workspace.table("provisions");
    workspace.add("note", b"No document.");
    workspace.ok(&["build"]);
    assert_eq!(workspace.table("provisions"), first);
    workspace.write("processed/provisions.parquet", "damaged");
    workspace.ok(&["build"]);
    assert_eq!(workspace.table("provisions"), first);
    workspace.add("later", &crate::support::papers::code("2100-01-01"));
    workspace.ok(&["build"]);
    assert_eq!(workspace.table("provisions").len(), 2 * first.len());
}

#[test]
fn a_damaged_cache_is_parsed_again() {
    let workspace = Workspace::with_exam();
    let before = workspace.table("questions");
    for path in files_in(&workspace, "processed/.cache") {
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(path, bytes.into_iter().map(|byte| if byte == b's' { b'z' } else { byte }).collect::<Vec<_>>())
            .unwrap();
    }
    std::fs::remove_file(workspace.path("processed/questions.parquet")).unwrap();
    workspace.ok(&["build"]);
    assert_eq!(workspace.table("questions"), before);
}

/// Format 1, byte for byte. Every later version must go on reading it.
const STORED_REPLY: &str = r#"{"format":1,"model":"m","run":"default","task":"exams","item_id":"2099-notarialna-001","repeat":0,"prompt_hash":"p","judges":null,"stored_at":"2099-10-01T10:00:00Z","origin":{"asked":{"setup_hash":"s","input_hash":"4c1f49e60955086242552385829109ab00a8c6fab2a1810319414af9ae1e0560","settings":{},"choice_order":["B","C","A"]}},"finish":"complete","text":"A","model_version":"v1","calls":[{"model":"m","body":"{}","tokens":{"input":400,"cache_read":null,"cache_write":null,"output":9,"reasoning":null},"usd_per_million":{"input":1.0,"cache_read":null,"cache_write":null,"output":2.0,"reasoning":null},"cost_usd":0.000418}]}"#;

#[test]
fn segments_are_merged_without_repeats_and_a_torn_line_is_reported() {
    let workspace = Workspace::with_exam();
    workspace.write("raw/replies/a.jsonl", format!("{STORED_REPLY}\n"));
    workspace.write("raw/replies/b.jsonl", format!("{STORED_REPLY}\n{}", &STORED_REPLY[..90]));
    workspace.ok(&["score"]).says("b.jsonl: the last line is torn");
    let response = workspace.row("responses", "model", "m");
    assert_eq!((&response["input_tokens"], &response["cost_usd"]), (&400.into(), &0.000418.into()));
    // The model saw the sheet's B as its A.
    let score = workspace.row("scores", "model", "m");
    assert_eq!((&score["answer"], &score["answer_correct"]), (&"B".into(), &true.into()));
}

#[test]
fn files_of_a_newer_format_are_refused() {
    let workspace = Workspace::with_exam();
    workspace.write("raw/replies/a.jsonl", "{\"format\":99}\n");
    workspace.run(&["score"]).exits(1).says("a.jsonl").says("needs a newer aplikant");
    workspace.write("pipelines/errata.toml", "format = 99\nnovelty = true");
    workspace.run(&["build"]).exits(1).says("errata.toml: format 99 needs a newer aplikant");
}
