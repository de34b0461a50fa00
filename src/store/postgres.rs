//! Opens a Postgres database, checks that it will do, and brings its schema up to date.
//!
//! Each transaction sets what it relies on. The server's defaults may be anything, and a pooler
//! refuses settings that come with the connection.

use std::str::FromStr;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool, Row};
use tokio::time::timeout;

use super::session::Link;
use super::{Durability, PATIENCE, Pools, StoreError, migrations};

/// A connection idle for longer is tested before use: the server may have restarted.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);
const SYNCED: u32 = 16;
const UNSYNCED: u32 = 4;

/// A process that freezes keeps its locks. Others stop waiting for them, and then Postgres ends
/// its transaction.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '5s';
    SET LOCAL idle_in_transaction_session_timeout = '15s'";

pub(super) async fn begin(pool: &PgPool, durability: Durability) -> Result<Link, StoreError> {
    let commit = match durability {
        // Every other setting waits for the disk, and may wait for a replica too.
        Durability::Synced => {
            "SELECT set_config('synchronous_commit', 'on', true)
             WHERE current_setting('synchronous_commit') = 'off'"
        }
        Durability::Unsynced => "SET LOCAL synchronous_commit = off",
    };
    let sql = AssertSqlSafe(format!("{BEGIN}; {commit}"));
    Ok(Link::PostgresTransaction(pool.begin_with(sql).await?))
}

pub(super) async fn connect(url: &str) -> Result<Pools, StoreError> {
    let options = PgConnectOptions::from_str(url)?
        // PgBouncer refuses this parameter, and no column holds a float.
        .extra_float_digits(None)
        .disable_statement_logging();
    let first = timeout(PATIENCE, connect_checked(&options)).await;
    let mut first = first.map_err(|_| StoreError::NoAnswer)??;
    migrations::postgres().run(&mut first).await?;
    first.close().await?;
    let pool = |size| {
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
            .connect_lazy_with(options.clone())
    };
    Ok(Pools::Postgres {
        synced: pool(SYNCED),
        unsynced: pool(UNSYNCED),
    })
}

async fn connect_checked(options: &PgConnectOptions) -> Result<PgConnection, StoreError> {
    let (mut first, mut second) = (options.connect().await?, options.connect().await?);
    let backend = "pg_backend_pid()::text";
    let own = evaluate(&mut first, backend).await?;
    if evaluate(&mut first, backend).await? != own || evaluate(&mut second, backend).await? == own {
        return Err(StoreError::SharedSessions);
    }
    second.close().await?;
    let encoding = evaluate(&mut first, "current_setting('server_encoding')").await?;
    // SQL_ASCII keeps whatever bytes it is given.
    if !["UTF8", "SQL_ASCII"].contains(&encoding.as_str()) {
        return Err(StoreError::Encoding(encoding));
    }
    if evaluate(&mut first, "current_setting('fsync')").await? == "off" {
        tracing::warn!("Postgres has fsync off, so a power cut can lose readings");
    }
    Ok(first)
}

/// Prepares no statement, since the session may be somebody else's too.
async fn evaluate(connection: &mut PgConnection, expression: &str) -> Result<String, sqlx::Error> {
    let sql = sqlx::raw_sql(AssertSqlSafe(format!("SELECT {expression}")));
    sql.fetch_one(connection).await?.try_get(0)
}
