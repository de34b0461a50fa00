//! Bounds the bytes that one kind of work holds at a time, however many ask for it at once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep};

use super::Error;

/// How long to wait for a share, and how often to look.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

/// A number of bytes to share out. Clones draw on the same.
#[derive(Clone)]
pub struct Allowance {
    free: Arc<Semaphore>,
    largest_share: u32,
}

/// Part of an [`Allowance`], which goes back when this is dropped.
pub struct Share(#[expect(dead_code, reason = "it is held for its drop")] OwnedSemaphorePermit);

impl Allowance {
    /// So few bytes are not counted, and never wait.
    pub const TRIFLE: usize = 64 * 1024;

    /// No share counts for more than three quarters. So work of any size gets its turn, without
    /// another of its size, and leaves room for smaller work.
    pub fn of_mebibytes(mebibytes: u32) -> Self {
        let bytes = mebibytes << 20;
        Self {
            free: Arc::new(Semaphore::new(bytes as usize)),
            largest_share: bytes / 4 * 3,
        }
    }

    /// A share for `bytes`, if there is room now.
    pub fn try_take(&self, bytes: usize) -> Result<Share, Error> {
        let counted = u32::try_from(bytes.saturating_sub(Self::TRIFLE)).unwrap_or(u32::MAX);
        let permit = Arc::clone(&self.free).try_acquire_many_owned(counted.min(self.largest_share));
        permit.map(Share).map_err(|_| Error::NoRoom)
    }

    /// Waits for a share. There is no line, in which small work would wait behind large.
    pub async fn take(&self, bytes: usize) -> Result<Share, Error> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.try_take(bytes) {
                Err(_) if Instant::now() < deadline => sleep(POLL).await,
                outcome => return outcome,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_work_goes_alone_and_leaves_room_for_smaller() {
        let allowance = Allowance::of_mebibytes(4);
        let largest = allowance.try_take(usize::MAX).unwrap();
        assert!(allowance.try_take(2 << 20).is_err());
        let _rest = allowance.try_take((1 << 20) + Allowance::TRIFLE).unwrap();
        assert!(allowance.try_take(Allowance::TRIFLE).is_ok());
        assert!(allowance.try_take(Allowance::TRIFLE + 1).is_err());
        drop(largest);
        assert!(allowance.try_take(usize::MAX).is_ok());
    }
}
