//! The sentences of a provision, which commands name by their place.

use std::ops::Range;

use super::operation::{Change, Operation, Sentences};
use crate::law::unit::Unit;
use crate::text::regex;

/// A full stop after one of these ends no sentence.
const ABBREVIATIONS: [&str; 12] = ["Dz", "U", "Urz", "art", "ust", "poz", "im", "św", "m.st", "st", "np", "tj"];

/// Where each sentence stands. It is `None` if a year may or may not end one, as in `z 1964 r. Kodeks cywilny`.
pub fn places(text: &str) -> Option<Vec<Range<usize>>> {
    let mut places = Vec::new();
    let mut start = 0;
    for stop in regex!(r"([\w.]*)\.[”)]? ").captures_iter(text) {
        let space = stop.get_match().end() - 1;
        if !text[space + 1..].starts_with(char::is_uppercase) {
            continue;
        }
        let is_before_title =
            regex!("^ (?:Nr|Kodeks|Prawo|Przepisy wprowadzające|Ordynacja|Karta)").is_match(&text[space..]);
        match &stop[1] {
            "r" if text[space..].starts_with(" Nr") => continue,
            "r" if is_before_title => return None,
            word if ABBREVIATIONS.contains(&word) => continue,
            _ => {}
        }
        places.push(start..space);
        start = space + 1;
    }
    places.push(start..text.len());
    Some(places)
}

/// Where the wanted sentences stand together.
pub fn place_of(text: &str, wanted: Sentences) -> Option<Range<usize>> {
    let places = places(text)?;
    match wanted {
        Sentences::Last => places.last().cloned(),
        Sentences::Numbered { first, last } => Some(places.get(first - 1)?.start..places.get(last - 1)?.end),
    }
}

/// The units in which an act's commands so far have moved sentences, each with the last sentence that kept its place.
#[derive(Default)]
pub struct SentenceShifts(Vec<(Unit, usize)>);

impl SentenceShifts {
    /// Fails if an operation names a sentence that has moved, as it may mean the old count or the new.
    pub fn note(&mut self, operations: &[Operation]) -> Result<(), String> {
        for Operation { target, change } in operations {
            let (Some(unit), Some(Sentences::Numbered { first, last })) = (&target.unit, target.sentences) else {
                continue;
            };
            let has_moved = self.0.iter().any(|(shifted, kept)| shifted.is_same(unit) && last > *kept);
            if has_moved && !matches!(change, Change::AddWords(_)) {
                return Err("it counts sentences that the same act has moved".to_owned());
            }
            match change {
                Change::Repeal | Change::AddWords(_) => self.0.push((unit.clone(), first - 1)),
                Change::Reword(words) if places(words).is_none_or(|new| new.len() != last - first + 1) => {
                    self.0.push((unit.clone(), first));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abbreviation_ends_no_sentence() {
        let text = "Smok (Dz. U. Nr 5) lata. Stosuje się art. 4. Koniec.";
        let second = place_of(text, Sentences::Numbered { first: 2, last: 2 }).unwrap();
        assert_eq!(&text[second], "Stosuje się art. 4.");
        assert_eq!(places("Ustawa z 1964 r. Kodeks cywilny. Koniec."), None);
    }
}
