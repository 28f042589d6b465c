//! `verify`, and the task that tests a verifier.

use serde_json::{Value, json};

use crate::support::chat::{COMPLETIONS, Chat, says};
use crate::support::{Workspace, column, docx, papers};

const RULE: &str = "Smoka nie wolno zbyć przed upływem 14 dni od wyklucia, chyba że sołtys się zgodzi.";

fn workspace() -> Workspace {
    let code = |day: &str, days: &str, more: &str| {
        papers::civil_code(day)
            .indented("Art. 1. Kodeks niniejszy reguluje|stosunki ze smokami.")
            .indented(&format!("Art. 1{{1}}. {}", RULE.replace("14", days).replace(" od ", "|od ")))
            .indented("Art. 2. Smok nie może latać, jeżeli:")
            .indented("1) pada gęsty śnieg;")
            .indented("2) nie ma zezwolenia, o którym mowa w art. 77.")
            .indented("Art. 3–10. (uchylone)")
            .indented(&format!("Art. 11. § 1. Jaja smoków przechowuje|się w cieple.{more}"))
            .indented("§ 1{1}. Jaj nie wolno gotować.")
            .bytes()
    };
    Workspace::built(&[code("2090-01-01", "30", ""), code("2099-01-01", "14", " Ciepło zapewnia hodowca.")])
}

fn findings(workspace: &Workspace, text: &str, day: &str) -> Vec<Value> {
    workspace.pipe(&["verify", "--on", day, "--json"], text).exits(0).json()[0]["findings"].as_array().unwrap().clone()
}

#[test]
fn each_citation_gets_its_verdict_however_it_is_quoted() {
    let cases = [
        ("Zgodnie z art. 1^1 k.c. „Smoka nie wolno zbyć przed upływem 14 dni”.", "ok"),
        ("Art. 1¹ KC stanowi: \"smoka nie wolno zbyć (...), chyba że sołtys się zgodzi\".", "ok"),
        ("«[S]moka nie wolno zbyć [podkr. moje] przed upływem 14 dni» (art. 1^1\r\nk.c.)", "ok"),
        ("Art. 1^1 k.c. brzmi:\n> Smoka nie wolno zbyć przed\n> upływem 15 dni", "misquoted"),
        ("Zgodnie z art. 1^1 k.c. „Smoka wolno zbyć przed upływem 14 dni”.", "misquoted"),
        ("Zgodnie z art. 1^1 k.c. „wolno zbyć przed upływem 14 dni”.", "misquoted"),
        ("Zgodnie z art. 1^1 k.c. „Smoka (…) wolno zbyć przed upływem 14 dni”.", "misquoted"),
        ("Zgodnie z art. 1^1 k.c. „Smoka nie wolno zbyć przed upływem 1”.", "misquoted"),
        ("Zgodnie z art. 1^1 k.c. 'Smoka nie wolno zbyć przed upływem 30 dni'.", "misquoted"),
        ("Zgodnie z art. 11 k.c. „Smoka nie wolno zbyć przed upływem 14 dni”.", "misquoted"),
        ("Art. 1 k.c. stanowi, że „każdy może mieć własnego bazyliszka”.", "misquoted"),
        ("Na podstawie art. 1 k.c. powód twierdzi, że „pozwany spalił mu całą stodołę”.", "ok"),
        ("Art. 1 k.c. dotyczy tzw. „smoków domowych”.", "ok"),
        ("Art. 2 pkt 2 k.c.: „Smok nie może latać, jeżeli nie ma zezwolenia, o którym mowa w art. 77”.", "ok"),
        ("Art. 2 pkt 1 k.c.: „Smok nie może latać, jeżeli nie ma zezwolenia”.", "misquoted"),
        ("Art. 1 i 11 k.c.: „Jaja smoków przechowuje się w cieple”.", "ok ok"),
        ("Art. 11 k.c. mówi: „Jaja smoków przechowuje się” oraz „Ciepło zapewnia zawsze gmina”.", "misquoted"),
        (
            "„Jaja smoków przechowuje się w cieple” (art. 11 k.c.). „Smoka nie wolno nigdy zbyć” (art. 1^1 k.c.).",
            "ok misquoted",
        ),
        ("Rura ma \"5 cali. Art. 11 k.c. stanowi: „Jaja smoków przechowuje się w zimnie”.", "misquoted"),
        (
            "Zob. art. 1 k.c., art. 1^7 k.c., art. 1 § 2 k.c., art. 5 § 1 k.c. i art. 5 k.k.",
            "ok not_found not_found not_in_force unchecked",
        ),
        ("Zgodnie z § 4 umowy czynsz wynosi 11 zł.", ""),
        // Lists and blocks, as models write them.
        (
            "- art. 11 k.c.: „Jaja smoków przechowuje się”\n- art. 1 k.c.: „reguluje stosunki ze smokami”\n- art. 2 k.c. – loty",
            "ok ok ok",
        ),
        ("- art. 11 k.c.: „Jaja smoków przechowuje się”\n- art. 1^1 k.c.: „Smoka wolno zbyć przed”", "ok misquoted"),
        ("> **Art. 1^1 k.c.** Smoka wolno zbyć przed upływem", "misquoted"),
        ("> **Art. 1^1 k.c.**\n> „Smoka wolno zbyć przed upływem”", "misquoted"),
        ("> **Art. 1^1 k.c. – zbycie smoka**\n> Smoka **nie wolno** zbyć przed upływem", "ok"),
        ("Art. 1^1 k.c. brzmi:\n> **Art. 1^1.** Smoka nie wolno zbyć przed upływem", "ok"),
        ("Art. 2 k.c. brzmi:\n> Smok nie może latać, jeżeli:\n> 1) pada gęsty śnieg;\n> 2) nie ma zezwolenia", "ok"),
        ("Art. 11 k.c. brzmi:\n> **§ 1.** Jaja smoków przechowuje się w cieple (art. 11 k.c.).", "ok ok"),
        ("> „Jaja smoków przechowuje się w zimnie”\n> — art. 11 k.c.", "misquoted"),
        ("Art. 11 k.c. brzmi:\n> „Jaja smoków przechowuje się w cieple”\n> — art. 11 k.c.", "ok ok"),
        ("Zob. art. 11 k.c.\n\n> **Uwaga:** to nie jest porada prawna.", "ok"),
        // Other people's words.
        ("Pozwany oświadczył: „Uznaję dług w całości i zapłacę” (art. 1 k.c.).", "ok"),
        ("Klauzula „Hodowca nie odpowiada za ogień” (art. 1 k.c.) jest nieważna.", "ok"),
        ("Naruszono art. 2 k.c. „Nie widziałem żadnego smoka” – zeznał świadek.", "ok"),
        ("Z art. 1 k.c. wynika zasada „ei incumbit probatio qui dicit”.", "ok"),
        (
            "Art. 1^1 k.c. mówi o „upływie 14 dni od wyklucia”, a art. 11 k.c. o „jajach smoków przechowuje się”.",
            "ok ok",
        ),
        ("Naruszono „zasadę ciepłego chowu jaj” (art. 11 k.c.).", "ok"),
        ("Zob. art. 1 k.c. Punkt 5 stanowi: „Najemca płaci czynsz co miesiąc”.", "ok"),
        ("Zob. art. 1 k.c. Przepis ten stanowi: „Najemca płaci czynsz co miesiąc”.", "misquoted"),
        // Other ways to name the source.
        ("„Każdy może mieć własnego bazyliszka” – czytamy w art. 1 k.c.", "misquoted"),
        ("„Każdy może mieć własnego bazyliszka”\nŹródło: art. 1 k.c.", "misquoted"),
        ("„Smoka wolno zbyć przed upływem 14 dni”, zgodnie z art. 1^1 k.c.", "misquoted"),
        ("Art. 1 k.c., dotyczący umowy, wprost określa, że „każdy może mieć bazyliszka”.", "misquoted"),
        ("Art. 11 k.c. (por. też art. 1 k.c.) stanowi: „Jaja smoków przechowuje się”.", "ok ok"),
        ("Art. 11 k.c., inaczej niż art. 1 k.c., stanowi: „Każdy może mieć bazyliszka”.", "misquoted ok"),
        ("Inaczej niż art. 11 k.c., przepis art. 1 k.c. stanowi: „Jaja smoków przechowuje się”.", "ok misquoted"),
        // Notes, and brackets that are none.
        ("Art. 11 k.c.: „Art. 11. [Jaja, nie pisklęta] Jaja smoków (podkr. moje) przechowuje się”.", "ok"),
        ("Art. 11 k.c.: „Jaja smoków [nie] przechowuje się w cieple”.", "misquoted"),
        ("Art. 1^1 k.c.: „nie wolno zbyć przed upływem [trzydziestu dni]”.", "misquoted"),
        ("Art. 1^1 k.c.: „nie wolno zbyć przed upływem 14 dni [tj. dwóch tygodni]”.", "ok"),
        ("Art. 2 k.c.: „Smok (...) latać, jeżeli pada gęsty śnieg”.", "misquoted"),
        ("Art. 11 § 11 k.c., art. 1 z indeksem 1 k.c. i art. 1 ze zn. 2 k.c.", "ok ok not_found"),
    ];
    let workspace = workspace();
    let verdicts = |text: &str| {
        findings(&workspace, text, "2099-01-01")
            .iter()
            .map(|it| it["verdict"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let wrong: Vec<_> = cases
        .iter()
        .map(|(text, expected)| (text, expected, verdicts(text)))
        .filter(|(_, expected, found)| found != *expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_misquotation_comes_with_the_true_wording_of_that_day() {
    let (workspace, text) = (workspace(), format!("Żółć: art. 1^1 k.c. „{RULE}”"));
    let found = findings(&workspace, &text, "2090-01-01").remove(0);
    assert_eq!(
        json!([found["verdict"], found["text"], found["start"]]),
        json!(["misquoted", RULE.replace("14", "30"), 6])
    );
    let confidence =
        |day: &str| findings(&workspace, &text.replace("14", "15"), day)[0]["confidence"].as_f64().unwrap();
    assert!(
        0.5 < confidence("2105-01-01")
            && confidence("2105-01-01") <= confidence("2099-01-01")
            && confidence("2099-01-01") < 1.0
    );
    workspace.pipe(&["verify", "--on", "01.01.2090", "--strict"], &text).exits(1).prints("[-30-] {+14+}");
}

#[test]
fn it_reads_docx_with_its_footnotes_and_pdf_across_pages() {
    let workspace = workspace();
    let body = format!(
        "<w:document><w:body>{}</w:body></w:document>",
        docx::paragraph("Art. 1{1} k.c.: „Smoka wolno zbyć przed upływem”.")
    );
    let notes = format!("<w:footnotes><w:footnote>{}</w:footnote></w:footnotes>", docx::paragraph("Zob. art. 99 k.c."));
    let word =
        workspace.write("pismo.docx", docx::archive(&[("word/document.xml", &body), ("word/footnotes.xml", &notes)]));
    let pdf = crate::support::pdf::Pdf::new(71.0, 524.0, 12.0, &[(71.0, 800.0, "Kancelaria"), (511.0, 800.0, "#")])
        .flush("Art. 1{1} Kodeksu cywil-")
        .flush("nego stanowi: \"Smoka nie wolno zbyć przed")
        .page()
        .flush("upływem 14 dni od wyklucia\".");
    let pdf = workspace.write("pismo.pdf", pdf.bytes());
    let verdicts = |file: &str| {
        column(
            workspace.ok(&["verify", file, "--on", "2099-01-01", "--json"]).json()[0]["findings"].as_array().unwrap(),
            "verdict",
        )
    };
    assert_eq!([verdicts(&word), verdicts(&pdf)], [json!(["misquoted", "not_found"]), json!(["ok"])]);
    workspace.run(&["verify", &workspace.write("broken.pdf", "%PDF-1.4 x")]).exits(1).says("broken.pdf: a damaged");
}

#[test]
fn a_fonts_name_holds_only_for_its_own_page() {
    use pdf_extract::{Document, Object, Stream, dictionary};

    let mut document = Document::with_version("1.7");
    let fonts = ["one", "two"].map(|digit| {
        let encoding = dictionary! { "Differences" => vec![Object::from(b'X' as i64), digit.into()] };
        document.add_object(dictionary! { "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => encoding })
    });
    let tree = document.new_object_id();
    let pages = [(0, "k.c."), (0, "k.k."), (1, "k.c."), (0, "k.p.")].map(|(font, act)| {
        let content = format!("BT /F 12 Tf 70 400 Td (Zob. art. X {act}) Tj ET").into_bytes();
        let content = document.add_object(Stream::new(dictionary! {}, content));
        let resources = dictionary! { "Font" => dictionary! { "F" => fonts[font] } };
        let page = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content, "Resources" => resources };
        Object::from(document.add_object(page))
    });
    let size = [0, 0, 595, 842].map(Object::from).to_vec();
    let root = dictionary! { "Type" => "Pages", "Count" => 4, "Kids" => pages.to_vec(), "MediaBox" => size };
    document.objects.insert(tree, root.into());
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let (workspace, mut bytes) = (workspace(), Vec::new());
    document.save_to(&mut bytes).unwrap();

    let found = workspace.ok(&["verify", &workspace.write("fonts.pdf", bytes), "--json"]).json().remove(0);
    let found = found["findings"].as_array().unwrap();
    assert_eq!(column(found, "unit"), json!(["art. 1", "art. 1", "art. 2", "art. 1"]));
    assert_eq!(column(found, "act"), json!(["DU/1964/93", "DU/1997/553", "DU/1964/93", "DU/1974/141"]));
}

#[test]
fn a_model_is_tested_on_the_same_cases_and_enters_no_suite() {
    let chat = Chat::on(workspace());
    chat.server.serve(COMPLETIONS, says(r#"{"verdicts": ["OK"], "confidence": 90}"#));
    for model in ["openai/m", "baseline/verifier"] {
        chat.eval(model, "--task verifier").exits(0);
    }
    chat.responses();
    let scores = chat.workspace.table("scores");
    let (built_in, model): (Vec<_>, Vec<_>) = scores.iter().partition(|row| row["model"] == "baseline/verifier");
    assert!(built_in.len() > 5 && built_in.iter().all(|row| row["answer_correct"] == true), "{built_in:#?}");
    assert!(model.iter().all(|row| row["confidence"] == 0.9) && model.iter().any(|row| row["answer_correct"] == false));
    assert!(chat.workspace.table("summary").iter().all(|row| row["task"] == "verifier"));
    chat.workspace.ok(&["verify", "--calibrate"]).prints("Brier score");
    chat.workspace.ok(&["report"]);
    let page = std::fs::read_to_string(chat.workspace.path("processed/report/verifier.html")).unwrap();
    assert!(page.contains("said: ok · right: not in force") && page.contains("With all 2 prints"), "{page}");
}
