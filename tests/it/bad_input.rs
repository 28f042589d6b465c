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
