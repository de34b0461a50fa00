//! Calibrates simulators whose exact posteriors are known, and scores the answers.

mod cases;
mod exact;
mod trial;

use std::fmt;
use std::time::Duration;

use rayon::prelude::*;

pub use cases::{CASES, Case};

use exact::Exact;
use strandline_core::calibration::Inference;
use trial::Trial;

/// With outputs told, a trial passes with every mean within this many exact sds,
const MEAN_TOLERANCE: f64 = 0.2;
/// and every sd within this share of the exact one.
const WIDTH_TOLERANCE: f64 = 0.15;
/// With discrepancies alone, it passes with its best run within this many sds of the optimum.
const BEST_TOLERANCE: f64 = 0.3;

/// How each case is run.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How many calibrations, with seeds from 0.
    pub trials: u64,
    /// Runs of the simulator in each, in place of the case's own budget.
    pub budget: Option<usize>,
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
    pub const HEADER: &str = "| Case | Parameters | Runs | Passed | Worst distance | Worst width | Truth kept | Told to stop | Told wrongly | Ask | Posterior |\n|---|---|---|---|---|---|---|---|---|---|---|";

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

    fn passed(&self, trial: &Trial) -> bool {
        if self.plan.discrepancy_only {
            trial.distance <= BEST_TOLERANCE
        } else {
            trial.distance <= MEAN_TOLERANCE && trial.width_error <= WIDTH_TOLERANCE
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
        let cells = [
            self.case.name.to_owned(),
            self.case.parameters.len().to_string(),
            self.plan.budget.unwrap_or(self.case.budget).to_string(),
            format!(
                "{} of {}",
                count(&|trial| self.passed(trial)),
                self.trials.len()
            ),
            format!("{:.3}", worst(|trial| trial.distance)),
            format!("{:.0}%", 100.0 * worst(|trial| trial.width_error)),
            count(&|trial| trial.keeps_truth).to_string(),
            count(&|trial| trial.is_advised).to_string(),
            count(&|trial| trial.is_advised && !self.passed(trial)).to_string(),
            seconds(|trial| trial.ask),
            seconds(|trial| trial.sampling),
        ];
        write!(formatter, "| {} |", cells.join(" | "))
    }
}
