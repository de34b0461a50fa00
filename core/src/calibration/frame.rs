//! Coordinates in which a cloud of points has unit size.

use nalgebra::DVector;

use crate::domain::Points;
use crate::numeric::{Matrix, linalg};

/// A spread smaller than this, in the unit cube, is rounding.
const LEAST_SPREAD: f64 = 1e-12;

/// An affine change of coordinates.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    centre: DVector<f64>,
    /// Turns an offset from the centre into local coordinates.
    inverse: Matrix,
}

impl Frame {
    /// Centres the points and scales each axis by its own spread.
    pub fn standardising(points: &Points) -> Self {
        let centre = columns(points).column_mean();
        let spreads = scatter(points, &centre)
            .diagonal()
            .map(|variance| variance.sqrt().max(LEAST_SPREAD));
        let inverse = Matrix::from_diagonal(&spreads.map(f64::recip));
        Self { centre, inverse }
    }

    /// Centres the points and makes their covariance the identity.
    pub fn whitening(points: &Points) -> Self {
        Self::whitening_around(points, columns(points).column_mean().as_slice())
    }

    /// Makes the points' second moments about `centre` the identity, along their principal axes,
    /// the widest first.
    pub fn whitening_around(points: &Points, centre: &[f64]) -> Self {
        let centre = DVector::from_column_slice(centre);
        let (variances, directions) = linalg::principal_axes(scatter(points, &centre));
        let least = (1e-6 * variances.max().max(0.0).sqrt()).max(LEAST_SPREAD);
        let spreads = variances.map(|variance| variance.max(0.0).sqrt().max(least));
        let inverse = Matrix::from_diagonal(&spreads.map(f64::recip)) * directions.transpose();
        Self { centre, inverse }
    }

    /// A row of local coordinates for each point, whose further coordinates are ignored.
    pub fn local(&self, points: &Points) -> Matrix {
        let offset = |row, axis| points.get(row)[axis] - self.centre[axis];
        let offsets = Matrix::from_fn(points.len(), self.centre.len(), offset);
        linalg::product(
            linalg::view(&offsets),
            linalg::view(&self.inverse).transpose(),
        )
    }

    /// The distance of each point from the centre, in local units.
    pub fn distances(&self, points: &Points) -> Vec<f64> {
        self.local(points)
            .row_iter()
            .map(|row| row.norm())
            .collect()
    }
}

fn columns(points: &Points) -> Matrix {
    Matrix::from_iterator(
        points.dimension(),
        points.len(),
        points.iter().flatten().copied(),
    )
}

fn scatter(points: &Points, centre: &DVector<f64>) -> Matrix {
    let offsets = Matrix::from_fn(centre.len(), points.len(), |axis, row| {
        points.get(row)[axis] - centre[axis]
    });
    linalg::product(linalg::view(&offsets), linalg::view(&offsets).transpose())
        / points.len() as f64
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn whitening_follows_the_principal_axes_the_widest_first() {
        // About (1, 1), a cross with arms of 10 along (3, 4) and of 5 along (−4, 3).
        let points = Points::from_rows(2, [[7.0, 9.0], [-5.0, -7.0], [-3.0, 4.0], [5.0, -2.0]]);
        let frame = Frame::whitening(&points);
        let local = frame.local(&points);
        let expected = [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0].map(|arm| arm * 2f64.sqrt());
        assert_abs_diff_eq!(local.abs().as_slice(), &expected[..], epsilon = 1e-9);
    }
}
