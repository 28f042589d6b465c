//! What a citation that does not exist may stand for.

use crate::law::citation::CitedProvision;
use crate::law::statutes::Statutes;
use crate::law::unit::{Number, Unit};

const MOST_SUGGESTIONS: usize = 6;

/// The articles that read as the cited one once no index is raised: `1^1` and `11` for either of them.
fn look_alike_articles(cited: &Number, articles: &[Number]) -> Vec<Number> {
    let flattened = cited.flattened();
    articles.iter().filter(|article| article.flattened() == flattened).cloned().collect()
}

/// The units that may have been meant, likeliest first.
///
/// First come those that read the same without their indexes. Then come the parts of the cited article or, if there
/// is no such article, those on either side. `articles` are all of the act's, in order.
pub fn nearest_units(citation: &CitedProvision, articles: &[Number], statutes: &Statutes) -> Vec<Unit> {
    let CitedProvision { act, unit, .. } = citation;
    let innermost_held = |unit: Unit| {
        let mut outwards = std::iter::successors(Some(unit), Unit::parent);
        outwards.find(|unit| statutes.knows(act, unit))
    };
    let look_alikes = look_alike_articles(unit.article(), articles);
    let twins = look_alikes.iter().filter(|article| *article != unit.article());
    let mut suggestions: Vec<Unit> = twins.filter_map(|twin| innermost_held(unit.in_article(twin.clone()))).collect();

    match innermost_held(unit.clone()) {
        Some(outer) => {
            suggestions.extend(parts_nearest_to(unit.number(), &outer, statutes.units_in(act, outer.article())));
            suggestions.push(outer);
        }
        None => {
            let neighbours = neighbours_of(unit.article(), articles).iter();
            let unsuggested = neighbours.filter(|article| !look_alikes.contains(article));
            suggestions.extend(unsuggested.cloned().map(Unit::of_article));
        }
    }
    suggestions.truncate(MOST_SUGGESTIONS);
    suggestions
}

/// The units directly within `outer`: first any that reads as `wanted` without its index, then the nearest in number.
fn parts_nearest_to(wanted: &Number, outer: &Unit, held: Vec<&Unit>) -> Vec<Unit> {
    let mut parts: Vec<&Unit> =
        held.into_iter().filter(|unit| unit.parent().is_some_and(|parent| parent.is_same(outer))).collect();
    parts.sort_by_key(|&part| {
        let reads_otherwise = part.number().flattened() != wanted.flattened();
        let distance = part.number().base().abs_diff(wanted.base());
        (reads_otherwise, distance, part)
    });
    parts.dedup();
    parts.into_iter().cloned().collect()
}

/// The articles just before and just after the place where `absent` would stand.
fn neighbours_of<'a>(absent: &Number, articles: &'a [Number]) -> &'a [Number] {
    let next = articles.partition_point(|article| article < absent);
    &articles[next.saturating_sub(1)..articles.len().min(next + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(listed: &str) -> Vec<Number> {
        listed.split(' ').map(Number::new).collect()
    }

    #[test]
    fn an_index_that_was_flattened_looks_alike() {
        assert_eq!(look_alike_articles(&Number::new("11"), &numbers("1 1^1 2 11 111")), numbers("1^1 11"));
    }

    #[test]
    fn an_article_beyond_either_end_has_one_neighbour() {
        let articles = numbers("2 3 7");
        assert_eq!(neighbours_of(&Number::new("1"), &articles), numbers("2"));
        assert_eq!(neighbours_of(&Number::new("3a"), &articles), numbers("3 7"));
        assert_eq!(neighbours_of(&Number::new("9"), &articles), numbers("7"));
    }
}
