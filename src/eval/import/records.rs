//! A file of replies, in any of its forms, as objects with their line numbers.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use crate::store::line;
use crate::text::json::BoundedValue;
use crate::text::regex;
use crate::text::sheet::{Header, Row, Sheet, plain_name};

/// Each field's names, as `plain_name` spells them.
pub const ITEM_ID: &[&str] = &["item id", "itemid", "question id", "id"];
pub const REPLY: &[&str] = &["reply", "response"];
/// The fields that a wrapper can give for all the records within it.
const SHARED_FIELDS: &[&str] = &["model", "run", "repeat", "model version"];

/// A full run of every task has a few thousand.
pub const MOST_RECORDS: usize = 200_000;
/// A table's cells are all held at once. The separators within replies count too, and a file has far fewer.
const MOST_SEPARATORS: usize = 4_000_000;
/// What a wrapper shares is copied into each record.
const LONGEST_SHARED_VALUE: usize = 1024;

pub type Object = Map<String, Value>;

/// The line on which a record starts, or in JSON that is not a plain list, its number.
pub type Record = (usize, Result<Object>);

pub fn field<'a>(object: &'a Object, names: &[&str]) -> Option<&'a Value> {
    names.iter().find_map(|name| object.iter().find(|(key, _)| plain_name(key) == *name)).map(|(_, value)| value)
}

/// Python writes a missing value as `NaN`, which JSON lacks.
pub fn without_nan(text: &str) -> Cow<'_, str> {
    if !text.trim_start().starts_with(['{', '[']) || !text.contains("NaN") {
        return text.into();
    }
    let mended = |found: &regex::Captures| if &found[0] == "NaN" { "null".to_owned() } else { found[0].to_owned() };
    regex!(r#""(?:[^"\\\n]|\\.)*"|NaN"#).replace_all(text, mended)
}

pub type Records<'a> = Box<dyn Iterator<Item = Record> + 'a>;

pub fn read(text: &str) -> Result<Records<'_>> {
    let is_header = |header: &Header| header.column(ITEM_ID).and(header.column(REPLY)).is_some();
    if !text.trim_start().starts_with(['{', '['])
        && let Some(sheet) = bounded_sheet(text, is_header)?
    {
        return Ok(rows_of(sheet));
    }
    if !text.lines().any(|line| line.trim_start().starts_with(['{', '['])) {
        bail!("neither JSON nor a table with the columns item_id, model and reply; people's grades need --grades");
    }
    Ok(in_json(text))
}

pub fn in_json(text: &str) -> Records<'_> {
    Box::new(JsonObjects { rest: text, line: 1, indent: 0 }.flat_map(unwrapped))
}

/// As `Sheet::find`, but refusing a table too large to hold.
pub fn bounded_sheet(text: &str, is_header: impl Fn(&Header) -> bool) -> Result<Option<Sheet>> {
    let separators = text.bytes().filter(|byte| b",;\t|\r\n".contains(byte)).count();
    ensure!(separators <= MOST_SEPARATORS, "it has more than {MOST_SEPARATORS} separators and line breaks; split it");
    Ok(Sheet::find(text, is_header))
}

fn is_known_field(name: &str) -> bool {
    [ITEM_ID, REPLY, SHARED_FIELDS].iter().any(|names| names.contains(&name))
}

fn rows_of(Sheet { header, rows }: Sheet) -> Records<'static> {
    // Of two columns with one name, the later counts.
    let columns: BTreeMap<String, usize> =
        header.names.into_iter().zip(0..).filter(|(name, _)| is_known_field(name)).collect();
    let object_of = move |cells: Vec<String>| {
        let value = |column: usize| match cells.get(column) {
            Some(cell) if !cell.trim().is_empty() => Value::from(cell.as_str()),
            _ => Value::Null,
        };
        columns.iter().map(|(name, &column)| (name.clone(), value(column))).collect()
    };
    let record = move |Row { line, cells }| (line, cells.map(&object_of).map_err(|fault| anyhow!("it {fault}")));
    Box::new(rows.into_iter().map(record))
}

/// The objects of JSON Lines, of a list, or printed one after another. A broken one costs only itself.
struct JsonObjects<'a> {
    rest: &'a str,
    line: usize,
    /// Of the line on which the last object started.
    indent: usize,
}

impl JsonObjects<'_> {
    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.matches('\n').count();
        self.rest = rest;
    }

    /// Passes the rest of a broken object: its first line, and those that are indented under it.
    fn pass_broken(&mut self) {
        let is_within = |line: &&str| {
            let indent = line.len() - line.trim_start().len();
            (indent > self.indent && !regex!(r#"^\s*\{\s*""#).is_match(line)) || line.trim_start().starts_with('}')
        };
        let is_within = |line: &&str| self.rest.starts_with('{') && is_within(line);
        let mut lines = self.rest.split_inclusive('\n');
        let length = lines.next().into_iter().chain(lines.take_while(is_within)).map(str::len).sum();
        self.advance(length);
    }
}

impl Iterator for JsonObjects<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let start = self.rest.find(|it: char| !it.is_whitespace() && !"[],\u{feff}".contains(it))?;
        self.indent = self.rest[..start].rsplit('\n').next().map_or(0, str::len);
        self.advance(start);
        let line = self.line;
        if !self.rest.starts_with('{') {
            self.pass_broken();
            return Some((line, Err(anyhow!("not a JSON object"))));
        }
        let mut stream = serde_json::Deserializer::from_str(self.rest).into_iter::<BoundedValue>();
        Some(match stream.next()? {
            Ok(BoundedValue(value)) => {
                let checked = line::verify_checksum(&self.rest.as_bytes()[..stream.byte_offset()]);
                self.advance(stream.byte_offset());
                (line, checked.map_err(Into::into).and_then(|()| into_object(value)))
            }
            // Any JSON fits a `Value`, so this is the bound on its size.
            Err(error) if error.is_data() => {
                self.rest = "";
                (line, Err(anyhow!("{error}; the rest of the file is not read")))
            }
            Err(error) => {
                let is_only_line =
                    !self.rest.trim_end().contains('\n') && self.rest.contains("}, {") | self.rest.contains("},{");
                self.pass_broken();
                let loss = match self.line - line {
                    _ if is_only_line => "; the rest of the line is not read".into(),
                    0 | 1 => String::new(),
                    lines => format!(" on line {}; its {lines} lines are not read", line + error.line().max(1) - 1),
                };
                (line, Err(anyhow!("not a JSON object (column {}){loss}", error.column())))
            }
        })
    }
}

fn into_object(value: Value) -> Result<Object> {
    match value {
        Value::Object(object) => Ok(object),
        _ => bail!("not a JSON object"),
    }
}

/// The replies within `{"replies": […]}`, or within the columns that pandas writes by default.
/// Any other object is itself a reply.
fn unwrapped((line, object): Record) -> Records<'static> {
    let only = |record: Result<Object>| -> Records { Box::new(std::iter::once((line, record))) };
    let Ok(mut object) = object else { return only(object) };
    if let Some(Value::Object(ids)) = field(&object, ITEM_ID) {
        let mut indexes: Vec<String> = ids.keys().cloned().collect();
        indexes.sort_by_key(|index| index.parse::<u64>().ok());
        return rows_of_columns(object, indexes);
    }
    let Some(list) = take_list_of_replies(&mut object) else { return only(Ok(object)) };
    let shared = match shared_fields(&object) {
        Ok(shared) => shared,
        Err(error) => return only(Err(error)),
    };
    let completed = move |value: Value| {
        let mut record = into_object(value)?;
        for (name, value) in &shared {
            if field(&record, &[name]).is_none() {
                record.insert(name.clone(), value.clone());
            }
        }
        Ok(record)
    };
    Box::new((1..).zip(list.into_iter().map(completed)))
}

/// pandas writes each column as an object from a row's index to its value.
fn rows_of_columns(columns: Object, indexes: Vec<String>) -> Records<'static> {
    let mut columns: BTreeMap<String, Value> =
        columns.into_iter().map(|(name, column)| (plain_name(&name), column)).collect();
    columns.retain(|name, _| is_known_field(name));
    let row = move |index: String| {
        let cells =
            columns.iter_mut().filter_map(|(name, column)| Some((name.clone(), column.get_mut(&index)?.take())));
        Ok(cells.collect())
    };
    Box::new((1..).zip(indexes.into_iter().map(row)))
}

/// Takes out the one list of records that a wrapper holds. `None` if the object is no wrapper.
fn take_list_of_replies(object: &mut Object) -> Option<Vec<Value>> {
    if field(object, REPLY).is_some_and(|reply| !reply.is_array()) {
        return None;
    }
    let is_reply = |value: &Value| value.as_object().is_some_and(|record| field(record, ITEM_ID).is_some());
    let mut lists =
        object.values_mut().filter_map(Value::as_array_mut).filter(|list| list.first().is_some_and(is_reply));
    match (lists.next(), lists.next()) {
        (Some(only), None) => Some(std::mem::take(only)),
        _ => None,
    }
}

/// What a wrapper says that holds for each record, such as the model.
fn shared_fields(wrapper: &Object) -> Result<Object> {
    let mut shared = Object::new();
    for &name in SHARED_FIELDS {
        if let Some(value) = field(wrapper, &[name]).filter(|value| !value.is_array()) {
            ensure!(value.to_string().len() <= LONGEST_SHARED_VALUE, "its `{name}` is too long to be a name");
            shared.insert(name.to_owned(), value.clone());
        }
    }
    Ok(shared)
}
