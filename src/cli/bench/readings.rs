//! `strandline bench readings`: what passes, limits and several outcomes gain over one plain number.

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::bench::readings::{self, CASES};

#[derive(clap::Args)]
pub struct Arguments {
    /// The cases to run; all by default
    #[arg(value_name = "CASE", value_parser = PossibleValuesParser::new(CASES.map(|case| case.name)))]
    cases: Vec<String>,
    /// Campaigns for each
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=1000))]
    runs: u64,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut cases = CASES.to_vec();
        cases.retain(|case| {
            self.cases.is_empty() || self.cases.iter().any(|name| name == case.name)
        });
        print!("{}", readings::table(&cases, self.runs)?);
        Ok(())
    }
}
