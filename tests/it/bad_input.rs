use pdf_extract::{Document, Object, Stream, dictionary};

use crate::support::pdf::Pdf;
use crate::support::{Workspace, docx, papers};

/// A PDF whose page draws a form that draws itself.
fn endless_pdf() -> Vec<u8> {
    let mut document = Document::load_mem(&papers::code("2099-06-01")).unwrap();
    let form = document.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, b"/X Do".to_vec()));
    let page = document.get_dictionary_mut(document.get_pages()[&1]).unwrap();
    page.set("Contents", form);
    page.set("Resources", dictionary! { "XObject" => dictionary! { "X" => Object::from(form) } });
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

/// A PDF whose page draws a form, which draws the next one twice, forty deep.
fn doubling_pdf() -> Vec<u8> {
    let mut document = Document::load_mem(&papers::code("2099-06-01")).unwrap();
    let mut form = document.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, b"q Q".to_vec()));
    let resources = |form| dictionary! { "XObject" => dictionary! { "X" => Object::Reference(form) } };
    for _ in 0..40 {
        form = document.add_object(Stream::new(
            dictionary! { "Subtype" => "Form", "Resources" => resources(form) },
            b"/X Do /X Do".to_vec(),
        ));
    }
    let content = document.add_object(Stream::new(dictionary! {}, b"/X Do".to_vec()));
    let page = document.get_dictionary_mut(document.get_pages()[&1]).unwrap();
    page.set("Contents", content);
    page.set("Resources", resources(form));
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

/// A PDF whose page's content unpacks to a gibibyte.
fn inflating_pdf() -> Vec<u8> {
    let mut document = Document::load_mem(&papers::code("2099-06-01")).unwrap();
    let mut spaces = Stream::new(dictionary! {}, vec![b' '; 16 << 20]);
    spaces.compress().unwrap();
    let spaces = document.add_object(spaces);
    document.get_dictionary_mut(document.get_pages()[&1]).unwrap().set("Contents", vec![Object::from(spaces); 64]);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

#[cfg(unix)]
#[test]
fn a_pdf_that_multiplies_or_inflates_is_given_up() {
    let workspace = Workspace::with_exam();
    workspace.add("doubling.pdf", &doubling_pdf());
    workspace.add("inflating.pdf", &inflating_pdf());
    workspace
        .ok(&["build"])
        .says("error: doubling.pdf: reading it ended abruptly")
        .says("error: inflating.pdf: ")
        .says("3 questions");
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_gives_an_error_and_loses_nothing() {
    let workspace = Workspace::with_exam();
    workspace.score(&[("m", papers::FIRST, "B")]);
    let before = [workspace.table("questions"), workspace.table("scores")];
    let later = workspace.write("later.pdf", papers::code("2100-06-01"));
    let line = |repeat| {
        format!("{}\n", serde_json::json!({"item_id": papers::SECOND, "model": "m", "reply": "A", "repeat": repeat}))
    };
    let replies = workspace.write("more.jsonl", (0..20).map(line).collect::<String>());
    // No file may grow past one block.
    let cramped = |args: &[&str]| {
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_aplikant"), "-C"])
            .arg(workspace.path(""))
            .args(args);
        crate::support::finish(&mut shell).exits(1).says("cannot write")
    };
    for args in [&["add", &later][..], &["import", &replies], &["score"], &["report"]] {
        cramped(args);
    }
    workspace.ok(&["add", &later]);
    cramped(&["build"]);
    assert_eq!([workspace.table("questions"), workspace.table("scores")], before);
    workspace.ok(&["import", &replies]);
    workspace.ok(&["score"]);
    assert_eq!(workspace.table("scores").len(), 21);
}

#[test]
fn each_broken_file_is_named_with_its_cause_and_the_rest_is_built() {
    let workspace = Workspace::with_exam();
    let sheet = papers::sheet(&papers::QUESTIONS);
    let odd_font = regex::bytes::Regex::new("Identity-H").unwrap().replace(&sheet, b"Nonesuch-H").into_owned();
    let cases = [
        ("cut.pdf", sheet[..sheet.len() / 2].to_vec(), "damaged or incomplete PDF"),
        ("empty.pdf", Vec::new(), "the file is empty"),
        ("firewall.pdf", b"<html><title>Request Rejected</title></html>".to_vec(), "a failed download"),
        ("old.doc", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec(), "save it as DOCX"),
        ("scan.pdf", Pdf::new(0.0, 1.0, 1.0, &[]).blank_page().bytes(), "a scan: none of its 2 pages has a text layer"),
        (
            "letter.pdf",
            Pdf::new(50.0, 500.0, 12.0, &[]).flush("Szanowni Państwo").bytes(),
            "it starts `Szanowni Państwo`",
        ),
        ("odd-font.pdf", odd_font, "Nonesuch-H"),
        ("endless.pdf", endless_pdf(), "may nest too deep"),
        ("photos.zip", docx::archive(&[("a.txt", "a")]), "holds no Word document"),
        ("deep.docx", docx::document(&"<w:p>".repeat(5000)), "nested over 200 deep"),
        ("huge.docx", docx::document(&" ".repeat(65 << 20)), "more than 64 MiB"),
    ];
    for (name, bytes, _) in &cases {
        workspace.add(name, bytes);
    }
    let build = workspace.ok(&["build"]);
    assert!(!build.stderr.contains("panicked"), "{build:#?}");
    for (name, _, cause) in cases {
        let problem = workspace.row("problems", "document_name", name);
        assert!(problem["message"].as_str().unwrap().contains(cause), "{problem}");
        assert!(build.stderr.contains(&format!("error: {name}: ")), "{build:#?}");
    }
    assert_eq!(workspace.table("questions").len(), 3);
    workspace.run(&["check"]).exits(1).says("11 errors");
}

#[test]
fn a_file_name_cannot_drive_the_terminal() {
    let workspace = Workspace::new();
    workspace.add("a\u{1b}[2Jb.pdf", b"");
    assert!(!workspace.ok(&["build"]).says("[2Jb.pdf").stderr.contains('\u{1b}'));
}
