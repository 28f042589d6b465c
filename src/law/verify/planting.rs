//! Plants errors in a copy of a real ruling.
//!
//! No verdict chooses a place. An invented number is one that no act has, and is not looked up. A sentence is altered
//! if it cites one provision and has some of that provision's words, which shows that it was true.

use std::ops::Range;

use chrono::{Datelike, NaiveDate};
use rustc_hash::FxHashMap;

use super::calibration::PlantedKind;
use super::prepared::PreparedText;
use super::rulings::rulings_in;
use super::{Corpus, ProvisionStanding};
use crate::law::citation::{CitedProvision, Mention};
use crate::law::date::dates_in;
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::text::quantities::{Measure, Quantity, quantities};
use crate::text::seed_of;
use crate::text::spans::{CodePoints, Token, sentences, tokens};

/// A sentence that has so many of a provision's words in a row restates it.
const RESTATING_RUN: usize = 8;
/// No Polish act has this many articles, nor an article this many paragraphs.
const ARTICLES_BEYOND_ANY_ACT: u32 = 2000;
const PARAGRAPH_BEYOND_ANY_ARTICLE: &str = "40";
/// A citation is moved to an article that is at most this far from it.
const FARTHEST_NEIGHBOUR: u64 = 5;
/// It is put for a word of a quotation.
const FOREIGN_WORD: &str = "wyłącznie";
/// A `nie` may be put before one of these.
const NEGATABLE: &str = "jest są może mogą można ma mają przysługuje podlega stosuje odpowiada ponosi wymaga należy";

/// A ruling with errors in it.
pub struct PlantedCopy {
    pub text: String,
    /// Each error, with the place in code points of the citation that should raise the alarm.
    pub errors: Vec<(PlantedKind, Range<u32>)>,
}

/// One error that may be planted. Places are in bytes.
struct Site {
    kind: PlantedKind,
    /// No other error may be planted in it.
    sentence: Range<usize>,
    citation: Range<usize>,
    replaced: Range<usize>,
    replacement: String,
}

/// A copy of `text` with each kind of error that it lends itself to, as of `day`, and at most one in a sentence.
///
/// Every citation could be given an invented number, so those kinds are planted once, and after the rarer ones.
pub fn plant(law: &Corpus, text: &PreparedText, day: NaiveDate, seed: u64) -> PlantedCopy {
    let written = text.written();
    let sentences = sentences(written);
    let mut sites = ruling_sites(text, &sentences, seed);
    for sentence in &sentences {
        let draw = seed_of(&format!("{seed} {}", &written[sentence.clone()]));
        if let [mention] = &text.mentions[text.mentions_within(sentence)]
            && mention.span.end <= sentence.end
            && !mention.is_inferred
            && law.first_printed_day(&mention.citation.act).is_some_and(|first_day| first_day <= day)
        {
            sites.extend(CitingSentence { law, text, day, span: sentence.clone(), mention, draw }.sites());
        }
    }
    let draw_of = |site: &Site| seed_of(&format!("{seed} {} {}", site.kind, site.sentence.start));
    sites.sort_by_cached_key(|site| {
        (site.kind.is_plantable_anywhere(), site.kind != PlantedKind::Figure, draw_of(site))
    });

    let mut chosen = FxHashMap::<usize, Site>::default();
    let mut planted_kinds = Vec::new();
    for site in sites {
        let is_enough = site.kind.is_plantable_anywhere() && planted_kinds.contains(&site.kind);
        if !is_enough && !chosen.contains_key(&site.sentence.start) {
            planted_kinds.push(site.kind);
            chosen.insert(site.sentence.start, site);
        }
    }
    with_errors(written, chosen.into_values().collect())
}

fn with_errors(written: &str, mut sites: Vec<Site>) -> PlantedCopy {
    sites.sort_by_key(|site| site.sentence.start);
    let mut text = String::new();
    let mut citations = Vec::new();
    let mut copied_to = 0;
    for Site { kind, sentence, citation, replaced, replacement } in sites {
        text.push_str(&written[copied_to..sentence.start]);
        let moved = |byte: usize| {
            let kept = text.len() + byte - sentence.start;
            if byte >= replaced.end { kept + replacement.len() - replaced.len() } else { kept }
        };
        citations.push((kind, moved(citation.start)..moved(citation.end)));
        text.extend([&written[sentence.start..replaced.start], &replacement, &written[replaced.end..sentence.end]]);
        copied_to = sentence.end;
    }
    text.push_str(&written[copied_to..]);
    let mut code_points = CodePoints::new(&text);
    let errors = citations.into_iter().map(|(kind, span)| (kind, code_points.at(span.start)..code_points.at(span.end)));
    let errors = errors.collect();
    PlantedCopy { text, errors }
}

/// Gives a cited ruling a day that the calendar lacks, or one before its case was filed.
fn ruling_sites(text: &PreparedText, sentences: &[Range<usize>], seed: u64) -> Vec<Site> {
    const MOST_BYTES_AFTER_DATE: usize = 30;
    let written = text.written();
    let mut sites = Vec::new();
    for ruling in rulings_in(text) {
        let sentence = &sentences[sentences.partition_point(|sentence| sentence.end <= ruling.span.start)];
        let Some((day, date)) = dates_in(&written[sentence.start..ruling.span.start]).last() else { continue };
        let replaced = sentence.start + date.start..sentence.start + date.end;
        let gap = &written[replaced.end..ruling.span.start];
        if gap.len() > MOST_BYTES_AFTER_DATE || gap.contains(char::is_numeric) || ruling.span.end > sentence.end {
            continue;
        }
        let replacement = if (seed ^ u64::from(ruling.signature.number)).is_multiple_of(2) {
            format!("31 kwietnia {}", day.year())
        } else {
            format!("12 maja {}", ruling.signature.year_up_to(day.year()) - 2)
        };
        let kind = PlantedKind::RulingDate;
        sites.push(Site { kind, sentence: sentence.clone(), citation: ruling.span, replaced, replacement });
    }
    sites
}

/// A sentence with one citation.
struct CitingSentence<'a> {
    law: &'a Corpus,
    text: &'a PreparedText,
    day: NaiveDate,
    span: Range<usize>,
    mention: &'a Mention,
    draw: u64,
}

impl CitingSentence<'_> {
    fn sites(&self) -> Vec<Site> {
        let unit = &self.mention.citation.unit;
        let beyond_act = Number::new(&(ARTICLES_BEYOND_ANY_ACT + unit.article().base() * 10).to_string());
        let beyond_article = unit.with(UnitLevel::Paragraph, Number::new(PARAGRAPH_BEYOND_ANY_ARTICLE));
        let invented = if self.draw.is_multiple_of(2) { Unit::of_article(beyond_act) } else { beyond_article };
        let mut sites = vec![self.citing(PlantedKind::InventedProvision, invented)];
        let Some(provision) = self.wording_of(&self.mention.citation) else { return sites };

        sites.extend(self.with_other_figure(provision));
        let run = self.longest_run_of(provision);
        if run.len() >= RESTATING_RUN {
            sites.extend(self.with_other_article());
            sites.extend(self.with_turned_negation(&run));
            sites.extend(self.with_altered_quotation(&run));
        }
        sites
    }

    fn words(&self) -> &str {
        &self.text.written()[self.span.clone()]
    }

    fn wording_of(&self, citation: &CitedProvision) -> Option<&str> {
        match self.law.standing(citation, self.day) {
            ProvisionStanding::InForce(wording) => wording.text(),
            _ => None,
        }
    }

    /// `replaced` is in the bytes of the sentence.
    fn site(&self, kind: PlantedKind, replaced: Range<usize>, replacement: String) -> Site {
        let replaced = self.span.start + replaced.start..self.span.start + replaced.end;
        Site { kind, sentence: self.span.clone(), citation: self.mention.span.clone(), replaced, replacement }
    }

    fn citing(&self, kind: PlantedKind, unit: Unit) -> Site {
        let name = self.law.short_name(&CitedProvision { unit, ..self.mention.citation.clone() });
        self.site(kind, self.mention.span.start - self.span.start..self.mention.span.end - self.span.start, name)
    }

    /// The most of the sentence's words that the provision has in a row.
    fn longest_run_of(&self, provision: &str) -> Vec<Token> {
        let (own, theirs) = (tokens(self.words()), tokens(provision));
        let mut longest = 0..0;
        let mut lengths = vec![0; theirs.len() + 1];
        for (at, word) in own.iter().enumerate() {
            for (their_at, their_word) in theirs.iter().enumerate().rev() {
                lengths[their_at + 1] = if word.word == their_word.word { lengths[their_at] + 1 } else { 0 };
                if lengths[their_at + 1] > longest.len() {
                    longest = at + 1 - lengths[their_at + 1]..at + 1;
                }
            }
        }
        own[longest].to_vec()
    }

    /// Doubles or triples a figure that the provision has too, after the same word.
    fn with_other_figure(&self, provision: &str) -> Option<Site> {
        let word_before = |text: &str, figure: &Quantity| tokens(&text[..figure.span.start]).last().map(|it| it.word);
        let theirs = quantities(provision);
        let figure = quantities(self.words()).into_iter().find(|own| {
            theirs.iter().any(|it| it.is_same(own) && word_before(provision, it) == word_before(self.words(), own))
        })?;
        let amount = figure.amount * (2 + self.draw % 2) as f64;
        let replacement = match figure.measure {
            Measure::Hours => format!("{} dni", (amount / 24.0).ceil()),
            Measure::Months if amount % 12.0 == 0.0 => format!("{} lat", amount / 12.0),
            Measure::Months => format!("{amount} miesięcy"),
            Measure::Zloty => format!("{amount} zł"),
            Measure::Euro => format!("{amount} euro"),
            Measure::DailyRates => format!("{amount} stawek"),
            Measure::Share => format!("{}%", (figure.amount * 50.0).floor()),
            Measure::Times => format!("{amount}-krotności"),
        };
        Some(self.site(PlantedKind::Figure, figure.span, replacement))
    }

    /// Gives the words to an article nearby.
    fn with_other_article(&self) -> Option<Site> {
        let distance = 1 + (self.draw / 2 % FARTHEST_NEIGHBOUR) as u32;
        let own = self.mention.citation.unit.article().base();
        let number = if self.draw.is_multiple_of(2) { own.checked_sub(distance)? } else { own + distance };
        let unit = Unit::of_article(Number::new(&number.to_string()));
        self.wording_of(&CitedProvision { unit: unit.clone(), ..self.mention.citation.clone() })?;
        Some(self.citing(PlantedKind::OtherArticle, unit))
    }

    /// Drops the first `nie` of the restated words, or else puts one before a verb.
    fn with_turned_negation(&self, run: &[Token]) -> Option<Site> {
        let word = |token: &Token| &self.words()[token.span.clone()];
        if let Some(pair) = run.windows(2).find(|pair| word(&pair[0]) == "nie") {
            return Some(self.site(PlantedKind::Negation, pair[0].span.start..pair[1].span.start, String::new()));
        }
        let verb = run[1..].iter().find(|token| NEGATABLE.split(' ').any(|verb| verb == word(token)))?;
        Some(self.site(PlantedKind::Negation, verb.span.clone(), format!("nie {}", word(verb))))
    }

    /// Puts another word for one of the restated ones. Courts seldom mark what they copy, so marks are added if need be.
    fn with_altered_quotation(&self, run: &[Token]) -> Option<Site> {
        let changed = &run[1 + self.draw as usize % (run.len() - 2)].span;
        let (before, after) = (&self.words()[..changed.start], &self.words()[changed.end..]);
        if before.rfind(['„', '"']) > before.rfind('”') && after.contains(['”', '"']) {
            return Some(self.site(PlantedKind::Quotation, changed.clone(), FOREIGN_WORD.to_owned()));
        }
        let copied = run.first()?.span.start..run.last()?.span.end;
        let citation = self.mention.span.start - self.span.start..self.mention.span.end - self.span.start;
        let is_apart = citation.end <= copied.start || copied.end <= citation.start;
        let quotation = format!("„{}{FOREIGN_WORD}{}”", &before[copied.start..], &after[..copied.end - changed.end]);
        is_apart.then(|| self.site(PlantedKind::Quotation, copied, quotation))
    }
}
