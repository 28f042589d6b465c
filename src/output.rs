//! A folder that a command fills, where the user may keep other files too.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::workspace::{create_folder, write_whole};

pub struct Output {
    folder: PathBuf,
    /// Names the files of the last time, so that the next removes those and no others.
    listing: PathBuf,
    earlier: BTreeSet<String>,
    written: Mutex<BTreeSet<String>>,
}

impl Output {
    /// `what` is such as `report`. The first time, a folder that already has `front_file` is refused.
    pub fn open(folder: &Path, what: &str, front_file: &str) -> Result<Self> {
        let listing = folder.join(format!(".aplikant-{what}"));
        let is_foreign = folder.join(front_file).exists() && !listing.exists();
        ensure!(
            !is_foreign,
            "{} has its own {front_file}, which the {what} would replace; choose another folder",
            folder.display()
        );
        let earlier = std::fs::read_to_string(&listing).unwrap_or_default();
        write_whole(&listing, earlier.as_bytes())?;
        let is_within = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let earlier = earlier.lines().filter(is_within).map(Into::into).collect();
        Ok(Self { folder: folder.to_owned(), listing, earlier, written: Mutex::default() })
    }

    /// Where to write the file of this name, whose parts are parted by `/`.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        create_folder(path.parent().unwrap_or(&self.folder))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        Ok(path)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name)?;
        std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// The names of the files so far.
    pub fn names(&self) -> BTreeSet<String> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn finish(self) -> Result<()> {
        let written = self.names();
        for path in self.earlier.difference(&written).map(|name| self.folder.join(name)).filter(|path| path.is_file()) {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        write_whole(&self.listing, Vec::from_iter(written).join("\n").as_bytes())
    }
}
