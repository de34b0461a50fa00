//! What a fit says at each of some points, in the user's units.

use super::belief::Marginal;
use super::{Class, Fit};
use crate::model::ValueScale;
use crate::numeric::{normal, student};

/// Columns of equal length, with an entry for each point.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The best estimate of the value: on a log scale, its median.
    pub mean: Vec<f64>,
    /// The standard deviation of the surface, without measurement noise.
    pub sd: Vec<f64>,
    /// The chance of being in the target set.
    pub probability: Vec<f64>,
    /// The side that is decided, if any.
    pub class: Vec<Class>,
    /// On a log scale, the lower and upper end of the band that decides the class.
    pub interval: Option<(Vec<f64>, Vec<f64>)>,
    /// Whether all points share one uncertain scale, which makes each follow Student's t.
    pub has_uncertain_scale: bool,
}

impl Map {
    pub(super) fn new(fit: &Fit, marginals: &[Marginal]) -> Self {
        let (scale, beta) = (fit.problem.model.value_scale, fit.problem.beta);
        let column = |of: &dyn Fn(Marginal) -> f64| marginals.iter().copied().map(of).collect();
        let end = |sds: f64| column(&|at| scale.to_user(at.mean + sds * at.sd));
        Self {
            mean: end(0.0),
            sd: column(&|at| at.sd * scale.stretch(scale.to_user(at.mean))),
            probability: column(&|at| fit.belief.probability(at)),
            class: marginals.iter().map(|&at| fit.belief.class(at)).collect(),
            interval: (scale == ValueScale::Log).then(|| (end(-beta), end(beta))),
            has_uncertain_scale: fit.belief.is_cautious(),
        }
    }

    /// A set of points that lies wholly inside the target set with probability `confidence`.
    ///
    /// Points join by falling probability while their chances of being outside add up to at most
    /// `1 − confidence`, a bound that holds however they are correlated. It is taken at each scale
    /// that the errors may have, since a large one can break the set only once. A map that decides
    /// nothing yet is certain of nothing.
    pub fn certain(&self, confidence: f64) -> Vec<bool> {
        let mut certain = vec![false; self.probability.len()];
        if self.class.iter().all(|&class| class == Class::Undecided) {
            return certain;
        }
        let mut order: Vec<usize> = (0..certain.len()).collect();
        order.sort_by(|&a, &b| self.probability[b].total_cmp(&self.probability[a]));
        let (mut total, mut by_scale) = (
            0.0,
            Vec::from_iter(student::scales().map(|(scale, chance)| (scale, chance, 0.0))),
        );
        for index in order {
            let tail = 1.0 - self.probability[index];
            total += tail;
            let risk = if self.has_uncertain_scale && tail < 0.5 {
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
