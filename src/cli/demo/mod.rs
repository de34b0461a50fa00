//! `strandline demo`: a simulated campaign against a real server.

mod calibration;
mod ingot;
mod level_set;
mod series;
mod stage;

use clap::{Args, ValueEnum};

use self::stage::Stage;
use super::output::Destination;

#[derive(Args)]
pub struct Arguments {
    /// What to show
    #[arg(default_value = "ingot")]
    job: Job,
    /// Seeds the instrument's noise and the campaign
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The true F1 score at which the ingot's map counts as found
    #[arg(long, default_value_t = 0.95, value_parser = score)]
    f1: f64,
    #[command(flatten)]
    picture: Destination,
}

#[derive(Clone, Copy, ValueEnum)]
enum Job {
    /// Find the defective zone of a silicon ingot, with and without a prior
    Ingot,
    /// Map a lot of wafers from no history, with fewer readings as the series learns
    Series,
    /// Fit a simulator's two parameters to noisy data
    Calibration,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        self.picture.check()?;
        let stage = Stage::open(self.picture)?;
        match self.job {
            Job::Ingot => level_set::show(&stage, self.seed, self.f1)?,
            Job::Series => series::show(&stage, self.seed)?,
            Job::Calibration => calibration::show(&stage, self.seed)?,
        }
        stage.linger()
    }
}

fn score(text: &str) -> Result<f64, &'static str> {
    let score = text.parse().ok();
    (score.filter(|score| (0.0..=1.0).contains(score))).ok_or("expected a number from 0 to 1")
}
