//! Diff-GP: moves the source points by a learned difference, and pools them with the readings.
//!
//! After Shilton, Gupta, Rana and Venkatesh (2017), "Regret Bounds for Transfer Learning in
//! Bayesian Optimisation". The pooled process keeps the source's hyperparameters.

use super::{Design, Units, correction, learned_noise, pointwise};
use crate::gp::{Hyperpriors, Kernel, Posterior};
use crate::model::Basis;
use crate::model::prior::{Prior, Scattered};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, Singular};

/// The model of the difference, for which the source's uncertainty is extra noise.
pub(super) fn design(basis: &Basis, prior: &Prior) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let kernel = correction(basis, &mut hyperpriors)
        + Kernel::feature(prior.columns.sd) * pointwise(basis, &mut hyperpriors);
    let noise = learned_noise(&mut hyperpriors);
    Design {
        kernel,
        hyperpriors,
        noise,
        units: Units::of_prior(prior),
    }
}

/// One process over the moved source points and then the readings, with the values of both.
pub(in crate::model) fn pool(
    source: &Scattered,
    difference: &Posterior,
    residuals: &[f64],
    readings: &[f64],
    noise: &[f64],
) -> Result<(Posterior, Vec<f64>), Singular> {
    let features = difference.sites().ncols();
    let source_sites: Matrix = source
        .posterior
        .sites()
        .clone()
        .resize_horizontally(features, 0.0);
    let whitened = difference.whitener().whiten(linalg::as_column(residuals));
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
    let noise: Vec<f64> = doubts.chain(noise.iter().copied()).collect();
    let pooled = Posterior::prior(source.posterior.covariance().clone(), features)
        .observe(&sites, &noise)?;
    Ok((pooled, moved.chain(readings.iter().copied()).collect()))
}
