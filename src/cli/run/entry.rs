//! One measurement's folder in the spool.
//!
//! ```text
//! point.json    where it is made
//! stdout        the program's output, written by the program itself
//! stderr        its messages
//! alive         empty, and held for as long as the supervisor or the program lives
//! cancel        present if the supervisor is to end the program
//! exit.json     how the program ended, written once `stdout` is on disk
//! ```

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{alive, record};
use strandline_core::domain::NamedPoint;

const POINT: &str = "point.json";
const STDOUT: &str = "stdout";
const STDERR: &str = "stderr";
const ALIVE: &str = "alive";
const CANCEL: &str = "cancel";
const EXIT: &str = "exit.json";

/// How much of the end of the output is searched for the reading.
const OUTPUT_BYTES: u64 = 16 << 20;
const MESSAGE_BYTES: u64 = 400;

/// A measurement's folder, which need not exist yet.
pub struct Entry {
    pub suggestion: Uuid,
    folder: PathBuf,
}

/// How a program ended.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Succeeded {
        at: Timestamp,
    },
    Failed {
        status: String,
    },
    TimedOut,
    Cancelled,
    NotStarted {
        cause: String,
    },
    /// The supervisor died too, as in a power cut.
    Unknown,
}

impl Entry {
    pub fn new(suggestion: Uuid, folder: PathBuf) -> Self {
        Self { suggestion, folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Creates the folder, and makes its files the standard streams of `supervisor`.
    pub fn prepare(&self, point: &NamedPoint, supervisor: &mut Command) -> io::Result<()> {
        fs::create_dir(&self.folder)?;
        fs::write(self.folder.join(POINT), serde_json::to_vec(point)?)?;
        supervisor
            .stdin(alive::hold(&self.folder.join(ALIVE))?)
            .stdout(File::create_new(self.folder.join(STDOUT))?)
            .stderr(File::create_new(self.folder.join(STDERR))?);
        Ok(())
    }

    /// Records the end of the program.
    pub fn conclude(&self, exit: &Exit) -> io::Result<()> {
        let output = File::options().append(true).open(self.folder.join(STDOUT));
        output?.sync_all()?;
        record::write(&self.folder.join(EXIT), exit)
    }

    /// How the program ended, or none while it runs.
    pub fn exit(&self) -> io::Result<Option<Exit>> {
        // In this order, an end between the two looks is not taken for a death.
        let is_alive = self.is_alive()?;
        let recorded = record::read(&self.folder.join(EXIT))?;
        Ok(recorded.or((!is_alive).then_some(Exit::Unknown)))
    }

    fn is_alive(&self) -> io::Result<bool> {
        match alive::is_held(&self.folder.join(ALIVE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            held => held,
        }
    }

    /// Asks the supervisor to end the program.
    pub fn cancel(&self) -> io::Result<()> {
        fs::write(self.folder.join(CANCEL), "")
    }

    pub fn is_cancelled(&self) -> bool {
        self.folder.join(CANCEL).exists()
    }

    /// Where it was measured, unless a crash came before that was written.
    pub fn point(&self) -> Option<NamedPoint> {
        record::read(&self.folder.join(POINT)).ok().flatten()
    }

    /// The output, or the end of a very long one.
    pub fn output(&self) -> io::Result<String> {
        self.tail(STDOUT, OUTPUT_BYTES)
    }

    /// The last thing that the program said on standard error.
    pub fn last_message(&self) -> io::Result<Option<String>> {
        let messages = self.tail(STDERR, MESSAGE_BYTES)?;
        Ok(messages.trim().lines().last().map(str::to_owned))
    }

    fn tail(&self, name: &str, most_bytes: u64) -> io::Result<String> {
        let Some(mut file) = self.open(name)? else {
            return Ok(String::new());
        };
        let skipped = file.metadata()?.len().saturating_sub(most_bytes);
        file.seek(SeekFrom::Start(skipped))?;
        // The mark keeps the rest of a line that was cut from reading as a number.
        let mut bytes = Vec::from(if skipped > 0 { "…" } else { "" });
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A crash may have come before any of the files was made.
    fn open(&self, name: &str) -> io::Result<Option<File>> {
        match File::open(self.folder.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        }
    }
}
