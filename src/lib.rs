//! Finds where a costly measurement crosses a threshold, in as few measurements as possible.
//!
//! This crate is the `strandline` program: its server, client and command line. The campaigns and
//! their maths are in [`strandline_core`], whose modules are also named here.

pub mod bench;
pub mod cli;
pub mod client;
pub mod http;
pub mod render;
pub mod server;
pub mod service;
pub mod store;
pub mod worker;

pub use strandline_core::{calibration, campaign, domain, gp, level_set, model, numeric, table};
