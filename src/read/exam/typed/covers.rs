//! Which exam each typed table is of.

use std::collections::BTreeSet;
use std::fmt::Display;

use anyhow::{Context, Result, bail, ensure};
use chrono::{Datelike, NaiveDate};

use super::table::{ColumnNames, EXAM_DATE, EXAM_TYPE, TypedTable, documented_name};
use crate::law::date::{dates_in, parse_cell_date};
use crate::law::exam::ExamType;
use crate::read::exam::cover::ExamCover;
use crate::text::regex;

/// What one table says of its exam: in a column, or else in its title and its worksheet's name.
struct StatedCover {
    exam_type: Option<ExamType>,
    date: Option<NaiveDate>,
    /// Its title and its worksheet's name.
    words: String,
}

/// A cover for each table. What one does not state is taken from the others, if all that state it agree.
pub fn of(tables: &[TypedTable]) -> Result<Vec<ExamCover>> {
    let stated: Vec<StatedCover> = tables.iter().map(StatedCover::of).collect::<Result<_>>()?;
    let shared_type = only_value(stated.iter().filter_map(|cover| cover.exam_type));
    let shared_date = only_value(stated.iter().filter_map(|cover| cover.date));
    let mut covers = Vec::new();
    for (table, own) in tables.iter().zip(&stated) {
        let lacking = |names| {
            format!(
                "{} needs a column `{}`, or a title row that gives it",
                table.place.subject(),
                documented_name(names)
            )
        };
        let exam_type = own.exam_type.or(shared_type).with_context(|| lacking(EXAM_TYPE))?;
        let borrowed_date = shared_date.filter(|date| !own.names_other_year_than(date.year()));
        let date = own.date.or(borrowed_date).with_context(|| lacking(EXAM_DATE))?;
        covers.push(ExamCover { date, exam_type });
    }
    Ok(covers)
}

impl StatedCover {
    fn of(table: &TypedTable) -> Result<Self> {
        let title = table.header.title.as_str();
        let name = table.place.0.as_deref().unwrap_or_default();
        let exam_type = match constant(table, EXAM_TYPE, exam_type_in)? {
            None => named_above(table, EXAM_TYPE, [title, name].map(|text| ExamType::named_in(text).collect()))?,
            in_rows => in_rows,
        };
        let dates_of = |text| dates_in(text).map(|(date, _)| date).collect();
        let date = match constant(table, EXAM_DATE, |cell| Ok(parse_cell_date(cell)?))? {
            None => named_above(table, EXAM_DATE, [title, name].map(dates_of))?,
            in_rows => in_rows,
        };
        Ok(Self { exam_type, date, words: format!("{title} {name}") })
    }

    fn names_other_year_than(&self, year: i32) -> bool {
        regex!("20[0-9]{2}").find_iter(&self.words).any(|named| named.as_str().parse() != Ok(year))
    }
}

/// The one value that a table's title and its worksheet's name leave. Either may choose among the other's.
fn named_above<T: Ord + Copy + Display>(
    table: &TypedTable,
    column: ColumnNames,
    [in_title, in_name]: [BTreeSet<T>; 2],
) -> Result<Option<T>> {
    let in_both = &in_title & &in_name;
    let candidates = if in_both.is_empty() { &in_title | &in_name } else { in_both };
    if candidates.len() > 1 {
        let listed: Vec<String> = candidates.iter().map(ToString::to_string).collect();
        bail!(
            "{} names {}; give the right one in a column `{}`",
            table.place.subject(),
            listed.join(" and "),
            documented_name(column)
        );
    }
    Ok(candidates.first().copied())
}

fn exam_type_in(text: &str) -> Result<ExamType> {
    let mut named = ExamType::named_in(text);
    let exam_type = named.next().with_context(|| format!("`{text}` is none of: {}", ExamType::WORDS.join(", ")))?;
    ensure!(named.next().is_none(), "`{text}` names more than one exam");
    Ok(exam_type)
}

/// The one value that a column holds, in some rows or in all.
fn constant<T: PartialEq>(table: &TypedTable, names: ColumnNames, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    let mut in_rows = None;
    for row in &table.rows {
        let Some(cell) = table.cell(row, names) else { continue };
        let value = parse(&cell).with_context(|| row.place.clone())?;
        if in_rows.as_ref().is_some_and(|above| *above != value) {
            let holder = if table.place.0.is_some() { "worksheet" } else { "file" };
            bail!("{}: `{cell}` differs from the rows above; a {holder} holds one exam", row.place);
        }
        in_rows = Some(value);
    }
    Ok(in_rows)
}

fn only_value<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}
