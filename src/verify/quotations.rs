//! The quotations in a text, and which citations each may belong to.

use std::ops::Range;

use crate::law::citation::Mention;
use crate::text::regex;

/// Fewer words in quotation marks are a term or a name.
const FEWEST_WORDS: usize = 4;
/// A mark that is not closed within this many bytes opens nothing.
const LONGEST_QUOTATION: usize = 20_000;
/// Between a citation and its quotation, in bytes.
const LONGEST_GAP: usize = 300;

/// A quotation, and the citations that it is put forward as the words of.
pub struct Attribution {
    /// Without its marks.
    pub words: Range<usize>,
    /// Their indexes.
    pub mentions: Vec<usize>,
    /// False where the text does not say whose words they are: they may be a court's or a party's.
    pub is_stated: bool,
}

/// The outermost quotations, each with its marks and without them.
fn spans(text: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let marks = regex!(r#"[„“”"«»‚‘’]|,,|''|(?:^|\s)'|'(?:$|[\s.,;:)])|(?m:^[ \t]*>.*(?:\n[ \t]*>.*)*)"#);
    let (mut found, mut open) = (Vec::new(), Vec::<Range<usize>>::new());
    for mark in marks.find_iter(text) {
        let sign = mark.as_str().trim_start();
        if sign.starts_with('>') {
            found.extend(open.is_empty().then(|| (mark.range(), mark.range())));
            continue;
        }
        let start = mark.end() - sign.len();
        let span = start..if sign.starts_with('\'') && sign != "''" { start + 1 } else { mark.end() };
        let (before, after) = (text[..span.start].chars().next_back(), text[span.end..].chars().next());
        if before.is_some_and(char::is_alphanumeric) && after.is_some_and(char::is_alphanumeric) && sign != "„" {
            continue;
        }
        if open.first().is_some_and(|first| span.start - first.start > LONGEST_QUOTATION) {
            open.clear();
        }
        // Any mark may open or close, so its place decides.
        let follows_space = before.is_none_or(|it| it.is_whitespace() || "([*_:".contains(it));
        let opens = matches!(sign, "„" | ",," | "‚")
            || (follows_space && (open.is_empty() || after.is_some_and(char::is_alphanumeric)));
        if opens {
            open.push(span);
        } else if let Some(opening) = open.pop().filter(|_| open.is_empty()) {
            found.push((opening.start..span.end, opening.end..span.start));
        }
    }
    // What is still open was never closed, and must not hide the quotations after it.
    if let Some(from) = open.first().map(|unclosed| unclosed.end).filter(|_| open.len() < 8) {
        let shifted = |span: Range<usize>| span.start + from..span.end + from;
        found.extend(spans(&text[from..]).into_iter().map(|(whole, words)| (shifted(whole), shifted(words))));
    }
    found
}

/// `mentions` are in the order of the text.
pub fn attributions(text: &str, mentions: &[Mention]) -> Vec<Attribution> {
    let quoted: Vec<_> = spans(text)
        .into_iter()
        .filter(|(_, words)| text[words.clone()].split_whitespace().count() >= FEWEST_WORDS)
        .collect();
    let gap = |from: usize, to: usize| text.get(from..to).filter(|gap| gap.len() <= LONGEST_GAP);
    let are_listed = |at: usize| {
        let joining = regex!(r"^[\s,;]*(?:i|oraz|lub|a także|w zw(?:\.|iązku) z)?\s*$");
        mentions[at].span.end > mentions[at + 1].span.start
            || gap(mentions[at].span.end, mentions[at + 1].span.start).is_some_and(|it| joining.is_match(it))
    };
    let (mut found, mut previous) = (Vec::<Attribution>::new(), None::<Range<usize>>);
    for (whole, words) in quoted {
        let last_before = mentions.partition_point(|it| it.span.end <= whole.start).checked_sub(1);
        let last_before =
            last_before.filter(|&at| previous.as_ref().is_none_or(|it| it.end <= mentions[at].span.start));
        let lead = last_before.and_then(|at| gap(mentions[at].span.end, whole.start));
        let mut before: Vec<usize> = last_before.filter(|_| lead.is_some()).into_iter().collect();
        while let Some(at) = before.last().and_then(|first| first.checked_sub(1)).filter(|&at| are_listed(at)) {
            before.push(at);
        }
        // A citation in brackets after the last quotation is that one's.
        if found.last().is_some_and(|last| last.mentions.iter().any(|at| before.contains(at)))
            && !lead.is_some_and(has_cue)
        {
            before.clear();
        }

        let first_after = mentions.partition_point(|it| it.span.start < whole.end);
        let trail = mentions.get(first_after).and_then(|it| gap(whole.end, it.span.start));
        let source = regex!(
            r"(?i)^[\s.,*_]*(?:[(\[–—-]\s*(?:tak:?\s*)?|[(–—-]?\s*(?:jak |tak )?(?:stanowi|głosi|brzmi|mówi)\s*)$"
        );
        let see = regex!(r"(?i)^[\s.,*_]*[(\[]\s*(?:zob|por|vide)[.:]*\s*$");
        let points_back =
            trail.is_some_and(|trail| source.is_match(trail) || (before.is_empty() && see.is_match(trail)));
        let mut after: Vec<usize> = points_back.then_some(first_after).into_iter().collect();
        while let Some(at) = after.last().copied().filter(|&at| at + 1 < mentions.len() && are_listed(at)) {
            after.push(at + 1);
        }

        let between = previous.as_ref().and_then(|it| gap(it.end, whole.start));
        let goes_on = between.is_some_and(|it| {
            regex!(r"^[\s,;]*(?:i|oraz|a|a także|a dalej|a ponadto|zaś)?[\s,:]*(?:że\s*)?$").is_match(it)
        });
        let last =
            found.last().filter(|last| goes_on && previous.as_ref().is_some_and(|it| it.contains(&last.words.start)));
        let (mentions, is_stated) = match last {
            Some(last) if after.is_empty() => (last.mentions.clone(), last.is_stated),
            _ => ([&after[..], &before].concat(), !after.is_empty() || lead.is_some_and(states)),
        };
        found.extend((!mentions.is_empty()).then_some(Attribution { words, mentions, is_stated }));
        previous = Some(whole);
    }
    found
}

fn has_cue(lead: &str) -> bool {
    regex!(r"(?i)\b(?:stanowi|brzmi|przewid|głosi|mówi|wskazuj|wynika|czytamy|treś[ćc]|któr(?:ym|ego)\W*$)")
        .is_match(lead)
}

/// Whether the words between a citation and a quotation give it as the provision's own.
fn states(lead: &str) -> bool {
    let lead = regex!(r"\([^)]*\)").replace_all(lead, "");
    let other_speaker = regex!(
        r"(?i)\b(?:sąd|trybuna|SN\b|wyrok|uchwa[lł]|powod|powód|pozwan|skarżąc|świad[ek]|umow|pi[sś]m|doktryn|komentarz|twierdz|zezna)"
    );
    !lead.contains(char::is_alphanumeric) || (has_cue(&lead) && !other_speaker.is_match(&lead))
}
