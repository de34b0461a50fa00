//! `strandline series list` and `strandline series status`.

use clap::Args;
use serde_json::Value;

use super::RemoteSeries;
use crate::cli::campaign::answer::{condition, target};
use crate::cli::campaign::list::Narrowing;
use crate::cli::campaign::text::{
    Style, labelled, listed, print_items, print_json, print_listing, print_table,
};
use crate::cli::output::remark;
use crate::cli::remote::Remote;
use crate::client::{Request, Sample, Search, Series};

/// `status` names no more samples than this on one line, the latest.
const MOST_NAMED: usize = 8;

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    remote: Remote,
}

impl List {
    pub fn run(self) -> anyhow::Result<()> {
        let (client, search) = (self.remote.connect()?, Search::from(self.narrowing));
        if self.style.json {
            return Ok(print_items(client.all_series::<Value>(&search)?)?);
        }
        let all = client.all_series::<Series>(&search)?;
        if all.is_empty() {
            remark(if search == Search::default() {
                "There is no series yet; `strandline series create` makes one."
            } else {
                "No series matches."
            });
            return Ok(());
        }
        let row = |series: &Series| {
            [
                Some(series.id.to_string()),
                series.name.clone(),
                Some(series.sample_count.to_string()),
                target(&series.sought),
            ]
        };
        let headings = ["ID", "NAME", "SAMPLES", "LOOKS FOR"];
        Ok(print_listing(headings, all.iter().map(row))?)
    }
}

#[derive(Args)]
pub struct Status {
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Status {
    pub fn run(self) -> anyhow::Result<()> {
        let (client, id) = self.series.connect()?;
        let reply = client.send(&Request::get(format!("/{id}")).of_series())?;
        if self.style.json {
            return Ok(print_json(&reply)?);
        }
        let samples: Vec<Sample> = client.samples(id)?;
        let those = |is_one: fn(&Sample) -> bool| {
            let chosen = samples.iter().filter(|sample| is_one(sample));
            latest(chosen.map(|sample| sample.name.clone().unwrap_or(sample.id.to_string())))
        };
        let under_way = client.campaigns_of(id, true)?.into_iter().map(|campaign| {
            let name = campaign.name.unwrap_or(campaign.id.to_string());
            format!("{name} ({} measured)", campaign.observation_count)
        });
        let measured = samples.iter().filter(|sample| sample.campaign.is_some());
        let mut rows = labelled([("Id", Some(id.to_string()))]);
        rows.extend(describe(&reply.json()?));
        rows.extend(labelled([
            (
                "Readings lately",
                latest(measured.map(|one| one.readings.to_string())),
            ),
            (
                "Failed",
                those(|one| one.verdict.as_deref() == Some("fail")),
            ),
            ("Unusual", those(|one| one.unusual == Some(true))),
            ("Excluded", those(|one| one.excluded)),
            ("Under way", latest(under_way)),
        ]));
        Ok(print_table(rows)?)
    }
}

/// What a series is, as rows of a table.
pub fn describe(series: &Series) -> Vec<Vec<String>> {
    labelled([
        ("Name", series.name.clone()),
        (
            "Goal",
            condition(&series.sought).map(|condition| format!("where {condition}")),
        ),
        ("Axes", listed(&series.axes)),
        ("Cells", Some(series.cell_count.to_string())),
        ("Samples", Some(series.sample_count.to_string())),
    ])
}

fn latest(all: impl Iterator<Item = String>) -> Option<String> {
    let all: Vec<String> = all.collect();
    let (earlier, shown) = all.split_at(all.len().saturating_sub(MOST_NAMED));
    let shown = listed(shown)?;
    Some(match earlier.len() {
        0 => shown,
        count => format!("{shown}, after {count} more"),
    })
}
