//! Takes page numbers and running heads off the pages, lest they fall into a quotation that runs over two.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::read::document::{DocumentLine, DocumentPage};
use crate::text::regex;

/// The part of a page's height in which only its topmost or lowest line may be a running head.
const BETWEEN_MARGINS: Range<f32> = 0.1..0.9;
/// The part in which none may.
const MIDDLE: Range<f32> = 0.2..0.8;
/// A running head is on more than one page in this many.
const PAGES_PER_RUNNING_HEAD: usize = 3;

/// The first copy of a line that is repeated from page to page.
pub struct RunningHead {
    pub text: String,
    pub page: u32,
    pub is_at_top: bool,
}

/// One of the lines that stand at one height and differ only in their numbers.
struct MarginLine {
    page_index: usize,
    line_index: usize,
    numbers: Vec<i64>,
}

impl MarginLine {
    fn may_number_its_page(&self) -> bool {
        self.numbers.first().is_some_and(|&number| number <= self.page_index as i64 + 1)
    }

    /// Whether the lines are the same but for a number that counts the pages.
    fn repeats(&self, other: &Self) -> bool {
        let pages_apart = self.page_index as i64 - other.page_index as i64;
        let steps = self.numbers.iter().zip(&other.numbers).map(|(own, theirs)| own - theirs);
        let changes: Vec<i64> = steps.filter(|&step| step != 0).collect();
        changes.is_empty() || changes == [pages_apart]
    }
}

/// Removes them from `pages`, and returns each running head once, as it may cite something.
pub fn take(pages: &mut [DocumentPage]) -> Vec<RunningHead> {
    let most_chance_repeats = (pages.len() / PAGES_PER_RUNNING_HEAD).max(1);
    let mut heads = Vec::new();
    let mut taken = HashSet::new();
    for ((_, shape), copies) in margin_lines_by_shape(pages) {
        let is_page_number = regex!(r"(?i)^\W*(?:(?:strona|str|s)\W+)?0(?:\W+(?:z )?0)?\W*$").is_match(&shape);
        for run in copies.chunk_by(MarginLine::repeats) {
            let is_repeated = run.len() > 1 && (is_page_number || copies.len() > most_chance_repeats);
            if !(is_repeated || (is_page_number && run[0].may_number_its_page())) {
                continue;
            }
            taken.extend(run.iter().map(|copy| (copy.page_index, copy.line_index)));
            if !is_page_number {
                let page = &pages[run[0].page_index];
                let line = &page.lines[run[0].line_index];
                let is_at_top = line.baseline < page.height / 2.0;
                heads.push(RunningHead { text: line.text(), page: page.number, is_at_top });
            }
        }
    }
    for (page_index, page) in pages.iter_mut().enumerate() {
        let lines = std::mem::take(&mut page.lines).into_iter().enumerate();
        let kept = lines.filter(|(line_index, _)| !taken.contains(&(page_index, *line_index)));
        page.lines = kept.map(|(_, line)| line).collect();
    }
    heads
}

/// The lines in the margins, by their baseline and their text without its numbers.
fn margin_lines_by_shape(pages: &[DocumentPage]) -> BTreeMap<(i32, String), Vec<MarginLine>> {
    let mut by_shape = BTreeMap::<_, Vec<MarginLine>>::new();
    for (page_index, page) in pages.iter().enumerate() {
        for (line_index, line) in possible_heads(page) {
            let mut numbers = Vec::new();
            let text = line.text();
            // The number of an article or a paragraph is never a page's.
            let number = regex!(r"((?i:art|§)\W*)?[0-9]{1,9}");
            let shape = number.replace_all(&text, |found: &regex::Captures| match found[0].parse() {
                Ok(number) => {
                    numbers.push(number);
                    "0".to_owned()
                }
                Err(_) => found[0].to_owned(),
            });
            let copies = by_shape.entry((line.baseline as i32, shape.into_owned())).or_default();
            copies.push(MarginLine { page_index, line_index, numbers });
        }
    }
    by_shape
}

/// The lines with their indexes. One that starts with a raised mark is a footnote.
fn possible_heads(page: &DocumentPage) -> impl Iterator<Item = (usize, &DocumentLine)> {
    let baselines = || page.lines.iter().map(|line| line.baseline);
    let outermost = [baselines().reduce(f32::min), baselines().reduce(f32::max)];
    page.lines.iter().enumerate().filter(move |(_, line)| {
        let body = if outermost.contains(&Some(line.baseline)) { MIDDLE } else { BETWEEN_MARGINS };
        !body.contains(&(line.baseline / page.height)) && !line.spans[0].raised
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left of two pages that have one line each at the foot, and the heads that were taken.
    fn left_and_taken(feet: [&str; 2]) -> (usize, Vec<String>) {
        let mut pages = feet.map(|text| {
            let mut line = DocumentLine { baseline: 780.0, ..DocumentLine::default() };
            line.push(text, false);
            DocumentPage { number: 1, height: 800.0, lines: vec![line] }
        });
        let heads = take(&mut pages).into_iter().map(|head| head.text).collect();
        (pages.iter().map(|page| page.lines.len()).sum(), heads)
    }

    #[test]
    fn only_a_number_that_counts_the_pages_may_differ() {
        assert_eq!(left_and_taken(["Opinia, 4 z 9", "Opinia, 5 z 9"]), (0, vec!["Opinia, 4 z 9".to_owned()]));
        assert_eq!(left_and_taken(["Koniec.", "Strona 2 z 2"]), (1, vec![]));
        assert_eq!(left_and_taken(["- 1 -", "- 2 -"]), (0, vec![]));
        assert_eq!(left_and_taken(["415", "1.03.1993 – 7.04.1993"]), (2, vec![]));
        assert_eq!(left_and_taken(["1 II CSK 5/10", "2 II CSK 7/10"]), (2, vec![]));
        assert_eq!(left_and_taken(["Zob. art. 1", "Zob. art. 2"]), (2, vec![]));
    }
}
