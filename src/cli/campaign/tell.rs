//! `strandline tell`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{ArgGroup, Args};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::input::{TableOptions, given, read};
use super::text::{Style, print_json};
use crate::cli::output::print;
use crate::cli::remote::RemoteCampaign;
use crate::client::{Client, Request};
use strandline_core::domain::{Axis, Coordinate, NamedPoint};
use strandline_core::value::Written;

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true).multiple(true)))]
pub struct Arguments {
    /// The suggestion that this answers
    #[arg(long, value_name = "ID", group = "subject")]
    suggestion: Option<Uuid>,
    /// Where it was measured, once for each axis. Needed if that is not the suggested point
    #[arg(long, value_name = "AXIS=VALUE", group = "subject")]
    point: Vec<String>,
    /// The reading: a number, a limit such as '<5', pass or fail, or OUTCOME=READING once for each
    /// outcome. With --file, the column that holds the readings
    #[arg(long, allow_hyphen_values = true, required_unless_present_any = ["failed", "file"])]
    value: Vec<String>,
    /// This reading's own noise, as a standard deviation
    #[arg(long, value_parser = number)]
    sd: Option<f64>,
    /// There is no reading: the point may be offered again, or never
    #[arg(long, value_parser = ["retry", "unreachable"], conflicts_with_all = ["value", "sd"])]
    failed: Option<String>,
    /// A filled work list, any table of readings, or JSON; - for standard input
    #[arg(long, group = "subject", conflicts_with_all = ["suggestion", "point", "sd", "failed"])]
    file: Option<PathBuf>,
    /// The outcome that the file is of, if its headings name none
    #[arg(long, value_name = "NAME", requires = "file")]
    outcome: Option<String>,
    /// Replace a stored answer that differs, and keep the old one in the history
    #[arg(long, value_parser = ["correct"])]
    changed: Option<String>,
    /// Whether a row that equals a stored reading was measured again or sent before
    #[arg(long, value_parser = ["keep", "skip"])]
    duplicates: Option<String>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    campaign: RemoteCampaign,
    #[command(flatten)]
    table: TableOptions,
}

#[derive(Deserialize)]
struct Told {
    revision: i64,
    #[serde(flatten)]
    rows: Option<RowCounts>,
}

#[derive(Deserialize)]
struct RowCounts {
    stored: usize,
    already_stored: usize,
    corrected: usize,
    skipped: usize,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let (client, id) = self.campaign.connect()?;
        let path = format!("/{id}/tell");
        let mut request = match &self.file {
            Some(file) => {
                ensure!(
                    self.value.len() < 2,
                    "with --file, --value names one column; head each outcome's column with its name"
                );
                Request::post_bytes(path, read(file)?)
                    .query("value", self.value)
                    .query("outcome", self.outcome)
            }
            None => Request::post_json(path, &self.report(&client, id)?),
        };
        let intent = given([("changed", self.changed), ("duplicates", self.duplicates)]);
        for (name, value) in intent.chain(self.table.pairs()) {
            request = request.query(&name, [value]);
        }
        let reply = client.send(&request)?;
        let Told { revision, rows } = reply.json()?;
        Ok(match rows {
            _ if self.style.json => print_json(&reply),
            None => print(&format!("Stored in revision {revision}.")),
            Some(rows) => print(&format!(
                "Rows: {} stored, {} corrected, {} already stored, {} blank.",
                rows.stored, rows.corrected, rows.already_stored, rows.skipped
            )),
        }?)
    }

    fn report(&self, client: &Client, id: Uuid) -> anyhow::Result<Value> {
        let mut values = readings(&self.value)?;
        let value = values.shift_remove("");
        let point = match self.point[..] {
            [] => None,
            _ => Some(point(&self.point, &client.axes(id)?)?),
        };
        Ok(json!({
            "suggestion": self.suggestion,
            "point": point,
            "value": value,
            "values": (!values.is_empty()).then_some(values),
            "sd": self.sd,
            "failed": self.failed,
        }))
    }
}

/// Each reading by the name of its outcome, which is empty where none is given.
fn readings(texts: &[String]) -> anyhow::Result<IndexMap<&str, Written>> {
    let mut readings = IndexMap::new();
    for text in texts {
        // A name may hold an equals sign, and so may a limit, as in `<=5`.
        let named = text
            .match_indices('=')
            .map(|(at, _)| (&text[..at], &text[at + 1..]));
        let mut ways = [("", text.as_str())].into_iter().chain(named);
        let (name, reading) = ways.find_map(|(name, reading)| Some((name, reading.parse().ok()?))).with_context(|| {
            format!("--value is not a reading such as 81.4, '<5' or pass: {text:?}; if there is none, use --failed")
        })?;
        ensure!(
            readings.insert(name, reading).is_none(),
            "--value is given twice for one outcome: {text:?}"
        );
    }
    Ok(readings)
}

/// Only the axis knows whether `007` is a number or a label, and where its own name ends.
fn point(assignments: &[String], axes: &[Axis]) -> anyhow::Result<NamedPoint> {
    let mut point = NamedPoint::new();
    for assignment in assignments {
        let readings = axes.iter().filter_map(|axis| {
            Some((
                axis,
                assignment.strip_prefix(axis.name())?.strip_prefix('=')?,
            ))
        });
        let longest = readings.max_by_key(|(axis, _)| axis.name().len());
        let (axis, text) = longest.with_context(|| {
            let names = axes.iter().map(Axis::name).collect::<Vec<_>>().join(", ");
            format!("--point takes AXIS=VALUE with one of {names}, not {assignment:?}")
        })?;
        let coordinate = if axis.is_category() {
            Coordinate::Label(text.to_owned())
        } else {
            Coordinate::Number(number(text).context("give --point once for each axis")?)
        };
        let earlier = point.insert(axis.name().to_owned(), coordinate);
        ensure!(earlier.is_none(), "--point gives {} twice", axis.name());
    }
    Ok(point)
}

fn number(text: &str) -> anyhow::Result<f64> {
    let number = text.trim().parse().ok();
    (number.filter(|number: &f64| number.is_finite()))
        .with_context(|| format!("{text:?} is not a number such as 81.4"))
}
