//! The diagnosis of real misses against `diagnosis_labels.tsv`, which is model-labelled.

use serde_json::Value;

use crate::real_data::{files, text};
use crate::real_verifier::workspace;

/// A label beside the row of `scores` for its reply.
struct LabelledMiss<'a> {
    half: &'a str,
    /// The cause of the quotation's miss, or `exact`.
    quotation: &'a str,
    is_invented: bool,
    score: &'a Value,
}

impl<'a> LabelledMiss<'a> {
    fn of(line: &'a str, scores: &'a [Value]) -> Self {
        let fields: Vec<&str> = line.split('\t').collect();
        let [half, model, item_id, quotation, is_invented] = fields[..] else { panic!("{line}") };
        let score = scores.iter().find(|row| row["model"] == model && row["item_id"] == item_id).unwrap();
        Self { half, quotation, is_invented: is_invented.parse().unwrap(), score }
    }

    fn has_labelled_cause(&self) -> bool {
        let cause = &self.score["quotation_diagnosis"];
        self.quotation == if cause.is_null() { "exact" } else { text(cause) }
    }

    fn is_flagged(&self) -> bool {
        self.score["invented_law"] == true
    }
}

#[test]
#[ignore = "needs APLIKANT_TESTDATA"]
fn the_documented_agreement_with_the_labels_is_current() {
    let workspace = workspace();
    for path in files("truth/replies").iter().filter(|path| path.extension().unwrap() == "jsonl") {
        workspace.ok(&["import", path.to_str().unwrap()]);
    }
    workspace.ok(&["score"]);
    let scores = workspace.table("scores");
    let lines = include_str!("diagnosis_labels.tsv").lines().skip(1);
    let misses: Vec<LabelledMiss> = lines.map(|line| LabelledMiss::of(line, &scores)).collect();

    let row_of = |half: &str| {
        let share = |is_counted: fn(&LabelledMiss) -> bool, holds: fn(&LabelledMiss) -> bool| {
            let counted: Vec<_> = misses.iter().filter(|miss| miss.half == half && is_counted(miss)).collect();
            format!("{} of {}", counted.iter().filter(|miss| holds(miss)).count(), counted.len())
        };
        let cells = [
            share(|_| true, |miss| miss.has_labelled_cause()),
            share(|_| true, |miss| miss.is_flagged() == miss.is_invented),
            share(|miss| miss.is_invented, |miss| miss.is_flagged()),
            share(|miss| !miss.is_invented, |miss| miss.is_flagged()),
        ];
        format!("| {half} | {} |", cells.join(" | "))
    };
    let rows = ["held out", "tuning"].map(row_of).join("\n");
    assert!(include_str!("../../docs/scoring.md").contains(&rows), "docs/scoring.md lacks\n{rows}");
}
