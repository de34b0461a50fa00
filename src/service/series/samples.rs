//! Adds samples to a history, lists them, and excludes or deletes them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::learning::last_reviews;
use super::load::{Extent, decode_sample, encode_samples, size_of_samples};
use super::{found, leave_to_sweep};
use crate::service::{Error, Freshness, RequestKey, Service};
use crate::store::{ListedSample, Owner, StoredSample};
use strandline_core::campaign::series::{
    NewSample, Reviews, Sample, SampleColumns, SampleFigures, SampleOutline, Size,
};
use strandline_core::campaign::{Fault, PriorSource, PriorTable, Refusal};

/// A sample with what its campaign, or else its series, makes of it.
#[derive(Debug)]
pub struct ReviewedSample {
    /// What is stored of it in brief.
    pub outline: SampleOutline,
    /// The campaign that measured it, while that is there.
    pub campaign: Option<Uuid>,
    /// Whether the series learns from it; none until that is known.
    pub used: Option<bool>,
    /// Its answer.
    pub figures: SampleFigures,
}

impl ReviewedSample {
    fn new(listed: ListedSample, reviews: &Reviews) -> Self {
        let (outline, review) = (&listed.outline, reviews.get(&listed.outline.id));
        let figures = outline.figures.or(review.map(|review| review.figures));
        Self {
            campaign: listed.has_campaign.then_some(outline.id),
            used: review.map(|review| review.used && !outline.excluded),
            figures: figures.unwrap_or_default(),
            outline: listed.outline,
        }
    }

    pub(super) fn all(listed: Vec<ListedSample>, reviews: &Reviews) -> Vec<Self> {
        let reviewed = listed.into_iter().map(|one| Self::new(one, reviews));
        reviewed.collect()
    }
}

/// The samples that a request has added to a series.
#[derive(Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = AddedSamples)]
pub struct Added {
    /// The series' revision that holds them.
    pub revision: i64,
    /// Their ids, in the order in which they were sent.
    pub samples: Vec<Uuid>,
}

impl Service {
    /// Adds all of `samples` to a series' history, or none.
    pub async fn add_samples(
        &self,
        id: Uuid,
        samples: Vec<NewSample>,
        key: Option<&RequestKey>,
    ) -> Result<Added, Error> {
        if samples.is_empty() {
            return Err(Refusal::invalid("/history", "send at least one sample").into());
        }
        let samples = self.resolve_samples(samples, Some(id)).await?;
        let held = self.store.read().await?.series_size(id).await?;
        let encoded = self.read_series(id, Extent::Definition).await?;
        let admit = move || {
            (held + Size::of(&samples)).check()?;
            encoded.decode()?.0.admit(&samples)?;
            encode_samples(samples)
        };
        let (samples, batch) = (self.offload(admit).await?, Uuid::new_v4());
        let added = self.store_batch(id, batch, &samples, key).await;
        if added.is_err() {
            leave_to_sweep(id, self.store.purge_batch(batch).await);
            // To a batch, the deletion of its series looks like a failure of the database.
            self.series_head(id).await?;
        }
        added
    }

    async fn store_batch(
        &self,
        id: Uuid,
        batch: Uuid,
        samples: &[StoredSample],
        key: Option<&RequestKey>,
    ) -> Result<Added, Error> {
        self.store.stage_samples(id, batch, samples).await?;
        let mut session = self.store.write().await?;
        let head = found(id, session.lock_series(id).await?)?;
        (session.series_size(id).await? + size_of_samples(samples)).check()?;
        session.show_batch(id, batch).await?;
        let added = Added {
            revision: head.revision + 1,
            samples: samples.iter().map(|sample| sample.outline.id).collect(),
        };
        if let Some(key) = key {
            let (owner, now) = (Owner::Series(id), Timestamp::now());
            session.insert_reply(key, owner, &added, now).await?;
        }
        session.commit().await?;
        Ok(added)
    }

    /// Gives the new samples of a `series` their ids, and copies the campaigns that they may name.
    pub(super) async fn resolve_samples(
        &self,
        samples: Vec<NewSample>,
        series: Option<Uuid>,
    ) -> Result<Vec<Sample>, Error> {
        let (mut resolved, now) = (Vec::new(), Timestamp::now());
        for (index, (name, source)) in samples.into_iter().enumerate() {
            let (name, table) = match source {
                PriorSource::Table(table) => (name, *table),
                PriorSource::Campaign(id, outcome) => {
                    let pointer = format!("/history/{index}/campaign");
                    let copied = self.copy_readings(id, series).await;
                    let (own_name, table) = copied.map_err(|error| error.of_field(&pointer))?;
                    (name.or(own_name), table.of_outcome(outcome.as_deref())?)
                }
            };
            resolved.push(Sample::uploaded(Uuid::now_v7(), name, table, now));
        }
        Ok(resolved)
    }

    /// A campaign's name and readings, for a `series` that it is not one of.
    async fn copy_readings(
        &self,
        id: Uuid,
        series: Option<Uuid>,
    ) -> Result<(Option<String>, PriorTable), Error> {
        let overview = self.overview(id).await?;
        if series.is_some() && overview.series == series {
            let detail = "this campaign is one of the series, and joins its history when it ends";
            return Err(Refusal::invalid("", detail).into());
        }
        let campaign = self.campaign(id).await?;
        let table = self.offload(move || campaign.measured_table()).await?;
        Ok((overview.settings.name, table))
    }

    /// Up to `limit` samples of a series, oldest first.
    pub async fn samples(
        &self,
        id: Uuid,
        after: Option<Uuid>,
        limit: usize,
        freshness: Freshness,
    ) -> Result<Vec<ReviewedSample>, Error> {
        let reviews = match freshness {
            Freshness::Current => self.reviews(id, self.settled(id).await?).await?,
            Freshness::Last => {
                self.collect_samples(id).await?;
                last_reviews(&mut self.store.read().await?, id).await?
            }
        };
        let listed = self.store.read().await?.samples(id, after, limit).await?;
        Ok(ReviewedSample::all(listed, &reviews))
    }

    /// One sample as it was last reviewed, and its readings.
    pub async fn sample(
        &self,
        id: Uuid,
        sample: Uuid,
    ) -> Result<(ReviewedSample, SampleColumns), Error> {
        self.collect_samples(id).await?;
        let mut session = self.store.snapshot().await?;
        let listed = session.sample(id, sample).await?;
        let table = session.sample_table(id, sample).await?;
        let reviews = last_reviews(&mut session, id).await?;
        let settings = found(id, session.series_overview(id).await?)?.settings;
        drop(session);
        let (listed, table) = listed.zip(table).ok_or_else(|| missing(sample))?;
        let outline = listed.outline.clone();
        let read = move || {
            decode_sample(StoredSample { outline, table }).map(|whole| whole.columns(&settings))
        };
        Ok((
            ReviewedSample::new(listed, &reviews),
            self.offload(read).await?,
        ))
    }

    /// Keeps a series from learning from a sample, or lets it again.
    pub async fn exclude_sample(
        &self,
        id: Uuid,
        sample: Uuid,
        is_excluded: bool,
    ) -> Result<ReviewedSample, Error> {
        self.collect_samples(id).await?;
        let mut session = self.store.write().await?;
        found(id, session.lock_series(id).await?)?;
        if session.set_excluded(id, sample, is_excluded).await? {
            session.revise_series(id).await?;
        }
        session.commit().await?;
        Ok(self.sample(id, sample).await?.0)
    }

    /// Deletes a sample for good, unless its campaign is there to bring it back.
    pub async fn delete_sample(&self, id: Uuid, sample: Uuid) -> Result<(), Error> {
        self.collect_samples(id).await?;
        let mut session = self.store.write().await?;
        found(id, session.lock_series(id).await?)?;
        let listed = session.sample(id, sample).await?;
        if listed.ok_or_else(|| missing(sample))?.has_campaign {
            let detail =
                "this sample follows its campaign: exclude it, or delete the campaign first";
            return Err(Refusal::new(Fault::Conflict, detail).into());
        }
        session.delete_sample(id, sample).await?;
        Ok(session.commit().await?)
    }
}

fn missing(sample: Uuid) -> Refusal {
    Refusal::new(Fault::Missing, format!("there is no sample {sample}"))
}
