//! What this process holds of each campaign, bounded in bytes.
//!
//! A slot also holds its campaign's queues, so one that is in use must never be evicted, and a
//! replaced fit must be freed at once. A general cache promises neither.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;
use uuid::Uuid;

use super::cpu::Queue;
use strandline_core::campaign::{Campaign, Fitted};

/// What an empty slot is taken to weigh, so that their number is bounded too.
const SLOT_BYTES: usize = 64 * 1024;

/// One campaign in this process.
pub(super) struct Slot {
    pub id: Uuid,
    /// Writes take turns here, so that they do not hold connections while they wait for the row.
    pub writing: Queue,
    /// Asks take turns here, so that only asks in different processes can collide.
    pub asking: Queue,
    /// Maps and other work on the fit take turns here, and leave the other lanes to other campaigns.
    pub viewing: Queue,
    /// Held while reading the campaign from the store.
    pub loading: tokio::sync::Mutex<()>,
    /// Held while fitting, so that all who need a revision share one fit of it.
    pub fitting: Arc<tokio::sync::Mutex<()>>,
    /// Signalled when this process has changed the campaign, or published or failed a fit.
    pub changed: watch::Sender<()>,
    campaign: Mutex<Option<Arc<Campaign>>>,
    fitted: Mutex<Option<Arc<Fitted>>>,
    bytes: AtomicUsize,
    last_use: AtomicU64,
}

impl Slot {
    fn new(id: Uuid) -> Self {
        Self {
            id,
            writing: Queue::new(1),
            asking: Queue::new(1),
            viewing: Queue::new(1),
            loading: Default::default(),
            fitting: Default::default(),
            changed: Default::default(),
            campaign: Default::default(),
            fitted: Default::default(),
            bytes: SLOT_BYTES.into(),
            last_use: Default::default(),
        }
    }

    /// The latest state that this process has seen. The database may be ahead.
    pub fn campaign(&self) -> Option<Arc<Campaign>> {
        lock(&self.campaign).clone()
    }

    /// The latest fit that this process has made.
    pub fn fitted(&self) -> Option<Arc<Fitted>> {
        lock(&self.fitted).clone()
    }

    /// Remembers a state, unless a later one is known, and gives the later of the two.
    pub fn keep_campaign(&self, new: Campaign) -> Arc<Campaign> {
        let mut held = lock(&self.campaign);
        let later = held
            .take()
            .filter(|old| old.version().sequence >= new.version().sequence);
        Arc::clone(held.insert(later.unwrap_or_else(|| Arc::new(new))))
    }

    pub fn keep_fitted(&self, fitted: Arc<Fitted>) {
        let _replaced = lock(&self.fitted).replace(fitted);
    }

    /// Drops all that is cached, which may be ahead of a database that was restored.
    pub fn clear(&self) {
        lock(&self.campaign).take();
        lock(&self.fitted).take();
    }
}

pub(super) struct Cache {
    slots: Mutex<HashMap<Uuid, Arc<Slot>>>,
    budget: usize,
    clock: AtomicU64,
}

impl Cache {
    pub fn new(budget: usize) -> Self {
        Self {
            slots: Mutex::default(),
            budget,
            clock: AtomicU64::default(),
        }
    }

    pub fn slot(&self, id: Uuid) -> Arc<Slot> {
        let mut slots = lock(&self.slots);
        let count = slots.len();
        let slot = Arc::clone(slots.entry(id).or_insert_with(|| Arc::new(Slot::new(id))));
        slot.last_use
            .store(self.clock.fetch_add(1, Relaxed), Relaxed);
        if slots.len() > count {
            self.evict(slots);
        }
        slot
    }

    pub fn bytes(&self) -> usize {
        lock(&self.slots)
            .values()
            .map(|slot| slot.bytes.load(Relaxed))
            .sum()
    }

    pub fn forget(&self, id: Uuid) {
        let _forgotten = lock(&self.slots).remove(&id);
    }

    /// Weighs a slot that has grown, and makes room for it.
    pub fn reweigh(&self, slot: &Slot) {
        let campaign = slot.campaign().map_or(0, |campaign| campaign.bytes());
        let fitted = slot.fitted().map_or(0, |fitted| fitted.bytes());
        slot.bytes.store(SLOT_BYTES + campaign + fitted, Relaxed);
        self.evict(lock(&self.slots));
    }

    /// Makes room for a fit of this many `bytes`, before it takes them.
    pub fn make_room(&self, slot: &Slot, bytes: usize) {
        if slot.bytes.fetch_max(bytes, Relaxed) < bytes {
            self.evict(lock(&self.slots));
        }
    }

    /// Drops idle slots, least recently used first, until the rest fit the budget. None counts for
    /// more than three quarters of it, or any use of another would cost a large campaign its fit.
    fn evict(&self, mut slots: MutexGuard<HashMap<Uuid, Arc<Slot>>>) {
        let heaviest = SLOT_BYTES.max(self.budget / 4 * 3);
        let weight = |slot: &Arc<Slot>| slot.bytes.load(Relaxed).min(heaviest);
        let mut total: usize = slots.values().map(weight).sum();
        let mut evicted = Vec::new();
        while total > self.budget {
            let idle = slots.values().filter(|slot| Arc::strong_count(slot) == 1);
            let Some(oldest) = idle.min_by_key(|slot| slot.last_use.load(Relaxed)) else {
                break;
            };
            total = total.saturating_sub(weight(oldest));
            let id = oldest.id;
            evicted.push(slots.remove(&id));
        }
        // Freeing a large fit takes a while, so the lock goes first.
        drop(slots);
    }
}

/// No lock here guards an invariant that a panic could break.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(cache: &Cache) -> Vec<u128> {
        let mut ids: Vec<_> = lock(&cache.slots).keys().map(Uuid::as_u128).collect();
        ids.sort_unstable();
        ids
    }

    #[test]
    fn the_least_recently_used_slot_goes_first() {
        let cache = Cache::new(2 * SLOT_BYTES);
        for id in [1, 2, 1, 3] {
            cache.slot(Uuid::from_u128(id));
        }
        assert_eq!(held(&cache), [1, 3]);
    }

    #[test]
    fn a_slot_past_the_budget_outlasts_small_ones_but_not_another_like_it() {
        let cache = Cache::new(8 * SLOT_BYTES);
        let grow = |id| {
            let slot = cache.slot(Uuid::from_u128(id));
            slot.bytes.store(100 * SLOT_BYTES, Relaxed);
            cache.evict(lock(&cache.slots));
        };
        grow(1);
        cache.slot(Uuid::from_u128(2));
        assert_eq!(held(&cache), [1, 2]);
        grow(3);
        assert_eq!(held(&cache), [2, 3]);
    }

    #[test]
    fn a_slot_in_use_is_never_evicted() {
        let cache = Cache::new(0);
        let _in_use = cache.slot(Uuid::from_u128(1));
        cache.slot(Uuid::from_u128(2));
        cache.slot(Uuid::from_u128(3));
        assert_eq!(held(&cache), [1, 3]);
    }
}
