//! What a fit says at each of some points, in the user's units.

use super::belief::Marginal;
use super::{Class, Fit};
use crate::model::ValueScale;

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
        }
    }

    /// A set of points that lies wholly inside the target set with probability `confidence`.
    ///
    /// Points join by falling probability while their chances of being outside add up to at most
    /// `1 − confidence`, a bound that holds however they are correlated. A map that decides
    /// nothing yet is certain of nothing.
    pub fn certain(&self, confidence: f64) -> Vec<bool> {
        let mut certain = vec![false; self.probability.len()];
        if self.class.iter().all(|&class| class == Class::Undecided) {
            return certain;
        }
        let mut order: Vec<usize> = (0..certain.len()).collect();
        order.sort_by(|&a, &b| self.probability[b].total_cmp(&self.probability[a]));
        let mut risk = 0.0;
        for index in order {
            risk += 1.0 - self.probability[index];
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

    #[test]
    fn the_certain_set_spends_its_risk_on_the_likeliest_points() {
        let probability = vec![0.97, 0.5, 0.99, 0.98, 1.0];
        let map = Map {
            mean: Vec::new(),
            sd: Vec::new(),
            probability,
            class: vec![Class::Above; 5],
            interval: None,
        };
        // By hand: 0 + 0.01 + 0.02 is within 0.05, and another 0.03 is not.
        assert_eq!(map.certain(0.95), [false, false, true, true, true]);
    }
}
