//! An act whose source marks its paragraphs, put in the form that a PDF's lines are read into.
//! Footnotes, periods and guards then work alike for every form.

use super::body::{BodyLine, FootnoteMark, Footnotes, StatuteBody};
use super::column::TextColumn;
use super::headings;
use super::label::UnitLabel;
use super::outline::{LineRole, Outline};
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::tables::problems::{Code, Problem};

/// Words with the footnote marks that stood among them.
#[derive(Debug, Default)]
pub struct MarkedWords {
    pub text: String,
    pub marks: Vec<FootnoteMark>,
}

impl From<String> for MarkedWords {
    fn from(text: String) -> Self {
        Self { text, marks: Vec::new() }
    }
}

/// It is fed headings, labels and words in reading order, and makes a line of each paragraph.
pub struct ActParagraphs {
    /// The page that the next paragraph is on. A form without pages has all on the first.
    pub page: u32,
    pub footnotes: Footnotes,
    lines: Vec<BodyLine>,
    roles: Vec<LineRole>,
}

impl ActParagraphs {
    pub fn new() -> Self {
        Self { page: 1, footnotes: Footnotes::new(), lines: Vec::new(), roles: Vec::new() }
    }

    /// Starts a division. A note such as `(uchylony)` is no part of its title, but may name articles that are gone.
    pub fn add_heading(&mut self, rank: usize, heading: MarkedWords) {
        let note_start = heading.text.find('(').filter(|&start| headings::is_heading(&heading.text[start..]));
        let (title, note) = heading.text.split_at(note_start.unwrap_or(heading.text.len()));
        let repealed_articles = headings::articles_in_note(note);
        self.add_line(LineRole::Heading { rank, text: title.trim_end().to_owned() }, heading);
        if !repealed_articles.is_empty() {
            self.add_line(LineRole::Repealed(repealed_articles), MarkedWords::default());
        }
    }

    /// Starts a unit. `words` start with its label.
    pub fn add_unit(&mut self, label: UnitLabel, words: MarkedWords) {
        self.add_line(LineRole::Unit(vec![label]), words);
    }

    /// Goes on with the words above. A unit's first words share the line of its label.
    pub fn add_words(&mut self, words: MarkedWords) {
        match (self.lines.last_mut(), self.roles.last()) {
            (Some(line), Some(LineRole::Unit(labels))) if labels[0].end == line.text.len() => {
                // A mark before the first word stands on the label.
                let shifted = |offset| if offset == 0 { line.text.len() } else { line.text.len() + 1 + offset };
                let marks = words.marks.into_iter().map(|mark| FootnoteMark { offset: shifted(mark.offset), ..mark });
                line.marks.extend(marks);
                line.text = format!("{} {}", line.text, words.text);
            }
            _ => self.add_line(LineRole::Continuation, words),
        }
    }

    /// Adds words to the open unit of rank `owner`, after its parts.
    pub fn add_closing(&mut self, owner: UnitLevel, words: MarkedWords) {
        self.add_line(LineRole::Closing(owner), words);
    }

    fn add_line(&mut self, role: LineRole, MarkedWords { text, marks }: MarkedWords) {
        self.lines.push(BodyLine { text, marks, page: self.page, ..BodyLine::default() });
        self.roles.push(role);
    }

    /// Gives an article whose number is out of order the only one that its neighbours leave, as in 535, 538, 537.
    pub fn mend_article_numbers(&mut self, problems: &mut Vec<Problem>) {
        let mut numbers: Vec<&mut Vec<Number>> = Vec::new();
        for role in &mut self.roles {
            if let LineRole::Unit(labels) = role
                && labels[0].level == UnitLevel::Article
            {
                numbers.push(&mut labels[0].numbers);
            }
        }
        for index in 1..numbers.len().saturating_sub(1) {
            let ([.., before], [printed], [after, ..]) =
                (&numbers[index - 1][..], &numbers[index][..], &numbers[index + 1][..])
            else {
                continue;
            };
            let due = Number::new(&(before.base() + 1).to_string());
            let leaves_one_number = after.as_str() == (before.base() + 2).to_string();
            if leaves_one_number && !(before..=after).contains(&printed) {
                let message = format!("it is labelled {printed}, but stands between {before} and {after}");
                problems.push(Problem::warning(Code::Numbering, message).about(Unit::of_article(due.clone())));
                *numbers[index] = vec![due];
            }
        }
    }

    pub fn into_body_and_outline(self) -> (StatuteBody, Outline) {
        let body = StatuteBody {
            lines: self.lines,
            column: TextColumn::default(),
            footnotes: self.footnotes,
            margin_notes: Vec::new(),
            foot_date: None,
        };
        (body, Outline { roles: self.roles })
    }
}
