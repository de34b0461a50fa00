//! `strandline map`.

use anyhow::anyhow;
use clap::{Args, ValueEnum};

use crate::cli::output::Destination;
use crate::cli::remote::RemoteCampaign;
use crate::client::Request;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    /// By default, what the output's name ends in, or else csv
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Hold an axis at one value; may be repeated
    #[arg(long, value_name = "AXIS:VALUE")]
    slice: Vec<String>,
    /// How many values to map on each continuous axis
    #[arg(long, value_name = "COUNT")]
    resolution: Option<usize>,
    /// For a calibration: the full bounds, in place of a box around the posterior
    #[arg(long)]
    whole: bool,
    /// What a picture's colours show
    #[arg(long, value_parser = ["class", "probability", "mean", "sd"])]
    layer: Option<String>,
    /// The columns to give, such as class,mean
    #[arg(long)]
    fields: Option<String>,
    /// Add the column `certain`: cells that are all in the target set with this probability
    #[arg(long, value_name = "PROBABILITY")]
    confidence: Option<f64>,
    /// Give the regions of every cell that is at least this likely to be in the target set
    #[arg(long)]
    probability: Option<f64>,
    #[command(flatten)]
    campaign: RemoteCampaign,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A row for each cell
    Csv,
    /// Columns of equal length
    Json,
    /// A picture
    Png,
    /// The picture as vectors
    Svg,
    /// The boundary of the target set
    Geojson,
    /// The target set as closed GeoJSON polygons, with their areas
    Regions,
    /// A GeoTIFF of a gridded map
    #[value(alias = "tiff")]
    Tif,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        self.destination.check()?;
        let route = match self.format()? {
            Format::Csv => "map.csv",
            Format::Json => "map",
            Format::Png => "map.png",
            Format::Svg => "map.svg",
            Format::Geojson => "contour",
            Format::Regions => "regions",
            Format::Tif => "map.tif",
        };
        let (client, id) = self.campaign.connect()?;
        let request = Request::get(format!("/{id}/{route}"))
            .query("slice", self.slice)
            .query("resolution", self.resolution)
            .query("whole", self.whole.then_some(true))
            .query("layer", self.layer)
            .query("fields", self.fields)
            .query("confidence", self.confidence)
            .query("probability", self.probability);
        self.destination.write(&client.send(&request)?.0)
    }

    fn format(&self) -> anyhow::Result<Format> {
        let chosen = (self.format)
            .or(self.json.then_some(Format::Json))
            .or(self.probability.map(|_| Format::Regions));
        let ending = self.destination.path().and_then(|path| path.extension());
        match (chosen, ending.map(|ending| ending.to_string_lossy())) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Csv),
            (None, Some(ending)) => Format::from_str(&ending, true).map_err(|_| {
                anyhow!("a map cannot be a .{ending} file; use .csv, .json, .png, .svg, .geojson or .tif")
            }),
        }
    }
}
