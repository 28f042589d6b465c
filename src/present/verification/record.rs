//! The built-in verifier's record: false alarms beside errors caught, and how far its confidences hold.

use crate::law::verify::calibration::{AlarmCount, Calibration, EvidenceClass, RealRecord, RightCount};
use crate::present::boards::board::{Board, BoardRow, Cell, explained_columns};
use crate::present::boards::verifier::calibration_board;

/// The boards of real rulings, if there were any, and then that of generated cases.
pub fn record_boards(calibration: &Calibration) -> Vec<Board> {
    let real = calibration.real.iter().flat_map(|real| [caught_board(real), alarm_board(real), class_board(real)]);
    real.chain([calibration_board(calibration)]).collect()
}

fn share(part: u32, whole: u32) -> Cell {
    Cell::share(part as usize, whole as usize)
}

fn caught_board(real: &RealRecord) -> Board {
    let row = |name: String, count: RightCount| {
        BoardRow::named(name, vec![share(count.right, count.all), Cell::text(count.all)])
    };
    let caught = &real.tested.caught;
    let mut rows: Vec<BoardRow> =
        caught.iter().map(|(kind, count)| row(kind.to_string().replace('_', " "), *count)).collect();
    let right = caught.values().map(|count| count.right).sum();
    rows.push(row("all".to_owned(), RightCount { right, all: caught.values().map(|count| count.all).sum() }));
    let columns = explained_columns(&[
        ("caught", "The share of the planted errors at which the verifier raised an alarm."),
        ("planted", "How many such errors were put into copies of real rulings."),
    ]);
    let mut board = Board::new("caught", "Errors planted in real rulings", columns, rows);
    board.add_note(
        "Invented provisions and impossible rulings are the easiest to plant and to catch, so they lift the total.",
    );
    board.add_note(format!("On the {} rulings that no confidence was taken from.", real.tested.rulings));
    board.with_corner("error")
}

fn alarm_board(real: &RealRecord) -> Board {
    let row = |name: &str, count: &AlarmCount| {
        let cells = vec![
            Cell::text(count.cited),
            share(count.checked, count.cited),
            share(count.faults, count.checked),
            share(count.doubts, count.checked),
            Cell::text(count.rulings_cited),
            share(count.rulings_at_fault, count.rulings_cited),
        ];
        BoardRow::named(name.to_owned(), cells)
    };
    let rows =
        vec![row("the ruling's own", &real.tested.own_day), row("one that the prints cover", &real.tested.printed_day)];
    let columns = explained_columns(&[
        ("provisions", "The provisions that the rulings cite. Each counts once in a ruling."),
        ("checked", "The share of them that could be compared with a statute at hand."),
        ("faults, of checked", "The share called nonexistent or misquoted."),
        ("doubts, of checked", "The share whose sentence was suspected of not saying what the provision does."),
        ("cited rulings", "The other rulings that they cite."),
        ("at fault", "The share of those called impossible or misquoted."),
    ]);
    let mut board = Board::new("alarms", "Alarms in the same rulings, untouched", columns, rows);
    board.add_note("Each counts as false, though some are the courts' own slips or later changes of the law.");
    board.with_corner("day")
}

fn class_board(real: &RealRecord) -> Board {
    let row = |class: &EvidenceClass| {
        let name = match class.evidence {
            evidence if evidence.is_doubted => "doubt".to_owned(),
            evidence if evidence.is_quoted => format!("{}, with a quotation", evidence.verdict),
            evidence => evidence.verdict.to_string(),
        };
        let confidence = Cell::text(format!("{:.1}%", 100.0 * class.confidence()));
        BoardRow::named(
            name,
            vec![confidence, share(class.tested.right, class.tested.all), Cell::text(class.tested.all)],
        )
    };
    let columns = explained_columns(&[
        ("confidence, from half of the rulings", "How often such findings were right in one half of the rulings."),
        ("right, in the other half", "How often they were right in the other half, which tests that confidence."),
        ("findings", "The number of such findings in the other half."),
    ]);
    let mut board =
        Board::new("real-calibration", "Reliability on real rulings", columns, real.classes.iter().map(row).collect());
    board.add_note("An alarm is right if its error was planted. In a text with fewer errors, fewer alarms are right.");
    board.with_corner("finding")
}
