//! A team's own questions: reading them, asking them, and keeping them out of every release.

use serde_json::{Value, json};

use crate::releases::{all_text, export};
use crate::search::workspace;
use crate::support::chat::{COMPLETIONS, completion};
use crate::support::every_task::{CURRENT_TEXT, EARLIER_TEXT, EXAM_DAY};
use crate::support::papers::FIRST;
use crate::support::server::{Reply, Server};
use crate::support::xlsx::{sheet_data, workbook};
use crate::support::{Run, Workspace, column};

const QUESTIONS: &str = "Pytania działu smoków;;;;;;;;;\r\n;;;;;;;;;\r\n\
    Lp.;Treść pytania;Odp. A;Odp. B;Odp. C;Odp. D;Odp. E;Poprawna odpowiedź;Podstawa prawna;Stan prawny\r\n\
    1.;Czego wymaga zbycie bazyliszka?;ciszy;mgły;deszczu;rosy;zgody sołtysa;e);art. 1¹ § 1 KC;01.01.2090\r\n\
    2.;\"Co mówi kodeks\r\no zbyciu bazyliszka?\";;;;;;Że trzeba pisma.;art. 1(1) § 1 k.c.;\r\n\
    3.;Czy bazyliszek jest rzeczą?;;;;;;NIE;art. 1^1 § 2 k.c.;\r\n\
    4.;;;;;;;;;\r\n";

fn add(workspace: &Workspace, name: &str, bytes: impl AsRef<[u8]>) -> Run {
    workspace.ok(&["add", "--format", "own", &workspace.write(&format!("input/{name}"), bytes)]);
    workspace.ok(&["build"])
}

#[test]
fn questions_with_any_number_of_options_get_the_gold_text_of_their_day_and_are_marked() {
    let workspace = workspace();
    add(&workspace, "Dział smoków.csv", QUESTIONS).says("3 questions in own/dzial-smokow");
    let rows = workspace.table("own_questions");
    assert_eq!(column(&rows, "answer"), json!(["E", "Że trzeba pisma.", "B"]));
    assert_eq!(column(&rows, "law_date"), json!(["2090-01-01", EXAM_DAY, EXAM_DAY]));
    assert_eq!(column(&rows, "provision_text"), json!([EARLIER_TEXT, CURRENT_TEXT, "Smok nie jest rzeczą."]));
    assert_eq!((&rows[1]["choices"], &rows[2]["choices"]), (&json!([]), &json!(["tak", "nie"])));

    let server = Server::start();
    let reply = json!({"answer": "E", "legal_basis": "art. 1^1 § 1 k.c.", "legal_basis_content": EARLIER_TEXT});
    server.answer(COMPLETIONS, move |_| Reply::json(200, &completion(&reply.to_string())));
    workspace.ok(&["eval", "--model", "vllm/m", "--task", "own", "--base-url", &format!("{}/v1", server.url)]);
    let prompts: String = server.requests().iter().map(|request| request.json()["messages"].to_string()).collect();
    assert!(prompts.contains(r"01.01.2090 r.\n\nCzego wymaga zbycie bazyliszka?\nA. ciszy\n"), "{prompts}");
    assert!(prompts.contains(r"E. zgody sołtysa\n\n") && !prompts.contains("trzeba pisma"), "{prompts}");
    workspace.ok(&["score"]).prints("own/dzial-smokow");
    let scores = workspace.table("scores");
    assert_eq!(column(&scores, "answer_correct"), json!([true, null, false]));
    assert_eq!(column(&scores, "basis_correct"), json!([true, true, false]));
    assert_eq!(column(&scores, "all_pass"), json!([true, false, false]));
    workspace.ok(&["report"]);
}

#[test]
fn a_polish_excels_csv_is_read_and_a_later_file_of_the_same_name_replaces_the_earlier() {
    let workspace = workspace();
    let header = "Pytanie;Podstawa prawna\r\n";
    let kept = "Gdzie śpi smok – łąka czy źródło?;art. 1^1 § 2 k.c.\r\n";
    add(&workspace, "a.csv", format!("{header}{kept}Co je smok?;art. 2 k.c."));
    let before = workspace.row("own_questions", "legal_basis", "art. 1^1 § 2 k.c.");

    let edited = format!("{header}Gdzie trzymać jaja?;art. 11 k.c.\r\n{kept}");
    add(&workspace, "nowe/a.csv", encoding_rs::WINDOWS_1250.encode(&edited).0).says("[superseded]");
    assert_eq!(workspace.table("own_questions").len(), 2);
    assert_eq!(workspace.row("own_questions", "legal_basis", "art. 1^1 § 2 k.c.")["id"], before["id"]);
    add(&workspace, "b.csv", encoding_rs::ISO_8859_2.encode(&edited.replace('–', "-")).0).says("save it as UTF-8");
}

#[test]
fn a_workbook_is_read_as_it_looks() {
    let workspace = workspace();
    let header = "Nr|Pytanie|A|B|Odpowiedź|Podstawa prawna|Data";
    let first = sheet_data(&[
        header,
        "1@0|Ile smoka można zbyć?|0.5@2|1@2|1@2|art. 1{1} k.c.|69399@1",
        "2@0|Czy smok lata?|||tak|art. 2 k.c.|",
        "3@0|Jaki udział?|45293@3|całość|B|art. 2 k.c.|",
    ]) + r#"<mergeCells><mergeCell ref="G2:G3"/></mergeCells>"#;
    let second = sheet_data(&["Stan prawny na 1 maja 2095 r.", header, "1@0|Gdzie jaja?||||art. 11 k.c.|"]);
    let bytes = workbook(&[("Pierwszy", &first), ("Jaja", &second)]);
    workspace.add("unflagged.xlsx", &bytes);
    workspace.ok(&["build"]).says("add --format own");
    add(&workspace, "smoki.xlsx", &bytes)
        .says("`Pierwszy`, row 4 is left out: it has a cell, C4, that Excel turned into");
    let rows = workspace.table("own_questions");
    assert_eq!(column(&rows, "id"), json!(["own/smoki/1", "own/smoki/2", "own/smoki/jaja-1"]));
    assert_eq!(column(&rows, "law_date"), json!(["2090-01-01", "2090-01-01", "2095-05-01"]));
    assert_eq!((&rows[0]["choices"], &rows[0]["answer"]), (&json!(["50%", "100%"]), &json!("B")));
    assert_eq!(rows[0]["provisions"][0]["unit"], "art. 1^1");

    add(&workspace, "cut.xlsx", &bytes[..bytes.len() / 2]).says("not a readable XLSX file");
}

#[test]
fn a_hidden_draft_is_not_read_and_keeps_its_ids() {
    let workspace = workspace();
    let header = "Nr|Pytanie|Odpowiedź|Podstawa prawna|Uwagi";
    let draft = sheet_data(&[header, "1|Czy smok lata?|nie|art. 2 k.c."]);
    let questions = sheet_data(&[header, "1|Czy smok lata?|tak|art. 2 k.c.|#N/A", "2|Czy smok pływa?|=|art. 2 k.c."]);
    add(&workspace, "a.xlsx", workbook(&[(".Szkic", &draft), ("Pytania", &questions)]))
        .says("row 3 is left out: it has a cell, C3, whose formula was never calculated");
    workspace.run(&["check"]).prints("`.Szkic` is not read, as it is hidden");
    let rows = workspace.table("own_questions");
    assert_eq!((column(&rows, "id"), column(&rows, "answer")), (json!(["own/a/pytania-1"]), json!(["A"])));
}

#[test]
fn every_row_that_cannot_be_trusted_is_named() {
    let workspace = workspace();
    let rows = [
        ("1,Dobre?,x,y,,A,art. 2 k.c.,,", ""),
        ("1,Inne?,x,y,,A,art. 2 k.c.,,", "line 3 is left out: it has the same id or question as line 2"),
        ("2,Luka?,x,,z,A,art. 2 k.c.,,", "option B is blank"),
        ("3,Dwie?,x,y,z,\"A, C\",art. 2 k.c.,,", "the answer `A, C` is not one of its 3 options"),
        ("4,Bez?,x,y,,,art. 2 k.c.,,", "it has options but no answer"),
        ("5,Litera?,,,,B,art. 2 k.c.,,", "there are no options"),
        ("6,Kiedy?,,,,,art. 2 k.c.,01/02/2099,", "`01/02/2099` is not a date"),
        ("7,Skąd?,x,y,,A,,,", "the legal basis is blank"),
        ("8,Zwyczaj?,,,,,zwyczaj,,", "line 10: the basis `zwyczaj` names no provision"),
        ("9,Zbycie wymaga formy?,,,,,art. 11 k.c.,,", "more words of art. 1^1 than of art. 11"),
        ("10,Ile?,3,2,1,1,art. 2 k.c.,,", "the answer `1` may mean option A or C"),
        ("11,Te same?,x,y,x.,B,art. 2 k.c.,,", "options A and C are the same"),
    ];
    let header = "id,question,choice_a,choice_b,choice_c,answer,legal_basis,law_date,autor\n";
    add(&workspace, "q.csv", header.to_owned() + &rows.map(|(row, _)| row).join("\n"));
    assert_eq!(column(&workspace.table("own_questions"), "id"), json!(["own/q/1", "own/q/8", "own/q/9"]));
    let checked = workspace.run(&["check"]).exits(1).prints("these columns are not read: autor");
    rows.iter().fold(checked, |checked, (_, message)| checked.prints(message));

    add(&workspace, "no-basis.csv", "pytanie;źródło\nCo?;art. 2 k.c.").says("it needs a column `podstawa prawna`");
    add(&workspace, "gap.csv", "pytanie;a;c;klucz;przepis\nCo?;x;y;a;art. 2 k.c.").says("leaves one out");
    add(&workspace, "empty.csv", "pytanie;przepis\n").says("no questions below its header");
}

#[test]
fn no_export_holds_a_trace_of_them() {
    let workspace = workspace();
    add(&workspace, "bazyliszek.csv", "pytanie;przepis\nStary bazyliszek?;art. 2 k.c.");
    let unheld = "5;Bazyliszek?;;;;;;;art. 5 ustawy o bazyliszkach górskich;\r\n6;Bazyliszek?;;;;;;;bazyliszek;\r\n";
    add(&workspace, "bazyliszek.csv", format!("{QUESTIONS}{unheld}"));
    add(&workspace, "bazyliszek-zepsuty.csv", "bazyliszek");
    workspace.score(&[
        ("m", FIRST, "B"),
        ("m", "own/bazyliszek/1", "E, bo bazyliszek"),
        ("bazyliszek", "own/bazyliszek/3", "B"),
    ]);
    let is_own = |document: &&Value| document["name"].as_str().unwrap().starts_with("own:");
    let documents = workspace.table("documents");
    let hashes: Vec<&str> = documents.iter().filter(is_own).map(|row| row["sha256"].as_str().unwrap()).collect();
    assert_eq!(hashes.len(), 3);
    for format in ["hf", "jsonl", "csv", "lm-eval", "inspect", "beir"] {
        let flags =
            if ["hf", "jsonl", "csv"].contains(&format) { " --with-sources --with-replies --all-rulings" } else { "" };
        export(&workspace, format, &format!("--format {format}{flags}"));
        let text = all_text(&workspace, format).to_lowercase();
        assert!(text.contains(FIRST), "{format}");
        for trace in hashes.iter().chain(&["bazylisz", "own/", "aplikant_bundle"]) {
            assert!(!text.contains(trace), "{format} has {trace}");
        }
    }
}

#[test]
fn a_number_keeps_the_words_of_its_format_and_a_titles_day_goes_before_a_column_of_dates() {
    let workspace = workspace();
    let rows = sheet_data(&[
        "Stan prawny na 1.01.2095",
        "Pytanie|A|B|C|D|E|Odpowiedź|Podstawa prawna|Data",
        "Ile?|50@4|3@5|3@6|1@6|500@7|B|art. 2 k.c.|69399@1",
    ]);
    add(&workspace, "a.xlsx", workbook(&[("A", &rows), ("B", "<sheetData></sheetData>")]));
    let row = &workspace.table("own_questions")[0];
    assert_eq!(row["choices"], json!(["50%", "3 dni", "3 lata", "1 rok", "500 zł"]));
    assert_eq!(row["law_date"], "2095-01-01");
    workspace.run(&["check"]).prints("to use the column `data`, call it `stan prawny`");
}

#[test]
fn a_copy_that_was_added_without_the_flag_is_not_released_and_the_version_stays() {
    let workspace = workspace();
    let released = |folder: &str| {
        export(&workspace, folder, "--format jsonl --with-sources");
        std::fs::read_to_string(workspace.path(&format!("{folder}/SHA256SUMS"))).unwrap()
    };
    let before = released("before");
    let paper = "exam,date,number,question,a,b,c,answer,legal_basis\n\
        adwokacka,2098-09-26,1,Co je bazyliszek?,x,y,z,A,art. 2 k.c.\n";
    workspace.add("kopia.csv", paper.as_bytes());
    workspace.add("probny.csv", paper.replace("2098", "2097").as_bytes());
    assert_ne!(released("leaked"), before);
    add(&workspace, "probny.csv", paper).says("only that copy is used");
    assert_eq!(released("after"), before);
}

#[test]
fn a_file_that_a_build_would_refuse_for_its_size_is_not_added() {
    let workspace = Workspace::new();
    let file = workspace.write("input/large.csv", "a".repeat(48 << 20));
    workspace.run(&["add", "--format", "own", &file]).exits(1).says("47 MiB of own questions");
    assert!(!workspace.path("raw/objects").exists());
}

#[test]
fn struck_out_text_is_refused_and_hidden_rows_are_read_with_a_warning() {
    let workspace = workspace();
    let rows = sheet_data(&[
        "Nr|Pytanie|Odpowiedź|Podstawa prawna|Uwagi",
        "1|Czy smok lata?|tak|art. {1}1 k.c.",
        "2@8|Czy smok pływa?|tak|art. 2 k.c.",
        "3|Czy smok{ }śpi?|tak|art. 2 k.c.|{stara} uwaga",
    ]);
    let struck = rows.replace(r#"<vertAlign val="superscript"/>"#, "<strike/>");
    let filtered = struck.replace("<row>", r#"<row hidden="1">"#);
    add(&workspace, "a.xlsx", workbook(&[("Pytania", &filtered)]))
        .says("row 2 is left out: it has a cell, D2, with struck-out text")
        .says("row 3 is left out: it has a cell, A3, with struck-out text");
    workspace.run(&["check"]).prints("some rows are hidden or filtered out");
    assert_eq!(column(&workspace.table("own_questions"), "id"), json!(["own/a/3"]));

    // LibreOffice says of each run that it is not struck out.
    add(&workspace, "a.xlsx", workbook(&[("Pytania", &struck.replace("<strike/>", r#"<strike val="false"/>"#))]));
    assert_eq!(column(&workspace.table("own_questions"), "id"), json!(["own/a/1", "own/a/3"]));

    let header = sheet_data(&["Pytanie|Odpowiedź|Podstawa prawna|Stan {prawny}", "Czy smok lata?|tak|art. 2 k.c.|"]);
    let struck = header.replace(r#"<vertAlign val="superscript"/>"#, "<strike/>");
    add(&workspace, "b.xlsx", workbook(&[("Pytania", &struck)]))
        .says("header of `Pytania` has a cell, D1, with struck-out");
}
