//! The campaigns of a series, and how far its history has followed each.
//!
//! A campaign that has ended owes its series a sample whenever its readings or its summary have moved
//! on. The debt is a fact of the campaign's own row, so no crash can lose it.

use jiff::Timestamp;
use uuid::Uuid;

use crate::store::session::undecodable;
use crate::store::staging::IS_IN_SIGHT;
use crate::store::{Session, StoreError};
use strandline_core::campaign::Summary;

/// The index `campaigns_to_sample` has these very words.
const OWES: &str = "series_id IS NOT NULL AND has_ended = 1
    AND (sampled_revision <> revision OR sampled_fit <> fitted_revision)";
pub(in crate::store) const OWES_READINGS: &str =
    "(series_id IS NOT NULL AND has_ended = 1 AND sampled_revision <> revision)";
pub(in crate::store) const IS_UNDER_WAY: &str = "sampled_revision = 0";

/// What the sample that a campaign owes needs, beside its readings.
#[derive(Debug)]
pub struct Debt {
    /// The series that is owed.
    pub series: Uuid,
    /// When the campaign was created.
    pub created_at: Timestamp,
    /// The revision that `summary` describes.
    pub fitted_revision: i64,
    /// What its last fit found.
    pub summary: Option<Summary>,
}

impl Session {
    /// Makes a new campaign one of a series, which must be locked.
    pub async fn enrol(&mut self, campaign: Uuid, series: Uuid) -> Result<(), StoreError> {
        let sql = "UPDATE campaigns SET series_id = $2 WHERE id = $1";
        self.execute(sql, &[campaign.into(), series.into()])
            .await
            .map(drop)
    }

    /// Records that a campaign has come to its end.
    pub async fn mark_ended(&mut self, campaign: Uuid) -> Result<(), StoreError> {
        let sql = "UPDATE campaigns SET has_ended = 1 WHERE id = $1 AND has_ended = 0";
        self.execute(sql, &[campaign.into()]).await.map(drop)
    }

    /// The campaigns of a series whose summary trails their readings.
    pub async fn unfitted_members(&mut self, series: Uuid) -> Result<Vec<Uuid>, StoreError> {
        let sql = "SELECT id FROM campaigns WHERE series_id = $1 AND fitted_revision < revision";
        self.ids(sql, &[series.into()]).await
    }

    /// The campaigns that owe a sample to `series`, or else to any.
    pub async fn debtors(&mut self, series: Option<Uuid>) -> Result<Vec<Uuid>, StoreError> {
        let sql = format!(
            "SELECT id FROM campaigns
             WHERE {OWES} AND {IS_IN_SIGHT} AND series_id = COALESCE($1, series_id)"
        );
        self.ids(&sql, &[series.into()]).await
    }

    /// What a campaign owes, if anything.
    pub async fn debt(&mut self, campaign: Uuid) -> Result<Option<Debt>, StoreError> {
        let sql = format!(
            "SELECT series_id, created_at, fitted_revision, summary FROM campaigns
             WHERE id = $1 AND {OWES} AND {IS_IN_SIGHT}"
        );
        let row: Option<(String, i64, i64, Option<String>)> =
            self.optional(&sql, &[campaign.into()]).await?;
        let Some((series, created_at, fitted_revision, summary)) = row else {
            return Ok(None);
        };
        Ok(Some(Debt {
            series: series.parse().map_err(undecodable)?,
            created_at: Timestamp::from_millisecond(created_at).map_err(undecodable)?,
            fitted_revision,
            summary: summary.as_deref().map(serde_json::from_str).transpose()?,
        }))
    }

    /// Records that a campaign's sample has the readings of `revision`, and says whether that is so:
    /// another process may have stored later ones. The series must be locked.
    pub async fn mark_sampled(
        &mut self,
        campaign: Uuid,
        revision: i64,
        debt: &Debt,
    ) -> Result<bool, StoreError> {
        let sql = format!(
            "UPDATE campaigns SET sampled_revision = $2, sampled_fit = $3
             WHERE id = $1 AND sampled_revision <= $2 AND {IS_IN_SIGHT}"
        );
        let parameters = [
            campaign.into(),
            revision.into(),
            debt.fitted_revision.into(),
        ];
        Ok(self.execute(&sql, &parameters).await? > 0)
    }
}
