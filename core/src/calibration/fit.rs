//! Everything that follows from a calibration's settings and runs.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::crashes::Crashes;
use super::estimate::Estimate;
use super::gaps::gaps;
use super::{Outputs, Posterior, Problem, Summary};
use crate::domain::{DomainError, Point, Points};
use crate::numeric::linalg::Singular;

/// One run of the simulator.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The parameters, in the user's units.
    pub point: Point,
    /// The squared distance from the data, averaged over the experiments.
    pub discrepancy: f64,
    /// What the simulator gave, if that was told.
    pub outputs: Option<Arc<Outputs>>,
}

impl Run {
    /// A run with its outputs, which must match the problem's experiments.
    pub fn with_outputs(
        problem: &Problem,
        point: Point,
        outputs: Outputs,
    ) -> Result<Self, DomainError> {
        Ok(Self {
            point,
            discrepancy: problem.discrepancy(&outputs)?,
            outputs: Some(Arc::new(outputs)),
        })
    }

    /// Its outputs, if they hold all that the problem's experiments need.
    pub(super) fn outputs_for(&self, problem: &Problem) -> Option<&Arc<Outputs>> {
        let outputs = self.outputs.as_ref();
        outputs.filter(|outputs| problem.mean_distance(outputs).is_ok())
    }
}

/// What is emulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schema(as = CalibrationMethod))]
pub enum Method {
    /// The simulator's outputs, which give the true likelihood.
    Outputs,
    /// Only the discrepancy, so that the posterior is approximate.
    Discrepancy,
}

/// Why there is no fit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    /// The emulator could not be conditioned.
    #[error(transparent)]
    Singular(#[from] Singular),
    /// The constraints leave no volume to sample.
    #[error("the constraints leave the parameters no room to vary")]
    NoRoom,
    /// A run's outputs do not match the experiments.
    #[error("a run's outputs do not match the experiments")]
    Outputs,
    /// Experiments were to be taken apart, and only their sum is known.
    #[error("experiments can be taken apart only when runs are told by their outputs")]
    NoOutputs,
}

/// An immutable fit: a pure function of the problem, the runs and the failures.
#[derive(Debug)]
pub struct Fit {
    pub(super) runs: Vec<Run>,
    pub(super) method: Method,
    /// Given all the experiments.
    pub(super) joint: Estimate,
    /// Given each experiment alone, when there are several and their outputs are emulated.
    pub(super) alone: Vec<Estimate>,
    /// The states that stand for parts of the bounds which no run has come near.
    pub(super) gaps: Points,
    pub(super) summary: Summary,
    pub(super) posterior: OnceLock<Posterior>,
}

impl Fit {
    /// Fits to `runs`, in the order told, and to the points at which the simulator `failed`.
    ///
    /// Outputs are emulated when at least half of the runs have them. It runs in parallel on the
    /// current rayon pool.
    pub fn compute(
        problem: Arc<Problem>,
        runs: Vec<Run>,
        failed: &[Point],
    ) -> Result<Self, FitError> {
        let worked = problem.parameters.states(runs.iter().map(|run| &run.point));
        let crashes = Crashes {
            worked,
            failed: problem.parameters.states(failed),
        };
        Self::with_crashes(problem, runs, Arc::new(crashes))
    }

    /// The fit to the same runs of a problem that [`Problem::restricted`] made from this one's.
    pub fn restricted(&self, problem: Problem) -> Result<Self, FitError> {
        if self.method == Method::Discrepancy {
            return Err(FitError::NoOutputs);
        }
        let rescored = self.runs.iter().filter_map(|run| {
            Some(Run {
                discrepancy: problem.mean_distance(run.outputs.as_ref()?).ok()?,
                ..run.clone()
            })
        });
        let runs = rescored.collect();
        Self::with_crashes(Arc::new(problem), runs, Arc::clone(&self.joint.crashes))
    }

    fn with_crashes(
        problem: Arc<Problem>,
        runs: Vec<Run>,
        crashes: Arc<Crashes>,
    ) -> Result<Self, FitError> {
        let with_outputs = runs.iter().filter(|run| run.outputs.is_some()).count();
        let has_outputs = !problem.experiments.is_empty() && 2 * with_outputs >= runs.len();
        let method = if has_outputs {
            Method::Outputs
        } else {
            Method::Discrepancy
        };
        let estimate = |problem| Estimate::new(problem, method, &runs, Arc::clone(&crashes));
        let joint = estimate(Arc::clone(&problem))?;

        let is_split = problem.fitted().count() > 1 && joint.emulator.of_outputs().is_some();
        let singles = problem.fitted().filter(|_| is_split);
        let singles: Vec<_> = singles
            .filter_map(|one| problem.restricted(&[one.name()]).ok())
            .collect();
        let alone: Vec<_> = singles
            .into_par_iter()
            .map(|one| estimate(Arc::new(one)))
            .collect::<Result<_, _>>()?;
        let summary = Summary::new(&runs, &joint, &alone);
        Ok(Self {
            runs,
            method,
            joint,
            alone,
            gaps: gaps(&problem, &crashes),
            summary,
            posterior: OnceLock::new(),
        })
    }

    /// The settings that it was fitted under.
    pub fn problem(&self) -> &Arc<Problem> {
        &self.joint.problem
    }

    /// What is emulated.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Progress, warnings and advice on stopping.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        const POSTERIOR: usize = 1 << 20;
        let estimates = self.alone.iter().chain([&self.joint]);
        POSTERIOR + estimates.map(|one| one.emulator.bytes()).sum::<usize>()
    }
}
