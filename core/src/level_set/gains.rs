//! What the priors and the latest readings have done for the map, and what further ones would do.

use super::Fit;
use super::belief::Marginal;
use super::pending::Pending;
use crate::domain::Points;
use crate::numeric::normal;
use crate::numeric::sample::Drawn;

/// Below this many readings, the model without a prior has nothing to go on.
const LEAST_TO_COMPARE: usize = 3;

impl Fit {
    /// The share of the expected wrong cells that the priors remove. Their count falls about as
    /// one over the readings, so this is also roughly the share of readings saved.
    pub(super) fn prior_benefit(&self) -> Option<f64> {
        if self.reading_count() < LEAST_TO_COMPARE {
            return None;
        }
        let (forecast, cells) = (self.cells(), self.problem.domain.cells().points());
        let alone = self.belief.marginals_without_priors(forecast, cells)?;
        let wrong = |all: &[Marginal]| all.iter().map(|&at| self.belief.doubt(at)).sum::<f64>();
        Some((1.0 - wrong(self.marginals()) / wrong(&alone)).max(0.0))
    }

    /// The share of the expected wrong cells that the last `count` readings removed, judged on a
    /// sample of `cells`.
    pub(super) fn gain_from_last(&self, count: usize, cells: &[Drawn]) -> f64 {
        let (forecast, points) = (self.cells(), self.problem.domain.cells().points());
        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let before = self
            .belief
            .marginals_before(count, forecast, points, &indices);
        let (mut now, mut then) = (0.0, 0.0);
        for (cell, before) in cells.iter().zip(before) {
            now += cell.weight * self.belief.doubt(self.marginals()[cell.index]);
            then += cell.weight * self.belief.doubt(before);
        }
        1.0 - now / then
    }

    /// The share of cells that the model expects to have wrong once `points` are measured, whatever they read.
    pub(crate) fn wrong_share_after(&self, points: &Points) -> f64 {
        const STEP: f64 = 0.05;
        let (mut pending, forecast) = (Pending::new(&self.belief.blend), self.cells());
        let mut outlook = pending.outlook(forecast);
        pending.add(points, &mut outlook);
        let wrong = |((&mean, before), after): ((&f64, &f64), &f64)| {
            let (moves_by, left) = ((before - after).max(0.0).sqrt(), after.sqrt());
            let scores = (-80..=80).map(|step| STEP * f64::from(step));
            let doubts = scores.map(|score| {
                normal::log_density(score).exp()
                    * self.belief.target.doubt(mean + score * moves_by, left)
            });
            STEP * doubts.sum::<f64>()
        };
        let cells = forecast
            .mean()
            .iter()
            .zip(forecast.variance())
            .zip(&outlook.variance);
        cells.map(wrong).sum::<f64>() / forecast.mean().len() as f64
    }
}
