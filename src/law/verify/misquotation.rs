//! What a quotation that is not the right provision's exact words is instead.

use chrono::NaiveDate;

use super::causes::Cause;
use super::passage::{CountedRuns, Excerpt, PAIR, Passage, TRIPLE};
use super::{Corpus, ProvisionStanding};
use crate::law::citation::CitedProvision;
use crate::law::statutes::PrintReading;

/// A quotation with this share of its word pairs in another wording of the right provision is that wording,
/// if it fits best.
const OTHER_WORDING: f64 = 0.8;
/// A quotation with this share of its runs of three words in another provision is that provision's.
const OTHER_PROVISION: f64 = 0.5;
/// Sister provisions share many words, so another one must have this much more of them than the right one.
const CLEARLY_MORE: f64 = 0.15;
/// A quotation with this share of its word pairs in the right provision, or in a cited one, renders it loosely.
const LOOSE: f64 = 0.3;
/// Fewer words, such as `brak`, quote nothing.
const FEWEST_WORDS: usize = 3;

/// What a reply said, and what it should have.
pub struct DiagnosedReply<'a> {
    /// The day whose law the item asks about.
    pub day: NaiveDate,
    /// The provisions in the key, and their wordings of that day.
    pub right: &'a [CitedProvision],
    pub right_texts: &'a [String],
    /// The provisions that the reply cites, and the words that it quotes.
    pub cited: &'a [CitedProvision],
    pub quotation: &'a str,
}

impl DiagnosedReply<'_> {
    pub fn is_right_provision(&self, citation: &CitedProvision) -> bool {
        self.right.iter().any(|right| citation.is_same_provision(right))
    }

    pub fn is_in_right_article(&self, citation: &CitedProvision) -> bool {
        self.right.iter().any(|right| citation.is_same_article(right))
    }
}

/// Why a quotation is not exact.
pub struct Misquotation {
    pub cause: Cause,
    /// The provision that the words belong to, if it is another.
    pub source: Option<CitedProvision>,
}

impl Misquotation {
    pub fn of(law: &Corpus, case: &DiagnosedReply) -> Self {
        let quoted = Passage::of(case.quotation);
        if quoted.word_count() < FEWEST_WORDS {
            return Self::caused_by(Cause::NoQuotation);
        }
        let right_texts: Vec<Passage> = case.right_texts.iter().map(|text| Passage::of(text)).collect();
        let pairs = quoted.counted_runs(PAIR);
        let right_share = greatest_share(&pairs, &right_texts);
        QuotationComparison { law, case, quoted, pairs, right_texts, right_share }.explain()
    }

    fn caused_by(cause: Cause) -> Self {
        Self { cause, source: None }
    }

    fn taken_from(source: CitedProvision) -> Self {
        Self { cause: Cause::QuotesOtherProvision, source: Some(source) }
    }
}

/// A reply's quotation beside the right texts.
struct QuotationComparison<'a> {
    law: &'a Corpus,
    case: &'a DiagnosedReply<'a>,
    quoted: Passage,
    pairs: CountedRuns,
    right_texts: Vec<Passage>,
    /// The greatest share of the quotation's word pairs that a right text has.
    right_share: f64,
}

impl QuotationComparison<'_> {
    /// Tries the explanations from the most specific on.
    fn explain(&self) -> Misquotation {
        if let Some(cause) = self.as_other_wording() {
            return Misquotation::caused_by(cause);
        }
        let excerpt = Excerpt::of(self.case.quotation);
        if self.right_texts.iter().any(|text| text.has_excerpt(&excerpt)) {
            return Misquotation::caused_by(Cause::PartialQuotation);
        }
        if let Some(source) = self.clearly_closer_provision() {
            let surrounds =
                |right: &CitedProvision| right.act.is_same(&source.act) && source.unit.contains(&right.unit);
            if self.case.right.iter().any(surrounds) {
                return Misquotation::caused_by(Cause::InexactQuotation);
            }
            return Misquotation::taken_from(source);
        }

        let follows_right_text = self.right_share >= LOOSE;
        if let Some(cited) = self.case.cited.iter().find(|cited| self.loosely_renders(cited))
            && !(follows_right_text && self.case.is_in_right_article(cited))
        {
            return Misquotation::taken_from(cited.clone());
        }
        if follows_right_text {
            return Misquotation::caused_by(Cause::InexactQuotation);
        }
        // The words may be true ones of an act that is not at hand, or of a provision before its repeal.
        if self.case.cited.iter().any(|cited| self.lacks_words_of(cited)) {
            return Misquotation::caused_by(Cause::UncheckedQuotation);
        }
        Misquotation::caused_by(Cause::InventedQuotation)
    }

    /// The cause, if the quotation fits a right provision's wording of another time better than that of the day.
    fn as_other_wording(&self) -> Option<Cause> {
        let mut fits = Vec::new();
        for reading in self.readings_of_other_times() {
            let Some(text) = reading.text().map(Passage::of) else { continue };
            // The very words beat a text that merely has all their pairs.
            let share = if self.quoted.is_same(&text) { f64::INFINITY } else { self.pairs.share_in(&text) };
            if share >= OTHER_WORDING && share > self.right_share {
                fits.push(WordingFit { share, is_earlier: is_before(&reading, self.case.day) });
            }
        }
        let best = fits.into_iter().max_by(|a, b| a.share.total_cmp(&b.share).then(a.is_earlier.cmp(&b.is_earlier)))?;
        Some(if best.is_earlier { Cause::OutdatedWording } else { Cause::LaterWording })
    }

    /// The wordings of the right provisions that are not among the right texts.
    fn readings_of_other_times(&self) -> Vec<PrintReading<'_>> {
        let is_right_text = |text: &str| self.case.right_texts.iter().any(|right| right.contains(text));
        let mut readings = Vec::new();
        for right in self.case.right {
            readings.extend(self.law.statutes.history(&right.act, &right.unit));
        }
        readings.retain(|reading| reading.text().is_some_and(|text| !is_right_text(text)));
        readings.dedup_by_key(|reading| reading.text());
        readings
    }

    /// The provision, of all in the statutes, that has clearly more of the quotation than the right texts have.
    fn clearly_closer_provision(&self) -> Option<CitedProvision> {
        let is_cited = |found: &CitedProvision| self.case.cited.iter().any(|cited| cited.is_same_article(found));
        let source = self.law.source_of(&self.quoted, is_cited)?;
        if source.share < OTHER_PROVISION {
            return None;
        }
        let right_share = greatest_share(&self.quoted.counted_runs(TRIPLE), &self.right_texts);
        if source.share > right_share + CLEARLY_MORE { Some(source.citation) } else { None }
    }

    /// Whether the quotation follows a cited provision, and more closely than it follows the right texts.
    fn loosely_renders(&self, cited: &CitedProvision) -> bool {
        let ProvisionStanding::InForce(wording) = self.law.standing(cited, self.case.day) else { return false };
        let Some(text) = wording.text() else { return false };
        let share = self.pairs.share_in(&Passage::of(text));
        share >= LOOSE && share > self.right_share
    }

    fn lacks_words_of(&self, cited: &CitedProvision) -> bool {
        matches!(self.law.standing(cited, self.case.day), ProvisionStanding::Unknown | ProvisionStanding::NotInForce(_))
    }
}

/// How well a wording of another time fits a quotation.
struct WordingFit {
    share: f64,
    /// Whether it applied before the item's day. Of two that fit equally, the earlier is taken.
    is_earlier: bool,
}

fn greatest_share(runs: &CountedRuns, texts: &[Passage]) -> f64 {
    texts.iter().map(|text| runs.share_in(text)).fold(0.0, f64::max)
}

/// Whether a wording that is not that of `day` applied before it.
fn is_before(reading: &PrintReading, day: NaiveDate) -> bool {
    let has_ended = reading.to.is_some_and(|day_after| day_after <= day);
    let has_begun = reading.from.is_none_or(|first_day| first_day <= day);
    has_ended || (has_begun && reading.print.as_of < day)
}
