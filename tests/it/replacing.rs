//! `add --replace` and `--in-place-of`: corrected copies of typed files.

use serde_json::{Value, json};

use crate::releases::export;
use crate::support::papers::{self, FIRST, QUESTIONS};
use crate::support::xlsx::{sheet_data, workbook};
use crate::support::{Run, Workspace, column};

/// A key of the made-up exam, as of `year`, whose first row is `first_row`.
fn key(year: u32, first_row: &str) -> String {
    format!("notarialna 26.09.{year}\nnr,odpowiedź,podstawa\n{first_row},art. 1 k.c.\n2,A,art. 2 k.c.\n3,C,art. 2 k.c.")
}

fn add_with(workspace: &Workspace, flags: &[&str], name: &str, bytes: impl AsRef<[u8]>) -> Run {
    workspace.run(&[&["add", &workspace.write(&format!("input/{name}"), bytes)], flags].concat())
}

fn first_answer(workspace: &Workspace) -> Value {
    workspace.ok(&["check"]);
    workspace.row("questions", "id", FIRST)["answer"].clone()
}

#[test]
fn a_corrected_copy_replaces_its_namesakes_and_nothing_is_lost() {
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS)]);
    workspace.add("klucz.csv", key(2099, "2,B").as_bytes());
    workspace.run(&["check"]).exits(1).prints("repeats the number 2");
    workspace.add("klucz.csv", key(2099, "1,A").as_bytes()).says("add it with --replace");
    add_with(&workspace, &["--replace"], "klucz.csv", key(2099, "1,A")).exits(0).says("1 replaced");

    let rows =
        ["notarialna 26.09.2099", "nr|odpowiedź|podstawa", "1|B|art. 1 k.c.", "2|A|art. 2 k.c.", "3|C|art. 2 k.c."];
    let corrected = workbook(&[("Klucz", &sheet_data(&rows))]);
    add_with(&workspace, &["--replace"], "Klucz.xlsx", &corrected).exits(0).says("added 1 document; 1 replaced");
    add_with(&workspace, &["--replace"], "Klucz.xlsx", &corrected).exits(0).says("1 already stored");
    // `check` also proves that the file of each document is still there.
    assert_eq!(first_answer(&workspace), "B");
    let mut replaced = workspace.table("documents");
    replaced.retain(|document| document["name"] == "klucz.csv");
    assert_eq!(column(&replaced, "status"), json!(["superseded", "superseded"]));
    assert!(workspace.problems("superseded").is_empty());

    workspace.add("klucz.csv", key(2099, "1,A").as_bytes()).says("--replace brings it back");
    assert_eq!(first_answer(&workspace), "B");
    add_with(&workspace, &["--replace"], "klucz.csv", key(2099, "1,A")).exits(0).says("replaces Klucz.xlsx");
    assert_eq!(first_answer(&workspace), "A");
}

#[test]
fn neither_a_broken_copy_nor_another_years_key_replaces_a_good_one() {
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS)]);
    workspace.add("klucz.csv", key(2099, "1,B").as_bytes());
    for (flags, name, text, cause) in [
        (&["--replace"][..], "klucz.csv", key(2099, "2,A"), "it is not added: a typed sheet or key, but line 4"),
        (
            &["--replace"],
            "klucz.csv",
            key(2098, "1,A"),
            "the stored klucz.csv is the key of 2099-notarialna, and this one is the key of 2098-notarialna; to replace it",
        ),
        (&["--replace"], "inny.csv", key(2099, "1,A"), "no stored document has its name"),
        (&["--in-place-of", "brak.pdf"], "klucz.csv", key(2099, "1,A"), "is called `brak.pdf`"),
    ] {
        add_with(&workspace, flags, name, text).exits(1).says(cause);
    }
    assert_eq!((first_answer(&workspace), workspace.table("documents").len()), (json!("B"), 2));
}

#[test]
fn a_typed_key_takes_the_place_of_a_file_that_cannot_be_read_and_the_release_is_rebuilt_alike() {
    let workspace =
        Workspace::built(&[papers::sheet(&QUESTIONS), b"%PDF-1.4 cut".to_vec(), papers::code("2099-06-01")]);
    add_with(&workspace, &["--in-place-of", "document-2"], "klucz.csv", key(2099, "1,B")).exits(1).says("withdraw");
    add_with(&workspace, &["--in-place-of", "document-1"], "klucz.csv", key(2099, "1,B")).exits(0);
    assert_eq!(first_answer(&workspace), "B");

    let version = |run: Run| run.stdout.split(':').next().unwrap().to_owned();
    let released = version(export(&workspace, "release", "--format hf --with-sources"));
    let copy = Workspace::new();
    copy.ok(&["add", workspace.path("release/sources").to_str().unwrap()]);
    copy.ok(&["fetch", "--lock", workspace.path("release/manifest.jsonl").to_str().unwrap()]);
    assert_eq!(version(export(&copy, "release", "--format hf")), released);
}

#[test]
fn an_unreadable_namesake_among_others_stays_until_it_is_named() {
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS)]);
    workspace.add("klucz.csv", key(2098, "2,A").as_bytes());
    workspace.add("klucz.csv", key(2099, "1,A").as_bytes());
    let replace = || add_with(&workspace, &["--replace"], "klucz.csv", key(2099, "1,B")).exits(0);
    replace().says("1 replaced").says("cannot be read, and stays");
    let again = replace().says("cannot be read, and stays");
    workspace.run(&["check"]).exits(1).prints("repeats the number 2");

    let hash = &again.stderr.split_once("--in-place-of ").unwrap().1[..8];
    add_with(&workspace, &["--in-place-of", hash], "klucz.csv", key(2099, "1,B")).exits(0).says("1 replaced");
    assert_eq!(first_answer(&workspace), "B");
}

#[test]
fn a_file_that_took_another_papers_place_says_so_and_it_can_be_undone() {
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS)]);
    let printed = papers::key(&[["1.", "C", "art. 1 k.c."], ["2.", "A", "art. 2 k.c."], ["3.", "C", "art. 2 k.c."]]);
    workspace.add("key.pdf", &printed);
    let other_exam = "komornicza 26.09.2099\nnr,pytanie,a,b,c,odpowiedź,podstawa\n1,Co?,x,y,z,A,art. 1 k.c.";
    let in_place_of = |name| add_with(&workspace, &["--in-place-of", name], "k.csv", other_exam);
    in_place_of("key.pdf").exits(0).says("is the key of 2099-notarialna, and this file is not");
    in_place_of("key.pdf").exits(0).says("1 already stored");
    in_place_of("typo.pdf").exits(1).says("is called `typo.pdf`");

    workspace.add("key.pdf", &printed).says("--replace brings it back");
    add_with(&workspace, &["--replace"], "key.pdf", &printed).exits(0).says("key.pdf is in use again");
    assert_eq!(first_answer(&workspace), "C");
    assert_eq!(workspace.row("documents", "name", "k.csv")["status"], "used");

    // Corrected copies of the same paper go out of use again, whatever their names.
    add_with(&workspace, &["--in-place-of", "key.pdf"], "a.csv", key(2099, "1,A")).exits(0);
    add_with(&workspace, &["--in-place-of", "a.csv"], "b.csv", key(2099, "1,B")).exits(0);
    add_with(&workspace, &["--replace"], "key.pdf", &printed).exits(0).says("replaces b.csv");
    assert_eq!(first_answer(&workspace), "C");
}

#[test]
fn own_questions_are_replaced_without_a_warning() {
    let workspace = Workspace::with_exam();
    add_with(&workspace, &["--format", "own"], "nasze.csv", "bez nagłówka").exits(0);
    let corrected = "Pytanie;Podstawa prawna\nCo je smok?;art. 2 k.c.";
    add_with(&workspace, &["--format", "own", "--replace"], "nasze.csv", corrected).exits(0).says("1 replaced");
    assert!(!workspace.ok(&["check"]).stdout.contains("nasze.csv"));
    assert_eq!(workspace.table("own_questions").len(), 1);
}
