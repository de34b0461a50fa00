//! The least implausibility of a state over some hidden parameters.
//!
//! A slice through a posterior of many parameters misses most of it. A projection shows a value as
//! ruled out only if no setting of the others can make up for it.

use rayon::prelude::*;

use super::estimate::Estimate;
use crate::domain::Points;
use crate::numeric::linalg::{self, view};
use crate::numeric::{Matrix, mean_and_sd};

/// About so many states are searched at length, and the others start from what those found.
const KNOTS: usize = 200;

/// A state, and its implausibility.
type Judged = (Vec<f64>, f64);

/// Moves the hidden coordinates of states.
pub(super) struct Projection<'a> {
    estimate: &'a Estimate,
    hidden: &'a [usize],
    /// The posterior's sd in each parameter.
    spreads: Vec<f64>,
}

/// The implausibility that some residuals make.
pub(super) fn largest(scores: &[f64]) -> f64 {
    scores.iter().fold(0.0, |most, score| score.abs().max(most))
}

impl<'a> Projection<'a> {
    pub fn new(estimate: &'a Estimate, hidden: &'a [usize]) -> Self {
        let spread = |axis| mean_and_sd(&Vec::from_iter(estimate.particles.column(axis))).1;
        let spreads = (0..estimate.problem.parameters.count()).map(|it| spread(it).max(1e-12));
        Self {
            estimate,
            hidden,
            spreads: spreads.collect(),
        }
    }

    pub fn implausibility(&self, states: &Points) -> Vec<f64> {
        let (particles, scouts) = (&self.estimate.particles, &self.estimate.search.scouts);
        // Steps of the golden ratio spread the knots over a grid of any width.
        let knot = |index: usize| {
            ((index as f64 * 0.618_033_988_75).fract() * states.len() as f64) as usize
        };
        let knots = (0..KNOTS.min(states.len())).into_par_iter().map(|index| {
            let state = states.get(knot(index));
            let any = particles.get(index * particles.len() / KNOTS);
            let guides = [particles, scouts]
                .into_iter()
                .flat_map(|it| self.nearest(state, it, 1));
            let found = guides
                .chain([any])
                .map(|guide| self.descend(self.guided(state, guide)));
            found
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map_or_else(|| state.to_vec(), |best| best.0)
        });
        let knots = Points::from_rows(states.dimension(), knots.collect::<Vec<_>>());
        let least = |row: usize| {
            let state = states.get(row);
            let guides = [
                self.nearest(state, &knots, 3),
                self.nearest(state, particles, 2),
            ]
            .concat();
            let starts: Vec<_> = guides
                .iter()
                .map(|guide| self.guided(state, guide))
                .collect();
            self.descend(self.best_of(starts).0).1
        };
        (0..states.len()).into_par_iter().map(least).collect()
    }

    /// The `count` among `others` that are closest in the parameters that are shown.
    fn nearest<'b>(&self, state: &[f64], others: &'b Points, count: usize) -> Vec<&'b [f64]> {
        let shown: Vec<_> = (0..self.spreads.len())
            .filter(|it| !self.hidden.contains(it))
            .collect();
        let distance = |other: &[f64]| -> f64 {
            let offsets = shown
                .iter()
                .map(|&it| (other[it] - state[it]) / self.spreads[it]);
            offsets.map(|offset| offset * offset).sum()
        };
        let mut all: Vec<_> = others
            .iter()
            .map(|other| (distance(other), other))
            .collect();
        if count < all.len() {
            all.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
        }
        all.into_iter()
            .take(count)
            .map(|(_, other)| other)
            .collect()
    }

    /// A state with the hidden coordinates of a guide.
    fn guided(&self, state: &[f64], guide: &[f64]) -> Vec<f64> {
        let mut state = state.to_vec();
        self.hidden
            .iter()
            .for_each(|&axis| state[axis] = guide[axis]);
        state
    }

    fn scores(&self, states: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let states = Points::from_rows(states[0].len(), states);
        self.estimate
            .in_batches(&states, |states| self.estimate.emulator.scores(states))
    }

    /// The least implausible of some states. One that the constraints forbid comes last.
    fn best_of(&self, states: Vec<Vec<f64>>) -> Judged {
        let is_forbidden = |state: &[f64]| {
            self.estimate
                .problem
                .parameters
                .log_prior(state)
                .is_infinite()
        };
        let scores = self
            .scores(&states)
            .into_iter()
            .map(|scores| largest(&scores));
        let ranked = states
            .into_iter()
            .zip(scores)
            .map(|it| (is_forbidden(&it.0), it));
        let best = ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.1.total_cmp(&b.1.1)));
        best.map(|(_, judged)| judged).unwrap_or_default()
    }

    /// Levenberg–Marquardt steps on the sum of the scores' fourth powers, whose least lies near that
    /// of the largest score. Each tries several dampings at once.
    fn descend(&self, mut state: Vec<f64>) -> Judged {
        let mut least = f64::INFINITY;
        for _ in 0..10 {
            let mut trials = self.trials(&state);
            trials.push(state);
            let (best, score) = self.best_of(trials);
            let has_stalled = score > 0.999 * least;
            (state, least) = (best, score);
            if has_stalled {
                break;
            }
        }
        (state, least)
    }

    fn trials(&self, state: &[f64]) -> Vec<Vec<f64>> {
        let moved = |step: &[f64]| {
            let mut state = state.to_vec();
            for (&axis, step) in self.hidden.iter().zip(step) {
                state[axis] += step * self.spreads[axis];
            }
            state
        };
        let (count, nudge) = (self.hidden.len(), 1e-4);
        let nudges = Matrix::identity(count, count + 1) * nudge;
        let scores = self.scores(&Vec::from_iter(nudges.as_slice().chunks(count).map(moved)));
        let here = &scores[count];
        let mut slopes = Matrix::from_fn(here.len(), count, |row, place| {
            here[row].abs() * (scores[place][row] - here[row]) / nudge
        });
        let squares: Vec<_> = here.iter().map(|score| -score * score.abs()).collect();
        let mut downhill = linalg::product(view(&slopes).transpose(), linalg::as_column(&squares));
        for (place, &axis) in self.hidden.iter().enumerate() {
            // A parameter that presses on its bound stays there, and the others move without it.
            if state[axis] <= 0.0 && downhill[place] < 0.0
                || state[axis] >= 1.0 && downhill[place] > 0.0
            {
                slopes.column_mut(place).fill(0.0);
                downhill[place] = 0.0;
            }
        }
        let curvature = 2.0 * linalg::product(view(&slopes).transpose(), view(&slopes));
        let damped = |damping: f64| {
            let ridge = Matrix::identity(count, count)
                * (damping * downhill.norm() + 1e-12 * curvature.trace());
            let lower = linalg::cholesky(&curvature + ridge).ok()?;
            let mut trial = moved(linalg::solve_factored(&lower, downhill.clone()).as_slice());
            self.hidden
                .iter()
                .for_each(|&axis| trial[axis] = trial[axis].clamp(0.0, 1.0));
            trial.iter().all(|unit| unit.is_finite()).then_some(trial)
        };
        [1e-4, 1e-2, 0.3, 5.0]
            .into_iter()
            .filter_map(damped)
            .collect()
    }
}
