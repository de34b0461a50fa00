//! A process conditioned on observed sites.

use std::sync::Arc;

use faer::MatRef;
use rayon::prelude::*;

use super::{Covariance, Rows, Whitener};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, Singular, view, view_mut};

/// Everything about a posterior that does not depend on the observed values.
///
/// With `V = K(·, X) Wᵀ`, the covariance is `K − V Vᵀ`, and the mean for values `y` is `V · W y`.
/// So one posterior serves any number of outputs, each given as a *whitened* column `W y`.
#[derive(Clone, Debug)]
pub struct Posterior {
    covariance: Arc<Covariance>,
    sites: Matrix,
    whitener: Whitener,
}

impl Posterior {
    /// The process before any observation, on sites of `features` columns.
    pub fn prior(covariance: Covariance, features: usize) -> Self {
        Self {
            covariance: Arc::new(covariance),
            sites: linalg::zeros(0, features),
            whitener: Whitener::default(),
        }
    }

    /// The posterior after also observing `sites`, with these noise variances.
    pub fn observe(&self, sites: &Matrix, noise: &[f64]) -> Result<Self, Singular> {
        let mut corner = self.covariance.lower_triangle(sites.into());
        add_noise(&mut corner, noise);
        let cross = self.covariance.between(&self.sites, sites);
        // Among differences, a plain point is one from which nothing is taken.
        let features = self.sites.ncols();
        let padded = sites.clone().resize_horizontally(features, 0.0);
        Ok(Self {
            covariance: Arc::clone(&self.covariance),
            sites: linalg::stack(&[&self.sites, &padded], features),
            whitener: self.whitener.extended(&cross, corner)?,
        })
    }

    /// The prior covariance.
    pub fn covariance(&self) -> &Covariance {
        &self.covariance
    }

    /// The observed sites.
    pub fn sites(&self) -> &Matrix {
        &self.sites
    }

    /// Solves with the covariance of the observations.
    pub fn whitener(&self) -> &Whitener {
        &self.whitener
    }

    /// `V` at `sites`: a row for each, and a column for each observation.
    pub fn project<'a>(&'a self, sites: impl Into<Rows<'a>>) -> Matrix {
        self.whitener
            .project(&self.covariance.between(sites, &self.sites))
    }

    /// The mean of each whitened output at `sites`. It is far cheaper than the variance.
    pub fn means(&self, sites: &Matrix, whitened: MatRef<f64>) -> Matrix {
        let weights = self.whitener.weights(whitened);
        let blocks: Vec<Matrix> = (Rows::from(sites).blocks().into_par_iter())
            .map(|block| {
                linalg::product(
                    view(&self.covariance.between(block, &self.sites)),
                    view(&weights),
                )
            })
            .collect();
        linalg::stack(&blocks.iter().collect::<Vec<_>>(), whitened.ncols())
    }

    /// The variance at `sites`, without noise.
    pub fn variances(&self, sites: &Matrix) -> Vec<f64> {
        (Rows::from(sites).blocks().into_par_iter())
            .flat_map_iter(|block| self.variances_given(block, &self.project(block)))
            .collect()
    }

    /// The variance at sites whose projection is known.
    pub fn variances_given<'a>(&self, sites: impl Into<Rows<'a>>, projected: &Matrix) -> Vec<f64> {
        let mut variances = self.covariance.diagonal(sites);
        linalg::subtract_row_squares(&mut variances, projected);
        // Near an observation the two terms almost cancel, and rounding can leave a tiny negative.
        variances
            .iter_mut()
            .for_each(|variance| *variance = variance.max(0.0));
        variances
    }

    /// The covariance between two sets of sites, each given with its projection.
    pub fn between(&self, left: (&Matrix, &Matrix), right: (&Matrix, &Matrix)) -> Matrix {
        let mut covariance = self.covariance.between(left.0, right.0);
        linalg::add_product(
            view_mut(&mut covariance),
            -1.0,
            view(left.1),
            view(right.1).transpose(),
        );
        covariance
    }
}

/// Puts noise on the diagonal, with a floor that keeps repeated exact readings from being singular.
pub(super) fn add_noise(gram: &mut Matrix, noise: &[f64]) {
    const FLOOR: f64 = 1e-10;
    for (index, variance) in noise.iter().enumerate() {
        gram[(index, index)] += variance.max(FLOOR * gram[(index, index)]);
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use rand::RngExt;

    use super::*;
    use crate::gp::{Chart, Hyperpriors, Kernel, Shape};
    use crate::numeric::Fingerprint;

    fn process(signal_sd: f64, length: f64) -> Posterior {
        let mut hyperpriors = Hyperpriors::default();
        let length = hyperpriors.fixed(length);
        let kernel = Kernel::stationary(Shape::Matern52, [(0, length), (1, length)])
            .scaled(hyperpriors.fixed(signal_sd));
        Posterior::prior(Covariance::new(kernel, &hyperpriors.medians()), 2)
    }

    #[test]
    fn a_noisy_observation_pulls_the_mean_only_part_of_the_way() {
        let origin = Matrix::from_row_slice(1, 2, &[0.0, 0.0]);
        let posterior = process(2.0, 1.0).observe(&origin, &[1.0]).unwrap();
        let whitened = posterior.whitener().whiten(linalg::as_column(&[10.0]));
        // By hand: signal over signal plus noise is 4/5, of 10 for the mean and of 1 for the variance.
        assert_abs_diff_eq!(
            posterior.means(&origin, view(&whitened))[0],
            8.0,
            epsilon = 1e-12
        );
        assert_abs_diff_eq!(posterior.variances(&origin)[0], 0.8, epsilon = 1e-12);
    }

    #[test]
    fn two_exact_readings_of_one_site_are_averaged() {
        let twice = Matrix::from_row_slice(2, 2, &[0.3, 0.3, 0.3, 0.3]);
        let posterior = process(1.0, 1.0).observe(&twice, &[0.0; 2]).unwrap();
        let whitened = posterior.whitener().whiten(linalg::as_column(&[1.0, 3.0]));
        assert_abs_diff_eq!(
            posterior.means(&twice, view(&whitened))[0],
            2.0,
            epsilon = 1e-4
        );
    }

    /// The expected values come from nalgebra's own dense inverse.
    #[test]
    fn a_chart_grown_in_steps_matches_the_textbook_formulas() {
        let mut rng = Fingerprint::default().rng();
        let mut random = |rows, columns| Matrix::from_fn(rows, columns, |_, _| rng.random());
        let (sites, values, cells, others) = (
            random(30, 2),
            random(30, 1),
            Arc::new(random(300, 2)),
            random(3, 2),
        );
        let prior = process(1.5, 0.3);
        let between = |left: &Matrix, right: &Matrix| prior.covariance().between(left, right);
        let inverse = (between(&sites, &sites) + Matrix::identity(30, 30) * 0.01)
            .try_inverse()
            .unwrap();
        let gain = between(&cells, &sites) * &inverse;
        let covariance = |right: &Matrix| between(&cells, right) - &gain * between(&sites, right);

        for budget in [0, usize::MAX] {
            let (mut posterior, mut seen) = (prior.clone(), 0);
            let mut chart = Chart::new(&prior, &[], Arc::clone(&cells), budget);
            for count in [11, 1, 1, 17] {
                posterior = posterior
                    .observe(&sites.rows(seen, count).into(), &vec![0.01; count])
                    .unwrap();
                seen += count;
                let whitened = posterior.whitener().whiten(view(&values).subrows(0, seen));
                chart = chart.extended(&posterior, whitened.as_slice(), budget);
            }
            let assert_close = |found: &[f64], expected: &[f64]| {
                assert_abs_diff_eq!(found, expected, epsilon = 1e-9)
            };
            assert_close(chart.mean(), (&gain * &values).as_slice());
            assert_close(chart.variance(), covariance(&cells).diagonal().as_slice());
            assert_close(&posterior.variances(&cells), chart.variance());
            assert_close(
                posterior.whitener().precisions(),
                inverse.diagonal().as_slice(),
            );
            let found = chart.covariance_with(&posterior, &others, &posterior.project(&others));
            assert_close(found.as_slice(), covariance(&others).as_slice());
            let (picked, projected) = chart.select(&posterior, &[299, 4]);
            assert_close(projected.as_slice(), posterior.project(&picked).as_slice());
        }
    }
}
