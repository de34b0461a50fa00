//! A campaign's own row: its counters and the state of its fit.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::entries::Batches;
use super::series::IS_UNDER_WAY;
use super::session::{Joined, from_columns, undecodable};
use super::staging::IS_IN_SIGHT;
use super::{Session, StoreError};
use strandline_core::campaign::{Campaign, Outline, Settings, Summary, Version};

const HEAD: &str = "sequence, revision, settings_revision, stamp, fitted_revision, failed_revision,
    fit_error, series_id IS NOT NULL AS is_in_series";

/// `$1` is the present time.
const STATUS: &str = "sequence, revision, observation_count, fitted_revision, fit_error, summary,
    (SELECT COUNT(*) FROM suggestions
     WHERE suggestions.campaign_id = campaigns.id AND open_until > $1) AS open_suggestions";

/// The counters that say whether what a process has cached is current.
#[derive(Clone, Debug)]
pub struct Head {
    sequence: i64,
    revision: i64,
    settings_revision: i64,
    /// Tells this revision from one of the same number that a restored backup undid.
    pub stamp: i64,
    /// The revision of the last published fit; 0 before the first.
    pub fitted_revision: i64,
    failed_revision: i64,
    fit_error: Option<String>,
    /// Whether it is one of a series' campaigns.
    pub is_in_series: bool,
}

from_columns!(Head {
    sequence,
    revision,
    settings_revision,
    stamp,
    fitted_revision,
    failed_revision,
    fit_error,
    is_in_series
});

impl Head {
    /// How far the campaign has come.
    pub fn version(&self) -> Version {
        Version {
            sequence: self.sequence,
            revision: self.revision,
            settings_revision: self.settings_revision,
        }
    }

    /// Why there is no fit of `revision`, if a worker has tried it or a later one and failed.
    pub fn failure_since(&self, revision: i64) -> Option<&str> {
        let is_unfitted = self.fitted_revision < revision && self.failed_revision >= revision;
        self.fit_error.as_deref().filter(|_| is_unfitted)
    }
}

/// Where a campaign stands.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Status {
    /// Rises with each change to data or settings.
    pub revision: i64,
    /// Rises with each change of any kind, asks included.
    pub sequence: i64,
    /// Readings that have not been retracted.
    pub observation_count: i64,
    /// Suggestions that still wait for an answer.
    pub open_suggestions: i64,
    /// The revision that `summary` describes; 0 before the first fit.
    pub fitted_revision: i64,
    /// Why the last attempt to fit failed, until one succeeds.
    pub fit_error: Option<String>,
    /// What the last fit found.
    pub summary: Option<Summary>,
}

/// All that can be said of a campaign without reading its data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    /// The campaign's id.
    pub id: Uuid,
    /// When it was created.
    pub created_at: Timestamp,
    /// The series that it is one of.
    pub series: Option<Uuid>,
    /// What the user chose.
    pub settings: Settings,
    /// Its domain and priors in brief.
    pub outline: Outline,
    /// Where it stands.
    pub status: Status,
}

/// Which campaigns a list is drawn from.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    /// Every one.
    All,
    /// Those of a series.
    Series(Uuid),
    /// Those of a series that have not yet joined its history.
    UnderWay(Uuid),
}

impl Among {
    /// The series that they are all of.
    pub fn series(self) -> Option<Uuid> {
        match self {
            Self::All => None,
            Self::Series(id) | Self::UnderWay(id) => Some(id),
        }
    }
}

struct StatusRow {
    sequence: i64,
    revision: i64,
    observation_count: i64,
    open_suggestions: i64,
    fitted_revision: i64,
    fit_error: Option<String>,
    summary: Option<String>,
}

from_columns!(StatusRow {
    sequence,
    revision,
    observation_count,
    open_suggestions,
    fitted_revision,
    fit_error,
    summary
});

pub(super) struct DefinitionRow {
    pub id: String,
    pub created_at: i64,
    pub settings: String,
    pub outline: String,
}

from_columns!(DefinitionRow {
    id,
    created_at,
    settings,
    outline
});

struct SeriesRow {
    series_id: Option<String>,
}

from_columns!(SeriesRow { series_id });

type OverviewRow = Joined<Joined<DefinitionRow, SeriesRow>, StatusRow>;

impl Session {
    /// Writes the counters of `campaign`, and the entries that its latest step changed.
    pub async fn save(&mut self, campaign: &Campaign) -> Result<(), StoreError> {
        self.save_counters(campaign).await?;
        let mut batches = Batches::of(campaign, &[]);
        while let Some(batch) = batches.next()? {
            self.insert_batch(batch).await?;
        }
        Ok(())
    }

    /// Writes the counters of `campaign`, which brings a staged one into sight.
    pub async fn save_counters(&mut self, campaign: &Campaign) -> Result<(), StoreError> {
        let sql = "UPDATE campaigns
            SET sequence = $2, revision = $3, settings_revision = $4, observation_count = $5,
                stamp = CASE WHEN revision = $3 THEN stamp ELSE $6 END
            WHERE id = $1";
        let version = campaign.version();
        let parameters = [
            campaign.id().into(),
            version.sequence.into(),
            version.revision.into(),
            version.settings_revision.into(),
            campaign.observation_count().into(),
            rand::random::<i64>().into(),
        ];
        self.execute(sql, &parameters).await.map(drop)
    }

    /// A campaign's counters.
    pub async fn head(&mut self, id: Uuid) -> Result<Option<Head>, StoreError> {
        let sql = format!("SELECT {HEAD} FROM campaigns WHERE id = $1 AND {IS_IN_SIGHT}");
        self.optional(&sql, &[id.into()]).await
    }

    /// A campaign's counters, which nobody else can change until this transaction ends.
    pub async fn lock(&mut self, id: Uuid) -> Result<Option<Head>, StoreError> {
        let sql = format!(
            "SELECT {HEAD} FROM campaigns WHERE id = $1 AND {IS_IN_SIGHT} {}",
            self.dialect().lock
        );
        self.optional(&sql, &[id.into()]).await
    }

    /// Where a campaign stands at `now`.
    pub async fn status(&mut self, id: Uuid, now: Timestamp) -> Result<Option<Status>, StoreError> {
        let sql = format!("SELECT {STATUS} FROM campaigns WHERE id = $2 AND {IS_IN_SIGHT}");
        let row: Option<StatusRow> = self.optional(&sql, &[now.into(), id.into()]).await?;
        row.map(Status::try_from).transpose()
    }

    /// One campaign's overview.
    pub async fn overview(
        &mut self,
        id: Uuid,
        now: Timestamp,
    ) -> Result<Option<Overview>, StoreError> {
        let sql = select_overviews("id = $2");
        let row: Option<OverviewRow> = self.optional(&sql, &[now.into(), id.into()]).await?;
        row.map(Overview::try_from).transpose()
    }

    /// Up to `limit` overviews in order of id, which is the order of creation.
    pub async fn overviews(
        &mut self,
        among: Among,
        after: Option<Uuid>,
        limit: usize,
        now: Timestamp,
    ) -> Result<Vec<Overview>, StoreError> {
        let wanted = match among {
            Among::All => "TRUE",
            Among::Series(_) => "series_id = $4",
            Among::UnderWay(_) => &format!("series_id = $4 AND {IS_UNDER_WAY}"),
        };
        let sql = select_overviews(&format!("{wanted} AND id > $2 ORDER BY id LIMIT $3"));
        let mut parameters = vec![now.into(), after.unwrap_or_default().into(), limit.into()];
        parameters.extend(among.series().map(Into::into));
        let rows: Vec<OverviewRow> = self.all(&sql, &parameters).await?;
        rows.into_iter().map(Overview::try_from).collect()
    }
}

fn select_overviews(condition: &str) -> String {
    format!(
        "SELECT id, created_at, series_id, settings, outline, {STATUS}
         FROM campaigns JOIN definitions ON definitions.campaign_id = campaigns.id
         WHERE {IS_IN_SIGHT} AND {condition}"
    )
}

impl TryFrom<StatusRow> for Status {
    type Error = StoreError;

    fn try_from(row: StatusRow) -> Result<Self, StoreError> {
        Ok(Self {
            revision: row.revision,
            sequence: row.sequence,
            observation_count: row.observation_count,
            open_suggestions: row.open_suggestions,
            fitted_revision: row.fitted_revision,
            fit_error: row.fit_error,
            summary: row
                .summary
                .as_deref()
                .map(serde_json::from_str)
                .transpose()?,
        })
    }
}

impl TryFrom<OverviewRow> for Overview {
    type Error = StoreError;

    fn try_from(Joined(Joined(row, link), status): OverviewRow) -> Result<Self, StoreError> {
        let series = link.series_id.as_deref().map(str::parse).transpose();
        Ok(Self {
            series: series.map_err(undecodable)?,
            id: row.id.parse().map_err(undecodable)?,
            created_at: Timestamp::from_millisecond(row.created_at).map_err(undecodable)?,
            settings: serde_json::from_str(&row.settings)?,
            outline: serde_json::from_str(&row.outline)?,
            status: status.try_into()?,
        })
    }
}
