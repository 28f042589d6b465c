//! Headings, which name the divisions of an act above the article, judged by their characters alone.

use super::body::CHANGE_BRACKETS_AND_SPACE;
use crate::law::citation;
use crate::law::registry::Registry;
use crate::law::unit::Number;
use crate::text::regex;

/// The words that start a heading, from the largest division to the smallest. A heading's rank is its index here.
const KEYWORDS: [&str; 6] = ["część", "księga", "tytuł", "dział", "rozdział", "oddział"];
/// A heading with no keyword ranks below them all.
pub const UNNAMED_RANK: usize = KEYWORDS.len();

/// The rank of a line such as `DZIAŁ IVa` or `KSIĘGA PIERWSZA`.
pub fn rank(text: &str) -> Option<usize> {
    let (keyword, number) = text.trim_matches(CHANGE_BRACKETS_AND_SPACE).split_once(' ')?;
    if !keyword.starts_with(char::is_uppercase) {
        return None;
    }
    let keyword = keyword.to_lowercase();
    let rank = KEYWORDS.iter().position(|known| *known == keyword)?;
    let figures_or_words =
        regex!(r"^(?:(?:\d+|[IVXLC]+) ?[a-zA-Z]{0,3}|\p{Lu}+(?: \p{Lu}+)?)(?:\^\w+)?\.?(?: \(\w+\)\.?)?$");
    if figures_or_words.is_match(number) { Some(rank) } else { None }
}

/// Whether a line is a note such as `(zawierający art. 417–424 – uchylony)` or `(Rozdział 3 – uchylony)`.
pub fn is_note(text: &str) -> bool {
    text.starts_with('(') && regex!(r"^\((?:zawierając|oznaczenie|.* – (?:uchylon|pominięt)\w+\)\.?$)").is_match(text)
}

/// Whether a line is a heading's keyword, or a note in place of its title.
pub fn is_heading(text: &str) -> bool {
    rank(text).is_some() || is_note(text) || regex!(r"^\((?:uchylon|pominięt)\w+\)\.?$").is_match(text)
}

/// Whether a line starts what follows the act: an annex or the signature.
pub fn is_annex(text: &str) -> bool {
    let may_match = text.starts_with("Za") || text.starts_with("ZA") || text.starts_with("Prezydent");
    may_match
        && regex!(r"^(?:(?i:załączniki?(?: nr \d| do ustawy| do rozporządzenia|$))|Prezydent Rzeczypospolitej Polskiej: \p{Lu}\.)")
            .is_match(text)
}

/// The articles that exist only in a heading's note, such as `(zawierający art. 417–424 – uchylony)`.
pub fn articles_in_note(note: &str) -> Vec<Number> {
    if !note.starts_with("(zawierając") {
        return Vec::new();
    }
    let cited = citation::parse(note, &Registry::default());
    cited.into_iter().map(|provision| provision.unit.article().clone()).collect()
}

/// The headings above the current point of an act, each with its rank, from the largest division down.
#[derive(Debug, Default)]
pub struct OpenHeadings(Vec<(usize, String)>);

impl OpenHeadings {
    /// Starts a division, which ends those of its own rank and below. An empty heading only ends them.
    pub fn enter(&mut self, rank: usize, heading: &str) {
        self.0.retain(|(outer_rank, _)| *outer_rank < rank);
        if !heading.is_empty() {
            self.0.push((rank, heading.to_owned()));
        }
    }

    /// The headings as a provision's `place`: `DZIAŁ I Osoby / Rozdział 2 Zdolność`.
    pub fn path(&self) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let headings: Vec<&str> = self.0.iter().map(|(_, heading)| heading.as_str()).collect();
        Some(headings.join(" / "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_a_capitalised_keyword_with_a_number() {
        assert_eq!(rank("KSIĘGA PIERWSZA"), Some(1));
        assert_eq!(rank("<Rozdział 3a>"), Some(4));
        assert_eq!(rank("rozdział 3"), None);
        assert_eq!(rank("Tytuł wykonawczy stanowi podstawę"), None);
    }

    #[test]
    fn a_division_ends_those_of_its_rank_and_below() {
        let mut headings = OpenHeadings::default();
        for (rank, heading) in [(3, "DZIAŁ I"), (4, "Rozdział 1"), (5, "Oddział 1"), (4, "Rozdział 2")] {
            headings.enter(rank, heading);
        }
        assert_eq!(headings.path().unwrap(), "DZIAŁ I / Rozdział 2");
    }
}
