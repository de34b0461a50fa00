//! Makes a request with an idempotency key take effect once.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::error::decode;
use super::{Error, RequestKey, Service};
use crate::store::StoreError;

/// The most bytes that are kept only so that a reply can be sent again.
pub(super) const LARGEST_REPLY: usize = 64 * 1024;

impl Service {
    /// Runs `attempt`, unless a reply is stored under `key`. The attempt must store its reply in
    /// the transaction that holds its effect: of two in flight, the second then fails there.
    pub async fn once<T: DeserializeOwned>(
        &self,
        key: Option<&RequestKey>,
        attempt: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let Some(key) = key else {
            return attempt.await;
        };
        if let Some(reply) = self.replay(key).await? {
            return Ok(reply);
        }
        let error = match attempt.await {
            Ok(reply) => return Ok(reply),
            Err(error) => error,
        };
        if let Error::Store(StoreError::KeyTaken) = error {
            // The first request's commit may still be on its way, and a later one waits for it.
            self.store.write().await?.commit().await?;
        }
        self.replay(key).await?.ok_or(error)
    }

    /// As [`Service::once`], for an attempt that changes nothing. It can do no harm to make that
    /// again, so a large reply is not kept.
    pub async fn once_without_effect<T: Serialize + DeserializeOwned + Sync>(
        &self,
        key: Option<&RequestKey>,
        campaign: Option<Uuid>,
        attempt: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let remembered = async {
            let reply = attempt.await?;
            if let Some(key) = key
                && let record = serde_json::to_string(&reply).map_err(StoreError::from)?
                && record.len() <= LARGEST_REPLY
            {
                let mut session = self.store.write().await?;
                if let Some(id) = campaign {
                    self.found(id, session.lock(id).await?)?;
                }
                session
                    .insert_passing_reply(key, campaign, &record, Timestamp::now())
                    .await?;
                session.commit().await?;
            }
            Ok(reply)
        };
        self.once(key, remembered).await
    }

    async fn replay<T: DeserializeOwned>(&self, key: &RequestKey) -> Result<Option<T>, Error> {
        match self.store.read().await?.reply(key).await? {
            Some(reply) if reply.answers(key) => decode(&reply.record).map(Some),
            Some(_) => Err(Error::KeyReused),
            None => Ok(None),
        }
    }
}
