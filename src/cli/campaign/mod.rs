//! The subcommands that make one request of a running server.

pub mod answer;
pub mod archive;
mod ask;
mod boundary;
pub mod create;
pub mod description;
pub mod input;
pub mod list;
mod map;
mod report;
mod status;
mod tell;
pub mod text;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Create a campaign from a prior's file or a JSON description, and print its id
    Create(Box<create::Arguments>),
    /// List the campaigns
    List(list::Arguments),
    /// Show how far a campaign has come
    Status(status::Arguments),
    /// Ask where to measure next. As CSV the answer is a work list, to be filled in and told
    Ask(ask::Arguments),
    /// Tell a reading, a failure, or a file of them
    Tell(Box<tell::Arguments>),
    /// Get the map as a table, a picture, polygons or a raster
    Map(map::Arguments),
    /// List where the threshold is crossed along one axis, for each setting of the others
    Boundary(boundary::Arguments),
    /// Save the answer, the map and every reading as one HTML file that prints well
    Report(report::Arguments),
    /// Save a whole campaign as one file
    Export(archive::Export),
    /// Create a campaign from an exported file, and print its id
    Import(archive::Import),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Create(arguments) => arguments.run(),
            Self::List(arguments) => arguments.run(),
            Self::Status(arguments) => arguments.run(),
            Self::Ask(arguments) => arguments.run(),
            Self::Tell(arguments) => arguments.run(),
            Self::Map(arguments) => arguments.run(),
            Self::Boundary(arguments) => arguments.run(),
            Self::Report(arguments) => arguments.run(),
            Self::Export(arguments) => arguments.run(),
            Self::Import(arguments) => arguments.run(),
        }
    }
}
