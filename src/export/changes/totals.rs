//! The questions, statute prints and masked items that came, went or changed.

use std::collections::BTreeMap;

use super::as_text;
use crate::export::record::{MaskedItemRecord, QuestionRecord, ReleaseRecord};
use crate::law::exam::ExamId;
use crate::tables::items::Tier;
use crate::text::display::{as_ranges, counted};

const ASK_AGAIN: &str = "Earlier replies to them are to another item, so ask again";

pub fn of_questions(old: &ReleaseRecord, new: &ReleaseRecord) -> Vec<String> {
    let changed = |differs: fn(&QuestionRecord, &QuestionRecord) -> bool| {
        questions_where(new, &|id, now| old.questions.get(id).is_some_and(|before| differs(before, now)))
    };
    let groups = [
        ("Added", questions_where(new, &|id, _| !old.questions.contains_key(id)), None),
        ("Removed", questions_where(old, &|id, _| !new.questions.contains_key(id)), None),
        (
            "Changed in wording or in the day of the law",
            changed(|before, now| before.input != now.input),
            Some(ASK_AGAIN),
        ),
        (
            "With another text of the provision, or a first one",
            changed(|before, now| before.provision_texts != now.provision_texts && before.key.basis == now.key.basis),
            Some("The marks for quoting it can change"),
        ),
        ("Now confirmed for the exam day", changed(|before, now| now.is_confirmed && !before.is_confirmed), None),
        ("No longer confirmed", changed(|before, now| before.is_confirmed && !now.is_confirmed), None),
    ];
    let mut lines = Vec::new();
    for (what, numbers_by_exam, consequence) in groups.into_iter().filter(|(_, numbers, _)| !numbers.is_empty()) {
        let count = counted(numbers_by_exam.values().map(Vec::len).sum(), "question");
        let mut line = format!("{what}: {count}.");
        line.extend(consequence.map(|consequence| format!(" {consequence}.")));
        line.extend(numbers_by_exam.iter().map(|(exam, numbers)| format!("\n  - {exam}: {}", as_ranges(numbers))));
        lines.push(line);
    }
    lines
}

/// The numbers of the questions that are wanted, by their exams.
fn questions_where(
    release: &ReleaseRecord,
    is_wanted: &dyn Fn(&str, &QuestionRecord) -> bool,
) -> BTreeMap<ExamId, Vec<usize>> {
    let mut numbers_by_exam = BTreeMap::<ExamId, Vec<usize>>::new();
    for (_, question) in release.questions.iter().filter(|(id, question)| is_wanted(id, question)) {
        numbers_by_exam.entry(question.exam).or_default().push(question.number as usize);
    }
    numbers_by_exam
}

pub fn of_statutes(old: &ReleaseRecord, new: &ReleaseRecord) -> Vec<String> {
    let mut lines = Vec::new();
    for (what, side, other_side) in [("Added", new, old), ("Removed", old, new)] {
        let mut total = 0;
        let mut by_act = String::new();
        for (id, act) in &side.acts {
            let is_shared =
                |print: &&String| other_side.acts.get(id).is_some_and(|other| other.prints.contains(*print));
            let count = act.prints.iter().filter(|print| !is_shared(print)).count();
            if count > 0 {
                total += count;
                by_act += &format!("\n  - {} ({}): {count}", as_text(&act.title), as_text(id));
            }
        }
        if total > 0 {
            lines.push(format!("{what}: {}.{by_act}", counted(total, "print")));
        }
    }
    lines
}

/// Items are only counted, as one may be gone because its ruling was withdrawn.
pub fn of_masked_items(old: &ReleaseRecord, new: &ReleaseRecord) -> Vec<String> {
    let only_in = |side: &ReleaseRecord, other_side: &ReleaseRecord| {
        side.masked_items.keys().filter(|id| !other_side.masked_items.contains_key(id)).count()
    };
    let changed = |differs: fn(&MaskedItemRecord, &MaskedItemRecord) -> bool| {
        let kept = new.masked_items.iter().filter_map(|(id, now)| Some((old.masked_items.get(id)?, now)));
        kept.filter(|(before, now)| differs(before, now)).count()
    };
    let added = new.masked_items.iter().filter(|(id, _)| !old.masked_items.contains_key(id));
    let added_strict = added.filter(|(_, item)| item.tier == Tier::Strict).count();
    let groups = [
        ("Added", only_in(new, old), None),
        ("Strict among those added", added_strict, None),
        ("Removed", only_in(old, new), None),
        ("Masked otherwise", changed(|before, now| before.input != now.input), Some(ASK_AGAIN)),
        ("With another provision, or another text of it", changed(|before, now| before.gold != now.gold), None),
        ("Now strict", changed(|before, now| before.tier != now.tier && now.tier == Tier::Strict), None),
        ("Now loose", changed(|before, now| before.tier != now.tier && now.tier == Tier::Loose), None),
    ];
    let mut lines = Vec::new();
    for (what, count, consequence) in groups.into_iter().filter(|(_, count, _)| *count > 0) {
        let mut line = format!("{what}: {}.", counted(count, "item"));
        line.extend(consequence.map(|consequence| format!(" {consequence}.")));
        lines.push(line);
    }
    lines
}
