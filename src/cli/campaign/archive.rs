//! `strandline export` and `strandline import`.

use std::path::PathBuf;

use clap::Args;

use super::create::announce;
use super::input::read;
use super::text::Style;
use crate::cli::output::Destination;
use crate::cli::remote::{Remote, RemoteCampaign};
use crate::client::Request;

/// Where an export goes.
#[derive(Args)]
pub struct ExportFile {
    #[command(flatten)]
    pub destination: Destination,
    /// An export is JSON in any case; scripts may pass this to every subcommand
    #[arg(long = "json")]
    _json: bool,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    file: ExportFile,
    #[command(flatten)]
    campaign: RemoteCampaign,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        self.file.destination.check()?;
        let (client, id) = self.campaign.connect()?;
        let archive = client.send(&Request::get(format!("/{id}/export")))?;
        self.file.destination.write(&archive.0)
    }
}

#[derive(Args)]
pub struct Import {
    /// What `export` wrote; - for standard input
    file: PathBuf,
    #[command(flatten)]
    pub style: Style,
    #[command(flatten)]
    pub remote: Remote,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let request = self.request()?;
        announce(&self.remote.connect()?.send(&request)?, &self.style)
    }

    pub fn request(&self) -> anyhow::Result<Request> {
        Ok(Request::post_bytes("/import", read(&self.file)?))
    }
}
