//! Keeps requests a least time apart.

use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

/// Gives out one turn in each interval. It does not wait itself, so that a caller can give up waiting.
pub struct RateLimit {
    limiter: DefaultDirectRateLimiter,
}

impl RateLimit {
    /// Returns `None` for an interval of zero, which limits nothing.
    pub fn one_in(interval: Duration) -> Option<Self> {
        let quota = Quota::with_period(interval)?;
        Some(Self { limiter: RateLimiter::direct(quota) })
    }

    /// Takes a turn if one is free. The error is the time until the next.
    pub fn try_take_turn(&self) -> Result<(), Duration> {
        self.limiter.check().map_err(|next_turn| next_turn.wait_time_from(self.limiter.clock().now()))
    }
}
