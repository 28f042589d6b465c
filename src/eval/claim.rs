//! Keeps two commands from paying for the same requests at the same time.
//!
//! Each model, run and task has a folder of lock files. Shard 2 of 4 shares the lock `of-4` with its fellows, and
//! holds `2-of-4` alone. A command that is not sharded is shard 0 of 1. Any other `of-N` that is held is a rival's.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use backon::{BlockingRetryable, ConstantBuilder};

use super::settings::EvalSettings;
use crate::text::sha256;
use crate::workspace::{Workspace, create_folder};

const PAUSE_BEFORE_LOOKING_AGAIN: Duration = Duration::from_millis(50);

/// The sole right to ask one shard's requests. It is held until it is dropped or the process dies.
pub struct RunClaim {
    _split_lock: File,
    _shard_lock: File,
}

impl RunClaim {
    /// Fails if another command is asking any of the same requests.
    pub fn take(workspace: &Workspace, task: &str, settings: &EvalSettings) -> Result<Self> {
        let folder = LockFolder::create(workspace, task, settings)?;
        let split = format!("of-{}", settings.shard_count());
        let shard_index = settings.selection.shard.map_or(0, |shard| shard.index);
        let claim = Self {
            _split_lock: folder.lock(&split, File::try_lock_shared)?,
            _shard_lock: folder.lock(&format!("{shard_index}-{split}"), File::try_lock)?,
        };
        for entry in std::fs::read_dir(&folder.path)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.starts_with("of-") && name != split {
                folder.ensure_free(&name)?;
            }
        }
        Ok(claim)
    }
}

struct LockFolder {
    path: PathBuf,
    /// The error for a lock that another command holds.
    refusal: String,
}

impl LockFolder {
    fn create(workspace: &Workspace, task: &str, settings: &EvalSettings) -> Result<Self> {
        let EvalSettings { model, run, judged, .. } = settings;
        let path = workspace.processed().join(".runs").join(sha256(format!("{model}\0{run}\0{task}\0{judged:?}")));
        create_folder(&path)?;
        let advice = match settings.selection.shard {
            Some(_) => "wait for it, as only different shards of one N may run at once",
            None => "wait for it, or use --run",
        };
        let refusal = format!("another command is asking {model} on {task} in the run `{run}`; {advice}");
        Ok(Self { path, refusal })
    }

    fn lock(&self, name: &str, try_lock: fn(&File) -> Result<(), TryLockError>) -> Result<File> {
        let path = self.path.join(name);
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = try_lock(&file) {
            bail!("{}", self.refusal);
        }
        Ok(file)
    }

    /// Looks a few times: shards that start together look at the same moment, and must not take each other for a rival.
    fn ensure_free(&self, name: &str) -> Result<()> {
        let pauses = ConstantBuilder::new().with_delay(PAUSE_BEFORE_LOOKING_AGAIN).with_jitter();
        let lock_and_release = || self.lock(name, File::try_lock).map(drop);
        lock_and_release.retry(pauses).sleep(std::thread::sleep).call()
    }
}
