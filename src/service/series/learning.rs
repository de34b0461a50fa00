//! What a series has learned, and what follows from that. The maths pool does the work.

use serde::Serialize;
use uuid::Uuid;

use super::derive::Making;
use super::load::{Encoded, Extent};
use crate::service::error::{decode, encode};
use crate::service::{Error, Service};
use crate::store::{Derivation, Session, Topic};
use strandline_core::campaign::series::{FixedPlan, Lesson, Reviews, Sample, Series};
use strandline_core::campaign::{Fault, Refusal};
use strandline_core::series::Savings;

/// Roughly the memory that learning takes for each reading of a history.
const READING_BYTES: usize = 100;

impl Service {
    /// The best `count` fixed sites, by all that a series' campaigns have been told.
    pub async fn plan(&self, id: Uuid, count: usize) -> Result<FixedPlan, Error> {
        let (service, revision) = (self.clone(), self.settled(id).await?);
        let make = Box::pin(async move {
            let (revision, encoded, lesson) = service
                .with_lesson(id, revision, Extent::Definition)
                .await?;
            let plan = move |series: Series, _| series.plan(&lesson, count);
            service.compute(revision, encoded, plan).await
        });
        Ok(self
            .derived(id, Topic::Plan(count), revision, make)
            .await?
            .1)
    }

    /// A replay of a series' history.
    pub async fn savings(&self, id: Uuid) -> Result<Savings, Error> {
        let revision = self.settled(id).await?;
        let make = self.compute_from_history(id, |series, history| series.savings(history));
        let (_, savings): (_, Option<_>) = self.derived(id, Topic::Savings, revision, make).await?;
        let detail = "too few samples are full enough to replay: each must stand in for the \
                      instrument, so add some that were measured at most of the sites";
        savings.ok_or_else(|| Refusal::new(Fault::Invalid, detail).into())
    }

    /// Learns and reviews a series as it is now, so that no request has to wait for that.
    pub async fn learn_ahead(&self, id: Uuid) -> Result<(), Error> {
        let revision = self.series_head(id).await?.revision;
        self.reviews(id, revision).await.map(drop)
    }

    /// The reviews of `revision` or a later one.
    pub(super) async fn reviews(&self, id: Uuid, revision: i64) -> Result<Reviews, Error> {
        let service = self.clone();
        let make = Box::pin(async move {
            let (revision, encoded, lesson) = service
                .with_lesson(id, revision, Extent::WithHistory)
                .await?;
            let review = move |series: Series, history| Ok(series.review(&lesson, history)?);
            service.compute(revision, encoded, review).await
        });
        Ok(self.derived(id, Topic::Reviews, revision, make).await?.1)
    }

    /// A series with what it had learned by `revision` or later, and the revision that that is of.
    pub(super) async fn with_lesson(
        &self,
        id: Uuid,
        mut revision: i64,
        extent: Extent,
    ) -> Result<(i64, Encoded, Lesson), Error> {
        loop {
            let learn = move |series: Series, history| series.learn(id, history);
            let make = self.compute_from_history(id, learn);
            let (learned, lesson) = self.derived(id, Topic::Lesson, revision, make).await?;
            let encoded = self.read_series(id, extent).await?;
            // A lesson from before a change of the domain or the scale may not suit the new one.
            revision = encoded.head().settings_revision;
            if learned >= revision {
                return Ok((learned, encoded, lesson));
            }
        }
    }

    fn compute_from_history<T: Serialize + 'static>(
        &self,
        id: Uuid,
        job: impl FnOnce(Series, Vec<Sample>) -> T + Send + 'static,
    ) -> Making {
        let service = self.clone();
        Box::pin(async move {
            let encoded = service.read_series(id, Extent::WithHistory).await?;
            let job = move |series, history| Ok(job(series, history));
            service.compute(encoded.head().revision, encoded, job).await
        })
    }

    async fn compute<T: Serialize>(
        &self,
        revision: i64,
        encoded: Encoded,
        job: impl FnOnce(Series, Vec<Sample>) -> Result<T, Error> + Send + 'static,
    ) -> Result<Derivation, Error> {
        let bytes = READING_BYTES * encoded.size().readings;
        let share = self.fitting.take(bytes).await?;
        let derive = move || {
            let (_share, (series, history)) = (share, encoded.decode()?);
            let record = encode(&job(series, history)?)?;
            Ok(Derivation { revision, record })
        };
        self.maths.run(derive).await?
    }
}

/// A series' last reviews, of whichever revision.
pub(super) async fn last_reviews(session: &mut Session, id: Uuid) -> Result<Reviews, Error> {
    let last = session.derivation(id, Topic::Reviews, 0).await?;
    last.map_or_else(|| Ok(Reviews::new()), |last| decode(&last.record))
}
