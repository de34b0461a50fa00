//! What is believed of the surface: the one source of probabilities, margins and joint draws.
//!
//! The blend takes its hyperparameters as known, and the surface as smooth. All that allows for
//! their being neither is here, so nothing that a user is told can leave it out.

mod caution;
mod draws;
mod roughness;

use self::caution::Caution;
pub(super) use self::draws::{DRAWS, Dice, MOST_DRAWN};
use self::roughness::Roughness;
use super::{Class, Target};
use crate::domain::{Domain, Points};
use crate::model::{Blend, Forecast, Likeness};
use crate::numeric::{normal, student};

/// More standard deviations than any value lies from an edge, and finite when multiplied.
const ANY_NUMBER: f64 = 1e12;

/// A fitted blend against a target, on the model's scale.
#[derive(Debug)]
pub(super) struct Belief {
    /// For choosing points, and for what it says of the readings themselves.
    pub blend: Blend,
    pub target: Target,
    /// How the sample stands with its series, if it has one.
    pub likeness: Option<Likeness>,
    caution: Caution,
    roughness: Roughness,
    /// How many standard deviations from every edge decide a cell; no number does too early.
    deciding_sds: f64,
}

/// What is believed of one point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marginal {
    pub mean: f64,
    pub sd: f64,
}

impl Belief {
    /// A cell is decided by `beta` standard deviations.
    pub fn new(blend: Blend, domain: &Domain, target: Target, beta: f64) -> Self {
        let (policy, count) = (*blend.setup().policy(), blend.dataset().values().len());
        let roughness = policy.is_cautious.then(|| Roughness::of(&blend, domain));
        let likeness = blend.likeness();
        let trust = likeness.map_or(0.0, |it| it.trust);
        Self {
            likeness,
            caution: Caution::new(&blend, blend.weight_without_priors(), trust),
            blend,
            target,
            roughness: roughness.unwrap_or_default(),
            deciding_sds: if count < policy.least_to_decide {
                f64::INFINITY
            } else {
                beta
            },
        }
    }

    /// One for each of the `points` of a forecast of this blend.
    pub fn marginals(&self, forecast: &Forecast, points: &Points) -> Vec<Marginal> {
        let moments = forecast.mean().iter().zip(forecast.variance());
        (moments.zip(points.iter()))
            .map(|((&mean, &variance), point)| {
                let reading = self.roughness.at(point).map(|measured| measured.value);
                self.marginal(mean, self.caution, variance, reading)
            })
            .collect()
    }

    /// The same for some of the points, had the last `count` readings narrowed nothing.
    pub fn marginals_before(
        &self,
        count: usize,
        forecast: &Forecast,
        points: &Points,
        indices: &[usize],
    ) -> Vec<Marginal> {
        let probe = forecast.probe(&self.blend, indices);
        let earlier = self.blend.dataset().values().len() - count;
        let before = |(&index, removed): (&usize, f64)| {
            let measured = self.roughness.at(points.get(index));
            let reading = measured
                .filter(|one| one.place < earlier)
                .map(|one| one.value);
            let variance = forecast.variance()[index] + removed;
            self.marginal(forecast.mean()[index], self.caution, variance, reading)
        };
        let removed = probe.variance_removed(&self.blend, count);
        indices.iter().zip(removed).map(before).collect()
    }

    /// What the same readings would have given with no prior, where the blend has tried that too.
    pub fn marginals_without_priors(
        &self,
        forecast: &Forecast,
        points: &Points,
    ) -> Option<Vec<Marginal>> {
        let caution = Caution::new(&self.blend, 1.0, 0.0);
        let alone = |((mean, variance), point)| {
            let reading = self.roughness.at(point).map(|measured| measured.value);
            self.marginal(mean, caution, variance, reading)
        };
        let moments = forecast.without_priors(&self.blend)?;
        Some(moments.zip(points.iter()).map(alone).collect())
    }

    /// A cell that was measured is guessed by its own `reading`, which the smooth surface may belie.
    fn marginal(
        &self,
        mean: f64,
        caution: Caution,
        variance: f64,
        reading: Option<f64>,
    ) -> Marginal {
        let caution = caution.factor(variance);
        let variance = match reading {
            Some(value) => (caution * variance + (value - mean).powi(2)) / 2.0,
            None => caution * (variance + self.roughness.variance / 2.0),
        };
        Marginal {
            mean: reading.unwrap_or(mean),
            sd: variance.sqrt(),
        }
    }

    /// The chance of being in the target set.
    pub fn probability(&self, at: Marginal) -> f64 {
        let cdf = if self.is_cautious() {
            student::cdf
        } else {
            normal::cdf
        };
        self.target.probability_under(cdf, at.mean, at.sd)
    }

    /// How many standard deviations a value passes with the probability `tail`; any number, too early.
    pub fn sds_for(&self, tail: f64) -> f64 {
        match (self.deciding_sds.is_finite(), self.is_cautious()) {
            (false, _) => ANY_NUMBER,
            (true, true) => student::score_of(tail),
            (true, false) => -normal::score_of(tail),
        }
    }

    /// The side that is decided, if any.
    pub fn class(&self, at: Marginal) -> Class {
        self.target.classify(at.mean, self.deciding_sds * at.sd)
    }

    /// From 0 to 1: how far a series' history stands in for readings.
    pub fn trust(&self) -> f64 {
        self.likeness.map_or(0.0, |likeness| likeness.trust)
    }

    /// Whether it allows for uncertain hyperparameters.
    pub fn is_cautious(&self) -> bool {
        self.blend.setup().policy().is_cautious
    }
}
