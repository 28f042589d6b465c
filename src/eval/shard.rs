//! One of several parts into which a run is split, each for a process of its own.

use std::fmt;
use std::str::FromStr;

use crate::text::keywords::ParseError;

/// Part `index` of `count`, written `0/4` for the first of four.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    fn new(index: u32, count: u32) -> Option<Self> {
        if index < count { Some(Self { index, count }) } else { None }
    }

    /// Every `count`-th element, from the one at `index` on.
    pub(super) fn part_of<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.index as usize).step_by(self.count as usize).collect()
    }

    fn from_fraction(text: &str) -> Option<Self> {
        let (index, count) = text.split_once('/')?;
        Self::new(index.trim().parse().ok()?, count.trim().parse().ok()?)
    }

    /// This task's place in a Slurm job array. `variable` gives the value of `SLURM_ARRAY_TASK_ID` for `ID`, and so on.
    fn of_slurm_array(variable: impl Fn(&str) -> Option<u32>) -> Result<Self, ParseError> {
        let (Some(id), Some(count)) = (variable("ID"), variable("COUNT")) else {
            let expected = "usable here: SLURM_ARRAY_TASK_ID and _COUNT are set only by sbatch --array";
            return Err(ParseError::new("slurm", expected));
        };
        let first_id = variable("MIN").unwrap_or(0);
        let step = variable("STEP").unwrap_or(1).max(1);
        let index_of = |id: u32| Some(id.checked_sub(first_id)? / step);
        let has_gaps = variable("MAX").is_some_and(|last_id| index_of(last_id) != count.checked_sub(1));
        match index_of(id).and_then(|index| Self::new(index, count)) {
            Some(shard) if !has_gaps => Ok(shard),
            _ => Err(ParseError::new("slurm", "usable with an array that has gaps; give --shard I/N")),
        }
    }
}

fn slurm_array_variable(name: &str) -> Option<u32> {
    std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.trim().parse().ok()
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.trim().eq_ignore_ascii_case("slurm") {
            return Self::of_slurm_array(slurm_array_variable);
        }
        Self::from_fraction(text).ok_or_else(|| ParseError::new(text, "`slurm`, or I/N with I from 0 to N - 1"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn a_shard_counts_from_zero() {
        assert_eq!("1 / 3".parse::<Shard>().unwrap().part_of((0..8).collect()), [1, 4, 7]);
        assert!("3/3".parse::<Shard>().is_err());
    }

    #[test]
    fn a_slurm_array_may_have_a_step_but_no_gaps() {
        let with_last_id = |last_id: u32| {
            let variables = HashMap::from([("ID", 3), ("COUNT", 3), ("MIN", 1), ("STEP", 2), ("MAX", last_id)]);
            Shard::of_slurm_array(|name| variables.get(name).copied()).ok()
        };
        assert_eq!(with_last_id(5), Some(Shard { index: 1, count: 3 }));
        assert_eq!(with_last_id(9), None);
    }
}
