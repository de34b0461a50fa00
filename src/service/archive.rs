//! Export and import of whole campaigns.

use uuid::Uuid;

use super::error::decode;
use super::load::decode_priors;
use super::{Detail, Error, RequestKey, Service};
use crate::store::StoreError;
use strandline_core::campaign::Archive;

impl Service {
    /// A campaign as one JSON file.
    pub async fn export(&self, id: Uuid) -> Result<Vec<u8>, Error> {
        loop {
            let campaign = self.campaign(id).await?;
            let version = campaign.version();
            let share = self.share_for_campaign(id).await?;
            let mut session = self.store.snapshot().await?;
            let head = self.found(id, session.head(id).await?)?;
            if head.version().settings_revision != version.settings_revision {
                continue;
            }
            let stored = self.found(id, session.definition(id).await?)?;
            let labels = session.labels(id).await?;
            let mut progress = session.progress(id, 0, usize::MAX).await?;
            drop(session);
            progress.retain(|fit| fit.revision <= version.revision);
            let write = move || {
                let _share = share;
                let labels = labels.as_deref().map(decode).transpose()?;
                let (domain, priors) = (decode(&stored.domain)?, decode_priors(&stored.priors)?);
                let archive = Archive::new(&campaign, domain, labels, priors, progress);
                Ok::<_, Error>(serde_json::to_vec(&archive).map_err(StoreError::from)?)
            };
            return self.offload(write).await;
        }
    }

    /// Makes a new campaign from the file of an export.
    pub async fn import(
        &self,
        file: impl AsRef<[u8]> + Send + 'static,
        key: Option<&RequestKey>,
    ) -> Result<Detail, Error> {
        let imported = self
            .offload(move || Archive::import(file.as_ref(), Uuid::now_v7()))
            .await?;
        self.insert(imported, None, key).await
    }
}
