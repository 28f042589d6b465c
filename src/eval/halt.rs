//! Why a run starts no more requests. Those in flight are paid for, so they are always awaited.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::model::Cancellation;

/// While this is set, a signal ends the process as usual. A run clears it, and the first signal sets it again.
static IS_SIGNAL_FINAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_final = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal kills the run, which resumes from that too.
        if flag::register_conditional_default(signal, Arc::clone(&is_final)).is_ok() {
            let _ = flag::register(signal, Arc::clone(&is_final));
        }
    }
    is_final
});

/// Why a run stopped early.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "cause", content = "message", rename_all = "snake_case")]
pub enum StopCause {
    #[error("it was interrupted")]
    Interrupted,
    #[error("the budget is used up")]
    Budget,
    /// A fault that every further request would meet too.
    #[error("{0}")]
    Fault(String),
}

/// The switch by which any thread of a run, or a signal, stops the run.
#[derive(Debug, Default)]
pub struct Halt {
    cause: OnceLock<StopCause>,
    is_listening: AtomicBool,
}

impl Halt {
    /// Until this is dropped, Ctrl-C or SIGTERM halts the run, and only a second one ends the process.
    pub fn listen_for_signals(&self) {
        IS_SIGNAL_FINAL.store(false, Ordering::SeqCst);
        self.is_listening.store(true, Ordering::SeqCst);
    }

    /// Halts the run. If it has halted already, the first cause stands.
    pub fn stop(&self, cause: StopCause) {
        self.cause.get_or_init(|| cause);
    }

    /// Halts the run for a fault, which is told with its causes.
    pub fn stop_for(&self, fault: impl Display) {
        self.stop(StopCause::Fault(format!("{fault:#}")));
    }

    /// Why the run has halted, if it has.
    pub fn cause(&self) -> Option<&StopCause> {
        if self.is_listening.load(Ordering::SeqCst) && IS_SIGNAL_FINAL.load(Ordering::SeqCst) {
            self.stop(StopCause::Interrupted);
        }
        self.cause.get()
    }
}

impl Cancellation for Halt {
    fn is_cancelled(&self) -> bool {
        self.cause().is_some()
    }
}

impl Drop for Halt {
    fn drop(&mut self) {
        if *self.is_listening.get_mut() {
            IS_SIGNAL_FINAL.store(true, Ordering::SeqCst);
        }
    }
}
