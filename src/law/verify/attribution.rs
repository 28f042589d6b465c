//! Which citations a quotation is put forward as the words of.
//!
//! A citation may lead up to a quotation, as in `Art. 5 k.c. stanowi: „…”`, or follow it as its source, as in
//! `„…” (art. 5 k.c.)`. Citations are named by their indexes among the text's mentions, and places are in bytes.

use std::ops::Range;

use super::quotations::Quotation;
use crate::law::citation::Mention;
use crate::text::regex;

/// The most bytes between a citation and its quotation.
const LONGEST_GAP: usize = 300;
/// The same, where nothing but nearness ties a quotation to the citation after it.
const LONGEST_LOOSE_GAP: usize = 60;
/// So few words in quotation marks that go on with the writer's own sentence are a term.
const LONGEST_TERM: usize = 6;

/// A quotation with the citations that it may be the words of.
#[derive(Clone)]
pub struct Attribution {
    /// The quotation without its marks.
    pub words: Range<usize>,
    /// The citations, the likeliest first.
    pub mentions: Vec<usize>,
    /// False where the text does not say whose words they are: they may be a court's or a party's.
    pub is_stated: bool,
}

/// The attribution of each quotation that has a citation near it. Both lists are in the order of `text`.
///
/// They come one at a time, as each of many quotations may be given to each of many citations.
pub fn attributions<'a>(
    text: &'a str,
    mentions: &'a [Mention],
    quotations: &'a [Quotation],
) -> impl Iterator<Item = Attribution> {
    let prose = CitingProse { text, mentions };
    let mut previous = AttributedQuotation::default();
    quotations.iter().filter_map(move |quotation| {
        previous = prose.attribute(quotation, &previous);
        previous.attribution.clone()
    })
}

/// What was found for one quotation, which bears on the next. The default stands for the start of the text.
#[derive(Default)]
struct AttributedQuotation {
    /// Where its closing mark ends.
    end: usize,
    /// The citations after it that are given as its source, in order.
    sources: Vec<usize>,
    attribution: Option<Attribution>,
}

/// The citations that lead up to a quotation.
struct LeadIn<'a> {
    /// The likeliest comes first.
    mentions: Vec<usize>,
    /// The words between the last of them and the quotation.
    words: &'a str,
}

/// A text with its citations, in order.
struct CitingProse<'a> {
    text: &'a str,
    mentions: &'a [Mention],
}

impl<'a> CitingProse<'a> {
    fn attribute(&self, quotation: &Quotation, previous: &AttributedQuotation) -> AttributedQuotation {
        let Quotation { whole, words } = quotation.clone();
        let lead_in = self.lead_in(previous.end, whole.start).filter(|lead_in| !is_taken_by(previous, lead_in));
        let next_mention = self.mentions.partition_point(|mention| mention.span.start < whole.end);
        let sources = self.sources(whole.end, next_mention, lead_in.is_some());

        let mut attribution = match &previous.attribution {
            Some(earlier) if sources.is_empty() && self.joins_quotations(previous.end, whole.start) => {
                Attribution { words, mentions: earlier.mentions.clone(), is_stated: earlier.is_stated }
            }
            _ => {
                let is_stated = self.is_stated(&whole, previous.end, &sources, lead_in.as_ref());
                let leading = lead_in.map(|lead_in| lead_in.mentions).unwrap_or_default();
                Attribution { words, mentions: [sources.as_slice(), &leading].concat(), is_stated }
            }
        };
        let is_next_near =
            self.mentions.get(next_mention).is_some_and(|next| next.span.start - whole.end <= LONGEST_LOOSE_GAP);
        if !attribution.is_stated && is_next_near && !attribution.mentions.contains(&next_mention) {
            attribution.mentions.push(next_mention);
        }
        let attribution = if attribution.mentions.is_empty() { None } else { Some(attribution) };
        AttributedQuotation { end: whole.end, sources, attribution }
    }

    /// Whether the text gives the `quotation` as a provision's own words. The one before it ends at `from`.
    fn is_stated(&self, quotation: &Range<usize>, from: usize, sources: &[usize], lead_in: Option<&LeadIn>) -> bool {
        if self.is_term(quotation, from, lead_in) {
            return false;
        }
        let is_introduced = lead_in.is_some_and(|lead_in| {
            introduces_provisions_words(lead_in.words) && !self.is_said_of_provision(quotation, from, lead_in)
        });
        if !sources.is_empty() {
            return is_introduced || !names_other_speaker(self.clause_before(from, quotation.start));
        }
        // As in `„…” – zeznał świadek`.
        let speech_tag = regex!(r"^\s*[,.]?[ \t]*[–—-][^.\n(]{0,40}").find(&self.text[quotation.end..]);
        is_introduced && !speech_tag.is_some_and(|tag| names_other_speaker(tag.as_str()))
    }

    /// As in `Sąd podkreśla, że art. 5 k.c. „ma charakter wyjątkowy”`, where the provision is only the subject.
    fn is_said_of_provision(&self, quotation: &Range<usize>, from: usize, lead_in: &LeadIn) -> bool {
        let words = self.text[quotation.clone()].trim_start_matches(|it: char| !it.is_alphanumeric());
        let Some(&first) = lead_in.mentions.iter().min() else { return false };
        let before = self.clause_before(from, self.mentions[first].span.start);
        let gives_source =
            regex!(r"(?i)\b(?:zgodnie|myśl|stosownie|według|wedle|treś[cć]|brzmieni|mocy|świetle)[\p{L}\s]{0,30}$");
        lead_in.words.trim().is_empty()
            && words.starts_with(char::is_lowercase)
            && !gives_source.is_match(before)
            && (names_other_speaker(before) || regex!(r"(?i)\b(?:zdaniem|pisze|się,\s+(?:że|iż))\b").is_match(before))
    }

    /// As in `Naruszono „zasadę swobodnej oceny dowodów” (art. 233 k.p.c.)`.
    fn is_term(&self, quotation: &Range<usize>, from: usize, lead_in: Option<&LeadIn>) -> bool {
        let words = self.text[quotation.clone()].trim_start_matches(|it: char| !it.is_alphanumeric());
        let before = lead_in.map_or_else(|| self.clause_before(from, quotation.start), |lead_in| lead_in.words);
        let announces = regex!(r"(?:^\W*|:|\b(?:że|iż|którym|którego|stanowi|brzmi|głosi))[\s,_]*$");
        words.starts_with(char::is_lowercase)
            && words.split_whitespace().nth(LONGEST_TERM).is_none()
            && !announces.is_match(before)
    }

    /// Whether only a word such as `oraz` stands between two quotations, so that they have one speaker.
    fn joins_quotations(&self, from: usize, to: usize) -> bool {
        let joining = regex!(r"^[\s,;]*(?:i|oraz|a|a także|a dalej|a ponadto|zaś)?[\s,:]*(?:że\s*)?$");
        self.short_gap(from, to).is_some_and(|gap| joining.is_match(gap))
    }

    /// The text between two places, unless they are too far apart for it to tie them.
    fn short_gap(&self, from: usize, to: usize) -> Option<&'a str> {
        self.text.get(from..to).filter(|gap| gap.len() <= LONGEST_GAP)
    }

    /// The short gap between a citation and the next.
    fn gap_after(&self, mention: usize) -> Option<&'a str> {
        let next = self.mentions.get(mention + 1)?;
        self.short_gap(self.mentions[mention].span.end, next.span.start)
    }

    /// Whether this citation and the next are of one list or range.
    fn is_listed_with_next(&self, mention: usize) -> bool {
        let Some(next) = self.mentions.get(mention + 1) else { return false };
        let share_their_words = self.mentions[mention].span.end > next.span.start;
        let joining = regex!(r"^[\s,;]*(?:i|oraz|lub|a także|w zw(?:\.|iązku) z)?\s*$");
        let joins = |gap: &str| joining.is_match(gap) && gap.matches('\n').count() < 2;
        share_their_words || self.gap_after(mention).is_some_and(joins)
    }

    /// The first citation of the list that ends with `last`.
    fn start_of_list(&self, last: usize) -> usize {
        let mut first = last;
        while first > 0 && self.is_listed_with_next(first - 1) {
            first -= 1;
        }
        first
    }

    /// The last citation of the list that starts with `first`.
    fn end_of_list(&self, first: usize) -> usize {
        let mut last = first;
        while self.is_listed_with_next(last) {
            last += 1;
        }
        last
    }

    /// What its own sentence says, after `from`, before a quotation that starts at `to`.
    fn clause_before(&self, from: usize, to: usize) -> &'a str {
        let farthest = self.text.ceil_char_boundary(to.saturating_sub(LONGEST_GAP));
        let near = &self.text[farthest.max(from).min(to)..to];
        match regex!(r"[.!?]\s+\p{Lu}").find_iter(near).last() {
            Some(full_stop) => &near[full_stop.start()..],
            None => near,
        }
    }

    /// The citations after `from` that lead up to a quotation that starts at `to`.
    fn lead_in(&self, from: usize, to: usize) -> Option<LeadIn<'a>> {
        let last = self.mentions.partition_point(|mention| mention.span.end <= to).checked_sub(1)?;
        let last_span = &self.mentions[last].span;
        if last_span.start < from {
            return None;
        }
        let words = self.short_gap(last_span.end, to)?;
        let first = self.start_of_list(last);

        let mut mentions = Vec::new();
        if let Some(subject) = first.checked_sub(1)
            && self.gap_after(subject).is_some_and(|gap| enclose_an_aside(gap, words))
        {
            mentions.extend((self.start_of_list(subject)..=subject).rev());
        }
        mentions.extend((first..=last).rev());
        Some(LeadIn { mentions, words })
    }

    /// The citations from `first` on, if they are given as the source of the quotation that ends at `end`.
    fn sources(&self, end: usize, first: usize, has_lead_in: bool) -> Vec<usize> {
        let Some(gap) = self.mentions.get(first).and_then(|mention| self.short_gap(end, mention.span.start)) else {
            return Vec::new();
        };
        let last = self.end_of_list(first);
        let source = regex!(
            r"(?xi) ^[\s.,_]* (?: [(\[–—-] \s* (?:tak:?\s*)?
              | [(–—-]? \s* (?:jak\ |tak\ )? (?:stanowi | głosi | brzmi | mówi | czytamy\ w | źródło:) \s* ) $"
        );
        let see_also = regex!(r"(?i)^[\s.,_]*[(\[]\s*(?:zob|por|vide)[.:]*\s*$");
        // A dash that starts a line is a list's, unless the line only signs the quotation.
        let is_bullet = regex!(r"\n\s*[–—-]\s*$").is_match(gap);
        let points_back = if is_bullet {
            let after_list = &self.text[self.mentions[last].span.end..];
            !has_lead_in && regex!(r"^[ \t._\r]*(?:\n|$)").is_match(after_list)
        } else {
            source.is_match(gap) || (!has_lead_in && see_also.is_match(gap))
        };
        if points_back { (first..=last).collect() } else { Vec::new() }
    }
}

/// A citation in brackets after the last quotation is that one's, unless a verb ties it to the next.
fn is_taken_by(previous: &AttributedQuotation, lead_in: &LeadIn) -> bool {
    let is_its_source = lead_in.mentions.iter().any(|mention| previous.sources.binary_search(mention).is_ok());
    is_its_source && !has_quoting_cue(lead_in.words)
}

/// Whether the words before and after a citation make it an aside, as `art. 2` is in `art. 1 (por. art. 2) stanowi`
/// and in `art. 1, inaczej niż art. 2, stanowi`.
fn enclose_an_aside(before: &str, after: &str) -> bool {
    let is_in_brackets = regex!(r"^\s*\([^()]{0,40}$").is_match(before) && regex!(r"^[^(]{0,40}\)").is_match(after);
    let is_set_off = regex!(r"^\s*[,–—][\p{L} ]{1,40}$").is_match(before) && regex!(r"^\s*[,–—]").is_match(after);
    is_in_brackets || is_set_off
}

/// Whether the words announce a quotation, as `stanowi` and `zgodnie z którym` do.
fn has_quoting_cue(words: &str) -> bool {
    regex!(
        r"(?xi) \b(?: stanowi(?:ł|ą|\b) | brzmi | przewid | głosi | mówi | wskazuj | wynika | czytamy | treś[ćc] | stwierdza | określa\W*(?:że|iż)?\W*$
          | postanawia | któr(?:ym|ego)\W*$ )"
    )
    .is_match(words)
}

/// Whether the words name a court, a party, a contract or a maxim.
fn names_other_speaker(words: &str) -> bool {
    regex!(
        r"(?xi) \b(?: sąd | trybuna | SN\b | wyrok | uchwa[lł] | powod | powód | pozwan | skarżąc | oskarżon | świad[ek] | um[oó]w
          | kontrakt | wzor(?:zec|c) | zapis | orzeczni | pogląd | stanowisk
          | regulamin | statu[tc] | OWU\b | aneks | polis[aiy]
          | pi[sś]m | doktryn | komentarz | twierdz | zezna | oświadcz | klauzul | formuł[aąęy]\b | paremi | tzw | zasad[aąęy]\W*$ )"
    )
    .is_match(words)
}

/// Whether the words between a citation and a quotation give it as the provision's own.
fn introduces_provisions_words(words: &str) -> bool {
    // Brackets and a phrase such as `, regulujący umowę,` describe the provision, and name no speaker.
    let words = regex!(r"\([^)]*\)|^\s*,\s*\p{L}+(?:ący|ącym|ącego)\b[^,]*,").replace_all(words, "");
    if !words.contains(char::is_alphanumeric) {
        return true;
    }
    // A new sentence must say that it is still about the provision.
    if let Some(opening) = regex!(r"(?:^|[.!?])\s+\p{Lu}").find_iter(&words).last()
        && !regex!(
            r"(?i)\b(?:przepis|artykuł|regulacj|norm|ustaw|kodeks|paragraf|brzmi|treść|on\b|nim\b|niego\b|jego\b|tam\b)"
        )
        .is_match(&words[opening.start()..])
    {
        return false;
    }
    // After `mówi o` the words are inflected.
    let is_reported = names_other_speaker(&words) || regex!(r"\bo\s*$").is_match(&words);
    has_quoting_cue(&words) && !is_reported
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::verify::quotations::quotations;
    use crate::law::{citation, made_up};

    /// For each quotation, its citations and whether it is stated to be theirs.
    fn attributed(text: &str) -> Vec<(Vec<usize>, bool)> {
        let mentions = citation::scan(text, &made_up::registry(), usize::MAX).mentions;
        let quotations = quotations(text, text, &mentions);
        let found = attributions(text, &mentions, &quotations);
        found.map(|attribution| (attribution.mentions, attribution.is_stated)).collect()
    }

    #[test]
    fn a_citation_in_an_aside_comes_second() {
        assert_eq!(attributed("Art. 1 k.c. (por. art. 2 k.c.) stanowi: „raz dwa trzy cztery”."), [(vec![0, 1], true)]);
    }

    #[test]
    fn joined_quotations_have_one_speaker() {
        let text = "Art. 1 k.c. stanowi: „raz dwa trzy cztery” oraz „pięć sześć siedem osiem”.";
        assert_eq!(attributed(text), [(vec![0], true), (vec![0], true)]);
    }

    #[test]
    fn a_source_in_brackets_is_not_the_next_quotations() {
        let text = "„Raz dwa trzy cztery” (art. 1 k.c.). Dodano też „pięć sześć siedem osiem”.";
        assert_eq!(attributed(text), [(vec![0], true)]);
    }

    #[test]
    fn what_a_court_says_of_a_provision_is_not_its_wording() {
        for (lead, is_stated) in
            [("Sąd podkreśla, że", false), ("Jak pisze autor,", false), ("Sąd wie, że w myśl", true)]
        {
            let text = format!("{lead} art. 1 k.c. „ma raz dwa trzy cztery pięć sześć siedem”.");
            assert_eq!(attributed(&text), [(vec![0], is_stated)], "{lead}");
        }
    }

    #[test]
    fn a_witness_is_not_a_statute() {
        assert_eq!(attributed("Art. 1 k.c.: „raz dwa trzy cztery” – zeznał świadek."), [(vec![0], false)]);
    }
}
