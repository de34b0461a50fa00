//! Level set campaigns against a known truth, scored after every measurement.

mod distortion;
mod functions;
mod history;
mod outcome;
mod plot;
mod report;
mod run;
mod score;
mod task;

pub use distortion::Distortion;
pub use outcome::Outcome;
pub use plot::svg;
pub use report::{csv, honesty_table, table};
pub use run::{Plan, Strategy};
pub(super) use score::score;
pub use task::Task;
