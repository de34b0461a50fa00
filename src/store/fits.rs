//! The queue of campaigns to fit, and what fits leave behind.
//!
//! None of these writes waits for the disk: if one is lost, the campaign is fitted again.

use std::time::Duration;

use uuid::Uuid;

use super::session::{Parameter, undecodable};
use super::staging::IS_IN_SIGHT;
use super::{Durability, Session, Store, StoreError};
use strandline_core::campaign::Progress;

const IS_AWAITED: &str = "(awaited_revision > fitted_revision)";
/// As a `failed_revision`, this keeps new readings from calling for another attempt.
const EVERY_REVISION: i64 = i64::MAX;

/// A worker's right to publish a campaign's next fit.
#[derive(Clone, Debug)]
pub struct Lease {
    /// The campaign to fit.
    pub campaign: Uuid,
    /// Its revision when it was claimed.
    pub revision: i64,
    /// How many attempts in a row have failed.
    pub failures: i64,
    /// How many claims in a row, before this one, their workers never ended.
    pub unfinished: i64,
    /// How many revisions its last fit was behind.
    pub backlog: i64,
    /// Whether a request has waited for this fit.
    pub is_awaited: bool,
    epoch: i64,
}

/// How the campaigns of a database stand with their fits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// All of them.
    pub campaigns: i64,
    /// Those whose last fit is out of date.
    pub awaiting_fit: i64,
    /// Those whose last attempt to fit failed.
    pub failing: i64,
}

super::session::from_columns!(Census {
    campaigns,
    awaiting_fit,
    failing
});

impl Store {
    /// Leases a campaign that needs a fit: first those that requests wait for, and then the one that
    /// has waited longest since its last turn. One whose fit failed is left until its retry is due or
    /// its data change. Those whose last fit never ended go one at a time, which shows which of them
    /// kills its process.
    pub async fn claim(&self, term: Duration) -> Result<Option<Lease>, StoreError> {
        self.claim_where("TRUE", term).await
    }

    /// As [`Store::claim`], but only a campaign that a request waits for.
    pub async fn claim_awaited(&self, term: Duration) -> Result<Option<Lease>, StoreError> {
        self.claim_where(IS_AWAITED, term).await
    }

    /// Records that a request waits for a fit of `revision`.
    pub async fn await_fit(&self, id: Uuid, revision: i64) -> Result<(), StoreError> {
        let sql =
            "UPDATE campaigns SET awaited_revision = $2 WHERE id = $1 AND awaited_revision < $2";
        let mut session = self.scratch().await?;
        session.execute(sql, &[id.into(), revision.into()]).await?;
        session.commit().await
    }

    async fn claim_where(
        &self,
        condition: &str,
        term: Duration,
    ) -> Result<Option<Lease>, StoreError> {
        let mut session = self.scratch().await?;
        let dialect = session.dialect();
        let (now, lock) = (dialect.now, dialect.lock_or_skip);
        let sql = format!(
            "UPDATE campaigns SET lease_epoch = lease_epoch + 1, leased_until = {now} + $1,
                                  unfinished_fits = unfinished_fits + 1
             WHERE id = (SELECT id FROM campaigns
                         WHERE fitted_revision < revision AND leased_until <= {now}
                           AND (failed_revision < revision OR retry_at <= {now}) AND {condition}
                           AND (unfinished_fits = 0 OR NOT EXISTS (
                               SELECT 1 FROM campaigns WHERE fitted_revision < revision
                                  AND leased_until > {now} AND unfinished_fits > 1))
                         ORDER BY {IS_AWAITED} DESC, leased_until LIMIT 1 {lock})
             RETURNING id, revision, failures, unfinished_fits - 1, revision - fitted_revision,
                       {IS_AWAITED}, lease_epoch"
        );
        let row: Option<(String, i64, i64, i64, i64, bool, i64)> =
            session.optional(&sql, &[milliseconds(term)]).await?;
        session.commit().await?;
        let Some((id, revision, failures, unfinished, backlog, is_awaited, epoch)) = row else {
            return Ok(None);
        };
        Ok(Some(Lease {
            campaign: id.parse().map_err(undecodable)?,
            revision,
            failures,
            unfinished,
            backlog,
            is_awaited,
            epoch,
        }))
    }

    /// Makes a lease last for `term` from now.
    pub async fn renew(&self, lease: &Lease, term: Duration) -> Result<(), StoreError> {
        let mut session = self.scratch().await?;
        let changes = format!("leased_until = {} + $3", session.dialect().now);
        session
            .update_leased(lease, &changes, vec![milliseconds(term)])
            .await?;
        session.commit().await
    }

    /// Ends a lease with no verdict on the campaign, which may be claimed again after `pause`.
    pub async fn give_back(&self, lease: &Lease, pause: Duration) -> Result<(), StoreError> {
        let mut session = self.scratch().await?;
        let changes = format!("unfinished_fits = $3, {} + $4", release(&session));
        let values = vec![lease.unfinished.into(), milliseconds(pause)];
        session.update_leased(lease, &changes, values).await?;
        session.commit().await
    }

    /// Records a fit, with the memo (JSON) that lets any process rebuild it, and ends the lease.
    pub async fn publish(
        &self,
        lease: &Lease,
        progress: &Progress,
        memo: &str,
    ) -> Result<(), StoreError> {
        let mut session = self.begin(Durability::Unsynced).await?;
        let changes = format!(
            "fitted_revision = $3, summary = $4, fit_error = NULL, failed_revision = 0,
             failures = 0, unfinished_fits = 0, has_ended = has_ended | $5, {}",
            release(&session)
        );
        let values = vec![
            progress.revision.into(),
            Parameter::json(&progress.summary)?,
            i64::from(progress.summary.stop.recommended).into(),
        ];
        session.update_leased(lease, &changes, values).await?;
        session.insert_progress(lease.campaign, progress).await?;
        let sql = "INSERT INTO memos (campaign_id, record) VALUES ($1, $2)
            ON CONFLICT (campaign_id) DO UPDATE SET record = excluded.record
            WHERE memos.record <> excluded.record";
        session
            .execute(sql, &[lease.campaign.into(), memo.into()])
            .await?;
        session.commit().await
    }

    /// Records why a fit failed, and ends the lease.
    pub async fn report_failure(
        &self,
        lease: &Lease,
        cause: &str,
        retry_after: Duration,
    ) -> Result<(), StoreError> {
        self.fail(lease, lease.revision, cause, retry_after).await
    }

    /// Records that fitting a campaign kills its process, and ends the lease. Until `retry_after`,
    /// only a new definition brings another attempt.
    pub async fn report_fatal(
        &self,
        lease: &Lease,
        cause: &str,
        retry_after: Duration,
    ) -> Result<(), StoreError> {
        self.fail(lease, EVERY_REVISION, cause, retry_after).await
    }

    /// The memo goes, in case it was the cause.
    async fn fail(
        &self,
        lease: &Lease,
        failed_revision: i64,
        cause: &str,
        retry_after: Duration,
    ) -> Result<(), StoreError> {
        let mut session = self.begin(Durability::Unsynced).await?;
        let changes = format!(
            "failed_revision = $3, fit_error = $4, failures = failures + 1, retry_at = {} + $5,
             unfinished_fits = $6, {}",
            session.dialect().now,
            release(&session)
        );
        // Postgres refuses NUL in text.
        let cause = cause.replace('\0', "\u{fffd}");
        let values = vec![
            failed_revision.into(),
            cause.as_str().into(),
            milliseconds(retry_after),
            // A killer stays under suspicion.
            i64::from(failed_revision == EVERY_REVISION).into(),
        ];
        session.update_leased(lease, &changes, values).await?;
        let sql = "DELETE FROM memos WHERE campaign_id = $1";
        session.execute(sql, &[lease.campaign.into()]).await?;
        session.commit().await
    }
}

impl Session {
    /// Counts the campaigns.
    pub async fn census(&mut self) -> Result<Census, StoreError> {
        let sql = format!(
            "SELECT COUNT(*) AS campaigns, COUNT(fit_error) AS failing,
                    COUNT(*) FILTER (WHERE fitted_revision < revision) AS awaiting_fit
             FROM campaigns WHERE {IS_IN_SIGHT}"
        );
        Ok(self.optional(&sql, &[]).await?.unwrap_or_default())
    }

    /// Gives a campaign with a new definition a fresh start.
    pub(super) async fn forgive_fits(&mut self, id: Uuid) -> Result<(), StoreError> {
        let sql = "UPDATE campaigns SET failed_revision = 0, unfinished_fits = 0 WHERE id = $1";
        self.execute(sql, &[id.into()]).await.map(drop)
    }

    /// The memo of the last published fit, as JSON.
    pub async fn memo(&mut self, id: Uuid) -> Result<Option<String>, StoreError> {
        let sql = "SELECT record FROM memos WHERE campaign_id = $1";
        let row: Option<(String,)> = self.optional(sql, &[id.into()]).await?;
        Ok(row.map(|(record,)| record))
    }

    /// Up to `limit` published fits of revisions past `after`, oldest first.
    pub async fn progress(
        &mut self,
        id: Uuid,
        after: i64,
        limit: usize,
    ) -> Result<Vec<Progress>, StoreError> {
        let sql = "SELECT record FROM progress WHERE campaign_id = $1 AND revision > $2
            ORDER BY revision LIMIT $3";
        let rows: Vec<(String,)> = self
            .all(sql, &[id.into(), after.into(), limit.into()])
            .await?;
        rows.iter()
            .map(|(record,)| Ok(serde_json::from_str(record)?))
            .collect()
    }

    /// Applies `changes`, whose `values` are numbered from `$3`, if the lease still holds.
    async fn update_leased(
        &mut self,
        lease: &Lease,
        changes: &str,
        mut values: Vec<Parameter<'_>>,
    ) -> Result<(), StoreError> {
        let sql = format!("UPDATE campaigns SET {changes} WHERE id = $1 AND lease_epoch = $2");
        values.splice(..0, [lease.campaign.into(), lease.epoch.into()]);
        match self.execute(&sql, &values).await? {
            0 => Err(StoreError::LeaseLost),
            _ => Ok(()),
        }
    }
}

/// Ends a lease. The new epoch stops a renewal that is still on its way from reviving it.
fn release(session: &Session) -> String {
    format!(
        "lease_epoch = lease_epoch + 1, leased_until = {}",
        session.dialect().now
    )
}

pub(super) fn milliseconds(duration: Duration) -> Parameter<'static> {
    i64::try_from(duration.as_millis())
        .unwrap_or(i64::MAX)
        .into()
}
