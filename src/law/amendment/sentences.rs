//! The sentences of a provision, which commands name by their place.

use std::ops::Range;

use super::operation::Sentences;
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
