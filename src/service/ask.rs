//! Hands out points to measure.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::cache::Slot;
use super::error::decode;
use super::fits::{PATIENCE, check_not_failed};
use super::{Error, Head, RequestKey, Service};
use strandline_core::campaign::{Ask, Asked, Attempt, Fitted, Labels};

/// A campaign's turn to ask. The computation holds it too, so a retry cannot start a second one.
struct Asking {
    _turn: OwnedSemaphorePermit,
    cancelled: AtomicBool,
}

/// The request's hold on its turn. A client that hangs up drops it, which ends the computation.
struct Waiter(Arc<Asking>);

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Service {
    /// Opens suggestions that reflect every tell acknowledged before this call.
    pub async fn ask(
        &self,
        id: Uuid,
        mut ask: Ask,
        key: Option<&RequestKey>,
    ) -> Result<Asked, Error> {
        let deadline = Instant::now() + PATIENCE;
        let mut head = self.head(id).await?;
        let slot = self.cache.slot(id);
        let turn = timeout_at(deadline, slot.asking.turn()).await;
        let asking = Asking {
            _turn: turn.map_err(|_| Error::FitLate)??,
            cancelled: AtomicBool::new(false),
        };
        let waiter = Waiter(Arc::new(asking));
        while Instant::now() < deadline {
            let fitted = timeout_at(deadline, self.fit_for_ask(&slot, head)).await;
            let fitted = fitted.map_err(|_| Error::FitLate)??;
            match self.try_ask(&slot, ask, fitted, &waiter, key).await? {
                Attempt::Done(asked) => return Ok(asked),
                Attempt::Again(rest) => ask = rest,
            }
            head = self.head(id).await?;
        }
        Err(Error::QueueFull)
    }

    /// Beside a worker, an ask joins or starts the fit, and does not wait for its summary.
    async fn fit_for_ask(&self, slot: &Arc<Slot>, mut head: Head) -> Result<Arc<Fitted>, Error> {
        let revision = head.version().revision;
        check_not_failed(&head, revision)?;
        if !self.has_workers {
            head = self.published(slot, head, revision).await?;
        }
        self.fit_of(slot, &head, revision).await
    }

    /// Chooses with no lock held, and then stores the points that nobody has taken meanwhile.
    async fn try_ask(
        &self,
        slot: &Slot,
        ask: Ask,
        fitted: Arc<Fitted>,
        waiter: &Waiter,
        key: Option<&RequestKey>,
    ) -> Result<Attempt, Error> {
        let campaign = self.cached(slot).await?;
        if campaign.version().settings_revision != fitted.campaign().version().settings_revision {
            return Ok(Attempt::Again(ask));
        }
        let (now, asking) = (Timestamp::now(), Arc::clone(&waiter.0));
        let choose = move || {
            let proposal = campaign.propose(ask, &fitted, now, &asking.cancelled);
            (proposal, fitted.advises_stop())
        };
        let (proposal, advises_stop) = self.maths.run(choose).await?;
        let mut change = self.begin(slot).await?;
        change.advises_stop = advises_stop;
        let attempt = change.next.accept(proposal, change.now)?;
        if let Attempt::Done(asked) = &attempt {
            change.commit(key, asked).await?;
        }
        Ok(attempt)
    }

    /// The text that came beside a campaign's candidates, for a work list.
    pub async fn labels(&self, id: Uuid) -> Result<Labels, Error> {
        let Some(record) = self.store.read().await?.labels(id).await? else {
            return Ok(Labels::default());
        };
        self.offload(move || decode(&record)).await
    }
}
