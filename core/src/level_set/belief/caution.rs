//! How much wider than the blend's own a reported variance is, while hyperparameters are unsure.

use crate::model::Blend;

/// At this many readings, a model that starts from a prior is as unsure of its hyperparameters as
/// of the surface given those. Variances are multiplied by `1 + this / readings`.
const READINGS_TO_ADAPT: f64 = 25.0;
/// The same for a model that has to learn the surface's scales from nothing.
const READINGS_TO_LEARN: f64 = 75.0;
/// Fewer readings count as this many, since the hyperparameters' priors then know more.
const LEAST_COUNTED: usize = 5;
/// Where chance decides a trial, it takes this many more to show as much as one number does.
const MORE_TRIALS: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Caution {
    /// The readings that are needed, over those that there are.
    lack: f64,
    /// One if chance in trials is allowed for, and else zero.
    for_trials: f64,
}

impl Caution {
    /// Of a `blend` that rests by the share `alone` on no prior, and has this `trust` in a series.
    pub fn new(blend: &Blend, alone: f64, trust: f64) -> Self {
        let needed =
            alone * READINGS_TO_LEARN + (1.0 - alone) * (READINGS_TO_ADAPT * (1.0 - trust));
        let count = blend.dataset().values().len().max(LEAST_COUNTED);
        let is_cautious = blend.setup().policy().is_cautious;
        Self {
            lack: f64::from(is_cautious) * needed / count as f64,
            for_trials: f64::from(is_cautious && blend.setup().has_trials()),
        }
    }

    /// The factor on a point's `variance`.
    pub fn factor(self, variance: f64) -> f64 {
        // A trial's own noise is one, so this is the share of its doubt that is chance.
        let chance = self.for_trials / (1.0 + variance);
        // The last term never fades. A map of chance results improves so slowly that the goal is
        // tested hundreds of times, and would be first met by a run of luck.
        1.0 + self.lack * (1.0 + MORE_TRIALS * chance) + chance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_allowance_for_chance_outlasts_the_lack_of_readings() {
        let factor = |lack, for_trials| Caution { lack, for_trials }.factor(1.0);
        // By hand: half of the doubt is chance, so 1 + ½ (1 + 2 · ½) + ½.
        assert_eq!([factor(0.5, 0.0), factor(0.5, 1.0)], [1.5, 2.5]);
        assert_eq!([factor(0.0, 0.0), factor(0.0, 1.0)], [1.0, 1.5]);
    }
}
