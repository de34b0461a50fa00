//! The files that a subcommand sends, and the options for reading them.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use clap::Args;

use crate::client::Attachment;

/// The table reader's options, except `value`, whose meaning depends on the subcommand.
#[derive(Args)]
#[command(next_help_heading = "Reading a table")]
pub struct TableOptions {
    /// The columns of coordinates, by name or by number from 1
    #[arg(long, value_name = "A,B")]
    axes: Option<String>,
    /// A sheet, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// One of several blocks of numbers: a number from 1, last or all
    #[arg(long)]
    block: Option<String>,
    /// Only the rows with this value; may be repeated
    #[arg(long = "where", value_name = "COLUMN:VALUE")]
    filters: Vec<String>,
    /// A filler that means no value, or none if what looks like one is real; may be repeated
    #[arg(long, value_name = "FILLER", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// table, matrix or labelled
    #[arg(long)]
    layout: Option<String>,
    /// The header's row number, or none
    #[arg(long, value_name = "ROW")]
    header: Option<String>,
    /// comma, semicolon, tab, bar or spaces
    #[arg(long)]
    delimiter: Option<String>,
    /// point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<String>,
    /// An encoding such as windows-1252
    #[arg(long)]
    encoding: Option<String>,
    /// How measured_at is written: dmy, mdy, ymd, serial, or text to keep it as a note
    #[arg(long, value_name = "ORDER")]
    dates: Option<String>,
    /// Where the first and last points of a prior or matrix lie, for each axis
    #[arg(long, value_name = "AXIS:FIRST:LAST,...")]
    extent: Option<String>,
}

impl TableOptions {
    /// The options that were given, by their names in the API.
    pub fn pairs(self) -> Vec<(String, String)> {
        let single = given([
            ("axes", self.axes),
            ("sheet", self.sheet),
            ("block", self.block),
            ("layout", self.layout),
            ("header", self.header),
            ("delimiter", self.delimiter),
            ("decimal", self.decimal),
            ("encoding", self.encoding),
            ("dates", self.dates),
            ("extent", self.extent),
        ]);
        let repeated = given([("where", self.filters), ("missing", self.missing)]);
        single.chain(repeated).collect()
    }
}

/// How to read the files of a series' history.
#[derive(Args)]
#[command(next_help_heading = "Reading a table")]
pub struct HistoryOptions {
    /// The column that names each row's sample; or columns, FIRST..LAST, blocks or none
    #[arg(long, value_name = "COLUMN")]
    sample: Option<String>,
    /// The column of values, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
    #[command(flatten)]
    table: TableOptions,
}

impl HistoryOptions {
    /// The options that were given, by their names in the API.
    pub fn pairs(self) -> impl Iterator<Item = (String, String)> {
        given([("sample", self.sample), ("value", self.value)]).chain(self.table.pairs())
    }
}

/// A pair for each value that a flag was given.
pub fn given<const COUNT: usize>(
    flags: [(&'static str, impl IntoIterator<Item = String>); COUNT],
) -> impl Iterator<Item = (String, String)> {
    (flags.into_iter())
        .flat_map(|(name, values)| values.into_iter().map(|value| (name.to_owned(), value)))
}

/// A file's content; for `-`, standard input.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut piped = Vec::new();
    let content = if path == Path::new("-") {
        io::stdin().read_to_end(&mut piped).map(|_| piped)
    } else {
        fs::read(path)
    };
    content.with_context(|| format!("could not read {}", path.display()))
}

/// A file as a field of a form.
pub fn attach(field: &'static str, path: &Path) -> anyhow::Result<Attachment> {
    let name = path.file_name().filter(|&name| name != "-");
    Ok(Attachment {
        field,
        name: name.map_or("piped".to_owned(), |name| name.display().to_string()),
        bytes: read(path)?,
    })
}

/// Reads a flag's value as `NAME=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
