//! The inverse Cholesky factor of a covariance matrix that grows.

use std::ops::Range;
use std::sync::Arc;

use faer::MatRef;
use faer::reborrow::ReborrowMut;

use crate::numeric::linalg::{self, Singular, view, view_mut};
use crate::numeric::{Matrix, simd};

/// `W = L⁻¹`, where `L Lᵀ = A`.
///
/// More observations add rows and leave the others as they are, so it is kept in panels that
/// successive posteriors share.
#[derive(Clone, Debug, Default)]
pub struct Whitener {
    panels: Vec<Arc<Panel>>,
    precisions: Vec<f64>,
}

/// The rows of `W` for observations that arrived together: `[beforeᵀ, corner]`.
#[derive(Debug)]
struct Panel {
    before: Matrix,
    corner: Matrix,
    /// `W₁₁ A₁₂ W₂₂ᵀ`, through which earlier whitened columns enter the new ones.
    link: Matrix,
}

impl Panel {
    fn range(&self) -> Range<usize> {
        self.before.nrows()..self.before.nrows() + self.corner.nrows()
    }
}

impl Whitener {
    /// How many observations it covers.
    pub fn len(&self) -> usize {
        self.precisions.len()
    }

    /// Whether it covers none.
    pub fn is_empty(&self) -> bool {
        self.precisions.is_empty()
    }

    /// The diagonal of `A⁻¹`: the precision of each observation given all the others.
    pub fn precisions(&self) -> &[f64] {
        &self.precisions
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let entries = |panel: &Arc<Panel>| 2 * panel.before.len() + panel.corner.len();
        size_of::<f64>() * self.panels.iter().map(entries).sum::<usize>()
    }

    /// The whitener of `[[A, cross], [crossᵀ, corner]]`. Only `corner`'s lower triangle is read.
    pub fn extended(&self, cross: &Matrix, mut corner: Matrix) -> Result<Self, Singular> {
        let whitened = self.whiten(view(cross));
        let explained = view(&whitened);
        linalg::add_product(
            view_mut(&mut corner),
            -1.0,
            explained.transpose(),
            explained,
        );
        let corner = linalg::invert_lower(&linalg::cholesky(corner)?);
        let link = linalg::product(explained, view(&corner).transpose());
        let before = -self.weights(view(&link));

        let mut precisions = self.precisions.clone();
        for index in 0..corner.ncols() {
            simd::update(&mut precisions, linalg::column(&before, index), |sum, w| {
                sum + w * w
            });
        }
        let columns = (0..corner.ncols()).map(|index| linalg::column(&corner, index));
        precisions.extend(columns.map(|column| simd::dot(column, column)));
        let mut panels = self.panels.clone();
        panels.push(Arc::new(Panel {
            before,
            corner,
            link,
        }));
        Ok(Self { panels, precisions })
    }

    /// `W · values`, with a row for each observation.
    pub fn whiten(&self, values: MatRef<f64>) -> Matrix {
        let mut whitened = linalg::zeros(values.nrows(), values.ncols());
        for panel in &self.panels {
            let (start, count) = (panel.range().start, panel.range().len());
            let mut own = view_mut(&mut whitened).subrows_mut(start, count);
            linalg::add_product(
                own.rb_mut(),
                1.0,
                view(&panel.before).transpose(),
                values.subrows(0, start),
            );
            linalg::add_product(own, 1.0, view(&panel.corner), values.subrows(start, count));
        }
        whitened
    }

    /// `Wᵀ · whitened`, so that after [`Self::whiten`] it completes a solve with `A`.
    ///
    /// Fewer rows than observations stand for the whitener before the later panels were added.
    pub fn weights(&self, whitened: MatRef<f64>) -> Matrix {
        let mut weights = linalg::zeros(whitened.nrows(), whitened.ncols());
        for panel in self
            .panels
            .iter()
            .take_while(|panel| panel.range().end <= whitened.nrows())
        {
            let (start, count) = (panel.range().start, panel.range().len());
            let own = whitened.subrows(start, count);
            let (earlier, rest) = view_mut(&mut weights).split_at_row_mut(start);
            linalg::add_product(earlier, 1.0, view(&panel.before), own);
            linalg::add_product(
                rest.subrows_mut(0, count),
                1.0,
                view(&panel.corner).transpose(),
                own,
            );
        }
        weights
    }

    /// `cross · Wᵀ`, where `cross` has a column for each observation.
    pub fn project(&self, cross: &Matrix) -> Matrix {
        if cross.nrows() == 1 {
            // A single row is a column in memory, and a product with a vector is the fast kind.
            let whitened = self.whiten(linalg::as_column(cross.as_slice()));
            return Matrix::from_row_slice(1, self.len(), whitened.as_slice());
        }
        let mut projected = linalg::zeros(cross.nrows(), cross.ncols());
        for panel in &self.panels {
            let (start, count) = (panel.range().start, panel.range().len());
            let mut own = view_mut(&mut projected).subcols_mut(start, count);
            linalg::add_product(
                own.rb_mut(),
                1.0,
                view(cross).subcols(0, start),
                view(&panel.before),
            );
            linalg::add_product_with_transposed_lower(
                own,
                view(cross).subcols(start, count),
                &panel.corner,
            );
        }
        projected
    }

    /// What the latest extension needs to bring a projection `V` up to date: the new columns are
    /// `cross · cornerᵀ − V · link`. Returns `(corner, link)`.
    pub fn latest(&self) -> Option<(&Matrix, &Matrix)> {
        self.panels.last().map(|panel| (&panel.corner, &panel.link))
    }
}
