//! Why a citation was not checked.

use std::fmt;
use std::ops::Range;

use chrono::NaiveDate;

use crate::law::citation::OutsideKind;
use crate::text::regex;

/// The words that say which wording is meant stand within this many bytes of the citation.
const NEAR_BYTES: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UncheckedReason {
    ActNotNamed,
    /// The act is known, but there is no print of it.
    ActNotHeld,
    /// The act has no known id.
    Outside(OutsideKind),
    /// The act was taken from the context, and does not fit.
    GuessedAct,
    NotPrinted,
    /// It does not fit the prints, but they are all of this day or later.
    BeforeEveryPrint(NaiveDate),
    /// It does not fit the law of the day, but the text says that it means another.
    OtherTime,
}

impl UncheckedReason {
    pub const UNKNOWN_ACT: Self = Self::Outside(OutsideKind::UnknownAct);
}

impl fmt::Display for UncheckedReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::ActNotNamed => "the text does not say which act it means",
            Self::ActNotHeld => "no print of the act is held",
            Self::Outside(OutsideKind::Regulation) => "regulations are not held",
            Self::Outside(OutsideKind::ForeignAct) => "another country's law is not held",
            Self::Outside(OutsideKind::InternationalAct) => "this treaty or directive is not held",
            Self::Outside(OutsideKind::EarlierAct) => "it is an earlier act of that title, which is not held",
            Self::Outside(OutsideKind::UnknownAct) => "no act of this name is known here; see that it exists",
            Self::GuessedAct => "its act was guessed from the context, and has no such provision in force",
            Self::NotPrinted => "no print gives its words on that day",
            Self::OtherTime => "it does not fit the law of that day, but the text cites a wording of another time",
            Self::BeforeEveryPrint(day) => {
                return write!(formatter, "it does not fit the act's prints, but none shows the law before {day}");
            }
        })
    }
}

/// Whether the words around a citation say that it is of the law as it once was, as `w brzmieniu sprzed` does.
pub(super) fn names_other_time(text: &str, citation: &Range<usize>) -> bool {
    let before = &text[text.ceil_char_boundary(citation.start.saturating_sub(NEAR_BYTES))..citation.start];
    let after = &text[citation.end..text.floor_char_boundary(citation.end + NEAR_BYTES)];
    let former = regex!(
        r"(?xi) \b(?: dawn(?:y|ego|ym) | ówczesn\p{L}+ | (?:poprzedni|pierwotn)\p{L}*\s+(?:brzmieni|obowiązując|treś)\p{L}+
          | (?:wówczas|ówcześnie)\s+obowiązując\p{L}+ | obowiązując\p{L}+\s+(?:wówczas|ówcześnie|poprzednio) ) (?:\s+przepis\p{L}*)? \s*$"
    );
    let of_then = regex!(
        r"(?xi) ^[\s,(–-]* w\s+ (?: (?:poprzedni|pierwotn|dawn|ówczesn)\p{L}+\s+(?:brzmieniu|wersji)
          | (?:brzmieniu|wersji)\s+ (?: sprzed | pierwotn | poprzedni | ówczesn | dotychczasow | z\s+(?:daty|chwili)
              | obowiązując\p{L}+\s+(?:do|przed|wówczas|poprzednio|w\s+(?:dacie|chwili|czasie|dniu|okresie))\b ) )"
    );
    former.is_match(before) || of_then.is_match(after)
}
