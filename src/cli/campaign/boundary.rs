//! `strandline boundary`.

use std::iter;

use clap::Args;
use indexmap::IndexMap;
use serde::Deserialize;

use super::text::{ABSENT, RowsAs, RowsOutput, print_table};
use crate::cli::remote::RemoteCampaign;
use crate::client::Request;
use crate::render::chart::spell;
use strandline_core::domain::Coordinate;

const DIGITS: usize = 4;

#[derive(Args)]
pub struct Arguments {
    /// The numeric axis along which to look. Needed unless the domain has only one
    #[arg(long, value_name = "AXIS")]
    along: Option<String>,
    /// Hold an axis at one value; may be repeated
    #[arg(long, value_name = "AXIS:VALUE")]
    slice: Vec<String>,
    /// How many values to take on each continuous axis
    #[arg(long, value_name = "COUNT")]
    resolution: Option<usize>,
    #[command(flatten)]
    output: RowsOutput,
    #[command(flatten)]
    campaign: RemoteCampaign,
}

#[derive(Deserialize)]
struct Boundary {
    along: String,
    points: IndexMap<String, Vec<Coordinate>>,
    crossing: Vec<Option<f64>>,
    lower: Vec<Option<f64>>,
    upper: Vec<Option<f64>>,
    target: Vec<String>,
    sure: Vec<bool>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let form = self.output.form()?;
        let (client, id) = self.campaign.connect()?;
        let extension = if form == RowsAs::Csv { ".csv" } else { "" };
        let request = Request::get(format!("/{id}/boundary{extension}"))
            .query("along", self.along)
            .query("slice", self.slice)
            .query("resolution", self.resolution);
        let reply = client.send(&request)?;
        match form {
            RowsAs::Csv => self.output.destination.write(&reply.0),
            RowsAs::Json => self.output.write_json(&reply),
            RowsAs::Text => Ok(print_table(reply.json::<Boundary>()?.rows())?),
        }
    }
}

impl Boundary {
    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let axes = self.points.keys().chain([&self.along]).cloned();
        let headings = axes
            .chain(["FROM", "TO", "TARGET"].map(String::from))
            .collect();
        let row = |(row, (target, &is_sure)): (usize, (&String, &bool))| {
            let settings = self
                .points
                .values()
                .filter_map(|column| column.get(row))
                .map(ToString::to_string);
            let ends = [&self.crossing, &self.lower, &self.upper].map(|column| {
                column
                    .get(row)
                    .copied()
                    .flatten()
                    .map_or(ABSENT.to_owned(), |at| spell(at, DIGITS).replace('−', "-"))
            });
            let target = if is_sure {
                target.clone()
            } else {
                format!("probably {target}")
            };
            settings.chain(ends).chain([target]).collect()
        };
        iter::once(headings).chain(self.target.iter().zip(&self.sure).enumerate().map(row))
    }
}
