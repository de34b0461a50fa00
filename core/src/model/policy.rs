//! All that Strandline adds to the published equations, in one value that is chosen once.

use std::sync::Arc;

use super::{Estimation, PriorData, Settings, Transfer};

/// How far a campaign departs from the published equations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Policy {
    /// Whether hyperparameters follow the readings.
    pub refits: bool,
    /// Widens the beliefs about hyperparameters until only the readings count.
    pub looseness: Option<f64>,
    /// Whether repeats that scatter far beyond their stated noise are believed over it.
    pub reconciles_repeats: bool,
    /// Whether what is reported allows for uncertain hyperparameters and a rough surface.
    pub is_cautious: bool,
    /// The share of the best scores that tie for the first pick. The very best belongs to the
    /// prior's oddest point, which is the worst place to test it.
    pub first_pick_share: f64,
    /// When picks look for islands, unless the acquisition says never.
    pub exploring: Option<Exploring>,
    /// Whether picks go to the gaps that alone keep a stop from being advised.
    pub searches: bool,
    /// Whether picks keep away from points that failed, as if those had been measured. Under a series
    /// one site speaks for distant ones, and those would be taken for known as well.
    pub shuns_failures: bool,
    /// No cell is decided on fewer readings: an untested prior proves nothing, nor do a few readings.
    pub least_to_decide: usize,
}

/// When a pick goes to the widest gap, since rules trace only the boundaries that they know of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exploring {
    /// One pick in this many explores, while exploring is called for.
    pub period: usize,
    /// A prior with this much benefit is trusted to show where the islands are.
    pub helpful: f64,
    /// Until more readings than this can judge a prior, it is assumed to help.
    pub least_to_judge: usize,
    /// With less of the map undecided, a measurement is better spent on what the prior may lack.
    pub nearly_decided: f64,
}

impl Policy {
    const TUNED: Self = Self {
        refits: true,
        looseness: None,
        reconciles_repeats: true,
        is_cautious: true,
        first_pick_share: 0.05,
        exploring: Some(Exploring {
            period: 3,
            helpful: 0.3,
            least_to_judge: 5,
            nearly_decided: 0.1,
        }),
        searches: true,
        shuns_failures: true,
        least_to_decide: 5,
    };

    /// Maximum likelihood, as in published benchmarks.
    const PUBLISHED: Self = Self {
        looseness: Some(1e3),
        is_cautious: false,
        exploring: None,
        searches: false,
        ..Self::TUNED
    };

    /// The user's hyperparameters, with nothing fitted or added.
    const FIXED: Self = Self {
        refits: false,
        looseness: None,
        reconciles_repeats: false,
        is_cautious: false,
        first_pick_share: 0.0,
        exploring: None,
        searches: true,
        shuns_failures: true,
        least_to_decide: 1,
    };

    pub(super) fn of(settings: &Settings, priors: &[Arc<PriorData>]) -> Self {
        let policy = match (&settings.fixed, settings.estimation) {
            (Some(_), _) => Self::FIXED,
            (None, Estimation::Likelihood) => Self::PUBLISHED,
            (None, Estimation::Posterior) => Self::TUNED,
        };
        let policy = match priors.iter().any(|prior| prior.variation.is_some()) {
            true => Self {
                first_pick_share: 0.0,
                shuns_failures: false,
                ..policy
            },
            false => policy,
        };
        // A trial needs its neighbours to tell anything, so fewer can be spared.
        let period = |usual: Exploring| {
            if settings.trials.is_some() {
                5
            } else {
                usual.period
            }
        };
        let exploring = (policy.exploring).map(|usual| Exploring {
            period: period(usual),
            ..usual
        });
        // Whoever names a method vouches for the prior.
        let is_vouched_for = !priors.is_empty() && settings.transfer != Transfer::Auto;
        Self {
            exploring,
            least_to_decide: if is_vouched_for {
                0
            } else {
                policy.least_to_decide
            },
            ..policy
        }
    }
}
