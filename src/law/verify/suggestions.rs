//! What a citation that does not exist may stand for.

use anyhow::Result;

use crate::law::citation::CitedProvision;
use crate::law::unit::{Number, Unit};
use crate::tables::dataset::ActVersionRow;
use crate::tables::publish::Tables;

const MOST: usize = 6;

/// Units that read the same without their indexes; then the parts of the cited article or, if
/// there is no such article, those on either side.
pub fn nearest_units(
    CitedProvision { act, unit, .. }: &CitedProvision,
    versions: &[ActVersionRow],
    tables: &Tables,
) -> Result<Vec<Unit>> {
    let mut articles = tables.articles_in(versions)?;
    articles.sort_by_cached_key(Number::ranks);
    let cited = unit.article();
    let alike: Vec<Number> =
        articles.iter().filter(|number| number.flattened() == cited.flattened()).cloned().collect();
    let statutes = tables.statutes_in(versions, &alike)?;
    let innermost_held =
        |unit: Unit| std::iter::successors(Some(unit), Unit::parent).find(|unit| statutes.knows(act, unit));

    let twins = alike.iter().filter(|number| *number != cited);
    let mut found: Vec<Unit> = twins.filter_map(|twin| innermost_held(unit.in_article(twin.clone()))).collect();
    if let Some(outer) = innermost_held(unit.clone()) {
        let held = statutes.prints().flat_map(|print| &print.provisions).map(|provision| &provision.unit);
        let mut parts: Vec<&Unit> =
            held.filter(|part| part.parent().is_some_and(|parent| parent.is_same(&outer))).collect();
        let distance =
            |part: &Number| (part.flattened() != unit.number().flattened(), part.base().abs_diff(unit.number().base()));
        parts.sort_by_key(|&part| (distance(part.number()), part));
        parts.dedup();
        found.extend(parts.into_iter().cloned().chain([outer]));
    } else {
        let next = articles.partition_point(|number| number < cited);
        let neighbours = articles[next.saturating_sub(1)..articles.len().min(next + 1)]
            .iter()
            .filter(|number| !alike.contains(number));
        found.extend(neighbours.cloned().map(Unit::of_article));
    }
    found.truncate(MOST);
    Ok(found)
}
