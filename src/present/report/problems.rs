//! The data set's problems by kind, each kind with what it means and what to do.

use anyhow::Result;
use serde_json::{Value, json};

use crate::present::frame::frame;
use crate::tables::problems::{Code, Problem};

/// The page shows this many problems of each kind. The `problems` table has them all.
const MOST_PROBLEMS_SHOWN: usize = 200;

const ADD: &str = "aplikant add FILE";
const BUILD: &str = "aplikant build";
const CHECK: &str = "aplikant check";
const FETCH_ACTS: &str = "aplikant fetch acts";

pub fn problems_by_kind(problems: &[Problem]) -> Result<Vec<Value>> {
    let mut kinds = Vec::new();
    for of_kind in frame!(problems; severity, code).groups()? {
        let shown = of_kind.iter().take(MOST_PROBLEMS_SHOWN);
        let (advice, command) = advice_on(of_kind[0].code);
        kinds.push(json!({
            "severity": of_kind[0].severity,
            "code": of_kind[0].code,
            "count": of_kind.len(),
            "advice": advice,
            "command": command,
            "shown": shown.map(|problem| json!([problem.to_string(), problem.acknowledged])).collect::<Value>(),
        }));
    }
    Ok(kinds)
}

/// The cause and the remedy in words, and the command to run for it.
fn advice_on(code: Code) -> (&'static str, &'static str) {
    match code {
        Code::Unreadable => ("A file is damaged, encrypted or too large. Add a sound copy.", ADD),
        Code::NoTextLayer => ("A file or a page is a scan. Add a copy with text, or type the paper as CSV.", ADD),
        Code::UnknownDocument => ("A file is of no kind that is read. Acknowledge it in pipelines/errata.toml.", BUILD),
        Code::SheetWithoutKey => ("A question sheet has no key of the same exam and date. Add the key.", ADD),
        Code::KeyWithoutSheet => ("A key has no question sheet of the same exam and date. Add the sheet.", ADD),
        Code::Superseded => ("Two copies of a paper differ. Choose one in pipelines/errata.toml.", BUILD),
        Code::BadQuestion => {
            ("A question is missing, repeated or lacks an option. Add a better copy of the sheet.", ADD)
        }
        Code::BadKeyRow => {
            ("A key's row has no single letter. Accept one, or annul it, in pipelines/errata.toml.", BUILD)
        }
        Code::LawDateUnknown => {
            ("The day whose law applies is in doubt. Give an exam's in pipelines/exams.toml.", BUILD)
        }
        Code::BasisUnread => ("A legal basis names no known provision. Correct it in pipelines/errata.toml.", BUILD),
        Code::ActUnlisted => ("An act has no id or no area of law. Add it to pipelines/acts.toml.", BUILD),
        Code::ActNotHeld => ("Questions rest on an act of which no text is at hand. Download it.", FETCH_ACTS),
        Code::ProvisionMissing => ("No text at hand has the provision on that day. Add one of that time.", ADD),
        Code::WeakLink => (
            "The right option is unlike the key's provision. Read both, and correct or acknowledge it in the errata.",
            BUILD,
        ),
        Code::StaleErratum => ("An entry of pipelines/errata.toml matches nothing. Mend or remove it.", BUILD),
        Code::Numbering | Code::Bracket | Code::StrayMark | Code::StrayText => {
            ("A page may have been misread. Look at it, and add a better copy if so.", ADD)
        }
        Code::UndatedChange => ("A statute announces a change without its day. Download a later text.", FETCH_ACTS),
        Code::AmendmentNotApplied => {
            ("An amendment could not be read, dated or applied. A later text of the act makes up for it.", FETCH_ACTS)
        }
        Code::BadRuling => {
            ("A ruling lacks its text or its date. Download it again.", "aplikant fetch rulings --id RULING")
        }
        Code::LeakingItem => (
            "A masked item would give its answer away, and is left out. To keep it, hide more in pipelines/masks.toml.",
            BUILD,
        ),
        Code::StaleMask => ("An entry of pipelines/masks.toml matches nothing. Mend or remove it.", BUILD),
        Code::BadItem => {
            ("A line of a benchmark or of own questions cannot be read. Mend the file and add it again.", ADD)
        }
        Code::BrokenRule => ("The tables or the stored files break a rule. The message says which.", CHECK),
    }
}
