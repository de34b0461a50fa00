//! The settings of a calibration campaign, and what its observations must hold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::draft::draft_of_kind;
use super::finding::RUN_HAS_NO_SD;
use super::{Campaign, Definition, Finding, Goal, Refusal, limits};
use crate::calibration::{ExperimentSpec, Fit, FitError, Inference, Problem, Run};
use crate::domain::Domain;
use crate::table::OutputList;
use crate::value::Value;

/// The settings of a calibration campaign.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct CalibrationGoal {
    experiments: Vec<ExperimentSpec>,
    /// The simulator's own error, for the experiments that state none.
    model_sd: Option<f64>,
    model: CalibrationModel,
}

/// How a discrepancy is modelled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
struct CalibrationModel {
    inference: Inference,
}

draft_of_kind! {
    /// A calibration's description. It needs `kind` and a `domain`.
    CalibrationDraft {
        /// The data that the simulator should reproduce. Not needed if runs are told by their
        /// discrepancy alone.
        experiments: Option<Vec<ExperimentSpec>>,
        /// The standard deviation of the simulator's own error, for experiments that state none.
        model_sd: Option<f64>,
        /// How a discrepancy is modelled.
        model: Option<CalibrationModel>,
    }
}

impl CalibrationDraft {
    fn goal(&mut self) -> Result<Goal, Refusal> {
        if self.model_sd.is_some_and(|sd| sd < 0.0) {
            return Err(Refusal::invalid("/model_sd", "model_sd must be 0 or more"));
        }
        Ok(Goal::Calibration(CalibrationGoal {
            experiments: self.experiments.take().unwrap_or_default(),
            model_sd: self.model_sd,
            model: self.model.take().unwrap_or_default(),
        }))
    }
}

impl CalibrationGoal {
    /// The experiments, each with the `model_sd` that holds for it.
    pub fn experiments(&self) -> Vec<ExperimentSpec> {
        let completed = self.experiments.iter().map(|spec| ExperimentSpec {
            model_sd: spec.model_sd.or(self.model_sd),
            ..spec.clone()
        });
        completed.collect()
    }

    pub(super) fn problem(
        &self,
        domain: Arc<Domain>,
        has_priors: bool,
        seed: u64,
    ) -> Result<Problem, Refusal> {
        if has_priors {
            let detail =
                "a calibration takes no priors: give an axis `normal`, or tell earlier runs";
            return Err(Refusal::invalid("/priors", detail));
        }
        if let Some(index) = domain
            .axes()
            .iter()
            .position(|axis| axis.monotonic().is_some())
        {
            let pointer = format!("/domain/axes/{index}/monotonic");
            return Err(Refusal::invalid(
                &pointer,
                "a calibration's axes cannot be monotonic",
            ));
        }
        Ok(Problem::new(
            domain,
            &self.experiments(),
            self.model.inference,
            seed,
        )?)
    }
}

impl Definition {
    /// The outputs that tables of runs have a column for. Only a calibration has any.
    pub fn output_lists(&self) -> Vec<OutputList> {
        let super::Problem::Calibration(problem) = self.problem() else {
            return Vec::new();
        };
        let lists = problem.experiments().iter().map(|experiment| OutputList {
            name: experiment.name().to_owned(),
            length: experiment.observed().len(),
        });
        lists.collect()
    }
}

/// The discrepancy of a run.
pub(super) fn value_of(problem: &Problem, finding: &Finding) -> Result<f64, Refusal> {
    let value = match finding {
        Finding::Outputs(outputs) => problem.discrepancy(outputs)?,
        Finding::Value { sd: Some(_), .. } => return Err(Refusal::invalid("/sd", RUN_HAS_NO_SD)),
        Finding::Value { value, .. } => match value.value() {
            Value::Number(number) => number,
            Value::Limit(..) | Value::Passed(_) => {
                let detail =
                    format!("a calibration takes no limit, pass or fail, and this is {value}");
                return Err(Refusal::invalid("/value", detail));
            }
        },
        Finding::Values(_) => {
            return Err(Refusal::invalid(
                "/values",
                "a calibration takes outputs, and no values",
            ));
        }
    };
    if !(0.0..=limits::VALUE).contains(&value) {
        let detail = format!(
            "value is a squared distance, from 0 to {:e} and never negative",
            limits::VALUE
        );
        return Err(Refusal::invalid("/value", detail));
    }
    Ok(value)
}

/// Fits a campaign's runs. Failures of both kinds count, since a simulator that crashed once is
/// likely to do so again close by.
pub(super) fn fit(problem: &Arc<Problem>, campaign: &Campaign) -> Result<Fit, FitError> {
    let runs = campaign.readings().map(|(observation, point)| Run {
        point: point.clone(),
        discrepancy: observation.measurement.number,
        outputs: observation.measurement.finding.outputs().cloned(),
    });
    let failures = campaign
        .suggestions()
        .filter(|entry| entry.record.has_failed());
    let failed: Vec<_> = failures.filter_map(|entry| entry.point.clone()).collect();
    Fit::compute(Arc::clone(problem), runs.collect(), &failed)
}
