//! Finds a simulator's parameters from experiments in few runs, and says how sure that is.
//!
//! An emulator stands in for the simulator: of its outputs where the runs give them, and otherwise
//! of the discrepancy. [`Fit::compute`] conditions it on the runs and explores the posterior that
//! it implies. Inside this module parameters are *states*: points of the unit cube, followed by a
//! coordinate for each experiment whose noise is learned.

mod crashes;
mod emulator;
mod estimate;
mod experiment;
mod fit;
mod frame;
mod parameters;
mod posterior;
mod problem;
mod ruled_out;
mod sampling;
mod suggest;
mod summary;

pub use experiment::{Experiment, ExperimentSpec, NoiseSd, Outputs};
pub use fit::{Fit, FitError, Method, Run};
pub use posterior::{Best, Mode, ParameterSummary, Posterior, Prediction};
pub use problem::{Inference, Problem};
pub use ruled_out::RuledOut;
pub use summary::{Advice, Summary};
