//! How good the map is likely to be, from joint draws of the surface.

use super::Fit;
use super::belief::{DRAWS, MOST_DRAWN};
use crate::numeric::{Fingerprint, linalg, mean_and_sd, quantile, sample, simd};

const CELLS: usize = 200;
/// The share of draws left out at each end of an interval.
const TAIL: f64 = 0.05;

/// The F1 of the best guess, over the surfaces that the fit thinks possible.
#[derive(Clone, Copy, Debug)]
pub(super) struct ExpectedF1 {
    pub mean: f64,
    pub interval: [f64; 2],
    /// The interval's lower end, when the cells outside the target set are the ones scored.
    pub complement_lower: f64,
}

impl ExpectedF1 {
    /// `guessed` is the number of cells whose mean is in the target set.
    pub fn of(fit: &Fit, guessed: usize) -> Self {
        let (belief, forecast) = (&fit.belief, &fit.cells().forecast);
        // Sampling by the root of the doubt gives the least variance in the count of errors.
        let importance: Vec<f64> = belief
            .marginals(forecast)
            .map(|at| belief.doubt(at).sqrt())
            .collect();
        let mut cells = sample::by_importance(
            &importance,
            CELLS,
            &mut Fingerprint::default().with(fit.problem.seed).rng(),
        );
        cells.truncate(MOST_DRAWN);
        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let deviations = belief.deviations(forecast, &indices);

        let (mut false_in, mut false_out) = (vec![0.0; DRAWS], vec![0.0; DRAWS]);
        for (place, cell) in cells.iter().enumerate() {
            let (target, mean, weight) =
                (fit.belief.target, forecast.mean()[cell.index], cell.weight);
            let is_guessed = target.contains(mean);
            let errors = if is_guessed {
                &mut false_in
            } else {
                &mut false_out
            };
            simd::update(
                errors,
                linalg::column(&deviations, place),
                move |count, deviation| {
                    count + weight * f64::from(target.contains(mean + deviation) != is_guessed)
                },
            );
        }
        let scores = false_in
            .iter()
            .zip(&false_out)
            .map(|(&false_in, &false_out)| {
                (
                    f1(guessed, false_in, false_out),
                    f1(importance.len() - guessed, false_out, false_in),
                )
            });
        let (mut inside, mut outside): (Vec<f64>, Vec<f64>) = scores.unzip();
        let mean = mean_and_sd(&inside).0;
        Self {
            mean,
            interval: [
                quantile(&mut inside, TAIL).min(mean),
                quantile(&mut inside, 1.0 - TAIL).max(mean),
            ],
            complement_lower: quantile(&mut outside, TAIL),
        }
    }
}

/// The F1 of a guess of `size` cells. An empty guess of an empty set is right.
fn f1(size: usize, wrongly_in: f64, wrongly_out: f64) -> f64 {
    let twice_right = 2.0 * (size as f64 - wrongly_in).max(0.0);
    let wrong = wrongly_in + wrongly_out;
    if wrong == 0.0 {
        1.0
    } else {
        twice_right / (twice_right + wrong)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f1_is_the_harmonic_mean_of_precision_and_recall() {
        // By hand: 6 of 8 guesses are right and 6 more are missed, so 2 · ¾ · ½ / (¾ + ½).
        assert_eq!(f1(8, 2.0, 6.0), 0.6);
        assert_eq!((f1(0, 0.0, 0.0), f1(0, 0.0, 3.0)), (1.0, 0.0));
    }
}
