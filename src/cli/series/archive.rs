//! `strandline series export` and `strandline series import`.

use std::path::PathBuf;

use clap::Args;

use super::RemoteSeries;
use super::create::announce;
use crate::cli::campaign::input::read;
use crate::cli::campaign::text::Style;
use crate::cli::output::Destination;
use crate::cli::remote::Remote;
use crate::client::Request;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    destination: Destination,
    /// An export is JSON in any case; scripts may pass this to every subcommand
    #[arg(long = "json")]
    _json: bool,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        self.destination.check()?;
        let (client, id) = self.series.connect()?;
        let archive = client.send(&Request::get(format!("/{id}/export")).of_series())?;
        self.destination.write(&archive.0)
    }
}

#[derive(Args)]
pub struct Import {
    /// What `strandline series export` wrote; - for standard input
    file: PathBuf,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    remote: Remote,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let request = Request::post_bytes("/import", read(&self.file)?).of_series();
        announce(&self.remote.connect()?.send(&request)?, &self.style)
    }
}
