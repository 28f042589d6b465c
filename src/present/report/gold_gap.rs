//! Why a provision has no sure text for an item's day, and what mends that.

use chrono::NaiveDate;

use super::mask_pattern::MASK;
use crate::law::citation::CitedProvision;
use crate::law::statutes::{Certainty, Statutes};
use crate::task::{Dimension, Item, KeyView};
use crate::text::keywords::keywords;

const FETCH_ACTS: &str = "aplikant fetch acts";
const ADD_PRINT: &str = "aplikant add PRINT.pdf";
const CHECK: &str = "aplikant check";

keywords! {
    /// Whether an item has the text that its quotations are marked against.
    pub enum GoldText {
        Confirmed = "confirmed",
        Unconfirmed = "unconfirmed",
        Missing = "missing",
    }
}

impl GoldText {
    pub fn of(item: &Item, key: &KeyView) -> Self {
        match key.provision_text {
            None => Self::Missing,
            Some(_) if item.slices.contains(&Dimension::WORDING.slice(Certainty::Confirmed)) => Self::Confirmed,
            Some(_) => Self::Unconfirmed,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GoldGap {
    BasisUnread,
    DayUnknown,
    ActNotHeld,
    OnlyFirstText,
    UnitNotInAct,
    NoWordsThatDay,
    /// The prints have a text, but the item's ruling quotes another, dates its wording, or cites a repealed part.
    RulingDisagrees,
    /// The item has a text, which is not confirmed for its day.
    Unconfirmed,
}

impl GoldGap {
    /// The gap of an item that has no gold text. That of a masked item would be the whole article.
    pub fn of_item(statutes: &Statutes, item: &Item, key: &KeyView) -> Self {
        let mut citation = key.citations.first().cloned();
        if let Some(citation) = &mut citation
            && MASK.is_match(&item.input.text)
        {
            citation.unit = citation.unit.whole_article();
        }
        Self::of(statutes, citation.as_ref(), item.input.law_date)
    }

    /// The gap of an item that has no text of this provision.
    pub fn of(statutes: &Statutes, citation: Option<&CitedProvision>, day: Option<NaiveDate>) -> Self {
        let Some(CitedProvision { act, unit, .. }) = citation else { return Self::BasisUnread };
        let Some(day) = day else { return Self::DayUnknown };
        if !statutes.holds(act) {
            Self::ActNotHeld
        } else if statutes.wording(act, unit, day).text().is_some() {
            Self::RulingDisagrees
        } else if statutes.all_prints().filter(|print| print.act.is_same(act)).all(|print| print.is_original()) {
            Self::OnlyFirstText
        } else if !statutes.knows(act, unit) {
            Self::UnitNotInAct
        } else {
            Self::NoWordsThatDay
        }
    }

    pub fn cause(self) -> &'static str {
        match self {
            Self::BasisUnread => "The key's legal basis could not be read.",
            Self::DayUnknown => "The day whose law applies is not known.",
            Self::ActNotHeld => "No text of the act is at hand.",
            Self::OnlyFirstText => "The act is at hand only as first published, and may have been amended since.",
            Self::UnitNotInAct => "No text of the act at hand has this provision.",
            Self::NoWordsThatDay => "No text of the act at hand gives the provision's words on that day.",
            Self::RulingDisagrees => "The ruling suggests that the article then read otherwise than any text at hand.",
            Self::Unconfirmed => "The text is from another day, and an amendment may lie between.",
        }
    }

    /// What to do, and the command that does it.
    pub fn remedy(self) -> [&'static str; 2] {
        match self {
            Self::BasisUnread => ["Correct the basis in pipelines/errata.toml. This lists the questions:", CHECK],
            Self::DayUnknown => ["Give the day in pipelines/exams.toml. This lists the exams:", CHECK],
            Self::ActNotHeld => ["Download it:", FETCH_ACTS],
            Self::OnlyFirstText | Self::Unconfirmed => ["Download its consolidated texts and amendments:", FETCH_ACTS],
            Self::UnitNotInAct => ["Correct the basis in the errata, or add a text of that time:", ADD_PRINT],
            Self::NoWordsThatDay | Self::RulingDisagrees => ["Add a text of the act from that time:", ADD_PRINT],
        }
    }
}
