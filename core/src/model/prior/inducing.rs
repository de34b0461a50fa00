//! Conditioning on more points than an exact process can hold.

use rayon::prelude::*;

use crate::gp::{Posterior, Rows};
use crate::numeric::linalg::{self, Singular, view, view_mut};
use crate::numeric::{Matrix, simd};

const INDUCING_POINTS: usize = 1500;
/// Source points in one unit of parallel work, whose sums are added up in a fixed order.
const POINTS_A_TASK: usize = 25_000;

/// A posterior on inducing points, and the whitened values whose mean best fits every source point.
///
/// With `V` the projection of the source points, they solve `(I + Vᵀ D⁻¹ V) t = Vᵀ D⁻¹ y`.
/// This is the mean of Titsias (2009), "Variational Learning of Inducing Variables in Sparse
/// Gaussian Processes". The variance is what the inducing points leave unknown.
pub(super) fn condition(
    prior: &Posterior,
    sites: &Matrix,
    values: &[f64],
    noise: &[f64],
) -> Result<(Posterior, Matrix), Singular> {
    let inducing = sites.select_rows(&spread_out(sites, INDUCING_POINTS));
    let count = inducing.nrows();
    let jitter: Vec<f64> = prior
        .covariance()
        .diagonal(&inducing)
        .iter()
        .map(|variance| 1e-7 * variance)
        .collect();
    let posterior = prior.observe(&inducing, &jitter)?;

    let tasks = Rows::from(sites)
        .chunks(POINTS_A_TASK)
        .into_par_iter()
        .map(|task| {
            let (mut normal, mut pull) = (linalg::zeros(count, count), linalg::zeros(count, 1));
            for block in task.blocks() {
                let projected = posterior.project(block);
                let mut weighted = projected.clone();
                for column in weighted.as_mut_slice().chunks_mut(block.len()) {
                    simd::update(column, &noise[block.range()], |entry, variance| {
                        entry / variance
                    });
                }
                let weighted = view(&weighted).transpose();
                linalg::add_product(view_mut(&mut normal), 1.0, weighted, view(&projected));
                linalg::add_product(
                    view_mut(&mut pull),
                    1.0,
                    weighted,
                    linalg::as_column(&values[block.range()]),
                );
            }
            (normal, pull)
        });
    let (mut normal, mut pull) = (Matrix::identity(count, count), linalg::zeros(count, 1));
    for (more_normal, more_pull) in tasks.collect::<Vec<_>>() {
        normal += more_normal;
        pull += more_pull;
    }
    Ok((
        posterior,
        linalg::solve_factored(&linalg::cholesky(normal)?, pull),
    ))
}

/// Up to `count` distinct sites, each the farthest from those before it.
fn spread_out(sites: &Matrix, count: usize) -> Vec<usize> {
    let (mut chosen, mut nearest) = (vec![0], vec![f64::INFINITY; sites.nrows()]);
    while chosen.len() < count {
        let latest: Vec<f64> = sites
            .row(chosen[chosen.len() - 1])
            .iter()
            .copied()
            .collect();
        simd::update(
            &mut nearest,
            &simd::squared_distances(sites, &latest),
            f64::min,
        );
        match nearest.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)) {
            Some((farthest, &distance)) if distance > 0.0 => chosen.push(farthest),
            _ => break,
        }
    }
    chosen
}
