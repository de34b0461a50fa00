//! The samples of a history. Their readings cross this layer as JSON text, as priors do.

use jiff::Timestamp;
use uuid::Uuid;

use super::IS_UNDER_WAY;
use crate::store::session::{Joined, Parameter, from_columns, undecodable};
use crate::store::staging::IS_IN_SIGHT;
use crate::store::{Session, StoreError};
use strandline_core::campaign::series::{SampleOutline, Size};

const OUTLINE: &str = "id, created_at, name, readings, is_excluded, figures";
const OF_SERIES: &str = "samples.series_id = $1 AND batch IS NULL";

/// A sample as it is stored.
#[derive(Debug)]
pub struct StoredSample {
    /// All but its readings.
    pub outline: SampleOutline,
    /// Its readings, as JSON.
    pub table: String,
}

/// A sample in a list.
#[derive(Debug)]
pub struct ListedSample {
    /// All but its readings.
    pub outline: SampleOutline,
    /// Whether the campaign that measured it is still there.
    pub has_campaign: bool,
}

struct OutlineRow {
    id: String,
    created_at: i64,
    name: String,
    readings: i64,
    is_excluded: i64,
    figures: String,
}

from_columns!(OutlineRow {
    id,
    created_at,
    name,
    readings,
    is_excluded,
    figures
});

struct TableRow {
    record: String,
}

from_columns!(TableRow { record });

struct CampaignRow {
    has_campaign: bool,
}

from_columns!(CampaignRow { has_campaign });

impl Session {
    /// Stores a sample, out of sight if it is part of a `batch`, and says whether its readings are
    /// news. One that is already there stays excluded if it was.
    pub async fn put_sample(
        &mut self,
        series: Uuid,
        StoredSample { outline, table }: &StoredSample,
        batch: Option<Uuid>,
    ) -> Result<bool, StoreError> {
        let sql = format!(
            "INSERT INTO samples (series_id, batch, bytes, {OUTLINE})
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (series_id, id)
             DO UPDATE SET bytes = excluded.bytes, name = excluded.name,
                           readings = excluded.readings, figures = excluded.figures"
        );
        let parameters = [
            series.into(),
            batch.into(),
            table.len().into(),
            outline.id.into(),
            outline.created_at.into(),
            Parameter::json(&outline.name)?,
            outline.readings.into(),
            i64::from(outline.excluded).into(),
            Parameter::json(&outline.figures)?,
        ];
        self.execute(&sql, &parameters).await?;
        let sql = "INSERT INTO sample_tables (series_id, sample_id, record) VALUES ($1, $2, $3)
            ON CONFLICT (series_id, sample_id) DO UPDATE SET record = excluded.record
            WHERE sample_tables.record <> excluded.record";
        let parameters = [series.into(), outline.id.into(), table.as_str().into()];
        Ok(self.execute(sql, &parameters).await? > 0)
    }

    /// Excludes a sample or includes it, and says whether that changed anything.
    pub async fn set_excluded(
        &mut self,
        series: Uuid,
        sample: Uuid,
        is_excluded: bool,
    ) -> Result<bool, StoreError> {
        let sql = format!(
            "UPDATE samples SET is_excluded = $3 WHERE {OF_SERIES} AND id = $2 AND is_excluded <> $3"
        );
        let parameters = [series.into(), sample.into(), i64::from(is_excluded).into()];
        Ok(self.execute(&sql, &parameters).await? > 0)
    }

    /// Deletes a sample with its readings. Its series must be locked.
    pub async fn delete_sample(&mut self, series: Uuid, sample: Uuid) -> Result<(), StoreError> {
        let sql = format!("DELETE FROM samples WHERE {OF_SERIES} AND id = $2");
        self.execute(&sql, &[series.into(), sample.into()]).await?;
        self.revise_series(series).await
    }

    /// Up to `limit` samples in order of id, which is the order in which they came.
    pub async fn samples(
        &mut self,
        series: Uuid,
        after: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<ListedSample>, StoreError> {
        // An imported sample may have any id, and every one follows the empty text.
        let after = after.map(|id| id.to_string()).unwrap_or_default();
        let parameters = [series.into(), after.as_str().into(), limit.into()];
        self.listed("id > $2 ORDER BY id LIMIT $3", &parameters)
            .await
    }

    /// One sample.
    pub async fn sample(
        &mut self,
        series: Uuid,
        sample: Uuid,
    ) -> Result<Option<ListedSample>, StoreError> {
        let parameters = [series.into(), sample.into()];
        Ok(self.listed("id = $2", &parameters).await?.pop())
    }

    async fn listed(
        &mut self,
        condition: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<Vec<ListedSample>, StoreError> {
        let sql = format!(
            "SELECT {OUTLINE}, EXISTS (
                SELECT 1 FROM campaigns
                WHERE campaigns.id = samples.id AND campaigns.series_id = $1 AND {IS_IN_SIGHT}
             ) AS has_campaign FROM samples WHERE {OF_SERIES} AND {condition}"
        );
        let rows: Vec<Joined<OutlineRow, CampaignRow>> = self.all(&sql, parameters).await?;
        let listed = rows.into_iter().map(|Joined(row, more)| {
            Ok(ListedSample {
                outline: row.try_into()?,
                has_campaign: more.has_campaign,
            })
        });
        listed.collect()
    }

    /// One sample's readings, as JSON.
    pub async fn sample_table(
        &mut self,
        series: Uuid,
        sample: Uuid,
    ) -> Result<Option<String>, StoreError> {
        let sql = "SELECT record FROM sample_tables WHERE series_id = $1 AND sample_id = $2";
        let row: Option<TableRow> = self.optional(sql, &[series.into(), sample.into()]).await?;
        Ok(row.map(|row| row.record))
    }

    /// Every sample with its readings, in order.
    pub async fn history(&mut self, series: Uuid) -> Result<Vec<StoredSample>, StoreError> {
        let sql = format!(
            "SELECT {OUTLINE}, record FROM samples
             JOIN sample_tables ON sample_tables.series_id = samples.series_id AND sample_id = id
             WHERE {OF_SERIES} ORDER BY id"
        );
        let rows: Vec<Joined<OutlineRow, TableRow>> = self.all(&sql, &[series.into()]).await?;
        let stored = rows.into_iter().map(|Joined(row, more)| {
            Ok(StoredSample {
                outline: row.try_into()?,
                table: more.record,
            })
        });
        stored.collect()
    }

    /// How much a series holds. Each campaign under way has its place kept.
    pub async fn series_size(&mut self, series: Uuid) -> Result<Size, StoreError> {
        let sql = format!(
            "SELECT COUNT(*) + (SELECT COUNT(*) FROM campaigns
                                WHERE campaigns.series_id = $1 AND {IS_IN_SIGHT} AND {IS_UNDER_WAY}),
                    CAST(COALESCE(SUM(readings), 0) AS BIGINT),
                    CAST(COALESCE(SUM(bytes), 0) AS BIGINT)
             FROM samples WHERE {OF_SERIES}"
        );
        let row: Option<(i64, i64, i64)> = self.optional(&sql, &[series.into()]).await?;
        let [samples, readings, bytes] = <[i64; 3]>::from(row.unwrap_or_default()).map(count);
        Ok(Size {
            samples,
            readings,
            bytes: bytes + self.series_domain_bytes(series).await?,
        })
    }

    /// How large a series' domain and labels are, as JSON.
    pub async fn series_domain_bytes(&mut self, series: Uuid) -> Result<usize, StoreError> {
        let sql = "SELECT CAST(octet_length(spec) + COALESCE(octet_length(labels), 0) AS BIGINT)
            FROM series_domains WHERE series_id = $1";
        let row: Option<(i64,)> = self.optional(sql, &[series.into()]).await?;
        Ok(row.map_or(0, |(bytes,)| count(bytes)))
    }
}

fn count(stored: i64) -> usize {
    usize::try_from(stored).unwrap_or_default()
}

impl TryFrom<OutlineRow> for SampleOutline {
    type Error = StoreError;

    fn try_from(row: OutlineRow) -> Result<Self, StoreError> {
        Ok(Self {
            id: row.id.parse().map_err(undecodable)?,
            name: serde_json::from_str(&row.name)?,
            created_at: Timestamp::from_millisecond(row.created_at).map_err(undecodable)?,
            readings: count(row.readings),
            excluded: row.is_excluded != 0,
            figures: serde_json::from_str(&row.figures)?,
        })
    }
}
