//! The prior plus a local correction: the model that `vanilla` and `ap_lse` share.

use super::{Design, Units, correction, isotropic, learned_noise};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::prior::Prior;
use crate::model::{Basis, Fixed};

pub(super) fn design(basis: &Basis, prior: &Prior) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let mut kernel = correction(basis, &mut hyperpriors);
    if prior.is_uncertain {
        // Beyond the prior's reach its value is a guess, however well it does elsewhere.
        let length = hyperpriors.fixed(0.15 * basis.encoding.diagonal());
        kernel = kernel + Kernel::feature(prior.columns.beyond) * isotropic(basis, length);
    }
    let noise = learned_noise(&mut hyperpriors);
    Design {
        kernel,
        hyperpriors,
        noise,
        units: Units::of_prior(prior),
    }
}

/// The correction with the user's hyperparameters, and nothing added.
pub(super) fn fixed_design(basis: &Basis, fixed: &Fixed, units: Units) -> Design {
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
