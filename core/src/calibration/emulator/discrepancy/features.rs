//! What a kernel sees of a state.

use crate::calibration::frame::Frame;
use crate::calibration::parameters::Parameters;
use crate::domain::{Axis, Points};
use crate::numeric::Matrix;

/// A stretched parameter is linear within this share of its range from zero, and logarithmic beyond.
const LINEAR_WITHIN: f64 = 0.01;

/// Each parameter, standardised, and after them a logarithmic view of those that reach down to
/// about zero.
///
/// A rate that may lie between 0.01 and 5 does most of its work in the first tenth of that range.
/// With a length scale for each view, the fit finds out which one suits the simulator.
#[derive(Debug)]
pub(super) struct Features {
    parameters: usize,
    /// The stretched parameters, each with the coordinate of its zero.
    zeros: Vec<(usize, f64)>,
    frame: Frame,
}

impl Features {
    /// Standardised over the runs at `states`.
    pub fn new(parameters: &Parameters, states: &Points) -> Self {
        let zero = |(index, axis): (usize, &Axis)| {
            let zero = axis.to_unit(0.0);
            let is_near_an_end = (0.35..0.8).contains(&(zero - 0.5).abs());
            (!axis.is_log() && is_near_an_end).then_some((index, zero))
        };
        let zeros: Vec<_> = parameters.axes().enumerate().filter_map(zero).collect();
        let frame = Frame::standardising(&stretched(states, parameters.count(), &zeros));
        Self {
            parameters: parameters.count(),
            zeros,
            frame,
        }
    }

    /// The parameters alone, turned so that the runs at `states` form a round cloud.
    pub fn whitened(states: &Points) -> Self {
        Self {
            parameters: states.dimension(),
            zeros: Vec::new(),
            frame: Frame::whitening(states),
        }
    }

    /// A row of features for each state.
    pub fn sites(&self, states: &Points) -> Matrix {
        self.frame
            .local(&stretched(states, self.parameters, &self.zeros))
    }
}

fn stretched(states: &Points, parameters: usize, zeros: &[(usize, f64)]) -> Points {
    let (mut all, mut features) = (Points::new(parameters + zeros.len()), Vec::new());
    for state in states.iter() {
        features.clear();
        features.extend(&state[..parameters]);
        features.extend(
            zeros
                .iter()
                .map(|&(axis, zero)| ((state[axis] - zero) / LINEAR_WITHIN).asinh()),
        );
        all.push(&features);
    }
    all
}
