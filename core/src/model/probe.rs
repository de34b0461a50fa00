//! A few points whose joint posterior is wanted.

use rayon::prelude::*;

use super::Blend;
use crate::domain::Points;
use crate::numeric::{Matrix, linalg};

/// Points, with what each member needs to give their covariance with any others.
#[derive(Clone, Debug)]
pub struct Probe {
    /// For each member, the sites and their projection.
    pub(super) parts: Vec<(Matrix, Matrix)>,
    /// For each member, how far its mean lies from the blend's.
    pub(super) offsets: Vec<Vec<f64>>,
    /// The blend's mean at each.
    pub mean: Vec<f64>,
}

impl Probe {
    /// `points`, wherever they lie.
    pub fn new(blend: &Blend, points: &Points) -> Self {
        let sites = blend.setup.sites(points);
        let (parts, mut means): (Vec<_>, Vec<_>) = (blend.members.par_iter())
            .map(|member| {
                let sites = Matrix::clone(sites.for_prior(member.role.prior()));
                let projected = member.solution.posterior.project(&sites);
                let process = linalg::product(
                    linalg::view(&projected),
                    linalg::as_column(&member.solution.whitened),
                );
                let mean = member.solution.units.values(process.as_slice(), &sites);
                ((sites, projected), mean)
            })
            .unzip();
        Self {
            mean: blend.centre(&mut means),
            parts,
            offsets: means,
        }
    }

    /// How many points it holds.
    pub fn len(&self) -> usize {
        self.mean.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds the points of `more`.
    pub fn append(&mut self, more: &Self) {
        let join = |first: &Matrix, second: &Matrix| linalg::stack(&[first, second], first.ncols());
        for (mine, theirs) in self.parts.iter_mut().zip(&more.parts) {
            *mine = (join(&mine.0, &theirs.0), join(&mine.1, &theirs.1));
        }
        self.mean.extend(&more.mean);
        self.offsets
            .iter_mut()
            .zip(&more.offsets)
            .for_each(|(mine, theirs)| mine.extend(theirs));
    }

    /// For each point, the variance that the last `count` readings took away.
    pub fn variance_removed(&self, blend: &Blend, count: usize) -> Vec<f64> {
        let mut removed = vec![0.0; self.len()];
        for (index, (_, projected)) in self.parts.iter().enumerate() {
            let stretch = blend.weights[index] * blend.stretch(index);
            let latest = projected.columns(projected.ncols() - count, count);
            for (total, row) in removed.iter_mut().zip(latest.row_iter()) {
                *total += stretch * row.norm_squared();
            }
        }
        removed
    }

    /// The covariance of the surface between these points and `other`.
    pub fn covariance(&self, blend: &Blend, other: &Self) -> Matrix {
        let own = (blend.members.par_iter().zip(&self.parts).zip(&other.parts)).map(
            |((member, left), right)| {
                member
                    .solution
                    .posterior
                    .between((&left.0, &left.1), (&right.0, &right.1))
            },
        );
        blend.combine_covariances(own.collect::<Vec<_>>(), &self.offsets, &other.offsets)
    }
}
