//! The correction with the user's hyperparameters, and nothing added.

use super::{Design, Units};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::{Basis, Fixed};

pub(super) fn design(basis: &Basis, fixed: &Fixed, units: Units) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let lengths = basis.encoding.lengths(|index| {
        let axis = &basis.encoding.domain().axes()[index];
        let (low, high) = axis.bounds();
        let range = if axis.is_category() || high <= low {
            1.0
        } else {
            high - low
        };
        hyperpriors.fixed(fixed.length_scales[index] / range)
    });
    let kernel = Kernel::stationary(basis.settings.kernel, lengths)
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
