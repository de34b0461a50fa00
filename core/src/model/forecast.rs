//! The blend's mean and variance over a fixed set of points.

use std::sync::Arc;

use rayon::prelude::*;

use super::member::Member;
use super::setup::Sites;
use super::{Blend, Probe};
use crate::domain::Points;
use crate::gp::Chart;
use crate::numeric::Matrix;

/// What the blend says at each of some points, on the model's scale.
#[derive(Debug)]
pub struct Forecast {
    sites: Sites,
    charts: Vec<Chart>,
    offsets: Vec<Vec<f64>>,
    mean: Vec<f64>,
    variance: Vec<f64>,
}

impl Forecast {
    /// Predicts `points`, keeping at most `budget` bytes to speed up [`Self::extended`].
    pub fn new(blend: &Blend, points: &Points, budget: usize) -> Self {
        Self::afresh(blend, blend.setup.sites(points), budget)
    }

    /// The same points under another blend on the same setup.
    #[must_use]
    pub fn refitted(&self, blend: &Blend, budget: usize) -> Self {
        Self::afresh(blend, self.sites.clone(), budget)
    }

    /// The same points under a blend that [`Blend::extended`] made from this forecast's.
    #[must_use]
    pub fn extended(&self, blend: &Blend, budget: usize) -> Self {
        let share = budget / blend.members.len();
        let extend = |(member, chart): (&Member, &Chart)| {
            chart.extended(&member.solution.posterior, &member.solution.whitened, share)
        };
        let charts = blend
            .members
            .par_iter()
            .zip(&self.charts)
            .map(extend)
            .collect();
        Self::combined(blend, self.sites.clone(), charts)
    }

    fn afresh(blend: &Blend, sites: Sites, budget: usize) -> Self {
        let share = budget / blend.members.len();
        let chart = |member: &Member| {
            Chart::new(
                &member.solution.posterior,
                &member.solution.whitened,
                Arc::clone(sites.for_prior(member.role.prior())),
                share,
            )
        };
        let charts = blend.members.par_iter().map(chart).collect();
        Self::combined(blend, sites, charts)
    }

    fn combined(blend: &Blend, sites: Sites, charts: Vec<Chart>) -> Self {
        let mean_of = |(member, chart): (&Member, &Chart)| {
            member.solution.units.values(chart.mean(), chart.cells())
        };
        let mut offsets: Vec<Vec<f64>> = blend.members.iter().zip(&charts).map(mean_of).collect();
        let mean = blend.centre(&mut offsets);
        let variance = blend.combine_variances(
            &charts.iter().map(Chart::variance).collect::<Vec<_>>(),
            &offsets,
        );
        Self {
            sites,
            charts,
            offsets,
            mean,
            variance,
        }
    }

    /// The mean at each point.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The variance of the surface at each point, without noise.
    pub fn variance(&self) -> &[f64] {
        &self.variance
    }

    /// The mean and variance under the member without a prior, if there are others beside it.
    pub fn without_priors(&self, blend: &Blend) -> Option<impl Iterator<Item = (f64, f64)>> {
        let is_alone = |member: &Member| member.role.prior().is_none();
        let index =
            (blend.members.iter().position(is_alone)).filter(|_| blend.members.len() > 1)?;
        let means =
            (self.mean.iter().zip(&self.offsets[index])).map(|(mean, offset)| mean + offset);
        let stretch = blend.stretch(index);
        Some(
            means.zip(
                self.charts[index]
                    .variance()
                    .iter()
                    .map(move |own| stretch * own),
            ),
        )
    }

    /// The points' features, in which distances are free of the user's units.
    pub fn coordinates(&self) -> &Matrix {
        self.sites.for_prior(None)
    }

    /// Some of the points, for their joint posterior.
    pub fn probe(&self, blend: &Blend, indices: &[usize]) -> Probe {
        let select =
            |(member, chart): (&Member, &Chart)| chart.select(&member.solution.posterior, indices);
        Probe {
            mean: indices.iter().map(|&index| self.mean[index]).collect(),
            parts: blend
                .members
                .par_iter()
                .zip(&self.charts)
                .map(select)
                .collect(),
            offsets: self
                .offsets
                .iter()
                .map(|own| indices.iter().map(|&index| own[index]).collect())
                .collect(),
        }
    }

    /// The covariance of the surface between every point and those of `probe`.
    pub fn covariance(&self, blend: &Blend, probe: &Probe) -> Matrix {
        // One member at a time: each is large, and is made in parallel itself.
        let own = (blend.members.iter().zip(&self.charts).zip(&probe.parts)).map(
            |((member, chart), (sites, projected))| {
                chart.covariance_with(&member.solution.posterior, sites, projected)
            },
        );
        blend.combine_covariances(own, &self.offsets, &probe.offsets)
    }

    /// Frees what only makes it fast.
    pub fn release(&self) {
        self.charts.iter().for_each(Chart::release);
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let own = (self.offsets.len() + 2) * self.mean.len() * size_of::<f64>();
        own + self.sites.bytes() + self.charts.iter().map(Chart::bytes).sum::<usize>()
    }
}
