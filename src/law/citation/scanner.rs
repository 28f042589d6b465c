//! The small parts of a citation: markers, numbers and sentences.

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::law::unit::{Level, Number};
use crate::text::regex;

/// An index in any of its spellings: `^1`, `^{1}`, `¹`, `(1)`, `[1]`, `<sup>1</sup>`.
pub const INDEX: &str = r"(?x: \s?\^ [0-9]{1,3}[a-z]{0,3}
    | (?:\^[({\[] | \s?[(\[] | \s?<sup>) \s* [0-9]{1,3}[a-z]{0,3} \s* (?:[)}\]] | </sup>)
    | \s?⁽? [⁰¹²³⁴-⁹]{1,3} [a-zᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖ]{0,3} ⁾? )";

/// An index that `INDEX` matched, spelled as the tables do.
pub fn plain_index(index: &str) -> String {
    let bare = index.replace("<sup>", "").replace("</sup>", "");
    std::iter::once('^').chain(bare.nfkc().filter(|it| it.is_alphanumeric())).collect()
}

/// The unread rest of a text.
#[derive(Clone)]
pub struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub fn rest(&self) -> &'a str {
        self.0
    }

    pub fn advance(&mut self, bytes: usize) {
        self.0 = &self.0[bytes..];
    }

    /// Runs `read`, and takes back what it consumed if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = self.clone();
        let found = read(&mut trial)?;
        *self = trial;
        Some(found)
    }

    /// Consumes a match of `pattern`, which starts with `^`.
    pub fn take(&mut self, pattern: &Regex) -> Option<Captures<'a>> {
        let found = pattern.captures(self.0)?;
        self.advance(found[0].len());
        Some(found)
    }

    pub fn skip(&mut self, pattern: &Regex) -> bool {
        pattern.find(self.0).map(|found| self.advance(found.end())).is_some()
    }

    /// A marker with its number: `art. 5`, `§2`, `ust 3`, `pkt. 4)`, `lit. a`, `tiret drugie`.
    pub fn marked_number(&mut self) -> Option<(Level, Number)> {
        let marker = self.take(regex!(
            r"(?xi) ^\s* (?: (art(?:yku[łl][a-zó]{0,3}|,)?) | (§+ | par(?:agraf[a-z]{0,2})?) | (ust(?:ęp[a-z]{0,2})?)
             | (pkt | punk(?:t[a-z]{0,2}|cie) | p\.) | (lit(?:er[aąęy])?) | (tiret) ) \.?"
        ))?;
        let levels = [Level::Article, Level::Paragraph, Level::Section, Level::Point, Level::Letter, Level::Tiret];
        let level = levels[marker.iter().skip(1).position(|group| group.is_some())?];
        let number = match level {
            Level::Tiret => Number::new(&self.ordinal()?.to_string()),
            _ => self.number(level)?,
        };
        Some((level, number))
    }

    pub fn number(&mut self, level: Level) -> Option<Number> {
        let mut number = if level == Level::Letter {
            let letters = self.take(regex!(r"^\s*[„\x22]?([a-zł]{1,2})\b[”\x22]?"))?;
            // `lit. a i b k.c.` lists two letters, and in `lit. a, z tym` the z is a word.
            let is_word = matches!(&letters[1], "w" | "z" | "o" | "na" | "do" | "że" | "to" | "co" | "po" | "od");
            (!is_word || self.0.starts_with(')')).then(|| letters[1].to_owned())?
        } else {
            // Typists and OCR put an l for a 1.
            let digits =
                self.take(regex!(r"^\s*([0-9]{1,6}|l\b)")).filter(|it| level != Level::Article || &it[1] != "l")?;
            format!("{}{}", digits[1].replace('l', "1"), self.letters(level).unwrap_or_default())
        };
        number += &self.attempt(|scanner| scanner.index(level)).unwrap_or_default();
        if level >= Level::Point {
            self.skip(regex!(r"^\)"));
        }
        Some(Number::new(&number))
    }

    /// Whether a code or a marker is glued on here, as in `424kpk` and `§ 1pkt 2`. The `zd` of `art. 43zd` is none.
    fn is_at_glued_word(&self) -> bool {
        regex!(r"^(?i:k(?:\.\s?)?(?:p\.?[ckaw]?|c|k\.?[sw]?|w|s\.?h|r\.?i?o)|pkt|ust|lit)\b|^(?i:zd)(?:\.\s*[0-9\p{Ll}]|\s*[0-9])").is_match(self.0)
    }

    /// The `a` of `178a`, or of `178 a § 4`, where it cannot be a word.
    fn letters(&mut self, level: Level) -> Option<&'a str> {
        let spaced =
            regex!(r"^ [a-hjl-nps-t](?:\s*[§,;)]|\s+(?i:ust(?:\b|awy)|pkt|k\.|k[cpkw]{1,2}\b|kodeksu|prawa|w zw)|$)");
        if level < Level::Point && spaced.is_match(self.0) {
            self.advance(1);
        }
        (!self.is_at_glued_word()).then(|| Some(self.take(regex!(r"^[a-złA-Z]{1,4}\b"))?.get(0)?.as_str()))?
    }

    /// An index, marked as one named in words, or only set off by a space or a dot: `art. 398 3 § 3`.
    fn index(&mut self, level: Level) -> Option<String> {
        let mut digits_only = self.clone();
        if let Some(index) = digits_only.take(regex!(r"^\s?\^[0-9]{1,3}")).filter(|_| digits_only.is_at_glued_word()) {
            *self = digits_only;
            return Some(plain_index(&index[0]));
        }
        if let Some(index) = self.take(regex!(format!("^{INDEX}"))) {
            return Some(plain_index(&index[0]));
        }
        let in_words = regex!(
            r"^\s+(?:z indeksem(?: górnym)?|ze znacz?kiem|ze zn\.?|zn\.|ind\.|indeks)\s*([0-9]{1,3}[a-z]{0,3})\b"
        );
        if let Some(index) = self.take(in_words) {
            return Some(plain_index(&index[1]));
        }
        let index = self.take(regex!(r"^[ .][1-9][0-9]?\b"))?;
        let is_index = match level {
            Level::Article if index[0].starts_with('.') => regex!(r"^\s*(?:§|k\.?[cpk])").is_match(self.0),
            Level::Article => regex!(r"^\s*(?:§|\p{L})").is_match(self.0) && !self.is_at_quantity(),
            _ => regex!(r"^ (?:k\.|k[cpk]{1,2}\b|pkt)").is_match(self.0),
        };
        is_index.then(|| plain_index(&index[0]))
    }

    /// `zd. 2` or `zdanie drugie`. The inner `None` is for the last sentence, or several.
    pub fn sentence(&mut self) -> Option<Option<u32>> {
        self.skip(regex!(r"^\s*,?\s*(?i:zdani[aeu]|zd\.?)")).then_some(())?;
        if self.skip(regex!(r"^\s*ostatni[a-z]*")) {
            return Some(None);
        }
        let first = self.ordinal()?;
        let another = |scanner: &mut Self| {
            scanner.skip(regex!(r"^\s*(?:i\s|[-–])")).then_some(())?;
            scanner.ordinal().filter(|&next| next > first && next < 10)
        };
        Some(self.attempt(another).is_none().then_some(first))
    }

    fn ordinal(&mut self) -> Option<u32> {
        const WORDS: [&str; 9] = ["pierw", "drug", "trzec", "czwart", "piąt", "szóst", "siódm", "ósm", "dziewiąt"];
        let word = self.take(regex!(r"^\s*([0-9]{1,2}|[a-zA-Ząó]+)"))?[1].to_lowercase();
        word.parse().ok().or_else(|| WORDS.iter().position(|it| word.starts_with(it)).map(|index| index as u32 + 1))
    }

    /// Whether the number just read counts something, as in `art. 5, 14 dni`.
    pub fn is_at_quantity(&self) -> bool {
        regex!(r"(?x) ^(?:,[0-9]+)? \s* (?: % | zł\b | złot | dni | lat | miesi | tygod | godzin | r\. | roku | \.[0-9]
              | (?:stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia) )").is_match(self.0)
    }
}
