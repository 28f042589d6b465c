//! What a quotation that is not the right provision's exact words is instead.

use std::sync::Arc;

use chrono::NaiveDate;

use super::causes::Cause;
use super::passage::{CountedRuns, Excerpt, PAIR, Passage, TRIPLE};
use super::quotation_source::QuotationSource;
use super::studied::StudiedText;
use super::{Corpus, ProvisionStanding};
use crate::law::citation::CitedProvision;
use crate::law::labels::without_labels;
use crate::law::statutes::PrintReading;
use crate::law::unit::Unit;

/// A quotation with this share of its word pairs in another wording of the right provision is that wording,
/// if it fits best.
const OTHER_WORDING: f64 = 0.8;
/// A quotation with this share of its runs of three words in another provision is that provision's.
const OTHER_PROVISION: f64 = 0.5;
/// Sister provisions share many words, so another one must have this much more of them than the right one.
const CLEARLY_MORE: f64 = 0.15;
/// A quotation with this share of its word pairs in the right provision, or in a cited one, renders it loosely.
const LOOSE: f64 = 0.3;
/// So does one with this share of its meaningful words, in any form and order, in the right provision.
const REWORDED: f64 = 0.7;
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

/// `§ 1` of an article that has no paragraphs is a slip, and stands for the article. So does any other first part.
pub fn without_needless_first_part(law: &Corpus, cited: &CitedProvision) -> CitedProvision {
    let shorter = if cited.unit.number().is_first() { cited.unit.parent() } else { None };
    let readings = [Some(cited.unit.clone()), cited.unit.without_first_paragraph(), shorter];
    let held = readings.into_iter().flatten().find(|unit| law.statutes.knows(&cited.act, unit));
    CitedProvision { unit: held.unwrap_or_else(|| cited.unit.clone()), ..cited.clone() }
}

/// Why a quotation is not exact.
pub struct Misquotation {
    pub cause: Cause,
    /// The provision that the words belong to or alter, if it is another.
    pub source: Option<CitedProvision>,
}

impl Misquotation {
    pub fn of(law: &Corpus, case: &DiagnosedReply) -> Self {
        let quotation = &StudiedText::of(case.quotation);
        let quoted = quotation.passage();
        if quoted.word_count() < FEWEST_WORDS {
            return Self::caused_by(Cause::NoQuotation);
        }
        let mut right_texts: Vec<_> = case.right_texts.iter().map(|text| law.studied(text)).collect();
        for wording in case.right.iter().flat_map(|right| wordings_with_lead_in(law, right, case.day)) {
            if !case.right_texts.contains(&wording) {
                right_texts.push(law.studied(&wording));
            }
        }
        let pairs = quoted.counted_runs(PAIR);
        let right_share = greatest_share(&pairs, &right_texts);
        QuotationComparison { law, case, quotation, quoted, pairs, right_texts, right_share }.explain()
    }

    /// The provisions whose rule the quotation gives, if not word for word.
    pub fn truly_quoted<'a>(&'a self, case: &'a DiagnosedReply) -> &'a [CitedProvision] {
        match self.cause {
            Cause::QuotesOtherProvision => self.source.as_slice(),
            Cause::PartialQuotation | Cause::InexactQuotation | Cause::OutdatedWording | Cause::LaterWording => {
                case.right
            }
            _ => &[],
        }
    }

    fn caused_by(cause: Cause) -> Self {
        Self { cause, source: None }
    }
}

/// The wordings of a provision on a day. A point of a list comes with the words that open and close the list.
fn wordings_with_lead_in(law: &Corpus, citation: &CitedProvision, day: NaiveDate) -> Vec<String> {
    match law.standing(citation, day) {
        ProvisionStanding::InForce(wording) => law.quotable_wordings(citation, wording, day),
        _ => Vec::new(),
    }
}

/// A reply's quotation beside the right texts.
struct QuotationComparison<'a> {
    law: &'a Corpus,
    case: &'a DiagnosedReply<'a>,
    quotation: &'a StudiedText,
    /// The quotation's words.
    quoted: &'a Passage,
    pairs: CountedRuns,
    /// The item's right texts, and each right provision with its lead-in.
    right_texts: Vec<Arc<StudiedText>>,
    /// The greatest share of the quotation's word pairs that a right text has.
    right_share: f64,
}

impl QuotationComparison<'_> {
    /// Tries the explanations from the most specific on.
    fn explain(&self) -> Misquotation {
        if let Some(cause) = self.as_other_wording() {
            return Misquotation::caused_by(cause);
        }
        // Points of a list may be left out after its lead-in.
        let excerpt = Excerpt::of(&without_labels(self.case.quotation).replace([':', ';'], "…"));
        if self.right_texts.iter().any(|text| text.passage().has_excerpt(&excerpt)) {
            return Misquotation::caused_by(Cause::PartialQuotation);
        }
        if let Some(source) = self.clearly_closer_provision() {
            return self.as_rendering_of(source);
        }

        let follows_right_text = self.follows_right_text();
        if let Some(cited) = self.case.cited.iter().find_map(|cited| self.as_loose_source(cited))
            && !(follows_right_text && self.case.is_in_right_article(&cited.citation))
        {
            return self.as_rendering_of(cited);
        }
        if follows_right_text {
            let cause = if self.alters_right_rule() { Cause::AlteredQuotation } else { Cause::InexactQuotation };
            return Misquotation::caused_by(cause);
        }
        // The words may be true ones of an act that is not at hand, or of a provision before its repeal.
        if self.case.cited.iter().any(|cited| self.lacks_words_of(cited)) || self.law.is_stock_phrase(self.quoted) {
            return Misquotation::caused_by(Cause::UncheckedQuotation);
        }
        Misquotation::caused_by(Cause::InventedQuotation)
    }

    /// What the quotation is, given that it follows `source` more closely than the right texts.
    fn as_rendering_of(&self, source: QuotationSource) -> Misquotation {
        let is_altered = self.alters(&self.law.studied(&source.text), &self.law.studied(&source.article));
        let QuotationSource { citation, .. } = source;
        let surrounds =
            |right: &CitedProvision| right.act.is_same(&citation.act) && citation.unit.contains(&right.unit);
        let source = if self.case.right.iter().any(surrounds) { None } else { Some(citation) };
        let cause = match source {
            _ if is_altered => Cause::AlteredQuotation,
            Some(_) => Cause::QuotesOtherProvision,
            None => Cause::InexactQuotation,
        };
        Misquotation { cause, source }
    }

    fn follows_right_text(&self) -> bool {
        let rewords = |text: &Arc<StudiedText>| {
            let quoted_roots = self.quotation.roots();
            let shared = text.roots().intersection(quoted_roots).count();
            shared >= FEWEST_WORDS && shared as f64 >= REWORDED * quoted_roots.len() as f64
        };
        self.right_share >= LOOSE || self.right_texts.iter().any(rewords)
    }

    /// Whether it changes the rule of each right text that it follows best.
    fn alters_right_rule(&self) -> bool {
        let articles: Vec<String> = self.case.right.iter().map(|right| self.article_around(right)).collect();
        let articles = self.law.studied(&articles.join("\n"));
        let mut closest =
            self.right_texts.iter().filter(|text| self.pairs.share_in(text.passage()) >= self.right_share);
        closest.all(|wording| self.alters(wording, &articles))
    }

    /// Words that run on truly into the rest of the article alter nothing.
    fn alters(&self, provision: &StudiedText, article: &StudiedText) -> bool {
        self.quotation.change_to(provision, article).is_some()
            && !article.passage().has_excerpt(self.quotation.excerpt())
    }

    fn article_around(&self, citation: &CitedProvision) -> String {
        let article = Unit::of_article(citation.unit.article().clone());
        self.law.statutes.wording(&citation.act, &article, self.case.day).text().unwrap_or_default().to_owned()
    }

    /// The cause, if the quotation fits a right provision's wording of another time better than that of the day.
    fn as_other_wording(&self) -> Option<Cause> {
        let mut fits = Vec::new();
        for reading in self.readings_of_other_times() {
            let Some(wording) = reading.text() else { continue };
            let wording = self.law.studied(wording);
            let text = wording.passage();
            // The very words beat a text that merely has all their pairs.
            let share = if self.quoted.is_same(text) { f64::INFINITY } else { self.pairs.share_in(text) };
            if share >= OTHER_WORDING && share > self.right_share && !self.alters(&wording, &wording) {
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
    fn clearly_closer_provision(&self) -> Option<QuotationSource> {
        let is_cited = |found: &CitedProvision| self.case.cited.iter().any(|cited| cited.is_same_article(found));
        let right_share = greatest_share(&self.quoted.counted_runs(TRIPLE), &self.right_texts);
        let is_enough = |share: f64| share >= OTHER_PROVISION && share > right_share + CLEARLY_MORE;
        self.law.source_of(self.quoted, is_cited, is_enough)
    }

    /// The cited provision, if the quotation follows it beyond a stock phrase, and more closely than the right texts.
    fn as_loose_source(&self, cited: &CitedProvision) -> Option<QuotationSource> {
        let citation = without_needless_first_part(self.law, cited);
        wordings_with_lead_in(self.law, &citation, self.case.day).into_iter().find_map(|text| {
            let studied = self.law.studied(&text);
            let words = studied.passage();
            let share = self.pairs.share_in(words);
            let is_source = share >= LOOSE
                && share > self.right_share
                && (self.law.share_telling_words(self.quoted, words) || self.is_most_of(words, share));
            let article = || self.article_around(&citation);
            is_source.then(|| QuotationSource { citation: citation.clone(), text, article: article() })
        })
    }

    /// A provision may itself be little more than a stock phrase. `share` is that of the quotation's pairs in it.
    fn is_most_of(&self, provision: &Passage, share: f64) -> bool {
        share >= OTHER_WORDING && provision.counted_runs(PAIR).share_in(self.quoted) >= OTHER_PROVISION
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

fn greatest_share(runs: &CountedRuns, texts: &[Arc<StudiedText>]) -> f64 {
    texts.iter().map(|text| runs.share_in(text.passage())).fold(0.0, f64::max)
}

/// Whether a wording that is not that of `day` applied before it.
fn is_before(reading: &PrintReading, day: NaiveDate) -> bool {
    let has_ended = reading.to.is_some_and(|day_after| day_after <= day);
    let has_begun = reading.from.is_none_or(|first_day| first_day <= day);
    has_ended || (has_begun && reading.print.as_of < day)
}
