//! Settings, domains and priors.
//!
//! A domain or a prior can be tens of megabytes, so they cross this layer as JSON text: the caller
//! encodes and decodes them off the async threads and outside any transaction.

use uuid::Uuid;

use super::session::Parameter;
use super::staging::{CAMPAIGN, Whole};
use super::{Session, StoreError};
use strandline_core::campaign::{Definition, Outline, Parts, Settings};

/// What a [`Definition`] is rebuilt from.
#[derive(Debug)]
pub struct StoredDefinition {
    /// What the user chose.
    pub settings: Settings,
    /// The domain and priors in brief.
    pub outline: Outline,
    /// The domain's specification, as JSON.
    pub domain: String,
    /// The priors as JSON, in the outline's order.
    pub priors: Vec<String>,
}

impl Session {
    /// Writes a definition's settings and outline, and those large `parts` that have changed.
    pub async fn save_definition(
        &mut self,
        id: Uuid,
        definition: &Definition,
        parts: &Parts,
    ) -> Result<(), StoreError> {
        self.save_settings(id, definition).await?;
        self.save_domain(&CAMPAIGN, id, parts).await?;
        for (prior, record) in &parts.added_priors {
            self.insert_prior(id, *prior, record).await?;
        }
        if let Some(prior) = parts.removed_prior {
            let sql = "DELETE FROM priors WHERE campaign_id = $1 AND id = $2";
            self.execute(sql, &[id.into(), prior.into()]).await?;
        }
        self.forgive_fits(id).await
    }

    pub(super) async fn save_settings(
        &mut self,
        id: Uuid,
        definition: &Definition,
    ) -> Result<(), StoreError> {
        let sql = "INSERT INTO definitions (campaign_id, settings, outline) VALUES ($1, $2, $3)
            ON CONFLICT (campaign_id)
            DO UPDATE SET settings = excluded.settings, outline = excluded.outline";
        let settings = Parameter::json(definition.settings())?;
        let outline = Parameter::json(definition.outline())?;
        self.execute(sql, &[id.into(), settings, outline])
            .await
            .map(drop)
    }

    pub(super) async fn save_domain(
        &mut self,
        whole: &Whole,
        id: Uuid,
        parts: &Parts,
    ) -> Result<(), StoreError> {
        let Some(domain) = parts.domain.as_deref() else {
            return Ok(());
        };
        let Whole { domains, owner, .. } = whole;
        let sql = format!(
            "INSERT INTO {domains} ({owner}, spec, labels) VALUES ($1, $2, $3)
             ON CONFLICT ({owner}) DO UPDATE SET spec = excluded.spec"
        );
        let labels = Parameter::Text(parts.labels.as_deref().map(Into::into));
        self.execute(&sql, &[id.into(), domain.into(), labels])
            .await
            .map(drop)
    }

    pub(super) async fn insert_prior(
        &mut self,
        id: Uuid,
        prior: Uuid,
        record: &str,
    ) -> Result<(), StoreError> {
        let sql = "INSERT INTO priors (campaign_id, id, record) VALUES ($1, $2, $3)";
        self.execute(sql, &[id.into(), prior.into(), record.into()])
            .await
            .map(drop)
    }

    /// How large a campaign's domain is, as JSON.
    pub async fn domain_bytes(&mut self, id: Uuid) -> Result<usize, StoreError> {
        self.bytes_in(id, &[("domains", "spec")]).await
    }

    /// How large a campaign's domain, priors and records are, as JSON.
    pub async fn campaign_bytes(&mut self, id: Uuid) -> Result<usize, StoreError> {
        let columns = [
            ("domains", "spec"),
            ("priors", "record"),
            ("observations", "record"),
            ("suggestions", "record"),
        ];
        self.bytes_in(id, &columns).await
    }

    /// Neither database reads a large text to give its length.
    async fn bytes_in(&mut self, id: Uuid, columns: &[(&str, &str)]) -> Result<usize, StoreError> {
        let sum = |(table, column): &(&str, &str)| {
            format!(
                "(SELECT COALESCE(SUM(octet_length({column})), 0) FROM {table} WHERE campaign_id = $1)"
            )
        };
        let sql = format!(
            "SELECT {}",
            Vec::from_iter(columns.iter().map(sum)).join(" + ")
        );
        let (bytes,): (i64,) = self.optional(&sql, &[id.into()]).await?.unwrap_or_default();
        Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
    }

    /// All that defines a campaign. Call it in a snapshot, so that the parts agree.
    pub async fn definition(&mut self, id: Uuid) -> Result<Option<StoredDefinition>, StoreError> {
        let sql = "SELECT settings, outline, spec
            FROM definitions JOIN domains USING (campaign_id) WHERE campaign_id = $1";
        let row: Option<(String, String, String)> = self.optional(sql, &[id.into()]).await?;
        let Some((settings, outline, domain)) = row else {
            return Ok(None);
        };
        let outline: Outline = serde_json::from_str(&outline)?;
        let mut priors = Vec::new();
        for prior in &outline.priors {
            let sql = "SELECT record FROM priors WHERE campaign_id = $1 AND id = $2";
            let row: Option<(String,)> = self.optional(sql, &[id.into(), prior.id.into()]).await?;
            priors.push(row.ok_or(sqlx::Error::RowNotFound)?.0);
        }
        let settings = serde_json::from_str(&settings)?;
        Ok(Some(StoredDefinition {
            settings,
            outline,
            domain,
            priors,
        }))
    }

    /// A campaign's whole domain, as JSON.
    pub async fn domain(&mut self, id: Uuid) -> Result<Option<String>, StoreError> {
        let sql = "SELECT spec FROM domains WHERE campaign_id = $1";
        let row: Option<(String,)> = self.optional(sql, &[id.into()]).await?;
        Ok(row.map(|(spec,)| spec))
    }

    /// The labels that came with a campaign's candidates, as JSON.
    pub async fn labels(&mut self, id: Uuid) -> Result<Option<String>, StoreError> {
        let sql = "SELECT labels FROM domains WHERE campaign_id = $1";
        let row: Option<(Option<String>,)> = self.optional(sql, &[id.into()]).await?;
        Ok(row.and_then(|(labels,)| labels))
    }
}
