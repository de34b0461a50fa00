//! How probable a kernel is, given some runs.
//!
//! The plane and the covariance between outputs are integrated out, as in Conti and O'Hagan (2010),
//! "Bayesian emulation of complex multi-output and dynamic computer models".

use super::descent::descend;
use super::kernel::{Kernel, squared_distances};
use super::process::{Precision, Process};
use crate::domain::Points;
use crate::numeric::linalg::{self, Singular, view, view_mut};
use crate::numeric::{Matrix, simd};

/// Runs, with a few patterns of their outputs.
pub(super) struct Evidence {
    pub states: Points,
    /// The logarithm of each one's distance from the data, over that of a far run.
    pub remoteness: Vec<f64>,
    /// A row for each run, in units of the noise.
    pub values: Matrix,
}

impl Evidence {
    /// A more probable kernel, after at most so many steps, with its loss.
    pub fn tune(&self, kernel: &Kernel, steps: usize) -> Result<(Kernel, f64), Singular> {
        let with = |numbers: &[f64]| {
            let mut kernel = kernel.clone();
            kernel.numbers = numbers.to_vec();
            kernel
        };
        let slope = |numbers: &[f64]| self.slope(with(numbers)).ok();
        let (numbers, loss) = descend(slope, &kernel.numbers, steps).ok_or(Singular)?;
        Ok((with(&numbers), loss))
    }

    /// The loss `k/2 ln(|K| |Hᵀ K⁻¹ H|) + ν/2 ln |Yᵀ Q Y|` for `k` outputs and `ν` degrees of
    /// freedom, with the hyperpriors' part, and its gradient.
    pub fn slope(&self, kernel: Kernel) -> Result<(f64, Vec<f64>), Singular> {
        let noises: Vec<_> = self.remoteness.iter().map(|&it| kernel.noise(it)).collect();
        let totals: Vec<_> = noises.iter().map(|[own, remote]| own + remote).collect();
        let process = Process::new(kernel, &self.states, &totals, &self.values)?;
        let (outputs, freedom) = (self.values.ncols(), process.freedom());
        let whitened = view(&process.whitened);
        // What is far below the noise need not be explained, and a plane would leave nothing at all.
        let squares = linalg::product(whitened.transpose(), whitened)
            + Matrix::identity(outputs, outputs) * 1e-8 * freedom;
        let squares = linalg::cholesky(squares)?;
        let mut loss =
            outputs as f64 * process.log_volume() + freedom * squares.diagonal().map(f64::ln).sum();

        let Precision {
            matrix,
            weights,
            leverage,
        } = process.precision();
        let scaled = linalg::solve_factored(&squares, weights.transpose()) * freedom;
        let mut by_covariance = matrix * (0.5 * outputs as f64);
        linalg::add_product(
            view_mut(&mut by_covariance),
            -0.5,
            view(&weights),
            view(&scaled),
        );
        let by_terms = leverage * outputs as f64
            - linalg::product(view(&scaled).transpose(), view(&process.plane).transpose());

        let mut by_noise = [0.0; 3];
        for (run, ([own, remote], remoteness)) in noises.iter().zip(&self.remoteness).enumerate() {
            for (sum, change) in by_noise
                .iter_mut()
                .zip([*own, *remote, remote * remoteness])
            {
                *sum += 2.0 * by_covariance[(run, run)] * change;
            }
        }
        let mut gradient = self.by_geometry(&process, by_covariance, &by_terms);
        gradient.extend(by_noise);
        let numbers = process
            .kernel
            .numbers
            .iter()
            .zip(process.kernel.hyperpriors());
        for (slope, (number, (centre, sd))) in gradient.iter_mut().zip(numbers) {
            loss += 0.5 * ((number - centre) / sd).powi(2);
            *slope += (number - centre) / (sd * sd);
        }
        let is_finite = gradient.iter().chain([&loss]).all(|it| it.is_finite());
        is_finite.then_some((loss, gradient)).ok_or(Singular)
    }

    /// The gradient by the bends and the metric, from those by the covariance and the plane's terms.
    fn by_geometry(&self, process: &Process, mut pulls: Matrix, by_terms: &Matrix) -> Vec<f64> {
        let (kernel, sites) = (&process.kernel, &process.sites);
        let mut slopes = squared_distances(sites, sites);
        kernel.shape.differentiate(slopes.as_mut_slice());
        simd::update(pulls.as_mut_slice(), slopes.as_slice(), |pull, slope| {
            pull * slope
        });
        pulls.fill_diagonal(0.0);
        let totals = pulls.column_sum();
        let by_sites = linalg::product(view(&pulls), view(sites))
            .map_with_location(|run, axis, pull| 2.0 * (pull - totals[run] * sites[(run, axis)]));

        let (count, metric) = (kernel.dimension(), kernel.metric());
        let features = kernel.features(&self.states, 0.0);
        let by_features = by_terms.columns(0, count)
            + linalg::product(view(&by_sites), view(&metric).transpose());
        let nudge = 1e-6;
        let bent = (kernel.features(&self.states, nudge) - &features) / nudge;
        let by_bends = (0..count).map(|axis| by_features.column(axis).dot(&bent.column(axis)));
        let by_metric = linalg::product(view(&features).transpose(), view(&by_sites));
        let by_numbers =
            by_metric.map_with_location(|axis, direction, slope| match axis == direction {
                true => by_metric.column(direction).dot(&metric.column(direction)),
                false => slope * metric[(direction, direction)],
            });
        by_bends.chain(by_numbers.iter().copied()).collect()
    }
}
