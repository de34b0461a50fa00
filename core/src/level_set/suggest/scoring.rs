//! Shows a fit to the campaign's acquisition rule.

use std::cell::OnceCell;

use rand_chacha::ChaCha8Rng;

use crate::domain::Points;
use crate::level_set::Fit;
use crate::level_set::acquisition::{Cell, Effects, Situation};
use crate::level_set::pending::{Outlook, Pending};
use crate::level_set::surface::Surface;
use crate::model::Forecast;
use crate::numeric::sample::{self, Drawn};
use crate::numeric::{Fingerprint, simd};

const SAMPLED_CELLS: usize = 300;
const SAMPLED_CANDIDATES: usize = 150;
/// Keeps a map with nothing in doubt from leaving nothing to sample.
const LEAST_DOUBT: f64 = 1e-12;

/// Scores points, given those that will be measured first.
pub(super) struct Scorer<'a> {
    fit: &'a Fit,
    /// For each outcome.
    pending: Vec<Pending<'a>>,
    stakes: OnceCell<Vec<Stakes>>,
}

/// What one outcome has to lose at each cell.
struct Stakes {
    /// The chance that the other outcomes leave the cell to this one.
    relevance: Vec<f64>,
    /// That, times the chance that this one is guessed wrongly.
    doubts: Vec<f64>,
}

/// Some points, as each outcome will see them.
pub(super) struct Prospect<'a> {
    outlooks: Vec<Outlook<'a>>,
    relevances: Vec<Vec<f64>>,
}

impl<'a> Scorer<'a> {
    pub fn new(fit: &'a Fit) -> Self {
        Self {
            fit,
            pending: fit
                .surfaces
                .iter()
                .map(|surface| Pending::new(surface.blend()))
                .collect(),
            stakes: OnceCell::new(),
        }
    }

    /// Of the points that have these `forecasts`, one for each outcome.
    pub fn prospect<'b>(&self, forecasts: &[&'b Forecast]) -> Prospect<'b> {
        let outlooks = self.pending.iter().zip(forecasts);
        Prospect {
            outlooks: outlooks
                .map(|(pending, forecast)| pending.outlook(forecast))
                .collect(),
            relevances: self.fit.relevances(forecasts),
        }
    }

    /// Counts `points` as measured, and brings `prospect` up to date with them.
    pub fn add(&mut self, points: &Points, prospect: &mut Prospect) {
        for (pending, outlook) in self.pending.iter_mut().zip(&mut prospect.outlooks) {
            pending.add(points, outlook);
        }
    }

    /// The rule's score for each point of `prospect`. A rule that weighs only a sample of them draws
    /// it in proportion to their `appeal`, among other things.
    ///
    /// The gains for several outcomes add up. Where none gains, the least loss counts.
    pub fn scores(&self, prospect: &Prospect, appeal: &[f64], seed: Fingerprint) -> Vec<f64> {
        let together = |(a, b): (f64, f64)| {
            if a > 0.0 && b > 0.0 { a + b } else { a.max(b) }
        };
        (0..self.pending.len())
            .map(|outcome| self.scores_for(outcome, prospect, appeal, seed))
            .reduce(|total, own| total.into_iter().zip(own).map(together).collect())
            .unwrap_or_default()
    }

    fn scores_for(
        &self,
        outcome: usize,
        prospect: &Prospect,
        appeal: &[f64],
        seed: Fingerprint,
    ) -> Vec<f64> {
        let (surface, outlook) = (&self.fit.surfaces[outcome], &prospect.outlooks[outcome]);
        let (spread, acquisition) = (surface.blend().spread(), self.fit.acquisition());
        let mean = Vec::from_iter(outlook.forecast.mean().iter().map(|mean| mean / spread));
        let sd = Vec::from_iter(
            outlook
                .variance
                .iter()
                .map(|variance| variance.sqrt() / spread),
        );
        let effects = |rng: &mut ChaCha8Rng| self.sample_effects(outcome, prospect, appeal, rng);
        let situation = Situation {
            target: surface.belief.target.rescaled(|edge| edge / spread),
            mean: &mean,
            sd: &sd,
            effects: &effects,
        };
        let mut scores = acquisition.criterion().scores(&situation, &mut seed.rng());
        // A sum over the map has weighed each cell already.
        if !acquisition.sums_over_map() {
            for (score, &relevance) in scores.iter_mut().zip(&prospect.relevances[outcome]) {
                let relevance = relevance.max(LEAST_DOUBT);
                *score *= if *score > 0.0 {
                    relevance
                } else {
                    relevance.recip()
                };
            }
        }
        scores
    }

    /// Draws cells by their chance of being misclassified, and candidates by that times their sd and appeal.
    fn sample_effects(
        &self,
        outcome: usize,
        prospect: &Prospect,
        appeal: &[f64],
        rng: &mut ChaCha8Rng,
    ) -> Effects {
        let (surface, pending) = (&self.fit.surfaces[outcome], &self.pending[outcome]);
        let (outlook, stakes) = (&prospect.outlooks[outcome], &self.stakes()[outcome]);
        let (map, pool, spread) = (surface.cells(), outlook.forecast, surface.blend().spread());
        let of_candidate = |index: usize| {
            let variance = outlook.variance[index];
            let doubt =
                prospect.relevances[outcome][index] * doubt(surface, pool.mean()[index], variance);
            appeal[index] * (doubt + LEAST_DOUBT) * variance.sqrt() / spread
        };
        let cells = sample::by_importance(&stakes.doubts, SAMPLED_CELLS, rng);
        let importance = Vec::from_iter((0..appeal.len()).map(of_candidate));
        let candidates = indices(&sample::by_importance(&importance, SAMPLED_CANDIDATES, rng));

        let (mut moves, lost) = pending.remaining(
            &map.probe(surface.blend(), &indices(&cells)),
            &pool.probe(surface.blend(), &candidates),
        );
        for (column, &candidate) in moves
            .as_mut_slice()
            .chunks_mut(cells.len().max(1))
            .zip(&candidates)
        {
            let variance = outlook.variance[candidate];
            let reading_sd = (variance + pending.noise.at(pool.mean()[candidate], variance)).sqrt();
            let scale = (reading_sd * spread).recip();
            simd::transform(column, move |covariance| scale * covariance.abs());
        }
        let cell = |(drawn, lost): (&Drawn, f64)| Cell {
            mean: map.mean()[drawn.index] / spread,
            sd: (map.variance()[drawn.index] - lost).max(0.0).sqrt() / spread,
            weight: drawn.weight * stakes.relevance[drawn.index],
        };
        Effects {
            candidates,
            cells: cells.iter().zip(lost).map(cell).collect(),
            moves,
        }
    }

    fn stakes(&self) -> &[Stakes] {
        let of = |(surface, relevance): (&Surface, Vec<f64>)| {
            let (means, variances) = (surface.cells().mean(), surface.cells().variance());
            let doubt = |cell: usize| {
                relevance[cell] * doubt(surface, means[cell], variances[cell]) + LEAST_DOUBT
            };
            Stakes {
                doubts: (0..means.len()).map(doubt).collect(),
                relevance,
            }
        };
        self.stakes.get_or_init(|| {
            let surfaces = self.fit.surfaces.iter();
            let forecasts = Vec::from_iter(surfaces.clone().map(Surface::cells));
            surfaces
                .zip(self.fit.relevances(&forecasts))
                .map(of)
                .collect()
        })
    }
}

fn doubt(surface: &Surface, mean: f64, variance: f64) -> f64 {
    surface.belief.target.doubt(mean, variance.sqrt())
}

fn indices(drawn: &[Drawn]) -> Vec<usize> {
    drawn.iter().map(|one| one.index).collect()
}
