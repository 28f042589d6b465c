//! The kinds of task, a file for each.
//!
//! A new kind is a file that declares `pub const KIND: TaskKind`, and a line in the list below.
//! `docs/architecture.md` says what goes into the file.

pub(super) use self::exams::with_questions as exams_with_questions;
use super::kind::TaskKind;

/// Declares the modules, and lists the `KIND` of each in `KINDS`.
macro_rules! kinds {
    ($($module:ident,)+) => {
        $(mod $module;)+

        /// In the order in which their tasks are shown.
        pub const KINDS: &[TaskKind] = &[$($module::KIND),+];
    };
}

kinds! {
    exams,
    rulings,
    rubric,
    polishlawllm,
    legalbench,
    cuad,
    own,
    adversarial,
    verifier,
}
