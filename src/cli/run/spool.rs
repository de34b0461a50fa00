//! The folder that holds one campaign's measurements, from before they start.
//!
//! ```text
//! lock          held by the one `run` that uses this spool
//! spool.json    the format's version, and the name under which `run` asks
//! pending/ID/   a measurement that the server has not acknowledged, by its suggestion's id
//! told/ID/      a reading that the server has stored
//! failed/ID/    a measurement that gave no reading
//! ```

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::entry::Entry;
use super::record;

const VERSION: u32 = 1;
const PENDING: &str = "pending";
/// A `run` that was just killed may hold the lock a moment longer.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

/// A spool that no other `run` can use until this is dropped, or the process dies.
pub struct Spool {
    folder: PathBuf,
    identity: Identity,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Identity {
    version: u32,
    client: String,
}

/// Where a measurement goes once the server knows of it.
#[derive(Clone, Copy)]
pub enum Shelf {
    Told,
    Failed,
}

impl Shelf {
    const ALL: [Self; 2] = [Self::Told, Self::Failed];

    fn name(self) -> &'static str {
        match self {
            Self::Told => "told",
            Self::Failed => "failed",
        }
    }
}

impl Spool {
    /// Opens the spool in `folder`, or starts one.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let folder = path::absolute(folder)?;
        create_private(&folder)?;
        for name in Shelf::ALL.map(Shelf::name).into_iter().chain([PENDING]) {
            fs::create_dir_all(folder.join(name))?;
        }
        let lock = lock(&folder.join("lock"))?;
        let path = folder.join("spool.json");
        let identity = match record::read::<Identity>(&path)? {
            Some(identity) => identity,
            None => {
                let identity = Identity {
                    version: VERSION,
                    client: format!("run-{}", Uuid::new_v4().simple()),
                };
                record::write(&path, &identity)?;
                identity
            }
        };
        ensure!(identity.version == VERSION, "a newer strandline wrote it");
        Ok(Self {
            folder,
            identity,
            _lock: lock,
        })
    }

    /// The name to ask under. It lasts, so a point that was handed out just before a crash comes
    /// back, and it is this spool's own, so another instrument's point never does.
    pub fn client_name(&self) -> &str {
        &self.identity.client
    }

    /// The measurements that the server has not acknowledged, oldest first.
    pub fn pending(&self) -> io::Result<Vec<Entry>> {
        let mut ids: Vec<Uuid> = Vec::new();
        for item in fs::read_dir(self.folder.join(PENDING))? {
            ids.extend(item?.file_name().to_string_lossy().parse::<Uuid>());
        }
        ids.sort();
        Ok(ids.into_iter().map(|id| self.entry(id)).collect())
    }

    /// The place for the measurement of a suggestion.
    pub fn entry(&self, suggestion: Uuid) -> Entry {
        Entry::new(suggestion, self.path(PENDING, suggestion))
    }

    /// Makes a shelved measurement pending again, and says whether there was one. A server whose
    /// database was restored from a backup offers suggestions that have been measured.
    pub fn reopen(&self, entry: &Entry) -> io::Result<bool> {
        let shelved = Shelf::ALL.map(|shelf| self.path(shelf.name(), entry.suggestion));
        match shelved.iter().find(|path| path.exists()) {
            Some(path) => fs::rename(path, entry.folder()).map(|()| true),
            None => Ok(false),
        }
    }

    /// Puts away a measurement that the server has acknowledged.
    pub fn shelve(&self, entry: &Entry, shelf: Shelf) -> io::Result<()> {
        fs::rename(entry.folder(), self.shelved(entry, shelf))
    }

    /// Where a measurement lies once it is put away.
    pub fn shelved(&self, entry: &Entry, shelf: Shelf) -> PathBuf {
        self.path(shelf.name(), entry.suggestion)
    }

    fn path(&self, part: &str, suggestion: Uuid) -> PathBuf {
        self.folder.join(part).join(suggestion.to_string())
    }
}

/// Other users may have spools beside this one, but may not look into it.
pub fn create_private(folder: &Path) -> io::Result<()> {
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Takes a lock that lasts until the file is dropped, or the process dies.
pub fn lock(path: &Path) -> anyhow::Result<File> {
    let (file, start) = (File::create(path)?, Instant::now());
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error.into()),
            Err(TryLockError::WouldBlock) if start.elapsed() > LOCK_PATIENCE => bail!(
                "another `strandline run` has it; raise that one's --parallel, \
                 or give this one its own --spool"
            ),
            Err(TryLockError::WouldBlock) => thread::sleep(LOCK_PATIENCE / 50),
        }
    }
}
