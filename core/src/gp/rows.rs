//! Borrowed runs of sites.

use std::ops::Range;

use crate::numeric::{Matrix, linalg};

/// Sites in a block: with a few thousand observations, its covariances stay in the cache.
pub(super) const BLOCK: usize = 256;

/// Consecutive rows of a matrix of sites.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    sites: &'a Matrix,
    start: usize,
    len: usize,
}

impl<'a> From<&'a Matrix> for Rows<'a> {
    fn from(sites: &'a Matrix) -> Self {
        Self {
            sites,
            start: 0,
            len: sites.nrows(),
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
        &linalg::column(self.sites, index)[self.range()]
    }

    /// The sites at `range`, counted from the first of these.
    #[must_use]
    pub fn slice(self, range: Range<usize>) -> Self {
        Self {
            sites: self.sites,
            start: self.start + range.start,
            len: range.len(),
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
