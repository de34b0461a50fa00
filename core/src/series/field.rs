//! The smooth field by which a sample differs from the mean.

use super::history::{History, Sample};
use crate::gp::{Covariance, Hyperpriors, Kernel, Posterior, Shape};
use crate::numeric::linalg::{self, view};

/// The variance that a reading may add to the field, beside one for the field and one for its level.
const NUGGET: f64 = 0.1;

/// How closely a field follows a sample's readings.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// The length scale, as a share of each axis.
    pub length: f64,
    /// It rests on no more readings than this.
    pub most_readings: usize,
}

/// The field's kernel at this `length`, and the logarithms of its hyperparameters.
pub(super) fn kernel(history: &History, length: f64) -> (Kernel, Vec<f64>) {
    let mut hyperpriors = Hyperpriors::default();
    let lengths = history.encoding.shared_length(hyperpriors.fixed(length));
    (
        Kernel::stationary(Shape::Matern32, lengths),
        hyperpriors.medians(),
    )
}

/// How far `sample` lies from the `mean` at some `sites`, as its readings suggest.
pub(super) fn deviations(
    history: &History,
    sample: &Sample,
    mean: &[f64],
    grain: Grain,
    sites: &[usize],
) -> Vec<f64> {
    if sites.is_empty() || sample.sites.is_empty() {
        return vec![0.0; sites.len()];
    }
    let (known, (kernel, logs)) = (
        sample.thinned(grain.most_readings),
        kernel(history, grain.length),
    );
    let prior = Posterior::prior(
        Covariance::new(Kernel::Constant + kernel, &logs),
        history.coordinates.ncols(),
    );
    let posterior = prior.observe(
        &history.coordinates.select_rows(&known.sites),
        &vec![NUGGET; known.sites.len()],
    );
    let posterior = posterior.expect("a covariance with a nugget has a factor");
    let values: Vec<f64> = known
        .readings()
        .map(|(site, value)| value - mean[site])
        .collect();
    let whitened = posterior.whitener().whiten(linalg::as_column(&values));
    posterior
        .means(&history.coordinates.select_rows(sites), view(&whitened))
        .data
        .into()
}
