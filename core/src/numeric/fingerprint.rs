//! A hash that is the same on every machine and in every release.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A running 64-bit digest of numbers. It names inputs and derives seeds; it guards no secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Folds in one word, with the SplitMix64 finaliser.
    #[must_use]
    pub fn with(self, word: u64) -> Self {
        let mut state = (self.0.rotate_left(23) ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(state ^ (state >> 31))
    }

    /// Folds in numbers, counting both zeros as one.
    #[must_use]
    pub fn with_numbers(self, numbers: &[f64]) -> Self {
        let fold = |digest: Self, number: &f64| digest.with((number + 0.0).to_bits());
        numbers.iter().fold(self, fold)
    }

    /// The digest so far.
    pub fn value(self) -> u64 {
        self.0
    }

    /// A generator seeded by the digest.
    pub fn rng(self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_word_is_splitmix64s_published_output_for_seed_zero() {
        assert_eq!(
            Fingerprint::default().with(0).value(),
            0xe220_a839_7b1d_cdaf
        );
    }

    #[test]
    fn order_matters_and_the_sign_of_zero_does_not() {
        let of = |numbers: &[f64]| Fingerprint::default().with_numbers(numbers);
        assert_ne!(of(&[1.0, 2.0]), of(&[2.0, 1.0]));
        assert_eq!(of(&[0.0]), of(&[-0.0]));
    }
}
