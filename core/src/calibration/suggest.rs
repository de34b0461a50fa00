//! Which parameters to run next.

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::Fit;
use super::emulator::Emulator;
use super::estimate::Estimate;
use super::sampling::climb::climb;
use crate::domain::{Point, Points, Request, squared_distance};
use crate::numeric::Fingerprint;

/// A point less likely than this to work is tried only when nothing else is left.
const LEAST_CHANCE: f64 = 0.3;
/// How many points spread over the domain, and how many around the best runs, are considered.
const SCATTERED: usize = 1000;
/// On a continuous axis, states closer than this are the same run.
const SAME: f64 = 1e-11;

/// While the emulator's doubt is above this, every second run goes straight for a better fit.
const LOST: f64 = 10.0;
/// The least fall in χ² that is worth a run when outputs are told, and when they are not.
const LEAST_GAIN: f64 = 2.0;
const LEAST_IMPROVEMENT: f64 = 0.003;

/// What a pick is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    /// Fill the space before there is an emulator.
    Design,
    /// Better the best run.
    Improve,
    /// Better the best run, close to it.
    Refine,
    /// Run the posterior draw at which the emulator is least sure.
    Resolve,
    /// Look far from every run, for a fit that the emulator does not suspect.
    Explore,
}

impl Aim {
    /// This aim, and those to turn to when it has nothing worth a run.
    fn and_fallbacks(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |aim| match aim {
            Self::Improve | Self::Refine => Some(Self::Resolve),
            Self::Design | Self::Resolve => Some(Self::Explore),
            Self::Explore => None,
        })
    }
}

/// A point that may be suggested.
struct Choice {
    point: Point,
    state: Vec<f64>,
    worth: f64,
    /// Squared distances to the closest run, and to the closest of the first `open_seen` open points.
    to_run: f64,
    to_open: f64,
    open_seen: usize,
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
        let mut pools: Vec<((usize, Aim), Vec<Choice>)> = Vec::new();
        let mut picks = Vec::new();
        for turn in (request.ordinal..)
            .take(request.count)
            .take_while(|_| request.is_wanted())
        {
            let (index, aim) = self.plan(turn);
            let pick = aim
                .and_fallbacks()
                .map(|aim| (index, aim))
                .find_map(|plan| {
                    let known = pools
                        .iter()
                        .position(|pool| pool.0 == plan)
                        .unwrap_or_else(|| {
                            pools.push((
                                plan,
                                self.choices(self.estimate(plan.0), plan.1, request, &mut rng),
                            ));
                            pools.len() - 1
                        });
                    take_best(&mut pools[known].1, &open, plan.1)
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

    /// Whose turn it is, and what for.
    fn plan(&self, turn: u64) -> (usize, Aim) {
        let turn = turn as usize;
        match self.joint.emulator {
            Emulator::Untrained => (0, Aim::Design),
            Emulator::Discrepancy(_) => (0, [Aim::Improve, Aim::Refine][turn % 2]),
            Emulator::Outputs(_) => {
                let served = if self.summary.experiments_disagree {
                    self.alone.len()
                } else {
                    0
                };
                let unsure: Vec<_> = (0..=served)
                    .filter(|&index| self.estimate(index).is_emulator_limited())
                    .collect();
                if unsure.is_empty() {
                    return (0, [Aim::Resolve, Aim::Explore][turn % 2]);
                }
                let index = unsure[turn % unsure.len()];
                let is_lost = self.estimate(index).doubt > LOST;
                let is_improving = is_lost && (turn / unsure.len()).is_multiple_of(2);
                (
                    index,
                    if is_improving {
                        Aim::Improve
                    } else {
                        Aim::Resolve
                    },
                )
            }
        }
    }

    fn choices(
        &self,
        estimate: &Estimate,
        aim: Aim,
        request: &Request,
        rng: &mut impl Rng,
    ) -> Vec<Choice> {
        let (parameters, crashes) = (&self.problem().parameters, &estimate.crashes);
        let domain = parameters.domain();
        let wanted = SCATTERED + request.open.len() + self.runs.len();
        let proposed = match aim {
            Aim::Design => Points::from_rows(
                parameters.count(),
                parameters.design(self.design_seed()).take(wanted),
            ),
            Aim::Explore => parameters.states(
                domain
                    .candidates()
                    .iter()
                    .sample(rng, wanted + request.unreachable.len()),
            ),
            Aim::Resolve => estimate.particles.clone(),
            Aim::Improve | Aim::Refine => promising(estimate, aim, rng),
        };
        let points: Vec<_> = proposed
            .iter()
            .filter_map(|state| domain.closest(&parameters.point(state)))
            .collect();
        let states = parameters.states(&points);
        let worths = worths(estimate, aim, &states);
        let choices = points
            .into_iter()
            .zip(states.iter())
            .zip(worths)
            .filter_map(|((point, state), worth)| {
                let nearest = |runs: &Points| {
                    runs.iter()
                        .map(|run| squared_distance(run, state))
                        .fold(f64::MAX, f64::min)
                };
                let (to_run, chance) = (nearest(&crashes.worked), crashes.chance_of_working(state));
                let is_new = to_run > SAME * SAME || request.repeats;
                let is_safe = chance >= LEAST_CHANCE && nearest(&crashes.failed) > SAME * SAME;
                let worth = worth * chance.max(1e-9);
                let choice = Choice {
                    point,
                    state: state.to_vec(),
                    worth,
                    to_run,
                    to_open: f64::MAX,
                    open_seen: 0,
                };
                (is_new && (aim == Aim::Explore || is_safe && worth > 0.0)).then_some(choice)
            });
        choices.collect()
    }

    fn design_seed(&self) -> u32 {
        Fingerprint::default().with(self.problem().seed).value() as u32
    }
}

/// States with a high promise: the peak that a climb finds, and the starts that it had.
fn promising(estimate: &Estimate, aim: Aim, rng: &mut impl Rng) -> Points {
    let parameters = &estimate.problem.parameters;
    let (count, leaders) = (parameters.count(), &estimate.leaders);
    let best = leaders.get(0);
    let reach = leaders
        .iter()
        .map(|run| squared_distance(run, best))
        .fold(SAME, f64::max)
        .sqrt();
    let reach = if aim == Aim::Refine {
        (2.0 * reach).min(0.25)
    } else {
        1.0
    };
    let mut starts = Points::from_rows(
        count,
        estimate.particles.iter().map(|state| &state[..count]),
    );
    for _ in 0..SCATTERED {
        let radius = reach * 1e-3_f64.powf(rng.random::<f64>().powi(2));
        let near = best
            .iter()
            .map(|unit| (unit + radius * rng.random_range(-1.0..1.0)).clamp(0.0, 1.0));
        starts.push(&near.collect::<Vec<_>>());
    }
    let is_allowed = |state: &[f64]| {
        let is_near = state
            .iter()
            .zip(best)
            .all(|(unit, best)| (unit - best).abs() <= reach);
        is_near
            && parameters.log_prior(state).is_finite()
            && estimate.crashes.chance_of_working(state) >= LEAST_CHANCE
    };
    let score = |states: &Points| -> Vec<f64> {
        let scored = states.iter().zip(promises(estimate, states));
        scored
            .map(|(state, promise)| {
                if is_allowed(state) {
                    promise
                } else {
                    f64::NEG_INFINITY
                }
            })
            .collect()
    };
    let peaks = climb(&score, &starts, rng);
    Points::from_rows(
        count,
        peaks
            .iter()
            .chain(starts.iter())
            .filter(|state| is_allowed(state)),
    )
}

/// The gain to expect from each state, which is above zero where there is any.
fn promises(estimate: &Estimate, states: &Points) -> Vec<f64> {
    let log_prior = |state: &[f64]| estimate.problem.parameters.log_prior(state);
    let assessed = estimate.assess(states).into_iter().zip(states.iter());
    if estimate.emulator.of_outputs().is_none() {
        return assessed.map(|(assessed, _)| assessed.promise).collect();
    }
    let best = estimate.leaders.select(&[0]);
    let to_beat = estimate.assess(&best)[0].promise + 2.0 * log_prior(best.get(0)).max(-1e6);
    assessed
        .map(|(assessed, state)| assessed.promise + 2.0 * log_prior(state) - to_beat)
        .collect()
}

fn worths(estimate: &Estimate, aim: Aim, states: &Points) -> Vec<f64> {
    match aim {
        Aim::Design | Aim::Explore => vec![1.0; states.len()],
        Aim::Improve | Aim::Refine => {
            // With outputs the posterior is the answer. Without them, so is the best run.
            let least = if estimate.emulator.of_outputs().is_some() {
                LEAST_GAIN
            } else {
                LEAST_IMPROVEMENT
            };
            promises(estimate, states)
                .into_iter()
                .map(|gain| gain - least)
                .collect()
        }
        Aim::Resolve => estimate
            .assess(states)
            .iter()
            .map(|state| state.doubt + f64::MIN_POSITIVE)
            .collect(),
    }
}

/// Removes the best choice, as though the open points had been run.
///
/// An emulator's variance grows with the distance from the closest run, so a choice is discounted
/// by how much closer an open point is (González et al., 2016, "Batch Bayesian Optimization via
/// Local Penalization").
fn take_best(choices: &mut Vec<Choice>, open: &Points, aim: Aim) -> Option<Choice> {
    choices.retain_mut(|choice| {
        let distances = open
            .iter()
            .skip(choice.open_seen)
            .map(|open| squared_distance(open, &choice.state));
        (choice.to_open, choice.open_seen) = (distances.fold(choice.to_open, f64::min), open.len());
        choice.to_open > SAME * SAME
    });
    let score = |choice: &Choice| match aim {
        Aim::Design => 0.0,
        Aim::Explore => choice.worth * choice.to_open.min(choice.to_run.max(SAME)),
        Aim::Improve | Aim::Refine | Aim::Resolve => {
            choice.worth * (choice.to_open / choice.to_run).min(1.0).powi(2)
        }
    };
    // Among equals the first wins, which keeps a design in its order.
    let best =
        (0..choices.len()).min_by(|&a, &b| score(&choices[b]).total_cmp(&score(&choices[a])))?;
    Some(choices.remove(best))
}
