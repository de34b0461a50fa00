//! How the samples of a series vary around their mean.

use serde::{Deserialize, Serialize};

use crate::numeric::{Fingerprint, student};

const MOST_DIRECTIONS: usize = 64;
/// A sample is unusual when ordinary ones lie as far from the mean once in a hundred times.
const UNUSUAL_SCORE: f64 = 2.33;
/// A history of this many samples is trusted by half.
const HALF_TRUSTED: f64 = 3.0;

/// A sample is the prior's values, plus some of each direction, plus a field with the prior's
/// standard deviations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variation {
    /// Ways in which the points vary together, in units of each point's standard deviation.
    pub directions: Vec<Vec<f32>>,
    /// How unsure the value at each point is itself, in the same units.
    pub unsure: Vec<f32>,
    /// The length scale of the field, as a share of each axis.
    pub length: f64,
    /// The share of its variance that is roughness.
    pub nugget: f64,
    /// The degrees of freedom of a sample's overall scale.
    pub freedom: f64,
    /// How many samples it rests on, where one with few readings counts as part of one.
    pub samples: f64,
}

impl Variation {
    /// The length scale of the values' own errors, which lie between the sites that were measured.
    pub const UNSURE_LENGTH: f64 = 0.12;

    /// Whether it describes this many `points`, with numbers that a model can use.
    pub fn is_sound(&self, points: usize) -> bool {
        let is_whole = |direction: &Vec<f32>| {
            direction.len() == points && direction.iter().all(|entry| entry.is_finite())
        };
        self.directions.len() <= MOST_DIRECTIONS
            && self.directions.iter().chain([&self.unsure]).all(is_whole)
            && (1e-3..=1e3).contains(&self.length)
            && 0.0 < self.nugget
            && self.nugget < 1.0
            && (1.0..=1e3).contains(&self.freedom)
            && (0.0..=1e9).contains(&self.samples)
    }

    /// The same for some of the points.
    #[must_use]
    pub fn select(&self, points: &[usize]) -> Self {
        let select = |direction: &Vec<f32>| points.iter().map(|&point| direction[point]).collect();
        Self {
            directions: self.directions.iter().map(select).collect(),
            unsure: select(&self.unsure),
            ..*self
        }
    }

    /// `seed`, followed by all of it.
    pub(super) fn fingerprint(&self, seed: Fingerprint) -> Fingerprint {
        let entries = self
            .directions
            .iter()
            .flatten()
            .chain(&self.unsure)
            .map(|entry| entry.to_bits().into());
        entries.fold(seed, Fingerprint::with).with_numbers(&[
            self.length,
            self.nugget,
            self.samples,
        ])
    }

    /// From 0 to 1: how far it stands in for what a campaign would otherwise have to find out.
    pub fn trust(&self) -> f64 {
        self.samples / (self.samples + HALF_TRUSTED)
    }

    /// Whether it is trusted by more than half.
    pub fn is_trusted(&self) -> bool {
        self.samples > HALF_TRUSTED
    }

    /// Whether `count` readings are too far from the mean, given their whitened sum of `squares`.
    pub fn is_unusual(squares: f64, count: f64, freedom: f64) -> bool {
        student::ratio_score(squares / count, count, freedom) > UNUSUAL_SCORE
    }
}
