//! The tables of rulings, in two passes that each hold one batch of texts: all rulings with their
//! citations, and then those chosen as items.

use anyhow::Result;
use chrono::NaiveDate;
use rayon::prelude::*;

use super::reasoning::Reasoning;
use super::selection::{self, Offer};
use super::survey::Survey;
use super::{Masked, Masker, gold};
use crate::dataset::ledger::Ledger;
use crate::dataset::rulings::Ruling;
use crate::law::article::Article;
use crate::law::citation::{self, MOST_CITATIONS, Mention, TooManyCitations};
use crate::law::unit::Unit;
use crate::progress::Progress;
use crate::read::ruling::spool::Spool;
use crate::tables::items::{MaskKind, MaskRow, MaskedRulingRow, item_id};
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::Publication;
use crate::tables::rulings::{CitationRow, RulingRow};
use crate::text::keywords::keywords;
use crate::text::spans::CodePoints;

/// A batch ends with the ruling that takes its texts past this size.
const BATCH_BYTES: u64 = 3 << 20;

/// `rulings` are sorted by id.
pub fn stage(
    rulings: &[Ruling],
    spool: &Spool,
    masker: &Masker,
    ledger: &mut Ledger,
    publication: &mut Publication,
) -> Result<()> {
    let offers = stage_rulings(rulings, spool, masker, ledger, publication)?;
    report_stale_entries(rulings, spool, masker, ledger)?;

    let mut chosen = selection::select(&offers, &masker.edits.pins, masker.settings, |position, article| {
        let ruling = rulings[position].load(spool)?;
        let is_pinned = masker.edits.pins.contains(&(ruling.id.clone(), article.clone()));
        let Some(unfit) = masker.unfitness(&ruling, article) else { return Ok(true) };
        if let (Unfit::Leak(words), false) = (&unfit, is_pinned) {
            let message = format!("left out, as `{words}` would give the article away");
            ledger.report(Problem::warning(Code::LeakingItem, message).about(item_id(&ruling.id, article)));
        }
        Ok(false)
    })?;
    chosen.sort_by_cached_key(|(position, article)| item_id(rulings[*position].id(), article));

    let (mut items, mut masks) = (publication.writer()?, publication.writer()?);
    for batch in batches(&chosen, |(position, _)| &rulings[*position]) {
        let make = |(position, article): &(usize, Article)| Ok(masker.item(&rulings[*position].load(spool)?, article)?);
        let (rows, spans): (Vec<_>, Vec<_>) = batch.par_iter().map(make).collect::<Result<_>>()?;
        items.write(rows)?;
        masks.write(spans.concat())?;
    }
    publication.stage_written(items)?;
    publication.stage_written(masks)
}

fn batches<'a, 'r, T>(items: &'a [T], ruling: impl Fn(&T) -> &'r Ruling) -> impl Iterator<Item = &'a [T]> {
    let mut bytes = 0;
    items.split_inclusive(move |item| {
        bytes += ruling(item).text_bytes();
        let is_full = bytes >= BATCH_BYTES;
        if is_full {
            bytes = 0;
        }
        is_full
    })
}

fn stage_rulings<'a>(
    rulings: &'a [Ruling],
    spool: &Spool,
    masker: &Masker,
    ledger: &mut Ledger,
    publication: &mut Publication,
) -> Result<Vec<Offer<'a>>> {
    let (mut texts, mut citations, mut offers) = (publication.writer()?, publication.writer()?, Vec::new());
    let progress = Progress::new("reading citations", rulings.len());
    let numbered: Vec<(usize, &Ruling)> = rulings.iter().enumerate().collect();
    for batch in batches(&numbered, |(_, ruling)| ruling) {
        let read = |&(position, ruling): &(usize, &'a Ruling)| {
            let row = ruling.load(spool)?;
            let mentions = masker.read_mentions(&row);
            let problem = mentions.as_ref().err().map(|excess| {
                Problem::error(Code::BadRuling, format!("no citation is listed, as {excess}")).about(&row.id)
            });
            let mentions = mentions.unwrap_or_default();
            let survey = Reasoning::of(&row, &mentions).and_then(|reasoning| Survey::of(&row, &reasoning, masker));
            let offer = survey.map(|survey| Offer { position, id: ruling.id(), survey });
            progress.advance();
            Ok(((citation_rows(&row, &mentions), offer), (row, problem)))
        };
        let ((cited, offered), (rows, problems)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
            batch.par_iter().map(read).collect::<Result<_>>()?;
        problems.into_iter().flatten().for_each(|problem| ledger.report(problem));
        texts.write(rows)?;
        citations.write(cited.concat())?;
        offers.extend(offered.into_iter().flatten());
    }
    publication.stage_written(texts)?;
    publication.stage_written(citations)?;
    Ok(offers)
}

fn citation_rows(ruling: &RulingRow, mentions: &[Mention]) -> Vec<CitationRow> {
    let mut offsets = CodePoints::new(ruling.text.as_deref().unwrap_or_default());
    let row = |(position, Mention { citation, span, is_inferred, .. }): (u32, &Mention)| CitationRow {
        ruling_id: ruling.id.clone(),
        position,
        start: offsets.at(span.start),
        end: offsets.at(span.end),
        act: citation.act.id().cloned(),
        unit: citation.unit.clone(),
        inferred: *is_inferred,
    };
    (0..).zip(mentions).map(row).collect()
}

keywords! {
    /// An entry of `masks.toml`.
    enum Edit {
        Pin = "pin",
        Reject = "reject",
        Span = "span",
    }
}

fn report_stale_entries(rulings: &[Ruling], spool: &Spool, masker: &Masker, ledger: &mut Ledger) -> Result<()> {
    let edits = &masker.edits;
    let pins = edits.pins.iter().map(|(id, article)| (Edit::Pin, id, Some(article)));
    let rejections = edits.rejections.iter().map(|(id, article)| (Edit::Reject, id, article.as_ref()));
    let spans = edits.spans.iter().map(|(id, article, _)| (Edit::Span, id, Some(article)));
    for (entry, id, article) in pins.chain(rejections).chain(spans) {
        let mut faults = Vec::new();
        match (rulings.binary_search_by(|ruling| ruling.id().cmp(id)), article) {
            (Err(_), _) => faults.push(format!("[[{entry}]] names a ruling that is not in the workspace")),
            (Ok(_), None) => {}
            (Ok(position), Some(article)) => {
                let ruling = rulings[position].load(spool)?;
                let mentions = masker.mentions(&ruling);
                let masked = Reasoning::of(&ruling, &mentions).map(|reasoning| masker.mask(id, &reasoning, article));
                if !masked.as_ref().is_some_and(|masked| masked.has(MaskKind::Article)) {
                    faults.push(format!("[[{entry}]] names an article that the reasoning does not cite"));
                } else if entry == Edit::Pin {
                    faults
                        .extend(masker.unfitness(&ruling, article).map(|why| format!("[[pin]] gives no item: {why}")));
                }
                faults.extend(masked.into_iter().flat_map(|masked| masked.stale));
            }
        }
        let record = article.map_or(id.clone(), |article| item_id(id, article));
        for fault in faults {
            ledger.report(Problem::error(Code::StaleMask, format!("masks.toml: {fault}")).about(&record));
        }
    }
    Ok(())
}

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error("the ruling has no date or no reasoning")]
    Incomplete,
    #[error("it is rejected too")]
    Rejected,
    #[error("it lacks a mask of the kind {0}")]
    Unmasked(MaskKind),
    #[error("`{0}` would give the article away")]
    Leak(String),
}

impl Masked {
    fn has(&self, kind: MaskKind) -> bool {
        self.masks.iter().any(|mask| mask.kind == kind)
    }
}

impl Masker<'_> {
    /// None for a ruling that has too many, which `stage_rulings` reports.
    pub(super) fn mentions(&self, ruling: &RulingRow) -> Vec<Mention> {
        self.read_mentions(ruling).unwrap_or_default()
    }

    fn read_mentions(&self, ruling: &RulingRow) -> Result<Vec<Mention>, TooManyCitations> {
        citation::in_prose(ruling.text.as_deref().unwrap_or_default(), self.registry, self.statutes, MOST_CITATIONS)
    }

    fn unfitness(&self, ruling: &RulingRow, article: &Article) -> Option<Unfit> {
        self.soundly_masked(ruling, &self.mentions(ruling), article).err()
    }

    fn soundly_masked<'a>(
        &self,
        ruling: &'a RulingRow,
        mentions: &'a [Mention],
        article: &Article,
    ) -> Result<(Reasoning<'a>, NaiveDate, Masked), Unfit> {
        let (reasoning, day) = Reasoning::of(ruling, mentions).zip(ruling.date).ok_or(Unfit::Incomplete)?;
        if !self.edits.allows(&ruling.id, article) {
            return Err(Unfit::Rejected);
        }
        let masked = self.mask(&ruling.id, &reasoning, article);
        if let Some(kind) = MaskKind::ALL.into_iter().find(|kind| !masked.has(*kind)) {
            return Err(Unfit::Unmasked(kind));
        }
        if let Some(words) = masked.leak {
            return Err(Unfit::Leak(words));
        }
        Ok((reasoning, day, masked))
    }

    fn item(&self, ruling: &RulingRow, article: &Article) -> Result<(MaskedRulingRow, Vec<MaskRow>), Unfit> {
        let mentions = self.mentions(ruling);
        let (reasoning, day, masked) = self.soundly_masked(ruling, &mentions, article)?;
        let cited = reasoning.mentions.iter().map(|it| &it.citation).filter(|citation| article.holds(citation));
        let mut units: Vec<Unit> = cited.map(|citation| citation.unit.clone()).collect();
        units.sort();
        units.dedup_by(|a, b| a.is_same(b));
        let gold = gold::find(&reasoning, article, &units, self.statutes, day);
        let [likelier, other] = [0, 1].map(|index| gold.readings.get(index));
        let (id, mut offsets) = (item_id(&ruling.id, article), CodePoints::new(reasoning.text));
        let masks = masked.masks.iter().map(|mask| MaskRow {
            item_id: id.clone(),
            kind: mask.kind,
            start: offsets.at(mask.span.start),
            end: offsets.at(mask.span.end),
            method: mask.method,
            similarity: mask.similarity,
        });
        let masks = masks.collect();
        let row = MaskedRulingRow {
            id,
            ruling_id: ruling.id.clone(),
            act: article.act.clone(),
            article: article.number.to_string(),
            area: self.registry.area_of(&article.act),
            court_level: ruling.court_level,
            law_date: day,
            masked_text: masked.text,
            provision_text: likelier.and_then(|reading| reading.text()).map(Into::into),
            cited_text: likelier.and_then(|reading| gold::cited_text(reading, &units, day)),
            other_text: other.and_then(|reading| reading.text()).map(Into::into),
            other_cited_text: other.and_then(|reading| gold::cited_text(reading, &units, day)),
            wording: gold.certainty,
            version_id: likelier.map(|reading| reading.print.id.clone()),
            units,
            split: Some(crate::dataset::split::of(&ruling.id)),
        };
        Ok((row, masks))
    }
}
