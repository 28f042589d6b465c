use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::{Workspace, column, papers, read_table};

#[test]
fn the_sample_reaches_a_leaderboard_and_leaves_the_users_data_alone() {
    let workspace = Workspace::with_exam();
    workspace
        .ok(&["run", "sample"])
        .prints("| baseline/random    |    closed | 1 of 2 |")
        .prints("| baseline/retrieval | retrieval |      – | 87.5 ")
        .prints("(task rulings)")
        .prints("Replay of o hodowli smoków (DU/2099/1): reached 2 of 2 changed articles (100.0%).")
        .prints("processed/sample/processed/report/index.html")
        .says("checked: 0 errors, 0 warnings");
    let questions = read_table(&workspace.path("processed/sample/processed/questions.parquet"));
    assert_eq!(column(&questions, "answer"), json!(["B", "C", "A", "B", "A", "C", "B", "A"]));
    assert_eq!(questions[0]["citations"], json!([{"act": "DU/2099/1", "unit": "art. 1^1"}]));
    assert_eq!(questions[3]["provision_text"], "Smoka wyprowadza się na spacer w kagańcu ogniotrwałym.");
    assert_eq!(questions[1]["wording"], "confirmed");
    assert_eq!(column(&questions[..3], "changed_since"), json!([false, true, false]));

    workspace.ok(&["add", workspace.path("").to_str().unwrap()]).says("added 0 documents");
    workspace.ok(&["build"]).says("up to date: 1 exam, 3 questions");
    workspace.run(&["score"]).exits(1).says("no replies to score");
    workspace.ok(&["run", "sample"]).says("0 new replies; 8 already stored");
}

#[test]
fn a_pipeline_file_names_its_stages_and_check_is_a_gate() {
    let workspace = Workspace::new();
    workspace.write("papers/sheet.pdf", papers::sheet(&papers::QUESTIONS));
    workspace.write(
        "pipelines/mine.toml",
        "stages = ['score', 'Eval', 'check', 'add']\npaths = 'papers'\nmodels = 'baseline/random'",
    );
    workspace.run(&["run", "mine"]).exits(1).prints("sheet_without_key");
    workspace.write("papers/key.pdf", papers::key(&papers::KEY));
    workspace.ok(&["run", "mine"]).prints("| baseline/random |");
    workspace.run(&["run", "absent"]).exits(1).says("absent.toml");
}

#[test]
fn init_writes_the_defaults_and_keeps_edits() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["init"]).prints("errata.toml").prints("exams.txt");
    workspace.ok(&["build"]).says("up to date");
    workspace.write("pipelines/errata.toml", "# mine");
    assert_eq!(workspace.ok(&["init"]).stdout, "");
    assert_eq!(std::fs::read_to_string(workspace.path("pipelines/errata.toml")).unwrap(), "# mine");
}

#[test]
fn a_rebuild_gives_the_same_bytes_even_after_being_killed() {
    let workspace = Workspace::with_exam();
    workspace.ok(&["run"]);
    let names =
        ["documents", "problems", "exams", "questions", "act_versions", "provisions", "responses", "scores", "summary"];
    let files = || names.map(|name| std::fs::read(workspace.path(&format!("processed/{name}.parquet"))).unwrap());
    let before = files();
    // The build has taken its lock, has parsed a document, has begun the tables, and has written most of them.
    for sign in [".lock", ".cache", ".staging", ".staging/questions"] {
        let was_killed = (0..MOST_TRIES_TO_KILL).any(|_| kill_a_build_at(&workspace, sign));
        assert!(was_killed, "no build was still running once processed/{sign} was there");
        workspace.ok(&["score"]).says("built first");
        assert!(files() == before, "the tables differ after a kill at processed/{sign}");
    }
}

/// On a busy machine a build may end between the look at its files and the kill.
const MOST_TRIES_TO_KILL: usize = 50;

/// Builds from nothing, and kills the build as soon as it has made `sign` in `processed/`.
/// Gives whether the kill ended it before it had published the data set.
fn kill_a_build_at(workspace: &Workspace, sign: &str) -> bool {
    let processed = workspace.path("processed");
    std::fs::remove_dir_all(&processed).unwrap();
    let mut build = workspace.command(&["build"]).stderr(Stdio::null()).spawn().unwrap();
    while !processed.join(sign).exists() && build.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(100));
    }
    build.kill().unwrap();
    // A process that a signal ended has no exit code.
    let was_running = build.wait().unwrap().code().is_none();
    was_running && !processed.join("dataset.json").exists()
}

#[test]
fn tables_that_do_not_belong_together_are_found_and_rebuilt() {
    let (workspace, other) = (Workspace::with_exam(), Workspace::built(&[papers::code("2099-01-01")]));
    workspace.ok(&["check"]);
    for table in ["processed/exams.parquet", "processed/act_versions.parquet"] {
        std::fs::copy(other.path(table), workspace.path(table)).unwrap();
    }
    workspace.run(&["check"]).exits(1).prints("exams: the file is not the one that was published");

    // With a listing that vouches for the two files, it is their rows that give them away.
    let listing = |workspace: &Workspace| -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(workspace.path("processed/dataset.json")).unwrap()).unwrap()
    };
    let own_listing = listing(&workspace);
    let mut mixed = own_listing.clone();
    for table in ["exams", "act_versions"] {
        mixed["tables"][table] = listing(&other)["tables"][table].clone();
    }
    workspace.write("processed/dataset.json", mixed.to_string());
    workspace
        .run(&["check"])
        .exits(1)
        .prints(r#"questions ["2099-notarialna-002"]: its exam is not in `exams`"#)
        .prints("its print is not in `act_versions`");

    workspace.write("processed/dataset.json", own_listing.to_string());
    workspace.ok(&["eval", "--model", "baseline/random"]).says("built first");
    workspace.ok(&["check"]);
}

#[test]
fn every_command_has_an_example_and_completes() {
    let workspace = Workspace::new();
    let (help, completions) = (workspace.ok(&["--help"]).stdout, workspace.ok(&["completions", "bash"]).stdout);
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|command| *command != "help") {
        let page = workspace.ok(&[command, "--help"]).stdout;
        assert!(page.split_once("Example: aplikant").is_some_and(|(_, example)| example.contains(command)), "{page}");
        assert!(completions.contains(&format!("aplikant,{command})")), "{command}");
    }
    assert!(completions.contains("--shuffle-choices"));
}

#[test]
fn a_mistake_in_a_pipeline_file_names_its_line_and_what_is_allowed() {
    let cases = [
        ("mine.toml", "stages = ['build', 'scroe']", "one of: add, fetch"),
        ("mine.toml", "stage = 'build'", "expected one of `format`, `stages`"),
        ("mine.toml", "models = ['opnai/m']\nstages = 'eval'", "they are: baseline"),
        ("mine.toml", "tasks = ['exam']\nstages = 'eval'", "one of: exams, rulings"),
        ("suites.toml", "suite = [{ name = 's', areas = 'civl', benchmarks = [] }]", "one of: civil"),
        (
            "suites.toml",
            "suite = [{ name = 's', areas = 'civil', benchmarks = [{ name = 'b', task = 'exams', metric = 'x' }] }]",
            "one of: answer_correct",
        ),
        ("models.toml", "models.m.temprature = 1", "expected one of `served_as`"),
        ("rubric/mine.toml", "kind = 'essay'", "one of: drafting"),
    ];
    let workspace = Workspace::with_exam();
    workspace.ok(&["eval", "--model", "baseline/random"]);
    for (name, text, allowed) in cases {
        workspace.write("pipelines/mine.toml", "stages = 'score'");
        let path = workspace.write(&format!("pipelines/{name}"), format!("\u{feff}# Mine\r\n\r\n{text}"));
        workspace.run(&["run", "mine"]).exits(1).says(name).says("line 3").says(allowed);
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let workspace = Workspace::new();
    workspace.run(&["eval", "--model", "nobody/nothing"]).exits(2).says("is not a provider");
    workspace.run(&["show", "art. 1 k.c.", "--on", "01/02/2024"]).exits(2).says("2025-09-27");
    workspace.run(&["build"]).exits(1).says("aplikant add");
}
