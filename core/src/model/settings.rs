//! What the user chooses about the model.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::prior::MOST_EXACT_POINTS;
use super::{PriorData, Trials, ValueScale};
use crate::domain::Domain;
use crate::gp::Shape;

/// How the priors inform the surface. Without a prior, each of them is `none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Transfer {
    /// A blend that learns how the prior differs, and falls back when it misleads.
    #[default]
    Auto,
    /// The prior, adapted locally to the readings before it is corrected.
    ApLse,
    /// The prior plus a correction.
    Vanilla,
    /// Source points moved by a learned difference, then pooled with the readings.
    DiffGp,
    /// The readings alone.
    None,
}

/// How hyperparameters are learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Estimation {
    /// The peak of their posterior, under log-normal priors.
    #[default]
    Posterior,
    /// Maximum likelihood within wide bounds, as published benchmarks use.
    Likelihood,
}

/// Hyperparameters that the user gives, in their own units.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixed {
    /// One for each axis.
    pub length_scales: Vec<f64>,
    /// The standard deviation of the correction to the prior.
    pub signal_sd: f64,
}

/// Every choice that shapes the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// How the priors are used.
    pub transfer: Transfer,
    /// How smooth the surface is.
    pub kernel: Shape,
    /// Hyperparameters to use in place of fitted ones.
    pub fixed: Option<Fixed>,
    /// The instrument's standard deviation in the user's units; learned if absent.
    pub noise_sd: Option<f64>,
    /// Whether values or their logarithms are modelled.
    pub value_scale: ValueScale,
    /// How hyperparameters are learned.
    pub estimation: Estimation,
    /// How passes and fails come about, if those are what is read.
    pub trials: Option<Trials>,
}

/// Settings that cannot work together, or with a campaign's priors.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unsupported {
    /// Nothing is learned under fixed hyperparameters, the noise included.
    #[error(
        "fixed hyperparameters need noise_sd, since nothing is learned; give it, or leave out model.fixed"
    )]
    FixedWithoutNoise,
    /// The other methods have hyperparameters that cannot be given.
    #[error("fixed hyperparameters need model.transfer \"ap_lse\" or \"vanilla\"")]
    FixedTransfer,
    /// The method pools source points with the readings.
    #[error(
        "diff_gp needs priors of scattered points, at most {MOST_EXACT_POINTS} each; use \"auto\" for grids, campaigns and larger priors"
    )]
    DiffGpPrior,
    /// The method has no place for the steps along such an axis.
    #[error("diff_gp cannot use a monotonic axis; use \"auto\"")]
    DiffGpMonotonic,
    /// A named method takes the prior to be in the readings' units, and a trial has none.
    #[error("pass_fail takes only model.transfer \"auto\" or \"none\", and no model.fixed")]
    TrialsTransfer,
    /// A logarithm of the value is needed.
    #[error("a prior holds the value {0}, but value_scale \"log\" needs positive values")]
    PriorNotPositive(f64),
}

impl Unsupported {
    /// The JSON pointer of the setting to change.
    pub fn field(&self) -> &'static str {
        match self {
            Self::FixedWithoutNoise => "/noise_sd",
            Self::FixedTransfer
            | Self::DiffGpPrior
            | Self::DiffGpMonotonic
            | Self::TrialsTransfer => "/model/transfer",
            Self::PriorNotPositive(_) => "/priors",
        }
    }
}

impl Settings {
    /// Those of a campaign's `priors` that inform the model.
    pub(super) fn used<'a>(&self, priors: &'a [Arc<PriorData>]) -> &'a [Arc<PriorData>] {
        if self.transfer == Transfer::None {
            &[]
        } else {
            priors
        }
    }

    /// A threshold on the model's scale.
    pub fn to_model(&self, threshold: f64) -> f64 {
        match self.trials {
            Some(trials) => trials.surface(threshold),
            None => self.value_scale.to_model(threshold),
        }
    }

    /// Whether these settings can be fitted on `domain` with `priors`.
    pub fn check(&self, domain: &Domain, priors: &[Arc<PriorData>]) -> Result<(), Unsupported> {
        let is_named = !matches!(self.transfer, Transfer::Auto | Transfer::None);
        if self.trials.is_some() && (is_named || self.fixed.is_some()) {
            return Err(Unsupported::TrialsTransfer);
        }
        let is_monotonic = domain.axes().iter().any(|axis| axis.monotonic().is_some());
        if self.transfer == Transfer::DiffGp && is_monotonic {
            return Err(Unsupported::DiffGpMonotonic);
        }
        if self.fixed.is_some() && self.noise_sd.is_none() {
            return Err(Unsupported::FixedWithoutNoise);
        }
        if self.fixed.is_some() && !matches!(self.transfer, Transfer::ApLse | Transfer::Vanilla) {
            return Err(Unsupported::FixedTransfer);
        }
        for prior in priors {
            (self.methods(prior).iter()).try_for_each(|method| method.check(prior))?;
        }
        let mut values = priors.iter().flat_map(|prior| &prior.values);
        match self.value_scale {
            ValueScale::Log => values
                .find(|&&value| value <= 0.0)
                .map_or(Ok(()), |&value| Err(Unsupported::PriorNotPositive(value))),
            ValueScale::Linear => Ok(()),
        }
    }
}
