//! A ruling's reasoning, cut into sentences and words, with its citations. Offsets are bytes of the whole text.

use std::ops::Range;

use crate::law::act::ActRef;
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::tables::rulings::RulingRow;
use crate::text::spans::{self, Token, byte_offset};

pub struct Reasoning<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub sentences: Vec<Sentence>,
    pub mentions: Vec<&'a Mention>,
}

pub struct Sentence {
    pub span: Range<usize>,
    /// Without the words of its citations.
    pub tokens: Vec<Token>,
}

impl<'a> Reasoning<'a> {
    /// `mentions` are those of the whole text.
    pub fn of(ruling: &'a RulingRow, mentions: &'a [Mention]) -> Option<Self> {
        let text = ruling.text.as_deref()?;
        let span = byte_offset(text, ruling.reasoning_start?)..byte_offset(text, ruling.reasoning_end?);
        let mentions: Vec<&Mention> =
            mentions.iter().filter(|it| span.start <= it.span.start && it.span.end <= span.end).collect();
        let is_cited = |at: usize| {
            mentions[..mentions.partition_point(|it| it.span.start <= at)].last().is_some_and(|it| at < it.span.end)
        };
        let shift = |part: Range<usize>, by: usize| part.start + by..part.end + by;
        let sentence = |part: Range<usize>| {
            let part = shift(part, span.start);
            let tokens = spans::tokens(&text[part.clone()]).into_iter();
            let tokens = tokens.map(|token| Token { span: shift(token.span, part.start), ..token });
            Sentence { tokens: tokens.filter(|token| !is_cited(token.span.start)).collect(), span: part }
        };
        let sentences = spans::sentences(&text[span.clone()]).into_iter().map(sentence).collect();
        Some(Self { text, span, sentences, mentions })
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    /// Also those that have its number and whose act is unknown or only guessed.
    pub fn citations_of(&self, article: &Article) -> Vec<&'a Mention> {
        let cites = |mention: &&Mention| {
            let (act, number) = (&mention.citation.act, mention.citation.unit.article());
            let is_open = *act == ActRef::Unnamed || (mention.is_inferred && act.id() != Some(&article.act));
            article.holds(&mention.citation) || (is_open && number.flattened() == article.number.flattened())
        };
        self.mentions.iter().copied().filter(cites).collect()
    }

    pub fn mentions_in(&self, sentence: &Sentence) -> &[&'a Mention] {
        let before = |offset: usize| self.mentions.partition_point(|mention| mention.span.start < offset);
        &self.mentions[before(sentence.span.start)..before(sentence.span.end)]
    }

    pub fn sentence_at(&self, offset: usize) -> usize {
        self.sentences.partition_point(|sentence| sentence.span.end <= offset)
    }
}
