//! Gaussian processes that stand in for the simulator.

#[cfg(test)]
mod cases;
mod discrepancy;
mod outputs;

pub(super) use discrepancy::DiscrepancyEmulator;
pub(super) use outputs::OutputEmulator;

use crate::domain::Points;

/// What an emulator makes of one state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assessment {
    /// Of the data, with the emulator's own variance allowed for.
    pub log_likelihood: f64,
    /// The emulator's variance, over what the data could resolve.
    pub doubt: f64,
}

/// The emulator that the runs so far allow.
#[derive(Debug)]
pub(super) enum Emulator {
    /// Too few runs: the data say nothing yet.
    Untrained,
    Outputs(Box<OutputEmulator>),
    Discrepancy(Box<DiscrepancyEmulator>),
}

impl Emulator {
    /// With the likelihood tempered to a `heat` of at most one.
    pub fn assess(&self, states: &Points, heat: f64) -> Vec<Assessment> {
        match self {
            Self::Untrained => vec![
                Assessment {
                    log_likelihood: 0.0,
                    doubt: f64::MAX,
                };
                states.len()
            ],
            Self::Outputs(emulator) => emulator.assess(states, heat),
            Self::Discrepancy(emulator) => {
                let mut assessed = emulator.assess(states);
                assessed.iter_mut().for_each(|it| it.log_likelihood *= heat);
                assessed
            }
        }
    }

    /// For each state, its misses in total standard deviations. The largest is its implausibility.
    pub fn scores(&self, states: &Points) -> Vec<Vec<f64>> {
        match self {
            Self::Untrained => vec![Vec::new(); states.len()],
            Self::Outputs(emulator) => emulator.scores(states),
            Self::Discrepancy(emulator) => {
                let scores = emulator.implausibility(states).into_iter();
                scores.map(|score| vec![score]).collect()
            }
        }
    }

    /// The runs from best to worst.
    pub fn ranked(&self) -> &[usize] {
        match self {
            Self::Untrained => &[],
            Self::Outputs(emulator) => emulator.ranked(),
            Self::Discrepancy(emulator) => emulator.ranked(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Untrained => 0,
            Self::Outputs(emulator) => emulator.bytes(),
            Self::Discrepancy(emulator) => emulator.bytes(),
        }
    }

    /// The emulator of outputs, if this is one.
    pub fn of_outputs(&self) -> Option<&OutputEmulator> {
        match self {
            Self::Outputs(emulator) => Some(emulator),
            Self::Untrained | Self::Discrepancy(_) => None,
        }
    }
}
