//! What became of each document, and every problem met on the way.

use std::collections::BTreeMap;

use crate::config::errata::Acknowledgement;
use crate::law::exam::ExamId;
use crate::store::documents::{StoredDocument, is_called};
use crate::tables::dataset::{DocumentKind, DocumentRow, DocumentStatus};
use crate::tables::declare::Table;
use crate::tables::problems::{Code, Problem};

/// Collects the rows of `documents` and `problems` during a build.
#[derive(Default)]
pub struct Ledger {
    documents_by_hash: BTreeMap<String, EnteredDocument>,
    /// The problems that were found after parsing.
    reported_problems: Vec<Problem>,
}

struct EnteredDocument {
    row: DocumentRow,
    parsing_problems: Vec<Problem>,
}

impl Ledger {
    /// Enters a document as used, with the problems that its parser found.
    /// A supplied document is one that a maintainer typed.
    pub fn enter(
        &mut self,
        entry: &StoredDocument,
        kind: Option<DocumentKind>,
        is_supplied: bool,
        problems: Vec<Problem>,
    ) {
        let row = DocumentRow {
            sha256: entry.sha256.clone(),
            name: entry.name.clone(),
            kind,
            url: entry.provenances.iter().find_map(|from| from.url.clone()),
            status: DocumentStatus::Used,
            bytes: entry.bytes,
            supplied: is_supplied,
        };
        let parsing_problems =
            problems.into_iter().map(|problem| problem.in_document(&entry.sha256, &entry.name)).collect();
        self.documents_by_hash.insert(entry.sha256.clone(), EnteredDocument { row, parsing_problems });
    }

    /// Enters a document whose content is not known, as it is withdrawn or cannot be parsed.
    pub fn enter_unread(&mut self, entry: &StoredDocument, status: DocumentStatus) {
        self.enter(entry, None, false, Vec::new());
        self.set_status(entry, status);
    }

    pub fn set_status(&mut self, entry: &StoredDocument, status: DocumentStatus) {
        if let Some(document) = self.documents_by_hash.get_mut(&entry.sha256) {
            document.row.status = status;
        }
    }

    /// Forgets the faults of one kind that the parser found in one exam, as that paper of the document is not used.
    pub fn forget_faults(&mut self, entry: &StoredDocument, code: Code, exam: ExamId) {
        let Some(document) = self.documents_by_hash.get_mut(&entry.sha256) else { return };
        // A question's id starts with its exam's.
        let exam = exam.to_string();
        let is_of_exam = |problem: &Problem| problem.record.as_ref().is_some_and(|record| record.starts_with(&exam));
        document.parsing_problems.retain(|problem| !(problem.code == code && is_of_exam(problem)));
    }

    /// Marks an entered document as not used, and reports why.
    pub fn set_aside(&mut self, entry: &StoredDocument, status: DocumentStatus, why: Problem) {
        self.set_status(entry, status);
        self.report_in(entry, why);
    }

    /// Reports a problem that belongs to no one document.
    pub fn report(&mut self, problem: Problem) {
        self.reported_problems.push(problem);
    }

    /// Reports a problem of one document.
    pub fn report_in(&mut self, entry: &StoredDocument, problem: Problem) {
        self.report(problem.in_document(&entry.sha256, &entry.name));
    }

    /// The rows of `documents` and of `problems`, with the errata's acknowledgements applied.
    pub fn close(self, acknowledgements: &[Acknowledgement]) -> (Vec<DocumentRow>, Vec<Problem>) {
        let mut rows = Vec::new();
        let mut problems = Vec::new();
        for document in self.documents_by_hash.into_values() {
            // Faults in a document that another replaces reach no table.
            if document.row.status != DocumentStatus::Superseded {
                problems.extend(document.parsing_problems);
            }
            rows.push(document.row);
        }
        problems.extend(self.reported_problems);
        for acknowledgement in acknowledgements {
            acknowledge(acknowledgement, &mut problems);
        }
        problems.sort_by(|a, b| a.key().cmp(&b.key()));
        problems.dedup();
        (rows, problems)
    }
}

/// Gives its reason to each problem that an acknowledgement covers. One that covers none is itself a problem.
fn acknowledge(acknowledgement: &Acknowledgement, problems: &mut Vec<Problem>) {
    let mut covers_any = false;
    for problem in problems.iter_mut().filter(|problem| covers(acknowledgement, problem)) {
        problem.acknowledged = Some(acknowledgement.reason.0.clone());
        covers_any = true;
    }
    if covers_any {
        return;
    }
    let place = match &acknowledgement.document {
        Some(document) => format!(" in {document}"),
        None => String::new(),
    };
    let message = format!("errata.toml acknowledges a `{}` problem{place} that does not occur", acknowledgement.code);
    problems.push(Problem { record: acknowledgement.record.clone(), ..Problem::warning(Code::StaleErratum, message) });
}

/// Whether a problem has the acknowledgement's code, and its document and record where it names them.
fn covers(acknowledgement: &Acknowledgement, problem: &Problem) -> bool {
    acknowledgement.code == problem.code
        && acknowledgement.document.as_ref().is_none_or(|document| is_in_document(problem, document))
        && acknowledgement.record.as_ref().is_none_or(|record| is_about_record(problem, record))
}

/// `document` is a name, or the start of a hash.
fn is_in_document(problem: &Problem, document: &str) -> bool {
    match (&problem.document, &problem.document_name) {
        (Some(hash), Some(name)) => is_called(hash, name, document),
        _ => false,
    }
}

fn is_about_record(problem: &Problem, record: &str) -> bool {
    problem.record.as_ref().is_some_and(|own_record| own_record.eq_ignore_ascii_case(record.trim()))
}
