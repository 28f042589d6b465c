//! The kinds of task, a file for each.

pub mod adversarial;
pub mod cuad;
pub mod exams;
pub mod legalbench;
pub mod polishlawllm;
pub mod rubric;
pub mod rulings;
pub mod verifier;
