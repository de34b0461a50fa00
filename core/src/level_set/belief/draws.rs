//! Surfaces that are still possible, drawn jointly at a few points.

use std::borrow::Cow;
use std::sync::LazyLock;

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Belief;
use crate::domain::Points;
use crate::model::Forecast;
use crate::numeric::linalg::{self, view, view_mut};
use crate::numeric::{Fingerprint, Matrix};

/// How many joint draws are made.
pub const DRAWS: usize = 200;
/// The most points that they can cover.
pub const MOST_DRAWN: usize = 201;
/// The share of each point's variance that all points have in common. A smooth model rounds every
/// peak or valley off in the same direction, so its errors cancel less than it expects.
const SHARED_ERROR: f64 = 0.05;

/// Each draw has a scale of its own, whose logarithm has this standard deviation: a model's errors
/// are as often half what it expects as twice. A normal value so scaled is much like Student's t.
const SCALE_SPREAD: f64 = 0.6;

/// The same random numbers serve every fit, so the figures move only when the map does.
static SHARED: LazyLock<Dice> = LazyLock::new(|| {
    let mut rng = Fingerprint::default().rng();
    let mut normals = || Matrix::from_fn(DRAWS, MOST_DRAWN, |_, _| rng.sample(StandardNormal));
    let (smooth, rough) = (normals(), normals());
    // Evenly spaced ranks of a large sample spare so few draws the luck of their tails.
    let mut scores = smooth.as_slice().to_vec();
    scores.sort_unstable_by(f64::total_cmp);
    let scores = scores.into_iter().skip(MOST_DRAWN / 2).step_by(MOST_DRAWN);
    // The mean of their squares is one.
    let scales = scores
        .map(|score| (SCALE_SPREAD * (score - SCALE_SPREAD)).exp())
        .collect();
    Dice {
        smooth,
        rough,
        scales,
    }
});

/// The random numbers behind one outcome's draws.
#[derive(Clone)]
pub struct Dice {
    smooth: Matrix,
    rough: Matrix,
    scales: Vec<f64>,
}

impl Dice {
    /// Those of the `outcome` at this place, which correlate by `loading` with ones that all share.
    pub fn of(outcome: usize, loading: f64) -> Cow<'static, Self> {
        if loading == 1.0 {
            return Cow::Borrowed(&SHARED);
        }
        // The numbers of another draw are independent.
        let (turn, own) = (outcome + 1, (1.0 - loading * loading).sqrt());
        let mixed = |shared: &Matrix| {
            shared.map_with_location(|draw, place, normal| {
                loading * normal + own * shared[((draw + turn) % DRAWS, place)]
            })
        };
        Cow::Owned(Self {
            smooth: mixed(&SHARED.smooth),
            rough: mixed(&SHARED.rough),
            scales: SHARED.scales.clone(),
        })
    }
}

impl Belief {
    /// Draws at some of the `points` of a forecast: a row for each draw, and a column for each point.
    pub fn draw(
        &self,
        forecast: &Forecast,
        points: &Points,
        indices: &[usize],
        dice: &Dice,
    ) -> Matrix {
        let probe = forecast.probe(&self.blend, indices);
        let mut covariance = probe.covariance(&self.blend, &probe);
        if self.is_cautious() {
            let sds = covariance
                .diagonal()
                .map(|variance| variance.max(0.0).sqrt());
            covariance.ger(SHARED_ERROR, &sds, &sds, 1.0 - SHARED_ERROR);
        }
        let mut surfaces = deviations(covariance, dice);

        let roughness = self.roughness.variance.sqrt();
        for (place, &index) in indices.iter().enumerate() {
            let (mean, measured) = (forecast.mean()[index], self.roughness.at(points.get(index)));
            let widening = self.caution.factor(forecast.variance()[index]).sqrt();
            for (draw, value) in surfaces.column_mut(place).iter_mut().enumerate() {
                let scale = widening
                    * if self.is_cautious() {
                        dice.scales[draw]
                    } else {
                        1.0
                    };
                let is_rough = draw % 2 == 1;
                *value = match measured {
                    _ if !is_rough => mean + scale * *value,
                    None => mean + scale * (*value + roughness * dice.rough[(draw, place)]),
                    Some(measured) => measured.value,
                };
            }
        }
        surfaces
    }
}

/// Normal deviations from zero, with a row for each draw and a column for each point.
fn deviations(covariance: Matrix, dice: &Dice) -> Matrix {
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
    let normals = view(&dice.smooth).subcols(0, lower.nrows());
    linalg::add_product_with_transposed_lower(view_mut(&mut deviations), normals, &lower);
    deviations
}
