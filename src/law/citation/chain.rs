//! One run of citations: a list, a range, or links joined by `w zw. z`.

use std::ops::Range;

use super::act_names::{self, Naming};
use super::scanner::Scanner;
use super::{CitedProvision, Mention};
use crate::law::act::ActRef;
use crate::law::registry::Registry;
use crate::law::unit::{Level, Unit};
use crate::text::regex;

/// A longer range is a commentary's title or a slip, and gives only its ends.
const LONGEST_RANGE: u32 = 150;

pub struct Chain {
    pub mentions: Vec<Mention>,
    /// How many of them have had their act named after them.
    named: usize,
    /// Where the first `art.` since then is, among the mentions.
    own_article: Option<usize>,
    text_length: usize,
    /// With those that were given up again, such as a contract's.
    pub units_read: usize,
    /// Whether it starts with `art.`.
    is_marked: bool,
    most_units: usize,
}

impl Chain {
    /// `scanner` holds the end of a text of `text_length` bytes. The chain ends with the link that takes it past `most_units`.
    pub fn read(scanner: &mut Scanner, text_length: usize, registry: &Registry, most_units: usize) -> Option<Self> {
        let start = text_length - scanner.rest().len();
        let marked = scanner.attempt(Scanner::marked_number).filter(|(level, _)| *level == Level::Article);
        let is_marked = marked.is_some();
        let article = marked.map(|(_, number)| number).or_else(|| scanner.number(Level::Article))?;
        let mut chain = Self {
            mentions: Vec::new(),
            named: 0,
            own_article: None,
            text_length,
            units_read: 0,
            is_marked,
            most_units,
        };
        chain.push(Unit::of_article(article), start..chain.position(scanner));
        loop {
            while chain.narrow(scanner) || chain.extend_range(scanner) {}
            let act_start = chain.position(scanner);
            if let Some(naming) = scanner.attempt(|scanner| act_names::naming(scanner, registry)) {
                chain.name(naming, act_start..chain.position(scanner));
                // `art. 25 k.k. § 3`
                while regex!(r"^ (?:§|ust\.|pkt)").is_match(scanner.rest()) && chain.narrow(scanner) {}
            }
            let has_failed = chain.named > 0 && !chain.is_citation();
            if has_failed || chain.is_full() {
                break;
            }
            let Some((unit, start)) = scanner.attempt(|scanner| chain.next_link(scanner, registry)) else { break };
            chain.push(unit, start..chain.position(scanner));
        }
        Some(chain)
    }

    /// Without `art.`, only a known act makes numbers a citation.
    pub fn is_citation(&self) -> bool {
        self.is_marked || self.mentions.first().is_some_and(|first| first.citation.act.id().is_some())
    }

    fn is_full(&self) -> bool {
        self.units_read > self.most_units
    }

    pub fn is_unnamed(&self) -> bool {
        self.mentions.iter().all(|mention| mention.citation.act == ActRef::Unnamed)
    }

    fn position(&self, scanner: &Scanner) -> usize {
        self.text_length - scanner.rest().len()
    }

    /// Adds a unit, of the act last named unless another follows.
    fn push(&mut self, unit: Unit, span: Range<usize>) {
        self.units_read += 1;
        if unit.level() == Level::Article
            || self.mentions.last().is_none_or(|it| it.citation.unit.article() != unit.article())
        {
            self.own_article.get_or_insert(self.mentions.len());
        }
        let (act, act_span, back_reference) = match self.mentions.last() {
            Some(last) => (last.citation.act.clone(), last.act_span.clone(), last.back_reference),
            None => (ActRef::Unnamed, None, None),
        };
        let citation = CitedProvision { act, unit, sentence: None };
        self.mentions.push(Mention { citation, span, is_inferred: false, act_span, back_reference });
    }

    fn name(&mut self, naming: Naming, span: Range<usize>) {
        let own_article = self.own_article.take().unwrap_or(self.mentions.len());
        let (act, back_reference) = match naming {
            Naming::Act(act) => (act, None),
            Naming::Back(reference) => (ActRef::Unnamed, Some(reference)),
            Naming::Contract => return self.mentions.truncate(self.named),
        };
        // In `art. 98 k.p.c. w zw. z § 6 rozporządzenia` the § is not the article's.
        if self.mentions[..self.named].last().is_some_and(|last| last.citation.act != act) {
            self.mentions.drain(self.named..own_article);
        }
        for mention in self.mentions[self.named..].iter_mut().rev() {
            (mention.citation.act, mention.back_reference) = (act.clone(), back_reference);
            mention.act_span = Some(span.clone());
            mention.span.end = if mention.span.end == span.start { span.end } else { mention.span.end };
        }
        self.named = self.mentions.len();
    }

    /// Reads a step further into the latest unit: `§ 2`, `pkt 3`, `zdanie drugie`, `in fine`.
    fn narrow(&mut self, scanner: &mut Scanner) -> bool {
        let Some(Mention { citation: last, span, .. }) = self.mentions.last_mut() else { return false };
        let deeper = |scanner: &mut Scanner| {
            scanner.skip(regex!(r"^\s*[.,]?"));
            let is_point = regex!(r"^\s*ust").is_match(scanner.rest()) && last.unit.level() == Level::Paragraph;
            // A § has points, and `§ 1 ust. 2` means one.
            let (level, number) = scanner.marked_number()?;
            Some((if is_point { Level::Point } else { level }, number))
                .filter(|(level, _)| level.rank() > last.unit.level().rank())
        };
        let aside = regex!(r"^\s*(?i:in\s+(?:fine|principio)|ab\s+initio|i\s+n(?:ast)?\.|i\s+następn\w+)");
        if let Some((level, number)) = scanner.attempt(deeper) {
            last.unit = last.unit.with(level, number);
        } else if let Some(sentence) = scanner.attempt(Scanner::sentence) {
            last.sentence = sentence;
        } else if !scanner.skip(aside) {
            return false;
        }
        span.end = self.text_length - scanner.rest().len();
        true
    }

    fn extend_range(&mut self, scanner: &mut Scanner) -> bool {
        if self.is_full() {
            return false;
        }
        let Some(first) = self.mentions.last_mut() else { return false };
        let unit = first.citation.unit.clone();
        let end = scanner.attempt(|scanner| {
            scanner.skip(regex!(r"^\s*(?:[-‐‑–—]|do\s)")).then_some(())?;
            let marked = scanner.attempt(|scanner| scanner.marked_number().filter(|(level, _)| *level == unit.level()));
            let end = marked.map(|(_, number)| number).or_else(|| scanner.number(unit.level()))?;
            (end > *unit.number() && !scanner.is_at_quantity()).then_some(end)
        });
        let Some(end) = end else { return false };
        first.span.end = self.text_length - scanner.rest().len();
        let span = first.span.clone();
        let is_spelled_out = end.base() - unit.number().base() <= LONGEST_RANGE;
        for number in if is_spelled_out { unit.number().through(&end).split_off(1) } else { vec![end] } {
            self.push(unit.with(unit.level(), number), span.clone());
        }
        true
    }

    /// The unit after `i`, `oraz`, a comma or `w zw. z`, and where it starts.
    fn next_link(&self, scanner: &mut Scanner, registry: &Registry) -> Option<(Unit, usize)> {
        let connector = regex!(
            r"(?x) ^\s* (?: [,;]?\s* (?i: (?: i | oraz | lub | albo | czy | a\s+także | w\s*(?:zw|związku|zb|zbiegu)\.?(?:\s*ze?)? ) \s+ )+
                          | [,;] | i ) \s*"
        );
        scanner.skip(connector).then_some(())?;
        let (previous, start) = (&self.mentions.last()?.citation.unit, self.position(scanner));
        if let Some((level, number)) = scanner.attempt(Scanner::marked_number) {
            return Some((previous.with(level, number), start));
        }
        // A bare number is a sibling of the latest unit, unless what follows puts it higher: `§ 1 i 108 § 2`.
        let number = scanner.number(previous.level())?;
        let is_named = self.named == self.mentions.len();
        let longest_step = if previous.level() >= Level::Point { 60 } else { 15 };
        let level = match scanner.clone().marked_number().filter(|(inner, _)| *inner != Level::Article) {
            Some((inner, _)) => previous.levels().rfind(|level| level.rank() < inner.rank())?,
            None if scanner.is_at_quantity() => return None,
            // `art. 23 k.c. i 24 k.c.`
            None if is_named => act_names::read(&mut scanner.clone(), registry)?.id().map(|_| Level::Article)?,
            // `art. 233 § 1 i 328 k.p.c.`
            None if number.base() > previous.number().base() + longest_step => Level::Article,
            None => previous.level(),
        };
        Some((previous.with(level, number), start))
    }
}
