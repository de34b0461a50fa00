//! Whether a sample is like those of its series.

use super::transfer::Seen;
use super::{Blend, Variation};
use crate::gp::{Conditioned, Covariance, Noise, Posterior};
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
        let (dataset, sites) = (self.dataset(), self.sites.for_prior(Some(prior)));
        let seen = Seen {
            values: &dataset.values[..count],
            sides: &dataset.sides,
            anchor: count,
            sites,
        };
        let design = role.design(&self.setup, seen);
        // At the history's own scale, and not at the one that these readings have since asked for.
        let logs = design.hyperpriors.medians();
        let evidence = dataset.evidence(
            design.units,
            Noise::Learned(design.noise).variance(&logs),
            sites,
        );
        let unseen = Posterior::prior(Covariance::new(design.kernel, &logs), sites.ncols());
        let is_unusual = count > 0
            && Conditioned::new(unseen)
                .filtered(&sites.rows(0, count).into(), &evidence[..count])
                .map_or(true, |process| {
                    let whitened = process
                        .posterior
                        .whitener()
                        .whiten(linalg::as_column(&process.values()));
                    Variation::is_unusual(whitened.norm_squared(), count as f64, variation.freedom)
                });
        Some(Likeness {
            is_unusual,
            trust: if is_unusual { 0.0 } else { variation.trust() },
        })
    }
}
