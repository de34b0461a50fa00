//! Benchmarks of a series, on a simulated lot.

mod lot;

pub use lot::{Lot, Wafer};
