//! A series' own row, with its settings and its domain.
//!
//! A transaction that locks both a series and a campaign in sight takes the series first.

mod derivations;
mod members;
mod samples;
mod staging;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use derivations::{Derivation, Topic};
pub use members::Debt;
pub(super) use members::{IS_UNDER_WAY, OWES_READINGS};
pub use samples::{ListedSample, StoredSample};

use super::campaigns::DefinitionRow;
use super::session::{Joined, Parameter, from_columns, undecodable};
use super::staging::{IS_IN_SIGHT, SERIES};
use super::{Session, StoreError};
use strandline_core::campaign::{Definition, Outline, Parts, Settings};

/// The counters that say whether what was made of a series is current.
#[derive(Clone, Copy, Debug)]
pub struct SeriesHead {
    /// Rises with each change to its settings or to the readings of its history.
    pub revision: i64,
    /// The revision that last changed its settings or domain.
    pub settings_revision: i64,
}

from_columns!(SeriesHead {
    revision,
    settings_revision
});

/// Where a series stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct SeriesStatus {
    /// Rises with each change to its settings or to the readings of its history.
    pub revision: i64,
    /// The revision that the figures of uploaded samples describe; 0 before the first.
    pub reviewed_revision: i64,
    /// The samples of its history.
    pub sample_count: i64,
    /// How many of them are excluded.
    pub excluded_count: i64,
    /// Its campaigns that have not yet joined the history.
    pub campaigns_under_way: i64,
}

from_columns!(SeriesStatus {
    revision,
    reviewed_revision,
    sample_count,
    excluded_count,
    campaigns_under_way
});

/// Differs whenever anything that is shown of a series does. Its revision is not enough: the names and
/// figures of its campaigns' samples change without it.
#[derive(Clone, Copy, Debug, Hash)]
pub struct SeriesStamp([i64; 6]);

/// All that can be said of a series without reading its domain or its samples.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeriesOverview {
    /// The series' id.
    pub id: Uuid,
    /// When it was created.
    pub created_at: Timestamp,
    /// What the user chose.
    pub settings: Settings,
    /// Its domain in brief.
    pub outline: Outline,
    /// Where it stands.
    pub status: SeriesStatus,
}

/// What a series is rebuilt from.
#[derive(Debug)]
pub struct StoredSeries {
    /// Its counters when it was read.
    pub head: SeriesHead,
    /// What the user chose.
    pub settings: Settings,
    /// Its domain in brief.
    pub outline: Outline,
    /// The domain's specification, as JSON.
    pub domain: String,
    /// The candidates' labels, as JSON.
    pub labels: Option<String>,
}

type OverviewRow = Joined<DefinitionRow, SeriesStatus>;

impl Session {
    /// A series' counters.
    pub async fn series_head(&mut self, id: Uuid) -> Result<Option<SeriesHead>, StoreError> {
        self.optional(&select_head(""), &[id.into()]).await
    }

    /// A series' counters, which nobody else can change until this transaction ends.
    pub async fn lock_series(&mut self, id: Uuid) -> Result<Option<SeriesHead>, StoreError> {
        let sql = select_head(self.dialect().lock);
        self.optional(&sql, &[id.into()]).await
    }

    /// Raises a series' revision, which brings a staged one into sight.
    pub async fn revise_series(&mut self, id: Uuid) -> Result<(), StoreError> {
        let sql = format!(
            "UPDATE series SET revision = revision + 1, revised_at = {} WHERE id = $1",
            self.dialect().now
        );
        self.execute(&sql, &[id.into()]).await.map(drop)
    }

    /// Writes a series' new settings, and the domain if `parts` has one.
    pub async fn redefine_series(
        &mut self,
        id: Uuid,
        definition: &Definition,
        parts: &Parts,
    ) -> Result<(), StoreError> {
        self.revise_series(id).await?;
        let sql = "UPDATE series SET settings = $2, outline = $3, settings_revision = revision
            WHERE id = $1";
        let settings = Parameter::json(definition.settings())?;
        let outline = Parameter::json(definition.outline())?;
        self.execute(sql, &[id.into(), settings, outline]).await?;
        self.save_domain(&SERIES, id, parts).await
    }

    /// All that defines a series.
    pub async fn series(&mut self, id: Uuid) -> Result<Option<StoredSeries>, StoreError> {
        let sql = format!(
            "SELECT revision, settings_revision, settings, outline, spec, labels
             FROM series JOIN series_domains ON series_id = id WHERE id = $1 AND {IS_IN_SIGHT}"
        );
        let row: Option<(i64, i64, String, String, String, Option<String>)> =
            self.optional(&sql, &[id.into()]).await?;
        let Some((revision, settings_revision, settings, outline, domain, labels)) = row else {
            return Ok(None);
        };
        Ok(Some(StoredSeries {
            head: SeriesHead {
                revision,
                settings_revision,
            },
            settings: serde_json::from_str(&settings)?,
            outline: serde_json::from_str(&outline)?,
            domain,
            labels,
        }))
    }

    /// A series' stamp. The time of its revision tells that from one of the same number before a restore.
    pub async fn series_stamp(&mut self, id: Uuid) -> Result<Option<SeriesStamp>, StoreError> {
        let sql = format!(
            "SELECT revision, revised_at, {}, members, readings, fits FROM series, (
                SELECT COUNT(*) AS members,
                       CAST(COALESCE(SUM(sampled_revision), 0) AS BIGINT) AS readings,
                       CAST(COALESCE(SUM(sampled_fit), 0) AS BIGINT) AS fits
                FROM campaigns WHERE series_id = $1 AND {IS_IN_SIGHT}
             ) AS totals WHERE id = $1 AND {IS_IN_SIGHT}",
            reviewed_revision()
        );
        let row: Option<(i64, i64, i64, i64, i64, i64)> = self.optional(&sql, &[id.into()]).await?;
        Ok(row.map(|row| SeriesStamp(row.into())))
    }

    /// One series' overview.
    pub async fn series_overview(
        &mut self,
        id: Uuid,
    ) -> Result<Option<SeriesOverview>, StoreError> {
        let row = self
            .optional(&select_overviews("id = $1"), &[id.into()])
            .await?;
        row.map(overview).transpose()
    }

    /// Up to `limit` overviews in order of id, which is the order of creation.
    pub async fn series_overviews(
        &mut self,
        after: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<SeriesOverview>, StoreError> {
        let sql = select_overviews("id > $1 ORDER BY id LIMIT $2");
        let parameters = [after.unwrap_or_default().into(), limit.into()];
        let rows = self.all(&sql, &parameters).await?;
        rows.into_iter().map(overview).collect()
    }
}

fn select_head(lock: &str) -> String {
    format!("SELECT revision, settings_revision FROM series WHERE id = $1 AND {IS_IN_SIGHT} {lock}")
}

fn select_overviews(condition: &str) -> String {
    let count = "SELECT COUNT(*) FROM samples WHERE series_id = series.id AND batch IS NULL";
    format!(
        "SELECT id, created_at, settings, outline, revision,
            {} AS reviewed_revision,
            ({count}) AS sample_count, ({count} AND is_excluded = 1) AS excluded_count,
            (SELECT COUNT(*) FROM campaigns
             WHERE series_id = series.id AND {IS_IN_SIGHT} AND {IS_UNDER_WAY}) AS campaigns_under_way
         FROM series WHERE {IS_IN_SIGHT} AND {condition}",
        reviewed_revision()
    )
}

fn reviewed_revision() -> String {
    format!(
        "COALESCE((SELECT revision FROM derivations
                   WHERE series_id = series.id AND topic = '{}'), 0)",
        Topic::Reviews
    )
}

fn overview(Joined(row, status): OverviewRow) -> Result<SeriesOverview, StoreError> {
    Ok(SeriesOverview {
        id: row.id.parse().map_err(undecodable)?,
        created_at: Timestamp::from_millisecond(row.created_at).map_err(undecodable)?,
        settings: serde_json::from_str(&row.settings)?,
        outline: serde_json::from_str(&row.outline)?,
        status,
    })
}
