//! Keeps the rulings' texts on disk between reading them and writing their rows, so that memory
//! does not grow with them.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A temporary file that texts are appended to, from any thread.
pub struct Spool {
    file: Mutex<File>,
    /// Where the file is, for messages.
    folder: PathBuf,
}

/// The bytes of the spool that hold one text.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spooled {
    offset: u64,
    pub length: u64,
}

impl Spool {
    /// The file has no name, so it goes when the process does.
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).with_context(|| cannot_write_in(folder))?;
        Ok(Self { file: Mutex::new(file), folder: folder.to_owned() })
    }

    pub fn put(&self, text: &str) -> Result<Spooled> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(text.as_bytes()).with_context(|| cannot_write_in(&self.folder))?;
        Ok(Spooled { offset, length: text.len() as u64 })
    }

    pub fn get(&self, Spooled { offset, length }: Spooled) -> Result<String> {
        let mut bytes = vec![0; length as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        drop(file);
        Ok(String::from_utf8(bytes)?)
    }
}

fn cannot_write_in(folder: &Path) -> String {
    format!("cannot write a temporary file in {}", folder.display())
}
