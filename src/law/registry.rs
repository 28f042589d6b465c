//! The acts that have a known id, and the names that they go by.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};

use super::act::{ActId, ActName, Area};
use crate::text::stem::stem;
use crate::text::words::{Words, without_diacritics};

/// A title that is cut short must have this many words to be recognised without the help of a date.
const FEWEST_WORDS_OF_A_CUT_TITLE: usize = 3;
/// In a shorter word, one wrong letter makes another word.
const SHORTEST_MISPRINTED_BYTES: usize = 5;

/// An act of the registry.
#[derive(Debug, Clone)]
pub struct RegisteredAct {
    pub id: ActId,
    pub name: ActName,
    pub area: Option<Area>,
    pub abbreviations: Vec<String>,
    /// Other titles and nicknames.
    pub aliases: Vec<String>,
}

/// Why an act cannot join the registry.
#[derive(Debug, thiserror::Error)]
pub enum RegistryConflict {
    #[error("{0} is listed twice")]
    RepeatedId(ActId),
    #[error("`{abbreviation}` stands for both {first} and {second}")]
    SharedAbbreviation { abbreviation: String, first: ActId, second: ActId },
}

/// The acts that citations and title pages are matched against.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    acts: Vec<RegisteredAct>,
    /// The position in `acts` for each abbreviation's letters alone, in lower case: `kpc`.
    abbreviations: BTreeMap<String, usize>,
    titles: Vec<StemmedTitle>,
}

/// A title or an alias, in a form that is the same in every grammatical case.
#[derive(Debug, Clone)]
struct StemmedTitle {
    stems: Vec<String>,
    /// The act's position in the registry.
    position: usize,
}

/// How well a title fits some words. The greater fits better, by the fields in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TitleFit {
    matched_words: usize,
    is_whole_title: bool,
    is_same_date: bool,
}

impl Registry {
    /// Adds an act, unless its id or one of its abbreviations is taken.
    pub fn insert(&mut self, act: RegisteredAct) -> Result<(), RegistryConflict> {
        if self.get(&act.id).is_some() {
            return Err(RegistryConflict::RepeatedId(act.id));
        }
        let position = self.acts.len();
        for abbreviation in &act.abbreviations {
            let letters = Words::of(abbreviation).iter().map(without_diacritics).collect();
            if let Some(other) = self.abbreviations.insert(letters, position)
                && other != position
            {
                return Err(RegistryConflict::SharedAbbreviation {
                    abbreviation: abbreviation.clone(),
                    first: self.acts[other].id.clone(),
                    second: act.id,
                });
            }
        }
        for title in act.aliases.iter().chain([&act.name.title]) {
            let stems = Words::of(title).iter().map(title_stem).collect();
            self.titles.push(StemmedTitle { stems, position });
        }
        self.acts.push(act);
        Ok(())
    }

    pub fn get(&self, id: &ActId) -> Option<&RegisteredAct> {
        self.acts.iter().find(|act| act.id == *id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &ActId> {
        self.acts.iter().map(|act| &act.id)
    }

    /// The act's area of law. EU law that is given none counts as constitutional, listed or not.
    pub fn area_of(&self, id: &ActId) -> Option<Area> {
        let listed_area = self.get(id).and_then(|act| act.area);
        if listed_area.is_none() && id.is_european() {
            return Some(Area::Constitutional);
        }
        listed_area
    }

    /// The act whose abbreviation has these lower-case letters: `kpc` for `k.p.c.`.
    pub fn by_abbreviation(&self, letters: &str) -> Option<&RegisteredAct> {
        self.abbreviations.get(&without_diacritics(letters)).map(|&position| &self.acts[position])
    }

    /// Whether any abbreviation starts with these lower-case letters.
    pub fn has_abbreviation_from(&self, letters: &str) -> bool {
        let letters = without_diacritics(letters);
        let next_in_order = self.abbreviations.range(letters.clone()..).next();
        next_in_order.is_some_and(|(abbreviation, _)| abbreviation.starts_with(&letters))
    }

    /// How many words the longest title has that has this date, or starts as `first_words` do in any grammatical case.
    /// `by_title` needs no more words than that. `None` if there is no such title.
    pub fn longest_title_from(&self, date: Option<NaiveDate>, first_words: &[&str]) -> Option<usize> {
        debug_assert!(
            first_words.len() <= FEWEST_WORDS_OF_A_CUT_TITLE,
            "a title may be cut short before these words end"
        );
        let stems: Vec<String> = first_words.iter().map(|word| title_stem(&word.to_lowercase())).collect();
        let may_be_meant = |title: &&StemmedTitle| {
            let is_same_date = date.is_some() && date == self.acts[title.position].name.date;
            is_same_date || title.stems.iter().zip(&stems).all(|(own, cited)| own == cited)
        };
        self.titles.iter().filter(may_be_meant).map(|title| title.stems.len()).max()
    }

    /// The act that a title page names. Unlike a citation, a title page must have the date right.
    pub fn by_name(&self, name: &ActName) -> Option<&RegisteredAct> {
        let words = Words::of(&name.title);
        let words: Vec<&str> = words.iter().collect();
        let (act, _) = self.by_title(name.date, &words, |count| count == words.len())?;
        if act.name.date == name.date { Some(act) } else { None }
    }

    /// The act that has this title and no more, whatever its date.
    pub fn by_whole_title(&self, title: &str) -> Option<&RegisteredAct> {
        let stems: Vec<String> = Words::of(title).iter().map(title_stem).collect();
        self.titles.iter().find(|title| title.stems == stems).map(|title| &self.acts[title.position])
    }

    /// The one act that best fits a date and the lower-case `words` that follow it, and how many of
    /// them are its title. A title may be cut short if the date agrees or the text `stops_after` it.
    pub fn by_title(
        &self,
        date: Option<NaiveDate>,
        words: &[&str],
        stops_after: impl Fn(usize) -> bool,
    ) -> Option<(&RegisteredAct, usize)> {
        let longest_title = self.titles.iter().map(|title| title.stems.len()).max()?;
        let stems: Vec<String> = words.iter().take(longest_title).map(|word| title_stem(word)).collect();
        let mut fits = Vec::new();
        for title in &self.titles {
            if let Some(fit) = self.fit_of(title, date, &stems, &stops_after) {
                fits.push((fit, title.position));
            }
        }
        let &(best, best_position) = fits.iter().max()?;
        let is_ambiguous = fits.iter().any(|&(fit, position)| fit == best && position != best_position);
        if is_ambiguous {
            return None;
        }
        Some((&self.acts[best_position], best.matched_words))
    }

    /// How well one title fits a cited date and the stems after it, or `None` if it cannot be the one meant.
    fn fit_of(
        &self,
        title: &StemmedTitle,
        cited_date: Option<NaiveDate>,
        cited_stems: &[String],
        stops_after: impl Fn(usize) -> bool,
    ) -> Option<TitleFit> {
        let own_date = self.acts[title.position].name.date;
        let is_same_date = cited_date.is_some() && cited_date == own_date;
        let is_alike = |own: &str, cited: &str| own == cited || (is_same_date && is_misprint(own, cited));
        let matched_words = title.stems.iter().zip(cited_stems).take_while(|(own, cited)| is_alike(own, cited)).count();
        let is_whole_title = matched_words == title.stems.len() && matched_words > 0;
        let is_long_enough = matched_words >= FEWEST_WORDS_OF_A_CUT_TITLE;
        let can_be_meant = match (cited_date, own_date) {
            _ if is_same_date => is_whole_title || is_long_enough || stops_after(matched_words),
            (Some(cited), Some(own)) => is_whole_title && differ_in_one_part(cited, own),
            _ => is_whole_title || (is_long_enough && stops_after(matched_words)),
        };
        if !can_be_meant {
            return None;
        }
        Some(TitleFit { matched_words, is_whole_title, is_same_date })
    }
}

/// A lower-case word's stem, which is the same whether or not it is typed with Polish letters.
fn title_stem(word: &str) -> String {
    let word = without_diacritics(word);
    // The ending `ów` has lost its accent.
    word.strip_suffix("ow").unwrap_or_else(|| stem(&word)).to_owned()
}

/// Whether `printed` is `word` with at most one letter added, dropped, changed or swapped with the next.
fn is_misprint(word: &str, printed: &str) -> bool {
    word.len() >= SHORTEST_MISPRINTED_BYTES && strsim::osa_distance(word, printed) <= 1
}

/// Whether two dates differ as by a slip of the pen. An earlier act of the same title differs in more.
pub fn differ_in_one_part(a: NaiveDate, b: NaiveDate) -> bool {
    let differences = [a.day() != b.day(), a.month() != b.month(), a.year() != b.year()];
    differences.into_iter().filter(|&differs| differs).count() == 1
}

#[cfg(test)]
mod tests {
    use crate::law::made_up::{act, day, registry};

    /// How many words of `text` are the title of an act, if any is meant.
    fn title_length(date: Option<&str>, text: &str) -> Option<usize> {
        let words: Vec<&str> = text.split(' ').collect();
        registry().by_title(date.map(day), &words, |count| count == words.len()).map(|(_, length)| length)
    }

    #[test]
    fn a_title_may_be_cut_short_where_the_text_stops_or_the_date_agrees() {
        assert_eq!(title_length(None, "kodeksu karnego stanowi"), Some(2));
        assert_eq!(title_length(None, "o hodowli smoków"), Some(3));
        assert_eq!(title_length(None, "o hodowli smoków stanowi"), None);
        assert_eq!(title_length(Some("2001-03-05"), "o hodowil smoków stanowi"), Some(3));
    }

    #[test]
    fn a_whole_title_survives_one_slip_in_its_date() {
        assert_eq!(title_length(Some("1997-07-06"), "kodeks karny"), Some(2));
        assert_eq!(title_length(Some("1969-04-19"), "kodeks karny"), None);
    }

    #[test]
    fn an_id_or_an_abbreviation_cannot_be_taken_twice() {
        let refusal = |id| registry().insert(act(id, "2002-01-01", "o kotach", "KC")).unwrap_err().to_string();
        assert_eq!(refusal("DU/1964/93"), "DU/1964/93 is listed twice");
        assert_eq!(refusal("DU/2002/1"), "`KC` stands for both DU/1964/93 and DU/2002/1");
    }
}
