//! Statutes as the HTML of the Sejm's ELI API.

use serde_json::json;

use crate::statute_layouts::{built_cleanly, identity, outline};
use crate::support::{Workspace, column};

/// A page with the kind, date and title of its act, and a heading and a body for each part.
fn page([kind, date, title]: [&str; 3], parts: &[(&str, &str)]) -> Vec<u8> {
    let part = |(heading, body): &(&str, &str)| {
        format!(
            r#"<section><div class="part"><h2 class="part">{heading}</h2><div class="block">{body}</div></div></section>"#
        )
    };
    let parts: String = parts.iter().map(part).collect();
    format!(
        r#"<!DOCTYPE HTML><html><body><h1><span class="head-type">{kind}</span><span class="head-date">z dnia {date}&nbsp;r.</span>
        <span class="head-title">{title}</span></h1><div class="parts">{parts}</div></body></html>"#
    )
    .into_bytes()
}

fn civil_code(blocks: &[String]) -> Vec<u8> {
    let annex = unit("pass", "1.", &[text("Wykaz smoków.")]);
    let title = format!("Kodeks cywilny {}", footnote(1, "Ustawa wdraża dyrektywę."));
    page(["Ustawa", "23 kwietnia 1964", &title], &[("Treść ustawy", &blocks.concat()), ("Załącznik nr 1", &annex)])
}

fn unit(kind: &str, label: &str, blocks: &[String]) -> String {
    let blocks = blocks.concat();
    format!(
        r#"<div class="unit unit_{kind} pro-text"><h3><B>{label}</B></h3><div class="unit-inner">{blocks}</div></div>"#
    )
}

fn leaf(kind: &str, label: &str, words: &str) -> String {
    unit(kind, label, &[text(words)])
}

fn text(words: &str) -> String {
    format!("<div data-template=\"xText\">{words}\n </div>")
}

fn dashes(items: &[String]) -> String {
    let item = |blocks| format!("<li><DIV>&nbsp;-&nbsp;</DIV><DIV><div>{blocks}</div></DIV></li>");
    format!(r#"<ul data-template="xEnum" CLASS="enum">{}</ul>"#, items.iter().map(item).collect::<String>())
}

fn quoted(wording: &str, trailer: char) -> String {
    format!(
        r#"<DIV CLASS="cite-box"><DIV class="qmark-opn">„&nbsp;</DIV><DIV class="cite-body">{wording}</DIV>
        <DIV class="qmark-cls">&nbsp;”</DIV><DIV class="trailer">&nbsp;{trailer}</DIV></DIV>"#
    )
}

fn footnote(number: u8, words: &str) -> String {
    format!(r#"<A class="gloss-link tooltip"><sup>{number})</sup><span class="tooltip-text">{words}</span></A>"#)
}

#[test]
fn units_nest_under_their_headings_and_the_annex_stays_out() {
    let letter = unit("lett", "a)", &[text("siarką:"), dashes(&[text("mieloną,"), text("w bryłach,")])]);
    let offence = [
        text("Kto:"),
        leaf("pint", "1)", "budzi smoka z art. 2<SUP>1</SUP>lub art. 3-5,"),
        unit("pint", "2)", &[text("karmi go:"), letter, text("podlega karze nagany.")]),
    ];
    let articles = [
        unit("arti", "Art.&nbsp;1.", &[unit("para", "§&nbsp;1.", &offence)]),
        text("<B>Gryfy</B>"),
        leaf(
            "arti",
            "Art. 1<SUP>1</SUP><SUP>a</SUP>.",
            &format!("Gryf{} - to <I>ptak </I>.", footnote(2, "Zob. atlas.")),
        ),
    ];
    let workspace = built_cleanly(civil_code(&[
        text("W trosce o smoki:"),
        unit("chpt", "<P>Rozdział I</P><P>Smoki</P>", &articles),
    ]));

    assert_eq!(identity(&workspace), json!(["DU/1964/93", "original", "1964-04-23", "1964-04-23"]));
    let rows = workspace.table("provisions");
    assert_eq!(
        rows[0]["full_text"],
        "§ 1. Kto:\n1) budzi smoka z art. 2^1 lub art. 3–5,\n2) karmi go:\na) siarką:\n– mieloną,\n– w bryłach,\npodlega karze nagany."
    );
    assert_eq!(rows[1]["closing"], "podlega karze nagany.");
    assert_eq!(outline(&workspace)[6..], ["art. 1 § 1 pkt 2 lit. a tiret 2: w bryłach,", "art. 1^1a: Gryf – to ptak."]);
    assert_eq!(column(&rows[6..], "place"), json!(["Rozdział I Smoki", "Rozdział I Smoki / Gryfy"]));
}

#[test]
fn quoted_wording_stays_whole_in_the_unit_that_quotes_it() {
    let points = [text("Smok je:"), leaf("pint", "1)", "siarkę,"), leaf("pint", "2)", "smołę.")];
    let wording = unit("arti", "Art. 5<SUP>1</SUP>. ", &[unit("para", "§ 1.", &points)]);
    let double_tirets = dashes(&[text("- dodaje się lit. c:") + &quoted(&leaf("lett", "c)", "sianem;"), '.')]);
    let commands = [
        text("W ustawie o smokach:"),
        unit("pint", "1)", &[text("art. 5<SUP>1</SUP> otrzymuje brzmienie:"), quoted(&wording, ';')]),
        unit("pint", "2)", &[text("w art. 6:"), dashes(&[text("w pkt 3:") + &double_tirets])]),
    ];
    assert_eq!(
        outline(&built_cleanly(civil_code(&[unit("arti", "Art. 1.", &commands)])))[1..],
        [
            "art. 1 pkt 1: art. 5^1 otrzymuje brzmienie: „Art. 5^1. § 1. Smok je: 1) siarkę, 2) smołę.”;",
            "art. 1 pkt 2: w art. 6:",
            "art. 1 pkt 2 tiret 1: w pkt 3:",
            "art. 1 pkt 2 tiret 1 podtiret 1: dodaje się lit. c: „c) sianem;”."
        ]
    );
}

#[test]
fn a_consolidated_text_has_its_cut_off_and_its_footnotes_date_its_wordings() {
    let ends = footnote(2, "W tym brzmieniu obowiązuje do wejścia w życie zmiany, o której mowa w odnośniku 3.");
    let starts = footnote(3, "W brzmieniu ustalonym przez ustawę, która wejdzie w życie z dniem 1 lipca 2099&nbsp;r.");
    let added = footnote(4, "Dodany przez art. 2 ustawy, o której mowa w odnośniku 3.");
    let act = [
        leaf("arti", &format!("Art. 1{ends}."), "Smok jest gadem."),
        leaf("arti", &format!("Art. 1.{starts}"), "Smok jest ptakiem."),
        unit(
            "arti",
            "Art. 2.",
            &[leaf("para", "§ 1.", "Gryf lata."), leaf("para", &format!("§ 2{added}."), "Gryf śpi.")],
        ),
        unit("chpt", "<P>Rozdział II</P><P>(zawierający art. 3-4 - uchylony)</P>", &[]),
    ];
    let announcement = leaf("pass", "1.", "Uwzględnia się zmiany z przepisów ogłoszonych przed dniem 2 maja 2099 r.")
        + &leaf("arti", "Art. 9.", "Ustawa zmieniająca wchodzi w życie.");
    let workspace = built_cleanly(page(
        ["Obwieszczenie", "9 maja 2099", "w sprawie ogłoszenia jednolitego tekstu ustawy - Kodeks cywilny"],
        &[
            ("Treść obwieszczenia", &announcement),
            ("Załącznik - Tekst jednolity ustawy z dnia 23 kwietnia 1964 r. Kodeks cywilny", &act.concat()),
        ],
    ));

    assert_eq!(identity(&workspace), json!(["DU/1964/93", "consolidated", "2099-05-09", "2099-05-02"]));
    let texts_on = |day| ["art. 1 k.c.", "art. 2 k.c."].map(|unit| workspace.show(unit, day)["text"].take());
    assert_eq!(texts_on("2099-06-30"), ["Smok jest gadem.", "§ 1. Gryf lata."]);
    assert_eq!(texts_on("2099-07-01"), ["Smok jest ptakiem.", "§ 1. Gryf lata.\n§ 2. Gryf śpi."]);
    assert_eq!(outline(&workspace).last().unwrap(), "art. 4: repealed");
}

#[test]
fn a_misprinted_number_is_mended_where_only_one_fits_and_an_unreadable_one_is_reported() {
    let labels = ["Art. 1.", "Art. 4.", "Art. 3.", "Art. 4.", "Art. l5."];
    let workspace = Workspace::built(&[civil_code(&labels.map(|label| leaf("arti", label, "Smok lata.")))]);
    assert_eq!(column(&workspace.table("provisions"), "unit"), json!(["art. 1", "art. 2", "art. 3", "art. 4"]));
    assert_eq!(column(&workspace.problems("numbering"), "record"), json!(["art. 2"]));
    assert_eq!(column(&workspace.problems("stray_text"), "record"), json!(["art. 4"]));
}

#[test]
fn a_page_that_is_cut_short_or_nested_too_deep_is_refused() {
    let whole = civil_code(&[leaf("arti", "Art. 1.", "Smok lata.")]);
    let cut_short = whole[..whole.len() - 20].to_vec();
    let too_deep = civil_code(&[r#"<div class="unit unit_chpt"></i>"#.repeat(1000)]);
    for (document, fault) in [(cut_short, "cut short"), (too_deep, "nested over")] {
        let workspace = Workspace::new();
        workspace.add("text.html", &document);
        workspace.run(&["build"]).says(fault);
        assert_eq!(column(&workspace.table("problems"), "code"), json!(["unreadable"]));
    }
}
