//! The pieces that the methods build their kernels from.

use crate::gp::{Hyperpriors, Kernel, Parameter, Shape};
use crate::model::Setup;

/// The campaign's kernel with a length scale for each feature. The medians are a `length`, as a
/// share of a square's diagonal, and an `amplitude`.
pub(super) fn local(
    setup: &Setup,
    hyperpriors: &mut Hyperpriors,
    length: f64,
    amplitude: f64,
) -> Kernel {
    let encoding = &setup.encoding;
    // A few readings lie ever further apart as features are added, and fewer of those matter.
    let median = length * encoding.diagonal() * (encoding.width() as f64 / 2.0).powf(0.25);
    // Trials show little of a length, and a short one turns each chance result into an island.
    let (median, log_sd) = if setup.has_trials() {
        (2.0 * median, 0.75)
    } else {
        (median, 1.25)
    };
    let lengths = encoding.lengths(|_| hyperpriors.log_normal(median, log_sd));
    Kernel::stationary(setup.settings.kernel, lengths)
        .scaled(hyperpriors.log_normal(amplitude, 1.0))
}

/// What is added to a prior: smaller and more local than a whole surface.
pub(super) fn correction(setup: &Setup, hyperpriors: &mut Hyperpriors) -> Kernel {
    local(setup, hyperpriors, 0.12, 0.4)
}

/// A Matérn 5/2 kernel with one length scale in every direction.
pub(super) fn isotropic(setup: &Setup, length: Parameter) -> Kernel {
    Kernel::stationary(Shape::Matern52, setup.encoding.shared_length(length))
}

pub(super) fn learned_noise(hyperpriors: &mut Hyperpriors) -> Parameter {
    hyperpriors.log_normal(0.1, 1.5)
}
