use serde_json::json;

use crate::support::papers::{self, QUESTIONS};
use crate::support::{Workspace, column};

#[test]
fn a_typed_key_reads_the_same_however_a_spreadsheet_saved_it() {
    let clean = "exam_type,exam_date,number,answer,legal_basis\nnotarialna,2099-09-26,1,B,art. 1^1 § 1 k.c.\n,,2,A,art. 2 k.c.\n,,3,C,\"art. 1, 2 k.c.\"\n";
    let titled = "\u{feff}Egzamin na aplikację notarialną 26 września 2099 r.;;\r\n\r\nNr pytania;Prawidłowa odpowiedź;Podstawa prawna;\r\n\
                  1.;b;art. 1¹ § 1 k.c.;\r\n;;;\r\n2,0; A ;art. 2 k.c.\r\n3;C);art. 1, 2 k.c.\r\n";
    let tabbed = clean
        .replace("1, 2", "1¦ 2")
        .replace(',', "\t")
        .replace('¦', ",")
        .replace("2099-09-26", "26.09.2099")
        .to_uppercase()
        .replace("ART", "art")
        .replace("K.C", "k.c");
    for key in [clean, titled, &tabbed] {
        let workspace = Workspace::built(&[papers::sheet(&QUESTIONS), key.into()]);
        let questions = workspace.table("questions");
        assert_eq!(column(&questions, "answer"), json!(["B", "A", "C"]), "{key}");
        assert_eq!(column(&questions, "legal_basis"), json!(["art. 1^1 § 1 k.c.", "art. 2 k.c.", "art. 1, 2 k.c."]));
        assert_eq!(
            [&questions[0]["supplied"], &workspace.row("documents", "name", "document-1")["supplied"]],
            [true, true]
        );
        workspace.ok(&["status"]).prints("| typed");
    }
}

#[test]
fn one_file_can_hold_both_the_sheet_and_the_key() {
    let both = "exam,date,number,question,a,b,c,answer,legal_basis\nkomornicza,2099-09-26,1,\"Smok jest:\",\"gadem,\",\"rybą,\",ptakiem.,A,art. 1 k.c.";
    let workspace = Workspace::built(&[both.into()]);
    let row = workspace.row("questions", "id", "2099-komornicza-001");
    assert_eq!([&row["question"], &row["choice_b"], &row["answer"]], ["Smok jest:", "rybą,", "A"]);
    workspace.ok(&["check"]).prints("ends at question 1, where an exam has 150");
}

#[test]
fn a_fault_in_a_typed_paper_names_its_line() {
    let header = "exam_type,exam_date,number,answer,legal_basis\n";
    for (rows, complaint) in [
        ("notarialna,2099-09-26,1,D,art. 1 k.c.", "line 2: `D` is not one of: A, B, C"),
        ("notarialna,09/10/2099,1,A,art. 1 k.c.", "line 2: `09/10/2099` is not a date"),
        ("notarialna,2099-09-26,1,A,art. 1, 2 k.c.", "line 2 has more cells than the header"),
        ("notarialna,2099-09-26,1,A,x\n,,1,B,x", "line 3 repeats the number 1"),
        ("notarialna,2099-09-26,1,A,x\nkomornicza,,2,B,x", "a file holds one exam"),
        (",2099-09-26,1,A,x", "needs a column `exam_type`"),
    ] {
        Workspace::built(&[format!("{header}{rows}").into()]).run(&["check"]).exits(1).prints(complaint);
    }
}

#[test]
fn a_key_in_a_polish_excels_code_page_is_read_and_its_differences_are_given_as_ranges() {
    let workspace = Workspace::with_exam();
    let key = "Aplikacja notarialna 26 września 2099 r.\r\nNr;Odpowiedź;Podstawa\r\n1;C;art. 2 § 1 k.c.\r\n";
    workspace.add("klucz.csv", &encoding_rs::WINDOWS_1250.encode(key).0);
    workspace.ok(&["build"]).says("they differ at 1–3");
    assert_eq!(workspace.row("questions", "id", papers::FIRST)["legal_basis"], "art. 2 § 1 k.c.");
}
