use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Criterion, Situation};

/// Every candidate is as likely as any other.
pub(super) struct Random;

impl Criterion for Random {
    fn scores(&self, situation: &Situation, rng: &mut ChaCha8Rng) -> Vec<f64> {
        situation.mean.iter().map(|_| rng.random()).collect()
    }
}

#[test]
fn obeys_the_acquisition_laws() {
    super::laws::check(&Random);
}
