//! `strandline series export` and `strandline series import`.

use clap::Args;

use super::RemoteSeries;
use super::create::announce;
use crate::cli::campaign::archive::{ExportFile, Import};
use crate::client::Request;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    file: ExportFile,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        self.file.destination.check()?;
        let (client, id) = self.series.connect()?;
        let archive = client.send(&Request::get(format!("/{id}/export")).of_series())?;
        self.file.destination.write(&archive.0)
    }
}

pub fn import(arguments: &Import) -> anyhow::Result<()> {
    let request = arguments.request()?.of_series();
    announce(
        &arguments.remote.connect()?.send(&request)?,
        &arguments.style,
    )
}
