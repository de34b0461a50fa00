//! Measured data that the simulator should reproduce.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::domain::DomainError;
use crate::domain::error::require;

/// Sums of squares of values, and of values over their noise, must stay finite.
const LARGEST: f64 = 1e60;
const MAX_NAME_BYTES: usize = 200;

/// What a simulator gave in one run, by experiment.
pub type Outputs = IndexMap<String, Vec<f64>>;

/// An experiment as users describe it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", schema(as = Experiment))]
pub struct ExperimentSpec {
    /// The key of this experiment in a run's `outputs`.
    pub name: String,
    /// The measured values.
    pub observed: Vec<f64>,
    /// The standard deviation of the measurements. It is learned when left out.
    pub sd: Option<NoiseSd>,
    /// The standard deviation of the simulator's own error, which adds to the noise.
    pub model_sd: Option<f64>,
}

/// The noise of an experiment's measurements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(
    untagged,
    expecting = "`sd` must be a number, or a list with one for each observed value"
)]
pub enum NoiseSd {
    /// The same for every value.
    Shared(f64),
    /// One for each value.
    Each(Vec<f64>),
}

/// A checked experiment.
#[derive(Clone, Debug)]
pub struct Experiment {
    name: String,
    observed: Vec<f64>,
    /// The noise on each value, with the simulator's error. `None` when it is learned.
    total_sd: Option<Vec<f64>>,
    model_sd: f64,
}

impl Experiment {
    pub(super) fn new(spec: &ExperimentSpec) -> Result<Self, DomainError> {
        let ExperimentSpec { name, observed, .. } = spec;
        // Commas separate the names in `?experiment=`.
        let is_readable =
            !name.trim().is_empty() && !name.contains(|c: char| c == ',' || c.is_control());
        let rule = format!("a name is 1 to {MAX_NAME_BYTES} bytes on one line, with no comma");
        require(is_readable && name.len() <= MAX_NAME_BYTES, "name", &rule)?;
        let is_moderate = observed.iter().all(|value| value.abs() <= LARGEST);
        let rule = format!("give at least one value, each between -{LARGEST:e} and {LARGEST:e}");
        require(is_moderate && !observed.is_empty(), "observed", &rule)?;
        let is_sd = |sd: &f64| (0.0..=LARGEST).contains(sd);
        let model_sd = spec.model_sd.unwrap_or(0.0);
        require(is_sd(&model_sd), "model_sd", "`model_sd` must be 0 or more")?;
        let sds = spec.sd.as_ref().map(|sd| match sd {
            NoiseSd::Shared(sd) => vec![*sd; observed.len()],
            NoiseSd::Each(sds) => sds.clone(),
        });
        if let Some(sds) = &sds {
            let (found, expected) = (sds.len(), observed.len());
            let rule = format!(
                "`sd` has {found} values and `observed` has {expected}: give one number, or one for each"
            );
            require(found == expected, "sd", &rule)?;
            let is_noise = |sd: &f64| is_sd(sd) && sd.hypot(model_sd) >= LARGEST.recip();
            let rule = "`sd` must be above zero: leave it out to have it learned";
            require(sds.iter().all(is_noise), "sd", rule)?;
        }
        let total_sd = sds.map(|sds| sds.iter().map(|sd| sd.hypot(model_sd)).collect());
        Ok(Self {
            name: name.clone(),
            observed: observed.clone(),
            total_sd,
            model_sd,
        })
    }

    /// The key of this experiment in a run's outputs.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The measured values.
    pub fn observed(&self) -> &[f64] {
        &self.observed
    }

    pub(super) fn total_sd(&self) -> Option<&[f64]> {
        self.total_sd.as_deref()
    }

    pub(super) fn model_sd(&self) -> f64 {
        self.model_sd
    }

    /// The squared distance of simulated values from the observed ones, or why they have none.
    pub(super) fn squared_distance(&self, simulated: &[f64]) -> Result<f64, String> {
        let (name, expected, found) = (&self.name, self.observed.len(), simulated.len());
        if found != expected {
            return Err(format!(
                "experiment `{name}` needs outputs of length {expected}, one for each observed value, and got {found}"
            ));
        }
        if !simulated.iter().all(|value| value.abs() <= LARGEST) {
            return Err(format!(
                "outputs must lie between -{LARGEST:e} and {LARGEST:e}: tell a run that blew up as `failed`"
            ));
        }
        Ok(simulated
            .iter()
            .zip(&self.observed)
            .map(|(simulated, observed)| (simulated - observed).powi(2))
            .sum())
    }
}
