//! Finds the peak of a score by differential evolution (Storn and Price, 1997).

use rand::{Rng, RngExt};

use super::Density;
use crate::domain::Points;

const POPULATION: usize = 24;

/// The best of the `starts`, each improved for a while.
pub fn climb(score: &impl Density, starts: &Points, rng: &mut impl Rng) -> Points {
    let dimension = starts.dimension();
    let mut population: Vec<_> = starts
        .iter()
        .map(<[f64]>::to_vec)
        .zip(score(starts))
        .collect();
    for _ in 0..20 + 10 * dimension {
        population.sort_by(|a, b| b.1.total_cmp(&a.1));
        population.truncate(POPULATION);
        let trials = population.iter().map(|(state, _)| {
            let [leader, from, to] = [3, POPULATION, POPULATION]
                .map(|best| &population[rng.random_range(0..best.min(population.len()))].0);
            let (pull, length) = (rng.random::<f64>(), rng.random_range(0.2..1.0));
            let moved = |axis: usize| {
                state[axis] + pull * (leader[axis] - state[axis]) + length * (to[axis] - from[axis])
            };
            (0..dimension)
                .map(|axis| moved(axis).clamp(0.0, 1.0))
                .collect::<Vec<_>>()
        });
        let trials = Points::from_rows(dimension, trials);
        for (member, (trial, score)) in population.iter_mut().zip(trials.iter().zip(score(&trials)))
        {
            if score > member.1 {
                *member = (trial.to_vec(), score);
            }
        }
    }
    Points::from_rows(dimension, population.into_iter().map(|(state, _)| state))
}
