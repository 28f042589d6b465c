//! The small parts of a citation: markers, numbers and sentences.

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::law::unit::{Number, UnitLevel};
use crate::text::regex;

/// A regular expression for an index in any of its spellings: `^1`, `^{1}`, `¹`, `(1)`, `[1]`, `<sup>1</sup>`.
pub const INDEX: &str = r"(?x: \s?\^ [0-9]{1,3}[a-z]{0,3}
    | (?:\^[({\[] | \s?[(\[] | \s?<sup>) \s* [0-9]{1,3}[a-z]{0,3} \s* (?:[)}\]] | </sup>)
    | <sup> [(\[] [0-9]{1,3}[a-z]{0,3} [)\]] </sup>
    | \s?⁽? [⁰¹²³⁴-⁹]{1,3} [a-zᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖ]{0,3} ⁾? )";

/// How the ordinals from `pierwsze` to `dziewiąte` start.
const ORDINAL_STEMS: [&str; 9] = ["pierw", "drug", "trzec", "czwart", "piąt", "szóst", "siódm", "ósm", "dziewiąt"];
/// In `zd. 1 i 12`, a number above this is the next unit and not a sentence.
const HIGHEST_LISTED_SENTENCE: u32 = 9;

/// An index that `INDEX` matched, spelled as the tables do.
pub fn plain_index(index: &str) -> String {
    let bare = index.replace("<sup>", "").replace("</sup>", "");
    std::iter::once('^').chain(bare.nfkc().filter(|it| it.is_alphanumeric())).collect()
}

/// Which sentence of a unit is cited.
#[derive(Clone, Copy)]
pub enum CitedSentence {
    /// One sentence, counted from 1.
    Numbered(u32),
    Last,
    Several,
}

impl CitedSentence {
    pub fn number(self) -> Option<u32> {
        match self {
            Self::Numbered(number) => Some(number),
            Self::Last | Self::Several => None,
        }
    }
}

/// The unread rest of a text. A reader that finds nothing may still have consumed some, unless run by `attempt`.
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
        // Most tries fail, and `captures` would allocate even then.
        if !pattern.is_match(self.0) {
            return None;
        }
        let found = pattern.captures(self.0)?;
        self.advance(found[0].len());
        Some(found)
    }

    /// Consumes a match of `pattern`, which starts with `^`, and says whether there was one.
    pub fn skip(&mut self, pattern: &Regex) -> bool {
        let Some(found) = pattern.find(self.0) else { return false };
        self.advance(found.end());
        true
    }

    /// Consumes words that only point to an act: `tejże`, `wyżej powołanej`, `obowiązującego`.
    pub fn skip_pointer(&mut self) {
        self.skip(regex!(
            r"(?xi) ^(?: \s* (?: (?:tej(?:że)? | tegoż? | samej | wyżej | powyżej | uprzednio | obecnie | w[/.]?w | cyt | pow
                  | (?: cytowan | p(?:rzyw|ow)o[łl]an | wskazan | wymienion | wspomnian | omawian | przedmiotow | powyższ | przytoczon
                      | obowiązując | obecn | aktualn | now | znowelizowan | polski | niniejsz ) e(?:j|go)) \b\.? ) )+"
        ));
    }

    /// Reads a marker with its number: `art. 5`, `§2`, `ust 3`, `pkt. 4)`, `lit. a`, `tiret drugie`.
    pub fn marked_number(&mut self) -> Option<(UnitLevel, Number)> {
        let marker = self.take(regex!(
            r"(?xi) ^\s* (?: (art(?:yku[łl][a-zó]{0,3} | \.?\x20?art | t)? (?:\x20?[.,:;]){0,3} (?:\x20nr)?)
             | (§(?:\x20?§)* | par(?:agraf[a-z]{0,2})?) | (ust(?:[ęe]p[a-z]{0,2})?)
             | (pkt | punk(?:t[a-z]{0,2}|cie) | p\.) | (lit(?:er[aąęy])?) | (tiret) ) (?:\x20?\.[.,]? | [,:])?"
        ))?;
        // These are in the order of the groups above.
        let levels = [
            UnitLevel::Article,
            UnitLevel::Paragraph,
            UnitLevel::Section,
            UnitLevel::Point,
            UnitLevel::Letter,
            UnitLevel::Tiret,
        ];
        let level = levels[marker.iter().skip(1).position(|group| group.is_some())?];
        let number = match level {
            UnitLevel::Tiret => Number::new(&self.ordinal()?.to_string()),
            _ => self.number(level)?,
        };
        Some((level, number))
    }

    /// Reads the number of a unit of this level, with its letters and its index.
    pub fn number(&mut self, level: UnitLevel) -> Option<Number> {
        let mut number =
            if level == UnitLevel::Letter { self.letter_label()? } else { self.digits_and_letters(level)? };
        if let Some(index) = self.attempt(|scanner| scanner.index(level)) {
            number += &index;
        }
        if level >= UnitLevel::Point {
            self.skip(regex!(r"^\)"));
        }
        Some(Number::new(&number))
    }

    /// Reads the `a` of `lit. a`.
    fn letter_label(&mut self) -> Option<String> {
        let found = self.take(regex!(r"^\s*[„\x22]?([a-zł]{1,2})\b[”\x22]?"))?;
        // `lit. a i b k.c.` lists two letters, and in `lit. a, z tym` the z is a word.
        let may_be_word = matches!(&found[1], "w" | "z" | "o" | "na" | "do" | "że" | "to" | "co" | "po" | "od");
        if may_be_word && !self.0.starts_with(')') {
            return None;
        }
        Some(found[1].to_owned())
    }

    /// Reads `178` or `178a`.
    fn digits_and_letters(&mut self, level: UnitLevel) -> Option<String> {
        // Typists and OCR put an l for a 1.
        let digits = self.take(regex!(r"^\s*([0-9]{1,6}|l\b)"))?;
        if level == UnitLevel::Article && &digits[1] == "l" {
            return None;
        }
        let letters = self.letters_after_digits(level).unwrap_or_default();
        Some(format!("{}{letters}", digits[1].replace('l', "1")))
    }

    /// Whether a code or a marker is glued on here, as in `424kpk` and `§ 1pkt 2`. The `zd` of `art. 43zd` is none.
    fn is_at_glued_word(&self) -> bool {
        let glued_word = regex!(
            r"^(?i:k(?:\.\s?)?(?:p\.?[ckaw]?|c|k\.?[sw]?|w|s\.?h|r\.?i?o)|pkt|ust|lit)\b|^(?i:zd)(?:\.\s*[0-9\p{Ll}]|\s*[0-9])"
        );
        glued_word.is_match(self.0)
    }

    /// Reads the `a` of `178a`, or of `178 a § 4`, where it cannot be a word.
    fn letters_after_digits(&mut self, level: UnitLevel) -> Option<&'a str> {
        let spaced =
            regex!(r"^ [a-hjl-nps-t](?:\s*[§,;)]|\s+(?i:ust(?:\b|awy)|pkt|k\.|k[cpkw]{1,2}\b|kodeksu|prawa|w zw)|$)");
        if level < UnitLevel::Point && spaced.is_match(self.0) {
            self.advance(1);
        }
        if self.is_at_glued_word() {
            return None;
        }
        let letters = self.take(regex!(r"^[a-złA-Z]{1,4}\b"))?;
        Some(letters.get_match().as_str())
    }

    /// Reads an index that is marked as one, named in words, or only set off by a space or a dot.
    fn index(&mut self, level: UnitLevel) -> Option<String> {
        // In `art. 398^3kpc` the letters are the code's and not the index's.
        let mut digits_only = self.clone();
        if let Some(index) = digits_only.take(regex!(r"^\s?\^[0-9]{1,3}"))
            && digits_only.is_at_glued_word()
        {
            *self = digits_only;
            return Some(plain_index(&index[0]));
        }
        if let Some(index) = self.take(regex!(format!("^{INDEX}"))) {
            return Some(plain_index(&index[0]));
        }
        let in_words = regex!(
            r"^\s+(?:z indeksem(?: górnym)?|ze znacz?kiem|ze zn\.?|zn\.|znaczek|z ind\.|ind\.|indeks(?: górny)?)\s*([0-9]{1,3}[a-z]{0,3})\b"
        );
        if let Some(index) = self.take(in_words) {
            return Some(plain_index(&index[1]));
        }
        if self.skip(regex!(r"^ prim\b")) {
            return Some(plain_index("1"));
        }
        self.unmarked_index(level)
    }

    /// Reads the first 3 of `art. 398 3 § 3`, which only what follows it shows to be an index.
    fn unmarked_index(&mut self, level: UnitLevel) -> Option<String> {
        let index = self.take(regex!(r"^[ .][1-9][0-9]?\b"))?;
        let is_index = match level {
            UnitLevel::Article if index[0].starts_with('.') => regex!(r"^\s*(?:§|k\.?[cpk])").is_match(self.0),
            UnitLevel::Article => regex!(r"^\s*(?:§|\p{L})").is_match(self.0) && !self.is_at_quantity(),
            _ => regex!(r"^ (?:k\.|k[cpk]{1,2}\b|pkt)").is_match(self.0),
        };
        if is_index { Some(plain_index(&index[0])) } else { None }
    }

    /// Reads `zd. 2`, `zdanie drugie`, `zdanie ostatnie` or `zd. 1 i 2`.
    pub fn sentence(&mut self) -> Option<CitedSentence> {
        if !self.skip(regex!(r"^\s*,?\s*(?i:zdani[aeu]|zd\.?)")) {
            return None;
        }
        if self.skip(regex!(r"^\s*ostatni[a-z]*")) {
            return Some(CitedSentence::Last);
        }
        let first = self.ordinal()?;
        match self.attempt(|scanner| scanner.sentence_after(first)) {
            Some(_) => Some(CitedSentence::Several),
            None => Some(CitedSentence::Numbered(first)),
        }
    }

    /// Reads the `i 2` or `–3` that makes a list or a range of sentences.
    fn sentence_after(&mut self, first: u32) -> Option<u32> {
        if !self.skip(regex!(r"^\s*(?:i\s|[-–])")) {
            return None;
        }
        self.ordinal().filter(|&next| next > first && next <= HIGHEST_LISTED_SENTENCE)
    }

    /// Reads `2` or `drugie`.
    fn ordinal(&mut self) -> Option<u32> {
        let word = self.take(regex!(r"^\s*([0-9]{1,2}|[a-zA-Ząó]+)"))?[1].to_lowercase();
        if let Ok(number) = word.parse() {
            return Some(number);
        }
        let index = ORDINAL_STEMS.iter().position(|stem| word.starts_with(stem))?;
        Some(index as u32 + 1)
    }

    /// Whether the number just read counts something, as in `art. 5, 14 dni`.
    pub fn is_at_quantity(&self) -> bool {
        let measure = regex!(
            r"(?x) ^(?:,[0-9]+)? \s* (?: % | zł\b | złot | dni | lat | miesi | tygod | godzin | r\. | roku | \.[0-9]
              | (?:stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia) )"
        );
        measure.is_match(self.0)
    }
}
