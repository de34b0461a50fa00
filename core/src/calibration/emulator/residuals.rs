//! Runs' outputs as distances from the data, in units of the noise.

use super::saturate;
use super::stretch::Stretch;
use crate::calibration::Experiment;
use crate::numeric::{Matrix, quantile};

/// Learned noise lies between these multiples of the best run's root mean square residual.
const NOISE_RANGE: (f64, f64) = (1e-3, 30.0);
/// Residuals are left alone up to this multiple of those of a typical run.
const KNEE: f64 = 10.0;

/// One experiment's noise, and the unit in which its residuals are measured.
#[derive(Debug)]
pub(super) struct ExperimentNoise {
    /// For each observed value: its noise if that is known, else the best run's typical residual.
    pub units: Vec<f64>,
    /// For each observed value, its logarithmic view.
    pub stretches: Vec<Stretch>,
    learned: Option<Learned>,
}

#[derive(Debug)]
struct Learned {
    /// Which coordinate of a state sets it, on a log scale.
    coordinate: usize,
    model_variance: f64,
}

impl ExperimentNoise {
    fn new(experiment: &Experiment, raw: &Matrix, best: usize, coordinate: usize) -> Self {
        let (units, learned) = match experiment.total_sd() {
            Some(sds) => (sds.to_vec(), None),
            None => {
                let unit = typical_residual(experiment, raw, best);
                let model_variance = (experiment.model_sd() / unit).powi(2);
                (
                    vec![unit; raw.nrows()],
                    Some(Learned {
                        coordinate,
                        model_variance,
                    }),
                )
            }
        };
        let stretch = |value: usize| {
            Stretch::new(
                experiment.observed()[value] / units[value],
                raw[(value, best)] / units[value],
            )
        };
        Self {
            stretches: (0..units.len()).map(stretch).collect(),
            units,
            learned,
        }
    }

    /// The variance of the noise and the simulator's error at a state, in [`Self::units`].
    pub fn variance(&self, state: &[f64]) -> f64 {
        self.learned.as_ref().map_or(1.0, |learned| {
            let (least, most) = NOISE_RANGE;
            // A bare point of the parameters takes the noise that the best run suggests.
            let sd = state
                .get(learned.coordinate)
                .map_or(1.0, |unit| least * (most / least).powf(*unit));
            sd * sd + learned.model_variance
        })
    }

    pub fn is_learned(&self) -> bool {
        self.learned.is_some()
    }
}

/// Every run's residuals.
pub(super) struct Residuals {
    pub noise: Vec<ExperimentNoise>,
    /// For each experiment, a column for each run.
    pub plain: Vec<Matrix>,
    /// The same in the logarithmic view.
    pub stretched: Vec<Matrix>,
    /// The runs from best to worst.
    pub ranked: Vec<usize>,
}

impl Residuals {
    /// `outputs` has each run's values for each experiment. The first `design_size` runs show what
    /// is typical, as later ones crowd where the fit is good.
    pub fn new(
        experiments: &[Experiment],
        outputs: &[Vec<&[f64]>],
        parameters: usize,
        design_size: usize,
    ) -> Self {
        let residual = |experiment: usize, value: usize, run: usize| {
            outputs[run][experiment][value] - experiments[experiment].observed()[value]
        };
        let raw = experiments.iter().enumerate().map(|(index, experiment)| {
            Matrix::from_fn(experiment.observed().len(), outputs.len(), |value, run| {
                residual(index, value, run)
            })
        });
        let by_experiment: Vec<_> = raw.collect();
        let deviance = |run| {
            experiments
                .iter()
                .zip(&by_experiment)
                .map(|(e, raw)| deviance(e, raw, run))
                .sum::<f64>()
        };
        let deviances: Vec<_> = (0..outputs.len()).map(deviance).collect();
        let mut ranked: Vec<_> = (0..outputs.len()).collect();
        ranked.sort_by(|&a, &b| deviances[a].total_cmp(&deviances[b]));

        let best = ranked[0];
        let mut all = Self {
            noise: Vec::new(),
            plain: Vec::new(),
            stretched: Vec::new(),
            ranked,
        };
        for (experiment, raw) in experiments.iter().zip(by_experiment) {
            let coordinate =
                parameters + all.noise.iter().filter(|noise| noise.is_learned()).count();
            let noise = ExperimentNoise::new(experiment, &raw, best, coordinate);
            let plain = raw.map_with_location(|value, _, residual| residual / noise.units[value]);
            let stretched = plain
                .map_with_location(|value, _, residual| noise.stretches[value].apply(residual));
            all.plain.push(saturated(plain, best, design_size));
            all.stretched.push(saturated(stretched, best, design_size));
            all.noise.push(noise);
        }
        all
    }

    /// Whether the two views of some runs differ enough to be worth an emulator each.
    pub fn do_views_differ(&self, runs: &[usize]) -> bool {
        self.plain
            .iter()
            .zip(&self.stretched)
            .any(|(plain, stretched)| {
                let (plain, stretched) =
                    (plain.select_columns(runs), stretched.select_columns(runs));
                (&plain - stretched).norm() > 0.05 * plain.norm()
            })
    }
}

/// −2 log likelihood of a run, up to a constant, with learned noise at its best for that run.
fn deviance(experiment: &Experiment, raw: &Matrix, run: usize) -> f64 {
    match experiment.total_sd() {
        Some(sds) => raw
            .column(run)
            .iter()
            .zip(sds)
            .map(|(residual, sd)| (residual / sd).powi(2))
            .sum(),
        None => 2.0 * raw.nrows() as f64 * typical_residual(experiment, raw, run).ln(),
    }
}

/// The root mean square residual of a run, kept above rounding and the simulator's error.
fn typical_residual(experiment: &Experiment, raw: &Matrix, run: usize) -> f64 {
    let largest = experiment
        .observed()
        .iter()
        .fold(1e-65, |largest: f64, value| largest.max(value.abs()));
    let typical = raw.column(run).norm() / (raw.nrows() as f64).sqrt();
    typical.max(experiment.model_sd()).max(1e-10 * largest)
}

/// Shortens the residuals of runs that are far worse than is typical.
fn saturated(mut residuals: Matrix, best: usize, design_size: usize) -> Matrix {
    let sizes: Vec<_> = residuals.column_iter().map(|run| run.norm()).collect();
    let typical = quantile(&mut sizes[..design_size.min(sizes.len())].to_vec(), 0.5);
    let knee = KNEE
        * typical
            .max(sizes[best])
            .max(3.0 * (residuals.nrows() as f64).sqrt());
    for (mut run, size) in residuals
        .column_iter_mut()
        .zip(sizes)
        .filter(|(_, size)| *size > knee)
    {
        run *= saturate(size, knee) / size;
    }
    residuals
}
