//! Where a text quotes: in quotation marks, or in a Markdown `>` block.

use std::ops::Range;

use crate::law::citation::Mention;
use crate::text::regex;

/// Fewer words in quotation marks are a term or a name.
const FEWEST_WORDS: usize = 4;
/// A mark that is not closed within this many bytes opens nothing.
const LONGEST_QUOTATION: usize = 20_000;

pub struct Quotation {
    /// With its marks.
    pub whole: Range<usize>,
    pub words: Range<usize>,
}

/// Spaces stand for the marks of blocks and emphasis, so that every offset is kept.
pub fn without_markdown(text: &str) -> String {
    regex!(r"(?m)^[ \t]*>[> \t]*|\*+").replace_all(text, |it: &regex::Captures| " ".repeat(it[0].len())).into_owned()
}

/// In the order of the text, as `mentions` are. `plain` is `markdown` without its marks.
pub fn quotations(markdown: &str, plain: &str, mentions: &[Mention]) -> Vec<Quotation> {
    let word_count = |span: &Range<usize>| plain[span.clone()].split_whitespace().count();
    let mut marked = in_marks(plain).into_iter().peekable();
    let mut found = Vec::<Quotation>::new();
    for block in regex!(r"(?m)^[ \t]*>.*(?:\n[ \t]*>.*)*").find_iter(markdown).map(|block| block.range()) {
        found.extend(std::iter::from_fn(|| marked.next_if(|it| it.whole.start < block.start)));
        let inner: Vec<_> = std::iter::from_fn(|| marked.next_if(|it| it.whole.start < block.end)).collect();
        let is_whole = found.last().is_none_or(|it| it.whole.end <= block.start)
            && inner.last().is_none_or(|it| it.whole.end <= block.end);
        let in_inner: usize = inner.iter().map(|it| word_count(&it.words)).sum();
        match block_words(markdown, plain, block, mentions).filter(|words| is_whole && word_count(words) > 3 * in_inner)
        {
            Some(words) => found.push(Quotation { whole: words.clone(), words }),
            None => found.extend(inner),
        }
    }
    found.into_iter().chain(marked).filter(|it| word_count(&it.words) >= FEWEST_WORDS).collect()
}

/// A block less the citation that heads or signs it; `None` if it is the writer's own remark.
fn block_words(markdown: &str, plain: &str, mut block: Range<usize>, mentions: &[Mention]) -> Option<Range<usize>> {
    if regex!(r"^[\W\p{M}]*\*\*[\p{L} ]{3,40}(?:[:!]\*\*|\*\*:)|^\W*(?i:uwaga|ważne)[:!]")
        .is_match(&markdown[block.clone()])
    {
        return None;
    }
    let within = &mentions[mentions.partition_point(|it| it.span.start < block.start)..];
    let within = &within[..within.partition_point(|it| it.span.end <= block.end)];
    // An `Art. 5.` that names no act is a label, and part of the words.
    let mut named = within.iter().filter(|it| !it.is_inferred && it.citation.act.id().is_some()).map(|it| &it.span);
    if let Some(head) = named.clone().next().filter(|it| !plain[block.start..it.start].contains(char::is_alphanumeric))
    {
        let heading = regex!(r"^[^\n]{0,100}(?:\*\*|:)\s*\n|^[\s*.:–—-]*").find(&markdown[head.end..block.end])?;
        block.start = head.end + heading.end();
        if plain[block.clone()].trim_start().starts_with(char::is_lowercase) {
            return None;
        }
    }
    let signs =
        |it: &&Range<usize>| it.start > block.start && !plain[it.end..block.end].contains(char::is_alphanumeric);
    if let Some(last) = named.next_back().filter(signs)
        && let Some(opening) = regex!(r"(?:[(–—]|\s-|\n)[^(–—\n]{0,40}$").find(&plain[block.start..last.start])
    {
        block.end = block.start + opening.start();
    }
    Some(block)
}

/// The outermost.
fn in_marks(text: &str) -> Vec<Quotation> {
    let marks = regex!(r#"[„“”"«»‚‘’]|,,|''|(?:^|\s)'|'(?:$|[\s.,;:)])"#);
    let (mut found, mut open) = (Vec::new(), Vec::<Range<usize>>::new());
    for mark in marks.find_iter(text) {
        let sign = mark.as_str().trim_start();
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
        let follows_space = before.is_none_or(|it| it.is_whitespace() || "([_:".contains(it));
        let opens = matches!(sign, "„" | ",," | "‚")
            || (follows_space && (open.is_empty() || after.is_some_and(char::is_alphanumeric)));
        if opens {
            open.push(span);
        } else if let Some(opening) = open.pop().filter(|_| open.is_empty()) {
            found.push(Quotation { whole: opening.start..span.end, words: opening.end..span.start });
        }
    }
    // What is still open was never closed, and must not hide the quotations after it.
    if let Some(from) = open.first().map(|unclosed| unclosed.end).filter(|_| open.len() < 8) {
        let shifted = |span: Range<usize>| span.start + from..span.end + from;
        found.extend(
            in_marks(&text[from..])
                .into_iter()
                .map(|it| Quotation { whole: shifted(it.whole), words: shifted(it.words) }),
        );
    }
    found
}
