//! The flags that describe a campaign, or the campaigns of a series.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::input::{assignment, attach, given};
use crate::client::Attachment;

const SIDES: [&str; 4] = ["above", "below", "between", "outside"];

/// Its subcommand declares the group `source`: the flags that can give a domain.
#[derive(Args)]
pub struct Description {
    /// The description as JSON, or - for standard input. Other flags add to it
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
    /// Axes along which the value only moves one way, such as volts:increasing,mhz:decreasing
    #[arg(long, value_name = "AXIS:DIRECTION")]
    monotonic: Option<String>,
    /// What the instrument gives. For pass_fail the threshold is a chance of a pass, by default above 0.5
    #[arg(long = "type", value_name = "TYPE", value_parser = ["number", "pass_fail"])]
    reading_type: Option<String>,
    /// For pass_fail: the chance of a pass where there is nothing to find, as 0.5 in a choice of two
    #[arg(long, value_name = "CHANCE", value_parser = number)]
    guess_rate: Option<f64>,
    /// For pass_fail: the chance of a fail where a pass should be sure
    #[arg(long, value_name = "CHANCE", value_parser = number)]
    lapse_rate: Option<f64>,
    /// One of several outcomes that must all hold: lead:below:200, ph:between:6,8 or boots:pass_fail.
    /// Add :log to model its logarithm; may be repeated
    #[arg(long, value_name = "NAME:SIDE:THRESHOLD", value_parser = outcome)]
    outcome: Vec<Value>,
    /// A number, or LOW,HIGH for a window
    #[arg(long, allow_hyphen_values = true, value_parser = threshold)]
    threshold: Option<String>,
    /// The side of the threshold that is sought
    #[arg(long, value_parser = SIDES)]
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
    /// How fast the instrument moves, in each axis's units a second: x:5,y:5
    #[arg(long, value_name = "AXIS:SPEED", value_parser = speeds, requires = "reading_seconds")]
    speed: Option<Value>,
    /// How long a reading takes. With --speed, picks maximise what is learned a second
    #[arg(long, value_name = "SECONDS", value_parser = number, requires = "speed")]
    reading_seconds: Option<f64>,
    /// A name, which other subcommands take in place of the id. By default, that of the file
    #[arg(long)]
    name: Option<String>,
    /// A word by which `list` can find it; may be repeated
    #[arg(long, value_delimiter = ',')]
    tag: Vec<String>,
    /// The most measurements to make on a sample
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
}

impl Description {
    /// The files that it names, as parts of a form.
    pub fn files(&self) -> impl Iterator<Item = anyhow::Result<Attachment>> {
        let paths = [
            ("spec", &self.spec),
            ("candidates", &self.candidates),
            ("cells", &self.cells),
            ("region", &self.region),
        ];
        (paths.into_iter()).filter_map(|(field, path)| Some(attach(field, path.as_ref()?)))
    }

    /// The form's other fields.
    pub fn fields(self) -> impl Iterator<Item = (String, String)> {
        let at_least = self.share_at_least.map(|it| json!({"share_at_least": it}));
        let require = at_least.or(self.share_at_most.map(|it| json!({"share_at_most": it})));
        let travel = (self.speed)
            .map(|speed| json!({"speed": speed, "reading_seconds": self.reading_seconds}));
        let outcomes = (!self.outcome.is_empty()).then(|| Value::from(self.outcome).to_string());
        let tags = (!self.tag.is_empty()).then(|| Value::from(self.tag).to_string());
        let fields = given([
            ("type", self.reading_type),
            ("guess_rate", self.guess_rate.map(|rate| rate.to_string())),
            ("lapse_rate", self.lapse_rate.map(|rate| rate.to_string())),
            ("outcomes", outcomes),
            ("monotonic", self.monotonic),
            ("threshold", self.threshold),
            ("side", self.side),
            ("unit", self.unit),
            ("require", require.as_ref().map(Value::to_string)),
            ("smallest_feature", self.smallest_feature),
            ("period", self.period),
            ("axis_units", self.axis_units),
            ("crs", self.crs),
            ("name", self.name),
            ("tags", tags),
            ("budget", self.budget),
            ("target_f1", self.target_f1),
            ("noise_sd", self.noise_sd),
            ("seed", self.seed),
            ("travel", travel.as_ref().map(Value::to_string)),
        ]);
        fields.chain(self.set)
    }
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

/// Rewrites an outcome as JSON. It is read from its end, since a name may hold colons.
fn outcome(text: &str) -> Result<Value, &'static str> {
    const EXPECTED: &str =
        "expected NAME:SIDE:THRESHOLD, such as lead:below:200, or NAME:pass_fail";
    if let Some(name) = text.strip_suffix(":pass_fail") {
        return Ok(json!({"name": name, "type": "pass_fail"}));
    }
    let (text, scale) = text
        .strip_suffix(":log")
        .map_or((text, "linear"), |rest| (rest, "log"));
    match text.rsplitn(3, ':').collect::<Vec<_>>()[..] {
        [edges, side, name] if SIDES.contains(&side) => {
            let edges: Value = threshold(edges)?.parse().map_err(|_| EXPECTED)?;
            Ok(json!({"name": name, "side": side, "threshold": edges, "value_scale": scale}))
        }
        _ => Err(EXPECTED),
    }
}

/// Rewrites one width, or one an axis, as JSON.
fn widths(text: &str) -> Result<String, &'static str> {
    let widths = number(text).ok().map(Value::from).or_else(|| by_axis(text));
    let widths = widths.ok_or("expected a width such as 5, or one an axis such as x:5,y:20")?;
    Ok(widths.to_string())
}

fn speeds(text: &str) -> Result<Value, &'static str> {
    by_axis(text).ok_or("expected a speed for each axis that takes time, such as x:5,y:20")
}

/// `x:5,y:20` as an object.
fn by_axis(text: &str) -> Option<Value> {
    let entries = text.split(',').map(|entry| {
        let (name, size) = entry.rsplit_once(':')?;
        Some((name.trim(), number(size).ok()?))
    });
    entries.collect()
}

fn number(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok();
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or("expected a number")
}
