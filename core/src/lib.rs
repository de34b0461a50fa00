//! Strandline's campaigns, models and file readers.
//!
//! Nothing here is async, does I/O or reads a clock: time and seeds are arguments. A Rust program
//! can therefore run exactly what the server runs:
//!
//! ```
//! use std::sync::Arc;
//!
//! use strandline_core::domain::{AxisSpec, Domain, DomainSpec};
//! use strandline_core::level_set::{Fit, Problem, Request, Target};
//! use strandline_core::model::{Memo, Reading};
//!
//! let axes = vec![AxisSpec::stepped("dose", 0.0, 10.0, 0.1)];
//! let problem = Arc::new(Problem {
//!     domain: Arc::new(Domain::new(&DomainSpec { axes, ..Default::default() })?),
//!     priors: Vec::new(),
//!     model: Default::default(),
//!     target: Target::Above(2.0),
//!     beta: 1.96,
//!     acquisition: Default::default(),
//!     target_f1: None,
//!     seed: 7,
//! });
//! let mut readings = Vec::new();
//! let mut fit = Fit::compute(problem.clone(), Vec::new(), &Memo::default(), None)?;
//! for ordinal in 0..10 {
//!     let point = fit.suggest(&Request { count: 1, ordinal, ..Default::default() }).remove(0).point;
//!     readings.push(Reading { value: point[0].sqrt(), point, sd: None });
//!     fit = Fit::compute(problem.clone(), readings.clone(), fit.memo(), Some(&fit))?;
//! }
//! // The root passes 2 at a dose of 4, which leaves 60% of the axis above it.
//! assert!((fit.summary().target_share - 0.6).abs() < 0.02);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod calibration;
pub mod campaign;
pub mod domain;
pub mod gp;
pub mod level_set;
pub mod model;
pub mod numeric;
pub mod table;
