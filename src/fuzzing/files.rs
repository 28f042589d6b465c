//! Packs texts into binary files. A fuzzer would spend its time on their checksums and offsets otherwise.

use std::io::{Cursor, Write};

use pdf_extract::{Dictionary, Document, Object, Stream};
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;

use crate::text::sha256;

const DOCX_PARTS: [&str; 8] = [
    "word/document.xml",
    "word/numbering.xml",
    "word/styles.xml",
    "word/footnotes.xml",
    "word/endnotes.xml",
    "word/_rels/document.xml.rels",
    "word/header.xml",
    "word/inserted.html",
];
const XLSX_PARTS: [&str; 4] = ["xl/first.xml", "xl/second.xml", "xl/sharedStrings.xml", "xl/styles.xml"];
const XLSX_FRAME: [(&str, &str); 3] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="a" Target="xl/workbook.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>
        <sheet name="Pytania" sheetId="1" r:id="a"/><sheet name="Klucz" sheetId="2" r:id="b"/></sheets></workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships>
        <Relationship Id="a" Target="first.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>
        <Relationship Id="b" Target="second.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
];

/// `parts` are in the order of `DOCX_PARTS`, and the later ones may be left out.
pub fn docx(parts: &[&str]) -> Vec<u8> {
    archive(DOCX_PARTS.into_iter().zip(parts.iter().copied()))
}

/// `parts` are two worksheets, the shared strings and the styles.
pub fn xlsx(parts: &[&str]) -> Vec<u8> {
    archive(XLSX_PARTS.into_iter().zip(parts.iter().copied()).chain(XLSX_FRAME))
}

fn archive<'a>(parts: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in parts {
        archive.start_file(name, options).unwrap();
        archive.write_all(part.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A PDF of these content streams. They may use the font `/F`, the picture `/P` and, unless it is empty, the form `/X`.
pub fn pdf(form: &str, pages: &[&str]) -> Vec<u8> {
    let mut document = Document::with_version("1.5");
    let stream = |subtype: &str, content: &str| {
        Stream::new(Dictionary::from_iter([("Subtype", subtype.into())]), content.as_bytes().to_vec())
    };
    let font = document.add_object(Dictionary::from_iter([
        ("Type", "Font".into()),
        ("Subtype", "Type1".into()),
        ("BaseFont", "Helvetica".into()),
        ("Encoding", "WinAnsiEncoding".into()),
    ]));
    let picture = document.add_object(stream("Image", ""));
    let mut drawn = Dictionary::from_iter([("P", picture.into())]);
    if !form.is_empty() {
        drawn.set("X", document.add_object(stream("Form", form)));
    }
    let fonts = Dictionary::from_iter([("F", font.into())]);
    let resources = Dictionary::from_iter([("Font", fonts.into()), ("XObject", drawn.into())]);

    let tree = document.new_object_id();
    let mut kids = Vec::<Object>::new();
    for content in pages {
        let content = document.add_object(Stream::new(Dictionary::new(), content.as_bytes().to_vec()));
        let page = [("Type", "Page".into()), ("Parent", tree.into()), ("Contents", content.into())];
        let mut page = Dictionary::from_iter(page);
        // Only pages with no form and resources of their own are shortened and drawn together.
        if form.is_empty() {
            page.set("Resources", resources.clone());
            page.set("MediaBox", [0, 0, 595, 842].map(Object::from).to_vec());
        }
        kids.push(document.add_object(page).into());
    }
    let root = [("Type", "Pages".into()), ("Kids", kids.into()), ("Resources", resources.into())];
    document.objects.insert(tree, Dictionary::from_iter(root).into());
    let catalog = document.add_object(Dictionary::from_iter([("Type", "Catalog".into()), ("Pages", tree.into())]));
    document.trailer.set("Root", catalog);

    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

/// A file of `text` and its hash.
pub fn law_bundle(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    write!(file, "{text}{}", sha256(text)).unwrap();
    file
}
