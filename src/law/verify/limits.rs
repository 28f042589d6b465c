//! How much of a text is checked. Past a limit the whole text is refused, so that no finding is lost in silence.

use anyhow::{Result, ensure};

use crate::law::citation::{MOST_CITATIONS, TooManyCitations};

/// About 4,000 pages.
pub const MOST_TEXT_MIB: usize = 8;
/// What a comparison counts for at the least, as even one with no words takes time.
const LEAST_COMPARED_BYTES: usize = 64;

pub fn ensure_text_fits(bytes: usize) -> Result<()> {
    ensure!(bytes <= MOST_TEXT_MIB << 20, "the text is longer than the limit of {MOST_TEXT_MIB} MiB");
    Ok(())
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub citations: usize,
    /// Of provisions, each counted once for each quotation that it is compared with.
    compared_mib: usize,
}

impl Limits {
    pub const OF_DOCUMENT: Self = Self { citations: MOST_CITATIONS, compared_mib: 32 };
    /// Lower, as a run has thousands of replies.
    pub const OF_REPLY: Self = Self { citations: 5_000, compared_mib: 2 };
}

#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum PastLimit {
    #[error(transparent)]
    Citations(#[from] TooManyCitations),
    #[error("its quotations would be compared with more than the limit of {0} MiB of provisions")]
    Comparisons(usize),
}

/// How much has been compared with the quotations of one text.
pub struct Comparisons {
    limit_mib: usize,
    bytes: usize,
}

impl Comparisons {
    pub fn within(limits: Limits) -> Self {
        Self { limit_mib: limits.compared_mib, bytes: 0 }
    }

    /// Counts the wordings of one citation.
    pub fn count(&mut self, wordings: &[String]) -> Result<(), PastLimit> {
        self.bytes += wordings.iter().map(String::len).sum::<usize>().max(LEAST_COMPARED_BYTES);
        if self.bytes > self.limit_mib << 20 {
            return Err(PastLimit::Comparisons(self.limit_mib));
        }
        Ok(())
    }
}
