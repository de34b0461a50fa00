//! Strandline's campaigns, models and file readers.
//!
//! Nothing here is async, does I/O or reads a clock: time and seeds are arguments. A Rust program
//! can therefore run exactly what the server runs:
//!
//! ```
//! use std::sync::Arc;
//!
//! use strandline_core::domain::{AxisSpec, Domain, DomainSpec};
//! use strandline_core::level_set::{Problem, Study, Target};
//! use strandline_core::model::Reading;
//!
//! let axes = vec![AxisSpec::stepped("dose", 0.0, 10.0, 0.1)];
//! let mut study = Study::new(Problem {
//!     domain: Arc::new(Domain::new(&DomainSpec { axes, ..Default::default() })?),
//!     priors: Vec::new(),
//!     model: Default::default(),
//!     target: Target::Above(2.0),
//!     beta: 1.96,
//!     acquisition: Default::default(),
//!     target_f1: None,
//!     seed: 7,
//! })?;
//! while study.readings().len() < 10 && let Some(pick) = study.ask() {
//!     study.tell(Reading { value: pick.point[0].sqrt(), point: pick.point, sd: None })?;
//! }
//! // The root passes 2 at a dose of 4, which leaves 60% of the axis above it.
//! assert!((study.fit().summary().target_share - 0.6).abs() < 0.02);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod calibration;
pub mod campaign;
pub mod domain;
pub mod gp;
pub mod level_set;
pub mod model;
pub mod numeric;
pub mod series;
pub mod table;
pub mod value;
