//! How often each kind of the verifier's verdicts was right, and the confidence that follows from it.

use serde::{Deserialize, Serialize};

use crate::law::verdict::Evidence;

/// The confidence of a kind of verdict that no case had.
const EVEN_CHANCE: f64 = 0.5;

/// How many of some verdicts were right.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct RightCount {
    pub right: u32,
    pub all: u32,
}

impl RightCount {
    pub fn add(&mut self, is_right: bool) {
        self.right += u32::from(is_right);
        self.all += 1;
    }
}

/// The record of all the verdicts that rest on the same evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EvidenceClass {
    #[serde(flatten)]
    pub evidence: Evidence,
    /// On the cases that the confidence is taken from.
    pub fitted: RightCount,
    /// On the other cases, which show whether the confidence holds.
    pub tested: RightCount,
}

impl EvidenceClass {
    /// The share of right verdicts by Laplace's rule, so that no count gives certainty: 8 of 8 give 0.9.
    pub fn confidence(&self) -> f64 {
        f64::from(self.fitted.right + 1) / f64::from(self.fitted.all + 2)
    }

    /// The sum of the confidence's squared errors over the tested cases.
    fn squared_error(&self) -> f64 {
        let confidence = self.confidence();
        let right = f64::from(self.tested.right);
        let wrong = f64::from(self.tested.all.saturating_sub(self.tested.right));
        right * (1.0 - confidence).powi(2) + wrong * confidence.powi(2)
    }
}

/// The verifier's record on generated cases. The default has no cases, and gives every verdict an even chance.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Calibration {
    /// How many statute prints the cases came from.
    pub prints: usize,
    /// The cases of the tested part that were judged with every print at hand.
    pub boundary_cases: RightCount,
    #[serde(default, rename = "class")]
    pub classes: Vec<EvidenceClass>,
}

impl Calibration {
    /// The chance that a verdict which rests on `evidence` is right.
    pub fn confidence(&self, evidence: Evidence) -> f64 {
        let class = self.classes.iter().find(|class| class.evidence == evidence);
        class.map_or(EVEN_CHANCE, EvidenceClass::confidence)
    }

    /// The mean squared error of the confidences on the tested part, or `None` if that part is empty.
    pub fn brier_score(&self) -> Option<f64> {
        let verdicts: f64 = self.classes.iter().map(|class| f64::from(class.tested.all)).sum();
        if verdicts == 0.0 {
            return None;
        }
        let squared_error: f64 = self.classes.iter().map(EvidenceClass::squared_error).sum();
        Some(squared_error / verdicts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::verdict::Verdict;

    const SURE_OK: Evidence = Evidence { verdict: Verdict::Ok, is_quoted: false, is_sure: true };

    fn calibration() -> Calibration {
        let fitted = RightCount { right: 8, all: 8 };
        let tested = RightCount { right: 3, all: 4 };
        Calibration { classes: vec![EvidenceClass { evidence: SURE_OK, fitted, tested }], ..Calibration::default() }
    }

    #[test]
    fn a_perfect_record_is_not_certainty_and_no_record_is_an_even_chance() {
        assert_eq!(calibration().confidence(SURE_OK), 0.9);
        assert_eq!(calibration().confidence(Evidence { is_sure: false, ..SURE_OK }), 0.5);
    }

    #[test]
    fn the_brier_score_is_taken_on_the_tested_cases() {
        let expected = (3.0 * 0.01 + 0.81) / 4.0;
        assert!((calibration().brier_score().unwrap() - expected).abs() < 1e-12);
        assert_eq!(Calibration::default().brier_score(), None);
    }
}
