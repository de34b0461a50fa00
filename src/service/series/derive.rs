//! Computes something from a series once for each revision, however many ask for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;
use uuid::Uuid;

use crate::service::cpu::Queue;
use crate::service::error::decode;
use crate::service::fits::PATIENCE;
use crate::service::{Error, Service};
use crate::store::{Derivation, Topic};

/// The work of computing something. One may wait for another, and unboxed they would fill a stack.
pub(super) type Making = BoxFuture<'static, Result<Derivation, Error>>;

/// Work that goes one at a time in this process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    Lesson(Uuid),
    Reviews(Uuid),
    Plans(Uuid),
    /// A replay takes every core for seconds, so those of all series share one line.
    Savings,
}

/// The queues that somebody is in.
#[derive(Default)]
pub(in crate::service) struct Turns(Mutex<HashMap<Line, Weak<Queue>>>);

impl Turns {
    /// Waits for a turn, which lasts until the pair is dropped.
    async fn take(
        &self,
        id: Uuid,
        topic: Topic,
    ) -> Result<(OwnedSemaphorePermit, Arc<Queue>), Error> {
        let queue = self.queue(match topic {
            Topic::Lesson => Line::Lesson(id),
            Topic::Reviews => Line::Reviews(id),
            Topic::Plan(_) => Line::Plans(id),
            Topic::Savings => Line::Savings,
        });
        Ok((queue.turn().await?, queue))
    }

    fn queue(&self, line: Line) -> Arc<Queue> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let held = queues.get(&line).and_then(Weak::upgrade);
        let queue = held.unwrap_or_else(|| Arc::new(Queue::new(1)));
        queues.insert(line, Arc::downgrade(&queue));
        queue
    }
}

impl Service {
    /// What is stored on `topic` for `revision` of a series or a later one, with the revision that it
    /// is for. If there is nothing, `make` makes it, and is not wasted if this request gives up.
    pub(super) async fn derived<T: DeserializeOwned + Send + 'static>(
        &self,
        id: Uuid,
        topic: Topic,
        revision: i64,
        make: Making,
    ) -> Result<(i64, T), Error> {
        let wait = Box::pin(self.stored_or_made(id, topic, revision, make));
        let Derivation { revision, record } = match timeout(PATIENCE, wait).await {
            Ok(Err(panic @ Error::Panicked(_))) => Err(Error::FitFailed(panic.to_string())),
            Ok(outcome) => outcome,
            Err(_) => Err(Error::FitLate),
        }?;
        Ok((revision, self.offload(move || decode(&record)).await?))
    }

    async fn stored_or_made(
        &self,
        id: Uuid,
        topic: Topic,
        revision: i64,
        make: Making,
    ) -> Result<Derivation, Error> {
        if let Some(stored) = self.stored(id, topic, revision).await? {
            return Ok(stored);
        }
        let turn = self.deriving.take(id, topic).await?;
        if let Some(stored) = self.stored(id, topic, revision).await? {
            return Ok(stored);
        }
        let store = self.store.clone();
        let task = tokio::spawn(async move {
            let (_turn, made) = (turn, make.await?);
            store.keep_derivation(id, topic, &made).await?;
            Ok(made)
        });
        task.await
            .map_err(|error| Error::Panicked(error.to_string()))?
    }

    async fn stored(
        &self,
        id: Uuid,
        topic: Topic,
        revision: i64,
    ) -> Result<Option<Derivation>, Error> {
        let mut session = self.store.read().await?;
        Ok(session.derivation(id, topic, revision).await?)
    }
}
