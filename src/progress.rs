//! Long work tells how far it has come through `tracing`. The command line draws that as a bar.

use std::fmt::Display;

use tracing::Span;

/// The name of the span that stands for one piece of long work. Its fields are `label` and `total`.
pub const PROGRESS_SPAN: &str = "progress";

/// A piece of work with a known number of steps. It ends when this is dropped.
pub struct Progress {
    span: Span,
}

impl Progress {
    /// `label` says what is being done, such as `reading documents`.
    pub fn new(label: &str, total: usize) -> Self {
        Self { span: tracing::info_span!(PROGRESS_SPAN, label, total) }
    }

    /// Sets what is shown after the count from now on, such as the cost so far.
    pub fn remark(&self, remark: impl Display) {
        tracing::trace!(parent: &self.span, remark = %remark);
    }

    /// Counts one step as done.
    pub fn advance(&self) {
        tracing::trace!(parent: &self.span, steps = 1_u64);
    }
}
