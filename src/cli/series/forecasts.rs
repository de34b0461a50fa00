//! `strandline series plan` and `strandline series savings`.

use std::iter;
use std::time::Duration;

use clap::Args;

use super::RemoteSeries;
use crate::cli::campaign::text::{Style, percent, print_json, print_listing, print_table};
use crate::cli::output::{Destination, print, remark};
use crate::client::{FixedPlan, Request, Retry};
use strandline_core::series::{Saving, Savings};

/// A long history's replay outlasts several requests, and goes on between them.
const REPLAY_PATIENCE: Duration = Duration::from_secs(15 * 60);
/// The table has every count of readings up to this, and then its multiples.
const STRIDE: usize = 5;

#[derive(Args)]
pub struct Plan {
    /// How many sites
    #[arg(short = 'n', long, default_value_t = 13)]
    count: usize,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Plan {
    pub fn run(self) -> anyhow::Result<()> {
        self.destination.check()?;
        let (client, id) = self.series.connect()?;
        let get = |route: &str| {
            let request = Request::get(format!("/{id}/{route}")).of_series();
            client.send(&request.query("count", [self.count]))
        };
        let reply = get("plan")?;
        if self.style.json {
            return self.destination.write(&[&reply.0[..], b"\n"].concat());
        }
        let FixedPlan {
            points,
            wrong_share,
        } = reply.json()?;
        if self.destination.path().is_some() {
            self.destination.write(&get("plan.csv")?.0)?;
        } else if let Some(first) = points.first() {
            let headings = iter::once(first.keys().cloned().collect());
            let rows =
                (points.iter()).map(|point| point.values().map(|at| at.to_string()).collect());
            print_table(headings.chain(rows))?;
        }
        if let Some(share) = wrong_share.map(percent) {
            let count = points.len();
            remark(&format!(
                "With these {count} sites, about {share} of a map may be wrong."
            ));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Replay {
    pub fn run(self) -> anyhow::Result<()> {
        let (client, id) = self.series.connect()?;
        let request = Request::get(format!("/{id}/savings")).of_series();
        let reply = match client.send(&request) {
            Err(error) if error.status() == Some(503) => {
                remark("The replay is still running.");
                let retry = Retry {
                    patience: REPLAY_PATIENCE,
                    ..Retry::default()
                };
                client.with_retry(retry).send(&request)?
            }
            reply => reply?,
        };
        if self.style.json {
            return Ok(print_json(&reply)?);
        }
        let savings: Savings = reply.json()?;
        let last = savings.steps.last().map_or(0, |step| step.readings);
        let is_shown = |step: &&Saving| {
            step.readings < STRIDE || step.readings.is_multiple_of(STRIDE) || step.readings == last
        };
        let row = |step: &Saving| {
            let [series, fixed, alone] = [step.series, step.fixed_plan, step.no_prior].map(percent);
            [step.readings.to_string(), series, fixed, alone].map(Some)
        };
        print(&format!(
            "The share mapped wrongly, on {} samples that were left out in turn:",
            savings.samples
        ))?;
        let headings = ["READINGS", "SERIES", "FIXED PLAN", "NO PRIOR"];
        print_listing(headings, savings.steps.iter().filter(is_shown).map(row))?;
        for (needed, rival) in [
            (savings.readings_to_match_no_prior, "with no prior"),
            (savings.readings_to_match_fixed_plan, "at fixed sites"),
        ] {
            print(&match needed {
                Some(needed) => {
                    format!("The series needs {needed} to match {last} readings {rival}.")
                }
                None => format!("The series does not match {last} readings {rival}."),
            })?;
        }
        Ok(())
    }
}
