use rand_chacha::ChaCha8Rng;

use super::{Criterion, Situation};

pub(super) const EPSILON: f64 = 0.05;

/// `s / max(ε, |μ − h|)`: the inverse of the confidence in a point's class.
///
/// Ngo et al. (2023), "Active Level Set Estimation for Continuous Search Space with Theoretical
/// Guarantee".
pub(super) struct C2lse {
    pub epsilon: f64,
}

impl Criterion for C2lse {
    fn scores(&self, situation: &Situation, _: &mut ChaCha8Rng) -> Vec<f64> {
        situation.pointwise(|distance, sd| sd / distance.max(self.epsilon))
    }
}

#[test]
fn obeys_the_acquisition_laws() {
    let rule = C2lse { epsilon: 0.125 };
    super::laws::check_informed(&rule);
    // By hand: 0.5 / 0.25, and 0.5 / ε on the threshold itself.
    assert_eq!(
        [0.25, 0.0].map(|mean| super::laws::score_of(&rule, mean, 0.5)),
        [2.0, 4.0]
    );
}
