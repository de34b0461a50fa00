//! The one way to change a campaign: lock its row, make the next value, store the difference.

use jiff::Timestamp;
use serde::Serialize;

use super::cache::Slot;
use super::{Error, RequestKey, Service};
use crate::store::{Owner, Session};
use strandline_core::campaign::{Campaign, Parts, Refusal};

/// A change in progress. Nobody else can change the campaign, and dropping it changes nothing.
pub(super) struct Change<'a> {
    /// The campaign to change.
    pub next: Campaign,
    /// The time of the change.
    pub now: Timestamp,
    /// Whether the change hands out the advice to stop.
    pub advises_stop: bool,
    service: &'a Service,
    slot: &'a Slot,
    session: Session,
    fitted_revision: i64,
    is_in_series: bool,
    _turn: tokio::sync::OwnedSemaphorePermit,
}

impl Service {
    /// Locks a campaign, and brings this process's copy of it up to date.
    pub(super) async fn begin<'a>(&'a self, slot: &'a Slot) -> Result<Change<'a>, Error> {
        let turn = slot.writing.turn().await?;
        let mut cached = self.cached(slot).await?;
        loop {
            let (id, seen, mut next) = (slot.id, cached.version(), cached.successor());
            let mut session = self.store.write().await?;
            let head = self.found(id, session.lock(id).await?)?;
            let version = head.version();
            if version.settings_revision != seen.settings_revision
                || version.sequence < seen.sequence
            {
                // Rebuilding a definition is too slow to do under the lock.
                drop(session);
                cached = self.reload(slot).await?;
                continue;
            }
            if version != seen {
                let records = session.records_since(id, seen.sequence).await?;
                next = slot
                    .keep_campaign(cached.caught_up(version, records))
                    .successor();
            }
            let (now, fitted_revision) = (Timestamp::now(), head.fitted_revision);
            return Ok(Change {
                next,
                now,
                advises_stop: false,
                service: self,
                slot,
                session,
                fitted_revision,
                is_in_series: head.is_in_series,
                _turn: turn,
            });
        }
    }

    /// Applies `step` to a campaign, durably.
    pub(super) async fn apply<T: Serialize + Sync>(
        &self,
        slot: &Slot,
        key: Option<&RequestKey>,
        step: impl FnOnce(&mut Campaign, Timestamp) -> Result<T, Refusal>,
    ) -> Result<T, Error> {
        let mut change = self.begin(slot).await?;
        let reply = step(&mut change.next, change.now)?;
        change.commit(key, &reply).await?;
        Ok(reply)
    }
}

impl Change<'_> {
    /// Stores the definition that `next` now has.
    pub async fn save_definition(&mut self, parts: &Parts) -> Result<(), Error> {
        Ok(self
            .session
            .save_definition(self.slot.id, self.next.definition(), parts)
            .await?)
    }

    /// Stores the change, and with it the `reply` to a request that has a `key`.
    pub async fn commit(
        mut self,
        key: Option<&RequestKey>,
        reply: &(impl Serialize + Sync),
    ) -> Result<(), Error> {
        let has_changed = self.next.has_changed();
        if has_changed {
            self.session.save(&self.next).await?;
        }
        // The worker may never publish this end, since a burst of tells makes one fit.
        if self.is_in_series && (self.advises_stop || self.next.hard_stop().is_some()) {
            self.session.mark_ended(self.slot.id).await?;
        }
        if let Some(key) = key {
            self.session
                .insert_reply(key, Owner::Campaign(self.slot.id), reply, self.now)
                .await?;
        }
        self.session.commit().await?;
        // A worker passes over a locked row, so even a change that adds no data calls it back.
        let needs_fit = self.fitted_revision < self.next.version().revision;
        if has_changed {
            self.slot.keep_campaign(self.next);
            self.service.cache.reweigh(self.slot);
            self.slot.changed.send_replace(());
        }
        if needs_fit {
            self.service.work.notify_one();
        }
        Ok(())
    }
}
