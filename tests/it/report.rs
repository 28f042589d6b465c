//! The report's files. `opt_in/browser.rs` drives its pages.

use crate::support::Workspace;
use crate::support::papers::{self, FIRST, SECOND};

#[test]
fn a_report_refuses_stale_scores_and_leaves_other_files_alone() {
    let workspace = Workspace::with_exam();
    workspace.run(&["report"]).exits(1).says("run `aplikant score` first");
    workspace.score(&[("a", FIRST, "B"), ("b", FIRST, "B"), ("b", SECOND, "A")]);
    let (notes, site) = (workspace.write("site/notes.txt", "mine"), workspace.path("site").display().to_string());
    workspace.ok(&["report", "--out", &site]).prints("index.html");
    let (first_page, second_item) =
        (workspace.path("site/index.html"), workspace.path(&format!("site/items/{SECOND}.html")));
    let before = std::fs::read(&first_page).unwrap();
    workspace.ok(&["report", "--out", &site]);
    assert!(second_item.exists() && before == std::fs::read(&first_page).unwrap());

    workspace.ok(&["score", "--common"]);
    workspace.ok(&["eval", "--model", "baseline/random"]);
    workspace.ok(&["report", "--out", &site]).says("some replies came after the scores");
    assert!(!second_item.exists() && std::path::Path::new(&notes).exists());
    workspace.write("other/index.html", "mine");
    workspace
        .run(&["report", "--out", workspace.path("other").to_str().unwrap()])
        .exits(1)
        .says("has its own index.html");
    workspace.add("later.pdf", &papers::code_with("2100-06-01", "Zbycie smoka jest zakazane."));
    workspace.run(&["report"]).exits(1).says("the scores are stale");
}
