//! The acts that have a known id, and the names that they go by.

use chrono::{Datelike, NaiveDate};
use rustc_hash::FxHashMap;

use super::act::{ActId, ActName, Area};
use crate::text::stem::stem;
use crate::text::words::Words;

#[derive(Debug, Clone)]
pub struct Act {
    pub id: ActId,
    pub name: ActName,
    pub area: Option<Area>,
    pub abbreviations: Vec<String>,
    /// Other titles and nicknames.
    pub aliases: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Registry {
    acts: Vec<Act>,
    /// Keyed by an abbreviation's letters alone, in lower case.
    abbreviations: FxHashMap<String, usize>,
    /// The stems of each title and alias.
    titles: Vec<(Vec<String>, usize)>,
}

impl Registry {
    /// Adds an act, unless its id or one of its abbreviations is taken.
    pub fn insert(&mut self, act: Act) -> Result<(), String> {
        if self.get(&act.id).is_some() {
            return Err(format!("{} is listed twice", act.id));
        }
        let index = self.acts.len();
        for abbreviation in &act.abbreviations {
            let letters = Words::of(abbreviation).iter().collect();
            if let Some(other) = self.abbreviations.insert(letters, index).filter(|&other| other != index) {
                return Err(format!("`{abbreviation}` stands for both {} and {}", self.acts[other].id, act.id));
            }
        }
        for title in act.aliases.iter().chain([&act.name.title]) {
            self.titles.push((Words::of(title).iter().map(|word| stem(word).to_owned()).collect(), index));
        }
        self.acts.push(act);
        Ok(())
    }

    pub fn get(&self, id: &ActId) -> Option<&Act> {
        self.acts.iter().find(|act| act.id == *id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &ActId> {
        self.acts.iter().map(|act| &act.id)
    }

    /// All EU law is of one area, listed or not.
    pub fn area_of(&self, id: &ActId) -> Option<Area> {
        self.get(id).and_then(|act| act.area).or(id.is_european().then_some(Area::Constitutional))
    }

    pub fn by_abbreviation(&self, letters: &str) -> Option<&Act> {
        self.abbreviations.get(letters).map(|&index| &self.acts[index])
    }

    /// Whether any title or alias starts with this lower-case word, in any grammatical case.
    pub fn has_title_from(&self, word: &str) -> bool {
        let stem = stem(word);
        self.titles.iter().any(|(title, _)| title.first().is_some_and(|first| first == stem))
    }

    /// The act on a title page.
    pub fn by_name(&self, name: &ActName) -> Option<&Act> {
        let words = Words::of(&name.title);
        let words: Vec<&str> = words.iter().collect();
        let (act, _) = self.by_title(name.date, &words, |count| count == words.len())?;
        (act.name.date == name.date).then_some(act)
    }

    /// The one act that best fits a date and the lower-case `words` that follow it, and how many of
    /// them are its title. A title may be cut short if the date agrees or the text `stops_after` it.
    pub fn by_title(
        &self,
        date: Option<NaiveDate>,
        words: &[&str],
        stops_after: impl Fn(usize) -> bool,
    ) -> Option<(&Act, usize)> {
        let longest_title = self.titles.iter().map(|(title, _)| title.len()).max()?;
        let stems: Vec<&str> = words.iter().take(longest_title).map(|word| stem(word)).collect();
        let mut fits = Vec::new();
        for (title, index) in &self.titles {
            let act = &self.acts[*index];
            let same_date = date.is_some() && date == act.name.date;
            let is_alike = |(own, theirs): &(&String, &&str)| own == *theirs || (same_date && is_misprint(own, theirs));
            let count = title.iter().zip(&stems).take_while(is_alike).count();
            let whole = count == title.len() && count > 0;
            let fit = match date.zip(act.name.date) {
                _ if same_date => whole || count >= 3 || stops_after(count),
                Some((cited, own)) => whole && differ_in_one_part(cited, own),
                None => whole || (count >= 3 && stops_after(count)),
            };
            if fit {
                fits.push(((count, whole, same_date), *index));
            }
        }
        let &(best, index) = fits.iter().max()?;
        fits.iter().all(|&(rank, other)| rank < best || other == index).then(|| (&self.acts[index], best.0))
    }
}

fn is_misprint(word: &str, printed: &str) -> bool {
    word.len() >= 5 && strsim::osa_distance(word, printed) <= 1
}

/// A slip of the pen. An earlier act of the same title differs in more.
fn differ_in_one_part(a: NaiveDate, b: NaiveDate) -> bool {
    [a.day() != b.day(), a.month() != b.month(), a.year() != b.year()].into_iter().filter(|&differs| differs).count()
        == 1
}
