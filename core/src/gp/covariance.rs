//! A kernel with its hyperparameters chosen.

use rayon::prelude::*;

use super::kernel::Tile;
use super::{Kernel, Rows};
use crate::numeric::Matrix;

/// Entries in a tile: a kernel's few intermediate tiles fit the fastest cache.
const TILE: usize = 1536;
/// Fewer tiles than this are not worth handing to another thread.
const TILES_A_TASK: usize = 64;

/// The prior covariance of a process.
#[derive(Clone, Debug, PartialEq)]
pub struct Covariance {
    pub(super) kernel: Kernel,
    pub(super) values: Vec<f64>,
    /// How many features a point has, if a site may be a difference of two.
    width: Option<usize>,
}

impl Covariance {
    /// `kernel` at the hyperparameters whose logarithms are `logs`.
    pub fn new(kernel: Kernel, logs: &[f64]) -> Self {
        Self {
            kernel,
            values: logs.iter().map(|log| log.exp()).collect(),
            width: None,
        }
    }

    /// The same, where a site may also be the difference between two points of `width` features. Its
    /// row then holds the first point, the second, and a one.
    #[must_use]
    pub fn with_differences(self, width: usize) -> Self {
        Self {
            width: Some(width),
            ..self
        }
    }

    /// A row for each site of `left`, and a column for each of `right`.
    pub fn between<'a>(&self, left: impl Into<Rows<'a>>, right: impl Into<Rows<'a>>) -> Matrix {
        let (left, right) = (left.into(), right.into());
        let mut entries = vec![0.0; left.len() * right.len()];
        let width = strip_width(left.len());
        let strips = entries
            .par_chunks_mut((width * left.len()).max(1))
            .zip(right.chunks(width));
        strips
            .with_min_len(8 * TILES_A_TASK)
            .for_each(|(strip, columns)| {
                strip.copy_from_slice(&self.tile(left, columns));
            });
        Matrix::from_vec(left.len(), right.len(), entries)
    }

    /// The lower triangle of the covariance among `sites`, which is all that a factorisation reads.
    pub(super) fn lower_triangle(&self, sites: Rows) -> Matrix {
        let count = sites.len();
        let mut entries = vec![0.0; count * count];
        let width = strip_width(count);
        let strips = entries.par_chunks_mut((width * count).max(1)).enumerate();
        strips
            .with_min_len(TILES_A_TASK)
            .for_each(|(index, strip)| {
                let first = index * width;
                let (below, columns) = (first..count, first..first + strip.len() / count);
                let tile = self.tile(sites.slice(below), sites.slice(columns));
                for (column, part) in strip.chunks_mut(count).zip(tile.chunks(count - first)) {
                    column[first..].copy_from_slice(part);
                }
            });
        Matrix::from_vec(count, count, entries)
    }

    /// The variance of each site.
    pub fn diagonal<'a>(&self, sites: impl Into<Rows<'a>>) -> Vec<f64> {
        let sites = sites.into();
        if self.subtracted(sites).is_none() {
            return self.kernel.diagonal(&self.values, sites);
        }
        let own = |site: Rows| self.tile(site, site)[0];
        sites.chunks(1).into_iter().map(own).collect()
    }

    fn tile(&self, left: Rows, right: Rows) -> Tile {
        let mut tile = self.tile_to_points(left, right);
        if let Some((others, weights)) = self.subtracted(right) {
            let weights = weights
                .iter()
                .flat_map(|weight| std::iter::repeat_n(weight, left.len()));
            subtract(&mut tile, &self.tile_to_points(left, others), weights);
        }
        tile
    }

    fn tile_to_points(&self, left: Rows, right: Rows) -> Tile {
        let mut tile = self.kernel.tile(&self.values, left, right);
        if let Some((others, weights)) = self.subtracted(left) {
            let other = self.kernel.tile(&self.values, others, right);
            subtract(&mut tile, &other, weights.iter().cycle());
        }
        tile
    }

    fn subtracted<'a>(&self, sites: Rows<'a>) -> Option<(Rows<'a>, &'a [f64])> {
        sites.subtracted(self.width?)
    }
}

fn subtract<'a>(tile: &mut [f64], other: &[f64], weights: impl Iterator<Item = &'a f64>) {
    for ((entry, other), weight) in tile.iter_mut().zip(other).zip(weights) {
        *entry -= weight * other;
    }
}

/// How many columns of `rows` entries make a tile.
pub(super) fn strip_width(rows: usize) -> usize {
    (TILE / rows.max(1)).max(1)
}
