//! What a rule may look at. Values are in units of their spread, so no score depends on the user's.

use rand_chacha::ChaCha8Rng;

use crate::level_set::Target;
use crate::numeric::{Matrix, linalg};

/// The beliefs at the candidates.
pub struct Situation<'a> {
    pub target: Target,
    pub mean: &'a [f64],
    /// The standard deviation of the surface, as it will be once open suggestions are answered.
    pub sd: &'a [f64],
    /// Samples what measuring a candidate would do to the map. It is costly.
    pub effects: &'a dyn Fn(&mut ChaCha8Rng) -> Effects,
}

/// What measuring each of a sample of candidates would do to a sample of cells in doubt.
pub struct Effects {
    pub candidates: Vec<usize>,
    pub cells: Vec<Cell>,
    /// A column for each candidate `x`, of `d(z) = |c(z, x)| / √(s(x)² + σ²)`: the standard
    /// deviation of the move in cell `z`'s mean, where `c` is the covariance and `σ²` the noise.
    pub moves: Matrix,
}

/// A sampled cell of the map.
#[derive(Clone, Copy)]
pub struct Cell {
    pub mean: f64,
    pub sd: f64,
    /// How many cells it stands for.
    pub weight: f64,
}

impl Situation<'_> {
    /// Scores each candidate from its distance to the nearer edge and its standard deviation.
    pub fn pointwise(&self, score: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        self.mean
            .iter()
            .zip(self.sd)
            .map(|(&mean, &sd)| score(self.target.distance(mean), sd))
            .collect()
    }
}

impl Effects {
    /// For each sampled candidate, the total over the map of `gain` of a cell and its move.
    pub fn totals(&self, gain: impl Fn(Cell, f64) -> f64) -> impl Iterator<Item = (usize, f64)> {
        self.candidates
            .iter()
            .enumerate()
            .map(move |(column, &candidate)| {
                let moves = self.cells.iter().zip(linalg::column(&self.moves, column));
                (
                    candidate,
                    moves
                        .map(|(&cell, &moved)| cell.weight * gain(cell, moved.min(cell.sd)))
                        .sum(),
                )
            })
    }
}
