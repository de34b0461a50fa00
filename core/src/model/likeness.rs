//! Whether a sample is like those of its series.

use super::transfer::Seen;
use super::{Blend, Variation};
use crate::gp::{Covariance, Noise, Posterior};
use crate::numeric::linalg;

/// A sample is judged on this many of its first readings, by when no history is needed to map it.
const MOST_JUDGED: usize = 200;

/// How a sample stands with its series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeness {
    /// Whether its readings lie too far from what the history expects.
    pub is_unusual: bool,
    /// From 0 to 1: how far the history stands in for readings. An unusual sample has none of it.
    pub trust: f64,
}

impl Blend {
    /// The sample's likeness to its series, if it has one.
    pub fn likeness(&self) -> Option<Likeness> {
        let (role, prior, variation) = self.members.iter().find_map(|member| {
            let prior = member.role.prior()?;
            Some((
                member.role,
                prior,
                self.setup.priors[prior].data.variation.as_ref()?,
            ))
        })?;
        let count = self.dataset().values.len().min(MOST_JUDGED);
        let (values, sites) = (
            &self.dataset().values[..count],
            self.sites.for_prior(Some(prior)).rows(0, count).into(),
        );
        let design = role.design(
            &self.setup,
            Seen {
                values,
                anchor: count,
                sites: &sites,
            },
        );
        // At the history's own scale, and not at the one that these readings have since asked for.
        let logs = design.hyperpriors.medians();
        let noise = |stated: &Option<f64>| {
            stated.map_or(Noise::Learned(design.noise).variance(&logs), |variance| {
                design.units.noise(variance)
            })
        };
        let noise: Vec<f64> = self.dataset().variances[..count]
            .iter()
            .map(noise)
            .collect();
        let residuals = design.units.residuals(values, &sites);
        let is_unusual = count > 0
            && (Posterior::prior(Covariance::new(design.kernel, &logs), sites.ncols())
                .observe(&sites, &noise))
            .map_or(true, |posterior| {
                let squares = posterior
                    .whitener()
                    .whiten(linalg::as_column(&residuals))
                    .norm_squared();
                Variation::is_unusual(squares, count as f64, variation.freedom)
            });
        Some(Likeness {
            is_unusual,
            trust: if is_unusual { 0.0 } else { variation.trust() },
        })
    }
}
