//! Carries finished measurements from the spool to the server.
//!
//! An entry leaves `pending` only after the server has acknowledged it, and the server stores one
//! answer to a suggestion however often it is sent. So each reading is stored exactly once.

use anyhow::bail;
use serde_json::{Value, json};

use super::entry::{Entry, Exit};
use super::failures::Failures;
use super::progress::Progress;
use super::reading::{self, Expected, Said};
use super::spool::{Shelf, Spool};
use crate::cli::exit::Ending;
use crate::client::{self, Campaign, Client};
use strandline_core::campaign::Failure;

pub struct Courier<'a> {
    pub client: &'a Client,
    pub campaign: &'a Campaign,
    pub spool: &'a Spool,
    pub progress: &'a Progress,
    pub failures: Failures,
}

/// What a measurement amounts to.
enum Outcome {
    Reading(Value),
    /// The program says that the point can never be measured.
    Unreachable,
    Failed(String),
    /// It was stopped from outside, which says nothing about the point or the instrument.
    Interrupted,
    NotStarted(String),
}

impl Courier<'_> {
    /// Tells what became of a measurement of this run, or holds it back if it failed.
    pub fn deliver(&mut self, entry: Entry, exit: Exit) -> anyhow::Result<()> {
        match self.tell_reading(&entry, exit)? {
            Outcome::Reading(_) => {
                self.failures.count_success();
                return self.tell_held_failures();
            }
            Outcome::NotStarted(cause) => {
                self.tell_failure(&entry, Failure::Retry)?;
                bail!(Ending::ProgramFailed(cause));
            }
            Outcome::Unreachable => self.tell_failure(&entry, Failure::Unreachable)?,
            Outcome::Interrupted => self.tell_failure(&entry, Failure::Retry)?,
            Outcome::Failed(_) => self.failures.hold(entry),
        }
        self.failures.count_failure();
        Ok(())
    }

    /// Tells what became of an earlier run's measurement. Its program may since have been mended,
    /// so its failure does not count against this run.
    pub fn deliver_leftover(&self, entry: &Entry, exit: Exit) -> anyhow::Result<()> {
        match self.tell_reading(entry, exit)? {
            Outcome::Reading(_) => Ok(()),
            Outcome::Unreachable => self.tell_failure(entry, Failure::Unreachable),
            _ => self.tell_failure(entry, Failure::Retry),
        }
    }

    /// Tells the held failures, of which a repeated one marks its point as unreachable.
    pub fn tell_held_failures(&mut self) -> anyhow::Result<()> {
        for (entry, failure) in self.failures.judge() {
            if failure == Failure::Unreachable {
                let verdict = "twice now, so it will not be offered again";
                self.progress.failed(&entry, verdict);
            }
            self.tell_failure(&entry, failure)?;
        }
        Ok(())
    }

    /// Tells the held failures at the end of a run, and blames no point for them.
    pub fn release_held_failures(&mut self) -> anyhow::Result<()> {
        (self.failures.release().iter())
            .try_for_each(|entry| self.tell_failure(entry, Failure::Retry))
    }

    /// Tells the reading if there is one, and logs the outcome. One that is refused has failed.
    fn tell_reading(&self, entry: &Entry, exit: Exit) -> anyhow::Result<Outcome> {
        if matches!(exit, Exit::Unknown) {
            let id = entry.suggestion;
            self.progress
                .note(&format!("the exit code of measurement {id} was lost"));
        }
        let mut outcome = outcome(entry, exit, &Expected::by(self.campaign))?;
        if let Outcome::Reading(reading) = &outcome {
            match self.tell(entry, reading.clone()) {
                Err(error) if is_refusal(&error) => {
                    outcome = Outcome::Failed(format!("the server refused the reading: {error}"));
                }
                told => told?,
            }
        }
        match &outcome {
            Outcome::Reading(reading) => {
                self.progress.told(entry, reading);
                self.spool.shelve(entry, Shelf::Told)?;
            }
            Outcome::Failed(cause) => {
                let kept = self.spool.shelved(entry, Shelf::Failed);
                let cause = format!("{cause} (output: {})", kept.display());
                self.progress.failed(entry, &cause);
            }
            Outcome::Unreachable => self.progress.failed(entry, "the point is unreachable"),
            Outcome::Interrupted => self.progress.failed(entry, "it was cut short"),
            Outcome::NotStarted(_) => {}
        }
        Ok(outcome)
    }

    fn tell_failure(&self, entry: &Entry, failure: Failure) -> anyhow::Result<()> {
        match self.tell(entry, json!({"failed": failure})) {
            // Someone else has answered, or the suggestion is unknown: nothing is left to tell.
            Err(error) if is_refusal(&error) => {}
            told => told?,
        }
        Ok(self.spool.shelve(entry, Shelf::Failed)?)
    }

    fn tell(&self, entry: &Entry, answer: Value) -> Result<(), client::Error> {
        self.client.tell(self.campaign.id, entry.suggestion, answer)
    }
}

/// Whether the server objects to what was sent, so that sending it again would not help.
fn is_refusal(error: &client::Error) -> bool {
    matches!(error.status(), Some(400 | 409 | 413 | 422))
}

fn outcome(entry: &Entry, exit: Exit, expected: &Expected) -> anyhow::Result<Outcome> {
    let output = entry.output()?;
    Ok(match (exit, reading::read(&output, expected)) {
        (Exit::NotStarted { cause }, _) => Outcome::NotStarted(cause),
        (Exit::Cancelled, _) => Outcome::Interrupted,
        (Exit::TimedOut, _) => Outcome::Failed("it timed out".to_owned()),
        (_, Ok(Said::Failure(Failure::Unreachable))) => Outcome::Unreachable,
        // A crash may print FAIL too, so this is no reading. But testers often exit so, and need telling.
        (Exit::Failed { status }, Ok(Said::Reading(reading))) if reading["value"] == false => {
            Outcome::Failed(format!(
                "{status}: to report a fail as a reading, print it and exit with 0"
            ))
        }
        (Exit::Failed { status }, _) => Outcome::Failed(match entry.last_message()? {
            Some(message) => format!("{status}: {message}"),
            None => status,
        }),
        (Exit::Succeeded { at }, Ok(Said::Reading(reading))) => {
            Outcome::Reading(with_default(reading, "measured_at", json!(at)))
        }
        (Exit::Succeeded { .. }, Ok(Said::Failure(_))) => {
            Outcome::Failed("the program has no reading".to_owned())
        }
        (Exit::Succeeded { .. }, Err(cause)) => Outcome::Failed(cause.to_string()),
        // Without an exit status, only the line's end shows that 81.4 was not cut to 8.
        (Exit::Unknown, Ok(Said::Reading(reading))) if output.ends_with(['\n', '}']) => {
            Outcome::Reading(with_default(
                reading,
                "metadata",
                json!({"exit": "unknown"}),
            ))
        }
        (Exit::Unknown, _) => Outcome::Interrupted,
    })
}

fn with_default(mut reading: Value, field: &str, default: Value) -> Value {
    if reading[field].is_null() {
        reading[field] = default;
    }
    reading
}
