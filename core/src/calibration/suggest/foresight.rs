//! How much each run would teach the emulator of outputs about some states.
//!
//! Cohn, Ghahramani and Jordan (1996), "Active Learning with Statistical Models". A process's
//! variance does not depend on what a run finds, so a whole batch can be foreseen.

use crate::calibration::emulator::OutputEmulator;
use crate::domain::Points;
use crate::numeric::{Matrix, linalg, simd};

/// Of more open points than this, the earliest are left out.
const MOST_OPEN: usize = 200;

/// The emulator's covariance at states that may be run, as it will be once the open ones have been.
pub(super) struct Foresight {
    covariance: Matrix,
    scatter: f64,
    /// Where the doubt is large it counts by its share, so that no one outlier takes every run.
    weights: Vec<f64>,
}

impl Foresight {
    pub fn new(emulator: &OutputEmulator, states: &Points, open: &Points) -> Self {
        let open = open.iter().rev().take(MOST_OPEN);
        let all = Points::from_rows(states.dimension(), states.iter().chain(open));
        let (covariance, scatter) = emulator.covariance(&all);
        let assessed = emulator.assess(states, 1.0).into_iter();
        let mut foresight = Self {
            covariance,
            scatter,
            weights: assessed.map(|it| (1.0 + it.doubt).recip()).collect(),
        };
        (states.len()..all.len()).for_each(|index| foresight.run(index));
        foresight
    }

    /// The fall in variance over all the states, were one of them to be run.
    pub fn gain(&self, index: usize) -> f64 {
        let shared = linalg::column(&self.covariance, index)
            .iter()
            .zip(&self.weights);
        shared.map(|(it, weight)| weight * it * it).sum::<f64>() / self.variance(index)
    }

    pub fn run(&mut self, index: usize) {
        let (variance, shared) = (
            self.variance(index),
            linalg::column(&self.covariance, index).to_vec(),
        );
        for (column, own) in self
            .covariance
            .as_mut_slice()
            .chunks_mut(shared.len())
            .zip(&shared)
        {
            let share = own / variance;
            simd::update(column, &shared, |entry, shared| entry - share * shared);
        }
    }

    fn variance(&self, index: usize) -> f64 {
        self.covariance[(index, index)].max(0.0) + self.scatter
    }
}
