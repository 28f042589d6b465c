//! The PDF and DOCX files that `verify` reads, and what it says of the parts that it cannot read.

use pdf_extract::{Dictionary, Document, Object, Stream, dictionary};

use crate::support::pdf::Pdf;
use crate::support::{Workspace, docx, papers};

const TRUE_QUOTATION: &str = "„Smoka nie wolno zbyć przed upływem roku”";
const FALSE_QUOTATION: &str = "„Smoka wolno zbyć przed upływem roku”";

fn workspace() -> Workspace {
    let code = papers::civil_code("2020-01-01")
        .indented("Art. 1. Kodeks niniejszy reguluje|stosunki ze smokami.")
        .indented("Art. 1{1}. Smoka nie wolno zbyć przed|upływem roku.")
        .indented("Art. 2. § 1. Jaja smoków przechowuje|się w cieple.");
    Workspace::built(&[code.bytes()])
}

/// Each finding as `unit verdict`, and the warnings.
fn verified(workspace: &Workspace, file: Vec<u8>) -> (Vec<String>, String) {
    let run = workspace.ok(&["verify", &workspace.write("pismo", file), "--on", "2020-01-01", "--json"]);
    let findings = run.json()[0]["findings"].as_array().unwrap().clone();
    let spelled = findings.iter().map(|it| format!("{} {}", it["unit"], it["verdict"]).replace('"', ""));
    (spelled.collect(), run.stderr.split_inclusive('\n').filter(|line| line.starts_with("warning")).collect())
}

#[track_caller]
fn assert_read(workspace: &Workspace, file: Vec<u8>, expected: &[&str]) {
    let (findings, warnings) = verified(workspace, file);
    assert_eq!(findings, expected);
    assert_eq!(warnings, "");
}

fn letter() -> Pdf {
    Pdf::new(71.0, 524.0, 12.0, &[(71.0, 40.0, "Opinia, s. #")])
}

/// A PDF of these pages' operators. `/F` is Helvetica and `/Blind` does not say what its characters are. `/Scan` is a
/// picture, and `/Form` draws `Zob. art. X k.c.` with its own `/F`, in which an X is a 2.
fn drawn(pages: &[&str], annotations: Vec<Dictionary>) -> Vec<u8> {
    let mut document = Document::with_version("1.7");
    let helvetica = dictionary! { "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding" };
    let mut other_font = helvetica.clone();
    other_font.set("Encoding", dictionary! { "Differences" => vec![Object::from(b'X' as i64), "two".into()] });
    let blind = dictionary! {
        "Subtype" => "Type0", "BaseFont" => "Blind", "Encoding" => "Identity-H",
        "DescendantFonts" => vec![dictionary! { "FontDescriptor" => dictionary! {} }.into()],
    };
    let form =
        dictionary! { "Subtype" => "Form", "Resources" => dictionary! { "Font" => dictionary! { "F" => other_font } } };
    let form = document.add_object(Stream::new(form, b"BT /F 12 Tf (Zob. art. X k.c.) Tj ET".to_vec()));
    let scan = document.add_object(Stream::new(dictionary! { "Subtype" => "Image" }, vec![0]));
    let annotations: Vec<Object> = annotations.into_iter().map(|it| document.add_object(it).into()).collect();
    let tree = document.new_object_id();
    let add_page = |operators: &&str| {
        let content = document.add_object(Stream::new(dictionary! {}, operators.as_bytes().to_vec()));
        let page =
            dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content, "Annots" => annotations.clone() };
        Object::from(document.add_object(page))
    };
    let pages: Vec<Object> = pages.iter().map(add_page).collect();
    let resources = dictionary! {
        "Font" => dictionary! { "F" => helvetica, "Blind" => blind, "Broken" => dictionary! {} },
        "XObject" => dictionary! { "Form" => form, "Scan" => scan },
    };
    let size = [0, 0, 595, 842].map(Object::from).to_vec();
    let root = dictionary! { "Type" => "Pages", "Kids" => pages, "MediaBox" => size, "Resources" => resources };
    document.objects.insert(tree, root.into());
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

fn shown(text: &str) -> String {
    format!("BT /F 12 Tf 70 400 Td ({text}) Tj ET\n")
}

/// A DOCX whose main part is not where Word puts it. Each other part is a kind, which is also its id, a name and a text.
fn word(body: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let relationship =
        |kind: &str, name: &str| format!(r#"<Relationship Id="{kind}" Type="a/{kind}" Target="{name}"/>"#);
    let root = format!("<Relationships>{}</Relationships>", relationship("officeDocument", "/text/main.xml"));
    let related: String = parts.iter().map(|(kind, name, _)| relationship(kind, &format!("../{name}"))).collect();
    let related = format!("<Relationships>{related}</Relationships>");
    let main = format!("<w:document><w:body>{body}</w:body></w:document>");
    let mut files = vec![("_rels/.rels", &*root), ("text/_rels/main.xml.rels", &related), ("text/main.xml", &main)];
    files.extend(parts.iter().map(|(_, name, text)| (*name, *text)));
    docx::archive(&files)
}

#[test]
fn a_pdfs_footnote_belongs_to_its_sentence() {
    let workspace = workspace();
    let as_source = letter()
        .flush(&format!("Ustawa stanowi: {FALSE_QUOTATION}{{1}}."))
        .flush("Powód wnosi zatem jak na wstępie{2}, o czym niżej.")
        .footnotes("{1} Art. 1{1} k.c.|{2} Zob. art. 99 k.c.");
    assert_read(&workspace, as_source.bytes(), &["art. 1^1 misquoted", "art. 99 not_found"]);

    let within_quotation = letter()
        .flush("Art. 1{1} k.c. stanowi: „Smoka{1} nie wolno")
        .footnotes("{1} Tak też w doktrynie, zob. art. 2 Kodeksu")
        .page()
        .flush("zbyć przed upływem roku”.")
        .footnotes("cywilnego.");
    assert_read(&workspace, within_quotation.bytes(), &["art. 1^1 ok", "art. 2 ok"]);

    let plainly_numbered = letter()
        .flush(&format!("Tak jest{{1}}, a ustawa mówi: {FALSE_QUOTATION}{{2}}."))
        .footnotes("1zob. art. 2 k.c.|2art. 1{1} k.c.");
    assert_read(&workspace, plainly_numbered.bytes(), &["art. 1^1 misquoted", "art. 2 ok"]);

    let like_an_index = letter().flush("Zob. art. 2{1} k.c.").footnotes("{1} Tamże.");
    assert_read(&workspace, like_an_index.bytes(), &["art. 2 ok"]);
}

#[test]
fn a_footnotes_number_may_be_in_the_bodys_type() {
    let workspace = workspace();
    let small_words = letter().flush("Zob. art. 2{1} k.c.").at(71.0, 740.0, 12.0, "1").at(79.0, 740.0, 9.0, "Tamże.");
    assert_read(&workspace, small_words.bytes(), &["art. 2 ok"]);

    let large_words = letter().flush(&format!("Ustawa stanowi: {FALSE_QUOTATION}{{1}}.")).flush("Tak jest.");
    assert_read(&workspace, large_words.at(71.0, 740.0, 12.0, "1 Art. 1{1} k.c.").bytes(), &["art. 1^1 misquoted"]);

    let heading = letter().flush("Zob. art. 1{1} k.c.").at(71.0, 740.0, 12.0, "1 Wnioski");
    assert_read(&workspace, heading.bytes(), &["art. 1^1 ok"]);
}

#[test]
fn a_signature_in_the_margin_is_no_text_layer() {
    let workspace = workspace();
    for place in ["1 0 0 1 70 30", "1 0 0 1 70 800", "0 1 -1 0 20 200"] {
        let signature = "Podpisano elektronicznie. ".repeat(10);
        let scan = format!("q 595 0 0 842 0 0 cm /Scan Do Q BT /F 3 Tf {place} Tm ({signature}) Tj ET");
        let (_, warnings) = verified(&workspace, drawn(&[&shown("Zob. art. 1 k.c."), &scan], vec![]));
        assert!(warnings.contains("page 2: a scan"), "{place}: {warnings}");
    }
}

#[test]
fn a_footnote_is_no_running_foot_and_a_running_head_is_read_once() {
    let pdf = Pdf::new(71.0, 524.0, 12.0, &[(71.0, 40.0, "Uwagi do art. 2 k.c., s. #")])
        .flush("Pierwsza strona.")
        .at(71.0, 790.0, 10.0, "1 Art. 1 k.c.")
        .page()
        .flush("Druga strona.")
        .at(71.0, 790.0, 10.0, "2 Art. 99 k.c.");
    assert_read(&workspace(), pdf.bytes(), &["art. 2 ok", "art. 1 ok", "art. 99 not_found"]);
}

#[test]
fn a_note_under_one_column_takes_nothing_of_the_other() {
    let pdf = letter()
        .flush("Wstęp{1}.")
        .at(71.0, 690.0, 9.0, "{1} Zob. art. 1")
        .at(71.0, 701.0, 9.0, "k.c.")
        .at(320.0, 660.0, 12.0, "Art. 2 k.c.: „Jaja smoków")
        .at(320.0, 696.0, 12.0, "przechowuje się w cieple”.");
    assert_read(&workspace(), pdf.bytes(), &["art. 1 ok", "art. 2 ok"]);
}

#[test]
fn a_list_in_small_type_stays_in_its_quotation() {
    let pdf =
        letter().flush("Art. 2 k.c. stanowi: „Jaja smoków").footnotes("1) przechowuje się").page().flush("w cieple”.");
    assert_read(&workspace(), pdf.bytes(), &["art. 2 ok"]);
}

#[test]
fn a_pdf_is_read_however_its_text_is_drawn() {
    let workspace = workspace();
    let citation = shown("Zob. art. 2 k.c.");
    let overprinted: String =
        "art. 2 k.c.".chars().map(|it| format!("({it}) Tj [{}] TJ ({it}) Tj ", width(it) - 20)).collect();
    for operators in [
        format!("0 1 -1 0 595 0 cm {citation}"),
        format!("-1 0 0 -1 595 842 cm {citation}"),
        format!("0 -1 1 0 0 842 cm {citation}"),
        format!("{citation} 1 0 0 1 0.4 0.2 cm {citation}"),
        format!("BT /F 12 Tf 70 400 Td {overprinted} ET"),
        format!("/Unknown cs 0 sc /Unknown gs\n% A comment.\n  {citation}"),
        "BT /F 12 Tf 14 TL 70 400 Td (Zob. art.) Tj (2) ' 0 0 (k.c.) \" ET".to_owned(),
        format!("{} 1 0 0 1 70 300 cm /Form Do", shown("Pismo")),
        format!(
            "{} q .7 .7 -.7 .7 300 0 cm {} Q 1 0 0 1 0 -14 cm {}",
            shown("Zob. art."),
            shown("KOPIA"),
            shown("2 k.c.")
        ),
        format!("q 200 0 0 100 70 730 cm /Scan Do Q {citation}"),
    ] {
        assert_eq!(
            verified(&workspace, drawn(&[&operators], vec![])),
            (vec!["art. 2 ok".to_owned()], String::new()),
            "{operators}"
        );
    }
    let twice = "1 0 0 1 70 500 cm /Form Do 1 0 0 1 0 -50 cm /Form Do";
    assert_read(&workspace, drawn(&[twice], vec![]), &["art. 2 ok", "art. 2 ok"]);

    let field = dictionary! { "Subtype" => "Widget", "V" => Object::string_literal("art. 99 k.c.") };
    let comment = dictionary! { "Subtype" => "Text", "Contents" => Object::string_literal("art. 98 k.c.") };
    assert_read(&workspace, drawn(&[&citation], vec![field, comment]), &["art. 2 ok", "art. 99 not_found"]);
}

/// In Helvetica, in thousandths of the type's size.
fn width(character: char) -> i32 {
    match character {
        'a' | '2' => 556,
        'k' | 'c' => 500,
        'r' => 333,
        _ => 278,
    }
}

#[test]
fn the_pages_that_could_not_be_read_are_named() {
    let workspace = workspace();
    let scan = "q 595 0 0 842 0 0 cm /Scan Do Q\n";
    let pages = [
        &shown("Zob. art. 1 k.c."),
        "",
        scan,
        "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /DeviceGray ID x EI Q BT /F 9 Tf 70 20 Td (Podpisano) Tj ET",
        "BT /Blind 12 Tf 70 400 Td <00010002000300040005> Tj ET",
        &format!("{} BT /Broken 12 Tf (x) Tj ET", shown("Zob. art. 2 k.c.")),
        "BT /F 12 Tf (cut short",
        &"1 2 3 4 5 6 c ".repeat(100),
        &format!("{scan}BT /F 2 Tf 3 Tr 70 400 Td ({}Zob. art. 99 k.c.) Tj ET", "Rozpoznany tekst. ".repeat(10)),
    ];
    let (findings, warnings) = verified(&workspace, drawn(&pages, vec![]));
    assert_eq!(findings, ["art. 1 ok", "art. 2 ok", "art. 99 not_found"]);
    let warnings: Vec<&str> = warnings.lines().filter_map(|line| Some(line.split_once("read all of ")?.1)).collect();
    let expected = [
        "pages 3–4, 8: a scan or picture with no text layer",
        "page 5: a font that does not say what its characters are",
        "pages 6–7: content that is damaged, or that the reader cannot follow",
    ];
    assert_eq!(warnings, expected);

    let only_scan = workspace.write("skan.pdf", drawn(&[scan], vec![]));
    workspace.run(&["verify", &only_scan]).exits(1).says("skan.pdf: none of it could be read: a scan");
    workspace.run(&["verify", &workspace.write("pusty.pdf", drawn(&[""], vec![]))]).exits(1).says("it has no text");
}

#[test]
fn a_docxs_notes_belong_to_their_sentences() {
    let mark = |kind: &str| format!(r#"<w:r><w:{kind}Reference w:id="2"/></w:r>"#);
    let notes = |kind: &str, text: &str| {
        format!(
            r#"<w:{kind}s><w:{kind} w:id="0"><w:p/></w:{kind}><w:{kind} w:id="2">{}</w:{kind}></w:{kind}s>"#,
            docx::paragraph(text)
        )
    };
    let (opening, closing) = TRUE_QUOTATION.split_at(TRUE_QUOTATION.find(" nie").unwrap());
    let body = format!(
        "<w:p>{}{}</w:p><w:p>{}{}{}</w:p>{}",
        docx::runs(&format!("Ustawa stanowi: {FALSE_QUOTATION}.")),
        mark("footnote"),
        docx::runs(&format!("Art. 1{{1}} k.c. stanowi: {opening}")),
        mark("endnote"),
        docx::runs(closing),
        docx::paragraph("Z poważaniem"),
    );
    let parts = [
        ("footnotes", "f.xml", &*notes("footnote", "Art. 1{1} k.c.")),
        ("endnotes", "e.xml", &notes("endnote", "Por. art. 2 k.c.")),
        ("footer", "foot.xml", &format!("<w:ftr>{}</w:ftr>", docx::paragraph("Zob. art. 99 k.c."))),
    ];
    assert_read(
        &workspace(),
        word(&body, &parts),
        &["art. 1^1 misquoted", "art. 1^1 ok", "art. 2 ok", "art. 99 not_found"],
    );
}

#[test]
fn a_docx_is_read_however_its_characters_are_set() {
    let workspace = workspace();
    let lifted =
        |lift: u8, text: &str| format!(r#"<w:r><w:rPr><w:position w:val="{lift}"/></w:rPr><w:t>{text}</w:t></w:r>"#);
    for (runs, expected) in [
        (docx::runs("1") + &lifted(8, "1"), "art. 1^1 ok"),
        (lifted(1, "2"), "art. 2 ok"),
        (
            "<m:sSup><m:e><m:r><m:t>1</m:t></m:r></m:e><m:sup><m:r><m:t>1</m:t></m:r></m:sup></m:sSup>".into(),
            "art. 1^1 ok",
        ),
        (
            docx::runs("2 ") + r#"<w:r><w:sym w:font="Arial" w:char="F0A7"/></w:r>"# + &docx::runs(" 7"),
            "art. 2 § 7 not_found",
        ),
        (docx::runs("2") + "<w:r><w:br/></w:r>", "art. 2 ok"),
    ] {
        let body = format!("<w:p>{}{runs}{}</w:p>", docx::runs("Zob. art. "), docx::runs(" k.c."));
        assert_read(&workspace, word(&body, &[]), &[expected]);
    }
}

#[test]
fn what_is_inserted_into_a_docx_is_read_or_named() {
    let workspace = workspace();
    let body = docx::paragraph("Zob. art. 2 k.c.") + r#"<w:altChunk r:id="aFChunk"/>"#;
    let page = "<html><style>art. 98 k.c.</style><p>Zob. art.&nbsp;1<sup>1</sup> k.c.</html>";
    assert_read(&workspace, word(&body, &[("aFChunk", "a.html", page)]), &["art. 2 ok", "art. 1^1 ok"]);

    let picture = |side: u32| {
        let graphic = "<a:graphic><a:graphicData><pic:pic/></a:graphicData></a:graphic>";
        format!(
            r#"<w:p><w:r><w:drawing><wp:inline><wp:extent cx="{side}" cy="{side}"/>{graphic}</wp:inline></w:drawing></w:r></w:p>"#
        )
    };
    let (findings, warnings) =
        verified(&workspace, word(&(body + &picture(5_000_000)), &[("aFChunk", "a.rtf", r"{\rtf1}")]));
    assert_eq!(findings, ["art. 2 ok"]);
    assert!(
        warnings.contains("the document: an embedded file") && warnings.contains("the document: a scan"),
        "{warnings}"
    );
    assert_read(&workspace, word(&(picture(900_000) + &docx::paragraph("art. 2 k.c.")), &[]), &["art. 2 ok"]);
}
