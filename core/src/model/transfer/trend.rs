//! What every member needs beside its own terms when the readings are passes and fails.
//!
//! A pass says nothing of how far away the edge is, so local terms alone would draw an island around
//! each reading. A plane and a bowl carry it further.

use super::Design;
use crate::gp::Kernel;
use crate::model::Setup;

/// The share of its size that the trend keeps where a prior gives the broad shape.
const BESIDE_A_PRIOR: f64 = 0.2;

pub(super) fn added(mut design: Design, setup: &Setup, has_prior: bool) -> Design {
    let size = if has_prior { BESIDE_A_PRIOR } else { 1.0 };
    let mut learned = |median: f64, log_sd: f64| design.hyperpriors.log_normal(median, log_sd);
    let plane = Kernel::Plane(setup.encoding.straight().collect());
    let bowl = (plane.clone() * plane.clone()).scaled(learned(size, 1.0));
    let mut kernel = design.kernel + plane.scaled(learned(3.0 * size, 1.0)) + bowl;
    // A chip's pass has almost no chance in it, and a listener's has much. A baseline has shown which.
    if design.units.baseline.is_none() {
        kernel = kernel.scaled(learned(2.0, 1.5));
    }
    Design { kernel, ..design }
}
