//! Observations and suggestions.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::session::Parameter;
use super::{Session, StoreError};
use strandline_core::campaign::{Campaign, Records, SuggestionState};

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

    pub(super) async fn save_entries(&mut self, campaign: &Campaign) -> Result<(), StoreError> {
        const REPLACE: &str = "ON CONFLICT (campaign_id, ordinal)
            DO UPDATE SET sequence = excluded.sequence, record = excluded.record";
        let (id, sequence) = (campaign.id(), campaign.version().sequence);

        let mut rows = Vec::new();
        for (ordinal, observation) in campaign.changed_observations() {
            rows.push([
                id.into(),
                ordinal.into(),
                sequence.into(),
                Parameter::json(observation)?,
            ]);
        }
        let insert = "INSERT INTO observations (campaign_id, ordinal, sequence, record)";
        self.insert_rows(insert, &rows, REPLACE).await?;

        let mut rows = Vec::new();
        for (ordinal, suggestion) in campaign.changed_suggestions() {
            let open_until = (suggestion.state == SuggestionState::Open).then(|| {
                suggestion
                    .expires_at
                    .unwrap_or(Timestamp::MAX)
                    .as_millisecond()
            });
            let (open_until, record) =
                (Parameter::Integer(open_until), Parameter::json(suggestion)?);
            rows.push([
                id.into(),
                ordinal.into(),
                sequence.into(),
                open_until,
                record,
            ]);
        }
        let insert = "INSERT INTO suggestions (campaign_id, ordinal, sequence, open_until, record)";
        let replace = format!("{REPLACE}, open_until = excluded.open_until");
        self.insert_rows(insert, &rows, &replace).await
    }
}
