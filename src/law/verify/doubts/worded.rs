//! A sentence or a provision, cut into words once for all the tests.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::quantities::{Quantity, quantities};
use crate::text::spans::{Token, sentences, tokens};

/// The hashes that [`terms`] gives.
pub type Terms = FxHashSet<u64>;

/// What few tests need is worked out when it is first asked for.
pub struct Worded {
    pub text: String,
    pub tokens: Vec<Token>,
    pub terms: Terms,
    /// Where each word stands among the tokens, by its [`key`].
    places: OnceCell<FxHashMap<u64, Vec<usize>>>,
    quantities: OnceCell<Vec<Quantity>>,
    terms_by_sentence: OnceCell<Vec<Terms>>,
}

/// What the forms of a word have in common.
pub fn key(token: &Token) -> u64 {
    token.root.unwrap_or(token.word)
}

/// The roots of the meaningful words, and each two of them in a row, which tell a rule from one on the same subject.
pub fn terms(text: &str, tokens: &[Token]) -> Terms {
    let words = tokens.iter().filter(|token| !text[token.span.clone()].starts_with(char::is_numeric));
    let roots: Vec<u64> = words.filter_map(|token| token.root).collect();
    let pairs = roots.windows(2).map(|pair| pair[0].wrapping_add(pair[1]).rotate_left(1));
    pairs.chain(roots.iter().copied()).collect()
}

impl Worded {
    pub fn of(text: String) -> Self {
        let tokens = tokens(&text);
        let (places, quantities, terms_by_sentence) = Default::default();
        Self { terms: terms(&text, &tokens), text, tokens, places, quantities, terms_by_sentence }
    }

    pub fn quantities(&self) -> &[Quantity] {
        self.quantities.get_or_init(|| quantities(&self.text))
    }

    pub fn terms_by_sentence(&self) -> &[Terms] {
        let terms_in = |sentence: &Range<usize>| terms(&self.text, &self.tokens[self.within(sentence)]);
        self.terms_by_sentence.get_or_init(|| sentences(&self.text).iter().map(terms_in).collect())
    }

    /// The word with this index in lower case, or nothing if there is none.
    pub fn word(&self, at: usize) -> String {
        self.tokens.get(at).map(|token| self.text[token.span.clone()].to_lowercase()).unwrap_or_default()
    }

    /// The indexes of the words with this [`key`].
    pub fn places_of(&self, key: u64) -> &[usize] {
        let places = self.places.get_or_init(|| {
            let mut places = FxHashMap::<u64, Vec<usize>>::default();
            for (place, token) in self.tokens.iter().enumerate() {
                places.entry(self::key(token)).or_default().push(place);
            }
            places
        });
        places.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The indexes of the words that start within a span of bytes.
    pub fn within(&self, span: &Range<usize>) -> Range<usize> {
        let first_from = |byte: usize| self.tokens.partition_point(|token| token.span.start < byte);
        first_from(span.start)..first_from(span.end)
    }

    /// A span of bytes on one line.
    pub fn excerpt(&self, span: Range<usize>) -> String {
        self.text[span].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// How many of its terms `other` has too.
    pub fn shared_terms(&self, other: &Terms) -> usize {
        self.terms.iter().filter(|term| other.contains(term)).count()
    }
}
