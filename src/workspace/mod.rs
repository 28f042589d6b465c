//! The folder that holds `pipelines/`, `raw/` and `processed/`.

pub mod output;
pub mod read_log;

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::read_log::ReadLog;

/// The file by which a folder is locked.
pub const LOCK_FILE: &str = ".lock";

#[derive(Debug, Clone)]
pub struct Workspace {
    root: PathBuf,
    read_log: Option<ReadLog>,
}

impl Workspace {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), read_log: None }
    }

    /// The same workspace, with what is read from `pipelines/` noted in this log or in none.
    pub fn with_read_log(&self, read_log: Option<ReadLog>) -> Self {
        Self { root: self.root.clone(), read_log }
    }

    pub fn read_log(&self) -> Option<&ReadLog> {
        self.read_log.as_ref()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether it is a file. That can be no workspace, but it may be a law bundle.
    pub fn is_file(&self) -> bool {
        self.root.is_file()
    }

    pub fn pipelines(&self) -> PathBuf {
        self.root.join("pipelines")
    }

    pub fn raw(&self) -> PathBuf {
        self.root.join("raw")
    }

    pub fn report(&self) -> PathBuf {
        self.processed().join("report")
    }

    pub fn processed(&self) -> PathBuf {
        self.root.join("processed")
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Removes a file, and returns whether it was there.
pub fn remove_if_there(path: &Path) -> Result<bool> {
    match std::fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// Writes a file so that it is either whole or as it was before, whenever the process dies.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_whole_with(path, |mut file| file.write_all(bytes))
}

/// As `write_whole`, for content that is not held in memory.
pub fn write_whole_with(path: &Path, fill: impl FnOnce(&File) -> std::io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    create_folder(folder)?;
    let write = || -> std::io::Result<()> {
        let file = temporary_file_in(folder)?;
        fill(file.as_file())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A file to be renamed into place. It has the user's usual permissions, where a temporary file is private.
pub fn temporary_file_in(folder: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

/// How a folder's lock is held.
#[derive(Debug, Clone, Copy)]
pub enum Access {
    Shared,
    Exclusive,
}

/// Locks a folder until the returned file is closed. If another command is in the way, this says so and waits.
pub fn lock_folder(folder: &Path, access: Access) -> Result<File> {
    create_folder(folder)?;
    let path = folder.join(LOCK_FILE);
    let lock = || -> std::io::Result<File> {
        let file = match File::options().read(true).append(true).create(true).open(&path) {
            Ok(file) => file,
            // Someone else's workspace can be read without the right to write in it.
            Err(error) => File::open(&path).or(Err(error))?,
        };
        let attempt = match access {
            Access::Shared => file.try_lock_shared(),
            Access::Exclusive => file.try_lock(),
        };
        if attempt.is_err() {
            tracing::info!("waiting for another command to finish with {}", folder.display());
            match access {
                Access::Shared => file.lock_shared()?,
                Access::Exclusive => file.lock()?,
            }
        }
        Ok(file)
    };
    lock().with_context(|| format!("cannot lock {}", path.display()))
}

/// Refuses a place for output that lies in the `raw/` of any workspace, where it could pass for stored data.
pub fn ensure_outside_raw(output: &Path) -> Result<()> {
    // Each step follows links as far as the path exists, and `..` beyond that.
    let mut reached = PathBuf::new();
    let mut raw_on_the_way = Vec::new();
    for part in std::path::absolute(output)?.components() {
        if part == Component::ParentDir {
            reached.pop();
        } else {
            reached.push(part);
        }
        let is_raw = is_raw_folder(&reached);
        reached = reached.canonicalize().unwrap_or(reached);
        // A workspace's `raw` may itself be a link to a folder of another name.
        if is_raw {
            raw_on_the_way.push(reached.clone());
        }
    }
    if reached.ancestors().any(|folder| is_raw_folder(folder) || raw_on_the_way.iter().any(|raw| raw == folder)) {
        bail!(
            "{} is inside a workspace's raw/, which holds only what came from outside; choose another place",
            output.display()
        );
    }
    Ok(())
}

fn is_raw_folder(folder: &Path) -> bool {
    folder.ends_with("raw") && ["manifest", "replies", ".lock"].iter().any(|name| folder.join(name).exists())
}
