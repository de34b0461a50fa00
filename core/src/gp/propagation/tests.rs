//! The propagation against draws from the prior, weighted by the exact likelihood.

use approx::assert_abs_diff_eq;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::*;
use crate::gp::{Covariance, Hyperpriors, Kernel, Shape};
use crate::numeric::{Fingerprint, normal};

const PLACES: [f64; 6] = [0.0, 0.2, 0.35, 0.6, 0.8, 1.0];
const AMPLITUDE: f64 = 2.0;

fn covariance() -> Covariance {
    let mut hyperpriors = Hyperpriors::default();
    let kernel = Kernel::stationary(Shape::Rbf, [(0, hyperpriors.fixed(0.3))])
        .scaled(hyperpriors.fixed(AMPLITUDE));
    Covariance::new(kernel, &hyperpriors.medians())
}

fn places() -> Matrix {
    Matrix::from_column_slice(PLACES.len(), 1, &PLACES)
}

/// The mean and standard deviation at each place, under a likelihood of the values there.
fn sampled(likelihood: impl Fn(&[f64]) -> f64) -> Vec<(f64, f64)> {
    let gram = Matrix::from_fn(6, 6, |a, b| {
        AMPLITUDE.powi(2) * (-0.5 * ((PLACES[a] - PLACES[b]) / 0.3).powi(2)).exp()
    });
    let (lower, mut rng) = (gram.cholesky().unwrap().l(), Fingerprint::default().rng());
    let normals = Matrix::from_fn(6, 200_000, |_, _| rng.sample(StandardNormal));
    let mut sums = [[0.0; 3]; 6];
    for draw in linalg::product(view(&lower), view(&normals))
        .as_slice()
        .chunks(6)
    {
        let weight = likelihood(draw);
        for ([total, first, second], value) in sums.iter_mut().zip(draw) {
            *total += weight;
            *first += weight * value;
            *second += weight * value * value;
        }
    }
    let moments = |[total, first, second]: [f64; 3]| {
        (
            first / total,
            (second / total - (first / total).powi(2)).sqrt(),
        )
    };
    sums.map(moments).into()
}

fn assert_agrees(found: &Conditioned, exact: &[(f64, f64)], sds: f64) {
    let whitened = found
        .posterior
        .whitener()
        .whiten(as_column(&found.values()));
    let means = found.posterior.means(&places(), view(&whitened));
    let variances = found.posterior.variances(&places());
    for ((mean, variance), (exact_mean, exact_sd)) in means.iter().zip(variances).zip(exact) {
        assert_abs_diff_eq!(mean, exact_mean, epsilon = sds * exact_sd);
        assert_abs_diff_eq!(variance.sqrt(), exact_sd, epsilon = sds * exact_sd);
    }
}

fn unseen() -> Conditioned {
    Conditioned::new(Posterior::prior(covariance(), 1))
}

#[test]
fn passes_and_fails_agree_with_sampling() {
    let directions = [1.0, 1.0, -1.0, -1.0, 1.0, -1.0];
    let evidence = directions.map(|direction| Evidence::Sign(Sign::new(0.0, direction, 1.0)));
    let exact = sampled(|f| {
        (0..6)
            .map(|at| normal::cdf(directions[at] * f[at]))
            .product()
    });
    assert_agrees(
        &unseen().propagated(&places(), &evidence).unwrap(),
        &exact,
        0.05,
    );
    assert_agrees(
        &unseen().filtered(&places(), &evidence).unwrap(),
        &exact,
        0.2,
    );
}

#[test]
fn forced_choices_agree_with_sampling() {
    let passed = [true, true, false, true, true, false];
    let sign = |passed: bool| match passed {
        true => Sign {
            least: 0.5,
            ..Sign::new(0.0, 1.0, 1.0)
        },
        false => Sign {
            most: 0.5,
            ..Sign::new(0.0, -1.0, 1.0)
        },
    };
    let exact = sampled(|f| {
        let chance = |at: usize| 0.5 + 0.5 * normal::cdf(f[at]);
        (0..6)
            .map(|at| {
                if passed[at] {
                    chance(at)
                } else {
                    1.0 - chance(at)
                }
            })
            .product()
    });
    let evidence = passed.map(sign).map(Evidence::Sign);
    assert_agrees(
        &unseen().propagated(&places(), &evidence).unwrap(),
        &exact,
        0.1,
    );
}

#[test]
fn limits_among_numbers_agree_with_sampling() {
    let (sd, noise) = (0.6, 0.36);
    let (below, above) = (Sign::new(-0.5, -1.0, noise), Sign::new(1.0, 1.0, noise));
    let number = |value: f64| Evidence::Plain(Gaussian { value, noise });
    let [below, above] = [below, above].map(Evidence::Sign);
    let evidence = [below, below, number(0.0), above, above, number(0.8)];
    let exact = sampled(|f| {
        let near = |miss: f64| normal::log_density(miss / sd).exp();
        let beyond = [-0.5 - f[0], -0.5 - f[1], f[3] - 1.0, f[4] - 1.0];
        near(f[2])
            * near(f[5] - 0.8)
            * beyond
                .map(|by| normal::cdf(by / sd))
                .iter()
                .product::<f64>()
    });
    assert_agrees(
        &unseen().propagated(&places(), &evidence).unwrap(),
        &exact,
        0.1,
    );
}

#[test]
fn rising_differences_agree_with_sampling() {
    let step = |row: usize, column: usize| [PLACES[row + 1], PLACES[row], 1.0][column];
    let rises = [Evidence::Sign(Sign::new(0.0, 1.0, 0.01)); 5];
    let prior = Posterior::prior(covariance().with_differences(1), 3);
    let found = Conditioned::new(prior).propagated(&Matrix::from_fn(5, 3, step), &rises);
    let exact = sampled(|f| {
        f.windows(2)
            .map(|pair| normal::cdf((pair[1] - pair[0]) / 0.1))
            .product()
    });
    assert_agrees(&found.unwrap(), &exact, 0.1);
}

#[test]
fn filtering_is_the_same_in_one_batch_or_two() {
    let evidence =
        [1.0, -1.0, -1.0, 1.0, 1.0, -1.0].map(|to| Evidence::Sign(Sign::new(0.3, to, 0.1)));
    let whole = unseen().filtered(&places(), &evidence).unwrap();
    let first = unseen()
        .filtered(&places().rows(0, 2).into(), &evidence[..2])
        .unwrap();
    let both = first
        .filtered(&places().rows(2, 4).into(), &evidence[2..])
        .unwrap();
    assert_abs_diff_eq!(
        both.values().as_slice(),
        whole.values().as_slice(),
        epsilon = 1e-9
    );
}
