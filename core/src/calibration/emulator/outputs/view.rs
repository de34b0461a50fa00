//! The scale on which outputs are emulated.
//!
//! Many simulators multiply: their outputs span decades, and the logarithm is nearly a plane.

use crate::numeric::{Matrix, simd};

/// The logarithm gives way to a line within this many noise sds of zero.
const KNEE: f64 = 0.3;

/// Some outputs of every run, and what they are compared with, in units of their noise.
pub(super) struct Table {
    /// A column for each run.
    pub outputs: Matrix,
    pub targets: Vec<f64>,
}

/// Maps outputs to residuals. In every view a small residual is about the distance from the target.
#[derive(Clone, Debug)]
pub(super) struct View {
    targets: Vec<f64>,
    /// Absent from a linear view.
    logarithms: Option<Logarithms>,
}

/// `slope · (asinh(output / knee) − origin)`, for each output.
#[derive(Clone, Debug)]
struct Logarithms {
    knees: Vec<f64>,
    origins: Vec<f64>,
    slopes: Vec<f64>,
}

impl View {
    pub fn linear(table: &Table) -> Self {
        Self {
            targets: table.targets.clone(),
            logarithms: None,
        }
    }

    /// An output that changes sign stays nearly linear for as far as it goes both ways.
    pub fn logarithmic(table: &Table) -> Self {
        let both_ways = table
            .outputs
            .row_iter()
            .map(|row| row.max().min(-row.min()));
        // Beyond twelve decades, a logarithm has too few digits to resolve the noise.
        let knee = |(reach, target): (f64, &f64)| (3.0 * reach).max(KNEE).max(1e-12 * target.abs());
        let knees: Vec<_> = both_ways.zip(&table.targets).map(knee).collect();
        let pairs = || table.targets.iter().zip(&knees);
        let logarithms = Logarithms {
            origins: pairs()
                .map(|(target, knee)| (target / knee).asinh())
                .collect(),
            slopes: pairs()
                .map(|(target, knee)| target.hypot(knee.max(1.0)))
                .collect(),
            knees,
        };
        Self {
            logarithms: Some(logarithms),
            ..Self::linear(table)
        }
    }

    pub fn is_linear(&self) -> bool {
        self.logarithms.is_none()
    }

    pub fn residuals(&self, outputs: &Matrix) -> Matrix {
        outputs.map_with_location(|row, _, output| match &self.logarithms {
            None => output - self.targets[row],
            Some(it) => it.slopes[row] * ((output / it.knees[row]).asinh() - it.origins[row]),
        })
    }

    /// Turns one state's residuals into plain differences from the targets.
    pub fn undo(&self, residuals: &mut [f64]) {
        let Some(Logarithms {
            knees,
            origins,
            slopes,
        }) = &self.logarithms
        else {
            return;
        };
        simd::vectorised(
            #[inline(always)]
            || {
                let scales = origins.iter().zip(slopes).zip(knees).zip(&self.targets);
                for (residual, (((origin, slope), knee), target)) in
                    residuals.iter_mut().zip(scales)
                {
                    let log = origin + *residual / slope;
                    let decayed = simd::decay(log.abs());
                    *residual = (0.5 * knee * (decayed.recip() - decayed)).copysign(log) - target;
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn an_output_is_seen_by_its_logarithm_and_can_be_recovered() {
        let table = Table {
            outputs: Matrix::from_row_slice(3, 2, &[1e7, 1.0, -1e7, -1.0, 3e6, -1e6]),
            targets: vec![1e6, -1e6, 0.0],
        };
        let view = View::logarithmic(&table);
        let mut residuals = view.residuals(&table.outputs).as_slice()[..3].to_vec();
        // Ten times the target is ln 10 targets away. The last has its knee at 3e6: asinh 1 is 0.881374.
        assert_relative_eq!(
            residuals[..],
            [2.302_585e6, -2.302_585e6, 2.644_121e6][..],
            max_relative = 1e-6
        );
        view.undo(&mut residuals);
        assert_relative_eq!(residuals[..], [9e6, -9e6, 3e6][..], max_relative = 1e-9);
    }
}
