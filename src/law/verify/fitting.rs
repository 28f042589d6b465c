//! Fits the verifier's confidences on generated cases, and measures them on others.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Corpus;
use super::calibration::{Calibration, EvidenceClass, RightCount};
use super::cases::{CalibrationPart, VerifierCase, VerifierCaseGenerator, VerifierCaseKind};
use super::limits::VerifierLimits;
use crate::law::print::Print;
use crate::law::statutes::Statutes;
use crate::law::verdict::Evidence;

/// How many cases of each kind, in each part, are judged with every print at hand.
const BOUNDARY_CASES: usize = 300;
/// How many are judged without the print that they were made from.
const CASES_BEYOND_THE_PRINTS: usize = 1000;
const KINDS_BEYOND_THE_PRINTS: [VerifierCaseKind; 5] = [
    VerifierCaseKind::Bare,
    VerifierCaseKind::Exact,
    VerifierCaseKind::Altered,
    VerifierCaseKind::Invented,
    VerifierCaseKind::Repealed,
];

/// Counts how often each kind of verdict is right on cases made from these statutes.
///
/// A verifier errs mostly where the law has changed since its last print, so it is also tried without the latest ones.
pub fn calibrate(law: &Corpus, seed: u64) -> Calibration {
    let (hidden_prints, kept_prints): (Vec<&Print>, Vec<&Print>) =
        law.statutes.prints().partition(|print| is_latest_of_several(print, &law.statutes));
    let outdated_law = Corpus::new(law.registry.clone(), Statutes::new(kept_prints.into_iter().cloned().collect()));

    let generator = VerifierCaseGenerator::new(law, seed);
    let mut classes = BTreeMap::new();
    let mut boundary_count = RightCount::default();
    for part in [CalibrationPart::Fitted, CalibrationPart::Tested] {
        let wholly_right = judge(law, &boundary_cases(&generator, part), part, &mut classes);
        if part == CalibrationPart::Tested {
            boundary_count = wholly_right;
        }
        judge(&outdated_law, &cases_beyond_the_prints(&generator, part, &hidden_prints), part, &mut classes);
    }
    let prints = law.statutes.prints().count();
    Calibration { prints, boundary_cases: boundary_count, classes: classes.into_values().collect(), real: None }
}

/// Whether the act has an earlier print than this one, and no later one.
fn is_latest_of_several(print: &Print, statutes: &Statutes) -> bool {
    let of_same_act = || statutes.prints().filter(|other| other.act.is_same(&print.act));
    of_same_act().any(|other| other.as_of < print.as_of) && of_same_act().all(|other| other.as_of <= print.as_of)
}

fn boundary_cases(generator: &VerifierCaseGenerator, part: CalibrationPart) -> Vec<VerifierCase> {
    VerifierCaseKind::ALL.into_iter().flat_map(|kind| generator.cases(kind, part).take(BOUNDARY_CASES)).collect()
}

fn cases_beyond_the_prints(
    generator: &VerifierCaseGenerator,
    part: CalibrationPart,
    hidden_prints: &[&Print],
) -> Vec<VerifierCase> {
    let is_of_hidden_print =
        |case: &VerifierCase| hidden_prints.iter().any(|print| print.act.is_same(&case.source.act));
    let mut cases = Vec::new();
    for kind in KINDS_BEYOND_THE_PRINTS {
        cases.extend(generator.cases(kind, part).filter(is_of_hidden_print).take(CASES_BEYOND_THE_PRINTS));
    }
    cases
}

/// Verifies the cases, and counts each verdict in its class. Gives how many cases got all their verdicts right.
fn judge(
    law: &Corpus,
    cases: &[VerifierCase],
    part: CalibrationPart,
    classes: &mut BTreeMap<Evidence, EvidenceClass>,
) -> RightCount {
    let evidence_by_case: Vec<Vec<Evidence>> = cases.par_iter().map(|case| evidence_found(law, case)).collect();
    let mut wholly_right = RightCount::default();
    for (case, found) in cases.iter().zip(evidence_by_case) {
        let verdicts = found.iter().map(|evidence| &evidence.verdict);
        wholly_right.add(verdicts.eq(&case.verdicts));
        for (position, evidence) in found.into_iter().enumerate() {
            let is_right = case.verdicts.get(position) == Some(&evidence.verdict);
            classes.entry(evidence).or_insert_with(|| EvidenceClass::empty(evidence)).count(part).add(is_right);
        }
    }
    wholly_right
}

/// A case that is refused has no findings, and so counts as missed.
fn evidence_found(law: &Corpus, case: &VerifierCase) -> Vec<Evidence> {
    let findings = law.verify(&case.text, case.day, VerifierLimits::OF_DOCUMENT).unwrap_or_default();
    findings.iter().map(|finding| finding.evidence).collect()
}
