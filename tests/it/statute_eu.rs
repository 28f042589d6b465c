//! EU law from EUR-Lex, as PDF and as XHTML.

use serde_json::json;

use crate::statute_layouts::{built_cleanly, identity, outline};
use crate::support::pdf::Pdf;
use crate::support::{Workspace, column};

const KIND: &str = "ROZPORZĄDZENIE PARLAMENTU EUROPEJSKIEGO I RADY (UE) 2016/679";
const CONSOLIDATED_HEAD: &str = "02016R0679 — PL — 04.05.2099 — 000.001";
/// What the made-up regulation says in each of its forms.
const REGULATION: [&str; 7] = [
    "art. 1: in_force",
    "art. 1 ust. 1: Smoka karmi się zgodnie z dyrektywą: Akapit pierwszy nie dotyczy: a) gryfów.",
    "art. 1 ust. 1 lit. a: siarką: (i) mieloną;",
    "art. 1 ust. 1 lit. b: smołą.",
    "art. 1 ust. 2: Smok śpi.",
    "art. 2: Stosuje się definicje:",
    "art. 2 pkt 1: „smok” oznacza gada.",
];

fn xhtml(body: &str) -> Vec<u8> {
    format!(r#"<?xml version="1.0"?><html><head><script src="a.js"/><title/></head><body>{body}</body></html>"#)
        .into_bytes()
}

fn journal_head(day: &str) -> String {
    format!(
        r#"<table><tr><td><p class="oj-hd-date">{day}</p></td><td><p class="oj-hd-lg">PL</p></td>
        <td><p class="oj-hd-ti">Dziennik Urzędowy Unii Europejskiej</p></td></tr></table>"#
    )
}

#[track_caller]
fn assert_is_the_regulation(workspace: &Workspace, layout: &str) {
    assert_eq!(identity(workspace), json!(["EU/2016/679", layout, "2099-05-04", "2099-05-04"]));
    assert_eq!(outline(workspace), REGULATION);
    assert_eq!(workspace.row("provisions", "unit", "art. 1")["place"], "ROZDZIAŁ I Smoki / Karmienie");
    assert_eq!(workspace.row("provisions", "unit", "art. 2")["place"], "ROZDZIAŁ I Smoki");
}

#[test]
fn a_consolidated_pdf_is_read_and_cited_by_its_nickname() {
    let head = format!("{CONSOLIDATED_HEAD} — #");
    let print = Pdf::new(107.0, 390.0, 9.5, &[(325.0, 57.0, &head)])
        .centred(KIND)
        .centred("z dnia 27 kwietnia 2016 r.")
        .centred("w sprawie smoków")
        .centred("(Tekst mający znaczenie dla EOG)")
        .centred("ROZDZIAŁ I")
        .centred("Smoki")
        .centred("Artykuł 1")
        .centred("Karmienie")
        .flush("1. Smoka karmi się zgodnie z dy\u{ad}|")
        .footnotes("({1}) Dyrektywa o karmie.")
        .page()
        .at(74.0, 84.0, 9.5, "▼B")
        .flush("rektywą ({1}):")
        .item(0, "a)", "siarką:")
        .item(1, "(i)", "mieloną;")
        .item(0, "b)", "►C1 smołą. ◄")
        .flush("Akapit pierwszy nie dotyczy:")
        .item(0, "a)", "gryfów.")
        .flush("2. Smok śpi.")
        .centred("Artykuł 2")
        .flush("Stosuje się definicje:")
        .item(0, "1)", "„smok” oznacza gada.")
        .flush("Niniejsze rozporządzenie wiąże w całości i jest stosowane.");
    let workspace = built_cleanly(print.bytes());
    assert_is_the_regulation(&workspace, "consolidated");
    for act in ["RODO", "rozporządzenia (UE) 2016/679"] {
        assert_eq!(workspace.show(&format!("art. 1 ust. 1 lit. b {act}"), "2099-05-04")["text"], "smołą.");
    }
}

#[test]
fn the_journals_xhtml_sets_lists_as_tables() {
    let item = |label, words: &str| format!("<table><col/><tr><td><p>{label}</p></td><td>{words}</td></tr></table>");
    let body = [
        &journal_head("4.5.2099"),
        &format!(r#"<p class="oj-doc-ti">{KIND}</p><p>z dnia 27 kwietnia 2016 r.</p><p>w sprawie smoków</p>"#),
        "<p>PARLAMENT EUROPEJSKI I RADA,</p>",
        &item("(1)", "<p>Smoki trzeba karmić.</p>"),
        r#"<p class="oj-ti-section-1">ROZDZIAŁ I</p><p class="oj-ti-section-2">Smoki</p>"#,
        r#"<div class="eli-subdivision" id="art_1"><p class="oj-ti-art">Artykuł&#160;1</p><p class="oj-sti-art">Karmienie</p>"#,
        r#"<p>1.&#160;&#160;Smoka karmi się zgodnie z dyrektywą <a>(<span class="oj-super">1</span>)</a>:</p>"#,
        &item("a)", &format!("<p>siarką:</p>{}", item("(i)", "<p>mieloną;</p>"))),
        &item("b)", "<p>smołą.</p>"),
        "<p>Akapit pierwszy nie dotyczy:</p>",
        &item("a)", "<p>gryfów.</p>"),
        r#"<p>2. Smok śpi.</p></div><p class="oj-ti-art">Artykuł 2</p><p>Stosuje się definicje:</p>"#,
        &item("1)", "<p>„smok” oznacza gada.</p>"),
        r#"<p>Sporządzono w Brukseli.</p><p class="oj-note">(1) Dyrektywa o karmie.</p>"#,
    ];
    assert_is_the_regulation(&built_cleanly(xhtml(&body.concat())), "original");
}

#[test]
fn a_consolidated_xhtml_sets_lists_as_grids_and_marks_its_amendments() {
    let item = |label, words: &str| {
        format!(
            r#"<div><div class="grid-list-column-1"><span>{label} </span></div><div class="grid-list-column-2">{words}</div></div>"#
        )
    };
    let body = [
        &format!(r#"<p class="reference">{CONSOLIDATED_HEAD}</p><p>►B</p><p>{KIND}</p>"#),
        "<p>z dnia 27 kwietnia 2016 r.</p><p>w sprawie smoków</p><p>(Dz.U. L 1 z 5.5.2016, s. 1)</p>",
        r#"<p>ROZDZIAŁ I</p><p>Smoki</p><p class="title-article-norm">Artykuł 1</p><p>Karmienie</p>"#,
        r#"<div class="norm"><span class="no-parag">1.  </span><div><p>Smoka karmi się zgodnie z dyrektywą:</p>"#,
        &item("a)", &format!("<p>siarką:</p>{}", item("(i)", "<p>mieloną;</p>"))),
        &item("b)", "<p><a>►C1</a> smołą. <span> ◄ </span></p>"),
        r#"</div></div><p class="modref">▼M1</p><p>Akapit pierwszy nie dotyczy:</p>"#,
        &item("a)", "<p>gryfów.</p>"),
        r#"<div class="norm"><span class="no-parag">2.</span>Smok śpi.</div><p class="modref">▼M1 —————</p>"#,
        r#"<p class="title-article-norm">Artykuł 2</p><p>Stosuje się definicje:</p>"#,
        &item("1)", "<p>„smok” oznacza gada.</p>"),
        "<p>ZAŁĄCZNIK I</p><p>1. Wykaz smoków.</p>",
    ];
    assert_is_the_regulation(&built_cleanly(xhtml(&body.concat())), "consolidated");
}

fn treaty(title: &str) -> Vec<u8> {
    let articles = r#"<p>CZĘŚĆ PIERWSZA</p><p>ZASADY</p><p class="ti-art">Artykuł 1</p><p>(dawny artykuł 3 TWE)</p>
        <p>Unia chroni:</p><table><tr><td><p>—</p></td><td><p>smoki.</p></td></tr></table>
        <p>PROTOKÓŁ (NR 1)</p><p class="ti-art">Artykuł 1</p><p>Gryfy też.</p>"#;
    xhtml(&format!("{}<p>{title}</p>{articles}", journal_head("7.6.2099")))
}

#[test]
fn a_treaty_is_known_by_its_title_and_ends_before_its_protocols() {
    for (title, abbreviation, id) in [
        ("WERSJA SKONSOLIDOWANA TRAKTATU O FUNKCJONOWANIU UNII EUROPEJSKIEJ", "TFUE", "EU/TFUE"),
        ("TRAKTAT O UNII EUROPEJSKIEJ (WERSJA SKONSOLIDOWANA)", "TUE", "EU/TUE"),
    ] {
        let workspace = built_cleanly(treaty(title));
        assert_eq!(identity(&workspace), json!([id, "consolidated", "2099-06-07", "2099-06-07"]));
        assert_eq!(workspace.show(&format!("art. 1 {abbreviation}"), "2099-06-07")["text"], "Unia chroni:\n– smoki.");
    }
}

#[test]
fn an_act_in_another_language_is_refused() {
    let workspace = Workspace::new();
    workspace.add("act.xhtml", &treaty("TREATY ON EUROPEAN UNION"));
    workspace.run(&["build"]).says("no Polish title");
    assert_eq!(column(&workspace.table("problems"), "code"), json!(["unknown_document"]));
}

#[test]
fn an_article_whose_words_read_as_a_title_is_reported() {
    let articles = r#"<p class="ti-art">Artykuł 1</p><p>Smok lata</p><p class="ti-art">Artykuł 2</p><p>Gryf śpi.</p>"#;
    let body = format!("{}<p>TRAKTAT O UNII EUROPEJSKIEJ</p>{articles}", journal_head("7.6.2099"));
    let workspace = Workspace::built(&[xhtml(&body)]);
    assert_eq!(outline(&workspace), ["art. 1: repealed", "art. 2: Gryf śpi."]);
    assert_eq!(column(&workspace.table("problems"), "code"), json!(["stray_text"]));
}
