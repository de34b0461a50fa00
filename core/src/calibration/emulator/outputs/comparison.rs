//! One experiment's emulated outputs against its data.

use super::emulation::{Emulated, Part};
use super::view::Table;
use crate::calibration::Experiment;
use crate::calibration::noise::{Level, Noise};
use crate::domain::Points;
use crate::numeric::Matrix;

/// An experiment's measured values, and the unit in which each is emulated.
#[derive(Debug)]
pub(super) struct Comparison {
    noise: Noise,
    /// The level of the noise that the best run suggests.
    likeliest: Level,
    /// The first coordinate of a state that sets another level.
    coordinate: usize,
    values: Vec<Measured>,
    /// `Σ ln unit²`.
    log_units: f64,
}

#[derive(Debug)]
struct Measured {
    place: usize,
    observed: f64,
    /// Its noise at the likeliest level.
    unit: f64,
}

/// Terms of the Gaussian likelihood at a state, with `r` a residual, `σ` the noise and `s` the
/// emulator's sd.
#[derive(Clone, Copy, Debug, Default)]
pub struct Misfit {
    /// `Σ r² / (σ² + s²) + Σ ln σ²`, the last only where the noise is learned.
    pub deviance: f64,
    /// The part of that from experiments whose noise is stated.
    pub chi_squared: f64,
    /// `Σ ln(1 + s²/σ²)`.
    pub spread: f64,
    /// `Σ s² / σ²`.
    pub doubt: f64,
}

impl Comparison {
    pub fn new(experiment: &Experiment, best: &[f64], coordinate: usize) -> Self {
        let (noise, (likeliest, _)) = (experiment.noise.clone(), experiment.likeliest_level(best));
        let measured = |(place, observed)| {
            let unit = noise.variance(likeliest, place, observed)?.sqrt();
            Some(Measured {
                place,
                observed,
                unit,
            })
        };
        let values: Vec<_> = experiment.measured().filter_map(measured).collect();
        Self {
            log_units: values.iter().map(|value| 2.0 * value.unit.ln()).sum(),
            noise,
            likeliest,
            coordinate,
            values,
        }
    }

    /// The measured ones among each run's outputs.
    pub fn table(&self, runs: &[&[f64]]) -> Table {
        let output =
            |row: usize, run: usize| runs[run][self.values[row].place] / self.values[row].unit;
        Table {
            outputs: Matrix::from_fn(self.values.len(), runs.len(), output),
            targets: self.values.iter().map(|it| it.observed / it.unit).collect(),
        }
    }

    /// The variance of a measurement of any output, if it is known.
    pub fn variance(&self, state: &[f64], place: usize, output: f64) -> Option<f64> {
        self.noise.variance(self.level(state), place, output)
    }

    /// Adds this experiment's terms, with the emulator's variance multiplied by `leniency`.
    ///
    /// The emulator's errors are Gaussian in its view, and the noise is so in the outputs' own.
    /// So each residual is first shared between them as if the view were linear, and the noise's
    /// share is then judged as it truly is. That is exact once the emulator is sure.
    pub fn add_misfits(
        &self,
        part: &Part,
        emulated: &Emulated,
        states: &Points,
        leniency: f64,
        misfits: &mut [Misfit],
    ) {
        let mut scores = part.scores(emulated);
        let mut sums = Vec::with_capacity(states.len());
        for (index, state) in states.iter().enumerate() {
            let level = self.level(state);
            let noise = self.typical_variance(level);
            let (misfit, mut excused) = (&mut misfits[index], 0.0);
            for (score, variance) in scores.column_mut(index).iter_mut().zip(&part.variances) {
                let doubt = variance * emulated.variances[index] / noise;
                *score /= 1.0 + leniency * doubt;
                excused += leniency * doubt * score.powi(2) / noise;
                misfit.spread += (1.0 + leniency * doubt).ln();
                misfit.doubt += doubt;
            }
            sums.push((level, noise, excused));
        }
        let count = self.values.len();
        let is_relative = matches!(self.noise, Noise::Relative { .. });
        let mut residuals =
            (is_relative || !part.view.is_linear()).then(|| part.residuals(&scores));
        let remainder = part.subspace.remainder.norm_squared();
        for (index, (level, noise, excused)) in sums.into_iter().enumerate() {
            let own = residuals.as_mut().map(|all| {
                let own = &mut all.as_mut_slice()[index * count..][..count];
                part.view.undo(own);
                &*own
            });
            let squares = match own {
                Some(own) => own.iter().map(|residual| residual * residual).sum(),
                None => scores.column(index).norm_squared() + remainder,
            };
            let misfit = &mut misfits[index];
            misfit.deviance += excused
                + match (&self.noise, own) {
                    (Noise::Stated(_), _) => {
                        misfit.chi_squared += excused + squares;
                        squares
                    }
                    (Noise::Relative { .. }, Some(own)) => {
                        let terms = self.variances(level, own).zip(own);
                        let term = |(noise, residual): (f64, &f64)| {
                            residual * residual / noise + noise.ln()
                        };
                        terms.map(term).sum::<f64>() + self.log_units
                    }
                    _ => squares / noise + count as f64 * noise.ln() + self.log_units,
                };
        }
    }

    /// Adds to each state's list its residuals in total standard deviations, the emulator's included.
    pub fn add_scores(
        &self,
        part: &Part,
        emulated: &Emulated,
        states: &Points,
        lists: &mut [Vec<f64>],
    ) {
        let mut residuals = part.residuals(&part.scores(emulated));
        let columns = residuals.as_mut_slice().chunks_mut(self.values.len());
        for (index, (own, state)) in columns.zip(states.iter()).enumerate() {
            let level = self.level(state);
            let shared = emulated.variances[index] / self.typical_variance(level);
            for (residual, variance) in own.iter_mut().zip(&part.residual_variances) {
                *residual /= (1.0 + shared * variance).sqrt();
            }
            part.view.undo(own);
            let scores = own.iter().zip(self.variances(level, own));
            lists[index].extend(scores.map(|(residual, noise)| residual / noise.sqrt()));
        }
    }

    /// A bare point of the parameters takes the noise that the best run suggests.
    fn level(&self, state: &[f64]) -> Level {
        let coordinates = state.get(self.coordinate..).unwrap_or_default();
        self.noise.level(self.likeliest, coordinates)
    }

    /// The noise on each value that misses by these residuals, in its unit.
    fn variances(&self, level: Level, residuals: &[f64]) -> impl Iterator<Item = f64> {
        self.values
            .iter()
            .zip(residuals)
            .map(move |(value, residual)| {
                self.variance_in_units(level, value, value.observed + residual * value.unit)
            })
    }

    fn typical_variance(&self, level: Level) -> f64 {
        let count = match self.noise {
            Noise::Relative { .. } => self.values.len(),
            Noise::Stated(_) | Noise::Constant { .. } => 1,
        };
        let variance = |value: &Measured| self.variance_in_units(level, value, value.observed);
        self.values[..count].iter().map(variance).sum::<f64>() / count as f64
    }

    fn variance_in_units(&self, level: Level, value: &Measured, output: f64) -> f64 {
        let variance = self.noise.variance(level, value.place, output);
        variance.map_or(1.0, |variance| variance / value.unit.powi(2))
    }
}
