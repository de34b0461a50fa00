//! Choosing the next points to measure.

mod explore;
mod journey;
mod picker;
mod scoring;

use self::picker::Picker;
use super::Fit;
use super::surface::Surface;
use crate::domain::{Point, Points, Request};
use crate::model::Forecast;
use crate::numeric::{Fingerprint, sample};

/// Candidates times points to space them around, above which a batch works on a shortlist.
const MOST_PAIRS: usize = 8_000_000;
/// The same for candidates times readings times picks.
const MOST_WORK: usize = 2_000_000_000;
const SHORTLIST: usize = 3000;
/// The most that a shortlist keeps in order to make each pick cheap.
const SHORTLIST_BYTES: usize = 256 << 20;
/// Picks are spaced around this many pending points, the latest ones. The cost grows with its
/// square, and two plates of 384 leave nothing more to learn from a third.
const MOST_PENDING: usize = 768;

/// A point to measure, and what is expected there, in the user's units.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// Where to measure.
    pub point: Point,
    /// The best estimate of the value; of several outcomes, the first's.
    pub mean: f64,
    /// The standard deviation of the surface.
    pub sd: f64,
    /// The chance that it is in the target set.
    pub probability: f64,
}

impl Fit {
    /// The points to measure next, spread as though each earlier one had been measured.
    /// There are fewer than asked for only when the domain has no more.
    pub fn suggest(&self, request: &Request) -> Vec<Pick> {
        let domain = &self.problem().domain;
        let dimension = domain.axes().len();
        // An unreachable point counts as pending for ever, which makes its neighbours less attractive.
        let pending = || request.open.iter().chain(request.unreachable);
        let measured = self.visited.iter().filter(|_| !request.repeats);
        let taken = Points::from_rows(dimension, pending().map(Vec::as_slice).chain(measured));
        let shuns_failures = self.setup().policy().shuns_failures;
        let count = request.open.len() + usize::from(shuns_failures) * request.unreachable.len();
        let pending = Points::from_rows(
            dimension,
            pending()
                .take(count)
                .skip(count.saturating_sub(MOST_PENDING)),
        );
        let mut free = vec![true; domain.candidates().len()];
        taken
            .iter()
            .filter_map(|point| domain.candidate_index(point))
            .for_each(|index| free[index] = false);

        let spaced = pending.len() + request.count.saturating_sub(1);
        let is_heavy = free.len() * spaced > MOST_PAIRS
            || free.len() * self.visited.len() * self.surfaces.len() * spaced > MOST_WORK;
        let chosen = if is_heavy && free.len() > SHORTLIST + request.count {
            let shortlist = self.shortlist(&free, request);
            let forecasts = self.forecasts(&shortlist, SHORTLIST_BYTES / self.surfaces.len());
            let free = vec![true; shortlist.len()];
            Picker::new(self, &shortlist, free, taken).pick(
                &Vec::from_iter(&forecasts),
                &pending,
                request,
            )
        } else {
            Picker::new(self, domain.candidates(), free, taken).pick(
                &self.candidates(),
                &pending,
                request,
            )
        };

        let expected = self.predict_jointly(&chosen);
        let pick = |(index, point): (usize, &[f64])| Pick {
            point: point.to_vec(),
            mean: expected.outcomes[0].mean[index],
            sd: expected.outcomes[0].sd[index],
            probability: expected.probability[index],
        };
        chosen.iter().enumerate().map(pick).collect()
    }

    /// Each outcome's forecast of the candidates.
    fn candidates(&self) -> Vec<&Forecast> {
        self.surfaces.iter().map(Surface::candidates).collect()
    }

    /// Each outcome's forecast of other `points`, which may keep `budget` bytes.
    fn forecasts(&self, points: &Points, budget: usize) -> Vec<Forecast> {
        let of = |surface: &Surface| Forecast::new(surface.blend(), points, budget);
        self.surfaces.iter().map(of).collect()
    }

    /// A sample of the free candidates that favours those in doubt.
    fn shortlist(&self, free: &[bool], request: &Request) -> Points {
        const LEAST_DOUBT: f64 = 0.01;
        let relevances = self.relevances(&self.candidates());
        let doubt = |index: usize| {
            let own = |(surface, relevance): (&Surface, &Vec<f64>)| {
                let (mean, variance) =
                    (surface.candidates().mean(), surface.candidates().variance());
                relevance[index]
                    * surface
                        .belief
                        .target
                        .doubt(mean[index], variance[index].sqrt())
            };
            self.surfaces.iter().zip(&relevances).map(own).sum::<f64>()
        };
        let importance: Vec<f64> = (0..free.len())
            .map(|index| f64::from(free[index]) * (doubt(index) + LEAST_DOUBT))
            .collect();
        let mut rng = Fingerprint::default()
            .with(self.problem().seed)
            .with(request.ordinal)
            .rng();
        let drawn = sample::by_importance(&importance, SHORTLIST + request.count, &mut rng);
        let candidates = self.problem().domain.candidates();
        Points::from_rows(
            candidates.dimension(),
            drawn.iter().map(|one| candidates.get(one.index)),
        )
    }
}
