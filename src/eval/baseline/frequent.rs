//! A baseline that reads nothing: it gives every item the task's commonest article and letter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::reply::{VERSION_DIGITS, answer_turn};
use crate::eval::responder::{ItemRequest, Responder};
use crate::law::article::Article;
use crate::model::Turn;
use crate::task::{KeyView, Task};
use crate::text::option_letter::OptionLetter;
use crate::text::sha256;

pub struct FrequentBaseline {
    letter: Option<OptionLetter>,
    /// The commonest provision of the commonest article.
    basis: Option<String>,
    quotation: Option<String>,
    /// A hash of the above, so that the items are asked again when the answer changes.
    version: String,
}

impl FrequentBaseline {
    pub fn of(task: &dyn Task) -> Self {
        let mut keys: Vec<KeyView> = task.key_views().collect();
        let letter = commonest(keys.iter().filter_map(|key| key.letters.first().copied()));
        let article = commonest(keys.iter().filter_map(first_article));
        keys.retain(|key| first_article(key) == article);
        let basis = commonest(keys.iter().filter_map(|key| key.citations.first()).map(ToString::to_string));
        let quotation = commonest(keys.iter().filter_map(|key| key.quotations.first().cloned()));
        let version = sha256(format!("{letter:?} {basis:?} {quotation:?}"))[..VERSION_DIGITS].to_owned();
        Self { letter, basis, quotation, version }
    }
}

impl Responder for FrequentBaseline {
    fn version(&self) -> Option<&str> {
        Some(&self.version)
    }

    fn respond(&self, _request: &ItemRequest) -> Option<Turn> {
        Some(answer_turn(self.letter, self.basis.clone(), self.quotation.as_deref()))
    }
}

fn first_article(key: &KeyView) -> Option<Article> {
    Article::of(key.citations.first()?)
}

/// The value that occurs most often. A tie goes to the one that sorts first.
fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    let (value, _) = counts.into_iter().min_by_key(|(_, count)| Reverse(*count))?;
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_goes_to_the_value_that_sorts_first() {
        assert_eq!(commonest("cbacb".chars()), Some('b'));
        assert_eq!(commonest("".chars()), None);
    }
}
