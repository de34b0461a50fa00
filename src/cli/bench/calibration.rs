//! `strandline bench calibration`: how close a calibration comes to posteriors that are known.

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;

use super::by_name;
use crate::bench::calibration::{CASES, Plan, Report};
use strandline_core::calibration::Inference;

/// The flags of a calibration benchmark.
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The simulators to calibrate
    #[arg(value_name = "CASE", default_value = "sine", value_parser = PossibleValuesParser::new(CASES.iter().map(|case| case.name)))]
    cases: Vec<String>,
    /// Calibrations of each, with seeds from 0
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    trials: u64,
    /// Runs of the simulator in each, in place of the case's own budget
    #[arg(long)]
    budget: Option<usize>,
    /// Runs in each ask
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=384))]
    batch: u16,
    /// End each calibration when a stop is advised, in place of using its budget
    #[arg(long)]
    obey_advice: bool,
    /// Tell only each run's discrepancy, and not its outputs
    #[arg(long)]
    discrepancy_only: bool,
    /// How the hyperparameters are then settled: map or mcmc
    #[arg(long, value_parser = by_name::<Inference>, default_value = "map", requires = "discrepancy_only")]
    inference: Inference,
    /// Leave out the experiment's sd, so that it is learned
    #[arg(long, conflicts_with = "discrepancy_only")]
    learn_noise: bool,
}

impl Arguments {
    /// Runs the trials, and prints a row for each case as it ends.
    pub fn run(self) -> Result<()> {
        let Self {
            cases,
            trials,
            budget,
            batch,
            obey_advice,
            discrepancy_only,
            inference,
            learn_noise,
        } = self;
        let plan = Plan {
            trials,
            budget,
            batch: batch.into(),
            obeys_advice: obey_advice,
            discrepancy_only,
            inference,
            learns_noise: learn_noise,
        };
        let progress = ProgressBar::new(trials * cases.len() as u64);
        println!("{}", Report::HEADER);
        for case in CASES
            .iter()
            .filter(|case| cases.iter().any(|name| name == case.name))
        {
            let report = Report::run(case, plan, || progress.inc(1)).context(case.name)?;
            progress.suspend(|| println!("{report}"));
        }
        progress.finish_and_clear();
        Ok(())
    }
}
