//! Scatter that the model cannot explain, and that nothing lays at the instrument's door.
//!
//! Either the instrument is noisy and the surface smooth, or each reading is what its cell really
//! holds, as with a soil sample. Single readings cannot tell the two apart, so both are believed
//! by half.

use std::collections::{BTreeMap, HashMap};

use crate::domain::Domain;
use crate::model::Blend;
use crate::numeric::{Fingerprint, mean_and_sd};

/// Repeats that scatter by this share of the unexplained variance show that it is the instrument's.
const SHOWN_BY_REPEATS: f64 = 0.25;

/// The default has none.
#[derive(Debug, Default)]
pub(super) struct Roughness {
    /// What each cell may add to the smooth surface, on the model's scale.
    pub variance: f64,
    measured: HashMap<Fingerprint, Measured>,
}

/// What was read at one site.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measured {
    pub value: f64,
    /// How many readings came before the first of this site.
    pub place: usize,
}

impl Roughness {
    pub fn of(blend: &Blend, domain: &Domain) -> Self {
        let dataset = blend.dataset();
        let mut sites: BTreeMap<Fingerprint, Vec<usize>> = BTreeMap::new();
        for place in dataset.of_unstated_noise() {
            let point = dataset.points().get(place);
            let candidate = domain
                .is_listed()
                .then(|| domain.candidate_index(point))
                .flatten();
            let site = candidate.map_or(point, |index| domain.candidates().get(index));
            sites.entry(key(site)).or_default().push(place);
        }

        let (mut measured, mut squares, mut repeats) = (HashMap::new(), 0.0, 0);
        let likely = blend.likely_values();
        for (site, places) in sites {
            let numbers = places.iter().filter(|&&at| dataset.sides()[at].is_none());
            let numbers = Vec::from_iter(numbers.map(|&at| likely[at]));
            squares += mean_and_sd(&numbers).1.powi(2) * numbers.len() as f64;
            repeats += numbers.len().saturating_sub(1);
            let (value, _) = mean_and_sd(&Vec::from_iter(places.iter().map(|&at| likely[at])));
            let told = places.iter().map(|&at| key(dataset.points().get(at)));
            let place = places[0];
            measured.extend(
                told.chain([site])
                    .map(|key| (key, Measured { value, place })),
            );
        }
        let variance = blend.learned_noise();
        if measured.is_empty() || squares > SHOWN_BY_REPEATS * variance * repeats as f64 {
            return Self::default();
        }
        Self { variance, measured }
    }

    /// The reading at `point`, if the surface may pass through it.
    pub fn at(&self, point: &[f64]) -> Option<Measured> {
        self.measured.get(&key(point)).copied()
    }
}

fn key(point: &[f64]) -> Fingerprint {
    Fingerprint::default().with_numbers(point)
}
