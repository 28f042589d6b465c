//! How often each kind of the verifier's verdicts was right, and the confidence that follows from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cases::CalibrationPart;
use crate::law::verdict::Evidence;
use crate::text::keywords::keywords;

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
    pub fn empty(evidence: Evidence) -> Self {
        Self { evidence, fitted: RightCount::default(), tested: RightCount::default() }
    }

    pub fn count(&mut self, part: CalibrationPart) -> &mut RightCount {
        match part {
            CalibrationPart::Fitted => &mut self.fitted,
            CalibrationPart::Tested => &mut self.tested,
        }
    }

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

keywords! {
    /// An error that is planted in a copy of a real ruling.
    pub enum PlantedKind {
        /// A citation gets an article or a paragraph that no act has.
        InventedProvision = "invented_provision",
        /// A word is changed between quotation marks.
        Quotation = "altered_quotation",
        /// A period, sum or penalty is changed.
        Figure = "other_figure",
        /// A `nie` is dropped or added.
        Negation = "turned_negation",
        /// A rule is given to an article nearby.
        OtherArticle = "other_article",
        /// A cited ruling gets a date that it cannot have.
        RulingDate = "impossible_ruling",
    }
}

impl PlantedKind {
    /// Whether it needs only a citation, and no sentence that restates a provision.
    pub fn is_plantable_anywhere(self) -> bool {
        matches!(self, Self::InventedProvision | Self::RulingDate)
    }
}

/// The alarms in rulings as the courts wrote them. A provision or a signature counts once in a ruling.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct AlarmCount {
    pub cited: u32,
    pub checked: u32,
    /// Those that are not found or misquoted.
    pub faults: u32,
    pub doubts: u32,
    pub rulings_cited: u32,
    pub rulings_at_fault: u32,
}

impl AlarmCount {
    pub fn add(&mut self, other: &Self) {
        self.cited += other.cited;
        self.checked += other.checked;
        self.faults += other.faults;
        self.doubts += other.doubts;
        self.rulings_cited += other.rulings_cited;
        self.rulings_at_fault += other.rulings_at_fault;
    }
}

/// The verifier's record on half of the real rulings.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RealHalf {
    pub rulings: u32,
    /// Under the law of each ruling's own day.
    pub own_day: AlarmCount,
    /// Under that of a day which the prints cover, as the planted errors are judged.
    pub printed_day: AlarmCount,
    pub caught: BTreeMap<PlantedKind, RightCount>,
}

/// The verifier's record on real rulings, and on copies of them with planted errors.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RealRecord {
    pub fitted: RealHalf,
    pub tested: RealHalf,
    /// An alarm is right if its error was planted, and `ok` is right if none was.
    #[serde(default, rename = "class")]
    pub classes: Vec<EvidenceClass>,
}

/// The verifier's record. The default has no cases, and gives every verdict an even chance.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Calibration {
    /// How many statute prints the cases came from.
    pub prints: usize,
    /// The generated cases of the tested part that were judged with every print at hand.
    pub boundary_cases: RightCount,
    #[serde(default, rename = "class")]
    pub classes: Vec<EvidenceClass>,
    pub real: Option<RealRecord>,
}

impl Calibration {
    /// The chance that a verdict which rests on `evidence` is right.
    ///
    /// Real rulings show how often a text is misread, and generated cases how often the law has changed unseen.
    /// Where both have such verdicts, the lower share counts.
    pub fn confidence(&self, evidence: Evidence) -> f64 {
        let generated = self.classes.iter().filter(|class| class.evidence == evidence);
        let real = self.real.iter().flat_map(|real| &real.classes).filter(|it| it.evidence == evidence.on_any_day());
        generated.chain(real).map(EvidenceClass::confidence).reduce(f64::min).unwrap_or(EVEN_CHANCE)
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

    const SURE_OK: Evidence = Evidence { verdict: Verdict::Ok, is_quoted: false, is_sure: true, is_doubted: false };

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
    fn a_worse_record_on_real_rulings_lowers_the_confidence_on_any_day() {
        let class = EvidenceClass { fitted: RightCount { right: 1, all: 3 }, ..EvidenceClass::empty(SURE_OK) };
        let real = RealRecord { fitted: RealHalf::default(), tested: RealHalf::default(), classes: vec![class] };
        let calibration = Calibration { real: Some(real), ..calibration() };
        assert_eq!(calibration.confidence(SURE_OK), 0.4);
        assert_eq!(calibration.confidence(Evidence { is_sure: false, ..SURE_OK }), 0.4);
    }

    #[test]
    fn the_brier_score_is_taken_on_the_tested_cases() {
        let expected = (3.0 * 0.01 + 0.81) / 4.0;
        assert!((calibration().brier_score().unwrap() - expected).abs() < 1e-12);
        assert_eq!(Calibration::default().brier_score(), None);
    }
}
