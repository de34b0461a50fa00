use rand_chacha::ChaCha8Rng;

use super::{Criterion, Situation};

/// The drop in variance `d(z)² / s(z)²`, summed over cells by their chance of being misclassified.
pub(super) struct Lookahead;

impl Criterion for Lookahead {
    fn scores(&self, situation: &Situation, rng: &mut ChaCha8Rng) -> Vec<f64> {
        // Candidates outside the sample rank below it, by their uncertainty.
        let mut scores = situation.pointwise(|_, sd| -1.0 / (1.0 + sd));
        let mut effects = (situation.effects)(rng);
        for cell in &mut effects.cells {
            cell.weight *= situation.target.doubt(cell.mean, cell.sd);
        }
        let drops = effects.totals(|cell, moved| (moved / cell.sd.max(f64::MIN_POSITIVE)).powi(2));
        drops.for_each(|(candidate, drop)| scores[candidate] = drop);
        scores
    }
}

#[test]
fn obeys_the_acquisition_laws() {
    super::laws::check_informed(&Lookahead);
    // By hand: on the threshold the doubt is ½, and the variance drops by 0.8².
    approx::assert_abs_diff_eq!(
        super::laws::score_of(&Lookahead, 0.0, 1.0),
        0.32,
        epsilon = 1e-12
    );
}
