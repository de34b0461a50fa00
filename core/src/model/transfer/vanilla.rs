//! The prior plus a local correction: `u(x) + k(x, X) α`.

use super::terms::{correction, isotropic, learned_noise};
use super::{Design, Method, Seen, Units};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::Setup;
use crate::model::prior::Prior;

#[derive(Debug)]
pub(super) struct Vanilla;

impl Method for Vanilla {
    fn name(&self) -> &'static str {
        "vanilla"
    }

    fn design(&self, setup: &Setup, prior: &Prior, _: Seen) -> Design {
        let mut hyperpriors = Hyperpriors::default();
        let mut kernel = correction(setup, &mut hyperpriors);
        if prior.is_uncertain {
            // Beyond the prior's reach its value is a guess, however well it does elsewhere.
            let length = hyperpriors.fixed(0.15 * setup.encoding.diagonal());
            kernel = kernel + Kernel::feature(prior.columns.beyond) * isotropic(setup, length);
        }
        let noise = learned_noise(&mut hyperpriors);
        Design {
            kernel,
            hyperpriors,
            noise,
            units: Units::of_prior(prior),
        }
    }
}

#[test]
fn obeys_the_transfer_laws() {
    super::laws::check(&Vanilla);
}
