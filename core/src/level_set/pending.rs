//! Points that will be measured, and how much that will lower the variance elsewhere.
//!
//! Each is treated as if it had returned its predicted mean, which moves no mean.
//! Desautels, Krause and Burdick (2014), "Parallelizing Exploration-Exploitation Tradeoffs in
//! Gaussian Process Bandit Optimization".

use faer::MatRef;

use crate::domain::Points;
use crate::gp::Whitener;
use crate::model::{Blend, Forecast, NextNoise, Probe};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, view, view_mut};

pub(super) struct Pending<'a> {
    blend: &'a Blend,
    /// The noise that each will have.
    pub noise: NextNoise,
    probe: Option<Probe>,
    whitener: Whitener,
}

/// A forecast's variance once the pending points are measured.
pub(super) struct Outlook<'a> {
    pub forecast: &'a Forecast,
    pub variance: Vec<f64>,
    /// The whitened covariance with the pending points, a column for each.
    explained: Vec<f64>,
}

impl<'a> Pending<'a> {
    pub fn new(blend: &'a Blend) -> Self {
        Self {
            blend,
            noise: blend.next_noise(),
            probe: None,
            whitener: Whitener::default(),
        }
    }

    /// Adds `points`, and brings `outlook` up to date with them.
    pub fn add(&mut self, points: &Points, outlook: &mut Outlook) {
        if points.is_empty() {
            return;
        }
        let added = Probe::new(self.blend, points);
        let cross = self.probe.as_ref().map_or_else(
            || linalg::zeros(0, points.len()),
            |probe| probe.covariance(self.blend, &added),
        );
        let mut corner = added.covariance(self.blend, &added);
        for (point, &mean) in added.mean.iter().enumerate() {
            let variance = corner[(point, point)];
            corner[(point, point)] =
                variance * (1.0 + 1e-8) + self.noise.at(mean, variance.max(0.0));
        }
        // Points that are singular beside the others would tell nothing more.
        let Ok(whitener) = self.whitener.extended(&cross, corner) else {
            return;
        };
        let Some((corner, link)) = whitener.latest() else {
            return;
        };

        let mut columns = linalg::product(
            view(&outlook.forecast.covariance(self.blend, &added)),
            view(corner).transpose(),
        );
        let earlier =
            MatRef::from_column_major_slice(&outlook.explained, columns.nrows(), link.nrows());
        linalg::add_product(view_mut(&mut columns), -1.0, earlier, view(link));
        outlook.explain(&columns);
        self.whitener = whitener;
        match &mut self.probe {
            Some(probe) => probe.append(&added),
            None => self.probe = Some(added),
        }
    }

    /// The outlook of `forecast`, given the points added so far.
    pub fn outlook<'b>(&self, forecast: &'b Forecast) -> Outlook<'b> {
        let mut outlook = Outlook {
            forecast,
            variance: forecast.variance().to_vec(),
            explained: Vec::new(),
        };
        if let Some(probe) = &self.probe {
            outlook.explain(
                &self
                    .whitener
                    .project(&forecast.covariance(self.blend, probe)),
            );
        }
        outlook
    }

    /// The covariance between two sets of points that will remain, and the variance that the
    /// first set will have lost.
    pub fn remaining(&self, left: &Probe, right: &Probe) -> (Matrix, Vec<f64>) {
        let (mut covariance, mut change) =
            (left.covariance(self.blend, right), vec![0.0; left.len()]);
        if let Some(probe) = &self.probe {
            let [left, right] = [left, right]
                .map(|side| self.whitener.project(&side.covariance(self.blend, probe)));
            linalg::add_product(
                view_mut(&mut covariance),
                -1.0,
                view(&left),
                view(&right).transpose(),
            );
            linalg::subtract_row_squares(&mut change, &left);
        }
        (covariance, change.into_iter().map(f64::abs).collect())
    }
}

impl Outlook<'_> {
    fn explain(&mut self, columns: &Matrix) {
        linalg::subtract_row_squares(&mut self.variance, columns);
        self.variance
            .iter_mut()
            .for_each(|variance| *variance = variance.max(0.0));
        self.explained.extend_from_slice(columns.as_slice());
    }
}
