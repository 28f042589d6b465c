//! How much of a text is checked. Past a limit the whole text is refused, so that no finding is lost in silence.

use crate::law::citation::{MOST_CITATIONS, TooManyCitations};

/// The longest text that is read, which is about 4,000 pages.
pub const MOST_TEXT_MIB: usize = 8;
pub const MOST_TEXT_BYTES: usize = MOST_TEXT_MIB << 20;
/// What a comparison counts for at the least, as even one with no words takes time.
const LEAST_COMPARED_BYTES: usize = 64;

/// The most work that one text may ask of the verifier.
#[derive(Debug, Clone, Copy)]
pub struct VerifierLimits {
    /// The most citations, counting each provision of a range.
    pub citations: usize,
    /// The most text of provisions, each counted once for each quotation that it is compared with.
    compared_mib: usize,
}

impl VerifierLimits {
    pub const OF_DOCUMENT: Self = Self { citations: MOST_CITATIONS, compared_mib: 32 };
    /// A model's reply has lower limits, as a run has thousands of them.
    pub const OF_REPLY: Self = Self { citations: 5_000, compared_mib: 2 };
}

/// The limit that a text went past.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum PastLimit {
    #[error(transparent)]
    Citations(#[from] TooManyCitations),
    #[error("its quotations would be compared with more than the limit of {0} MiB of provisions")]
    Comparisons(usize),
    #[error("it has more than the limit of {0} citations of provisions and rulings")]
    Rulings(usize),
}

/// Counts how much has been compared with the quotations of one text.
pub struct ComparisonBudget {
    limit_mib: usize,
    spent_bytes: usize,
}

impl ComparisonBudget {
    pub fn within(limits: VerifierLimits) -> Self {
        Self { limit_mib: limits.compared_mib, spent_bytes: 0 }
    }

    /// Counts the comparison of one quotation with the wordings of one citation.
    pub fn spend(&mut self, wordings: &[String]) -> Result<(), PastLimit> {
        let bytes: usize = wordings.iter().map(String::len).sum();
        self.spent_bytes += bytes.max(LEAST_COMPARED_BYTES);
        if self.spent_bytes > self.limit_mib << 20 {
            return Err(PastLimit::Comparisons(self.limit_mib));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparisons_with_no_words_use_the_budget_up_too() {
        let mut budget = ComparisonBudget::within(VerifierLimits::OF_REPLY);
        for _ in 0..(2 << 20) / LEAST_COMPARED_BYTES {
            budget.spend(&[]).unwrap();
        }
        assert!(matches!(budget.spend(&[]), Err(PastLimit::Comparisons(2))));
    }
}
