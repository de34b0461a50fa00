//! Chooses the view and the kernel that suit some runs, and conditions on them.

use rayon::prelude::*;

use super::emulation::Emulation;
use super::evidence::Evidence;
use super::kernel::{JITTER, Kernel};
use super::process::{Process, plane_terms};
use super::subspace::{Subspace, principal_directions};
use super::view::{Table, View};
use super::warp::Warp;
use crate::calibration::parameters::Parameters;
use crate::domain::Points;
use crate::gp::Shape;
use crate::numeric::linalg::{self, Singular, view};
use crate::numeric::{Matrix, quantile, simd};

/// The most runs that a kernel is tuned on, and that a process is conditioned on.
const TUNED_RUNS: usize = 200;
const MOST_RUNS: usize = 500;
/// The kernel is tuned on at most this many components: those that a plane explains least.
const TUNED_COMPONENTS: usize = 5;
/// Evaluations of the evidence in one round of tuning.
const ROUND: usize = 40;
/// A run's noise is at most this share of its distance from the data, so that it always rules out
/// its own place.
const MOST_NOISE: f64 = 0.2;

/// The runs in one view.
struct Training<'a> {
    states: &'a Points,
    parts: Vec<(View, Subspace)>,
    /// A row for each run, and a column for each direction of each subspace.
    scores: Matrix,
    /// How much further than the best each run is from the targets, and at least one.
    distances: Vec<f64>,
    remoteness: Vec<f64>,
    evidence: Evidence,
}

/// Emulates the `tables` of the runs at `states`, which `ranked` lists from best to worst.
pub(super) fn train(
    parameters: &Parameters,
    states: &Points,
    tables: &[Table],
    ranked: &[usize],
) -> Result<Emulation, Singular> {
    let kernel = Kernel::new(
        Warp::all(parameters, states, states.get(ranked[0])),
        Shape::Rbf,
    );
    let candidates = [View::linear, View::logarithmic]
        .into_iter()
        .map(|view| tables.iter().map(view).collect());
    let trainings: Vec<_> = candidates
        .map(|views| Training::new(states, tables, views, ranked, &kernel))
        .collect();
    let starts = trainings
        .iter()
        .flat_map(|it| it.starts(&kernel).map(move |start| (it, start)));
    let trials = Vec::from_iter(starts)
        .into_par_iter()
        .filter_map(|(training, start)| {
            let (kernel, _) = training.evidence.tune(&start, ROUND).ok()?;
            Some((training.error(&kernel).ok()?, training, kernel))
        });
    let (_, training, kernel) = trials.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Singular)?;

    // A simulator with kinks or steps needs the rougher shape.
    let shapes = [(Shape::Rbf, 2 * ROUND), (Shape::Matern52, ROUND)];
    let tuned = shapes.into_par_iter().filter_map(|(shape, steps)| {
        let mut kernel = kernel.clone();
        kernel.shape = shape;
        training.evidence.tune(&kernel, steps).ok()
    });
    let (kernel, _) = tuned.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Singular)?;
    let (process, _) = training.condition(&kernel)?;
    Ok(Emulation::new(process, training.parts.clone()))
}

impl<'a> Training<'a> {
    fn new(
        states: &'a Points,
        tables: &[Table],
        views: Vec<View>,
        ranked: &[usize],
        kernel: &Kernel,
    ) -> Self {
        let residuals = views
            .iter()
            .zip(tables)
            .map(|(view, it)| view.residuals(&it.outputs));
        let residuals: Vec<_> = residuals.collect();
        let square = |run| {
            residuals
                .iter()
                .map(|it| it.column(run).norm_squared())
                .sum()
        };
        let squares: Vec<f64> = (0..states.len()).map(square).collect();
        let least = squares.iter().copied().fold(f64::INFINITY, f64::min);
        let distances: Vec<_> = squares.iter().map(|it| (it - least + 1.0).sqrt()).collect();
        let [typical, far] = [0.5, 0.9].map(|share| quantile(&mut distances.clone(), share));
        let remoteness: Vec<_> = distances.iter().map(|it| (it / far).ln()).collect();

        let count = ranked.len().min(TUNED_RUNS);
        let sample: Vec<_> = (0..count)
            .map(|it| ranked[it * ranked.len() / count])
            .collect();
        // With these weights a run that blew up counts no more than a typical one.
        let weight = |&run: &usize| typical / (distances[run] + typical);
        let weights: Vec<_> = sample.iter().map(weight).collect();
        let subspace = |it: &Matrix| Subspace::of(&it.select_columns(&sample), &weights);
        let subspaces: Vec<_> = residuals.iter().map(subspace).collect();
        let scores = subspaces
            .iter()
            .zip(&residuals)
            .map(|(it, own)| it.scores(own));
        let entries: Vec<f64> = scores.flat_map(|scores| Vec::from(scores.data)).collect();
        let scores = Matrix::from_vec(states.len(), entries.len() / states.len(), entries);

        let sampled = states.select(&sample);
        let terms = plane_terms(kernel.features(&sampled, 0.0));
        Self {
            evidence: Evidence {
                values: curved_patterns(&terms, &scores.select_rows(&sample), &weights),
                remoteness: sample.iter().map(|&run| remoteness[run]).collect(),
                states: sampled,
            },
            parts: views.into_iter().zip(subspaces).collect(),
            states,
            scores,
            distances,
            remoteness,
        }
    }

    /// Where to tune from: trusting nearly all the runs, and if the best are far closer than the
    /// rest, trusting only those. The evidence often has a peak near each.
    fn starts(&self, kernel: &Kernel) -> impl Iterator<Item = Kernel> {
        let near = quantile(&mut self.remoteness.clone(), 0.3);
        let zoomed = (near < -5.0).then(|| kernel.trusting(near));
        [kernel.clone()].into_iter().chain(zoomed)
    }

    /// The process, and the runs that it was given.
    fn condition(&self, kernel: &Kernel) -> Result<(Process, Vec<usize>), Singular> {
        let noises: Vec<_> = self.remoteness.iter().map(|&it| kernel.noise(it)).collect();
        let totals: Vec<_> = noises.iter().map(|[own, remote]| own + remote).collect();
        let runs = informative(kernel, self.states, &totals);
        let (states, scores) = (self.states.select(&runs), self.scores.select_rows(&runs));
        let noise: Vec<_> = runs.iter().map(|&run| totals[run]).collect();
        let process = Process::new(kernel.clone(), &states, &noise, &scores)?;
        let variance = process.whitened.norm_squared() / process.freedom();
        let capped = |&run: &usize| {
            let [own, remote] = noises[run];
            own + remote.min((MOST_NOISE * self.distances[run]).powi(2) / variance)
        };
        let capped: Vec<_> = runs.iter().map(capped).collect();
        if capped == noise {
            return Ok((process, runs));
        }
        Ok((
            Process::new(kernel.clone(), &states, &capped, &scores)?,
            runs,
        ))
    }

    /// The mean log error of the runs, each left out in turn. As a share of the run's own residuals,
    /// it can be compared between views. Nothing is gained by errors far below the noise.
    fn error(&self, kernel: &Kernel) -> Result<f64, Singular> {
        let (process, runs) = self.condition(kernel)?;
        let (errors, _) = process.leave_one_out();
        let share = |(row, &run): (usize, &usize)| {
            let size = self.scores.row(run).norm_squared() + 1.0;
            ((errors.row(row).norm_squared() + 1e-3) / size).ln()
        };
        Ok(runs.iter().enumerate().map(share).sum::<f64>() / runs.len() as f64)
    }
}

/// The mixtures of `scores` that a plane explains least.
fn curved_patterns(terms: &Matrix, scores: &Matrix, weights: &[f64]) -> Matrix {
    let [terms, weighted] =
        [terms, scores].map(|it| it.map_with_location(|run, _, entry| entry * weights[run]));
    let curvature = match linalg::least_squares(&terms, &weighted) {
        Ok(plane) => weighted - terms.clone() * plane,
        Err(Singular) => weighted,
    };
    // Their covariance takes a few runs for each to estimate.
    let most = (terms.nrows().saturating_sub(terms.ncols()) / 3).clamp(1, TUNED_COMPONENTS);
    let mixtures = principal_directions(&curvature.transpose(), most);
    linalg::product(view(scores), view(&mixtures))
}

/// At most [`MOST_RUNS`], each the one that adds most to those before: a pivoted Cholesky factor.
fn informative(kernel: &Kernel, states: &Points, noise: &[f64]) -> Vec<usize> {
    let mut waiting: Vec<_> = (0..states.len()).collect();
    if states.len() <= MOST_RUNS {
        return waiting;
    }
    let sites = kernel.sites(&kernel.features(states, 0.0));
    let (mut variances, mut factor) = (vec![1.0; states.len()], Vec::<Vec<f64>>::new());
    let pick = |_| {
        let gain = |place: usize| variances[waiting[place]] / (noise[waiting[place]] + JITTER);
        let best = (0..waiting.len()).max_by(|&a, &b| gain(a).total_cmp(&gain(b)))?;
        let run = waiting.swap_remove(best);
        let mut column: Vec<f64> = kernel
            .correlations(&sites, &sites.rows(run, 1).into())
            .data
            .into();
        for earlier in &factor {
            let shared = earlier[run];
            simd::update(&mut column, earlier, |own, earlier| own - shared * earlier);
        }
        let scale = (variances[run].max(0.0) + noise[run] + JITTER)
            .sqrt()
            .recip();
        simd::transform(&mut column, |entry| entry * scale);
        simd::update(&mut variances, &column, |variance, entry| {
            variance - entry * entry
        });
        factor.push(column);
        Some(run)
    };
    (0..MOST_RUNS).map_while(pick).collect()
}
