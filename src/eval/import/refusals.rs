//! The lines of one file or worksheet that were refused. Many with one cause make one warning.

use std::collections::BTreeMap;
use std::path::Path;

use crate::text::causes::{MOST_LISTED, cause_of};
use crate::text::display::as_ranges;
use crate::text::workbook::TablePlace;

#[derive(Default)]
pub struct RefusedLines {
    by_cause: BTreeMap<String, LinesOfCause>,
}

#[derive(Default)]
struct LinesOfCause {
    lines: Vec<usize>,
    /// Those of the first lines, as many as may be listed.
    messages: Vec<String>,
}

impl RefusedLines {
    pub fn add(&mut self, line: usize, error: &anyhow::Error) {
        let message = format!("{error:#}");
        let of_cause = self.by_cause.entry(cause_of(&message)).or_default();
        of_cause.lines.push(line);
        if of_cause.messages.len() < MOST_LISTED {
            of_cause.messages.push(message);
        }
    }

    /// Warns of them in the order of their lines, and returns their number.
    pub fn report(self, file: &Path, place: &TablePlace) -> usize {
        let mut count = 0;
        let mut warnings = Vec::new();
        for LinesOfCause { lines, messages } in self.by_cause.into_values() {
            count += lines.len();
            if lines.len() <= MOST_LISTED {
                let each = lines.into_iter().zip(messages);
                warnings.extend(each.map(|(line, message)| (line, format!("{}: {message}", place.row(line)))));
                continue;
            }
            let are_alike = messages.iter().all(|message| *message == messages[0]);
            let lead = if are_alike { "" } else { ", such as the first" };
            warnings.push((lines[0], format!("{}{lead}: {}", place.rows(&as_ranges(&lines)), messages[0])));
        }
        warnings.sort();
        for (_, warning) in warnings {
            tracing::warn!("{}, {warning}", file.display());
        }
        count
    }
}
