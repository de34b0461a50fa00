//! Creates campaigns, and changes their settings and priors.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::RawValue;
use uuid::Uuid;

use super::error::decode;
use super::idempotency::LARGEST_REPLY;
use super::load::decode_priors;
use super::series::enrol;
use super::{Detail, Error, Freshness, Overview, RequestKey, Service};
use crate::store::Owner;
use strandline_core::campaign::{
    Campaign, Definition, Draft, Fitted, Imported, Labels, Parts, Patch, Prior, PriorOutline,
    PriorSource, PriorTable, Records, Refusal,
};

/// A prior's name, and where its values come from.
pub type NewPrior = (Option<String>, PriorSource);

/// A campaign to create.
#[derive(Debug)]
pub struct NewCampaign {
    draft: Draft,
    priors: Vec<NewPrior>,
    labels: Option<Labels>,
}

impl NewCampaign {
    /// A draft, with the priors and the candidates' labels that came in files beside it.
    pub fn new(
        mut draft: Draft,
        files: Vec<NewPrior>,
        labels: Option<Labels>,
    ) -> Result<Self, Refusal> {
        let mut priors = Vec::new();
        for (index, spec) in std::mem::take(&mut draft.priors).into_iter().enumerate() {
            let source = spec.into_source();
            priors.push(source.map_err(|refusal| refusal.within(&format!("/priors/{index}")))?);
        }
        priors.extend(files);
        Ok(Self {
            draft,
            priors,
            labels,
        })
    }
}

/// Gives a draft a seed, unless it has one.
pub(super) fn draw_seed(draft: &mut Draft) {
    if !draft.has_seed {
        draft.settings.seed = rand::random::<u32>().into();
    }
}

impl Service {
    /// Creates a campaign.
    pub async fn create(
        &self,
        new: NewCampaign,
        key: Option<&RequestKey>,
    ) -> Result<Detail, Error> {
        let NewCampaign {
            mut draft,
            priors,
            labels,
        } = new;
        draw_seed(&mut draft);
        let mut resolved = Vec::new();
        for (index, prior) in priors.into_iter().enumerate() {
            resolved.push(
                self.resolve(prior, &format!("/priors/{index}/campaign"))
                    .await?,
            );
        }
        // A frozen surface has lost the steps and constraints of the domain that it came from.
        let source = resolved.first().and_then(|prior| prior.campaign);
        if let Some(source) =
            source.filter(|_| draft.domain.is_none() && draft.domain_from.is_none())
        {
            let _share = self.share_for_domain(source).await?;
            let spec = self.found(source, self.store.read().await?.domain(source).await?)?;
            draft.domain = Some(self.offload(move || decode(&spec)).await?);
        }
        let define = move || Definition::create(draft, &resolved, labels.as_ref());
        let (definition, parts) = self.offload(define).await?;
        let campaign = Campaign::new(Uuid::now_v7(), definition.into(), 1, Records::default());
        self.insert(
            Imported {
                campaign,
                parts,
                progress: Vec::new(),
            },
            None,
            key,
        )
        .await
    }

    /// Stores a new campaign, as one of a `series` if it is.
    pub(super) async fn insert(
        &self,
        whole: Imported,
        series: Option<Uuid>,
        key: Option<&RequestKey>,
    ) -> Result<Detail, Error> {
        let id = whole.campaign.id();
        let domain = whole.parts.domain.clone();
        let domain = self
            .raw(domain.expect("a whole campaign has a domain"))
            .await?;
        let overview = match self.store_whole(&whole, &domain, series, key).await {
            Ok(overview) => overview,
            Err(error) => {
                self.purge(id).await;
                return Err(error);
            }
        };
        let slot = self.cache.slot(id);
        slot.keep_campaign(whole.campaign);
        self.cache.reweigh(&slot);
        self.work.notify_one();
        let domain = Some(domain);
        Ok(Detail { overview, domain })
    }

    async fn store_whole(
        &self,
        whole: &Imported,
        domain: &RawValue,
        series: Option<Uuid>,
        key: Option<&RequestKey>,
    ) -> Result<Overview, Error> {
        let (id, now) = (whole.campaign.id(), Timestamp::now());
        let mut session = self.store.stage(whole, now).await?;
        if let Some(series) = series {
            enrol(&mut session, id, series).await?;
        }
        let overview = self.found(id, session.overview(id, now).await?)?;
        if let Some(key) = key {
            let reply = Detail {
                overview: overview.clone(),
                domain: (domain.get().len() <= LARGEST_REPLY).then(|| domain.to_owned()),
            };
            session
                .insert_reply(key, Owner::Campaign(id), &reply, now)
                .await?;
        }
        session.commit().await?;
        Ok(overview)
    }

    /// Changes a campaign's settings or its domain.
    pub async fn patch(&self, id: Uuid, patch: Patch) -> Result<Detail, Error> {
        let needs_priors = patch.has_domain();
        let edit = move |old: &Definition, priors: &[Prior]| old.patched(&patch, priors);
        self.redefine(id, needs_priors, edit, None, |_| ()).await?;
        self.detail(id).await
    }

    /// Adds a prior to a campaign.
    pub async fn add_prior(
        &self,
        id: Uuid,
        prior: NewPrior,
        key: Option<&RequestKey>,
    ) -> Result<PriorOutline, Error> {
        let added = [self.resolve(prior, "/campaign").await?];
        let edit = move |old: &Definition, _: &[Prior]| old.with_priors(&added);
        let newest = |new: &Definition| {
            new.outline()
                .priors
                .last()
                .cloned()
                .expect("a prior has just been added")
        };
        self.redefine(id, false, edit, key, newest).await
    }

    /// Takes a prior away from a campaign.
    pub async fn remove_prior(&self, id: Uuid, prior: Uuid) -> Result<(), Error> {
        let edit = move |old: &Definition, _: &[Prior]| old.without_prior(prior);
        self.redefine(id, false, edit, None, |_| ()).await
    }

    /// Makes the new definition with no lock held, and again if another change got in first.
    async fn redefine<T: Serialize + Sync>(
        &self,
        id: Uuid,
        needs_priors: bool,
        edit: impl Fn(&Definition, &[Prior]) -> Result<(Definition, Parts), Refusal>
        + Send
        + Sync
        + 'static,
        key: Option<&RequestKey>,
        reply: impl Fn(&Definition) -> T,
    ) -> Result<T, Error> {
        let (slot, edit) = (self.cache.slot(id), Arc::new(edit));
        loop {
            let old = self.campaign(id).await?;
            let (mut priors, mut share) = (Vec::new(), None);
            if needs_priors {
                share = Some(self.share_for_campaign(id).await?);
                priors = self
                    .found(id, self.store.snapshot().await?.definition(id).await?)?
                    .priors;
            }
            let (edit, seen) = (Arc::clone(&edit), old.version());
            let job = move || {
                let _share = share;
                let (definition, parts) = edit(old.definition(), &decode_priors(&priors)?)?;
                let mut next = old.successor();
                next.redefine(definition.into())?;
                Ok::<_, Error>((next, parts))
            };
            let (next, parts) = self.offload(job).await?;
            let mut change = self.begin(&slot).await?;
            if change.next.version().settings_revision == seen.settings_revision {
                let reply = reply(next.definition());
                if change.next.version() == seen {
                    change.next = next;
                } else {
                    // Starting over for each tell that comes between could go on for ever.
                    change.next.redefine(Arc::clone(next.definition()))?;
                }
                change.save_definition(&parts).await?;
                change.commit(key, &reply).await?;
                return Ok(reply);
            }
        }
    }

    /// Gives a prior its id, and freezes the surface of the campaign that it may name at `pointer`.
    async fn resolve(&self, (name, source): NewPrior, pointer: &str) -> Result<Prior, Error> {
        let (campaign, table) = match source {
            PriorSource::Table(table) => (None, *table),
            PriorSource::Campaign(id, outcome) => {
                let surface = self.surface(id, outcome).await;
                (Some(id), surface.map_err(|error| error.of_field(pointer))?)
            }
        };
        Ok(Prior {
            id: Uuid::new_v4(),
            name,
            campaign,
            table,
        })
    }

    async fn surface(&self, id: Uuid, outcome: Option<String>) -> Result<PriorTable, Error> {
        let fitted = self
            .fitted(id, self.head(id).await?, Freshness::Current)
            .await?;
        let freeze = move |fitted: &Fitted| fitted.surface()?.of_outcome(outcome.as_deref());
        self.view(fitted, freeze).await
    }
}
