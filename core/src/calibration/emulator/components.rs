//! Residuals emulated through their principal components.
//!
//! The components share one kernel and each has its own variance, as in Conti and O'Hagan (2010),
//! "Bayesian emulation of complex multi-output and dynamic computer models".

use std::ops::Range;

use nalgebra::DVector;

use super::features::Features;
use super::process::{Predicted, Process};
use crate::calibration::parameters::Parameters;
use crate::domain::Points;
use crate::gp::{Hyperposterior, Hyperpriors, Kernel, Noise, Shape};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, Singular, view};

const MOST_COMPONENTS: usize = 32;
/// A component that varies less than this, in units of the noise, is left out.
const NEGLIGIBLE: f64 = 1e-4;
/// The kernel is fitted to at most this many components: those that a plane explains least.
const FITTED_COMPONENTS: usize = 5;
const FITTING_STEPS: usize = 15;

/// An emulator of some runs' residuals in every experiment.
#[derive(Debug)]
pub(super) struct Components {
    features: Features,
    /// The least-squares plane of each component: a row for each slope, and one for the level.
    trend: Matrix,
    process: Process,
    /// Each component's variance, as a multiple of the process's.
    variances: Vec<f64>,
    pub subspaces: Vec<Subspace>,
    /// For each run, the squared error to expect had it been left out.
    pub errors: Vec<f64>,
}

/// The directions in which one experiment's residuals vary from run to run.
#[derive(Debug)]
pub(super) struct Subspace {
    /// Orthonormal columns.
    directions: Matrix,
    /// Which of the emulator's components are along them.
    components: Range<usize>,
    /// The mean residual at right angles to them, and its squared length.
    pub remainder: DVector<f64>,
    pub squared_remainder: f64,
    /// What the directions leave out, as a variance in each other direction.
    pub left_out: f64,
}

impl Components {
    /// Fits to runs at `states`, given each experiment's residuals with a column for each run.
    pub fn fit(
        parameters: &Parameters,
        states: &Points,
        residuals: &[Matrix],
    ) -> Result<Self, Singular> {
        let mut subspaces: Vec<Subspace> = Vec::new();
        for experiment in residuals {
            subspaces.push(Subspace::of(
                experiment,
                subspaces
                    .last()
                    .map_or(0, |subspace| subspace.components.end),
            ));
        }
        let mut scores = linalg::zeros(
            states.len(),
            subspaces
                .last()
                .map_or(0, |subspace| subspace.components.end),
        );
        for (subspace, experiment) in subspaces.iter().zip(residuals) {
            let along = linalg::product(view(experiment).transpose(), view(&subspace.directions));
            scores
                .columns_range_mut(subspace.components.clone())
                .copy_from(&along);
        }

        let features = Features::new(parameters, states);
        let sites = features.sites(states);
        let plane = plane_terms(&sites, parameters.count());
        let mut trend = linalg::least_squares(&plane, &scores)?;
        let mut process = fit_process(&sites, &(&scores - plane * &trend))?;
        let freedom = (states.len().saturating_sub(trend.nrows())).max(1) as f64;
        let mut variances = Vec::new();
        for subspace in &mut subspaces {
            variances.extend(
                subspace
                    .decorrelate(&mut process.whitened, &mut trend)
                    .iter()
                    .map(|sum| sum.max(0.0) / freedom),
            );
        }

        let Predicted {
            means: misses,
            variances: shared,
        } = process.leave_one_out();
        let total: f64 = variances.iter().sum();
        let error = |run: usize| misses.row(run).norm_squared() + total * shared[run] + NEGLIGIBLE;
        let errors = (0..states.len()).map(error).collect();
        Ok(Self {
            features,
            trend,
            process,
            variances,
            subspaces,
            errors,
        })
    }

    pub fn predict(&self, states: &Points) -> Predicted {
        let sites = self.features.sites(states);
        let plane = plane_terms(&sites, self.features.parameters());
        let mut predicted = self.process.predict(&sites);
        linalg::add_product(
            linalg::view_mut(&mut predicted.means),
            1.0,
            view(&plane),
            view(&self.trend),
        );
        predicted
    }

    /// The mean and variance of an experiment's residual along each of its directions.
    pub fn along<'a>(
        &'a self,
        subspace: &Subspace,
        predicted: &'a Predicted,
        row: usize,
    ) -> impl Iterator<Item = (f64, f64)> + use<'a> {
        subspace.components.clone().map(move |index| {
            (
                predicted.means[(row, index)],
                self.variances[index] * predicted.variances[row],
            )
        })
    }

    /// The mean and variance of each of an experiment's residuals.
    pub fn residuals(
        &self,
        subspace: &Subspace,
        predicted: &Predicted,
        row: usize,
    ) -> Vec<[f64; 2]> {
        let mut residuals: Vec<_> = subspace
            .remainder
            .iter()
            .map(|&mean| [mean, subspace.left_out])
            .collect();
        for (index, (mean, variance)) in self.along(subspace, predicted, row).enumerate() {
            for (residual, loading) in residuals
                .iter_mut()
                .zip(linalg::column(&subspace.directions, index))
            {
                *residual = [
                    residual[0] + loading * mean,
                    residual[1] + loading * loading * variance,
                ];
            }
        }
        residuals
    }

    pub fn bytes(&self) -> usize {
        let entries: usize = self
            .subspaces
            .iter()
            .map(|subspace| subspace.directions.len())
            .sum();
        self.process.bytes() + size_of::<f64>() * entries
    }
}

impl Subspace {
    fn of(residuals: &Matrix, first: usize) -> Self {
        let (values, runs) = residuals.shape();
        let mean = residuals.column_mean();
        let centred = residuals.map_with_location(|value, _, residual| residual - mean[value]);
        let least = NEGLIGIBLE * (runs as f64).sqrt();
        let directions = principal_directions(&centred, least, MOST_COMPONENTS);
        let explained = linalg::product(view(&directions).transpose(), view(&centred));
        let unexplained = centred - linalg::product(view(&directions), view(&explained));
        let others = (values - directions.ncols()).max(1);
        let remainder = &mean - &directions * directions.tr_mul(&mean);
        Self {
            components: first..first + directions.ncols(),
            left_out: unexplained.norm_squared() / (runs * others) as f64,
            squared_remainder: remainder.norm_squared(),
            remainder,
            directions,
        }
    }

    /// How many directions are not emulated.
    pub fn other_directions(&self) -> usize {
        self.directions.nrows() - self.directions.ncols()
    }

    /// Turns the directions so that the emulator's errors along them are independent, and gives
    /// each one's sum of whitened squares. Noise looks the same from every angle.
    fn decorrelate(&mut self, whitened: &mut Matrix, trend: &mut Matrix) -> Vec<f64> {
        if self.components.is_empty() {
            return Vec::new();
        }
        let own = whitened.columns_range(self.components.clone());
        let turn = linalg::principal_axes(own.tr_mul(&own)).1;
        for matrix in [&mut *whitened, trend] {
            let turned = matrix.columns_range(self.components.clone()) * &turn;
            matrix
                .columns_range_mut(self.components.clone())
                .copy_from(&turned);
        }
        self.directions = linalg::product(view(&self.directions), view(&turn));
        self.components
            .clone()
            .map(|index| whitened.column(index).norm_squared())
            .collect()
    }
}

/// Up to `most` left singular vectors whose singular values pass `least`, the largest first.
fn principal_directions(matrix: &Matrix, least: f64, most: usize) -> Matrix {
    if matrix.is_empty() {
        return linalg::zeros(matrix.nrows(), 0);
    }
    let (squares, mixtures) =
        linalg::principal_axes(linalg::product(view(matrix).transpose(), view(matrix)));
    // Squaring leaves half the digits, so the smallest values are only rounding.
    let least = (least * least).max(1e-13 * squares[0]);
    let count = squares
        .iter()
        .take(most.min(matrix.nrows()))
        .take_while(|&&square| square > least)
        .count();
    let mut directions = linalg::product(view(matrix), view(&mixtures).subcols(0, count));
    for mut direction in directions.column_iter_mut() {
        direction.normalize_mut();
    }
    directions
}

/// The parameters, and a last column of ones.
fn plane_terms(sites: &Matrix, parameters: usize) -> Matrix {
    Matrix::from_fn(sites.nrows(), parameters + 1, |row, term| {
        if term < parameters {
            sites[(row, term)]
        } else {
            1.0
        }
    })
}

/// Fits a stationary plus linear kernel to what the planes leave, with the shape that suits best.
fn fit_process(sites: &Matrix, curvature: &Matrix) -> Result<Process, Singular> {
    let least = (1e-2 * curvature.norm()).max(NEGLIGIBLE);
    let patterns =
        principal_directions(curvature, least, FITTED_COMPONENTS) * (sites.nrows() as f64).sqrt();

    let mut hyperpriors = Hyperpriors::default();
    let lengths: Vec<_> = (0..sites.ncols())
        .map(|axis| (axis, hyperpriors.log_normal(6.0, 1.5)))
        .collect();
    let plane = Kernel::Constant + Kernel::Linear(0..sites.ncols()).scaled(hyperpriors.fixed(0.5));
    let amplitude = hyperpriors.log_normal(5.0, 2.5);
    let noise = vec![Noise::Learned(hyperpriors.log_normal(1e-3, 3.0)); sites.nrows()];
    let fitted = [Shape::Matern52, Shape::Rbf]
        .into_iter()
        .filter_map(|shape| {
            let kernel =
                (Kernel::stationary(shape, lengths.clone()) + plane.clone()).scaled(amplitude);
            let model = Hyperposterior {
                kernel: &kernel,
                hyperpriors: &hyperpriors,
                sites,
                values: patterns.as_slice(),
                noise: &noise,
            };
            let logs = model.maximise(hyperpriors.medians(), FITTING_STEPS).ok()?;
            Some((
                model.loss(&logs).ok()?,
                Process::new(&model, &logs, curvature).ok()?,
            ))
        });
    fitted
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, process)| process)
        .ok_or(Singular)
}
