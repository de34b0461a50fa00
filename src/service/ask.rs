//! Hands out points to measure.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::cache::Slot;
use super::error::decode;
use super::fits::{PATIENCE, check_not_failed};
use super::{Error, Head, RequestKey, Service};
use strandline_core::campaign::{Ask, Asked, Fitted, Labels};

impl Service {
    /// Opens suggestions that reflect every tell acknowledged before this call.
    pub async fn ask(&self, id: Uuid, ask: Ask, key: Option<&RequestKey>) -> Result<Asked, Error> {
        let deadline = Instant::now() + PATIENCE;
        let mut head = self.head(id).await?;
        let slot = self.cache.slot(id);
        let _turn = timeout_at(deadline, slot.asking.turn())
            .await
            .map_err(|_| Error::FitLate)??;
        while Instant::now() < deadline {
            let fitted = timeout_at(deadline, self.fit_for_ask(&slot, head)).await;
            let fitted = fitted.map_err(|_| Error::FitLate)??;
            if let Some(asked) = self.try_ask(&slot, ask.clone(), fitted, key).await? {
                return Ok(asked);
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

    /// Chooses with no lock held. Gives none if the campaign changed so that the choice is void.
    async fn try_ask(
        &self,
        slot: &Slot,
        ask: Ask,
        fitted: Arc<Fitted>,
        key: Option<&RequestKey>,
    ) -> Result<Option<Asked>, Error> {
        let campaign = self.cached(slot).await?;
        if campaign.version().settings_revision != fitted.campaign().version().settings_revision {
            return Ok(None);
        }
        let now = Timestamp::now();
        let proposal = self
            .maths
            .run(move || campaign.propose(ask, &fitted, now))
            .await??;
        let mut change = self.begin(slot).await?;
        let Some(asked) = change.next.accept(proposal, change.now) else {
            return Ok(None);
        };
        change.commit(key, &asked).await?;
        Ok(Some(asked))
    }

    /// The text that came beside a campaign's candidates, for a work list.
    pub async fn labels(&self, id: Uuid) -> Result<Labels, Error> {
        let Some(record) = self.store.read().await?.labels(id).await? else {
            return Ok(Labels::default());
        };
        self.offload(move || decode(&record)).await
    }
}
