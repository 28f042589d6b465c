//! Keeps two commands from paying for the same requests at the same time.

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use backon::{BlockingRetryable, ConstantBuilder};

use super::settings::Settings;
use crate::text::sha256;
use crate::workspace::{Workspace, create_folder};

const LOOK_AGAIN: Duration = Duration::from_millis(50);

/// Held until it is dropped or the process dies.
pub struct Claim {
    _locks: Vec<File>,
}

impl Claim {
    /// A command that is not sharded is the one shard of one. Shards of one count share a lock, and each has its own.
    pub fn take(workspace: &Workspace, task: &str, settings: &Settings) -> Result<Self> {
        let Settings { model, run, judged, selection, .. } = settings;
        let folder = workspace.processed().join(".runs").join(sha256(format!("{model}\0{run}\0{task}\0{judged:?}")));
        create_folder(&folder)?;
        let lock = |name: &str, try_lock: fn(&File) -> Result<(), TryLockError>| {
            let path = folder.join(name);
            let file = File::options().read(true).append(true).create(true).open(&path);
            let file = file.with_context(|| format!("cannot write {}", path.display()))?;
            if let Err(TryLockError::WouldBlock) = try_lock(&file) {
                bail!("another command is asking {model} on {task} in the run `{run}`; wait for it, or use --run");
            }
            Ok(file)
        };
        let (index, split) = (selection.shard.map_or(0, |shard| shard.index), format!("of-{}", settings.shard_count()));
        let _locks = vec![lock(&split, File::try_lock_shared)?, lock(&format!("{index}-{split}"), File::try_lock)?];
        for entry in std::fs::read_dir(&folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.starts_with("of-") && name != split {
                // Shards that start together look at the same moment, and must not take each other for a rival.
                let is_free = || lock(&name, File::try_lock).map(drop);
                is_free
                    .retry(ConstantBuilder::new().with_delay(LOOK_AGAIN).with_jitter())
                    .sleep(std::thread::sleep)
                    .call()?;
            }
        }
        Ok(Self { _locks })
    }
}
