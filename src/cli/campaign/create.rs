//! `strandline create`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::description::Description;
use super::input::{TableOptions, attach, given};
use super::status::describe;
use super::text::{Style, print_created};
use crate::cli::remote::Remote;
use crate::client::{Campaign, Reply, Request};

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).multiple(true)))]
pub struct Arguments {
    /// A map or readings of a similar sample; may be repeated
    #[arg(long, value_name = "FILE", group = "source")]
    prior: Vec<PathBuf>,
    #[command(flatten)]
    description: Description,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    remote: Remote,
    /// The priors' column of values, by name or by number from 1
    #[arg(long, value_name = "COLUMN", help_heading = "Reading a table")]
    value: Option<String>,
    #[command(flatten)]
    table: TableOptions,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let priors = self.prior.iter().map(|path| attach("prior", path));
        let files = priors
            .chain(self.description.files())
            .collect::<Result<_, _>>()?;
        let options = given([("value", self.value)]).chain(self.table.pairs());
        let fields = self.description.fields().chain(options).collect();
        let request = Request::post_form("", fields, files);
        announce(&self.remote.connect()?.send(&request)?, &self.style)
    }
}

/// Shows a new campaign.
pub fn announce(reply: &Reply, style: &Style) -> anyhow::Result<()> {
    let campaign: Campaign = reply.json()?;
    Ok(print_created(
        reply,
        style,
        campaign.id,
        describe(&campaign),
    )?)
}
