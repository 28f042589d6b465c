//! Reads JSON Lines from a stream, holding no more of a line than a limit.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;

use super::{decode, shortened};

/// The parser's message repeats the value that it did not expect, which can be the whole line.
const LONGEST_MESSAGE: usize = 300;
const BUFFER_BYTES: usize = 1 << 20;

pub struct Lines<R> {
    input: BufReader<R>,
    limit_mib: usize,
    count: usize,
}

pub struct Line {
    /// From 1.
    pub number: usize,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    TooLong { limit_mib: usize },
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, limit_mib: usize) -> Self {
        Self { input: BufReader::with_capacity(BUFFER_BYTES, input), limit_mib, count: 0 }
    }

    /// `None` at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        let limit = self.limit_mib << 20;
        let mut bytes = Vec::new();
        if self.input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        bytes.pop_if(|last| *last == b'\n');
        let content = if bytes.len() > limit {
            self.input.skip_until(b'\n')?;
            Content::TooLong { limit_mib: self.limit_mib }
        } else {
            Content::Bytes(bytes)
        };
        self.count += 1;
        Ok(Some(Line { number: self.count, content }))
    }

    /// Whether the next line can be read without waiting for its writer, who may be waiting for an answer.
    pub fn has_line_at_hand(&self) -> bool {
        self.input.buffer().contains(&b'\n')
    }
}

impl Line {
    /// `None` for a blank line. `expected` is such as ``an object with `text` ``.
    pub fn json<T: DeserializeOwned>(&self, expected: &str) -> Result<Option<T>> {
        let text = match &self.content {
            Content::Bytes(bytes) => decode(bytes)?,
            Content::TooLong { limit_mib } => bail!("the line is longer than the limit of {limit_mib} MiB"),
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
