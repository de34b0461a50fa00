//! The gaps between readings, where a feature could hide.
//!
//! A process that has seen only smooth ground is sure that the rest is smooth, and acquisition rules
//! trace only the boundaries that they know of. So gaps are judged by their size, with no model.

use std::f64::consts::{PI, TAU};

use super::Fit;
use crate::domain::{Axis, Points};
use crate::numeric::{Fingerprint, Matrix, quantile, sample, simd};

/// Gaps are sized by how many of this many cells they hold.
const SAMPLED_CELLS: usize = 1024;

/// The empty balls around some cells that are larger than a limit.
pub(super) struct Gaps<'a> {
    fit: &'a Fit,
    limit: Limit<'a>,
    cells: Vec<usize>,
    places: Matrix,
    /// The squared distance from each of the cells to the nearest visited point.
    reaches: Vec<f64>,
    /// The size of the gap around each, as a multiple of the limit.
    sizes: Vec<f64>,
}

/// How large a gap may be.
#[derive(Clone, Copy, Debug)]
pub(super) enum Limit<'a> {
    /// It may hold this share of the cells. That suits any shape of domain, and any number of axes.
    Share(f64),
    /// It must be narrower than this along each axis.
    Widths(&'a [f64]),
}

impl<'a> Gaps<'a> {
    /// The gaps that the readings and the unreachable points leave.
    pub fn new(fit: &'a Fit, limit: Limit<'a>) -> Self {
        let all = fit.problem().domain.cells().points();
        let cells = match limit {
            Limit::Share(_) => sample::stratified(
                all.len(),
                SAMPLED_CELLS,
                &mut Fingerprint::default().with(fit.problem().seed).rng(),
            ),
            Limit::Widths(_) => (0..all.len()).collect(),
        };
        let points = all.select(&cells);
        let mut gaps = Self {
            places: limit.places(fit, &points),
            reaches: vec![f64::INFINITY; cells.len()],
            sizes: vec![f64::INFINITY; cells.len()],
            fit,
            limit,
            cells,
        };
        let measured = fit.visited.iter();
        let unreachable = fit.terms.unreachable.iter().map(Vec::as_slice);
        gaps.visit(&Points::from_rows(
            all.dimension(),
            measured.chain(unreachable),
        ));
        gaps
    }

    /// Counts `points` as measured.
    pub fn visit(&mut self, points: &Points) {
        let before = self.reaches.clone();
        let visited = self.limit.places(self.fit, points);
        simd::approach(&mut self.reaches, &self.places, &visited);
        for (place, before) in before.into_iter().enumerate() {
            if self.reaches[place] < before {
                self.sizes[place] = self.size(place);
            }
        }
    }

    /// The cell in the middle of the largest. A gap that holds no candidate is passed over, since
    /// nothing can be done about it.
    pub fn largest(&self) -> Option<usize> {
        self.largest_for(|_| 1.0)
    }

    /// As [`Self::largest`], by size over the `cost` of a reading in the middle.
    pub fn largest_for(&self, cost: impl Fn(&[f64]) -> f64) -> Option<usize> {
        let centres = self.fit.problem().domain.cells().points();
        let worth = |(&size, &cell): (&f64, &usize)| size / cost(centres.get(cell));
        let worths: Vec<f64> = self.sizes.iter().zip(&self.cells).map(worth).collect();
        let mut places: Vec<usize> = (0..self.cells.len())
            .filter(|&place| self.sizes[place] > 1.0)
            .collect();
        // Of gaps that hold as much, the wider is the better centred.
        places.sort_by(|&a, &b| {
            (worths[b].total_cmp(&worths[a])).then(self.reaches[b].total_cmp(&self.reaches[a]))
        });
        let domain = &self.fit.problem().domain;
        let candidates = (!domain.candidates_are_cells() && !places.is_empty())
            .then(|| self.limit.places(self.fit, domain.candidates()));
        let can_narrow = |&place: &usize| {
            (candidates.as_ref()).is_none_or(|candidates| self.count_within(place, candidates) > 0)
        };
        (places.into_iter().find(can_narrow)).map(|place| self.cells[place])
    }

    /// The distance of each of `points` from a cell.
    pub fn distances_from(&self, cell: usize, points: &Points) -> Vec<f64> {
        let centre = self.fit.problem().domain.cells().points().get(cell);
        let centre = Points::from_rows(centre.len(), [centre]);
        let [points, centre] = [points, &centre].map(|set| self.limit.places(self.fit, set));
        let mut distances = simd::squared_distances(&points, centre.as_slice());
        simd::transform(&mut distances, f64::sqrt);
        distances
    }

    /// For each axis, how wide a gap may be around a cell. Those of categories mean nothing.
    pub fn widths_at(&self, cell: usize, least_radius: f64) -> Vec<f64> {
        let share = match self.limit {
            Limit::Share(share) => share.min(1.0),
            Limit::Widths(widths) => return widths.to_vec(),
        };
        let domain = &self.fit.problem().domain;
        let all = domain.cells().points();
        let mut distances = self.distances_from(cell, &all.select(&self.cells));
        let radius = quantile(&mut distances, share).max(least_radius).min(1.0);
        let width = |(axis, &at): (&Axis, &f64)| {
            let (low, high) = axis.bounds();
            (2.0 * axis.reach(at, radius)).min(axis.period().unwrap_or(high - low))
        };
        domain.axes().iter().zip(all.get(cell)).map(width).collect()
    }

    fn size(&self, place: usize) -> f64 {
        match self.limit {
            Limit::Widths(_) => self.reaches[place],
            Limit::Share(share) => {
                // One cell is no gap, or a map of few cells would have to be measured whole.
                let allowed = (share * self.cells.len() as f64).max(1.0);
                self.count_within(place, &self.places) as f64 / allowed
            }
        }
    }

    /// How many of `others` lie in the gap around one of the cells.
    fn count_within(&self, place: usize, others: &Matrix) -> usize {
        let centre = self.places.row(place).transpose();
        // A grid has many cells just as far away as the reading, and rounding must not let them in.
        let reach = self.reaches[place] * (1.0 - 1e-9);
        let distances = simd::squared_distances(others, centre.as_slice());
        distances
            .iter()
            .filter(|&&distance| distance < reach)
            .count()
    }
}

impl Limit<'_> {
    /// Coordinates in which a gap is round. Under widths, the widest allowed has a radius of one.
    fn places(self, fit: &Fit, points: &Points) -> Matrix {
        let Self::Widths(widths) = self else {
            return fit.setup().coordinates(points);
        };
        let (mut entries, mut count) = (Vec::new(), 0);
        for (index, (axis, &width)) in fit.problem().domain.axes().iter().zip(widths).enumerate() {
            let mut add = |place: &dyn Fn(f64) -> f64| {
                entries.extend(points.column(index).map(place));
                count += 1;
            };
            match axis.period() {
                // Levels lie two apart, so that no reading of one searches another.
                None if axis.is_category() => add(&|level| 2.0 * level),
                None => add(&|at| 2.0 * at / width),
                Some(period) if width < period => {
                    let radius = 0.5 / (PI * width / (2.0 * period)).sin();
                    add(&|at| radius * (TAU * at / period).sin());
                    add(&|at| radius * (TAU * at / period).cos());
                }
                Some(_) => add(&|_| 0.0),
            }
        }
        Matrix::from_vec(points.len(), count, entries)
    }
}
