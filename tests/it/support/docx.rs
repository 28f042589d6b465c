//! Writes DOCX files from pieces of WordprocessingML.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Lists 1 and 2 are lettered `A.` and share their count, which list 2 restarts. List 3 is numbered
/// `1.`, and the style `Pytanie` puts a paragraph in it.
pub fn document(body: &str) -> Vec<u8> {
    let level = |format: &str| {
        format!(r#"<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="%1."/></w:lvl>"#)
    };
    let numbering = format!(
        r#"<w:numbering><w:abstractNum w:abstractNumId="7">{}</w:abstractNum><w:abstractNum w:abstractNumId="8">{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="7"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>
        <w:num w:numId="3"><w:abstractNumId w:val="8"/></w:num></w:numbering>"#,
        level("upperLetter"),
        level("decimal")
    );
    let styles = r#"<w:styles><w:style w:styleId="Lista"><w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style>
        <w:style w:styleId="Pytanie"><w:basedOn w:val="Lista"/></w:style></w:styles>"#;
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    archive(&[("word/document.xml", &document), ("word/numbering.xml", &numbering), ("word/styles.xml", styles)])
}

/// `{…}` is raised.
pub fn runs(text: &str) -> String {
    let run = |(index, text): (usize, &str)| {
        let properties = ["", r#"<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>"#][index % 2];
        format!("<w:r>{properties}<w:t>{text}</w:t></w:r>")
    };
    text.split(['{', '}']).enumerate().map(run).collect()
}

pub fn paragraph(text: &str) -> String {
    format!("<w:p>{}</w:p>", runs(text))
}

pub fn listed(list: u32, text: &str) -> String {
    format!(
        r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="{list}"/></w:numPr></w:pPr>{}</w:p>"#,
        runs(text)
    )
}

pub fn table(rows: &[[&str; 3]]) -> String {
    let row = |cells: &[&str; 3]| {
        format!("<w:tr>{}</w:tr>", cells.map(|cell| format!("<w:tc>{}</w:tc>", paragraph(cell))).concat())
    };
    format!("<w:tbl>{}</w:tbl>", rows.iter().map(row).collect::<String>())
}
