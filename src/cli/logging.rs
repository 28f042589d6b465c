//! Shows the library's `tracing` messages and progress on stderr.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

use crate::progress::PROGRESS_SPAN;
use crate::text::display::one_line;
use crate::text::seed_of;

/// Where stderr is no terminal, progress is a plain line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(2);
/// So that a server that runs for months does not grow.
const MOST_REMEMBERED: usize = 100_000;

/// A hash of each warning and error that this command has said. Several of its steps may meet one fault.
static SAID: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

/// Sends this crate's messages to stderr, unless the program that called `main` has its own subscriber.
pub fn install() {
    // A program may call `main` more than once.
    SAID.lock().unwrap_or_else(PoisonError::into_inner).clear();
    let layer = StderrLayer { bars: MultiProgress::new(), is_terminal: std::io::stderr().is_terminal() };
    let _ = tracing::subscriber::set_global_default(Registry::default().with(layer));
}

struct StderrLayer {
    /// Keeps a message from being drawn over by a bar.
    bars: MultiProgress,
    is_terminal: bool,
}

/// The bar of one `Progress`, kept with its span.
struct Bar {
    bar: ProgressBar,
    last_logged: Instant,
}

impl StderrLayer {
    /// Writes one line, whatever the message holds, so that a name in it cannot pass for a line of our own.
    fn write_line(&self, message: &str) {
        // Nobody can be told that stderr is closed.
        let _ = self.bars.suspend(|| writeln!(std::io::stderr(), "{}", one_line(message)));
    }

    fn write_once(&self, message: &str) {
        let mut said = SAID.lock().unwrap_or_else(PoisonError::into_inner);
        if said.len() >= MOST_REMEMBERED {
            said.clear();
        }
        if said.insert(seed_of(message)) {
            self.write_line(message);
        }
    }

    fn update(&self, Bar { bar, last_logged }: &mut Bar, fields: Fields) {
        if let Some(remark) = fields.remark {
            bar.set_message(format!(", {remark}"));
            return;
        }
        bar.inc(fields.count);
        if !self.is_terminal && last_logged.elapsed() >= LOG_INTERVAL {
            *last_logged = Instant::now();
            let total = bar.length().unwrap_or(0);
            let left = HumanDuration(bar.eta());
            self.write_line(&format!("{}: {}/{total}{}, {left:#} left", bar.prefix(), bar.position(), bar.message()));
        }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for StderrLayer {
    /// Other crates' messages are left out: the HTTP client's may name an address with its password.
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.target().split("::").next() == Some(env!("CARGO_CRATE_NAME"))
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id).filter(|span| span.name() == PROGRESS_SPAN) else { return };
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}{msg}, {eta} left")
            .expect("the template is a constant");
        let bar = self.bars.add(ProgressBar::new(fields.count)).with_style(style).with_prefix(fields.text);
        span.extensions_mut().insert(Bar { bar, last_logged: Instant::now() });
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        match *event.metadata().level() {
            Level::ERROR => self.write_once(&format!("error: {}", fields.text)),
            Level::WARN => self.write_once(&format!("warning: {}", fields.text)),
            Level::INFO => self.write_line(&fields.text),
            _ => {
                if let Some(span) = context.event_span(event)
                    && let Some(bar) = span.extensions_mut().get_mut::<Bar>()
                {
                    self.update(bar, fields);
                }
            }
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        if let Some(span) = context.span(&id)
            && let Some(Bar { bar, .. }) = span.extensions_mut().remove()
        {
            bar.finish_and_clear();
            self.bars.remove(&bar);
        }
    }
}

/// The fields of a message or of a `Progress`.
#[derive(Default)]
struct Fields {
    /// A message, or the label of a piece of work.
    text: String,
    remark: Option<String>,
    /// The steps of a piece of work: all of them at its start, and later those just done.
    count: u64,
}

impl Visit for Fields {
    fn record_u64(&mut self, _: &Field, value: u64) {
        self.count = value;
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        match field.name() {
            "remark" => self.remark = Some(format!("{value:?}")),
            _ => self.text = format!("{value:?}"),
        }
    }
}
