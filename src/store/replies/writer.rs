//! Writes replies beside other commands, one of which may be `withdraw`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::{StoredReply, folder};
use crate::store::lock::WriteLock;
use crate::store::segments::SegmentWriter;
use crate::store::withdrawals::Withdrawals;
use crate::workspace::Workspace;

/// Stores the replies of a run, during which a ruling may be withdrawn. Threads may share it.
pub struct ReplyWriter<'a> {
    workspace: &'a Workspace,
    state: Mutex<WriterState>,
}

struct WriterState {
    segment: SegmentWriter<StoredReply>,
    withdrawals: Withdrawals,
}

impl<'a> ReplyWriter<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let state = WriterState { segment: SegmentWriter::new(folder(workspace)), withdrawals: Withdrawals::default() };
        Self { workspace, state: Mutex::new(state) }
    }

    /// Whether the item's ruling is withdrawn by now, so that it must not be sent.
    pub fn is_withdrawn(&self, item_id: &str) -> Result<bool> {
        let (state, _lock) = self.take_turn()?;
        Ok(state.withdrawals.has_item(item_id))
    }

    /// Writes a reply unless its ruling is withdrawn by now, and returns whether it did.
    /// The reply then outlives the process, and after `sync` a power cut too.
    pub fn write(&self, reply: &StoredReply) -> Result<bool> {
        let (mut state, lock) = self.take_turn()?;
        if state.withdrawals.has_item(&reply.key.item_id) {
            return Ok(false);
        }
        state.segment.write(&lock, std::slice::from_ref(reply))?;
        Ok(true)
    }

    /// Other threads can go on writing while this waits for the disk.
    pub fn sync(&self) -> Result<()> {
        let segment = self.state.lock().unwrap_or_else(PoisonError::into_inner).segment.open_segment();
        segment.map_or(Ok(()), |segment| segment.sync())
    }

    fn take_turn(&self) -> Result<(MutexGuard<'_, WriterState>, WriteLock)> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = WriteLock::shared(self.workspace)?;
        if state.withdrawals.refresh(self.workspace, &lock)? {
            // The withdrawal may have replaced the segment, and what went to the old file would be lost.
            state.segment.close_segment()?;
        }
        Ok((state, lock))
    }
}
