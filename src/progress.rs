//! What the program tells its user while it works. All of it goes to stderr.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(2);

pub fn note(message: impl Display) {
    // Nobody can be told that stderr is closed.
    let _ = writeln!(std::io::stderr(), "{}", printable(&message.to_string()));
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

/// `1 reply`, `2 replies`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ly")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}lies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// A bar on a terminal, and otherwise a plain line every few seconds.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Option<Mutex<Instant>>,
}

impl Progress {
    pub fn new(label: &str, total: usize) -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}").expect("the template is a constant");
        let bar = ProgressBar::new(total as u64).with_style(style).with_message(label.to_owned());
        Self { bar, last_logged: (!std::io::stderr().is_terminal()).then(|| Mutex::new(Instant::now())) }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        if let Some(Ok(mut last)) = self.last_logged.as_ref().map(Mutex::lock)
            && last.elapsed() >= LOG_INTERVAL
        {
            *last = Instant::now();
            note(format_args!("{}: {}/{}", self.bar.message(), self.bar.position(), self.bar.length().unwrap_or(0)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
