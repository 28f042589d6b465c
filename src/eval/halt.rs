//! Why a run starts no more requests. Those in flight are paid for, so they are always awaited.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

const WAKE_INTERVAL: Duration = Duration::from_millis(50);

/// While this is set, a signal ends the process as usual. The first signal during a run sets it.
static IS_SIGNAL_FINAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_final = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal kills the run, which resumes from that too.
        let _ = flag::register_conditional_default(signal, Arc::clone(&is_final))
            .and_then(|_| flag::register(signal, Arc::clone(&is_final)));
    }
    is_final
});

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "cause", content = "message", rename_all = "snake_case")]
pub enum Stop {
    #[error("it was interrupted")]
    Interrupted,
    #[error("the budget is used up; raise --budget to go on")]
    Budget,
    /// One that every further request would meet too.
    #[error("{0}")]
    Fault(String),
}

#[derive(Debug, Default)]
pub struct Halt {
    cause: OnceLock<Stop>,
    is_listening: AtomicBool,
}

impl Halt {
    /// From now on Ctrl-C or SIGTERM halts the run, and only a second one ends the process.
    pub fn listen(&self) {
        IS_SIGNAL_FINAL.store(false, Ordering::SeqCst);
        self.is_listening.store(true, Ordering::SeqCst);
    }

    /// The first cause stands.
    pub fn stop(&self, cause: Stop) {
        self.cause.get_or_init(|| cause);
    }

    pub fn cause(&self) -> Option<&Stop> {
        if self.is_listening.load(Ordering::SeqCst) && IS_SIGNAL_FINAL.load(Ordering::SeqCst) {
            self.stop(Stop::Interrupted);
        }
        self.cause.get()
    }

    pub fn is_set(&self) -> bool {
        self.cause().is_some()
    }

    /// Wakes early if the run halts.
    pub fn sleep(&self, duration: Duration) {
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()).filter(|_| !self.is_set()) {
            std::thread::sleep(left.min(WAKE_INTERVAL));
        }
    }
}

impl Drop for Halt {
    fn drop(&mut self) {
        if *self.is_listening.get_mut() {
            IS_SIGNAL_FINAL.store(true, Ordering::SeqCst);
        }
    }
}
