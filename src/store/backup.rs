//! Copies a SQLite database while servers use it.

use std::io;
use std::path::Path;

use sqlx::{ConnectOptions, Connection};
use tempfile::NamedTempFile;

use super::{StoreError, sqlite};

/// Why there is no backup. Nothing is left of the attempt.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    /// Postgres has tools of its own.
    #[error("only a sqlite://FILE database can be backed up here; for Postgres use pg_dump")]
    NotSqlite,
    /// A backup never replaces a file.
    #[error("that file exists; choose another name, or remove it first")]
    Exists,
    /// The copy failed SQLite's check of its pages and indexes.
    #[error("the database is damaged: {0}")]
    Damaged(String),
    /// The database could not be read, or the copy not written.
    #[error("{0}")]
    Database(StoreError),
    /// The destination could not be written.
    #[error(transparent)]
    File(#[from] io::Error),
}

/// Writes the database at `url`, as of one moment, to a new file, and counts its campaigns.
///
/// It neither migrates nor blocks the database. The file gets its name only once it is whole,
/// checked and on disk.
pub async fn back_up(url: &str, destination: &Path) -> Result<i64, BackupError> {
    let original = sqlite::file_of(url).ok_or(BackupError::NotSqlite)?;
    sqlite::require_file(&original).map_err(BackupError::Database)?;
    if destination.try_exists()? {
        return Err(BackupError::Exists);
    }
    let destination = std::path::absolute(destination)?;
    let folder = destination.parent().ok_or(BackupError::Exists)?;
    let draft = NamedTempFile::with_prefix_in(".strandline-backup-", folder)?;
    let (verdict, campaigns) = copy(url, draft.path())
        .await
        .map_err(|error| BackupError::Database(error.into()))?;
    if verdict != "ok" {
        return Err(BackupError::Damaged(verdict));
    }
    draft.as_file().sync_all()?;
    draft
        .persist_noclobber(&destination)
        .map_err(io::Error::from)?;
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Ok(campaigns)
}

/// Fills the empty file at `path`. Gives SQLite's verdict on it, and its number of campaigns.
async fn copy(url: &str, path: &Path) -> Result<(String, i64), sqlx::Error> {
    let options = sqlite::options(url)?;
    let mut original = options.connect().await?;
    sqlx::query("VACUUM INTO CAST($1 AS TEXT)")
        .bind(path.as_os_str().as_encoded_bytes())
        .execute(&mut original)
        .await?;
    original.close().await?;
    let mut copy = options.filename(path).connect().await?;
    let sql = "SELECT integrity_check, (SELECT COUNT(*) FROM campaigns)
        FROM pragma_integrity_check LIMIT 1";
    let findings = sqlx::query_as(sql).fetch_one(&mut copy).await?;
    copy.close().await?;
    Ok(findings)
}
