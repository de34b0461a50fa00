//! Where the simulator is likely to crash.

use crate::domain::{Points, squared_distance};

/// A point less likely than this to work is tried only when nothing else is left.
pub(super) const LEAST_CHANCE: f64 = 0.3;

/// Runs that worked and runs that failed, as states.
#[derive(Debug)]
pub(super) struct Crashes {
    pub worked: Points,
    pub failed: Points,
}

impl Crashes {
    /// The chance that a run works, by inverse distance weighting (Shepard, 1968).
    ///
    /// It has no length scale, so a stray failure among good runs casts a small shadow, and a
    /// corner where every run failed casts a large one.
    pub fn chance_of_working(&self, state: &[f64]) -> f64 {
        if self.failed.is_empty() || self.worked.is_empty() {
            return 1.0;
        }
        let power = 2 + self.failed.dimension() as i32 / 2;
        let weight = |run: &[f64]| (squared_distance(run, state) + 1e-24).powi(-power);
        let [worked, failed] =
            [&self.worked, &self.failed].map(|runs| runs.iter().map(weight).sum::<f64>());
        worked / (worked + failed)
    }
}
