//! A document's body, notes and other texts, and how they become one text.

use std::ops::Range;

use super::note_places::NotePlaces;
use super::{PageStart, Prose};
use crate::read::document::unread::UnreadPart;

/// A text that is no part of the body.
pub struct SideText {
    pub text: String,
    pub page: Option<u32>,
}

/// A footnote or an endnote.
pub struct MarkedNote {
    /// The byte of the body at which its mark stood.
    pub mark: usize,
    pub note: SideText,
}

#[derive(Default)]
pub struct Draft {
    pub body: String,
    /// The byte of the body at which each page starts, and its number.
    pub page_starts: Vec<(usize, u32)>,
    pub notes: Vec<MarkedNote>,
    /// The paragraphs that stand before the body, such as a running head.
    pub before: Vec<SideText>,
    /// Those that follow it, such as a note whose mark was not found.
    pub after: Vec<SideText>,
    pub unread: Vec<UnreadPart>,
}

impl Draft {
    pub fn into_prose(self) -> Prose {
        let mut writer = ProseWriter::default();
        for side_text in &self.before {
            writer.write(&format!("{}\n\n", side_text.text), side_text.page);
        }
        let places = NotePlaces::of(&self.body);
        let mut notes: Vec<_> = self.notes.iter().map(|marked| (places.for_mark(marked.mark), &marked.note)).collect();
        notes.sort_by_key(|(place, _)| (place.byte, !place.is_on_quotation));
        let mut written_to = 0;
        for (place, note) in notes {
            self.write_body(written_to..place.byte, &mut writer);
            let full_stop = if place.needs_full_stop { "." } else { "" };
            writer.write(&format!(" ({}){full_stop}", note.text), note.page);
            written_to = place.byte;
        }
        self.write_body(written_to..self.body.len(), &mut writer);
        for side_text in &self.after {
            writer.write(&format!("\n\n{}", side_text.text), side_text.page);
        }
        Prose { unread: self.unread, ..writer.prose }
    }

    fn write_body(&self, span: Range<usize>, writer: &mut ProseWriter) {
        let started = self.page_starts.partition_point(|(start, _)| *start <= span.start);
        let mut page = self.page_starts[..started].last().map(|(_, page)| *page);
        let mut from = span.start;
        for &(start, next_page) in self.page_starts[started..].iter().take_while(|(start, _)| *start < span.end) {
            writer.write(&self.body[from..start], page);
            from = start;
            page = Some(next_page);
        }
        writer.write(&self.body[from..span.end], page);
    }
}

#[derive(Default)]
struct ProseWriter {
    prose: Prose,
    code_points: usize,
}

impl ProseWriter {
    fn write(&mut self, text: &str, page: Option<u32>) {
        let current_page = self.prose.page_starts.last().map(|start| start.page);
        if let Some(page) = page.filter(|&page| !text.is_empty() && Some(page) != current_page) {
            self.prose.page_starts.push(PageStart { offset: self.code_points, page });
        }
        self.prose.text.push_str(text);
        self.code_points += text.chars().count();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_keeps_its_page_when_its_sentence_ends_on_the_next() {
        let note = MarkedNote { mark: "Żółw".len(), note: SideText { text: "Gad.".into(), page: Some(1) } };
        let page_starts = vec![(0, 1), ("Żółw je\n".len(), 2)];
        let draft = Draft { body: "Żółw je\nsałatę.".into(), page_starts, notes: vec![note], ..Draft::default() };
        let prose = draft.into_prose();
        assert_eq!(prose.text, "Żółw je\nsałatę (Gad.).");
        let starts: Vec<_> = prose.page_starts.iter().map(|start| (start.offset, start.page)).collect();
        assert_eq!(starts, [(0, 1), (8, 2), (14, 1), (21, 2)]);
    }
}
