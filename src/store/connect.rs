//! Opens a database and brings its schema up to date.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection};

use super::{Pools, Store, StoreError, migrations};

/// How long a request waits for a connection, or for another process's lock on a SQLite file.
const PATIENCE: Duration = Duration::from_secs(10);
/// A Postgres connection idle for longer is tested before use: the server may have restarted.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);
const SQLITE_READERS: u32 = 4;
const POSTGRES_SYNCED: u32 = 16;
const POSTGRES_UNSYNCED: u32 = 4;

impl Store {
    /// Opens `sqlite://FILE`, creating the file if need be, or `postgres://…`.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        let is_in_memory = url.contains(":memory:") || url.contains("mode=memory");
        match url.split_once(':') {
            Some(("sqlite", _)) if !is_in_memory => sqlite(url).await.map(Self),
            Some(("postgres" | "postgresql", _)) => postgres(url).await.map(Self),
            _ => Err(StoreError::UnknownUrl),
        }
    }
}

async fn sqlite(url: &str) -> Result<Pools, StoreError> {
    let options = SqliteConnectOptions::from_str(url)?
        .create_if_missing(true)
        .busy_timeout(PATIENCE)
        .disable_statement_logging();
    let pool = |size, synchronous| {
        SqlitePoolOptions::new()
            .max_connections(size)
            .acquire_timeout(PATIENCE)
            .test_before_acquire(false)
            // When SQLite rolls back by itself, as on a full disk, sqlx loses count of the transaction.
            .before_acquire(|connection, _| {
                Box::pin(async move { Ok(!connection.is_in_transaction()) })
            })
            .connect_lazy_with(options.clone().synchronous(synchronous))
    };
    let mut first = open_in_wal_mode(&options).await?;
    // sqlx takes no lock for SQLite's migrations, and two servers may start together.
    let mut transaction = first.begin_with("BEGIN IMMEDIATE").await?;
    migrations::sqlite().run(&mut transaction).await?;
    transaction.commit().await?;
    first.close().await?;
    Ok(Pools::Sqlite {
        readers: pool(SQLITE_READERS, SqliteSynchronous::Normal),
        synced: pool(1, SqliteSynchronous::Full),
        unsynced: pool(1, SqliteSynchronous::Normal),
        turn: Arc::default(),
    })
}

/// The switch to WAL ignores the busy timeout, so a race with another server is retried here.
async fn open_in_wal_mode(
    options: &SqliteConnectOptions,
) -> Result<sqlx::SqliteConnection, sqlx::Error> {
    let options = options.clone().journal_mode(SqliteJournalMode::Wal);
    for _ in 0..5 {
        match options.connect().await {
            Ok(connection) => return Ok(connection),
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
    options.connect().await
}

async fn postgres(url: &str) -> Result<Pools, StoreError> {
    let options = PgConnectOptions::from_str(url)?.disable_statement_logging();
    let pool = |size, options| {
        PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(PATIENCE)
            .test_before_acquire(false)
            .before_acquire(|connection, state| {
                Box::pin(async move {
                    if state.idle_for > TRUSTED_IDLE {
                        connection.ping().await?;
                    }
                    Ok(true)
                })
            })
            .connect_lazy_with(options)
    };
    let mut first = options.connect().await?;
    migrations::postgres().run(&mut first).await?;
    first.close().await?;
    let unsynced = options.clone().options([("synchronous_commit", "off")]);
    Ok(Pools::Postgres {
        synced: pool(POSTGRES_SYNCED, options),
        unsynced: pool(POSTGRES_UNSYNCED, unsynced),
    })
}
