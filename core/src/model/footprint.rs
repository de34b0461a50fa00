//! The memory that a fit will need, known before anything large is made.

use std::iter::Sum;
use std::sync::Arc;

use super::encoding::Encoding;
use super::prior::MOST_EXACT_POINTS;
use super::slopes::Slopes;
use super::transfer::Role;
use super::{Layout, PriorData, Settings};
use crate::domain::Domain;

/// The most that a fit may need, apart from what only makes it fast.
const MOST_BYTES: usize = 900 << 20;
/// The most that it keeps in order to make the next reading cheap.
const MOST_SPARE_BYTES: usize = 512 << 20;
/// The most that both may take together.
const TOTAL_BYTES: usize = 1000 << 20;

/// What a fit holds, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// The features of every point of the map and of the priors, which no reading changes.
    features: usize,
    /// Each member's factor of the readings' covariance.
    factors: usize,
    /// Each member's projection of the map, were all of it kept.
    projections: usize,
}

/// A fit that would need more memory than one campaign may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the model would need {} MiB, and may take {}: remove priors, choose one model.transfer, or use fewer {}",
    (.0.features + .0.factors) >> 20,
    MOST_BYTES >> 20,
    if .0.features > .0.factors { "cells or categories" } else { "readings" },
)]
pub struct TooLarge(Footprint);

impl Footprint {
    /// Of a fit of this many `readings`.
    pub fn of(
        domain: &Arc<Domain>,
        settings: &Settings,
        priors: &[Arc<PriorData>],
        readings: usize,
    ) -> Self {
        let priors = settings.used(priors);
        let members = Role::all(settings, priors.iter()).len();
        let readings = readings + Slopes::count(domain);
        let width = Encoding::new(Arc::clone(domain)).width();
        let candidates = if domain.candidates_are_cells() {
            0
        } else {
            domain.candidates().len()
        };
        let points = domain.cells().points().len() + candidates;
        let of_prior = |prior: &Arc<PriorData>| {
            let directions = prior.variation.as_ref().map_or(0, |it| it.directions.len());
            let fitted = if matches!(prior.layout, Layout::Grid | Layout::Series) {
                0
            } else {
                prior.values.len()
            };
            // A prior adds four features to a point's own, and a slope for each axis.
            points * (width + 4 + domain.axes().len() + directions)
                + prior.values.len() * directions
                + fitted * width
                + fitted.min(MOST_EXACT_POINTS).pow(2)
        };
        let features = points * (width + 3 * members) + priors.iter().map(of_prior).sum::<usize>();
        Self {
            features: size_of::<f64>() * features,
            factors: size_of::<f64>() * members * readings.pow(2),
            projections: size_of::<f64>() * members * readings * points,
        }
    }

    /// What the fit may keep in order to make the next reading cheap, unless it is too large.
    pub fn spare(self) -> Result<usize, TooLarge> {
        let needed = self.features + self.factors;
        if needed > MOST_BYTES {
            return Err(TooLarge(self));
        }
        Ok(MOST_SPARE_BYTES.min(TOTAL_BYTES - needed))
    }

    /// All that the fit will hold; nothing if it is too large to be made.
    pub fn bytes(self) -> usize {
        self.spare().map_or(0, |spare| {
            self.features + self.factors + self.projections.min(spare)
        })
    }
}

impl Sum for Footprint {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            features: total.features + part.features,
            factors: total.factors + part.factors,
            projections: total.projections + part.projections,
        })
    }
}
