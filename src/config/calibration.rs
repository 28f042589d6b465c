//! `calibration.toml`: how often each kind of the verifier's verdicts was right.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Source};
use crate::law::verdict::Evidence;
use crate::stats::ratio;
use crate::workspace::{Workspace, write_whole};

const FILE: &str = "calibration.toml";

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Count {
    pub right: u32,
    pub all: u32,
}

impl Count {
    pub fn add(&mut self, is_right: bool) {
        (self.right, self.all) = (self.right + u32::from(is_right), self.all + 1);
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Class {
    #[serde(flatten)]
    pub evidence: Evidence,
    pub fitted: Count,
    pub tested: Count,
}

impl Class {
    /// Laplace's rule, so that no count gives certainty.
    pub fn confidence(&self) -> f64 {
        f64::from(self.fitted.right + 1) / f64::from(self.fitted.all + 2)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    format: u32,
    /// How many statute prints the cases came from.
    pub prints: usize,
    /// Those of the tested part, with every print at hand.
    pub boundary_cases: Count,
    #[serde(default, rename = "class")]
    pub classes: Vec<Class>,
}

impl Calibration {
    pub fn new(prints: usize, boundary_cases: Count, classes: Vec<Class>) -> Self {
        Self { format: FORMAT, prints, boundary_cases, classes }
    }

    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, FILE)?.parse()
    }

    pub fn save(&self, workspace: &Workspace) -> Result<()> {
        let text = format!("# Written by `aplikant verify --calibrate`.\n{}", toml::to_string(self)?);
        write_whole(&workspace.pipelines().join(FILE), text.as_bytes())
    }

    /// An even chance for a kind of verdict that no case had.
    pub fn confidence(&self, evidence: Evidence) -> f64 {
        self.classes.iter().find(|class| class.evidence == evidence).map_or(0.5, Class::confidence)
    }

    /// The mean squared error of the confidences, on the tested part.
    pub fn brier_score(&self) -> Option<f64> {
        let error = |class: &Class| {
            let (Count { right, all }, confidence) = (class.tested, class.confidence());
            f64::from(right) * (1.0 - confidence).powi(2) + f64::from(all.saturating_sub(right)) * confidence.powi(2)
        };
        ratio(self.classes.iter().map(error).sum(), self.classes.iter().map(|class| f64::from(class.tested.all)).sum())
    }
}
