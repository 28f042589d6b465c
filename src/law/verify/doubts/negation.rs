//! Whether a claim follows a provision's words but turns their negation.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::worded::{Worded, key};
use super::{ClaimComparison, DoubtKind};
use crate::law::verify::claims::CITED;
use crate::text::regex;
use crate::text::spans::tokens;

/// A word's surroundings are this many words on either side in the claim, and a few more in the provision.
const CLAIM_REACH: usize = 5;
const PROVISION_REACH: usize = 9;
/// Two words are counterparts if their surroundings share this many meaningful words, and this share of the claim's.
const FEWEST_SHARED: usize = 3;
const LEAST_SHARE: f64 = 0.65;
/// A short claim with nothing foreign in it needs no such count, if the provision has at most this many more words.
const SHORT_RULE_MARGIN: usize = 3;
/// Where so many words on either side are the same, the claim copies the provision, and nothing makes up for a turn.
const COPIED_REACH: usize = 3;
/// A word that a provision has more often than this is compared with its first places only.
const MOST_PLACES: usize = 64;
/// The words of a doubt reach this far on either side of the turned one.
const SHOWN_REACH: usize = 2;

/// A word of the claim and its counterpart in the provision, of which only one is denied.
struct Turn {
    stated: usize,
    true_one: usize,
}

impl ClaimComparison<'_> {
    /// The doubt, with the position of its provision among the claim's own citations.
    pub(super) fn turned_negation(&self) -> Option<(usize, DoubtKind)> {
        self.cited.iter().enumerate().find_map(|(position, rule)| {
            let provision = &rule.own;
            let turns: Vec<Turn> = (0..self.claim.tokens.len()).filter_map(|at| self.turn_at(at, provision)).collect();
            let (first, last) = (turns.first()?, turns.last()?);
            // Two turns may undo each other, or draw a fair conclusion from the opposite.
            let is_single = last.stated - first.stated <= SHOWN_REACH
                && turns.iter().all(|turn| is_denied(&self.claim, turn.stated) == is_denied(&self.claim, first.stated));
            if !is_single
                || self.is_fact_at(self.claim.tokens[first.stated].span.start)
                || (self.is_offset(first, provision) && !self.is_copied(first, provision))
            {
                return None;
            }
            let (stated, true_words) = (around(&self.claim, first.stated), around(provision, first.true_one));
            Some((position, DoubtKind::Negation { stated, true_words }))
        })
    }

    fn turn_at(&self, stated: usize, provision: &Worded) -> Option<Turn> {
        let claim = &self.claim;
        let word = claim.word(stated);
        if word == "nie"
            || word.chars().nth(1).is_none()
            || word == "się"
            || counterparts(claim, stated, provision).is_empty()
        {
            return None;
        }
        // `nie oznaczony` is an older spelling of `nieoznaczony`.
        if stated > 0 && claim.word(stated - 1) == "nie" && provision.text.contains(&format!("nie{word}")) {
            return None;
        }
        let near = surroundings(claim, stated, CLAIM_REACH);
        let denied = is_denied(claim, stated);
        // Of the counterparts that are denied as the claim's word is, or are not, the one with the most in common.
        let closest = |text: &Worded, is_same_way: bool| {
            let places = counterparts(claim, stated, text).into_iter();
            let places = places.filter(|&at| (is_denied(text, at) == denied) == is_same_way);
            places.map(|at| (surroundings(text, at, PROVISION_REACH).intersection(&near).count(), at)).max()
        };
        let (shared, true_one) = closest(provision, false)?;
        let is_short_rule = shared > 0
            && shared == near.len()
            && surroundings(provision, true_one, PROVISION_REACH).len() <= shared + SHORT_RULE_MARGIN;
        let has_enough = shared >= FEWEST_SHARED && shared as f64 >= LEAST_SHARE * near.len() as f64;
        let is_same_role = is_same_role((claim, stated), (provision, true_one));
        if !(is_short_rule || has_enough) || !is_same_role {
            return None;
        }
        let mut agreeing = self.cited_and_rivals().filter_map(|rule| closest(&rule.article, true));
        agreeing.all(|(agreeing, _)| agreeing < shared).then_some(Turn { stated, true_one })
    }

    fn is_copied(&self, turn: &Turn, provision: &Worded) -> bool {
        let words_around = |text: &Worded, at: usize| -> Vec<u64> {
            let is_kept = |other: &usize| text.word(*other) != "nie";
            let sentence = window(text, at, PROVISION_REACH);
            let before = (sentence.start..at).rev().filter(is_kept).take(COPIED_REACH);
            let after = (at + 1..sentence.end).filter(is_kept).take(COPIED_REACH);
            before.chain(after).map(|other| key(&text.tokens[other])).collect()
        };
        let copied = words_around(&self.claim, turn.stated);
        copied.len() > COPIED_REACH && copied == words_around(provision, turn.true_one)
    }

    /// Whether a word near the turn may make up for it, as in `może tylko` for `nie może, chyba że`.
    fn is_offset(&self, turn: &Turn, provision: &Worded) -> bool {
        let offsets = regex!(
            r"^(?:nie|tylko|jedynie|wyłącznie|dopiero|najwyżej|najpóźniej|chyba|bez|ani|czy|contrario|wyjątk\w+|brak\w*|zakaz\w*|zabr[oa]n\w+|wyklucz\w+|wyłącz\w+|niedopuszcz\w+|maksymaln\w+)$"
        );
        let count = |text: &Worded, at: usize, reach: usize| {
            let own_negation = usize::from(is_denied(text, at) && without_prefix(&text.word(at)).is_none());
            let words = window(text, at, reach).filter(|&at| offsets.is_match(&text.word(at)));
            words.count().saturating_sub(own_negation)
        };
        let (claim, reach) = (&self.claim, PROVISION_REACH);
        let is_exception =
            |text: &Worded, at: usize| (window(text, at, 3 * reach).start..at).any(|it| text.word(it) == "chyba");
        let follows = |text: &Worded, at: usize, words: &[&str]| {
            (at..window(text, at, 3 * reach).end).any(|it| words.contains(&&*text.word(it)))
        };
        // `nie może, jeżeli` states the exception of `może, chyba że`.
        let states_exception = follows(provision, turn.true_one, &["chyba"])
            && !follows(claim, turn.stated, &["chyba"])
            && follows(claim, turn.stated, &["jeżeli", "jeśli", "gdy"]);
        // An `ani` only carries on the provision's own `nie`, so a claim that drops both has turned it.
        let carried_on =
            window(provision, turn.true_one, CLAIM_REACH).filter(|&at| provision.word(at) == "ani").count();
        (is_exception(provision, turn.true_one) && !is_exception(claim, turn.stated))
            || states_exception
            || count(claim, turn.stated, 2 * reach) > count(provision, turn.true_one, 3 * reach)
            || count(provision, turn.true_one, CLAIM_REACH) > count(claim, turn.stated, reach) + carried_on
    }
}

/// Whether two forms of a word play one part: `nie wykonuje` does not deny `zdolność do wykonywania`, nor does
/// `nie są postanowieniami` deny `dotyczy to postanowień`.
fn is_same_role(first: (&Worded, usize), second: (&Worded, usize)) -> bool {
    let before = |(text, at): (&Worded, usize)| text.word(at.wrapping_sub(1));
    let is_governed = |word| regex!(r"^(?:do|od|na|z|w|o|po|przez|dla|to)$").is_match(&before(word));
    first.0.word(first.1) == second.0.word(second.1) || is_governed(first) == is_governed(second)
}

/// The places in `text` of the claim's word, with or without a `nie` joined to it.
fn counterparts(claim: &Worded, at: usize, text: &Worded) -> Vec<usize> {
    let word = claim.word(at);
    let mut places: Vec<usize> = text.places_of(key(&claim.tokens[at])).iter().copied().take(MOST_PLACES).collect();
    let opposite = without_prefix(&word).map_or_else(|| format!("nie{word}"), str::to_owned);
    if without_prefix(&opposite).is_some() || without_prefix(&word).is_some() {
        places.extend(tokens(&opposite).iter().flat_map(|token| text.places_of(key(token))).take(MOST_PLACES));
    }
    places
}

/// `ważna` for `nieważna`. Other words that start so, such as `nieruchomość`, deny nothing.
fn without_prefix(word: &str) -> Option<&str> {
    let stems = ["ważn", "dopuszczaln", "zbywaln", "odpłatn", "skuteczn", "możliw", "umyśln", "jawn"];
    word.strip_prefix("nie").filter(|rest| stems.iter().any(|stem| rest.starts_with(stem)))
}

/// Whether a `nie` governs the word: joined to it, just before it, or before the like of `może być`.
fn is_denied(text: &Worded, at: usize) -> bool {
    let auxiliary = regex!(r"^(?:jest|są|być|będzie|będą|może|mogą|można|wolno|ma|mają|się|zosta\w+|powin\w+)$");
    let governing = (0..at).rev().take(CLAIM_REACH).map(|before| text.word(before)).find(|it| !auxiliary.is_match(it));
    (governing.as_deref() == Some("nie")) != without_prefix(&text.word(at)).is_some()
}

/// The indexes within `reach` of a word that lie in its sentence.
fn window(text: &Worded, at: usize, reach: usize) -> Range<usize> {
    let starts_sentence = |word: usize| {
        let gap = &text.text[text.tokens[word - 1].span.end..text.tokens[word].span.start];
        gap.contains('.') && text.text[text.tokens[word].span.start..].starts_with(char::is_uppercase)
    };
    let (first, end) = (at.saturating_sub(reach), text.tokens.len().min(at + reach + 1));
    let start = (first + 1..=at).rfind(|&word| starts_sentence(word)).unwrap_or(first);
    start..(at + 1..end).find(|&word| starts_sentence(word)).unwrap_or(end)
}

/// The roots of the meaningful words around one, but for those that lead up to a citation.
fn surroundings(text: &Worded, at: usize, reach: usize) -> FxHashSet<u64> {
    let leading =
        regex!(r"^(?:zgodnie|stosownie|myśl|według|treścią|treści|stanowi|przepis\w*|bowiem|natomiast|wynika)$");
    let others = window(text, at, reach).filter(|&other| other != at && !leading.is_match(&text.word(other)));
    others.filter_map(|other| text.tokens[other].root).collect()
}

fn around(text: &Worded, at: usize) -> String {
    let words = window(text, at, SHOWN_REACH);
    text.excerpt(text.tokens[words.start].span.start..text.tokens[words.end - 1].span.end).replace(CITED, "…")
}
