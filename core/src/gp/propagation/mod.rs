//! Expectation propagation: each sign becomes the Gaussian reading that best stands in for it.
//!
//! Minka (2001), "Expectation Propagation for Approximate Bayesian Inference". All signs are
//! updated at once, after van Gerven et al. (2009), "Bayesian Source Localization with the
//! Multivariate Laplace Prior".

use super::{Gaussian, Posterior, Sign};
use crate::numeric::linalg::{self, Singular, as_column, view};
use crate::numeric::{Matrix, simd};

/// Signs that say the same would overshoot together, so each goes this share of its way.
const DAMPING: f64 = 0.6;
/// The sweeps end when no sign's view of the others moves by this many standard deviations.
const SETTLED: f64 = 0.02;
const MOST_SWEEPS: usize = 40;
/// A sign's noise is at least this share of the prior variance, which rounding leaves whole.
const LEAST_NOISE: f64 = 1e-8;

/// What was observed at one site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// A value.
    Plain(Gaussian),
    /// Only a side.
    Sign(Sign),
}

/// A process that has taken some evidence in.
#[derive(Clone, Debug)]
pub struct Conditioned {
    /// At the sites of that evidence, in order.
    pub posterior: Posterior,
    /// The reading that stands for each piece.
    pub readings: Vec<Gaussian>,
}

impl Conditioned {
    /// A `prior` that has seen nothing.
    pub fn new(prior: Posterior) -> Self {
        Self {
            posterior: prior,
            readings: Vec::new(),
        }
    }

    /// The value of each reading.
    pub fn values(&self) -> Vec<f64> {
        self.readings.iter().map(|one| one.value).collect()
    }

    /// After further `evidence`, in which each sign is weighed against all the rest.
    pub fn propagated(&self, sites: &Matrix, evidence: &[Evidence]) -> Result<Self, Singular> {
        self.observed(sites, self.stand_ins(sites, evidence, None)?)
    }

    /// The readings that [`Self::propagated`] takes. An `earlier` result for the same evidence
    /// saves sweeps.
    pub fn stand_ins(
        &self,
        sites: &Matrix,
        evidence: &[Evidence],
        earlier: Option<&[Gaussian]>,
    ) -> Result<Vec<Gaussian>, Singular> {
        let (mut plain, mut readings, mut rows, mut signs) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for (row, one) in evidence.iter().enumerate() {
            match *one {
                Evidence::Plain(reading) => {
                    plain.push(row);
                    readings.push(reading);
                }
                Evidence::Sign(sign) => {
                    rows.push(row);
                    signs.push(sign);
                }
            }
        }
        if signs.is_empty() {
            return Ok(readings);
        }
        // Plain readings need no sweeps, so these cost only the cube of the count of signs.
        let known = self.observed(&sites.select_rows(&plain), readings.clone())?;
        let joint = Joint::at(&known, &sites.select_rows(&rows));
        let start = earlier.map(|earlier| rows.iter().map(|&row| earlier[row]).collect());
        let mut numbered: Vec<_> = (plain.into_iter().zip(readings))
            .chain(rows.iter().copied().zip(joint.sweep(&signs, start)?))
            .collect();
        numbered.sort_by_key(|&(row, _)| row);
        Ok(numbered.into_iter().map(|(_, reading)| reading).collect())
    }

    /// After further `evidence`, in which each sign is weighed once, against what came before it.
    /// Earlier readings stay as they are, so it is the same however the evidence is batched.
    pub fn filtered(&self, sites: &Matrix, evidence: &[Evidence]) -> Result<Self, Singular> {
        let plain = |one: &Evidence| match *one {
            Evidence::Plain(reading) => Some(reading),
            Evidence::Sign(_) => None,
        };
        let readings = evidence.iter().map(plain).collect::<Option<_>>();
        let readings = readings.unwrap_or_else(|| Joint::at(self, sites).filter(evidence));
        self.observed(sites, readings)
    }

    fn observed(&self, sites: &Matrix, readings: Vec<Gaussian>) -> Result<Self, Singular> {
        let noise: Vec<f64> = readings.iter().map(|one| one.noise).collect();
        Ok(Self {
            posterior: self.posterior.observe(sites, &noise)?,
            readings: [self.readings.as_slice(), &readings].concat(),
        })
    }
}

/// The process at some sites, before their evidence.
struct Joint {
    mean: Vec<f64>,
    covariance: Matrix,
    least_noise: Vec<f64>,
}

impl Joint {
    fn at(process: &Conditioned, sites: &Matrix) -> Self {
        let posterior = &process.posterior;
        let projected = posterior.project(sites);
        let whitened = posterior.whitener().whiten(as_column(&process.values()));
        let mut least_noise = posterior.covariance().diagonal(sites);
        simd::transform(&mut least_noise, |variance| LEAST_NOISE * variance);
        Self {
            mean: linalg::product(view(&projected), view(&whitened))
                .data
                .into(),
            covariance: posterior.between((sites, &projected), (sites, &projected)),
            least_noise,
        }
    }

    fn stand_in(&self, row: usize, sign: Sign, (mean, variance): (f64, f64)) -> Gaussian {
        let noise = sign.noise.max(self.least_noise[row]);
        Sign { noise, ..sign }.stand_in(mean, variance.max(0.0))
    }

    fn filter(mut self, evidence: &[Evidence]) -> Vec<Gaussian> {
        let take = |(row, one): (usize, &Evidence)| {
            let (mean, variance) = (self.mean[row], self.covariance[(row, row)].max(0.0));
            let reading = match *one {
                Evidence::Plain(reading) => reading,
                Evidence::Sign(sign) => self.stand_in(row, sign, (mean, variance)),
            };
            let total = variance + reading.noise.max(self.least_noise[row]);
            let column = self.covariance.column(row).into_owned();
            let step = (reading.value - mean) / total;
            simd::update(&mut self.mean, column.as_slice(), move |mean, link| {
                mean + step * link
            });
            self.covariance.ger(-total.recip(), &column, &column, 1.0);
            reading
        };
        evidence.iter().enumerate().map(take).collect()
    }

    fn sweep(
        &self,
        signs: &[Sign],
        start: Option<Vec<Gaussian>>,
    ) -> Result<Vec<Gaussian>, Singular> {
        let unseen = |row: usize| (self.mean[row], self.covariance[(row, row)]);
        let mut cavities: Vec<(f64, f64)> = (0..signs.len()).map(unseen).collect();
        let alone = |row: usize| self.stand_in(row, signs[row], cavities[row]);
        let mut readings = start.unwrap_or_else(|| (0..signs.len()).map(alone).collect());
        for _ in 0..MOST_SWEEPS {
            let mut is_settled = true;
            for (row, (mean, variance)) in self.cavities(&readings)?.into_iter().enumerate() {
                let (sd, was) = ((variance + signs[row].noise).sqrt(), cavities[row]);
                is_settled &= (mean - was.0).abs() <= SETTLED * sd;
                cavities[row] = (mean, variance);
                let wanted = self.stand_in(row, signs[row], cavities[row]);
                readings[row] = damped(readings[row], wanted);
            }
            if is_settled {
                break;
            }
        }
        Ok(readings)
    }

    /// The mean and variance at each site, given the readings of all the others.
    fn cavities(&self, readings: &[Gaussian]) -> Result<Vec<(f64, f64)>, Singular> {
        let mut covariance = self.covariance.clone();
        let mut residuals = linalg::zeros(readings.len(), 1);
        for (row, reading) in readings.iter().enumerate() {
            covariance[(row, row)] += reading.noise;
            residuals[row] = reading.value - self.mean[row];
        }
        let lower = linalg::cholesky(covariance)?;
        let (inverse, alpha) = (
            linalg::invert_lower(&lower),
            linalg::solve_factored(&lower, residuals),
        );
        let cavity = |(row, reading): (usize, &Gaussian)| {
            let column = &linalg::column(&inverse, row)[row..];
            let total = simd::dot(column, column).recip();
            (
                reading.value - alpha[row] * total,
                (total - reading.noise).max(0.0),
            )
        };
        Ok(readings.iter().enumerate().map(cavity).collect())
    }
}

/// Part of the way from one reading to another, in precision and in value times precision.
fn damped(from: Gaussian, to: Gaussian) -> Gaussian {
    let (old, new) = ((1.0 - DAMPING) / from.noise, DAMPING / to.noise);
    Gaussian {
        value: (old * from.value + new * to.value) / (old + new),
        noise: (old + new).recip(),
    }
}

#[cfg(test)]
mod tests;
