//! A parameter bent towards the scale on which the simulator depends on it.
//!
//! A rate that may lie between 0.01 and 5 does most of its work in the first tenth of that range,
//! and an amplitude on a log axis still acts in proportion. Box and Cox's (1964) family holds both.

use crate::calibration::parameters::Parameters;
use crate::domain::{Axis, Points};

/// How near its pole a parameter may come, as a share of its range.
const CLEARANCE: f64 = 0.01;

/// `(e^(b w) − 1) / (e^b − 1)` of a coordinate `w` that runs from 0 to 1, where `b` is the bend.
/// Beside a zero, `w` is logarithmic, which makes this a power of the parameter.
#[derive(Clone, Debug)]
pub(super) struct Warp {
    /// The unit coordinate of that zero.
    pole: Option<f64>,
    /// The ends of the likely range, before they are scaled to 0 and 1.
    ends: [f64; 2],
    /// The unit coordinate that maps to zero, so that the runs near it keep their digits.
    origin: f64,
}

impl Warp {
    /// One for each parameter, centred on the state `origin`, and valid at all the `runs`.
    pub fn all(parameters: &Parameters, runs: &Points, origin: &[f64]) -> Vec<Self> {
        let warp = |(index, (axis, (low, high))): (usize, (&Axis, (f64, f64)))| {
            let least = runs.column(index).fold(0.0, f64::min) - CLEARANCE;
            let most = runs.column(index).fold(1.0, f64::max) + CLEARANCE;
            let pole = match (!axis.is_log()).then(|| axis.to_unit(0.0)) {
                Some(zero @ ..=0.0) => Some(zero.min(least)),
                Some(zero @ 1.0..) => Some(zero.max(most)),
                _ => None,
            };
            Self {
                pole,
                ends: [low, high].map(|end| stretched(pole, end)),
                origin: origin[index],
            }
        };
        let axes = parameters.axes().zip(parameters.likely_ranges());
        axes.enumerate().map(warp).collect()
    }

    /// The bend that leaves the parameter on its axis's own scale.
    pub fn straight(&self) -> f64 {
        self.pole.map_or(0.0, |_| self.ends[1] - self.ends[0])
    }

    /// The map from a unit coordinate.
    pub fn bent(&self, bend: f64) -> impl Fn(f64) -> f64 {
        let bend = bend.abs().max(1e-12).copysign(bend);
        let [first, last] = self.ends;
        let rate = bend
            / (last - first)
                .abs()
                .max(f64::EPSILON)
                .copysign(last - first);
        let rise = move |unit: f64| {
            (rate * (stretched(self.pole, unit) - first))
                .min(30.0)
                .exp_m1()
        };
        let (offset, whole) = (rise(self.origin), bend.min(30.0).exp_m1());
        move |unit| (rise(unit) - offset) / whole
    }
}

fn stretched(pole: Option<f64>, unit: f64) -> f64 {
    pole.map_or(unit, |pole| ((unit - pole) * -pole.signum()).max(1e-9).ln())
}
