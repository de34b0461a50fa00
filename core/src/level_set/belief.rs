//! What is believed of the surface: the one source of probabilities, margins and joint draws.
//!
//! The blend alone is too sure while readings are few. All that allows for this is here, so nothing
//! that a user is told can leave it out.

use std::sync::LazyLock;

use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Class, Target};
use crate::model::{Blend, Forecast};
use crate::numeric::linalg::{self, view, view_mut};
use crate::numeric::{Fingerprint, Matrix};

/// How many joint draws are made.
pub(super) const DRAWS: usize = 200;
/// The most points that they can cover.
pub(super) const MOST_DRAWN: usize = 201;

/// Members' variances at `n` readings are multiplied by `1 + CAUTION / (n − 3)`, much as Student's
/// t widens a normal interval. Fewer than five count as five.
const CAUTION: f64 = 3.0;
/// Up to this many readings, reported variances are doubled. The first picks all follow one guess
/// at the boundary, so they can agree with each other and still say little of the rest.
const FEW_READINGS: f64 = 12.0;

/// The same normal numbers serve every fit, so the figures move only when the map does.
static NORMALS: LazyLock<Matrix> = LazyLock::new(|| {
    let mut rng = Fingerprint::default().rng();
    Matrix::from_fn(DRAWS, MOST_DRAWN, |_, _| rng.sample(StandardNormal))
});

/// A fitted blend against a target, on the model's scale.
#[derive(Debug)]
pub(super) struct Belief {
    /// For choosing points, and for what it says of the readings themselves.
    pub blend: Blend,
    pub target: Target,
    /// The factor on every standard deviation that is reported.
    widening: f64,
    /// How many of those from every edge decide a cell; no number does too early.
    deciding_sds: f64,
}

/// What is believed of one point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marginal {
    pub mean: f64,
    pub sd: f64,
}

impl Belief {
    /// A cell is decided by `beta` standard deviations.
    pub fn new(blend: Blend, target: Target, beta: f64) -> Self {
        let (policy, count) = (*blend.setup().policy(), blend.dataset().values().len());
        let (inflation, widening) = if policy.is_cautious {
            let few = (FEW_READINGS / count as f64).powi(2).min(1.0);
            (
                1.0 + CAUTION / (count.max(5) - 3) as f64,
                (1.0 + few).sqrt(),
            )
        } else {
            (1.0, 1.0)
        };
        Self {
            blend: blend.inflated(inflation),
            target,
            widening,
            deciding_sds: if count < policy.least_to_decide {
                f64::INFINITY
            } else {
                beta
            },
        }
    }

    /// One for each point of a forecast of this blend.
    pub fn marginals(&self, forecast: &Forecast) -> impl Iterator<Item = Marginal> {
        let moments = forecast.mean().iter().zip(forecast.variance());
        moments.map(|(&mean, variance)| Marginal {
            mean,
            sd: self.widening * variance.sqrt(),
        })
    }

    /// The chance of being in the target set.
    pub fn probability(&self, at: Marginal) -> f64 {
        self.target.probability(at.mean, at.sd)
    }

    /// The chance that the best guess is wrong.
    pub fn doubt(&self, at: Marginal) -> f64 {
        self.target.doubt(at.mean, at.sd)
    }

    /// The side that is decided, if any.
    pub fn class(&self, at: Marginal) -> Class {
        self.target.classify(at.mean, self.deciding_sds * at.sd)
    }

    /// How far surfaces that are possible lie from the mean at some points of a forecast: a row for
    /// each draw, and a column for each point.
    pub fn deviations(&self, forecast: &Forecast, indices: &[usize]) -> Matrix {
        let probe = forecast.probe(&self.blend, indices);
        draw(probe.covariance(&self.blend, &probe)) * self.widening
    }
}

/// Zero-mean deviations, with a row for each draw and a column for each cell.
fn draw(covariance: Matrix) -> Matrix {
    // Neighbouring cells are nearly dependent. Should rounding defeat every ridge, they are drawn apart.
    let ridged = |share: f64| {
        let mut covariance = covariance.clone();
        let ridge = share * covariance.diagonal().amax();
        covariance.set_diagonal(&covariance.diagonal().add_scalar(ridge));
        linalg::cholesky(covariance).ok()
    };
    let independent = || {
        Matrix::from_diagonal(
            &covariance
                .diagonal()
                .map(|variance| variance.max(0.0).sqrt()),
        )
    };
    let lower = [1e-8, 1e-4]
        .into_iter()
        .find_map(ridged)
        .unwrap_or_else(independent);
    let mut deviations = linalg::zeros(DRAWS, lower.nrows());
    let normals = view(&NORMALS).subcols(0, lower.nrows());
    linalg::add_product_with_transposed_lower(view_mut(&mut deviations), normals, &lower);
    deviations
}
