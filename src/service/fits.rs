//! Gets the fit that a request needs, waiting for it if need be.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use uuid::Uuid;

use super::cache::Slot;
use super::{Error, Head, Service};
use strandline_core::campaign::{Campaign, FitError, Fitted};

/// How long a request waits for a fit.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
/// The first and the longest pause between looks at a fit that another process may be making.
const POLL: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(100));

/// Fits a campaign, as [`Fitted::compute`] does.
pub type Fitter = fn(Arc<Campaign>, Option<&str>, Option<&Fitted>) -> Result<Fitted, FitError>;

/// How new a fit must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// It reflects every acknowledged change.
    Current,
    /// The last one will do, if there is one.
    Last,
}

impl Freshness {
    /// The oldest revision that will do for a request that saw `head`.
    pub fn oldest_revision(self, head: &Head) -> i64 {
        match self {
            Self::Last if head.fitted_revision > 0 => head.fitted_revision,
            Self::Last | Self::Current => head.version().revision,
        }
    }
}

impl Service {
    /// A fit for a request that saw `head`. The campaign's summary is at least as new as was asked.
    pub async fn fitted(
        &self,
        id: Uuid,
        head: Head,
        freshness: Freshness,
    ) -> Result<Arc<Fitted>, Error> {
        let (slot, revision) = (self.cache.slot(id), freshness.oldest_revision(&head));
        let wait = async {
            let head = self.published(&slot, head, revision).await?;
            if slot.fitted().is_none_or(|held| held.revision() < revision) {
                // What would be fitted is the campaign as it is now.
                check_not_failed(&head, head.version().revision)?;
            }
            self.fit_of(&slot, &head, revision).await
        };
        timeout(PATIENCE, wait).await.map_err(|_| Error::FitLate)?
    }

    /// Computes something from a fit, off the async threads.
    pub async fn view<T: Send + 'static, E: Into<Error>>(
        &self,
        fitted: Arc<Fitted>,
        job: impl FnOnce(&Fitted) -> Result<T, E> + Send + 'static,
    ) -> Result<T, Error> {
        let slot = self.cache.slot(fitted.campaign().id());
        let turn = slot.viewing.turn().await?;
        let job = move || {
            let _turn = turn;
            job(&fitted).map_err(Into::into)
        };
        let outcome = self.maths.run(job).await?;
        // A fit keeps what it computes on first use.
        self.cache.reweigh(&slot);
        outcome
    }

    /// Fits a campaign as it is now, for a worker that holds its lease.
    pub async fn refit(&self, id: Uuid) -> Result<Arc<Fitted>, Error> {
        let head = self.head(id).await?;
        self.fit_of(&self.cache.slot(id), &head, head.version().revision)
            .await
    }

    /// Wakes the requests in this process that wait for news of a campaign.
    pub fn announce(&self, id: Uuid) {
        self.cache.slot(id).changed.send_replace(());
    }

    /// Waits until a worker has published `revision` or a later one.
    pub(super) async fn published(
        &self,
        slot: &Slot,
        mut head: Head,
        revision: i64,
    ) -> Result<Head, Error> {
        if head.fitted_revision >= revision {
            return Ok(head);
        }
        self.store.await_fit(slot.id, revision).await?;
        if self.has_workers {
            self.urgent_work.notify_one();
        } else {
            self.store.nudge().await?;
        }
        let (mut changed, mut pause) = (slot.changed.subscribe(), POLL.0);
        loop {
            head = self.head(slot.id).await?;
            if head.fitted_revision >= revision {
                return Ok(head);
            }
            check_not_failed(&head, revision)?;
            if timeout(pause, changed.changed()).await.is_err() {
                pause = (2 * pause).min(POLL.1);
            }
        }
    }

    /// This process's fit of `revision` or later, made now if there is none. A fit is a pure
    /// function of the campaign, so it does not matter who makes it, or how often.
    pub(super) async fn fit_of(
        &self,
        slot: &Arc<Slot>,
        head: &Head,
        revision: i64,
    ) -> Result<Arc<Fitted>, Error> {
        self.campaign_at(slot, head).await?;
        let will_do = |fitted: &Arc<Fitted>| fitted.revision() >= revision;
        if let Some(fitted) = slot.fitted().filter(will_do) {
            return Ok(fitted);
        }
        let fitting = Arc::clone(&slot.fitting).lock_owned().await;
        let previous = slot.fitted();
        if let Some(fitted) = previous.clone().filter(will_do) {
            return Ok(fitted);
        }
        // A worker elsewhere may have done the costly part.
        let is_behind =
            previous.as_ref().map_or(0, |fitted| fitted.revision()) < head.fitted_revision;
        let memo = if is_behind {
            self.store.read().await?.memo(slot.id).await?
        } else {
            None
        };
        let campaign = self.cached(slot).await?;
        let bytes = campaign.fit_bytes();
        let share = self.fitting.take(bytes).await?;
        self.cache.make_room(slot, bytes);
        let (slot, cache) = (Arc::clone(slot), Arc::clone(&self.cache));
        let fitter = self.fitter;
        // The job keeps its own result, so that it is not wasted if this request gives up.
        let job = move || {
            let _held = (fitting, share);
            let fitted = Arc::new(fitter(campaign, memo.as_deref(), previous.as_deref())?);
            slot.keep_fitted(Arc::clone(&fitted));
            cache.reweigh(&slot);
            Ok(fitted)
        };
        match self.maths.run(job).await {
            Ok(outcome) => outcome.map_err(|error: FitError| error.into()),
            Err(panic @ Error::Panicked(_)) => Err(Error::FitFailed(panic.to_string())),
            Err(other) => Err(other),
        }
    }
}

pub(super) fn check_not_failed(head: &Head, revision: i64) -> Result<(), Error> {
    head.failure_since(revision)
        .map_or(Ok(()), |cause| Err(Error::FitFailed(cause.to_owned())))
}
