//! The campaigns of a series: beginning one, and taking the readings of those that have ended.
//!
//! A tell never touches the series. Whoever reads a history collects what it is owed first, and the
//! worker does so in between.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;
use uuid::Uuid;

use super::found;
use super::load::{Extent, encode_sample};
use crate::service::{Detail, Error, RequestKey, Service};
use crate::store::Session;
use strandline_core::campaign::series::Sample;

/// How long to wait for the fits that may find that a campaign has ended.
const PATIENCE: Duration = Duration::from_secs(10);

impl Service {
    /// Creates the campaign on a series' next sample. It has learned from every campaign that had
    /// ended before this call.
    pub async fn create_member(
        &self,
        id: Uuid,
        name: Option<String>,
        key: Option<&RequestKey>,
    ) -> Result<Detail, Error> {
        let revision = self.settled(id).await?;
        let (_, encoded, lesson) = self.with_lesson(id, revision, Extent::Definition).await?;
        let define = move || {
            let (series, _) = encoded.decode()?;
            Ok::<_, Error>(series.campaign(Uuid::now_v7(), name, &lesson)?)
        };
        self.insert(self.offload(define).await?, Some(id), key)
            .await
    }

    /// The revision of a series that reflects every tell that its campaigns have acknowledged.
    pub(super) async fn settled(&self, id: Uuid) -> Result<i64, Error> {
        let unfitted = self.store.read().await?.unfitted_members(id).await?;
        self.await_summaries(&unfitted).await;
        self.collect_samples(id).await
    }

    /// Gives campaigns a while to be fitted. One whose fit fails or is late holds up no other.
    pub(in crate::service) async fn await_summaries(&self, campaigns: &[Uuid]) {
        let waits = campaigns.iter().map(|&id| self.await_summary(id));
        timeout(PATIENCE, join_all(waits)).await.ok();
    }

    async fn await_summary(&self, id: Uuid) -> Result<(), Error> {
        let head = self.head(id).await?;
        let (slot, revision) = (self.cache.slot(id), head.version().revision);
        self.published(&slot, head, revision).await.map(drop)
    }

    /// Takes what a series' campaigns owe it, and gives its revision after that.
    pub(in crate::service) async fn collect_samples(&self, id: Uuid) -> Result<i64, Error> {
        let debtors = self.store.read().await?.debtors(Some(id)).await?;
        for campaign in debtors {
            Box::pin(self.collect_sample(campaign)).await?;
        }
        Ok(self.series_head(id).await?.revision)
    }

    /// Brings a campaign's sample up to date, if it has ended and is one of a series.
    pub async fn collect_sample(&self, id: Uuid) -> Result<(), Error> {
        let Some(mut debt) = self.store.read().await?.debt(id).await? else {
            return Ok(());
        };
        let campaign = match self.campaign(id).await {
            // It cannot have been deleted before another process collected it.
            Err(Error::NoCampaign(_)) => return Ok(()),
            campaign => campaign?,
        };
        let revision = campaign.version().revision;
        let (created_at, summary) = (debt.created_at, debt.summary.take());
        let copy = move || encode_sample(Sample::measured(&campaign, created_at, summary.as_ref()));
        let sample = self.offload(copy).await?;
        let mut session = self.store.write().await?;
        if session.lock_series(debt.series).await?.is_some()
            && session.mark_sampled(id, revision, &debt).await?
            && session.put_sample(debt.series, &sample, None).await?
        {
            session.revise_series(debt.series).await?;
        }
        Ok(session.commit().await?)
    }
}

/// Makes the campaign that `session` brings into sight one of a series, if that has room for it.
pub(in crate::service) async fn enrol(
    session: &mut Session,
    campaign: Uuid,
    series: Uuid,
) -> Result<(), Error> {
    found(series, session.lock_series(series).await?)?;
    session.enrol(campaign, series).await?;
    Ok(session.series_size(series).await?.check()?)
}
