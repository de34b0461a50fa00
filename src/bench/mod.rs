//! Simulated campaigns, run through the same core as the server.

pub mod calibration;
pub mod level_set;
pub mod readings;
pub mod series;
mod table;

use table::markdown;
