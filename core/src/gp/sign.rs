//! An observation that tells only on which side of an edge a process lies.

use crate::numeric::normal;

/// A sign takes away at least this share of the variance that a number would, and leaves at least
/// this. Outside that, its Gaussian stand-in would have no noise, or one that is infinite or negative.
const LEAST_SHARE: f64 = 1e-6;
/// Below this score the exact terms cancel to rounding, and their series serves.
const FAR: f64 = -25.0;

/// A pass or a fail, a reading beyond a limit, or the direction of a slope.
///
/// Its chance is `least + (most − least) Φ(direction · (f − edge) / √noise)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sign {
    /// What the process is compared with.
    pub edge: f64,
    /// One if it was seen above the edge, and minus one if below.
    pub direction: f64,
    /// The variance that blurs the comparison.
    pub noise: f64,
    /// The chance of this sign far on the other side, as from a lucky guess.
    pub least: f64,
    /// Its chance far on its own side.
    pub most: f64,
}

/// A value with Gaussian noise: a plain reading, or what stands in for a sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaussian {
    /// What was read.
    pub value: f64,
    /// The variance of its noise.
    pub noise: f64,
}

impl Sign {
    /// A sign that is never given by mistake.
    pub fn new(edge: f64, direction: f64, noise: f64) -> Self {
        Self {
            edge,
            direction,
            noise,
            least: 0.0,
            most: 1.0,
        }
    }

    /// The logarithm of its chance, where the process is normal with this `mean` and `variance`.
    pub fn log_chance(self, mean: f64, variance: f64) -> f64 {
        let score = self.score(mean, variance);
        if self.least > 0.0 {
            (self.least + (self.most - self.least) * normal::cdf(score)).ln()
        } else {
            self.most.ln() + normal::log_cdf(score)
        }
    }

    /// The mean and variance of such a process, once the sign is seen.
    pub fn update(self, mean: f64, variance: f64) -> (f64, f64) {
        let Gaussian { value, noise } = self.stand_in(mean, variance);
        let gain = variance / (variance + noise);
        (mean + gain * (value - mean), gain * noise)
    }

    /// The reading that would have that same effect.
    ///
    /// Rasmussen and Williams (2006), equations 3.58 and 3.59.
    pub fn stand_in(self, mean: f64, variance: f64) -> Gaussian {
        let (score, total) = (self.score(mean, variance), variance + self.noise);
        let (pull, share) = if self.least == 0.0 && score < FAR {
            (-score - score.recip(), 1.0 - score.powi(-2))
        } else {
            let surprise = normal::log_density(score) - self.log_chance(mean, variance);
            let pull = (self.most - self.least) * surprise.exp();
            (pull, pull * (score + pull))
        };
        let share = share.clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        Gaussian {
            value: mean + self.direction * pull * total.sqrt() / share,
            noise: total / share - variance,
        }
    }

    /// The noise of a plain reading that would narrow such a process as much, on average, as
    /// learning whether this sign is seen.
    pub fn equivalent_noise(self, mean: f64, variance: f64) -> f64 {
        let score = self.score(mean, variance);
        let range = self.most - self.least;
        let seen = self.least + range * normal::cdf(score);
        let unseen = 1.0 - self.most + range * normal::cdf(-score);
        let share = (range * normal::log_density(score).exp()).powi(2) / (seen * unseen);
        (variance + self.noise) / share.max(LEAST_SHARE) - variance
    }

    fn score(self, mean: f64, variance: f64) -> f64 {
        self.direction * (mean - self.edge) / (variance + self.noise).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn a_sharp_sign_at_the_mean_leaves_a_half_normal() {
        let (mean, variance) = Sign::new(3.0, -1.0, 0.0).update(3.0, 4.0);
        assert_abs_diff_eq!(mean, 3.0 - 2.0 * (2.0 / PI).sqrt(), epsilon = 1e-12);
        assert_abs_diff_eq!(variance, 4.0 * (1.0 - 2.0 / PI), epsilon = 1e-12);
        // It takes 2/π of the variance either way, as a reading with this noise does.
        let noise = Sign::new(3.0, -1.0, 0.0).equivalent_noise(3.0, 4.0);
        assert_abs_diff_eq!(4.0 / (4.0 + noise), 2.0 / PI, epsilon = 1e-12);
    }

    #[test]
    fn a_forced_choice_agrees_with_quadrature() {
        let sign = Sign {
            least: 0.25,
            most: 0.98,
            ..Sign::new(0.0, 1.0, 1.0)
        };
        let weighted = |power: i32| {
            let values = (-2000..=2000).map(|step| 0.7 + 0.01 * f64::from(step));
            let term = |f: f64| {
                let density = normal::log_density((f - 0.7) / 1.5).exp() / 1.5;
                0.01 * f.powi(power) * density * (0.25 + 0.73 * normal::cdf(f))
            };
            values.map(term).sum::<f64>()
        };
        let [chance, first, second] = [0, 1, 2].map(weighted);
        let (mean, variance) = sign.update(0.7, 2.25);
        assert_abs_diff_eq!(sign.log_chance(0.7, 2.25), chance.ln(), epsilon = 1e-9);
        assert_abs_diff_eq!(mean, first / chance, epsilon = 1e-9);
        assert_abs_diff_eq!(variance, second / chance - mean * mean, epsilon = 1e-9);
    }

    #[test]
    fn a_sign_far_beyond_belief_moves_the_mean_to_its_edge() {
        for distance in [40.0, 1e4, 1e9] {
            let (mean, variance) = Sign::new(distance, 1.0, 0.0).update(0.0, 1.0);
            assert_abs_diff_eq!(mean / distance, 1.0, epsilon = 1e-3);
            assert!(0.0 < variance && variance < 1e-2, "{variance}");
        }
    }
}
