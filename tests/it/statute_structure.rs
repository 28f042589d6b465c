use serde_json::{Value, json};

use crate::support::papers::civil_code;
use crate::support::pdf::Pdf;
use crate::support::{Workspace, column};

/// Builds a print that must raise no problem.
fn provisions(print: Pdf) -> Vec<Value> {
    let workspace = Workspace::built(&[print.bytes()]);
    assert_eq!(workspace.table("problems"), [] as [Value; 0]);
    workspace.table("provisions")
}

/// A line for each provision: its unit, and its own words or else its status.
fn outline(print: Pdf) -> Vec<String> {
    let line = |row: &Value| {
        format!("{}: {}", row["unit"].as_str().unwrap(), row["text"].as_str().or(row["status"].as_str()).unwrap())
    };
    provisions(print).iter().map(line).collect()
}

fn code() -> Pdf {
    civil_code("2099-06-01")
}

#[test]
fn units_nest_down_to_tirets_and_closing_words_go_to_their_list() {
    let print = code()
        .indented("Art. 1. § 1. Kto w porze|nocnej:")
        .item(0, "1)", "karmi smoka:")
        .item(1, "a)", "siarką:")
        .item(2, "–", "mieloną,")
        .item(2, "–", "w bryłach,")
        .item(1, "b)", "smołą")
        .indented("– bez zezwolenia,")
        .item(0, "1{1})", "budzi go w rozumieniu ustawy|– Prawo snu,")
        .flush("– podlega karze.")
        .indented("§ 1{1a}. Kto:")
        .item(0, "1)", "ucieka,")
        .indented("podlega karze nagany.");
    let rows = provisions(print);
    let units =
        ["", " § 1", " § 1 pkt 1", " § 1 pkt 1 lit. a", " § 1 pkt 1 lit. a tiret 1", " § 1 pkt 1 lit. a tiret 2"];
    assert_eq!(column(&rows[..6], "unit"), json!(units.map(|unit| format!("art. 1{unit}"))));
    assert_eq!(rows[1]["text"], "Kto w porze nocnej: – podlega karze.");
    assert_eq!(
        rows[1]["full_text"],
        "Kto w porze nocnej:\n1) karmi smoka:\na) siarką:\n– mieloną,\n– w bryłach,\nb) smołą\n– bez zezwolenia,\n\
         1^1) budzi go w rozumieniu ustawy – Prawo snu,\n– podlega karze."
    );
    assert_eq!(column(&rows[6..], "closing"), json!([null, null, "podlega karze nagany.", null]));
    assert_eq!((&rows[2]["closing"], &rows[8]["unit"]), (&json!("– bez zezwolenia,"), &json!("art. 1 § 1^1a")));
}

#[test]
fn a_reference_at_the_start_of_a_line_is_no_label() {
    let print = code()
        .indented(
            "Art. 1. § 1. Stosuje się art. 5|§ 2. Przepis ten wiąże (Dz. U. poz. 1 i|2) smoki.|Art. 7 § 1 stosuje się.",
        )
        .indented("§ 2. Stosuje się ust.|3. Sąd orzeka.");
    assert_eq!(
        outline(print)[1..],
        [
            "art. 1 § 1: Stosuje się art. 5 § 2. Przepis ten wiąże (Dz. U. poz. 1 i 2) smoki. Art. 7 § 1 stosuje się.",
            "art. 1 § 2: Stosuje się ust. 3. Sąd orzeka."
        ]
    );
}

#[test]
fn furniture_and_hyphens_stay_out_of_the_text() {
    let print = code()
        .indented("Art. 1.{1)} Cel społeczno-|-gospodarczy i czynności operacyjno-|rozpoznawcze z art. 23{12)} prze-|")
        .footnotes("{1)} Pierwszy przypis.|{2)} Drugi przypis obejmuje:")
        .page()
        .flush("dawniają się według art. 4–|6 od dnia ogłoszenia3).")
        .footnotes("1) dalszy ciąg przypisu.|{3)} Trzeci przypis.");
    assert_eq!(
        outline(print),
        [
            "art. 1: Cel społeczno-gospodarczy i czynności operacyjno-rozpoznawcze z art. 23^1 przedawniają się według art. 4–6 od dnia ogłoszenia."
        ]
    );
}

#[test]
fn headings_are_a_place_and_repealed_runs_get_rows() {
    let print = code()
        .centred("KSIĘGA PIERWSZA")
        .centred("CZĘŚĆ OGÓLNA")
        .centred("Rozdział 1")
        .centred("Smoki")
        .indented("Art. 1. Smok jest|gadem.")
        .indented("Art. 2–3. (pominięte)")
        .centred("Rozdział 2")
        .flush("(zawierający art. 4–5{1} – uchylony)")
        .centred("Rozdział 3 (uchylony)")
        .centred("Rozdział 4")
        .centred("Gryfy")
        .indented("Art. 9. (utracił moc)")
        .centred("Gryfy górskie")
        .indented("Art. 9zza. Gryf lata.");
    let rows = provisions(print);
    assert_eq!(column(&rows, "article"), json!(["1", "2", "3", "4", "5", "5^1", "9", "9zza"]));
    assert_eq!(column(&rows[..4], "status"), json!(["in_force", "omitted", "omitted", "repealed"]));
    assert_eq!((&rows[0]["text"], &rows[6]["status"]), (&json!("Smok jest gadem."), &json!("repealed")));
    assert_eq!(rows[7]["place"], "KSIĘGA PIERWSZA CZĘŚĆ OGÓLNA / Rozdział 4 Gryfy / Gryfy górskie");
}

#[test]
fn quoted_articles_and_annexes_are_not_the_acts_own() {
    let print = Pdf::consolidated("1 czerwca 2099", "23 kwietnia 1964", "Kodeks cywilny")
        .indented("Art. 1. W ustawie o gryfach dodaje się|przepisy w brzmieniu:")
        .indented("„Art. 7. 1. Gryf lata.")
        .indented("Art. 8. Gryf śpi.”.")
        .indented("Art. 1{[1]}. Stosuje się art. 1{[1]}.")
        .page()
        .at(400.0, 85.0, 8.0, "Załączniki do ustawy")
        .indented("Art. 1. Wzór [wpisać imię].");
    assert_eq!(
        outline(print),
        [
            "art. 1: W ustawie o gryfach dodaje się przepisy w brzmieniu: „Art. 7. 1. Gryf lata. Art. 8. Gryf śpi.”.",
            "art. 1^1: Stosuje się art. 1^1."
        ]
    );
}

#[test]
fn a_first_paragraph_that_lost_its_label_can_be_cited_either_way() {
    let print = code().indented("Art. 1. Smok może|być:").item(0, "1)", "zielony.").indented("§ 2. (uchylony)");
    let workspace = Workspace::built(&[print.bytes()]);
    assert_eq!(workspace.show("art. 1 § 1 k.c.", "2099-06-01")["text"], "Smok może być:\n1) zielony.");
    for citation in ["art. 1 pkt 1 k.c.", "art. 1 § 1 pkt 1 k.c."] {
        assert_eq!(workspace.show(citation, "2099-06-01")["text"], "zielony.");
    }
}

#[test]
fn a_centred_sentence_before_a_heading_stays_a_provision() {
    let print = code()
        .indented("Art. 1. 1. Smok jest|gadem.")
        .centred("2. Wyjątki określa ustawa.")
        .centred("Gryfy")
        .indented("Art. 2. Gryf lata.");
    assert_eq!(outline(print)[2..], ["art. 1 ust. 2: Wyjątki określa ustawa.", "art. 2: Gryf lata."]);
}

#[test]
fn an_unnumbered_paragraph_after_a_list_is_not_its_last_point() {
    let print = code().indented("Art. 1. Smok może|być:").item(0, "1)", "zielony.").indented("Inne barwy są|zakazane.");
    assert_eq!(outline(print), ["art. 1: Smok może być: Inne barwy są zakazane.", "art. 1 pkt 1: zielony."]);
}

#[test]
fn an_unlisted_act_is_known_by_its_title_page() {
    let consolidated = Pdf::consolidated("1 czerwca 2099", "2 maja 2090", "o gryfach").indented("Art. 1. Gryf|lata.");
    let workspace = Workspace::built(&[consolidated.bytes()]);
    assert_eq!(
        (&workspace.table("act_versions")[0]["act"], workspace.problems("act_unlisted").len()),
        (&json!(null), 1)
    );
    assert_eq!(workspace.show("art. 1 ustawy o gryfach", "2099-06-01")["text"], "Gryf lata.");

    let unified = Pdf::blank_unified("2098-01-01").centred("Dz.U. 2090 Nr 4 poz. 12").title("2 maja 2090", "o gryfach");
    workspace.add("unified.pdf", &unified.indented("Art. 1. Gryf|lata.").bytes());
    workspace.ok(&["build"]);
    assert_eq!(column(&workspace.table("act_versions"), "act"), json!(["DU/2090/12", "DU/2090/12"]));
}

#[test]
fn the_guards_name_each_fault_with_its_page() {
    let print = code()
        .indented("Art. 1. Smok jest|gadem.{4)}")
        .indented("Art. 3. Smok [lub gryf] lata.")
        .blank_page()
        .page()
        .indented("Art. 2. Smok śpi.>")
        .indented("Art. 2. Smok je.")
        .centred("Rozdział 2")
        .centred("Gryfy")
        .flush("Zdanie, które do niczego nie należy.")
        .indented("Art. 2a. Gryf lata.");
    let problems = Workspace::built(&[print.bytes()]).table("problems");
    let found: Vec<Value> =
        problems.iter().map(|problem| json!([problem["code"], problem["page"], problem["record"]])).collect();
    let expected = json!([
        ["no_text_layer", 2, null],
        ["numbering", 3, "art. 2"],
        ["stray_text", 3, null],
        ["numbering", 1, "art. 3"],
        ["numbering", 3, "art. 2"],
        ["bracket", 1, "art. 3"],
        ["bracket", 3, "art. 2"],
        ["stray_mark", 1, null],
    ]);
    assert_eq!(json!(found), expected, "{problems:#?}");
}

#[test]
fn a_table_in_small_type_is_no_footnote_and_a_bare_stub_is_repealed() {
    let print = code()
        .indented("Art. 1.{1)} Smok jest|gadem.")
        .footnotes("{1)} Przypis.")
        .page()
        .indented("Art. 2. uchylony")
        .indented("Art. 3. Podatek oblicza się według skali:")
        .at(100.0, 170.0, 10.0, "do 3 głów 5%");
    assert_eq!(outline(print)[1..], ["art. 2: repealed", "art. 3: Podatek oblicza się według skali: do 3 głów 5%"]);
}

#[test]
fn a_mistyped_first_article_of_a_plain_text_is_reported_and_stays_out_of_the_title() {
    for label in ["Art 1.", "**Art. 1.**", "Artykuł 1."] {
        let text = format!(
            "Dz.U. 2099 poz. 2\nUSTAWA\nz dnia 1 lipca 2099 r.\no smokach\n{label} Smok lata.\nArt. 2. Gryf śpi."
        );
        let workspace = Workspace::built(&[text.into_bytes()]);
        assert_eq!(workspace.table("act_versions")[0]["title"], "o smokach");
        assert!(workspace.problems("stray_text")[0]["message"].as_str().unwrap().contains("Smok lata"), "{label}");
    }
}

#[test]
fn a_later_article_of_a_plain_text_that_is_not_read_as_one_is_reported() {
    let stray_texts = |body: &str| {
        let text = format!("Dz.U. 2099 poz. 2\nUSTAWA\nz dnia 1 lipca 2099 r.\no smokach\nArt. 1. Smok\n{body}");
        Workspace::built(&[text.into_bytes()]).problems("stray_text")
    };
    let mistyped =
        ["Art 2.", "**Art. 2.**", "Artykuł 2", "ART. 2.", "art. 2.", "Art 2 § 1.", "Art 1{1}.", "Art 5.", "Art. 1."];
    let after_sentence = mistyped.map(|label| format!("lata.\n{label}"));
    for start in after_sentence.iter().map(String::as_str).chain(["lata\nArt. 2.", "„lata.\nArt. 2.", "lata. Art 2."])
    {
        let problems = stray_texts(&format!("{start} Gryf śpi."));
        assert!(problems[0]["message"].as_str().unwrap().contains("Gryf śpi.` is read as part of art. 1"), "{start}");
    }
    assert_eq!(stray_texts("lata.\nArt 2. Gryf śpi.\nArt 3. Troll je.").len(), 2);
    for body in [
        "lata.\nArt. 2. Gryf śpi.",
        "lata.\nArt. 2 ustawy o gryfach stosuje się.",
        "lata według\nart. 2. Gryf też.",
        "lata.\nArt. 2 Konstytucji stosuje się.\nArt. 2. Gryf śpi.",
        "dostaje przepisy:\n„Art. 1a. Gryf śpi.\nArt. 1b. Gryf je.”.\nArt. 2. Troll je.",
    ] {
        assert!(stray_texts(body).is_empty(), "{body}");
    }
}
