//! How a command that ran to its end went.

/// `Failed` is exit code 1: some whole file failed or a check did not pass, though the rest was done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Failed,
}

impl Outcome {
    pub fn with_failures(count: usize) -> Self {
        if count == 0 { Self::Done } else { Self::Failed }
    }

    /// The outcome of two steps together, which fails if either did.
    pub fn and(self, other: Self) -> Self {
        if self == Self::Done { other } else { self }
    }
}

/// The end of a closing line, with the counts that are not zero: `; 2 already stored; 1 failed`.
pub fn further_counts<const N: usize>(counts: [(usize, &str); N]) -> String {
    counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("; {count} {what}")).collect()
}
