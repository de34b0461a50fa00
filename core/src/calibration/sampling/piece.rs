//! Coordinates in which a curved cloud of points is close to a round normal.
//!
//! A triangular transport map (Parno and Marzouk, 2018): each principal axis has a polynomial of the
//! wider ones taken off it. The Jacobian is constant.

use crate::numeric::Matrix;
use crate::numeric::linalg::{self, view};

/// A product of three principal coordinates, counted from one. The zeroth is the number one.
type Term = [usize; 3];

/// An invertible map from some points to straight coordinates.
pub struct Piece {
    /// How many points it stands for.
    pub weight: f64,
    /// `ln weight`, less the logarithm of the volume that a straight unit cube takes.
    pub log_height: f64,
    /// The log likelihood of the points up to a constant, less a price for each number fitted.
    pub merit: f64,
    centre: Vec<f64>,
    /// The principal axes as columns, the widest first, and the spread along each.
    axes: Matrix,
    spreads: Vec<f64>,
    /// Each coordinate comes after all that it is regressed on. The Cholesky factor of the terms'
    /// moments then holds every regression, here with a row of it in each column.
    terms: Vec<Term>,
    factor: Matrix,
}

impl Piece {
    /// With polynomials of the degree that has most merit. `None` if the points are too few.
    pub fn of(points: &[(&[f64], f64)]) -> Option<Self> {
        let count = points.first()?.0.len();
        let weight: f64 = points.iter().map(|(_, share)| share).sum();
        let mean = |axis: usize| {
            points
                .iter()
                .map(|(at, share)| at[axis] * share)
                .sum::<f64>()
        };
        let centre: Vec<_> = (0..count).map(|axis| mean(axis) / weight).collect();
        let roots: Vec<_> = points
            .iter()
            .map(|(_, share)| (share / weight).sqrt())
            .collect();
        let moments = |width: usize, entry: &dyn Fn(usize, usize) -> f64| {
            let rows = Matrix::from_fn(points.len(), width, |row, at| roots[row] * entry(row, at));
            linalg::product(view(&rows).transpose(), view(&rows))
        };
        let offsets = Matrix::from_fn(points.len(), count, |row, at| {
            points[row].0[at] - centre[at]
        });
        let (variances, axes) =
            linalg::principal_axes(moments(count, &|row, at| offsets[(row, at)]));
        let least = (1e-14 * variances[0]).max(1e-30);
        let spreads: Vec<_> = variances.iter().map(|it| it.max(least).sqrt()).collect();
        let principal = linalg::product(view(&offsets), view(&axes))
            .map_with_location(|_, axis, along| along / spreads[axis])
            .insert_column(0, 1.0);

        let all = terms(count);
        let product =
            |row: usize, term: usize| all[term].iter().map(|&it| principal[(row, it)]).product();
        let gram = moments(all.len(), &product) + Matrix::identity(all.len(), all.len()) * 1e-12;
        let up_to = |most: usize| {
            let kept: Vec<_> = (0..all.len())
                .filter(|&it| degree(all[it]) <= most)
                .collect();
            let gram = (weight >= 2.0 * kept.len() as f64).then(|| gram.select_rows(&kept))?;
            let mut factor = gram.select_columns(&kept).cholesky()?.unpack().transpose();
            let terms: Vec<_> = kept.iter().map(|&it| all[it]).collect();
            let (mut log_height, mut numbers) = (weight.ln(), 0.0);
            for (place, term) in terms.iter().enumerate().filter(|it| degree(*it.1) == 1) {
                // A regression fits its own points better than the next.
                factor[(place, place)] *= weight / (weight - place as f64);
                log_height -= (factor[(place, place)] * spreads[term[0] - 1]).ln();
                numbers += (place + 1) as f64;
            }
            Some(Self {
                weight,
                log_height,
                merit: weight * log_height - 0.5 * numbers,
                centre: centre.clone(),
                axes: axes.clone(),
                spreads: spreads.clone(),
                terms,
                factor,
            })
        };
        let pieces = (1..=3).filter_map(up_to).filter(|it| it.merit.is_finite());
        pieces.max_by(|a, b| a.merit.total_cmp(&b.merit))
    }

    pub fn dimension(&self) -> usize {
        self.centre.len()
    }

    /// Writes the straight coordinates of a point's first ones into `room`, and gives them.
    pub fn straighten<'a>(&self, point: &[f64], room: &'a mut Vec<f64>) -> &'a [f64] {
        let count = self.dimension();
        room.resize(1 + count + self.terms.len(), 0.0);
        let (principal, parts) = room.split_at_mut(1 + count);
        principal[0] = 1.0;
        for (axis, direction) in self.axes.as_slice().chunks(count).enumerate() {
            let along = (0..count).map(|it| direction[it] * (point[it] - self.centre[it]));
            principal[1 + axis] = along.sum::<f64>() / self.spreads[axis];
        }
        for (place, &[a, b, c]) in self.terms.iter().enumerate() {
            let (explained, spread) = self.regression(place, parts);
            parts[place] = (principal[a] * principal[b] * principal[c] - explained) / spread;
        }
        for (term, part) in self.terms.iter().zip(parts).filter(|it| degree(*it.0) == 1) {
            principal[term[0]] = *part;
        }
        &principal[1..]
    }

    /// The point that has these straight coordinates.
    pub fn curve(&self, straight: &[f64]) -> Vec<f64> {
        let mut principal = vec![1.0; 1 + self.dimension()];
        let (mut parts, mut point) = (Vec::with_capacity(self.terms.len()), self.centre.clone());
        for (place, &[a, b, c]) in self.terms.iter().enumerate() {
            let (explained, spread) = self.regression(place, &parts);
            if degree([a, b, c]) != 1 {
                parts.push((principal[a] * principal[b] * principal[c] - explained) / spread);
                continue;
            }
            parts.push(straight[a - 1]);
            principal[a] = explained + spread * straight[a - 1];
            for (at, direction) in point.iter_mut().zip(linalg::column(&self.axes, a - 1)) {
                *at += principal[a] * self.spreads[a - 1] * direction;
            }
        }
        point
    }

    /// What the earlier terms' own `parts` explain of a term, and the spread of the rest.
    fn regression(&self, place: usize, parts: &[f64]) -> (f64, f64) {
        let row = linalg::column(&self.factor, place);
        let explained = row
            .iter()
            .zip(&parts[..place])
            .map(|(weight, part)| weight * part);
        (explained.sum(), row[place])
    }
}

/// Every coordinate, with the squares of the widest three and the cubes of the widest two.
fn terms(count: usize) -> Vec<Term> {
    let mut terms = vec![[0; 3]];
    for a in 1..=count {
        let products = (0..=a).flat_map(|b| (0..=b).map(move |c| [a, b, c]));
        let is_used = |term: &Term| degree(*term) == 1 || a < count && a + degree(*term) <= 5;
        terms.extend(products.filter(is_used));
    }
    terms
}

fn degree(term: Term) -> usize {
    term.iter().filter(|&&factor| factor > 0).count()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn a_thin_parabola_becomes_as_wide_as_it_is_long() {
        let along = (-200..=200).map(|step| f64::from(step) / 200.0);
        let rows = along.flat_map(|x| [-0.001, 0.001].map(|across| [x, 0.1 * x * x + across]));
        let points: Vec<_> = rows.collect();
        let piece = Piece::of(&Vec::from_iter(points.iter().map(|it| (&it[..], 1.0)))).unwrap();
        for point in &points {
            let straight = piece.straighten(point, &mut Vec::new()).to_vec();
            assert_abs_diff_eq!(straight[1].abs(), 1.0, epsilon = 0.01);
            assert_abs_diff_eq!(piece.curve(&straight)[..], point[..], epsilon = 1e-12);
        }
    }
}
