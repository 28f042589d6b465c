//! Who judged a task, and how far they agree with people.

use std::collections::{BTreeMap, BTreeSet};

use super::Results;
use super::board::{Board, Cell, Column, Row};
use crate::stats::{mean, ratio};
use crate::tables::results::VerdictRow;
use crate::task::Task;

/// A judge's value and a person's, for one criterion of one answer.
type Pair = (f64, f64);

impl Results {
    /// `None` for a task that has no judge.
    pub fn judge_board(&self, task: &dyn Task) -> Option<Board> {
        task.about().judge_template?;
        let place =
            |it: &VerdictRow| (it.model.clone(), it.run.clone(), it.item_id.clone(), it.repeat, it.criterion.clone());
        let (graded, judged): (Vec<&VerdictRow>, Vec<_>) =
            self.rows.verdicts.iter().filter(|it| it.task == task.name()).partition(|it| it.by_person);
        let mut people = BTreeMap::<_, Vec<f64>>::new();
        graded.iter().for_each(|it| people.entry(place(it)).or_default().extend(it.value));
        let row = |judge: &str| {
            let own = || judged.iter().filter(|it| it.judge == judge);
            let pairs = |is_check: bool| -> Vec<Pair> {
                let given = own()
                    .filter(|it| (it.out_of == 1) == is_check)
                    .filter_map(|it| Some((it.value?, people.get(&place(it))?)));
                given.flat_map(|(value, theirs)| theirs.iter().map(move |&their| (value, their))).collect()
            };
            let forms = || own().filter(|it| it.position == 0);
            let unreadable =
                Cell::share(forms().filter(|it| it.value.is_none()).count() as u32, forms().count() as u32);
            let (points, checks) = (pairs(false), pairs(true));
            let gap = mean(points.iter().map(|(own, their)| (own - their).abs()));
            let gap = gap.map_or_else(Cell::blank, |gap| {
                Cell::text(format!("{gap:.2}")).worked_out(format!("n = {}", points.len()))
            });
            let within = |pairs: &[Pair], most: f64| {
                Cell::share(
                    pairs.iter().filter(|(own, their)| (own - their).abs() <= most).count() as u32,
                    pairs.len() as u32,
                )
            };
            Row {
                name: judge.into(),
                is_imported: false,
                cells: vec![unreadable, gap, within(&points, 1.0), within(&checks, 0.0), kappa(&checks)],
            }
        };
        let columns = [
            ("unreadable verdicts", "They are blanks, never zeros."),
            (
                "gap from people",
                "The mean distance between the judge's points and a person's on one criterion of 10, before any cap.",
            ),
            ("within a point", "The criteria of 10 on which they differ by at most one point."),
            ("same pass or fail", "The pass-or-fail criteria on which they agree."),
            ("kappa", "Cohen's kappa on those: 1 is full agreement, and 0 what chance gives."),
        ];
        let columns =
            columns.map(|(label, meaning)| Column { label: label.into(), meaning: Some(meaning.into()) }).into();
        let judges: BTreeSet<&str> = judged.iter().map(|it| it.judge.as_str()).collect();
        let notes = [
            judges.is_empty().then_some("No judge has graded these answers yet: run `aplikant eval` with --judge."),
            graded
                .is_empty()
                .then_some("There are no people's grades, so the judges' agreement with people is unknown."),
        ];
        let (id, title) = (format!("{}/judges", task.name()), format!("{}: the judges", task.about().title));
        Some(
            Board { corner: "judge", ..Board::new(id, title, None, columns, judges.into_iter().map(row).collect()) }
                .noting(notes.into_iter().flatten()),
        )
    }
}

fn kappa(pairs: &[Pair]) -> Cell {
    let cell = || {
        let (own, theirs) = (mean(pairs.iter().map(|pair| pair.0))?, mean(pairs.iter().map(|pair| pair.1))?);
        let (agreed, chance) =
            (mean(pairs.iter().map(|(a, b)| f64::from(a == b)))?, own * theirs + (1.0 - own) * (1.0 - theirs));
        let kappa = ratio(agreed - chance, 1.0 - chance)?;
        Some(Cell::text(format!("{kappa:.2}")).worked_out(format!("({agreed:.2} − {chance:.2}) / (1 − {chance:.2})")))
    };
    cell().unwrap_or_else(Cell::blank)
}
