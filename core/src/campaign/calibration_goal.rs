//! The settings of a calibration campaign, and what its observations must hold.

use std::sync::Arc;

use serde::Serialize;

use super::json::pointer_to;
use super::{Campaign, Draft, Measurement, Refusal};
use crate::calibration::{ExperimentSpec, Fit, FitError, Inference, Outputs, Problem, Run};
use crate::domain::Domain;

/// Discrepancies are squared once more on the way to a variance.
const LARGEST_DISCREPANCY: f64 = 1e150;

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
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
struct CalibrationModel {
    inference: Inference,
}

impl CalibrationGoal {
    pub(super) fn new(draft: &Draft) -> Result<Self, Refusal> {
        let model = draft.model.clone().unwrap_or_default();
        let for_level_sets = [
            ("threshold", draft.threshold.is_some()),
            ("side", draft.side.is_some()),
            ("noise_sd", draft.noise_sd.is_some()),
            ("value_scale", draft.value_scale.is_some()),
            ("acquisition", draft.acquisition.is_some()),
            ("beta", draft.beta.is_some()),
            ("target_f1", draft.target_f1.is_some()),
        ];
        if let Some((field, _)) = for_level_sets.iter().find(|(_, is_given)| *is_given) {
            let detail = format!("{field} is for level set campaigns, and this is a calibration");
            return Err(Refusal::invalid(&pointer_to(field), detail));
        }
        if model.shapes_a_level_set() {
            return Err(Refusal::invalid(
                "/model",
                "a calibration's model takes only inference",
            ));
        }
        if draft.model_sd.is_some_and(|sd| sd < 0.0) {
            return Err(Refusal::invalid("/model_sd", "model_sd must be 0 or more"));
        }
        Ok(Self {
            experiments: draft.experiments.clone().unwrap_or_default(),
            model_sd: draft.model_sd,
            model: CalibrationModel {
                inference: model.inference.unwrap_or_default(),
            },
        })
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
        let experiments = self.experiments.iter().map(|spec| ExperimentSpec {
            model_sd: spec.model_sd.or(self.model_sd),
            ..spec.clone()
        });
        Ok(Problem::new(
            domain,
            &experiments.collect::<Vec<_>>(),
            self.model.inference,
            seed,
        )?)
    }
}

/// Checks all of a run but its outputs.
pub(super) fn check_run(run: &Measurement) -> Result<(), Refusal> {
    if run.sd.is_some() {
        return Err(Refusal::invalid(
            "/sd",
            "a run has no sd: the noise belongs to its experiment",
        ));
    }
    if !(0.0..=LARGEST_DISCREPANCY).contains(&run.value) {
        let detail = format!(
            "value is a squared distance, from 0 to {LARGEST_DISCREPANCY:e} and never negative"
        );
        return Err(Refusal::invalid("/value", detail));
    }
    Ok(())
}

/// Fits a campaign's runs. Failures of both kinds count, since a simulator that crashed once is
/// likely to do so again close by.
pub(super) fn fit(problem: &Arc<Problem>, campaign: &Campaign) -> Result<Fit, FitError> {
    let runs = campaign.readings().map(|(observation, point)| Run {
        point: point.clone(),
        discrepancy: observation.measurement.value,
        outputs: observation.measurement.outputs.clone(),
    });
    let failures = campaign
        .suggestions()
        .filter(|entry| entry.record.has_failed());
    let failed: Vec<_> = failures.filter_map(|entry| entry.point.clone()).collect();
    Fit::compute(Arc::clone(problem), runs.collect(), &failed)
}

impl Campaign {
    /// The value of a report or a correction: the one given, or the discrepancy of its outputs.
    pub(super) fn told_value(
        &self,
        value: Option<f64>,
        outputs: Option<&Outputs>,
    ) -> Result<Option<f64>, Refusal> {
        match (value, outputs) {
            (Some(_), Some(_)) => Err(Refusal::invalid(
                "/value",
                "send either value or outputs, not both",
            )),
            (None, Some(outputs)) => self.definition().value_of(outputs).map(Some),
            (value, None) => Ok(value),
        }
    }

    /// Brings each run's discrepancy up to date with the experiments.
    pub(super) fn rescore_outputs(&mut self) {
        let rescored = self.observations().filter_map(|entry| {
            let value = self
                .definition()
                .value_of(entry.record.measurement.outputs.as_ref()?)
                .ok()?;
            let mut observation = entry.record.clone();
            observation.measurement.value = value;
            Some(observation)
        });
        for observation in rescored.collect::<Vec<_>>() {
            self.put_observation(observation);
        }
    }
}
