//! Many Markov chains that advance together, so that their states are assessed in one batch.

use rand::{Rng, RngExt};

use super::Density;
use super::moves::Moves;
use crate::domain::Points;

const CHAINS: usize = 100;

/// Chains of so many steps. The `particles` give them their moves and their starts, and since those
/// are draws already, no step is spent on warming up.
pub fn chains(
    density: &impl Density,
    particles: &Points,
    steps: usize,
    rng: &mut impl Rng,
) -> Vec<Points> {
    let (moves, dimension) = (Moves::like(particles.iter()), particles.dimension());
    let starts = particles.select(&Vec::from_iter(
        (0..CHAINS).map(|it| it * particles.len() / CHAINS),
    ));
    let mut heads: Vec<_> = starts
        .iter()
        .map(<[f64]>::to_vec)
        .zip(density(&starts))
        .collect();
    let mut chains = vec![Points::new(dimension); CHAINS];
    for _ in 0..steps {
        let proposals = heads.iter().map(|(state, _)| moves.propose(state, rng));
        let (moved, corrections): (Vec<_>, Vec<_>) = proposals.unzip();
        let logs = density(&Points::from_rows(dimension, &moved));
        for (chain, (moved, log)) in moved.into_iter().zip(logs).enumerate() {
            if rng.random::<f64>().ln() < log - heads[chain].1 + corrections[chain] {
                heads[chain] = (moved, log);
            }
            chains[chain].push(&heads[chain].0);
        }
    }
    chains
}

/// So many states, at equal intervals of each chain in turn.
pub fn thinned(chains: &[Points], count: usize) -> Points {
    let states = chains.iter().flat_map(Points::iter);
    let stride = (chains.len() * chains[0].len() / count).max(1);
    Points::from_rows(
        chains[0].dimension(),
        states.skip(stride - 1).step_by(stride),
    )
}
