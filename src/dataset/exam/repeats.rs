//! Finds the questions that the Ministry has asked before. Two questions are twins if their keys cite a
//! common article and their words are nearly the same.

use std::collections::{BTreeMap, BTreeSet};

use crate::law::exam::Letter;
use crate::tables::dataset::QuestionRow;
use crate::text::stem::search_terms;

/// The least Dice similarity of two twins' words.
const TWIN_SIMILARITY: f64 = 0.8;

/// Sorts the questions by id, and sets their `duplicate_group` and `first_seen`. Twins of twins are one group.
pub fn group(questions: &mut [QuestionRow]) {
    questions.sort_by(|a, b| a.id.cmp(&b.id));
    let terms: Vec<QuestionTerms> = questions.iter().map(QuestionTerms::of).collect();
    // For each question, the position of the first question of its group.
    let mut group_of: Vec<usize> = (0..questions.len()).collect();
    for positions in positions_by_cited_article(questions) {
        for (count_before, &later) in positions.iter().enumerate() {
            for &earlier in &positions[..count_before] {
                if terms[earlier].is_twin_of(&terms[later]) {
                    join_groups(&mut group_of, earlier, later);
                }
            }
        }
    }
    for (position, first_of_group) in group_of.into_iter().enumerate() {
        questions[position].duplicate_group = questions[first_of_group].id.clone();
        questions[position].first_seen = questions[first_of_group].exam_id.year;
    }
}

/// For each article that is cited, the positions of the questions that cite it.
fn positions_by_cited_article(questions: &[QuestionRow]) -> Vec<Vec<usize>> {
    let mut by_article = BTreeMap::<_, Vec<usize>>::new();
    for (position, question) in questions.iter().enumerate() {
        let articles: BTreeSet<_> = question.citations.iter().map(|cited| (&cited.act, cited.unit.article())).collect();
        for article in articles {
            by_article.entry(article).or_default().push(position);
        }
    }
    by_article.into_values().collect()
}

/// Makes one group of those of two questions. The group that starts earlier takes in the other.
fn join_groups(group_of: &mut [usize], one_question: usize, other_question: usize) {
    let kept = group_of[one_question].min(group_of[other_question]);
    let dissolved = group_of[one_question].max(group_of[other_question]);
    for group in group_of {
        if *group == dissolved {
            *group = kept;
        }
    }
}

/// The two sets of words by which questions are compared.
struct QuestionTerms {
    /// The stem with all three options, whose order does not matter.
    whole: BTreeSet<String>,
    /// The stem with the right option: the statement that is tested.
    statement: BTreeSet<String>,
}

impl QuestionTerms {
    fn of(question: &QuestionRow) -> Self {
        Self {
            whole: terms_with_options(question, &Letter::ALL),
            statement: terms_with_options(question, question.answer.as_slice()),
        }
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        are_alike(&self.whole, &other.whole) || are_alike(&self.statement, &other.statement)
    }
}

/// The terms of a question's stem and of these options.
fn terms_with_options(question: &QuestionRow, letters: &[Letter]) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    if let Some(stem) = question.question.as_deref() {
        // Every stem opens by naming its act, which would make any two short questions on one act alike.
        let after_opening = stem.split_once(", ").map_or(stem, |(_, rest)| rest);
        terms.extend(search_terms(after_opening));
    }
    for option in letters.iter().filter_map(|&letter| question.choice(letter)) {
        terms.extend(search_terms(option));
    }
    terms
}

/// Two empty sets are not alike.
fn are_alike(first: &BTreeSet<String>, second: &BTreeSet<String>) -> bool {
    let shared = first.intersection(second).count();
    shared > 0 && 2.0 * shared as f64 / (first.len() + second.len()) as f64 >= TWIN_SIMILARITY
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_of_twins_are_one_group() {
        let mut group_of = [0, 1, 2, 3];
        join_groups(&mut group_of, 2, 3);
        join_groups(&mut group_of, 0, 3);
        assert_eq!(group_of, [0, 1, 0, 0]);
    }

    #[test]
    fn sets_are_alike_from_four_shared_words_in_five() {
        let set = |words: &str| words.split_whitespace().map(String::from).collect();
        assert!(are_alike(&set("a b c d e"), &set("a b c d x")));
        assert!(!are_alike(&set("a b c d"), &set("a b c x")));
        assert!(!are_alike(&set(""), &set("")));
    }
}
