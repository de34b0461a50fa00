//! Makes and removes series, and adds samples, in many short transactions.
//!
//! A new series is out of sight at revision 0, as a campaign is. Samples that are added to one in
//! sight carry the id of their batch until one write shows them all.

use jiff::Timestamp;
use uuid::Uuid;

use super::StoredSample;
use crate::store::session::Parameter;
use crate::store::staging::{IS_IN_SIGHT, Relay, SAMPLES_AT_ONCE, SERIES};
use crate::store::{Session, Store, StoreError};
use strandline_core::campaign::{Definition, Parts};

/// Writing even the smallest sample takes as long as this many bytes do.
const SAMPLE_BYTES: usize = 8 * 1024;

impl Store {
    /// Stores a new series, and gives the transaction whose commit brings it into sight.
    pub async fn stage_series(
        &self,
        id: Uuid,
        (definition, parts): (&Definition, &Parts),
        history: &[StoredSample],
        now: Timestamp,
    ) -> Result<Session, StoreError> {
        let mut relay = Relay::start(self).await?;
        let sql = "INSERT INTO series (id, created_at, settings, outline) VALUES ($1, $2, $3, $4)";
        let settings = Parameter::json(definition.settings())?;
        let outline = Parameter::json(definition.outline())?;
        let row = [id.into(), now.into(), settings, outline];
        relay.session.execute(sql, &row).await?;
        relay.session.save_domain(&SERIES, id, parts).await?;
        let relay = relay.after(parts.domain_bytes()).await?;
        let mut session = put_samples(relay, id, history, None).await?;
        session.revise_series(id).await?;
        Ok(session)
    }

    /// Stores samples out of sight, for [`Session::show_batch`] to add to a series.
    pub async fn stage_samples(
        &self,
        series: Uuid,
        batch: Uuid,
        samples: &[StoredSample],
    ) -> Result<(), StoreError> {
        let relay = Relay::start(self).await?;
        // Two transactions that had both inserted samples could not then both lock their series.
        let session = put_samples(relay, series, samples, Some(batch)).await?;
        session.commit().await
    }

    /// Takes a series out of sight for good, and says whether there was one. Its campaigns live on.
    pub async fn withdraw_series(&self, id: Uuid) -> Result<bool, StoreError> {
        let sql = format!(
            "UPDATE series SET revision = 0, created_at = 0 WHERE id = $1 AND {IS_IN_SIGHT}"
        );
        let mut session = self.write().await?;
        let count = session.execute(&sql, &[id.into()]).await?;
        let sql = "UPDATE campaigns SET series_id = NULL WHERE series_id = $1";
        session.execute(sql, &[id.into()]).await?;
        session.commit().await?;
        Ok(count > 0)
    }

    /// Deletes all that is stored of a series, if it is out of sight.
    pub async fn purge_series(&self, id: Uuid) -> Result<(), StoreError> {
        self.purge_whole(&SERIES, id).await
    }

    /// Deletes the samples of a batch, unless they have come into sight.
    pub async fn purge_batch(&self, batch: Uuid) -> Result<(), StoreError> {
        let sql = format!(
            "DELETE FROM samples WHERE batch = $1
             AND id IN (SELECT id FROM samples WHERE batch = $1 LIMIT {SAMPLES_AT_ONCE})"
        );
        while self.delete_rows(&sql, batch).await? > 0 {}
        Ok(())
    }

    /// Purges the batches that were begun before `begun_by`, and never shown.
    pub(in crate::store) async fn sweep_batches(
        &self,
        begun_by: Timestamp,
    ) -> Result<(), StoreError> {
        let sql = "SELECT DISTINCT batch FROM samples WHERE batch IS NOT NULL AND created_at < $1";
        let left = self.read().await?.ids(sql, &[begun_by.into()]).await?;
        for batch in left {
            self.purge_batch(batch).await?;
        }
        Ok(())
    }
}

impl Session {
    /// Brings a batch of samples into sight. Their series must be locked.
    pub async fn show_batch(&mut self, series: Uuid, batch: Uuid) -> Result<(), StoreError> {
        let sql = "UPDATE samples SET batch = NULL WHERE batch = $1";
        self.execute(sql, &[batch.into()]).await?;
        self.revise_series(series).await
    }
}

async fn put_samples(
    mut relay: Relay<'_>,
    series: Uuid,
    samples: &[StoredSample],
    batch: Option<Uuid>,
) -> Result<Session, StoreError> {
    for sample in samples {
        relay.session.put_sample(series, sample, batch).await?;
        relay = relay.after(SAMPLE_BYTES + sample.table.len()).await?;
    }
    Ok(relay.session)
}
