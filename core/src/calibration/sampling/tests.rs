//! The samplers on densities whose moments are known in closed form.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::chains::{chains, thinned};
use super::climb::climb;
use super::tempering::{Hints, temper};
use super::{Density, modes, nuts};
use crate::domain::Points;
use crate::numeric::{Fingerprint, mean_and_sd};

const LENGTH: nuts::Length = nuts::Length {
    tuning: 150,
    draws: 500,
    depth: 6,
};

fn rng() -> ChaCha8Rng {
    Fingerprint::default().rng()
}

/// A log density of two coordinates, cut off at the unit square.
fn on_square(log: impl Fn(f64, f64) -> f64 + Sync) -> impl Density {
    move |states: &Points| {
        let at = |state: &[f64]| match state.iter().all(|unit| (0.0..=1.0).contains(unit)) {
            true => log(state[0], state[1]),
            false => f64::NEG_INFINITY,
        };
        states.iter().map(at).collect()
    }
}

fn log_normal(at: f64, mean: f64, sd: f64) -> f64 {
    -0.5 * ((at - mean) / sd).powi(2) - sd.ln()
}

/// Draws by tempering along the powers of a density.
fn tempered(density: &impl Density, hints: Hints, count: usize) -> Option<Points> {
    let path = |states: &Points, heat: f64| density(states).iter().map(|log| heat * log).collect();
    temper(&path, 2, hints, count, &mut rng())
}

/// Draws by tempering, and then by chains from those.
fn both_samplers(density: &impl Density) -> [Points; 2] {
    let particles = tempered(density, Hints::default(), 1500).unwrap();
    let draws = thinned(&chains(density, &particles, 100, &mut rng()), 2000);
    [particles, draws]
}

/// Checks some quantity of the draws. With 500 effective draws, each tolerance is over three
/// standard errors.
#[track_caller]
fn assert_moments(draws: &Points, quantity: impl Fn(&[f64]) -> f64, mean: f64, sd: f64) {
    let found = mean_and_sd(&draws.iter().map(quantity).collect::<Vec<_>>());
    assert_abs_diff_eq!(found.0, mean, epsilon = 0.15 * sd);
    assert_relative_eq!(found.1, sd, max_relative = 0.12);
}

#[test]
fn one_chain_draws_a_normal_whose_scales_differ_ten_thousandfold() {
    let sds = [0.01, 1.0, 100.0];
    let density = |position: &[f64]| {
        let pairs = position.iter().zip(sds);
        let log = pairs.clone().map(|(&at, sd)| log_normal(at, 3.0, sd)).sum();
        Some((log, pairs.map(|(at, sd)| (3.0 - at) / (sd * sd)).collect()))
    };
    let length = nuts::Length {
        draws: 2000,
        ..LENGTH
    };
    let draws = Points::from_rows(3, nuts::chain(density, &[2.9; 3], length, &mut rng()));
    for (axis, sd) in sds.into_iter().enumerate() {
        assert_moments(&draws, |draw| draw[axis], 3.0, sd);
    }
}

#[test]
fn a_chain_that_cannot_start_stays_where_it_is() {
    let draws = nuts::chain(|_| None, &[0.5], LENGTH, &mut rng());
    assert_eq!(draws, vec![[0.5]; LENGTH.draws]);
}

#[test]
fn a_narrow_correlated_normal_has_its_moments() {
    let density = on_square(|x, y| log_normal(x, 0.3, 0.004) + log_normal(y - x, 0.4, 0.003));
    for draws in both_samplers(&density) {
        assert_moments(&draws, |draw| draw[0], 0.3, 0.004);
        assert_moments(&draws, |draw| draw[1], 0.7, 0.005);
        assert_moments(&draws, |draw| draw[1] - draw[0], 0.4, 0.003);
    }
}

#[test]
fn a_density_that_presses_on_the_bounds_has_its_moments() {
    // Beta(1, 3) has the mean 1/4 and the variance 3/80. The other coordinate is uniform.
    for draws in both_samplers(&on_square(|x, _| 2.0 * (1.0 - x).ln())) {
        assert_moments(&draws, |draw| draw[0], 0.25, (3.0_f64 / 80.0).sqrt());
        assert_moments(&draws, |draw| draw[1], 0.5, 12f64.sqrt().recip());
    }
}

#[test]
fn a_thin_curved_ridge_is_one_mode_with_its_moments() {
    let off_ridge = |x: f64, y: f64| y - 0.2 - 4.0 * (x - 0.5).powi(2);
    let density =
        on_square(|x, y| log_normal(x, 0.5, 0.08) + log_normal(off_ridge(x, y), 0.0, 0.004));
    let samples = both_samplers(&density);
    assert_eq!(modes::split(&samples[0]).len(), 1);
    for draws in samples {
        assert_moments(&draws, |draw| draw[0], 0.5, 0.08);
        assert_moments(&draws, |draw| off_ridge(draw[0], draw[1]), 0.0, 0.004);
    }
}

#[test]
fn two_modes_keep_their_weights_although_only_the_lesser_is_known() {
    let bump =
        |x: f64, y: f64, at: f64, sd: f64| (log_normal(x, at, sd) + log_normal(y, at, sd)).exp();
    let density =
        on_square(|x, y| (0.7 * bump(x, y, 0.25, 0.03) + 0.3 * bump(x, y, 0.8, 0.01)).ln());
    let known = Points::from_rows(2, [[0.8, 0.8]]);
    // As in a fit, scouts that know nothing go first.
    let scouts = tempered(&density, Hints::default(), 400).unwrap();
    let hints = Hints {
        anchors: Some(&known),
        clouds: &[&scouts],
    };
    let particles = tempered(&density, hints, 2000).unwrap();

    let [greater, lesser] = &modes::split(&particles)[..] else {
        panic!("there are two modes");
    };
    assert_abs_diff_eq!(greater.len() as f64 / 2000.0, 0.7, epsilon = 0.05);
    assert_moments(greater, |draw| draw[0], 0.25, 0.03);
    assert_moments(lesser, |draw| draw[0], 0.8, 0.01);
}

#[test]
fn chains_put_right_the_weights_of_modes_that_their_starts_have_wrong() {
    let bump = |x: f64, y: f64, at: f64| (log_normal(x, at, 0.02) + log_normal(y, at, 0.02)).exp();
    let pair = |share: f64| {
        on_square(move |x, y| (share * bump(x, y, 0.3) + (1.0 - share) * bump(x, y, 0.7)).ln())
    };
    let starts = tempered(&pair(0.5), Hints::default(), 1000).unwrap();
    let draws = thinned(&chains(&pair(0.9), &starts, 200, &mut rng()), 2000);
    assert_abs_diff_eq!(
        modes::split(&draws)[0].len() as f64 / 2000.0,
        0.9,
        epsilon = 0.03
    );
}

#[test]
fn tempering_finds_nothing_where_nothing_is_possible() {
    let density = on_square(|_, _| f64::NEG_INFINITY);
    assert_eq!(tempered(&density, Hints::default(), 100), None);
}

#[test]
fn the_climb_reaches_a_peak_inside_the_square_or_the_closest_point_of_its_edge() {
    let mut rng = rng();
    let starts = Points::from_rows(2, (0..50).map(|_| [rng.random(), rng.random()]));
    // With x held at 1, the second score is greatest where y is x − 0.4.
    for (top, peak) in [(0.7, [0.7, 0.3]), (1.5, [1.0, 0.6])] {
        let score = on_square(|x, y| -(x - top).powi(2) - 20.0 * (x - y - 0.4).powi(2));
        assert_abs_diff_eq!(
            climb(&score, &starts, &mut rng).get(0),
            &peak[..],
            epsilon = 1e-3
        );
    }
}
