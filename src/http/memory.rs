//! Bounds the memory of the large responses that a process holds at once.
//!
//! A model that loops gives a large response to every request, and a thousand may be in flight. Each waits
//! in its socket until there is room, and keeps its share until whoever asked for it is done with it.

use tokio::sync::{Semaphore, SemaphorePermit};

/// A response of up to this size needs no share.
const FREE_BYTES: u64 = 32 << 10;
/// For all larger responses together. Each is copied several times on its way to the disk.
const SHARED_BYTES: u32 = 32 << 20;

static ROOM: Semaphore = Semaphore::const_new(SHARED_BYTES as usize);

/// The room that one response takes, which is free again when this is dropped.
#[derive(Debug, Default)]
pub struct MemoryShare(Option<SemaphorePermit<'static>>);

impl MemoryShare {
    /// Waits for room once a response is known to have `known_bytes` and no more than `most_bytes`.
    /// A response asks only once, for all that it may need, so no two can each wait for the other.
    pub(super) async fn grow(&mut self, known_bytes: u64, most_bytes: u64) {
        if self.0.is_none() && known_bytes > FREE_BYTES {
            let wanted = most_bytes.min(SHARED_BYTES.into()) as u32;
            // This fails only for a semaphore that was closed, which this one never is.
            self.0 = ROOM.acquire_many(wanted).await.ok();
        }
    }
}
