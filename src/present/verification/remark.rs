//! The sentence beside a provision's verdict, which claims no more than was checked.

use crate::library::{CheckedExtent, CitationFinding, CitationVerdict, GapPlace, OutOfForce};

/// It follows the words that say that a provision or a ruling exists.
pub const ONLY_EXISTENCE: &str = "only that was checked, not what is said of it";

/// A day after the latest text is the usual case, so the summary speaks of it and no line does.
pub fn remark_on(finding: &CitationFinding) -> String {
    match finding.gap.as_ref().map(|gap| gap.place) {
        Some(GapPlace::Before { earliest }) => {
            let found = what_was_found(finding, Some(&format!("the text of {earliest}")));
            format!("{found}; no text at hand shows the law before {earliest}")
        }
        Some(GapPlace::Between { earlier, later }) => {
            let found = what_was_found(finding, Some("a text at hand"));
            format!("{found}; the wording between the texts of {earlier} and {later} is not confirmed")
        }
        Some(GapPlace::After { .. }) | None => what_was_found(finding, None),
    }
}

/// `stand_in` names the text that was used in place of the day's own.
fn what_was_found(finding: &CitationFinding, stand_in: Option<&str>) -> String {
    if let Some(objection) = finding.doubt.as_ref().or(finding.reason.as_ref()) {
        return objection.clone();
    }
    match finding.verdict {
        CitationVerdict::NotFound => "no print of the act has it".to_owned(),
        CitationVerdict::NotInForce => why_not_in_force(finding.out_of_force),
        CitationVerdict::Misquoted => "the quotation is not its wording".to_owned(),
        _ => what_fits(finding.checked, stand_in),
    }
}

fn what_fits(checked: Option<CheckedExtent>, stand_in: Option<&str>) -> String {
    match (checked, stand_in) {
        (Some(CheckedExtent::Words), None) => "it exists, and the quotation is true".to_owned(),
        (Some(CheckedExtent::Words), Some(text)) => format!("the quotation fits {text}"),
        (Some(CheckedExtent::Figures), _) => {
            format!("{} has the figures given (what they apply to was not checked)", stand_in.unwrap_or("it"))
        }
        (_, None) => format!("it exists ({ONLY_EXISTENCE})"),
        (_, Some(text)) => format!("it exists in {text} ({ONLY_EXISTENCE})"),
    }
}

pub fn why_not_in_force(cause: Option<OutOfForce>) -> String {
    match cause {
        Some(OutOfForce::Repealed) => "it is repealed".to_owned(),
        Some(OutOfForce::YetToCome { first_day: Some(day) }) => format!("it is not in force until {day}"),
        Some(OutOfForce::YetToCome { first_day: None }) => "it is not yet in force".to_owned(),
        None => "it is repealed, or yet to come".to_owned(),
    }
}
