use serde_json::json;

use crate::support::papers::{self, FIRST, INDEXED_TEXT, KEY, QUESTIONS, SECOND, THIRD};
use crate::support::pdf::Pdf;
use crate::support::{Workspace, column, docx};

#[test]
fn a_pdf_exam_becomes_questions_with_their_provisions() {
    let workspace = Workspace::with_exam();
    let questions = workspace.table("questions");
    assert_eq!(column(&questions, "id"), json!([FIRST, SECOND, THIRD]));
    assert_eq!(questions[0]["question"], "Zgodnie z Kodeksem cywilnym, zbycie smoka wymaga:");
    assert_eq!(column(&questions, "choice_b"), json!(["formy pisemnej,", "sianem,", "wysoko,"]));
    assert_eq!(column(&questions, "answer"), json!(["B", "A", "C"]));
    assert_eq!(questions[0]["legal_basis"], "art. 1^1 § 1 k.c.");
    assert_eq!(questions[2]["legal_basis"], "art. 5 ust. 1 Traktatu z dnia 7 lutego 1992 r. o Unii Europejskiej");
    assert_eq!(
        questions[1]["citations"],
        json!([{"act": "DU/1964/93", "unit": "art. 2"}, {"act": "DU/1964/93", "unit": "art. 1^1 § 2"}])
    );
    assert_eq!(column(&questions, "area"), json!(["civil", "civil", "constitutional"]));
    assert_eq!(
        (&questions[0]["provision_text"], &questions[0]["law_date"]),
        (&json!(INDEXED_TEXT), &json!("2099-09-26"))
    );
    assert_eq!(column(&questions, "wording"), json!(["nearest", "nearest", "missing"]));
    assert_eq!(column(&workspace.table("problems"), "record"), json!(["EU/TUE"]));
    let exam = workspace.row("exams", "id", "2099-notarialna");
    assert_eq!(
        (&exam["exam_date"], &exam["pass_mark"], &exam["list_date"]),
        (&json!("2099-09-26"), &json!(100), &json!(null))
    );
}

#[test]
fn a_docx_exam_with_automatic_numbering_reads_like_the_pdf() {
    let cover = [
        "EGZAMIN WSTĘPNY NA APLIKANTÓW NOTARIALNYCH",
        "26 WRZEŚNIA 2099 r.",
        "ZESTAW PYTAŃ",
        "Pouczenie:",
        "1. Zestaw składa się z 3 pytań.",
    ];
    let stem = |number: usize| {
        format!(r#"<w:p><w:pPr><w:pStyle w:val="Pytanie"/></w:pPr>{}</w:p>"#, docx::runs(&QUESTIONS[number][0][3..]))
    };
    let lettered = |list, number: usize| {
        QUESTIONS[number][1..].iter().map(|option| docx::listed(list, &option[3..])).collect::<String>()
    };
    let typed = format!(
        "<w:p><w:r><w:t>A.</w:t><w:tab/><w:t>nisko,</w:t><w:br/><w:t>B wysoko,</w:t></w:r></w:p><w:p><w:del>{}</w:del>{}</w:p>",
        docx::runs("skreślone "),
        docx::runs("C.&#160;swobodnie.")
    );
    let sheet = [
        cover.map(docx::paragraph).concat(),
        stem(0),
        lettered(1, 0),
        stem(1),
        lettered(2, 1),
        stem(2),
        typed,
        docx::paragraph("KONIEC"),
    ];
    let title = docx::paragraph("Wykaz prawidłowych odpowiedzi na aplikację notarialną 26 września 2099 r.");
    let key = title + &docx::table(&KEY).replace('|', " ");
    let workspace =
        Workspace::built(&[docx::document(&sheet.concat()), docx::document(&key), papers::code("2099-06-01")]);
    assert_eq!(workspace.table("questions"), Workspace::with_exam().table("questions"));
}

#[test]
fn line_breaks_within_a_question_are_not_taken_for_labels() {
    let mut questions = QUESTIONS;
    questions[0][0] = "1. Zgodnie z Kodeksem cywilnym, spółka komandytowo-|akcyjna po|2. dniu:";
    questions[0][3] = "C. czeka do|2. dnia.";
    let first = Workspace::built(&[papers::sheet(&questions), papers::key(&KEY)]).row("questions", "id", FIRST);
    assert_eq!(first["question"], "Zgodnie z Kodeksem cywilnym, spółka komandytowo-akcyjna po 2. dniu:");
    assert_eq!(first["choice_c"], "czeka do 2. dnia.");
}

#[test]
fn papers_are_paired_by_their_date_and_the_unpaired_are_named() {
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS), papers::dated_key("27 WRZEŚNIA 2099", &KEY)]);
    assert_eq!(column(&workspace.table("problems"), "code"), json!(["sheet_without_key", "key_without_sheet"]));
    assert_eq!(column(&workspace.table("documents"), "status"), json!(["unpaired", "unpaired"]));
    workspace.run(&["check"]).exits(1).prints("no key is dated 2099-09-26");
}

#[test]
fn the_later_key_wins_with_a_warning() {
    let workspace = Workspace::with_exam();
    let mut corrected = KEY;
    corrected[1][1] = "C";
    workspace.add("corrected.pdf", &papers::key(&corrected));
    workspace.ok(&["build"]).says("warning: document-1").says("corrected.pdf").says("they differ at 2");
    assert_eq!(workspace.row("questions", "id", SECOND)["answer"], "C");
    assert_eq!(workspace.row("documents", "name", "document-1")["status"], "superseded");
}

#[test]
fn a_faulty_question_or_row_keeps_its_row_and_gets_no_guessed_label() {
    let mut questions = QUESTIONS;
    questions[0][2] = "sąsiadki,";
    let workspace =
        Workspace::built(&[papers::sheet(&questions), papers::key(&[KEY[0], ["2.", "A i B", "art. 2 k.c."]])]);
    let rows = workspace.table("questions");
    assert_eq!((column(&rows, "answer"), &rows[0]["choice_b"]), (json!(["B", null, null]), &json!(null)));
    assert_eq!(column(&workspace.problems("bad_question"), "record"), json!([FIRST]));
    assert_eq!(workspace.problems("bad_key_row").len(), 2);
    workspace.run(&["eval", "--model", "baseline/random"]).exits(1).says("has no items");
}

#[test]
fn a_basis_that_cannot_be_linked_is_a_named_problem() {
    let key = [
        ["1.", "B", "art. 1{1} § 7 k.c."],
        ["2.", "A", "zwyczaj"],
        ["3.", "C", "art. 1 ustawy z dnia 2 maja 2090 r. o gryfach"],
    ];
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS), papers::key(&key), papers::code("2099-06-01")]);
    for (code, id) in [("provision_missing", FIRST), ("basis_unread", SECOND), ("act_unlisted", THIRD)] {
        assert_eq!(column(&workspace.problems(code), "record"), json!([id]));
    }
    // The act's own title page is enough to link it.
    let print = Pdf::blank_unified("2099-01-01").centred("Dz. U. 2090 poz. 12").title("2 maja 2090", "o gryfach");
    workspace.add("gryfy.pdf", &print.indented("Art. 1. Gryfy i smoki latają|swobodnie.").bytes());
    workspace.ok(&["build"]);
    let third = workspace.row("questions", "id", THIRD);
    assert_eq!(
        (&third["citations"][0]["act"], &third["provision_text"]),
        (&json!("DU/2090/12"), &json!("Gryfy i smoki latają swobodnie."))
    );
}

#[test]
fn a_link_to_an_unrelated_provision_is_flagged() {
    let key = [["1.", "B", "art. 11 k.c."], KEY[1], KEY[2]];
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS), papers::key(&key), papers::code("2099-06-01")]);
    assert_eq!(column(&workspace.problems("weak_link"), "record"), json!([FIRST]));
    workspace.ok(&["check"]).prints("`formy pisemnej,`");
}

#[test]
fn a_reused_question_is_grouped_with_its_first_appearance() {
    let workspace = Workspace::with_exam();
    let mut earlier = QUESTIONS;
    earlier[0] = [
        "1. Zgodnie z Kodeksem cywilnym, zbycie smoka zawsze wymaga:",
        "A. formy pisemnej,",
        "B. ciszy,",
        "C. zgody sąsiada.",
    ];
    earlier[1] =
        ["2. Zgodnie z Kodeksem cywilnym, miejscem pobytu gada jest:", "A. pieczara,", "B. strych,", "C. staw."];
    workspace.add("earlier-sheet", &papers::dated_sheet("26 WRZEŚNIA 2097", &earlier));
    workspace.add("earlier-key", &papers::dated_key("26 WRZEŚNIA 2097", &[["1.", "A", KEY[0][2]], KEY[1], KEY[2]]));
    workspace.ok(&["build"]);
    let later = &workspace.table("questions")[3..];
    assert_eq!(column(later, "duplicate_group"), json!(["2097-notarialna-001", SECOND, "2097-notarialna-003"]));
    assert_eq!(column(later, "first_seen"), json!([2097, 2099, 2097]));
}

#[test]
fn the_list_day_can_be_the_law_date_and_an_unknown_one_is_a_problem() {
    let workspace = Workspace::with_exam();
    workspace.add("march.pdf", &papers::code_with("2099-03-17", "Zbycie smoka wymaga formy pisemnej i pieczęci."));
    workspace.write("pipelines/exams.toml", "law_date = 'list_day'");
    workspace.run(&["check"]).exits(1).prints("no list date for 2099");
    assert_eq!(workspace.row("questions", "id", FIRST)["law_date"], json!(null));

    for date in ["2099 = 2099-03-17", "2099-notarialna = '17.03.2099'", "2099 = '17 marca 2099 r.'"] {
        workspace.write("pipelines/exams.toml", format!("law_date = 'List_Day'\n[list_dates]\n{date}"));
        workspace.ok(&["check"]);
        let first = workspace.row("questions", "id", FIRST);
        assert_eq!((&first["law_date"], &first["wording"]), (&json!("2099-03-17"), &json!("confirmed")));
        assert_eq!(first["provision_text"], "Zbycie smoka wymaga formy pisemnej i pieczęci.");
    }
}

#[test]
fn words_after_the_last_row_or_question_are_kept_out_and_named() {
    let mut questions = QUESTIONS;
    questions[2][3] = "C. swobodnie.|Życzymy powodzenia.";
    let title = docx::paragraph("Wykaz prawidłowych odpowiedzi na aplikację notarialną 26 września 2099 r.");
    let key = title + &docx::table(&KEY).replace('|', " ") + &docx::paragraph("Uwaga: w pytaniu 1 zob. art. 7 k.c.");
    let workspace = Workspace::built(&[papers::sheet(&questions), docx::document(&key)]);
    let third = workspace.row("questions", "id", THIRD);
    assert_eq!(
        (&third["choice_c"], &third["citations"]),
        (&json!("swobodnie."), &json!([{"act": "EU/TUE", "unit": "art. 5 ust. 1"}]))
    );
    workspace.run(&["check"]).exits(1).prints("`Życzymy powodzenia.`").prints("`Uwaga: w pytaniu 1");
}
