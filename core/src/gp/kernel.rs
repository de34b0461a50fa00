//! Kernels built from sums and products, evaluated a cache-sized tile at a time.

use std::ops::{Add, Mul, Range};

use super::{Parameter, Rows, Shape};
use crate::numeric::{linalg, simd};

/// A covariance function of sites, in terms of hyperparameters that are given later.
#[derive(Clone, Debug, PartialEq)]
pub enum Kernel {
    /// One everywhere: a level shared by all sites.
    Constant,
    /// The inner product of these features.
    Linear(Range<usize>),
    /// A tilt along these features, around the middle of their range from 0 to 1.
    Plane(Vec<usize>),
    /// A correlation that falls with distance over features, each with its length scale.
    Stationary(Shape, Vec<(usize, Parameter)>),
    /// A kernel times the square of an amplitude.
    Scaled(Parameter, Box<Kernel>),
    /// The sum of two independent effects.
    Sum(Box<Kernel>, Box<Kernel>),
    /// One effect modulated by another.
    Product(Box<Kernel>, Box<Kernel>),
}

/// Covariances between two runs of sites, with the left one varying fastest.
pub(super) type Tile = Vec<f64>;

/// A tile, and its derivatives by the logarithms of hyperparameters. Those of one add up.
pub(super) type Differentiated = (Tile, Vec<(Parameter, Tile)>);

impl Kernel {
    /// A stationary kernel over `(feature, length scale)` pairs.
    pub fn stationary(shape: Shape, lengths: impl IntoIterator<Item = (usize, Parameter)>) -> Self {
        Self::Stationary(shape, lengths.into_iter().collect())
    }

    /// The product of one feature's values.
    pub fn feature(index: usize) -> Self {
        Self::Linear(index..index + 1)
    }

    /// This kernel times the square of `amplitude`.
    #[must_use]
    pub fn scaled(self, amplitude: Parameter) -> Self {
        Self::Scaled(amplitude, Box::new(self))
    }

    /// Covariances at the hyperparameters `values`, which are not logarithms.
    pub(super) fn tile(&self, values: &[f64], left: Rows, right: Rows) -> Tile {
        match self {
            Self::Constant => vec![1.0; left.len() * right.len()],
            Self::Linear(features) => inner_products(features.clone(), left, right),
            Self::Plane(features) => {
                let mut tile = vec![0.0; left.len() * right.len()];
                for &feature in features {
                    let (left, right) = (left.feature(feature), right.feature(feature));
                    accumulate(&mut tile, left, right, |a, b| (a - 0.5) * (b - 0.5));
                }
                tile
            }
            Self::Stationary(shape, lengths) => {
                let mut tile = squared_distances(lengths, values, left, right);
                shape.correlate(&mut tile);
                tile
            }
            Self::Scaled(amplitude, inner) => {
                let mut tile = inner.tile(values, left, right);
                scale(&mut tile, values[amplitude.0].powi(2));
                tile
            }
            Self::Sum(first, second) => {
                let mut tile = first.tile(values, left, right);
                add(&mut tile, &second.tile(values, left, right));
                tile
            }
            Self::Product(first, second) => {
                let mut tile = first.tile(values, left, right);
                multiply(&mut tile, &second.tile(values, left, right));
                tile
            }
        }
    }

    /// The variance of each site.
    pub(super) fn diagonal(&self, values: &[f64], sites: Rows) -> Vec<f64> {
        match self {
            Self::Constant | Self::Stationary(..) => vec![1.0; sites.len()],
            Self::Linear(features) => squares(features.clone(), sites, 0.0),
            Self::Plane(features) => squares(features.iter().copied(), sites, 0.5),
            Self::Scaled(amplitude, inner) => {
                let mut variances = inner.diagonal(values, sites);
                scale(&mut variances, values[amplitude.0].powi(2));
                variances
            }
            Self::Sum(first, second) => {
                let mut variances = first.diagonal(values, sites);
                add(&mut variances, &second.diagonal(values, sites));
                variances
            }
            Self::Product(first, second) => {
                let mut variances = first.diagonal(values, sites);
                multiply(&mut variances, &second.diagonal(values, sites));
                variances
            }
        }
    }

    /// A tile with its derivatives, by the sum and product rules.
    pub(super) fn differentiate(&self, values: &[f64], left: Rows, right: Rows) -> Differentiated {
        match self {
            Self::Constant | Self::Linear(_) | Self::Plane(_) => {
                (self.tile(values, left, right), Vec::new())
            }
            Self::Stationary(shape, lengths) => {
                let mut tile = squared_distances(lengths, values, left, right);
                let mut slope = tile.clone();
                shape.correlate(&mut tile);
                shape.differentiate(&mut slope);
                let by_length = lengths.chunk_by(|a, b| a.1 == b.1).map(|shared| {
                    let mut change = squared_distances(shared, values, left, right);
                    multiply(&mut change, &slope);
                    (shared[0].1, change)
                });
                (tile, by_length.collect())
            }
            Self::Scaled(amplitude, inner) => {
                let variance = values[amplitude.0].powi(2);
                let (mut tile, mut changes) = inner.differentiate(values, left, right);
                scale(&mut tile, variance);
                changes
                    .iter_mut()
                    .for_each(|(_, change)| scale(change, variance));
                let mut own = tile.clone();
                scale(&mut own, 2.0);
                changes.push((*amplitude, own));
                (tile, changes)
            }
            Self::Sum(first, second) => {
                let (mut tile, mut changes) = first.differentiate(values, left, right);
                let (other, more) = second.differentiate(values, left, right);
                add(&mut tile, &other);
                changes.extend(more);
                (tile, changes)
            }
            Self::Product(first, second) => {
                let (mut tile, mut changes) = first.differentiate(values, left, right);
                let (other, mut more) = second.differentiate(values, left, right);
                changes
                    .iter_mut()
                    .for_each(|(_, change)| multiply(change, &other));
                more.iter_mut()
                    .for_each(|(_, change)| multiply(change, &tile));
                multiply(&mut tile, &other);
                changes.extend(more);
                (tile, changes)
            }
        }
    }
}

impl Add for Kernel {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::Sum(Box::new(self), Box::new(other))
    }
}

impl Mul for Kernel {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::Product(Box::new(self), Box::new(other))
    }
}

fn scale(tile: &mut [f64], factor: f64) {
    simd::transform(tile, move |entry| entry * factor);
}

fn add(tile: &mut [f64], other: &[f64]) {
    simd::update(tile, other, |mine, theirs| mine + theirs);
}

fn multiply(tile: &mut [f64], other: &[f64]) {
    simd::update(tile, other, |mine, theirs| mine * theirs);
}

fn squares(features: impl Iterator<Item = usize>, sites: Rows, middle: f64) -> Vec<f64> {
    let mut totals = vec![0.0; sites.len()];
    for feature in features {
        simd::update(&mut totals, sites.feature(feature), move |total, x| {
            total + (x - middle) * (x - middle)
        });
    }
    totals
}

fn inner_products(features: Range<usize>, left: Rows, right: Rows) -> Tile {
    /// A matrix product takes longer to start than this many features take one by one.
    const FEW: usize = 4;
    if features.len() > FEW {
        let (left, right) = (left.features(features.clone()), right.features(features));
        return linalg::product(left, right.transpose()).data.into();
    }
    let mut tile = vec![0.0; left.len() * right.len()];
    for feature in features {
        accumulate(
            &mut tile,
            left.feature(feature),
            right.feature(feature),
            |a, b| a * b,
        );
    }
    tile
}

fn squared_distances(
    lengths: &[(usize, Parameter)],
    values: &[f64],
    left: Rows,
    right: Rows,
) -> Tile {
    let mut tile = vec![0.0; left.len() * right.len()];
    for &(feature, length) in lengths {
        let weight = values[length.0].powi(-2);
        let squared = move |a: f64, b: f64| (a - b) * (a - b) * weight;
        accumulate(
            &mut tile,
            left.feature(feature),
            right.feature(feature),
            squared,
        );
    }
    tile
}

/// Adds `term` of each pair to its entry.
#[inline(always)]
fn accumulate(tile: &mut [f64], left: &[f64], right: &[f64], term: impl Fn(f64, f64) -> f64) {
    simd::vectorised(
        #[inline(always)]
        || {
            for (column, &b) in tile.chunks_exact_mut(left.len().max(1)).zip(right) {
                for (entry, &a) in column.iter_mut().zip(left) {
                    *entry += term(a, b);
                }
            }
        },
    );
}
