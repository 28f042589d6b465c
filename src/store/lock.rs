//! The one rule for who may write to `raw/`, and when.
//!
//! Every write is made under the lock `raw/.lock`:
//!
//! - `add`, `fetch` and `eval` only append, so they share the lock, and hold it for one write at a time.
//!   Shards therefore run side by side, and a run of hours keeps nobody waiting.
//! - `import`, `withdraw`, `set-aside` and `bring-back` decide by what is already stored, so they hold it alone from start to end.
//!
//! A command that also locks `processed/` does that first.

use std::fs::File;

use anyhow::Result;

use crate::workspace::{Access, Workspace, lock_folder};

/// The right to write to `raw/`, until this is dropped or the process dies.
pub struct WriteLock {
    _file: File,
}

impl WriteLock {
    /// Waits until no command holds the lock alone.
    pub fn shared(workspace: &Workspace) -> Result<Self> {
        Ok(Self { _file: lock_folder(&workspace.raw(), Access::Shared)? })
    }

    /// Waits until no other command is writing.
    pub fn exclusive(workspace: &Workspace) -> Result<Self> {
        Ok(Self { _file: lock_folder(&workspace.raw(), Access::Exclusive)? })
    }
}
