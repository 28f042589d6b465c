//! The files that people add or have verified.

use std::collections::HashSet;
use std::panic::{catch_unwind, resume_unwind};

use super::files;
use crate::law::ruling::RulingId;
use crate::law::unit::Unit;
use crate::read::document::{DocumentLine, DocumentPage, prose};
use crate::read::own_questions;
use crate::read::parse::{self, DocumentContent, ParsedDocument};
use crate::read::parse_text::{self, TextContents};
use crate::read::ruling::formats::RulingVersion;
use crate::read::ruling::juddges;
use crate::store::juddges::JuddgesRow;
use crate::tables::law_bundle::LawBundle;
use crate::text::option_letter::OptionLetter;

const FORM_FEED: char = '\u{c}';

/// The parts of a DOCX, parted by form feeds, or those of an XLSX if the first is a worksheet.
pub fn office(text: &str) {
    let parts: Vec<&str> = text.split(FORM_FEED).collect();
    if text.starts_with("<worksheet") {
        let workbook = files::xlsx(&parts);
        check_document(parse::parse(&workbook));
        read_own_questions(&workbook);
    } else {
        let document = files::docx(&parts);
        check_document(parse::parse(&document));
        read_prose(&document, 0);
    }
}

/// The content streams of a PDF that is to be verified, parted by form feeds: a form's, and then each page's.
/// One with no form is also read as an added document is.
pub fn pdf(text: &str) {
    let streams: Vec<&str> = text.split(FORM_FEED).collect();
    let (form, pages) = (streams[0], &streams[1..]);
    let file = files::pdf(form, pages);
    read_prose(&file, pages.len());
    if form.is_empty() {
        match catch_unwind(|| parse::parse(&file)) {
            Ok(parsed) => check_document(parsed),
            // The PDF libraries panic on much that they do not know, and only the fuzzer's hook tells that from ours.
            Err(_) if cfg!(fuzzing) => {}
            Err(panic) => resume_unwind(panic),
        }
    }
}

/// A ruling in any of its formats, or any other file that is text: a statute, a table, or a law bundle less its hash.
/// A text with form feeds is also the cells of a JuDDGES row.
pub fn rulings(text: &str) {
    if text.contains(FORM_FEED) {
        read_juddges_row(text.split(FORM_FEED).collect());
    }
    match parse_text::parse(text.as_bytes(), false) {
        Ok((TextContents::Rulings(versions), _)) => versions.iter().for_each(check_ruling),
        Ok((TextContents::Other(contents), _)) => contents.iter().for_each(check_content),
        Err(_) => {}
    }
    read_own_questions(text.as_bytes());
    if text.starts_with("aplikant") {
        read_law_bundle(text);
    }
}

/// Pages parted by form feeds. A line's first character says where it stands, and `{…}` is raised.
pub fn statutes(text: &str) {
    let line = |(index, text): (usize, &str)| {
        let (mut characters, y) = (text.chars(), 100.0 + 18.0 * index as f32);
        let (left, right, baseline, size) = match characters.next() {
            Some('h') => (57.0, 468.0, 54.0, 9.0),
            Some('d') => (421.0, 468.0, 804.0, 9.0),
            Some('c') => (200.0, 325.0, y, 12.0),
            Some('i') => (82.0, 468.0, y, 12.0),
            Some('j') => (107.0, 400.0, y, 12.0),
            Some('n') => (493.0, 570.0, y - 18.0, 10.0),
            Some('f') => (57.0, 468.0, 690.0 + index as f32, 9.0),
            _ => (57.0, 300.0, y, 12.0),
        };
        let mut line =
            DocumentLine { spans: Vec::new(), left, right, second_word: left + 25.0, baseline, size, words_size: size };
        characters.as_str().split(['{', '}']).enumerate().for_each(|(at, words)| line.push(words, at % 2 == 1));
        Some(line).filter(|line| !line.spans.is_empty())
    };
    let page = |(number, text): (u32, &str)| DocumentPage {
        number,
        height: 842.0,
        lines: text.lines().enumerate().filter_map(line).collect(),
    };
    check_document(parse::pages(&(1..).zip(text.split(FORM_FEED)).map(page).collect::<Vec<_>>()));
}

fn check_document(parsed: ParsedDocument) {
    if let Ok((contents, _)) = parsed {
        contents.iter().for_each(check_content);
    }
}

fn check_content(content: &DocumentContent) {
    match content {
        DocumentContent::Statute(statute) => {
            for provision in &statute.provisions {
                assert!(provision.unit.to_string().parse::<Unit>().is_ok(), "{provision:?}");
            }
        }
        DocumentContent::PrintedRuling(version) => check_ruling(version),
        _ => {}
    }
}

fn check_ruling(version: &RulingVersion) {
    if let Some(body) = &version.body
        && let Some(reasoning) = &body.reasoning
    {
        assert!(body.text.get(reasoning.clone()).is_some(), "{body:?}");
    }
}

fn read_juddges_row(cells: Vec<&str>) {
    let cell = |column: usize| cells.get(column).copied().filter(|cell| !cell.is_empty());
    let row = JuddgesRow {
        id: cell(0).and_then(RulingId::find_in),
        signature: cell(1),
        kind: cell(2),
        court: cell(3),
        date: None,
        published: None,
        full_text: cell(4),
        thesis: cell(5),
        sentence: cell(6),
        reasons: cell(7),
        dissent: cell(8),
        xml: cell(9),
    };
    juddges::version_in(&row).iter().for_each(check_ruling);
}

fn read_prose(bytes: &[u8], pages: usize) {
    let Ok(prose) = prose::read(bytes) else { return };
    let length = prose.text.chars().count();
    assert!(prose.page_starts.is_sorted_by(|earlier, later| earlier.offset < later.offset), "{prose:?}");
    for start in &prose.page_starts {
        assert!(start.offset < length && (1..=pages).contains(&(start.page as usize)), "{prose:?}");
    }
}

fn read_own_questions(bytes: &[u8]) {
    let Ok(own) = own_questions::read("own", bytes, &mut Vec::new()) else { return };
    let mut ids = HashSet::new();
    for question in &own.questions {
        assert!(ids.insert(&question.id), "{question:?}");
        let letter = question.answer.as_deref().and_then(|answer| answer.parse::<OptionLetter>().ok());
        let names_an_option = letter.is_some_and(|letter| letter.index() < question.options.len());
        assert!(question.options.is_empty() || names_an_option, "{question:?}");
    }
}

fn read_law_bundle(text: &str) {
    let file = files::law_bundle(text);
    if let Ok(bundle) = LawBundle::open(file.path())
        && let Ok(part) = bundle.text("acts.toml")
    {
        assert!(text.contains(&part));
    }
}
