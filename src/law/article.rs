//! One article of one act.

use std::fmt;

use super::act::{ActId, ActRef};
use super::citation::{self, CitedProvision};
use super::registry::Registry;
use super::unit::{Number, Unit};
use crate::text::keywords::ParseError;

/// A whole article of an act that has a known id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Article {
    pub act: ActId,
    pub number: Number,
}

impl Article {
    /// The article that a citation lies in, or `None` if its act has no known id.
    pub fn of(citation: &CitedProvision) -> Option<Self> {
        Some(Self { act: citation.act.id()?.clone(), number: citation.unit.article().clone() })
    }

    /// The one article that someone typed, such as `art. 6 k.c.` or `6 DU/1964/93`.
    pub fn typed(
        text: &str,
        registry: &Registry,
        resolve: impl Fn(CitedProvision) -> CitedProvision,
    ) -> Result<Self, ParseError> {
        let marker = if text.trim_start().starts_with(char::is_numeric) { "art. " } else { "" };
        let cited = citation::parse(&format!("{marker}{text}"), registry).into_iter().map(resolve);
        let mut articles: Vec<Option<Self>> = cited.map(|citation| Self::of(&citation)).collect();
        articles.dedup();
        match articles.as_slice() {
            [Some(article)] => Ok(article.clone()),
            _ => Err(ParseError::new(text, "one article of a known act, such as `art. 6 k.c.`")),
        }
    }

    /// Whether the citation is of this article or of a part of it.
    pub fn holds(&self, citation: &CitedProvision) -> bool {
        citation.act.id() == Some(&self.act) && *citation.unit.article() == self.number
    }

    /// A citation of the whole article.
    pub fn citation(&self) -> CitedProvision {
        CitedProvision {
            act: ActRef::Known(self.act.clone()),
            unit: Unit::of_article(self.number.clone()),
            sentence: None,
        }
    }
}

impl fmt::Display for Article {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.citation().fmt(formatter)
    }
}
