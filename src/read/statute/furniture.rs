//! Parts each page into the act's text and its furniture: header, date, margin notes and footnotes.

use super::body::{BodyLine, FootnoteMark, Footnotes, MarginNote, StatuteBody};
use super::column::{TextColumn, starts_like_article};
use super::marks::SOFT_HYPHEN;
use super::{field_errors, headings, marks};
use crate::law::date::parse_date;
use crate::law::print::PrintLayout;
use crate::read::document::{DocumentLine, DocumentPage};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// The share of a page's height, at the top and at the bottom, that running heads stand in.
const RUNNING_BAND: f32 = 0.12;
/// The date at the foot of a page is in figures, as in `2024-09-28`.
const LONGEST_FOOT_DATE_BYTES: usize = 10;
/// The lines of one margin note are closer than this, in multiples of their type size.
const NOTE_LINE_SPACING_EMS: f32 = 1.8;
/// A footnote's further lines start at least this far in, in multiples of the text's type size.
const FOOTNOTE_INDENT_EMS: f32 = 0.5;
/// The rule above the footnotes keeps them further than this below the text.
const FOOTNOTE_GAP_EMS: f32 = 2.4;

pub fn body_of(pages: &[DocumentPage], layout: PrintLayout, problems: &mut Vec<Problem>) -> StatuteBody {
    let column = TextColumn::of(pages);
    let body = StatuteBody {
        lines: Vec::new(),
        column,
        footnotes: Footnotes::new(),
        margin_notes: Vec::new(),
        foot_date: None,
    };
    let mut reader = BodyReader { body, open_footnote: None };
    for page in pages {
        let mut lines: Vec<&DocumentLine> = page.lines.iter().collect();
        lines.retain(|line| !is_header(page, line) && !reader.take_foot_date(page, line));
        if layout == PrintLayout::Unified {
            let in_margin = lines.extract_if(.., |line| line.left > column.right && column.is_small_type(line));
            reader.add_margin_notes(page.number, in_margin);
        }
        // Pages after the last article are often annexes set as pictures.
        if lines.is_empty() && pages[page.number as usize..].iter().any(has_article) {
            problems.push(Problem::error(Code::NoTextLayer, "the page has no text layer").on_page(page.number));
        }
        let new_footnotes = reader.take_footnotes(&mut lines);
        let first_line = reader.body.lines.len();
        for line in lines {
            reader.add_line(page.number, line);
        }
        for number in &new_footnotes {
            marks::take_unraised_mark(&mut reader.body.lines[first_line..], number);
        }
    }
    field_errors::remove(&mut reader.body.lines);
    reader.body
}

fn has_article(page: &DocumentPage) -> bool {
    page.lines.iter().any(starts_like_article)
}

fn is_header(page: &DocumentPage, line: &DocumentLine) -> bool {
    line.baseline < RUNNING_BAND * page.height
        && regex!(r"^(?:©\s*Kancelaria Sejmu|s\. ?\d+/\d+$|Dziennik Ustaw\b|– ?\d+ ?–|Poz\. \d+$)")
            .is_match(&line.text())
}

struct BodyReader {
    body: StatuteBody,
    /// The number of the footnote that the previous page ended in.
    open_footnote: Option<String>,
}

impl BodyReader {
    /// Whether the line is the date at the foot of its page. The first such date is kept as the body's.
    fn take_foot_date(&mut self, page: &DocumentPage, line: &DocumentLine) -> bool {
        let is_at_top = line.baseline < RUNNING_BAND * page.height;
        let is_at_foot = line.baseline > (1.0 - RUNNING_BAND) * page.height;
        if is_at_top || !is_at_foot {
            return false;
        }
        let text = line.text();
        if text.len() > LONGEST_FOOT_DATE_BYTES {
            return false;
        }
        let Ok(date) = parse_date(&text) else { return false };
        self.body.foot_date.get_or_insert(date);
        true
    }

    /// Groups the lines in one page's margin into notes.
    fn add_margin_notes<'a>(&mut self, page: u32, lines: impl Iterator<Item = &'a DocumentLine>) {
        let mut above: Option<&DocumentLine> = None;
        for line in lines {
            let text = line.text();
            let spacing = 0.0..NOTE_LINE_SPACING_EMS * line.size;
            let is_adjacent = above.is_some_and(|above| spacing.contains(&(line.baseline - above.baseline)));
            let starts_like_note = regex!(r"^(?:Nowe|Dodan|Zmian|Przepis|Ozn|Uchyl)").is_match(&text);
            match self.body.margin_notes.last_mut() {
                Some(note) if is_adjacent && !(starts_like_note && note.text.ends_with('.')) => {
                    append_to_note(&mut note.text, &text);
                }
                _ => self.body.margin_notes.push(MarginNote { text, page, top: line.baseline }),
            }
            above = Some(line);
        }
    }

    /// Moves the small type at the foot of a page into the footnotes, and gives the numbers of those that start there.
    fn take_footnotes(&mut self, lines: &mut Vec<&DocumentLine>) -> Vec<String> {
        let column = self.body.column;
        let footnotes = &mut self.body.footnotes;
        let text_lines = lines.iter().filter(|line| !column.is_small_type(line));
        let text_end = text_lines.map(|line| line.baseline).fold(0.0, f32::max);
        let ends_in_lead_in = lines.iter().any(|line| line.baseline == text_end && line.text().ends_with(':'));
        let carried_over = self.open_footnote.take();
        let mut current: Option<String> = None;
        let mut new_numbers = Vec::new();
        lines.retain(|line| {
            if !column.is_small_type(line) || line.baseline <= text_end {
                return true;
            }
            let text = line.text();
            let is_indented = line.left > column.left + FOOTNOTE_INDENT_EMS * column.size;
            let number_and_words = regex!(r"^\^?(\d{1,3}|[IVX]{1,4})\)?(?:,? ?\^?[IVX]{1,4}\))?(?: |$)(.*)");
            if let Some(found) = number_and_words.captures(&text)
                && (line.spans[0].raised || (!is_indented && found[0].contains(')')))
            {
                let number = &found[1];
                footnotes.insert(number.to_owned(), found[2].to_owned());
                new_numbers.push(number.to_owned());
                current = Some(number.to_owned());
                return false;
            }
            // Headings and their notes are sometimes set small too.
            if current.is_none()
                && !headings::is_heading(&text)
                && !headings::is_annex(&text)
                && let Some(number) = &carried_over
            {
                // A table in small type follows its lead-in closely, where a footnote stands below a rule.
                let is_below_rule = line.baseline - text_end > FOOTNOTE_GAP_EMS * column.size && !ends_in_lead_in;
                let is_unfinished = !footnotes[number].ends_with('.');
                if is_unfinished || (is_indented && is_below_rule) {
                    current = Some(number.clone());
                }
            }
            let Some(footnote) = current.as_ref().and_then(|number| footnotes.get_mut(number)) else { return true };
            append_to_note(footnote, &text);
            false
        });
        self.open_footnote = current;
        new_numbers
    }

    fn add_line(&mut self, page: u32, line: &DocumentLine) {
        let (text, marks) = marks::text_and_marks(line, self.body.column.size, &self.body.footnotes);
        // Marks on a line of their own have wrapped from the end of the line above.
        if text.is_empty()
            && let Some(above) = self.body.lines.last_mut()
        {
            let offset = above.text.len();
            above.marks.extend(marks.into_iter().map(|mark| FootnoteMark { offset, ..mark }));
            return;
        }
        let DocumentLine { left, right, second_word, baseline, .. } = *line;
        self.body.lines.push(BodyLine { text, marks, page, left, right, second_word, baseline });
    }
}

/// Appends a note's next line. Notes are only searched for dates, so any hyphen at the break may go.
fn append_to_note(note: &mut String, line: &str) {
    if note.ends_with(['-', SOFT_HYPHEN]) {
        note.pop();
    } else {
        note.push(' ');
    }
    note.push_str(line);
}
