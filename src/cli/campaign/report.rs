//! `strandline report`.

use clap::Args;

use crate::cli::output::Destination;
use crate::cli::remote::RemoteCampaign;
use crate::client::Request;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    /// Hold an axis at one value in the picture; may be repeated
    #[arg(long, value_name = "AXIS:VALUE")]
    slice: Vec<String>,
    #[command(flatten)]
    campaign: RemoteCampaign,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        self.destination.check()?;
        let (client, id) = self.campaign.connect()?;
        let request = Request::get(format!("/{id}/report.html")).query("slice", self.slice);
        self.destination.write(&client.send(&request)?.0)
    }
}
