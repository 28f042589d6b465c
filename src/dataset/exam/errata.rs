//! Applies a maintainer's corrections in `errata.toml` to the questions.

use crate::config::errata::QuestionErratum;
use crate::dataset::ledger::Ledger;
use crate::tables::dataset::QuestionRow;
use crate::tables::problems::{Code, Problem};

/// Applies, in their order, the errata that are about this question.
pub fn apply(errata: &[QuestionErratum], question: &mut QuestionRow) {
    for erratum in errata {
        if is_same_question(&erratum.id, &question.id) {
            correct(question, erratum);
        }
    }
}

/// Reports each erratum that names no question or changes nothing.
pub fn report_stale(errata: &[QuestionErratum], questions: &[QuestionRow], ledger: &mut Ledger) {
    for erratum in errata {
        let message = if !questions.iter().any(|question| is_same_question(&erratum.id, &question.id)) {
            "errata.toml names a question that is not in the workspace"
        } else if !erratum.annul && erratum.accept.is_empty() && erratum.basis.is_none() {
            "the entry in errata.toml changes nothing; it needs `annul`, `accept` or `basis`"
        } else {
            continue;
        };
        ledger.report(Problem::error(Code::StaleErratum, message).about(&erratum.id));
    }
}

fn correct(question: &mut QuestionRow, erratum: &QuestionErratum) {
    question.annulled |= erratum.annul;
    for &letter in &erratum.accept {
        if question.answer != Some(letter) {
            question.also_accepted.push(letter);
        }
    }
    question.also_accepted.sort();
    question.also_accepted.dedup();
    if let Some(basis) = &erratum.basis {
        question.corrected_basis = Some(basis.clone());
    }
    let reason = &erratum.reason.0;
    question.erratum = match &question.erratum {
        Some(earlier_reasons) => Some(format!("{earlier_reasons}\n{reason}")),
        None => Some(reason.clone()),
    };
}

/// Whether a typed id is a question's, whatever its case. People leave out the number's leading zeros.
fn is_same_question(typed_id: &str, question_id: &str) -> bool {
    exam_and_number(typed_id) == exam_and_number(question_id)
}

fn exam_and_number(question_id: &str) -> Option<(String, u32)> {
    let (exam, number) = question_id.trim().rsplit_once('-')?;
    Some((exam.to_lowercase(), number.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_id_needs_no_leading_zeros() {
        assert!(is_same_question(" 2020-Notarialna-7", "2020-notarialna-007"));
        assert!(!is_same_question("2020-notarialna-70", "2020-notarialna-007"));
        assert!(!is_same_question("2020-notarialna", "2020-notarialna-007"));
    }
}
