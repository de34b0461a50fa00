//! Reads of where campaigns stand, and deletion. None of these waits for a fit.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::time::{Instant, sleep_until, timeout};
use uuid::Uuid;

use super::{Allowance, Error, Overview, Service, Status};
use crate::store::StoreError;
use strandline_core::campaign::Progress;

/// How long a read allows for the summary of a finished fit to reach the database.
const PUBLISHING: Duration = Duration::from_millis(250);
/// How often a watcher looks for changes that other processes made, and for lapsed leases.
const WATCH_POLL: Duration = Duration::from_millis(500);
/// The least time between a watcher's looks, so that a burst of tells makes one event.
const WATCH_SPACING: Duration = Duration::from_millis(50);

/// A campaign's overview with its whole domain.
#[derive(Debug, Serialize, Deserialize)]
pub struct Detail {
    /// Its settings and state.
    pub overview: Overview,
    /// Its domain's specification. Only a stored reply leaves it out, and only a large one.
    pub domain: Option<Box<RawValue>>,
}

impl Service {
    /// One campaign.
    pub async fn detail(&self, id: Uuid) -> Result<Detail, Error> {
        // An ask returns before its fit is published, and what follows should show that fit.
        let slot = self.cache.slot(id);
        if let Some(revision) = slot.fitted().map(|fitted| fitted.revision()) {
            let head = self.head(id).await?;
            timeout(PUBLISHING, self.published(&slot, head, revision))
                .await
                .ok();
        }
        let _share = self.share_for_domain(id).await?;
        let mut session = self.store.snapshot().await?;
        let overview = self.found(id, session.overview(id, Timestamp::now()).await?)?;
        let domain = self.found(id, session.domain(id).await?)?;
        drop(session);
        let domain = Some(self.raw(domain).await?);
        Ok(Detail { overview, domain })
    }

    /// Passes on stored JSON, which takes a while to check if it is long.
    pub(super) async fn raw(&self, text: String) -> Result<Box<RawValue>, Error> {
        let is_long = text.len() > Allowance::TRIFLE;
        let check = move || RawValue::from_string(text).map_err(StoreError::from);
        if is_long {
            self.offload(check).await
        } else {
            Ok(check()?)
        }
    }

    /// Completes the detail of a stored reply.
    pub async fn with_domain(&self, mut detail: Detail) -> Result<Detail, Error> {
        if detail.domain.is_none() {
            detail.domain = self.detail(detail.overview.id).await?.domain;
        }
        Ok(detail)
    }

    /// One campaign, without its domain.
    pub async fn overview(&self, id: Uuid) -> Result<Overview, Error> {
        let overview = self
            .store
            .read()
            .await?
            .overview(id, Timestamp::now())
            .await?;
        self.found(id, overview)
    }

    /// Up to `limit` of a campaign's published fits, of revisions past `after`.
    pub async fn progress(
        &self,
        id: Uuid,
        after: i64,
        limit: usize,
    ) -> Result<Vec<Progress>, Error> {
        self.head(id).await?;
        Ok(self.store.read().await?.progress(id, after, limit).await?)
    }

    /// Deletes a campaign and all its data. If it has ended, its series keeps its sample.
    pub async fn delete(&self, id: Uuid) -> Result<(), Error> {
        loop {
            if self.head(id).await?.is_in_series {
                self.await_summaries(&[id]).await;
                self.collect_sample(id).await?;
            }
            if self.store.withdraw(id).await? {
                break;
            }
        }
        self.announce(id);
        self.cache.forget(id);
        self.purge(id).await;
        Ok(())
    }

    /// Frees the space of a campaign that is out of sight. If that fails, a later sweep does it.
    pub(super) async fn purge(&self, id: Uuid) {
        if let Err(error) = self.store.purge(id).await {
            tracing::warn!(%error, campaign = %id, "could not purge a campaign");
        }
    }

    /// Where a campaign stands now, and a watcher for what follows.
    pub async fn watch(&self, id: Uuid) -> Result<(Status, Watcher), Error> {
        let last = self.status(id).await?;
        Ok((
            last.clone(),
            Watcher {
                service: self.clone(),
                id,
                last,
            },
        ))
    }

    async fn status(&self, id: Uuid) -> Result<Status, Error> {
        let status = self
            .store
            .read()
            .await?
            .status(id, Timestamp::now())
            .await?;
        self.found(id, status)
    }
}

/// Follows one campaign.
pub struct Watcher {
    service: Service,
    id: Uuid,
    last: Status,
}

impl Watcher {
    /// Waits until the campaign's status differs from the last one given.
    pub async fn next(&mut self) -> Result<Status, Error> {
        let marks = |status: &Status| {
            (
                status.sequence,
                status.fitted_revision,
                status.open_suggestions,
                status.fit_error.clone(),
            )
        };
        let mut earliest = Instant::now();
        loop {
            earliest += WATCH_SPACING;
            sleep_until(earliest).await;
            let mut changed = self.service.cache.slot(self.id).changed.subscribe();
            let status = self.service.status(self.id).await?;
            if marks(&status) != marks(&self.last) {
                self.last = status.clone();
                return Ok(status);
            }
            timeout(WATCH_POLL, changed.changed()).await.ok();
        }
    }
}
