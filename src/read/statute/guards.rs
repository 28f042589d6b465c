//! Checks of a print by itself, which show where it was misread or is misprinted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::CHANGE_BRACKETS;
use crate::law::print::Provision;
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// Warns of faults in the numbering and of furniture that is left in the text.
/// Numbers may be left out before each of `articles_after_gap`.
pub fn check(provisions: &[Provision], articles_after_gap: &[&Number], problems: &mut Vec<Problem>) {
    let mut seen_units = FxHashSet::default();
    // The latest number of each rank under each parent.
    let mut latest_numbers: FxHashMap<(Option<Unit>, UnitLevel), &Number> = FxHashMap::default();
    for provision in provisions {
        let unit = &provision.unit;
        let mut warn =
            |code, message| problems.push(Problem::warning(code, message).about(unit).on_page(provision.page));
        let is_first_wording = seen_units.insert(unit);
        if is_first_wording {
            let previous = latest_numbers.insert((unit.parent(), unit.level().rank()), unit.number());
            if let Some(message) = numbering_fault(unit, previous, articles_after_gap) {
                warn(Code::Numbering, message);
            }
        }
        let text = provision.text.as_deref().unwrap_or_default();
        if let Some(bracket) = text.matches(CHANGE_BRACKETS).next() {
            warn(Code::Bracket, format!("`{bracket}` is left in the text"));
        }
        if let Some(stray) = stray_mark_in(text) {
            warn(Code::StrayMark, format!("`{stray}` is left in the text"));
        }
    }
}

/// Says what is wrong with a unit's number, given that of the sibling before it.
fn numbering_fault(unit: &Unit, previous: Option<&Number>, articles_after_gap: &[&Number]) -> Option<String> {
    let number = unit.number();
    let Some(previous) = previous else {
        return if number.is_first() { None } else { Some("the numbering starts here".to_owned()) };
    };
    // Letters and indexes are two ways to insert a unit, and an act may use both in either order.
    if number.base() > 0 && number.base() == previous.base() && number.has_index() != previous.has_index() {
        return None;
    }
    if number < previous {
        return Some(format!("it is out of order after {previous}"));
    }
    if number.follows(previous) || (unit.level() == UnitLevel::Article && articles_after_gap.contains(&number)) {
        return None;
    }
    Some(format!("a number is left out after {previous}"))
}

/// Finds raised text that is no index, a heading, or a piece of a running head.
fn stray_mark_in(text: &str) -> Option<&str> {
    let stray = regex!(
        r"[^0-9a-zA-Z]\^\S*|[a-z]{5}\^\S*|(?-u:\b)(?:Rozdział|Oddział|DZIAŁ|TYTUŁ) [0-9IVX]+\w*(?: \(|$)|©|Dziennik Ustaw –"
    );
    Some(stray.find(text)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_in_the_articles_is_a_fault_unless_an_empty_division_explains_it() {
        let article = Unit::of_article(Number::new("9"));
        let previous = Number::new("4");
        assert_eq!(numbering_fault(&article, Some(&previous), &[]).unwrap(), "a number is left out after 4");
        assert_eq!(numbering_fault(&article, Some(&previous), &[&Number::new("9")]), None);
    }
}
