//! A plane plus a Gaussian process, for any number of outputs that share a kernel.
//!
//! Rasmussen and Williams (2006), section 2.7, with no prior on the plane. All variances are
//! multiples of each output's own.

use super::kernel::{JITTER, Kernel};
use crate::domain::Points;
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, Singular, view, view_mut};

/// The process given some runs.
#[derive(Debug)]
pub(super) struct Process {
    pub kernel: Kernel,
    pub sites: Matrix,
    /// `L`, with `L Lᵀ = K` the covariance of the runs.
    lower: Matrix,
    /// `L⁻¹ H`, with `H` the plane's terms at the runs.
    terms: Matrix,
    /// The factor of `Hᵀ K⁻¹ H`.
    plane_lower: Matrix,
    /// `β`, with a column for each output.
    pub plane: Matrix,
    /// `L⁻¹ (Y − H β)`.
    pub whitened: Matrix,
}

/// What the runs say of some states. Each matrix has a column for each.
pub(super) struct Reach {
    sites: Matrix,
    terms: Matrix,
    /// The part of the process that the runs explain.
    explained: Matrix,
    /// The doubt that the plane adds.
    tilted: Matrix,
}

/// The inverse of the runs' covariance, taken apart.
pub(super) struct Precision {
    /// `Q = K⁻¹ − K⁻¹ H (Hᵀ K⁻¹ H)⁻¹ Hᵀ K⁻¹`, which ignores whatever a plane explains.
    pub matrix: Matrix,
    /// `Q Y`.
    pub weights: Matrix,
    /// `K⁻¹ H (Hᵀ K⁻¹ H)⁻¹`.
    pub leverage: Matrix,
}

impl Process {
    /// Conditions on `values`, which have a row for each of the runs at `states`.
    pub fn new(
        kernel: Kernel,
        states: &Points,
        noise: &[f64],
        values: &Matrix,
    ) -> Result<Self, Singular> {
        let features = kernel.features(states, 0.0);
        let sites = kernel.sites(&features);
        let mut covariance = kernel.correlations(&sites, &sites);
        for (run, noise) in noise.iter().enumerate() {
            covariance[(run, run)] += JITTER + noise;
        }
        let lower = linalg::cholesky(covariance)?;
        let terms = linalg::solve_lower(&lower, plane_terms(features));
        let mut gram = linalg::product(view(&terms).transpose(), view(&terms));
        // The ridge matters only where the runs do not span every direction.
        gram.set_diagonal(&gram.diagonal().map(|entry| entry + 1e-13 * (entry + 1.0)));
        let plane_lower = linalg::cholesky(gram)?;
        let mut whitened = linalg::solve_lower(&lower, values.clone());
        let moments = linalg::product(view(&terms).transpose(), view(&whitened));
        let plane = linalg::solve_factored(&plane_lower, moments);
        linalg::add_product(view_mut(&mut whitened), -1.0, view(&terms), view(&plane));
        Ok(Self {
            kernel,
            sites,
            lower,
            terms,
            plane_lower,
            plane,
            whitened,
        })
    }

    /// How many runs there are beyond those that a plane takes.
    pub fn freedom(&self) -> f64 {
        self.terms.nrows().saturating_sub(self.terms.ncols()).max(1) as f64
    }

    /// `½ ln |K| + ½ ln |Hᵀ K⁻¹ H|`.
    pub fn log_volume(&self) -> f64 {
        let factors = [&self.lower, &self.plane_lower];
        factors
            .map(|lower| lower.diagonal().map(f64::ln).sum())
            .iter()
            .sum()
    }

    pub fn precision(&self) -> Precision {
        let inverse = linalg::invert_lower(&self.lower);
        let weighted = linalg::product(view(&self.terms).transpose(), view(&inverse));
        let leverage = linalg::solve_factored(&self.plane_lower, weighted.clone()).transpose();
        let mut matrix = linalg::lower_gram(&inverse);
        linalg::add_product(
            view_mut(&mut matrix),
            -1.0,
            view(&leverage),
            view(&weighted),
        );
        Precision {
            weights: linalg::product(view(&inverse).transpose(), view(&self.whitened)),
            matrix,
            leverage,
        }
    }

    /// For each run, its errors when predicted from the others, and their variance.
    /// Rasmussen and Williams (2006), equation 5.12.
    pub fn leave_one_out(&self) -> (Matrix, Vec<f64>) {
        let Precision {
            matrix, weights, ..
        } = self.precision();
        // A run that alone sets a slope cannot be predicted at all.
        let variance = |run: usize| matrix[(run, run)].max(1e-300).recip();
        let variances: Vec<_> = (0..matrix.nrows()).map(variance).collect();
        let error = |run: usize, _, weight: f64| match matrix[(run, run)] > 0.0 {
            true => weight * variances[run],
            false => 0.0,
        };
        (weights.map_with_location(error), variances)
    }

    pub fn reach(&self, states: &Points) -> Reach {
        let features = self.kernel.features(states, 0.0);
        let sites = self.kernel.sites(&features);
        let terms = plane_terms(features).transpose();
        let correlations = self.kernel.correlations(&self.sites, &sites);
        let explained = linalg::solve_lower(&self.lower, correlations);
        let mut unexplained = terms.clone();
        let own = view(&self.terms).transpose();
        linalg::add_product(view_mut(&mut unexplained), -1.0, own, view(&explained));
        Reach {
            tilted: linalg::solve_lower(&self.plane_lower, unexplained),
            sites,
            terms,
            explained,
        }
    }

    /// A row for each output, and a column for each state.
    pub fn means(&self, reach: &Reach) -> Matrix {
        let mut means = linalg::product(view(&self.plane).transpose(), view(&reach.terms));
        let whitened = view(&self.whitened).transpose();
        linalg::add_product(view_mut(&mut means), 1.0, whitened, view(&reach.explained));
        means
    }

    pub fn covariance(&self, reach: &Reach) -> Matrix {
        let mut covariance = self.kernel.correlations(&reach.sites, &reach.sites);
        for (sign, part) in [(-1.0, &reach.explained), (1.0, &reach.tilted)] {
            let part = view(part);
            linalg::add_product(view_mut(&mut covariance), sign, part.transpose(), part);
        }
        covariance
    }

    pub fn bytes(&self) -> usize {
        size_of::<f64>() * (self.lower.len() + self.whitened.len())
    }
}

impl Reach {
    pub fn variances(&self) -> Vec<f64> {
        let squares = |matrix: &Matrix, state: usize| {
            let column = linalg::column(matrix, state);
            crate::numeric::simd::dot(column, column)
        };
        // Near a run the first two terms almost cancel, and rounding can leave a tiny negative.
        let variance =
            |state| (1.0 - squares(&self.explained, state)).max(0.0) + squares(&self.tilted, state);
        (0..self.terms.ncols()).map(variance).collect()
    }
}

/// The features, and a last column of ones.
pub(super) fn plane_terms(features: Matrix) -> Matrix {
    let count = features.ncols();
    features.insert_column(count, 1.0)
}
