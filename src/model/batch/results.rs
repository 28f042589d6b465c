//! A batch's results, which wait in a temporary file, as they may not fit in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::model::json::parse_body;

/// The lines of a batch's results, by their `custom_id`.
pub struct BatchResults {
    file: File,
    /// The start and the length in bytes of each line.
    places: HashMap<String, (u64, usize)>,
}

impl BatchResults {
    pub fn new() -> Result<Self> {
        Ok(Self { file: tempfile::tempfile().with_context(cannot_write)?, places: HashMap::new() })
    }

    /// Keeps a line unless one with its id is kept already. Returns whether it is a result at all.
    pub(super) fn add(&mut self, line: &str) -> Result<bool> {
        let parsed = parse_body(line);
        let Some(custom_id) = parsed["custom_id"].as_str() else { return Ok(false) };
        if !self.places.contains_key(custom_id) {
            let start = self.file.seek(SeekFrom::End(0))?;
            self.file.write_all(line.as_bytes()).with_context(cannot_write)?;
            self.places.insert(custom_id.to_owned(), (start, line.len()));
        }
        Ok(true)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn has(&self, custom_id: &str) -> bool {
        self.places.contains_key(custom_id)
    }

    pub fn line(&mut self, custom_id: &str) -> io::Result<Option<Value>> {
        let Some(&(start, length)) = self.places.get(custom_id) else { return Ok(None) };
        let mut line = String::with_capacity(length);
        self.file.seek(SeekFrom::Start(start))?;
        (&self.file).take(length as u64).read_to_string(&mut line)?;
        Ok(Some(parse_body(&line)))
    }
}

fn cannot_write() -> String {
    format!("cannot write a temporary file in {}", std::env::temp_dir().display())
}
