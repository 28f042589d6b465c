//! Headings: the divisions of an act above the article.

use crate::law::citation::{self, CitedProvision};
use crate::law::registry::Registry;
use crate::law::unit::Number;
use crate::text::regex;

/// Outermost first. A heading with no keyword ranks below them all.
const KEYWORDS: [&str; 6] = ["część", "księga", "tytuł", "dział", "rozdział", "oddział"];
pub const UNNAMED_RANK: usize = KEYWORDS.len();

/// The rank of a line such as `DZIAŁ IVa` or `KSIĘGA PIERWSZA`.
pub fn rank(text: &str) -> Option<usize> {
    let text = text.trim_matches(['[', ']', '<', '>', ' ']);
    let (keyword, number) = text.split_once(' ')?;
    let rank =
        KEYWORDS.iter().position(|it| keyword.starts_with(char::is_uppercase) && *it == keyword.to_lowercase())?;
    let is_number = regex!(r"^(?:(?:\d+|[IVXLC]+) ?[a-zA-Z]{0,3}|\p{Lu}+(?: \p{Lu}+)?)(?:\^\w+)?\.?(?: \(\w+\)\.?)?$")
        .is_match(number);
    is_number.then_some(rank)
}

/// A line such as `(zawierający art. 417–424 – uchylony)` or `(Rozdział 3 – uchylony)`.
pub fn is_note(text: &str) -> bool {
    text.starts_with('(') && regex!(r"^\((?:zawierając|oznaczenie|.* – (?:uchylon|pominięt)\w+\)\.?$)").is_match(text)
}

/// Whether a line is a heading's keyword, or a note in place of its title.
pub fn is_heading(text: &str) -> bool {
    rank(text).is_some() || is_note(text) || regex!(r"^\((?:uchylon|pominięt)\w+\)\.?$").is_match(text)
}

/// The first line of what follows the act: an annex or the signature.
pub fn is_annex(text: &str) -> bool {
    (text.starts_with("Za") || text.starts_with("ZA") || text.starts_with("Prezydent"))
        && regex!(r"^(?:(?i:załączniki?(?: nr \d| do ustawy| do rozporządzenia|$))|Prezydent Rzeczypospolitej Polskiej: \p{Lu}\.)")
            .is_match(text)
}

/// The articles that exist only in a heading's note.
pub fn articles_in_note(note: &str) -> Vec<Number> {
    let cited = if note.starts_with("(zawierając") { citation::parse(note, &Registry::default()) } else { Vec::new() };
    cited.into_iter().map(|CitedProvision { unit, .. }| unit.article().clone()).collect()
}

/// The headings above the current point of an act.
#[derive(Debug, Default)]
pub struct Place(Vec<(usize, String)>);

impl Place {
    pub fn enter(&mut self, rank: usize, heading: &str) {
        self.0.retain(|(outer, _)| *outer < rank);
        self.0.push((rank, heading.to_owned()));
    }

    pub fn path(&self) -> Option<String> {
        let headings: Vec<&str> = self.0.iter().map(|(_, heading)| heading.as_str()).collect();
        (!headings.is_empty()).then(|| headings.join(" / "))
    }
}
