//! A table of figures on one scale, before it is given a format.

use serde::Serialize;

use crate::tables::results::{RunRow, SummaryRow};
use crate::task::metric::{Metric, Scale};

const BLANK: &str = "–";

#[derive(Debug, Clone, Serialize)]
pub struct Board {
    pub id: String,
    pub title: String,
    /// The top of the scale of every figure in it; `None` if it holds no scores.
    pub out_of: Option<u32>,
    /// What the rows are.
    pub corner: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    /// Left out of the terminal's short view.
    #[serde(skip)]
    pub is_detail: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Column {
    pub label: String,
    pub meaning: Option<String>,
}

impl Column {
    pub fn plain(label: impl ToString) -> Self {
        Self { label: label.to_string(), meaning: None }
    }

    pub fn of(metric: &Metric) -> Self {
        Self { label: metric.label.into(), meaning: Some(metric.meaning.into()) }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub name: String,
    pub is_imported: bool,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn of(run: &RunRow, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { name: run.entry().to_string(), is_imported: run.imported, cells: cells.into_iter().collect() }
    }

    pub fn label(&self) -> String {
        format!("{}{}", self.name, if self.is_imported { " *" } else { "" })
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Cell {
    pub text: String,
    pub figure: Option<Figure>,
    /// How it was worked out.
    pub calculation: Option<String>,
}

/// On the board's scale.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figure {
    pub value: f64,
    /// 95%.
    pub interval: Option<[f64; 2]>,
    pub n: u32,
}

impl Cell {
    pub fn blank() -> Self {
        Self::text(BLANK)
    }

    pub fn is_blank(&self) -> bool {
        self.text == BLANK
    }

    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), figure: None, calculation: None }
    }

    pub fn worked_out(self, calculation: String) -> Self {
        Self { calculation: Some(calculation), ..self }
    }

    /// A row of `summary` that is on `scale`.
    pub fn of(row: Option<&SummaryRow>, scale: Scale, is_rate: bool) -> Self {
        let Some((row, stored)) = row.and_then(|row| Some((row, row.value?))) else { return Self::blank() };
        let interval = row.ci_low.zip(row.ci_high).map(|(low, high)| [scale.shown(low), scale.shown(high)]);
        let figure = Figure { value: scale.shown(stored), interval, n: row.n };
        let calculation = match is_rate {
            true => format!("{:.0} / {}", stored / f64::from(row.scale) * f64::from(row.n), row.n),
            false => format!("n = {}", row.n),
        };
        Self { text: format!("{:.1}", figure.value), figure: Some(figure), calculation: Some(calculation) }
    }

    /// `part` of `whole`, in percent.
    pub fn share(part: u32, whole: u32) -> Self {
        let percent = crate::stats::ratio(100.0 * f64::from(part), whole.into());
        percent.map_or_else(Self::blank, |percent| {
            Self::text(format!("{percent:.1}%")).worked_out(format!("{part} / {whole}"))
        })
    }

    pub fn value(&self) -> Option<f64> {
        self.figure.map(|figure| figure.value)
    }

    pub fn with_interval(&self) -> String {
        match self.figure.and_then(|figure| figure.interval) {
            Some([low, high]) => format!("{} [{low:.1}, {high:.1}]", self.text),
            None => self.text.clone(),
        }
    }

    pub fn in_full(&self) -> String {
        self.calculation
            .as_ref()
            .map_or_else(|| self.with_interval(), |how| format!("{} ({how})", self.with_interval()))
    }
}

impl Board {
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        scale: Option<Scale>,
        columns: Vec<Column>,
        rows: Vec<Row>,
    ) -> Self {
        let notes =
            rows.iter().any(|row| row.is_imported).then(|| "* Imported replies, whose prompt is unknown.".to_owned());
        let out_of = scale.map(Scale::shown_top);
        Self {
            id: id.into(),
            title: title.into(),
            out_of,
            corner: "model",
            columns,
            rows,
            notes: notes.into_iter().collect(),
            is_detail: false,
        }
    }

    pub fn noting(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn heading(&self) -> String {
        self.out_of.map_or(self.title.clone(), |top| format!("{}, out of {top}", self.title))
    }

    pub fn headings(&self) -> impl Iterator<Item = &str> {
        [self.corner].into_iter().chain(self.columns.iter().map(|column| column.label.as_str()))
    }

    /// Puts a column first that names each row's set of items, if they differ, and with `ranks` one
    /// that ranks the first figure among the rows of the same set.
    pub fn in_sets(mut self, sets: &[String], ranks: bool) -> Self {
        let leads: Vec<Option<f64>> = self.rows.iter().map(|row| row.cells.first().and_then(Cell::value)).collect();
        let mut distinct: Vec<&String> = Vec::new();
        for set in sets {
            distinct.extend((!distinct.contains(&set)).then_some(set));
        }
        for ((row, set), lead) in self.rows.iter_mut().zip(sets).zip(&leads) {
            let peers: Vec<f64> =
                sets.iter().zip(&leads).filter(|(other, _)| *other == set).filter_map(|(_, lead)| *lead).collect();
            let place =
                lead.filter(|_| peers.len() > 1).map(|own| 1 + peers.iter().filter(|peer| **peer > own + 1e-9).count());
            let rank = place.map_or_else(Cell::blank, |place| Cell::text(format!("{place} of {}", peers.len())));
            let letter = set_name(distinct.iter().position(|other| *other == set).unwrap_or(0));
            row.cells
                .splice(..0, (distinct.len() > 1).then(|| Cell::text(letter)).into_iter().chain(ranks.then_some(rank)));
        }
        let labels = (distinct.len() > 1).then_some("set").into_iter().chain(ranks.then_some("rank"));
        self.columns.splice(..0, labels.map(Column::plain));
        self.noting((distinct.len() > 1).then_some(
            "The models answered different items, or were not judged alike. Only those of one set are comparable, and ranked together.",
        ))
    }
}

/// `A` to `Z`, and then `A2` to `Z2`.
fn set_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{letter}{}", index / 26 + 1) }
}
