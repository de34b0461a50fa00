//! The directions in which the runs have moved the parameters.
//!
//! Runs that held a parameter, or moved two in step, say nothing of what lies to either side. An
//! emulator would find its own ignorance there improbable, and so claim the held value exactly.

use super::frame::Frame;
use super::parameters::Parameters;
use crate::domain::Points;
use crate::numeric::{Matrix, linalg};

/// A direction is unvaried if the runs' offsets along it come to less than this share of its range.
const LEAST_VARIATION: f64 = 0.01;
/// So it is if no more than these runs have left the others: they show a slope, and no error in it.
const STRAYS: usize = 2;

/// The flat part of the unit cube in which the runs lie.
#[derive(Debug)]
pub(super) struct Span {
    /// The runs that lie in it.
    pub runs: Vec<usize>,
    centre: Vec<f64>,
    widths: Vec<f64>,
    /// Orthonormal columns, in units of the widths.
    unvaried: Matrix,
}

impl Span {
    /// `None` if the runs at `states` have varied everything.
    pub fn of(parameters: &Parameters, states: &Points) -> Option<Self> {
        let ranges = parameters.likely_ranges();
        let widths: Vec<_> = ranges
            .map(|(low, high)| (high - low).max(f64::EPSILON))
            .collect();
        let mut runs: Vec<_> = (0..states.len()).collect();
        for _ in 0..=STRAYS {
            let kept = states.select(&runs);
            let mean = |axis| kept.column(axis).sum::<f64>() / runs.len() as f64;
            let centre: Vec<_> = (0..widths.len()).map(mean).collect();
            let offset = |run, axis: usize| (kept.get(run)[axis] - centre[axis]) / widths[axis];
            let offsets = Matrix::from_fn(runs.len(), widths.len(), offset);
            let (squares, directions) = linalg::principal_axes(offsets.tr_mul(&offsets));
            let varied = squares
                .iter()
                .filter(|it| it.sqrt() >= LEAST_VARIATION)
                .count();
            if varied < widths.len() {
                let unvaried = directions.columns_range(varied..).into();
                return Some(Self {
                    runs,
                    centre,
                    widths,
                    unvaried,
                });
            }
            let distances = Frame::whitening(&kept).distances(&kept);
            runs.remove((0..runs.len()).max_by(|&a, &b| distances[a].total_cmp(&distances[b]))?);
        }
        None
    }

    /// Whether the runs are all in one place.
    pub fn is_a_point(&self) -> bool {
        self.unvaried.is_square()
    }

    /// Whether a parameter has a part in some unvaried direction.
    pub fn lacks(&self, parameter: usize) -> bool {
        self.unvaried.row(parameter).norm() > 0.1
    }

    /// The closest states in the span. Further coordinates stay as they are.
    pub fn flatten(&self, states: &Points) -> Points {
        let flat = |state: &[f64]| {
            let mut state = state.to_vec();
            for direction in self.unvaried.column_iter() {
                let offset = |axis: usize| (state[axis] - self.centre[axis]) / self.widths[axis];
                let along: f64 = (0..direction.len())
                    .map(|it| offset(it) * direction[it])
                    .sum();
                for (axis, part) in direction.iter().enumerate() {
                    state[axis] -= along * part * self.widths[axis];
                }
            }
            state
        };
        Points::from_rows(states.dimension(), states.iter().map(flat))
    }
}
