//! Shows the server's answers, to a person or to a script.

use std::{io, iter};

use clap::Args;
use console::{Alignment, measure_text_width, pad_str};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::cli::output::{Destination, inert, print, remark};
use crate::client::Reply;

/// What stands in a table where there is no value.
pub const ABSENT: &str = "-";

#[derive(Args)]
pub struct Style {
    /// Print the server's answer as JSON
    #[arg(long)]
    pub json: bool,
}

/// The flags of a subcommand whose answer is rows.
#[derive(Args)]
pub struct RowsOutput {
    /// Give CSV, as --output does
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    style: Style,
}

/// How rows are given.
#[derive(Clone, Copy, PartialEq)]
pub enum RowsAs {
    Text,
    Csv,
    Json,
}

impl RowsOutput {
    /// The form that was asked for. Fails now, before any work is done, if the file is in the way.
    pub fn form(&self) -> anyhow::Result<RowsAs> {
        self.destination.check()?;
        Ok(if self.style.json {
            RowsAs::Json
        } else if self.csv || self.destination.path().is_some() {
            RowsAs::Csv
        } else {
            RowsAs::Text
        })
    }

    /// Prints or saves an answer in JSON.
    pub fn write_json(&self, reply: &Reply) -> anyhow::Result<()> {
        match self.destination.path() {
            Some(_) => self.destination.write(&reply.0),
            None => Ok(print_json(reply)?),
        }
    }
}

/// Prints an answer as it came.
pub fn print_json(reply: &Reply) -> io::Result<()> {
    // Line breaks and tabs in JSON can only be spacing.
    print(&String::from_utf8_lossy(&reply.0).replace(['\n', '\r', '\t'], " "))
}

/// The lines of a table whose columns are aligned.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let rows: Vec<Vec<_>> = (rows.into_iter())
        .map(|row| row.iter().map(|cell| inert(cell)).collect())
        .collect();
    let mut widths = Vec::new();
    for row in &rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = measure_text_width(cell).max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let cells = (row.iter().zip(&widths))
            .map(|(cell, &width)| pad_str(cell, width, Alignment::Left, None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Prints a table.
pub fn print_table(rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    table(rows).iter().try_for_each(|line| print(line))
}

/// Prints a table under its headings, with a dash where a cell has no value.
pub fn print_listing<const WIDTH: usize>(
    headings: [&str; WIDTH],
    rows: impl Iterator<Item = [Option<String>; WIDTH]>,
) -> io::Result<()> {
    let filled = rows.map(|row| row.map(|cell| cell.unwrap_or(ABSENT.into())).to_vec());
    print_table(iter::once(headings.map(String::from).to_vec()).chain(filled))
}

/// Prints a whole list as one page of JSON.
pub fn print_items(items: Vec<Value>) -> io::Result<()> {
    print(&json!({"items": items, "next": null}).to_string())
}

/// Prints a new thing's id alone, for a script to capture, and its `description` on the side.
pub fn print_created(
    reply: &Reply,
    style: &Style,
    id: Uuid,
    description: Vec<Vec<String>>,
) -> io::Result<()> {
    if style.json {
        return print_json(reply);
    }
    table(description).iter().for_each(|line| remark(line));
    print(&id.to_string())
}

/// Names with commas between, if there are any.
pub fn listed(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(", "))
}

/// A row for each fact that is known.
pub fn labelled<const COUNT: usize>(facts: [(&str, Option<String>); COUNT]) -> Vec<Vec<String>> {
    (facts.into_iter())
        .filter_map(|(label, fact)| Some(vec![label.to_owned(), fact?]))
        .collect()
}

/// `mean ± sd`, to the second significant digit of the standard deviation.
pub fn estimate(mean: f64, sd: f64) -> String {
    match 1.0 - sd.log10().floor() {
        decimals @ -6.0..=6.0 => {
            let decimals = decimals.max(0.0) as usize;
            format!("{mean:.decimals$} ± {sd:.decimals$}")
        }
        _ => format!("{mean:.5e} ± {sd:.1e}"),
    }
}

/// A share, as a percentage.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_under_wide_characters() {
        let rows = [["温度", "a"], ["x", "b"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(table(rows), ["温度  a", "x     b"]);
    }

    #[test]
    fn an_estimate_has_the_digits_that_its_error_supports() {
        assert_eq!(estimate(83.14159, 20.4), "83 ± 20");
        assert_eq!(estimate(-238.94212, 0.0271), "-238.942 ± 0.027");
        assert_eq!(estimate(2.5e-9, 3e-11), "2.50000e-9 ± 3.0e-11");
    }
}
