//! Turns a rule's scores into what is learned a second, for an instrument that has to travel.

use crate::domain::{Points, Trip};
use crate::level_set::Fit;
use crate::numeric::{Matrix, quantile, simd};

/// A reading tells of more ground the further it lies from the others, up to this share of an axis.
const WIDEST_REACH: f64 = 0.15;
/// Even a repeated reading tells of this much.
const LEAST_REACH: f64 = 0.002;
/// Where the rule sees nothing to gain, this share of the candidates stays in the running.
const IN_THE_RUNNING: f64 = 0.05;

/// The route of one ask so far.
pub(super) struct Journey<'a> {
    fit: &'a Fit,
    trip: Trip<'a>,
    /// Where the instrument starts, and the picks that it will go to.
    stops: Points,
    /// Every point that is measured or will be.
    visited: Points,
    pool: Prospects<'a>,
    /// The score at which nothing is gained.
    floor: f64,
}

/// How some points lie to a journey.
struct Prospects<'a> {
    points: &'a Points,
    places: Matrix,
    /// The squared distance from each to the nearest visited point.
    gaps: Vec<f64>,
    /// The seconds to each from the nearest stop: about what it would add to the route.
    detours: Vec<f64>,
}

impl<'a> Journey<'a> {
    pub fn new(fit: &'a Fit, trip: Trip<'a>, pool: &'a Points, open: &Points) -> Self {
        let measured = fit.visited.iter();
        let visited = Points::from_rows(pool.dimension(), measured.chain(open.iter()));
        let stops = Points::from_rows(pool.dimension(), trip.start);
        let mut prospects = Prospects::new(fit, pool);
        prospects.approach(fit, trip, &visited, &stops);
        Self {
            fit,
            trip,
            stops,
            visited,
            pool: prospects,
            floor: 0.0,
        }
    }

    /// Adds a pick to the route.
    pub fn stop_at(&mut self, point: &[f64]) {
        self.stops.push(point);
        self.visited.push(point);
        let added = Points::from_rows(point.len(), [point]);
        self.pool.approach(self.fit, self.trip, &added, &added);
    }

    /// The seconds that a reading at `point` would take, with the way there.
    pub fn seconds_for(&self, point: &[f64]) -> f64 {
        let ways = (self.stops.iter()).map(|stop| self.trip.travel.seconds(stop, point));
        self.with_reading(ways.fold(f64::INFINITY, f64::min))
    }

    /// For each of the pool, one over the seconds that a reading there would take.
    pub fn paces(&self) -> impl Iterator<Item = f64> {
        (self.pool.detours.iter()).map(|&way| self.with_reading(way).recip())
    }

    /// Turns the pool's scores into rates.
    pub fn rate_pool(&mut self, scores: &mut [f64], free: &[bool]) {
        let open = scores.iter().zip(free).filter(|(_, is_free)| **is_free);
        let mut open: Vec<f64> = open.map(|(&score, _)| score).collect();
        self.floor = match open.iter().copied().reduce(f64::max) {
            Some(best) if best <= 0.0 => quantile(&mut open, 1.0 - IN_THE_RUNNING),
            _ => 0.0,
        };
        self.rate(scores, &self.pool);
    }

    /// Turns the scores of other points into rates that compare with the pool's.
    pub fn rate_others(&self, scores: &mut [f64], points: &Points) {
        let mut prospects = Prospects::new(self.fit, points);
        prospects.approach(self.fit, self.trip, &self.visited, &self.stops);
        self.rate(scores, &prospects);
    }

    /// The logarithm of gain over seconds, which ties within the same margin whatever their units.
    /// A rule that judges a point alone gains `a² d`, with `a` its score and `d` the reach.
    fn rate(&self, scores: &mut [f64], prospects: &Prospects) {
        let sums_over_map = self.fit.acquisition().sums_over_map();
        for (index, score) in scores.iter_mut().enumerate() {
            let mut gain = (*score - self.floor).max(0.0);
            if !sums_over_map {
                let reach = prospects.gaps[index].sqrt();
                gain = gain.powi(2) * reach.clamp(LEAST_REACH, WIDEST_REACH);
            }
            let seconds = self.with_reading(prospects.detours[index]);
            *score = gain.max(f64::MIN_POSITIVE).ln() - seconds.ln();
        }
    }

    /// An instrument that has been nowhere yet may start anywhere.
    fn with_reading(&self, way: f64) -> f64 {
        self.trip.travel.reading_seconds() + if self.stops.is_empty() { 0.0 } else { way }
    }
}

impl<'a> Prospects<'a> {
    fn new(fit: &Fit, points: &'a Points) -> Self {
        Self {
            points,
            places: fit.setup().coordinates(points),
            gaps: vec![f64::INFINITY; points.len()],
            detours: vec![f64::INFINITY; points.len()],
        }
    }

    fn approach(&mut self, fit: &Fit, trip: Trip, visited: &Points, stops: &Points) {
        let visited = fit.setup().coordinates(visited);
        simd::approach(&mut self.gaps, &self.places, &visited);
        for (detour, point) in self.detours.iter_mut().zip(self.points.iter()) {
            let ways = stops.iter().map(|stop| trip.travel.seconds(stop, point));
            *detour = ways.fold(*detour, f64::min);
        }
    }
}
