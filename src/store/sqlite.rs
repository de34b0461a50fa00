//! Opens a SQLite file, and brings its schema up to date.

use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::{PATIENCE, Pools, StoreError, migrations};

const READERS: u32 = 4;

/// The file that `url` names, if it is the URL of a SQLite file.
pub fn file_of(url: &str) -> Option<PathBuf> {
    let is_in_memory = url.contains(":memory:") || url.contains("mode=memory");
    if !url.starts_with("sqlite:") || is_in_memory {
        return None;
    }
    Some(options(url).ok()?.get_filename().to_owned())
}

/// Fails if there is no such file, and says where it was looked for.
pub fn require_file(file: &Path) -> Result<(), StoreError> {
    let full = path::absolute(file).unwrap_or_else(|_| file.to_owned());
    match file.try_exists() {
        Ok(true) => Ok(()),
        Ok(false) => Err(StoreError::NoFile(full)),
        Err(error) => Err(StoreError::File(full, error)),
    }
}

pub(super) fn options(url: &str) -> Result<SqliteConnectOptions, sqlx::Error> {
    Ok(SqliteConnectOptions::from_str(url)?
        .busy_timeout(PATIENCE)
        // On macOS a plain sync leaves the data in the drive's cache.
        .pragma("fullfsync", "ON")
        .disable_statement_logging())
}

pub(super) async fn connect(url: &str) -> Result<Pools, StoreError> {
    match require_file(&file_of(url).ok_or(StoreError::UnknownUrl)?) {
        Err(StoreError::NoFile(file)) => {
            tracing::info!("making a new database at {}", file.display());
            create_private(&file).map_err(|error| StoreError::File(file, error))?;
        }
        found => found?,
    }
    let options = options(url)?;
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
        readers: pool(READERS, SqliteSynchronous::Normal),
        synced: pool(1, SqliteSynchronous::Full),
        unsynced: pool(1, SqliteSynchronous::Normal),
        turn: Arc::default(),
    })
}

/// SQLite would let every user read it. Its `-wal` and `-shm` files take this one's permissions.
fn create_private(file: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(file).map(drop)
}

/// The switch to WAL ignores the busy timeout, so a race with another server is retried here.
async fn open_in_wal_mode(options: &SqliteConnectOptions) -> Result<SqliteConnection, sqlx::Error> {
    let options = options.clone().journal_mode(SqliteJournalMode::Wal);
    for _ in 0..5 {
        match options.connect().await {
            Ok(connection) => return Ok(connection),
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
    options.connect().await
}

#[cfg(test)]
mod tests {
    use crate::store::Store;

    #[tokio::test]
    async fn a_commit_waits_for_the_drive_itself() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("test.db").display());
        let store = Store::connect(&url).await.unwrap();
        let sql = "SELECT synchronous, fullfsync FROM pragma_synchronous, pragma_fullfsync";
        let mut session = store.write().await.unwrap();
        // SQLite's manual numbers FULL as 2.
        assert_eq!(session.all::<(i64, i64)>(sql, &[]).await.unwrap(), [(2, 1)]);
    }
}
