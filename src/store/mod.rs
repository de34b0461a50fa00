//! SQL, written once for SQLite and Postgres.
//!
//! A [`Store`] hands out [`Session`]s, and every query is a method of a session. The caller picks
//! the kind of session, and so owns the transaction.

mod backup;
mod campaigns;
mod definitions;
mod entries;
mod error;
mod fits;
mod group;
mod migrations;
mod nudges;
mod postgres;
mod replies;
mod series;
mod session;
mod sqlite;
mod staging;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use sqlx::{PgPool, SqlitePool};
use tokio::sync::Mutex;

pub use backup::{BackupError, back_up};
pub use campaigns::{Among, Head, Overview, Status};
pub use definitions::StoredDefinition;
pub use error::StoreError;
pub use fits::{Census, Lease};
use group::{Group, Member};
pub use nudges::Nudges;
pub(crate) use replies::digest;
pub use replies::{Owner, Reply, RequestKey};
pub use series::{
    Debt, Derivation, ListedSample, SeriesHead, SeriesOverview, SeriesStamp, SeriesStatus,
    StoredSample, StoredSeries, Topic,
};
use session::Link;
pub use session::Session;
pub use sqlite::{file_of, require_file};
pub use tokens::{Role, Token};

/// How long to wait for a connection, or for another process's lock on a SQLite file.
const PATIENCE: Duration = Duration::from_secs(10);

/// A database, chosen by URL. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Store(Pools);

#[derive(Clone, Debug)]
enum Pools {
    /// SQLite lets one connection write at a time, and makes the others sleep and retry. Queueing
    /// for `turn` is fair and wastes no time.
    Sqlite {
        readers: SqlitePool,
        synced: SqlitePool,
        unsynced: SqlitePool,
        turn: Arc<Mutex<Option<Group>>>,
    },
    Postgres {
        synced: PgPool,
        unsynced: PgPool,
    },
}

/// Whether a commit waits for the disk.
#[derive(Clone, Copy)]
enum Durability {
    Synced,
    Unsynced,
}

impl Store {
    /// Opens `sqlite://FILE`, creating the file if need be, or `postgres://…`.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => postgres::connect(url).await.map(Self),
            _ => sqlite::connect(url).await.map(Self),
        }
    }

    /// A session for reads that need not agree with each other.
    pub async fn read(&self) -> Result<Session, StoreError> {
        Ok(Session::new(match &self.0 {
            Pools::Sqlite { readers, .. } => Link::Sqlite(readers.acquire().await?),
            Pools::Postgres { synced, .. } => Link::Postgres(synced.acquire().await?),
        }))
    }

    /// A session whose reads all see the same moment.
    pub async fn snapshot(&self) -> Result<Session, StoreError> {
        Ok(Session::new(match &self.0 {
            Pools::Sqlite { readers, .. } => Link::SqliteTransaction(readers.begin().await?),
            Pools::Postgres { synced, .. } => {
                let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
                Link::PostgresTransaction(synced.begin_with(begin).await?)
            }
        }))
    }

    /// A transaction that is on disk once [`Session::commit`] returns.
    pub async fn write(&self) -> Result<Session, StoreError> {
        self.begin(Durability::Synced).await
    }

    async fn begin(&self, durability: Durability) -> Result<Session, StoreError> {
        match &self.0 {
            Pools::Sqlite {
                synced,
                unsynced,
                turn,
                ..
            } => {
                let turn = Arc::clone(turn).lock_owned().await;
                if matches!(durability, Durability::Synced) || turn.is_some() {
                    return Ok(Session::new(Link::SqliteGroup(
                        Member::join(turn, synced).await?,
                    )));
                }
                let transaction = unsynced.begin_with("BEGIN IMMEDIATE").await?;
                Ok(Session::new(Link::SqliteTransaction(transaction)).holding(turn))
            }
            Pools::Postgres { synced, unsynced } => {
                let pool = match durability {
                    Durability::Synced => synced,
                    Durability::Unsynced => unsynced,
                };
                Ok(Session::new(postgres::begin(pool, durability).await?))
            }
        }
    }

    /// A session for one write that a power cut may undo, because the worker would do it again.
    /// It may be part of a group, so it must be committed like any other.
    async fn scratch(&self) -> Result<Session, StoreError> {
        match &self.0 {
            Pools::Sqlite { unsynced, turn, .. } => {
                let turn = Arc::clone(turn).lock_owned().await;
                if turn.is_some() {
                    return Ok(Session::new(Link::SqliteGroup(
                        Member::join(turn, unsynced).await?,
                    )));
                }
                Ok(Session::new(Link::Sqlite(unsynced.acquire().await?)).holding(turn))
            }
            Pools::Postgres { .. } => self.begin(Durability::Unsynced).await,
        }
    }

    /// Succeeds when the database answers a query.
    pub async fn ping(&self) -> Result<(), StoreError> {
        let sql = "SELECT sequence FROM campaigns LIMIT 1";
        self.read().await?.all::<(i64,)>(sql, &[]).await.map(drop)
    }

    /// Waits for the sessions in use, and closes every connection.
    pub async fn close(&self) {
        match &self.0 {
            Pools::Sqlite {
                readers,
                synced,
                unsynced,
                ..
            } => {
                for pool in [readers, unsynced, synced] {
                    pool.close().await;
                }
            }
            Pools::Postgres { synced, unsynced } => {
                unsynced.close().await;
                synced.close().await;
            }
        }
    }
}
