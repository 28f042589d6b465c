//! The front door to the law: one read-only way to cite, show, search and verify, which every front end shares.
//!
//! The results' fields are declared in the order of their JSON keys, which is alphabetical.

mod case_law;
mod citing;
mod comparing;
mod error;
mod look_up;
mod opening;
mod places;
mod searching;
mod showing;
mod sources;
mod verifying;
mod vocabulary;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use chrono::{Days, NaiveDate, Utc};
use unicode_normalization::UnicodeNormalization;

pub use self::case_law::{ApplyingRuling, ProvisionCaseLaw, ShownRuling, names_ruling};
pub use self::citing::{CitationInText, TextCitations};
pub use self::comparing::ProvisionDiff;
pub use self::error::LawError;
use self::look_up::{ActLookUp, PrintCatalogue, requested_act, requested_provisions};
pub use self::opening::{RELEASE_LISTING, RELEASE_TABLES, table_hashes};
pub use self::places::Places;
pub use self::searching::SearchHit;
pub use self::showing::{HistoricalWording, PrintedWording, ProvisionHistory, ProvisionOnDay};
pub use self::verifying::{CitationFinding, CitedRulingFinding, UncheckedSource, Verification};
pub use self::vocabulary::{Absence, CheckedExtent, CitationVerdict, PrintedStatus, WordingCertainty};
use crate::config::calibration::calibration_in;
use crate::config::registry_in;
use crate::law::act::ActRef;
use crate::law::citation::{MOST_CITATIONS, in_prose};
use crate::law::registry::Registry;
use crate::law::search::{IndexedArticles, SearchIndex};
use crate::law::statutes::Statutes;
pub(crate) use crate::law::statutes::{GapPlace, TextGap};
use crate::law::unit::{Number, Unit};
use crate::law::verify::Corpus;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::limits::{MOST_TEXT_BYTES, MOST_TEXT_MIB, VerifierLimits};
pub(crate) use crate::law::verify::out_of_force::OutOfForce;
use crate::law::verify::review::TextToReview;
use crate::law::verify::rulings::HeldRuling;
use crate::tables::ruling_file::{RulingFile, SignedRuling};
use crate::tables::statute_files::StatuteFiles;
use crate::text::spans::ComposedText;

/// The statutes of a workspace, a release or a law bundle, to look provisions up in and to check texts against.
///
/// It never builds and never writes. It answers from the tables as they were when it was opened, even if a build
/// publishes others meanwhile: open it again to see those. It is `Send` and `Sync`, so threads can share one.
///
/// [`show`](Self::show) and [`history`](Self::history) read only the articles that they are asked for. The first call
/// of [`cite`](Self::cite) or [`verify`](Self::verify) reads all the statutes into memory, for later calls to share.
/// The first [`search`](Self::search) does the same for its index.
pub struct Law {
    registry: Registry,
    calibration: Calibration,
    /// `None` for the command line in a workspace with no documents, which has no statutes.
    files: Option<StatuteFiles>,
    catalogue: ReadOnce<PrintCatalogue>,
    corpus: ReadOnce<Corpus>,
    search_index: ReadOnce<SearchIndex>,
    rulings: Option<RulingFile>,
    /// The ids of the rulings, by the key of their signature.
    ruling_ids: ReadOnce<HashMap<String, Vec<String>>>,
}

impl Law {
    /// Opens a built workspace, a release made with `aplikant export --format hf`, or the one file that
    /// `aplikant export --format law` writes. That file is read in place, and holds no rulings.
    ///
    /// It checks the tables against their published hashes. Of the configuration it reads only `pipelines/acts.toml`
    /// and `pipelines/calibration.toml`, and takes the built-in copy of one that is absent. It does not look whether
    /// the tables are out of date. If it meets a build that has no whole set of tables in place, it waits for it.
    ///
    /// # Errors
    ///
    /// [`NoTables`](LawError::NoTables), [`Damaged`](LawError::Damaged), [`Unreadable`](LawError::Unreadable) or
    /// [`Configuration`](LawError::Configuration).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LawError> {
        let files = opening::open_files(path.as_ref())?;
        let registry = registry_in(&files.acts).map_err(LawError::configuration)?;
        let calibration = calibration_in(&files.calibration).map_err(LawError::configuration)?;
        Ok(Self::new(registry, calibration, Some(files.statutes)).with_rulings(files.rulings))
    }

    /// For a caller that has checked the files' hashes already, so that it is not done twice.
    pub(crate) fn new(registry: Registry, calibration: Calibration, files: Option<StatuteFiles>) -> Self {
        let (catalogue, corpus, ruling_ids) = (ReadOnce::new(), ReadOnce::new(), ReadOnce::new());
        Self {
            registry,
            calibration,
            files,
            catalogue,
            corpus,
            search_index: ReadOnce::new(),
            rulings: None,
            ruling_ids,
        }
    }

    /// With the rulings that cited ones are compared with.
    pub(crate) fn with_rulings(self, rulings: Option<RulingFile>) -> Self {
        Self { rulings, ..self }
    }

    /// Makes [`cite`](Self::cite) and [`verify`](Self::verify) read only the prints that a text leads to, which suits
    /// a process that ends soon. Nothing else may then use [`corpus`](Self::corpus), as only they notice a failure.
    pub(crate) fn reading_on_demand(self) -> Result<Self, LawError> {
        if let Some(files) = &self.files {
            self.corpus.get_or_read(|| Ok(Corpus::new(self.registry.clone(), files.statutes_on_demand()?)))?;
        }
        Ok(self)
    }

    /// Makes [`search`](Self::search) use an index that was made from the same tables, and read only its hits' prints.
    pub(crate) fn with_indexed_articles(self, articles: IndexedArticles) -> Result<Self, LawError> {
        if let Some(files) = &self.files {
            self.search_index.get_or_read(|| Ok(SearchIndex::of_parts(files.whole_articles_on_demand()?, articles)))?;
        }
        Ok(self)
    }

    /// Every provision that a ruling or any other prose cites.
    ///
    /// Unlike [`citations`](crate::citations), it knows the statutes and reads the whole text. So it takes
    /// `art. 3851 k.c.` for `art. 385^1`, and gives a bare `art. 2` the act that the context points to.
    ///
    /// ```
    /// # let law = aplikant::Law::open("tests/workspaces/format-1")?;
    /// let found = law.cite("Zob. art. 11 k.c. Inaczej stanowi art. 2.")?.citations;
    /// assert_eq!((found[0].start, found[0].end), (5, 17));
    /// assert_eq!(found[1].act.as_deref(), Some("DU/1964/93"));
    /// assert!(found[1].is_inferred);
    /// # Ok::<(), aplikant::LawError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A text of more than 8 MiB or 100,000 citations is refused whole. A table may be
    /// [`Unreadable`](LawError::Unreadable).
    pub fn cite(&self, text: &str) -> Result<TextCitations, LawError> {
        ensure_text_fits(text.len())?;
        let corpus = self.corpus()?;
        let composed = ComposedText::of(text);
        let mentions = in_prose(&composed.text, &corpus.registry, &corpus.statutes, MOST_CITATIONS);
        corpus.statutes.ensure_read().map_err(LawError::unreadable)?;
        match mentions {
            Ok(mentions) => Ok(TextCitations::of(mentions, &composed)),
            Err(_) => Err(LawError::TooManyCitations { limit: MOST_CITATIONS }),
        }
    }

    /// The wording on `day` of each provision in `citation`, such as `art. 118 k.c.` or `art. 1–3 i 5 k.c.`.
    ///
    /// ```
    /// # let law = aplikant::Law::open("tests/workspaces/format-1")?;
    /// let day = aplikant::NaiveDate::from_ymd_opt(2099, 9, 26).unwrap();
    /// let shown = law.show("art. 1 i 99 k.c.", day)?;
    /// assert_eq!(shown[0].text.as_deref(), Some("Kodeks niniejszy reguluje stosunki ze smokami."));
    /// assert_eq!(shown[1].absence, Some(aplikant::Absence::UnitNotInAct));
    /// assert_eq!(shown[1].suggestions, ["art. 11"]);
    /// # Ok::<(), aplikant::LawError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`NotACitation`](LawError::NotACitation), [`ActNotNamed`](LawError::ActNotNamed), or
    /// [`TooManyCitations`](LawError::TooManyCitations) past 5,000 provisions. A table may be
    /// [`Unreadable`](LawError::Unreadable).
    pub fn show(&self, citation: &str, day: NaiveDate) -> Result<Vec<ProvisionOnDay>, LawError> {
        self.describe_each(citation, |look_up, unit| ProvisionOnDay::of(look_up, unit, day))
    }

    /// Every wording that the prints and the amendments give each provision in `citation`.
    ///
    /// ```
    /// # let law = aplikant::Law::open("tests/workspaces/format-1")?;
    /// let wordings = law.history("art. 1¹ § 1 k.c.")?.remove(0).history;
    /// assert_eq!(wordings.len(), 2);
    /// assert_eq!(wordings[0].sources[0].as_of.to_string(), "2090-01-01");
    /// # Ok::<(), aplikant::LawError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`show`](Self::show).
    pub fn history(&self, citation: &str) -> Result<Vec<ProvisionHistory>, LawError> {
        self.describe_each(citation, ProvisionHistory::of)
    }

    /// Each provision in `citation` on two days. For an act alone, such as `k.c.`, each article that differs.
    ///
    /// ```
    /// # let law = aplikant::Law::open("tests/workspaces/format-1")?;
    /// let [first_day, second_day] = [2090, 2099].map(|year| aplikant::NaiveDate::from_ymd_opt(year, 1, 1).unwrap());
    /// assert_eq!(law.diff("art. 1 k.c.", first_day, second_day)?[0].changed, Some(false));
    /// # Ok::<(), aplikant::LawError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`show`](Self::show).
    pub fn diff(
        &self,
        citation: &str,
        first_day: NaiveDate,
        second_day: NaiveDate,
    ) -> Result<Vec<ProvisionDiff>, LawError> {
        let compare = |look_up: &ActLookUp, unit: &Unit| ProvisionDiff::of(look_up, unit, first_day, second_day);
        let whole_act = match self.describe_each(citation, compare) {
            Err(error @ LawError::NotACitation { .. }) => requested_act(citation, &self.registry).ok_or(error)?,
            of_provisions => return of_provisions,
        };
        let catalogue = self.catalogue()?;
        let act = catalogue.identify(whole_act);
        let look_up = catalogue.look_up(&act, &[], self.files.as_ref()).map_err(LawError::unreadable)?;
        if look_up.articles().is_empty() {
            // The first article tells that the act is not held.
            return Ok(vec![compare(&look_up, &Unit::of_article(Number::new("1")))]);
        }
        let articles = look_up.articles().iter().map(|number| compare(&look_up, &Unit::of_article(number.clone())));
        Ok(articles.filter(ProvisionDiff::is_worth_listing).collect())
    }

    /// The `limit` articles in force on `day` that fit `query` best, best first.
    ///
    /// The query is a few words or a whole question, in any grammatical form and with or without Polish letters.
    /// An act that it names is preferred. Articles that amend other acts are left out. The first call makes the index,
    /// which then serves every day.
    ///
    /// ```
    /// # let law = aplikant::Law::open("tests/workspaces/format-1")?;
    /// let day = aplikant::NaiveDate::from_ymd_opt(2099, 9, 26).unwrap();
    /// let hits = law.search("pieczara dla smoków w kodeksie cywilnym", day, 3)?;
    /// assert_eq!((hits[0].act.as_deref(), hits[0].unit.as_str()), (Some("DU/1964/93"), "art. 2"));
    /// assert!(hits[0].text.starts_with("Smoka trzyma się w pieczarze."));
    /// # Ok::<(), aplikant::LawError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A query of more than 8 MiB is refused. A table may be [`Unreadable`](LawError::Unreadable).
    pub fn search(&self, query: &str, day: NaiveDate, limit: usize) -> Result<Vec<SearchHit>, LawError> {
        ensure_text_fits(query.len())?;
        let query: String = query.nfc().collect();
        let index = self.search_index()?;
        let hits = index.search(&query, day, limit, &self.registry);
        index.statutes().ensure_read().map_err(LawError::unreadable)?;
        Ok(hits.into_iter().map(SearchHit::of).collect())
    }

    /// A verdict on each citation in `text`, and on what is quoted from it, under the law of `day`.
    ///
    /// It also lists the cited rulings. One that is dated after both `day` and the present day cannot exist.
    ///
    /// ```
    /// # let law = aplikant::Law::open("tests/workspaces/format-1")?;
    /// let day = aplikant::NaiveDate::from_ymd_opt(2099, 9, 26).unwrap();
    /// let findings = law.verify("Art. 2 k.c. stanowi: „Smoka trzyma się w stodole”.", day)?.findings;
    /// assert_eq!(findings[0].verdict, aplikant::CitationVerdict::Misquoted);
    /// assert!(findings[0].text.as_deref().unwrap().starts_with("Smoka trzyma się w pieczarze."));
    /// # Ok::<(), aplikant::LawError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`cite`](Self::cite), and [`TooManyComparisons`](LawError::TooManyComparisons).
    pub fn verify(&self, text: &str, day: NaiveDate) -> Result<Verification, LawError> {
        ensure_text_fits(text.len())?;
        let corpus = self.corpus()?;
        let limits = VerifierLimits::OF_DOCUMENT;
        let past_limit = |excess| LawError::past_limit(excess, limits.citations);
        let read = TextToReview::of(text, corpus, limits).map_err(past_limit)?;
        let held = self.held_rulings(&read.signature_keys())?;
        // In Poland it may be tomorrow already.
        let today = Utc::now().date_naive() + Days::new(1);
        let review = corpus.review(&read, &held, day, today).map_err(past_limit)?;
        let verification = Verification::of(review, text, day, corpus, &self.calibration);
        corpus.statutes.ensure_read().map_err(LawError::unreadable)?;
        Ok(verification)
    }

    /// The rulings whose signatures have these keys.
    fn held_rulings(&self, keys: &HashSet<String>) -> Result<Vec<HeldRuling>, LawError> {
        let Some(file) = self.rulings.as_ref().filter(|_| !keys.is_empty()) else { return Ok(Vec::new()) };
        file.rulings(self.ids_signed(file, keys)?).map_err(LawError::unreadable)
    }

    /// The ids of the rulings whose signatures have these keys.
    fn ids_signed(&self, file: &RulingFile, keys: &HashSet<String>) -> Result<HashSet<String>, LawError> {
        let ids_by_key = self.ruling_ids.get_or_read(|| {
            let mut ids_by_key = HashMap::<String, Vec<String>>::new();
            for SignedRuling { id, signature } in file.signatures()? {
                ids_by_key.entry(signature.key()).or_default().push(id);
            }
            Ok(ids_by_key)
        })?;
        Ok(keys.iter().filter_map(|key| ids_by_key.get(key)).flatten().cloned().collect())
    }

    /// All the statutes, which the first call reads.
    pub(crate) fn corpus(&self) -> Result<&Corpus, LawError> {
        self.corpus.get_or_read(|| {
            let statutes = match &self.files {
                Some(files) => files.statutes()?,
                None => Statutes::new(Vec::new()),
            };
            Ok(Corpus::new(self.registry.clone(), statutes))
        })
    }

    /// Every wording of every article, which the first call reads and indexes.
    pub(crate) fn search_index(&self) -> Result<&SearchIndex, LawError> {
        self.search_index.get_or_read(|| {
            let articles = self.files.as_ref().map(StatuteFiles::whole_articles).transpose()?;
            Ok(SearchIndex::new(articles.unwrap_or_else(|| Statutes::new(Vec::new()))))
        })
    }

    /// Each act is read once, however many of its provisions are cited.
    fn describe_each<T>(&self, citation: &str, describe: impl Fn(&ActLookUp, &Unit) -> T) -> Result<Vec<T>, LawError> {
        let provisions = requested_provisions(citation, &self.registry)?;
        let catalogue = self.catalogue()?;
        let mut unread: Vec<(usize, ActRef, Unit)> = Vec::new();
        for (position, provision) in provisions.into_iter().enumerate() {
            unread.push((position, catalogue.identify(provision.act), provision.unit));
        }
        let mut descriptions = Vec::new();
        while let Some((_, act, _)) = unread.first().cloned() {
            let of_act: Vec<_> = unread.extract_if(.., |(_, other, _)| *other == act).collect();
            let units: Vec<&Unit> = of_act.iter().map(|(_, _, unit)| unit).collect();
            let look_up = catalogue.look_up(&act, &units, self.files.as_ref()).map_err(LawError::unreadable)?;
            descriptions.extend(of_act.iter().map(|(position, _, unit)| (*position, describe(&look_up, unit))));
        }
        descriptions.sort_by_key(|(position, _)| *position);
        Ok(descriptions.into_iter().map(|(_, description)| description).collect())
    }

    fn catalogue(&self) -> Result<&PrintCatalogue, LawError> {
        self.catalogue.get_or_read(|| PrintCatalogue::read(self.files.as_ref()))
    }
}

impl fmt::Debug for Law {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Law").finish_non_exhaustive()
    }
}

/// Refuses a text of this many bytes if it is too long to cite or to verify. A reader may ask before it decodes one.
pub fn ensure_text_fits(bytes: usize) -> Result<(), LawError> {
    if bytes > MOST_TEXT_BYTES {
        return Err(LawError::TextTooLong { limit_mib: MOST_TEXT_MIB });
    }
    Ok(())
}

/// A value that one thread reads from the tables while the others wait. A failure is not kept.
struct ReadOnce<T> {
    value: OnceLock<T>,
    reading: Mutex<()>,
}

impl<T> ReadOnce<T> {
    fn new() -> Self {
        Self { value: OnceLock::new(), reading: Mutex::new(()) }
    }

    fn get_or_read(&self, read: impl FnOnce() -> anyhow::Result<T>) -> Result<&T, LawError> {
        let _turn = self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let value = read().map_err(LawError::unreadable)?;
        Ok(self.value.get_or_init(|| value))
    }
}
