//! Where a text quotes: in quotation marks, or in a Markdown `>` block. Places are in bytes.

use std::ops::Range;

use crate::law::citation::Mention;
use crate::text::regex;

/// Fewer words in quotation marks are a term or a name.
const FEWEST_WORDS: usize = 4;
/// A mark that is not closed within this many bytes opens nothing.
const LONGEST_QUOTATION: usize = 20_000;
/// A block is one quotation if it has over this many times the words that stand in marks within it.
const BLOCK_TO_MARKED_WORDS: usize = 3;
/// The text after each mark that is never closed is read again. From this many on, that would cost too much.
const TOO_MANY_UNCLOSED_MARKS: usize = 8;

#[derive(Clone)]
pub struct Quotation {
    /// The quotation with its marks.
    pub whole: Range<usize>,
    /// The quotation without them.
    pub words: Range<usize>,
}

impl Quotation {
    fn shifted_by(self, bytes: usize) -> Self {
        let shifted = |span: Range<usize>| span.start + bytes..span.end + bytes;
        Self { whole: shifted(self.whole), words: shifted(self.words) }
    }
}

/// The text with spaces for the marks of blocks and emphasis, so that every offset is kept.
pub fn without_markdown(text: &str) -> String {
    let marks = regex!(r"(?m)^[ \t]*>[> \t]*|\*+");
    marks.replace_all(text, |found: &regex::Captures| " ".repeat(found[0].len())).into_owned()
}

/// The quotations in the order of the text, as `mentions` are. `plain` is `markdown` without its marks.
pub fn quotations(markdown: &str, plain: &str, mentions: &[Mention]) -> Vec<Quotation> {
    let word_count = |span: &Range<usize>| plain[span.clone()].split_whitespace().count();
    let mut marked = outermost_in_marks(plain).into_iter().peekable();
    let mut found = Vec::<Quotation>::new();
    for block in regex!(r"(?m)^[ \t]*>.*(?:\n[ \t]*>.*)*").find_iter(markdown) {
        let block = block.range();
        while let Some(before_block) = marked.next_if(|quotation| quotation.whole.start < block.start) {
            found.push(before_block);
        }
        let mut within_block = Vec::new();
        while let Some(inner) = marked.next_if(|quotation| quotation.whole.start < block.end) {
            within_block.push(inner);
        }

        let cuts_a_quotation = found.last().is_some_and(|last| last.whole.end > block.start)
            || within_block.last().is_some_and(|last| last.whole.end > block.end);
        let marked_words: usize = within_block.iter().map(|inner| word_count(&inner.words)).sum();
        if !cuts_a_quotation
            && let Some(words) = block_words(markdown, plain, block, mentions)
            && word_count(&words) > BLOCK_TO_MARKED_WORDS * marked_words
        {
            found.push(Quotation { whole: words.clone(), words });
        } else {
            found.extend(within_block);
        }
    }
    found.extend(marked);
    found.retain(|quotation| word_count(&quotation.words) >= FEWEST_WORDS);
    found
}

/// A block less the citation that heads or signs it, or `None` if it is the writer's own remark.
fn block_words(markdown: &str, plain: &str, block: Range<usize>, mentions: &[Mention]) -> Option<Range<usize>> {
    // Such as `**Wniosek:**` or `Uwaga!`.
    let remark_label = regex!(r"^[\W\p{M}]*\*\*[\p{L} ]{3,40}(?:[:!]\*\*|\*\*:)|^\W*(?i:uwaga|ważne)[:!]");
    if remark_label.is_match(&markdown[block.clone()]) {
        return None;
    }
    let has_words = |span: Range<usize>| plain[span].contains(char::is_alphanumeric);
    let citations = citations_with_acts(&block, mentions);
    let mut words = block;

    if let Some(first) = citations.first()
        && !has_words(words.start..first.start)
    {
        let rest_of_heading = regex!(r"^[^\n]{0,100}(?:\*\*|:)\s*\n|^[\s*.:–—-]*");
        words.start = first.end + rest_of_heading.find(&markdown[first.end..words.end])?.end();
        // In `> Art. 5 k.c. zakazuje …` the citation is the subject of the writer's sentence.
        if plain[words.clone()].trim_start().starts_with(char::is_lowercase) {
            return None;
        }
    }
    if let Some(last) = citations.last()
        && last.start > words.start
        && !has_words(last.end..words.end)
        && let Some(signature) = regex!(r"(?:[(–—]|\s-|\n)[^(–—\n]{0,40}$").find(&plain[words.start..last.start])
    {
        words.end = words.start + signature.start();
    }
    Some(words)
}

/// Where a block cites a provision with its act. An `Art. 5.` that names no act is a label, and part of the words.
fn citations_with_acts(block: &Range<usize>, mentions: &[Mention]) -> Vec<Range<usize>> {
    let from_block = &mentions[mentions.partition_point(|mention| mention.span.start < block.start)..];
    let within = &from_block[..from_block.partition_point(|mention| mention.span.end <= block.end)];
    let named = within.iter().filter(|mention| !mention.is_inferred && mention.citation.act.id().is_some());
    named.map(|mention| mention.span.clone()).collect()
}

/// The quotations in marks, but for those that stand within another.
fn outermost_in_marks(text: &str) -> Vec<Quotation> {
    let mut found = Vec::new();
    let mut open_marks = Vec::<Range<usize>>::new();
    for matched in regex!(r#"[„“”"«»‚‘’]|,,|''|(?:^|\s)'|'(?:$|[\s.,;:)])"#).find_iter(text) {
        let mark = QuotationMark::of(matched, text);
        if mark.is_apostrophe() {
            continue;
        }
        if open_marks.first().is_some_and(|first| mark.span.start - first.start > LONGEST_QUOTATION) {
            open_marks.clear();
        }
        if mark.opens(!open_marks.is_empty()) {
            open_marks.push(mark.span);
        } else if let Some(opening) = open_marks.pop()
            && open_marks.is_empty()
        {
            found.push(Quotation { whole: opening.start..mark.span.end, words: opening.end..mark.span.start });
        }
    }
    // What is still open was never closed, and must not hide the quotations after it.
    if let Some(unclosed) = open_marks.first()
        && open_marks.len() < TOO_MANY_UNCLOSED_MARKS
    {
        let later = outermost_in_marks(&text[unclosed.end..]);
        found.extend(later.into_iter().map(|quotation| quotation.shifted_by(unclosed.end)));
    }
    found
}

/// A quotation mark with the characters on either side of it.
struct QuotationMark<'a> {
    sign: &'a str,
    span: Range<usize>,
    before: Option<char>,
    after: Option<char>,
}

impl<'a> QuotationMark<'a> {
    /// A single `'` is matched together with the space before it or the character after it, which are left out here.
    fn of(matched: regex::Match, text: &'a str) -> Self {
        let from_sign = matched.as_str().trim_start();
        let start = matched.end() - from_sign.len();
        let is_single = from_sign.starts_with('\'') && from_sign != "''";
        let end = if is_single { start + 1 } else { matched.end() };
        let before = text[..start].chars().next_back();
        let after = text[end..].chars().next();
        Self { sign: &text[start..end], span: start..end, before, after }
    }

    /// Whether it stands within a word, as in `d’Arc`.
    fn is_apostrophe(&self) -> bool {
        self.before.is_some_and(char::is_alphanumeric) && self.precedes_word() && self.sign != "„"
    }

    /// A low mark always opens. Any other may open or close, so its place decides.
    fn opens(&self, is_within_quotation: bool) -> bool {
        if matches!(self.sign, "„" | ",," | "‚") {
            return true;
        }
        let follows_space = self.before.is_none_or(|before| before.is_whitespace() || "([_:".contains(before));
        follows_space && (!is_within_quotation || self.precedes_word())
    }

    fn precedes_word(&self) -> bool {
        self.after.is_some_and(char::is_alphanumeric)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(markdown: &str) -> Vec<String> {
        let plain = without_markdown(markdown);
        quotations(markdown, &plain, &[]).into_iter().map(|found| plain[found.words].trim().to_owned()).collect()
    }

    #[test]
    fn a_term_and_an_inner_quotation_are_not_quotations() {
        assert_eq!(quoted("„Smok” to „gad zwany «raz dwa trzy cztery»”."), ["gad zwany «raz dwa trzy cztery»"]);
    }

    #[test]
    fn a_mark_that_is_never_closed_hides_nothing() {
        assert_eq!(quoted("„Otwarty, a dalej „raz dwa trzy cztery”."), ["raz dwa trzy cztery"]);
    }

    #[test]
    fn a_block_is_a_quotation_unless_it_is_a_remark() {
        assert_eq!(quoted("> Smoka trzyma się w pieczarze."), ["Smoka trzyma się w pieczarze."]);
        assert!(quoted("> **Wniosek:** smoka trzyma się w pieczarze.").is_empty());
    }
}
