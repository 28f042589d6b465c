//! One run of citations: a list, a range, or links joined by `w zw. z`.

use std::ops::Range;

use super::act_names::{self, Naming};
use super::leading_steps::LeadingSteps;
use super::mention::{Mention, RangePlace};
use super::paragraph_run::ParagraphRun;
use super::scanner::{CitedSentence, Scanner};
use crate::law::act::ActRef;
use crate::law::cited_provision::CitedProvision;
use crate::law::registry::Registry;
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::text::regex;

/// A longer range is a commentary's title or a slip, and gives only its ends.
const LONGEST_RANGE: u32 = 150;
/// An article has few paragraphs, so a bare number that is further than this above the last one is another
/// article's: `art. 233 § 1 i 328 k.p.c.`
const LONGEST_STEP_BETWEEN_PARAGRAPHS: u32 = 15;
/// The same in a list that has articles without `art.`, for a number that is above the last article's too.
const LONGEST_STEP_AMONG_ARTICLES: u32 = 2;
/// Such an article is sought within this many bytes.
const LIST_BYTES: usize = 30;
/// The step for points, whose lists run longer.
const LONGEST_STEP_BETWEEN_POINTS: u32 = 60;

/// Words that may stand between a unit and its act, and change neither.
const ASIDE: &str = r"(?: in\s+(?:fine|principio|medio|extenso|initio) | ab\s+initio | (?:arg\.\s*)?a\s+(?:contrario|fortiori|simili)
    | per\s+analogiam | mutatis\s+mutandis | verba\s+legis | (?:stosowan\w+\s+)?(?:odpowiednio|analogicznie) | przez\s+analogię
    | i\s+(?:n|nn|nast|in)\. | i\s+nast\b | i\s+(?:nast[ęe]pn|dalsz|kolejn)\w+ | et\s+seq\. | sic\b!? )";

/// The citations of one run, such as `art. 5 § 1 i 2 k.c. w zw. z art. 7 k.p.c.`, while and after they are read.
pub struct Chain {
    pub mentions: Vec<Mention>,
    /// How many units were read, with those that were given up again, such as a contract's.
    pub units_read: usize,
    /// How many of the mentions have had their act named after them.
    named_count: usize,
    /// Among the mentions, the position of the first one since then that starts an article of its own.
    first_new_article: Option<usize>,
    /// Whether the chain starts with `art.`.
    has_article_marker: bool,
    /// Whether it has listed an article without `art.`
    has_bare_article: bool,
    text_length: usize,
    most_units: usize,
}

/// The unit after a connector, and the byte at which it starts.
struct Link {
    unit: Unit,
    start: usize,
    /// Whether its number has no marker.
    is_bare: bool,
}

impl Chain {
    /// Reads a chain from `scanner`, which holds the end of a text of `text_length` bytes.
    /// The chain ends early with the link that takes it past `most_units`.
    pub fn read(scanner: &mut Scanner, text_length: usize, registry: &Registry, most_units: usize) -> Option<Self> {
        let start = text_length - scanner.rest().len();
        let (article, has_article_marker) = match scanner.attempt(Scanner::marked_number) {
            Some((UnitLevel::Article, number)) => (number, true),
            _ => (scanner.number(UnitLevel::Article)?, false),
        };
        let mut chain = Self {
            mentions: Vec::new(),
            units_read: 0,
            named_count: 0,
            first_new_article: None,
            has_article_marker,
            has_bare_article: false,
            text_length,
            most_units,
        };
        chain.push(Unit::of_article(article), start..chain.position(scanner));
        loop {
            chain.finish_link(scanner, registry);
            let has_failed = chain.named_count > 0 && !chain.is_citation();
            if has_failed || chain.is_full() {
                break;
            }
            let Some(link) = scanner.attempt(|scanner| chain.next_link(scanner, registry)) else { break };
            chain.has_bare_article |= link.is_bare && link.unit.level() == UnitLevel::Article;
            chain.push(link.unit, link.start..chain.position(scanner));
        }
        Some(chain)
    }

    /// Whether the chain cites law. Without `art.`, only a known act makes numbers a citation.
    pub fn is_citation(&self) -> bool {
        self.has_article_marker || self.mentions.first().is_some_and(|first| first.citation.act.id().is_some())
    }

    /// Whether none of its units has an act.
    pub fn is_unnamed(&self) -> bool {
        self.mentions.iter().all(|mention| mention.citation.act == ActRef::Unnamed)
    }

    /// Takes the first unit down the `steps` that stand before it.
    pub fn narrow_first(&mut self, steps: &LeadingSteps) {
        let Some(first) = self.mentions.first().filter(|first| first.range_place.is_none()).cloned() else { return };
        let Some(units) = steps.within(&first.citation.unit) else { return };
        self.units_read += units.len() - 1;
        let narrowed = units.into_iter().map(|unit| Mention {
            citation: CitedProvision { unit, ..first.citation.clone() },
            span: first.span.start - steps.length..first.span.end,
            ..first.clone()
        });
        self.mentions.splice(..1, narrowed);
    }

    /// Makes the first act the `country`'s, if it is a code or a constitution that `text` does not call Polish, or has no name.
    pub fn set_abroad(&mut self, country: &str, text: &str, registry: &Registry) {
        let Some(first) = self.mentions.first().cloned() else { return };
        let title = first.citation.act.id().and_then(|id| registry.get(id)).map(|act| &act.name.title);
        let has_namesakes = title.is_some_and(|title| regex!(r"^(?:Kodeks|Konstytucja)").is_match(title));
        let is_bare = first.citation.act == ActRef::Unnamed && first.back_reference.is_none();
        let is_polish = first.act_span.clone().is_some_and(|name| {
            regex!(r"[Pp]olsk|RP").is_match(&text[name.clone()])
                || regex!(r"^ (?:RP|polsk)").is_match(&text[name.end..])
        });
        if is_polish || !(has_namesakes || is_bare) {
            return;
        }
        let act = act_names::namesake(country, &first.citation.act, registry);
        for mention in self.mentions.iter_mut().take_while(|mention| mention.citation.act == first.citation.act) {
            mention.citation.act = act.clone();
        }
    }

    fn is_full(&self) -> bool {
        self.units_read > self.most_units
    }

    /// The scanner's place in the whole text, in bytes.
    fn position(&self, scanner: &Scanner) -> usize {
        self.text_length - scanner.rest().len()
    }

    /// Adds a unit, of the act last named unless another follows.
    fn push(&mut self, unit: Unit, span: Range<usize>) {
        self.units_read += 1;
        let previous = self.mentions.last();
        let is_new_article = unit.level() == UnitLevel::Article
            || previous.is_none_or(|previous| previous.citation.unit.article() != unit.article());
        if is_new_article && self.first_new_article.is_none() {
            self.first_new_article = Some(self.mentions.len());
        }
        let act = previous.map_or(ActRef::Unnamed, |previous| previous.citation.act.clone());
        self.mentions.push(Mention {
            citation: CitedProvision { act, unit, sentence: None },
            span,
            is_inferred: false,
            range_place: None,
            act_span: previous.and_then(|previous| previous.act_span.clone()),
            back_reference: previous.and_then(|previous| previous.back_reference),
        });
    }

    /// Reads what follows a link's first number: the steps further into it, a range, and the act's name.
    fn finish_link(&mut self, scanner: &mut Scanner, registry: &Registry) {
        while self.narrow(scanner) || self.extend_range(scanner) {}
        let name_start = self.position(scanner);
        let Some(naming) = scanner.attempt(|scanner| act_names::read_naming(scanner, registry)) else {
            // The scanner stays before the brackets, as they may have citations of their own.
            if let Some((act, name)) = act_names::act_after_brackets(scanner.rest(), registry) {
                self.apply_naming(Naming::Act(act), name_start + name.start..name_start + name.end);
            }
            return;
        };
        self.apply_naming(naming, name_start..self.position(scanner));
        // Some writers put the act in the middle: `art. 25 k.k. § 3`.
        while regex!(r"^ (?:§|ust\.|pkt)").is_match(scanner.rest())
            && !self.is_at_other_instrument(scanner, registry)
            && self.narrow(scanner)
        {}
    }

    /// Whether a § comes next that is not the latest article's, as in `art. 98 k.p.c. w zw. z § 6 rozporządzenia`.
    fn is_at_other_instrument(&self, scanner: &Scanner, registry: &Registry) -> bool {
        let Some(run) = ParagraphRun::at_start(scanner.rest()) else { return false };
        if run.owner.is_some() {
            return true;
        }
        let is_act_named = self.named_count == self.mentions.len();
        let mut after = Scanner::new(&scanner.rest()[run.units.len()..]);
        is_act_named && run.has_sections() && act_names::read_act(&mut after, registry).is_none()
    }

    /// Gives the act that is named at `name_span` to each unit since the last name.
    fn apply_naming(&mut self, naming: Naming, name_span: Range<usize>) {
        let first_new_article = self.first_new_article.take().unwrap_or(self.mentions.len());
        let (act, back_reference) = match naming {
            Naming::Act(act) => (act, None),
            Naming::Back(reference) => (ActRef::Unnamed, Some(reference)),
            Naming::Contract => {
                self.mentions.truncate(self.named_count);
                return;
            }
        };
        // In `art. 98 k.p.c. w zw. z § 6 rozporządzenia` the § is not the article's.
        let last_named = self.mentions[..self.named_count].last();
        if last_named.is_some_and(|last| last.citation.act != act) {
            self.mentions.drain(self.named_count..first_new_article);
        }
        for mention in &mut self.mentions[self.named_count..] {
            mention.citation.act = act.clone();
            mention.back_reference = back_reference;
            mention.act_span = Some(name_span.clone());
            if mention.span.end == name_span.start {
                mention.span.end = name_span.end;
            }
        }
        self.named_count = self.mentions.len();
    }

    /// Reads a step further into the latest unit, if one follows: `§ 2`, `pkt 3`, `zdanie drugie`, `in fine`.
    fn narrow(&mut self, scanner: &mut Scanner) -> bool {
        let Some(Mention { citation, span, .. }) = self.mentions.last_mut() else { return false };
        let aside = regex!(format!(r"(?xi) ^\s* (?: \( {ASIDE} \) | (?:,\s*)? {ASIDE} )"));
        if let Some((level, number)) = scanner.attempt(|scanner| step_below(scanner, citation.unit.level())) {
            citation.unit = citation.unit.with(level, number);
        } else if let Some(sentence) = scanner.attempt(Scanner::sentence) {
            citation.sentence = sentence.number();
        } else if let Some(sentence) = scanner.attempt(sentence_in_brackets) {
            citation.sentence = sentence.number();
        } else if !scanner.skip(aside) {
            return false;
        }
        span.end = self.text_length - scanner.rest().len();
        true
    }

    /// Reads the end of a range that starts at the latest unit, if one follows, and adds the range's other members.
    fn extend_range(&mut self, scanner: &mut Scanner) -> bool {
        if self.is_full() {
            return false;
        }
        let Some(mention) = self.mentions.last_mut() else { return false };
        let first = mention.citation.unit.clone();
        let Some(last) = scanner.attempt(|scanner| range_end(scanner, &first)) else { return false };
        mention.span.end = self.text_length - scanner.rest().len();
        mention.range_place = Some(RangePlace::End);
        let span = mention.span.clone();
        let is_spelled_out = last.base() - first.number().base() <= LONGEST_RANGE;
        let later_numbers = if is_spelled_out { first.number().through(&last).split_off(1) } else { vec![last] };
        let count = later_numbers.len();
        for (index, number) in later_numbers.into_iter().enumerate() {
            self.push(first.with(first.level(), number), span.clone());
            let place = if index + 1 == count { RangePlace::End } else { RangePlace::Inside };
            self.mentions.last_mut().expect("a unit was just added").range_place = Some(place);
        }
        true
    }

    /// Reads `i`, `oraz`, a comma or `w zw. z`, and the unit after it.
    fn next_link(&self, scanner: &mut Scanner, registry: &Registry) -> Option<Link> {
        let connector = regex!(
            r"(?x) ^\s* (?: [,;]?\s* (?i: (?: i | oraz | lub | albo | czy | a\s+także | w\s*(?:zw|zwi[ąa]zku|zb|zbiegu)\.?(?:\s*ze?)? ) \s+ )+
                          | [,;] | i ) \s*"
        );
        let connector = scanner.take(connector)?;
        // In `art. 5 § 1 i § 2 rozporządzenia` both are the article's, as old regulations have articles.
        let goes_on_with_list = self.named_count < self.mentions.len() && matches!(connector[0].trim(), "i" | ",");
        if !goes_on_with_list && self.is_at_other_instrument(scanner, registry) {
            return None;
        }
        let previous = &self.mentions.last()?.citation.unit;
        let start = self.position(scanner);
        // In `art. 5 k.c. oraz § 2 art. 7 k.k.` the § starts the next chain.
        let run = ParagraphRun::at_start(scanner.rest());
        if self.named_count == self.mentions.len()
            && run.is_some_and(|run| scanner.rest()[run.units.len()..].starts_with(" art"))
        {
            return None;
        }
        if let Some((level, number)) = scanner.attempt(Scanner::marked_number) {
            return Some(Link { unit: previous.with(level, number), start, is_bare: false });
        }
        let number = scanner.number(previous.level())?;
        let level = self.level_of_bare_number(&number, previous, scanner, registry)?;
        Some(Link { unit: previous.with(level, number), start, is_bare: true })
    }

    /// The level of a listed number that has no marker, or `None` if it is no unit.
    /// It is a sibling of the `previous` unit, unless its size or the text `after` it puts it higher.
    fn level_of_bare_number(
        &self,
        number: &Number,
        previous: &Unit,
        after: &Scanner,
        registry: &Registry,
    ) -> Option<UnitLevel> {
        // In `art. 98 § 1 i 108 § 2`, what has a § is an article.
        if let Some((inner, _)) = after.clone().marked_number()
            && inner != UnitLevel::Article
        {
            let mut outwards = std::iter::successors(Some(previous.clone()), Unit::parent);
            let sibling = outwards.find(|unit| unit.level().rank() < inner.rank())?;
            return Some(level_beside(number, &sibling));
        }
        if after.is_at_quantity() {
            return None;
        }
        // After an act's name, only a number with a known act of its own goes on: `art. 23 k.c. i 24 k.c.`
        if self.named_count == self.mentions.len() {
            let act = act_names::read_act(&mut after.clone(), registry)?;
            return if act.id().is_some() { Some(UnitLevel::Article) } else { None };
        }
        if self.is_among_articles(number, previous, after) {
            return Some(UnitLevel::Article);
        }
        Some(level_beside(number, previous))
    }

    /// Whether `number` goes on with a rising list of articles, as the 7 of `art. 5 § 2, 7, 410` does. It is then above
    /// the `previous` article and well above its §, and another article without `art.` stands before or `after` it.
    fn is_among_articles(&self, number: &Number, previous: &Unit, after: &Scanner) -> bool {
        let is_leap = previous.level() == UnitLevel::Paragraph
            && number > previous.article()
            && number.base() > previous.number().base() + LONGEST_STEP_AMONG_ARTICLES;
        if !is_leap || self.has_bare_article {
            return is_leap;
        }
        let mut ahead = after.clone();
        while ahead.skip(regex!(r"^\s*(?:,|i\s|oraz\s)")) {
            let Some(next) = ahead.number(UnitLevel::Article).filter(|_| !ahead.is_at_quantity()) else { break };
            let is_far = next.base() > number.base() + LONGEST_STEP_BETWEEN_PARAGRAPHS;
            if is_far || ahead.rest().trim_start().starts_with('§') {
                return true;
            }
            if after.rest().len() - ahead.rest().len() > LIST_BYTES {
                break;
            }
        }
        false
    }
}

/// The level of `sibling`, unless `number` is so much higher that it must be an article's.
fn level_beside(number: &Number, sibling: &Unit) -> UnitLevel {
    let longest_step =
        if sibling.level() >= UnitLevel::Point { LONGEST_STEP_BETWEEN_POINTS } else { LONGEST_STEP_BETWEEN_PARAGRAPHS };
    if number.base() > sibling.number().base() + longest_step { UnitLevel::Article } else { sibling.level() }
}

/// Reads a marked number whose level lies within `outer`.
fn step_below(scanner: &mut Scanner, outer: UnitLevel) -> Option<(UnitLevel, Number)> {
    scanner.skip(regex!(r"^\s*[.,]?"));
    // A § has points and no ust., so `§ 1 ust. 2` means a point.
    let means_point = regex!(r"^\s*ust").is_match(scanner.rest()) && outer == UnitLevel::Paragraph;
    let (marked_level, number) = scanner.marked_number()?;
    let level = if means_point { UnitLevel::Point } else { marked_level };
    if level.rank() <= outer.rank() {
        return None;
    }
    Some((level, number))
}

/// Reads `(zdanie drugie)`.
fn sentence_in_brackets(scanner: &mut Scanner) -> Option<CitedSentence> {
    scanner.take(regex!(r"^ ?\("))?;
    let sentence = scanner.sentence()?;
    scanner.skip(regex!(r"^\)")).then_some(sentence)
}

/// Reads the `–7` or `do art. 7` of a range that starts at `first`.
fn range_end(scanner: &mut Scanner, first: &Unit) -> Option<Number> {
    if !scanner.skip(regex!(r"^\s*(?:[-‐‑–—]|do\s)")) {
        return None;
    }
    let marked = scanner.attempt(|scanner| scanner.marked_number().filter(|(level, _)| *level == first.level()));
    let last = match marked {
        Some((_, number)) => number,
        None => scanner.number(first.level())?,
    };
    if last <= *first.number() || scanner.is_at_quantity() {
        return None;
    }
    Some(last)
}
