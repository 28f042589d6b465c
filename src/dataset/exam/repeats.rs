//! Finds the questions that the Ministry has asked before.

use std::collections::{BTreeMap, BTreeSet};

use crate::law::exam::Letter;
use crate::tables::dataset::QuestionRow;
use crate::text::stem::search_terms;

/// The least Dice similarity of two twins' words.
const TWIN_SIMILARITY: f64 = 0.8;

/// Sets `duplicate_group` and `first_seen`. Twins of twins are one group.
pub fn group(questions: &mut [QuestionRow]) {
    questions.sort_by(|a, b| a.id.cmp(&b.id));
    let mut by_article = BTreeMap::<_, Vec<usize>>::new();
    for (index, question) in questions.iter().enumerate() {
        let articles: BTreeSet<_> = question.citations.iter().map(|cited| (&cited.act, cited.unit.article())).collect();
        articles.into_iter().for_each(|article| by_article.entry(article).or_default().push(index));
    }
    let terms: Vec<_> = questions.iter().map(Terms::of).collect();
    let mut earliest: Vec<usize> = (0..questions.len()).collect();
    for candidates in by_article.values() {
        for (position, &later) in candidates.iter().enumerate() {
            for &earlier in candidates[..position].iter().filter(|&&earlier| terms[earlier].is_twin_of(&terms[later])) {
                let (kept, merged) = (earliest[earlier].min(earliest[later]), earliest[earlier].max(earliest[later]));
                earliest.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
    }
    for (index, first) in earliest.into_iter().enumerate() {
        questions[index].duplicate_group = questions[first].id.clone();
        questions[index].first_seen = questions[first].exam_id.year;
    }
}

struct Terms {
    /// The stem with all three options, whose order does not matter.
    whole: BTreeSet<String>,
    /// The stem with the right option: the statement that is tested.
    statement: BTreeSet<String>,
}

impl Terms {
    fn of(question: &QuestionRow) -> Self {
        // Every stem opens by naming its act, which would make any two short questions on one act alike.
        let stem = question.question.as_deref().map(|stem| stem.split_once(", ").map_or(stem, |(_, rest)| rest));
        let with_options = |letters: &[Letter]| {
            let texts = stem.into_iter().chain(letters.iter().filter_map(|&letter| question.choice(letter)));
            texts.flat_map(search_terms).collect()
        };
        Self { whole: with_options(&Letter::ALL), statement: with_options(question.answer.as_slice()) }
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        let dice = |a: &BTreeSet<String>, b: &BTreeSet<String>| {
            2.0 * a.intersection(b).count() as f64 / (a.len() + b.len()) as f64
        };
        dice(&self.whole, &other.whole).max(dice(&self.statement, &other.statement)) >= TWIN_SIMILARITY
    }
}
