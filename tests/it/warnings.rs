//! A warning is said once.

use crate::support::Workspace;
use crate::support::papers::{self, FIRST, KEY};

#[test]
fn a_fault_that_several_steps_meet_is_told_once() {
    let workspace = Workspace::with_exam();
    workspace.write("raw/manifest/killed.jsonl", r#"{"format":1,"sha"#);
    workspace.add("lone.pdf", &papers::dated_key("26 WRZEŚNIA 2097", &KEY));
    let check = workspace.run(&["check"]).exits(1);
    let told = check.stdout + &check.stderr;
    assert_eq!([told.matches("is torn").count(), told.matches("lone.pdf").count()], [1, 1], "{told}");
}

#[test]
fn only_the_build_that_finds_a_warning_tells_of_it() {
    let workspace = Workspace::with_exam();
    workspace.add("corrected.pdf", &papers::key(&[["1.", "A", KEY[0][2]], KEY[1], KEY[2]]));
    workspace.ok(&["build"]).says("they differ at 1");
    workspace.add("print.pdf", &papers::code("2099-07-01"));
    assert!(!workspace.ok(&["build"]).stderr.contains("they differ"));
    workspace.ok(&["check"]).prints("they differ at 1");
}

#[test]
fn many_rows_with_one_fault_share_a_line_that_names_them_all() {
    let rows: String = (1..=20).map(|number| format!("{number},Pytanie {number}?,x,y,z\n")).collect();
    let sheet = format!("notarialna 26.09.2099\nnr,pytanie,a,b,c\n{rows}");
    let key = "notarialna 26.09.2099\nnr,odpowiedź,podstawa\n1,A,art. 1 k.c.\n5,A,art. 1 k.c.";
    let workspace = Workspace::built(&[sheet.into(), key.into()]);
    let check = workspace.run(&["check"]).exits(1).says("18 errors");
    check.prints("document-1, 2099-notarialna, questions 2–4, 6–20: the key has no row with this number");

    let replies = format!("item_id,model,reply\n{FIRST},m,A\n{}", format!("{FIRST},,A\n").repeat(12));
    let import = workspace.ok(&["import", &workspace.write("replies.csv", replies)]).says("12 refused");
    assert_eq!(import.says("lines 3–14: it has no `model`").stderr.lines().count(), 2);
}
