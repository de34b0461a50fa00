//! A set of points that is followed from one fit to the next.

use crate::domain::Points;
use crate::model::{Blend, Forecast};
use crate::numeric::{Matrix, simd};

/// The forecast at some points, and how far each is from a reading.
#[derive(Debug)]
pub(super) struct Survey {
    pub forecast: Forecast,
    /// The squared distance to the nearest reading, with each axis's range as its unit.
    pub gaps: Vec<f64>,
    readings: usize,
}

impl Survey {
    pub fn new(blend: &Blend, points: &Points, budget: usize) -> Self {
        Self::after(
            blend,
            Forecast::new(blend, points, budget),
            vec![f64::INFINITY; points.len()],
            0,
        )
    }

    /// The same points under `blend`, whose readings start with the ones that this has seen.
    pub fn followed(&self, blend: &Blend, forecast: Forecast) -> Self {
        Self::after(blend, forecast, self.gaps.clone(), self.readings)
    }

    /// The point that lies farthest from any reading, and how far.
    pub fn widest_gap(&self) -> (usize, f64) {
        let widest = self
            .gaps
            .iter()
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(b.1));
        widest.map_or((0, 0.0), |(index, gap)| (index, gap.sqrt()))
    }

    fn after(blend: &Blend, forecast: Forecast, mut gaps: Vec<f64>, seen: usize) -> Self {
        let points = blend.dataset().points();
        let unseen = Points::from_rows(points.dimension(), points.iter().skip(seen));
        narrow_gaps(
            &mut gaps,
            forecast.coordinates(),
            &blend.setup().coordinates(&unseen),
        );
        Self {
            forecast,
            gaps,
            readings: points.len(),
        }
    }
}

/// Lowers the gap of each of `sites` to its squared distance from the nearest of `visited`.
pub(super) fn narrow_gaps(gaps: &mut [f64], sites: &Matrix, visited: &Matrix) {
    for row in visited.row_iter() {
        simd::approach(gaps, sites, row.transpose().as_slice());
    }
}
