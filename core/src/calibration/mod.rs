//! Finds a simulator's parameters from experiments in few runs, and says how sure that is.
//!
//! An emulator stands in for the simulator: of its outputs where the runs give them, and otherwise
//! of the discrepancy. [`Fit::compute`] conditions it on the runs and explores the posterior that
//! it implies. Inside this module parameters are *states*: points of the unit cube, followed by the
//! coordinates of each noise that is learned.

mod crashes;
mod emulator;
mod estimate;
mod experiment;
mod fit;
mod frame;
mod gaps;
mod noise;
mod parameters;
mod posterior;
mod prediction;
mod problem;
mod projection;
mod ruled_out;
mod sampling;
mod search;
mod span;
mod suggest;
mod summary;

pub use experiment::{Experiment, ExperimentSpec, NoiseKind, NoiseSd, Outputs};
pub use fit::{Fit, FitError, Method, Run};
pub use posterior::{Best, Mode, ParameterSummary, Posterior};
pub use prediction::Prediction;
pub use problem::{Inference, Problem};
pub use ruled_out::RuledOut;
pub use summary::{Advice, Summary};
