use rand_chacha::ChaCha8Rng;

use super::{Criterion, Situation};

pub(super) const BETA: f64 = 1.96;

/// `β s − |μ − h|`, with `μ` and `s` the mean and standard deviation and `h` the nearer edge.
///
/// Bryan et al. (2005), "Active Learning for Identifying Function Threshold Boundaries".
pub(super) struct Straddle {
    pub beta: f64,
}

impl Criterion for Straddle {
    fn scores(&self, situation: &Situation, _: &mut ChaCha8Rng) -> Vec<f64> {
        situation.pointwise(|distance, sd| self.beta * sd - distance)
    }
}

#[test]
fn obeys_the_acquisition_laws() {
    let straddle = Straddle { beta: 2.0 };
    super::laws::check_informed(&straddle);
    // By hand: 2 × 0.5 − 0.25.
    assert_eq!(super::laws::score_of(&straddle, 0.25, 0.5), 0.75);
}
