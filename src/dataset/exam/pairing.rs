//! Puts each sheet with its key, by the exam type and date that both state.

use std::collections::BTreeMap;

use crate::config::errata::{Choice, Errata};
use crate::dataset::ledger::Ledger;
use crate::read::exam::cover::Cover;
use crate::read::exam::key::Key;
use crate::read::exam::sheet::Sheet;
use crate::store::documents::Entry;
use crate::tables::dataset::DocumentStatus;
use crate::tables::problems::{Code, Problem};

/// A parsed sheet or key with its manifest line.
pub struct Filed<'a, T> {
    pub entry: &'a Entry,
    pub paper: T,
    /// Typed by a maintainer.
    pub is_supplied: bool,
}

pub struct Exam<'a> {
    pub sheet: Filed<'a, Sheet>,
    pub key: Filed<'a, Key>,
}

pub trait Paper: Sized {
    const NAME: &str;

    fn cover(&self) -> Cover;

    /// The numbers of the questions on which two papers of one exam differ.
    fn differences(&self, other: &Self) -> Vec<u32>;
}

impl Paper for Sheet {
    const NAME: &str = "sheet";

    fn cover(&self) -> Cover {
        self.cover
    }

    fn differences(&self, other: &Self) -> Vec<u32> {
        differing(&self.questions, &other.questions)
    }
}

impl Paper for Key {
    const NAME: &str = "key";

    fn cover(&self) -> Cover {
        self.cover
    }

    fn differences(&self, other: &Self) -> Vec<u32> {
        differing(&self.rows, &other.rows)
    }
}

fn differing<T: PartialEq>(a: &BTreeMap<u32, T>, b: &BTreeMap<u32, T>) -> Vec<u32> {
    let last = a.keys().chain(b.keys()).max().copied().unwrap_or(0);
    (0..=last).filter(|number| a.get(number) != b.get(number)).collect()
}

/// `sheets` and `keys` are in the order of adding.
pub fn pair<'a>(
    sheets: Vec<Filed<'a, Sheet>>,
    keys: Vec<Filed<'a, Key>>,
    errata: &Errata,
    ledger: &mut Ledger,
) -> Vec<Exam<'a>> {
    let mut keys = one_for_each_exam(keys, &errata.keys, ledger);
    let mut exams: Vec<Exam> = Vec::new();
    for (cover, sheet) in one_for_each_exam(sheets, &errata.sheets, ledger) {
        let Some(key) = keys.remove(&cover) else {
            let message = format!("no key is dated {} like this sheet, so its questions are left out", cover.date);
            ledger.set_aside(
                sheet.entry,
                DocumentStatus::Unpaired,
                Problem::error(Code::SheetWithoutKey, message).about(cover.id()),
            );
            continue;
        };
        // Ids hold only the year, so a second sitting cannot stand beside the first.
        if let Some(first) = exams.iter().find(|exam| exam.sheet.paper.cover.id() == cover.id()) {
            let message =
                format!("the exam of {} already has this id, so this one is left out", first.sheet.paper.cover.date);
            for entry in [sheet.entry, key.entry] {
                ledger.set_aside(
                    entry,
                    DocumentStatus::Superseded,
                    Problem::error(Code::Superseded, &message).about(cover.id()),
                );
            }
            continue;
        }
        exams.push(Exam { sheet, key });
    }
    for (cover, key) in keys {
        let message = format!("no question sheet is dated {} like this key", cover.date);
        ledger.set_aside(
            key.entry,
            DocumentStatus::Unpaired,
            Problem::error(Code::KeyWithoutSheet, message).about(cover.id()),
        );
    }
    exams
}

/// Of several papers for one exam, the one that the errata choose, or else the last added.
fn one_for_each_exam<'a, T: Paper>(
    papers: Vec<Filed<'a, T>>,
    choices: &[Choice],
    ledger: &mut Ledger,
) -> BTreeMap<Cover, Filed<'a, T>> {
    let is_chosen = |choice: &Choice, filed: &Filed<T>| {
        choice.exam == filed.paper.cover().id() && filed.entry.is_called(&choice.document)
    };
    for choice in choices {
        let fault = match papers.iter().filter(|filed| is_chosen(choice, filed)).count() {
            1 => continue,
            0 => "no",
            _ => "more than one",
        };
        let message = format!("errata.toml chooses `{}`, which is {fault} {} of this exam", choice.document, T::NAME);
        ledger.report(Problem::error(Code::StaleErratum, message).about(choice.exam));
    }

    let mut by_exam = BTreeMap::<Cover, Vec<Filed<T>>>::new();
    papers.into_iter().for_each(|filed| by_exam.entry(filed.paper.cover()).or_default().push(filed));
    let mut winners = BTreeMap::new();
    for (cover, mut rivals) in by_exam {
        // Files fetched in one run come in the page's order, so the site's own dates tell which is later.
        if rivals.iter().all(|filed| filed.entry.uploaded().is_some()) {
            rivals.sort_by_key(|filed| filed.entry.uploaded());
        }
        let chosen =
            choices.iter().find_map(|choice| Some((rivals.iter().rposition(|it| is_chosen(choice, it))?, choice)));
        let winner = rivals.remove(chosen.map_or(rivals.len() - 1, |(index, _)| index));
        for loser in rivals {
            let numbers: Vec<String> = loser.paper.differences(&winner.paper).iter().map(u32::to_string).collect();
            if numbers.is_empty() {
                ledger.set_status(loser.entry, DocumentStatus::Superseded);
                continue;
            }
            let why = if chosen.is_some() { "the errata choose it" } else { "it is the later" };
            let (name, used, unused) = (T::NAME, winner.entry.label(), loser.entry.label());
            let message = format!(
                "the {name} {used} is used instead of {unused}, as {why}; they differ at {}",
                numbers.join(", ")
            );
            let acknowledged = chosen.map(|(_, choice)| choice.reason.0.clone());
            let problem = Problem { acknowledged, ..Problem::warning(Code::Superseded, message).about(cover.id()) };
            ledger.set_aside(loser.entry, DocumentStatus::Superseded, problem);
        }
        winners.insert(cover, winner);
    }
    winners
}
