//! The day before which an article of a new act cannot have applied, from the act's own last provisions.

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::law::date::first_date;
use crate::law::print::Print;
use crate::law::unit::{Number, UnitLevel};
use crate::text::regex;

/// When an act took effect. It errs towards an earlier day, so that it hides no article that was in force.
#[derive(Serialize, Deserialize)]
pub struct TakingEffect {
    /// The act's own day, or that of its publication if the former is not known.
    general_day: NaiveDate,
    published: NaiveDate,
    /// The numbers of the articles that may have a day of their own.
    excepted: Vec<RangeInclusive<u32>>,
}

impl TakingEffect {
    /// `None` unless the print is the act as first published, and the day of its last part is known.
    pub fn of(print: &Print) -> Option<Self> {
        let last_day = print.wholly_in_force?;
        let published = print.as_of.min(last_day);
        let verb = regex!("wchodz[ią] w życie");
        let articles = print.provisions.iter().filter(|provision| provision.unit.level() == UnitLevel::Article);
        let texts = articles.filter_map(|article| article.full_text.as_deref());
        let rules = Vec::from_iter(texts.filter(|text| verb.is_match(text))).join("\n");
        let has_stages = verb.find_iter(&rules).count() > 1 || regex!("wyjątk|z tym,? [żi]|z mocą").is_match(&rules);
        if !has_stages {
            return Some(Self { general_day: last_day, published, excepted: Vec::new() });
        }
        let stated = regex!(r"[Uu]stawa wchodzi w życie z dniem ([0-9]+ \w+ [0-9]{4})").captures(&rules);
        let has_wide_exception = regex!(r"(?i)dzia[łl]|tytu[łl]|księg|z mocą").is_match(&rules);
        let general_day = stated.and_then(|found| first_date(&found[1])).filter(|_| !has_wide_exception);
        Some(Self { general_day: general_day.unwrap_or(published), published, excepted: numbers_in(&rules) })
    }

    pub fn earliest_day_of(&self, article: &Number) -> NaiveDate {
        let number = regex!("^[0-9]+").find(article.as_str()).and_then(|digits| digits.as_str().parse::<u32>().ok());
        let is_excepted = number.is_some_and(|number| self.excepted.iter().any(|range| range.contains(&number)));
        if is_excepted { self.published } else { self.general_day }
    }
}

/// Every number and range of numbers outside a date.
fn numbers_in(rules: &str) -> Vec<RangeInclusive<u32>> {
    let undated = regex!(r"[0-9]+ \w+ [0-9]{4} r").replace_all(rules, "");
    let ranges = regex!(r"([0-9]+)[\w^]*(?:\s*[–—-]\s*(?:art\. )?([0-9]+))?").captures_iter(&undated);
    let as_range = |found: regex::Captures| -> Option<RangeInclusive<u32>> {
        let last = found.get(2).or(found.get(1))?;
        Some(found[1].parse().ok()?..=last.as_str().parse().ok()?)
    };
    ranges.filter_map(as_range).collect()
}
