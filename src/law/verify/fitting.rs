//! Fits the verifier's confidences on generated cases, and measures them on others.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Law;
use super::calibration::{Calibration, Class, Count};
use super::cases::{Case, Generator, Kind, Part};
use super::limits::Limits;
use crate::law::print::Print;
use crate::law::statutes::Statutes;
use crate::law::verdict::Evidence;

/// Of each kind, in each part.
const CASES: usize = 300;
const CASES_BEYOND_THE_PRINTS: usize = 1000;

pub fn calibrate(law: &Law, seed: u64) -> Calibration {
    // A verifier errs mostly where the law has changed since its last print, so it is also tried without the latest ones.
    let prints: Vec<&Print> = law.statutes.prints().collect();
    let has = |print: &Print, holds: fn(&Print, &Print) -> bool| {
        prints.iter().any(|other| other.act.is_same(&print.act) && holds(other, print))
    };
    let is_hidden = |print: &Print| {
        has(print, |other, own| other.as_of < own.as_of) && !has(print, |other, own| other.as_of > own.as_of)
    };
    let (hidden, kept): (Vec<&Print>, Vec<&Print>) = prints.iter().partition(|print| is_hidden(print));
    let behind = Law::new(law.registry.clone(), Statutes::new(kept.into_iter().cloned().collect()));

    let (generator, mut classes) = (Generator::new(law, seed), BTreeMap::<Evidence, [Count; 2]>::new());
    let mut boundary_cases = Count::default();
    for part in [Part::Fitted, Part::Tested] {
        let boundary: Vec<Case> =
            Kind::ALL.into_iter().flat_map(|kind| generator.cases(kind, part).take(CASES)).collect();
        let of_hidden = |kind| {
            generator.cases(kind, part).filter(|case| hidden.iter().any(|print| print.act.is_same(&case.source.act)))
        };
        let kinds = [Kind::Bare, Kind::Exact, Kind::Altered, Kind::Invented, Kind::Repealed];
        let beyond: Vec<Case> =
            kinds.into_iter().flat_map(|kind| of_hidden(kind).take(CASES_BEYOND_THE_PRINTS)).collect();
        for (law, cases, is_boundary) in [(law, boundary, true), (&behind, beyond, false)] {
            // A case that is refused has no findings, and so counts as missed.
            let verify = |case: &Case| law.verify(&case.text, case.day, Limits::OF_DOCUMENT).unwrap_or_default();
            let findings: Vec<_> = cases.par_iter().map(verify).collect();
            for (case, findings) in cases.iter().zip(findings) {
                if is_boundary && part == Part::Tested {
                    boundary_cases.add(findings.iter().map(|it| it.evidence.verdict).eq(case.verdicts.iter().copied()));
                }
                for (at, finding) in findings.iter().enumerate() {
                    classes.entry(finding.evidence).or_default()[part as usize]
                        .add(case.verdicts.get(at) == Some(&finding.evidence.verdict));
                }
            }
        }
    }
    let classes = classes.into_iter().map(|(evidence, [fitted, tested])| Class { evidence, fitted, tested });
    Calibration { prints: prints.len(), boundary_cases, classes: classes.collect() }
}
