//! Diff-GP: moves the source points by a learned difference, and pools them with the readings.
//!
//! After Shilton, Gupta, Rana and Venkatesh (2017), "Regret Bounds for Transfer Learning in
//! Bayesian Optimisation". The pooled process keeps the source's hyperparameters.

use super::terms::{correction, learned_noise};
use super::{Design, Method, Observed, Seen, Solution, Units};
use crate::gp::{Hyperpriors, Kernel, Posterior};
use crate::model::prior::{MOST_EXACT_POINTS, Prior};
use crate::model::{Layout, PriorData, Setup, Unsupported};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, Singular};

#[derive(Debug)]
pub(super) struct DiffGp;

impl Method for DiffGp {
    fn name(&self) -> &'static str {
        "diff_gp"
    }

    /// The model of the difference, for which the source's uncertainty is extra noise.
    fn design(&self, setup: &Setup, prior: &Prior, _: Seen) -> Design {
        let mut hyperpriors = Hyperpriors::default();
        let kernel = correction(setup, &mut hyperpriors)
            + Kernel::feature(prior.columns.sd) * setup.encoding.pointwise(&mut hyperpriors);
        let noise = learned_noise(&mut hyperpriors);
        Design {
            kernel,
            hyperpriors,
            noise,
            units: Units::of_prior(prior),
        }
    }

    /// One process over the moved source points and then the readings.
    fn solve(&self, prior: &Prior, observed: Observed) -> Result<Solution, Singular> {
        let source = prior
            .scattered()
            .expect("only scattered priors pass the check");
        let difference = &observed.process.posterior;
        let residuals = observed.process.values();
        let features = difference.sites().ncols();
        let source_sites: Matrix = source
            .posterior
            .sites()
            .clone()
            .resize_horizontally(features, 0.0);
        let whitened = difference.whitener().whiten(linalg::as_column(&residuals));
        let shifts = difference.means(&source_sites, linalg::view(&whitened));
        let moved = source
            .values
            .iter()
            .zip(&shifts)
            .map(|(value, shift)| value + shift);
        let doubts = source
            .noise
            .iter()
            .zip(difference.variances(&source_sites))
            .map(|(own, added)| own + added);

        let sites = linalg::stack(&[&source_sites, difference.sites()], features);
        let noise: Vec<f64> = doubts.chain(observed.noise()).collect();
        let pooled = Posterior::prior(source.posterior.covariance().clone(), features)
            .observe(&sites, &noise)?;
        let units = Units {
            baseline: None,
            ..observed.units
        };
        let readings = residuals.iter().zip(prior.values(difference.sites()));
        let readings = readings.map(|(residual, baseline)| residual + baseline);
        let values: Vec<f64> = moved.chain(readings).collect();
        Ok(Solution::new(units, pooled, &values, observed.readings))
    }

    fn is_incremental(&self) -> bool {
        false
    }

    fn check(&self, prior: &PriorData) -> Result<(), Unsupported> {
        let can_pool = prior.layout == Layout::Scattered && prior.values.len() <= MOST_EXACT_POINTS;
        can_pool.then_some(()).ok_or(Unsupported::DiffGpPrior)
    }
}

#[test]
fn obeys_the_transfer_laws() {
    super::laws::check(&DiffGp);
}
