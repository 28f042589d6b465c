//! The keys that changed, by an erratum or by a corrected file, and the errata of other kinds.

use super::as_text;
use super::effects::{ChangedKey, ScoreEffects};
use crate::export::record::{OtherErratum, QuestionKey, ReleaseRecord};
use crate::law::exam::Letter;
use crate::tables::dataset::QuestionRow;

/// A question that is new is compared with its key as printed, so that its errata are told too.
pub fn key_changes(old: &ReleaseRecord, new: &ReleaseRecord, questions: &[QuestionRow]) -> Vec<ChangedKey> {
    let mut changes = Vec::new();
    for question in questions {
        let earlier = old.questions.get(&question.id);
        let before = earlier.map_or_else(|| QuestionKey::printed(question), |earlier| earlier.key.clone());
        let earlier_erratum = earlier.and_then(|earlier| earlier.erratum.as_ref());
        let after = new.questions[&question.id].key.clone();
        if before == after {
            continue;
        }
        let mut new_choices = new.other_errata.difference(&old.other_errata);
        let choice = new_choices.find(|erratum| erratum.key_of == Some(question.exam_id));
        // An erratum that stands as it stood is not why the key's own letter or basis has changed.
        let is_printed_part_changed =
            before.answer != after.answer || (before.basis != after.basis && question.corrected_basis.is_none());
        let is_by_other_copy = is_printed_part_changed && question.erratum.as_ref() == earlier_erratum;
        let reason = match (&question.erratum, earlier_erratum, choice) {
            (Some(reason), _, _) if !is_by_other_copy => reason.clone(),
            (None, Some(reason), _) => format!("This erratum is withdrawn: {reason}"),
            (_, _, Some(choice)) => choice.reason.clone(),
            _ => "No erratum gives one. Another copy of the key is used, or the key is read otherwise.".to_owned(),
        };
        changes.push(ChangedKey { question_id: question.id.clone(), before, after, reason });
    }
    changes
}

pub fn line(change: &ChangedKey, effects: &ScoreEffects) -> String {
    let ChangedKey { question_id, before, after, reason } = change;
    let mut sentences = Vec::new();
    match (before.is_annulled, after.is_annulled) {
        (false, true) => sentences.push("It is annulled, so it is neither asked nor scored.".to_owned()),
        (true, false) => sentences.push("It is no longer annulled.".to_owned()),
        _ => {}
    }
    if letters(before) != letters(after) {
        sentences.push(format!("The answer is {}, and was {}.", letters(after), letters(before)));
    }
    if before.basis != after.basis {
        sentences.push(format!("The basis is {}, and was {}.", basis(after), basis(before)));
    }
    let effect = effects.of_question(question_id);
    format!("**{question_id}**. {}\n  - Reason: {}\n  - Effect: {effect}", sentences.join(" "), as_text(reason))
}

fn letters(key: &QuestionKey) -> String {
    let letters: Vec<String> = key.answer.iter().chain(&key.also_accepted).map(Letter::to_string).collect();
    if letters.is_empty() { "unknown".to_owned() } else { letters.join(" or ") }
}

fn basis(key: &QuestionKey) -> String {
    key.basis.as_deref().map_or("unknown".to_owned(), |basis| format!("“{}”", as_text(basis)))
}

/// The choices of papers and the acknowledgements that are new, and those that are gone.
pub fn other_lines(old: &ReleaseRecord, new: &ReleaseRecord) -> Vec<String> {
    let added = new.other_errata.difference(&old.other_errata);
    let mut lines: Vec<String> = added
        .map(|OtherErratum { effect, reason, .. }| format!("{}.\n  - Reason: {}", as_text(effect), as_text(reason)))
        .collect();
    let is_gone = |erratum: &&OtherErratum| new.other_errata.iter().all(|kept| kept.effect != erratum.effect);
    let gone = old.other_errata.iter().filter(is_gone);
    lines.extend(gone.map(|erratum| format!("This erratum is withdrawn: {}.", as_text(&erratum.effect))));
    lines
}
