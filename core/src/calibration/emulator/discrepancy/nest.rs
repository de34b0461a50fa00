//! Emulators of ever smaller neighbourhoods of the best run.
//!
//! A posterior can be a thousandth of the bounds wide, while the simulator varies by many orders
//! of magnitude across them. One stationary process cannot serve both scales. So, as in the waves
//! of history matching (Vernon, Goldstein and Bower, 2010), smaller ones take over near the data.

use rayon::prelude::*;

use super::surface::Surface;
use crate::calibration::emulator::Assessment;
use crate::calibration::frame::Frame;
use crate::domain::Points;
use crate::numeric::linalg::Singular;

/// The most runs that one emulator is fitted to.
const MOST_RUNS: usize = 240;
/// The share of a neighbourhood's runs that the next one keeps.
const KEPT: f64 = 0.65;
/// A neighbourhood hands back to the one around it between this share of its radius and its edge.
const FADE_FROM: f64 = 0.7;

/// A prediction that can be mixed with another.
pub(super) trait Fade {
    /// Moves `share` of the way to `other`.
    fn fade(&mut self, other: &Self, share: f64);
}

/// An emulator of all the runs, and those that take over from it.
#[derive(Debug)]
pub(super) struct Nest {
    outermost: Surface,
    inner: Vec<(Ball, Surface)>,
}

#[derive(Debug)]
struct Ball {
    frame: Frame,
    radius: f64,
}

impl Nest {
    /// Fits layers to runs at `states`, which `ranked` lists from best to worst.
    ///
    /// `fit` is given the indices of some runs, and whether theirs is the outermost layer. An inner
    /// layer has at least `fewest` runs, and is kept only if it predicts the closest runs better.
    pub fn fit(
        states: &Points,
        ranked: &[usize],
        fewest: usize,
        fit: impl Fn(&[usize], bool) -> Result<Surface, Singular> + Sync,
    ) -> Result<Self, Singular> {
        let all = thinned(ranked);
        let balls = neighbourhoods(states, &all, fewest);
        let (outermost, fitted) = rayon::join(
            || fit(&all, true),
            || {
                balls
                    .par_iter()
                    .map(|(_, runs)| fit(runs, false).ok())
                    .collect::<Vec<_>>()
            },
        );
        let mut nest = Self {
            outermost: outermost?,
            inner: Vec::new(),
        };
        let mut around = all;
        for ((ball, runs), layer) in balls.into_iter().zip(fitted) {
            let Some(layer) = layer else { continue };
            let closest = &runs[..runs.len() / 2];
            if score(&layer, &runs, closest) < score(nest.innermost(), &around, closest) {
                nest.inner.push((ball, layer));
                around = runs;
            }
        }
        Ok(nest)
    }

    pub fn innermost(&self) -> &Surface {
        self.inner
            .last()
            .map_or(&self.outermost, |(_, layer)| layer)
    }

    pub fn layers(&self) -> impl Iterator<Item = &Surface> {
        std::iter::once(&self.outermost).chain(self.inner.iter().map(|(_, layer)| layer))
    }

    /// Predicts each state by the innermost layer that holds it, fading between layers.
    pub fn predict<T: Fade>(
        &self,
        states: &Points,
        predict: impl Fn(&Surface, &Points) -> Vec<T>,
    ) -> Vec<T> {
        let mut mixed: Vec<Option<T>> = states.iter().map(|_| None).collect();
        let mut unclaimed = vec![1.0; states.len()];
        let inner = self
            .inner
            .iter()
            .rev()
            .map(|(ball, layer)| (ball.weights(states), layer));
        for (weights, layer) in inner.chain([(vec![1.0; states.len()], &self.outermost)]) {
            let rows: Vec<_> = (0..states.len())
                .filter(|&row| weights[row] * unclaimed[row] > 0.0)
                .collect();
            if rows.is_empty() {
                continue;
            }
            for (&row, predicted) in rows.iter().zip(predict(layer, &states.select(&rows))) {
                let claim = weights[row] * unclaimed[row];
                unclaimed[row] -= claim;
                match &mut mixed[row] {
                    Some(earlier) => {
                        earlier.fade(&predicted, claim / (1.0 - unclaimed[row]).max(claim))
                    }
                    empty => *empty = Some(predicted),
                }
            }
        }
        mixed.into_iter().flatten().collect()
    }
}

impl Ball {
    fn weights(&self, states: &Points) -> Vec<f64> {
        let weight = |distance: f64| {
            let depth = ((1.0 - distance / self.radius) / (1.0 - FADE_FROM)).clamp(0.0, 1.0);
            depth * depth * (3.0 - 2.0 * depth)
        };
        self.frame
            .distances(states)
            .into_iter()
            .map(weight)
            .collect()
    }
}

/// The better half of the most runs that fit, and an even spread of the rest.
fn thinned(ranked: &[usize]) -> Vec<usize> {
    let (best, rest) = ranked.split_at(ranked.len().min(MOST_RUNS / 2));
    let stride = rest.len().div_ceil(MOST_RUNS / 2).max(1);
    best.iter()
        .chain(rest.iter().step_by(stride))
        .copied()
        .collect()
}

/// Ellipsoids around the best run, shaped like the better runs, each with its runs nearest first.
///
/// Runs are chosen by place and not by fit: an emulator that saw only good runs would think every
/// point good.
fn neighbourhoods(states: &Points, ranked: &[usize], fewest: usize) -> Vec<(Ball, Vec<usize>)> {
    let (mut found, mut members) = (Vec::new(), ranked.to_vec());
    loop {
        let count = (KEPT * members.len() as f64) as usize;
        if count < fewest {
            return found;
        }
        let frame =
            Frame::whitening_around(&states.select(&members[..count]), states.get(ranked[0]));
        let distances = frame.distances(states);
        let mut nearest = members.clone();
        nearest.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        let radius = distances[nearest[count]].min(1.5 * distances[nearest[count - 1]]);
        if radius == 0.0 {
            return found;
        }
        nearest.truncate(count);
        members.retain(|run| nearest.contains(run));
        found.push((Ball { frame, radius }, nearest));
    }
}

/// The total log error over the `judged` runs of a layer that was fitted to `runs`.
fn score(layer: &Surface, runs: &[usize], judged: &[usize]) -> f64 {
    let errors = runs
        .iter()
        .zip(&layer.errors)
        .filter(|(run, _)| judged.contains(run));
    errors.map(|(_, error)| error.ln()).sum()
}

impl Fade for f64 {
    fn fade(&mut self, other: &Self, share: f64) {
        *self += share * (other - *self);
    }
}

impl Fade for Assessment {
    fn fade(&mut self, other: &Self, share: f64) {
        self.log_likelihood.fade(&other.log_likelihood, share);
        self.doubt.fade(&other.doubt, share);
    }
}
