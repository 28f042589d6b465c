//! What became of each document, and every problem met on the way.

use std::collections::BTreeMap;

use crate::config::errata::Acknowledgement;
use crate::store::documents::{Entry, is_called};
use crate::tables::dataset::{DocumentKind, DocumentRow, DocumentStatus};
use crate::tables::declare::Table;
use crate::tables::problems::{Code, Problem};

#[derive(Default)]
pub struct Ledger {
    /// By hash, each with the problems within it.
    documents: BTreeMap<String, (DocumentRow, Vec<Problem>)>,
    problems: Vec<Problem>,
}

impl Ledger {
    /// Enters a document as used.
    pub fn enter(&mut self, entry: &Entry, kind: Option<DocumentKind>, supplied: bool, problems: Vec<Problem>) {
        let (sha256, name, bytes) = (entry.sha256.clone(), entry.name.clone(), entry.bytes);
        let url = entry.provenances.iter().find_map(|from| from.url.clone());
        let problems = problems.into_iter().map(|problem| problem.in_document(&sha256, &name)).collect();
        self.documents.insert(
            sha256.clone(),
            (DocumentRow { sha256, name, kind, url, status: DocumentStatus::Used, bytes, supplied }, problems),
        );
    }

    pub fn set_status(&mut self, entry: &Entry, status: DocumentStatus) {
        if let Some((row, problems)) = self.documents.get_mut(&entry.sha256) {
            row.status = status;
            // Faults in a paper that another replaces reach no table.
            problems.retain(|_| status != DocumentStatus::Superseded);
        }
    }

    pub fn set_aside(&mut self, entry: &Entry, status: DocumentStatus, why: Problem) {
        self.set_status(entry, status);
        self.report_in(entry, why);
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    pub fn report_in(&mut self, entry: &Entry, problem: Problem) {
        self.report(problem.in_document(&entry.sha256, &entry.name));
    }

    pub fn close(self, acknowledgements: &[Acknowledgement]) -> (Vec<DocumentRow>, Vec<Problem>) {
        let (documents, within): (Vec<_>, Vec<_>) = self.documents.into_values().unzip();
        let mut problems: Vec<Problem> = within.into_iter().flatten().chain(self.problems).collect();
        for acknowledgement in acknowledgements {
            let mut covered = problems.iter_mut().filter(|problem| covers(acknowledgement, problem)).peekable();
            let is_stale = covered.peek().is_none();
            covered.for_each(|problem| problem.acknowledged = Some(acknowledgement.reason.0.clone()));
            if is_stale {
                let Acknowledgement { code, document, record, .. } = acknowledgement;
                let place = document.as_ref().map_or(String::new(), |document| format!(" in {document}"));
                let message = format!("errata.toml acknowledges a `{code}` problem{place} that does not occur");
                problems.push(Problem { record: record.clone(), ..Problem::warning(Code::StaleErratum, message) });
            }
        }
        problems.sort_by(|a, b| a.key().cmp(&b.key()));
        problems.dedup();
        (documents, problems)
    }
}

fn covers(Acknowledgement { code, document, record, .. }: &Acknowledgement, problem: &Problem) -> bool {
    let own_document = problem.document.as_deref().zip(problem.document_name.as_deref());
    *code == problem.code
        && document.as_ref().is_none_or(|named| own_document.is_some_and(|(hash, name)| is_called(hash, name, named)))
        && record
            .as_ref()
            .is_none_or(|named| problem.record.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(named.trim())))
}
