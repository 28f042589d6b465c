//! Keeps the rulings' texts on disk between reading them and writing their rows, so that memory
//! does not grow with them.

use std::fs::File;
use std::io::{Read, Result, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

pub struct Spool(Mutex<File>);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spooled {
    offset: u64,
    pub length: u64,
}

impl Spool {
    /// The file has no name, so it goes when the process does.
    pub fn new(folder: &Path) -> Result<Self> {
        Ok(Self(Mutex::new(tempfile::tempfile_in(folder)?)))
    }

    pub fn put(&self, text: &str) -> Result<Spooled> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(text.as_bytes())?;
        Ok(Spooled { offset, length: text.len() as u64 })
    }

    pub fn get(&self, Spooled { offset, length }: Spooled) -> Result<String> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        let mut text = String::with_capacity(length as usize);
        (&mut *file).take(length).read_to_string(&mut text)?;
        Ok(text)
    }
}
