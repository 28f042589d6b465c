//! Joins the lines of EUR-Lex's PDFs into paragraphs, which a wider gap parts.

use super::paragraph::{EuDocument, EuParagraph, without_marks};
use crate::law::labels::ends_in_marker;
use crate::read::document::{DocumentLine, DocumentPage};
use crate::read::statute::column::TextColumn;
use crate::read::statute::marks::plain_dash;
use crate::text::hyphens::{Hyphens, LineJoiner};
use crate::text::regex;

/// The share of a page's height, at the top and at the bottom, that running heads stand in.
const RUNNING_BAND: f32 = 0.12;
/// The baselines within a paragraph are closer than this, in multiples of the type size.
const LINE_SPACING_EMS: f32 = 1.45;

pub fn is_act(pages: &[DocumentPage]) -> bool {
    pages.first().is_some_and(|page| !running_head(page).is_empty())
}

pub fn read(pages: &[DocumentPage]) -> EuDocument {
    let column = TextColumn::of(pages);
    let joiner = LineJoiner::new(std::iter::empty(), Hyphens::Break);
    let mut paragraphs: Vec<EuParagraph> = Vec::new();
    let mut above: Option<&DocumentLine> = None;
    for page in pages {
        for line in text_lines(page, column) {
            let text: String = line.text().chars().map(plain_dash).collect();
            match (paragraphs.last_mut(), above) {
                (Some(paragraph), Some(above)) if goes_on(above, line, column) => {
                    joiner.join(&mut paragraph.text, &text)
                }
                _ => paragraphs.push(EuParagraph {
                    text,
                    page: page.number,
                    indent: line.left / column.size,
                    words_indent: line.second_word / column.size,
                }),
            }
            above = Some(line);
        }
    }
    for paragraph in &mut paragraphs {
        paragraph.text = without_marks(&paragraph.text);
    }
    let head_lines = pages.first().map(running_head).unwrap_or_default();
    let head_texts: Vec<String> = head_lines.into_iter().map(DocumentLine::text).collect();
    EuDocument { running_head: head_texts.join(" "), paragraphs }
}

/// The pieces of the line that names the Official Journal or a consolidated text's number.
fn running_head(page: &DocumentPage) -> Vec<&DocumentLine> {
    let name = regex!(r"^[0-9]{4,5}[A-Z]\S* [—–] PL [—–] |Dziennik Urzędowy Unii Europejskiej|^Dziennik Urzędowy$");
    let at_top = || page.lines.iter().filter(|line| line.baseline < RUNNING_BAND * page.height);
    // Since October 2023 the Journal's later pages have only `Dz.U. L z 1.2.2024` at the top.
    let is_name = |text: &str| name.is_match(text) || (page.number > 1 && text.contains("Dz.U. L z "));
    let Some(head) = at_top().find(|line| is_name(&line.text())) else { return Vec::new() };
    // A first page of that time has a masthead, with the day below the name.
    let has_masthead = head.text() == "Dziennik Urzędowy";
    at_top().filter(|line| has_masthead || line.baseline < head.baseline + head.size).collect()
}

/// A page's lines without its running head and foot, its footnotes and the marks of amendments in its margin.
fn text_lines(page: &DocumentPage, column: TextColumn) -> Vec<&DocumentLine> {
    let head_end = running_head(page).iter().map(|line| line.baseline).fold(0.0, f32::max);
    let starts_foot = |line: &&DocumentLine| {
        let is_footnote = column.is_small_type(line) && regex!(r"^\( ?\^[0-9]+ ?\) ").is_match(&line.text());
        let is_at_foot = line.baseline > (1.0 - RUNNING_BAND) * page.height;
        is_footnote || (is_at_foot && line.text().contains("ELI: http"))
    };
    let foot_tops = page.lines.iter().filter(starts_foot).map(|line| line.baseline - line.size / 2.0);
    let foot_start = foot_tops.fold(f32::MAX, f32::min);
    let between = page.lines.iter().filter(|line| head_end < line.baseline && line.baseline < foot_start);
    between.filter(|line| !without_marks(&line.text()).is_empty()).collect()
}

/// Whether a line is in the paragraph of the one above it. Over the end of a page or column, no gap can tell.
fn goes_on(above: &DocumentLine, line: &DocumentLine, column: TextColumn) -> bool {
    let gap = line.baseline - above.baseline;
    if gap > -column.size {
        return gap < LINE_SPACING_EMS * column.size;
    }
    let words_above = above.text();
    let ends_clause = regex!(r"(?:[.:;]|[;,] (?:lub|albo|oraz|i))$").is_match(&words_above);
    let is_next_item = words_above.ends_with(',') && regex!(r"^\w{1,2}\) ").is_match(&line.text());
    let has_ended = (ends_clause && !ends_in_marker(&words_above)) || is_next_item || column.is_short(above.right);
    !has_ended
}
