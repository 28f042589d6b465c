//! Doubts a question's link to the statutes where its right option and the cited provisions have little in common.

use std::collections::HashSet;

use chrono::NaiveDate;

use crate::law::citation::CitedProvision;
use crate::law::exam::Letter;
use crate::law::statutes::Statutes;
use crate::tables::dataset::QuestionRow;
use crate::tables::problems::{Code, Problem};
use crate::text::stem::search_terms;

/// A right option with a smaller share of its words in the cited provisions is flagged.
const WEAK_SHARE: f64 = 0.34;
/// An option with at least this share repeats the provision.
const ECHOED_SHARE: f64 = 0.66;
/// A term with fewer letters does not count towards a share.
const SHORTEST_TERM: usize = 4;

/// A warning if too few words of the right option are in the provisions that the linked question cites.
pub fn check(question: &QuestionRow, basis: &str, statutes: &Statutes) -> Option<Problem> {
    // Without a text there is nothing to compare.
    question.provision_text.as_ref()?;
    let answer = question.answer?;
    let right_option = question.choice(answer)?;
    let cited_terms = cited_terms(question, statutes);
    let share = share_cited(right_option, &cited_terms)?;
    if share >= WEAK_SHARE || asks_for_odd_one_out(question, answer, &cited_terms) {
        return None;
    }
    let percent = 100.0 * share;
    let message = format!("only {percent:.0}% of the words of the right option, `{right_option}`, are in {basis}");
    Some(Problem::warning(Code::WeakLink, message))
}

/// The terms of each wording of the cited provisions. A point of a list is read with the words that lead up to it.
fn cited_terms(question: &QuestionRow, statutes: &Statutes) -> HashSet<String> {
    let mut terms = HashSet::new();
    for provision in &question.provisions {
        for text in [&provision.text, &provision.other_text].into_iter().flatten() {
            terms.extend(search_terms(text));
        }
        if let Some(day) = question.law_date {
            terms.extend(lead_in_terms(&provision.citation(), day, statutes));
        }
    }
    terms
}

/// The terms in the own words of each unit that holds the cited one.
fn lead_in_terms(cited: &CitedProvision, day: NaiveDate, statutes: &Statutes) -> Vec<String> {
    let mut terms = Vec::new();
    for outer_unit in std::iter::successors(cited.unit.parent(), |unit| unit.parent()) {
        if let Some(reading) = statutes.wording(&cited.act, &outer_unit, day).reading
            && let Some(provision) = reading.provision
            && let Some(own_words) = &provision.text
        {
            terms.extend(search_terms(own_words));
        }
    }
    terms
}

/// The share of an option's terms that are among `cited_terms`. `None` if it has no term that counts.
fn share_cited(option: &str, cited_terms: &HashSet<String>) -> Option<f64> {
    let mut terms = search_terms(option);
    terms.retain(|term| term.chars().count() >= SHORTEST_TERM);
    if terms.is_empty() {
        return None;
    }
    let shared = terms.iter().filter(|term| cited_terms.contains(*term)).count();
    Some(shared as f64 / terms.len() as f64)
}

/// Where both wrong options are in the provision, the question asks which one is not.
fn asks_for_odd_one_out(question: &QuestionRow, answer: Letter, cited_terms: &HashSet<String>) -> bool {
    let wrong_letters = Letter::ALL.into_iter().filter(|&letter| letter != answer);
    let mut wrong_options = wrong_letters.filter_map(|letter| question.choice(letter));
    wrong_options.all(|option| share_cited(option, cited_terms).is_some_and(|share| share >= ECHOED_SHARE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_of_short_words_has_no_share() {
        let cited_terms: HashSet<String> = search_terms("Termin przedawnienia wynosi sześć lat.").into_iter().collect();
        assert_eq!(share_cited("termin zasiedzenia", &cited_terms), Some(0.5));
        assert_eq!(share_cited("3 dni", &cited_terms), None);
    }
}
