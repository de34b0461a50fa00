//! What a fit says at each of some points, in the user's units.

use super::belief::Marginal;
use super::surface::Surface;
use super::{Class, Fit};
use crate::domain::Points;
use crate::model::{Layout, PriorData, ValueScale};
use crate::numeric::{normal, student};

/// Columns of equal length, with an entry for each point.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The best estimate of the value: on a log scale its median, and for trials the chance of a pass.
    pub mean: Vec<f64>,
    /// The standard deviation of the surface, without measurement noise.
    pub sd: Vec<f64>,
    /// The chance of being in the target set.
    pub probability: Vec<f64>,
    /// The side that is decided, if any.
    pub class: Vec<Class>,
    /// On a log scale and for trials, the lower and upper end of the band that decides the class.
    pub interval: Option<(Vec<f64>, Vec<f64>)>,
    /// Whether all points share one uncertain scale, which makes each follow Student's t.
    pub has_uncertain_scale: bool,
}

/// Where several outcomes all hold.
#[derive(Clone, Debug, PartialEq)]
pub struct JointMap {
    /// The chance of being in the target set. The best guess is inside above a half.
    pub probability: Vec<f64>,
    /// `Inside`, `Outside` or `Undecided`. An only outcome keeps its own classes.
    pub class: Vec<Class>,
    /// The place of the outcome that is likeliest to fail.
    pub limiting: Vec<usize>,
    /// Each outcome's own map.
    pub outcomes: Vec<Map>,
}

impl Fit {
    /// The first outcome's map at the domain's cells.
    pub fn map(&self) -> Map {
        Map::new(&self.surfaces[0], &self.surfaces[0].marginals)
    }

    /// The first outcome's map at any points.
    pub fn predict(&self, points: &Points) -> Map {
        Map::new(&self.surfaces[0], &self.surfaces[0].marginals_at(points))
    }

    /// The map of all outcomes at any points.
    pub fn predict_jointly(&self, points: &Points) -> JointMap {
        let marginals = Vec::from_iter(
            self.surfaces
                .iter()
                .map(|surface| surface.marginals_at(points)),
        );
        let guesses = self.joint.guesses(&self.surfaces, &marginals);
        let own = self.surfaces.iter().zip(&marginals);
        let outcomes = Vec::from_iter(own.map(|(surface, marginals)| Map::new(surface, marginals)));
        JointMap {
            probability: guesses.iter().map(|guess| guess.probability).collect(),
            class: guesses.iter().map(|guess| guess.class).collect(),
            limiting: (0..points.len())
                .map(|point| least_likely(outcomes.iter().map(|map| map.probability[point])))
                .collect(),
            outcomes,
        }
    }

    /// What the first prior of an `outcome` says at `points`, unless its model uses none.
    pub fn prior_values(&self, outcome: usize, points: &Points) -> Option<Vec<f64>> {
        self.surfaces[outcome].blend().setup().prior_values(points)
    }

    /// The map of an `outcome`, as a prior for another campaign.
    pub fn surface(&self, outcome: usize) -> PriorData {
        let surface = &self.surfaces[outcome];
        let Map { mean, sd, .. } = Map::new(surface, &surface.marginals);
        let points = self.problem().domain.cells().points().clone();
        PriorData {
            sds: sd.into_iter().map(Some).collect(),
            ..PriorData::new(Layout::Surface, points, mean)
        }
    }
}

/// The place of the least of some `probabilities`.
pub(super) fn least_likely(probabilities: impl Iterator<Item = f64>) -> usize {
    let least = probabilities.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    least.map_or(0, |(place, _)| place)
}

impl JointMap {
    /// As [`Map::certain`].
    pub fn certain(&self, confidence: f64) -> Vec<bool> {
        certain(
            &self.probability,
            &self.class,
            self.outcomes[0].has_uncertain_scale,
            confidence,
        )
    }
}

impl Map {
    fn new(
        Surface {
            problem, belief, ..
        }: &Surface,
        marginals: &[Marginal],
    ) -> Self {
        let (scale, trials) = (problem.model.value_scale, problem.model.trials);
        let column = |of: &dyn Fn(Marginal) -> f64| marginals.iter().copied().map(of).collect();
        let beyond = |at: Marginal, sds: f64| match trials {
            Some(trials) => trials.chance(at.mean + sds * at.sd, 0.0),
            None => scale.to_user(at.mean + sds * at.sd),
        };
        let end = |sds: f64| column(&|at| beyond(at, sds));
        let (mean, sd) = match trials {
            Some(trials) => (
                column(&|at| trials.chance(at.mean, at.sd.powi(2))),
                column(&|at| (beyond(at, 1.0) - beyond(at, -1.0)) / 2.0),
            ),
            None => (
                end(0.0),
                column(&|at| at.sd * scale.stretch(scale.to_user(at.mean))),
            ),
        };
        let is_skewed = trials.is_some() || scale == ValueScale::Log;
        Self {
            mean,
            sd,
            probability: column(&|at| belief.probability(at)),
            class: marginals.iter().map(|&at| belief.class(at)).collect(),
            interval: is_skewed.then(|| (end(-problem.beta), end(problem.beta))),
            has_uncertain_scale: belief.is_cautious(),
        }
    }

    /// A set of points that lies wholly inside the target set with probability `confidence`.
    ///
    /// Points join by falling probability while their chances of being outside add up to at most
    /// `1 − confidence`, a bound that holds however they are correlated. It is taken at each scale
    /// that the errors may have, since a large one can break the set only once. A map that decides
    /// nothing yet is certain of nothing.
    pub fn certain(&self, confidence: f64) -> Vec<bool> {
        certain(
            &self.probability,
            &self.class,
            self.has_uncertain_scale,
            confidence,
        )
    }
}

fn certain(
    probability: &[f64],
    class: &[Class],
    has_uncertain_scale: bool,
    confidence: f64,
) -> Vec<bool> {
    let mut certain = vec![false; probability.len()];
    if class.iter().all(|&class| class == Class::Undecided) {
        return certain;
    }
    let mut order: Vec<usize> = (0..certain.len()).collect();
    order.sort_by(|&a, &b| probability[b].total_cmp(&probability[a]));
    let (mut total, mut by_scale) = (
        0.0,
        Vec::from_iter(student::scales().map(|(scale, chance)| (scale, chance, 0.0))),
    );
    for index in order {
        let tail = 1.0 - probability[index];
        total += tail;
        let risk = if has_uncertain_scale && tail < 0.5 {
            let score = student::score_of(tail);
            let at_scale = |(scale, chance, sum): &mut (f64, f64, f64)| {
                *sum += normal::cdf(-score / *scale);
                *chance * sum.min(1.0)
            };
            by_scale.iter_mut().map(at_scale).sum()
        } else {
            total
        };
        if risk > 1.0 - confidence {
            break;
        }
        certain[index] = true;
    }
    certain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(probability: Vec<f64>, has_uncertain_scale: bool) -> Map {
        Map {
            mean: Vec::new(),
            sd: Vec::new(),
            class: vec![Class::Above; probability.len()],
            probability,
            interval: None,
            has_uncertain_scale,
        }
    }

    #[test]
    fn the_certain_set_spends_its_risk_on_the_likeliest_points() {
        let map = map(vec![0.97, 0.5, 0.99, 0.98, 1.0], false);
        // By hand: 0 + 0.01 + 0.02 is within 0.05, and another 0.03 is not.
        assert_eq!(map.certain(0.95), [false, false, true, true, true]);
    }

    #[test]
    fn a_scale_that_all_points_share_is_counted_once() {
        let count = |tail: f64, is_shared: bool| {
            let certain = map(vec![1.0 - tail; 1000], is_shared).certain(0.9502);
            certain.into_iter().filter(|&is_certain| is_certain).count()
        };
        // From tables: the tail 0.0005 lies at t = 8.61. All 1,000 stay inside unless the scale is near
        // 8.61 / 3.09 or more, which χ² puts at 3%. At t = 3.75, the tail 0.01, it is 39%.
        assert_eq!([count(0.0005, false), count(0.0005, true)], [99, 1000]);
        assert!((4..20).contains(&count(0.01, true)));
    }
}
