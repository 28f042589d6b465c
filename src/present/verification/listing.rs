//! The findings as lines for a terminal.

use std::io::{self, Write};

use super::entry::{Entry, entries};
use crate::library::Verification;
use crate::text::diff::word_diff;
use crate::text::display::printable;

pub fn write(verification: &Verification, out: &mut impl Write) -> io::Result<()> {
    for entry in entries(verification) {
        write!(out, "{}", printable(&describe(&entry)))?;
    }
    Ok(())
}

/// A line for the verdict, and under an alarm its context and the true wording.
fn describe(entry: &Entry) -> String {
    let Entry { label, location, name, remark, .. } = entry;
    let confidence = entry.confidence.map(|confidence| format!("{confidence:.3}")).unwrap_or_default();
    let mut lines = format!("{label:<12} {confidence:<5}  {location:<9} {}: {remark}\n", on_one_line(name));
    if entry.severity.is_alarm() {
        lines += &format!("    context: {}\n", entry.context);
    }
    if let Some(quotation) = entry.misquotation {
        lines += &format!("    quoted:  {}\n", on_one_line(quotation));
    }
    if let Some(text) = entry.true_text {
        lines += &format!("    in law:  {}\n", on_one_line(text));
    }
    if let (Some(quotation), Some(text)) = (entry.misquotation, entry.true_text) {
        lines += &format!("    changes: {}\n", word_diff(text, quotation));
    }
    lines
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
