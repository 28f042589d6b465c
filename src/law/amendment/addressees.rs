//! Tells which act a command is for, from the name that the command gives it.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use crate::law::act::{ActId, ActName, NameInWords};

/// A copy may have this many wrong letters in a title. More could make it another act of the same day.
const MOST_WRONG_LETTERS: usize = 2;

/// The acts that may be amended, under each title that they have had.
#[derive(Default)]
pub struct Addressees {
    by_date: BTreeMap<NaiveDate, Vec<NamedAct>>,
}

struct NamedAct {
    id: ActId,
    name: NameInWords,
    letters: String,
}

impl Addressees {
    pub fn insert(&mut self, id: &ActId, name: &ActName) {
        let Some(date) = name.date else { return };
        let act = NamedAct { id: id.clone(), name: name.in_words(), letters: letters_of(&name.title) };
        self.by_date.entry(date).or_default().push(act);
    }

    /// The one act with this date and whole title. A name with no date means the last such act before `day`.
    pub fn find(&self, name: &ActName, day: NaiveDate) -> Option<&ActId> {
        let words = name.in_words();
        let Some(date) = name.date else {
            let mut earlier = self.by_date.range(..day).rev().flat_map(|(_, acts)| acts);
            return earlier.find(|act| act.name.has_title_of(&words)).map(|act| &act.id);
        };
        let letters = letters_of(&name.title);
        let wrong_letters = |act: &NamedAct| {
            if act.name.has_title_of(&words) { 0 } else { strsim::levenshtein(&act.letters, &letters) }
        };
        let is_about_as_long = |act: &&NamedAct| act.letters.len().abs_diff(letters.len()) <= letters.len() / 4;
        let mut fits: Vec<(usize, &ActId)> =
            self.by_date.get(&date)?.iter().filter(is_about_as_long).map(|act| (wrong_letters(act), &act.id)).collect();
        fits.retain(|(wrong, _)| *wrong <= MOST_WRONG_LETTERS);
        let &(fewest, best) = fits.iter().min()?;
        let is_ambiguous = fits.iter().any(|&(wrong, id)| wrong == fewest && id != best);
        (!is_ambiguous).then_some(best)
    }
}

fn letters_of(title: &str) -> String {
    title.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::day;

    fn found(cited: &str, on: &str) -> Option<String> {
        let mut addressees = Addressees::default();
        for (id, title) in [
            ("DU/1969/94", "z dnia 19 kwietnia 1969 r. Kodeks karny"),
            ("DU/1997/553", "z dnia 6 czerwca 1997 r. Kodeks karny"),
        ] {
            addressees.insert(&id.parse().unwrap(), &ActName::from_full_title(title));
        }
        addressees.find(&ActName::from_full_title(cited), day(on)).map(ActId::to_string)
    }

    #[test]
    fn a_longer_title_of_the_same_day_is_another_act() {
        assert_eq!(found("z dnia 6 czerwca 1997 r. - Kodekskarny", "2000-01-01").unwrap(), "DU/1997/553");
        assert_eq!(found("z dnia 6 czerwca 1997 r. - Kodeks karny wykonawczy", "2000-01-01"), None);
    }

    #[test]
    fn a_code_with_no_date_is_that_of_the_amendments_time() {
        assert_eq!(found("Kodeks karnym", "1985-05-10").unwrap(), "DU/1969/94");
        assert_eq!(found("Kodeks karnym", "2000-01-01").unwrap(), "DU/1997/553");
    }
}
