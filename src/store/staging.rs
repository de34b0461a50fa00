//! Makes and removes whole campaigns in many short transactions, so that no other write waits long.
//!
//! Meanwhile the campaign has revision 0, which keeps it out of sight. One write brings it into
//! sight or takes it out, and what a crash leaves out of sight is swept away later.

use jiff::{SignedDuration, Timestamp};
use uuid::Uuid;

use super::entries::{BATCH_ROWS, Batches};
use super::series::OWES_READINGS;
use super::{Session, Store, StoreError};
use strandline_core::campaign::Imported;

pub(super) const IS_IN_SIGHT: &str = "revision > 0";

/// No campaign takes this long to stage.
const ABANDONED: SignedDuration = SignedDuration::from_hours(6);

/// Each may hold a megabyte.
pub(super) const SAMPLES_AT_ONCE: usize = 8;

/// The tables of something that is made and removed out of sight.
pub(super) struct Whole {
    table: &'static str,
    pub domains: &'static str,
    /// The column by which other tables name it.
    pub owner: &'static str,
    /// The tables that may hold much of it, each with its key and the rows to delete at once.
    bulky: &'static [(&'static str, &'static str, usize)],
}

pub(super) const CAMPAIGN: Whole = Whole {
    table: "campaigns",
    domains: "domains",
    owner: "campaign_id",
    bulky: &[
        ("replies", "key", BATCH_ROWS),
        ("observations", "ordinal", BATCH_ROWS),
        ("suggestions", "ordinal", BATCH_ROWS),
        ("progress", "revision", BATCH_ROWS),
        ("priors", "id", 1),
    ],
};

pub(super) const SERIES: Whole = Whole {
    table: "series",
    domains: "series_domains",
    owner: "series_id",
    bulky: &[
        ("replies", "key", BATCH_ROWS),
        ("samples", "id", SAMPLES_AT_ONCE),
        ("derivations", "topic", 1),
    ],
};

/// Writes that share a transaction until they are worth a commit.
pub(super) struct Relay<'a> {
    store: &'a Store,
    pub session: Session,
    bytes: usize,
}

impl<'a> Relay<'a> {
    const BYTES: usize = 256 * 1024;

    pub async fn start(store: &'a Store) -> Result<Self, StoreError> {
        let (session, bytes) = (store.write().await?, 0);
        Ok(Self {
            store,
            session,
            bytes,
        })
    }

    /// Counts a write, and lets other writers in if it is their turn. Each commit waits for the
    /// disk: Postgres could otherwise lose one in a crash, and take the next after its restart.
    pub async fn after(mut self, bytes: usize) -> Result<Self, StoreError> {
        self.bytes += bytes;
        if self.bytes >= Self::BYTES {
            self.session.commit().await?;
            (self.session, self.bytes) = (self.store.write().await?, 0);
        }
        Ok(self)
    }
}

impl Store {
    /// Stores a new campaign, and gives the transaction whose commit brings it into sight.
    pub async fn stage(&self, whole: &Imported, now: Timestamp) -> Result<Session, StoreError> {
        let (campaign, parts, id) = (&whole.campaign, &whole.parts, whole.campaign.id());
        let mut relay = Relay::start(self).await?;
        let sql = "INSERT INTO campaigns
            (id, created_at, sequence, revision, settings_revision, observation_count)
            VALUES ($1, $2, 0, 0, 0, 0)";
        relay.session.execute(sql, &[id.into(), now.into()]).await?;
        relay.session.save_domain(&CAMPAIGN, id, parts).await?;
        relay = relay.after(parts.domain_bytes()).await?;
        for (prior, record) in &parts.added_priors {
            relay.session.insert_prior(id, *prior, record).await?;
            relay = relay.after(record.len()).await?;
        }
        let mut batches = Batches::of(campaign, &whole.progress);
        while let Some(batch) = batches.next()? {
            let bytes = batch.bytes;
            relay.session.insert_batch(batch).await?;
            relay = relay.after(bytes).await?;
        }
        let mut session = relay.session;
        session.save_settings(id, campaign.definition()).await?;
        session.save_counters(campaign).await?;
        Ok(session)
    }

    /// Takes a campaign out of sight for good, and says whether it did. One whose series lacks
    /// some of its readings stays.
    pub async fn withdraw(&self, id: Uuid) -> Result<bool, StoreError> {
        let sql = format!(
            "UPDATE campaigns SET revision = 0, created_at = 0, lease_epoch = lease_epoch + 1
             WHERE id = $1 AND {IS_IN_SIGHT} AND NOT {OWES_READINGS}"
        );
        let mut session = self.write().await?;
        let count = session.execute(&sql, &[id.into()]).await?;
        session.commit().await?;
        Ok(count > 0)
    }

    /// Deletes all that is stored of a campaign, if it is out of sight.
    pub async fn purge(&self, id: Uuid) -> Result<(), StoreError> {
        self.purge_whole(&CAMPAIGN, id).await
    }

    pub(super) async fn purge_whole(&self, whole: &Whole, id: Uuid) -> Result<(), StoreError> {
        let hidden = format!("FROM {} WHERE id = $1 AND NOT {IS_IN_SIGHT}", whole.table);
        let owner = whole.owner;
        for &(table, key, most) in whole.bulky {
            let sql = format!(
                "DELETE FROM {table} WHERE {owner} = $1 AND EXISTS (SELECT 1 {hidden})
                 AND {key} IN (SELECT {key} FROM {table} WHERE {owner} = $1 LIMIT {most})"
            );
            while self.delete_rows(&sql, id).await? == most as u64 {}
        }
        self.delete_rows(&format!("DELETE {hidden}"), id).await?;
        Ok(())
    }

    /// Purges all whose making or removal was cut short.
    pub async fn sweep(&self, now: Timestamp) -> Result<(), StoreError> {
        let begun_by = now - ABANDONED;
        for whole in [&CAMPAIGN, &SERIES] {
            let sql = format!(
                "SELECT id FROM {} WHERE NOT {IS_IN_SIGHT} AND created_at < $1",
                whole.table
            );
            let left = self.read().await?.ids(&sql, &[begun_by.into()]).await?;
            for id in left {
                self.purge_whole(whole, id).await?;
            }
        }
        self.sweep_batches(begun_by).await
    }

    pub(super) async fn delete_rows(&self, sql: &str, id: Uuid) -> Result<u64, StoreError> {
        let mut session = self.scratch().await?;
        let count = session.execute(sql, &[id.into()]).await?;
        session.commit().await?;
        Ok(count)
    }
}
