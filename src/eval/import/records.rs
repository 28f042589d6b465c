//! Cuts a file of replies, in any of its forms, into records.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use regex::Captures;
use serde_json::Value;

use super::fields::{ITEM_ID, ImportRecord, ImportRecords, REPLY, RecordFields, is_known_field};
use super::json_objects::JsonObjects;
use super::table_file;
use super::wrappers::unwrap_records;
use crate::text::regex;
use crate::text::sheet::{Sheet, SheetHeader};
use crate::text::workbook::TablePlace;

pub(super) fn is_header(header: &SheetHeader) -> bool {
    header.column(ITEM_ID).is_some() && header.column(REPLY).is_some()
}

/// The records of a table or of JSON. `path` names the file in a warning.
pub fn read<'a>(path: &Path, text: &'a str) -> Result<ImportRecords<'a>> {
    if !starts_as_json(text)
        && let Some(sheet) = table_file::in_text(text, &is_header)?
    {
        return Ok(in_sheet(path, &TablePlace::default(), sheet));
    }
    if !text.lines().any(starts_as_json) {
        bail!("neither JSON nor a table with the columns item_id, model and reply; people's grades need --grades");
    }
    Ok(in_json(text))
}

pub(super) fn in_json(text: &str) -> ImportRecords<'_> {
    Box::new(JsonObjects::new(text).flat_map(unwrap_records))
}

/// Puts `null` for each `NaN` outside a string. Python writes a missing value so, though JSON has no such word.
pub fn without_nan(text: &str) -> Cow<'_, str> {
    if !starts_as_json(text) || !text.contains("NaN") {
        return text.into();
    }
    let string_or_nan = regex!(r#""(?:[^"\\\n]|\\.)*"|NaN"#);
    string_or_nan.replace_all(text, |found: &Captures| match &found[0] {
        "NaN" => "null".to_owned(),
        string => string.to_owned(),
    })
}

fn starts_as_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

pub(super) fn in_sheet(path: &Path, place: &TablePlace, mut sheet: Sheet) -> ImportRecords<'static> {
    // Of two columns with one name, the later counts.
    let mut columns = BTreeMap::new();
    for (column, name) in sheet.header.names.iter().enumerate() {
        if is_known_field(name) {
            columns.insert(name.clone(), column);
        }
    }
    let read_columns: Vec<usize> = columns.values().copied().collect();
    sheet.refuse_faulty_cells(&read_columns);
    for column in read_columns {
        table_file::warn_of_rival(path, place, &sheet, column);
    }
    Box::new(sheet.rows.into_iter().map(move |row| {
        let fields = match row.cells {
            Ok(cells) => Ok(fields_of_row(&cells, &columns)),
            Err(fault) => Err(anyhow!("it {fault}")),
        };
        ImportRecord { line: row.line, fields }
    }))
}

/// A blank or missing cell gives null.
fn fields_of_row(cells: &[String], columns: &BTreeMap<String, usize>) -> RecordFields {
    let mut fields = RecordFields::new();
    for (name, &column) in columns {
        let value = match cells.get(column) {
            Some(cell) if !cell.trim().is_empty() => Value::from(cell.as_str()),
            _ => Value::Null,
        };
        fields.insert(name.clone(), value);
    }
    fields
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each record's line and fields, with null for the fields of a broken one.
    fn records_of(text: &str) -> Value {
        read(Path::new(""), text).unwrap().map(|record| json!([record.line, record.fields.ok()])).collect()
    }

    #[test]
    fn a_broken_object_costs_only_itself() {
        let text = "{\"id\": 1}\n{\n  \"id\": ,\n}\n{\"id\": 3}\n";
        assert_eq!(records_of(text), json!([[1, {"id": 1}], [2, null], [5, {"id": 3}]]));
    }

    #[test]
    fn a_wrapper_gives_its_model_to_the_records_without_one() {
        let text = r#"{"model": "a", "replies": [{"id": 1}, {"id": 2, "model": "b"}]}"#;
        assert_eq!(records_of(text), json!([[1, {"id": 1, "model": "a"}], [2, {"id": 2, "model": "b"}]]));
    }

    #[test]
    fn columns_from_pandas_become_rows_in_the_order_of_their_numbers() {
        let text = r#"{"id": {"10": "y", "9": "x"}, "reply": {"9": "A", "10": "B"}}"#;
        assert_eq!(records_of(text), json!([[1, {"id": "x", "reply": "A"}], [2, {"id": "y", "reply": "B"}]]));
    }

    #[test]
    fn nan_is_mended_only_outside_strings() {
        assert_eq!(without_nan(r#"{"a": NaN, "b": "\" NaN"}"#), r#"{"a": null, "b": "\" NaN"}"#);
    }
}
