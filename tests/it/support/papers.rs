//! A made-up exam of three questions, and made-up provisions under the Civil Code's title.

use super::pdf::Pdf;

pub const FIRST: &str = "2099-notarialna-001";
pub const SECOND: &str = "2099-notarialna-002";
pub const THIRD: &str = "2099-notarialna-003";

pub const INDEXED_TEXT: &str = "Zbycie smoka wymaga formy pisemnej.";

pub const QUESTIONS: [[&str; 4]; 3] = [
    ["1. Zgodnie z Kodeksem cywilnym, zbycie smoka wymaga:", "A. zgody sąsiada,", "B. formy pisemnej,", "C. ciszy."],
    ["2. Zgodnie z Kodeksem cywilnym, smoka karmi się:", "A. węglem kamiennym,", "B. sianem,", "C. owsem."],
    ["3. Zgodnie z Traktatem o Unii Europejskiej, smoki latają:", "A. nisko,", "B. wysoko,", "C. swobodnie."],
];

pub const KEY: [[&str; 3]; 3] = [
    ["1.", "B", "art. 1{1} § 1 k.c."],
    ["2.", "A", "art. 2 zd. 2 w zw. z art. 1{1} § 2 k.c."],
    ["3.", "C", "art. 5 ust. 1 Traktatu z dnia 7 lutego 1992 r.|o Unii Europejskiej"],
];

pub fn sheet(questions: &[[&str; 4]]) -> Vec<u8> {
    dated_sheet("26 WRZEŚNIA 2099", questions)
}

pub fn dated_sheet(date: &str, questions: &[[&str; 4]]) -> Vec<u8> {
    let heads = [(71.0, 792.0, "EGZAMIN WSTĘPNY DLA KANDYDATÓW NA APLIKANTÓW NOTARIALNYCH"), (511.0, 792.0, "#")];
    let mut pdf = Pdf::new(71.0, 524.0, 12.0, &heads)
        .centred("EGZAMIN WSTĘPNY")
        .centred("DLA KANDYDATÓW NA APLIKANTÓW NOTARIALNYCH")
        .centred(&format!("{date} r."))
        .centred("ZESTAW PYTAŃ TESTOWYCH")
        .flush("Pouczenie:")
        .flush("1. Nie wolno wnosić smoków na salę.")
        .flush("2. Zestaw składa się z 3 pytań według stanu prawnego na dzień egzaminu.")
        .flush("3. Przebieg określa rozporządzenie z dnia 12 grudnia 2016 r.");
    // Each question ends on the page after the one that it starts on.
    for [stem, a, b, c] in questions {
        pdf = pdf.flush(stem).indented(a).indented(b).page().indented(c);
    }
    pdf.bytes()
}

pub fn key(rows: &[[&str; 3]]) -> Vec<u8> {
    dated_key("26 WRZEŚNIA 2099", rows)
}

/// Cells are centred vertically, so a row's number stands between the lines of its basis.
pub fn dated_key(date: &str, rows: &[[&str; 3]]) -> Vec<u8> {
    let mut pdf = Pdf::new(71.0, 524.0, 12.0, &[(295.0, 790.0, "#")])
        .centred("WYKAZ PRAWIDŁOWYCH ODPOWIEDZI DO ZESTAWU PYTAŃ TESTOWYCH")
        .centred("NA EGZAMIN WSTĘPNY NA APLIKACJĘ NOTARIALNĄ")
        .centred(&format!("{date} R."));
    for [number, letter, basis] in rows {
        let middle = 300.0 + 7.0 * basis.matches('|').count() as f32;
        pdf = pdf.at(80.0, 250.0, 12.0, "nr pytania prawidłowa odpowiedź podstawa prawna");
        pdf = pdf.at(95.0, middle, 12.0, number).at(159.0, middle, 12.0, letter);
        for (index, line) in basis.split('|').enumerate() {
            pdf = pdf.at(200.0, 300.0 + 14.0 * index as f32, 12.0, line);
        }
        pdf = pdf.page();
    }
    pdf.bytes()
}

pub fn civil_code(printed: &str) -> Pdf {
    Pdf::unified(printed, "23 kwietnia 1964", "Kodeks cywilny")
}

pub fn code(printed: &str) -> Vec<u8> {
    code_with(printed, INDEXED_TEXT)
}

/// The code with other words for art. 1^1 § 1.
pub fn code_with(printed: &str, indexed_text: &str) -> Vec<u8> {
    civil_code(printed)
        .indented("Art. 1. Kodeks niniejszy reguluje|stosunki ze smokami.")
        .indented(&format!("Art. 1{{1}}. § 1. {indexed_text}"))
        .indented("§ 2. Smok nie jest rzeczą.")
        .indented("Art. 2. Smoka trzyma się w pieczarze. Karmi się go|węglem kamiennym.")
        .indented("Art. 3–10. (uchylone)")
        .indented("Art. 11. Jaja smoków przechowuje|się w cieple.")
        .bytes()
}
