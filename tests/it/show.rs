use serde_json::json;

use crate::support::papers::{self, INDEXED_TEXT};
use crate::support::{Workspace, column};

#[test]
fn show_gives_the_wording_its_source_and_how_sure_it_is() {
    let workspace = Workspace::with_exam();
    workspace
        .ok(&["show", "art.", "1¹", "§", "1", "kc", "--on", "1 stycznia 2100"])
        .prints("art. 1^1 § 1, Kodeks cywilny (DU/1964/93), on 2100-01-01")
        .prints(INDEXED_TEXT)
        .prints("document-2, page 1")
        .prints("Wording: nearest");
    workspace.ok(&["show", "art. 5 DU/1964/93", "--on", "2100-01-01"]).prints("not in force: repealed");
    assert_eq!(workspace.ok(&["show", "art. 1^1 § 1 i 2 k.c.", "--json"]).json().len(), 2);
}

#[test]
fn the_history_is_a_word_diff() {
    let workspace = Workspace::with_exam();
    workspace.add("same.pdf", &papers::code("2099-09-01"));
    workspace.add("later.pdf", &papers::code_with("2100-06-01", "Zbycie smoka wymaga formy notarialnej."));
    let history = workspace
        .ok(&["show", "art. 1^1 § 1 k.c.", "--history"])
        .prints("formy [-pisemnej.-] {+notarialnej.+}")
        .prints("same.pdf");
    assert_eq!(history.stdout.matches("\nWording ").count(), 2);
    let listed = workspace.ok(&["show", "art. 1^1 § 1 k.c.", "--history", "--json"]).json().remove(0);
    assert_eq!(
        column(listed["history"].as_array().unwrap(), "text"),
        json!([INDEXED_TEXT, "Zbycie smoka wymaga formy notarialnej."])
    );
}

#[test]
fn what_does_not_exist_gets_the_nearest_that_do() {
    let workspace = Workspace::with_exam();
    let suggestions = |citation| workspace.show(citation, "2099-06-01")["suggestions"].clone();
    assert_eq!(suggestions("art. 11 § 2 k.c."), json!(["art. 1^1 § 2", "art. 11"]));
    assert_eq!(suggestions("art. 1^1 § 3 k.c."), json!(["art. 11", "art. 1^1 § 2", "art. 1^1 § 1", "art. 1^1"]));
    workspace.run(&["show", "art. 2a k.c."]).exits(1).says("the nearest are: art. 2, art. 3");
    workspace.run(&["show", "art. 1 k.k."]).exits(1).says("no print of Kodeks karny (DU/1997/553)");
    workspace.run(&["show", "art. 1"]).exits(1).says("names no known act");
}
