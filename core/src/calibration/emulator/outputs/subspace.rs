//! The few directions in which many outputs vary from run to run.

use nalgebra::DVector;

use crate::numeric::Matrix;
use crate::numeric::linalg::{self, view};

const MOST_COMPONENTS: usize = 32;

/// The principal components of one experiment's residuals.
#[derive(Clone, Debug)]
pub(super) struct Subspace {
    /// Orthonormal columns.
    pub directions: Matrix,
    /// The part of the residuals at right angles to them, which is taken to be the same in all runs.
    pub remainder: DVector<f64>,
}

impl Subspace {
    /// Of residuals with a column for each run, which counts by its weight.
    pub fn of(residuals: &Matrix, weights: &[f64]) -> Self {
        let squares = DVector::from_iterator(weights.len(), weights.iter().map(|it| it * it));
        let mean = residuals * &squares / squares.sum();
        let centred = residuals.map_with_location(|row, run, it| (it - mean[row]) * weights[run]);
        let directions = principal_directions(&centred, MOST_COMPONENTS);
        Self {
            remainder: &mean - &directions * directions.tr_mul(&mean),
            directions,
        }
    }

    /// A row for each run, and a column for each direction.
    pub fn scores(&self, residuals: &Matrix) -> Matrix {
        linalg::product(view(residuals).transpose(), view(&self.directions))
    }
}

/// Up to `most` left singular vectors, the largest first.
pub(super) fn principal_directions(matrix: &Matrix, most: usize) -> Matrix {
    if matrix.iter().all(|&entry| entry == 0.0) {
        return linalg::zeros(matrix.nrows(), 0);
    }
    let is_wide = matrix.nrows() <= matrix.ncols();
    let short = if is_wide {
        view(matrix)
    } else {
        view(matrix).transpose()
    };
    let gram = linalg::product(short, short.transpose());
    let (squares, vectors) = linalg::principal_axes(&gram / gram.trace().max(f64::MIN_POSITIVE));
    // Squaring leaves half the digits, so the smallest values are only rounding.
    let count = squares
        .iter()
        .take(most)
        .take_while(|&&it| it > 1e-11)
        .count();
    if is_wide {
        return vectors.columns(0, count).into();
    }
    let mut directions = linalg::product(view(matrix), view(&vectors).subcols(0, count));
    for mut direction in directions.column_iter_mut() {
        direction.normalize_mut();
    }
    directions
}
