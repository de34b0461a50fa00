//! The mean of some samples, and their covariance in a form that needs no matrix of all the sites.

use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::field::{self, Grain};
use super::history::{History, Sample};
use super::mean::Mean;
use crate::gp::Covariance;
use crate::model::Variation;
use crate::numeric::linalg::{self, view};
use crate::numeric::{Fingerprint, Matrix, mean_and_sd};

/// The most directions that are kept of how samples vary together.
const RANK: usize = 40;
/// One is dropped if it holds less than this share of the variance.
const LEAST_SHARE: f64 = 1e-3;
/// How a sample's gaps are filled.
const FILLING: Grain = Grain {
    length: 0.3,
    most_readings: 128,
};
/// A site's own scatter is believed against the usual as if that came from this many samples.
const USUAL_SCATTER_SAMPLES: f64 = 5.0;
/// Where samples show no scatter, as one alone cannot, these shares of the values' spread are
/// assumed for a sample's level and for what it adds locally.
const ASSUMED_SDS: [f64; 2] = [0.2, 0.4];

/// How the samples' own covariance is mixed with that of a level and a smooth field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mix {
    /// The weight of the level and the field.
    pub shrinkage: f64,
    /// The field's length scale.
    pub length: f64,
    /// The share of its variance that is roughness.
    pub nugget: f64,
    /// A factor on the whole covariance.
    pub scale: f64,
    /// The degrees of freedom of a sample's own factor: the fewer, the more some samples vary.
    pub freedom: f64,
}

/// Covariances are those of a further sample around the mean.
pub(super) struct Moments {
    pub mean: Vec<f64>,
    /// A column for each leading direction, as long as its standard deviation.
    leading: Matrix,
    level_variance: f64,
    /// By site: the variance around a sample's level.
    local: Vec<f64>,
    /// What the directions lack of that, since they are few or gaps had to be filled.
    lacking: Vec<f64>,
    /// The variance of the mean itself.
    unsure: Vec<f64>,
}

impl Moments {
    pub fn of(history: &History, samples: &[&Sample]) -> Self {
        let mean = Mean::of(history, samples);
        let (sites, count) = (mean.values.len(), samples.len() as f64);
        let mut deviations = linalg::zeros(sites, samples.len());
        (deviations.as_mut_slice().par_chunks_mut(sites).zip(samples))
            .for_each(|(column, sample)| complete(history, sample, &mean.values, column));

        let levels: Vec<f64> = (0..samples.len())
            .map(|at| mean_and_sd(linalg::column(&deviations, at)).0)
            .collect();
        let mut squares = vec![0.0; sites];
        for (sample, level) in samples.iter().zip(&levels) {
            for (site, value) in sample.readings() {
                squares[site] += (value - mean.values[site] - level).powi(2);
            }
        }
        // A further sample lies farther from the mean than those that it was made from.
        let widening = (count + 1.0) / (count - 1.0).max(1.0);
        let usual = widening * squares.iter().sum::<f64>()
            / mean.counts.iter().sum::<usize>().max(1) as f64;
        let level_variance =
            widening * levels.iter().map(|level| level * level).sum::<f64>() / count;
        let [level_variance, usual] = match samples.len() > 1 && usual > f64::EPSILON {
            true => [level_variance, usual],
            false => ASSUMED_SDS.map(|sd| sd * sd),
        };
        let local: Vec<f64> = (squares.iter().zip(&mean.counts))
            .map(|(squares, &count)| {
                (widening * squares + USUAL_SCATTER_SAMPLES * usual)
                    / (count as f64 + USUAL_SCATTER_SAMPLES)
            })
            .collect();

        deviations *= (widening / count).sqrt();
        let leading = leading_directions(&deviations);
        let [mut whole, mut kept] = [vec![0.0; sites], vec![0.0; sites]];
        linalg::subtract_row_squares(&mut whole, &deviations);
        linalg::subtract_row_squares(&mut kept, &leading);
        let lacking = |site: usize| {
            let unmeasured = 1.0 - mean.counts[site] as f64 / count;
            (kept[site] - whole[site]).max(0.0) + unmeasured * local[site]
        };
        Self {
            lacking: (0..sites).map(lacking).collect(),
            mean: mean.values,
            leading,
            level_variance,
            local,
            unsure: mean.variances,
        }
    }

    /// The standard deviation of the field at a site.
    pub fn own_sd(&self, mix: Mix, site: usize) -> f64 {
        let mixed = mix.shrinkage * self.local[site] + (1.0 - mix.shrinkage) * self.lacking[site];
        (mix.scale * mixed).sqrt()
    }

    /// The standard deviation of the mean at each site.
    pub fn unsure_sds(&self, mix: Mix) -> impl Iterator<Item = f64> {
        self.unsure
            .iter()
            .map(move |variance| (mix.scale * variance).sqrt())
    }

    /// The level, and then the leading directions, each with an entry for every site.
    pub fn directions(&self, mix: Mix) -> impl Iterator<Item = Vec<f64>> {
        let level = vec![(mix.scale * mix.shrinkage * self.level_variance).sqrt(); self.mean.len()];
        let weight = (mix.scale * (1.0 - mix.shrinkage)).sqrt();
        let leading = self
            .leading
            .column_iter()
            .map(move |column| column.iter().map(|entry| weight * entry).collect());
        std::iter::once(level).chain(leading)
    }

    /// The covariance among a few `sites` under each of `mixes`. What they share is worked out once.
    pub fn covariances(&self, history: &History, mixes: &[Mix], sites: &[usize]) -> Vec<Matrix> {
        let places = history.coordinates.select_rows(sites);
        let correlation = |length: f64| {
            let (kernel, logs) = field::kernel(history, length);
            Covariance::new(kernel, &logs).between(&places, &places)
        };
        let unsure = Vec::from_iter(sites.iter().map(|&site| self.unsure[site].sqrt()));
        let of_mean = match unsure.iter().any(|&sd| sd > 0.0) {
            true => correlation(Variation::UNSURE_LENGTH)
                .map_with_location(|row, column, entry| unsure[row] * unsure[column] * entry),
            false => linalg::zeros(sites.len(), sites.len()),
        };
        let leading = self.leading.select_rows(sites);
        let together = linalg::product(view(&leading), view(&leading).transpose());
        let mixed = |mix: Mix, field: &Matrix| {
            let sds = Vec::from_iter(sites.iter().map(|&site| self.own_sd(mix, site)));
            let level = mix.shrinkage * self.level_variance;
            field.map_with_location(|row, column, entry| {
                let rough = if row == column { mix.nugget } else { 0.0 };
                let learned = (1.0 - mix.shrinkage) * together[(row, column)];
                mix.scale * (level + learned + of_mean[(row, column)])
                    + sds[row] * sds[column] * ((1.0 - mix.nugget) * entry + rough)
            })
        };
        let mut covariances = Vec::new();
        for alike in mixes.chunk_by(|one, other| one.length == other.length) {
            let field = correlation(alike[0].length);
            covariances.extend(alike.iter().map(|&mix| mixed(mix, &field)));
        }
        covariances
    }
}

/// Writes how far a sample lies from the `mean`: as measured, and in its gaps as its readings suggest.
fn complete(history: &History, sample: &Sample, mean: &[f64], deviations: &mut [f64]) {
    let gaps: Vec<usize> = (0..mean.len())
        .filter(|site| sample.sites.binary_search(site).is_err())
        .collect();
    sample
        .readings()
        .for_each(|(site, value)| deviations[site] = value - mean[site]);
    let filled = field::deviations(history, sample, mean, FILLING, &gaps);
    (gaps.into_iter().zip(filled)).for_each(|(site, value)| deviations[site] = value);
}

/// Columns `U` with `U Uᵀ` close to `D Dᵀ`, by subspace iteration, whose cost grows with the size of `D`.
///
/// Halko, Martinsson and Tropp (2011), "Finding Structure with Randomness".
fn leading_directions(deviations: &Matrix) -> Matrix {
    const ITERATIONS: usize = 3;
    let (mut rng, samples) = (Fingerprint::default().rng(), deviations.ncols());
    let mut basis = Matrix::from_fn(samples, samples.min(RANK), |_, _| {
        rng.sample(StandardNormal)
    });
    for _ in 0..ITERATIONS {
        let image = linalg::product(view(deviations), view(&basis));
        basis = linalg::product(view(deviations).transpose(), view(&image))
            .qr()
            .q();
    }
    let image = linalg::product(view(deviations), view(&basis));
    let (variances, turn) =
        linalg::principal_axes(linalg::product(view(&image).transpose(), view(&image)));
    // Beside the largest, which may be a level that dwarfs all else.
    let least = LEAST_SHARE * (variances.sum() - variances[0]).max(f64::EPSILON);
    let kept = variances
        .iter()
        .take_while(|&&variance| variance > least)
        .count();
    linalg::product(view(&image), view(&turn).subcols(0, kept))
}
