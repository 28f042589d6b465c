//! A folder that a command fills, where the user may keep other files too.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::workspace::{create_folder, write_whole};

pub struct Output {
    folder: PathBuf,
    /// Names each file before it is written, so that the next time replaces or removes those and no others.
    listing: PathBuf,
    appender: File,
    earlier: BTreeSet<String>,
    written: Mutex<BTreeSet<String>>,
}

impl Output {
    /// `what` is such as `report`. A folder that has its own `front_file` is refused before anything is written.
    pub fn open(folder: &Path, what: &str, front_file: &str) -> Result<Self> {
        let listing = folder.join(format!(".aplikant-{what}"));
        let is_within = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let earlier = std::fs::read_to_string(&listing).unwrap_or_default();
        let earlier: BTreeSet<String> = earlier.lines().filter(is_within).map(Into::into).collect();
        ensure_ours(folder, front_file, &earlier)?;
        create_folder(folder)?;
        let appender = File::options().append(true).create(true).open(&listing);
        let appender = appender.with_context(|| format!("cannot write {}", listing.display()))?;
        Ok(Self { folder: folder.to_owned(), listing, appender, earlier, written: Mutex::default() })
    }

    /// Where to write the file of this name, whose parts are parted by `/`.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let (path, mut written) = (self.folder.join(name), self.written.lock().unwrap_or_else(PoisonError::into_inner));
        if written.insert(name.to_owned()) {
            ensure_ours(&self.folder, name, &self.earlier)?;
            let noted = (&self.appender).write_all(format!("\n{name}").as_bytes());
            noted.with_context(|| format!("cannot write {}", self.listing.display()))?;
            create_folder(path.parent().unwrap_or(&self.folder))?;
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

    pub fn finish(self) -> Result<()> {
        let written = self.names();
        for path in self.earlier.difference(&written).map(|name| self.folder.join(name)).filter(|path| path.is_file()) {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            // Only an empty folder can be removed so.
            let _ = path.ancestors().skip(1).take_while(|it| *it != self.folder).try_for_each(std::fs::remove_dir);
        }
        write_whole(&self.listing, Vec::from_iter(written).join("\n").as_bytes())
    }
}

fn ensure_ours(folder: &Path, name: &str, earlier: &BTreeSet<String>) -> Result<()> {
    let is_foreign = !earlier.contains(name) && folder.join(name).exists();
    ensure!(!is_foreign, "{} has its own {name}, which would be replaced; choose another folder", folder.display());
    Ok(())
}
