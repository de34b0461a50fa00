//! How alike two runs are, and how far each may be trusted.

use super::warp::Warp;
use crate::domain::Points;
use crate::gp::Shape;
use crate::numeric::linalg::{self, view};
use crate::numeric::{Matrix, simd};

/// The least noise on a run, which keeps the covariance from being singular.
pub(super) const JITTER: f64 = 1e-11;

/// A stationary correlation of the bent parameters, under a metric that may lie across the axes.
///
/// A posterior can be a thousandth of the bounds wide, and one stationary process cannot serve both
/// scales. So a run counts as noisier the further its outputs are from the data. The process then
/// follows the simulator closely wherever it fits, in every mode, and roughly elsewhere.
#[derive(Clone, Debug)]
pub(super) struct Kernel {
    warps: Vec<Warp>,
    pub shape: Shape,
    /// The hyperparameters: a bend for each parameter; for each direction of the metric its slants
    /// towards the other axes, with its log inverse length in place of its own; and the noise's three.
    pub numbers: Vec<f64>,
}

impl Kernel {
    /// The kernel that is expected before any run.
    pub fn new(warps: Vec<Warp>, shape: Shape) -> Self {
        let mut kernel = Self {
            warps,
            shape,
            numbers: Vec::new(),
        };
        kernel.numbers = kernel.hyperpriors().map(|(centre, _)| centre).collect();
        kernel
    }

    /// The mean and sd of each number.
    pub fn hyperpriors(&self) -> impl Iterator<Item = (f64, f64)> {
        let count = self.dimension();
        let bends = self.warps.iter().map(|warp| (warp.straight(), 2.0));
        // Distances in a cube grow with the root of its dimension.
        let length = (-(0.5 * (count as f64).sqrt()).ln(), 1.5);
        let metric = (0..count * count).map(move |entry| match entry % (count + 1) {
            0 => length,
            _ => (0.0, 0.7),
        });
        let noise = [(1e-4_f64.ln(), 3.0), (0.03_f64.ln(), 10.0), (2.0, 0.7)];
        bends.chain(metric).chain(noise)
    }

    /// The same, with the noise that a far run had now at this `remoteness`.
    pub fn trusting(&self, remoteness: f64) -> Self {
        let mut kernel = self.clone();
        if let [.., level, power] = &mut kernel.numbers[..] {
            *level -= *power * remoteness;
        }
        kernel
    }

    pub fn dimension(&self) -> usize {
        self.warps.len()
    }

    /// The bent parameters, with a row for each state. Every bend is raised by `nudge`.
    pub fn features(&self, states: &Points, nudge: f64) -> Matrix {
        let columns = self.warps.iter().enumerate().flat_map(|(axis, warp)| {
            states
                .column(axis)
                .map(warp.bent(self.numbers[axis] + nudge))
        });
        Matrix::from_vec(states.len(), self.dimension(), columns.collect())
    }

    /// What turns features into sites, between which a distance of one is a length scale.
    pub fn metric(&self) -> Matrix {
        let count = self.dimension();
        let entry = |axis: usize, direction: usize| self.numbers[count * (1 + direction) + axis];
        Matrix::from_fn(count, count, |axis, direction| {
            let slant = if axis == direction {
                1.0
            } else {
                entry(axis, direction)
            };
            slant * entry(direction, direction).exp()
        })
    }

    pub fn sites(&self, features: &Matrix) -> Matrix {
        linalg::product(view(features), view(&self.metric()))
    }

    /// The correlation of each row of `left` with each of `right`.
    pub fn correlations(&self, left: &Matrix, right: &Matrix) -> Matrix {
        let mut matrix = squared_distances(left, right);
        self.shape.correlate(matrix.as_mut_slice());
        matrix
    }

    /// The variance of the simulator's own scatter, and that which a run has besides for being
    /// remote: a power of its distance from the data, of which `remoteness` is the logarithm.
    pub fn noise(&self, remoteness: f64) -> [f64; 2] {
        let &[.., scatter, level, power] = &self.numbers[..] else {
            unreachable!("the numbers end with the noise's");
        };
        [scatter, level + power * remoteness].map(|log_sd| (2.0 * log_sd.min(300.0)).exp())
    }
}

/// From each row of `left` to each of `right`.
pub(super) fn squared_distances(left: &Matrix, right: &Matrix) -> Matrix {
    let mut squared = linalg::zeros(left.nrows(), right.nrows());
    simd::vectorised(
        #[inline(always)]
        || {
            for (row, sums) in squared
                .as_mut_slice()
                .chunks_mut(left.nrows().max(1))
                .enumerate()
            {
                for axis in 0..left.ncols() {
                    let at = right[(row, axis)];
                    for (sum, site) in sums.iter_mut().zip(linalg::column(left, axis)) {
                        *sum += (site - at) * (site - at);
                    }
                }
            }
        },
    );
    squared
}
