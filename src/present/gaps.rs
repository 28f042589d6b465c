//! What a reader is told when no official text at hand confirms the law of a day.

use crate::library::{GapPlace, TextGap};

/// The sentence for a day before its act's earliest text. Any other day has none.
pub fn early_day_warning(gap: &TextGap) -> Option<String> {
    let TextGap { act_title, day, place: GapPlace::Before { earliest } } = gap else { return None };
    Some(format!("The earliest text of {act_title} at hand is of {earliest}, so the law of {day} is not known."))
}

/// One such sentence for each act and day.
pub fn early_day_warnings<'a>(gaps: impl IntoIterator<Item = &'a TextGap>) -> Vec<String> {
    distinct(gaps.into_iter().filter_map(early_day_warning))
}

/// One warning for all the acts whose latest text is older than the day.
pub fn late_day_warning<'a>(gaps: impl IntoIterator<Item = &'a TextGap>) -> Option<String> {
    let latest_texts = distinct(gaps.into_iter().filter_map(|gap| match gap.place {
        GapPlace::After { latest } => Some(format!("{} of {latest}", gap.act_title)),
        _ => None,
    }));
    if latest_texts.is_empty() {
        return None;
    }
    Some(format!("Amendments after the latest text at hand may be missing: {}.", latest_texts.join("; ")))
}

fn distinct(sentences: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for sentence in sentences {
        if !kept.contains(&sentence) {
            kept.push(sentence);
        }
    }
    kept
}
