//! What to hide of a reasoning for one article.

use std::ops::Range;

use super::cues::{announcement_end, speaks_of_case, speaks_of_rule};
use super::reasoning::{Reasoning, Sentence};
use super::restatement::Rules;
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::tables::items::{MaskKind, MaskMethod};
use crate::text::regex;
use crate::text::spans::tokens;

/// The score that a passage needs in a sentence that cites the article or speaks of "the provision",
/// within `NEAR_SENTENCES` of a citation, and elsewhere.
const LEAST_SCORES: [f64; 3] = [3.2, 4.0, 5.0];
const NEAR_SENTENCES: usize = 3;
/// What a sentence about the parties or the evidence needs on top.
const FACTS_MARGIN: f64 = 2.6;
/// The same for a sentence that gives the words of another article.
const OTHER_RULE_MARGIN: f64 = 3.0;
/// Masks with no more words than this between them become one, and a quotation's grows this far to its clause's end.
const LONGEST_GAP: usize = 4;
/// The share of an announced quotation that must be found for all of it to go.
const ANNOUNCED_SHARE: f64 = 0.55;

#[derive(Debug, Clone, PartialEq)]
pub struct Mask {
    pub kind: MaskKind,
    /// In bytes of the ruling's text.
    pub span: Range<usize>,
    pub method: MaskMethod,
    pub similarity: Option<f64>,
}

/// In order, and none overlaps another.
pub fn find(reasoning: &Reasoning, article: &Article, rules: &Rules) -> Vec<Mask> {
    let cited = citations(reasoning, article);
    let citing: Vec<usize> = cited.iter().map(|mask| reasoning.sentence_at(mask.span.start)).collect();
    let mut masks = Vec::new();
    for (index, sentence) in reasoning.sentences.iter().enumerate() {
        let next = citing.partition_point(|&citing| citing < index);
        let distance = citing[next.saturating_sub(1)..].iter().take(2).map(|citing| citing.abs_diff(index)).min();
        let least = least_score(&reasoning.text[sentence.span.clone()], distance.unwrap_or(usize::MAX));
        let is_announcement = |other: &&Mention| announcement_end(reasoning.text, sentence, &other.span).is_some();
        let quotes_another = distance != Some(0) && reasoning.mentions_in(sentence).iter().any(is_announcement);
        let least = least + rules.chance_margin() + if quotes_another { OTHER_RULE_MARGIN } else { 0.0 };
        let own = cited[next..].iter().take_while(|mask| mask.span.start < sentence.span.end);
        let announced = own.filter_map(|citation| announcement_end(reasoning.text, sentence, &citation.span)).next();
        masks.extend(restatements(reasoning.text, sentence, rules, least, announced));
    }
    let mut masks = cited.into_iter().fold(masks, |masks, citation| overlay(masks, citation, reasoning.text));
    // A citation within a passage can leave just `na podstawie` on one side.
    let own_words = |mask: &Mask| tokens(&reasoning.text[mask.span.clone()]).iter().filter(|it| rules.has(it)).count();
    masks.retain(|mask| mask.kind == MaskKind::Article || own_words(mask) >= 2);
    masks
}

fn citations(reasoning: &Reasoning, article: &Article) -> Vec<Mask> {
    let body = reasoning.body();
    let mut spans: Vec<Range<usize>> = reasoning.citations_of(article).iter().map(|it| it.span.clone()).collect();
    spans.dedup_by(|next, last| {
        let between = body.get(last.end - reasoning.span.start..next.start - reasoning.span.start).unwrap_or_default();
        let is_joined = regex!(r"^[\s,]*(?:i|oraz|lub|w zw\. z|w związku z)?\s*$").is_match(between);
        last.end = if is_joined { last.end.max(next.end) } else { last.end };
        is_joined
    });
    let mask = |span| Mask { kind: MaskKind::Article, span, method: MaskMethod::CitedProvision, similarity: None };
    spans.into_iter().map(mask).collect()
}

/// `distance` is in sentences from the nearest citation.
fn least_score(sentence: &str, distance: usize) -> f64 {
    let is_near = distance <= NEAR_SENTENCES;
    if distance == 0 {
        return LEAST_SCORES[0];
    }
    let closeness = usize::from(!is_near) + usize::from(!speaks_of_rule(sentence));
    LEAST_SCORES[closeness] + if speaks_of_case(sentence) { FACTS_MARGIN } else { 0.0 }
}

fn restatements(text: &str, sentence: &Sentence, rules: &Rules, least: f64, announced: Option<usize>) -> Vec<Mask> {
    let tokens = &sentence.tokens;
    let quoted = rules.quotations(tokens);
    let mut found: Vec<Range<usize>> = rules.passages(sentence, least).into_iter().map(|it| it.tokens).collect();
    found.extend(quoted.iter().cloned());
    // What is announced as the article and is largely its words goes whole, as the rest may be an earlier wording.
    if let Some(first) = announced.map(|at| tokens.partition_point(|token| token.span.start < at)) {
        let straddles = |passage: &&mut Range<usize>| passage.end > first && passage.start + LONGEST_GAP >= first;
        found.iter_mut().filter(straddles).for_each(|passage| passage.start = passage.start.max(first));
        let covered = (first..tokens.len()).filter(|at| found.iter().any(|passage| passage.contains(at))).count();
        found.extend(
            (covered > 0 && covered as f64 >= ANNOUNCED_SHARE * (tokens.len() - first) as f64)
                .then_some(first..tokens.len()),
        );
    }
    found.sort_by_key(|passage| passage.start);

    // What stands between two tokens: a space, punctuation or a whole citation.
    let gap = |after: usize| &text[tokens[after].span.end..tokens[after + 1].span.start];
    let is_break = |after: usize| after + 1 == tokens.len() || !gap(after).trim().is_empty();
    found.dedup_by(|next, last| {
        let is_joined = next.start <= last.end + LONGEST_GAP;
        last.end = if is_joined { last.end.max(next.end) } else { last.end };
        is_joined
    });
    let mut masks = Vec::<Mask>::new();
    for Range { mut start, mut end } in found {
        let is_quoted = quoted.iter().any(|run| (start..end).contains(&run.start));
        if let Some(last) =
            (end - 1..tokens.len()).take(if is_quoted { LONGEST_GAP } else { 2 }).find(|&it| is_break(it))
        {
            end = last + 1;
        }
        // The small words that open a rule: `w razie`, `jeżeli`, `nie`.
        let opens = |at: usize| {
            tokens[at].root.is_none()
                && !matches!(&text[tokens[at].span.clone()], "że" | "iż")
                && !text[tokens[at].span.clone()].starts_with("któr")
        };
        while start > 0 && !is_break(start - 1) && opens(start - 1) {
            start -= 1;
        }
        let span = tokens[start].span.start.max(masks.last().map_or(0, |last| last.span.end))..tokens[end - 1].span.end;
        let method = if is_quoted { MaskMethod::Verbatim } else { MaskMethod::Paraphrase };
        masks.push(Mask {
            kind: MaskKind::Content,
            span,
            method,
            similarity: Some(rules.similarity(&tokens[start..end])),
        });
    }
    masks
}

/// `masks` without what lies in `span`. A remnant keeps no space or punctuation at its ends.
pub fn cut(masks: Vec<Mask>, span: &Range<usize>, text: &str) -> Vec<Mask> {
    let mut kept = Vec::new();
    for mask in masks {
        if mask.span.end <= span.start || span.end <= mask.span.start {
            kept.push(mask);
            continue;
        }
        for part in [mask.span.start..span.start, span.end..mask.span.end].into_iter().filter(|part| !part.is_empty()) {
            let is_blank = |it: char| !it.is_alphanumeric();
            let words = text[part.clone()].trim_start_matches(is_blank);
            let start = part.end - words.len();
            let span = start..start + words.trim_end_matches(is_blank).len();
            kept.extend((!span.is_empty()).then(|| Mask { span, ..mask.clone() }));
        }
    }
    kept
}

/// `masks` with `top` in place of whatever it covers.
pub fn overlay(masks: Vec<Mask>, top: Mask, text: &str) -> Vec<Mask> {
    let mut masks = cut(masks, &top.span, text);
    masks.insert(masks.partition_point(|mask| mask.span.start < top.span.start), top);
    masks
}

/// The reasoning with `replace(mask)` in place of each mask.
pub fn apply(reasoning: &Reasoning, masks: &[Mask], replace: impl Fn(&Mask) -> String) -> String {
    let (mut masked, mut copied_to) = (String::new(), reasoning.span.start);
    for mask in masks {
        masked += &reasoning.text[copied_to..mask.span.start];
        masked += &replace(mask);
        copied_to = mask.span.end;
    }
    masked + &reasoning.text[copied_to..reasoning.span.end]
}
