//! What the priors and the latest readings have done for the map, and what further ones would do.

use super::Fit;
use super::joint::Guess;
use super::pending::Pending;
use super::surface::Surface;
use crate::domain::Points;
use crate::model::{Forecast, LEAST_TO_COMPARE};
use crate::numeric::sample::Drawn;
use crate::numeric::{normal, simd};

impl Fit {
    /// The share of the expected wrong cells that the priors remove. Their count falls about as
    /// one over the readings, so this is also roughly the share of readings saved.
    pub(super) fn prior_benefit(&self) -> Option<f64> {
        let cells = self.problem().domain.cells().points();
        let alone = |surface: &Surface| {
            surface
                .belief
                .marginals_without_priors(surface.cells(), cells)
        };
        let alone = Vec::from_iter(self.surfaces.iter().map(alone));
        if self.reading_count() < LEAST_TO_COMPARE || alone.iter().all(Option::is_none) {
            return None;
        }
        let pairs = alone.iter().zip(&self.surfaces);
        let alone = Vec::from_iter(
            pairs.map(|(alone, surface)| alone.as_ref().unwrap_or(&surface.marginals)),
        );
        let wrong = |guesses: &[Guess]| guesses.iter().map(|guess| guess.doubt()).sum::<f64>();
        let without = wrong(&self.joint.guesses(&self.surfaces, &alone));
        Some((1.0 - wrong(&self.guesses) / without).max(0.0))
    }

    /// The share of the expected wrong cells that the last third of the readings removed, judged on a
    /// sample of `cells`.
    pub(super) fn gain_from_last_third(&self, cells: &[Drawn]) -> f64 {
        let points = self.problem().domain.cells().points();
        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let before = |surface: &Surface| {
            let count = surface.places.len() / 3;
            surface
                .belief
                .marginals_before(count, surface.cells(), points, &indices)
        };
        let before = Vec::from_iter(self.surfaces.iter().map(before));
        let (mut now, mut then) = (0.0, 0.0);
        for (cell, before) in cells
            .iter()
            .zip(self.joint.guesses(&self.surfaces, &before))
        {
            now += cell.weight * self.guesses[cell.index].doubt();
            then += cell.weight * before.doubt();
        }
        1.0 - now / then
    }

    /// The share of cells that the model expects to have wrong once `points` are measured, whatever
    /// they read. An outcome's errors count where the others hold.
    pub(crate) fn wrong_share_after(&self, points: &Points) -> f64 {
        const STEP: f64 = 0.05;
        let forecasts = Vec::from_iter(self.surfaces.iter().map(Surface::cells));
        let of_outcome = |(surface, relevance): (&Surface, Vec<f64>)| {
            let (mut pending, forecast) = (Pending::new(surface.blend()), surface.cells());
            let mut outlook = pending.outlook(forecast);
            pending.add(points, &mut outlook);
            let wrong = |cell: usize| {
                let (before, after) = (forecast.variance()[cell], outlook.variance[cell]);
                let (moves_by, left) = ((before - after).max(0.0).sqrt(), after.sqrt());
                let scores = (-80..=80).map(|step| STEP * f64::from(step));
                let doubts = scores.map(|score| {
                    let mean = forecast.mean()[cell] + score * moves_by;
                    normal::log_density(score).exp() * surface.belief.target.doubt(mean, left)
                });
                relevance[cell] * STEP * doubts.sum::<f64>()
            };
            (0..relevance.len()).map(wrong).sum::<f64>()
        };
        let outcomes = self.surfaces.iter().zip(self.relevances(&forecasts));
        outcomes.map(of_outcome).sum::<f64>() / self.guesses.len() as f64
    }

    /// For each outcome, and each point of their `forecasts`: the chance that all the others hold
    /// there, so that this one decides.
    pub(super) fn relevances(&self, forecasts: &[&Forecast]) -> Vec<Vec<f64>> {
        let mut relevances = vec![vec![1.0; forecasts[0].mean().len()]; forecasts.len()];
        for (index, forecast) in forecasts.iter().enumerate().filter(|_| forecasts.len() > 1) {
            let target = self.surfaces[index].belief.target;
            let moments = forecast.mean().iter().zip(forecast.variance());
            let holds = Vec::from_iter(
                moments.map(|(&mean, variance)| target.probability(mean, variance.sqrt())),
            );
            for (_, other) in relevances
                .iter_mut()
                .enumerate()
                .filter(|(other, _)| *other != index)
            {
                simd::update(other, &holds, |others, own| others * own);
            }
        }
        relevances
    }
}
