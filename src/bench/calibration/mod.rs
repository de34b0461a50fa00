//! Calibrates simulators whose exact posteriors are known, and scores the answers.

mod case;
mod cases;
mod exact;
mod systems;
mod trial;

use std::fmt;
use std::time::Duration;

use rayon::prelude::*;

pub use case::Case;
pub use cases::CASES;

use exact::Exact;
use strandline_core::calibration::Inference;
use strandline_core::numeric::range;
use trial::{Score, Trial};

/// With outputs told, a trial passes with every mean within this many exact sds,
const MEAN_TOLERANCE: f64 = 0.2;
/// and every sd within this share of the exact one.
const WIDTH_TOLERANCE: f64 = 0.15;
/// With discrepancies alone, it passes with its best run within this many sds of the optimum.
const BEST_TOLERANCE: f64 = 0.3;
/// Advice to stop is wrong if a mean is then further off than this.
const ADVICE_TOLERANCE: f64 = 0.5;

/// How each case is run.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How many calibrations, with seeds from 0.
    pub trials: u64,
    /// Runs of the simulator in each, in place of the case's own budget.
    pub budget: Option<usize>,
    /// Runs in each ask.
    pub batch: usize,
    /// Whether a trial ends when it is advised to, in place of using its budget.
    pub obeys_advice: bool,
    /// Whether to tell only the discrepancy.
    pub discrepancy_only: bool,
    /// How the hyperparameters of a discrepancy's emulator are settled.
    pub inference: Inference,
    /// Whether the experiment's `sd` is left out.
    pub learns_noise: bool,
}

/// The trials of one case. It displays as a row of a Markdown table under [`Report::HEADER`].
pub struct Report {
    case: Case,
    plan: Plan,
    trials: Vec<Trial>,
}

impl Report {
    /// The head of the table.
    pub const HEADER: &str = "| Case | Parameters | Runs | Passed | Worst distance | Worst width | Truth kept | Told to stop | After | Told wrongly | Ask | Posterior |\n|---|---|---|---|---|---|---|---|---|---|---|---|";

    /// Runs the trials in parallel, and calls `progress` after each.
    pub fn run(case: &Case, plan: Plan, progress: impl Fn() + Sync) -> anyhow::Result<Self> {
        let exact = Exact::of(case, !plan.learns_noise);
        let trial = |seed| Trial::run(case, &exact, &plan, seed).inspect(|_| progress());
        let trials = (0..plan.trials)
            .into_par_iter()
            .map(trial)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            case: *case,
            plan,
            trials,
        })
    }

    fn passed(&self, score: &Score) -> bool {
        if self.plan.discrepancy_only {
            score.distance <= BEST_TOLERANCE
        } else {
            score.distance <= MEAN_TOLERANCE && score.width_error <= WIDTH_TOLERANCE
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let count =
            |test: &dyn Fn(&Trial) -> bool| self.trials.iter().filter(|trial| test(trial)).count();
        let worst = |figure: fn(&Trial) -> f64| self.trials.iter().map(figure).fold(0.0, f64::max);
        let seconds = |time: fn(&Trial) -> Duration| {
            let mut times: Vec<_> = self.trials.iter().map(time).collect();
            times.sort_unstable();
            format!(
                "{:.2} s",
                times
                    .get(times.len() / 2)
                    .map_or(0.0, Duration::as_secs_f64)
            )
        };
        let advised = || self.trials.iter().filter_map(|trial| trial.advised);
        let cells = [
            self.case.name.to_owned(),
            self.case.parameters.len().to_string(),
            self.plan.budget.unwrap_or(self.case.budget).to_string(),
            format!(
                "{} of {}",
                count(&|trial| self.passed(&trial.last)),
                self.trials.len()
            ),
            format!("{:.3}", worst(|trial| trial.last.distance)),
            format!("{:.0}%", 100.0 * worst(|trial| trial.last.width_error)),
            count(&|trial| trial.keeps_truth).to_string(),
            advised().count().to_string(),
            range(advised().map(|score| score.runs as f64))
                .map_or_else(String::new, |(least, most)| format!("{least} to {most}")),
            advised()
                .filter(|score| score.distance > ADVICE_TOLERANCE)
                .count()
                .to_string(),
            seconds(|trial| trial.ask),
            seconds(|trial| trial.last.sampling),
        ];
        write!(formatter, "| {} |", cells.join(" | "))
    }
}
