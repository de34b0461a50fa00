//! Where tempering starts: all over the unit cube, and wherever the density is suspected.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::mixture::Mixture;
use crate::domain::Points;

/// Half widths of the boxes around each anchor.
const REACHES: [f64; 4] = [0.1, 0.01, 1e-3, 1e-4];

/// Where the density is suspected to be high. Each covers the first coordinates of a state.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// States that may each lie on a narrow peak.
    pub anchors: Option<&'a Points>,
    /// Sets of states that may be like its draws.
    pub clouds: &'a [&'a Points],
}

/// Equal parts of the whole cube, of boxes around the anchors, and of each cloud.
pub struct Start {
    dimension: usize,
    /// Each box's interval on the anchors' axes, and its density.
    boxes: Vec<(Vec<(f64, f64)>, f64)>,
    clouds: Vec<Mixture>,
}

impl Start {
    pub fn new(dimension: usize, hints: Hints) -> Self {
        let around = |anchor: &[f64], reach: f64| {
            let interval = |unit: f64| ((unit - reach).max(0.0), (unit + reach).min(1.0));
            let sides: Vec<_> = anchor
                .iter()
                .map(|unit| interval(unit.clamp(0.0, 1.0)))
                .collect();
            let density = sides
                .iter()
                .map(|(low, high)| (high - low).recip())
                .product();
            (sides, density)
        };
        let anchors = hints.anchors.into_iter().flat_map(Points::iter);
        let boxes = anchors.flat_map(|anchor| REACHES.map(|reach| around(anchor, reach)));
        Self {
            dimension,
            boxes: boxes.collect(),
            clouds: hints
                .clouds
                .iter()
                .filter_map(|it| Mixture::fit(it.iter()))
                .collect(),
        }
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Vec<f64> {
        let parts = self.clouds.len() + 1 + usize::from(!self.boxes.is_empty());
        let part = rng.random_range(0..parts);
        let mut state = match (self.clouds.get(part), self.boxes.choose(rng)) {
            (Some(cloud), _) => cloud.draw(rng),
            (None, Some((sides, _))) if part + 1 == parts => sides
                .iter()
                .map(|&(low, high)| rng.random_range(low..high))
                .collect(),
            (None, _) => Vec::new(),
        };
        state.resize_with(self.dimension, || rng.random());
        state
    }

    /// Up to a constant, for a state inside the cube.
    pub fn log_density(&self, state: &[f64]) -> f64 {
        let holds = |sides: &[(f64, f64)]| {
            sides
                .iter()
                .zip(state)
                .all(|((low, high), unit)| (low..high).contains(&unit))
        };
        let boxes = self.boxes.iter().filter(|(sides, _)| holds(sides));
        let boxes = boxes.map(|(_, density)| density / self.boxes.len() as f64);
        let clouds = self
            .clouds
            .iter()
            .map(|it| it.log_density(state).min(700.0).exp());
        boxes.chain(clouds).sum::<f64>().ln_1p()
    }
}
