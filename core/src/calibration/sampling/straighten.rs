//! Coordinates in which a curved ridge is close to a round normal.
//!
//! A triangular transport map (Parno and Marzouk, 2018): after whitening, each principal axis has
//! a polynomial of the widest two taken off it. The Jacobian is constant.

use crate::calibration::frame::Frame;
use crate::domain::Points;
use crate::numeric::{Matrix, linalg, simd};

const TERMS: usize = 7;
/// A polynomial runs wild in the tails, so it is used only if it leaves at most this much spread.
const WORTHWHILE: f64 = 0.7;

/// An invertible map from straight coordinates to those of some points.
pub(super) struct Straightening {
    frame: Frame,
    bends: Vec<Bend>,
    /// The points, in straight coordinates.
    pub straight: Points,
}

/// `curved = polynomial + spread · straight`, along one axis.
struct Bend {
    weights: Vec<f64>,
    spread: f64,
}

impl Straightening {
    pub fn of(points: &Points) -> Self {
        let frame = Frame::whitening(points);
        let curved = frame.local(points);
        let mut straight = vec![Vec::new(); points.len()];
        let mut bends = Vec::new();
        for axis in 0..points.dimension() {
            let design =
                Matrix::from_fn(points.len(), TERMS, |row, term| terms(&straight[row])[term]);
            let bend = Bend::fit(&design, &curved.columns(axis, 1).into());
            for (earlier, value) in straight.iter_mut().zip(linalg::column(&curved, axis)) {
                earlier.push((value - bend.offset(earlier)) / bend.spread);
            }
            bends.push(bend);
        }
        Self {
            frame,
            bends,
            straight: Points::from_rows(points.dimension(), straight),
        }
    }

    /// The point that has these straight coordinates.
    pub fn curve(&self, straight: &[f64]) -> Vec<f64> {
        let bent = |(axis, bend): (usize, &Bend)| {
            bend.offset(&straight[..axis]) + bend.spread * straight[axis]
        };
        self.frame
            .global(&self.bends.iter().enumerate().map(bent).collect::<Vec<_>>())
    }
}

impl Bend {
    fn fit(design: &Matrix, values: &Matrix) -> Self {
        let fitted = linalg::least_squares(design, values)
            .ok()
            .map(|weights| Self {
                spread: (values - design * &weights).norm() / (values.len() as f64).sqrt(),
                weights: weights.data.into(),
            });
        let none = || Self {
            weights: vec![0.0; TERMS],
            spread: 1.0,
        };
        fitted
            .filter(|bend| (1e-6..WORTHWHILE).contains(&bend.spread))
            .unwrap_or_else(none)
    }

    fn offset(&self, earlier: &[f64]) -> f64 {
        simd::dot(&self.weights, &terms(earlier))
    }
}

fn terms(earlier: &[f64]) -> [f64; TERMS] {
    let [x, y] = [0, 1].map(|axis| earlier.get(axis).copied().unwrap_or(0.0));
    [1.0, x, y, x * x, x * y, y * y, x * x * x]
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn a_thin_parabola_becomes_as_wide_as_it_is_long() {
        let along = (-20..=20).map(|step| f64::from(step) / 20.0);
        let rows = along.flat_map(|x| [-0.001, 0.001].map(|across| [x, 0.1 * x * x + across]));
        let points = Points::from_rows(2, rows);
        let map = Straightening::of(&points);
        for (straight, point) in map.straight.iter().zip(points.iter()) {
            assert_abs_diff_eq!(straight[1].abs(), 1.0, epsilon = 1e-6);
            assert_abs_diff_eq!(map.curve(straight)[..], point[..], epsilon = 1e-12);
        }
    }
}
