//! Who judged a task, and how far they agree with people.

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell};
use super::item_filter::ItemFilter;
use crate::present::frame::{Frame, Joined, frame};
use crate::stats::{mean, ratio};
use crate::tables::results::VerdictRow;
use crate::task::Task;

/// The `out_of` of a criterion that is passed or failed.
const PASS_OR_FAIL: u32 = 1;

/// A judge's verdict, with people's on the same criterion of the same answer.
type VerdictWithPeople<'a> = Joined<'a, 'a, VerdictRow, VerdictRow>;

/// A judge's grade and a person's, for one criterion of one answer.
struct GradePair {
    judge: f64,
    person: f64,
}

impl GradePair {
    fn gap(&self) -> f64 {
        (self.judge - self.person).abs()
    }
}

/// One row for each judge, or `None` for a task that needs no judge.
pub fn judge_board(task: &dyn Task, verdicts: &[VerdictRow]) -> Result<Option<Board>> {
    let about = task.about();
    if about.judge_template.is_none() {
        return Ok(None);
    }
    let (of_people, of_judges): (Vec<&VerdictRow>, Vec<&VerdictRow>) =
        verdicts.iter().filter(|verdict| verdict.task == task.name()).partition(|verdict| verdict.by_person);
    let compared = by_criterion(&of_judges).join(&by_criterion(&of_people))?;
    let by_judge = Frame::new(&compared).key("judge", |verdict| &verdict.row.judge).sorted_groups()?;
    let rows = by_judge.iter().map(|verdicts| judge_row(verdicts)).collect();

    let id = format!("{}/judges", task.name());
    let mut board = Board::new(id, format!("{}: the judges", about.title), columns(), rows).with_corner("judge");
    if of_judges.is_empty() {
        board.add_note("No judge has graded these answers yet: run `aplikant eval` with --judge.");
    }
    if of_people.is_empty() {
        board.add_note("There are no people's grades, so the judges' agreement with people is unknown.");
    }
    Ok(Some(board))
}

fn by_criterion<'a>(verdicts: &[&'a VerdictRow]) -> Frame<'a, VerdictRow> {
    frame!(verdicts.iter().copied(); model, run, item_id, repeat, criterion)
}

fn columns() -> Vec<BoardColumn> {
    vec![
        BoardColumn::explained(
            "unreadable verdicts",
            "The judge's replies that could not be read. They are blanks, never zeros.",
        ),
        BoardColumn::explained(
            "gap from people",
            "The mean distance between the judge's points and a person's on one criterion of 10, before any cap.",
        ),
        BoardColumn::explained("within a point", "The criteria of 10 on which they differ by at most one point."),
        BoardColumn::explained("same pass or fail", "The pass-or-fail criteria on which they agree."),
        BoardColumn::explained("kappa", "Cohen's kappa on those: 1 is full agreement, and 0 what chance gives."),
    ]
}

fn judge_row(verdicts: &[&VerdictWithPeople]) -> BoardRow {
    let mut points = Vec::new();
    let mut checks = Vec::new();
    for verdict in verdicts {
        let Some(judge) = verdict.row.value else { continue };
        let pairs = if verdict.row.out_of == PASS_OR_FAIL { &mut checks } else { &mut points };
        for person in verdict.matches.iter().filter_map(|of_person| of_person.value) {
            pairs.push(GradePair { judge, person });
        }
    }
    let cells = vec![
        unreadable_cell(verdicts).showing_calculation(),
        mean_gap_cell(&points).showing_calculation(),
        share_within(&points, 1.0).showing_calculation(),
        share_within(&checks, 0.0).showing_calculation(),
        kappa_cell(&checks).unwrap_or_else(Cell::blank),
    ];
    BoardRow::named(&verdicts[0].row.judge, cells).resting_on(&ItemFilter::of_task(&verdicts[0].row.task))
}

/// The share of the judge's forms that could not be read. A form is counted by its first criterion.
fn unreadable_cell(verdicts: &[&VerdictWithPeople]) -> Cell {
    let forms: Vec<&VerdictRow> = verdicts.iter().map(|verdict| verdict.row).filter(|row| row.position == 0).collect();
    Cell::share(forms.iter().filter(|form| form.value.is_none()).count(), forms.len())
}

fn mean_gap_cell(pairs: &[GradePair]) -> Cell {
    match mean(pairs.iter().map(GradePair::gap)) {
        Some(gap) => Cell::number(format!("{gap:.2}")).worked_out(format!("n = {}", pairs.len())),
        None => Cell::blank(),
    }
}

fn share_within(pairs: &[GradePair], largest_gap: f64) -> Cell {
    Cell::share(pairs.iter().filter(|pair| pair.gap() <= largest_gap).count(), pairs.len())
}

/// Cohen's kappa for grades of 0 or 1. It is undefined without grades, and where chance alone gives full agreement.
fn kappa_cell(checks: &[GradePair]) -> Option<Cell> {
    let passed_by_judge = mean(checks.iter().map(|pair| pair.judge))?;
    let passed_by_people = mean(checks.iter().map(|pair| pair.person))?;
    let agreed = mean(checks.iter().map(|pair| f64::from(pair.judge == pair.person)))?;
    let chance = passed_by_judge * passed_by_people + (1.0 - passed_by_judge) * (1.0 - passed_by_people);
    let kappa = ratio(agreed - chance, 1.0 - chance)?;
    Some(Cell::number(format!("{kappa:.2}")).worked_out(format!("({agreed:.2} − {chance:.2}) / (1 − {chance:.2})")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kappa_is_the_agreement_beyond_chance() {
        let checks =
            [(1.0, 1.0), (1.0, 0.0), (0.0, 0.0), (0.0, 0.0)].map(|(judge, person)| GradePair { judge, person });
        assert_eq!(kappa_cell(&checks).unwrap().in_full(), "0.50 ((0.75 − 0.50) / (1 − 0.50))");
        assert!(kappa_cell(&checks[2..]).is_none());
    }
}
