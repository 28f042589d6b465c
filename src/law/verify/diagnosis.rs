//! Why a reply missed, told from the statutes themselves.

use chrono::NaiveDate;

use super::causes::Cause;
use super::passage::{CountedRuns, Excerpt, Passage};
use super::{Law, Standing};
use crate::law::citation::CitedProvision;
use crate::law::print::Status;
use crate::law::statutes::Reading;

/// Of a quotation's word pairs, the share that makes it another wording of the right provision, if that fits best.
const OTHER_WORDING: f64 = 0.8;
/// Of its runs of three words, the share that makes it another provision's.
const OTHER_PROVISION: f64 = 0.5;
/// Sister provisions share many words, so another one must have this much more of them than the right one.
const CLEARLY_MORE: f64 = 0.15;
/// Of its word pairs, the share that makes it a loose rendering of the right provision or of the cited one.
const LOOSE: f64 = 0.3;
/// Fewer words, such as `brak`, quote nothing.
const FEWEST_WORDS: usize = 3;

/// What a reply said, and what it should have.
pub struct Case<'a> {
    pub day: NaiveDate,
    pub right: &'a [CitedProvision],
    pub right_texts: &'a [String],
    pub cited: &'a [CitedProvision],
    pub quotation: &'a str,
}

#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    pub basis: Option<Cause>,
    pub quotation: Option<Cause>,
    /// The provision that the quotation belongs to, if it is another.
    pub source: Option<String>,
    /// `None` if the reply cites and quotes nothing that can be checked.
    pub is_invented: Option<bool>,
    pub is_outdated: Option<bool>,
}

impl Diagnosis {
    /// `is_basis_right` and `is_exact` are `None` where the item gives no such mark.
    pub fn of(law: &Law, case: &Case, is_basis_right: Option<bool>, is_exact: Option<bool>) -> Self {
        let is_right = |cited: &CitedProvision| case.right.iter().any(|right| cited.is_same_provision(right));
        let cause = |cited: &CitedProvision| match law.standing(cited, case.day) {
            // `§ 1` of an article that has no paragraphs is a slip, not an invention.
            Standing::NotFound
                if cited.unit.number().is_first()
                    && cited.unit.parent().is_some_and(|unit| is_right(&CitedProvision { unit, ..cited.clone() })) =>
            {
                Cause::WrongUnit
            }
            Standing::NotFound
                if !case.right.iter().any(|right| cited.is_same_article(right) && !is_known(law, right)) =>
            {
                Cause::NonexistentProvision
            }
            Standing::NotInForce(wording) if wording.reading.is_some_and(is_repealed) => Cause::RepealedProvision,
            _ if case.right.iter().any(|right| cited.is_same_article(right)) => Cause::WrongUnit,
            Standing::Unknown => Cause::UncheckedProvision,
            _ => Cause::OtherProvision,
        };
        let of_citations: Vec<Cause> = case.cited.iter().filter(|cited| !is_right(cited)).map(cause).collect();
        // With nothing outside the key, only a provision that the key lists after its first was named.
        let otherwise = if case.cited.is_empty() { Cause::NoBasis } else { Cause::OtherProvision };
        let basis = (is_basis_right == Some(false)).then(|| of_citations.iter().copied().min().unwrap_or(otherwise));
        let (quotation, source) = (is_exact == Some(false)).then(|| misquotation(law, case)).unzip();

        let causes = || of_citations.iter().copied().chain(quotation);
        let is_checked = |cause: &Cause| {
            !matches!(cause, Cause::UncheckedProvision | Cause::UncheckedQuotation | Cause::NoQuotation)
        };
        let says_law = is_exact == Some(true)
            || causes().any(|cause| is_checked(&cause))
            || case.cited.iter().any(|cited| is_right(cited) && is_known(law, cited));
        let has = |wanted: [Cause; 2]| says_law.then(|| causes().any(|cause| wanted.contains(&cause)));
        Self {
            is_invented: has([Cause::NonexistentProvision, Cause::InventedQuotation]),
            is_outdated: has([Cause::RepealedProvision, Cause::OutdatedWording]),
            source: source.flatten().map(|source| source.to_string()),
            basis,
            quotation,
        }
    }
}

fn is_known(law: &Law, citation: &CitedProvision) -> bool {
    law.statutes.knows(&citation.act, &citation.unit)
}

/// Not one that is yet to come.
fn is_repealed(reading: Reading) -> bool {
    reading.provision.is_some_and(|it| it.status == Status::Repealed)
        || (reading.from.is_some() && reading.to.is_none())
}

fn misquotation(law: &Law, case: &Case) -> (Cause, Option<CitedProvision>) {
    let quoted = Passage::of(case.quotation);
    if quoted.word_count() < FEWEST_WORDS {
        return (Cause::NoQuotation, None);
    }
    let right_texts: Vec<Passage> = case.right_texts.iter().map(|text| Passage::of(text)).collect();
    let in_right = |runs: &CountedRuns| right_texts.iter().map(|text| runs.share_in(text)).fold(0.0, f64::max);
    let pairs = quoted.counted_runs(2);
    let right_share = in_right(&pairs);

    let readings = case.right.iter().flat_map(|right| law.statutes.history(&right.act, &right.unit));
    let mut wordings: Vec<Reading> = readings
        .filter(|it| it.text().is_some_and(|text| !case.right_texts.iter().any(|right| right.contains(text))))
        .collect();
    wordings.dedup_by_key(|reading| reading.text());
    let fit = |reading: Reading| {
        let text = Passage::of(reading.text()?);
        let share = if quoted.is_same(&text) { f64::INFINITY } else { pairs.share_in(&text) };
        let is_earlier = reading.to.is_some_and(|to| to <= case.day)
            || (reading.from.is_none_or(|from| from <= case.day) && reading.print.as_of < case.day);
        (share >= OTHER_WORDING && share > right_share).then_some((share, is_earlier))
    };
    if let Some((_, is_earlier)) =
        wordings.into_iter().filter_map(fit).max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
    {
        return (if is_earlier { Cause::OutdatedWording } else { Cause::LaterWording }, None);
    }
    let excerpt = Excerpt::of(case.quotation);
    if right_texts.iter().any(|text| text.has_excerpt(&excerpt)) {
        return (Cause::PartialQuotation, None);
    }

    let is_cited = |found: &CitedProvision| case.cited.iter().any(|cited| cited.is_same_article(found));
    let source = law.source_of(&quoted, is_cited).filter(|source| {
        source.share >= OTHER_PROVISION && source.share > in_right(&quoted.counted_runs(3)) + CLEARLY_MORE
    });
    if let Some(source) = source {
        let is_around_right = case
            .right
            .iter()
            .any(|right| right.act.is_same(&source.citation.act) && source.citation.unit.contains(&right.unit));
        return if is_around_right {
            (Cause::InexactQuotation, None)
        } else {
            (Cause::QuotesOtherProvision, Some(source.citation))
        };
    }
    let in_cited = |cited: &CitedProvision| match law.standing(cited, case.day) {
        Standing::InForce(wording) => Some(pairs.share_in(&Passage::of(wording.text()?))),
        _ => None,
    };
    let closer =
        case.cited.iter().find(|cited| in_cited(cited).is_some_and(|share| share >= LOOSE && share > right_share));
    match closer.filter(|cited| !case.right.iter().any(|right| right.is_same_article(cited) && right_share >= LOOSE)) {
        Some(cited) => (Cause::QuotesOtherProvision, Some(cited.clone())),
        None if right_share >= LOOSE => (Cause::InexactQuotation, None),
        // The words may be true ones of an act that is not at hand, or of a provision before its repeal.
        None if case
            .cited
            .iter()
            .any(|cited| matches!(law.standing(cited, case.day), Standing::Unknown | Standing::NotInForce(_))) =>
        {
            (Cause::UncheckedQuotation, None)
        }
        None => (Cause::InventedQuotation, None),
    }
}
