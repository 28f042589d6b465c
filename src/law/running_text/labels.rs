//! Tells a label from a reference or a list of numbers, by what stands before it and by the units that are open.

use super::headings;
use crate::law::tree::UnitNode;
use crate::law::unit::{Number, UnitLevel};
use crate::text::regex;

/// A number after one of these words is part of a reference.
const REFERENCE_MARKERS: [&str; 14] =
    ["art.", "§", "ust.", "pkt", "pkt.", "lit.", "poz.", "nr", "Nr", "str.", "lp.", "punkcie", "literze", "tiret"];
const CONJUNCTIONS: [&str; 8] = ["i", "oraz", "lub", "albo", "bądź", "-", "–", "−"];
/// How an amending command may start, after its label.
const COMMAND_STARTS: [&str; 11] =
    ["w", "po", "art.", "ust.", "§", "pkt", "uchyla", "skreśla", "dodaje", "użyte", "tytuł"];
/// A list may have lost this many of its labels and still go on.
const MOST_LOST_LABELS: u32 = 2;

pub struct InlineLabel {
    pub level: UnitLevel,
    pub number: Number,
    /// The numbers after the first, where the label is a range.
    pub rest_of_range: Vec<Number>,
    /// The position of the word after the label.
    pub end: usize,
}

/// Walks a text's words, and knows whether it is within quotation marks, brackets or a reference.
pub struct LabelFinder<'a> {
    words: &'a [&'a str],
    open_quotations: usize,
    /// Where the open quotation starts, if it is a new wording whose opening mark is lost.
    unmarked_start: Option<usize>,
    open_brackets: usize,
    /// Whether the last words are a reference that `b)` would continue, as in `lit. a) i b)`.
    is_in_reference: bool,
    /// The position after the last label or heading.
    unit_start: usize,
}

impl<'a> LabelFinder<'a> {
    pub fn new(words: &'a [&'a str]) -> Self {
        Self {
            words,
            open_quotations: 0,
            unmarked_start: None,
            open_brackets: 0,
            is_in_reference: false,
            unit_start: 0,
        }
    }

    /// Takes note of a word that is no label.
    pub fn pass(&mut self, position: usize) {
        let word = self.words[position];
        let was_in_brackets = self.open_brackets > 0;
        for character in word.chars() {
            match character {
                '„' => self.open_quotations += 1,
                '”' => self.open_quotations = self.open_quotations.saturating_sub(1),
                '(' if self.open_quotations == 0 => self.open_brackets += 1,
                ')' if self.open_quotations == 0 => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
        }
        let announces_wording = matches!(word, "brzmienie:" | "brzmieniu:") && self.open_quotations == 0;
        if announces_wording && position + 1 < self.words.len() && self.spelled_at(position + 1, &[]).is_some() {
            self.open_quotations = 1;
            self.unmarked_start = Some(position + 1);
        } else if self.open_quotations == 0 {
            self.unmarked_start = None;
        }
        // A bracket that the source never closes must not hide the rest of the text.
        if word.ends_with(':') {
            self.open_brackets = 0;
        }
        let is_bracketed_number = !was_in_brackets && word.ends_with(')') && bracketed_number(word).is_some();
        self.is_in_reference = REFERENCE_MARKERS.contains(&word)
            || (self.is_in_reference && is_bracketed_number)
            || (self.is_in_reference && CONJUNCTIONS.contains(&word) && self.word_before(position).ends_with(')'));
    }

    /// The headings that start at `position`, and the position after them.
    pub fn headings_at(&mut self, position: usize, open: &[UnitNode]) -> Option<(Vec<String>, usize)> {
        let is_among_articles = open.first().map_or(position == 0, |node| node.level == UnitLevel::Article);
        if self.open_quotations > 0 || !is_among_articles || !(position == 0 || self.is_after_sentence(position)) {
            return None;
        }
        let (headings, length) = headings::starting(&self.words[position..])?;
        self.unit_start = position + length;
        Some((headings, self.unit_start))
    }

    /// The label that starts at `position`, given the units that are `open` there.
    pub fn label_at(&mut self, position: usize, open: &[UnitNode]) -> Option<InlineLabel> {
        let label = self.spelled_at(position, open)?;
        let is_label = if open.is_empty() {
            position == self.unit_start
        } else if let Some(start) = self.unmarked_start {
            position > start && self.ends_unmarked_wording(position, &label, open)
        } else if self.open_quotations > 0 {
            self.resumes_commands(position, &label, open)
        } else {
            self.fits(position, &label, open)
        };
        if !is_label {
            return None;
        }
        *self = Self { unit_start: label.end, ..Self::new(self.words) };
        Some(label)
    }

    /// What the words at `position` would be the label of.
    fn spelled_at(&self, position: usize, open: &[UnitNode]) -> Option<InlineLabel> {
        let word = self.words[position];
        let next = self.words.get(position + 1).copied().unwrap_or_default();
        let label = |level, number, length| {
            Some(InlineLabel { level, number, rest_of_range: Vec::new(), end: position + length })
        };
        match word {
            "Art." => {
                let numbers = next.strip_suffix('.')?;
                let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
                let mut numbers = figure(first)?.through(&figure(last)?);
                let number = numbers.remove(0);
                Some(InlineLabel { level: UnitLevel::Article, number, rest_of_range: numbers, end: position + 2 })
            }
            "§" => label(UnitLevel::Paragraph, figure(next.strip_suffix('.')?)?, 2),
            "-" | "–" | "−" | "--" => {
                let is_pair = matches!(next, "-" | "–" | "−");
                let is_in_tiret = open.last().is_some_and(|node| node.level == UnitLevel::Tiret);
                let is_double = is_pair || word == "--" || (is_in_tiret && self.word_before(position).ends_with(':'));
                let level = if is_double { UnitLevel::DoubleTiret } else { UnitLevel::Tiret };
                let earlier = sibling(open, level).map_or(0, |node| node.number.base());
                label(level, Number::new(&(earlier + 1).to_string()), 1 + usize::from(is_pair))
            }
            _ if word.ends_with(')') => {
                let number = bracketed_number(word)?;
                label(if number.base() > 0 { UnitLevel::Point } else { UnitLevel::Letter }, number, 1)
            }
            _ => label(UnitLevel::Section, figure(word.strip_suffix('.')?)?, 1),
        }
    }

    /// Whether the label starts a unit within, or next to, one that is open.
    fn fits(&self, position: usize, label: &InlineLabel, open: &[UnitNode]) -> bool {
        if label.level.rank() < open[0].level.rank() {
            return false;
        }
        let previous = sibling(open, label.level).map(|node| &node.number);
        let is_outermost = label.level.rank() == open[0].level.rank();
        let is_at_start = position == self.unit_start;
        let word_before = self.word_before(position);
        match (label.level, previous) {
            (UnitLevel::Article | UnitLevel::Paragraph | UnitLevel::Section, Some(previous)) => {
                let may_skip = is_outermost || label.level != UnitLevel::Section;
                let is_in_order = label.number.follows(previous) || (may_skip && label.number > *previous);
                is_in_order && self.is_after_sentence(position) && self.starts_sentence(label.end)
            }
            (UnitLevel::Article | UnitLevel::Paragraph | UnitLevel::Section, None) => {
                let is_second = label.level == UnitLevel::Paragraph && label.number.as_str() == "2";
                is_at_start || (is_second && self.is_after_sentence(position) && self.starts_sentence(label.end))
            }
            _ if self.is_in_reference => false,
            (UnitLevel::Point | UnitLevel::Letter, Some(previous)) => {
                let is_after_item = word_before.ends_with(';') || (is_outermost && word_before.ends_with([',', '.']));
                let is_near = is_outermost || label.number.base() <= previous.base() + 1 + MOST_LOST_LABELS;
                let skips = is_after_item && is_near && label.number > *previous;
                skips || (label.number.follows(previous) && self.open_brackets == 0)
            }
            (UnitLevel::Point | UnitLevel::Letter, None) => label.number.is_first() && self.open_brackets == 0,
            (_, Some(_)) => word_before.ends_with([',', ';', '”']),
            (_, None) => word_before.ends_with(':'),
        }
    }

    /// Whether the next amending command or article starts here, though the source has lost a closing quotation mark.
    fn resumes_commands(&self, position: usize, label: &InlineLabel, open: &[UnitNode]) -> bool {
        let word_before = self.word_before(position);
        let is_after_quoted_sentence =
            word_before.trim_end_matches(';').ends_with(['”', '.']) && word_before.ends_with([';', '.']);
        let starts_own_words = match (label.level, &self.words[label.end..]) {
            (UnitLevel::Point, [first, ..]) => self.open_quotations == 1 && COMMAND_STARTS.contains(first),
            (UnitLevel::Article, ["W", "ustawie", ..] | ["Ustawa", "wchodzi", ..]) => true,
            _ => false,
        };
        starts_own_words
            && is_after_quoted_sentence
            && !word_before.ends_with("r.;")
            && !REFERENCE_MARKERS.contains(&word_before)
            && sibling(open, label.level).is_some_and(|previous| label.number.follows(&previous.number))
    }

    /// Whether the amending act's own next command or article starts here, after a wording with no quotation marks.
    fn ends_unmarked_wording(&self, position: usize, label: &InlineLabel, open: &[UnitNode]) -> bool {
        let starts_command = self.words.get(label.end).is_some_and(|word| COMMAND_STARTS.contains(word));
        self.open_quotations == 1
            && self.word_before(position).ends_with([';', ',', '.'])
            && sibling(open, label.level).is_some_and(|previous| label.number.follows(&previous.number))
            && (starts_command || label.level == UnitLevel::Article)
    }

    fn word_before(&self, position: usize) -> &str {
        position.checked_sub(1).map_or("", |before| self.words[before])
    }

    fn is_after_sentence(&self, position: usize) -> bool {
        let word = self.word_before(position);
        word.ends_with(['.', ')', '”', '»', ';']) && !REFERENCE_MARKERS.contains(&word)
    }

    fn starts_sentence(&self, position: usize) -> bool {
        let may_start = |first: char| first.is_uppercase() || first.is_ascii_digit() || "§(„[".contains(first);
        self.words.get(position).is_none_or(|word| word.starts_with(may_start))
    }
}

/// The open unit that a new one of this level would follow.
fn sibling(open: &[UnitNode], level: UnitLevel) -> Option<&UnitNode> {
    open.iter().find(|node| node.level.rank() == level.rank())
}

/// A number such as `12`, `12a` or `18^3a`.
fn figure(word: &str) -> Option<Number> {
    let is_figure = word.starts_with(|it: char| it.is_ascii_digit())
        && regex!(r"^[0-9]{1,4}[a-zł]{0,5}(?:\^[0-9]{1,3}[a-zł]{0,3}){0,2}$").is_match(word);
    is_figure.then(|| Number::new(word))
}

/// The number of `3a)` or `b)`.
fn bracketed_number(word: &str) -> Option<Number> {
    let number = word.strip_suffix(')')?;
    let is_letter = || regex!(r"^[a-zł]{1,2}(?:\^[0-9]{1,2})?$").is_match(number);
    figure(number).or_else(|| is_letter().then(|| Number::new(number)))
}
