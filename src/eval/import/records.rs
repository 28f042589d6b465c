//! A file of replies, in any of its forms, as objects with their line numbers.

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

use crate::text::regex;
use crate::text::sheet::{Header, Row, Sheet, plain_name};

/// Each field's names, as `plain_name` spells them.
pub const ITEM_ID: &[&str] = &["item id", "itemid", "question id", "id"];
pub const REPLY: &[&str] = &["reply", "response"];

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

pub fn read(text: &str) -> Result<Box<dyn Iterator<Item = Record> + '_>> {
    let is_header = |header: &Header| header.column(ITEM_ID).and(header.column(REPLY)).is_some();
    if !text.trim_start().starts_with(['{', '['])
        && let Some(Sheet { header, rows }) = Sheet::find(text, is_header)
    {
        let object = move |cells: Vec<String>| {
            let values = cells.into_iter().map(|cell| if cell.trim().is_empty() { Value::Null } else { cell.into() });
            header.names.iter().cloned().zip(values.chain(std::iter::repeat(Value::Null))).collect()
        };
        let record = move |Row { line, cells }| (line, cells.map(&object).map_err(|fault| anyhow!("it {fault}")));
        return Ok(Box::new(rows.into_iter().map(record)));
    }
    if !text.lines().any(|line| line.trim_start().starts_with(['{', '['])) {
        bail!("neither JSON nor a table with the columns item_id, model and reply; people's grades need --grades");
    }
    Ok(Box::new(JsonObjects { rest: text, line: 1, indent: 0 }.flat_map(unwrapped)))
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
        let (line, mut stream) = (self.line, serde_json::Deserializer::from_str(self.rest).into_iter::<Object>());
        Some(match stream.next()? {
            Ok(object) => {
                self.advance(stream.byte_offset());
                (line, Ok(object))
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

/// The replies within `{"replies": […]}`, or within the columns that pandas writes by default.
fn unwrapped((line, object): Record) -> Vec<Record> {
    let Ok(object) = object else { return vec![(line, object)] };
    let lists: Vec<&Vec<Value>> = object
        .values()
        .filter_map(Value::as_array)
        .filter(|list| list.first().and_then(Value::as_object).is_some_and(|first| field(first, ITEM_ID).is_some()))
        .collect();
    let within: Vec<Result<Object>> = match (field(&object, ITEM_ID), &lists[..]) {
        (Some(Value::Object(ids)), _) => {
            let row = |index| {
                object.iter().filter_map(move |(name, column)| Some((name.clone(), column.get(index)?.clone())))
            };
            let mut indexes: Vec<&String> = ids.keys().collect();
            indexes.sort_by_key(|index| index.parse::<u64>().ok());
            indexes.into_iter().map(|index| Ok(row(index).collect())).collect()
        }
        (_, [list]) if field(&object, REPLY).is_none_or(Value::is_array) => {
            // What the wrapper says, such as the model, holds for each.
            let shared = || {
                object
                    .iter()
                    .filter(|(name, value)| !value.is_array() && !ITEM_ID.contains(&plain_name(name).as_str()))
                    .map(|(name, value)| (name.clone(), value.clone()))
            };
            let whole = |own: &Object| shared().chain(own.clone()).collect();
            list.iter().map(|value| value.as_object().map(whole).ok_or_else(|| anyhow!("not a JSON object"))).collect()
        }
        _ => return vec![(line, Ok(object))],
    };
    (1..).zip(within).collect()
}
