//! The text that a masked item expects, unless the ruling shows that the law then read otherwise.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::reasoning::{Reasoning, Sentence};
use super::restatement::{Passage, Rules};
use crate::law::article::Article;
use crate::law::print::Status;
use crate::law::statutes::{Certainty, Reading, Statutes};
use crate::law::unit::Unit;
use crate::text::regex;

/// A passage beside a citation is meant as a rule's text if it has this score and this share of the rule's roots.
const LEAST_SCORE: f64 = 6.0;
const LEAST_COVERAGE: f64 = 0.45;
/// Courts drop a word or two without a sign. More was not in the text that they had.
const MOST_SKIPPED: usize = 2;

pub struct Gold<'a> {
    pub certainty: Certainty,
    /// The wordings that agree with the ruling, the likelier first. None when `certainty` is `Missing`.
    pub readings: Vec<Reading<'a>>,
}

/// `units` are those of the article that the reasoning cites.
pub fn find<'a>(
    reasoning: &Reasoning,
    article: &Article,
    units: &[Unit],
    statutes: &'a Statutes,
    day: NaiveDate,
) -> Gold<'a> {
    let citation = article.citation();
    let wording = statutes.wording(&citation.act, &citation.unit, day);
    let citing: Vec<usize> =
        reasoning.citations_of(article).iter().map(|it| reasoning.sentence_at(it.span.start)).collect();
    let mut beside: Vec<usize> = citing.iter().flat_map(|&at| [at, at + 1]).collect();
    beside.sort_unstable();
    beside.dedup();
    let beside: Vec<&Sentence> = beside.iter().filter_map(|&at| reasoning.sentences.get(at)).collect();
    let is_of_its_time = regex!(
        r"brzmieni\w*\s+(?:\S+\s+){0,2}(?:obowiązując|sprzed|przed|pierwotn|wówczas|z\s+d)|(?:poprzedni|pierwotn|dawn|ówczesn)\w+\s+(?:\S+\s+)?brzmieni|stanowił,?\s+(?:że|iż)"
    );
    // A court that dates the wording which it applies knows of another.
    if citing.iter().any(|&at| is_of_its_time.is_match(&reasoning.text[reasoning.sentences[at].span.clone()])) {
        return Gold { certainty: Certainty::Missing, readings: Vec::new() };
    }
    let agrees = |reading: &Reading| {
        let is_repealed = |unit: &Unit| {
            let provisions = reading.print.provisions.iter();
            provisions.filter(|it| it.unit.is_same(unit) && it.covers(day)).any(|it| it.status == Status::Repealed)
        };
        !units.iter().any(is_repealed)
            && reading.text().is_some_and(|text| is_quoted_alike(text, &beside, reasoning.text))
    };
    let readings: Vec<Reading> = wording.reading.into_iter().chain(wording.other).filter(agrees).collect();
    Gold { certainty: if readings.is_empty() { Certainty::Missing } else { wording.certainty }, readings }
}

/// Whether each rule that the sentences quote is quoted at least once as `wording` has it.
fn is_quoted_alike(wording: &str, sentences: &[&Sentence], text: &str) -> bool {
    let rules = Rules::of([wording]);
    let mut is_alike = BTreeMap::<usize, bool>::new();
    for sentence in sentences {
        let mut passages = rules.passages(sentence, LEAST_SCORE);
        passages.retain(|passage| passage.coverage >= LEAST_COVERAGE);
        // Words that fit several rules, as a list's opening does, quote the one that they fit best.
        let is_outdone = |own: &Passage| {
            let overlaps = |other: &Passage| other.tokens.start < own.tokens.end && own.tokens.start < other.tokens.end;
            passages.iter().any(|other| overlaps(other) && other.coverage > own.coverage)
        };
        for passage in passages.iter().filter(|passage| !is_outdone(passage)) {
            *is_alike.entry(passage.rule).or_default() |= !differs(passage, sentence, &rules, text);
        }
    }
    is_alike.into_values().all(|is_alike| is_alike)
}

/// Whether a passage has a word that the article lacks, skips some of its rule, or ends otherwise.
fn differs(passage: &Passage, sentence: &Sentence, rules: &Rules, text: &str) -> bool {
    let aside = regex!(
        r"^(?:bowiem|natomiast|zatem|więc|jedynie|wyłącznie|ono?|ona|zosta\w+|czym|czyli|kolei|wówczas|następując\w+|między|innymi)\b|^[0-9]+[.)]"
    );
    let end = sentence.tokens[passage.tokens.end - 1].span.end;
    let rest_of_clause =
        text[end..sentence.span.end].split([',', ';', '.', '(', ')', '–', '”', '"']).next().unwrap_or_default();
    let end = if rules.is_finished(passage, sentence) { end } else { end + rest_of_clause.len() };
    let quoted = sentence.tokens[passage.tokens.start..].iter().take_while(|token| token.span.end <= end);
    let mut foreign = quoted.filter(|token| token.root.is_some() && !rules.has(token));
    let is_abridged = regex!(r"\.\.\.|…").is_match(&text[sentence.tokens[passage.tokens.start].span.start..end]);
    foreign.any(|token| !aside.is_match(&text[token.span.start..]))
        || (!is_abridged && rules.skipped(passage, sentence) > MOST_SKIPPED)
}

/// The cited parts of the article in the same print, none inside another. `None` if it is only cited whole.
pub fn cited_text(reading: &Reading, units: &[Unit], day: NaiveDate) -> Option<String> {
    let is_part = |unit: &&Unit| unit.parent().is_some();
    let is_outermost =
        |unit: &&Unit| !units.iter().filter(is_part).any(|outer| outer.contains(unit) && !outer.is_same(unit));
    let text_of = |unit: &Unit| {
        reading.print.provisions.iter().find(|it| it.unit.is_same(unit) && it.covers(day))?.full_text.as_deref()
    };
    let texts: Vec<&str> = units.iter().filter(is_part).filter(is_outermost).filter_map(text_of).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
