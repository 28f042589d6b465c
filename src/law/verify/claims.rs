//! What a text says in the name of each citation. Places are in bytes.
//!
//! In `Termin wynosi 14 dni (art. 1), a opłata 30 zł (art. 2)`, each citation has the words before it.
//! In `Zgodnie z art. 1 termin wynosi 14 dni`, it has the words around it.

use std::ops::Range;

use super::prepared::PreparedText;
use crate::text::plain::PlainText;
use crate::text::regex;
use crate::text::spans::sentences;

/// What stands in a claim's words where its citations stood.
pub const CITED: &str = "¤";
/// A claim reaches no farther than this on either side of its citations.
const REACH_BYTES: usize = 700;
/// A sentence with more citations than this is a list of them, and claims nothing of any one.
const MOST_CITATIONS_IN_SENTENCE: usize = 12;
/// A lead-in such as `Zgodnie zaś z treścią przepisu` has at most this many words.
const LONGEST_LEAD_IN: usize = 5;

/// The words that a list of citations is put forward for.
pub struct Claim {
    /// The indexes of those citations among the text's mentions.
    pub mentions: Range<usize>,
    /// The sentence's other citations that the words may be about.
    pub rivals: Vec<usize>,
    /// They have no markup.
    pub words: String,
    pub span: Range<usize>,
    /// Whether the text gives the words as what the provision says, and does not merely mention it.
    pub is_stated: bool,
}

/// Citations that stand together, as `art. 1 i 2 w zw. z art. 3` do.
struct CitationList {
    mentions: Range<usize>,
    span: Range<usize>,
    /// Whether it stands after its claim as the source, in brackets or after a dash.
    is_source: bool,
}

/// The claims of a text, in order.
pub fn claims(text: &PreparedText) -> impl Iterator<Item = Claim> {
    statements(text).into_iter().flat_map(move |sentence| {
        let mentions = text.mentions_within(&sentence);
        if mentions.len() > MOST_CITATIONS_IN_SENTENCE {
            return Vec::new();
        }
        let sentence = CitingSentence { text: &text.joined, lists: lists(text, &sentence, mentions), span: sentence };
        (0..sentence.lists.len()).map(|list| sentence.claim(list)).collect()
    })
}

/// The sentences and the items of lists. One that only gives a source is joined to the one before it.
fn statements(text: &PreparedText) -> Vec<Range<usize>> {
    let items = regex!(r"\n[ \t]*(?:[-*•–#|]|[0-9]{1,2}[.)]\s)").find_iter(text.written()).map(|item| item.start());
    let mut ends: Vec<usize> = sentences(&text.joined).into_iter().map(|sentence| sentence.end).chain(items).collect();
    ends.extend(text.joined.match_indices('\n').map(|(at, _)| at));
    let new_lines = regex!(r"[,;][ \t]*\r?\n[ \t]*\p{Lu}\p{Ll}").find_iter(text.written());
    ends.extend(new_lines.map(|line| line.start() + 1));
    ends.sort_unstable();

    let mut found = Vec::<Range<usize>>::new();
    let mut start = 0;
    for end in ends {
        let last_before = text.mentions_within(&(0..end)).last().map(|last| &text.mentions[last].span);
        let cuts_citation = last_before.is_some_and(|last| last.end > end);
        if cuts_citation || text.joined[start..end].trim().is_empty() {
            continue;
        }
        let mentions = text.mentions_within(&(start..end));
        let is_source = !mentions.is_empty()
            && last_before.is_some_and(|last| !text.joined[last.end..end].contains(char::is_alphanumeric))
            && regex!(r"(?i)^\W*(?:podstawa(?: prawna)?|źródło|tak stanowi|wynika to z|stanowi o tym)\W*$")
                .is_match(&text.joined[start..text.mentions[mentions.start].span.start]);
        let goes_on = |last: &Range<usize>| {
            let cited = text.mentions_within(last);
            if cited.is_empty() { is_source } else { mentions.is_empty() && is_unfinished(text, last, cited) }
        };
        match found.last_mut() {
            Some(last) if goes_on(last) => last.end = end,
            _ => found.push(start..end),
        }
        start = end;
    }
    found
}

/// Whether a statement opens a list, or is only the like of `Zgodnie z art. 1 k.c.`, whose dot ends no sentence.
fn is_unfinished(text: &PreparedText, statement: &Range<usize>, mentions: Range<usize>) -> bool {
    let before = &text.joined[statement.start..text.mentions[mentions.start].span.start];
    let after = text.joined.get(text.mentions[mentions.end - 1].span.end..statement.end).unwrap_or_default();
    if after.len() > REACH_BYTES {
        return false;
    }
    let opens_list = after.contains(':') && after.trim_end().ends_with([':', ',', ';']);
    let only_leads_in = before.split_whitespace().nth(LONGEST_LEAD_IN).is_none()
        && regex!(r"(?i)\b(?:zgodnie|stosownie|myśl|według)\b").is_match(before)
        && !after.contains(char::is_alphanumeric);
    (opens_list && states_provision(before, after)) || only_leads_in
}

fn lists(text: &PreparedText, sentence: &Range<usize>, mentions: Range<usize>) -> Vec<CitationList> {
    let joining = regex!(r"^[\s,;]*(?:i|oraz|lub|a także|w\s+zw(?:\.|iązku)?\s*z)?\s*$");
    let opens_source = regex!(
        r"(?xi) (?: [(\[/] \s* (?:(?:zob|por|vide|tak|patrz|arg|ex|z|też|także|np|zgodnie)\b[.:\s]*)* | \s[–—-]\s*
          | (?:podstawa(?:\ prawna)? | źródło | tak\ stanowi | wynika\ to\ z | stanowi\ o\ tym | ,\s*(?:zob|por|vide)\b) \W* ) $"
    );
    let mut lists = Vec::<CitationList>::new();
    for index in mentions {
        let span = &text.mentions[index].span;
        let from = lists.last().map_or(sentence.start, |last| last.span.end);
        let gap = text.joined.get(from..span.start).unwrap_or_default();
        match lists.last_mut() {
            Some(last) if joining.is_match(gap) => {
                last.mentions.end = index + 1;
                last.span.end = last.span.end.max(span.end);
            }
            _ => {
                let is_source =
                    opens_source.find(gap).is_some_and(|it| gap[..it.start()].contains(char::is_alphabetic));
                lists.push(CitationList { mentions: index..index + 1, span: span.clone(), is_source });
            }
        }
    }
    lists
}

struct CitingSentence<'a> {
    text: &'a str,
    span: Range<usize>,
    lists: Vec<CitationList>,
}

impl CitingSentence<'_> {
    fn claim(&self, position: usize) -> Claim {
        let list = &self.lists[position];
        let start = position.checked_sub(1).map_or(self.span.start, |previous| self.border_after(previous));
        let start = self.text.ceil_char_boundary(start.max(list.span.start.saturating_sub(REACH_BYTES)));
        let end = self.text.floor_char_boundary(self.border_after(position).min(list.span.end + REACH_BYTES));
        let before = &self.text[start..list.span.start];
        let after = self.text.get(list.span.end..end).unwrap_or_default();

        let rivals = self.lists.iter().enumerate().filter(|&(other, rival)| {
            let has_own_words = list.is_source && rival.is_source;
            other != position && !has_own_words
        });
        Claim {
            mentions: list.mentions.clone(),
            rivals: rivals.flat_map(|(_, rival)| rival.mentions.clone()).collect(),
            words: PlainText::of(&format!("{before}{CITED}{after}")).text,
            span: start..end.max(list.span.end),
            is_stated: list.is_source || states_provision(before, after),
        }
    }

    /// Where the words of a list end, and those of the next one start.
    fn border_after(&self, position: usize) -> usize {
        let list = &self.lists[position];
        let next = self.lists.get(position + 1);
        let limit = next.map_or(self.span.end, |next| next.span.start).max(list.span.end);
        let gap = &self.text[list.span.end..limit];
        let breaks_off = regex!(r"^\s*[)\]/]?\s*(?:[,;]|(?:a|i|oraz|zaś)\s)").is_match(gap);
        if list.is_source && (breaks_off || next.is_some()) {
            return list.span.end;
        }
        if next.is_none() {
            return limit;
        }
        let last = |pattern: &regex::Regex| pattern.find_iter(gap).last().map(|found| list.span.end + found.start());
        let new_clause = last(regex!(r";|,\s*(?:a|zaś|natomiast|przy czym|z kolei)\s"));
        new_clause.unwrap_or(limit)
    }
}

/// Whether the words around a citation say that they give its content, as `zgodnie z` and `stanowi, że` do.
fn states_provision(before: &str, after: &str) -> bool {
    let leads_in = regex!(
        r"(?xi) \b(?: (?:zgodnie|stosownie)(?:\s+\p{L}+)?\s+(?:z|do) | w\s+myśl | po\s+myśli | według | wedle | w\s+świetle | wynika\s+(?:to\s+)?z
          | stanowi | przewiduje | głosi | mówi | wskazuje )
          (?:\s+(?: bowiem | natomiast | zaś | jednak | tym | to | treści\p{L}* | brzmieni\p{L}+ | dyspozycj\p{L}+ | przepis\p{L}* ))* \s*$"
    );
    let goes_on = regex!(
        r"(?xi) ^[\s,)]* (?: [:–—] | (?:\p{L}+,?\s+){0,2}? (?: stanowi | przewiduj | wynika | wskazuje | mówi | głosi | określa | nakazuje
          | zgodnie\s+z\s+którym | w\s+myśl\s+którego | według\s+którego | stosownie\s+do\s+którego ) )"
    );
    leads_in.is_match(before) || goes_on.is_match(after)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::registry;
    use crate::law::statutes::Statutes;
    use crate::law::verify::Corpus;
    use crate::law::verify::limits::VerifierLimits;

    fn claimed(text: &str) -> Vec<String> {
        let law = Corpus::new(registry(), Statutes::new(Vec::new()));
        let text = PreparedText::of(text, &law, VerifierLimits::OF_REPLY).unwrap();
        claims(&text).map(|claim| claim.words.trim().to_owned()).collect()
    }

    #[test]
    fn each_citation_has_its_own_part_of_a_sentence() {
        let sourced = "Smok śpi (art. 1 k.c.), a gryf lata (art. 2 i 3 k.c.).";
        assert_eq!(claimed(sourced), ["Smok śpi (¤", "), a gryf lata (¤)."]);
        let led = "Według art. 1 k.c. smok śpi, a według art. 2 k.c. gryf lata. Koniec.";
        assert_eq!(claimed(led), ["Według ¤ smok śpi", ", a według ¤ gryf lata."]);
    }

    #[test]
    fn a_source_by_itself_belongs_to_the_sentence_before_it() {
        assert_eq!(claimed("Gryf lata. Smok śpi.\nPodstawa: art. 1 k.c."), ["Smok śpi. Podstawa: ¤"]);
        assert_eq!(claimed("- smok śpi\n- art. 1 k.c.: gryf lata"), ["- ¤: gryf lata"]);
    }
}
