//! Replaces, adds and strikes words within a unit.

use std::ops::Range;

use super::inflection;
use super::operation::{Occurrence, Portion, Sentences, WordEdit};
use super::sentences;
use super::splice::{END_MARKS, Splice, append_words, spliced};
use crate::law::tree::UnitNode;

/// Carries out the edit in that portion of the unit, and gives the number of places that it changed.
pub fn apply(
    node: &mut UnitNode,
    portion: Portion,
    sentences: Option<Sentences>,
    edit: &WordEdit,
) -> Result<usize, String> {
    if node.any(&|node| node.trust.is_unprinted) {
        return Err("the print does not give the words to change".to_owned());
    }
    if is_at_end(node, portion, edit) && sentences.is_none() {
        return edit_end(last_words(node, portion), edit).map(|()| 1);
    }
    let mut changed = 0;
    let mut outcome = Ok(());
    let mut edit_text = |node: &mut UnitNode, is_closing: bool| {
        let text = if is_closing { &mut node.closing } else { &mut node.opening };
        match edit_within(text, sentences, edit) {
            Ok(count) => {
                changed += count;
                node.trust.is_inferred |= count > 0 && edit.occurrence == Occurrence::EveryForm;
            }
            Err(reason) => outcome = Err(reason),
        }
    };
    match portion {
        Portion::Closing if !node.closing.is_empty() => edit_text(node, true),
        Portion::Opening => edit_text(node, false),
        Portion::Whole if sentences.is_some() && node.parts.is_empty() => edit_text(node, false),
        _ if sentences.is_some() => return edit_anywhere_once(node, edit),
        _ => node.visit_mut(&mut |node| {
            edit_text(node, false);
            edit_text(node, true);
        }),
    }
    outcome.map(|()| changed)
}

/// Sentences run through a list, so there the words must be in just one place of the unit.
fn edit_anywhere_once(node: &mut UnitNode, edit: &WordEdit) -> Result<usize, String> {
    match apply(node, Portion::Whole, None, edit)? {
        changed @ 0..=1 => Ok(changed),
        _ => Err("the sentence cannot be told in a unit with a list".to_owned()),
    }
}

/// A mark that is named with no words beside it is the one at the end, unless only another can be meant.
fn is_at_end(node: &mut UnitNode, portion: Portion, edit: &WordEdit) -> bool {
    let is_unanchored = edit.before.is_empty() && edit.after.is_empty();
    let is_mark = |words: &str| words.chars().all(|it| END_MARKS.contains(&it));
    let is_last_mark = is_mark(&edit.old) && (is_mark(&edit.new) || last_words(node, portion).ends_with(&edit.old));
    is_unanchored && (edit.occurrence == Occurrence::AtEnd || is_last_mark)
}

fn last_words(node: &mut UnitNode, portion: Portion) -> &mut String {
    let ends_with_closing = node.parts.last().is_none_or(|last| last.level >= crate::law::unit::UnitLevel::Point);
    match node.parts.len().checked_sub(1) {
        _ if portion == Portion::Opening => &mut node.opening,
        _ if !node.closing.is_empty() && ends_with_closing => &mut node.closing,
        Some(last) => last_words(&mut node.parts[last], Portion::Whole),
        None => &mut node.opening,
    }
}

/// Prints mend punctuation unbidden, so any mark at the end stands for the one that is named.
fn edit_end(text: &mut String, edit: &WordEdit) -> Result<(), String> {
    let is_abbreviated = text.ends_with(" r.");
    let mark = text.chars().next_back().filter(|last| END_MARKS.contains(last));
    let mut length = text.len() - usize::from(mark.is_some() && !is_abbreviated);
    let old_words = edit.old.trim_end_matches(END_MARKS);
    if !old_words.is_empty() {
        let last = find(&text[..length], old_words).pop().filter(|place| text[place.end..length].len() <= 1);
        length = text[..last.ok_or("the words to change are not at its end")?.start].trim_end().len();
    }
    text.truncate(length);
    append_words(text, &edit.new);
    // A conjunction leads on to the next item. Other words end as the unit did.
    let leads_on = ["lub", "albo", "oraz", "i"].iter().any(|word| text.ends_with(&format!(" {word}")));
    let strikes_mark = edit.new.is_empty() && old_words.is_empty();
    if !text.ends_with(END_MARKS) && !leads_on && !strikes_mark {
        text.extend(mark);
    }
    Ok(())
}

fn edit_within(text: &mut String, wanted: Option<Sentences>, edit: &WordEdit) -> Result<usize, String> {
    let scope = match wanted {
        Some(wanted) => sentences::place_of(text, wanted).ok_or("it has no such sentence")?,
        None => 0..text.len(),
    };
    let mut words = text[scope.clone()].to_owned();
    let count = if edit.occurrence == Occurrence::AtEnd && edit.before.is_empty() {
        edit_end(&mut words, edit).map(|()| 1)?
    } else {
        let splices = splices(&words, edit)?;
        for splice in splices.iter().rev() {
            words = spliced(&words, splice);
        }
        splices.len()
    };
    text.replace_range(scope, &words);
    Ok(count)
}

fn splices(text: &str, edit: &WordEdit) -> Result<Vec<Splice>, String> {
    if edit.occurrence == Occurrence::EveryForm {
        return inflection::splices(text, edit);
    }
    let mut splices = Vec::new();
    for place in find(text, &format!("{} {} {}", edit.before, edit.old, edit.after)) {
        let start = after_characters(text, place.start, squeezed(&edit.before).chars().count());
        let end = after_characters(text, start, squeezed(&edit.old).chars().count());
        splices.push(Splice { place: start..end, words: edit.new.clone() });
    }
    Ok(splices)
}

/// Each place where `words` stand as whole words, whatever the spaces and the kind of dash.
fn find(text: &str, words: &str) -> Vec<Range<usize>> {
    let wanted = squeezed(words);
    let mut offsets = Vec::with_capacity(text.len());
    for (offset, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        offsets.extend(std::iter::repeat_n(offset..offset + character.len_utf8(), plain(character).len_utf8()));
    }
    let is_in_word = |character: char| character.is_alphanumeric() || character == '^';
    let mut places = Vec::new();
    for (start, found) in squeezed(text).match_indices(&wanted).filter(|_| !wanted.is_empty()) {
        let place = offsets[start].start..offsets[start + found.len() - 1].end;
        let splits_start = found.starts_with(is_in_word) && text[..place.start].ends_with(is_in_word);
        let splits_end = found.ends_with(is_in_word) && text[place.end..].starts_with(is_in_word);
        if !splits_start && !splits_end {
            places.push(place);
        }
    }
    places
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|character| !character.is_whitespace()).map(plain).collect()
}

fn plain(character: char) -> char {
    match character {
        '–' | '−' | '—' | '‒' | '‑' => '-',
        '«' | '»' | '„' | '”' => '"',
        _ => character,
    }
}

/// The offset after `count` characters that are not spaces.
fn after_characters(text: &str, start: usize, count: usize) -> usize {
    let characters = text[start..].char_indices().filter(|(_, character)| !character.is_whitespace());
    characters.take(count).last().map_or(start, |(offset, character)| start + offset + character.len_utf8())
}
