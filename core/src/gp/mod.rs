//! Zero-mean Gaussian processes: kernels, conditioning and hyperparameter fitting.
//!
//! Inputs are *sites*: a matrix with a row for each point and a column for each feature.
//! Formulas write `X` for the observed sites, `A = K(X, X) + D` for their covariance with noise
//! `D`, and `W = L⁻¹` for the inverse of its Cholesky factor.

mod chart;
mod covariance;
mod hyperparameters;
mod hyperposterior;
mod kernel;
mod posterior;
mod propagation;
mod rows;
mod shape;
mod sign;
mod whitener;

pub use chart::Chart;
pub use covariance::Covariance;
pub use hyperparameters::{Hyperpriors, Parameter};
pub use hyperposterior::{Hyperposterior, Noise, Slope};
pub use kernel::Kernel;
pub use posterior::Posterior;
pub use propagation::{Conditioned, Evidence};
pub use rows::Rows;
pub use shape::Shape;
pub use sign::{Gaussian, Sign};
pub use whitener::Whitener;
