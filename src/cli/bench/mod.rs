//! `strandline bench`: what each method would cost on a problem whose answer is known.

mod calibration;
mod load;
mod readings;
mod series;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use crate::bench::level_set::{self, Distortion, Plan, Strategy, Task};
use strandline_core::level_set::AcquisitionName;
use strandline_core::model::Transfer;

/// The flags of a level set benchmark.
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    other: Option<Other>,
    /// bird, mc3d or mishra with an optional :kappa, or a folder with source.csv, target.csv and task.json
    #[arg(value_name = "PROBLEM", default_value = "mishra")]
    problems: Vec<String>,
    /// Methods to compare: auto, ap_lse, vanilla, diff_gp, none
    #[arg(long, value_delimiter = ',', value_parser = by_name::<Transfer>, default_value = "auto,none")]
    transfer: Vec<Transfer>,
    /// Rules to compare: straddle, randomized_straddle, c2lse, rmile, lookahead, random, auto
    #[arg(long, value_delimiter = ',', value_parser = by_name::<AcquisitionName>, default_value = "straddle")]
    acquisition: Vec<AcquisitionName>,
    /// Campaigns for each problem, method and rule
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    runs: u64,
    /// The seed of the first run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this many measurements, if the problem's own budget is larger
    #[arg(long)]
    budget: Option<usize>,
    /// Spoil the prior first
    #[arg(long, value_enum, default_value_t)]
    prior: Distortion,
    /// Run as the published method does: plain maximum likelihood, and no exploring picks
    #[arg(long)]
    as_published: bool,
    /// Check the advice to stop against this F1, in place of the usual goal
    #[arg(long, value_name = "F1")]
    target_f1: Option<f64>,
    /// Write every curve to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw F1 against measurements in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Other {
    /// Calibrate simulators whose exact posteriors are known
    Calibration(calibration::Arguments),
    /// Map a simulated lot wafer by wafer, with a series and without
    Series(series::Arguments),
    /// Compare passes and fails, limits and several outcomes with telling one plain number
    Readings(readings::Arguments),
    /// Load a server on this machine with instruments and dashboards
    Load(load::Arguments),
}

impl Arguments {
    /// Runs the campaigns and reports on them.
    pub fn run(self) -> Result<()> {
        match self.other {
            Some(Other::Calibration(arguments)) => return arguments.run(),
            Some(Other::Series(arguments)) => return arguments.run(),
            Some(Other::Readings(arguments)) => return arguments.run(),
            Some(Other::Load(arguments)) => return arguments.run(),
            None => {}
        }
        let mut tasks: Vec<Task> = self
            .problems
            .iter()
            .map(|name| Task::load(name))
            .collect::<Result<_>>()?;
        tasks
            .iter_mut()
            .for_each(|task| task.budget = task.budget.min(self.budget.unwrap_or(usize::MAX)));
        let with_rules = |&transfer: &Transfer| {
            self.acquisition.iter().map(move |&acquisition| Strategy {
                transfer,
                acquisition,
            })
        };
        let strategies: Vec<Strategy> = self.transfer.iter().flat_map(with_rules).collect();
        let plan = Plan {
            runs: self.runs,
            seed: self.seed,
            distortion: self.prior,
            as_published: self.as_published,
            target_f1: self.target_f1,
        };

        let measurements = tasks
            .iter()
            .map(|task| task.budget * strategies.len())
            .sum::<usize>() as u64
            * self.runs;
        let progress = ProgressBar::new(measurements).with_style(ProgressStyle::with_template(
            "{wide_bar} {pos}/{len} measurements, {eta} left",
        )?);
        let pairs = tasks
            .iter()
            .flat_map(|task| strategies.iter().map(move |&strategy| (task, strategy)));
        let outcomes: Vec<_> = pairs
            .map(|(task, strategy)| plan.run(task, strategy, &|| progress.inc(1)))
            .collect::<Result<_>>()?;
        progress.finish_and_clear();

        print!("{}", level_set::table(&outcomes));
        print!("\n{}", level_set::honesty_table(&outcomes));
        save(self.csv, &level_set::csv(&outcomes)?)?;
        save(self.svg, level_set::svg(&outcomes).as_bytes())
    }
}

fn save(path: Option<PathBuf>, contents: &[u8]) -> Result<()> {
    path.map_or(Ok(()), |path| {
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    })
}

/// Parses a name as the API spells it.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, Error> {
    T::deserialize(StrDeserializer::new(name))
}
