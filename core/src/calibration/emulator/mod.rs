//! Gaussian processes that stand in for the simulator.

mod components;
mod discrepancy;
mod features;
mod nest;
mod outputs;
mod process;
mod residuals;
mod stretch;
mod surface;
#[cfg(test)]
mod tests;

pub(super) use discrepancy::DiscrepancyEmulator;
pub(super) use outputs::OutputEmulator;

use crate::domain::Points;

/// What an emulator makes of one state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Assessment {
    /// Of the data, with the emulator's own variance allowed for.
    pub log_likelihood: f64,
    /// The emulator's variance, over what the data could resolve.
    pub doubt: f64,
    /// How much a run here may better the best so far, in units of χ² and up to a constant.
    pub promise: f64,
}

/// The emulator that the runs so far allow.
#[derive(Debug)]
pub(super) enum Emulator {
    /// Too few runs: the data say nothing yet.
    Untrained,
    Outputs(OutputEmulator),
    Discrepancy(DiscrepancyEmulator),
}

impl Emulator {
    pub fn assess(&self, states: &Points) -> Vec<Assessment> {
        match self {
            Self::Untrained => vec![
                Assessment {
                    doubt: f64::MAX,
                    ..Assessment::default()
                };
                states.len()
            ],
            Self::Outputs(emulator) => emulator.assess(states),
            Self::Discrepancy(emulator) => emulator.assess(states),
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

/// Leaves a size alone up to `knee`, and then bends it smoothly to at most twice that.
///
/// One run that blew up would otherwise set an emulator's variance everywhere.
fn saturate(size: f64, knee: f64) -> f64 {
    if size <= knee {
        size
    } else {
        knee * (2.0 - knee / size)
    }
}
