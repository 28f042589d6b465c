//! How much of a budget may go into a batch.

use crate::eval::plan::{Plan, PlannedRequest};
use crate::eval::settings::EvalSettings;

/// How many of `jobs` the budget covers even if every reply fills its cap, since a batch cannot be stopped halfway.
pub fn affordable_count(jobs: &[PlannedRequest], plan: &Plan, settings: &EvalSettings) -> usize {
    let Some(budget) = settings.own_budget() else { return jobs.len() };
    let mut left = budget - plan.spent;
    for (count, job) in jobs.iter().enumerate() {
        left -= job.most_cost.unwrap_or(0.0);
        if left < 0.0 {
            return count;
        }
    }
    jobs.len()
}
