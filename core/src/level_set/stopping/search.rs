//! Where a feature could still hide.
//!
//! A process that has seen only smooth ground is sure that the rest is smooth. So its confidence
//! counts only once the gaps between readings are too small to matter, which no model has to judge.

use std::f64::consts::{PI, TAU};

use rand::RngExt;

use crate::domain::{Axis, Points};
use crate::level_set::Fit;
use crate::level_set::survey::narrow_gaps;
use crate::numeric::{Fingerprint, Matrix, quantile, simd};

/// Gaps are sized by how many of this many cells they hold.
const SAMPLED_CELLS: usize = 1024;

/// The empty balls around some cells.
pub(in crate::level_set) struct Search<'a> {
    fit: &'a Fit,
    limit: Limit<'a>,
    cells: Vec<usize>,
    places: Matrix,
    /// The squared distance from each of the cells to the nearest visited point.
    gaps: Vec<f64>,
}

/// How large a gap may be.
#[derive(Clone, Copy, Debug)]
pub(in crate::level_set) enum Limit<'a> {
    /// It may hold this share of the cells. That suits any shape of domain, and any number of axes.
    Share(f64),
    /// It must be narrower than this along each axis.
    Widths(&'a [f64]),
}

impl<'a> Search<'a> {
    /// The gaps that the readings and the unreachable points leave.
    pub fn new(fit: &'a Fit, limit: Limit<'a>) -> Self {
        let all = fit.problem.domain.cells().points();
        let cells = match limit {
            Limit::Share(_) => spread_sample(all.len(), fit.problem.seed),
            Limit::Widths(_) => (0..all.len()).collect(),
        };
        let points = Points::from_rows(all.dimension(), cells.iter().map(|&cell| all.get(cell)));
        let mut search = Self {
            places: limit.places(fit, &points),
            gaps: vec![f64::INFINITY; cells.len()],
            fit,
            limit,
            cells,
        };
        search.visit(fit.belief.blend.dataset().points());
        search.visit(&Points::from_rows(all.dimension(), &fit.terms.unreachable));
        search
    }

    /// Counts `points` as measured.
    pub fn visit(&mut self, points: &Points) {
        let visited = self.limit.places(self.fit, points);
        narrow_gaps(&mut self.gaps, &self.places, &visited);
    }

    /// The cell in the middle of the largest gap that is over the limit. A gap that holds no
    /// candidate is passed over, since nothing can be done about it.
    pub fn largest_gap(&self) -> Option<usize> {
        let mut sized: Vec<(usize, f64)> = (0..self.cells.len())
            .map(|place| (place, self.size(place)))
            .filter(|&(_, size)| size > 1.0)
            .collect();
        // Of gaps that hold as much, the wider is the better centred.
        sized.sort_by(|a, b| (b.1.total_cmp(&a.1)).then(self.gaps[b.0].total_cmp(&self.gaps[a.0])));
        let domain = &self.fit.problem.domain;
        let candidates = (!domain.candidates_are_cells() && !sized.is_empty())
            .then(|| self.limit.places(self.fit, domain.candidates()));
        let can_narrow = |&place: &usize| {
            candidates.as_ref().is_none_or(|candidates| {
                let mut distances = self.distances(place, candidates).into_iter();
                distances.any(|distance| distance < self.gaps[place])
            })
        };
        let mut places = sized.into_iter().map(|(place, _)| place);
        places.find(can_narrow).map(|place| self.cells[place])
    }

    /// The squared distance of each of `points` from a cell.
    pub fn distances_from(&self, cell: usize, points: &Points) -> Vec<f64> {
        let centre = self.fit.problem.domain.cells().points().get(cell);
        let centre = Points::from_rows(centre.len(), [centre]);
        let mut distances = vec![f64::INFINITY; points.len()];
        let [points, centre] = [points, &centre].map(|set| self.limit.places(self.fit, set));
        narrow_gaps(&mut distances, &points, &centre);
        distances
    }

    /// For each axis, how wide a gap may be around a cell. Those of categories mean nothing.
    pub fn widths_at(&self, cell: usize, least_radius: f64) -> Vec<f64> {
        let share = match self.limit {
            Limit::Share(share) => share.min(1.0),
            Limit::Widths(widths) => return widths.to_vec(),
        };
        let domain = &self.fit.problem.domain;
        let all = domain.cells().points();
        let sampled = self.cells.iter().map(|&cell| all.get(cell));
        let mut distances = self.distances_from(cell, &Points::from_rows(all.dimension(), sampled));
        let radius = quantile(&mut distances, share).sqrt().max(least_radius);
        let width = |(axis, &at): (&Axis, &f64)| 2.0 * axis.reach(at, radius.min(1.0));
        domain.axes().iter().zip(all.get(cell)).map(width).collect()
    }

    /// The size of the gap around one of the cells, as a multiple of the limit.
    fn size(&self, place: usize) -> f64 {
        let gap = self.gaps[place];
        match self.limit {
            Limit::Widths(_) => gap,
            Limit::Share(share) => {
                let distances = self.distances(place, &self.places);
                let held = distances.iter().filter(|&&distance| distance < gap).count();
                // One cell is no gap, or a map of few cells would have to be measured whole.
                held as f64 / (share * self.cells.len() as f64).max(1.0)
            }
        }
    }

    fn distances(&self, place: usize, to: &Matrix) -> Vec<f64> {
        simd::squared_distances(to, self.places.row(place).transpose().as_slice())
    }
}

impl Limit<'_> {
    /// Coordinates in which a gap is round. Under widths, the widest allowed has a radius of one.
    fn places(self, fit: &Fit, points: &Points) -> Matrix {
        let Self::Widths(widths) = self else {
            return fit.belief.blend.setup().coordinates(points);
        };
        let mut columns: Vec<f64> = Vec::new();
        let mut count = 0;
        for (index, (axis, &width)) in fit.problem.domain.axes().iter().zip(widths).enumerate() {
            let mut add = |place: &dyn Fn(f64) -> f64| {
                columns.extend(points.column(index).map(place));
                count += 1;
            };
            match axis.period() {
                // Levels two apart: no reading of one searches another.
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
        Matrix::from_vec(points.len(), count, columns)
    }
}

/// One cell from each of some equal runs. A fixed stride could line them all up in a grid's column.
fn spread_sample(count: usize, seed: u64) -> Vec<usize> {
    let (size, mut rng) = (
        count.min(SAMPLED_CELLS),
        Fingerprint::default().with(seed).rng(),
    );
    (0..size)
        .map(|run| rng.random_range(run * count / size..(run + 1) * count / size))
        .collect()
}
