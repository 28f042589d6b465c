//! What `verify` says beyond its verdicts: doubts, cited rulings, reasons, places, the marked page and `--strict`.

use serde_json::{Value, json};

use crate::support::pdf::Pdf;
use crate::support::{Workspace, column, papers, rulings};

const DAY: &str = "2099-06-01";
const CAVE_RULE: &str = "Kto trzyma skrzydlatego gada w pieczarze bez wentylacji, obowiązany jest wynagrodzić sąsiadom \
    każdą szkodę wyrządzoną dymem albo sadzą.";

fn code() -> Vec<u8> {
    papers::civil_code("2099-01-01")
        .indented("Art. 1. § 1. Wyklucie smoka zgłasza się sołtysowi|w terminie dwóch tygodni.")
        .indented("§ 2. Opłata za wpis smoka do rejestru|wynosi 300 złotych.")
        .indented("Art. 2. Hodowca nie może sprzedać pisklęcia|wędrownemu kupcowi na jarmarku.")
        .indented(&format!("Art. 3. {}", CAVE_RULE.replace("bez ", "bez|").replace("każdą ", "każdą|")))
        .indented("Art. 4. Kto kradnie smocze jajo, podlega karze|pozbawienia wolności od 3 miesięcy do lat 5.")
        .indented("Art. 5. (uchylony)")
        .indented("Art. 6. § 1. Gryfy pasie się na łące.")
        .indented("§ 2. Łąkę grodzi się płotem.")
        .indented("Art. 7. Bazyliszka trzyma się z dala od luster.")
        .bytes()
}

fn workspace() -> Workspace {
    let ruling = rulings::xml("I C 12/98", "<xText>Smok ma trzy głowy, z których jedna zawsze śpi.</xText>");
    Workspace::built(&[code(), ruling.into_bytes()])
}

fn verified_on(workspace: &Workspace, text: &str, day: &str) -> Value {
    workspace.pipe(&["verify", "--on", day, "--json"], text).exits(0).json().remove(0)
}

/// The value of `key` in each row of a list of the output, where each text is a paragraph of one document.
fn values(workspace: &Workspace, texts: &[&str], list: &str, key: &str) -> Value {
    column(verified_on(workspace, &texts.join("\n\n"), DAY)[list].as_array().unwrap(), key)
}

#[test]
fn ok_says_how_much_was_checked() {
    let texts = [
        "Zob. art. 2 k.c.",
        "Wyklucie zgłasza się w ciągu 14 dni (art. 1 § 1 k.c.).",
        "Art. 2 k.c.: „Hodowca³ nie może <b>sprzedać</b> (…) kupcowi[12] na jarmarku”.",
        "Zob. art. 2 k.k.",
    ];
    assert_eq!(values(&workspace(), &texts, "findings", "checked"), json!(["existence", "figures", "words", null]));
    let doubted = ["Wyklucie zgłasza się w ciągu 30 dni (art. 1 § 1 k.c.)."];
    assert_eq!(values(&workspace(), &doubted, "findings", "checked"), json!(["figures"]));
}

#[test]
fn a_sentence_that_changes_the_rule_is_doubted_with_the_reason() {
    let other_article = format!("Zgodnie z art. 2 k.c. {}", CAVE_RULE.replace("Kto", "kto"));
    let texts = [
        "Wyklucie zgłasza się w terminie 30 dni (art. 1 § 1 k.c.).",
        "Zgodnie z art. 1 § 2 k.c. opłata za wpis smoka wynosi 500 zł.",
        "Za kradzież jaja grozi kara do ośmiu lat (art. 4 k.c.).",
        "Hodowca może sprzedać pisklę wędrownemu kupcowi (art. 2 k.c.).",
        &other_article,
    ];
    let workspace = workspace();
    let expected = json!([
        "the text has „30 dni”, where the provision has „dwóch tygodni”",
        "the text has „500 zł”, where the provision has „300 złotych”",
        "the text has „ośmiu lat”, where the provision has „3 miesięcy”, „lat 5”",
        "the negation is turned: the text has „Hodowca może sprzedać pisklę”, where the provision has \
         „Hodowca nie może sprzedać pisklęcia”",
        "the sentence states the rule of art. 3 k.c.",
    ]);
    assert_eq!(values(&workspace, &texts, "findings", "doubt"), expected);
    assert_eq!(values(&workspace, &texts, "findings", "verdict"), json!(vec!["ok"; texts.len()]));
}

#[test]
fn an_exception_is_not_doubted_and_a_dropped_denial_is() {
    let code = papers::civil_code("2099-01-01")
        .indented(
            "Art. 1. Zezwolenie hodowcy może być odwołane przez starostę,|chyba że starosta zrzekł się odwołania.",
        )
        .indented("Art. 2. Terminy karmienia nie mogą być skracane ani|przedłużane przez czynność prawną.")
        .indented("Art. 3. Termin przedawnienia wynosi sześć lat.");
    let workspace = Workspace::built(&[code.bytes()]);
    let is_doubted = |text: &str| !values(&workspace, &[text], "findings", "doubt")[0].is_null();
    assert!(!is_doubted(
        "Zezwolenie hodowcy nie może być odwołane, jeżeli starosta zrzekł się odwołania (art. 1 k.c.)."
    ));
    assert!(!is_doubted("Roczny termin przedawnienia jest wyjątkiem od art. 3 k.c."));
    assert!(is_doubted("Terminy karmienia mogą być skracane lub przedłużane przez czynność prawną (art. 2 k.c.)."));
    assert!(is_doubted("Zgodnie z art. 3 k.c. termin przedawnienia roszczeń umownych wynosi dziesięć lat."));
}

#[test]
fn a_fact_of_the_case_is_no_claim_about_the_law() {
    let texts = [
        "Powód zgłosił wyklucie po 30 dniach, z naruszeniem art. 1 § 1 k.c.",
        "Sąd wymierza oskarżonemu karę 2 lat pozbawienia wolności (art. 4 k.c.).",
        "Wnoszę o zwrot 900 zł opłaty za wpis trzech smoków do rejestru (art. 1 § 2 k.c.).",
        "Hodowca sprzedał pisklę wędrownemu kupcowi na jarmarku (art. 2 k.c.).",
        "Termin z art. 1 § 1 k.c. wynosi 14 dni, a nie 30 dni.",
    ];
    assert_eq!(values(&workspace(), &texts, "findings", "doubt"), json!(vec![Value::Null; texts.len()]));
}

#[test]
fn each_cited_ruling_gets_a_verdict() {
    let held = "wyrok Sądu Okręgowego w Smoczej Jamie z 4 marca 2099 r., I C 12/98";
    let cases = [
        (format!("Zob. {held}."), "ok"),
        (format!("„Smok ma trzy głowy (…) jedna zawsze śpi” ({held})."), "ok"),
        (format!("„Smok ma cztery głowy, z których żadna nie śpi” ({held})."), "misquoted"),
        (format!("Zob. {}.", held.replace("4 marca", "5 marca")), "misquoted"),
        (format!("Zob. {}.", held.replace("Smoczej Jamie", "Łodzi")), "misquoted"),
        ("Zob. wyrok Sądu Rejonowego w Łodzi z 9 marca 2099 r., I C 12/98.".to_owned(), "unchecked"),
        ("Zob. wyrok SN z 12 maja 2016 r., **IV CSK 1/15**.".to_owned(), "unchecked"),
        ("Zob. wyrok SN z 31 kwietnia 2016 r., IV CSK 1/15.".to_owned(), "not_found"),
        ("Zob. wyrok SN z 12 maja 2013 r., IV CSK 1/15.".to_owned(), "not_found"),
    ];
    let texts: Vec<&str> = cases.iter().map(|(text, _)| text.as_str()).collect();
    let expected: Vec<&str> = cases.iter().map(|(_, verdict)| *verdict).collect();
    assert_eq!(values(&workspace(), &texts, "rulings", "verdict"), json!(expected));
}

#[test]
fn law_that_is_not_held_is_listed_with_the_reason() {
    let texts = [
        "Zob. art. 3 ustawy z dnia 5 maja 2020 r. o ochronie gryfów oraz § 2 rozporządzenia Ministra Smoków.",
        "Zob. art. 3 k.k.",
        "Ustawa z dnia 6 maja 2021 r. o jednorożcach stanowi inaczej.",
        "Ustawa z dnia 23 kwietnia 1964 r. – Kodeks cywilny milczy, tak jak § 4 umowy.",
    ];
    let (workspace, unknown) = (workspace(), "no act of this name is known here; see that it exists");
    assert_eq!(values(&workspace, &texts, "findings", "reason"), json!([unknown, "no print of the act is held"]));
    assert_eq!(values(&workspace, &texts, "other_sources", "reason"), json!(["regulations are not held", unknown]));
}

#[test]
fn a_range_is_judged_by_its_ends() {
    let found = verified_on(&workspace(), "Zob. art. 4–6 k.c. oraz art. 7–9 k.c.", DAY);
    let found = found["findings"].as_array().unwrap();
    assert_eq!(column(found, "unit"), json!(["art. 4", "art. 6", "art. 7", "art. 9"]));
    assert_eq!(column(found, "verdict"), json!(["ok", "ok", "ok", "not_found"]));
}

#[test]
fn later_law_condemns_no_earlier_text() {
    let text = "Zob. art. 9 k.c.\n\nZob. art. 5 k.c.\n\nArt. 2 k.c.: „Hodowca może sprzedać pisklę”.\n\n\
        Wyklucie zgłasza się w terminie 30 dni (art. 1 § 1 k.c.).";
    let workspace = workspace();
    let on = |day: &str, key: &str| column(verified_on(&workspace, text, day)["findings"].as_array().unwrap(), key);
    assert_eq!(on("2080-01-01", "verdict"), json!(["unchecked", "unchecked", "unchecked", "ok"]));
    assert_eq!(on("2080-01-01", "doubt")[3], Value::Null);
    assert_eq!(on("2120-01-01", "verdict"), json!(["not_found", "not_in_force", "misquoted", "ok"]));
}

#[test]
fn an_amendment_dates_a_fault_before_every_print() {
    let original = "Dz.U. 1964 nr 16 poz. 93\nWarszawa, dnia 18 maja 1964 r.\n\nUSTAWA\nz dnia 23 kwietnia 1964 r.\n\
        Kodeks cywilny\n\nArt. 2. Hodowca może wszystko.\nArt. 5. Smok nosi kaganiec.\nArt. 6. § 1. Gryfy pasie się na łące.\n";
    let amendment = "Dz.U. 2070 poz. 7\nWarszawa, dnia 8 czerwca 2070 r.\n\nUSTAWA\nz dnia 13 kwietnia 2070 r.\n\
        o zmianie ustawy - Kodeks cywilny\n\n\
        Art. 1. W ustawie z dnia 23 kwietnia 1964 r. - Kodeks cywilny (Dz. U. poz. 93) wprowadza się następujące zmiany: \
        1) uchyla się art. 5; 2) w art. 6 dodaje się § 2 w brzmieniu: „§ 2. Łąkę grodzi się płotem.”; \
        3) po art. 6 dodaje się art. 7 w brzmieniu: „Art. 7. Bazyliszka trzyma się z dala od luster.”.\n\
        Art. 2. Ustawa wchodzi w życie z dniem 1 stycznia 2071 r.\n";
    let workspace = Workspace::built(&[code(), original.into(), amendment.into()]);
    let on = |day: &str| {
        let found = verified_on(&workspace, "Zob. art. 5 k.c., art. 6 § 2 k.c. i art. 7 k.c.", day);
        column(found["findings"].as_array().unwrap(), "verdict")
    };
    assert_eq!(on("2070-12-31"), json!(["ok", "not_in_force", "not_in_force"]));
    assert_eq!(on("2071-01-01"), json!(["not_in_force", "ok", "ok"]));
}

#[test]
fn a_finding_has_its_line_or_page_and_its_context() {
    let workspace = workspace();
    let found = verified_on(&workspace, "Żółty smok.\n\nZob. art. 9 k.c. i dalej.", DAY)["findings"][0].clone();
    assert_eq!(
        json!([found["line"], found["page"], found["context"]]),
        json!([3, null, "Żółty smok. Zob. art. 9 k.c. i dalej."])
    );
    let pdf = Pdf::new(71.0, 524.0, 12.0, &[]).flush("Zob. art. 2 k.c.").page().flush("Dalej jest art. 9 k.c.");
    let pdf = workspace.write("pismo.pdf", pdf.bytes());
    workspace.ok(&["verify", &pdf, "--on", DAY]).prints("page 1    art. 2 k.c.").prints("page 2    art. 9 k.c.");
}

#[test]
fn lines_may_end_with_a_carriage_return_alone() {
    let workspace = workspace();
    let text = "Żółty smok.\n\nZob. art. 2\nk.c.\n\nI art. 9 k.c.";
    let findings = |text: &str| verified_on(&workspace, text, DAY)["findings"].clone();
    assert_eq!(findings(&(text.replace('\n', "\r") + "\n")), findings(text));
    assert_eq!(findings(&text.replace('\n', "\r\n"))[1]["line"], 6);
}

#[test]
fn strict_fails_on_a_doubt_a_false_ruling_and_a_text_with_nothing_checked() {
    let workspace = workspace();
    for (text, code, last_line) in [
        ("Bez przepisu.", 0, "0 citations"),
        ("Zob. art. 2 k.c. i art. 2 k.k.", 0, "0 at fault, 1 only found to exist, 1 unchecked"),
        ("Termin wynosi 30 dni (art. 1 § 1 k.c.).", 1, "1 in doubt"),
        ("Zob. art. 2 k.c. i wyrok z 30 lutego 2016 r., IV CSK 1/15.", 1, "1 ruling: 1 at fault"),
        ("Zob. art. 2 k.k. i wyrok IV CSK 1/15.", 1, "nothing could be checked"),
    ] {
        workspace.pipe(&["verify", "--on", DAY, "--strict"], text).exits(code).says(last_line);
        workspace.pipe(&["verify", "--on", DAY], text).exits(0);
    }
}

#[test]
fn the_page_marks_each_finding_in_place_and_keeps_text_as_text() {
    let text = "<script>alert(1)</script> Zob. art. 9 k.c.\nTermin wynosi 30 dni (art. 1 § 1 k.c.).";
    let page = workspace().pipe(&["verify", "--on", DAY, "--html"], text).exits(0).stdout;
    assert!(page.contains(r##"Zob. <a class="citation fault" href="#note-1">art. 9 k.c.</a>"##), "{page}");
    assert!(page.contains(r#"<div class="note doubt" id="note-2">"#) && page.contains("dwóch tygodni"), "{page}");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"), "{page}");
}

#[test]
fn calibrating_plants_errors_in_the_rulings_and_counts_their_false_alarms() {
    let reasoning = "<xText>Zgodnie z art. 1 § 1 k.c. wyklucie smoka zgłasza się sołtysowi w terminie dwóch tygodni.</xText>\
         <xText>Sąd zastosował art. 2 k.c.</xText><xText>Powód wskazał art. 99 k.c. oraz art. 7 k.c.</xText>";
    let workspace = Workspace::built(&[code(), rulings::xml("I C 12/98", reasoning).into_bytes()]);
    workspace.ok(&["verify", "--calibrate"]).prints("Errors planted in real rulings");
    let saved: toml::Table =
        std::fs::read_to_string(workspace.path("pipelines/calibration.toml")).unwrap().parse().unwrap();
    let real = serde_json::to_value(&saved["real"]).unwrap();
    let half = [&real["fitted"], &real["tested"]].into_iter().find(|half| half["rulings"] == 1).unwrap();
    assert_eq!(json!([half["own_day"]["checked"], half["own_day"]["faults"]]), json!([4, 1]));
    let caught = json!({"right": 1, "all": 1});
    assert_eq!(half["caught"], json!({"invented_provision": caught, "other_figure": caught}));
}
