//! Joins the pages of a PDF into a body with its notes.

use std::collections::BTreeMap;

use super::draft::{Draft, MarkedNote, SideText};
use super::footnotes::{self, EarlierNote, Footnote};
use super::running_heads;
use crate::read::document::unread::UnreadPart;
use crate::read::document::{DocumentError, DocumentPage, pdf_pages};

/// A line starts a paragraph if it is this many times further below the last than the page's lines usually are.
const PARAGRAPH_GAP: f32 = 1.3;

/// A footnote with its page, and the byte of the body at which its mark stood if that was found.
struct PageNote {
    footnote: Footnote,
    page: u32,
    mark: Option<usize>,
}

pub fn read(bytes: &[u8]) -> Result<Draft, DocumentError> {
    let mut draft = Draft::default();
    let mut pages = Vec::new();
    for read in pdf_pages::read(bytes)? {
        let page = Some(read.upright.number);
        draft.unread.extend(read.unread.into_iter().map(|reason| UnreadPart { page, reason }));
        draft.after.extend(read.side_texts.into_iter().map(|text| SideText { text, page }));
        pages.push(read.upright);
    }
    for head in running_heads::take(&mut pages) {
        let side = if head.is_at_top { &mut draft.before } else { &mut draft.after };
        side.push(SideText { text: head.text, page: Some(head.page) });
    }
    for note in add_pages(&mut draft, pages) {
        let text = SideText { text: joined(&note.footnote.lines), page: Some(note.page) };
        match note.mark {
            Some(mark) => draft.notes.push(MarkedNote { mark, note: text }),
            None => draft.after.push(text),
        }
    }
    Ok(draft)
}

/// Adds the body of each page, and returns the footnotes.
fn add_pages(draft: &mut Draft, pages: Vec<DocumentPage>) -> Vec<PageNote> {
    let body_size = body_size(&pages);
    let mut notes = Vec::<PageNote>::new();
    let mut earlier = EarlierNote::None;
    for mut page in pages {
        let foot = footnotes::take(&mut page, body_size, earlier);
        let has_foot = !foot.notes.is_empty() || !foot.carried_over.is_empty();
        if let Some(last) = notes.last_mut() {
            last.footnote.lines.extend(foot.carried_over);
        }
        let mut text = body_text(&page);
        start_line(&mut draft.body, &text);
        let page_start = draft.body.len();
        // A blank page may have started after a hyphen that is now gone.
        for (start, _) in draft.page_starts.iter_mut().rev().take_while(|(start, _)| *start > page_start) {
            *start = page_start;
        }
        // Marks come in the order of their notes, so each is sought after the last.
        let mut last_mark = 0;
        for footnote in foot.notes {
            let span = footnotes::find_mark(&text, &footnote.mark, last_mark);
            if let Some(span) = span.clone() {
                last_mark = span.start;
                text.replace_range(span, "");
            }
            notes.push(PageNote { footnote, page: page.number, mark: span.map(|span| page_start + span.start) });
        }
        draft.page_starts.push((page_start, page.number));
        draft.body += &text;
        earlier = match notes.last().and_then(|note| note.footnote.lines.last()) {
            Some(line) if has_foot && line.ends_with('.') => EarlierNote::Closed,
            Some(_) if has_foot => EarlierNote::Unfinished,
            _ => EarlierNote::None,
        };
    }
    // A mark may have stood after a hyphen that is gone.
    for mark in notes.iter_mut().filter_map(|note| note.mark.as_mut()) {
        *mark = draft.body.floor_char_boundary(*mark);
    }
    notes
}

/// The commonest size of type in the upper halves of the pages, to which footnotes seldom reach.
fn body_size(pages: &[DocumentPage]) -> f32 {
    let mut lengths_by_size = BTreeMap::<u32, [usize; 2]>::new();
    for page in pages {
        for line in &page.lines {
            let half = usize::from(line.baseline > page.height / 2.0);
            let tenths = (line.size * 10.0).round() as u32;
            lengths_by_size.entry(tenths).or_default()[half] += line.text().len();
        }
    }
    lengths_by_size.into_iter().max_by_key(|(_, lengths)| *lengths).map_or(0.0, |(tenths, _)| tenths as f32 / 10.0)
}

/// A page's lines, with a blank one between paragraphs.
fn body_text(page: &DocumentPage) -> String {
    let steps: Vec<f32> = page.lines.windows(2).map(|pair| pair[1].baseline - pair[0].baseline).collect();
    let mut steps_down: Vec<f32> = steps.iter().copied().filter(|&step| step > 1.0).collect();
    steps_down.sort_by(f32::total_cmp);
    let usual_step = steps_down.get(steps_down.len() / 3).copied().unwrap_or_default();
    let mut text = String::new();
    for (line, step) in page.lines.iter().zip([0.0].into_iter().chain(steps)) {
        let line = footnotes::text_with_marks(line);
        start_line(&mut text, &line);
        if step > PARAGRAPH_GAP * usual_step.max(1.0) && !line.starts_with(char::is_lowercase) {
            text.push('\n');
        }
        text += &line;
    }
    text
}

fn joined(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines {
        start_line(&mut text, line);
        text += line;
    }
    text.replace('\n', " ")
}

/// Ends the last line of `text`, or mends the word that a hyphen broke between it and the `next`.
fn start_line(text: &mut String, next: &str) {
    if let Some(before_hyphen) = text.strip_suffix(['-', '\u{ad}', '\u{2010}'])
        && before_hyphen.ends_with(char::is_lowercase)
        && next.starts_with(char::is_lowercase)
    {
        text.truncate(before_hyphen.len());
    } else if !text.is_empty() && !next.is_empty() {
        text.push('\n');
    }
}
