//! Parsed documents, sorted by kind and entered in the ledger.

use super::exam::pairing::Filed;
use super::ledger::Ledger;
use crate::read::exam::key::Key;
use crate::read::exam::sheet::Sheet;
use crate::read::framework::Parts;
use crate::read::parse::{Content, Parsed};
use crate::read::rejection::Rejection;
use crate::read::ruling::Part;
use crate::read::statute::Statute;
use crate::sites::eli::ActRecord;
use crate::sites::ministry::Notice;
use crate::store::documents::Entry;
use crate::tables::dataset::{DocumentKind, DocumentStatus};
use crate::tables::problems::{Code, Problem};

/// Each in the order of adding.
#[derive(Default)]
pub struct Sorted<'a> {
    pub sheets: Vec<Filed<'a, Sheet>>,
    pub keys: Vec<Filed<'a, Key>>,
    pub statutes: Vec<(&'a Entry, Statute)>,
    pub records: Vec<(&'a Entry, ActRecord)>,
    pub notices: Vec<Notice>,
    pub rulings: Vec<(&'a Entry, Part)>,
    pub bundles: Vec<(&'a Entry, Parts)>,
}

impl<'a> Sorted<'a> {
    pub fn new(documents: impl Iterator<Item = (&'a Entry, Parsed)>, ledger: &mut Ledger) -> Self {
        let mut sorted = Self::default();
        for (entry, parsed) in documents {
            match parsed {
                Ok((contents, problems)) => {
                    let is_supplied = contents.iter().any(|content| matches!(content, Content::Supplied));
                    let kinds: Vec<_> =
                        contents.into_iter().filter_map(|content| sorted.take(entry, content, is_supplied)).collect();
                    ledger.enter(entry, kinds.first().copied(), is_supplied, problems);
                }
                Err(Rejection { code, message }) => {
                    let status = if code == Code::UnknownDocument {
                        DocumentStatus::Unknown
                    } else {
                        DocumentStatus::Unreadable
                    };
                    ledger.enter(entry, None, false, Vec::new());
                    ledger.set_aside(entry, status, Problem::error(code, message));
                }
            }
        }
        sorted
    }

    fn take(&mut self, entry: &'a Entry, content: Content, is_supplied: bool) -> Option<DocumentKind> {
        let (kind, ()) = match content {
            Content::Sheet(paper) => (DocumentKind::ExamSheet, self.sheets.push(Filed { entry, paper, is_supplied })),
            Content::Key(paper) => (DocumentKind::ExamKey, self.keys.push(Filed { entry, paper, is_supplied })),
            Content::Statute(statute) => (DocumentKind::Statute, self.statutes.push((entry, statute))),
            Content::ActRecord(record) => (DocumentKind::ActRecord, self.records.push((entry, record))),
            Content::Notice(notice) => (DocumentKind::ListNotice, self.notices.push(notice)),
            Content::Ruling(part) => (DocumentKind::Ruling, self.rulings.push((entry, part))),
            Content::Framework(parts) => (DocumentKind::Benchmark, self.bundles.push((entry, parts))),
            Content::Supplied => return None,
        };
        Some(kind)
    }
}
