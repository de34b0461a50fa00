//! Several models of one surface, weighted by how well each predicts readings that it has not seen.

use std::sync::Arc;

use rayon::prelude::*;

use super::member::{Member, held_counts};
use super::setup::Sites;
use super::transfer::Role;
use super::units::Units;
use super::{Dataset, LeftOut, Memo, Setup, Trials, weights};
use crate::domain::Points;
use crate::numeric::linalg::{Singular, add_product, as_column, view_mut, zeros};
use crate::numeric::{Matrix, simd};

/// Below this many readings, leaving one out says nothing.
pub const LEAST_TO_COMPARE: usize = 3;

/// The noise that a further reading will have.
#[derive(Clone, Copy, Debug)]
pub enum NextNoise {
    /// A number has this variance anywhere.
    Number(f64),
    /// A trial tells less, the surer its result is.
    Trial(Trials),
}

impl NextNoise {
    /// As a variance, where the surface has this `mean` and `variance`.
    pub fn at(self, mean: f64, variance: f64) -> f64 {
        match self {
            Self::Number(noise) => noise,
            Self::Trial(trials) => trials.equivalent_noise(mean, variance),
        }
    }
}

/// The fitted model. It is treated as one Gaussian, whose spread includes the members' disagreement.
#[derive(Debug)]
pub struct Blend {
    pub(super) setup: Arc<Setup>,
    pub(super) members: Vec<Member>,
    pub(super) weights: Vec<f64>,
    dataset: Dataset,
    pub(super) sites: Sites,
}

impl Blend {
    /// Fits every member afresh. `memo` only saves time, as does an `earlier` blend that is its start.
    pub fn fit(
        setup: Arc<Setup>,
        dataset: Dataset,
        memo: &Memo,
        earlier: Option<&Self>,
    ) -> Result<Self, Singular> {
        let sites = match earlier {
            Some(earlier) => earlier.sites_of(&dataset),
            None => setup.sites(&dataset.points),
        };
        let fit =
            |role: Role| Member::fit(role, &setup, sites.for_prior(role.prior()), &dataset, memo);
        let members = Role::all(
            &setup.settings,
            setup.priors.iter().map(|prior| &prior.data),
        )
        .into_par_iter()
        .map(fit)
        .collect::<Result<_, _>>()?;
        Ok(Self::weighted(setup, members, dataset, sites))
    }

    /// Whether `dataset` is this blend's and then more, on this very `setup`.
    pub fn is_start_of(&self, setup: &Arc<Setup>, dataset: &Dataset) -> bool {
        Arc::ptr_eq(&self.setup, setup) && dataset.starts_with(&self.dataset)
    }

    /// Whether [`Self::extended`] gives the fit of a `longer` dataset: no checkpoint lies between.
    pub fn holds_for(&self, longer: &Dataset) -> bool {
        let held = |dataset: &Dataset| held_counts(&self.setup, dataset);
        self.members
            .iter()
            .all(|member| member.role.is_incremental())
            && held(longer) == held(&self.dataset)
    }

    /// The blend after further readings, at the same hyperparameters.
    pub fn extended(&self, dataset: Dataset) -> Result<Self, Singular> {
        let sites = self.sites_of(&dataset);
        let extend = |member: &Member| {
            member.extended(&self.setup, sites.for_prior(member.role.prior()), &dataset)
        };
        let members = self
            .members
            .par_iter()
            .map(extend)
            .collect::<Result<_, _>>()?;
        Ok(Self::weighted(
            Arc::clone(&self.setup),
            members,
            dataset,
            sites,
        ))
    }

    fn sites_of(&self, longer: &Dataset) -> Sites {
        let added = longer.points.iter().skip(self.dataset.values.len());
        self.sites.followed_by(
            &self
                .setup
                .sites(&Points::from_rows(longer.points.dimension(), added)),
        )
    }

    fn weighted(
        setup: Arc<Setup>,
        mut members: Vec<Member>,
        dataset: Dataset,
        sites: Sites,
    ) -> Self {
        let weights = if members.len() == 1 {
            vec![1.0]
        } else if dataset.values.len() < LEAST_TO_COMPARE {
            let informed = members
                .iter()
                .filter(|member| member.role.prior().is_some())
                .count();
            members
                .iter()
                .map(|member| f64::from(member.role.prior().is_some()) / informed as f64)
                .collect()
        } else {
            let of_member = |member: &Member| {
                let predictions = member.left_out.iter().enumerate();
                predictions
                    .map(|(place, &one)| log_density(&dataset, place, one))
                    .collect()
            };
            let densities: Vec<Vec<f64>> = members.iter().map(of_member).collect();
            weights::stack(&densities, members[0].role.prior().is_none())
        };
        if setup.has_trials() && !dataset.values.is_empty() {
            even_out(&mut members, &weights);
        }
        Self {
            setup,
            members,
            weights,
            dataset,
            sites,
        }
    }

    /// What it is built on.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// What it was fitted to.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// Every hyperparameter that this fit rests on.
    pub fn memo(&self) -> Memo {
        let mut memo = Memo::default();
        let of_priors = self
            .setup
            .priors
            .iter()
            .filter_map(|prior| prior.scattered())
            .map(|source| &source.memo);
        of_priors
            .chain(self.members.iter().map(|member| &member.memo))
            .for_each(|part| memo.absorb(part));
        memo
    }

    /// A typical difference between values, on the model's scale.
    pub fn spread(&self) -> f64 {
        match (&self.dataset.values[..], self.setup.priors.first()) {
            ([] | [_], Some(prior)) if self.setup.settings.trials.is_none() => prior.scale,
            (values, _) => Units::of_readings(values, &self.dataset.sides, self.setup.focus).scale,
        }
    }

    /// The noise to expect of the next reading.
    pub fn next_noise(&self) -> NextNoise {
        if let Some(trials) = self.setup.settings.trials {
            return NextNoise::Trial(trials);
        }
        let noise = self.mix(|member| member.next_noise(&self.setup, &self.dataset));
        // The floor keeps coinciding points from being singular under an exact instrument.
        NextNoise::Number(noise.max(1e-8 * self.spread().powi(2)))
    }

    /// The variance of readings whose noise is not stated, on the model's scale.
    pub fn learned_noise(&self) -> f64 {
        self.mix(Member::learned_noise)
    }

    /// The weight of the member that knows the readings alone.
    pub fn weight_without_priors(&self) -> f64 {
        self.mix(|member| f64::from(member.role.prior().is_none()))
    }

    /// How the blend predicts each reading from the others.
    pub fn left_out(&self) -> Vec<LeftOut> {
        (0..self.dataset.values.len())
            .map(|place| self.left_out_of(place))
            .collect()
    }

    fn left_out_of(&self, place: usize) -> LeftOut {
        let miss = self.mix(|member| member.left_out[place].miss);
        let variance = self.mix(|member| {
            let own = member.left_out[place];
            own.variance + (own.miss - miss).powi(2)
        });
        LeftOut { miss, variance }
    }

    /// By how many standard deviations each reading lies above its prediction from the others. For a
    /// limit or a trial, that is the mean of what it allows.
    pub fn scores(&self) -> Vec<f64> {
        let score = |(place, LeftOut { miss, variance }): (usize, LeftOut)| {
            let score = miss / variance.sqrt();
            let sign = self.dataset.sign(place, score, 0.0);
            sign.map_or(score, |sign| sign.update(0.0, 1.0).0)
        };
        self.left_out().into_iter().enumerate().map(score).collect()
    }

    /// Each number as it was read, and for a limit the mean of what it allows.
    pub fn likely_values(&self) -> Vec<f64> {
        let likely = |(place, &value): (usize, &f64)| {
            let sign = self.dataset.sign(place, value, 0.0);
            sign.map_or(value, |sign| {
                let LeftOut { miss, variance } = self.left_out_of(place);
                sign.update(value - miss, variance).0
            })
        };
        self.dataset.values.iter().enumerate().map(likely).collect()
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let factors: usize = self
            .members
            .iter()
            .map(|member| member.solution.posterior.whitener().bytes())
            .sum();
        factors + 2 * self.sites.bytes() + self.setup.bytes()
    }

    fn mix(&self, of: impl Fn(&Member) -> f64) -> f64 {
        self.members
            .iter()
            .zip(&self.weights)
            .map(|(member, weight)| weight * of(member))
            .sum()
    }

    /// What turns a member's variances into the model's scale.
    pub(super) fn stretch(&self, member: usize) -> f64 {
        self.members[member].solution.units.scale.powi(2)
    }

    /// The blend's mean from each member's, which are left as offsets from it.
    pub(super) fn centre(&self, means: &mut [Vec<f64>]) -> Vec<f64> {
        let mut mean = vec![0.0; means[0].len()];
        for (own, &weight) in means.iter().zip(&self.weights) {
            simd::update(&mut mean, own, move |total, own| total + weight * own);
        }
        means
            .iter_mut()
            .for_each(|own| simd::update(own, &mean, |own, mean| own - mean));
        mean
    }

    /// The blend's variance from each member's, given its offsets from the blend's mean.
    pub(super) fn combine_variances(&self, own: &[&[f64]], offsets: &[Vec<f64>]) -> Vec<f64> {
        let mut total = vec![0.0; own[0].len()];
        for (index, own) in own.iter().enumerate() {
            let weight = self.weights[index];
            let stretch = weight * self.stretch(index);
            simd::update(&mut total, own, move |total, own| total + stretch * own);
            simd::update(&mut total, &offsets[index], move |total, offset| {
                total + weight * offset * offset
            });
        }
        total
    }

    /// The blend's covariance from each member's, given its offsets from the blend's mean.
    pub(super) fn combine_covariances(
        &self,
        own: impl IntoIterator<Item = Matrix>,
        left: &[Vec<f64>],
        right: &[Vec<f64>],
    ) -> Matrix {
        let mut total = zeros(left[0].len(), right[0].len());
        for (index, own) in own.into_iter().enumerate() {
            let weight = self.weights[index];
            let stretch = weight * self.stretch(index);
            simd::update(total.as_mut_slice(), own.as_slice(), move |total, own| {
                total + stretch * own
            });
            add_product(
                view_mut(&mut total),
                weight,
                as_column(&left[index]),
                as_column(&right[index]).transpose(),
            );
        }
        total
    }
}

/// Brings the members' hidden surfaces to one size. Sharp trials leave that size open, and members
/// that agree on every side would otherwise seem to disagree everywhere.
fn even_out(members: &mut [Member], weights: &[f64]) {
    let log_size = |member: &Member| {
        let squares = member
            .left_out
            .iter()
            .map(|one| one.variance + one.miss.powi(2));
        squares.sum::<f64>().ln() / 2.0
    };
    let sizes: Vec<f64> = members.iter().map(log_size).collect();
    let usual = simd::dot(&sizes, weights);
    for (member, size) in members.iter_mut().zip(sizes) {
        let (units, factor) = (&mut member.solution.units, (usual - size).exp());
        (units.centre, units.scale) = (factor * units.centre, factor * units.scale);
    }
}

/// Of the reading at `place` under a prediction of it, up to a constant.
fn log_density(dataset: &Dataset, place: usize, LeftOut { miss, variance }: LeftOut) -> f64 {
    match dataset.sign(place, miss, variance) {
        Some(sign) => sign.log_chance(0.0, 0.0),
        None => -0.5 * (miss * miss / variance + variance.ln()),
    }
}
