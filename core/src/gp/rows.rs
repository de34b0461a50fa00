//! Borrowed runs of sites.

use std::ops::Range;

use faer::MatRef;

use crate::numeric::{Matrix, linalg};

/// Sites in a block: with a few thousand observations, its covariances stay in the cache.
pub(super) const BLOCK: usize = 256;

/// Consecutive rows of a matrix of sites.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    sites: &'a Matrix,
    start: usize,
    len: usize,
    first_feature: usize,
}

impl<'a> From<&'a Matrix> for Rows<'a> {
    fn from(sites: &'a Matrix) -> Self {
        Self {
            sites,
            start: 0,
            len: sites.nrows(),
            first_feature: 0,
        }
    }
}

impl<'a> Rows<'a> {
    /// How many sites there are.
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Where these rows lie in the whole matrix.
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// One feature of every site.
    pub fn feature(self, index: usize) -> &'a [f64] {
        &linalg::column(self.sites, self.first_feature + index)[self.range()]
    }

    /// Several features of every site, a column for each.
    pub(super) fn features(self, range: Range<usize>) -> MatRef<'a, f64> {
        let first = self.first_feature + range.start;
        linalg::view(self.sites).submatrix(self.start, first, self.len, range.len())
    }

    /// What is taken off these sites, which have `width` features each: other sites, and how much
    /// of each. `None` if all are plain points.
    pub(super) fn subtracted(self, width: usize) -> Option<(Self, &'a [f64])> {
        let weights = (self.sites.ncols() > width).then(|| self.feature(2 * width))?;
        let others = Self {
            first_feature: width,
            ..self
        };
        weights
            .iter()
            .any(|&weight| weight != 0.0)
            .then_some((others, weights))
    }

    /// The sites at `range`, counted from the first of these.
    #[must_use]
    pub fn slice(self, range: Range<usize>) -> Self {
        Self {
            start: self.start + range.start,
            len: range.len(),
            ..self
        }
    }

    /// Runs of at most `size` sites.
    pub fn chunks(self, size: usize) -> Vec<Self> {
        let starts = (0..self.len).step_by(size);
        starts
            .map(|start| self.slice(start..self.len.min(start + size)))
            .collect()
    }

    /// Runs that fit the cache.
    pub fn blocks(self) -> Vec<Self> {
        self.chunks(BLOCK)
    }
}
