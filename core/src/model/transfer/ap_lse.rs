//! The prior, adapted to `vanilla`'s mean and then corrected again: `u(x) + k(x, X)(α + A⁻¹Dα)`.
//!
//! After "Robust Transfer Learning for Active Level Set Estimation with Locally Adaptive Gaussian
//! Process Prior".

use super::vanilla::Vanilla;
use super::{Design, Method, Observed, Seen, Solution};
use crate::model::Setup;
use crate::model::prior::Prior;
use crate::numeric::linalg::{self, Singular};
use crate::numeric::simd;

#[derive(Debug)]
pub(super) struct ApLse;

impl Method for ApLse {
    fn name(&self) -> &'static str {
        "ap_lse"
    }

    fn design(&self, setup: &Setup, prior: &Prior, seen: Seen) -> Design {
        Vanilla.design(setup, prior, seen)
    }

    fn solve(&self, _: &Prior, observed: Observed) -> Result<Solution, Singular> {
        let mut solution = observed.solved();
        let whitener = solution.posterior.whitener();
        let mut unexplained = whitener.weights(linalg::as_column(&solution.whitened));
        simd::update(
            unexplained.as_mut_slice(),
            &observed.noise(),
            |alpha, noise| alpha * noise,
        );
        let again = whitener.whiten(linalg::view(&unexplained));
        simd::update(&mut solution.whitened, again.as_slice(), |first, again| {
            first + again
        });
        Ok(solution)
    }
}

#[test]
fn obeys_the_transfer_laws() {
    super::laws::check(&ApLse);
}
