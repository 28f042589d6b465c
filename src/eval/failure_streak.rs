//! Tells a server that fails every request from a few items that always fail.

/// After this many, each with all its attempts, the fault is not in the items.
const MOST_FIRST_FAILURES: usize = 5;
/// Requests that failed before are asked one after another, so it takes far more of them to show a fault.
const MOST_FAILURES: usize = 100;

/// The requests that have failed since the last one that did not.
#[derive(Debug, Default)]
pub struct FailureStreak {
    pub length: usize,
    /// Those that no earlier command saw fail.
    first_failures: usize,
}

impl FailureStreak {
    pub fn add(&mut self, has_failed_before: bool) {
        self.length += 1;
        if !has_failed_before {
            self.first_failures += 1;
        }
    }

    /// Whether further requests would most likely fail too.
    pub fn shows_fault(&self) -> bool {
        self.first_failures >= MOST_FIRST_FAILURES || self.length >= MOST_FAILURES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn length_that_shows_fault(has_failed_before: bool) -> usize {
        let mut streak = FailureStreak::default();
        while !streak.shows_fault() {
            streak.add(has_failed_before);
        }
        streak.length
    }

    #[test]
    fn requests_that_failed_before_show_a_fault_only_in_great_number() {
        assert_eq!([false, true].map(length_that_shows_fault), [5, 100]);
    }
}
