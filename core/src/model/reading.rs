//! Measurements, as the user gives them and as the model sees them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Setup;
use crate::domain::{Point, Points};
use crate::numeric::{Fingerprint, mean_and_sd};

/// One measurement, in the user's units.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// Where it was made.
    pub point: Point,
    /// Finite, and positive on a log scale.
    pub value: f64,
    /// Its own noise, where that is known.
    pub sd: Option<f64>,
}

/// Whether values or their logarithms are modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ValueScale {
    /// Values as they are.
    #[default]
    Linear,
    /// Logarithms, for positive values that span orders of magnitude.
    Log,
}

impl ValueScale {
    /// A user's value on the model's scale.
    pub fn to_model(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.ln(),
        }
    }

    /// A value on the model's scale, in the user's units.
    pub fn to_user(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.exp().min(f64::MAX),
        }
    }

    /// The user's units in one unit of the model's, around the user's `value`.
    pub fn stretch(self, value: f64) -> f64 {
        match self {
            Self::Linear => 1.0,
            Self::Log => value,
        }
    }
}

/// Readings on the model's scale, in the order in which they arrived.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub(super) points: Points,
    pub(super) values: Vec<f64>,
    /// The noise variance of each, unless it is to be learned.
    pub(super) variances: Vec<Option<f64>>,
}

impl Dataset {
    /// `readings` as a model on this setup sees them.
    pub fn new(readings: &[Reading], setup: &Setup) -> Self {
        let (settings, dimension) = (&setup.settings, setup.encoding.domain().axes().len());
        let scale = settings.value_scale;
        let variance = |reading: &Reading| {
            let sd = reading.sd.or(settings.noise_sd)?;
            Some((sd / scale.stretch(reading.value)).powi(2))
        };
        let mut dataset = Self {
            points: Points::from_rows(dimension, readings.iter().map(|reading| &reading.point)),
            values: readings
                .iter()
                .map(|reading| scale.to_model(reading.value))
                .collect(),
            variances: readings.iter().map(variance).collect(),
        };
        if setup.policy().reconciles_repeats {
            dataset.reconcile_repeats();
        }
        dataset
    }

    /// Where they were made.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// What they read.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The places of those whose noise has to be learned.
    pub fn of_unstated_noise(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&place| self.variances[place].is_none())
    }

    /// Whether these are `earlier` and then more.
    pub(super) fn starts_with(&self, earlier: &Self) -> bool {
        self.values.starts_with(&earlier.values)
            && self.variances.starts_with(&earlier.variances)
            && earlier
                .points
                .iter()
                .eq(self.points.iter().take(earlier.values.len()))
    }

    /// `seed` followed by the first `count` of them.
    pub(super) fn fingerprint(&self, seed: Fingerprint, count: usize) -> Fingerprint {
        (0..count).fold(seed, |digest, index| {
            let measured = [self.values[index], self.variances[index].unwrap_or(-1.0)];
            digest
                .with_numbers(self.points.get(index))
                .with_numbers(&measured)
        })
    }

    /// Where repeats of one point scatter far beyond all their stated noise, believes the scatter.
    /// No surface passes through both of two exact readings, and a fit would strain to.
    fn reconcile_repeats(&mut self) {
        const FAR_BEYOND: f64 = 25.0;
        let mut sites: BTreeMap<Fingerprint, Vec<usize>> = BTreeMap::new();
        for (index, point) in self.points.iter().enumerate() {
            if self.variances[index].is_some() {
                sites
                    .entry(Fingerprint::default().with_numbers(point))
                    .or_default()
                    .push(index);
            }
        }
        for repeats in sites.into_values().filter(|repeats| repeats.len() > 1) {
            let values: Vec<f64> = repeats.iter().map(|&index| self.values[index]).collect();
            let scatter = mean_and_sd(&values).1.powi(2);
            if repeats
                .iter()
                .all(|&index| self.variances[index] < Some(scatter / FAR_BEYOND))
            {
                repeats
                    .iter()
                    .for_each(|&index| self.variances[index] = Some(scatter));
            }
        }
    }
}
