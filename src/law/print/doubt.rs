//! What a replay could not follow, and which articles that leaves unsure.

use chrono::NaiveDate;

use crate::law::act::ActId;
use crate::law::unit::{Number, Unit};
use crate::text::keywords::keywords;

keywords! {
    /// Why a replay is unsure of an article, or did not reach the next print's wording of it.
    pub enum DoubtCause {
        /// A command could not be carried out on the text as it stood.
        Failed = "failed",
        /// A command could not be read.
        Unread = "unread",
        /// Nothing gives the day of a change.
        Undated = "undated",
        /// A command takes effect in steps that could not be told apart.
        Phased = "phased",
        /// The copy of an amending act breaks off.
        Cut = "cut",
        /// ELI lists an amendment that could not be followed.
        Listed = "listed",
        Judgment = "judgment",
        Correction = "correction",
        /// The print announces a change that could not be joined with the amendments.
        Announced = "announced",
        /// The print has an amendment's wording before the day on which that takes effect.
        Premature = "premature",
        /// A later command gives the unit the words that it has, so it may undo a change that was missed.
        Restated = "restated",
        /// A later command does not fit the unit, so some change before it was missed.
        Belied = "belied",
        /// Every command was applied, and the words still differ: a slip in a copy or a print, or a missing amendment.
        Differs = "differs",
        /// No amendment that is held names the article.
        NoAmendment = "no_amendment",
    }
}

/// From some day on, some articles may read otherwise than the replay has them.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub cause: DoubtCause,
    pub amending_act: Option<ActId>,
    pub from: NaiveDate,
    /// The first day that it no longer concerns. Most have none.
    pub to: Option<NaiveDate>,
    /// `None` for the act's start.
    pub first_article: Option<Number>,
    /// `None` for the act's end.
    pub last_article: Option<Number>,
    /// The one unit of those articles that it concerns, if it does not concern all of them.
    pub unit: Option<Unit>,
}

impl Doubt {
    pub fn of_article(cause: DoubtCause, article: &Number, from: NaiveDate) -> Self {
        let (first_article, last_article) = (Some(article.clone()), Some(article.clone()));
        Self { cause, amending_act: None, from, to: None, first_article, last_article, unit: None }
    }

    pub fn covers(&self, article: &Number) -> bool {
        self.first_article.as_ref().is_none_or(|first| first <= article)
            && self.last_article.as_ref().is_none_or(|last| article <= last)
    }

    pub fn concerns(&self, unit: &Unit) -> bool {
        self.covers(unit.article()) && self.unit.as_ref().is_none_or(|own| own.overlaps(unit))
    }

    /// Whether it looks back from a command to the days before it, and so holds even where the prints agree.
    pub fn looks_back(&self) -> bool {
        matches!(self.cause, DoubtCause::Premature | DoubtCause::Restated | DoubtCause::Belied)
    }

    pub fn holds_on(&self, day: NaiveDate) -> bool {
        self.from <= day && self.to.is_none_or(|to| day < to)
    }

    /// Whether it names its articles, rather than reaching to an end of the act.
    pub fn names_articles(&self) -> bool {
        self.first_article.is_some() && self.last_article.is_some()
    }
}
