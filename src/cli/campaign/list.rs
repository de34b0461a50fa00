//! `strandline list`.

use clap::Args;
use serde_json::Value;

use super::text::{Style, percent, print_items, print_listing};
use crate::cli::output::remark;
use crate::cli::remote::Remote;
use crate::client::{Campaign, Search};

const HEADINGS: [&str; 8] = [
    "ID",
    "NAME",
    "READINGS",
    "OPEN",
    "IN TARGET",
    "MAY BE WRONG",
    "VERDICT",
    "STOP",
];

/// The flags that narrow a list of campaigns or series.
#[derive(Args)]
pub struct Narrowing {
    /// Only those with this in their name, in any letter case
    #[arg(long, value_name = "PART")]
    name: Option<String>,
    /// Only those with this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
}

impl From<Narrowing> for Search {
    fn from(Narrowing { name, tag }: Narrowing) -> Self {
        Self {
            name,
            tags: tag,
            series: None,
        }
    }
}

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    narrowing: Narrowing,
    /// Only the campaigns of this series, by its id or name
    #[arg(long)]
    series: Option<String>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    remote: Remote,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let client = self.remote.connect()?;
        let search = Search {
            series: (self.series.map(|series| client.find_series(&series))).transpose()?,
            ..self.narrowing.into()
        };
        if self.style.json {
            return Ok(print_items(client.campaigns::<Value>(&search)?)?);
        }
        let campaigns = client.campaigns::<Campaign>(&search)?;
        if campaigns.is_empty() {
            remark(if search == Search::default() {
                "There is no campaign yet; `strandline create` makes one."
            } else {
                "No campaign matches."
            });
            return Ok(());
        }
        Ok(print_listing(HEADINGS, campaigns.iter().map(row))?)
    }
}

fn row(campaign: &Campaign) -> [Option<String>; HEADINGS.len()] {
    let summary = campaign.summary.as_ref();
    let measured = summary.filter(|_| campaign.observation_count > 0);
    let advice = (summary.map(|summary| &summary.stop)).filter(|stop| stop.recommended);
    [
        Some(campaign.id.to_string()),
        campaign.name.clone(),
        Some(campaign.observation_count.to_string()),
        Some(campaign.open_suggestions.to_string()),
        measured.and_then(|summary| summary.target_share.map(percent)),
        measured.and_then(|summary| summary.wrong_share.map(percent)),
        measured.and_then(|summary| summary.verdict.clone()),
        advice.map(|stop| stop.explanation().to_owned()),
    ]
}
