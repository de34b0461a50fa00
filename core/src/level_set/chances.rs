//! How the best guess would fare against each of the surfaces that are still possible.

use super::Fit;
use super::belief::{DRAWS, Dice, MOST_DRAWN};
use crate::numeric::sample::{self, Drawn};
use crate::numeric::{Fingerprint, Matrix, linalg, mean_and_sd, quantile, simd};

const CELLS: usize = 200;
/// The share of draws left out at each end of an interval.
const TAIL: f64 = 0.05;

/// The best guess against joint draws of the surface.
#[derive(Debug)]
pub(super) struct Chances {
    /// The cells that stand for the map.
    pub cells: Vec<Drawn>,
    /// In shares of the cells.
    pub shares: Errors,
    /// In the units of the axes, where cells have an area.
    pub areas: Option<Errors>,
}

/// The size of the guessed target set, and of its two kinds of error under each draw.
#[derive(Debug)]
pub(super) struct Errors {
    pub guessed: f64,
    whole: f64,
    wrongly_in: Vec<f64>,
    wrongly_out: Vec<f64>,
}

/// One figure under each draw.
pub(super) struct Spread(Vec<f64>);

impl Chances {
    pub fn of(fit: &Fit) -> Self {
        // Sampling by the root of the doubt gives the least variance in the count of errors.
        let importance: Vec<f64> = fit
            .guesses
            .iter()
            .map(|guess| guess.doubt().sqrt())
            .collect();
        let mut rng = Fingerprint::default().with(fit.problem().seed).rng();
        let mut cells = sample::by_importance(&importance, CELLS, &mut rng);
        cells.truncate(MOST_DRAWN);
        let indices: Vec<usize> = cells.iter().map(|cell| cell.index).collect();
        let points = fit.problem().domain.cells().points();
        let mut inside = Matrix::from_element(DRAWS, indices.len(), 1.0);
        for (outcome, (surface, &loading)) in
            fit.surfaces.iter().zip(&fit.joint.loadings).enumerate()
        {
            let (belief, dice) = (&surface.belief, Dice::of(outcome, loading));
            let (drawn, target) = (
                belief.draw(surface.cells(), points, &indices, &dice),
                belief.target,
            );
            simd::update(
                inside.as_mut_slice(),
                drawn.as_slice(),
                move |others, value| others * f64::from(target.contains(value)),
            );
        }

        let (count, is_guessed) = (fit.guesses.len(), |cell: usize| fit.guesses[cell].is_inside);
        let errors = |size_of: &dyn Fn(usize) -> f64, unit: f64| {
            let guessed = (0..count).filter(|&cell| is_guessed(cell));
            let mut errors = Errors {
                guessed: guessed.fold(0.0, |total, cell| total + size_of(cell)) / unit,
                whole: (0..count).map(size_of).sum::<f64>() / unit,
                wrongly_in: vec![0.0; DRAWS],
                wrongly_out: vec![0.0; DRAWS],
            };
            for (place, cell) in cells.iter().enumerate() {
                let is_in = is_guessed(cell.index);
                let size = cell.weight * size_of(cell.index) / unit;
                let totals = if is_in {
                    &mut errors.wrongly_in
                } else {
                    &mut errors.wrongly_out
                };
                let guess = f64::from(is_in);
                simd::update(
                    totals,
                    linalg::column(&inside, place),
                    move |total, truth| total + size * (truth - guess).abs(),
                );
            }
            errors
        };
        let areas = fit.problem().domain.cell_areas();
        Self {
            shares: errors(&|_| 1.0, count as f64),
            areas: areas.map(|areas| errors(&|cell| areas[cell], 1.0)),
            cells,
        }
    }

    /// The share of cells that are guessed wrongly.
    pub fn wrong_share(&self) -> Spread {
        self.shares.each(|into, out| (into + out).min(1.0))
    }

    /// The true share of the target set.
    pub fn target_share(&self) -> Spread {
        self.shares.true_size()
    }

    /// The F1 of the guessed target set.
    pub fn f1(&self) -> Spread {
        self.shares
            .each(|into, out| f1(self.shares.guessed, into, out))
    }

    /// For each draw, the lesser F1 of the target set and of the rest, and the share that is wrong.
    /// Where 90% of a wafer passes, calling all of it good scores 0.95 on that side alone.
    pub fn scores(&self) -> impl Iterator<Item = (f64, f64)> {
        let guessed = self.shares.guessed;
        self.shares.draws().map(move |(into, out)| {
            let lesser = f1(guessed, into, out).min(f1(1.0 - guessed, out, into));
            (lesser, into + out)
        })
    }
}

impl Errors {
    /// The true size of the target set.
    pub fn true_size(&self) -> Spread {
        self.each(|into, out| (self.guessed - into + out).clamp(0.0, self.whole))
    }

    fn draws(&self) -> impl Iterator<Item = (f64, f64)> {
        (self.wrongly_in.iter().copied()).zip(self.wrongly_out.iter().copied())
    }

    fn each(&self, figure: impl Fn(f64, f64) -> f64) -> Spread {
        Spread(self.draws().map(|(into, out)| figure(into, out)).collect())
    }
}

impl Spread {
    pub fn mean(&self) -> f64 {
        mean_and_sd(&self.0).0
    }

    /// The middle 90% of the draws, stretched to hold an `estimate`.
    pub fn interval(mut self, estimate: f64) -> [f64; 2] {
        [
            quantile(&mut self.0, TAIL).min(estimate),
            quantile(&mut self.0, 1.0 - TAIL).max(estimate),
        ]
    }
}

/// The F1 of a guess of this `size`. An empty guess of an empty set is right.
fn f1(size: f64, wrongly_in: f64, wrongly_out: f64) -> f64 {
    let twice_right = 2.0 * (size - wrongly_in).max(0.0);
    let wrong = wrongly_in + wrongly_out;
    if wrong == 0.0 {
        1.0
    } else {
        twice_right / (twice_right + wrong)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f1_is_the_harmonic_mean_of_precision_and_recall() {
        // By hand: 6 of 8 guesses are right and 6 more are missed, so 2 · ¾ · ½ / (¾ + ½).
        assert_eq!(f1(8.0, 2.0, 6.0), 0.6);
        assert_eq!((f1(0.0, 0.0, 0.0), f1(0.0, 0.0, 3.0)), (1.0, 0.0));
    }
}
