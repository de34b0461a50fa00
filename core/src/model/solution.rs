//! A process that has been given the values of its observations.

use super::units::Units;
use crate::gp::{Evidence, Gaussian, Posterior};
use crate::numeric::linalg::{self, view};

/// How a reading is predicted from all the others, on the model's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeftOut {
    /// The reading, or the edge that it lies beyond, minus its prediction.
    pub miss: f64,
    /// The variance of the prediction, with the reading's noise.
    pub variance: f64,
}

impl LeftOut {
    /// The prediction of the `evidence` itself, if this is that of its stand-in. Both of those are in
    /// units of `scale`.
    pub(super) fn of_evidence(self, evidence: Evidence, stand_in: Gaussian, scale: f64) -> Self {
        let Evidence::Sign(sign) = evidence else {
            return self;
        };
        let surface = (self.variance - scale.powi(2) * stand_in.noise).max(0.0);
        Self {
            miss: self.miss + scale * (sign.edge - stand_in.value),
            variance: (surface + scale.powi(2) * sign.noise).max(f64::EPSILON * self.variance),
        }
    }
}

/// All that a member needs to predict.
#[derive(Clone, Debug)]
pub(super) struct Solution {
    pub units: Units,
    /// Its last observations are the readings. A method may put others before them.
    pub posterior: Posterior,
    /// The process's mean is the projection of a site times this.
    pub whitened: Vec<f64>,
    /// Of each reading, or of what stands in for a sign.
    pub left_out: Vec<LeftOut>,
}

impl Solution {
    /// `residuals` has one for each observation of `posterior`, and ends with this many `readings`.
    pub fn new(units: Units, posterior: Posterior, residuals: &[f64], readings: usize) -> Self {
        let whitener = posterior.whitener();
        let whitened = whitener.whiten(linalg::as_column(residuals));
        // Rasmussen and Williams (2006), equation 5.12.
        let left_out = (whitener.weights(view(&whitened)).iter())
            .zip(whitener.precisions())
            .skip(residuals.len() - readings)
            .map(|(alpha, precision)| LeftOut {
                miss: units.scale * alpha / precision,
                variance: units.scale.powi(2) / precision,
            })
            .collect();
        Self {
            units,
            whitened: whitened.data.into(),
            left_out,
            posterior,
        }
    }

    /// One reading's column of `A⁻¹` on the model's scale, with a row for each reading.
    pub fn precision_column(&self, reading: usize) -> Vec<f64> {
        let whitener = self.posterior.whitener();
        let first = whitener.len() - self.left_out.len();
        let mut unit = linalg::zeros(whitener.len(), 1);
        unit[first + reading] = self.units.scale.powi(-2);
        whitener
            .weights(view(&whitener.whiten(view(&unit))))
            .as_slice()[first..]
            .to_vec()
    }
}
