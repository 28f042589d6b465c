//! Matches the wording that a command quotes with the units that it names.

use super::operation::{Change, Operation, Portion, Target};
use crate::law::running_text::{self, HeadedUnit};
use crate::law::unit::{Unit, UnitLevel};

/// The operations of `… otrzymuje brzmienie: „…”`.
pub fn replacements(targets: &[Target], quotation: &str) -> Result<Vec<Operation>, String> {
    match targets {
        [target] if target.portion == Portion::Title && target.divisions.is_empty() => {
            Ok(vec![Operation { target: target.clone(), change: Change::Retitle(quotation.to_owned()) }])
        }
        [target, ..] if target.portion == Portion::Title => Ok(vec![outside_provisions(target)]),
        [target] if !target.is_whole() => {
            Ok(vec![Operation { target: target.clone(), change: Change::Reword(without_label(target, quotation)) }])
        }
        [target] if target.unit.is_none() && !target.divisions.is_empty() => {
            let articles = articles_in(quotation)?;
            if articles.is_empty() {
                return Err("it quotes no article for the division".to_owned());
            }
            Ok(vec![Operation { target: target.clone(), change: Change::ReplaceDivision(articles) }])
        }
        _ => {
            let replacement =
                |(target, unit): (Target, HeadedUnit)| Operation { target, change: Change::Replace(unit.node) };
            Ok(matched_units(targets, quotation)?.into_iter().map(replacement).collect())
        }
    }
}

/// The operations of `dodaje się … w brzmieniu: „…”`.
pub fn additions(targets: &[Target], quotation: &str) -> Result<Vec<Operation>, String> {
    let addition = |(target, unit): (Target, HeadedUnit)| Operation { target, change: Change::Add(unit) };
    match targets {
        [target] if target.unit.is_some() && !target.is_whole() => {
            Ok(vec![Operation { target: target.clone(), change: Change::AddWords(quotation.to_owned()) }])
        }
        [target, ..] if target.unit.is_none() => {
            let articles = articles_in(quotation)?;
            if articles.is_empty() {
                return Ok(vec![outside_provisions(target)]);
            }
            let target_of = |article: &HeadedUnit| Target::of_unit(Unit::of_article(article.node.number.clone()));
            Ok(articles.into_iter().map(|article| addition((target_of(&article), article))).collect())
        }
        _ => Ok(matched_units(targets, quotation)?.into_iter().map(addition).collect()),
    }
}

pub fn outside_provisions(target: &Target) -> Operation {
    Operation { target: target.clone(), change: Change::OutsideProvisions }
}

/// The articles of a quoted division. A heading alone has none.
fn articles_in(quotation: &str) -> Result<Vec<HeadedUnit>, String> {
    let text = running_text::read(quotation);
    let has_other_units = text.units.iter().any(|unit| unit.node.level != UnitLevel::Article);
    if has_other_units || text.lead.contains("Art. ") {
        return Err("the quoted division cannot be cut into articles".to_owned());
    }
    Ok(text.units)
}

/// New words for a unit's opening or first sentence often repeat its label.
fn without_label(target: &Target, quotation: &str) -> String {
    let mut words = quotation;
    for (level, number) in target.unit.iter().flat_map(Unit::steps) {
        words = words.strip_prefix(&format!("{} ", level.label(number))).unwrap_or(words);
    }
    words.to_owned()
}

/// Each quoted unit with its address. It fails unless the quotation has just the units that `targets` name.
fn matched_units(targets: &[Target], quotation: &str) -> Result<Vec<(Target, HeadedUnit)>, String> {
    let Some(first) = targets.first().and_then(|target| target.unit.as_ref()) else {
        return Err("it names no unit".to_owned());
    };
    if targets.iter().any(|target| !target.is_whole()) {
        return Err("it names the words of several units at once".to_owned());
    }
    let mut matched = Vec::new();
    for (position, mut quoted) in
        (0..).zip(quoted_units(first, targets.len() == 1, quotation)).collect::<Vec<(u32, _)>>()
    {
        // A dash has no number of its own.
        if first.level() >= UnitLevel::Tiret {
            quoted.node.number = crate::law::unit::Number::new(&(first.number().base() + position).to_string());
        }
        let unit = first.with(first.level(), quoted.node.number.clone());
        if !targets.iter().any(|target| target.contains(&unit)) {
            return Err(format!("it quotes {unit}, which it does not name"));
        }
        quoted.node.level = first.level();
        matched.push((Target { unit: Some(unit), through: None, ..targets[0].clone() }, quoted));
    }
    for named in targets.iter().flat_map(|target| [target.unit.clone(), target.last_unit()]).flatten() {
        if !matched.iter().any(|(target, _)| target.unit.as_ref().is_some_and(|unit| unit.is_same(&named))) {
            return Err(format!("it names {named}, which it does not quote"));
        }
    }
    Ok(matched)
}

/// The quotation's units of the same level as `first`. It may repeat the labels above them, or lack an only one's.
fn quoted_units(first: &Unit, is_only: bool, quotation: &str) -> Vec<HeadedUnit> {
    let outer = Target { unit: first.parent(), ..Target::default() };
    let words = without_label(&outer, quotation);
    let is_of_level = |unit: &HeadedUnit| {
        let level = unit.node.level;
        level.rank() == first.level().rank() || level.min(first.level()) >= UnitLevel::Tiret
    };
    let text = running_text::read(&words);
    if text.units.first().is_some_and(is_of_level) {
        return text.units;
    }
    let may_lack_label = text.units.first().is_none_or(|unit| unit.node.level.rank() > first.level().rank());
    let has_misread_label = crate::text::regex!(r"^(?:Art\b|§|\S{1,6}[.)] )").is_match(&text.lead);
    if !is_only || !may_lack_label || has_misread_label {
        return Vec::new();
    }
    running_text::read(&format!("{} {words}", first.level().label(first.number()))).units
}
