//! A folder that a command fills, where the user may keep other files too.
//!
//! Files are written aside and put in place together, so a folder that is refused, or a command
//! that fails, leaves what was there as it was.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::{create_folder, ensure_outside_raw, remove_if_there, write_whole};

pub struct Output {
    folder: PathBuf,
    /// Where the files wait until `finish`.
    staging: PathBuf,
    /// Names the files that this command wrote, so that the next time replaces or removes those and no others.
    listing: PathBuf,
    earlier: BTreeSet<String>,
    written: Mutex<BTreeSet<String>>,
    _lock: Option<File>,
}

impl Output {
    /// `what` is such as `report`. A folder that has its own `front_file` is refused before any work is done.
    pub fn open(folder: &Path, what: &str, front_file: &str) -> Result<Self> {
        ensure_outside_raw(folder)?;
        let lock = wait_for_others(folder);
        let listing = folder.join(format!(".aplikant-{what}"));
        let is_within = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let earlier = std::fs::read_to_string(&listing).unwrap_or_default();
        let output = Self {
            folder: folder.to_owned(),
            staging: folder.join(format!(".aplikant-{what}-staging")),
            listing,
            earlier: earlier.lines().filter(is_within).map(Into::into).collect(),
            written: Mutex::default(),
            _lock: lock,
        };
        output.ensure_free(front_file)?;
        // A killed command may have left its files; usually there are none.
        let _ = std::fs::remove_dir_all(&output.staging);
        Ok(output)
    }

    /// Where to write the file of this name, whose parts are parted by `/`.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.staging.join(name);
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        if written.insert(name.to_owned()) {
            self.ensure_free(name)?;
            create_folder(path.parent().unwrap_or(&self.staging))?;
        }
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

    /// Puts the files in place, removes those of the last time that are not among them, and returns the folder.
    pub fn finish(self) -> Result<PathBuf> {
        let written = self.names();
        // Both sets are listed meanwhile, so that after a kill every file is still known to be ours.
        self.write_listing(&(&self.earlier | &written))?;
        for name in &written {
            let target = self.folder.join(name);
            create_folder(target.parent().unwrap_or(&self.folder))?;
            std::fs::rename(self.staging.join(name), &target)
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        for name in self.earlier.difference(&written) {
            let path = self.folder.join(name);
            if path.is_file() {
                remove_if_there(&path)?;
                self.remove_emptied_folders(&path);
            }
        }
        self.write_listing(&written)?;
        Ok(self.folder.clone())
    }

    fn write_listing(&self, names: &BTreeSet<String>) -> Result<()> {
        let lines: Vec<&str> = names.iter().map(String::as_str).collect();
        write_whole(&self.listing, lines.join("\n").as_bytes())
    }

    fn remove_emptied_folders(&self, removed_file: &Path) {
        let mut folders = removed_file.ancestors().skip(1).take_while(|folder| *folder != self.folder);
        // This stops at the first folder that is not empty.
        let _ = folders.try_for_each(std::fs::remove_dir);
    }

    /// Refuses a name that is taken by a file of the user's, or whose folder's name is.
    fn ensure_free(&self, name: &str) -> Result<()> {
        let folder = self.folder.display();
        let is_foreign = !self.earlier.contains(name) && self.folder.join(name).exists();
        ensure!(!is_foreign, "{folder} has its own {name}, which would be replaced; choose another folder");
        for parent in Path::new(name).ancestors().skip(1) {
            let path = self.folder.join(parent);
            ensure!(!path.is_file(), "{} is a file, and a folder is needed there; choose another", path.display());
        }
        Ok(())
    }
}

/// Locks the folder itself, so that no lock file is published with it. Some file systems cannot, and a folder
/// that cannot be made is reported at the first file.
fn wait_for_others(folder: &Path) -> Option<File> {
    std::fs::create_dir_all(folder).ok()?;
    let handle = File::open(folder).ok()?;
    if let Err(TryLockError::WouldBlock) = handle.try_lock() {
        tracing::info!("waiting for another command to finish with {}", folder.display());
        handle.lock().ok()?;
    }
    Some(handle)
}

impl Drop for Output {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next command.
        let _ = std::fs::remove_dir_all(&self.staging);
    }
}
