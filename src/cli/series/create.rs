//! `strandline series create`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::overview::describe;
use crate::cli::campaign::description::Description;
use crate::cli::campaign::input::{HistoryOptions, attach};
use crate::cli::campaign::text::{Style, print_created};
use crate::cli::remote::Remote;
use crate::client::{Reply, Request, Series};

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).multiple(true)))]
pub struct Arguments {
    /// Earlier samples, oldest first: a file, a column or a block each
    #[arg(long, value_name = "FILE", group = "source", num_args = 1..)]
    history: Vec<PathBuf>,
    #[command(flatten)]
    description: Description,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    remote: Remote,
    #[command(flatten)]
    options: HistoryOptions,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let history = self.history.iter().map(|path| attach("history", path));
        let files = history
            .chain(self.description.files())
            .collect::<Result<_, _>>()?;
        let fields = self.description.fields().chain(self.options.pairs());
        let request = Request::post_form("", fields.collect(), files).of_series();
        announce(&self.remote.connect()?.send(&request)?, &self.style)
    }
}

/// Shows a new series.
pub fn announce(reply: &Reply, style: &Style) -> anyhow::Result<()> {
    let series: Series = reply.json()?;
    Ok(print_created(reply, style, series.id, describe(&series))?)
}
