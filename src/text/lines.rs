//! Reads JSON Lines from a stream, holding no more of a line than a limit.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;

use super::{decode, shortened};

/// The parser's message repeats the value that it did not expect, which can be the whole line.
const LONGEST_MESSAGE: usize = 300;
const BUFFER_BYTES: usize = 1 << 20;

/// A stream that is read line by line.
pub struct LineReader<R> {
    input: BufReader<R>,
    limit_mib: usize,
    lines_read: usize,
}

/// One line of a stream, not yet parsed.
pub struct Line {
    /// Its number, from 1.
    pub number: usize,
    content: LineContent,
}

enum LineContent {
    Bytes(Vec<u8>),
    TooLong { limit_mib: usize },
}

impl<R: Read> LineReader<R> {
    pub fn new(input: R, limit_mib: usize) -> Self {
        Self { input: BufReader::with_capacity(BUFFER_BYTES, input), limit_mib, lines_read: 0 }
    }

    /// The next line, or `None` at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        let limit = self.limit_mib << 20;
        let mut bytes = Vec::new();
        // One byte more than the limit shows that a line is too long.
        let length = self.input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        bytes.pop_if(|last| *last == b'\n');
        let content = if bytes.len() > limit {
            self.input.skip_until(b'\n')?;
            LineContent::TooLong { limit_mib: self.limit_mib }
        } else {
            LineContent::Bytes(bytes)
        };
        self.lines_read += 1;
        Ok(Some(Line { number: self.lines_read, content }))
    }

    /// Whether the next line can be read without waiting for its writer, who may be waiting for an answer.
    pub fn has_line_at_hand(&self) -> bool {
        self.input.buffer().contains(&b'\n')
    }
}

impl Line {
    /// Parses the line, or gives `None` if it is blank. `expected` is for the error: ``an object with `text` ``.
    pub fn json<T: DeserializeOwned>(&self, expected: &str) -> Result<Option<T>> {
        let text = match &self.content {
            LineContent::Bytes(bytes) => decode(bytes)?,
            LineContent::TooLong { limit_mib } => bail!("the line is longer than the limit of {limit_mib} MiB"),
        };
        if text.trim().is_empty() {
            return Ok(None);
        }
        match serde_json::from_str(&text) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(anyhow!("not {expected}: {}", shortened(&error.to_string(), LONGEST_MESSAGE))),
        }
    }
}
