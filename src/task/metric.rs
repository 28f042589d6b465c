//! What a task's figures are, and what they are out of.

use serde::Serialize;

use crate::stats::{self, Cluster, Evidence, Interval};
use crate::tables::results::ScoreRow;

/// What a figure is out of. Only a `Percent` can be converted or averaged with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Percent(Percent),
    Fifty,
}

/// The ways to store a figure that is shown out of 100.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Percent {
    /// From 0 to 1.
    Share,
    Hundred,
}

impl Percent {
    pub fn of(self, value: f64) -> f64 {
        if self == Self::Share { 100.0 * value } else { value }
    }
}

impl Scale {
    pub const SHARE: Self = Self::Percent(Percent::Share);
    pub const HUNDRED: Self = Self::Percent(Percent::Hundred);

    /// As stored in `summary`.
    pub fn top(self) -> u32 {
        match self {
            Self::Percent(Percent::Share) => 1,
            Self::Percent(Percent::Hundred) => 100,
            Self::Fifty => 50,
        }
    }

    /// A stored value as people read it.
    pub fn shown(self, value: f64) -> f64 {
        match self {
            Self::Percent(percent) => percent.of(value),
            Self::Fifty => value,
        }
    }

    pub fn shown_top(self) -> u32 {
        self.shown(self.top().into()) as u32
    }
}

/// Metrics of one kind share a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Group {
    Marks,
    Quotation,
    /// Less is better.
    Faults,
    /// It explains the marks, and is no score.
    Diagnostic,
}

/// A scored reply.
#[derive(Clone, Copy)]
pub struct Scored<'a> {
    pub row: &'a ScoreRow,
    pub cluster: Cluster,
}

#[derive(Clone, Copy)]
pub enum Formula {
    /// The share of the replies that pass, among those that have the mark.
    Rate(fn(&ScoreRow) -> Option<bool>),
    Mean(fn(&ScoreRow) -> Option<f64>),
    /// A share of something other than replies.
    RateOf(fn(&[Scored]) -> Evidence),
    /// No mean of a column, such as F1.
    Pooled(fn(&[Scored]) -> Evidence),
}

#[derive(Clone, Copy)]
pub struct Metric {
    pub name: &'static str,
    pub label: &'static str,
    pub meaning: &'static str,
    pub group: Group,
    pub scale: Scale,
    pub formula: Formula,
}

/// A metric's value on some scores.
#[derive(Debug, Clone, Copy)]
pub struct Measure {
    pub scale: Scale,
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    pub n: usize,
}

impl Metric {
    pub const fn rate(
        name: &'static str,
        label: &'static str,
        meaning: &'static str,
        mark: fn(&ScoreRow) -> Option<bool>,
    ) -> Self {
        Self { name, label, meaning, group: Group::Marks, scale: Scale::SHARE, formula: Formula::Rate(mark) }
    }

    pub fn is_rate(&self) -> bool {
        matches!(self.formula, Formula::Rate(_) | Formula::RateOf(_))
    }

    pub fn evidence(&self, scores: &[Scored]) -> Evidence {
        let mean = |value: &dyn Fn(&ScoreRow) -> Option<f64>| {
            Evidence::mean(scores.iter().filter_map(|it| Some((it.cluster, value(it.row)?))))
        };
        match self.formula {
            Formula::Rate(mark) => mean(&|row| mark(row).map(|passes| f64::from(u32::from(passes) * self.scale.top()))),
            Formula::Mean(value) => mean(&value),
            Formula::RateOf(evidence) | Formula::Pooled(evidence) => evidence(scores),
        }
    }

    /// As `evidence`, with an item's repeats as one observation, so that two runs can be paired however often each was asked.
    pub fn evidence_by_item(&self, scores: &[Scored]) -> Evidence {
        if !matches!(self.formula, Formula::Rate(_) | Formula::Mean(_)) {
            return self.evidence(scores);
        }
        let items = scores.chunk_by(|a, b| a.row.item_id == b.row.item_id);
        Evidence::mean(items.filter_map(|repeats| Some((repeats[0].cluster, self.evidence(repeats).value()?))))
    }

    pub fn measure(&self, scores: &[Scored]) -> Measure {
        let evidence = self.evidence(scores);
        let top = self.scale.top().into();
        let interval =
            if self.is_rate() { evidence.wilson(top) } else { stats::bootstrap(&[&evidence], top, |values| values[0]) };
        Measure { scale: self.scale, value: evidence.value(), interval, n: evidence.n }
    }
}
