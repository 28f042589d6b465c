//! How far a verifier's confidence can be trusted.

use super::board::{Board, Cell, Column, Row};
use crate::law::verify::calibration::{Calibration, Class, Count};
use crate::stats;
use crate::tables::results::{RunRow, ScoreRow};

/// The lower ends of the bands of stated confidence.
const BANDS: [f64; 5] = [0.0, 0.5, 0.8, 0.9, 0.99];

/// The built-in verifier's reliability table.
pub fn calibration_board(calibration: &Calibration) -> Board {
    let row = |class: &Class| {
        let Class { evidence, fitted, tested } = class;
        let quoted = if evidence.is_quoted { ", with a quotation" } else { "" };
        let name = format!("{}{quoted}{}", evidence.verdict, if evidence.is_sure { "" } else { ", day not settled" });
        let confidence = Cell::text(format!("{:.1}%", 100.0 * class.confidence()))
            .worked_out(format!("({} + 1) / ({} + 2)", fitted.right, fitted.all));
        Row {
            name,
            is_imported: false,
            cells: vec![confidence, Cell::share(tested.right, tested.all), Cell::text(tested.all)],
        }
    };
    let columns =
        ["confidence, from the fitted cases", "right, in the other cases", "verdicts"].map(Column::plain).into();
    let board = Board::new(
        "calibration",
        "Reliability of the built-in verifier",
        None,
        columns,
        calibration.classes.iter().map(row).collect(),
    );
    let (Count { right, all }, prints) = (calibration.boundary_cases, calibration.prints);
    let brier =
        calibration.brier_score().map(|score| format!("Brier score on the other cases: {score:.4}, where 0 is best."));
    let boundary = format!("With all {prints} prints at hand it is right on {right} of {all} boundary cases.");
    let beyond = "The table also holds cases that it judged without each act's latest print.".to_owned();
    Board { corner: "verdict", ..board }.noting(brier.into_iter().chain([boundary, beyond]))
}

/// How often each run was right, by the confidence that it stated.
pub fn reliability_board<'a>(runs: impl Iterator<Item = &'a RunRow>, scores: &[ScoreRow]) -> Board {
    let row = |run: &RunRow| {
        let own = scores.iter().filter(|row| (&row.model, &row.run, &row.task) == (&run.model, &run.run, &run.task));
        let stated: Vec<(f64, bool)> = own.filter_map(|row| row.confidence.zip(row.answer_correct)).collect();
        let band = |band: usize| {
            let within: Vec<_> = stated
                .iter()
                .filter(|(confidence, _)| BANDS.partition_point(|low| low <= confidence) == band + 1)
                .collect();
            let (right, all) = (within.iter().filter(|(_, is_right)| *is_right).count() as u32, within.len() as u32);
            let mean = stats::mean(within.iter().map(|(confidence, _)| 100.0 * confidence));
            mean.map_or_else(Cell::blank, |mean| {
                Cell::share(right, all).worked_out(format!("{right} / {all}, stated {mean:.1}%"))
            })
        };
        let brier =
            stats::mean(stated.iter().map(|&(confidence, is_right)| (confidence - f64::from(is_right)).powi(2)));
        let brier = brier.map_or_else(Cell::blank, |score| {
            Cell::text(format!("{score:.4}")).worked_out(format!("n = {}", stated.len()))
        });
        Row::of(run, (0..BANDS.len()).map(band).chain([brier]))
    };
    let brier = Column {
        label: "Brier score".into(),
        meaning: Some("The mean of (confidence − 1 if right, or 0 if wrong)². It is 0 at best.".into()),
    };
    let columns = BANDS.iter().map(|low| Column::plain(format!("from {:.0}%", 100.0 * low))).chain([brier]);
    Board::new("reliability", "Share right, by the confidence stated", None, columns.collect(), runs.map(row).collect())
}
