//! `strandline create`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde_json::{Value, json};

use super::input::{TableOptions, assignment, attach, given};
use super::status::describe;
use super::text::{Style, print_json, table};
use crate::cli::output::{print, remark};
use crate::cli::remote::Remote;
use crate::client::{Campaign, Reply, Request};

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).multiple(true)))]
pub struct Arguments {
    /// A map or readings of a similar sample; may be repeated
    #[arg(long, value_name = "FILE", group = "source")]
    prior: Vec<PathBuf>,
    /// The campaign as JSON, or - for standard input. Other flags add to it
    #[arg(long, value_name = "FILE", group = "source")]
    spec: Option<PathBuf>,
    /// The only points that can be measured
    #[arg(long, value_name = "FILE", group = "source")]
    candidates: Option<PathBuf>,
    /// The points to map, if they are not the candidates
    #[arg(long, value_name = "FILE")]
    cells: Option<PathBuf>,
    /// The site's outline, as GeoJSON in the coordinates of the axes
    #[arg(long, value_name = "FILE")]
    region: Option<PathBuf>,
    /// The coordinate reference system, such as EPSG:28992; nothing is reprojected
    #[arg(long, value_name = "EPSG:CODE")]
    crs: Option<String>,
    /// The units of the axes, such as x:mm,y:mm
    #[arg(long, value_name = "AXIS:UNIT")]
    axis_units: Option<String>,
    /// Axes whose two ends meet, such as theta:360, or none
    #[arg(long, value_name = "AXIS:PERIOD")]
    period: Option<String>,
    /// A number, or LOW,HIGH for a window
    #[arg(long, allow_hyphen_values = true, value_parser = threshold)]
    threshold: Option<String>,
    /// The side of the threshold that is sought
    #[arg(long, value_parser = ["above", "below", "between", "outside"])]
    side: Option<String>,
    /// The unit of the value, such as µs
    #[arg(long)]
    unit: Option<String>,
    /// Pass the sample if at least this share of it, from 0 to 1, is on that side
    #[arg(long, value_name = "SHARE", value_parser = number)]
    share_at_least: Option<f64>,
    /// Pass the sample if at most this share of it is
    #[arg(long, value_name = "SHARE", value_parser = number, conflicts_with = "share_at_least")]
    share_at_most: Option<f64>,
    /// Advise no stop while something this wide fits between the readings: 5, or x:5,y:20
    #[arg(long, value_name = "WIDTH", value_parser = widths)]
    smallest_feature: Option<String>,
    /// A name, which other subcommands take in place of the id
    #[arg(long)]
    name: Option<String>,
    /// The most measurements to make
    #[arg(long, value_name = "COUNT")]
    budget: Option<String>,
    /// Advise stopping once the map's F1 score is surely this high
    #[arg(long, value_name = "SCORE")]
    target_f1: Option<String>,
    /// The instrument's standard deviation; learned if left out
    #[arg(long, value_name = "SD")]
    noise_sd: Option<String>,
    /// Makes the suggestions repeatable
    #[arg(long)]
    seed: Option<String>,
    /// Any other field of the API, such as value_scale=log or prior.2.sheet=B; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    remote: Remote,
    /// The priors' column of values, by name or by number from 1
    #[arg(long, value_name = "COLUMN", help_heading = "Reading a table")]
    value: Option<String>,
    #[command(flatten)]
    table: TableOptions,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let priors = self.prior.iter().map(|path| attach("prior", path));
        let others = [
            ("spec", &self.spec),
            ("candidates", &self.candidates),
            ("cells", &self.cells),
            ("region", &self.region),
        ];
        let others =
            (others.into_iter()).filter_map(|(field, path)| Some(attach(field, path.as_ref()?)));
        let files = priors.chain(others).collect::<Result<_, _>>()?;
        let at_least = self.share_at_least.map(|it| json!({"share_at_least": it}));
        let require = at_least.or(self.share_at_most.map(|it| json!({"share_at_most": it})));
        let fields = given([
            ("threshold", self.threshold),
            ("side", self.side),
            ("unit", self.unit),
            ("require", require.as_ref().map(Value::to_string)),
            ("smallest_feature", self.smallest_feature),
            ("period", self.period),
            ("axis_units", self.axis_units),
            ("crs", self.crs),
            ("name", self.name),
            ("budget", self.budget),
            ("target_f1", self.target_f1),
            ("noise_sd", self.noise_sd),
            ("seed", self.seed),
            ("value", self.value),
        ]);
        let fields = fields.chain(self.set).chain(self.table.pairs()).collect();
        let request = Request::post_form("", fields, files);
        announce(&self.remote.connect()?.send(&request)?, &self.style)
    }
}

/// Prints a new campaign's id alone, for a script to capture, and describes it on the side.
pub fn announce(reply: &Reply, style: &Style) -> anyhow::Result<()> {
    let campaign: Campaign = reply.json()?;
    if style.json {
        return Ok(print_json(reply)?);
    }
    table(describe(&campaign))
        .iter()
        .for_each(|line| remark(line));
    Ok(print(&campaign.id.to_string())?)
}

/// Rewrites one edge or two as JSON.
fn threshold(text: &str) -> Result<String, &'static str> {
    let edges = (text.trim_matches(['[', ']']).split(',')).map(|edge| number(edge).ok());
    match edges.collect::<Vec<_>>()[..] {
        [Some(edge)] => Ok(format!("{edge:?}")),
        [Some(low), Some(high)] => Ok(format!("[{low:?}, {high:?}]")),
        _ => Err("expected a number such as 81.5, or a window such as 98,102"),
    }
}

/// Rewrites one width, or one an axis, as JSON.
fn widths(text: &str) -> Result<String, &'static str> {
    let by_axis = text.split(',').map(|entry| {
        let (name, width) = entry.rsplit_once(':')?;
        Some((name.trim(), number(width).ok()?))
    });
    let widths = number(text)
        .ok()
        .map(Value::from)
        .or_else(|| by_axis.collect());
    let widths = widths.ok_or("expected a width such as 5, or one an axis such as x:5,y:20")?;
    Ok(widths.to_string())
}

fn number(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok();
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or("expected a number")
}
