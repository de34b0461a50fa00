//! Measured data that the simulator should reproduce, and outputs that it should only predict.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::noise::Noise;
use crate::domain::DomainError;
use crate::domain::error::require;

/// Sums of squares of values, and of values over their noise, must stay finite.
const LARGEST: f64 = 1e60;
const MAX_NAME_BYTES: usize = 200;

/// What a simulator gave in one run, by experiment.
pub type Outputs = IndexMap<String, Vec<f64>>;

/// An experiment as users describe it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", schema(as = Experiment))]
pub struct ExperimentSpec {
    /// The key of this experiment in a run's `outputs`.
    pub name: String,
    /// The measured values, with null where an output was not measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Vec<Option<f64>>>,
    /// In place of `observed`, the number of outputs. They are told and predicted, and fit nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// The standard deviation of the measurements. It is learned when left out.
    pub sd: Option<NoiseSd>,
    /// What kind of noise is learned; `constant` by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<NoiseKind>,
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
    /// One for each value. It may be null where the value is.
    Each(Vec<Option<f64>>),
}

/// How a noise that is learned differs between an experiment's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum NoiseKind {
    /// It is the same for all.
    Constant,
    /// It grows with the value, from a floor that is learned too.
    Relative,
}

/// A checked experiment.
#[derive(Clone, Debug)]
pub struct Experiment {
    name: String,
    observed: Vec<Option<f64>>,
    pub(super) noise: Noise,
}

impl ExperimentSpec {
    /// How many outputs a run gives for it.
    pub fn output_count(&self) -> usize {
        let observed = self.observed.as_ref().map(Vec::len);
        observed.or(self.length).unwrap_or(0)
    }

    fn checked_observed(&self) -> Result<Vec<Option<f64>>, DomainError> {
        let Some(observed) = &self.observed else {
            let rule = "give the measured values, or the `length` of outputs that are only to be predicted";
            require(self.length.is_some(), "observed", rule)?;
            require(
                self.length > Some(0),
                "length",
                "`length` must be 1 or more",
            )?;
            return Ok(vec![None; self.output_count()]);
        };
        let is_moderate = observed.iter().flatten().all(|it| it.abs() <= LARGEST);
        let rule = format!("give at least one value, each between -{LARGEST:e} and {LARGEST:e}");
        require(is_moderate && !observed.is_empty(), "observed", &rule)?;
        let rule = format!(
            "`observed` has {} values: leave `length` out",
            observed.len()
        );
        require(
            self.length.is_none_or(|it| it == observed.len()),
            "length",
            &rule,
        )?;
        Ok(observed.clone())
    }

    fn checked_noise(&self, observed: &[Option<f64>]) -> Result<Noise, DomainError> {
        let is_sd = |sd: &f64| (0.0..=LARGEST).contains(sd);
        let model_sd = self.model_sd.unwrap_or(0.0);
        require(is_sd(&model_sd), "model_sd", "`model_sd` must be 0 or more")?;
        let sds = match &self.sd {
            None => return Ok(Noise::learned(self.noise, observed, model_sd)),
            Some(NoiseSd::Shared(sd)) => vec![Some(*sd); observed.len()],
            Some(NoiseSd::Each(sds)) => sds.clone(),
        };
        let rule = "`noise` says how a noise is learned, and `sd` states it: leave one of them out";
        require(self.noise.is_none(), "noise", rule)?;
        let (found, expected) = (sds.len(), observed.len());
        let rule = format!(
            "`sd` has {found} values and `observed` has {expected}: give one number, or one for each"
        );
        require(found == expected, "sd", &rule)?;
        let is_noise = |(sd, value): (&Option<f64>, &Option<f64>)| match sd {
            Some(sd) => is_sd(sd) && (value.is_none() || sd.hypot(model_sd) >= LARGEST.recip()),
            None => value.is_none(),
        };
        let rule =
            "`sd` must be above zero for every measured value: leave it out to have it learned";
        require(sds.iter().zip(observed).all(is_noise), "sd", rule)?;
        let totals = sds.iter().map(|sd| sd.map(|sd| sd.hypot(model_sd)));
        Ok(Noise::Stated(totals.collect()))
    }
}

impl Experiment {
    pub(super) fn new(spec: &ExperimentSpec) -> Result<Self, DomainError> {
        let name = &spec.name;
        // Commas separate the names in `?experiment=`.
        let is_readable =
            !name.trim().is_empty() && !name.contains(|c: char| c == ',' || c.is_control());
        let rule = format!("a name is 1 to {MAX_NAME_BYTES} bytes on one line, with no comma");
        require(is_readable && name.len() <= MAX_NAME_BYTES, "name", &rule)?;
        let observed = spec.checked_observed()?;
        Ok(Self {
            name: name.clone(),
            noise: spec.checked_noise(&observed)?,
            observed,
        })
    }

    /// The key of this experiment in a run's outputs.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// For each output, what was measured.
    pub fn observed(&self) -> &[Option<f64>] {
        &self.observed
    }

    /// The measured values, each with the place of its output.
    pub fn measured(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        (self.observed.iter().enumerate()).filter_map(|(place, &value)| Some((place, value?)))
    }

    /// Whether anything was measured. If not, its outputs are only predicted.
    pub fn has_data(&self) -> bool {
        self.measured().next().is_some()
    }

    /// The squared distance of simulated values from the observed ones, or why they have none.
    pub(super) fn squared_distance(&self, simulated: &[f64]) -> Result<f64, String> {
        let (name, expected, found) = (&self.name, self.observed.len(), simulated.len());
        if found != expected {
            return Err(format!(
                "experiment `{name}` needs outputs of length {expected}, and got {found}"
            ));
        }
        if !simulated.iter().all(|value| value.abs() <= LARGEST) {
            return Err(format!(
                "outputs must lie between -{LARGEST:e} and {LARGEST:e}: tell a run that blew up as `failed`"
            ));
        }
        let square = |(place, observed): (usize, f64)| (simulated[place] - observed).powi(2);
        Ok(self.measured().map(square).sum())
    }
}
