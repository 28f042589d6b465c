//! Reports the entries of `masks.toml` that do not do what they say.

use anyhow::Result;

use super::edits::{MaskEdits, StaleQuotation};
use super::items::{self, UnfitItem};
use super::masker::Masker;
use super::reasoning::Reasoning;
use crate::dataset::ledger::Ledger;
use crate::dataset::rulings::MergedRuling;
use crate::law::article::Article;
use crate::read::ruling::spool::Spool;
use crate::tables::items::{MaskKind, MaskedItemId};
use crate::tables::problems::{Code, Problem};
use crate::text::keywords::keywords;

keywords! {
    /// The name in an entry's double brackets.
    enum EntryKind {
        Pin = "pin",
        Reject = "reject",
        Span = "span",
    }
}

/// What an entry of any kind is about.
struct EntrySubject<'a> {
    kind: EntryKind,
    ruling_id: &'a str,
    article: Option<&'a Article>,
}

/// What is wrong with an entry.
#[derive(Debug, thiserror::Error)]
enum StaleEntry {
    #[error("[[{0}]] names a ruling that is not in the workspace")]
    NoSuchRuling(EntryKind),
    #[error("[[{0}]] names an article that the reasoning does not cite")]
    ArticleNotCited(EntryKind),
    #[error("[[pin]] gives no item: {0}")]
    UnfitPin(UnfitItem),
    #[error(transparent)]
    Quotation(StaleQuotation),
}

/// Reports each fault of each entry as a `stale_mask` error. `rulings` are sorted by id.
pub fn report(rulings: &[MergedRuling], spool: &Spool, masker: &Masker, ledger: &mut Ledger) -> Result<()> {
    for entry in subjects_of(&masker.edits) {
        let record = match entry.article {
            Some(article) => MaskedItemId { ruling_id: entry.ruling_id, article }.to_string(),
            None => entry.ruling_id.to_owned(),
        };
        for fault in faults_of(&entry, rulings, spool, masker)? {
            ledger.report(Problem::error(Code::StaleMask, format!("masks.toml: {fault}")).about(&record));
        }
    }
    Ok(())
}

fn subjects_of<'a>(edits: &'a MaskEdits) -> Vec<EntrySubject<'a>> {
    let mut subjects = Vec::new();
    for pin in &edits.pins {
        subjects.push(EntrySubject { kind: EntryKind::Pin, ruling_id: &pin.ruling_id, article: Some(&pin.article) });
    }
    for rejection in &edits.rejections {
        let article = rejection.article.as_ref();
        subjects.push(EntrySubject { kind: EntryKind::Reject, ruling_id: &rejection.ruling_id, article });
    }
    for span in &edits.spans {
        subjects.push(EntrySubject { kind: EntryKind::Span, ruling_id: &span.ruling_id, article: Some(&span.article) });
    }
    subjects
}

fn faults_of(
    entry: &EntrySubject,
    rulings: &[MergedRuling],
    spool: &Spool,
    masker: &Masker,
) -> Result<Vec<StaleEntry>> {
    let Ok(position) = rulings.binary_search_by(|ruling| ruling.id().cmp(entry.ruling_id)) else {
        return Ok(vec![StaleEntry::NoSuchRuling(entry.kind)]);
    };
    let Some(article) = entry.article else { return Ok(Vec::new()) };
    let ruling = rulings[position].load(spool)?;
    let mentions = masker.mentions_in(&ruling);
    let Some(reasoning) = Reasoning::of(&ruling, &mentions) else {
        return Ok(vec![StaleEntry::ArticleNotCited(entry.kind)]);
    };

    let masked = masker.mask(entry.ruling_id, &reasoning, article);
    let mut faults = Vec::new();
    if !masked.has_mask_of(MaskKind::Article) {
        faults.push(StaleEntry::ArticleNotCited(entry.kind));
    } else if entry.kind == EntryKind::Pin
        && let Err(unfit) = items::check(masker, &ruling, article)
    {
        faults.push(StaleEntry::UnfitPin(unfit));
    }
    faults.extend(masked.stale_quotations.into_iter().map(StaleEntry::Quotation));
    Ok(faults)
}
