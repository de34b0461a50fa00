//! A posterior's mean and variance over fixed cells, kept up to date as observations arrive.

use std::sync::{Arc, Mutex, PoisonError};

use faer::MatRef;
use rayon::prelude::*;

use super::rows::BLOCK;
use super::{Posterior, Rows};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, view, view_mut};

/// Columns of `V` that were added together, as a matrix for each block of cells.
type Piece = Arc<Vec<Matrix>>;

/// One output's posterior at every cell.
///
/// Within a byte budget it keeps the projection `V`, in pieces that its successors share. One more
/// observation then costs a single pass over `V`. Without it, the pass evaluates the kernel again.
#[derive(Debug)]
pub struct Chart {
    cells: Arc<Matrix>,
    mean: Vec<f64>,
    variance: Vec<f64>,
    pieces: Mutex<Option<Vec<Piece>>>,
}

impl Chart {
    /// Predicts `cells` afresh, keeping `V` if it takes at most `budget` bytes.
    pub fn new(posterior: &Posterior, whitened: &[f64], cells: Arc<Matrix>, budget: usize) -> Self {
        let keep = fits(&cells, whitened.len(), budget);
        let blocks = Rows::from(&*cells).blocks().into_par_iter().map(|block| {
            let projected = posterior.project(block);
            let mean = linalg::product(view(&projected), linalg::as_column(whitened));
            (
                mean,
                posterior.variances_given(block, &projected),
                keep.then_some(projected),
            )
        });
        Self::assemble(Arc::clone(&cells), blocks.collect(), keep.then(Vec::new))
    }

    /// The chart of `posterior`, which has observed once more than the one behind this chart.
    #[must_use]
    pub fn extended(&self, posterior: &Posterior, whitened: &[f64], budget: usize) -> Self {
        let (corner, link) = posterior
            .whitener()
            .latest()
            .expect("the posterior has observed something");
        let (seen, added) = link.shape();
        let pieces = self.pieces();
        let keep = pieces.is_some() && fits(&self.cells, whitened.len(), budget);
        // The mean rides along as a last column, so that V is read once.
        let mut factors = link.clone().insert_column(added, 0.0);
        factors.column_mut(added).copy_from_slice(&whitened[..seen]);
        let earlier = Product::new(posterior, pieces.as_deref(), view(&factors));
        let new_sites = Rows::from(posterior.sites()).slice(seen..seen + added);

        let blocks = Rows::from(&*self.cells)
            .blocks()
            .into_par_iter()
            .map(|block| {
                let explained = earlier.at(block);
                let mut projected = -explained.columns(0, added);
                let cross = posterior.covariance().between(block, new_sites);
                linalg::add_product_with_transposed_lower(
                    view_mut(&mut projected),
                    view(&cross),
                    corner,
                );
                let mut mean: Matrix = explained.columns(added, 1).into();
                linalg::add_product(
                    view_mut(&mut mean),
                    1.0,
                    view(&projected),
                    linalg::as_column(&whitened[seen..]),
                );
                let mut variance = self.variance[block.range()].to_vec();
                linalg::subtract_row_squares(&mut variance, &projected);
                (mean, variance, keep.then_some(projected))
            });
        let blocks = blocks.collect();
        Self::assemble(Arc::clone(&self.cells), blocks, pieces.filter(|_| keep))
    }

    fn assemble(
        cells: Arc<Matrix>,
        blocks: Vec<(Matrix, Vec<f64>, Option<Matrix>)>,
        mut pieces: Option<Vec<Piece>>,
    ) -> Self {
        let (mut mean, mut variance) = (
            Vec::with_capacity(cells.nrows()),
            Vec::with_capacity(cells.nrows()),
        );
        let mut piece = Vec::new();
        for (block_mean, block_variance, projected) in blocks {
            mean.extend_from_slice(block_mean.as_slice());
            variance.extend(block_variance.iter().map(|variance| variance.max(0.0)));
            piece.extend(projected);
        }
        if let Some(pieces) = &mut pieces {
            pieces.push(Arc::new(piece));
        }
        Self {
            cells,
            mean,
            variance,
            pieces: Mutex::new(pieces),
        }
    }

    /// The sites that it covers.
    pub fn cells(&self) -> &Arc<Matrix> {
        &self.cells
    }

    /// The mean of each cell.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The variance of each cell, without noise.
    pub fn variance(&self) -> &[f64] {
        &self.variance
    }

    /// The covariance of every cell with `sites`, whose projection is given.
    pub fn covariance_with(
        &self,
        posterior: &Posterior,
        sites: &Matrix,
        projected: &Matrix,
    ) -> Matrix {
        let (pieces, factors) = (self.pieces(), projected.transpose());
        let explained = Product::new(posterior, pieces.as_deref(), view(&factors));
        let blocks: Vec<Matrix> = (Rows::from(&*self.cells).blocks().into_par_iter())
            .map(|block| posterior.covariance().between(block, sites) - explained.at(block))
            .collect();
        linalg::stack(&blocks.iter().collect::<Vec<_>>(), sites.nrows())
    }

    /// The sites of some cells, and their projection.
    pub fn select(&self, posterior: &Posterior, indices: &[usize]) -> (Matrix, Matrix) {
        let sites = self.cells.select_rows(indices);
        let Some(pieces) = self.pieces() else {
            let projected = posterior.project(&sites);
            return (sites, projected);
        };
        let observed = posterior.whitener().len();
        let mut entries = Vec::with_capacity(indices.len() * observed);
        for piece in &pieces {
            let row_of = |index: &usize| {
                let block = &piece[index / BLOCK];
                (&block.as_slice()[index % BLOCK..], block.nrows())
            };
            // A piece of no columns has no row to start.
            let columns = piece.first().map_or(0, Matrix::ncols);
            let rows: Vec<(&[f64], usize)> =
                indices.iter().filter(|_| columns > 0).map(row_of).collect();
            for column in 0..columns {
                entries.extend(rows.iter().map(|(row, stride)| row[column * stride]));
            }
        }
        (sites, Matrix::from_vec(indices.len(), observed, entries))
    }

    /// Lets go of `V`, so that a refit does not hold two. Every answer stays the same.
    pub fn release(&self) {
        self.pieces
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
    }

    /// The memory that it holds, apart from the cells.
    pub fn bytes(&self) -> usize {
        let pieces = self.pieces().unwrap_or_default();
        let kept: usize = pieces
            .iter()
            .flat_map(|piece| piece.iter())
            .map(Matrix::len)
            .sum();
        size_of::<f64>() * (kept + 2 * self.mean.len())
    }

    fn pieces(&self) -> Option<Vec<Piece>> {
        self.pieces
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}

fn fits(cells: &Matrix, observed: usize, budget: usize) -> bool {
    cells.nrows() * observed * size_of::<f64>() <= budget
}

/// `V · factors`, a block of cells at a time.
enum Product<'a> {
    Kept {
        pieces: &'a [Piece],
        factors: MatRef<'a, f64>,
    },
    Recomputed {
        posterior: &'a Posterior,
        weights: Matrix,
    },
}

impl<'a> Product<'a> {
    fn new(
        posterior: &'a Posterior,
        pieces: Option<&'a [Piece]>,
        factors: MatRef<'a, f64>,
    ) -> Self {
        match pieces {
            Some(pieces) => Self::Kept { pieces, factors },
            None => Self::Recomputed {
                posterior,
                weights: posterior.whitener().weights(factors),
            },
        }
    }

    fn at(&self, block: Rows) -> Matrix {
        match self {
            Self::Kept { pieces, factors } => {
                let (mut product, mut seen) = (linalg::zeros(block.len(), factors.ncols()), 0);
                for piece in *pieces {
                    let part = &piece[block.range().start / BLOCK];
                    linalg::add_product(
                        view_mut(&mut product),
                        1.0,
                        view(part),
                        factors.subrows(seen, part.ncols()),
                    );
                    seen += part.ncols();
                }
                product
            }
            Self::Recomputed { posterior, weights } => {
                let observed = Rows::from(posterior.sites()).slice(0..weights.nrows());
                linalg::product(
                    view(&posterior.covariance().between(block, observed)),
                    view(weights),
                )
            }
        }
    }
}
