//! The provisions that one text's claims are compared with, each read and cut into words only once.

use std::cell::RefCell;
use std::rc::Rc;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::worded::Worded;
use crate::law::citation::CitedProvision;
use crate::law::unit::Unit;
use crate::law::verify::{Corpus, ProvisionStanding};

pub struct WordedProvisions<'a> {
    pub law: &'a Corpus,
    pub day: NaiveDate,
    by_id: RefCell<FxHashMap<String, Option<Rc<Worded>>>>,
}

/// A provision in force, with its words ready to compare.
pub struct CitedRule {
    pub citation: CitedProvision,
    /// Its wording of the day, or both if that is not settled.
    pub own: Rc<Worded>,
    /// The whole article that it lies in.
    pub article: Rc<Worded>,
}

impl<'a> WordedProvisions<'a> {
    pub fn on(law: &'a Corpus, day: NaiveDate) -> Self {
        Self { law, day, by_id: RefCell::default() }
    }

    /// `None` if the provision is not known to be in force.
    pub fn rule(&self, citation: &CitedProvision) -> Option<CitedRule> {
        let own = self.words_of(citation)?;
        let whole = CitedProvision { unit: Unit::of_article(citation.unit.article().clone()), ..citation.clone() };
        let article = self.words_of(&whole).unwrap_or_else(|| Rc::clone(&own));
        Some(CitedRule { citation: citation.clone(), own, article })
    }

    pub fn words_of(&self, citation: &CitedProvision) -> Option<Rc<Worded>> {
        let Self { law, day, by_id } = self;
        let read = || {
            let ProvisionStanding::InForce(wording) = law.likeliest_standing(citation, *day) else { return None };
            Some(Rc::new(Worded::of(law.quotable_wordings(citation, wording, *day).join("\n"))))
        };
        by_id.borrow_mut().entry(citation.in_id()).or_insert_with(read).clone()
    }
}
