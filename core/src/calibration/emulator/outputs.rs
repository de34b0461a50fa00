//! The likelihood of the data, from an emulator of the simulator's outputs.

use super::Assessment;
use super::components::{Components, Subspace};
use super::nest::{Layer, Nest};
use super::process::Predicted;
use super::residuals::{ExperimentNoise, Residuals};
use crate::calibration::Problem;
use crate::domain::Points;
use crate::numeric::linalg::Singular;

/// Emulates each experiment's residuals.
#[derive(Debug)]
pub struct OutputEmulator {
    noise: Vec<ExperimentNoise>,
    nest: Nest<Viewed>,
    ranked: Vec<usize>,
}

/// An emulator of some runs' residuals, as they are or in their logarithmic view.
#[derive(Debug)]
struct Viewed {
    components: Components,
    is_stretched: bool,
}

impl Layer for Viewed {
    fn errors(&self) -> &[f64] {
        &self.components.errors
    }
}

/// An emulated output, in the user's units.
#[derive(Clone, Copy, Debug)]
pub struct Emulated {
    /// The output less the observed value.
    pub residual: f64,
    /// The emulator's uncertainty.
    pub sd: f64,
    /// The experiment's noise, with the simulator's own error.
    pub noise_sd: f64,
}

/// How far a state is from the data, as −2 log likelihood without the emulator's own spread.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    /// With the emulator's uncertainty excusing what it can.
    pub lenient: f64,
    /// The part of that which is a χ², from experiments whose noise is known.
    pub chi_squared: f64,
}

/// One experiment's terms of the Gaussian likelihood at a state.
#[derive(Default)]
struct Terms {
    /// `Σ r² / (σ² + s²)`, with `r` a residual, `σ` the noise and `s` the emulator's sd.
    squares: f64,
    /// `Σ ln(1 + s²/σ²)`.
    spread: f64,
    /// `Σ ln σ²`.
    noise: f64,
    /// `Σ r² / σ²`.
    plain_squares: f64,
    /// `Σ s² / σ²`.
    doubt: f64,
}

impl OutputEmulator {
    /// Fits to runs at `states`, with each run's outputs for each of the problem's experiments.
    pub fn fit(
        problem: &Problem,
        states: &Points,
        outputs: &[Vec<&[f64]>],
    ) -> Result<Self, Singular> {
        let parameters = &problem.parameters;
        let all = Residuals::new(
            &problem.experiments,
            outputs,
            parameters.count(),
            parameters.design_size(),
        );
        let nest = Nest::fit(
            states,
            &all.ranked,
            3 * parameters.count() + 4,
            |runs, _| {
                let fit = |is_stretched: bool| {
                    let view = if is_stretched {
                        &all.stretched
                    } else {
                        &all.plain
                    };
                    let residuals: Vec<_> = view
                        .iter()
                        .map(|every| every.select_columns(runs))
                        .collect();
                    let components =
                        Components::fit(parameters, &states.select(runs), &residuals).ok()?;
                    Some(Viewed {
                        components,
                        is_stretched,
                    })
                };
                // The views agree near the data, so the runs that come first can judge between them.
                let error = |view: &Viewed| {
                    view.errors()[..runs.len() / 2]
                        .iter()
                        .map(|error| error.ln())
                        .sum::<f64>()
                };
                let views = fit(false)
                    .into_iter()
                    .chain(all.do_views_differ(runs).then(|| fit(true)).flatten());
                views
                    .min_by(|a, b| error(a).total_cmp(&error(b)))
                    .ok_or(Singular)
            },
        )?;
        Ok(Self {
            noise: all.noise,
            nest,
            ranked: all.ranked,
        })
    }

    /// The runs from best to worst.
    pub fn ranked(&self) -> &[usize] {
        &self.ranked
    }

    /// How many coordinates a state has beyond the parameters.
    pub fn learned_noises(&self) -> usize {
        self.noise.iter().filter(|noise| noise.is_learned()).count()
    }

    /// The promise of a state is minus its expected misfit.
    pub fn assess(&self, states: &Points) -> Vec<Assessment> {
        self.nest.predict(states, |layer, states| {
            self.fold(
                &layer.components,
                states,
                Assessment::default(),
                |sum, _, terms| Assessment {
                    log_likelihood: sum.log_likelihood
                        - 0.5 * (terms.squares + terms.spread + terms.noise),
                    doubt: sum.doubt + terms.doubt,
                    promise: sum.promise - terms.plain_squares - terms.doubt - terms.noise,
                },
            )
        })
    }

    pub fn misfits(&self, states: &Points) -> Vec<Misfit> {
        let add = |[lenient, known]: [f64; 2], noise: &ExperimentNoise, terms: Terms| {
            let chi_squared = if noise.is_learned() {
                0.0
            } else {
                terms.squares
            };
            [lenient + terms.squares + terms.noise, known + chi_squared]
        };
        let sums = self.nest.predict(states, |layer, states| {
            self.fold(&layer.components, states, [0.0; 2], add)
        });
        sums.into_iter()
            .map(|[lenient, chi_squared]| Misfit {
                lenient,
                chi_squared,
            })
            .collect()
    }

    /// What to add to a misfit, so that it no longer depends on the units of the residuals.
    pub fn unit_deviance(&self) -> f64 {
        self.noise
            .iter()
            .flat_map(|noise| &noise.units)
            .map(|unit| 2.0 * unit.ln())
            .sum()
    }

    /// For each state, every output of one experiment.
    pub fn emulate(&self, experiment: usize, states: &Points) -> Vec<Vec<Emulated>> {
        let noise = &self.noise[experiment];
        let residuals = self.nest.predict(states, |layer, states| {
            let components = &layer.components;
            let (subspace, predicted) = (
                &components.subspaces[experiment],
                components.predict(states),
            );
            let unstretched = |row| {
                let mut residuals = components.residuals(subspace, &predicted, row);
                if layer.is_stretched {
                    let pairs = residuals.iter_mut().zip(&noise.stretches);
                    pairs.for_each(|(viewed, stretch)| *viewed = stretch.undo(*viewed));
                }
                residuals
            };
            (0..states.len()).map(unstretched).collect()
        });
        let in_user_units = |(residuals, state): (Vec<[f64; 2]>, &[f64])| {
            let noise_sd = noise.variance(state).sqrt();
            let scaled = residuals
                .iter()
                .zip(&noise.units)
                .map(|([mean, variance], unit)| Emulated {
                    residual: mean * unit,
                    sd: variance.sqrt() * unit,
                    noise_sd: noise_sd * unit,
                });
            scaled.collect()
        };
        residuals
            .into_iter()
            .zip(states.iter())
            .map(in_user_units)
            .collect()
    }

    pub fn bytes(&self) -> usize {
        self.nest.layers().map(|view| view.components.bytes()).sum()
    }

    /// For each state, `add` folded over the experiments.
    fn fold<T: Copy>(
        &self,
        layer: &Components,
        states: &Points,
        zero: T,
        add: impl Fn(T, &ExperimentNoise, Terms) -> T,
    ) -> Vec<T> {
        let predicted = layer.predict(states);
        let total = |(row, state)| {
            self.noise
                .iter()
                .zip(&layer.subspaces)
                .fold(zero, |sum, (noise, subspace)| {
                    add(
                        sum,
                        noise,
                        Terms::of(layer, subspace, &predicted, row, noise.variance(state)),
                    )
                })
        };
        states.iter().enumerate().map(total).collect()
    }
}

impl Terms {
    fn of(
        layer: &Components,
        subspace: &Subspace,
        predicted: &Predicted,
        row: usize,
        noise: f64,
    ) -> Self {
        let others = subspace.other_directions() as f64;
        let mut terms = Self {
            squares: subspace.squared_remainder / (noise + subspace.left_out),
            spread: others * (subspace.left_out / noise).ln_1p(),
            noise: subspace.remainder.len() as f64 * noise.ln(),
            plain_squares: subspace.squared_remainder / noise,
            doubt: 0.0,
        };
        for (mean, variance) in layer.along(subspace, predicted, row) {
            terms.squares += mean * mean / (noise + variance);
            terms.spread += (1.0 + variance / noise).ln();
            terms.plain_squares += mean * mean / noise;
            terms.doubt += variance / noise;
        }
        terms
    }
}
