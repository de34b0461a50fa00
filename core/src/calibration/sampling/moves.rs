//! Metropolis–Hastings moves that learn their shape from a population.

use rand::{Rng, RngExt};

use super::mixture::Mixture;

/// Proposes moves for states that are not themselves in the population.
pub struct Moves {
    population: Vec<Vec<f64>>,
    mixture: Option<Mixture>,
}

impl Moves {
    /// The population must not be empty.
    pub fn like<'a>(population: impl Iterator<Item = &'a [f64]> + Clone) -> Self {
        Self {
            mixture: Mixture::fit(population.clone()),
            population: population.map(<[f64]>::to_vec).collect(),
        }
    }

    /// A new state, and what to add to the rise in log density to get the log chance of taking it.
    ///
    /// A fresh draw crosses between modes, and so weighs them. Short steps follow a thin ridge.
    pub fn propose(&self, state: &[f64], rng: &mut impl Rng) -> (Vec<f64>, f64) {
        let length = 2.0 / (state.len() as f64).sqrt();
        match (&self.mixture, rng.random::<f64>()) {
            (Some(mixture), ..0.5) => {
                let moved = mixture.draw(rng);
                let correction = mixture.log_density(state) - mixture.log_density(&moved);
                (moved, correction)
            }
            (Some(mixture), ..0.85) => mixture.step(state, length * short_or_long(rng), rng),
            _ => (
                self.along_a_difference(state, length * short_or_long(rng).powi(2), rng),
                0.0,
            ),
        }
    }

    /// Ter Braak (2006), "A Markov Chain Monte Carlo version of the genetic algorithm Differential
    /// Evolution". It needs no more than two distinct states.
    fn along_a_difference(&self, state: &[f64], length: f64, rng: &mut impl Rng) -> Vec<f64> {
        let [from, to] =
            [(); 2].map(|()| &self.population[rng.random_range(0..self.population.len())]);
        let moved = |axis: usize| {
            let difference = (to[axis] - from[axis]) * rng.random_range(0.999..1.001);
            state[axis] + length * difference + rng.random_range(-1e-12..1e-12)
        };
        (0..state.len()).map(moved).collect()
    }
}

/// From a tenth to one, and mostly long.
fn short_or_long(rng: &mut impl Rng) -> f64 {
    0.1_f64.powf(rng.random::<f64>().powi(2))
}
