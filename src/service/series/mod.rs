//! Series: reading them, and deleting them.
//!
//! No series is cached. It is read when a campaign begins or its history changes, and what is costly
//! to compute from it is stored.

mod define;
mod derive;
mod learning;
mod load;
mod members;
mod samples;

use serde_json::value::RawValue;
use uuid::Uuid;

pub(super) use derive::Turns;
pub(super) use members::enrol;
pub use samples::{Added, ReviewedSample};

use super::{Error, SeriesOverview, Service};
use crate::store::{SeriesStamp, StoreError};

/// A series' overview with its whole domain and its samples.
#[derive(Debug)]
pub struct SeriesDetail {
    /// Its settings and state.
    pub overview: SeriesOverview,
    /// Its domain's specification.
    pub domain: Box<RawValue>,
    /// Its history, as it was last reviewed.
    pub samples: Vec<ReviewedSample>,
    /// Names this state of it.
    pub stamp: SeriesStamp,
}

impl Service {
    /// One series. This waits for no fit, and for no learning.
    pub async fn series_detail(&self, id: Uuid) -> Result<SeriesDetail, Error> {
        self.collect_samples(id).await?;
        let _share = self.share_for_series(id).await?;
        let mut session = self.store.snapshot().await?;
        let overview = found(id, session.series_overview(id).await?)?;
        let domain = found(id, session.series(id).await?)?.domain;
        let listed = session.samples(id, None, usize::MAX).await?;
        let reviews = learning::last_reviews(&mut session, id).await?;
        let stamp = found(id, session.series_stamp(id).await?)?;
        drop(session);
        Ok(SeriesDetail {
            overview,
            domain: self.raw(domain).await?,
            samples: ReviewedSample::all(listed, &reviews),
            stamp,
        })
    }

    /// The stamp that a series' detail would have, which is much cheaper to read.
    pub async fn series_stamp(&self, id: Uuid) -> Result<SeriesStamp, Error> {
        self.collect_samples(id).await?;
        found(id, self.store.read().await?.series_stamp(id).await?)
    }

    /// Deletes a series and its history. Its campaigns live on.
    pub async fn delete_series(&self, id: Uuid) -> Result<(), Error> {
        found(id, self.store.withdraw_series(id).await?.then_some(()))?;
        leave_to_sweep(id, self.store.purge_series(id).await);
        Ok(())
    }
}

/// What a query found of a series.
fn found<T>(id: Uuid, row: Option<T>) -> Result<T, Error> {
    row.ok_or(Error::NoSeries(id))
}

/// What a purge fails to free is out of sight, so the request need not fail with it.
fn leave_to_sweep(id: Uuid, purged: Result<(), StoreError>) {
    if let Err(error) = purged {
        tracing::warn!(%error, series = %id, "could not purge what is out of sight");
    }
}
