//! One fitted model of the blend.

use super::search::Search;
use super::solution::Solution;
use super::transfer::{Observed, Role};
use super::units::Units;
use super::{Dataset, LeftOut, Memo, Setup, schedule};
use crate::gp::{Conditioned, Covariance, Noise, Posterior};
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Matrix, quantile};

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub role: Role,
    pub solution: Solution,
    /// How it predicts each reading from the others.
    pub left_out: Vec<LeftOut>,
    /// The hyperparameters that this fit rests on.
    pub memo: Memo,
    process: Process,
}

/// A member's design at its hyperparameters, with the readings that it has taken in.
#[derive(Clone, Debug)]
struct Process {
    /// The steps along monotonic axes come first, and then the readings.
    conditioned: Conditioned,
    readings: usize,
    units: Units,
    /// The standardised variance of a reading whose noise is not stated.
    learned_noise: f64,
}

impl Member {
    /// Fits hyperparameters as the schedule says, then conditions on every reading.
    pub fn fit(
        role: Role,
        setup: &Setup,
        sites: &Matrix,
        dataset: &Dataset,
        known: &Memo,
    ) -> Result<Self, Singular> {
        let mut search = Search {
            role,
            setup,
            sites,
            dataset,
            known,
            found: Memo::default(),
        };
        let (fitted, propagated) = held_counts(setup, dataset);
        let (design, logs) = search.at(fitted)?;
        let (units, learned_noise) = (design.units, Noise::Learned(design.noise).variance(&logs));
        let mut covariance = Covariance::new(design.kernel, &logs);

        let mut first: Matrix = sites.rows(0, propagated).into();
        let mut evidence = dataset.evidence(units, learned_noise, sites);
        evidence.truncate(propagated);
        if let Some(slopes) = &setup.slopes {
            covariance = covariance.with_differences(sites.ncols());
            let (steps, signs) = slopes.evidence(role.prior(), units, &covariance);
            let points = first.resize_horizontally(steps.ncols(), 0.0);
            first = linalg::stack(&[&steps, &points], steps.ncols());
            evidence.splice(..0, signs);
        }
        let prior = Conditioned::new(Posterior::prior(covariance, first.ncols()));
        let process = Process {
            conditioned: prior.propagated(&first, &evidence)?,
            readings: propagated,
            units,
            learned_noise,
        };
        Self::of(role, &process, search.found, setup, sites, dataset)
    }

    /// Holds the hyperparameters, and conditions on the readings that it has not seen.
    pub fn extended(
        &self,
        setup: &Setup,
        sites: &Matrix,
        dataset: &Dataset,
    ) -> Result<Self, Singular> {
        Self::of(
            self.role,
            &self.process,
            self.memo.clone(),
            setup,
            sites,
            dataset,
        )
    }

    fn of(
        role: Role,
        start: &Process,
        memo: Memo,
        setup: &Setup,
        sites: &Matrix,
        dataset: &Dataset,
    ) -> Result<Self, Singular> {
        let (seen, readings, units) = (start.readings, dataset.values.len(), start.units);
        let evidence = dataset.evidence(units, start.learned_noise, sites);
        let unseen = sites.rows(seen, readings - seen).into();
        let conditioned = start.conditioned.filtered(&unseen, &evidence[seen..])?;
        let observed = Observed {
            process: &conditioned,
            units,
            readings,
        };
        let solution = role.solve(setup, observed)?;

        let stand_ins = &conditioned.readings[conditioned.readings.len() - readings..];
        let of_reading = |(place, stand_in): (usize, _)| {
            solution.left_out[place].of_evidence(evidence[place], stand_in, units.scale)
        };
        Ok(Self {
            role,
            left_out: stand_ins
                .iter()
                .copied()
                .enumerate()
                .map(of_reading)
                .collect(),
            solution,
            memo,
            process: Process {
                conditioned,
                readings,
                ..*start
            },
        })
    }

    /// The noise variance to expect of the next number, on the model's scale.
    pub fn next_noise(&self, setup: &Setup, dataset: &Dataset) -> f64 {
        let Some(sd) = setup.settings.noise_sd else {
            let Process {
                units,
                learned_noise,
                ..
            } = self.process;
            let mut so_far = dataset.noises(units, learned_noise);
            let usual = if so_far.is_empty() {
                learned_noise
            } else {
                quantile(&mut so_far, 0.5)
            };
            return usual * units.scale.powi(2);
        };
        let scale = setup.settings.value_scale;
        (sd / scale.stretch(scale.to_user(setup.focus.centre))).powi(2)
    }

    /// The variance of a reading whose noise is not stated, on the model's scale.
    pub fn learned_noise(&self) -> f64 {
        self.process.learned_noise * self.process.units.scale.powi(2)
    }
}

/// How many of the readings the hyperparameters and units rest on, and how many are
/// propagated together. Each later one is weighed only against those before it, and so adds a row.
pub(super) fn held_counts(setup: &Setup, dataset: &Dataset) -> (usize, usize) {
    let has_signs = setup.slopes.is_some() || dataset.sides.iter().any(Option::is_some);
    let held = |is_needed: bool| {
        if is_needed {
            schedule::checkpoint(dataset.values.len())
        } else {
            0
        }
    };
    (held(setup.policy().refits), held(has_signs))
}
