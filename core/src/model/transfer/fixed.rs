//! The correction with the user's hyperparameters, and nothing added.

use super::{Design, Units};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::{Fixed, Setup};

pub(super) fn design(setup: &Setup, fixed: &Fixed, units: Units) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let lengths = setup.encoding.lengths(|index| {
        let axis = &setup.encoding.domain().axes()[index];
        let (low, high) = axis.bounds();
        let range = if axis.is_category() || high <= low {
            1.0
        } else {
            high - low
        };
        hyperpriors.fixed(fixed.length_scales[index] / range)
    });
    let kernel = Kernel::stationary(setup.settings.kernel, lengths)
        .scaled(hyperpriors.fixed(fixed.signal_sd / units.scale));
    // Every reading's noise is stated, so this one is never used.
    let noise = hyperpriors.fixed(1e-9);
    Design {
        kernel,
        hyperpriors,
        noise,
        units,
    }
}
