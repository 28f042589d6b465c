//! Keeps a live run to its budget, by holding a request back while those in flight may use the rest.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::halt::{Halt, StopCause};
use crate::model::Cancellation;

/// What the threads of a live run have spent, and are about to.
pub struct Spending<'a> {
    budget: Option<f64>,
    halt: &'a Halt,
    ledger: Mutex<Ledger>,
    request_ended: Condvar,
}

impl<'a> Spending<'a> {
    /// It halts the run at once if what was spent before has used the budget up.
    pub fn new(budget: Option<f64>, spent_before: f64, halt: &'a Halt) -> Self {
        let ledger = Mutex::new(Ledger { spent_before, ..Ledger::default() });
        let spending = Self { budget, halt, ledger, request_ended: Condvar::new() };
        spending.halt_if_used_up();
        spending
    }

    pub fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    /// What counts against the budget, earlier commands included.
    pub fn spent(&self) -> f64 {
        self.lock_ledger().spent()
    }

    /// Whether a request waits for room in the budget.
    pub fn holds_any_back(&self) -> bool {
        self.lock_ledger().waiting > 0
    }

    /// Waits until the budget has room for a request. Returns `None` if the run has halted.
    pub fn start_request(&self, most_cost: Option<f64>) -> Option<RequestInFlight<'_>> {
        let must_wait = |ledger: &mut Ledger| {
            !self.halt.is_cancelled() && self.budget.is_some_and(|budget| !ledger.has_room_within(budget))
        };
        let mut ledger = self.lock_ledger();
        ledger.waiting += 1;
        // A thread waits only while a request is in flight, so the end of that one wakes it after a halt too.
        let ledger = self.request_ended.wait_while(ledger, must_wait);
        let mut ledger = ledger.unwrap_or_else(PoisonError::into_inner);
        ledger.waiting -= 1;
        if self.halt.is_cancelled() {
            return None;
        }
        ledger.in_flight += 1;
        ledger.highest_most_cost = ledger.highest_most_cost.max(most_cost.unwrap_or(f64::INFINITY));
        Some(RequestInFlight { spending: self })
    }

    /// Counts the cost of one request, and halts the run if that uses the budget up.
    pub fn charge(&self, cost: f64) {
        let mut ledger = self.lock_ledger();
        ledger.charged += cost;
        ledger.charged_requests += 1;
        drop(ledger);
        self.halt_if_used_up();
    }

    fn halt_if_used_up(&self) {
        if self.budget.is_some_and(|budget| self.spent() >= budget) {
            self.halt.stop(StopCause::Budget);
        }
    }

    fn lock_ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Holds a part of the budget until it is dropped, which must be after the request is charged.
pub struct RequestInFlight<'a> {
    spending: &'a Spending<'a>,
}

impl Drop for RequestInFlight<'_> {
    fn drop(&mut self) {
        self.spending.lock_ledger().in_flight -= 1;
        self.spending.request_ended.notify_all();
    }
}

/// The sums are in US dollars.
#[derive(Default)]
struct Ledger {
    spent_before: f64,
    charged: f64,
    charged_requests: u32,
    in_flight: u32,
    waiting: u32,
    /// The most that any request so far could cost. It is infinite if that is unknown.
    highest_most_cost: f64,
}

impl Ledger {
    fn spent(&self) -> f64 {
        self.spent_before + self.charged
    }

    /// Whether some of the budget should be left once the requests in flight are paid for.
    fn has_room_within(&self, budget: f64) -> bool {
        self.in_flight == 0 || self.spent() + f64::from(self.in_flight) * self.expected_cost() < budget
    }

    /// Short replies arrive first, so the mean stands for no more requests than it was taken from.
    fn expected_cost(&self) -> f64 {
        if self.in_flight > self.charged_requests {
            return self.highest_most_cost;
        }
        self.charged / f64::from(self.charged_requests)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many requests may be in flight within $100, after some that cost $1 each.
    fn most_in_flight(charged_requests: u32, highest_most_cost: f64) -> u32 {
        let charged = f64::from(charged_requests);
        let mut ledger = Ledger { charged, charged_requests, highest_most_cost, ..Ledger::default() };
        while ledger.has_room_within(100.0) {
            ledger.in_flight += 1;
        }
        ledger.in_flight
    }

    #[test]
    fn requests_in_flight_count_at_their_most_until_enough_costs_are_known() {
        assert_eq!(most_in_flight(0, 10.0), 10);
        assert_eq!(most_in_flight(0, f64::INFINITY), 1);
        assert_eq!(most_in_flight(3, f64::INFINITY), 4);
        assert_eq!(most_in_flight(80, 10.0), 20);
    }
}
