//! Parsed documents, sorted by kind and entered in the ledger.

use super::exam::pairing::StoredPaper;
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

/// What the documents hold. Each list is in the order of adding.
#[derive(Default)]
pub struct DocumentsByKind<'a> {
    pub sheets: Vec<StoredPaper<'a, Sheet>>,
    pub keys: Vec<StoredPaper<'a, Key>>,
    pub statutes: Vec<(&'a Entry, Statute)>,
    pub act_records: Vec<(&'a Entry, ActRecord)>,
    pub notices: Vec<Notice>,
    pub ruling_versions: Vec<(&'a Entry, Part)>,
    /// The files of other benchmarks.
    pub bundles: Vec<(&'a Entry, Parts)>,
}

impl<'a> DocumentsByKind<'a> {
    /// Sorts the documents, and enters each in the ledger, the rejected ones too.
    pub fn new(documents: impl Iterator<Item = (&'a Entry, Parsed)>, ledger: &mut Ledger) -> Self {
        let mut sorted = Self::default();
        for (entry, parsed) in documents {
            match parsed {
                Ok((contents, problems)) => sorted.add_document(entry, contents, problems, ledger),
                Err(rejection) => enter_rejected(entry, rejection, ledger),
            }
        }
        sorted
    }

    /// A document that holds several things, such as a typed sheet with its key, has the kind of the first.
    fn add_document(&mut self, entry: &'a Entry, contents: Vec<Content>, problems: Vec<Problem>, ledger: &mut Ledger) {
        let is_supplied = contents.iter().any(|content| matches!(content, Content::Supplied));
        ledger.enter(entry, contents.iter().find_map(kind_of), is_supplied, problems);
        for content in contents {
            match content {
                Content::Sheet(paper) => self.sheets.push(StoredPaper { entry, paper, is_supplied }),
                Content::Key(paper) => self.keys.push(StoredPaper { entry, paper, is_supplied }),
                Content::Statute(statute) => self.statutes.push((entry, statute)),
                Content::ActRecord(record) => self.act_records.push((entry, record)),
                Content::Notice(notice) => self.notices.push(notice),
                Content::Ruling(version) => self.ruling_versions.push((entry, version)),
                Content::Framework(bundle) => self.bundles.push((entry, bundle)),
                Content::Supplied => {}
            }
        }
    }
}

fn kind_of(content: &Content) -> Option<DocumentKind> {
    match content {
        Content::Sheet(_) => Some(DocumentKind::ExamSheet),
        Content::Key(_) => Some(DocumentKind::ExamKey),
        Content::Statute(_) => Some(DocumentKind::Statute),
        Content::ActRecord(_) => Some(DocumentKind::ActRecord),
        Content::Notice(_) => Some(DocumentKind::ListNotice),
        Content::Ruling(_) => Some(DocumentKind::Ruling),
        Content::Framework(_) => Some(DocumentKind::Benchmark),
        Content::Supplied => None,
    }
}

fn enter_rejected(entry: &Entry, rejection: Rejection, ledger: &mut Ledger) {
    let status = match rejection.code {
        Code::UnknownDocument => DocumentStatus::Unknown,
        _ => DocumentStatus::Unreadable,
    };
    ledger.enter_unread(entry, status);
    ledger.report_in(entry, Problem::error(rejection.code, rejection.message));
}
