//! Finds the provision that a quotation comes from, in any print of any act.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::Corpus;
use super::passage::{Passage, TRIPLE};
use crate::law::amendment::amending_articles;
use crate::law::citation::CitedProvision;
use crate::law::print::{Print, Provision};
use crate::law::statutes::Statutes;
use crate::law::unit::UnitLevel;

/// Fewer words are in too many provisions to belong to one.
const FEWEST_WORDS: usize = 5;
/// A quotation with more runs of words is sought by its beginning.
const MOST_RUNS: usize = 2000;
/// A run of words that more articles than this have is part of a stock phrase, and points to none of them.
const MOST_ARTICLES_OF_TELLING_RUN: usize = 8;
/// A source has at least this many of a quotation's runs that are not stock.
const FEWEST_TELLING_RUNS: usize = 2;
/// The first so many bits of a run's hash name its bucket, which is all of the index that a search for it reads.
const BUCKET_BITS: u32 = 17;

/// Which articles have each run of three words.
#[derive(Default)]
pub struct QuotationIndex {
    /// The place of each distinct wording of an article.
    articles: Vec<ArticlePlace>,
    /// They are sorted, and none is repeated.
    occurrences: Vec<RunOccurrence>,
    bucket_starts: Vec<u32>,
    /// The hashes of the runs that stock phrases are made of.
    stock_runs: FxHashSet<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ArticlePlace {
    /// The index among the statutes' prints.
    print: usize,
    /// The index among that print's provisions.
    position: usize,
}

/// A run's hash and then an index in `articles`, as one number, which sorts faster than a pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RunOccurrence(u64);

impl RunOccurrence {
    fn new(run_hash: u32, article: u32) -> Self {
        Self(u64::from(run_hash) << u32::BITS | u64::from(article))
    }

    fn run_hash(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    fn article(self) -> u32 {
        self.0 as u32
    }
}

impl QuotationIndex {
    fn of(statutes: &Statutes) -> Self {
        let mut index = Self::default();
        let mut seen_wordings = FxHashSet::default();
        for (print_index, print) in statutes.prints().enumerate() {
            let amending_articles = amending_articles(&print.provisions);
            for (position, provision) in print.provisions.iter().enumerate() {
                if provision.unit.level() == UnitLevel::Article
                    && let Some(text) = provision.full_text.as_deref()
                    && !amending_articles.contains(provision.unit.article())
                    && seen_wordings.insert((print.act.id(), &provision.unit, text))
                {
                    index.add(text, ArticlePlace { print: print_index, position });
                }
            }
        }
        index.occurrences.sort_unstable();
        index.occurrences.dedup();
        index.bucket_starts = bucket_starts(&index.occurrences);
        index.stock_runs = index.runs_of_many_articles(statutes);
        index
    }

    /// The wordings of one article count once.
    fn runs_of_many_articles(&self, statutes: &Statutes) -> FxHashSet<u32> {
        let prints: Vec<&Print> = statutes.prints().collect();
        let name_of = |occurrence: &RunOccurrence| {
            let ArticlePlace { print, position } = self.articles[occurrence.article() as usize];
            (prints[print].act.id(), &prints[print].provisions[position].unit)
        };
        let is_in_many = |of_run: &&[RunOccurrence]| {
            of_run.len() > MOST_ARTICLES_OF_TELLING_RUN
                && of_run.iter().map(name_of).collect::<FxHashSet<_>>().len() > MOST_ARTICLES_OF_TELLING_RUN
        };
        let by_run = self.occurrences.chunk_by(|first, second| first.run_hash() == second.run_hash());
        by_run.filter(is_in_many).map(|of_run| of_run[0].run_hash()).collect()
    }

    fn is_stock(&self, run: u64) -> bool {
        self.stock_runs.contains(&halved(run))
    }

    fn add(&mut self, text: &str, place: ArticlePlace) {
        let article = self.articles.len() as u32;
        self.articles.push(place);
        for run in Passage::of(text).runs(TRIPLE) {
            self.occurrences.push(RunOccurrence::new(halved(run), article));
        }
    }

    /// The articles that have the most of the quotation's runs, in no order.
    fn best_articles(&self, quotation: &Passage) -> Vec<ArticlePlace> {
        let mut votes = vec![0_u16; self.articles.len()];
        let mut most_votes = 0;
        let mut leaders = Vec::new();
        for run in quotation.runs(TRIPLE).take(MOST_RUNS) {
            for article in self.articles_with(halved(run)) {
                let count = &mut votes[article as usize];
                *count += 1;
                if *count > most_votes {
                    most_votes = *count;
                    leaders.clear();
                }
                if *count == most_votes {
                    leaders.push(article);
                }
            }
        }
        leaders.into_iter().map(|article| self.articles[article as usize]).collect()
    }

    fn articles_with(&self, run_hash: u32) -> impl Iterator<Item = u32> {
        let bucket = bucket_of(run_hash);
        let near = &self.occurrences[self.bucket_starts[bucket] as usize..self.bucket_starts[bucket + 1] as usize];
        let first = near.partition_point(|occurrence| occurrence.run_hash() < run_hash);
        let end = near.partition_point(|occurrence| occurrence.run_hash() <= run_hash);
        near[first..end].iter().map(|occurrence| occurrence.article())
    }
}

fn bucket_of(run_hash: u32) -> usize {
    (run_hash >> (u32::BITS - BUCKET_BITS)) as usize
}

/// Where each bucket starts among the sorted occurrences, and where the last one ends.
fn bucket_starts(occurrences: &[RunOccurrence]) -> Vec<u32> {
    let mut starts = vec![0; (1 << BUCKET_BITS) + 1];
    for occurrence in occurrences {
        starts[bucket_of(occurrence.run_hash()) + 1] += 1;
    }
    for bucket in 1..starts.len() {
        starts[bucket] += starts[bucket - 1];
    }
    starts
}

/// A hash in half the bits, to keep the index small.
fn halved(hash: u64) -> u32 {
    (hash >> 32) as u32 ^ hash as u32
}

/// The provision that a quotation was traced to.
pub struct QuotationSource {
    pub citation: CitedProvision,
    /// Its words and its article's, in the print that has the most of the quotation.
    pub text: String,
    pub article: String,
}

impl Corpus {
    fn quotation_index(&self) -> &QuotationIndex {
        self.quotation_index.get_or_init(|| QuotationIndex::of(&self.statutes))
    }

    /// Makes the index that tracing a quotation needs, for a caller that has a thread to spare.
    pub fn prepare_to_trace_quotations(&self) {
        self.quotation_index();
    }

    /// Whether the two have more in common than a stock phrase such as `stosuje się odpowiednio`.
    pub fn share_telling_words(&self, quotation: &Passage, text: &Passage) -> bool {
        let of_text: FxHashSet<u64> = text.runs(TRIPLE).collect();
        let shared: FxHashSet<u64> = quotation.runs(TRIPLE).filter(|run| of_text.contains(run)).collect();
        shared.into_iter().filter(|&run| !self.quotation_index().is_stock(run)).count() >= FEWEST_TELLING_RUNS
    }

    /// Whether statutes do use these words, but so often, or so few of them, that they point to no provision.
    pub fn is_stock_phrase(&self, quotation: &Passage) -> bool {
        let index = self.quotation_index();
        let is_used = |run: u64| index.articles_with(halved(run)).next().is_some();
        let telling_runs = quotation.runs(TRIPLE).filter(|&run| !index.is_stock(run));
        let is_untraceable = quotation.word_count() < FEWEST_WORDS || telling_runs.count() < FEWEST_TELLING_RUNS;
        is_untraceable && quotation.runs(TRIPLE).all(is_used)
    }

    /// The smallest unit that has the most of `quotation`, unless all that they share is a stock phrase.
    ///
    /// Where several articles have as much, it takes one that `is_likely`, and then the one in the oldest print.
    /// There is none unless its share of the quotation's runs of three words `is_enough`.
    pub fn source_of(
        &self,
        quotation: &Passage,
        is_likely: impl Fn(&CitedProvision) -> bool,
        is_enough: impl Fn(f64) -> bool,
    ) -> Option<QuotationSource> {
        if !is_enough(1.0) || quotation.word_count() < FEWEST_WORDS {
            return None;
        }
        let index = self.quotation_index();
        let prints: Vec<&Print> = self.statutes.prints().collect();
        let place = index.best_articles(quotation).into_iter().max_by_key(|&place| {
            let print = prints[place.print];
            let citation = citation_of(print, &print.provisions[place.position]);
            (is_likely(&citation), Reverse(place))
        })?;
        let source = smallest_source_within(self, prints[place.print], place.position, quotation, is_enough)?;
        self.share_telling_words(quotation, self.studied(&source.text).passage()).then_some(source)
    }
}

/// The deepest part of the article at `position` that has as much of the quotation as the whole article has.
fn smallest_source_within(
    law: &Corpus,
    print: &Print,
    position: usize,
    quotation: &Passage,
    is_enough: impl Fn(f64) -> bool,
) -> Option<QuotationSource> {
    let runs = quotation.counted_runs(TRIPLE);
    let share_in =
        |provision: &Provision| provision.full_text.as_deref().map(|text| runs.share_in(law.studied(text).passage()));
    let article = &print.provisions[position];
    let share = share_in(article).filter(|&share| is_enough(share))?;
    let parts = print.provisions[position..].iter().take_while(|part| article.unit.contains(&part.unit));
    let sufficient_parts = parts.filter(|part| share_in(part).is_some_and(|own_share| own_share >= share));
    // Of equally deep parts, `min_by_key` takes the first.
    let smallest = sufficient_parts.min_by_key(|part| Reverse(part.unit.levels().count()))?;
    let (text, article) = (smallest.full_text.clone()?, article.full_text.clone()?);
    Some(QuotationSource { citation: citation_of(print, smallest), text, article })
}

fn citation_of(print: &Print, provision: &Provision) -> CitedProvision {
    CitedProvision { act: print.act.clone(), unit: provision.unit.clone(), sentence: None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::{print, provision, registry, unit};

    #[test]
    fn a_quotation_is_traced_to_the_smallest_unit_and_of_equals_to_the_likely_one() {
        let rule = "Smoka trzyma się w suchej pieczarze.";
        let provisions = vec![
            provision("art. 1", &format!("§ 1. Smok jest gadem.\n§ 2. {rule}")),
            provision("art. 1 § 1", "Smok jest gadem."),
            provision("art. 1 § 2", rule),
            provision("art. 2", rule),
        ];
        let law = Corpus::new(registry(), Statutes::new(vec![print("2099-01-01", provisions)]));
        let quotation = Passage::of(rule);
        assert_eq!(law.source_of(&quotation, |_| false, |_| true).unwrap().citation.unit, unit("art. 1 § 2"));
        let likely = law.source_of(&quotation, |found| found.unit == unit("art. 2"), |_| true).unwrap();
        assert_eq!(likely.citation.unit, unit("art. 2"));
        assert!(law.source_of(&quotation, |_| true, |share| share < 1.0).is_none());
    }

    #[test]
    fn a_stock_phrase_is_traced_to_no_article() {
        let stock = "chyba że przepis szczególny stanowi inaczej";
        let article = |number: usize| provision(&format!("art. {number}"), &format!("Smok {number} śpi, {stock}."));
        let law = Corpus::new(registry(), Statutes::new(vec![print("2099-01-01", (1..=9).map(article).collect())]));
        let source_of =
            |text: &str| law.source_of(&Passage::of(text), |_| true, |_| true).map(|source| source.citation.unit);
        assert_eq!(source_of(stock), None);
        assert_eq!(source_of(&format!("Gryf lata, {stock}.")), None);
        assert_eq!(source_of(&format!("Smok 4 śpi, {stock}.")), Some(unit("art. 4")));
        assert!(law.is_stock_phrase(&Passage::of(stock)));
        assert!(!law.is_stock_phrase(&Passage::of(&format!("Gryf lata, {stock}."))));
    }
}
