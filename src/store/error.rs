//! What can go wrong in the store.

use std::path::PathBuf;

/// A failure of the database. Its text may quote SQL, so it is for logs and not for clients.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The URL names neither kind of database.
    #[error("the database URL must be sqlite://FILE or postgres://…")]
    UnknownUrl,
    /// The SQLite file that a command is to work on is not there.
    #[error("there is no database at {}", .0.display())]
    NoFile(PathBuf),
    /// The SQLite file could not be made, or looked for.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, std::io::Error),
    /// Postgres neither accepted a connection nor refused it.
    #[error("Postgres did not answer")]
    NoAnswer,
    /// Prepared statements, locks and notifications all belong to a session.
    #[error(
        "a pooler shares Postgres sessions between connections; \
         connect directly, or set PgBouncer's pool_mode to session"
    )]
    SharedSessions,
    /// Some names and notes could not be stored.
    #[error(
        "its encoding is {0}, which cannot hold all text; make one with \
         `createdb --encoding UTF8 --template template0`, and move any data over with pg_dump"
    )]
    Encoding(String),
    /// The schema could not be brought up to date.
    #[error("migration failed: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    /// A query failed, or the database could not be reached.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    /// The commit that this write shared with others failed.
    #[error("the commit failed: {0}")]
    NotCommitted(String),
    /// A stored record is not what this release expects.
    #[error("a stored record is unreadable: {0}")]
    Record(#[from] serde_json::Error),
    /// Another worker has taken the campaign over, or it was deleted.
    #[error("the lease on the campaign was lost")]
    LeaseLost,
    /// Another request with the same idempotency key got in first.
    #[error("the idempotency key is taken")]
    KeyTaken,
}

impl StoreError {
    /// Whether the database is down, full or busy, so that the same request may work later.
    pub fn is_outage(&self) -> bool {
        use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};
        match self {
            Self::Database(Database(error)) => {
                let code = error.code().unwrap_or_default();
                match error.try_downcast_ref::<sqlx::sqlite::SqliteError>() {
                    Some(_) => is_sqlite_outage(&code),
                    None => is_postgres_outage(&code),
                }
            }
            Self::Database(error) => matches!(
                error,
                Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed
            ),
            Self::NotCommitted(_) | Self::KeyTaken => true,
            _ => false,
        }
    }
}

/// The low byte is the primary code: busy, locked, out of memory, read-only, I/O, full, can't open.
fn is_sqlite_outage(code: &str) -> bool {
    code.parse::<u32>()
        .is_ok_and(|code| matches!(code & 0xff, 5..=8 | 10 | 13 | 14))
}

/// Connection, read-only, idle too long, rollback, resources, locked, operator's act, system error.
fn is_postgres_outage(code: &str) -> bool {
    ["08", "25006", "25P03", "40", "53", "55P03", "57", "58"]
        .iter()
        .any(|class| code.starts_with(class))
}
