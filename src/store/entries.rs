//! Observations, suggestions and past fits: the records that a campaign has many of.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::session::Parameter;
use super::{Session, StoreError};
use strandline_core::campaign::{Campaign, Progress, Records, Suggestion, SuggestionState};

/// A batch ends at this many rows, or once it has passed this many bytes.
pub(super) const BATCH_ROWS: usize = 100;
const BATCH_BYTES: usize = 1 << 20;

/// Rows that one statement writes in a few milliseconds.
pub(super) struct Batch {
    table: &'static Table,
    rows: Vec<Row>,
    pub bytes: usize,
}

/// The records that a campaign's latest step changed, encoded a batch at a time.
pub(super) struct Batches<'a>(Vec<(&'static Table, Rows<'a>)>);

type Row = Vec<Parameter<'static>>;
type Rows<'a> = Box<dyn Iterator<Item = Result<Row, StoreError>> + Send + 'a>;

struct Table {
    insert: &'static str,
    on_conflict: &'static str,
}

const OBSERVATIONS: Table = Table {
    insert: "INSERT INTO observations (campaign_id, ordinal, sequence, record)",
    on_conflict: "ON CONFLICT (campaign_id, ordinal)
        DO UPDATE SET sequence = excluded.sequence, record = excluded.record",
};
const SUGGESTIONS: Table = Table {
    insert: "INSERT INTO suggestions (campaign_id, ordinal, sequence, open_until, record)",
    on_conflict: "ON CONFLICT (campaign_id, ordinal) DO UPDATE
        SET sequence = excluded.sequence, record = excluded.record, open_until = excluded.open_until",
};
const PROGRESS: Table = Table {
    insert: "INSERT INTO progress (campaign_id, revision, record)",
    on_conflict: "ON CONFLICT DO NOTHING",
};

impl<'a> Batches<'a> {
    /// Past `fits` go with them.
    pub fn of(campaign: &'a Campaign, fits: &'a [Progress]) -> Self {
        let (id, sequence) = (campaign.id(), campaign.version().sequence);
        let observations = campaign.changed_observations().map(move |(ordinal, one)| {
            let record = Parameter::json(one)?;
            Ok(vec![id.into(), ordinal.into(), sequence.into(), record])
        });
        let suggestions = campaign.changed_suggestions().map(move |(ordinal, one)| {
            let (until, record) = (open_until(one), Parameter::json(one)?);
            Ok(vec![
                id.into(),
                ordinal.into(),
                sequence.into(),
                until,
                record,
            ])
        });
        Self(vec![
            (
                &PROGRESS,
                Box::new(fits.iter().map(move |fit| progress_row(id, fit))),
            ),
            (&SUGGESTIONS, Box::new(suggestions)),
            (&OBSERVATIONS, Box::new(observations)),
        ])
    }

    pub fn next(&mut self) -> Result<Option<Batch>, StoreError> {
        while let Some((table, pending)) = self.0.last_mut() {
            let (mut rows, mut bytes) = (Vec::new(), 0);
            while rows.len() < BATCH_ROWS
                && bytes < BATCH_BYTES
                && let Some(row) = pending.next().transpose()?
            {
                bytes += row.iter().map(Parameter::bytes).sum::<usize>();
                rows.push(row);
            }
            if !rows.is_empty() {
                return Ok(Some(Batch { table, rows, bytes }));
            }
            self.0.pop();
        }
        Ok(None)
    }
}

fn open_until(suggestion: &Suggestion) -> Parameter<'static> {
    let end = suggestion.expires_at.unwrap_or(Timestamp::MAX);
    let is_open = suggestion.state == SuggestionState::Open;
    Parameter::Integer(is_open.then(|| end.as_millisecond()))
}

fn progress_row(id: Uuid, fit: &Progress) -> Result<Row, StoreError> {
    Ok(vec![id.into(), fit.revision.into(), Parameter::json(fit)?])
}

impl Session {
    /// The records that were written after `sequence`, oldest first.
    pub async fn records_since(&mut self, id: Uuid, sequence: i64) -> Result<Records, StoreError> {
        Ok(Records {
            observations: self.changed("observations", id, sequence).await?,
            suggestions: self.changed("suggestions", id, sequence).await?,
        })
    }

    async fn changed<Record: DeserializeOwned>(
        &mut self,
        table: &'static str,
        id: Uuid,
        sequence: i64,
    ) -> Result<Vec<Record>, StoreError> {
        let sql = format!(
            "SELECT record FROM {table} WHERE campaign_id = $1 AND sequence > $2 ORDER BY ordinal"
        );
        let rows: Vec<(String,)> = self.all(&sql, &[id.into(), sequence.into()]).await?;
        rows.iter()
            .map(|(record,)| Ok(serde_json::from_str(record)?))
            .collect()
    }

    /// Adds to a campaign's history of fits.
    pub(super) async fn insert_progress(
        &mut self,
        id: Uuid,
        fit: &Progress,
    ) -> Result<(), StoreError> {
        self.insert_rows(&PROGRESS, vec![progress_row(id, fit)?])
            .await
    }

    pub(super) async fn insert_batch(&mut self, batch: Batch) -> Result<(), StoreError> {
        self.insert_rows(batch.table, batch.rows).await
    }

    async fn insert_rows(&mut self, table: &Table, rows: Vec<Row>) -> Result<(), StoreError> {
        let mut places = (1..).map(|place| format!("${place}"));
        let tuple = |row: &Row| Vec::from_iter(places.by_ref().take(row.len())).join(", ");
        let values = Vec::from_iter(rows.iter().map(tuple)).join("), (");
        let sql = format!("{} VALUES ({values}) {}", table.insert, table.on_conflict);
        let parameters = Vec::from_iter(rows.into_iter().flatten());
        self.execute(&sql, &parameters).await.map(drop)
    }
}
