//! What a calibration is asked to do.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parameters::Parameters;
use super::{Experiment, ExperimentSpec, Outputs};
use crate::domain::error::{convert_each, quoted, require};
use crate::domain::{Domain, DomainError};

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
    ) -> Result<Self, DomainError> {
        let observed: usize = experiments.iter().map(|spec| spec.observed.len()).sum();
        DomainError::check_count("experiments", experiments.len(), MAX_EXPERIMENTS)
            .and(DomainError::check_count(
                "observed values",
                observed,
                MAX_OBSERVED,
            ))
            .map_err(|error| error.at("experiments"))?;
        let mut names = HashSet::new();
        let checked = convert_each("experiments", experiments, |spec| {
            let name = &spec.name;
            let rule = format!("two experiments are called `{name}`: each needs its own name");
            require(names.insert(name), "name", &rule)?;
            Experiment::new(spec)
        })?;
        Ok(Self {
            parameters: Parameters::new(domain).map_err(|error| error.at("domain"))?,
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
    pub fn discrepancy(&self, outputs: &Outputs) -> Result<f64, DomainError> {
        for name in outputs.keys() {
            self.check_known(name)
                .map_err(|error| error.at(name).at("outputs"))?;
        }
        let rule = "this campaign has no experiments: tell a `value`";
        require(!self.experiments.is_empty(), "outputs", rule)?;
        let mut total = 0.0;
        for experiment in &self.experiments {
            let name = experiment.name();
            let refuse = |message| DomainError::invalid(message).at(name).at("outputs");
            let simulated = outputs.get(name).map_or(&[][..], Vec::as_slice);
            total += experiment.squared_distance(simulated).map_err(refuse)?;
        }
        Ok(total / self.experiments.len() as f64)
    }

    /// The same problem with only the named experiments.
    pub fn restricted(&self, names: &[&str]) -> Result<Self, DomainError> {
        for name in names {
            self.check_known(name)
                .map_err(|error| error.at("experiment"))?;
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

    /// How many values the experiments hold in all.
    pub(super) fn observed_count(&self) -> usize {
        let lengths = self.experiments.iter().map(|one| one.observed().len());
        lengths.sum()
    }

    fn check_known(&self, name: &str) -> Result<(), DomainError> {
        let known = || self.experiments.iter().map(Experiment::name);
        if known().any(|known| known == name) {
            return Ok(());
        }
        let known = match known().len() {
            0 => "none".to_owned(),
            _ => quoted(known()),
        };
        let message = format!("unknown experiment `{name}`: this campaign has {known}");
        Err(DomainError::invalid(message))
    }
}
