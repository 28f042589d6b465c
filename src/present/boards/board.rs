//! A table of figures on one scale, before it is given a format.

use serde::Serialize;

use super::item_filter::ItemFilter;
use crate::stats::ratio;
use crate::tables::results::{RunRow, SummaryRow};
use crate::task::metric::{Metric, Scale};

const BLANK: &str = "–";
/// A p-value below this is shown only as being below it.
const SMALLEST_P_VALUE_SHOWN: f64 = 0.001;

/// A table with its title and notes. Its fields are the keys of `--format json`.
#[derive(Debug, Clone, Serialize)]
pub struct Board {
    /// Its name in CSV and JSON, such as `exams/faults`.
    pub id: String,
    pub title: String,
    /// The top of the scale of every figure in it, or `None` if it holds no scores.
    pub out_of: Option<u32>,
    /// The heading above the rows' names, such as `model`.
    pub corner: &'static str,
    pub columns: Vec<BoardColumn>,
    pub rows: Vec<BoardRow>,
    pub notes: Vec<String>,
    /// Whether the terminal's short view leaves it out.
    #[serde(skip)]
    pub is_detail: bool,
}

impl Board {
    /// A board whose rows are models, and which has no scale until `out_of` gives it one.
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        columns: Vec<BoardColumn>,
        rows: Vec<BoardRow>,
    ) -> Self {
        let mut notes = Vec::new();
        if rows.iter().any(|row| row.is_imported) {
            notes.push("* Imported replies, whose prompt is unknown.".to_owned());
        }
        Self {
            id: id.into(),
            title: title.into(),
            out_of: None,
            corner: "model",
            columns,
            rows,
            notes,
            is_detail: false,
        }
    }

    pub fn out_of(self, top: u32) -> Self {
        Self { out_of: Some(top), ..self }
    }

    pub fn with_corner(self, corner: &'static str) -> Self {
        Self { corner, ..self }
    }

    pub fn add_note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The title with the scale, such as `Points in whole exams, out of 150`.
    pub fn heading(&self) -> String {
        match self.out_of {
            Some(top) => format!("{}, out of {top}", self.title),
            None => self.title.clone(),
        }
    }

    /// The corner, and then each column's label.
    pub fn column_headings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.corner).chain(self.columns.iter().map(|column| column.label.as_str()))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct BoardColumn {
    pub label: String,
    /// What the report says of the column, beneath the board.
    pub meaning: Option<String>,
    /// Whether it says where a row stands among the others, as its set-up, set and rank do.
    #[serde(skip)]
    pub is_standing: bool,
}

impl BoardColumn {
    pub fn plain(label: impl ToString) -> Self {
        Self { label: label.to_string(), meaning: None, is_standing: false }
    }

    pub fn explained(label: impl ToString, meaning: &str) -> Self {
        Self { meaning: Some(meaning.to_owned()), ..Self::plain(label) }
    }

    pub fn of_standing(label: &str, meaning: &str) -> Self {
        Self { is_standing: true, ..Self::explained(label, meaning) }
    }

    /// The column that repeats the figure called `label`, with each failed request as a miss.
    pub fn with_failed_as_misses(label: &str) -> Self {
        let meaning = "The same figure, had each failed request been an empty reply.";
        Self::explained(format!("{label}, failed as misses"), meaning)
    }

    pub fn of_metric(metric: &Metric) -> Self {
        Self::explained(metric.label, metric.meaning)
    }
}

/// Columns from pairs of a label and its meaning.
pub fn explained_columns(columns: &[(&str, &str)]) -> Vec<BoardColumn> {
    columns.iter().map(|(label, meaning)| BoardColumn::explained(label, meaning)).collect()
}

/// Columns that need no explanation.
pub fn plain_columns(labels: &[&str]) -> Vec<BoardColumn> {
    labels.iter().map(BoardColumn::plain).collect()
}

#[derive(Debug, Clone, Serialize)]
pub struct BoardRow {
    pub name: String,
    /// Whether it rests on imported replies, whose prompt is unknown.
    pub is_imported: bool,
    pub cells: Vec<Cell>,
    /// The items that all its figures rest on.
    #[serde(skip)]
    pub items: ItemFilter,
}

impl BoardRow {
    /// A row for something other than a run, such as a judge.
    pub fn named(name: impl ToString, cells: Vec<Cell>) -> Self {
        Self { name: name.to_string(), is_imported: false, cells, items: ItemFilter::default() }
    }

    pub fn of_run(run: &RunRow, cells: Vec<Cell>) -> Self {
        Self { name: run.run_name().to_string(), is_imported: run.imported, cells, items: ItemFilter::of_run(run) }
    }

    /// Narrows the items that its figures rest on.
    pub fn resting_on(self, items: &ItemFilter) -> Self {
        Self { items: self.items.and(items), ..self }
    }

    /// The name, with a star if the row rests on imported replies.
    pub fn label(&self) -> String {
        if self.is_imported { format!("{} *", self.name) } else { self.name.clone() }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Cell {
    pub text: String,
    /// The score that the text shows, if it shows one.
    pub figure: Option<Figure>,
    /// How it was worked out, such as `3 / 4`.
    pub calculation: Option<String>,
    /// Such as `of 886`, where the row's figures differ in it. The formats that leave out the calculation show this.
    #[serde(skip)]
    pub denominator: Option<String>,
    /// Which of its row's items it rests on, or `None` if it is no figure about items.
    #[serde(skip)]
    pub items: Option<ItemFilter>,
}

/// A score on its board's scale.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figure {
    pub value: f64,
    /// The ends of its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// The number of observations behind it.
    pub n: u32,
}

impl Cell {
    pub fn blank() -> Self {
        Self::text(BLANK)
    }

    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), figure: None, calculation: None, denominator: None, items: None }
    }

    /// A number that is about all its row's items, and is no score.
    pub fn number(text: impl ToString) -> Self {
        Self::text(text).resting_on(ItemFilter::default())
    }

    /// Says which of its row's items it rests on, unless it is blank.
    pub fn resting_on(self, items: ItemFilter) -> Self {
        Self { items: (!self.is_blank()).then_some(items), ..self }
    }

    pub fn of_figure(figure: Figure) -> Self {
        Self { figure: Some(figure), ..Self::number(format!("{:.1}", figure.value)) }
    }

    /// A row of `summary` that holds the given metric.
    pub fn of_metric(row: Option<&SummaryRow>, metric: &Metric) -> Self {
        if metric.is_rate() { Self::of_rate(row, metric.scale) } else { Self::of_mean(row, metric.scale) }
    }

    /// A row of `summary`, with the number of observations behind it: `62.5 (n = 8)`.
    pub fn of_mean(row: Option<&SummaryRow>, scale: Scale) -> Self {
        let Some(row @ &SummaryRow { value: Some(stored_value), ci_low, ci_high, n, .. }) = row else {
            return Self::blank();
        };
        let interval = match (ci_low, ci_high) {
            (Some(low), Some(high)) => Some([scale.shown(low), scale.shown(high)]),
            _ => None,
        };
        let cell = Self::of_figure(Figure { value: scale.shown(stored_value), interval, n });
        cell.worked_out(format!("n = {n}"))
            .resting_on(ItemFilter::default().with("mark", &row.metric).in_slice(&row.slice))
    }

    /// A row of `summary`, with the count that passed: `62.5 (5 / 8)`.
    pub fn of_rate(row: Option<&SummaryRow>, scale: Scale) -> Self {
        let Some(&SummaryRow { value: Some(stored_value), scale: stored_top, n, .. }) = row else {
            return Self::blank();
        };
        let passed = stored_value / f64::from(stored_top) * f64::from(n);
        Self::of_mean(row, scale).worked_out(format!("{passed:.0} / {n}"))
    }

    /// A row of `summary` with each failed request as a miss.
    pub fn with_failed_as_misses(row: Option<&SummaryRow>, scale: Scale) -> Self {
        let Some(row) = row else { return Self::blank() };
        let Some(stored_value) = row.value_with_failed.or(row.value) else { return Self::blank() };
        let n = row.n_with_failed.unwrap_or(row.n);
        Self::of_figure(Figure { value: scale.shown(stored_value), interval: None, n }).worked_out(format!("n = {n}"))
    }

    /// `part` of `whole` in percent, or a blank if `whole` is 0.
    pub fn share(part: usize, whole: usize) -> Self {
        match ratio(100.0 * part as f64, whole as f64) {
            Some(percent) => Self::number(format!("{percent:.1}%")).worked_out(format!("{part} / {whole}")),
            None => Self::blank(),
        }
    }

    /// A difference with its sign and interval: `+2.5 [-0.4, +5.1]`.
    pub fn difference(value: f64, interval: Option<[f64; 2]>) -> Self {
        match interval {
            Some([low, high]) => Self::number(format!("{value:+.1} [{low:+.1}, {high:+.1}]")),
            None => Self::number(format!("{value:+.1}")),
        }
    }

    pub fn p_value(p_value: f64) -> Self {
        if p_value < SMALLEST_P_VALUE_SHOWN {
            Self::text(format!("<{SMALLEST_P_VALUE_SHOWN}"))
        } else {
            Self::text(format!("{p_value:.3}"))
        }
    }

    pub fn worked_out(self, calculation: String) -> Self {
        Self { calculation: Some(calculation), ..self }
    }

    /// Has a figure show how many observations it rests on, unless they are as many as its row states.
    pub fn showing_count_unless(self, stated_count: Option<u32>) -> Self {
        let own_count = self.figure.map(|figure| figure.n).filter(|&n| Some(n) != stated_count);
        Self { denominator: own_count.map(|n| format!("of {n}")), ..self }
    }

    /// Has the cell show its calculation in every format.
    pub fn showing_calculation(self) -> Self {
        Self { denominator: self.calculation.clone(), ..self }
    }

    /// The text as a terminal or a paper has room for: `62.5 [30.6, 86.3] (of 8)`.
    pub fn in_brief(&self, shows_interval: bool) -> String {
        let text = if shows_interval { self.with_interval() } else { self.text.clone() };
        match &self.denominator {
            Some(denominator) => format!("{text} ({denominator})"),
            None => text,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.text == BLANK
    }

    pub fn value(&self) -> Option<f64> {
        self.figure.map(|figure| figure.value)
    }

    /// The text with its interval: `62.5 [30.6, 86.3]`.
    pub fn with_interval(&self) -> String {
        match self.figure.and_then(|figure| figure.interval) {
            Some([low, high]) => format!("{} [{low:.1}, {high:.1}]", self.text),
            None => self.text.clone(),
        }
    }

    /// The text with its interval and calculation: `62.5 [30.6, 86.3] (5 / 8)`.
    pub fn in_full(&self) -> String {
        match &self.calculation {
            Some(calculation) => format!("{} ({calculation})", self.with_interval()),
            None => self.with_interval(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_shows_its_counts_and_a_share_of_nothing_is_blank() {
        assert_eq!(Cell::share(1, 3).in_full(), "33.3% (1 / 3)");
        assert!(Cell::share(0, 0).is_blank());
    }

    #[test]
    fn a_tiny_p_value_is_never_shown_as_zero() {
        assert_eq!(Cell::p_value(0.0004).text, "<0.001");
        assert_eq!(Cell::p_value(0.001).text, "0.001");
    }
}
