//! The exact posterior of a case, from the simulator itself.
//!
//! It is a plain adaptive Metropolis chain (Haario, Saksman and Tamminen, 2001), which shares no
//! sampling code with the calibration that it judges.

use nalgebra::DVector;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::Case;
use strandline_core::numeric::{Fingerprint, Matrix};

const TUNING_ROUNDS: usize = 30;
const TUNING_STEPS: usize = 2_000;
const STEPS: usize = 1_000_000;

/// For each parameter, the posterior's mean and sd, and the least-squares value.
pub(super) struct Exact {
    pub mean: Vec<f64>,
    pub sd: Vec<f64>,
    pub best: Vec<f64>,
}

impl Exact {
    /// On the axes' scale. A noise that is not known has a log-uniform prior, and is the same for
    /// every value or else in proportion to it.
    pub fn of(case: &Case, is_noise_known: bool) -> Self {
        let (observed, sds, dimension) = (case.observed(), case.noise_sds(), case.parameters.len());
        let unscaled =
            |point: &DVector<f64>| Vec::from_iter(point.iter().map(|&it| case.unscaled(it)));
        let scaled = |point: Vec<f64>| DVector::from_vec(point).map(|it| case.scaled(it));
        let log_density = |point: &DVector<f64>| {
            let point = unscaled(point);
            let mut values = case.parameters.iter().zip(&point);
            if !values.all(|((_, (min, max), _), value)| (min..=max).contains(&value)) {
                return f64::NEG_INFINITY;
            }
            let outputs = case.simulate(&point);
            let is_relative = !is_noise_known && case.noise.share > 0.0;
            let sizes = if is_relative { &outputs } else { &sds };
            let square = |it: usize| ((outputs[it] - observed[it]) / sizes[it]).powi(2);
            let squares: f64 = (0..outputs.len()).map(square).sum();
            match is_noise_known {
                true => -0.5 * squares,
                false => {
                    let sizes = sizes
                        .iter()
                        .filter(|_| is_relative)
                        .map(|size| size.abs().ln());
                    -0.5 * observed.len() as f64 * squares.ln() - sizes.sum::<f64>()
                }
            }
        };
        let mut rng = Fingerprint::default().rng();
        let truth = scaled(case.truth());
        let mut walker = (log_density(&truth), truth.clone());
        let mut walk = |shape: &Matrix, steps: usize, sharpness: f64| {
            let mut visited = Matrix::zeros(dimension, steps);
            for mut place in visited.column_iter_mut() {
                let moved = &walker.1
                    + shape * DVector::from_fn(dimension, |_, _| rng.sample(StandardNormal));
                let log = log_density(&moved);
                if rng.random::<f64>().ln() < sharpness * (log - walker.0) {
                    walker = (log, moved);
                }
                place.copy_from(&walker.1);
            }
            visited
        };

        let mut shape =
            Matrix::from_diagonal(&truth.map(|it| 1e-5 * it.abs().max(f64::from(case.is_log))));
        for _ in 0..TUNING_ROUNDS {
            let factor = covariance(&walk(&shape, TUNING_STEPS, 1.0)).cholesky();
            shape = factor.map_or(shape, |factor| {
                factor.unpack() * 1.5 / (dimension as f64).sqrt()
            });
        }
        let mut draws = walk(&shape, STEPS, 1.0);
        // The chain stays in one mode. Its twin is as probable, as far as that lies within the bounds.
        if let Some(twin) = case.twin {
            for mut draw in draws.column_iter_mut().step_by(2) {
                let mirrored = scaled(twin(&unscaled(&draw.clone_owned())));
                if log_density(&mirrored).is_finite() {
                    draw.copy_from(&mirrored);
                }
            }
        }
        // Cooling the chain settles it on the peak.
        let cooled = [1e1, 1e2, 1e4, 1e6]
            .map(|sharpness: f64| walk(&(&shape / sharpness.sqrt()), 10 * TUNING_STEPS, sharpness));
        Self {
            mean: draws.column_mean().data.into(),
            sd: covariance(&draws).diagonal().map(f64::sqrt).data.into(),
            best: cooled[3]
                .column(cooled[3].ncols() - 1)
                .iter()
                .copied()
                .collect(),
        }
    }
}

fn covariance(draws: &Matrix) -> Matrix {
    let mean = draws.column_mean();
    let centred = draws
        .map_with_location(|axis, _, value| value - mean[axis])
        .transpose();
    centred.tr_mul(&centred) / draws.ncols() as f64
}
