use rand_chacha::ChaCha8Rng;

use super::{Criterion, Situation};

pub(super) const BETA: f64 = 1.96;
pub(super) const EPSILON: f64 = 1e-6;
pub(super) const LAMBDA: f64 = 1e-3;

/// The expected growth of the set of cells that lie `β` standard deviations inside the target set,
/// or `λ s` where that is more. Cells within `ε` of the set count as in it already.
///
/// Zanette, Zhang and Kochenderfer (2018), "Robust Super-Level Set Estimation using Gaussian
/// Processes".
pub(super) struct Rmile {
    pub beta: f64,
    pub epsilon: f64,
    pub lambda: f64,
}

impl Criterion for Rmile {
    fn scores(&self, situation: &Situation, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let target = situation.target;
        let mut scores = situation.pointwise(|_, sd| self.lambda * sd);
        let effects = (situation.effects)(rng);
        let growth = effects.totals(|cell, moved| {
            let sd_after = (cell.sd.powi(2) - moved.powi(2)).sqrt();
            let is_in_now = target
                .inset(self.beta * cell.sd - self.epsilon)
                .contains(cell.mean);
            target
                .inset(self.beta * sd_after)
                .probability(cell.mean, moved)
                - f64::from(is_in_now)
        });
        growth.for_each(|(candidate, gain)| scores[candidate] = scores[candidate].max(gain));
        scores
    }
}

#[test]
fn obeys_the_acquisition_laws() {
    let rule = Rmile {
        beta: BETA,
        epsilon: EPSILON,
        lambda: LAMBDA,
    };
    super::laws::check_informed(&rule);
    // By hand: the mean moves with sd 0.8 and leaves sd 0.6, so Φ((0.376 − 1.96 × 0.6) / 0.8) = Φ(−1).
    approx::assert_abs_diff_eq!(
        super::laws::score_of(&rule, 0.376, 1.0),
        0.158_655,
        epsilon = 1e-6
    );
}
