//! The text that a masked item expects, unless the ruling shows that the law then read otherwise.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;

use super::cues::{announcement_end, dates_the_wording};
use super::reasoning::{Reasoning, Sentence};
use super::restatement::{ArticleRules, LEAST_COVERAGE, RestatingPassage, count_roots};
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::law::print::ProvisionStatus;
use crate::law::statutes::{Certainty, PrintReading, Statutes};
use crate::law::unit::{Unit, UnitLevel};
use crate::text::regex;
use crate::text::spans::Token;

/// A passage beside a citation is meant as a rule's text if it has this score and `LEAST_COVERAGE`.
const LEAST_SCORE: f64 = 6.0;
/// Courts drop a word or two without a sign. More was not in the text that they had.
const MOST_SKIPPED_ROOTS: usize = 2;
/// An announced text with fewer roots is not compared with its unit.
const FEWEST_ANNOUNCED_ROOTS: usize = 8;
/// Of the roots in an announced text's first `OPENING_WORDS` words, its unit must have this share.
const LEAST_ANNOUNCED_SIMILARITY: f64 = 0.6;
const OPENING_WORDS: usize = 30;
/// If another citation starts less than this many bytes from a citation's end, the announced text may be of either.
const JOINT_CITATION_BYTES: usize = 20;

/// The wordings of an article that a masked item may expect.
pub struct GoldWordings<'a> {
    pub certainty: Certainty,
    /// The wordings that agree with the ruling, the likelier first. Empty when `certainty` is `Missing`.
    pub readings: Vec<PrintReading<'a>>,
}

/// The article's wordings on `day` that the reasoning does not contradict.
/// `cited_units` are those of the article that the reasoning cites.
pub fn find<'a>(
    reasoning: &Reasoning,
    article: &Article,
    cited_units: &[Unit],
    statutes: &'a Statutes,
    day: NaiveDate,
) -> GoldWordings<'a> {
    let mentions = reasoning.citations_of(article);
    let citing: Vec<usize> = mentions.iter().map(|mention| reasoning.sentence_index_at(mention.span.start)).collect();
    // A court that dates the wording which it applies knows of another.
    if citing.iter().any(|&index| dates_the_wording(reasoning.text_of(&reasoning.sentences[index]))) {
        return GoldWordings { certainty: Certainty::Missing, readings: Vec::new() };
    }

    // A quotation may stand in the citing sentence, or in the next.
    let nearby: BTreeSet<usize> = citing.iter().flat_map(|&index| [index, index + 1]).collect();
    let nearby: Vec<&Sentence> = nearby.into_iter().filter_map(|index| reasoning.sentences.get(index)).collect();
    let citation = article.citation();
    let wording = statutes.wording(&citation.act, &citation.unit, day);
    let mut readings = Vec::new();
    for reading in [wording.reading, wording.other].into_iter().flatten() {
        let agrees_with_ruling = !cited_units.iter().any(|unit| is_repealed(&reading, unit, day))
            && announces_own_words(reasoning, &mentions, &reading, day)
            && reading.text().is_some_and(|text| is_quoted_alike(text, &nearby, reasoning.text));
        if agrees_with_ruling {
            readings.push(reading);
        }
    }
    let certainty = if readings.is_empty() { Certainty::Missing } else { wording.certainty };
    GoldWordings { certainty, readings }
}

/// The cited parts of the article in the reading's print, none inside another. `None` if it is only cited whole.
pub fn cited_text(reading: &PrintReading, cited_units: &[Unit], day: NaiveDate) -> Option<String> {
    let parts: Vec<&Unit> = cited_units.iter().filter(|unit| unit.parent().is_some()).collect();
    let mut texts = Vec::new();
    for part in &parts {
        let is_inside_another = parts.iter().any(|outer| outer.contains(part) && !outer.is_same(part));
        if !is_inside_another && let Some(text) = text_of(reading, part, day) {
            texts.push(text);
        }
    }
    if texts.is_empty() { None } else { Some(texts.join("\n")) }
}

/// The words on `day` of another unit of the same article, by the reading's print and its replay.
fn text_of<'a>(reading: &PrintReading<'a>, unit: &Unit, day: NaiveDate) -> Option<&'a str> {
    reading.print.provision_on(unit, day)?.full_text.as_deref()
}

fn is_repealed(reading: &PrintReading, unit: &Unit, day: NaiveDate) -> bool {
    reading.print.provision_on(unit, day).is_some_and(|provision| provision.status == ProvisionStatus::Repealed)
}

/// Whether what follows each `Zgodnie z art. … § 2` is mostly the words of that very unit. If not, the
/// unit was rewritten or renumbered. A unit that is once announced rightly may be glossed elsewhere.
fn announces_own_words(reasoning: &Reasoning, mentions: &[&Mention], reading: &PrintReading, day: NaiveDate) -> bool {
    let mut is_announced_rightly = BTreeMap::<&Unit, bool>::new();
    for mention in mentions {
        let Some(opening) = announced_opening(reasoning, mention) else { continue };
        let unit = &mention.citation.unit;
        // A point is quoted with the words that lead into it.
        let mut enclosing_units = std::iter::successors(Some(unit.clone()), Unit::parent);
        let quoted_unit = enclosing_units.find(|enclosing| enclosing.level() < UnitLevel::Point);
        let unit_text = quoted_unit.and_then(|quoted| text_of(reading, &quoted, day)).or(reading.text());
        let similarity = ArticleRules::of(unit_text).similarity(opening);
        *is_announced_rightly.entry(unit).or_default() |= similarity >= LEAST_ANNOUNCED_SIMILARITY;
    }
    is_announced_rightly.into_values().all(|is_right| is_right)
}

/// The first words of what a sentence announces as the text of this citation alone, if there is enough to judge.
fn announced_opening<'a>(reasoning: &'a Reasoning, mention: &Mention) -> Option<&'a [Token]> {
    let sentence = &reasoning.sentences[reasoning.sentence_index_at(mention.span.start)];
    let start = announcement_end(reasoning.text, sentence, &mention.span)?;
    let announced = &sentence.tokens[sentence.token_index_at(start)..];
    let mut other_citations = reasoning.mentions_in(sentence).iter().filter(|other| other.span != mention.span);
    let is_joint = other_citations.any(|other| other.span.start.abs_diff(mention.span.end) < JOINT_CITATION_BYTES);
    if is_joint || count_roots(announced) < FEWEST_ANNOUNCED_ROOTS {
        return None;
    }
    Some(&announced[..announced.len().min(OPENING_WORDS)])
}

/// Whether each rule that the sentences of `text` quote is quoted at least once as `wording` has it.
fn is_quoted_alike(wording: &str, sentences: &[&Sentence], text: &str) -> bool {
    let rules = ArticleRules::of([wording]);
    let mut is_alike_by_rule = BTreeMap::<usize, bool>::new();
    for sentence in sentences {
        let mut passages = rules.passages(sentence, LEAST_SCORE);
        passages.retain(|passage| passage.coverage >= LEAST_COVERAGE);
        for passage in &passages {
            // Words that fit several rules, as a list's opening does, quote the one that they fit best.
            let is_outdone = passages.iter().any(|other| overlap(passage, other) && other.score > passage.score);
            if !is_outdone {
                let is_alike = !differs_from_rule(passage, sentence, &rules, text);
                *is_alike_by_rule.entry(passage.rule_index).or_default() |= is_alike;
            }
        }
    }
    is_alike_by_rule.into_values().all(|is_alike| is_alike)
}

fn overlap(first: &RestatingPassage, second: &RestatingPassage) -> bool {
    first.tokens.start < second.tokens.end && second.tokens.start < first.tokens.end
}

/// Whether a passage has a word that its rule lacks, skips some of the rule, or ends otherwise.
fn differs_from_rule(passage: &RestatingPassage, sentence: &Sentence, rules: &ArticleRules, text: &str) -> bool {
    let start = sentence.tokens[passage.tokens.start].span.start;
    let mut end = sentence.tokens[passage.tokens.end - 1].span.end;
    // Where the rule goes on, the court's next words stand in place of the rule's own.
    if !rules.is_finished(passage, sentence) {
        end += rest_of_clause(&text[end..sentence.span.end]).len();
    }
    let mut quoted = sentence.tokens[passage.tokens.start..].iter().take_while(|token| token.span.end <= end);
    if quoted.any(|token| rules.is_foreign(passage, token) && !starts_with_aside(&text[token.span.start..])) {
        return true;
    }
    let has_ellipsis = regex!(r"\.\.\.|…").is_match(&text[start..end]);
    !has_ellipsis && rules.skipped_roots(passage, sentence) > MOST_SKIPPED_ROOTS
}

/// The words up to the next punctuation, with a condition such as `, jeżeli …` that follows them.
fn rest_of_clause(text: &str) -> &str {
    let clause = regex!(r"^[^,;.()–”\x22]*(?:,\s*(?:jeżeli|jeśli|chyba|o ile)[^,;.()–”\x22]*)?");
    clause.find(text).map_or("", |found| found.as_str())
}

/// Whether a text starts with a word that courts slip into a quotation, such as `bowiem`, or with a point's label.
fn starts_with_aside(text: &str) -> bool {
    regex!(
        r"^(?:bowiem|natomiast|zatem|więc|jedynie|wyłącznie|ono?|ona|zosta\w+|czym|czyli|kolei|wówczas|następując\w+|między|innymi)\b|^[0-9]+[.)]"
    )
    .is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees(quotation: &str) -> bool {
        let wording = "Hodowca naprawia szkodę wyrządzoną sąsiadowi przez gołębia w terminie miesiąca.";
        is_quoted_alike(wording, &[&Sentence::whole(quotation)], quotation)
    }

    #[test]
    fn a_courts_aside_is_no_change_of_wording() {
        assert!(agrees("Hodowca naprawia bowiem szkodę wyrządzoną sąsiadowi przez gołębia w terminie miesiąca."));
    }

    #[test]
    fn another_word_within_or_at_the_end_is_a_change_of_wording() {
        assert!(!agrees("Hodowca naprawia szkodę wyrządzoną umyślnie sąsiadowi przez gołębia w terminie miesiąca."));
        assert!(!agrees("Hodowca naprawia szkodę wyrządzoną sąsiadowi przez gołębia w terminie tygodnia."));
    }
}
