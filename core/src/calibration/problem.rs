//! What a calibration is asked to do.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parameters::Parameters;
use super::{Experiment, ExperimentSpec, Outputs};
use crate::domain::Domain;

const MAX_EXPERIMENTS: usize = 32;
/// Over all the experiments, and so in the outputs of one run.
const MAX_OBSERVED: usize = 10_000;

/// How the hyperparameters of a discrepancy's emulator are settled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Inference {
    /// The most probable values, from several starts.
    #[default]
    Map,
    /// Averaged over draws by NUTS.
    Mcmc,
}

/// Why the settings of a calibration, or a run's outputs, were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    /// The JSON pointer of the fault.
    pub pointer: String,
    /// What would be accepted.
    pub message: String,
    /// Whether the input was too large, as opposed to wrong.
    pub is_limit: bool,
}

impl Invalid {
    pub(super) fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            pointer: pointer.into(),
            message: message.into(),
            is_limit: false,
        }
    }
}

/// Checked settings of a calibration.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) parameters: Parameters,
    pub(super) experiments: Vec<Experiment>,
    pub(super) inference: Inference,
    pub(super) seed: u64,
}

impl Problem {
    /// Checks the experiments, and that the domain's axes can be parameters.
    pub fn new(
        domain: Arc<Domain>,
        experiments: &[ExperimentSpec],
        inference: Inference,
        seed: u64,
    ) -> Result<Self, Invalid> {
        let observed: usize = experiments.iter().map(|spec| spec.observed.len()).sum();
        if experiments.len() > MAX_EXPERIMENTS || observed > MAX_OBSERVED {
            let message = format!(
                "at most {MAX_EXPERIMENTS} experiments may hold {MAX_OBSERVED} observed values in all"
            );
            return Err(Invalid {
                is_limit: true,
                ..Invalid::new("/experiments", message)
            });
        }
        let mut checked: Vec<Experiment> = Vec::new();
        for (index, spec) in experiments.iter().enumerate() {
            if checked.iter().any(|earlier| earlier.name() == spec.name) {
                let message = format!(
                    "two experiments are called `{}`: each needs its own name",
                    spec.name
                );
                return Err(Invalid::new(format!("/experiments/{index}/name"), message));
            }
            let within = |error: Invalid| {
                Invalid::new(
                    format!("/experiments/{index}{}", error.pointer),
                    error.message,
                )
            };
            checked.push(Experiment::new(spec).map_err(within)?);
        }
        Ok(Self {
            parameters: Parameters::new(domain)?,
            experiments: checked,
            inference,
            seed,
        })
    }

    /// The parameters' axes and constraints.
    pub fn domain(&self) -> &Arc<Domain> {
        self.parameters.domain()
    }

    /// The experiments, in the order given.
    pub fn experiments(&self) -> &[Experiment] {
        &self.experiments
    }

    /// Checks that `outputs` match the experiments, and gives their discrepancy: the squared
    /// distance from the observed values, averaged over the experiments.
    pub fn discrepancy(&self, outputs: &Outputs) -> Result<f64, Invalid> {
        for name in outputs.keys() {
            self.position(name)
                .map_err(|message| Invalid::new(output_pointer(name), message))?;
        }
        let mut total = 0.0;
        for experiment in &self.experiments {
            let refuse = |message| Invalid::new(output_pointer(experiment.name()), message);
            let simulated = outputs
                .get(experiment.name())
                .map_or(&[][..], Vec::as_slice);
            total += experiment.squared_distance(simulated).map_err(refuse)?;
        }
        if self.experiments.is_empty() {
            return Err(Invalid::new(
                "/outputs",
                "this campaign has no experiments: tell a `value`",
            ));
        }
        Ok(total / self.experiments.len() as f64)
    }

    /// The same problem with only the named experiments.
    pub fn restricted(&self, names: &[&str]) -> Result<Self, Invalid> {
        for name in names {
            self.position(name)
                .map_err(|message| Invalid::new("/experiment", message))?;
        }
        let kept = self
            .experiments
            .iter()
            .filter(|experiment| names.contains(&experiment.name()));
        Ok(Self {
            experiments: kept.cloned().collect(),
            parameters: self.parameters.clone(),
            ..*self
        })
    }

    fn position(&self, name: &str) -> Result<usize, String> {
        self.experiments
            .iter()
            .position(|experiment| experiment.name() == name)
            .ok_or_else(|| {
                let known: Vec<_> = self
                    .experiments
                    .iter()
                    .map(|known| format!("`{}`", known.name()))
                    .collect();
                let known = if known.is_empty() {
                    "none".to_owned()
                } else {
                    known.join(", ")
                };
                format!("unknown experiment `{name}`: this campaign has {known}")
            })
    }
}

fn output_pointer(name: &str) -> String {
    format!("/outputs/{}", name.replace('~', "~0").replace('/', "~1"))
}
