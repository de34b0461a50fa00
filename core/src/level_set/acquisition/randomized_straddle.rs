use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::straddle::Straddle;
use super::{Criterion, Situation};

/// Straddle with the band width `√(−2 ln U)`, where `U` is uniform and drawn once a pick.
///
/// Inatsu et al. (2024), "Active Learning for Level Set Estimation Using Randomized Straddle
/// Algorithms".
pub(super) struct RandomizedStraddle;

impl Criterion for RandomizedStraddle {
    fn scores(&self, situation: &Situation, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let uniform = 1.0 - rng.random::<f64>();
        Straddle {
            beta: (-2.0 * uniform.ln()).sqrt(),
        }
        .scores(situation, rng)
    }
}

#[test]
fn obeys_the_acquisition_laws() {
    super::laws::check_informed(&RandomizedStraddle);
}
