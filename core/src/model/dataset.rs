//! Readings as the model sees them.

use std::collections::BTreeMap;

use super::units::Units;
use super::{Reading, Setup, Trials};
use crate::domain::Points;
use crate::gp::{Evidence, Gaussian, Sign};
use crate::numeric::{Fingerprint, Matrix, mean_and_sd};
use crate::value::{Beyond, Value};

/// Readings on the model's scale, in the order in which they arrived.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub(super) points: Points,
    /// The number, or the edge that the reading lies beyond. A trial's edge is zero.
    pub(super) values: Vec<f64>,
    /// The side of that edge, for a reading that is no number.
    pub(super) sides: Vec<Option<Beyond>>,
    /// The noise variance of each, unless it is to be learned.
    pub(super) variances: Vec<Option<f64>>,
    trials: Option<Trials>,
}

impl Dataset {
    /// `readings` as a model on this setup sees them.
    pub fn new(readings: &[Reading<Value>], setup: &Setup) -> Self {
        let (settings, dimension) = (&setup.settings, setup.encoding.domain().axes().len());
        let scale = settings.value_scale;
        let modelled = |reading: &Reading<Value>| {
            let number = reading.value.number();
            if settings.trials.is_some() {
                let side = if number > 0.0 {
                    Beyond::Above
                } else {
                    Beyond::Below
                };
                return (0.0, Some(side), Some(Trials::NOISE));
            }
            let sd = reading.sd.or(settings.noise_sd);
            let variance = sd.map(|sd| (sd / scale.stretch(number)).powi(2));
            (scale.to_model(number), reading.value.beyond(), variance)
        };
        let (values, sides, variances) = readings.iter().map(modelled).collect();
        let mut dataset = Self {
            points: Points::from_rows(dimension, readings.iter().map(|reading| &reading.point)),
            values,
            sides,
            variances,
            trials: settings.trials,
        };
        if setup.policy().reconciles_repeats {
            dataset.reconcile_repeats();
        }
        dataset
    }

    /// Where they were made.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// What they read, or the edges that they lie beyond.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// For each that is no number, the side of its edge.
    pub fn sides(&self) -> &[Option<Beyond>] {
        &self.sides
    }

    /// The places of those whose noise has to be learned.
    pub fn of_unstated_noise(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&place| self.variances[place].is_none())
    }

    /// The reading at `place` as a sign against this `edge`, unless it is a number.
    pub(super) fn sign(&self, place: usize, edge: f64, noise: f64) -> Option<Sign> {
        let side = self.sides[place]?;
        let sign = Sign::new(edge, side.sign(), noise);
        Some(self.trials.map_or(sign, |trials| trials.of(sign, side)))
    }

    /// The noise variance of each in a member's `units`, given the one that it has `learned`.
    pub(super) fn noises(&self, units: Units, learned: f64) -> Vec<f64> {
        let noise = |stated: &Option<f64>| stated.map_or(learned, |variance| units.noise(variance));
        self.variances.iter().map(noise).collect()
    }

    /// What each says of a member's process. They lie at the first of its `sites`.
    pub(super) fn evidence(
        &self,
        units: Units,
        learned_noise: f64,
        sites: &Matrix,
    ) -> Vec<Evidence> {
        let residuals = units.residuals(&self.values, sites).into_iter();
        let evidence = |(place, (value, noise)): (usize, (f64, f64))| {
            let sign = self.sign(place, value, noise);
            sign.map_or(Evidence::Plain(Gaussian { value, noise }), Evidence::Sign)
        };
        residuals
            .zip(self.noises(units, learned_noise))
            .enumerate()
            .map(evidence)
            .collect()
    }

    /// Whether these are `earlier` and then more.
    pub(super) fn starts_with(&self, earlier: &Self) -> bool {
        self.values.starts_with(&earlier.values)
            && self.sides.starts_with(&earlier.sides)
            && self.variances.starts_with(&earlier.variances)
            && (earlier.points.iter()).eq(self.points.iter().take(earlier.values.len()))
    }

    /// `seed` followed by the first `count` of them.
    pub(super) fn fingerprint(&self, seed: Fingerprint, count: usize) -> Fingerprint {
        (0..count).fold(seed, |digest, index| {
            let measured = [self.values[index], self.variances[index].unwrap_or(-1.0)];
            digest
                .with_numbers(self.points.get(index))
                .with_numbers(&measured)
                .with_numbers(self.sides[index].map(Beyond::sign).as_slice())
        })
    }

    /// Where repeats of one point scatter far beyond all their stated noise, believes the scatter.
    /// No surface passes through both of two exact readings, and a fit would strain to.
    fn reconcile_repeats(&mut self) {
        const FAR_BEYOND: f64 = 25.0;
        let mut sites: BTreeMap<Fingerprint, Vec<usize>> = BTreeMap::new();
        for (index, point) in self.points.iter().enumerate() {
            if self.variances[index].is_some() {
                let site = Fingerprint::default().with_numbers(point);
                sites.entry(site).or_default().push(index);
            }
        }
        for repeats in sites.into_values().filter(|repeats| repeats.len() > 1) {
            // A limit adds to the scatter only where the others lie on its wrong side.
            let number = repeats.iter().find(|&&index| self.sides[index].is_none());
            let usual = self.values[*number.unwrap_or(&repeats[0])];
            let values: Vec<f64> = repeats
                .iter()
                .map(|&index| self.nearest_to(usual, index))
                .collect();
            let scatter = mean_and_sd(&values).1.powi(2);
            let is_belied = |&index: &usize| self.variances[index] < Some(scatter / FAR_BEYOND);
            if repeats.iter().all(is_belied) {
                repeats
                    .iter()
                    .for_each(|&index| self.variances[index] = Some(scatter));
            }
        }
    }

    /// Of the values that the reading at `place` allows, the nearest to a `guess`.
    fn nearest_to(&self, guess: f64, place: usize) -> f64 {
        match self.sides[place] {
            None => self.values[place],
            Some(Beyond::Below) => guess.min(self.values[place]),
            Some(Beyond::Above) => guess.max(self.values[place]),
        }
    }
}
