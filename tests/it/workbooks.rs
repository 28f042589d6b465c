//! Sheets, keys and replies as XLSX, and the spreadsheets that are not read.

use serde_json::json;

use crate::support::docx::archive;
use crate::support::papers::{self, FIRST, QUESTIONS, SECOND, THIRD};
use crate::support::xlsx::{merged, sheet_data, uncalculated_workbook, workbook};
use crate::support::{Workspace, column};

const KEY_HEADER: &str = "Nr pytania|Prawidłowa odpowiedź|Podstawa prawna";
const TITLE: &str = "Egzamin na aplikację notarialną 26 września 2099 r.";

#[test]
fn a_key_is_read_as_it_looks_in_excel() {
    let rows = sheet_data(&[
        "Aplikacja notarialna|72954@1",
        "",
        KEY_HEADER,
        "Prawo cywilne",
        "1@0|b|art. 1{1} § 1 k.c.",
        "||",
        KEY_HEADER,
        "2@0|A|art. 2 k.c.",
        "3.|C|",
    ]) + &merged(&["A4:C4", "C8:C9"]);
    let draft = sheet_data(&[TITLE, KEY_HEADER, "1@0|A|art. 11 k.c."]);
    let note = sheet_data(&["Sprawdzone."]);
    let key = workbook(&[("Uwagi", &note), (".Tajne", &note), (".Szkic", &draft), ("Klucz", &rows)]);
    let workspace = Workspace::built(&[papers::sheet(&QUESTIONS), key]);
    let questions = workspace.table("questions");
    assert_eq!(column(&questions, "answer"), json!(["B", "A", "C"]));
    assert_eq!(column(&questions, "legal_basis"), json!(["art. 1^1 § 1 k.c.", "art. 2 k.c.", "art. 2 k.c."]));
    assert_eq!(questions[0]["supplied"], true);
    workspace
        .ok(&["check"])
        .prints("`Klucz`, row 4 is taken for a heading or a note, and is not read: `Prawo cywilne`")
        .prints("`.Szkic` is not read, as it is hidden, but `export --with-sources` publishes it")
        .prints("`.Tajne` is not read, as it is hidden, but")
        .prints("`Uwagi` is not read");
}

#[test]
fn a_workbook_may_hold_several_papers_and_is_used_if_any_of_them_is() {
    let sheet = sheet_data(&[TITLE, "Nr|Pytanie|Odpowiedzi||", "||A|B|C", "1@0|Ile głów ma smok?|3@0|0.5@2|siedem"])
        + &merged(&["A1:E1", "A2:A3", "B2:B3", "C2:E2"]);
    let key = sheet_data(&[KEY_HEADER, "1@0|D|art. 1 k.c."]);
    let workspace = Workspace::built(&[workbook(&[("Pytania", &sheet), ("Klucz", &key)])]);
    let question = workspace.row("questions", "id", FIRST);
    assert_eq!([&question["choice_a"], &question["choice_b"], &question["choice_c"]], ["3", "50%", "siedem"]);
    workspace.run(&["check"]).exits(1).prints("`Klucz`, row 2: `D` is not one of");

    let notarial = sheet_data(&[KEY_HEADER, "1@0|A|art. 1 k.c."]);
    let bailiffs = sheet_data(&["Nr|Pytanie|A|B|C|Odpowiedź|Podstawa", "1@0|Co je smok?|x|y|z|C|art. 2 k.c."]);
    workspace.add("b.xlsx", &workbook(&[("notarialna 26.09.2099", &notarial), ("komornicza", &bailiffs)]));
    workspace.ok(&["check"]);
    let questions = workspace.table("questions");
    assert_eq!(column(&questions, "id"), json!(["2099-komornicza-001", FIRST]));
    assert_eq!(column(&questions, "answer"), json!(["C", "A"]));
    assert_eq!(column(&workspace.table("documents"), "status"), json!(["used", "used"]));
}

/// An OLE archive with one stream's entry, and nothing else.
fn ole_with(stream: &str) -> Vec<u8> {
    let mut bytes = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec();
    bytes.resize(640, 0);
    bytes.extend(stream.encode_utf16().flat_map(u16::to_le_bytes));
    bytes.resize(1024, 0);
    bytes
}

#[test]
fn a_spreadsheet_that_cannot_be_used_is_called_what_it_is() {
    let key = sheet_data(&[TITLE, KEY_HEADER, "1@0|A|art. 1 k.c."]);
    let untitled = sheet_data(&[KEY_HEADER, "2@0|A|art. 1 k.c."]);
    let whole = workbook(&[("Klucz", &key)]);
    let of_any_kind = [
        ("a.xls", ole_with("Workbook"), "an old Excel file (.xls); save it as XLSX"),
        ("b.xlsx", ole_with("EncryptedPackage"), "an Excel or Word file with a password"),
        ("c.ods", archive(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet")]), "an OpenDocument"),
        ("d.xlsx", whole[..whole.len() / 2].to_vec(), "not a readable XLSX file"),
    ];
    let of_papers = [
        ("e.xlsx", workbook(&[("A", &sheet_data(&["item_id|reply"]))]), "a workbook with no typed sheet or key"),
        ("f.xlsx", workbook(&[("A", &key), ("B", &key)]), "a typed sheet or key, but `B`, row 3 repeats the number 1"),
        (
            "g.xlsx",
            workbook(&[("A", &key), ("2098", &untitled)]),
            "a typed sheet or key, but the worksheet `2098` needs a column `exam_date`",
        ),
    ];
    let workspace = Workspace::with_exam();
    for (name, bytes, _) in of_any_kind.iter().chain(&of_papers) {
        workspace.add(name, bytes);
    }
    let mut check = workspace.run(&["check"]).exits(1);
    for (name, _, cause) in of_any_kind.iter().chain(&of_papers) {
        check = check.prints(&format!("{name}: {cause}"));
    }
    for (name, bytes, cause) in of_any_kind {
        workspace.run(&["import", &workspace.write(name, bytes)]).exits(1).says(cause);
    }
    workspace.run(&["verify", &workspace.write("pismo.xlsx", whole)]).exits(1).says("a spreadsheet, and no document");
}

#[test]
fn replies_come_from_every_worksheet_with_their_numbers() {
    let workspace = Workspace::with_exam();
    let header = "Model|Item ID|Reply|Error|Cost|Latency seconds";
    let first = sheet_data(&[
        "Wyniki",
        header,
        &format!("m|{FIRST}|Odpowiedź: B|0@b|0.00125@0|1.234@0"),
        &format!("|{SECOND}|Odpowiedź: C|||"),
        &format!("m|{THIRD}|{}|||", "a".repeat(32_767)),
    ]) + &merged(&["A3:A4"]);
    let second = sheet_data(&[header, &format!("n|{FIRST}|Odpowiedź: A")]);
    let file = workspace.write("wyniki/a.xlsx", workbook(&[("m", &first), ("n", &second)]));
    workspace.write("wyniki/~$a.xlsx", "Excel's lock");
    let folder = workspace.path("wyniki").display().to_string();
    workspace
        .ok(&["import", &folder])
        .says("imported 3 replies; 1 refused")
        .says("`m`, row 5: it has a cell, C5, of 32,767");
    workspace.ok(&["import", &file]).says("3 already stored");
    workspace.ok(&["score"]);
    assert_eq!(column(&workspace.table("scores"), "answer_correct"), json!([true, false, false]));
    let response = &workspace.table("responses")[0];
    assert_eq!([&response["cost_usd"], &response["latency_seconds"]], [0.00125, 1.234]);
}

#[test]
fn a_key_that_could_be_misread_is_refused_with_the_place_to_mend() {
    const ROW: &str = "1|A|art. 1 k.c.";
    let tab = |name: &str, rows: &[&str]| uncalculated_workbook(&[(name, &sheet_data(rows))]);
    let cases = [
        (
            tab("K", &[TITLE, KEY_HEADER, "1|A|=0"]),
            "row 3 has a cell, C3, whose formula was never calculated; open and",
        ),
        (tab("K", &[TITLE, KEY_HEADER, ROW, "=|=|="]), "row 4 has a cell, A4, whose formula was never calculated"),
        (tab("K", &[TITLE, KEY_HEADER, "1|#N/A|art. 1 k.c."]), "row 3 has a cell, B3, whose formula gives an error"),
        (tab("K", &[TITLE, KEY_HEADER, "1|A|art. 1|k.c."]), "row 3 has a cell, D3, to the right of the header"),
        (tab("K", &[TITLE, "Nr|#N/A|Podstawa", ROW]), "no readable header; it has a cell, B2, whose formula gives"),
        (
            tab(".K", &[TITLE, KEY_HEADER, ROW]),
            "no typed sheet or key: the worksheet `.K` is not read, as it is hidden",
        ),
        (
            tab("K", &[TITLE, "Nr|Odpowiedź|Podstawa|odpowiedź", "1|A|art. 1 k.c.|B"]),
            "`K` has two columns called `odpowiedź`, B and D, which differ",
        ),
        (
            tab("K", &["Przepisano 3.10.2099", TITLE, KEY_HEADER, ROW]),
            "`K` names 2099-09-26 and 2099-10-03; give the right one in a column `exam_date`",
        ),
        (tab("komornicza", &[TITLE, KEY_HEADER, ROW]), "names komornicza and notarialna; give the right one"),
        (
            tab("K", &["26.09.2099", "Egzamin|Nr|Odpowiedź|Podstawa", "notarialna i komornicza|1|A|art. 1 k.c."]),
            "names more than one exam",
        ),
    ];
    let workspace = Workspace::new();
    for (number, (bytes, _)) in cases.iter().enumerate() {
        workspace.add(&format!("{number}.xlsx"), bytes);
    }
    cases.iter().fold(workspace.run(&["check"]).exits(1), |check, (_, cause)| check.prints(cause));
}

#[test]
fn what_is_not_read_or_is_settled_does_not_stop_a_workbook() {
    let rows = sheet_data(&[
        "Egzaminy na aplikację notarialną i komorniczą 26.09.2099, przepisane 3.10.2099",
        "Nr|Pytanie|A|B|C|Odpowiedź|Podstawa|Uwagi|#N/A|Odpowiedź",
        "=1|Ile smoka?|=0|0.6667@2|1.5@5|B|art. 1 k.c.|#N/A|x|B",
        r#"=""|||||||="#,
    ]);
    let workspace = Workspace::built(&[workbook(&[("komornicza 26.09.2099", &rows)])]);
    let questions = workspace.table("questions");
    assert_eq!(column(&questions, "id"), json!(["2099-komornicza-001"]));
    assert_eq!(["choice_a", "choice_b", "choice_c"].map(|name| &questions[0][name]), ["0", "67%", "2 dni"]);
    workspace.ok(&["check"]).prints("is read without a cell, I2, whose formula gives an error");
}

#[test]
fn replies_are_read_as_a_script_wrote_them() {
    let workspace = Workspace::with_exam();
    let rows = sheet_data(&[
        "item_id|model|run|model_version|reply|latency_ms|note|Reply",
        &format!("{FIRST}|4.1@0|0.7@0|45876@1|A|1,250|#N/A|B"),
        &format!("{SECOND}|4.1@0|0.7@0||A|||="),
    ]);
    workspace
        .ok(&["import", &workspace.write("a.xlsx", workbook(&[("R", &rows)]))])
        .says("imported 1 reply; 1 refused")
        .says("row 3: it has a cell, H3, whose formula was never calculated")
        .says("`latency_ms`: `1,250` is not clear")
        .says("`R` has two columns called `reply`, H and E, which differ; only H is read");
    workspace.ok(&["score"]);
    let response = &workspace.table("responses")[0];
    assert_eq!(["model", "run", "model_version"].map(|name| &response[name]), ["4.1", "0.7", "2025-08-07"]);
    assert!(response["latency_seconds"].is_null());
}
