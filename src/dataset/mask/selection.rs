//! Which rulings become items, and for which article.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::survey::Survey;
use crate::config::masks::MaskSettings;
use crate::law::article::Article;
use crate::text::sha256;

/// A ruling, by its place among all, with what it offers.
pub struct Offer<'a> {
    pub position: usize,
    pub id: &'a str,
    pub survey: Survey,
}

/// The chosen rulings' positions with their articles. `is_sound` makes the item and says whether it can be used.
pub fn select(
    offers: &[Offer],
    pins: &[(String, Article)],
    settings: &MaskSettings,
    mut is_sound: impl FnMut(usize, &Article) -> Result<bool>,
) -> Result<Vec<(usize, Article)>> {
    let mut chosen = Vec::<(&Offer, &Article)>::new();
    for (id, article) in pins {
        let offer = offers.iter().find(|offer| offer.id == id);
        let is_new = |offer: &&Offer| !chosen.iter().any(|(own, pinned)| own.id == offer.id && *pinned == article);
        if let Some(offer) = offer.filter(is_new)
            && is_sound(offer.position, article)?
        {
            chosen.push((offer, article));
        }
    }
    let pinned = chosen.len();
    let mut counts = HashMap::<&Article, usize>::new();
    chosen.iter().for_each(|(_, article)| *counts.entry(article).or_default() += 1);

    let mut waiting: Vec<&Offer> = offers.iter().collect();
    waiting.sort_by_cached_key(|offer| sha256(format!("{} {}", settings.seed, offer.id)));
    for offer in waiting {
        for article in &offer.survey.candidates {
            if counts.get(article).copied().unwrap_or(0) >= settings.per_article {
                continue;
            }
            if chosen.iter().any(|(other, _)| other.survey.sketch.is_twin_of(&offer.survey.sketch)) {
                break;
            }
            if is_sound(offer.position, article)? {
                *counts.entry(article).or_default() += 1;
                chosen.push((offer, article));
                break;
            }
        }
    }
    if let Some(count) = settings.items {
        let rest = chosen.split_off(pinned);
        chosen.extend(balanced(rest).into_iter().take(count.saturating_sub(pinned)));
    }
    Ok(chosen.into_iter().map(|(offer, article)| (offer.position, article.clone())).collect())
}

/// In an order of which every beginning is balanced: the court levels take turns, and within each
/// an act gets a second item only after every act has one. An article's repeats come last.
fn balanced<'a, 'b>(items: Vec<(&'a Offer<'b>, &'a Article)>) -> Vec<(&'a Offer<'b>, &'a Article)> {
    let (mut seen, mut of_act) = (HashSet::new(), HashMap::<_, usize>::new());
    let mut by_level = BTreeMap::<_, Vec<_>>::new();
    for (offer, article) in items {
        let is_repeat = !seen.insert(article);
        let earlier = of_act.entry((offer.survey.level, &article.act, is_repeat)).or_default();
        by_level.entry(offer.survey.level).or_default().push(((is_repeat, *earlier), (offer, article)));
        *earlier += 1;
    }
    let mut turns = Vec::new();
    for mut items in by_level.into_values() {
        items.sort_by_key(|(rank, _)| *rank);
        turns.extend(items.into_iter().map(|(_, item)| item).enumerate());
    }
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, item)| item).collect()
}
