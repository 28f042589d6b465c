//! The entries of `masks.toml`, resolved against the acts and applied to a reasoning.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::reasoning::Reasoning;
use super::spans::{self, Mask};
use crate::config::masks::{MaskSettings, SpanEdit};
use crate::law::act::{ActId, ActRef};
use crate::law::article::Article;
use crate::law::citation;
use crate::law::registry::Registry;
use crate::law::ruling::PortalId;
use crate::law::statutes::Statutes;
use crate::tables::items::{MaskKind, MaskMethod};

/// Each entry starts with its ruling's id.
pub struct Edits<'a> {
    pub pins: Vec<(String, Article)>,
    /// Without an article, every item of the ruling.
    pub rejections: Vec<(String, Option<Article>)>,
    pub spans: Vec<(String, Article, &'a SpanEdit)>,
    pub boilerplate: HashSet<Article>,
    /// Empty for all.
    pub acts: Vec<ActId>,
}

impl<'a> Edits<'a> {
    pub fn new(settings: &'a MaskSettings, registry: &Registry, statutes: &Statutes) -> Result<Self> {
        let place = |value: &str| settings.source.place_of(value);
        ensure!(
            settings.min_length <= settings.max_length,
            "{}: `min_length` is above `max_length`",
            place("min_length")
        );
        let article = |text: &str| {
            Article::typed(text, registry, |it| statutes.resolve(it)).map_err(|why| anyhow!("{}: {why}", place(text)))
        };
        let act = |name: &String| {
            let act = citation::leading_act(name, registry).and_then(|act| statutes.identify(act).id().cloned());
            let is_known = |id: &ActId| registry.get(id).is_some() || statutes.holds(&ActRef::Known(id.clone()));
            act.filter(is_known).ok_or_else(|| anyhow!("{}: `{name}` in `acts` is no act of acts.toml", place(name)))
        };
        let mut boilerplate = HashSet::new();
        for line in &settings.boilerplate {
            let articles: Option<Vec<Article>> = citation::parse(line, registry).iter().map(Article::of).collect();
            let articles = articles.filter(|articles| !articles.is_empty());
            boilerplate.extend(articles.ok_or_else(|| {
                anyhow!("{}: `{line}` in `boilerplate` names no article of a known act", place(line))
            })?);
        }
        let pins = settings.pins.iter().map(|pin| Ok((ruling_id(&pin.ruling), article(&pin.article)?)));
        let rejections = settings
            .rejections
            .iter()
            .map(|it| Ok((ruling_id(&it.ruling), it.article.as_deref().map(article).transpose()?)));
        let spans = settings.spans.iter().map(|edit| Ok((ruling_id(&edit.ruling), article(&edit.article)?, edit)));
        Ok(Self {
            pins: pins.collect::<Result<_>>()?,
            rejections: rejections.collect::<Result<_>>()?,
            spans: spans.collect::<Result<_>>()?,
            acts: settings.acts.iter().map(act).collect::<Result<_>>()?,
            boilerplate,
        })
    }

    pub fn allows(&self, ruling: &str, article: &Article) -> bool {
        let rejects =
            |(id, only): &(String, Option<Article>)| id == ruling && only.as_ref().is_none_or(|it| it == article);
        !self.rejections.iter().any(rejects)
    }

    /// The edited masks, and a message for each quoted text that is not there to add or to remove.
    pub fn apply(
        &self,
        ruling: &str,
        article: &Article,
        reasoning: &Reasoning,
        mut masks: Vec<Mask>,
    ) -> (Vec<Mask>, Vec<String>) {
        let mut stale = Vec::new();
        for (_, _, edit) in self.spans.iter().filter(|(id, own, _)| id == ruling && own == article) {
            for quoted in &edit.remove {
                let before = masks.clone();
                masks =
                    places(reasoning, quoted).iter().fold(masks, |masks, span| spans::cut(masks, span, reasoning.text));
                masks
                    .iter_mut()
                    .filter(|mask| !before.contains(mask))
                    .for_each(|mask| mask.method = MaskMethod::Manual);
                stale.extend((masks == before).then(|| format!("[[span]] removes `{quoted}`, which no mask covers")));
            }
            for (kind, texts) in [(MaskKind::Content, &edit.add), (MaskKind::Article, &edit.add_citation)] {
                for quoted in texts {
                    let places = places(reasoning, quoted);
                    stale.extend(
                        places.is_empty().then(|| format!("[[span]] adds `{quoted}`, which is not in the reasoning")),
                    );
                    for span in places {
                        masks = spans::overlay(
                            masks,
                            Mask { kind, span, method: MaskMethod::Manual, similarity: None },
                            reasoning.text,
                        );
                    }
                }
            }
        }
        (masks, stale)
    }
}

/// An id or an address on the portal.
pub fn ruling_id(typed: &str) -> String {
    PortalId::find_in(typed).map_or_else(|| typed.trim().to_owned(), |id| id.to_string())
}

/// Everywhere that `quoted` stands, whatever its case and spacing.
fn places(reasoning: &Reasoning, quoted: &str) -> Vec<Range<usize>> {
    let words: Vec<String> = quoted.nfc().collect::<String>().split_whitespace().map(regex::escape).collect();
    let pattern = Regex::new(&format!("(?i){}", words.join(r"\s+"))).ok().filter(|_| !words.is_empty());
    let found = pattern.iter().flat_map(|pattern| pattern.find_iter(reasoning.body()));
    found.map(|it| reasoning.span.start + it.start()..reasoning.span.start + it.end()).collect()
}
