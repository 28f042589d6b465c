//! One release after another: `CHANGES.md`, the warning for a version that is taken, and `check --since`.

use crate::releases::export;
use crate::support::Workspace;
use crate::support::papers::{self, FIRST, KEY, SECOND, THIRD};

const TAKEN: &str = "the data has changed since version";
const ERRATA: &str = "[[question]]\nid = '2099-notarialna-1'\naccept = 'C'\nreason = 'Both <b>hold</b>.'\n\
    [[question]]\nid = '2099-notarialna-2'\nbasis = 'art. 11 k.c.'\nreason = 'A misprint.'\n\
    [[question]]\nid = '2099-notarialna-3'\nannul = true\nreason = 'No option holds.'\n";

fn set_version(workspace: &Workspace, version: &str) {
    workspace.write("pipelines/release.toml", format!("version = '{version}'"));
}

fn changes(workspace: &Workspace, folder: &str) -> String {
    std::fs::read_to_string(workspace.path(&format!("{folder}/CHANGES.md"))).unwrap()
}

#[track_caller]
fn assert_has(page: &str, passages: &[&str]) {
    for passage in passages {
        assert!(page.contains(passage), "no `{passage}` in:\n{page}");
    }
}

#[test]
fn a_release_gives_each_erratum_with_its_reason_and_its_effect() {
    let workspace = Workspace::with_exam();
    let guess = r#"{"answer": "C", "legal_basis": "art. 11 k.c."}"#;
    let right = r#"{"answer": "A", "legal_basis": "art. 2 k.c."}"#;
    workspace.score(&[
        ("tajny", FIRST, guess),
        ("tajny", SECOND, guess),
        ("tajny", THIRD, guess),
        ("n", SECOND, right),
    ]);
    export(&workspace, "first", "--format csv");
    assert_has(&changes(&workspace, "first"), &["everything is new", "Added: 3 questions.\n  - 2099-notarialna: 1–3"]);

    workspace.write("pipelines/errata.toml", ERRATA);
    set_version(&workspace, "2100.1");
    export(&workspace, "second", "--format hf").says("CHANGES.md says what has changed since 2026.1.0+");
    let page = changes(&workspace, "second");
    assert_has(
        &page,
        &[
            "The answer is B or C, and was B.\n  - Reason: Both \\<b\\>hold\\</b\\>.\n  \
             - Effect: Of 1 stored reply, the answer becomes right in 1 and wrong in 0.",
            "A misprint.\n  - Effect: Of 2 stored replies, the basis becomes right in 1 and wrong in 1.",
            "No option holds.\n  - Effect: The scores lose 1 stored reply, 1 of them with the right answer.",
            "The score for the answer moves by between +0.00 and +16.67.",
        ],
    );
    assert!(!page.contains("tajny") && !page.contains("Added"), "{page}");

    workspace.ok(&["score"]);
    export(&workspace, "second", "--format hf --with-replies");
    assert_has(&changes(&workspace, "second"), &["| tajny | 33.33 → 50.00 (+16.67) | 0.00 → 50.00 (+50.00) |"]);
}

#[test]
fn a_corrected_key_a_new_print_and_a_withdrawn_erratum_are_told_from_the_last_releases_folder() {
    let workspace = Workspace::with_exam();
    workspace.write("pipelines/errata.toml", ERRATA);
    export(&workspace, "release", "--format hf");
    std::fs::remove_dir_all(workspace.path("processed")).unwrap();
    workspace
        .write("pipelines/errata.toml", "[[key]]\nexam = '2099-notarialna'\ndocument = 'b.pdf'\nreason = 'Final.'");
    workspace.add("b.pdf", &papers::key(&[["1.", "A", KEY[0][2]], KEY[1], KEY[2]]));
    workspace.add("print.pdf", &papers::code_with("2099-09-26", "Zbycie smoka wymaga pieczęci."));
    set_version(&workspace, "2100.1");
    for is_forgotten in [false, false, true] {
        if is_forgotten {
            std::fs::remove_dir_all(workspace.path("processed")).unwrap();
        }
        export(&workspace, "release", "--format hf");
        assert_has(
            &changes(&workspace, "release"),
            &[
                "since 2026.1.0+",
                "The answer is A, and was B or C.",
                "It is no longer annulled.\n  - Reason: This erratum is withdrawn: No option holds.",
                "Not measured",
                "The key of 2099-notarialna is b.pdf.\n  - Reason: Final.",
                "another text of the provision, or a first one: 1 question.",
                "Now confirmed for the exam day: 2 questions.",
                "Added: 1 print.\n  - Kodeks cywilny (DU/1964/93): 1",
            ],
        );
    }
}

#[test]
fn changed_data_under_an_old_version_gets_a_warning() {
    let workspace = Workspace::with_exam();
    let is_warned = |folder, flags| export(&workspace, folder, flags).stderr.contains(TAKEN);
    assert!(!is_warned("a", "--format hf") && !is_warned("b", "--format csv"));
    workspace.write("pipelines/errata.toml", ERRATA);
    assert!(is_warned("a", "--format hf") && is_warned("tasks", "--format lm-eval"));

    // The export that was warned of does not hide its changes from the next release.
    set_version(&workspace, "2100.1");
    assert!(!is_warned("a", "--format hf"));
    assert_has(&changes(&workspace, "a"), &["A misprint."]);

    workspace.write("pipelines/errata.toml", "");
    assert!(!is_warned("a", "--format hf --redo") && !is_warned("c", "--format jsonl"));
    assert_has(
        &changes(&workspace, "c"),
        &["since 2026.1.0+", "No question, key, statute print or masked item differs"],
    );
}

#[test]
fn check_can_list_only_what_is_new_since_a_release() {
    let workspace = Workspace::with_exam();
    workspace.add("old.pdf", &papers::dated_key("26 WRZEŚNIA 2097", &KEY));
    workspace.run(&["check", "--since"]).exits(1).says("has exported no release");
    export(&workspace, "release", "--format hf");
    let check = workspace.ok(&["check", "--since"]).says("0 errors, 0 warnings; older and not listed: 1 error");
    assert_eq!(check.stdout, "");

    workspace.add("new.pdf", &papers::dated_key("26 WRZEŚNIA 2098", &KEY));
    let folder = workspace.path("release").display().to_string();
    let listed = |release: &str| workspace.run(&["check", "--since", release]).exits(1).stdout;
    let by_version = listed("2026.1.0");
    assert!(by_version.lines().count() == 1 && by_version.contains("new.pdf"), "{by_version}");
    std::fs::remove_file(workspace.path("processed/.releases.json")).unwrap();
    assert_eq!(listed(&folder), by_version);
    workspace.run(&["check", "--since", "2020.1"]).exits(1).says("neither a release's folder nor a version");
}
