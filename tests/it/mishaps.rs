//! Commands that meet, stores that are damaged, and secrets that are echoed.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};

use crate::masks::{id, on_fire, with_rulings};
use crate::support::chat::{COMPLETIONS, Chat, says};
use crate::support::papers::{self, FIRST, SECOND};
use crate::support::server::Reply;
use crate::support::{Run, Workspace, column, finish, rulings};

fn files_in(workspace: &Workspace, folder: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(workspace.path(folder)).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

fn stored_replies(workspace: &Workspace) -> Vec<Value> {
    let text: String =
        files_in(workspace, "raw/replies").iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn object_of(workspace: &Workspace, name: &str) -> PathBuf {
    let document = workspace.row("documents", "name", name);
    let hash = document["sha256"].as_str().unwrap();
    workspace.path(&format!("raw/objects/{}/{hash}", &hash[..2]))
}

fn five_masked_rulings() -> Workspace {
    let workspace = with_rulings(&(1..=5).map(on_fire).collect::<Vec<_>>());
    assert_eq!(workspace.table("masked_rulings").len(), 5);
    workspace
}

fn ruling_ids(workspace: &Workspace) -> Vec<String> {
    workspace.table("masked_rulings").iter().map(|row| row["ruling_id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_withdrawal_during_a_run_loses_no_other_reply_and_its_ruling_is_sent_no_more() {
    let chat = Chat::on(five_masked_rulings());
    let ids = ruling_ids(&chat.workspace);
    let (arrived, third_has_arrived) = mpsc::channel();
    let (go_on, may_go_on) = mpsc::channel();
    let state = Mutex::new((0, may_go_on));
    chat.server.answer(COMPLETIONS, move |_| {
        let mut state = state.lock().unwrap();
        state.0 += 1;
        if state.0 == 3 {
            arrived.send(()).unwrap();
            state.1.recv().unwrap()
        }
        says("art. 2 k.c.")
    });
    let run = std::thread::scope(|scope| {
        let running = scope.spawn(|| chat.eval("openai/m", "--task rulings --concurrency 1"));
        third_has_arrived.recv().unwrap();
        // One is answered and stored, one is in flight, and one is still to be sent.
        let withdrawals = [0, 2, 4].map(|index| chat.workspace.run(&["withdraw", &ids[index]]));
        go_on.send(()).unwrap();
        withdrawals.into_iter().for_each(|withdrawal| drop(withdrawal.exits(0)));
        running.join().unwrap()
    });
    run.exits(0).says("2 given up, as their ruling was withdrawn");
    assert_eq!(chat.server.requests().len(), 4);
    let kept = [1, 3].map(|index| format!("{}/DU/1964/93/2", ids[index]));
    assert_eq!(column(&stored_replies(&chat.workspace), "item_id"), json!(kept));
    chat.workspace.ok(&["check"]);
}

#[test]
fn a_ruling_that_is_withdrawn_between_two_attempts_is_not_sent_again() {
    let chat = Chat::on(with_rulings(&[on_fire(1)]));
    let withdraw = Mutex::new(chat.workspace.command(&["withdraw", &id(1)]));
    chat.server.answer(COMPLETIONS, move |_| {
        finish(&mut withdraw.lock().unwrap());
        Reply::status(429)
    });
    chat.eval("openai/m", "--task rulings").exits(0).says("1 given up");
    assert_eq!(chat.server.requests().len(), 1);
}

#[test]
fn connections_leave_enough_open_files_to_store_their_replies() {
    let chat = Chat::new();
    chat.server.serve(COMPLETIONS, says("B"));
    let eval = chat.command("vllm/m", "--repeat 40 --concurrency 120");
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -n 100 && exec "$@""#, "sh"]).env("NO_PROXY", "127.0.0.1");
    finish(limited.arg(eval.get_program()).args(eval.get_args()))
        .exits(0)
        .says("18 requests are in flight and not 120");
    assert_eq!(stored_replies(&chat.workspace).len(), 120);
}

#[test]
fn a_withdrawal_that_failed_half_way_holds_and_is_completed_by_its_id() {
    let workspace = with_rulings(&[on_fire(1)]);
    workspace.add("unnamed.xml", rulings::xml("I C 77/98", &format!("<xText>{}</xText>", on_fire(2))).as_bytes());
    workspace.ok(&["run"]);
    let local_id = ruling_ids(&workspace).into_iter().find(|id| id.starts_with("local_")).unwrap();
    // A file where the report's folder should be cannot be removed as one.
    let obstacle = workspace.write("processed/report", "");
    workspace.run(&["withdraw", &local_id]).exits(1).says("run the same command again");

    workspace.ok(&["score"]);
    let is_of_it = |row: &Value| row["item_id"].as_str().unwrap().starts_with(&local_id);
    assert!(stored_replies(&workspace).iter().any(is_of_it));
    assert!(!workspace.table("responses").iter().any(is_of_it));
    workspace.run(&["check"]).exits(1).prints(&format!("run `aplikant withdraw {local_id}` again"));

    std::fs::remove_file(obstacle).unwrap();
    workspace.ok(&["withdraw", &local_id]).says("withdrew 1 document");
    assert!(!stored_replies(&workspace).iter().any(is_of_it));
    workspace.ok(&["check"]);
}

#[test]
fn a_withdrawal_needs_no_build_and_leaves_no_table_with_the_ruling() {
    let workspace = five_masked_rulings();
    workspace.write("pipelines/acts.toml", "not TOML");
    workspace.ok(&["withdraw", &id(1)]).says("withdrew 1 document").says("could not be built again");
    assert!(!workspace.path("processed/rulings.parquet").exists());
}

#[test]
fn the_other_rulings_of_a_dump_in_json_lines_outlive_a_withdrawal() {
    let workspace = Workspace::new();
    let lines = [1, 2, 3].map(|number| rulings::saos(&id(number), rulings::HTML, "2099-03-04").to_string());
    workspace.add("dump.jsonl", lines.join("\n").as_bytes());
    workspace.ok(&["withdraw", &id(2)]);
    assert_eq!(column(&workspace.table("rulings"), "id"), json!([id(3), id(1)]));
}

#[test]
fn a_withdrawal_reaches_a_ruling_that_no_build_could_read_or_names_its_file() {
    let workspace = Workspace::new();
    let judgment = |number, text: &str| rulings::saos(&id(number), text, "2099-03-04");
    workspace.add(
        "long.json",
        json!([judgment(1, "Krótki."), judgment(2, &"Smok. ".repeat(800_000))]).to_string().as_bytes(),
    );
    let whole = json!([judgment(3, "Inny."), judgment(2, "Smok.")]).to_string();
    workspace.add("cut.json", whole.trim_end_matches(']').as_bytes());
    workspace.run(&["withdraw", &id(2)]).exits(1).says("withdraw them too: cut.json");
    workspace.ok(&["withdraw", "cut.json"]);
    assert!(
        files_in(&workspace, "raw/objects").iter().all(|path| !std::fs::read_to_string(path).unwrap().contains("Smok"))
    );
    assert_eq!(column(&workspace.table("rulings"), "id"), json!([id(1)]));
}

#[test]
fn a_damaged_note_does_not_let_a_withdrawn_ruling_back_in() {
    let workspace = with_rulings(&[on_fire(1)]);
    workspace.ok(&["withdraw", &id(1)]);
    let note = files_in(&workspace, "raw/withdrawn").remove(0);
    std::fs::write(&note, std::fs::read_to_string(&note).unwrap().replacen("2099", "2098", 1)).unwrap();
    workspace.run(&["add", workspace.path("in").to_str().unwrap()]).exits(1).says("withdraw the same again");
}

#[test]
fn readers_take_in_a_lost_document_once_it_is_restored() {
    let workspace = Workspace::with_exam();
    std::fs::remove_file(object_of(&workspace, "document-2")).unwrap();
    std::fs::remove_dir_all(workspace.path("processed")).unwrap();
    workspace.ok(&["build"]);
    workspace.run(&["show", "art. 1 k.c."]).exits(1).says("built without 1 lost document");
    workspace.add("again", &papers::code("2099-06-01")).says("1 restored");
    workspace.ok(&["show", "art. 1 k.c.", "--on", "2099-06-01"]).says("built first");
}

#[test]
fn of_several_imports_at_once_only_one_stores_each_key() {
    let workspace = Workspace::with_exam();
    let import = |letter: &str| {
        let line =
            |repeat| json!({"item_id": FIRST, "model": "m", "repeat": repeat, "reply": letter}).to_string() + "\n";
        let file = workspace.write(letter, (0..3000).map(line).collect::<String>());
        workspace.command(&["import", &file])
    };
    let imports = ["A", "B", "C"].map(import).map(|mut command| command.stderr(Stdio::null()).spawn().unwrap());
    let succeeded = imports.map(|mut import| import.wait().unwrap().success());
    assert_eq!(succeeded.iter().filter(|has_succeeded| **has_succeeded).count(), 1);
    let stored = stored_replies(&workspace);
    assert_eq!(stored.len(), 3000);
    assert!(stored.iter().all(|reply| reply["text"] == stored[0]["text"]));
}

#[test]
fn check_finds_each_kind_of_loss_in_raw() {
    let edit_reply = |workspace: &Workspace, from: &str, to: &str| {
        let segment = files_in(workspace, "raw/replies").remove(0);
        std::fs::write(&segment, std::fs::read_to_string(&segment).unwrap().replacen(from, to, 1)).unwrap();
    };
    let remove = |workspace: &Workspace, folder: &str| std::fs::remove_dir_all(workspace.path(folder)).unwrap();
    let check_after = |damage: &dyn Fn(&Workspace)| {
        let workspace = Workspace::with_exam();
        workspace.score(&[("m", FIRST, "Odpowiedź: B"), ("m", SECOND, "A")]);
        workspace.ok(&["check"]);
        damage(&workspace);
        workspace.run(&["check"]).exits(1)
    };
    check_after(&|it| remove(it, "raw/objects")).prints("document-0: its file in raw/objects is missing or damaged");
    check_after(&|it| std::fs::write(object_of(it, "document-1"), "rot").unwrap()).prints("document-1: its file");
    check_after(&|it| remove(it, "raw/manifest")).prints("it lacks 3 documents");
    check_after(&|it| {
        remove(it, "raw/replies");
        it.score(&[("other", FIRST, "A"), ("other", SECOND, "A"), ("third", FIRST, "A")]);
    })
    .prints(".jsonl: it has lost");
    check_after(&|it| std::fs::remove_file(&files_in(it, "raw/manifest")[2]).unwrap()).prints(".jsonl: it has lost");
    check_after(&|it| edit_reply(it, "{", "")).prints("line 1 is damaged");
    check_after(&|it| edit_reply(it, ": B", ": C")).prints("line 1 is damaged: it does not match its `crc32`");
    check_after(&|it| drop(it.write("raw/grades/a.jsonl", "{]\n"))).prints("raw/grades/a.jsonl: line 1 is damaged");
    check_after(&|it| drop(it.write("processed/provisions.parquet", "PAR1"))).prints("run `aplikant build`");
    check_after(&|it| drop(it.write("processed/scores.parquet", "PAR1"))).prints("run `aplikant score`");
}

#[test]
fn a_flipped_bit_in_a_table_is_rebuilt_or_else_named() {
    let workspace = Workspace::with_exam();
    let show = ["show", "art. 1 k.c.", "--on", "2099-06-01"];
    let right = workspace.ok(&show).stdout;
    let flip = || {
        let path = workspace.path("processed/provisions.parquet");
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[100] ^= 4;
        std::fs::write(path, bytes).unwrap();
    };
    flip();
    assert_eq!(workspace.ok(&show).says("built first").stdout, right);

    flip();
    std::fs::remove_dir_all(workspace.path("raw")).unwrap();
    workspace.run(&show).exits(1).says("provisions.parquet is missing or damaged; run `aplikant build`");
    let root = workspace.path("").display().to_string();
    workspace.run(&["diff", &root, &root]).exits(1).says("provisions.parquet is damaged");
}

#[test]
fn a_text_file_that_unfolds_past_all_bounds_costs_only_itself() {
    let workspace = Workspace::with_exam();
    workspace.add("dense.json", format!(r#"{{"items":[{}{{}}]}}"#, r#"{"a":1},"#.repeat(1 << 20)).as_bytes());
    // Each element of a list is given its bullet, so 0.3 MiB become 2 GiB.
    let list = format!("<xEnum><xBullet>{}</xBullet>{}</xEnum>", "x".repeat(200_000), "<xEnumElem/>".repeat(10_000));
    workspace.add("bullets.xml", rulings::xml("I C 1/98", &list).as_bytes());
    workspace.add("sound.xml", rulings::whole_xml().as_bytes());
    workspace
        .pipe_within_1_gib(&["build"], "")
        .exits(0)
        .says("dense.json: too large")
        .says("bullets.xml: reading it ended abruptly")
        .says("1 ruling");
    workspace.pipe_within_1_gib(&["withdraw", "bullets.xml"], "").exits(0);
}

#[test]
fn a_wrapper_gives_its_names_to_its_records_and_nothing_else() {
    let workspace = Workspace::with_exam();
    let record = |repeat| json!({"item_id": FIRST, "repeat": repeat, "reply": "A", "Run": "own"});
    let records: Vec<Value> = (0..1500).map(record).collect();
    let wrapper = json!({"model": "m", "run": "shared", "prompt": "x".repeat(1 << 20), "results": records});
    let file = workspace.write("replies.json", wrapper.to_string());
    workspace.pipe_within_1_gib(&["import", &file], "").exits(0).says("imported 1500 replies");
    assert!(stored_replies(&workspace).iter().all(|reply| reply["model"] == "m" && reply["run"] == "own"));

    let dense = workspace.write("dense.json", format!(r#"{{"items":[{}{{}}]}}"#, r#"{"a":1},"#.repeat(2 << 20)));
    workspace.pipe_within_1_gib(&["import", &dense], "").exits(1).says("more than the limit of 4000000 values");
}

#[test]
fn no_secret_that_a_server_echoes_is_shown_or_stored() {
    let chat = Chat::new();
    chat.server.answer(COMPLETIONS, |request| {
        let echo = format!("{} {} ab/SECRET-1", request.target, request.headers["authorization"]);
        let body = json!({"error": {"message": echo}}).to_string().replace('/', "\\/");
        Reply::Whole { status: 400, headers: Vec::new(), body: body.into() }
    });
    let url = chat.server.url.replace("//", "//user:SECRET-2@") + "/v1?token=SECRET%2F3";
    let mut command = chat.workspace.command(&["eval", "--model", "vllm/m", "--limit", "1", "--base-url", &url]);
    let run = finish(command.env("VLLM_API_KEY", "ab/SECRET-1")).exits(1).says("token=[key]");
    // The second is how the header spells the user and the password.
    for secret in ["SECRET", "dXNlcjpTRUNSRVQtMg"] {
        assert!(!run.stderr.contains(secret) && !chat.stored_text().contains(secret), "{run:#?}");
    }
}

/// Runs a command whose files cannot grow past a few KiB, as on a disk that fills up.
fn with_little_room(workspace: &Workspace, args: &[&str]) -> Run {
    let command = workspace.command(args);
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap "" XFSZ && ulimit -f 8 && exec "$@""#, "sh"]);
    finish(limited.arg(command.get_program()).args(command.get_args()))
}

#[test]
fn an_import_that_runs_out_of_room_names_the_file_and_counts_what_it_stored() {
    let workspace = Workspace::with_exam();
    let line = |repeat| json!({"item_id": FIRST, "model": "m", "repeat": repeat, "reply": "A"}).to_string() + "\n";
    let file = workspace.write("replies", (0..100).map(line).collect::<String>());
    let run = with_little_room(&workspace, &["import", &file]).exits(1);
    let stored = stored_replies(&workspace).len();
    assert!((2..100).contains(&stored));
    let segment = files_in(&workspace, "raw/replies").remove(0);
    run.says(&format!("cannot write {}", segment.display())).says(&format!("imported {stored} replies"));
    workspace.ok(&["import", &file]).says(&format!("{stored} already stored"));
    with_little_room(&workspace, &["score"]).exits(1).says("cannot write").says(".staging/");
}

#[test]
fn names_are_checked_in_another_workspaces_lines_too() {
    let workspace = Workspace::with_exam();
    workspace.score(&[("m", FIRST, "B")]);
    let mut line = stored_replies(&workspace).remove(0);
    line.as_object_mut().unwrap().remove("crc32");
    line["model"] = "m\nforged".into();
    let file = workspace.write("forged.jsonl", line.to_string());
    workspace.run(&["import", &file]).exits(1).says("`model`: a name is one line");
}

#[test]
fn a_model_with_an_at_sign_is_told_from_a_run() {
    let workspace = Workspace::with_exam();
    let lines = [("claude@2025", "default", "B"), ("claude", "2025", "A")]
        .map(|(model, run, reply)| json!({"item_id": FIRST, "model": model, "run": run, "reply": reply}).to_string());
    workspace.ok(&["import", &workspace.write("replies.jsonl", lines.join("\n"))]);
    workspace.ok(&["score"]).prints("claude@2025@default").prints("claude@2025 *");
    let compared = workspace.ok(&["compare", "claude@2025", "claude@2025@default", "--format", "json"]);
    let compared: Value = serde_json::from_str(&compared.stdout).unwrap();
    assert_eq!([&compared["first"], &compared["second"]], ["claude@2025", "claude@2025@default"]);
}

#[test]
fn a_line_break_in_a_file_name_forges_no_line() {
    let workspace = Workspace::new();
    let added = workspace.add("code\nforged.pdf", &papers::code("2099-06-01"));
    workspace.add("note\nforged.txt", b"No document.");
    let commands: [&[&str]; 5] =
        [&["build"], &["check"], &["status"], &["show", "art. 1 k.c.", "--on", "2099-06-01"], &["add", "gone\nforged"]];
    for run in commands.map(|command| workspace.run(command)) {
        let output = format!("{}{}{}", added.stderr, run.stdout, run.stderr);
        assert!(output.contains("\u{fffd}forged") && !output.contains("\nforged"), "{output}");
    }
}

#[test]
fn export_leaves_a_folder_that_it_refuses_as_it_was_and_never_writes_into_raw() {
    let workspace = Workspace::with_exam();
    let export =
        |folder: &str| workspace.run(&["export", "--format", "hf", "--out", workspace.path(folder).to_str().unwrap()]);
    let own = workspace.write("mine/data/masks.parquet", "mine");
    export("mine").exits(1).says("has its own data/masks.parquet");
    assert_eq!(files_in(&workspace, "mine"), [PathBuf::from(own)]);

    std::os::unix::fs::symlink(workspace.path("raw/manifest"), workspace.path("link")).unwrap();
    let before = files_in(&workspace, "raw");
    for folder in ["raw", "raw/replies", "new/../raw/new", "link/new"] {
        export(folder).exits(1).says("inside a workspace's raw/");
    }
    assert_eq!(files_in(&workspace, "raw"), before);
    export("raw/../release").exits(0);
}
