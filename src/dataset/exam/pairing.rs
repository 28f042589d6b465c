//! Puts each sheet with its key, by the exam type and date that both state.

use std::collections::BTreeMap;

use crate::config::errata::{Choice, Errata};
use crate::dataset::ledger::Ledger;
use crate::read::exam::cover::ExamCover;
use crate::read::exam::key::AnswerKey;
use crate::read::exam::sheet::QuestionSheet;
use crate::store::documents::StoredDocument;
use crate::tables::dataset::DocumentStatus;
use crate::tables::problems::{Code, Problem};
use crate::text::display::as_ranges;

/// A parsed sheet or key, with the document that holds it.
pub struct StoredPaper<'a, T> {
    pub entry: &'a StoredDocument,
    pub paper: T,
    /// Whether a maintainer typed it.
    pub is_supplied: bool,
}

/// The sheet and the key of one exam.
pub struct PairedExam<'a> {
    pub sheet: StoredPaper<'a, QuestionSheet>,
    pub key: StoredPaper<'a, AnswerKey>,
}

impl PairedExam<'_> {
    /// Whether a maintainer typed either paper.
    pub fn is_supplied(&self) -> bool {
        self.sheet.is_supplied || self.key.is_supplied
    }
}

/// What sheets and keys have in common.
trait SheetOrKey {
    /// What messages call it.
    const NAME: &str;
    /// The code of a fault in one of its rows.
    const FAULT: Code;

    fn cover(&self) -> ExamCover;

    /// The numbers of the questions on which two papers of one exam differ.
    fn differences(&self, other: &Self) -> Vec<u32>;
}

impl SheetOrKey for QuestionSheet {
    const NAME: &str = "sheet";
    const FAULT: Code = Code::BadQuestion;

    fn cover(&self) -> ExamCover {
        self.cover
    }

    fn differences(&self, other: &Self) -> Vec<u32> {
        differing_numbers(&self.questions, &other.questions)
    }
}

impl SheetOrKey for AnswerKey {
    const NAME: &str = "key";
    const FAULT: Code = Code::BadKeyRow;

    fn cover(&self) -> ExamCover {
        self.cover
    }

    fn differences(&self, other: &Self) -> Vec<u32> {
        differing_numbers(&self.rows, &other.rows)
    }
}

fn differing_numbers<T: PartialEq>(first: &BTreeMap<u32, T>, second: &BTreeMap<u32, T>) -> Vec<u32> {
    let highest = first.keys().chain(second.keys()).max().copied().unwrap_or(0);
    (0..=highest).filter(|number| first.get(number) != second.get(number)).collect()
}

/// The exams that have both papers. Every other paper is set aside in the ledger.
/// `sheets` and `keys` are in the order of adding.
pub fn pair<'a>(
    sheets: Vec<StoredPaper<'a, QuestionSheet>>,
    keys: Vec<StoredPaper<'a, AnswerKey>>,
    errata: &Errata,
    ledger: &mut Ledger,
) -> Vec<PairedExam<'a>> {
    let mut keys = one_for_each_exam(keys, &errata.keys, ledger);
    let sheets = one_for_each_exam(sheets, &errata.sheets, ledger);
    let mut exams: Vec<PairedExam> = Vec::new();
    for (cover, sheet) in sheets {
        let Some(key) = keys.remove(&cover) else {
            let message = format!("no key is dated {} like this sheet, so its questions are left out", cover.date);
            let problem = Problem::error(Code::SheetWithoutKey, message).about(cover.id());
            ledger.set_aside(sheet.entry, DocumentStatus::Unpaired, problem);
            continue;
        };
        // Ids hold only the year, so a second sitting cannot stand beside the first.
        if let Some(first_sitting) = exams.iter().find(|exam| exam.sheet.paper.cover.id() == cover.id()) {
            let first_date = first_sitting.sheet.paper.cover.date;
            let message = format!("the exam of {first_date} already has this id, so this one is left out");
            for entry in [sheet.entry, key.entry] {
                let problem = Problem::error(Code::Superseded, &message).about(cover.id());
                ledger.set_aside(entry, DocumentStatus::Superseded, problem);
            }
            continue;
        }
        exams.push(PairedExam { sheet, key });
    }
    for (cover, key) in keys {
        let message = format!("no question sheet is dated {} like this key", cover.date);
        let problem = Problem::error(Code::KeyWithoutSheet, message).about(cover.id());
        ledger.set_aside(key.entry, DocumentStatus::Unpaired, problem);
    }
    // A typed file may hold several papers, and it is used if any of them is.
    for entry in exams.iter().flat_map(|exam| [exam.sheet.entry, exam.key.entry]) {
        ledger.set_status(entry, DocumentStatus::Used);
    }
    exams
}

/// Keeps one paper of each exam, and sets the others aside.
fn one_for_each_exam<'a, T: SheetOrKey>(
    papers: Vec<StoredPaper<'a, T>>,
    choices: &[Choice],
    ledger: &mut Ledger,
) -> BTreeMap<ExamCover, StoredPaper<'a, T>> {
    report_stale_choices(&papers, choices, ledger);
    let mut papers_by_exam = BTreeMap::<ExamCover, Vec<StoredPaper<T>>>::new();
    for stored in papers {
        papers_by_exam.entry(stored.paper.cover()).or_default().push(stored);
    }
    papers_by_exam.into_iter().map(|(cover, rivals)| (cover, choose_among(rivals, choices, ledger))).collect()
}

/// Reports each choice of the errata that does not name exactly one paper.
fn report_stale_choices<T: SheetOrKey>(papers: &[StoredPaper<T>], choices: &[Choice], ledger: &mut Ledger) {
    for choice in choices {
        let how_many = match papers.iter().filter(|stored| is_chosen(stored, choice)).count() {
            1 => continue,
            0 => "no",
            _ => "more than one",
        };
        let message =
            format!("errata.toml chooses `{}`, which is {how_many} {} of this exam", choice.document, T::NAME);
        ledger.report(Problem::error(Code::StaleErratum, message).about(choice.exam));
    }
}

fn is_chosen<T: SheetOrKey>(stored: &StoredPaper<T>, choice: &Choice) -> bool {
    choice.exam == stored.paper.cover().id() && stored.entry.is_called(&choice.document)
}

/// Of the papers for one exam, the one that the errata choose, or else the latest. The others are set aside.
fn choose_among<'a, T: SheetOrKey>(
    mut rivals: Vec<StoredPaper<'a, T>>,
    choices: &[Choice],
    ledger: &mut Ledger,
) -> StoredPaper<'a, T> {
    // Files fetched in one run come in the page's order, so the site's own dates tell which is later.
    if rivals.iter().all(|rival| rival.entry.uploaded().is_some()) {
        rivals.sort_by_key(|rival| rival.entry.uploaded());
    }
    let mut winning_position = rivals.len() - 1;
    let mut deciding_choice = None;
    for choice in choices {
        if let Some(position) = rivals.iter().rposition(|rival| is_chosen(rival, choice)) {
            winning_position = position;
            deciding_choice = Some(choice);
            break;
        }
    }
    let winner = rivals.remove(winning_position);
    for loser in &rivals {
        supersede(loser, &winner, deciding_choice, ledger);
    }
    winner
}

/// Sets a paper aside, with a warning if it differs from the one that is used.
fn supersede<T: SheetOrKey>(
    loser: &StoredPaper<T>,
    winner: &StoredPaper<T>,
    deciding_choice: Option<&Choice>,
    ledger: &mut Ledger,
) {
    ledger.forget_faults(loser.entry, T::FAULT, loser.paper.cover().id());
    let numbers: Vec<usize> =
        loser.paper.differences(&winner.paper).into_iter().map(|number| number as usize).collect();
    if numbers.is_empty() {
        ledger.set_status(loser.entry, DocumentStatus::Superseded);
        return;
    }
    let why = if deciding_choice.is_some() { "the errata choose it" } else { "it is the later" };
    let message = format!(
        "the {} {} is used instead of {}, as {why}; they differ at {}",
        T::NAME,
        winner.entry.label(),
        loser.entry.label(),
        as_ranges(&numbers)
    );
    let mut problem = Problem::warning(Code::Superseded, message).about(winner.paper.cover().id());
    problem.acknowledged = deciding_choice.map(|choice| choice.reason.0.clone());
    ledger.set_aside(loser.entry, DocumentStatus::Superseded, problem);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn papers_differ_where_a_row_is_changed_or_missing() {
        let first = BTreeMap::from([(1, 'A'), (2, 'B'), (3, 'C')]);
        let second = BTreeMap::from([(1, 'A'), (2, 'C'), (5, 'C')]);
        assert_eq!(differing_numbers(&first, &second), [2, 3, 5]);
    }
}
