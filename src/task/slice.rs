//! The parts of a task that get figures of their own, such as the questions of one year.

use std::fmt;

use anyhow::{Context, Result};

/// A property by which items are grouped. Dimensions sort in the order in which they are shown.
///
/// A task declares one of its own as `const DIFFICULTY: Dimension = Dimension::new("difficulty", "difficulty");`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dimension {
    place: u8,
    /// As tables and suites write it: `exam_type`.
    pub name: &'static str,
    /// As people read it: `exam type`.
    pub label: &'static str,
}

impl Dimension {
    pub const YEAR: Self = Self { place: 0, name: "year", label: "year" };
    pub const AREA: Self = Self { place: 1, name: "area", label: "area" };
    pub const EXAM_TYPE: Self = Self { place: 2, name: "exam_type", label: "exam type" };
    pub const COURT_LEVEL: Self = Self { place: 3, name: "court_level", label: "court level" };
    /// Whether the item appeared before or after the model's training cutoff. It depends on the model, so no item has it.
    pub const CUTOFF: Self = Self { place: 4, name: "cutoff", label: "cutoff" };
    pub const WORDING: Self = Self { place: 5, name: "wording", label: "wording" };
    pub const SPLIT: Self = Self { place: 6, name: "split", label: "split" };
    pub const KIND: Self = Self { place: 7, name: "kind", label: "kind" };
    pub const ACT: Self = Self { place: 8, name: "act", label: "act" };
    pub const TIER: Self = Self { place: 9, name: "tier", label: "tier" };
    /// Whether a request of the adversarial test is a trap or its honest twin.
    pub const CASE: Self = Self::new("case", "case");

    /// A dimension of one task. It is shown after the shared ones above.
    pub const fn new(name: &'static str, label: &'static str) -> Self {
        Self { place: u8::MAX, name, label }
    }

    /// The slice of the items that have this value.
    pub fn slice(self, value: impl ToString) -> Slice {
        Slice { dimension: self, value: value.to_string() }
    }

    /// The value in a table's `slice`, if that is of this dimension: the `2024` of `year=2024`.
    pub fn value_in(self, stored: &str) -> Option<&str> {
        stored.strip_prefix(self.name)?.strip_prefix('=')
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// The items that have one value in one dimension. Tables write it as `year=2024`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slice {
    pub dimension: Dimension,
    pub value: String,
}

impl Slice {
    /// Reads an item's slices from a table. Each must be of one of the `dimensions`.
    pub(super) fn read_stored(item_id: &str, stored: &[String], dimensions: &[Dimension]) -> Result<Vec<Self>> {
        let mut slices = Vec::new();
        for text in stored {
            let slice = dimensions.iter().find_map(|dimension| Some(dimension.slice(dimension.value_in(text)?)));
            slices.push(slice.with_context(|| format!("the item `{item_id}` has the unknown slice `{text}`"))?);
        }
        Ok(slices)
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", self.dimension, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_slice_is_read_back_whatever_its_value_holds() {
        let slice = Dimension::KIND.slice("a=b");
        let dimensions = [Dimension::YEAR, Dimension::KIND];
        assert_eq!(Slice::read_stored("1", &[slice.to_string()], &dimensions).unwrap(), [slice]);
        let error = Slice::read_stored("1", &["yearly=2".into()], &dimensions).unwrap_err();
        assert_eq!(error.to_string(), "the item `1` has the unknown slice `yearly=2`");
    }
}
