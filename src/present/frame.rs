//! Grouping, joining and pivoting of row structs by named key columns, done by polars.
//!
//! Only the keys go into polars, and the positions of rows come back, so the rows keep their types. Rows always come
//! back in the order in which they were given, so that no sum of floats depends on how polars found them.
//!
//! polars is compiled without optimisation, so call it for a whole table or board, and never for one cell.

use std::fmt::Display;

use anyhow::{Context, Result};
use polars_core::prelude::{Column, DataFrame, GroupsIndicator};

/// Makes a `Frame` whose key columns are fields of the rows: `frame!(&scores; model, run)`.
macro_rules! frame {
    ($rows:expr; $($field:ident),+) => {
        $crate::present::frame::Frame::new($rows)$(.key(stringify!($field), |row| &row.$field))+
    };
}
pub(crate) use frame;

/// Some rows, with the key columns by which they are grouped or matched with others.
pub struct Frame<'a, Row> {
    rows: Vec<&'a Row>,
    keys: Vec<KeyColumn>,
}

/// One line of a pivot table.
pub struct PivotLine<'a, 'b, Heading, Row> {
    pub heading: &'b Heading,
    /// For each column, the rows that belong to both it and this line.
    pub cells: Vec<Vec<&'a Row>>,
}

impl<'a, Heading, Row> PivotLine<'a, '_, Heading, Row> {
    /// The row of each cell, for a table in which no cell can have several.
    pub fn first_of_each_cell(&self) -> Vec<Option<&'a Row>> {
        self.cells.iter().map(|rows| rows.first().copied()).collect()
    }
}

/// A row of the left side of a join, with the rows of the right side that have its keys.
pub struct Joined<'a, 'b, Left, Right> {
    pub row: &'a Left,
    pub matches: Vec<&'b Right>,
}

struct KeyColumn {
    name: &'static str,
    values: Vec<String>,
}

impl<'a, Row> Frame<'a, Row> {
    /// A frame with no key yet. It needs at least one.
    pub fn new(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        Self { rows: rows.into_iter().collect(), keys: Vec::new() }
    }

    /// Adds a key column. Two values are the same key if they are displayed alike.
    pub fn key<Key: Display>(mut self, name: &'static str, key_of: impl Fn(&'a Row) -> Key) -> Self {
        let values = self.rows.iter().map(|row| key_of(row).to_string()).collect();
        self.keys.push(KeyColumn { name, values });
        self
    }

    /// The rows that share all their keys, in the order of each group's first row. No group is empty.
    pub fn groups(&self) -> Result<Vec<Vec<&'a Row>>> {
        Ok(self.rows_at_each(&self.grouped_positions()?))
    }

    /// As `groups`, but in the order of the keys' texts.
    pub fn sorted_groups(&self) -> Result<Vec<Vec<&'a Row>>> {
        let mut groups = self.grouped_positions()?;
        groups.sort_by_cached_key(|group| self.keys.iter().map(|key| &key.values[group[0]]).collect::<Vec<_>>());
        Ok(self.rows_at_each(&groups))
    }

    /// As `groups`, but with each row's position in its place.
    pub fn grouped_positions(&self) -> Result<Vec<Vec<usize>>> {
        group_positions(&self.keys)
    }

    /// Gives every row of this frame its matches in `right`, which must have this frame's key columns.
    pub fn join<'b, Right>(&self, right: &Frame<'b, Right>) -> Result<Vec<Joined<'a, 'b, Row, Right>>> {
        let matches = right.rows_at_each(&match_positions(&self.keys, &right.keys)?);
        Ok(self.rows.iter().zip(matches).map(|(&row, matches)| Joined { row, matches }).collect())
    }

    /// Lays the rows out in a table with the given lines and columns, such as runs and metrics. This frame must have
    /// the key columns of both. A row that belongs to no line or no column is left out.
    pub fn pivot<'b, Heading, ColumnHeading>(
        &self,
        lines: &Frame<'b, Heading>,
        columns: &Frame<ColumnHeading>,
    ) -> Result<Vec<PivotLine<'a, 'b, Heading, Row>>> {
        let keys_of_cells = cross_product(&lines.keys, &columns.keys);
        let mut cells = self.rows_at_each(&match_positions(&keys_of_cells, &self.keys)?).into_iter();
        let mut table = Vec::new();
        for &heading in &lines.rows {
            table.push(PivotLine { heading, cells: cells.by_ref().take(columns.rows.len()).collect() });
        }
        Ok(table)
    }

    fn rows_at_each(&self, groups: &[Vec<usize>]) -> Vec<Vec<&'a Row>> {
        groups.iter().map(|positions| positions.iter().map(|&position| self.rows[position]).collect()).collect()
    }
}

// What follows is not generic, so that the calls to polars are compiled once.

fn height(keys: &[KeyColumn]) -> usize {
    keys.first().map_or(0, |key| key.values.len())
}

fn names(keys: &[KeyColumn]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

fn data_frame(keys: &[KeyColumn]) -> Result<DataFrame> {
    let columns = keys.iter().map(|key| Column::new(key.name.into(), &key.values)).collect();
    Ok(DataFrame::new(height(keys), columns)?)
}

fn group_positions(keys: &[KeyColumn]) -> Result<Vec<Vec<usize>>> {
    if height(keys) == 0 {
        return Ok(Vec::new());
    }
    let mut groups = Vec::new();
    for group in data_frame(keys)?.group_by(names(keys))?.get_groups().iter() {
        let mut positions: Vec<usize> = match group {
            GroupsIndicator::Idx((_, positions)) => positions.iter().map(|&position| position as usize).collect(),
            GroupsIndicator::Slice([first, length]) => (first as usize..(first + length) as usize).collect(),
        };
        positions.sort_unstable();
        groups.push(positions);
    }
    groups.sort_unstable();
    Ok(groups)
}

/// For each row of `left`, the positions of the rows of `right` that have the same keys.
///
/// The rows of both sides are grouped together. polars' own join is generic, so it would be compiled anew in this crate
/// for every type of key, which takes over a minute.
fn match_positions(left: &[KeyColumn], right: &[KeyColumn]) -> Result<Vec<Vec<usize>>> {
    let left_height = height(left);
    let mut matches = vec![Vec::new(); left_height];
    if left_height == 0 || height(right) == 0 {
        return Ok(matches);
    }
    for group in group_positions(&stacked(left, right)?)? {
        let (of_left, of_right) = group.split_at(group.partition_point(|&position| position < left_height));
        for &position in of_left {
            matches[position] = of_right.iter().map(|position| position - left_height).collect();
        }
    }
    Ok(matches)
}

/// The key columns of `upper`, each with the values that `lower` has for it appended.
fn stacked(upper: &[KeyColumn], lower: &[KeyColumn]) -> Result<Vec<KeyColumn>> {
    let mut keys = Vec::new();
    for KeyColumn { name, values } in upper {
        let namesake = lower.iter().find(|key| key.name == *name).with_context(|| format!("no key column `{name}`"))?;
        keys.push(KeyColumn { name, values: [values.as_slice(), &namesake.values].concat() });
    }
    Ok(keys)
}

/// The keys of each cell of a table, line by line.
fn cross_product(lines: &[KeyColumn], columns: &[KeyColumn]) -> Vec<KeyColumn> {
    let mut keys = Vec::new();
    for key in lines {
        let values = key.values.iter().flat_map(|value| std::iter::repeat_n(value, height(columns)));
        keys.push(KeyColumn { name: key.name, values: values.cloned().collect() });
    }
    for key in columns {
        let values = std::iter::repeat_n(&key.values, height(lines)).flatten();
        keys.push(KeyColumn { name: key.name, values: values.cloned().collect() });
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Sitting {
        model: &'static str,
        year: u32,
        points: u32,
    }

    static SITTINGS: [Sitting; 5] = [
        Sitting { model: "smok", year: 2099, points: 1 },
        Sitting { model: "gryf", year: 2098, points: 2 },
        Sitting { model: "smok", year: 2098, points: 3 },
        Sitting { model: "smok", year: 2099, points: 4 },
        Sitting { model: "gryf", year: 2097, points: 5 },
    ];

    fn points(groups: &[Vec<&Sitting>]) -> Vec<Vec<u32>> {
        groups.iter().map(|group| group.iter().map(|sitting| sitting.points).collect()).collect()
    }

    #[test]
    fn groups_come_in_the_order_of_their_first_rows_or_of_their_keys() {
        let sittings = frame!(&SITTINGS; model, year);
        assert_eq!(points(&sittings.groups().unwrap()), [vec![1, 4], vec![2], vec![3], vec![5]]);
        assert_eq!(points(&sittings.sorted_groups().unwrap()), [vec![5], vec![2], vec![3], vec![1, 4]]);
    }

    #[test]
    fn a_join_keeps_every_left_row_and_the_order_of_both_sides() {
        let models = Frame::new(&["gryf", "troll", "smok", "gryf"]).key("model", |model| model);
        let joined = models.join(&frame!(&SITTINGS; year, model)).unwrap();
        let matches: Vec<_> = joined.into_iter().map(|model| model.matches).collect();
        assert_eq!(points(&matches), [vec![2, 5], vec![], vec![1, 3, 4], vec![2, 5]]);
    }

    #[test]
    fn a_pivot_has_a_cell_for_each_line_and_column() {
        let models = Frame::new(&["smok", "gryf"]).key("model", |model| model);
        let years = Frame::new(&[2098, 2099, 2100]).key("year", |year| year);
        let table = frame!(&SITTINGS; model, year).pivot(&models, &years).unwrap();
        assert_eq!([*table[0].heading, *table[1].heading], ["smok", "gryf"]);
        assert_eq!(points(&table[0].cells), [vec![3], vec![1, 4], vec![]]);
        assert_eq!(points(&table[1].cells), [vec![2], vec![], vec![]]);
    }

    #[test]
    fn keys_are_compared_column_by_column() {
        let rows = [["a", "bc"], ["ab", "c"], ["", "abc"], ["a", "bc"]];
        let frame = Frame::new(&rows).key("first", |row| row[0]).key("second", |row| row[1]);
        assert_eq!(frame.grouped_positions().unwrap(), [vec![0, 3], vec![1], vec![2]]);
    }

    #[test]
    fn an_empty_frame_has_no_groups_and_matches_nothing() {
        let empty = frame!(&SITTINGS[..0]; model);
        assert!(empty.groups().unwrap().is_empty());
        let joined = frame!(&SITTINGS; model).join(&empty).unwrap();
        assert_eq!(joined.iter().map(|sitting| sitting.matches.len()).collect::<Vec<_>>(), [0; 5]);
    }

    #[test]
    fn a_table_that_polars_splits_among_threads_keeps_its_order() {
        let numbers: Vec<usize> = (0..5000).collect();
        let by_remainder = Frame::new(&numbers).key("remainder", |number| number % 7);
        let expected: Vec<Vec<&usize>> = (0..7).map(|first| numbers[first..].iter().step_by(7).collect()).collect();
        assert_eq!(by_remainder.groups().unwrap(), expected);

        let joined = Frame::new(&numbers[..7]).key("remainder", |number| number).join(&by_remainder).unwrap();
        assert_eq!(joined.into_iter().map(|remainder| remainder.matches).collect::<Vec<_>>(), expected);
    }
}
