//! Keeps two commands from paying for the same requests at the same time.

use std::fs::{File, TryLockError};

use anyhow::{Context, Result, bail};

use super::settings::Settings;
use crate::text::sha256;
use crate::workspace::{Workspace, create_folder};

/// Held until it is dropped or the process dies.
pub struct Claim {
    _locks: Vec<File>,
}

impl Claim {
    /// Shards share the run's lock, and each has one of its own.
    pub fn take(workspace: &Workspace, task: &str, settings: &Settings) -> Result<Self> {
        let Settings { model, run, selection, .. } = settings;
        let folder = workspace.processed().join(".runs");
        create_folder(&folder)?;
        let lock = |part: &str, try_lock: fn(&File) -> Result<(), TryLockError>| {
            let path = folder.join(sha256(format!("{model}\0{run}\0{task}\0{part}")));
            let file = File::options().read(true).append(true).create(true).open(&path);
            let file = file.with_context(|| format!("cannot write {}", path.display()))?;
            if let Err(TryLockError::WouldBlock) = try_lock(&file) {
                bail!(
                    "another command is asking {model} on {task} in the run `{run}`; wait for it, or use --shard or --run"
                );
            }
            Ok(file)
        };
        let _locks = match selection.shard {
            None => vec![lock("", File::try_lock)?],
            Some(shard) => vec![lock("", File::try_lock_shared)?, lock(&shard.to_string(), File::try_lock)?],
        };
        Ok(Self { _locks })
    }
}
