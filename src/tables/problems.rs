//! What could not be read or used, and why.

use std::fmt;

use super::declare::{stored_as, table};
use crate::law::exam::ExamId;
use crate::text::causes::{Folded, cause_of, count_with_examples, folded};
use crate::text::display::as_ranges;
use crate::text::keywords::keywords;

keywords! {
    pub enum Severity {
        /// Data is lost or may be wrong. `check` fails unless the errata acknowledge it.
        Error = "error",
        Warning = "warning",
    }
}

keywords! {
    /// The kinds of problem. `docs/maintaining.md` says what to do about each.
    pub enum Code {
        Unreadable = "unreadable",
        NoTextLayer = "no_text_layer",
        UnknownDocument = "unknown_document",
        SheetWithoutKey = "sheet_without_key",
        KeyWithoutSheet = "key_without_sheet",
        Superseded = "superseded",
        BadQuestion = "bad_question",
        BadKeyRow = "bad_key_row",
        LawDateUnknown = "law_date_unknown",
        BasisUnread = "basis_unread",
        ActUnlisted = "act_unlisted",
        ActNotHeld = "act_not_held",
        ProvisionMissing = "provision_missing",
        WeakLink = "weak_link",
        StaleErratum = "stale_erratum",
        Numbering = "numbering",
        Bracket = "bracket",
        UndatedChange = "undated_change",
        StrayMark = "stray_mark",
        StrayText = "stray_text",
        AmendmentNotApplied = "amendment_not_applied",
        BadRuling = "bad_ruling",
        LeakingItem = "leaking_item",
        StaleMask = "stale_mask",
        BadItem = "bad_item",
        BrokenRule = "broken_rule",
    }
}

stored_as!(keywords: Severity, Code);

table! {
    "problems" keyed by severity, code, document_name, document, page, record, message;
    /// One row for everything that could not be read or used, or that deserves a look.
    pub struct Problem {
        /// The `sha256` of the document; null for a problem of no single document.
        pub document: Option<String>,
        /// The document's `name`.
        pub document_name: Option<String>,
        /// The exam, question, act or unit concerned.
        pub record: Option<String>,
        /// The page of a PDF, from 1.
        pub page: Option<u32>,
        /// An error makes `check` fail unless it is acknowledged.
        pub severity: Severity,
        /// The kind of problem.
        pub code: Code,
        /// What is wrong.
        pub message: String,
        /// The reason with which the errata acknowledge it.
        pub acknowledged: Option<String>,
    }
}

impl Problem {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            document: None,
            document_name: None,
            record: None,
            page: None,
            severity: Severity::Error,
            code,
            message: message.into(),
            acknowledged: None,
        }
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Names the exam, question, act or unit concerned.
    pub fn about(self, record: impl ToString) -> Self {
        Self { record: Some(record.to_string()), ..self }
    }

    pub fn on_page(self, page: u32) -> Self {
        Self { page: Some(page), ..self }
    }

    pub fn in_document(self, sha256: &str, name: &str) -> Self {
        Self { document: Some(sha256.to_owned()), document_name: Some(name.to_owned()), ..self }
    }

    /// Whether it is an error that the errata do not acknowledge.
    pub fn is_open_error(&self) -> bool {
        self.severity == Severity::Error && self.acknowledged.is_none()
    }

    /// The exam and the number of the question that it is about, if it is about one.
    fn question(&self) -> Option<(ExamId, usize)> {
        let (exam, number) = self.record.as_ref()?.rsplit_once('-')?;
        Some((exam.parse().ok()?, number.parse().ok()?))
    }
}

/// A line for each problem, with its severity. Many files or rulings that fail for one cause share one,
/// and so do many questions of one exam that have the very same message.
pub fn problem_lines<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<(Severity, String)> {
    let cause = |problem: &&Problem| {
        if let Some((exam, _)) = problem.question() {
            return Some(format!(
                "{} {} {exam} {:?} {}",
                problem.severity, problem.code, problem.document, problem.message
            ));
        }
        let is_of_whole_file = problem.document.is_some() && problem.record.is_none() && problem.page.is_none();
        let may_be_countless = is_of_whole_file || problem.code == Code::BadRuling;
        may_be_countless
            .then(|| cause_of(&format!("{} {} {is_of_whole_file} {}", problem.severity, problem.code, problem.message)))
    };
    let name = |problem: &&Problem| problem.record.clone().or(problem.document_name.clone()).unwrap_or_default();
    let line = |problems: Folded<&Problem>| match problems {
        Folded::One(problem) => (problem.severity, problem.to_string()),
        Folded::Many(group) if let Some((exam, _)) = group[0].question() => {
            let mut numbers: Vec<usize> = group.iter().filter_map(|problem| Some(problem.question()?.1)).collect();
            numbers.sort_unstable();
            let questions = format!("{exam}, questions {}", as_ranges(&numbers));
            let all = Problem { page: None, ..group[0].clone() }.about(questions);
            (all.severity, all.to_string())
        }
        Folded::Many(group) => {
            let Problem { severity, code, message, record, .. } = group[0];
            let subjects = count_with_examples(&group, if record.is_some() { "rulings" } else { "files" }, name);
            (*severity, format!("{subjects}: {message} [{code}]"))
        }
    };
    folded(problems, cause).into_iter().map(line).collect()
}

/// As in `klucz.pdf, page 2, 2025-notarialna-017: the row has no letter [bad_key_row]`.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let page = self.page.map(|page| format!("page {page}"));
        let place: Vec<&str> =
            [&self.document_name, &page, &self.record].into_iter().filter_map(Option::as_deref).collect();
        let separator = if place.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{} [{}]", place.join(", "), self.message, self.code)
    }
}
