//! Real statutes in each form, from the folder that `APLIKANT_TESTDATA` names.

use serde_json::{Value, json};

use crate::real_data::{data, text};
use crate::support::{Workspace, column};

fn built(paths: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for path in paths {
        workspace.ok(&["add", data(path).to_str().unwrap()]);
    }
    workspace.ok(&["build"]);
    workspace
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn an_act_has_the_same_provisions_as_pdf_and_as_html() {
    let [pdf, html] = ["pdf", "text.html"].map(|form| {
        let rows = built(&[&format!("history/official/DU_2018_1000.{form}")]).table("provisions");
        let content = |row: &Value| json!(["unit", "place", "status", "text", "closing"].map(|name| &row[name]));
        rows.iter().map(content).collect::<Vec<_>>()
    });
    assert_eq!((pdf.len(), html.len()), (646, 646));
    for (from_pdf, from_html) in pdf.iter().zip(&html) {
        assert_eq!(from_pdf, from_html);
    }
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn each_command_of_an_amending_act_has_its_quotations_whole() {
    let rows = built(&["history/official", "recorded/eli/DU_2023_1963.text.html"]).table("provisions");
    let commands =
        rows.iter().filter(|row| ["brzmienie:", "w brzmieniu:"].iter().any(|it| text(&row["text"]).contains(it)));
    let mut count = 0;
    for row in commands {
        let words = text(&row["text"]);
        let is_whole = words.matches('„').count() == words.matches('”').count() && words.contains(": „");
        assert!(is_whole && !words.contains('\n'), "{row}");
        count += 1;
    }
    assert!(count > 300, "{count}");
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn older_and_other_layouts_are_read_without_an_error() {
    let workspace = built(&["history/prints"]);
    let errors: Vec<Value> = workspace.table("problems").into_iter().filter(|row| row["severity"] == "error").collect();
    assert_eq!(column(&errors, "message"), json!([]));
    let petty_offences = workspace.row("act_versions", "act", "DU/1971/114");
    assert_eq!([&petty_offences["layout"], &petty_offences["as_of"]], ["consolidated", "2019-04-02"]);

    for (citation, day, opening) in [
        ("art. 237^2 k.p.", "2019-04-26", "Minister Edukacji Narodowej jest obowiązany"),
        ("art. 138b § 2 k.w.", "2019-04-02", "Jeżeli orzeczenie sądu"),
        ("art. 298 pkt 6f o.p.", "2025-01-01", "Prezesowi Urzędu Ochrony Konkurencji"),
        ("art. 62 ust. 2 pr. przeds.", "2025-12-31", "Przepisów art. 48, art. 49, art. 51"),
        ("art. 62 ust. 2 pr. przeds.", "2026-01-01", "Przepisów art. 47–49, art. 51"),
        ("art. 6 ust. 1 lit. f RODO", "2024-09-28", "przetwarzanie jest niezbędne do celów wynikających z prawnie"),
    ] {
        let shown = workspace.show(citation, day);
        assert!(text(&shown["text"]).starts_with(opening), "{citation} on {day}: {shown}");
    }
    let without_second_sentence = workspace.show("art. 119x § 5 o.p.", "2025-01-01");
    assert_eq!(without_second_sentence["text"], "Ze spotkania uzgodnieniowego sporządza się protokół.");
    let is_article_of_gdpr = |row: &&Value| row["act"] == "EU/2016/679" && text(&row["unit"]).matches(' ').count() == 1;
    assert_eq!(workspace.table("provisions").iter().filter(is_article_of_gdpr).count(), 99);
}
