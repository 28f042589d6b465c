//! Finds what to hide of a reasoning for one article: its citations, and the passages that give its content.

use std::ops::Range;

use super::cues::{announcement_end, speaks_of_case, speaks_of_rule};
use super::reasoning::{Reasoning, Sentence};
use super::restatement::ArticleRules;
use super::spans::{self, Mask};
use crate::law::article::Article;
use crate::tables::items::{MaskKind, MaskMethod};
use crate::text::regex;
use crate::text::spans::tokens;

/// The score that a passage needs in a sentence that cites the article, or that both is near a citation and
/// speaks of "the provision".
const LEAST_SCORE_WHEN_CITED: f64 = 3.2;
/// The score that it needs in a sentence that either is near a citation or speaks of "the provision".
const LEAST_SCORE_WHEN_HINTED: f64 = 4.0;
const LEAST_SCORE_ELSEWHERE: f64 = 5.0;
/// A sentence within this many of a citation is near it.
const NEAR_SENTENCES: usize = 3;
/// What a passage needs on top in a sentence about the parties or the evidence, unless that cites the article.
const FACTS_MARGIN: f64 = 2.6;
/// The same for a sentence that gives the words of another article.
const OTHER_RULE_MARGIN: f64 = 3.0;

/// Passages with no more words than this between them become one. A passage that starts no further than
/// this before an announced quotation is cut back to it.
const LONGEST_GAP: usize = 4;
/// A quotation grows to its clause's end if that takes no more words than this.
const MOST_WORDS_AFTER_QUOTATION: usize = 3;
/// The same for a paraphrase.
const MOST_WORDS_AFTER_PARAPHRASE: usize = 1;
/// The share of an announced quotation that must be found for all of it to go.
const ANNOUNCED_SHARE: f64 = 0.55;
/// A mask of content with fewer of the article's roots is dropped.
const FEWEST_ROOTS_IN_A_MASK: usize = 2;

/// The masks for an article. They are in order, and none overlaps another.
pub fn find_masks(reasoning: &Reasoning, article: &Article, rules: &ArticleRules) -> Vec<Mask> {
    let citations = citation_spans(reasoning, article);
    let citing_sentences: Vec<usize> = citations.iter().map(|span| reasoning.sentence_index_at(span.start)).collect();
    let mut masks = Vec::new();
    for (index, sentence) in reasoning.sentences.iter().enumerate() {
        let distance = distance_to_nearest(index, &citing_sentences);
        let least_score = least_score_in(reasoning, sentence, distance, rules);
        let first_own = citing_sentences.partition_point(|&citing| citing < index);
        let mut own_citations = citations[first_own..].iter().take_while(|span| span.start < sentence.span.end);
        let announced_from = own_citations.find_map(|span| announcement_end(reasoning.text, sentence, span));
        masks.extend(content_masks(reasoning.text, sentence, rules, least_score, announced_from));
    }
    for span in citations {
        let citation = Mask { kind: MaskKind::Article, span, method: MaskMethod::Citation, similarity: None };
        spans::overlay(&mut masks, citation, reasoning.text);
    }
    // A citation within a passage can leave just `na podstawie` on one side.
    masks.retain(|mask| {
        mask.kind == MaskKind::Article
            || rules.count_shared(&tokens(&reasoning.text[mask.span.clone()])) >= FEWEST_ROOTS_IN_A_MASK
    });
    masks
}

/// Where the article is cited. Citations with only a conjunction between them are one span.
fn citation_spans(reasoning: &Reasoning, article: &Article) -> Vec<Range<usize>> {
    let spans = reasoning.citations_of(article).iter().map(|mention| mention.span.clone()).collect();
    join_neighbours(spans, |last, next| {
        // Between spans that overlap there is nothing.
        let between = reasoning.text.get(last.end..next.start).unwrap_or_default();
        regex!(r"^[\s,]*(?:i|oraz|lub|w zw\. z|w związku z)?\s*$").is_match(between)
    })
}

/// Joins each of the sorted `spans` to the one before it where `belong_together` says so.
fn join_neighbours(
    spans: Vec<Range<usize>>,
    belong_together: impl Fn(&Range<usize>, &Range<usize>) -> bool,
) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for next in spans {
        match joined.last_mut() {
            Some(last) if belong_together(last, &next) => last.end = last.end.max(next.end),
            _ => joined.push(next),
        }
    }
    joined
}

/// How far `index` is from the nearest of the sorted `indices`.
fn distance_to_nearest(index: usize, indices: &[usize]) -> Option<usize> {
    let (before, after) = indices.split_at(indices.partition_point(|&other| other < index));
    let neighbours = [before.last(), after.first()];
    neighbours.into_iter().flatten().map(|neighbour| neighbour.abs_diff(index)).min()
}

/// The score that a passage needs in this sentence. `distance` is in sentences from the nearest citation.
fn least_score_in(reasoning: &Reasoning, sentence: &Sentence, distance: Option<usize>, rules: &ArticleRules) -> f64 {
    if distance == Some(0) {
        return LEAST_SCORE_WHEN_CITED + rules.chance_margin();
    }
    let words = reasoning.text_of(sentence);
    let is_near = distance.is_some_and(|distance| distance <= NEAR_SENTENCES);
    let is_about_a_rule = speaks_of_rule(words);
    let mut least_score = if is_near && is_about_a_rule {
        LEAST_SCORE_WHEN_CITED
    } else if is_near || is_about_a_rule {
        LEAST_SCORE_WHEN_HINTED
    } else {
        LEAST_SCORE_ELSEWHERE
    };
    if speaks_of_case(words) {
        least_score += FACTS_MARGIN;
    }
    least_score += rules.chance_margin();
    let other_citations = reasoning.mentions_in(sentence);
    if other_citations.iter().any(|other| announcement_end(reasoning.text, sentence, &other.span).is_some()) {
        least_score += OTHER_RULE_MARGIN;
    }
    least_score
}

/// The masks for what one sentence gives of the article's content.
/// `announced_from` is the offset at which the sentence says that the article's words start, if it does.
fn content_masks(
    text: &str,
    sentence: &Sentence,
    rules: &ArticleRules,
    least_score: f64,
    announced_from: Option<usize>,
) -> Vec<Mask> {
    let tokens = &sentence.tokens;
    let quotations = rules.quotations(tokens);
    let mut passages: Vec<Range<usize>> =
        rules.passages(sentence, least_score).into_iter().map(|passage| passage.tokens).collect();
    passages.extend(quotations.iter().cloned());
    if let Some(offset) = announced_from {
        fit_to_announcement(&mut passages, sentence.token_index_at(offset)..tokens.len());
    }
    passages.sort_by_key(|passage| passage.start);
    let passages = join_neighbours(passages, |last, next| next.start <= last.end + LONGEST_GAP);

    let mut masks = Vec::new();
    let mut hidden_to = 0;
    for passage in passages {
        let is_quotation = quotations.iter().any(|quotation| passage.contains(&quotation.start));
        let most_words_after = if is_quotation { MOST_WORDS_AFTER_QUOTATION } else { MOST_WORDS_AFTER_PARAPHRASE };
        let start = start_with_opening_words(text, sentence, passage.start);
        let end = end_of_clause(text, sentence, passage.end, most_words_after).unwrap_or(passage.end);
        let span = tokens[start].span.start.max(hidden_to)..tokens[end - 1].span.end;
        hidden_to = span.end;
        masks.push(Mask {
            kind: MaskKind::Content,
            span,
            method: if is_quotation { MaskMethod::Verbatim } else { MaskMethod::Paraphrase },
            similarity: Some(rules.similarity(&tokens[start..end])),
        });
    }
    masks
}

/// Keeps passages out of the words that announce the article. What is announced and is largely the
/// article's words goes whole, as the rest may be an earlier wording. All spans count tokens.
fn fit_to_announcement(passages: &mut Vec<Range<usize>>, announced: Range<usize>) {
    for passage in passages.iter_mut() {
        if passage.end > announced.start && passage.start + LONGEST_GAP >= announced.start {
            passage.start = passage.start.max(announced.start);
        }
    }
    let covered = announced.clone().filter(|index| passages.iter().any(|passage| passage.contains(index))).count();
    if covered > 0 && covered as f64 >= ANNOUNCED_SHARE * announced.len() as f64 {
        passages.push(announced);
    }
}

/// Whether this token is the sentence's last, or has punctuation or a citation after it.
fn ends_clause(text: &str, sentence: &Sentence, index: usize) -> bool {
    let Some(next) = sentence.tokens.get(index + 1) else { return true };
    let between = &text[sentence.tokens[index].span.end..next.span.start];
    !between.trim().is_empty()
}

/// The end of the clause in which a passage ends, if that is within `most_words_after`. Ends are exclusive.
fn end_of_clause(text: &str, sentence: &Sentence, passage_end: usize, most_words_after: usize) -> Option<usize> {
    let furthest_end = sentence.tokens.len().min(passage_end + most_words_after);
    (passage_end..=furthest_end).find(|&end| ends_clause(text, sentence, end - 1))
}

/// A passage's start, moved back within its clause over the small words that open a rule: `w razie`, `jeżeli`, `nie`.
fn start_with_opening_words(text: &str, sentence: &Sentence, passage_start: usize) -> usize {
    let mut start = passage_start;
    while start > 0 {
        let previous = &sentence.tokens[start - 1];
        let word = &text[previous.span.clone()];
        let is_the_courts_own = matches!(word, "że" | "iż") || word.starts_with("któr");
        if previous.root.is_some() || is_the_courts_own || ends_clause(text, sentence, start - 1) {
            break;
        }
        start -= 1;
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden_in(text: &str) -> Vec<&str> {
        let rules = ArticleRules::of(["Hodowca naprawia szkodę wyrządzoną sąsiadowi."]);
        let masks = content_masks(text, &Sentence::whole(text), &rules, LEAST_SCORE_WHEN_CITED, None);
        masks.into_iter().map(|mask| &text[mask.span]).collect()
    }

    #[test]
    fn a_passage_takes_its_opening_words_but_not_the_courts() {
        assert_eq!(hidden_in("Wiadomo, że nie hodowca naprawia szkodę."), ["nie hodowca naprawia szkodę"]);
    }

    #[test]
    fn a_paraphrase_grows_by_one_word_to_the_end_of_its_clause() {
        assert_eq!(hidden_in("Hodowca naprawia szkodę szybko, zawsze."), ["Hodowca naprawia szkodę szybko"]);
        assert_eq!(hidden_in("Hodowca naprawia szkodę bardzo szybko."), ["Hodowca naprawia szkodę"]);
    }

    #[test]
    fn what_is_announced_goes_whole_once_most_of_it_is_found() {
        let mut mostly_found = vec![8..13, 15..18];
        fit_to_announcement(&mut mostly_found, 10..20);
        assert_eq!(mostly_found, [10..13, 15..18, 10..20]);
        let mut half_found = vec![10..13, 15..17];
        fit_to_announcement(&mut half_found, 10..20);
        assert_eq!(half_found, [10..13, 15..17]);
    }

    #[test]
    fn the_nearest_citation_may_be_on_either_side() {
        assert_eq!([0, 2, 4, 8, 12].map(|index| distance_to_nearest(index, &[2, 9])), [2, 0, 2, 1, 3].map(Some));
        assert_eq!(distance_to_nearest(1, &[]), None);
    }
}
