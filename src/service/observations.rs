//! Tells, corrections and retractions. Each is on disk when it returns, and waits for no fit.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::{Error, Freshness, RequestKey, Service};
use strandline_core::campaign::{Campaign, Correction, Fitted, Intent, Refusal, Statements, Told};

/// How long a listing waits for the fit that flags its suspect readings.
const PATIENCE: Duration = Duration::from_secs(10);

impl Service {
    /// Stores all of `statements`, or none.
    pub async fn tell(
        &self,
        id: Uuid,
        statements: Statements,
        intent: Intent,
        key: Option<&RequestKey>,
    ) -> Result<Told, Error> {
        self.apply(&self.cache.slot(id), key, move |next, now| {
            next.tell(statements, intent, now)
        })
        .await
    }

    /// Corrects an observation, and gives the campaign as it is afterwards.
    pub async fn correct(
        &self,
        id: Uuid,
        observation: Uuid,
        correction: Correction,
    ) -> Result<Arc<Campaign>, Error> {
        let slot = self.cache.slot(id);
        let step = move |next: &mut Campaign, now| next.correct(observation, correction, now);
        self.apply(&slot, None, step).await?;
        self.cached(&slot).await
    }

    /// Retracts an observation.
    pub async fn retract(&self, id: Uuid, observation: Uuid) -> Result<(), Error> {
        self.apply(&self.cache.slot(id), None, move |next, now| {
            next.retract(observation, now)
        })
        .await
    }

    /// Runs `job` on a campaign, with a fit to check its readings by if one can be had. A bad
    /// reading may be the very reason why the fit fails, so readings must be listed without one too.
    pub async fn with_checks<T: Send + 'static>(
        &self,
        id: Uuid,
        freshness: Freshness,
        job: impl FnOnce(&Campaign, Option<&Fitted>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Error> {
        let head = self.head(id).await?;
        let campaign = self.campaign_at(&self.cache.slot(id), &head).await?;
        match tokio::time::timeout(PATIENCE, self.fitted(id, head, freshness)).await {
            Ok(Ok(fitted)) => {
                self.view(fitted, move |fitted| job(&campaign, Some(fitted)))
                    .await
            }
            Ok(Err(Error::FitFailed(_) | Error::Store(_))) | Err(_) => {
                self.offload(move || job(&campaign, None)).await
            }
            Ok(Err(error)) => Err(error),
        }
    }
}
