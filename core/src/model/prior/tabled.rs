//! A series' prior: a table over sites, carried to other points by interpolation.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Profile, Standardised, Variation};
use crate::domain::Points;
use crate::model::encoding::Encoding;
use crate::numeric::{Fingerprint, Matrix, simd};

/// The table has a site within this distance of all that it was learned for.
const COVERED: f64 = 0.05;
/// This much farther out, it knows no more than the spread of its values.
const REACH: f64 = 0.15;

#[derive(Debug)]
pub(super) struct Tabled {
    coordinates: Matrix,
    sites: HashMap<Fingerprint, usize>,
    /// By site: the value, the standard deviation, how unsure the value is, and then each direction.
    columns: Vec<Vec<f64>>,
}

impl Tabled {
    pub fn new(source: &Standardised, variation: &Variation, encoding: &Encoding) -> Self {
        let sds: Vec<f64> = source.sds.iter().map(|sd| sd.unwrap_or(1.0)).collect();
        let directions = std::iter::once(&variation.unsure)
            .chain(&variation.directions)
            .map(|direction| {
                let entries = direction.iter().zip(&sds);
                entries.map(|(&entry, sd)| f64::from(entry) * sd).collect()
            });
        let sites = source.points.iter().enumerate();
        Self {
            coordinates: encoding.encode(source.points),
            sites: sites
                .map(|(site, point)| (Fingerprint::default().with_numbers(point), site))
                .collect(),
            columns: [source.values.clone(), sds.clone()]
                .into_iter()
                .chain(directions)
                .collect(),
        }
    }

    pub fn profile(&self, points: &Points, coordinates: &Matrix) -> Profile {
        let weights = |row: usize| match self
            .sites
            .get(&Fingerprint::default().with_numbers(points.get(row)))
        {
            Some(&site) => (vec![(site, 1.0)], 0.0),
            None => self.around(
                coordinates.row(row).transpose().as_slice(),
                points.dimension(),
            ),
        };
        let (weights, distances): (Vec<_>, Vec<f64>) =
            (0..points.len()).into_par_iter().map(weights).unzip();
        let mut columns = self.columns.iter().map(|column| {
            let at = |weights: &Vec<(usize, f64)>| {
                weights
                    .iter()
                    .map(|&(site, weight)| weight * column[site])
                    .sum()
            };
            weights.iter().map(at).collect::<Vec<f64>>()
        });
        let [value, sd, unsure] = std::array::from_fn(|_| columns.next().unwrap_or_default());
        let beyond = |(unsure, distance): (&f64, f64)| {
            unsure.hypot(((distance - COVERED) / REACH).clamp(0.0, 1.0))
        };
        Profile {
            sd,
            beyond: unsure.iter().zip(distances).map(beyond).collect(),
            detail: vec![0.0; value.len()],
            slopes: Vec::new(),
            directions: columns.collect(),
            value,
        }
    }

    /// The weights of the nearest sites, and the distance to the very nearest. A weight falls to
    /// nothing at the first site that is left out, so that the surface has no steps.
    ///
    /// Franke and Nielson (1980), "Smooth Interpolation of Large Sets of Scattered Data".
    fn around(&self, point: &[f64], axes: usize) -> (Vec<(usize, f64)>, f64) {
        let mut nearest: Vec<(usize, f64)> = Vec::new();
        for (site, squared) in simd::squared_distances(&self.coordinates, point)
            .into_iter()
            .enumerate()
        {
            if nearest.len() <= 2 * axes + 2 || nearest.last().is_some_and(|last| squared < last.1)
            {
                nearest.truncate(2 * axes + 2);
                nearest.insert(
                    nearest.partition_point(|other| other.1 <= squared),
                    (site, squared),
                );
            }
        }
        let (least, most) = (nearest[0].1.sqrt(), nearest[nearest.len() - 1].1.sqrt());
        // The slack leaves some weight where all are equally far.
        let weight =
            |squared: f64| (1.0 / squared.sqrt().max(1e-12) - 0.999 / most.max(1e-12)).powi(2);
        let total: f64 = nearest.iter().map(|&(_, squared)| weight(squared)).sum();
        let weights = nearest
            .into_iter()
            .map(|(site, squared)| (site, weight(squared) / total));
        (weights.collect(), least)
    }
}
