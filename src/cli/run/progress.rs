//! What `run` shows: a live line on a terminal, and a line for each measurement in a log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Deserialize;
use serde_json::Value;

use super::entry::Entry;
use crate::cli::campaign::answer::{answer, unusual, verdict};
use crate::cli::output::{inert, print, remark};
use crate::client::Campaign;
use strandline_core::value::{self, Written};

const TICK: Duration = Duration::from_millis(200);

/// Clones share one display.
#[derive(Clone)]
pub struct Progress {
    /// Its position is the number of readings that this run has told.
    line: ProgressBar,
}

impl Progress {
    pub fn new() -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{spinner} {elapsed_precise}  {wide_msg}")?;
        let line = ProgressBar::no_length().with_style(style);
        line.enable_steady_tick(TICK);
        Ok(Self { line })
    }

    /// Whether anyone can see the live line.
    pub fn is_shown(&self) -> bool {
        !self.line.is_hidden()
    }

    /// Shows how far the campaign has come.
    pub fn update(&self, campaign: &Campaign, under_way: usize) {
        let budget = campaign.budget.map(|budget| format!(" of {budget}"));
        let score = answer(campaign).map(|answer| format!(": {}", inert(&answer)));
        self.line.set_message(format!(
            "{}{} measured, {under_way} under way{}",
            campaign.observation_count,
            budget.unwrap_or_default(),
            score.unwrap_or_default(),
        ));
    }

    /// Says something above the live line.
    pub fn note(&self, text: &str) {
        self.line.suspend(|| remark(text));
    }

    /// Logs a reading that the server has stored.
    pub fn told(&self, entry: &Entry, reading: &Value) {
        self.line.inc(1);
        let spelt = |value: &Value| {
            Written::deserialize(value).map_or_else(
                |_| value.to_string(),
                |read| match read.value() {
                    value::Value::Number(_) => value.to_string(),
                    _ => read.to_string(),
                },
            )
        };
        let named = reading["values"].as_object().map(|values| {
            let read = values.iter().filter(|(_, value)| !value.is_null());
            Vec::from_iter(read.map(|(name, value)| format!("{name}={}", spelt(value)))).join(" ")
        });
        let shown = named.or_else(|| reading.get("value").map(spelt));
        self.log(&format!(
            "{}  {}",
            place(entry),
            shown.as_deref().unwrap_or("simulated")
        ));
    }

    /// Logs a measurement that gave no reading.
    pub fn failed(&self, entry: &Entry, cause: &str) {
        self.note(&format!("{}  failed: {cause}", place(entry)));
    }

    /// Removes the live line, and sums up.
    pub fn finish(&self, reason: Option<&str>, untold: usize) {
        self.line.finish_and_clear();
        let told = format!("Readings told: {}.", self.line.position());
        self.log(&match reason {
            Some(reason) => format!("Stopped, as {reason}. {told}"),
            None => told,
        });
        if untold > 0 {
            remark(&format!(
                "Still in the spool: {untold}. The next run tells them first."
            ));
        }
    }

    /// Gives the answer that the campaign has come to.
    pub fn conclude(&self, campaign: &Campaign) {
        for (label, text) in [
            ("Answer", answer(campaign)),
            ("Verdict", verdict(campaign)),
            ("Unusual", unusual(campaign)),
        ] {
            text.inspect(|text| self.log(&format!("{label}: {text}.")));
        }
    }

    fn log(&self, text: &str) {
        // Measuring goes on when nobody reads the log.
        let _ = self.line.suspend(|| print(text));
    }
}

fn place(entry: &Entry) -> String {
    let Some(point) = entry.point() else {
        return entry.suggestion.to_string();
    };
    let coordinates = point.iter().map(|(axis, at)| format!("{axis}={at}"));
    coordinates.collect::<Vec<_>>().join(" ")
}
