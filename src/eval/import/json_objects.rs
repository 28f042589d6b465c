//! Finds the JSON objects in a text, and gets past the broken ones.

use anyhow::{Result, anyhow};

use super::fields::{ImportRecord, RecordFields, into_fields};
use crate::store::line;
use crate::text::json::BoundedValue;
use crate::text::regex;

/// What may stand between two objects besides white space: a list's punctuation, and a byte order mark.
const BETWEEN_OBJECTS: &str = "[],\u{feff}";

/// The objects of JSON Lines, of a list, or printed one after another. A broken one costs only itself.
pub struct JsonObjects<'a> {
    rest: &'a str,
    /// The line on which `rest` starts.
    line: usize,
    /// The indent of the line on which the last object started.
    indent: usize,
}

impl<'a> JsonObjects<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, indent: 0 }
    }

    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.matches('\n').count();
        self.rest = rest;
    }

    /// Reads the object that `rest` starts with, and moves past it whether or not it is sound.
    fn take_object(&mut self) -> Option<Result<RecordFields>> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<BoundedValue>();
        let fields = match values.next()? {
            Ok(BoundedValue(value)) => {
                let length = values.byte_offset();
                let checked = line::verify_checksum(&self.rest.as_bytes()[..length]);
                self.advance(length);
                match checked {
                    Ok(()) => into_fields(value),
                    Err(error) => Err(error.into()),
                }
            }
            // Any JSON fits a `Value`, so this is the bound on its size.
            Err(error) if error.is_data() => {
                self.rest = "";
                Err(anyhow!("{error}; the rest of the file is not read"))
            }
            Err(error) => Err(self.skip_broken_object(&error)),
        };
        Some(fields)
    }

    /// Moves past a broken object's first line and those that are indented under it, and says what is lost.
    fn skip_broken_object(&mut self, error: &serde_json::Error) -> anyhow::Error {
        let is_last_line = !self.rest.trim_end().contains('\n');
        let hides_other_objects = is_last_line && (self.rest.contains("}, {") || self.rest.contains("},{"));
        let first_line = self.line;
        let mut lines = self.rest.split_inclusive('\n');
        let mut length = lines.next().map_or(0, str::len);
        length += lines.take_while(|line| self.is_within_object(line)).map(str::len).sum::<usize>();
        self.advance(length);

        let lost_lines = self.line - first_line;
        let loss = if hides_other_objects {
            "; the rest of the line is not read".to_owned()
        } else if lost_lines > 1 {
            let faulty_line = first_line + error.line().max(1) - 1;
            format!(" on line {faulty_line}; its {lost_lines} lines are not read")
        } else {
            String::new()
        };
        anyhow!("not a JSON object (column {}){loss}", error.column())
    }

    /// Whether a line goes on with the last object, as far as its layout shows.
    fn is_within_object(&self, line: &str) -> bool {
        let indent = line.len() - line.trim_start().len();
        let starts_object = regex!(r#"^\s*\{\s*""#).is_match(line);
        (indent > self.indent && !starts_object) || line.trim_start().starts_with('}')
    }

    fn skip_line(&mut self) {
        let length = self.rest.split_inclusive('\n').next().map_or(0, str::len);
        self.advance(length);
    }
}

impl Iterator for JsonObjects<'_> {
    type Item = ImportRecord;

    fn next(&mut self) -> Option<ImportRecord> {
        let start = self.rest.find(|letter: char| !letter.is_whitespace() && !BETWEEN_OBJECTS.contains(letter))?;
        self.indent = self.rest[..start].rsplit('\n').next().map_or(0, str::len);
        self.advance(start);
        let line = self.line;
        if !self.rest.starts_with('{') {
            self.skip_line();
            return Some(ImportRecord { line, fields: Err(anyhow!("not a JSON object")) });
        }
        Some(ImportRecord { line, fields: self.take_object()? })
    }
}
