//! The noise on an experiment's values, stated or learned.

use super::{Experiment, NoiseKind};
use crate::numeric::range;

/// Learned noise lies between these multiples of what the best run suggests.
const SCALES: (f64, f64) = (1e-3, 30.0);

/// What is known of the noise beforehand.
#[derive(Clone, Debug)]
pub(super) enum Noise {
    /// For each output, with the simulator's error. Every measured one has it.
    Stated(Vec<Option<f64>>),
    /// `σ² = scale² + model_sd²`.
    Constant { model_sd: f64 },
    /// `σ² = scale² (output² + floor²) + model_sd²`, with the floor between `floors`. Without one,
    /// an output that passes through zero would be known exactly.
    Relative { model_sd: f64, floors: (f64, f64) },
}

/// The numbers that a learned noise leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    scale: f64,
    floor: f64,
}

impl Noise {
    pub fn learned(kind: Option<NoiseKind>, observed: &[Option<f64>], model_sd: f64) -> Self {
        let sizes = observed.iter().flatten().map(|value| value.abs());
        match (kind, range(sizes.filter(|&size| size > 1e-60))) {
            (Some(NoiseKind::Relative), Some((least, greatest))) => Self::Relative {
                model_sd,
                floors: ((0.01 * least).max(1e-12 * greatest), greatest),
            },
            _ => Self::Constant { model_sd },
        }
    }

    /// How many coordinates of a state set its level.
    pub fn coordinates(&self) -> usize {
        match self {
            Self::Stated(_) => 0,
            Self::Constant { .. } => 1,
            Self::Relative { .. } => 2,
        }
    }

    /// The level at some `coordinates`, which are logarithmic. Without any, it is the `likeliest`.
    pub fn level(&self, likeliest: Level, coordinates: &[f64]) -> Level {
        let scale = |unit| likeliest.scale * between(SCALES, unit);
        match (self, coordinates) {
            (Self::Constant { .. }, &[unit, ..]) => Level {
                scale: scale(unit),
                ..likeliest
            },
            (Self::Relative { floors, .. }, &[unit, floor, ..]) => Level {
                scale: scale(unit),
                floor: between(*floors, floor),
            },
            _ => likeliest,
        }
    }

    /// The variance of a measurement of the output at `place`, whose value is `output`.
    pub fn variance(&self, level: Level, place: usize, output: f64) -> Option<f64> {
        let (model_sd, size) = match self {
            Self::Stated(sds) => return sds[place].map(|sd| sd * sd),
            Self::Constant { model_sd } => (model_sd, 1.0),
            Self::Relative { model_sd, .. } => (model_sd, output.powi(2) + level.floor.powi(2)),
        };
        Some(level.scale.powi(2) * size + model_sd.powi(2))
    }
}

impl Experiment {
    /// The level that best explains a run's outputs, and their −2 log likelihood under it. For a
    /// stated noise that is χ².
    pub(super) fn likeliest_level(&self, simulated: &[f64]) -> (Level, f64) {
        let count = self.measured().count().max(1) as f64;
        let typical = |size: &dyn Fn(f64) -> f64| {
            let square = |(place, observed): (usize, f64)| {
                ((simulated[place] - observed) / size(simulated[place])).powi(2)
            };
            (self.measured().map(square).sum::<f64>() / count).sqrt()
        };
        // A scale below rounding, or below the simulator's error, could not be told from none.
        let largest = (self.measured()).fold(1e-65, |most: f64, (_, it)| most.max(it.abs()));
        let levels = match self.noise {
            Noise::Stated(_) => vec![Level::default()],
            Noise::Constant { model_sd } => vec![Level {
                scale: typical(&|_| 1.0).max(model_sd).max(1e-10 * largest),
                floor: 0.0,
            }],
            Noise::Relative { model_sd, floors } => {
                let level = |floor: f64| Level {
                    scale: typical(&|output| output.hypot(floor))
                        .max(model_sd / largest)
                        .max(1e-10),
                    floor,
                };
                let steps = (0..=8).map(|step| between(floors, f64::from(step) / 8.0));
                steps.map(level).collect()
            }
        };
        let judged = levels
            .into_iter()
            .map(|it| (it, self.deviance(it, simulated)));
        judged
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    fn deviance(&self, level: Level, simulated: &[f64]) -> f64 {
        let is_learned = self.noise.coordinates() > 0;
        let term = |(place, observed): (usize, f64)| {
            let variance = self.noise.variance(level, place, simulated[place])?;
            let price = if is_learned { variance.ln() } else { 0.0 };
            Some((simulated[place] - observed).powi(2) / variance + price)
        };
        self.measured().filter_map(term).sum()
    }
}

fn between((least, most): (f64, f64), share: f64) -> f64 {
    least * (most / least).powf(share)
}
