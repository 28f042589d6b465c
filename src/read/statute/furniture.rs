//! Parts each page into the act's text and all else: header, date, margin notes, footnotes and their marks.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::headings;
use crate::law::date::parse_date;
use crate::law::print::Layout;
use crate::read::document::{Line, Page};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// The share of a page's height, at the top and at the bottom, that running heads stand in.
const RUNNING_BAND: f32 = 0.12;

/// A line of the act's text, with indexes after `^` and without footnote marks.
#[derive(Debug, Clone)]
pub struct TextLine {
    pub text: String,
    /// Each footnote mark with the byte offset at which it stood.
    pub marks: Vec<(usize, String)>,
    pub page: u32,
    pub left: f32,
    pub right: f32,
    pub second_word: f32,
    pub baseline: f32,
}

#[derive(Debug)]
pub struct MarginNote {
    pub text: String,
    pub page: u32,
    pub top: f32,
}

/// The edges of the text, and its type size.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub left: f32,
    pub right: f32,
    pub size: f32,
}

impl Column {
    fn of(pages: &[Page]) -> Self {
        let lines = || pages.iter().flat_map(|page| &page.lines);
        let articles = || lines().filter(|line| line.spans[0].text.starts_with("Art."));
        let size =
            commonest(articles().map(|line| line.size)).or(commonest(lines().map(|line| line.size))).unwrap_or(0.0);
        let indent = commonest(articles().map(|line| line.left)).unwrap_or(f32::MAX);
        let text = || lines().filter(|line| (line.size - size).abs() < 0.5);
        let left = commonest(text().map(|line| line.left).filter(|&left| left < indent - size)).unwrap_or(indent);
        // Justified lines end together. In a text too short to show that, the longest line must do.
        let longest = text().map(|line| line.right).fold(0.0, f32::max);
        let right = commonest(text().map(|line| line.right)).filter(|right| right - left > 0.75 * (longest - left));
        Self { left, right: right.unwrap_or(longest), size }
    }

    pub fn is_centred(&self, line: &TextLine) -> bool {
        let (before, after) = (line.left - self.left, self.right - line.right);
        (before - after).abs() < 0.7 * self.size
            || (before > 7.0 * self.size && (before - after).abs() < 3.0 * self.size)
    }

    /// In justified text only a paragraph's last line falls short of the margin.
    pub fn is_short(&self, line: &TextLine) -> bool {
        line.right < self.right - self.size / 2.0
    }
}

fn commonest(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut counts = BTreeMap::<i32, usize>::new();
    values.for_each(|value| *counts.entry(value.round() as i32).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(value, _)| value as f32)
}

#[derive(Debug)]
pub struct Body {
    pub lines: Vec<TextLine>,
    pub column: Column,
    /// By mark, without its bracket.
    pub footnotes: BTreeMap<String, String>,
    pub margin_notes: Vec<MarginNote>,
    /// The date at the foot of a unified text's pages.
    pub foot_date: Option<NaiveDate>,
    /// The footnote that the previous page ended in.
    open_footnote: Option<String>,
}

impl Body {
    pub fn of(pages: &[Page], layout: Layout, problems: &mut Vec<Problem>) -> Self {
        let mut body = Self {
            lines: Vec::new(),
            column: Column::of(pages),
            footnotes: BTreeMap::new(),
            margin_notes: Vec::new(),
            foot_date: None,
            open_footnote: None,
        };
        for page in pages {
            let mut lines: Vec<&Line> = page.lines.iter().filter(|line| !body.take_running_head(page, line)).collect();
            if layout == Layout::Unified {
                let column = body.column;
                let in_margin = |line: &mut &Line| line.left > column.right && line.size < column.size - 0.5;
                body.add_margin_notes(page.number, lines.extract_if(.., in_margin));
            }
            // Pages after the last article are often annexes set as pictures.
            if lines.is_empty() && pages[page.number as usize..].iter().any(has_article) {
                problems.push(Problem::error(Code::NoTextLayer, "the page has no text layer").on_page(page.number));
            }
            let new_marks = body.take_footnotes(&mut lines);
            let first = body.lines.len();
            for line in lines {
                body.add_line(page.number, line);
            }
            body.find_unraised_marks(first, &new_marks);
        }
        body
    }

    fn take_running_head(&mut self, page: &Page, line: &Line) -> bool {
        if line.baseline < RUNNING_BAND * page.height {
            let header = regex!(r"^(?:©\s*Kancelaria Sejmu|s\. ?\d+/\d+$|Dziennik Ustaw\b|– ?\d+ ?–|Poz\. \d+$)");
            return header.is_match(&line.text());
        }
        let date = (line.baseline > (1.0 - RUNNING_BAND) * page.height).then(|| line.text());
        let date = date.filter(|text| text.len() <= 10).and_then(|text| parse_date(&text).ok());
        self.foot_date = self.foot_date.or(date);
        date.is_some()
    }

    fn add_margin_notes<'a>(&mut self, page: u32, lines: impl Iterator<Item = &'a Line>) {
        let mut above: Option<&Line> = None;
        for line in lines {
            let text = line.text();
            let is_adjacent =
                above.is_some_and(|above| (0.0..1.8 * line.size).contains(&(line.baseline - above.baseline)));
            let starts_note = regex!(r"^(?:Nowe|Dodan|Zmian|Przepis|Ozn|Uchyl)").is_match(&text);
            match self.margin_notes.last_mut() {
                Some(note) if is_adjacent && !(starts_note && note.text.ends_with('.')) => join(&mut note.text, &text),
                _ => self.margin_notes.push(MarginNote { text, page, top: line.baseline }),
            }
            above = Some(line);
        }
    }

    /// Moves the small type at the foot of a page into `footnotes`, and gives the marks of those that start there.
    fn take_footnotes(&mut self, lines: &mut Vec<&Line>) -> Vec<String> {
        let column = self.column;
        let is_small = |line: &Line| line.size < column.size - 0.5;
        let text_end = lines.iter().filter(|line| !is_small(line)).map(|line| line.baseline).fold(0.0, f32::max);
        let (mut new_marks, mut current) = (Vec::new(), None::<String>);
        let is_after_lead_in = lines.iter().any(|line| line.baseline == text_end && line.text().ends_with(':'));
        let carried_over = self.open_footnote.take();
        lines.retain(|line| {
            if !is_small(line) || line.baseline <= text_end {
                return true;
            }
            let text = line.text();
            let is_indented = line.left > column.left + column.size / 2.0;
            let marked = regex!(r"^\^?(\d{1,3}|[IVX]{1,4})\)?(?:,? ?\^?[IVX]{1,4}\))?(?: |$)(.*)").captures(&text);
            if let Some(marked) =
                marked.filter(|found| line.spans[0].raised || (!is_indented && found[0].contains(')')))
            {
                self.footnotes.insert(marked[1].to_owned(), marked[2].to_owned());
                new_marks.push(marked[1].to_owned());
                current = Some(marked[1].to_owned());
                return false;
            }
            // Headings and their notes are sometimes set small too.
            // A table in small type follows its lead-in closely, where a footnote stands below a rule.
            let is_set_apart = line.baseline - text_end > 2.4 * column.size && !is_after_lead_in;
            let may_go_on = |mark: &String| !self.footnotes[mark].ends_with('.') || (is_indented && is_set_apart);
            if current.is_none() && !headings::is_heading(&text) && !headings::is_annex(&text) {
                current = carried_over.clone().filter(may_go_on);
            }
            let footnote = current.as_ref().and_then(|mark| self.footnotes.get_mut(mark));
            footnote.map(|footnote| join(footnote, &text)).is_none()
        });
        self.open_footnote = current;
        new_marks
    }

    fn add_line(&mut self, page: u32, line: &Line) {
        let (mut text, mut marks) = (String::new(), Vec::new());
        for span in &line.spans {
            // A mark can wrap onto a line of its own, where nothing shows that it is raised.
            let is_wrapped_mark = line.size < 0.72 * self.column.size && line.spans.len() == 1 && span.text.len() <= 5;
            if !span.raised && !is_wrapped_mark {
                let spaced = text.is_empty() || text.ends_with(' ');
                text.extend(span.text.trim_start_matches(|it| spaced && it == ' ').chars().map(plain_dash));
                continue;
            }
            let (index, span_marks) = self.split_raised(&span.text, text.ends_with(['.', ':', ';']));
            if index.starts_with(char::is_alphanumeric) {
                text.truncate(text.trim_end().len());
                text.push('^');
            }
            text += &index;
            marks.extend(span_marks.into_iter().map(|mark| (text.trim_end().len(), mark)));
        }
        text.truncate(text.trim_end().len());
        let Line { left, right, second_word, baseline, .. } = *line;
        match self.lines.last_mut() {
            Some(last) if text.is_empty() => {
                last.marks.extend(marks.into_iter().map(|(_, mark)| (last.text.len(), mark)))
            }
            _ => self.lines.push(TextLine { text, marks, page, left, right, second_word, baseline }),
        }
    }

    /// Raised text as an index and footnote marks. `112)` may be both: index 1, then mark 12.
    fn split_raised(&self, raised: &str, after_stop: bool) -> (String, Vec<String>) {
        let Some(found) = regex!(r"^(?:\[(\w+)\]|(\w*?))((?:(?:\d{1,4}|[IVX]{1,4})\),? ?)*),?$").captures(raised)
        else {
            return (raised.to_owned(), Vec::new());
        };
        let mut index = found.get(1).or(found.get(2)).map_or("", |index| index.as_str()).to_owned();
        let mut marks: Vec<String> =
            found[3].split([')', ',', ' ']).filter(|it| !it.is_empty()).map(Into::into).collect();
        if after_stop && self.footnotes.contains_key(&index) {
            marks.insert(0, std::mem::take(&mut index));
        } else if let Some(first) = marks.first_mut().filter(|_| !after_stop)
            && let Some(cut) = (0..first.len()).find(|&cut| self.footnotes.contains_key(&first[cut..]))
        {
            index.extend(first.drain(..cut));
        }
        (index, marks)
    }

    /// A footnote whose mark is nowhere raised on its page has it on the baseline: `ogłoszenia3).`
    fn find_unraised_marks(&mut self, first_line: usize, new_marks: &[String]) {
        let lines = &mut self.lines[first_line..];
        for mark in new_marks {
            if lines.iter().flat_map(|line| &line.marks).any(|(_, found)| found == mark) {
                continue;
            }
            let printed = format!("{mark})");
            for line in lines.iter_mut().filter(|line| line.marks.is_empty()) {
                let is_glued = |&(offset, _): &(usize, &str)| {
                    line.text[..offset].ends_with(|it: char| it.is_lowercase() || it == '.')
                };
                if let Some((offset, _)) = line.text.match_indices(&printed).find(is_glued) {
                    line.text.replace_range(offset..offset + printed.len(), "");
                    line.marks.push((offset, mark.clone()));
                    break;
                }
            }
        }
    }
}

fn has_article(page: &Page) -> bool {
    page.lines.iter().any(|line| line.spans[0].text.starts_with("Art."))
}

/// The figure dash, and the Symbol font's, stand where an en dash is meant.
fn plain_dash(character: char) -> char {
    if matches!(character, '\u{2012}' | '\u{f02d}') { '–' } else { character }
}

/// Appends a note's next line. Notes are only searched for dates, so any hyphen at the break may go.
fn join(note: &mut String, line: &str) {
    if note.ends_with('-') {
        note.pop();
    } else {
        note.push(' ');
    }
    note.push_str(line);
}
