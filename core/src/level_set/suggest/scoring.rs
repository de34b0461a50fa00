//! Shows a fit to the campaign's acquisition rule.

use rand_chacha::ChaCha8Rng;

use crate::level_set::Fit;
use crate::level_set::acquisition::{Cell, Effects, Situation};
use crate::level_set::pending::{Outlook, Pending};
use crate::numeric::Fingerprint;
use crate::numeric::sample::{self, Drawn};

const SAMPLED_CELLS: usize = 500;
const SAMPLED_CANDIDATES: usize = 200;
/// Keeps a map with nothing in doubt from leaving nothing to sample.
const LEAST_DOUBT: f64 = 1e-12;

/// The rule's score for each point of `outlook`. A rule that weighs only a sample of them draws it
/// in proportion to their `appeal`, among other things.
pub(super) fn scores(
    fit: &Fit,
    pending: &Pending,
    outlook: &Outlook,
    appeal: &[f64],
    seed: Fingerprint,
) -> Vec<f64> {
    let spread = fit.belief.blend.spread();
    let mean: Vec<f64> = outlook
        .forecast
        .mean()
        .iter()
        .map(|mean| mean / spread)
        .collect();
    let sd: Vec<f64> = outlook
        .variance
        .iter()
        .map(|variance| variance.sqrt() / spread)
        .collect();
    let effects = |rng: &mut ChaCha8Rng| sample_effects(fit, pending, outlook, appeal, rng);
    let situation = Situation {
        target: fit.belief.target.rescaled(|edge| edge / spread),
        mean: &mean,
        sd: &sd,
        effects: &effects,
    };
    fit.acquisition()
        .criterion()
        .scores(&situation, &mut seed.rng())
}

/// Draws cells by their chance of being misclassified, and candidates by that times their sd and appeal.
fn sample_effects(
    fit: &Fit,
    pending: &Pending,
    outlook: &Outlook,
    appeal: &[f64],
    rng: &mut ChaCha8Rng,
) -> Effects {
    let (map, pool, spread) = (fit.cells(), outlook.forecast, fit.belief.blend.spread());
    let doubt =
        |mean: f64, variance: f64| fit.belief.target.doubt(mean, variance.sqrt()) + LEAST_DOUBT;
    let of_cells: Vec<f64> = map
        .mean()
        .iter()
        .zip(map.variance())
        .map(|(&mean, &variance)| doubt(mean, variance))
        .collect();
    let of_candidate = |index: usize| {
        let variance = outlook.variance[index];
        appeal[index] * doubt(pool.mean()[index], variance) * variance.sqrt() / spread
    };
    let cells = sample::by_importance(&of_cells, SAMPLED_CELLS, rng);
    let candidates = indices(&sample::by_importance(
        &(0..appeal.len()).map(of_candidate).collect::<Vec<_>>(),
        SAMPLED_CANDIDATES,
        rng,
    ));

    let (mut moves, lost) = pending.remaining(
        &map.probe(&fit.belief.blend, &indices(&cells)),
        &pool.probe(&fit.belief.blend, &candidates),
    );
    for (mut column, &candidate) in moves.column_iter_mut().zip(&candidates) {
        let reading_sd = (outlook.variance[candidate] + pending.noise).sqrt();
        column.apply(|covariance| *covariance = covariance.abs() / reading_sd / spread);
    }
    let cell = |(drawn, lost): (&Drawn, f64)| Cell {
        mean: map.mean()[drawn.index] / spread,
        sd: (map.variance()[drawn.index] - lost).max(0.0).sqrt() / spread,
        weight: drawn.weight,
    };
    Effects {
        candidates,
        cells: cells.iter().zip(lost).map(cell).collect(),
        moves,
    }
}

fn indices(drawn: &[Drawn]) -> Vec<usize> {
    drawn.iter().map(|one| one.index).collect()
}
