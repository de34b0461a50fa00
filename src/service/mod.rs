//! The use cases: create, ask, tell and read. This layer owns transactions and waiting.
//!
//! The database is the truth. Each process caches the campaigns that it has seen, with their last
//! fits, and one small query tells whether a cached campaign is current.

mod allowance;
mod archive;
mod ask;
mod cache;
mod campaigns;
mod cpu;
mod define;
mod error;
mod fits;
mod idempotency;
mod load;
mod observations;
mod search;
mod series;
mod tokens;
mod write;

use std::num::NonZero;
use std::sync::Arc;

use tokio::sync::Notify;

pub use allowance::{Allowance, Share};
use cache::Cache;
pub use campaigns::{Detail, Watcher};
use cpu::CpuPool;
pub use define::{NewCampaign, NewPrior};
pub use error::Error;
pub use fits::{Fitter, Freshness};
use series::Turns;
pub use series::{Added, ReviewedSample, SeriesDetail};
pub use tokens::{Holder, Keyring, Keys};

use crate::store::Store;
pub use crate::store::{
    Among, Census, Head, Overview, RequestKey, Role, SeriesOverview, SeriesStatus, Status, Token,
};
use strandline_core::campaign::Fitted;

/// The stored text that is read at a time, in MiB. Decoded, it takes several times as much.
const READING: u32 = 64;
/// The memory of the fits that are made at a time, in MiB.
const FITTING: u32 = 1000;

/// How much of the machine a service may use.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// Whether this process fits new revisions. If not, it waits for a worker elsewhere, and then
    /// only rebuilds the fit from what that worker stored.
    pub has_workers: bool,
    /// The memory that idle campaigns and their fits may hold.
    pub cache_bytes: usize,
}

/// The use cases, over one store. Clones share everything.
#[derive(Clone)]
pub struct Service {
    store: Store,
    cache: Arc<Cache>,
    /// For fits, and all that is computed from them.
    maths: Arc<CpuPool>,
    /// For reading files and loading campaigns, so that a tell never queues behind a fit.
    clerical: Arc<CpuPool>,
    /// For reading whole domains and campaigns from the store.
    reading: Allowance,
    /// For the fits that are being made.
    fitting: Allowance,
    /// For what is computed from series.
    deriving: Arc<Turns>,
    fitter: Fitter,
    has_workers: bool,
    /// Signalled when a campaign may need a fit.
    work: Arc<Notify>,
    /// Signalled when a request may be waiting for a fit.
    urgent_work: Arc<Notify>,
}

impl Service {
    /// Starts no thread until there is work for it.
    pub fn new(store: Store, capacity: Capacity) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            store,
            cache: Arc::new(Cache::new(capacity.cache_bytes)),
            maths: Arc::new(CpuPool::new(cores.clamp(4, 16), cores).in_background()),
            clerical: Arc::new(CpuPool::new(4, 1)),
            reading: Allowance::of_mebibytes(READING),
            fitting: Allowance::of_mebibytes(FITTING),
            deriving: Arc::default(),
            fitter: Fitted::compute,
            has_workers: capacity.has_workers,
            work: Arc::default(),
            urgent_work: Arc::default(),
        }
    }

    /// The same service, with another way to fit.
    pub fn fitting_with(self, fitter: Fitter) -> Self {
        Self { fitter, ..self }
    }

    /// The store, for the worker's leases.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Signalled when a campaign may need a fit.
    pub fn work(&self) -> &Notify {
        &self.work
    }

    /// Signalled when a request may be waiting for a fit.
    pub fn urgent_work(&self) -> &Notify {
        &self.urgent_work
    }

    /// How the campaigns stand with their fits, in all processes.
    pub async fn census(&self) -> Result<Census, Error> {
        Ok(self.store.read().await?.census().await?)
    }

    /// Roughly how much memory this process holds in campaigns and fits.
    pub fn cached_bytes(&self) -> usize {
        self.cache.bytes()
    }

    /// Succeeds when requests can be served.
    pub async fn health(&self) -> Result<(), Error> {
        Ok(self.store.ping().await?)
    }

    /// Parses or writes something large, off the async threads.
    pub async fn offload<T: Send + 'static, E: Into<Error>>(
        &self,
        job: impl FnOnce() -> Result<T, E> + Send + 'static,
    ) -> Result<T, Error> {
        self.clerical.run(move || job().map_err(Into::into)).await?
    }
}
