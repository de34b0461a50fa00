//! Some tables of outputs at any state, and how sure that is.

use std::ops::Range;

use nalgebra::DVector;

use super::kernel::JITTER;
use super::process::Process;
use super::subspace::Subspace;
use super::view::View;
use crate::domain::Points;
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, view};

/// One process for the components of all the tables.
#[derive(Debug)]
pub(super) struct Emulation {
    process: Process,
    pub parts: Vec<Part>,
}

/// One table's share of an emulation.
#[derive(Debug)]
pub(super) struct Part {
    pub view: View,
    /// Turned so that the emulator's errors along the directions are independent.
    pub subspace: Subspace,
    /// Which of the process's outputs are along them.
    components: Range<usize>,
    /// The variance along each direction, and of each residual, as a multiple of the process's.
    pub variances: Vec<f64>,
    pub residual_variances: DVector<f64>,
}

/// The process at some states.
pub(super) struct Emulated {
    means: Matrix,
    pub variances: Vec<f64>,
}

impl Emulation {
    /// The variances are those of the errors of runs that are left out, which stay honest when the
    /// kernel is wrong (Bachoc, 2013).
    pub fn new(mut process: Process, parts: Vec<(View, Subspace)>) -> Self {
        let (errors, variances) = process.leave_one_out();
        let runs = variances.len() as f64;
        let errors = errors.map_with_location(|run, _, it| it / (variances[run] * runs).sqrt());
        let mut first = 0;
        let part = |(view, mut subspace): (View, Subspace)| {
            let components = first..first + subspace.directions.ncols();
            first = components.end;
            let own = errors.columns_range(components.clone());
            let (variances, turn) = match components.is_empty() {
                true => (DVector::zeros(0), Matrix::zeros(0, 0)),
                false => linalg::principal_axes(own.tr_mul(&own)),
            };
            for matrix in [&mut process.plane, &mut process.whitened] {
                let turned = matrix.columns_range(components.clone()) * &turn;
                matrix
                    .columns_range_mut(components.clone())
                    .copy_from(&turned);
            }
            subspace.directions *= turn;
            let variances = variances.map(|variance| variance.max(0.0));
            // The next run may err in a direction in which none has yet.
            let unseen = variances.sum() / (variances.len() as f64 * process.freedom());
            Part {
                residual_variances: subspace.directions.map(|it| it * it) * &variances,
                variances: variances.iter().map(|variance| variance + unseen).collect(),
                view,
                subspace,
                components,
            }
        };
        let parts = parts.into_iter().map(part).collect();
        Self { process, parts }
    }

    pub fn at(&self, states: &Points) -> Emulated {
        let reach = self.process.reach(states);
        Emulated {
            means: self.process.means(&reach),
            variances: reach.variances(),
        }
    }

    /// The process's covariance between some states.
    pub fn covariance(&self, states: &Points) -> Matrix {
        self.process.covariance(&self.process.reach(states))
    }

    /// What a run adds to the process's variance, even where it fits.
    pub fn scatter(&self) -> f64 {
        self.process.kernel.noise(0.0)[0] + JITTER
    }

    pub fn bytes(&self) -> usize {
        let directions = self.parts.iter().map(|it| it.subspace.directions.len());
        self.process.bytes() + size_of::<f64>() * directions.sum::<usize>()
    }
}

impl Part {
    /// The mean along each direction, with a column for each state.
    pub fn scores(&self, emulated: &Emulated) -> Matrix {
        emulated.means.rows_range(self.components.clone()).into()
    }

    /// The residuals that have these scores, in this part's view.
    pub fn residuals(&self, scores: &Matrix) -> Matrix {
        let Subspace {
            directions,
            remainder,
        } = &self.subspace;
        let entries = remainder.as_slice().repeat(scores.ncols());
        let mut residuals = Matrix::from_vec(remainder.len(), scores.ncols(), entries);
        linalg::add_product(
            linalg::view_mut(&mut residuals),
            1.0,
            view(directions),
            view(scores),
        );
        residuals
    }
}
