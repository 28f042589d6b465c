//! What the program tells its user while it works. All of it goes to stderr.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(2);

/// Keeps a message from being drawn over by a bar.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes one line, whatever the message holds.
pub fn note(message: impl Display) {
    // Nobody can be told that stderr is closed.
    let _ = BARS.suspend(|| writeln!(std::io::stderr(), "{}", one_line(&message.to_string())));
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// `text` with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}")
}

/// As `printable`, and with no line break or tab, so that a name in it cannot pass for a line of our own.
pub fn one_line(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'), "\u{fffd}")
}

/// `1 reply`, `2 replies`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ly")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}lies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// `$12.34`, or for less than a dollar `$0.0123`.
pub fn dollars(amount: f64) -> String {
    format!("${:.*}", if amount < 1.0 { 4 } else { 2 }, amount + 0.0)
}

/// A bar on a terminal, and otherwise a plain line every few seconds.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Option<Mutex<Instant>>,
}

impl Progress {
    pub fn new(label: &str, total: usize) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}{msg}, {eta} left")
            .expect("the template is a constant");
        let bar = BARS.add(ProgressBar::new(total as u64)).with_style(style).with_prefix(label.to_owned());
        Self { bar, last_logged: (!std::io::stderr().is_terminal()).then(|| Mutex::new(Instant::now())) }
    }

    /// Shown after the count from now on.
    pub fn remark(&self, remark: impl Display) {
        self.bar.set_message(format!(", {remark}"));
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        if let Some(Ok(mut last)) = self.last_logged.as_ref().map(Mutex::lock)
            && last.elapsed() >= LOG_INTERVAL
        {
            *last = Instant::now();
            let (bar, total) = (&self.bar, self.bar.length().unwrap_or(0));
            let left = HumanDuration(bar.eta());
            note(format_args!("{}: {}/{total}{}, {left:#} left", bar.prefix(), bar.position(), bar.message()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        BARS.remove(&self.bar);
    }
}
