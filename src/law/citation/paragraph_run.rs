//! A run of `§` units with no article, as regulations and contracts are cited: `§ 6 pkt 5 i § 12 ust. 1 rozporządzenia`.

use super::foreign;
use super::scanner::Scanner;
use crate::text::regex;

/// A run and the name after it are sought within this many bytes.
const RUN_BYTES: usize = 300;
/// No more words than this stand between a participle after a run and the name of its regulation.
const MOST_ASIDE_WORDS: usize = 12;

/// What the words after a run say that its units are of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunOwner {
    /// A regulation, an order or a resolution.
    Regulation,
    ForeignAct,
    /// A contract or its terms.
    Contract,
}

pub struct ParagraphRun<'a> {
    /// The units as they are written.
    pub units: &'a str,
    pub owner: Option<RunOwner>,
    /// How many bytes the units and the owner's name take.
    pub length: usize,
}

impl<'a> ParagraphRun<'a> {
    /// The run that `text` starts with.
    pub fn at_start(text: &'a str) -> Option<Self> {
        let near = &text[..text.floor_char_boundary(RUN_BYTES)];
        let units = regex!(
            r"(?x) ^\s* (?: §+ | (?i:par(?:agraf[a-z]{0,2}|\.)) ) \.? \s* [0-9]+ [a-z]? (?-u:\b)?
              (?: (?: [\s.,;)^–-] | i\s | oraz\s | lub\s | a\stakże\s | w\s?zw(?:\.|iązku)?\s?z\s )*
                  (?: (?: §+ | ust(?:ęp[a-z]{0,2})? | p?pkt | punk[a-z]{1,3} | p | zd ) [\s.]* [0-9l]+ [a-z]? (?-u:\b)
                    | lit[\s.]*[a-z] (?-u:\b) | [0-9]+ [a-z]? (?-u:\b) ) )* \)?"
        );
        let units = units.find(near)?.as_str();
        let mut scanner = Scanner::new(&near[units.len()..]);
        let owner = scanner.attempt(read_owner).or_else(|| scanner.attempt(read_owner_after_aside));
        Some(Self { units, owner, length: near.len() - scanner.rest().len() })
    }

    /// Whether a § has an ust., which no § of a statute's article has.
    pub fn has_sections(&self) -> bool {
        self.units.contains("ust")
    }
}

/// Reads an owner after `(w brzmieniu z 2015 r.)`, or a regulation after `obowiązującego w dacie pozwu`.
fn read_owner_after_aside(scanner: &mut Scanner) -> Option<RunOwner> {
    if scanner.skip(regex!(r"^\s*\([^()]*\)\s")) {
        return read_owner(scanner);
    }
    scanner.take(regex!(r"^,?\s*(?:\p{Ll}+(?:ąc|n|t)e(?:go|j)|w\s+(?:brzmieniu|wersji))\b"))?;
    for _ in 0..MOST_ASIDE_WORDS {
        let word = scanner.take(regex!(r"^,?\s+(?:r\.|[0-9][0-9.]*[0-9]|[\p{L}0-9]+)"))?;
        if regex!(r"(?i)\s(?:art|ustaw|kodeks|przepis|(?:i|oraz|a)$)").is_match(&word[0]) {
            return None;
        }
        // A full stop here would end the sentence.
        let is_owner = |owner: &RunOwner| *owner == RunOwner::Regulation;
        if !scanner.rest().starts_with('.')
            && let Some(owner) = scanner.attempt(|it| read_owner(it).filter(is_owner))
        {
            return Some(owner);
        }
    }
    None
}

fn read_owner(scanner: &mut Scanner) -> Option<RunOwner> {
    scanner.skip(regex!(r"^[\s.,(„\x22]*"));
    scanner.skip_pointer();
    // Such as `stosownego` or `łączącej strony`.
    scanner.skip(regex!(r"^\s*(?:\p{Ll}+e(?:go|j)\s+(?:strony\s+)?){0,3}"));
    scanner.attempt(foreign::read_country_before);
    if scanner.attempt(foreign::read_own_name).is_some() {
        return Some(RunOwner::ForeignAct);
    }
    let regulation = regex!(
        r"(?xi) ^(?: ro[zs]{1,2}p\p{L}*\.? | zarządzeni\p{L}+ | obwieszczeni\p{L}+ | uchwały | taryfy | taksy | instrukcji | załącznika | ministra
                   | w\s+sprawie\s+(?:opłat|ponoszenia) | r\.\x20?\p{L}\.(?:\p{L}{1,3}\.)* )"
    );
    if scanner.skip(regulation) {
        return Some(RunOwner::Regulation);
    }
    let contract = regex!(
        r"(?xi) ^(?: umow[yi] | regulamin | statut | o\.?w\.?u | (?:ogólnych\s+)?warunków | aneks | ugody | porozumieni | kontrakt
                   | układu | cennika | tabeli | wzorca | polisy | aktu\s+notar )"
    );
    scanner.skip(contract).then_some(RunOwner::Contract)
}
