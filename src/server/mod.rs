//! Wiring, start-up and shutdown.

mod connections;
mod descriptors;

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::http::{self, Access, Origin};
use crate::service::{self, Capacity, Keyring, Service};
use crate::store::{Store, StoreError};
use crate::worker;

/// How many campaigns a process fits at a time, unless told otherwise.
pub const DEFAULT_WORKERS: usize = 3;
/// The memory for idle campaigns and their fits, in MiB, unless told otherwise.
pub const DEFAULT_CACHE_MIB: usize = 512;
/// How long a client may stall, in seconds, unless told otherwise.
pub const DEFAULT_CLIENT_TIMEOUT: u64 = 30;

/// What any process needs, whether it serves requests or only fits.
#[derive(Clone)]
pub struct Resources {
    /// `sqlite://FILE` or `postgres://…`.
    pub database_url: String,
    /// How many campaigns to fit at a time. With none, another process must do it.
    pub workers: usize,
    /// The memory for idle campaigns and their fits, in MiB.
    pub cache_mib: usize,
}

/// How to run a server.
#[derive(Clone)]
pub struct Config {
    /// Where to listen. Port 0 takes any free one.
    pub listen: SocketAddr,
    /// A bearer token that may manage, beside those in the database.
    pub token: Option<String>,
    /// The other sites whose pages may call the API.
    pub origins: Vec<Origin>,
    /// How long a client may take over its headers, or pause in sending or reading a body.
    pub client_timeout: Duration,
    /// Its database and workers.
    pub resources: Resources,
}

/// Why a process could not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// Anyone on the network could have read and changed every campaign.
    #[error(
        "{0} is not a loopback address, so the server needs a token: set STRANDLINE_TOKEN, \
         or make one with `strandline token create`"
    )]
    NoToken(SocketAddr),
    /// The address is taken, or not this machine's.
    #[error("could not listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The database could not be opened.
    #[error("could not open the database: {0}")]
    Database(StoreError),
    /// The database's tokens could not be read.
    #[error("could not read the tokens")]
    Tokens(#[from] service::Error),
}

/// A server that holds its port and its database, and is ready to run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    service: Service,
    access: Access,
    client_timeout: Duration,
    workers: usize,
}

impl Resources {
    /// The defaults, on one database.
    pub fn new(database_url: impl Into<String>) -> Self {
        Self {
            database_url: database_url.into(),
            workers: DEFAULT_WORKERS,
            cache_mib: DEFAULT_CACHE_MIB,
        }
    }

    async fn open(&self) -> Result<Service, StartError> {
        let store = Store::connect(&self.database_url)
            .await
            .map_err(StartError::Database)?;
        let cache_bytes = self.cache_mib.saturating_mul(1 << 20);
        Ok(Service::new(
            store,
            Capacity {
                has_workers: self.workers > 0,
                cache_bytes,
            },
        ))
    }
}

impl Config {
    /// The defaults, on a free loopback port.
    pub fn local(database_url: impl Into<String>) -> Self {
        Self {
            listen: ([127, 0, 0, 1], 0).into(),
            token: None,
            origins: Vec::new(),
            client_timeout: Duration::from_secs(DEFAULT_CLIENT_TIMEOUT),
            resources: Resources::new(database_url),
        }
    }
}

impl Server {
    /// Opens the database and takes the port.
    pub async fn bind(config: &Config) -> Result<Self, StartError> {
        let service = config.resources.open().await?;
        let access = Access {
            keyring: Keyring::new(service.store().clone(), config.token.as_deref()),
            is_loopback: config.listen.ip().is_loopback(),
            origins: config.origins.clone(),
        };
        let keys = access.keyring.keys().await?;
        if !access.is_loopback && !keys.has_live_token() {
            service.store().close().await;
            return Err(StartError::NoToken(config.listen));
        }
        let unavailable = |error| StartError::Listen(config.listen, error);
        let listener = TcpListener::bind(config.listen)
            .await
            .map_err(unavailable)?;
        let address = listener.local_addr().map_err(unavailable)?;
        Ok(Self {
            listener,
            address,
            service,
            access,
            client_timeout: config.client_timeout,
            workers: config.resources.workers,
        })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` is cancelled, and then lets the requests in flight finish.
    pub async fn run(self, stop: CancellationToken) {
        let Self {
            listener,
            address,
            service,
            access,
            client_timeout,
            workers,
        } = self;
        let recording = http::record_metrics();
        // Requests in flight may be waiting for a fit, so the workers stop last.
        let drained = CancellationToken::new();
        let fitting = tokio::spawn({
            let (service, drained) = (service.clone(), drained.clone());
            async move { worker::run(&service, workers, &drained).await }
        });
        let streams = descriptors::room_for_streams();
        let router = http::router(service.clone(), access, streams, stop.clone());
        tracing::info!("listening on http://{address}");
        tokio::select! {
            () = connections::serve(listener, router, client_timeout, &stop) => {}
            never = recording => match never {},
        }
        drained.cancel();
        if let Err(error) = fitting.await {
            tracing::error!(%error, "the workers had failed");
        }
        service.store().close().await;
    }
}

/// Fits campaigns for servers in other processes, until `stop` is cancelled.
pub async fn work(resources: &Resources, stop: CancellationToken) -> Result<(), StartError> {
    let service = resources.open().await?;
    tracing::info!("fitting up to {} campaigns at a time", resources.workers);
    worker::run(&service, resources.workers, &stop).await;
    service.store().close().await;
    Ok(())
}
