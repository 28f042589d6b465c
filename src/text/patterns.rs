//! Regular expressions that are compiled on first use.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex::Regex;

/// Threads beyond this many share a copy with an earlier one.
const COPIES: usize = 16;

/// A constant pattern, as a `&'static Regex`.
macro_rules! constant_regex {
    ($pattern:expr) => {{
        static PATTERN: $crate::text::patterns::Pattern = $crate::text::patterns::Pattern::new();
        PATTERN.regex(|| $pattern.into())
    }};
}
pub(crate) use constant_regex as regex;

/// A `Regex` is quickest for the thread that first used it, as any other takes a lock for each search.
/// So each thread gets a copy, and the copies share the compiled program.
pub struct Pattern {
    compiled: OnceLock<Regex>,
    copies: [OnceLock<Regex>; COPIES],
}

impl Pattern {
    pub const fn new() -> Self {
        Self { compiled: OnceLock::new(), copies: [const { OnceLock::new() }; COPIES] }
    }

    /// `text` is called only once.
    #[inline(never)]
    pub fn regex(&self, text: fn() -> String) -> &Regex {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local! {
            static OWN_COPY: usize = THREADS.fetch_add(1, Ordering::Relaxed) % COPIES;
        }
        let compile = || Regex::new(&text()).expect("the pattern is a constant");
        self.copies[OWN_COPY.with(|copy| *copy)].get_or_init(|| self.compiled.get_or_init(compile).clone())
    }
}
