//! Wakes the workers of other processes sooner than their next poll. Postgres only.
//!
//! A request sends the nudge when it starts to wait for a fit. A `NOTIFY` inside each tell would
//! make all their commits queue for one lock.

use sqlx::postgres::PgListener;

use super::{Pools, Store, StoreError};

const CHANNEL: &str = "strandline_fits";

/// A subscription to [`Store::nudge`].
pub struct Nudges(PgListener);

impl Store {
    /// Tells every listening worker that a request is waiting for a fit.
    pub async fn nudge(&self) -> Result<(), StoreError> {
        if let Pools::Postgres { .. } = self.0 {
            let sql = "SELECT pg_notify($1, '')";
            let mut session = self.scratch().await?;
            session.execute(sql, &[CHANNEL.into()]).await?;
            session.commit().await?;
        }
        Ok(())
    }

    /// Starts to listen, if this database can notify.
    pub async fn nudges(&self) -> Result<Option<Nudges>, StoreError> {
        let Pools::Postgres { unsynced, .. } = &self.0 else {
            return Ok(None);
        };
        let mut listener = PgListener::connect_with(unsynced).await?;
        listener.listen(CHANNEL).await?;
        Ok(Some(Nudges(listener)))
    }
}

impl Nudges {
    /// Waits for the next nudge, reconnecting first if need be.
    pub async fn next(&mut self) -> Result<(), StoreError> {
        self.0.recv().await?;
        Ok(())
    }
}
