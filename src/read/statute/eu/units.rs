//! Finds the headings and units among an EU act's paragraphs, by their words and their indents.

use super::paragraph::EuParagraph;
use crate::law::unit::{Number, UnitLevel};
use crate::read::statute::label::UnitLabel;
use crate::read::statute::paragraphs::ActParagraphs;
use crate::read::statute::quotations::Quotations;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// The words that start a heading, from the largest division to the smallest. A heading's rank is its index here.
const KEYWORDS: [&str; 5] = ["część", "tytuł", "rozdział", "sekcja", "podsekcja"];
/// An article's own title ranks below them all.
const ARTICLE_TITLE_RANK: usize = KEYWORDS.len();
/// Indents that are fewer ems apart than this are the same.
const INDENT_TOLERANCE: f32 = 0.5;
/// The words of an inner list stand more ems than this further in than those of the outer one.
const NESTED_INDENT: f32 = 1.0;

pub fn read(paragraphs: &[EuParagraph], problems: &mut Vec<Problem>) -> ActParagraphs {
    let quotations = Quotations::of(paragraphs.iter().map(|paragraph| paragraph.text.as_str()));
    let mut reader = UnitReader { act: ActParagraphs::new(), open_units: Vec::new(), has_met_an_article: false };
    let mut index = 0;
    while let Some(paragraph) = paragraphs.get(index) {
        if reader.has_met_an_article && follows_the_act(&paragraph.text) {
            break;
        }
        reader.act.page = paragraph.page;
        let is_introduced = !reader.open_units.is_empty() && paragraphs[index - 1].text.ends_with(':');
        if is_introduced
            && paragraph.text.starts_with('„')
            && let Some(quoted) = quotations.starting_at(index)
        {
            problems.extend(quoted.problem(paragraph.page));
            for quoted_paragraph in &paragraphs[index..quoted.end] {
                reader.act.add_words(quoted_paragraph.text.clone().into());
            }
            index = quoted.end;
        } else {
            index += reader.step(paragraph, &paragraphs[index + 1..], problems);
        }
    }
    reader.act
}

/// Whether a paragraph starts the closing formula, the signatures, an annex or a treaty's protocols.
fn follows_the_act(text: &str) -> bool {
    regex!(
        r"^(?:Niniejsze rozporządzenie wiąże w całości|Sporządzono w|W DOWÓD CZEGO|ZAŁĄCZNIKI?(?: [IVX0-9]+\w?)?$|PROTOK[OÓ]Ł)"
    )
    .is_match(text)
}

/// The rank of a heading such as `ROZDZIAŁ II`, `Sekcja 1` or `CZĘŚĆ PIERWSZA`.
fn heading_rank(text: &str) -> Option<usize> {
    let found = regex!(r"^(\p{Lu}\p{L}+) (?:[0-9]+[a-zA-Z]?|\p{Lu}+[a-z]?)$").captures(text)?;
    let keyword = found[1].to_lowercase();
    KEYWORDS.iter().position(|known| *known == keyword)
}

fn ends_article(paragraph: &EuParagraph) -> bool {
    paragraph.article_number().is_some() || heading_rank(&paragraph.text).is_some() || follows_the_act(&paragraph.text)
}

/// The paragraphs at the start of `below` that are the title of a division or an article: no label and no sentence.
fn title_in(below: &[EuParagraph]) -> Vec<&str> {
    let texts = below.iter().take_while(|paragraph| !ends_article(paragraph)).map(|paragraph| paragraph.text.as_str());
    texts.take_while(|text| !text.ends_with(['.', ':', ';', ',']) && label_of(text).is_none()).collect()
}

/// The label that a paragraph starts with. A list's dash is a long one, and a point may be in both brackets.
fn label_of(text: &str) -> Option<UnitLabel> {
    if text.starts_with("— ") {
        return Some(UnitLabel { level: UnitLevel::Tiret, numbers: Vec::new(), start: 0, end: '—'.len_utf8() });
    }
    let after_bracket = usize::from(regex!(r"^\([0-9]").is_match(text));
    let label = UnitLabel::at(text, after_bracket)?;
    let is_of_eu_law =
        matches!(label.level, UnitLevel::Section | UnitLevel::Point | UnitLevel::Letter | UnitLevel::Tiret);
    is_of_eu_law.then_some(UnitLabel { start: 0, ..label })
}

/// A unit that the current paragraph lies in.
struct OpenUnit {
    level: UnitLevel,
    words_indent: f32,
    /// The level and number of its latest part. A dash has no number.
    last_part: Option<(UnitLevel, Option<Number>)>,
    /// Whether its words have come to a list that can have no units, such as one with Roman numerals.
    has_inline_list: bool,
}

struct UnitReader {
    act: ActParagraphs,
    /// From the current article down to its innermost part. It is empty before the first article and after a heading.
    open_units: Vec<OpenUnit>,
    has_met_an_article: bool,
}

impl UnitReader {
    /// Reads a paragraph with any title `below` it, and says how many paragraphs that took.
    fn step(&mut self, paragraph: &EuParagraph, below: &[EuParagraph], problems: &mut Vec<Problem>) -> usize {
        let text = &paragraph.text;
        if let Some(rank) = heading_rank(text) {
            let title = title_in(below);
            self.act.add_heading(rank, format!("{text} {}", title.join(" ")).into());
            self.open_units.clear();
            return 1 + title.len();
        }
        if let Some(number) = paragraph.article_number() {
            let title = title_in(below);
            self.act.add_heading(ARTICLE_TITLE_RANK, title.join(" ").into());
            self.open_unit(
                UnitLabel { level: UnitLevel::Article, numbers: vec![number], start: 0, end: text.len() },
                paragraph,
            );
            self.has_met_an_article = true;
            if !title.is_empty() && below.get(title.len()).is_none_or(ends_article) {
                let message = format!("`{text}` has a title and no words, and is taken to be repealed");
                problems.push(Problem::warning(Code::StrayText, message).on_page(paragraph.page));
            }
            return 1 + title.len();
        }
        if self.open_units.is_empty() {
            if self.has_met_an_article {
                let message = format!("`{text}` belongs to no provision and is no heading");
                problems.push(Problem::error(Code::StrayText, message).on_page(paragraph.page));
            }
        } else if let Some(label) = label_of(text).filter(|label| self.starts_unit(label, paragraph)) {
            self.open_unit(label, paragraph);
        } else {
            self.add_words(paragraph);
        }
        1
    }

    /// Whether a label starts a unit. A second list in one unit would repeat the numbers of the first, and Roman
    /// numerals have no level, so their items stay in the words.
    fn starts_unit(&self, label: &UnitLabel, paragraph: &EuParagraph) -> bool {
        let Some(parent) = self.open_units.iter().rposition(|unit| unit.level < label.level) else { return false };
        let OpenUnit { last_part, has_inline_list, .. } = &self.open_units[parent];
        let open_part = self.open_units.get(parent + 1);
        let number = label.numbers.first();
        let is_roman =
            number.is_some_and(|number| regex!("^(?:i|ii|iii|iv|vi+|ix|xi+|v|x)$").is_match(number.as_str()));
        match last_part {
            Some((UnitLevel::Section, previous)) if label.level == UnitLevel::Section => number > previous.as_ref(),
            _ if label.level == UnitLevel::Section => true,
            _ if *has_inline_list => false,
            None => !is_roman,
            Some((level, _)) if *level != label.level => false,
            Some((_, None)) => open_part.is_some(),
            Some((_, Some(previous))) => {
                let is_nested =
                    open_part.is_some_and(|part| paragraph.words_indent > part.words_indent + NESTED_INDENT);
                // After `z)` comes `aa)`.
                let is_later =
                    |number: &Number| number > previous || (previous.as_str(), number.as_str()) == ("z", "aa");
                number.is_some_and(is_later) && !(is_roman && is_nested)
            }
        }
    }

    fn open_unit(&mut self, label: UnitLabel, paragraph: &EuParagraph) {
        self.open_units.retain(|unit| unit.level < label.level);
        if let Some(parent) = self.open_units.last_mut() {
            parent.last_part = Some((label.level, label.numbers.last().cloned()));
        }
        let words_indent = paragraph.words_indent;
        self.open_units.push(OpenUnit { level: label.level, words_indent, last_part: None, has_inline_list: false });
        self.act.add_unit(label, paragraph.text.clone().into());
    }

    /// Words belong to the innermost list item that they are aligned with, or else to their ust. or article.
    fn add_words(&mut self, paragraph: &EuParagraph) {
        let is_owner =
            |unit: &OpenUnit| unit.level < UnitLevel::Point || unit.words_indent < paragraph.indent + INDENT_TOLERANCE;
        let Some(owner) = self.open_units.iter().rposition(is_owner) else { return };
        let words = paragraph.text.clone().into();
        if owner + 1 < self.open_units.len() {
            self.open_units.truncate(owner + 1);
            self.act.add_closing(self.open_units[owner].level, words);
        } else {
            self.act.add_words(words);
        }
        self.open_units[owner].has_inline_list |= regex!(r"^\(?\w{1,4}\) ").is_match(&paragraph.text);
    }
}
