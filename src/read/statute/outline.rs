//! What each line of an act starts, and where its units and paragraphs end.

use super::body::StatuteBody;
use super::label::UnitLabel;
use super::position::Position;
use crate::law::unit::{Number, UnitLevel};
use crate::tables::problems::Problem;
use crate::text::regex;

#[derive(Debug)]
pub enum LineRole {
    /// Goes on with the words above.
    Continuation,
    /// Starts a unit, so it has at least one label. An article's line may also start its first § or ust.
    Unit(Vec<UnitLabel>),
    /// Starts the words after a list, which belong to the unit of this rank or the nearest above it.
    Closing(UnitLevel),
    /// Starts a heading. The text takes in the title on the lines below.
    Heading { rank: usize, text: String },
    /// Names articles that are gone with their heading.
    Repealed(Vec<Number>),
    /// Is a part of no provision, as a preamble, a heading's further lines and an annex are.
    Skipped,
}

#[derive(Debug)]
pub struct Outline {
    /// The role of each line of the body.
    pub roles: Vec<LineRole>,
}

impl Outline {
    /// Where the unit of `level` that holds `line` ends, with all its parts.
    pub fn unit_end(&self, line: usize, level: UnitLevel) -> Position {
        let line_after_unit = self.next_line(line, |role| match role {
            LineRole::Continuation => false,
            LineRole::Unit(labels) => labels[0].level.rank() <= level.rank(),
            LineRole::Closing(owner) => owner.rank() < level.rank(),
            LineRole::Heading { .. } | LineRole::Repealed(_) | LineRole::Skipped => true,
        });
        Position::start_of(line_after_unit)
    }

    /// The first line of the run of words that holds `line`.
    pub fn paragraph_start(&self, line: usize) -> usize {
        self.roles[..=line].iter().rposition(|role| !matches!(role, LineRole::Continuation)).unwrap_or(0)
    }

    /// Where the run of words that holds `line` ends.
    pub fn paragraph_end(&self, line: usize) -> Position {
        Position::start_of(self.next_line(line, |role| !matches!(role, LineRole::Continuation)))
    }

    /// The first line below `line` that has a wanted role, or else the number of lines.
    pub fn next_line(&self, line: usize, is_wanted: impl Fn(&LineRole) -> bool) -> usize {
        let end = self.roles.len();
        (line + 1..end).find(|&next| is_wanted(&self.roles[next])).unwrap_or(end)
    }

    /// The last line that is a part of a provision or starts a heading. Only annexes come after it.
    pub fn last_line_of_act(&self) -> Option<usize> {
        self.roles.iter().rposition(|role| !matches!(role, LineRole::Skipped))
    }

    /// The labels of the units that `line` starts.
    pub fn labels(&self, line: usize) -> &[UnitLabel] {
        match &self.roles[line] {
            LineRole::Unit(labels) => labels,
            _ => &[],
        }
    }

    /// The label of the article that `line` starts.
    pub fn article_label(&self, line: usize) -> Option<&UnitLabel> {
        self.labels(line).first().filter(|label| label.level == UnitLevel::Article)
    }

    /// The number of the article that `line` is in.
    pub fn article_at(&self, line: usize) -> Option<&Number> {
        let label = (0..=line).rev().find_map(|line| self.article_label(line))?;
        label.numbers.first()
    }

    /// Gives a problem the page and article of `line`.
    pub fn locate(&self, problem: Problem, line: usize, body: &StatuteBody) -> Problem {
        let record = self.article_at(line).map(|article| format!("art. {article}"));
        Problem { record, ..problem.on_page(body.lines[line].page) }
    }

    /// The articles that come right after a division which is repealed or left out whole.
    pub fn articles_after_empty_division(&self, body: &StatuteBody) -> Vec<&Number> {
        let mut articles = Vec::new();
        for (line, role) in self.roles.iter().enumerate() {
            let is_outside_provisions = matches!(role, LineRole::Heading { .. } | LineRole::Skipped);
            if is_outside_provisions
                && regex!("uchylon|pominięt").is_match(&body.lines[line].text)
                && let Some(article) = self.first_number_below(line)
            {
                articles.push(article);
            }
        }
        articles
    }

    fn first_number_below(&self, line: usize) -> Option<&Number> {
        let next = self.next_line(line, |role| matches!(role, LineRole::Unit(_) | LineRole::Repealed(_)));
        match self.roles.get(next)? {
            LineRole::Repealed(articles) => articles.first(),
            _ => self.labels(next).first()?.numbers.first(),
        }
    }
}

/// Whether words start a penalty, which closes the whole list of offences and never one item of it.
pub fn is_sanction(text: &str) -> bool {
    regex!(r"^[\[<]?(?:– )?podlega(?:ją)? (?:karze|grzywnie)").is_match(text)
}
