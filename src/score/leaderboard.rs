//! The `all` slice of `summary`, as a table for the terminal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use comfy_table::presets::ASCII_MARKDOWN;
use comfy_table::{CellAlignment, Table};

use super::summary::ALL;
use crate::store::replies::DEFAULT_RUN;
use crate::tables::results::{Outcome, Profile, ResponseRow, SummaryRow};

pub struct Leaderboard {
    /// By task, best first.
    tasks: BTreeMap<String, Vec<Entry>>,
    profile: Profile,
}

#[derive(Default)]
struct Entry {
    name: String,
    items: BTreeSet<String>,
    outcomes: BTreeMap<Outcome, usize>,
    is_imported: bool,
    /// In the task's order. The first ranks the entries.
    figures: Vec<SummaryRow>,
}

impl Leaderboard {
    pub fn new(summary: &[SummaryRow], responses: &[ResponseRow], profile: Profile) -> Self {
        let mut entries = BTreeMap::<_, Entry>::new();
        for row in summary.iter().filter(|row| row.slice == ALL) {
            entries.entry((&row.task, &row.model, &row.run)).or_default().figures.push(row.clone());
        }
        for row in responses.iter().filter(|row| row.left_out.is_none()) {
            let entry = entries.entry((&row.task, &row.model, &row.run)).or_default();
            entry.is_imported |= row.prompt_hash.is_none();
            row.outcome.into_iter().for_each(|outcome| *entry.outcomes.entry(outcome).or_default() += 1);
            entry.items.extend((row.outcome != Some(Outcome::Failed)).then(|| row.item_id.clone()));
        }
        let mut tasks = BTreeMap::<String, Vec<Entry>>::new();
        for ((task, model, run), entry) in entries {
            let name = if run == DEFAULT_RUN { model.clone() } else { format!("{model}@{run}") };
            tasks.entry(task.clone()).or_default().push(Entry { name, ..entry });
        }
        let rank = |entry: &Entry| entry.figures.first().and_then(|figure| figure.value).unwrap_or(-1.0);
        tasks.values_mut().for_each(|entries| entries.sort_by(|a, b| rank(b).total_cmp(&rank(a))));
        Self { tasks, profile }
    }

    /// Whether the task has any entry.
    pub fn keep_only(&mut self, task: &str) -> bool {
        self.tasks.retain(|name, _| name == task);
        !self.tasks.is_empty()
    }
}

fn table(entries: &[Entry]) -> Table {
    let mut table = Table::new();
    let metrics = entries[0].figures.iter().map(|figure| figure.metric.trim_end_matches("_correct"));
    table.load_style(ASCII_MARKDOWN).set_header(["model", "items"].into_iter().chain(metrics).chain(["with text"]));
    for entry in entries {
        let name = format!("{}{}", entry.name, if entry.is_imported { " *" } else { "" });
        let percent = |figure: &SummaryRow| {
            figure.value.map_or("-".into(), |value| format!("{:.1}", 100.0 * value / f64::from(figure.scale)))
        };
        let fewest = entry.figures.iter().map(|figure| figure.n).min().map(|n| n.to_string());
        table.add_row(
            [name, entry.items.len().to_string()].into_iter().chain(entry.figures.iter().map(percent)).chain(fewest),
        );
    }
    table.column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

impl fmt::Display for Leaderboard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, (task, entries)) in self.tasks.iter().enumerate() {
            formatter.write_str(if index > 0 { "\n" } else { "" })?;
            writeln!(formatter, "Task {task}, in percent, {} profile\n\n{}\n", self.profile, table(entries))?;
            if entries.iter().any(|entry| entry.is_imported) {
                writeln!(formatter, "* Imported replies, whose prompt is unknown.")?;
            }
            if entries.iter().any(|entry| entry.items != entries[0].items) {
                writeln!(
                    formatter,
                    "The models answered different items, so their figures are not directly comparable."
                )?;
            }
            if entries.iter().any(|entry| entry.figures.iter().any(|figure| figure.n != entry.figures[0].n)) {
                writeln!(
                    formatter,
                    "all_pass and the text metrics rest on the replies `with text`, whose provision is at hand."
                )?;
            }
            for Entry { name, outcomes, .. } in entries {
                let others = outcomes.iter().filter(|(outcome, _)| **outcome != Outcome::Answered);
                let counts = others.map(|(outcome, count)| match outcome {
                    Outcome::Failed => format!("{count} failed (not scored)"),
                    _ => format!("{count} {}", outcome.to_string().replace('_', " ")),
                });
                if let counts @ [_, ..] = &counts.collect::<Vec<_>>()[..] {
                    writeln!(formatter, "{name}: {}.", counts.join(", "))?;
                }
            }
        }
        Ok(())
    }
}
