//! Hides one article in a ruling's reasoning, and makes items of the result.

mod cues;
mod edits;
mod gold;
pub mod items;
mod leak;
pub mod preview;
mod reasoning;
mod restatement;
mod selection;
mod spans;
mod survey;

use anyhow::Result;

use self::edits::Edits;
use self::reasoning::Reasoning;
use self::restatement::Rules;
use self::spans::Mask;
use crate::config::masks::MaskSettings;
use crate::law::article::Article;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;

pub struct Masker<'a> {
    registry: &'a Registry,
    statutes: &'a Statutes,
    settings: &'a MaskSettings,
    edits: Edits<'a>,
}

struct Masked {
    masks: Vec<Mask>,
    text: String,
    /// The words that still give the article away.
    leak: Option<String>,
    /// What is wrong with the maintainer's spans.
    stale: Vec<String>,
}

impl<'a> Masker<'a> {
    pub fn new(settings: &'a MaskSettings, registry: &'a Registry, statutes: &'a Statutes) -> Result<Self> {
        Ok(Self { registry, statutes, settings, edits: Edits::new(settings, registry, statutes)? })
    }

    /// Every wording that any print gives: a court may quote the law of the facts rather than of its own day.
    fn wordings(&self, article: &Article) -> Vec<&'a str> {
        let citation = article.citation();
        let readings = self.statutes.history(&citation.act, &citation.unit);
        let mut wordings: Vec<&str> = readings.iter().filter_map(|reading| reading.text()).collect();
        wordings.sort_unstable();
        wordings.dedup();
        wordings
    }

    fn mask(&self, ruling_id: &str, reasoning: &Reasoning, article: &Article) -> Masked {
        let wordings = self.wordings(article);
        let masks = spans::find(reasoning, article, &Rules::of(wordings.iter().copied()));
        let (masks, stale) = self.edits.apply(ruling_id, article, reasoning, masks);
        let text = spans::apply(reasoning, &masks, |mask| mask.kind.placeholder());
        Masked { leak: leak::find(&text, &article.number, &wordings), masks, text, stale }
    }
}
