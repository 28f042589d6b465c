//! Ways into the parsers, for the targets in `.fuzz/`. Each panics only if a parser is at fault.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use chrono::NaiveDate;
use zip::write::SimpleFileOptions;

use crate::law::act::ActId;
use crate::law::amendment::Command;
use crate::law::amendment::apply::apply;
use crate::law::amendment::revision::{PublishedAct, compile};
use crate::law::running_text;
use crate::law::statutes::Statutes;
use crate::law::unit::Unit;
use crate::law::verify::Corpus;
use crate::law::verify::limits::VerifierLimits;
use crate::law::verify::review::TextToReview;
use crate::read::document::{DocumentLine, DocumentPage};
use crate::read::{parse, parse_text};
use crate::tables::results::Profile;
use crate::task::quotation::QuotationMetrics;

/// Any prose, through the grammar and the verifier.
pub fn citations(text: &str) {
    static LAW: LazyLock<Corpus> =
        LazyLock::new(|| Corpus::new(crate::config::built_in_registry(), Statutes::new(Vec::new())));
    let read = TextToReview::of(text, &LAW, VerifierLimits::OF_DOCUMENT);
    let Ok(review) = read.and_then(|read| LAW.review(&read, &[], NaiveDate::MAX, NaiveDate::MAX)) else { return };
    for place in review.rulings.iter().map(|it| &it.place).chain(review.other_sources.iter().map(|it| &it.place)) {
        assert!(place.start < place.end && place.end as usize <= text.chars().count(), "{place:?}");
    }
    for finding in review.findings {
        assert!(finding.start < finding.end && finding.end as usize <= text.chars().count(), "{finding:?}");
        assert!(finding.citation.unit.to_string().parse::<Unit>().is_ok(), "{finding:?}");
    }
}

/// A model's reply, and a file of them.
pub fn replies(text: &str) {
    let said = crate::task::reply::understand(text, &["tak", "nie", "może"]);
    assert!((0.0..=1.0).contains(&QuotationMetrics::of(&said.quotation, text, None, Profile::Default).rouge_w));
    let lines = text.matches('\n').count() + 1;
    for record in crate::eval::import::records::read(std::path::Path::new(""), text).into_iter().flatten() {
        assert!(record.line <= lines.max(text.len()));
    }
}

/// The three XML parts of a DOCX, parted by form feeds.
pub fn docx(text: &str) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in ["document", "numbering", "styles"].into_iter().zip(text.split('\u{c}')) {
        archive.start_file(format!("word/{name}.xml"), options).unwrap();
        archive.write_all(part.as_bytes()).unwrap();
    }
    let _ = parse::parse(&archive.finish().unwrap().into_inner());
}

/// A ruling in any of its formats, or any other document that is text.
pub fn rulings(text: &str) {
    let _ = parse_text::parse(text.as_bytes(), false);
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
    let _ = parse::pages(&(1..).zip(text.split('\u{c}')).map(page).collect::<Vec<_>>());
}

/// An act, an act that amends it, and an act that amends the second, parted by form feeds.
pub fn amendments(text: &str) {
    let mut texts = text.split('\u{c}');
    let mut next_tree = || running_text::articles(texts.next().unwrap_or_default());
    let (mut tree, amending, revising) = (next_tree(), next_tree(), next_tree());
    let commands_of = |tree, revisions: &[&Command]| {
        let day = NaiveDate::default();
        let act = PublishedAct { id: ActId::in_journal("1970", "1"), tree, published: Some(day), earliest: day };
        compile(act, revisions).commands
    };
    let revisions = commands_of(revising, &[]);
    for command in commands_of(amending, &revisions.iter().collect::<Vec<_>>()) {
        let before = tree.clone();
        assert!(apply(&mut tree, &command.operations).is_ok() || tree == before, "half of {command:?} was applied");
    }
    for (provision, _) in tree.values().flat_map(|article| article.provisions()) {
        assert!(provision.unit.to_string().parse::<Unit>().is_ok(), "{provision:?}");
    }
}

/// The seeds, and every input that the fuzzer once found a fault with.
#[test]
fn kept_inputs_pass() {
    let targets = [
        ("citations", citations as fn(&str)),
        ("replies", replies),
        ("docx", docx),
        ("rulings", rulings),
        ("statutes", statutes),
        ("amendments", amendments),
    ];
    for (name, target) in targets {
        let inputs = std::fs::read_dir(format!("{}/.fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_ne!(inputs.map(|input| target(&std::fs::read_to_string(input.unwrap().path()).unwrap())).count(), 0);
    }
}
