//! A ruling's reasoning, cut into sentences and words, with its citations. Offsets are bytes of the whole text.

use std::ops::Range;

use crate::law::act::ActRef;
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::tables::rulings::RulingRow;
use crate::text::spans::{self, Token, byte_offset};

pub struct Reasoning<'a> {
    /// The ruling's whole text, with its heading and its operative part.
    pub text: &'a str,
    /// Where the reasoning is in `text`.
    pub span: Range<usize>,
    /// They cover the reasoning.
    pub sentences: Vec<Sentence>,
    /// The citations within the reasoning, in their order.
    pub mentions: Vec<&'a Mention>,
}

pub struct Sentence {
    pub span: Range<usize>,
    /// Its words, without those of its citations.
    pub tokens: Vec<Token>,
}

impl<'a> Reasoning<'a> {
    /// `None` if the ruling has no reasoning. `all_mentions` are those of the whole text.
    pub fn of(ruling: &'a RulingRow, all_mentions: &'a [Mention]) -> Option<Self> {
        let text = ruling.text.as_deref()?;
        let span = byte_offset(text, ruling.reasoning_start?)..byte_offset(text, ruling.reasoning_end?);
        let is_within = |mention: &&Mention| span.start <= mention.span.start && mention.span.end <= span.end;
        let mentions: Vec<&Mention> = all_mentions.iter().filter(is_within).collect();
        let sentences = spans::sentences(&text[span.clone()])
            .into_iter()
            .map(|sentence| Sentence::new(text, shifted(&sentence, span.start), &mentions))
            .collect();
        Some(Self { text, span, sentences, mentions })
    }

    /// The text of the reasoning alone.
    pub fn body(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    pub fn text_of(&self, sentence: &Sentence) -> &'a str {
        &self.text[sentence.span.clone()]
    }

    /// The citations of an article, and those that have its number and whose act is unknown or only guessed.
    pub fn citations_of(&self, article: &Article) -> Vec<&'a Mention> {
        self.mentions.iter().copied().filter(|mention| may_cite(mention, article)).collect()
    }

    /// The citations that start in a sentence.
    pub fn mentions_in(&self, sentence: &Sentence) -> &[&'a Mention] {
        let count_before = |offset: usize| self.mentions.partition_point(|mention| mention.span.start < offset);
        &self.mentions[count_before(sentence.span.start)..count_before(sentence.span.end)]
    }

    /// The index of the sentence that holds this offset.
    pub fn sentence_index_at(&self, offset: usize) -> usize {
        self.sentences.partition_point(|sentence| sentence.span.end <= offset)
    }
}

impl Sentence {
    fn new(text: &str, span: Range<usize>, mentions: &[&Mention]) -> Self {
        let mut tokens = spans::tokens(&text[span.clone()]);
        for token in &mut tokens {
            token.span = shifted(&token.span, span.start);
        }
        tokens.retain(|token| !is_within_citation(token.span.start, mentions));
        Self { span, tokens }
    }

    /// All of `text` as one sentence with no citations.
    #[cfg(test)]
    pub fn whole(text: &str) -> Self {
        Self::new(text, 0..text.len(), &[])
    }

    /// The index of the first token that starts at or after `offset`.
    pub fn token_index_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }
}

fn may_cite(mention: &Mention, article: &Article) -> bool {
    if article.holds(&mention.citation) {
        return true;
    }
    let act = &mention.citation.act;
    let is_guessed_as_another = mention.is_inferred && act.id() != Some(&article.act);
    let is_act_uncertain = *act == ActRef::Unnamed || is_guessed_as_another;
    is_act_uncertain && mention.citation.unit.article().flattened() == article.number.flattened()
}

fn is_within_citation(offset: usize, mentions: &[&Mention]) -> bool {
    let started = &mentions[..mentions.partition_point(|mention| mention.span.start <= offset)];
    started.last().is_some_and(|mention| offset < mention.span.end)
}

fn shifted(span: &Range<usize>, distance: usize) -> Range<usize> {
    span.start + distance..span.end + distance
}
