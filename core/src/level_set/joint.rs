//! The target set of several outcomes, whose errors may go together.
//!
//! Each outcome has a model of its own. Their errors at a point are taken to share one normal factor,
//! with loadings from how the readings' own misses correlate.

use rayon::prelude::*;

use super::Class;
use super::belief::Marginal;
use super::surface::Surface;
use crate::numeric::{Matrix, linalg, normal};

/// A correlation is believed against none at all as if that came from this many readings.
const DOUBTING_READINGS: f64 = 3.0;
/// Each outcome keeps some error of its own, which the sum over the factor can then resolve.
const MOST_LOADING: f64 = 0.95;
/// The factor is summed over this many steps each way, of this many standard deviations.
const STEPS: i32 = 7;
const STEP: f64 = 0.5;

/// The best guess at one point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guess {
    pub is_inside: bool,
    /// The chance of being in the target set.
    pub probability: f64,
    pub class: Class,
}

/// How the outcomes' errors go together.
#[derive(Debug)]
pub(super) struct Joint {
    /// The correlation of each outcome's error with the shared factor.
    pub loadings: Vec<f64>,
    /// Values of the factor, each with its probability.
    factors: Vec<(f64, f64)>,
}

impl Guess {
    /// The chance that it is wrong.
    pub fn doubt(self) -> f64 {
        if self.is_inside {
            1.0 - self.probability
        } else {
            self.probability
        }
    }
}

impl Joint {
    /// Of `surfaces` that have this many `readings` between them.
    pub fn of(surfaces: &[Surface], readings: usize) -> Self {
        let factors = (-STEPS..=STEPS).map(|step| STEP * f64::from(step));
        let total: f64 = factors
            .clone()
            .map(|at| normal::log_density(at).exp())
            .sum();
        Self {
            loadings: match surfaces {
                [_] => vec![1.0],
                _ => loadings(correlations(surfaces, readings)),
            },
            factors: factors
                .map(|at| (at, normal::log_density(at).exp() / total))
                .collect(),
        }
    }

    /// One for each of some points, given each surface's `marginals` there.
    pub fn guesses(
        &self,
        surfaces: &[Surface],
        marginals: &[impl AsRef<[Marginal]> + Sync],
    ) -> Vec<Guess> {
        if let ([Surface { belief, .. }], [marginals]) = (surfaces, marginals) {
            let guess = |&at: &Marginal| Guess {
                is_inside: belief.target.contains(at.mean),
                probability: belief.probability(at),
                class: belief.class(at),
            };
            return marginals.as_ref().iter().map(guess).collect();
        }
        let guess = |point: usize| {
            let all = Vec::from_iter(marginals.iter().map(|own| own.as_ref()[point]));
            let probability = self.probability(surfaces, &all);
            Guess {
                is_inside: probability > 0.5,
                probability,
                class: class(surfaces, &all),
            }
        };
        let points = (0..marginals[0].as_ref().len()).into_par_iter();
        points.with_min_len(1024).map(guess).collect()
    }

    /// The chance that all hold at one point.
    fn probability(&self, surfaces: &[Surface], all: &[Marginal]) -> f64 {
        let outcomes = || surfaces.iter().map(|surface| &surface.belief).zip(all);
        let given = |factor: f64| {
            let each = outcomes()
                .zip(&self.loadings)
                .map(|((belief, at), loading)| {
                    belief.probability(Marginal {
                        mean: at.mean + at.sd * loading * factor,
                        sd: at.sd * (1.0 - loading * loading).sqrt(),
                    })
                });
            each.product::<f64>()
        };
        let summed: f64 = self
            .factors
            .iter()
            .map(|&(factor, weight)| weight * given(factor))
            .sum();
        // These bounds hold under any dependence, and keep each outcome's own heavy tails.
        let each = outcomes().map(|(belief, &at)| belief.probability(at));
        let (least, most) = each.fold((1.0, 1.0_f64), |(least, most), own| {
            (least + own - 1.0, most.min(own))
        });
        summed.max(least).min(most)
    }
}

/// Outside once any outcome is decided against, and inside once all are decided for.
fn class(surfaces: &[Surface], all: &[Marginal]) -> Class {
    let decided = || {
        surfaces
            .iter()
            .zip(all)
            .map(|(Surface { belief, .. }, &at)| {
                (belief.class(at) != Class::Undecided).then(|| belief.target.contains(at.mean))
            })
    };
    if decided().any(|holds| holds == Some(false)) {
        Class::Outside
    } else if decided().all(|holds| holds.is_some()) {
        Class::Inside
    } else {
        Class::Undecided
    }
}

/// Between the misses of each two outcomes, at the readings that have both. The diagonal is zero.
fn correlations(surfaces: &[Surface], readings: usize) -> Matrix {
    let scores_of = |surface: &Surface| {
        let mut scores = vec![None; readings];
        for (&place, score) in surface.places.iter().zip(surface.blend().scores()) {
            scores[place] = Some(score);
        }
        scores
    };
    let scores: Vec<Vec<Option<f64>>> = surfaces.iter().map(scores_of).collect();
    Matrix::from_fn(surfaces.len(), surfaces.len(), |row, column| {
        let pairs = || {
            scores[row]
                .iter()
                .zip(&scores[column])
                .filter_map(|(a, b)| a.zip(*b))
        };
        let sum = |term: fn(f64, f64) -> f64| pairs().map(|(a, b)| term(a, b)).sum::<f64>();
        let (count, size) = (
            sum(|_, _| 1.0),
            (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt(),
        );
        match row != column && size.is_normal() {
            true => sum(|a, b| a * b) / size * count / (count + DOUBTING_READINGS),
            false => 0.0,
        }
    })
}

/// The leading factor. Where all `k` correlate by `ρ`, its eigenvalue is `(k − 1) ρ`.
fn loadings(correlations: Matrix) -> Vec<f64> {
    let count = correlations.nrows() as f64;
    let (sizes, axes) = linalg::principal_axes(correlations);
    let size = (sizes[0].max(0.0) * count / (count - 1.0)).sqrt();
    let loading = |entry: &f64| (size * entry).clamp(-MOST_LOADING, MOST_LOADING);
    linalg::column(&axes, 0).iter().map(loading).collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn the_products_of_loadings_give_the_correlations_back() {
        let signs = [1.0, -1.0, 1.0];
        let between = |a: usize, b: usize| 0.64 * signs[a] * signs[b] * f64::from(a != b);
        let found = loadings(Matrix::from_fn(3, 3, between));
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            assert_abs_diff_eq!(found[a] * found[b], between(a, b), epsilon = 1e-12);
        }
    }
}
