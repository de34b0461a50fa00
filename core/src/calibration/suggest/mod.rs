//! Which parameters to run next.

mod foresight;
mod improve;
mod pool;

use rand::Rng;
use rand::seq::IteratorRandom;

use super::Fit;
use super::emulator::Emulator;
use super::estimate::Estimate;
use crate::domain::{Point, Points, Request};
use crate::numeric::Fingerprint;
use pool::Pool;

/// How many points spread over the domain, and how many around the best runs, are considered.
const SCATTERED: usize = 1000;
/// On a continuous axis, states closer than this are the same run.
const SAME: f64 = 1e-11;

/// What a pick is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    /// Fill the space before there is an emulator of every parameter.
    Design,
    /// Fill what runs that were told unasked have left empty.
    Cover,
    /// Better the least discrepancy.
    Improve,
    /// The same, close to the best run.
    Refine,
    /// Make the emulator surer over the posterior.
    Resolve,
    /// Settle whether a fit lies where none can yet be ruled out.
    Search,
    /// Look far from every run, for a fit that the emulator does not suspect.
    Explore,
}

impl Aim {
    /// This aim, and those to turn to when it has nothing worth a run.
    fn and_fallbacks(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |aim| match aim {
            Self::Cover | Self::Improve | Self::Refine | Self::Search => Some(Self::Resolve),
            Self::Design | Self::Resolve => Some(Self::Explore),
            Self::Explore => None,
        })
    }
}

impl Fit {
    /// Distinct points to run, or fewer when the domain is used up.
    pub fn suggest(&self, request: &Request) -> Vec<Point> {
        let parameters = &self.problem().parameters;
        let mut rng = Fingerprint::default()
            .with(self.problem().seed)
            .with(request.ordinal)
            .with(1)
            .rng();
        let mut open = parameters.states(request.open.iter().chain(request.unreachable));
        let (plans, mut picks) = (self.plans(), Vec::new());
        let mut pools: Vec<((usize, Aim), Pool)> = Vec::new();
        for turn in (request.ordinal..)
            .take(request.count)
            .take_while(|_| request.is_wanted())
        {
            let (index, aim) = plans[turn as usize % plans.len()];
            let pick = aim.and_fallbacks().find_map(|aim| {
                let known = pools.iter().position(|pool| pool.0 == (index, aim));
                let known = known.unwrap_or_else(|| {
                    let estimate = self.estimate(index);
                    let proposed = self.proposals(estimate, aim, request, &mut rng);
                    let pool = Pool::new(estimate, aim, &proposed, &open, request.repeats);
                    pools.push(((index, aim), pool));
                    pools.len() - 1
                });
                pools[known].1.take_best(&open)
            });
            let Some(pick) = pick else { break };
            open.push(&pick.state);
            picks.push(pick.point);
        }
        picks
    }

    /// The joint estimate, and after it each experiment's own.
    fn estimate(&self, index: usize) -> &Estimate {
        index
            .checked_sub(1)
            .map_or(&self.joint, |index| &self.alone[index])
    }

    /// The estimates and aims that take turns.
    fn plans(&self) -> Vec<(usize, Aim)> {
        let mut plans = match self.joint.emulator {
            _ if self.joint.span.is_some() => return vec![(0, Aim::Design)],
            Emulator::Untrained => return vec![(0, Aim::Design)],
            Emulator::Discrepancy(_) => vec![(0, Aim::Improve), (0, Aim::Refine)],
            Emulator::Outputs(_) => {
                let served = if self.summary.experiments_disagree {
                    self.alone.len()
                } else {
                    0
                };
                let unsure =
                    (0..=served).filter(|&index| self.estimate(index).is_emulator_limited());
                unsure.map(|index| (index, Aim::Resolve)).collect()
            }
        };
        plans.extend(self.joint.search.is_open().then_some((0, Aim::Search)));
        plans.extend((!self.gaps.is_empty()).then_some((0, Aim::Cover)));
        if plans.is_empty() {
            plans = vec![(0, Aim::Resolve), (0, Aim::Explore)];
        }
        plans
    }

    fn proposals(
        &self,
        estimate: &Estimate,
        aim: Aim,
        request: &Request,
        rng: &mut impl Rng,
    ) -> Points {
        let (problem, parameters) = (self.problem(), &self.problem().parameters);
        let wanted = SCATTERED + request.open.len() + self.runs.len();
        match aim {
            Aim::Design => Points::from_rows(parameters.count(), problem.design().take(wanted)),
            Aim::Cover => self.gaps.clone(),
            Aim::Explore => {
                let candidates = parameters.domain().candidates().iter();
                parameters.states(candidates.sample(rng, wanted + request.unreachable.len()))
            }
            Aim::Resolve => estimate.particles.clone(),
            Aim::Search => estimate.search.rivals.clone(),
            Aim::Improve | Aim::Refine => improve::promising(estimate, aim == Aim::Refine, rng),
        }
    }
}
