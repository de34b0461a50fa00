//! What the simulator would give under the posterior.

use serde::Serialize;

use super::emulator::OutputEmulator;
use super::posterior::central_interval;
use super::{Experiment, Problem};
use crate::domain::Points;
use crate::numeric::mean_and_sd;

/// A long experiment is predicted at fewer draws, so that it has no more values than this.
const MOST_VALUES: usize = 5_000_000;

/// The simulator's outputs for one experiment, under the posterior.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = ExperimentPrediction))]
pub struct Prediction {
    /// The measured values; null where there is none.
    pub observed: Vec<Option<f64>>,
    /// The mean of each output.
    pub mean: Vec<f64>,
    /// The lower end of its 95% band, which holds no measurement noise.
    pub lower: Vec<f64>,
    /// The upper end of that band.
    pub upper: Vec<f64>,
    /// The noise on each value, given or learned, with `model_sd`; null where it is neither.
    pub noise_sd: Vec<Option<f64>>,
}

impl Prediction {
    /// From `draws` of the posterior, at each of which the emulator errs by so many sds.
    pub(super) fn new(
        problem: &Problem,
        emulator: &OutputEmulator,
        experiment: &Experiment,
        draws: &Points,
        errors: &[f64],
    ) -> Option<Self> {
        let count = MOST_VALUES / experiment.observed().len();
        let draws = &Points::from_rows(draws.dimension(), draws.iter().take(count));
        let outputs = emulator.forecast(problem, experiment, draws, errors).ok()?;
        let mut prediction = Self {
            observed: experiment.observed().to_vec(),
            ..Self::default()
        };
        for (place, row) in outputs.row_iter().enumerate() {
            let mut values: Vec<_> = row.iter().copied().collect();
            let noise = |(draw, &output)| emulator.noise_sd(experiment, draw, place, output);
            let noise: Option<Vec<_>> = draws.iter().zip(&values).map(noise).collect();
            prediction
                .noise_sd
                .push(noise.map(|sds| mean_and_sd(&sds).0));
            prediction.mean.push(mean_and_sd(&values).0);
            let [lower, upper] = central_interval(&mut values);
            prediction.lower.push(lower);
            prediction.upper.push(upper);
        }
        Some(prediction)
    }
}
