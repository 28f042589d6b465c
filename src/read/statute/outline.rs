//! Decides what each line of an act starts: a unit, a list's closing words, a heading, or nothing.
//!
//! A line that merely looks labelled (`§ 3.` ending a reference, `1615)` ending a bracket) is told
//! from a real label by its indent, by how the line above ends, and by the numbers so far.

use super::furniture::{Body, Column, TextLine};
use super::headings;
use super::label::Label;
use crate::law::labels::ends_in_marker;
use crate::law::unit::{Level, Number};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// A place in the body: a line, and a byte offset in it.
pub type Position = (usize, usize);

/// Indents closer than this are the same.
const INDENT_TOLERANCE: f32 = 5.0;
/// No heading's title takes more lines.
const LONGEST_TITLE: usize = 8;

#[derive(Debug)]
pub enum Role {
    /// Goes on with the words above.
    Continuation,
    /// Starts a unit. An article's line may also start its first § or ust.
    Unit(Vec<Label>),
    /// Starts the words after a list, which belong to the unit of this rank or the nearest above it.
    Closing(Level),
    Heading {
        rank: usize,
        text: String,
    },
    /// Names articles that are gone with their heading.
    Repealed(Vec<Number>),
    /// A preamble, a heading's further lines, an annex.
    Skipped,
}

/// The role of each line of the body.
#[derive(Debug)]
pub struct Outline(pub Vec<Role>);

impl Outline {
    /// Where the unit of `level` that holds `line` ends, with all its parts.
    pub fn unit_end(&self, line: usize, level: Level) -> Position {
        self.next_line(line, |role| match role {
            Role::Continuation => false,
            Role::Unit(labels) => labels[0].level.rank() <= level.rank(),
            Role::Closing(owner) => owner.rank() < level.rank(),
            _ => true,
        })
    }

    pub fn paragraph_start(&self, line: usize) -> usize {
        self.0[..=line].iter().rposition(|role| !matches!(role, Role::Continuation)).unwrap_or(0)
    }

    pub fn paragraph_end(&self, line: usize) -> Position {
        self.next_line(line, |role| !matches!(role, Role::Continuation))
    }

    pub fn next_line(&self, line: usize, is_wanted: impl Fn(&Role) -> bool) -> Position {
        ((line + 1..self.0.len()).find(|&next| is_wanted(&self.0[next])).unwrap_or(self.0.len()), 0)
    }

    pub fn labels(&self, line: usize) -> &[Label] {
        if let Role::Unit(labels) = &self.0[line] { labels } else { &[] }
    }

    /// Gives a problem the page and article of `line`.
    pub fn locate(&self, problem: Problem, line: usize, body: &Body) -> Problem {
        let record = self.article_at(line).map(|article| format!("art. {article}"));
        Problem { record, ..problem.on_page(body.lines[line].page) }
    }

    /// The articles that come right after a division which is repealed or left out whole.
    pub fn articles_after_empty_division(&self, body: &Body) -> Vec<&Number> {
        let is_stub = |&line: &usize| {
            matches!(self.0[line], Role::Heading { .. } | Role::Skipped)
                && regex!("uchylon|pominięt").is_match(&body.lines[line].text)
        };
        let next_unit = |line| self.next_line(line, |role| matches!(role, Role::Unit(_) | Role::Repealed(_))).0;
        let first_number = |line: usize| match self.0.get(line)? {
            Role::Repealed(articles) => articles.first(),
            _ => self.labels(line).first()?.numbers.first(),
        };
        (0..self.0.len()).filter(is_stub).map(next_unit).filter_map(first_number).collect()
    }

    /// The number of the article that `line` is in.
    pub fn article_at(&self, line: usize) -> Option<&Number> {
        let mut labels = (0..=line).rev().filter_map(|line| self.labels(line).first());
        labels.find(|label| label.level == Level::Article)?.numbers.first()
    }
}

pub fn read(body: &Body, problems: &mut Vec<Problem>) -> Outline {
    let mut reader =
        Reader { lines: &body.lines, column: body.column, roles: Vec::new(), open: Vec::new(), open_brackets: 0 };
    while reader.roles.len() < body.lines.len() {
        reader.step(problems);
    }
    let mut outline = Outline(reader.roles);
    keep_lists_together(&mut outline);
    outline
}

/// A unit that the current line lies in.
struct OpenUnit {
    level: Level,
    number: Option<Number>,
    left: f32,
    /// Where its further lines start.
    text_left: f32,
}

struct Reader<'a> {
    lines: &'a [TextLine],
    column: Column,
    roles: Vec<Role>,
    open: Vec<OpenUnit>,
    /// Round brackets left open in the current paragraph.
    open_brackets: usize,
}

impl<'a> Reader<'a> {
    /// Gives a role to the next line, or to several that belong together.
    fn step(&mut self, problems: &mut Vec<Problem>) {
        let index = self.roles.len();
        let line = &self.lines[index];
        let has_articles = || self.roles.iter().any(|role| matches!(role, Role::Unit(_)));
        if headings::is_annex(&line.text) && line.left > self.column.left + 5.0 * self.column.size && has_articles() {
            self.roles.resize_with(self.lines.len(), || Role::Skipped);
        } else if let Some(end) = self.quoted_units_end(index) {
            self.roles.resize_with(end, || Role::Continuation);
        } else if let Some(rank) = self.heading_rank(index) {
            self.read_heading(index, rank);
        } else if let Some(label) = Label::at(&line.text, 0).filter(|label| self.is_real(label, index)) {
            self.open_unit(label, line);
        } else if self.open.is_empty() {
            if has_articles() {
                let message = format!("`{}` belongs to no provision and is no heading", line.text);
                problems.push(Problem::error(Code::StrayText, message).on_page(line.page));
            }
            self.roles.push(Role::Skipped);
        } else if let Some(owner) = self.closed_list_owner(index) {
            self.open.truncate(owner + 1);
            self.roles.push(Role::Closing(self.open[owner].level));
            self.count_brackets(&line.text);
        } else {
            self.roles.push(Role::Continuation);
            self.count_brackets(&line.text);
        }
    }

    fn count_brackets(&mut self, text: &str) {
        for byte in text.bytes() {
            self.open_brackets =
                (self.open_brackets + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        }
    }

    /// The line above, without the brackets of a change.
    fn above(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |above| self.lines[above].text.trim_end_matches([']', '>', ' ']))
    }

    fn is_after_short_line(&self, index: usize) -> bool {
        index == 0 || self.column.is_short(&self.lines[index - 1])
    }

    fn is_after_sentence(&self, index: usize) -> bool {
        let above = self.above(index);
        self.open.is_empty() || (above.ends_with(['.', ')', '”']) && !ends_in_marker(above))
    }

    /// An amending article quotes whole units of another act. Gives the line after the quotation.
    fn quoted_units_end(&self, index: usize) -> Option<usize> {
        let is_quotation = self.lines[index].text.starts_with('„') && self.above(index).ends_with(':');
        let mut depth = 0;
        let mut rest = (index..self.lines.len()).take_while(|_| is_quotation && !self.open.is_empty());
        rest.find(|&line| {
            let count = |mark| self.lines[line].text.matches(mark).count() as isize;
            depth += count('„') - count('”');
            depth <= 0
        })
        .filter(|&last| {
            last == index || self.lines[last].text.trim_end_matches([';', ',', '.', ']', '>']).ends_with('”')
        })
        .map(|last| last + 1)
    }

    fn starts_article(&self, index: usize) -> bool {
        self.lines
            .get(index)
            .and_then(|line| Label::at(&line.text, 0))
            .is_some_and(|label| label.level == Level::Article)
    }

    fn heading_rank(&self, index: usize) -> Option<usize> {
        let line = &self.lines[index];
        let is_set_apart = || self.is_after_sentence(index) || self.is_after_short_line(index);
        if let Some(rank) = headings::rank(&line.text).filter(|_| self.column.is_short(line) && is_set_apart()) {
            return Some(rank);
        }
        if headings::is_note(&line.text) && is_set_apart() {
            return Some(headings::UNNAMED_RANK);
        }
        // With no keyword: a few centred lines that are no sentence, between a sentence and an article.
        let is_title = |&line: &usize| {
            let TextLine { text, left, .. } = &self.lines[line];
            let is_centred = self.column.is_centred(&self.lines[line]) && *left > self.column.left + self.column.size;
            is_centred && !text.starts_with("Art.") && !self.above(line + 1).ends_with(['.', ';', ':', ')'])
        };
        let length = (index..self.lines.len()).take(3).take_while(is_title).count();
        let is_capitalised = line.text.starts_with(|it: char| it.is_uppercase() || it.is_numeric());
        (length > 0 && is_capitalised && self.is_after_sentence(index) && self.starts_article(index + length))
            .then_some(headings::UNNAMED_RANK)
    }

    /// Reads a heading with its title, which runs to the next article or lower heading.
    fn read_heading(&mut self, index: usize, rank: usize) {
        let is_next_heading = |line: usize| {
            // `KSIĘGA PIERWSZA` can have the title `CZĘŚĆ OGÓLNA`.
            let own_title = line == index + 1 && self.lines[line].text.starts_with("CZĘŚĆ") && rank > 0;
            let (text, above) = (&self.lines[line].text, self.above(line));
            let is_subheading = regex!(r"^\d+\. ").is_match(text)
                || (!above.contains(char::is_lowercase) && regex!(r"^\p{Lu}\p{Ll}").is_match(text));
            (headings::rank(text).is_some() && !own_title) || (line > index + 1 && is_subheading)
        };
        let is_title = |&line: &usize| {
            let looks_so = self.column.is_centred(&self.lines[line]) || headings::is_heading(&self.lines[line].text);
            // The second line of a long note is not centred.
            let in_note = self.above(line).starts_with('(') && !self.above(line).contains(')');
            (looks_so || in_note || line == index + 1) && !self.starts_article(line) && !is_next_heading(line)
        };
        let end = index + 1 + (index + 1..self.lines.len()).take(LONGEST_TITLE).take_while(is_title).count();
        let texts = || self.lines[index..end].iter().map(|line| line.text.as_str());
        let text = texts().take_while(|text| !text.starts_with('(')).collect::<Vec<_>>().join(" ");
        for (line, own_text) in (index..end).zip(texts()) {
            self.roles.push(match headings::articles_in_note(own_text) {
                articles if !articles.is_empty() => Role::Repealed(articles),
                _ if line == index && !text.is_empty() => Role::Heading { rank, text: without_old_title(&text) },
                _ => Role::Skipped,
            });
        }
        self.open.clear();
    }

    fn is_real(&self, label: &Label, index: usize) -> bool {
        let (line, above) = (&self.lines[index], self.above(index));
        let is_indented = line.left > self.column.left + INDENT_TOLERANCE;
        let sibling = self.open.iter().find(|unit| unit.level.rank() == label.level.rank());
        let is_in_sequence = match (label.numbers.first(), sibling.and_then(|unit| unit.number.as_ref())) {
            (Some(number), Some(previous)) => number.follows(previous) || number == previous,
            (number, _) => number.is_some_and(Number::is_first),
        };
        let words = line.text[label.end..].trim_start_matches(['[', ']', '<', '>', ' ']);
        let is_capitalised = words.starts_with(|it: char| it.is_uppercase() || "(„".contains(it));
        match label.level {
            Level::Article => is_indented || self.is_after_sentence(index),
            _ if self.open.is_empty() => false,
            Level::Paragraph | Level::Section if self.is_after_sentence(index) => {
                (is_capitalised && (is_indented || is_in_sequence)) || (is_indented && is_in_sequence)
            }
            Level::Paragraph | Level::Section => {
                is_capitalised
                    && is_indented
                    && is_in_sequence
                    && self.is_after_short_line(index)
                    && !ends_in_marker(above)
            }
            Level::Point | Level::Letter => {
                !ends_in_marker(above)
                    && (self.open_brackets == 0 || (is_in_sequence && above.ends_with([':', ';', ','])))
            }
            Level::Tiret | Level::DoubleTiret => match sibling {
                Some(tiret) if !above.ends_with(':') || (line.left - tiret.left).abs() < INDENT_TOLERANCE => {
                    (line.left - tiret.left).abs() < INDENT_TOLERANCE
                        && (line.second_word - tiret.text_left).abs() < 2.5
                }
                _ => above.ends_with(':'),
            },
        }
    }

    fn open_unit(&mut self, label: Label, line: &TextLine) {
        let mut labels = vec![label];
        if labels[0].level == Level::Article {
            let is_first_part = |inner: &Label| inner.level.rank() == Level::Paragraph;
            labels.extend(Label::at(&line.text, labels[0].end).filter(is_first_part));
        }
        for label in &labels {
            self.open.retain(|unit| unit.level.rank() < label.level.rank());
            let text_left = if label.level >= Level::Point { line.second_word } else { self.column.left };
            self.open.push(OpenUnit {
                level: label.level,
                number: label.numbers.last().cloned(),
                left: line.left,
                text_left,
            });
        }
        self.open_brackets = 0;
        self.count_brackets(&line.text[labels[labels.len() - 1].end..]);
        self.roles.push(Role::Unit(labels));
    }

    fn is_above_outdented_words(&self, index: usize) -> bool {
        let is_outdented =
            |below: &TextLine| below.left < self.column.left + INDENT_TOLERANCE && Label::at(&below.text, 0).is_none();
        !self.column.is_short(&self.lines[index]) && self.lines.get(index + 1).is_some_and(is_outdented)
    }

    /// If the line starts the words after a list, the index in `open` of the unit that they belong to.
    fn closed_list_owner(&self, index: usize) -> Option<usize> {
        let line = &self.lines[index];
        let item = self.open.last().filter(|unit| unit.level >= Level::Point)?;
        let is_dashed = Label::at(&line.text, 0).is_some_and(|label| label.is_dash());
        let is_sanction = regex!(r"^[\[<]?(?:– )?podlega(?:ją)? (?:karze|grzywnie)").is_match(&line.text);
        let is_after_item = self.is_after_short_line(index) || self.above(index).ends_with([',', ';', '.']);
        let is_outdented = line.left < item.text_left - INDENT_TOLERANCE;
        // A paragraph's first line is indented just as far as a point's further lines.
        let is_new_paragraph = item.level == Level::Point
            && self.above(index).ends_with('.')
            && line.text.starts_with(char::is_uppercase)
            && (self.is_after_short_line(index) || self.is_above_outdented_words(index));
        let closes = match is_outdented {
            true => is_dashed || is_after_item,
            false => is_sanction || is_new_paragraph || (is_dashed && self.is_after_short_line(index)),
        };
        let outer = &self.open[..self.open.len() - 1];
        let is_owner = |unit: &OpenUnit| {
            unit.level < Level::Point || (!is_sanction && unit.text_left <= line.left + INDENT_TOLERANCE)
        };
        outer.iter().rposition(is_owner).filter(|_| closes)
    }
}

/// Words that seemed to close a list which then goes on belong to the item above them.
fn keep_lists_together(outline: &mut Outline) {
    for line in 0..outline.0.len() {
        let Role::Closing(owner) = outline.0[line] else { continue };
        let (next, _) = outline.next_line(line, |role| !matches!(role, Role::Continuation | Role::Closing(_)));
        if let Some(Role::Unit(labels)) = outline.0.get(next)
            && labels[0].level.rank() > owner.rank()
            && labels[0].numbers.first().is_some_and(|number| !number.is_first())
        {
            outline.0[line] = Role::Closing(labels[0].level);
        }
    }
}

/// A heading is no provision, so only its latest title is kept.
fn without_old_title(heading: &str) -> String {
    let replaced = regex!(r"\[[^\]]*\] ?<").replace_all(heading, "");
    replaced.replace(['[', ']', '<', '>'], "").replace("- ", "")
}
