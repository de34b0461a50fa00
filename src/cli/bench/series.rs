//! `strandline bench series`: what a series learns of a simulated lot.

use anyhow::Result;
use clap::builder::RangedU64ValueParser;

use crate::bench::series;

/// How many wafers make up the history that stops are tried after.
const EARLIER: usize = 25;

#[derive(clap::Args)]
pub struct Arguments {
    /// Lots to average the error over
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=1000))]
    lots: u64,
    /// Wafers in each, mapped in turn from no history
    #[arg(long, default_value_t = 12, value_parser = count())]
    wafers: usize,
    /// Readings on each of those
    #[arg(long, default_value_t = 12, value_parser = count())]
    readings: usize,
    /// Wafers of each kind that are measured until a stop is advised
    #[arg(long, default_value_t = 40, value_parser = count())]
    stops: usize,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        println!(
            "{}",
            series::learning(self.lots, self.wafers, self.readings)?
        );
        println!("{}", series::stops(EARLIER, self.stops)?);
        print!("{}", series::speed()?);
        Ok(())
    }
}

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1000)
}
