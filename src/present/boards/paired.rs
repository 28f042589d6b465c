//! The boards of a comparison of two runs.

use super::board::{Board, Cell, Column, Row};
use crate::score::paired::{Paired, Tested};
use crate::text::display::counted;

impl Tested {
    pub fn cells(&self) -> Vec<Cell> {
        let interval = self.interval.map(|[low, high]| format!(" [{low:+.1}, {high:+.1}]")).unwrap_or_default();
        let p_value = if self.p_value < 0.001 { "<0.001".into() } else { format!("{:.3}", self.p_value) };
        let Self { n, first, second, difference, verdict, .. } = self;
        let texts = [
            n.to_string(),
            format!("{first:.1}"),
            format!("{second:.1}"),
            format!("{difference:+.1}{interval}"),
            p_value,
            verdict.clone(),
        ];
        texts.map(Cell::text).into()
    }
}

impl Paired {
    /// One for each scale.
    pub fn boards(&self) -> Vec<Board> {
        let ([first, second], [only_first, only_second]) = (&self.names, self.unshared_items);
        let board = |tests: &[Tested]| {
            let rows =
                tests.iter().map(|test| Row { name: test.label.into(), is_imported: false, cells: test.cells() });
            let columns = ["n", first, second, "difference", "p", "verdict"].map(Column::plain).into();
            let title = format!("Task {}, on the {} that both answered", self.task, counted(self.shared_items, "item"));
            let unshared =
                format!("Left out: {only_first} that only {first} answered, and {only_second} that only {second} did.");
            let chance = "Go by the first row. Each is tested at 5%, so among many one may differ by chance.";
            let board = Board::new(format!("{}/paired", self.task), title, None, columns, rows.collect());
            let notes = (only_first + only_second > 0)
                .then_some(unshared)
                .into_iter()
                .chain((tests.len() > 1).then(|| chance.into()));
            Board { out_of: Some(tests[0].out_of), corner: "metric", ..board }.noting(notes)
        };
        self.metrics.chunk_by(|a, b| a.out_of == b.out_of).map(board).collect()
    }
}
