//! The parts of the server's answers that the client reads. A newer server may send more fields
//! and more values, so these are looser than the server's own types.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

use strandline_core::domain::NamedPoint;

/// A campaign's settings and state.
#[derive(Debug, Deserialize)]
pub struct Campaign {
    /// Its id.
    pub id: Uuid,
    /// A name for people.
    pub name: Option<String>,
    /// The words by which it can be found.
    #[serde(default)]
    pub tags: Vec<String>,
    /// `level_set` or `calibration`.
    pub kind: String,
    /// The names of its axes.
    pub axes: Vec<String>,
    /// How many cells its map has.
    pub cell_count: usize,
    /// What is known from similar samples.
    pub priors: Vec<Prior>,
    /// For a level set, what it looks for.
    #[serde(flatten)]
    pub sought: Sought,
    /// For a level set, the limit on its target's share, under the name of its rule.
    pub require: Option<IndexMap<String, f64>>,
    /// For a calibration, the data that the simulator is to match.
    pub experiments: Option<Vec<Experiment>>,
    /// The most readings that there may be.
    pub budget: Option<u64>,
    /// How many readings it holds.
    pub observation_count: u64,
    /// How many suggestions wait for an answer.
    pub open_suggestions: u64,
    /// Rises with each change to data or settings.
    pub revision: i64,
    /// The revision that `summary` describes.
    pub fitted_revision: i64,
    /// Why the last fit failed.
    pub fit_error: Option<String>,
    /// What the last fit found.
    pub summary: Option<Summary>,
}

/// What a level set campaign or a series looks for. A calibration has none of it.
#[derive(Debug, Deserialize)]
pub struct Sought {
    /// The rule of the one outcome, unless there are several.
    #[serde(flatten)]
    pub only: Rule,
    /// Those, if there are.
    #[serde(default)]
    pub outcomes: Vec<Outcome>,
}

/// One of several outcomes.
#[derive(Debug, Deserialize)]
pub struct Outcome {
    /// What tells call it.
    pub name: String,
    /// Where it holds.
    #[serde(flatten)]
    pub rule: Rule,
}

/// What is read of an outcome, and where it holds.
#[derive(Debug, Deserialize)]
pub struct Rule {
    /// `number` or `pass_fail`.
    #[serde(rename = "type")]
    pub reading_type: Option<String>,
    /// One edge or two.
    pub threshold: Option<Value>,
    /// The side of the threshold that is sought.
    pub side: Option<String>,
    /// The unit of the value.
    pub unit: Option<String>,
}

/// What a fit found of one outcome among several.
#[derive(Debug, Deserialize)]
pub struct OutcomeSummary {
    /// The share of cells at which it holds.
    pub target_share: f64,
    /// The share that are outside the target set mainly because of it.
    pub limiting_share: f64,
}

/// A prior, in brief.
#[derive(Debug, Deserialize)]
pub struct Prior {
    /// A name for people.
    pub name: Option<String>,
    /// How many values it holds.
    pub count: usize,
}

/// Measured data in a calibration.
#[derive(Debug, Deserialize)]
pub struct Experiment {
    /// Its key in a run's outputs.
    pub name: String,
}

/// What a fit found. A figure is absent where the kind of campaign has none.
#[derive(Debug, Deserialize)]
pub struct Summary {
    /// The share of cells in the target set.
    pub target_share: Option<f64>,
    /// Where the true share probably lies.
    pub target_share_interval: Option<[f64; 2]>,
    /// The area of those cells.
    pub target_area: Option<f64>,
    /// Where the true area probably lies.
    pub target_area_interval: Option<[f64; 2]>,
    /// The unit of that area.
    pub area_unit: Option<String>,
    /// `pass` or `fail`.
    pub verdict: Option<String>,
    /// The share of cells that the map is expected to have wrong.
    pub wrong_share: Option<f64>,
    /// The share of cells that are undecided.
    pub undecided_share: Option<f64>,
    /// The F1 score that the map is expected to have.
    pub expected_f1: Option<f64>,
    /// Where that score probably lies.
    pub expected_f1_interval: Option<[f64; 2]>,
    /// Roughly the share of readings that the priors save.
    pub prior_benefit: Option<f64>,
    /// Whether the sample is unlike those of its series.
    pub unusual: Option<bool>,
    /// The figures of each outcome, if there are several.
    #[serde(default)]
    pub outcomes: IndexMap<String, OutcomeSummary>,
    /// The least discrepancy of any run of a simulator.
    pub best_discrepancy: Option<f64>,
    /// The parameters whose posterior presses on a bound.
    #[serde(default)]
    pub at_bounds: Vec<String>,
    /// Whether the experiments ask for different parameters.
    #[serde(default)]
    pub experiments_disagree: bool,
    /// Whether to go on.
    pub stop: Stop,
}

/// What a calibration says of its parameters.
#[derive(Debug, Deserialize)]
pub struct Posterior {
    /// Whether it rests on discrepancies alone, so that its widths are only a guide.
    pub approximate: bool,
    /// Each parameter, by name.
    pub parameters: IndexMap<String, Parameter>,
    /// The separate regions that fit.
    pub modes: Vec<Value>,
}

/// The posterior of one parameter.
#[derive(Debug, Deserialize)]
pub struct Parameter {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
}

/// Advice on whether to go on.
#[derive(Debug, Deserialize)]
pub struct Stop {
    /// Whether to stop.
    pub recommended: bool,
    /// Why, or why fewer points came than were asked for.
    pub reason: Option<String>,
    /// What still stands in the way.
    #[serde(default)]
    pub waiting_for: Vec<Waiting>,
}

/// One thing that a stop waits for.
#[derive(Debug, Deserialize)]
pub struct Waiting {
    /// Which kind of thing.
    pub code: String,
    /// A sentence for people.
    pub detail: String,
}

/// The answer to an ask.
#[derive(Debug, Deserialize)]
pub struct Asked {
    /// Whether to go on.
    pub stop: Stop,
    /// The points to measure.
    pub suggestions: Vec<Suggestion>,
}

/// A point to measure.
#[derive(Debug, Deserialize)]
pub struct Suggestion {
    /// The id to answer with.
    pub id: Uuid,
    /// Where to measure.
    pub point: NamedPoint,
    /// The expected reading.
    pub mean: Option<f64>,
    /// The standard deviation of the surface there.
    pub sd: Option<f64>,
    /// The chance that the point is in the target set.
    pub probability: Option<f64>,
}

impl Rule {
    /// Whether its readings are passes and fails.
    pub fn is_trial(&self) -> bool {
        self.reading_type.as_deref() == Some("pass_fail")
    }
}

impl Campaign {
    /// Whether its last fit advised a stop.
    pub fn has_ended(&self) -> bool {
        (self.summary.as_ref()).is_some_and(|summary| summary.stop.recommended)
    }

    /// Whether its last fit found the sample unlike those of its series.
    pub fn is_unusual(&self) -> bool {
        (self.summary.as_ref()).is_some_and(|summary| summary.unusual == Some(true))
    }
}

impl Stop {
    /// Whether the points or the budget ran out. The points that came with it are still wanted.
    pub fn is_shortage(&self) -> bool {
        matches!(
            self.reason.as_deref(),
            Some("exhausted" | "budget" | "all_open")
        )
    }

    /// What to tell the user, if further readings have stopped improving the map.
    pub fn stalled(&self) -> Option<&str> {
        let stalled = self.waiting_for.iter().find(|one| one.code == "stalled");
        stalled.map(|one| one.detail.as_str())
    }

    /// The reason, in words.
    pub fn explanation(&self) -> &str {
        match self.reason.as_deref() {
            Some("exhausted") => "no point is left",
            Some("budget") => "the budget is used",
            Some("all_open") => "the remaining points wait for answers from others",
            Some("target_f1") => "the map is as good as the goal asks",
            Some("decided") => "next to nothing of the map is in doubt",
            Some("verdict") => "the verdict is in",
            Some("converged") => "more runs would not change the answer",
            Some("at_bound") => "a bound cuts the posterior off",
            Some("no_fit") => "no one set of parameters explains the data",
            Some(other) => other,
            None => "the campaign offers no point",
        }
    }
}
