//! Samples on one list of sites.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::censoring::Pool;
use crate::domain::{Domain, Points};
use crate::model::{Encoding, PriorData, ValueScale};
use crate::numeric::{Fingerprint, Matrix, mean_and_sd, sample, simd};

/// Beyond this many sites, a reading at one that is seldom measured counts for the nearest other.
const MOST_SITES: usize = 12_000;
/// Off the candidates, readings share a site when they agree to this share of each axis.
const SAME_SITE: f64 = 1e-3;
/// Up to this many cells become sites too, so that what is learned reaches the whole map.
const MOST_ADDED_CELLS: usize = 2048;
/// A cell this near a site, as a share of the axes, is left to be interpolated.
const NEAR: f64 = 0.015;

/// Values are on the model's scale, less `centre` and over `spread`.
pub(super) struct History {
    pub encoding: Encoding,
    pub points: Points,
    pub coordinates: Matrix,
    pub samples: Vec<Sample>,
    pub centre: f64,
    pub spread: f64,
}

/// What was measured of one sample, by rising site. Repeats are averaged.
pub(super) struct Sample {
    pub sites: Vec<usize>,
    pub values: Vec<f64>,
}

impl History {
    /// `None` if there is no value at all.
    pub fn new(domain: &Arc<Domain>, scale: ValueScale, given: &[Arc<PriorData>]) -> Option<Self> {
        let encoding = Encoding::new(Arc::clone(domain));
        let (mut points, mut places) = gather(domain, given);
        if points.is_empty() {
            return None;
        }
        if points.len() > MOST_SITES {
            points = thin(&encoding, &points, &mut places);
        }
        add_cells(&encoding, &mut points);

        let pool = Pool::of(given, scale);
        let on_sites = |(data, places): (&Arc<PriorData>, Vec<usize>)| {
            Sample::new(places.into_iter().zip(pool.filled(data)))
        };
        let mut samples: Vec<Sample> = given.par_iter().zip(places).map(on_sites).collect();
        let all: Vec<f64> = samples
            .iter()
            .flat_map(|sample| &sample.values)
            .copied()
            .collect();
        let (centre, spread) = mean_and_sd(&all);
        let spread = if spread > 0.0 {
            spread
        } else {
            centre.abs().max(1.0)
        };
        for sample in &mut samples {
            simd::transform(&mut sample.values, move |value| (value - centre) / spread);
        }
        Some(Self {
            coordinates: encoding.encode(&points),
            encoding,
            points,
            samples,
            centre,
            spread,
        })
    }
}

impl Sample {
    fn new(readings: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut totals: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
        for (site, value) in readings {
            let (sum, count) = totals.entry(site).or_default();
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
        let (sites, values) = (totals.into_iter())
            .map(|(site, (sum, count))| (site, sum / count))
            .unzip();
        Self { sites, values }
    }

    pub fn readings(&self) -> impl Iterator<Item = (usize, f64)> {
        self.sites.iter().copied().zip(self.values.iter().copied())
    }

    /// At most `count` of its readings, spread over its sites.
    pub fn thinned(&self, count: usize) -> Self {
        let kept = sample::stratified(self.sites.len(), count, &mut Fingerprint::default().rng());
        let (sites, values) = kept
            .iter()
            .map(|&at| (self.sites[at], self.values[at]))
            .unzip();
        Self { sites, values }
    }
}

/// The distinct sites, and the site of each reading of each sample.
fn gather(domain: &Domain, samples: &[Arc<PriorData>]) -> (Points, Vec<Vec<usize>>) {
    let mut points = Points::new(domain.axes().len());
    let (mut exact, mut sites) = (HashMap::new(), HashMap::new());
    let mut site_of = |point: &[f64]| {
        *exact
            .entry(Fingerprint::default().with_numbers(point))
            .or_insert_with(|| {
                let candidate = domain
                    .is_listed()
                    .then(|| domain.candidate_index(point))
                    .flatten();
                let site = candidate.map_or(point, |index| domain.candidates().get(index));
                let rounded = (domain.axes().iter().zip(site))
                    .map(|(axis, &at)| (axis.to_unit(at) / SAME_SITE).round());
                let key = Fingerprint::default().with_numbers(&rounded.collect::<Vec<_>>());
                *sites.entry((candidate, key)).or_insert_with(|| {
                    points.push(site);
                    points.len() - 1
                })
            })
    };
    let places = (samples.iter()).map(|sample| sample.points.iter().map(&mut site_of).collect());
    let places = places.collect();
    (points, places)
}

/// The sites that are measured most often. Readings elsewhere move to the nearest of them.
fn thin(encoding: &Encoding, points: &Points, places: &mut [Vec<usize>]) -> Points {
    let mut counts = vec![0_u32; points.len()];
    places.iter().flatten().for_each(|&site| counts[site] += 1);
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by_cached_key(|&site| {
        (
            Reverse(counts[site]),
            Fingerprint::default().with(site as u64),
        )
    });
    let kept = points.select(&order[..MOST_SITES]);
    let (all, targets) = (encoding.encode(points), encoding.encode(&kept));
    let nearest = |site: usize| {
        let distances = simd::squared_distances(&targets, all.row(site).transpose().as_slice());
        (0..distances.len())
            .min_by(|&a, &b| distances[a].total_cmp(&distances[b]))
            .unwrap_or(0)
    };
    let moved: Vec<usize> = (0..points.len()).into_par_iter().map(nearest).collect();
    places
        .iter_mut()
        .flatten()
        .for_each(|site| *site = moved[*site]);
    kept
}

fn add_cells(encoding: &Encoding, points: &mut Points) {
    let cells = encoding.domain().cells().points();
    let cells = cells.select(&sample::stratified(
        cells.len(),
        MOST_ADDED_CELLS,
        &mut Fingerprint::default().rng(),
    ));
    let mut distances = vec![f64::INFINITY; cells.len()];
    simd::approach(
        &mut distances,
        &encoding.encode(&cells),
        &encoding.encode(points),
    );
    let far = cells
        .iter()
        .zip(distances)
        .filter(|(_, distance)| *distance > NEAR * NEAR);
    far.for_each(|(cell, _)| points.push(cell));
}
