//! Checks of a print by itself, which show where it was misread or is misprinted.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::law::print::Provision;
use crate::law::unit::{Level, Number, Unit};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// Numbers may be left out before the articles in `after_gap`.
pub fn check(provisions: &[Provision], after_gap: &[&Number], problems: &mut Vec<Problem>) {
    let mut seen = FxHashSet::default();
    let mut latest_child: FxHashMap<(Option<Unit>, Level), &Number> = FxHashMap::default();
    for provision in provisions {
        let mut report = |problem: Problem| problems.push(problem.about(&provision.unit).on_page(provision.page));
        if seen.insert(&provision.unit) {
            let number = provision.unit.number();
            let level = provision.unit.level();
            match latest_child.insert((provision.unit.parent(), level.rank()), number) {
                // Letters and indexes are two ways to insert a unit, and an act may use both in either order.
                Some(previous)
                    if number.base() > 0
                        && number.base() == previous.base()
                        && number.has_index() != previous.has_index() => {}
                None if !number.is_first() => report(Problem::warning(Code::Numbering, "the numbering starts here")),
                Some(previous) if number < previous => {
                    report(Problem::warning(Code::Numbering, format!("it is out of order after {previous}")));
                }
                Some(previous)
                    if !(number.follows(previous) || level == Level::Article && after_gap.contains(&number)) =>
                {
                    report(Problem::warning(Code::Numbering, format!("a number is left out after {previous}")));
                }
                _ => {}
            }
        }
        let text = provision.text.as_deref().unwrap_or_default();
        if let Some(bracket) = text.matches(['[', ']', '<', '>']).next() {
            report(Problem::warning(Code::Bracket, format!("`{bracket}` is left in the text")));
        }
        if let Some(mark) = regex!(r"[^0-9a-zA-Z]\^\S*|[a-z]{5}\^\S*|\b(?:Rozdział|Oddział|DZIAŁ|TYTUŁ) [0-9IVX]+\w*(?: \(|$)|©|Dziennik Ustaw –").find(text) {
            report(Problem::warning(Code::StrayMark, format!("`{}` is left in the text", mark.as_str())));
        }
    }
}
