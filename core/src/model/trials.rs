//! Pass/fail readings: a hidden surface sets the chance of a pass.

use crate::gp::Sign;
use crate::numeric::normal;
use crate::value::Beyond;

/// A chance is taken to lie at least this far inside its range, so that it has a finite score.
const LEAST_CHANCE: f64 = 1e-9;

/// Where the surface is `f`, a trial passes with the chance `guess + (1 − guess − lapse) Φ(f)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trials {
    /// The chance of a pass where there is nothing to find, as ½ in a choice of two.
    pub guess_rate: f64,
    /// The chance of a fail where a pass should be sure.
    pub lapse_rate: f64,
}

impl Trials {
    /// The variance that blurs a trial, which is the unit of the surface.
    pub(super) const NOISE: f64 = 1.0;
    /// Over a domain the chance usually runs from nearly none to nearly sure, so by this much each way.
    pub const USUAL_SPREAD: f64 = 3.0;

    /// The chance of a pass, where the surface is normal with this `mean` and `variance`.
    pub fn chance(self, mean: f64, variance: f64) -> f64 {
        self.guess_rate + self.range() * normal::cdf(mean / (variance + Self::NOISE).sqrt())
    }

    /// The surface at which a pass has this `chance`.
    pub fn surface(self, chance: f64) -> f64 {
        let share = (chance - self.guess_rate) / self.range();
        normal::score_of(share.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE))
    }

    /// `sign` with the chances of a pass, or of a fail if it points below.
    pub(super) fn of(self, sign: Sign, side: Beyond) -> Sign {
        let least = match side {
            Beyond::Above => self.guess_rate,
            Beyond::Below => self.lapse_rate,
        };
        Sign {
            least,
            most: least + self.range(),
            ..sign
        }
    }

    /// The noise variance of a number that would tell as much as a trial there.
    pub(super) fn equivalent_noise(self, mean: f64, variance: f64) -> f64 {
        self.of(Sign::new(0.0, 1.0, Self::NOISE), Beyond::Above)
            .equivalent_noise(mean, variance)
    }

    fn range(self) -> f64 {
        1.0 - self.guess_rate - self.lapse_rate
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn chances_run_from_the_guess_to_one_less_the_lapse() {
        let trials = Trials {
            guess_rate: 0.5,
            lapse_rate: 0.02,
        };
        // By hand: 2 / √(1 + 3) is one standard deviation, and 0.5 + 0.48 × 0.841345.
        assert_abs_diff_eq!(trials.chance(2.0, 3.0), 0.903_845_5, epsilon = 1e-6);
        assert_eq!(
            [-50.0, 50.0].map(|mean| trials.chance(mean, 0.0)),
            [0.5, 0.98]
        );
        assert_abs_diff_eq!(trials.surface(0.74), 0.0, epsilon = 1e-12);
    }
}
