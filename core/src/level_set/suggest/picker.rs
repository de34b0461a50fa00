//! Picks one point after another from a pool of candidates.

use super::Request;
use super::explore::Explorer;
use super::journey::Journey;
use super::scoring::Scorer;
use crate::domain::{Point, Points};
use crate::level_set::Fit;
use crate::model::Forecast;
use crate::numeric::{Fingerprint, quantile};

/// Scores this close to the best are ties, so that rounding picks nothing.
const TIE: f64 = 1e-7;
/// How far each round of refinement looks from the best point so far, as a share of each axis.
const RADII: [f64; 4] = [0.2, 0.05, 0.012, 0.003];
const TRIES_A_ROUND: usize = 32;

pub(super) struct Picker<'a> {
    fit: &'a Fit,
    pool: &'a Points,
    /// Which of the pool may still be suggested.
    free: Vec<bool>,
    /// Points that no suggestion may repeat.
    taken: Points,
}

impl<'a> Picker<'a> {
    pub fn new(fit: &'a Fit, pool: &'a Points, free: Vec<bool>, taken: Points) -> Self {
        Self {
            fit,
            pool,
            free,
            taken,
        }
    }

    /// The points asked for, given each outcome's forecast of the pool and the points that are `open`.
    pub fn pick(mut self, forecasts: &[&Forecast], open: &Points, request: &Request) -> Points {
        let (fit, mut scorer) = (self.fit, Scorer::new(self.fit));
        let mut prospect = scorer.prospect(forecasts);
        let mut explorer = Explorer::new(fit);
        let mut journey = (request.trip).map(|trip| Journey::new(fit, trip, self.pool, open));
        let (mut chosen, mut latest) = (Points::new(open.dimension()), open.clone());
        while chosen.len() < request.count && request.is_wanted() {
            scorer.add(&latest, &mut prospect);
            explorer.visit(&latest);

            let seed = Fingerprint::default()
                .with(fit.problem().seed)
                .with(request.ordinal + chosen.len() as u64);
            let earlier =
                fit.visited.len() + request.open.len() + request.unreachable.len() + chosen.len();
            let exploring = explorer.scores(earlier, self.pool, journey.as_ref());
            let explores = exploring.is_some();
            let mut scores = exploring
                .unwrap_or_else(|| scorer.scores(&prospect, &self.appeal(journey.as_ref()), seed));
            if earlier == 0 {
                level_the_best(&mut scores, fit.setup().policy().first_pick_share);
            } else if let Some(journey) = journey.as_mut().filter(|_| !explores) {
                journey.rate_pool(&mut scores, &self.free);
            }
            let Some(index) = best(&scores, &self.free, seed) else {
                break;
            };
            self.free[index] = false;
            let mut point = self.pool.get(index).to_vec();
            if !explores && earlier > 0 && self.refines() {
                point = self.refined(point, &scorer, journey.as_ref(), seed);
            }
            if let Some(journey) = &mut journey {
                journey.stop_at(&point);
            }
            self.taken.push(&point);
            chosen.push(&point);
            latest = Points::from_rows(point.len(), [point]);
        }
        chosen
    }

    /// Nothing for a candidate that is taken, and on a journey less for one that is far.
    fn appeal(&self, journey: Option<&Journey>) -> Vec<f64> {
        let free = self.free.iter().map(|&is_free| f64::from(is_free));
        match journey {
            Some(journey) => free.zip(journey.paces()).map(|(a, b)| a * b).collect(),
            None => free.collect(),
        }
    }

    /// Trials alone stay on the pool: their best score tends to lie on a face of the domain, and
    /// picks that crowd there leave a worse map.
    fn refines(&self) -> bool {
        let mut setups = self.fit.surfaces.iter().map(|it| it.blend().setup());
        !self.fit.problem().domain.is_listed() && !setups.all(|setup| setup.has_trials())
    }

    /// A better point near `point`, where the pool is only a sample of the domain.
    fn refined(
        &self,
        mut point: Point,
        scorer: &Scorer,
        journey: Option<&Journey>,
        seed: Fingerprint,
    ) -> Point {
        let domain = &self.fit.problem().domain;
        let mut rng = seed.with(1).rng();
        let is_new = |near: &Point| {
            let is_used = |other: &[f64]| domain.same_site(near, other);
            !self.taken.iter().any(is_used) && domain.candidate_index(near).is_none()
        };
        for radius in RADII {
            let nearby = (0..TRIES_A_ROUND)
                .filter_map(|_| domain.nearby(&point, radius, &mut rng))
                .filter(is_new);
            let trials =
                Points::from_rows(point.len(), std::iter::once(point.clone()).chain(nearby));
            let (forecasts, free) = (
                self.fit.forecasts(&trials, usize::MAX),
                vec![true; trials.len()],
            );
            let prospect = scorer.prospect(&Vec::from_iter(&forecasts));
            let mut scores = scorer.scores(&prospect, &vec![1.0; free.len()], seed);
            if let Some(journey) = journey {
                journey.rate_others(&mut scores, &trials);
            }
            if let Some(index) =
                best(&scores, &free, seed).filter(|&index| scores[index] > scores[0] + TIE)
            {
                point = trials.get(index).to_vec();
            }
        }
        point
    }
}

/// Makes ties of the best `share` of the scores.
fn level_the_best(scores: &mut [f64], share: f64) {
    let ceiling = quantile(&mut scores.to_vec(), 1.0 - share);
    scores
        .iter_mut()
        .for_each(|score| *score = score.min(ceiling));
}

/// The free candidate with the best score. A hash of the seed breaks ties.
fn best(scores: &[f64], free: &[bool], seed: Fingerprint) -> Option<usize> {
    let open = || (0..scores.len()).filter(|&index| free[index]);
    let top = open()
        .map(|index| scores[index])
        .fold(f64::NEG_INFINITY, f64::max);
    open()
        .filter(|&index| scores[index] >= top - TIE)
        .min_by_key(|&index| seed.with(index as u64))
}
