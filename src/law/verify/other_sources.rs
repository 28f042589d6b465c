//! The law that a text cites and that has no article to look up: regulations, and unknown acts that are only named.

use std::ops::Range;

use super::Corpus;
use super::prepared::PreparedText;
use super::unchecked::UncheckedReason;
use crate::law::act::ActRef;
use crate::law::citation::{OutsideCitation, OutsideKind, leading_act};
use crate::text::regex;

/// A name is read, and shown, no farther than this.
const NAME_BYTES: usize = 400;

/// A citation such as `§ 2 rozporządzenia`, or the name of an act that is not known.
pub struct OtherSource {
    /// In code points.
    pub place: Range<u32>,
    pub reason: UncheckedReason,
}

impl Corpus {
    /// Each of them in the order of the text, but no more than `limit` and one. `outside` are the text's own.
    pub(super) fn other_sources(
        &self,
        text: &PreparedText,
        outside: &[OutsideCitation],
        limit: usize,
    ) -> Vec<OtherSource> {
        let paragraphs = outside.iter().filter(|citation| citation.mention.is_none());
        let mut found: Vec<_> = paragraphs.map(|citation| (citation.span.clone(), citation.kind)).collect();
        let is_cited = |start: usize| {
            let mention = text.mentions_within(&(0..start)).next_back().map(|last| &text.mentions[last].span);
            let paragraph = outside[..outside.partition_point(|it| it.span.start < start)].last().map(|it| &it.span);
            mention.into_iter().chain(paragraph).any(|span| span.end > start)
        };
        let openings = regex!(
            r"(?x) (?<statute> [Uu]staw(?:ie|[aąęy]) \s+ (?: z\s+(?:dnia\s+|dn\.\s*)?[0-9] | o\s ) )
              | [Rr]ozporządzeni(?:em|[aeu]) \s+ (?:Ministr|Rady\s+Ministrów|Prezesa|Prezydenta)"
        );
        let named = openings.captures_iter(&text.joined).filter_map(|opening| {
            let start = opening.get(0)?.start();
            let words = &text.joined[start..text.joined.floor_char_boundary(start + NAME_BYTES)];
            let kind =
                if opening.name("statute").is_some() { OutsideKind::UnknownAct } else { OutsideKind::Regulation };
            let is_listed = !is_cited(start) && (kind == OutsideKind::Regulation || self.names_unknown_act(words));
            is_listed.then(|| (start..start + name_length(words), kind))
        });
        found.extend(named.take(limit + 1));
        found.sort_by_key(|(span, _)| span.start);
        let source = |(span, kind)| OtherSource { place: text.place(&span), reason: UncheckedReason::Outside(kind) };
        found.into_iter().map(source).collect()
    }

    fn names_unknown_act(&self, words: &str) -> bool {
        let is_prose = regex!(r"^\S+\s+o\s+(?:tym|czym|ile|któr|tak|ni[cem]\b|niej\b)").is_match(words);
        let act = || leading_act(words, &self.registry).map(|act| self.statutes.identify(act));
        !is_prose && matches!(act(), Some(act @ ActRef::Unlisted(_)) if !self.statutes.holds(&act))
    }
}

/// Nothing marks where a title ends, so it is taken up to punctuation or to a word that belongs to the sentence.
fn name_length(words: &str) -> usize {
    let end =
        regex!(r"[,;:()\n]|[^r0-9]\.(?:\s|$)|\s(?:stanowi|przewiduje|określa|nakłada|wprowadz\p{L}+|nie|jest|art)\b");
    let length = end.find(words).map_or(words.len(), |end| end.start() + end.as_str().find('.').unwrap_or(0));
    words[..length].trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_ends_where_the_sentence_goes_on() {
        for rest in [". Dalej", ", a także", " stanowi inaczej", " (Dz. U. poz. 1)"] {
            let name = "ustawa z dnia 5.05.2020 r. o smokach";
            assert_eq!(name_length(&format!("{name}{rest}")), name.len(), "{rest}");
        }
    }
}
