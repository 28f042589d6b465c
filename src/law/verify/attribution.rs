//! Which citations a quotation is put forward as the words of.

use std::ops::Range;

use super::quotations::Quotation;
use crate::law::citation::Mention;
use crate::text::regex;

/// Between a citation and its quotation, in bytes.
const LONGEST_GAP: usize = 300;
/// The same, where nothing but nearness ties a quotation to the citation after it.
const LONGEST_LOOSE_GAP: usize = 60;

#[derive(Clone)]
pub struct Attribution {
    /// Without its marks.
    pub words: Range<usize>,
    /// Their indexes, the likeliest first.
    pub mentions: Vec<usize>,
    /// False where the text does not say whose words they are: they may be a court's or a party's.
    pub is_stated: bool,
}

/// A text with its citations, in order.
pub struct Prose<'a> {
    pub text: &'a str,
    pub mentions: &'a [Mention],
}

impl Prose<'_> {
    /// One at a time, as each of many quotations may be given to each of many citations.
    pub fn attributions(&self, quotations: Vec<Quotation>) -> impl Iterator<Item = Attribution> {
        let mut latest = None::<Attribution>;
        let mut previous = None::<Range<usize>>;
        let mut sources = Vec::new();
        quotations.into_iter().filter_map(move |Quotation { whole, words }| {
            let from = previous.as_ref().map_or(0, |it| it.end);
            // A citation in brackets after the last quotation is that one's. Sources are in order.
            let is_taken = |before: &[usize]| before.iter().any(|at| sources.binary_search(at).is_ok());
            let (before, lead) =
                self.before(from, whole.start).filter(|(before, lead)| !is_taken(before) || has_cue(lead)).unzip();
            let before = before.unwrap_or_default();
            let next = self.mentions.partition_point(|it| it.span.start < whole.end);
            sources = self.sources(whole.end, next, before.is_empty());

            let joining = regex!(r"^[\s,;]*(?:i|oraz|a|a także|a dalej|a ponadto|zaś)?[\s,:]*(?:że\s*)?$");
            let goes_on = sources.is_empty() && self.gap(from, whole.start).is_some_and(|it| joining.is_match(it));
            let last = latest
                .as_ref()
                .filter(|last| goes_on && previous.as_ref().is_some_and(|it| it.contains(&last.words.start)));
            let (mut mentions, is_stated) =
                last.map(|last| (last.mentions.clone(), last.is_stated)).unwrap_or_else(|| {
                    let is_sourced = !sources.is_empty() && !has_other_speaker(self.clause(from, whole.start));
                    let speech_tag = regex!(r"^\s*[,.]?[ \t]*[–—-][^.\n(]{0,40}").find(&self.text[whole.end..]);
                    let is_spoken = speech_tag.is_some_and(|tag| sources.is_empty() && has_other_speaker(tag.as_str()));
                    ([&sources[..], &before].concat(), (is_sourced || lead.is_some_and(states)) && !is_spoken)
                });
            let is_near = self.mentions.get(next).is_some_and(|it| it.span.start - whole.end <= LONGEST_LOOSE_GAP);
            if !is_stated && is_near && !mentions.contains(&next) {
                mentions.push(next);
            }
            previous = Some(whole);
            if mentions.is_empty() {
                return None;
            }
            latest = Some(Attribution { words, mentions, is_stated });
            latest.clone()
        })
    }

    fn gap(&self, from: usize, to: usize) -> Option<&str> {
        self.text.get(from..to).filter(|gap| gap.len() <= LONGEST_GAP)
    }

    fn gap_after(&self, at: usize) -> Option<&str> {
        self.gap(self.mentions[at].span.end, self.mentions.get(at + 1)?.span.start)
    }

    /// Whether this citation and the next are of one list.
    fn are_listed(&self, at: usize) -> bool {
        let joining = regex!(r"^[\s,;]*(?:i|oraz|lub|a także|w zw(?:\.|iązku) z)?\s*$");
        self.mentions.get(at + 1).is_some_and(|next| self.mentions[at].span.end > next.span.start)
            || self.gap_after(at).is_some_and(|it| joining.is_match(it))
    }

    /// What its own sentence says before a quotation that starts at `to`.
    fn clause(&self, from: usize, to: usize) -> &str {
        let near = &self.text[self.text.ceil_char_boundary(to.saturating_sub(LONGEST_GAP)).max(from).min(to)..to];
        regex!(r"[.!?]\s+\p{Lu}").find_iter(near).last().map_or(near, |stop| &near[stop.start()..])
    }

    /// The citations that lead up to a quotation, and the words between them and it.
    fn before(&self, from: usize, to: usize) -> Option<(Vec<usize>, &str)> {
        let last = self.mentions.partition_point(|it| it.span.end <= to).checked_sub(1)?;
        let lead = self.gap(self.mentions[last].span.end, to).filter(|_| from <= self.mentions[last].span.start)?;
        let list = |last: usize| {
            let earlier = |at: &usize| at.checked_sub(1).filter(|&at| self.are_listed(at));
            std::iter::successors(Some(last), earlier).collect::<Vec<_>>()
        };
        let nearest = list(last);
        // In `art. 1 (por. art. 2) stanowi` and `art. 1, inaczej niż art. 2, stanowi` the nearest is an aside.
        let opens_aside = |gap: &str| {
            (regex!(r"^\s*\([^()]{0,40}$").is_match(gap) && regex!(r"^[^(]{0,40}\)").is_match(lead))
                || (regex!(r"^\s*[,–—][\p{L} ]{1,40}$").is_match(gap) && regex!(r"^\s*[,–—]").is_match(lead))
        };
        let subject = nearest.last()?.checked_sub(1).filter(|&at| self.gap_after(at).is_some_and(opens_aside));
        Some((subject.into_iter().flat_map(list).chain(nearest).collect(), lead))
    }

    /// The citations from `next` on, if they are given as the source of the quotation that ends at `end`.
    fn sources(&self, end: usize, next: usize, has_no_lead: bool) -> Vec<usize> {
        let Some(trail) = self.mentions.get(next).and_then(|it| self.gap(end, it.span.start)) else {
            return Vec::new();
        };
        let listed: Vec<usize> =
            std::iter::successors(Some(next), |&at| self.are_listed(at).then_some(at + 1)).collect();
        let source = regex!(
            r"(?xi) ^[\s.,_]* (?: [(\[–—-] \s* (?:tak:?\s*)?
              | [(–—-]? \s* (?:jak\ |tak\ )? (?:stanowi | głosi | brzmi | mówi | czytamy\ w | źródło:) \s* ) $"
        );
        let see = regex!(r"(?i)^[\s.,_]*[(\[]\s*(?:zob|por|vide)[.:]*\s*$");
        // A dash that starts a line is a list's, unless the line only signs the quotation.
        let is_bullet = regex!(r"\n\s*[–—-]\s*$").is_match(trail);
        let rest = &self.text[self.mentions[listed[listed.len() - 1]].span.end..];
        let signs = has_no_lead && regex!(r"^[ \t._\r]*(?:\n|$)").is_match(rest);
        let points_back =
            if is_bullet { signs } else { source.is_match(trail) || (has_no_lead && see.is_match(trail)) };
        if points_back { listed } else { Vec::new() }
    }
}

fn has_cue(lead: &str) -> bool {
    regex!(
        r"(?xi) \b(?: stanowi | brzmi | przewid | głosi | mówi | wskazuj | wynika | czytamy | treś[ćc] | stwierdza | określa\W*(?:że|iż)?\W*$
          | postanawia | któr(?:ym|ego)\W*$ )"
    )
    .is_match(lead)
}

/// A court, a party, a contract or a maxim.
fn has_other_speaker(words: &str) -> bool {
    regex!(
        r"(?xi) \b(?: sąd | trybuna | SN\b | wyrok | uchwa[lł] | powod | powód | pozwan | skarżąc | oskarżon | świad[ek] | umow
          | pi[sś]m | doktryn | komentarz | twierdz | zezna | oświadcz | klauzul | formuł[aąęy]\b | paremi | tzw | zasad[aąęy]\W*$ )"
    )
    .is_match(words)
}

/// Whether the words between a citation and a quotation give it as the provision's own.
fn states(lead: &str) -> bool {
    let lead = regex!(r"\([^)]*\)|^\s*,\s*\p{L}+(?:ący|ącym|ącego)\b[^,]*,").replace_all(lead, "");
    // After `mówi o` the words are inflected.
    let is_reported = has_other_speaker(&lead) || regex!(r"\bo\s*$").is_match(&lead);
    !lead.contains(char::is_alphanumeric) || (has_cue(&lead) && !is_reported)
}
