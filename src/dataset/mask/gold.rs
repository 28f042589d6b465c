//! The text that a masked item expects, unless the ruling shows that the law then read otherwise.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::cues::announcement_end;
use super::reasoning::{Reasoning, Sentence};
use super::restatement::{LEAST_COVERAGE, Passage, Rules};
use crate::law::article::Article;
use crate::law::print::{Provision, Status};
use crate::law::statutes::{Certainty, Reading, Statutes};
use crate::law::unit::{Level, Unit};
use crate::text::regex;

/// A passage beside a citation is meant as a rule's text if it has this score and `LEAST_COVERAGE`.
const LEAST_SCORE: f64 = 6.0;
/// Courts drop a word or two without a sign. More was not in the text that they had.
const MOST_SKIPPED: usize = 2;
/// An announced text of at least so many roots must, in so many words, have this share of its unit's.
const SHORTEST_ANNOUNCED: usize = 8;
const OPENING_WORDS: usize = 30;
const LEAST_SIMILARITY: f64 = 0.6;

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
        let is_repealed = |unit: &Unit| printed(reading, unit, day).any(|it| it.status == Status::Repealed);
        !units.iter().any(is_repealed)
            && announces_own_words(reasoning, article, reading, day)
            && reading.text().is_some_and(|text| is_quoted_alike(text, &beside, reasoning.text))
    };
    let readings: Vec<Reading> = wording.reading.into_iter().chain(wording.other).filter(agrees).collect();
    Gold { certainty: if readings.is_empty() { Certainty::Missing } else { wording.certainty }, readings }
}

/// Whether what follows each `Zgodnie z art. … § 2` is mostly the words of that very unit. If not, the
/// unit was rewritten or renumbered. A unit that is once announced rightly may be glossed elsewhere.
fn announces_own_words(reasoning: &Reasoning, article: &Article, reading: &Reading, day: NaiveDate) -> bool {
    let mut is_own = BTreeMap::<&Unit, bool>::new();
    for mention in reasoning.citations_of(article) {
        let sentence = &reasoning.sentences[reasoning.sentence_at(mention.span.start)];
        let Some(start) = announcement_end(reasoning.text, sentence, &mention.span) else { continue };
        let announced = &sentence.tokens[sentence.tokens.partition_point(|token| token.span.start < start)..];
        let cites_more = reasoning
            .mentions_in(sentence)
            .iter()
            .any(|other| other.span.start.abs_diff(mention.span.end) < 20 && other.span != mention.span);
        if cites_more || announced.iter().filter(|token| token.root.is_some()).count() < SHORTEST_ANNOUNCED {
            continue;
        }
        // A point is quoted with the words that lead into it.
        let unit = &mention.citation.unit;
        let outer = std::iter::successors(Some(unit.clone()), Unit::parent).find(|it| it.level() < Level::Point);
        let text = outer.and_then(|outer| text_of(reading, &outer, day)).or(reading.text());
        let opening = &announced[..announced.len().min(OPENING_WORDS)];
        *is_own.entry(unit).or_default() |= Rules::of(text).similarity(opening) >= LEAST_SIMILARITY;
    }
    is_own.into_values().all(|is_own| is_own)
}

/// What the reading's print has for another unit of the same article.
fn printed<'a>(reading: &Reading<'a>, unit: &Unit, day: NaiveDate) -> impl Iterator<Item = &'a Provision> {
    reading.print.provisions.iter().filter(move |it| it.unit.is_same(unit) && it.covers(day))
}

fn text_of<'a>(reading: &Reading<'a>, unit: &Unit, day: NaiveDate) -> Option<&'a str> {
    printed(reading, unit, day).next()?.full_text.as_deref()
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
            passages.iter().any(|other| overlaps(other) && other.score > own.score)
        };
        for passage in passages.iter().filter(|passage| !is_outdone(passage)) {
            *is_alike.entry(passage.rule).or_default() |= !differs(passage, sentence, &rules, text);
        }
    }
    is_alike.into_values().all(|is_alike| is_alike)
}

/// Whether a passage has a word that its rule lacks, skips some of the rule, or ends otherwise.
fn differs(passage: &Passage, sentence: &Sentence, rules: &Rules, text: &str) -> bool {
    let aside = regex!(
        r"^(?:bowiem|natomiast|zatem|więc|jedynie|wyłącznie|ono?|ona|zosta\w+|czym|czyli|kolei|wówczas|następując\w+|między|innymi)\b|^[0-9]+[.)]"
    );
    let end = sentence.tokens[passage.tokens.end - 1].span.end;
    let rest = regex!(r"^[^,;.()–”\x22]*(?:,\s*(?:jeżeli|jeśli|chyba|o ile)[^,;.()–”\x22]*)?");
    let rest_of_clause = rest.find(&text[end..sentence.span.end]).map_or("", |found| found.as_str());
    let end = if rules.is_finished(passage, sentence) { end } else { end + rest_of_clause.len() };
    let quoted = sentence.tokens[passage.tokens.start..].iter().take_while(|token| token.span.end <= end);
    let mut foreign = quoted.filter(|token| token.root.is_some() && !rules.is_in_rule(passage, token));
    let is_abridged = regex!(r"\.\.\.|…").is_match(&text[sentence.tokens[passage.tokens.start].span.start..end]);
    foreign.any(|token| !aside.is_match(&text[token.span.start..]))
        || (!is_abridged && rules.skipped(passage, sentence) > MOST_SKIPPED)
}

/// The cited parts of the article in the same print, none inside another. `None` if it is only cited whole.
pub fn cited_text(reading: &Reading, units: &[Unit], day: NaiveDate) -> Option<String> {
    let is_part = |unit: &&Unit| unit.parent().is_some();
    let is_outermost =
        |unit: &&Unit| !units.iter().filter(is_part).any(|outer| outer.contains(unit) && !outer.is_same(unit));
    let texts: Vec<&str> =
        units.iter().filter(is_part).filter(is_outermost).filter_map(|unit| text_of(reading, unit, day)).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
