//! What a calibration is asked to do.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::noise::Noise;
use super::parameters::Parameters;
use super::{Experiment, ExperimentSpec, Outputs};
use crate::domain::error::{convert_each, quoted, require};
use crate::domain::{Domain, DomainError};
use crate::numeric::Fingerprint;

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
        let lengths = experiments.iter().map(ExperimentSpec::output_count);
        let observed = lengths.fold(0, usize::saturating_add);
        DomainError::check_count("experiments", experiments.len(), MAX_EXPERIMENTS)
            .and(DomainError::check_count("outputs", observed, MAX_OBSERVED))
            .map_err(|error| error.at("experiments"))?;
        let mut names = HashSet::new();
        let checked = convert_each("experiments", experiments, |spec| {
            let name = &spec.name;
            let rule = format!("two experiments are called `{name}`: each needs its own name");
            require(names.insert(name), "name", &rule)?;
            Experiment::new(spec)
        })?;
        let has_data = checked.is_empty() || checked.iter().any(Experiment::has_data);
        let rule =
            "at least one experiment needs `observed` values, for the others to be predicted from";
        require(has_data, "experiments", rule)?;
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

    /// What all its random choices follow from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The experiments, in the order given.
    pub fn experiments(&self) -> &[Experiment] {
        &self.experiments
    }

    /// Checks that `outputs` match the experiments, and gives their discrepancy: the squared
    /// distance from the observed values, averaged over the experiments that have any.
    pub fn discrepancy(&self, outputs: &Outputs) -> Result<f64, DomainError> {
        for name in outputs.keys() {
            self.check_known(name)
                .map_err(|error| error.at(name).at("outputs"))?;
        }
        let rule = "this campaign has no experiments: tell a `value`";
        require(!self.experiments.is_empty(), "outputs", rule)?;
        self.mean_distance(outputs)
    }

    /// The same for outputs that may hold further experiments.
    pub(super) fn mean_distance(&self, outputs: &Outputs) -> Result<f64, DomainError> {
        let mut total = 0.0;
        for experiment in &self.experiments {
            let name = experiment.name();
            let refuse = |message| DomainError::invalid(message).at(name).at("outputs");
            let simulated = outputs.get(name).map_or(&[][..], Vec::as_slice);
            total += experiment.squared_distance(simulated).map_err(refuse)?;
        }
        Ok(total / self.fitted().count() as f64)
    }

    /// −2 log likelihood of outputs that match the experiments, with each learned noise at its best
    /// for them. Where every noise is stated, it is χ².
    pub(super) fn deviance(&self, outputs: &Outputs) -> f64 {
        let own = |it: &Experiment| it.likeliest_level(&outputs[it.name()]).1;
        self.fitted().map(own).sum()
    }

    /// The experiments that have data.
    pub(super) fn fitted(&self) -> impl Iterator<Item = &Experiment> + Clone {
        self.experiments.iter().filter(|it| it.has_data())
    }

    /// Whether every value weighs the same, so that the discrepancy ranks runs as the likelihood does.
    pub(super) fn weighs_evenly(&self) -> bool {
        let mut sds = Vec::new();
        for experiment in self.fitted() {
            match &experiment.noise {
                Noise::Stated(own) => {
                    sds.extend(experiment.measured().map(|(place, _)| own[place]))
                }
                Noise::Constant { .. } => return self.fitted().count() == 1,
                Noise::Relative { .. } => return false,
            }
        }
        sds.iter().all(|&sd| sd == sds[0])
    }

    /// The space-filling states that the first runs follow.
    pub(super) fn design(&self) -> impl Iterator<Item = Vec<f64>> {
        let seed = Fingerprint::default().with(self.seed).value();
        self.parameters.design(seed as u32)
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
        let rule = "name at least one experiment that has data";
        require(kept.clone().any(Experiment::has_data), "experiment", rule)?;
        Ok(Self {
            experiments: kept.cloned().collect(),
            parameters: self.parameters.clone(),
            ..*self
        })
    }

    /// How many values were measured in all.
    pub(super) fn observed_count(&self) -> usize {
        let lengths = self.experiments.iter().map(|one| one.measured().count());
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
