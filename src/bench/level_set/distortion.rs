//! Ways of spoiling a prior, to see what a bad one costs.

use std::f64::consts::TAU;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use strandline_core::domain::Domain;
use strandline_core::model::PriorData;
use strandline_core::numeric::mean_and_sd;

const WAVES: usize = 6;

/// What is done to the source's values before a campaign sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Distortion {
    /// Nothing.
    #[default]
    Intact,
    /// Mirrored about their mean.
    Inverted,
    /// Tripled, and raised by ten standard deviations.
    Rescaled,
    /// Multiplied by 1,000, as if in other units.
    OtherUnits,
    /// Replaced by a smooth random surface with the same mean and spread.
    Unrelated,
}

impl Distortion {
    pub(super) fn apply(
        self,
        mut prior: PriorData,
        domain: &Domain,
        rng: &mut ChaCha8Rng,
    ) -> PriorData {
        let (mean, sd) = mean_and_sd(&prior.values);
        let mut wave = || {
            let frequencies: Vec<f64> = domain
                .axes()
                .iter()
                .map(|_| rng.random_range(-2.0..2.0))
                .collect();
            (frequencies, rng.random::<f64>())
        };
        let waves: Vec<(Vec<f64>, f64)> = if self == Self::Unrelated {
            (0..WAVES).map(|_| wave()).collect()
        } else {
            Vec::new()
        };
        let ripple = |point: &[f64]| {
            let height = |(frequencies, phase): &(Vec<f64>, f64)| {
                let turns = domain
                    .axes()
                    .iter()
                    .zip(point)
                    .zip(frequencies)
                    .map(|((axis, &at), frequency)| frequency * axis.to_unit(at));
                (TAU * (phase + turns.sum::<f64>())).sin()
            };
            waves.iter().map(height).sum::<f64>() * (2.0 / WAVES as f64).sqrt()
        };
        for (value, point) in prior.values.iter_mut().zip(prior.points.iter()) {
            *value = match self {
                Self::Intact => *value,
                Self::Inverted => 2.0 * mean - *value,
                Self::Rescaled => 3.0 * *value + 10.0 * sd,
                Self::OtherUnits => 1000.0 * *value,
                Self::Unrelated => mean + sd * ripple(point),
            };
        }
        prior
    }
}
