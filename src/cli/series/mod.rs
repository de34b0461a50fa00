//! `strandline series`: runs of similar samples, which learn from each other.

mod archive;
mod create;
mod forecasts;
mod overview;
mod samples;

use clap::{Args, Subcommand};
use uuid::Uuid;

use super::campaign::archive::Import;
use super::campaign::create::announce;
use super::campaign::text::Style;
use super::output::remark;
use super::remote::Remote;
use crate::client::{Client, Request};

#[derive(Subcommand)]
pub enum Command {
    /// Create a series from earlier samples or a JSON description, and print its id
    Create(Box<create::Arguments>),
    /// List the series
    List(overview::List),
    /// Show a series' history in brief, and the samples under way
    Status(overview::Status),
    /// Create the campaign on the next sample, and print its id
    Next(Next),
    /// List the samples, each with its answer and whether it is unusual
    Samples(samples::List),
    /// Add samples that were measured elsewhere
    Add(Box<samples::Add>),
    /// Keep the series from learning from some samples
    Exclude(samples::Selection),
    /// Let it learn from them again
    Include(samples::Selection),
    /// Delete some samples and their readings
    Remove(samples::Remove),
    /// Get the best fixed sites, for an instrument that cannot ask
    Plan(forecasts::Plan),
    /// Replay the history, to see how many readings the series saves
    Savings(forecasts::Replay),
    /// Save a series and its history as one file
    Export(archive::Export),
    /// Create a series from an exported file, and print its id
    Import(Import),
    /// Delete a series and its history. Its campaigns are kept
    Delete(Delete),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Create(arguments) => arguments.run(),
            Self::List(arguments) => arguments.run(),
            Self::Status(arguments) => arguments.run(),
            Self::Next(arguments) => arguments.run(),
            Self::Samples(arguments) => arguments.run(),
            Self::Add(arguments) => arguments.run(),
            Self::Exclude(selection) => selection.set_excluded(true),
            Self::Include(selection) => selection.set_excluded(false),
            Self::Remove(arguments) => arguments.run(),
            Self::Plan(arguments) => arguments.run(),
            Self::Savings(arguments) => arguments.run(),
            Self::Export(arguments) => arguments.run(),
            Self::Import(arguments) => archive::import(&arguments),
            Self::Delete(arguments) => arguments.run(),
        }
    }
}

#[derive(Args)]
struct RemoteSeries {
    /// The series' id or name
    series: String,
    #[command(flatten)]
    remote: Remote,
}

impl RemoteSeries {
    fn connect(&self) -> anyhow::Result<(Client, Uuid)> {
        let client = self.remote.connect()?;
        let id = client.find_series(&self.series)?;
        Ok((client, id))
    }
}

#[derive(Args)]
pub struct Next {
    /// The sample's name, which other subcommands take in place of the campaign's id
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Next {
    fn run(self) -> anyhow::Result<()> {
        let (client, id) = self.series.connect()?;
        let request = Request::next_sample(id, self.name.as_deref());
        announce(&client.send(&request)?, &self.style)
    }
}

#[derive(Args)]
pub struct Delete {
    /// Confirm that the history is to go for good
    #[arg(long, required = true)]
    yes: bool,
    #[command(flatten)]
    series: RemoteSeries,
}

impl Delete {
    fn run(self) -> anyhow::Result<()> {
        let (client, id) = self.series.connect()?;
        client.send(&Request::delete(format!("/{id}")).of_series())?;
        remark("The series and its history are deleted. Its campaigns are kept.");
        Ok(())
    }
}
