//! Brings a cached campaign up to date, reading only what has changed.

use std::sync::Arc;

use uuid::Uuid;

use super::cache::Slot;
use super::error::decode;
use super::{Error, Head, Service, Share};
use crate::store::StoredDefinition;
use strandline_core::campaign::{Campaign, Definition, Prior};

impl Service {
    /// A campaign's counters, straight from the database.
    pub async fn head(&self, id: Uuid) -> Result<Head, Error> {
        let head = self.store.read().await?.head(id).await?;
        self.found(id, head)
    }

    /// A campaign, with every change that was acknowledged before this call.
    pub async fn campaign(&self, id: Uuid) -> Result<Arc<Campaign>, Error> {
        let head = self.head(id).await?;
        self.campaign_at(&self.cache.slot(id), &head).await
    }

    /// A campaign as of `head`, or later.
    pub(super) async fn campaign_at(
        &self,
        slot: &Slot,
        head: &Head,
    ) -> Result<Arc<Campaign>, Error> {
        match slot.campaign() {
            Some(cached) if cached.version().sequence == head.version().sequence => Ok(cached),
            _ => self.reload(slot).await,
        }
    }

    /// The cached campaign, which may be behind the database.
    pub(super) async fn cached(&self, slot: &Slot) -> Result<Arc<Campaign>, Error> {
        match slot.campaign() {
            Some(cached) => Ok(cached),
            None => self.reload(slot).await,
        }
    }

    pub(super) async fn reload(&self, slot: &Slot) -> Result<Arc<Campaign>, Error> {
        let _loading = slot.loading.lock().await;
        let (id, mut cached) = (slot.id, slot.campaign());
        let _share = match cached {
            Some(_) => None,
            None => Some(self.share_for_campaign(id).await?),
        };
        let mut session = self.store.snapshot().await?;
        let version = self.found(id, session.head(id).await?)?.version();
        if cached
            .take_if(|cached| cached.version().sequence > version.sequence)
            .is_some()
        {
            slot.clear();
        }
        let campaign = match cached {
            Some(cached) if cached.version() == version => return Ok(cached),
            Some(cached) if cached.version().settings_revision == version.settings_revision => {
                cached.caught_up(
                    version,
                    session.records_since(id, cached.version().sequence).await?,
                )
            }
            _ => {
                let stored = self.found(id, session.definition(id).await?)?;
                let records = session.records_since(id, 0).await?;
                drop(session);
                let restore = move || {
                    Ok::<_, Error>(Campaign::restore(
                        id,
                        rebuild(stored)?.into(),
                        version,
                        records,
                    ))
                };
                self.offload(restore).await?
            }
        };
        let campaign = slot.keep_campaign(campaign);
        self.cache.reweigh(slot);
        Ok(campaign)
    }

    /// Waits until there is memory to read a campaign's domain.
    pub(super) async fn share_for_domain(&self, id: Uuid) -> Result<Share, Error> {
        let bytes = self.store.read().await?.domain_bytes(id).await?;
        self.reading.take(bytes).await
    }

    /// Waits until there is memory to read a whole campaign.
    pub(super) async fn share_for_campaign(&self, id: Uuid) -> Result<Share, Error> {
        let bytes = self.store.read().await?.campaign_bytes(id).await?;
        self.reading.take(bytes).await
    }

    /// What a query found of a campaign. If it found nothing, another process may have deleted it.
    pub(super) fn found<T>(&self, id: Uuid, row: Option<T>) -> Result<T, Error> {
        row.ok_or_else(|| {
            self.cache.forget(id);
            Error::NoCampaign(id)
        })
    }
}

fn rebuild(stored: StoredDefinition) -> Result<Definition, Error> {
    let (spec, priors) = (decode(&stored.domain)?, decode_priors(&stored.priors)?);
    Ok(Definition::new(
        stored.settings,
        &spec,
        stored.outline.domain_from,
        &priors,
    )?)
}

pub(super) fn decode_priors(records: &[String]) -> Result<Vec<Prior>, Error> {
    records.iter().map(|record| decode(record)).collect()
}
