//! How a caller tells a client to start no more requests.

use std::time::{Duration, Instant};

const WAKE_INTERVAL: Duration = Duration::from_millis(50);

/// Ends the waits and the retries of a client. A request in flight is paid for, so it is always awaited.
pub trait Cancellation: Send + Sync {
    fn is_cancelled(&self) -> bool;

    /// Sleeps for `duration`, or until the work is cancelled.
    fn sleep(&self, duration: Duration) {
        let start = Instant::now();
        while !self.is_cancelled() {
            let Some(left) = duration.checked_sub(start.elapsed()) else { return };
            std::thread::sleep(left.min(WAKE_INTERVAL));
        }
    }
}
