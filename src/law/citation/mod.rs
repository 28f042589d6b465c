//! The one grammar of citations, for keys, replies and anything else that names a provision.
//!
//! A chain starts at `art.` and runs over lists, ranges and `w zw. z`. An act's name belongs to
//! every unit before it that has none yet. Parsing does not look at the statutes; see
//! [`Statutes::resolve`](super::statutes::Statutes::resolve) for the second pass.

mod act_names;
mod scanner;

use std::fmt;

use self::scanner::Scanner;
pub use self::scanner::{INDEX, plain_index};
use super::act::ActRef;
use super::registry::Registry;
use super::unit::{Level, Unit};
use crate::text::regex;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Citation {
    pub act: ActRef,
    pub unit: Unit,
    /// The 2 of `zd. 2` or `zdanie drugie`.
    pub sentence: Option<u32>,
}

impl Citation {
    pub fn is_same_provision(&self, other: &Self) -> bool {
        self.act.is_same(&other.act) && self.unit.is_same(&other.unit)
    }

    pub fn is_same_article(&self, other: &Self) -> bool {
        self.act.is_same(&other.act) && self.unit.article() == other.unit.article()
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.unit, self.act)
    }
}

/// Every provision that `text` cites, in order.
pub fn parse(text: &str, registry: &Registry) -> Vec<Citation> {
    let (mut citations, mut read_to) = (Vec::new(), 0);
    while let Some(marker) = regex!(r"(?i-u:\bart)").find_at(text, read_to) {
        let mut scanner = Scanner::new(&text[marker.start()..]);
        let Some(mut chain) = Chain::read(&mut scanner, registry) else {
            read_to = marker.end();
            continue;
        };
        if chain.named == 0
            && let Some(act) = act_names::ending(&text[read_to..marker.start()], registry)
        {
            chain.name(&act);
        }
        citations.append(&mut chain.citations);
        read_to = text.len() - scanner.rest().len();
    }
    citations
}

/// The act whose name `text` starts with.
pub fn leading_act(text: &str, registry: &Registry) -> Option<ActRef> {
    act_names::read(&mut Scanner::new(text), registry)
}

struct Chain {
    citations: Vec<Citation>,
    /// How many of the citations have had their act named after them.
    named: usize,
}

impl Chain {
    fn read(scanner: &mut Scanner, registry: &Registry) -> Option<Self> {
        let (_, article) = scanner.marked_number().filter(|(level, _)| *level == Level::Article)?;
        let first = Citation { act: ActRef::Unnamed, unit: Unit::of_article(article), sentence: None };
        let mut chain = Self { citations: vec![first], named: 0 };
        loop {
            while chain.narrow(scanner) || chain.extend_range(scanner) {}
            if let Some(act) = scanner.attempt(|scanner| act_names::read(scanner, registry)) {
                chain.name(&act);
                // `art. 25 k.k. § 3`
                while regex!(r"^ (?:§|ust\.|pkt)").is_match(scanner.rest()) && chain.narrow(scanner) {}
            }
            let Some(unit) = scanner.attempt(|scanner| chain.next_link(scanner)) else { return Some(chain) };
            chain.push(unit);
        }
    }

    fn last(&self) -> &Citation {
        &self.citations[self.citations.len() - 1]
    }

    /// Adds a unit, of the act last named unless another follows.
    fn push(&mut self, unit: Unit) {
        self.citations.push(Citation { act: self.last().act.clone(), unit, sentence: None });
    }

    fn name(&mut self, act: &ActRef) {
        self.citations[self.named..].iter_mut().for_each(|citation| citation.act = act.clone());
        self.named = self.citations.len();
    }

    /// Reads a step further into the latest unit: `§ 2`, `pkt 3`, `zdanie drugie`, `in fine`.
    fn narrow(&mut self, scanner: &mut Scanner) -> bool {
        let Some(last) = self.citations.last_mut() else { return false };
        let deeper = |scanner: &mut Scanner| {
            scanner.skip(regex!(r"^\s*[.,]?"));
            scanner.marked_number().filter(|(level, _)| level.rank() > last.unit.level().rank())
        };
        if let Some((level, number)) = scanner.attempt(deeper) {
            last.unit = last.unit.with(level, number);
        } else if let Some(sentence) = scanner.attempt(Scanner::sentence) {
            last.sentence = sentence;
        } else {
            return scanner
                .skip(regex!(r"^\s*(?i:in\s+(?:fine|principio)|ab\s+initio|i\s+n(?:ast)?\.|i\s+następn\w+)"));
        }
        true
    }

    fn extend_range(&mut self, scanner: &mut Scanner) -> bool {
        let unit = self.last().unit.clone();
        let end = scanner.attempt(|scanner| {
            scanner.skip(regex!(r"^\s*(?:[-‐‑–—]|do\s)")).then_some(())?;
            let marked = scanner.attempt(|scanner| scanner.marked_number().filter(|(level, _)| *level == unit.level()));
            marked.map(|(_, number)| number).or_else(|| scanner.number(unit.level())).filter(|end| end > unit.number())
        });
        let Some(end) = end else { return false };
        for number in unit.number().through(&end).into_iter().skip(1) {
            self.push(unit.with(unit.level(), number));
        }
        true
    }

    /// The unit after `i`, `oraz`, a comma or `w zw. z`.
    fn next_link(&self, scanner: &mut Scanner) -> Option<Unit> {
        let connector =
            regex!(r"^\s*(?:[,;]?\s*(?i:(?:i|oraz|lub|albo|a\s+także|w\s+(?:zw\.?|związku)\s*ze?)\s+)+|[,;])");
        scanner.skip(connector).then_some(())?;
        let previous = &self.last().unit;
        if let Some((level, number)) = scanner.attempt(Scanner::marked_number) {
            return Some(previous.with(level, number));
        }
        // A bare number is a sibling of the latest unit, unless what follows puts it higher: `§ 1 i 108 § 2`.
        let number = scanner.number(previous.level())?;
        let level = match scanner.clone().marked_number() {
            Some((inner, _)) => previous.levels().rfind(|level| level.rank() < inner.rank())?,
            None if self.named == self.citations.len() || scanner.is_at_quantity() => return None,
            None => previous.level(),
        };
        Some(previous.with(level, number))
    }
}
