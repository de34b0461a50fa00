//! Sequential Monte Carlo with adaptive tempering.
//!
//! Del Moral, Doucet and Jasra (2006), "Sequential Monte Carlo samplers", with the moves of
//! ter Braak (2006), "A Markov Chain Monte Carlo version of the genetic algorithm Differential
//! Evolution".

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Density;
use crate::domain::Points;

const MOST_STAGES: usize = 80;
/// Each stage keeps this share of the particles' effective number.
const KEPT: f64 = 0.5;
/// Half widths of the boxes around each anchor in which particles start.
const START_REACHES: [f64; 4] = [0.1, 0.01, 1e-3, 1e-4];

const SCOUTED_ANCHORS: usize = 24;

#[derive(Clone)]
struct Particle {
    state: Vec<f64>,
    log_start: f64,
    log_target: f64,
}

impl Particle {
    fn log_tempered(&self, heat: f64) -> f64 {
        (1.0 - heat) * self.log_start + heat * self.log_target
    }
}

/// About `count` equally weighted draws from `density`, or `None` if no possible state was found.
///
/// Starting close to the `known` good states makes sure of a narrow peak there, but would starve
/// every other mode. So scouts first go out from the whole cube, and the draws start near both.
pub fn temper(
    density: &impl Density,
    dimension: usize,
    known: &Points,
    count: usize,
    rng: &mut impl Rng,
) -> Option<Points> {
    let mut anchors = known.clone();
    if let Some(scouts) = temper_from(density, dimension, &Points::new(dimension), count / 2, rng) {
        for scout in scouts
            .iter()
            .step_by(scouts.len().div_ceil(SCOUTED_ANCHORS))
        {
            anchors.push(&scout[..known.dimension()]);
        }
    }
    temper_from(density, dimension, &anchors, count, rng)
}

/// Half of the particles start close to the `anchors`, if there are any.
fn temper_from(
    density: &impl Density,
    dimension: usize,
    anchors: &Points,
    count: usize,
    rng: &mut impl Rng,
) -> Option<Points> {
    let start = Start::new(dimension, anchors);
    let weigh = |states: Points| -> Vec<Particle> {
        let particle = |(state, log_target): (&[f64], f64)| Particle {
            state: state.to_vec(),
            log_start: start.log_density(state),
            log_target,
        };
        states.iter().zip(density(&states)).map(particle).collect()
    };
    let mut particles = weigh(Points::from_rows(
        dimension,
        (0..2 * count).map(|_| start.draw(rng)),
    ));
    particles.retain(|particle| particle.log_target.is_finite());
    particles.first()?;

    let mut heat = 0.0;
    for stage in 1..=MOST_STAGES {
        let gains: Vec<_> = particles
            .iter()
            .map(|particle| particle.log_target - particle.log_start)
            .collect();
        let step = if stage == MOST_STAGES {
            1.0 - heat
        } else {
            longest_step(&gains, 1.0 - heat)
        };
        let is_last = step == 1.0 - heat;
        heat += step;
        particles = resample(&particles, &weights(&gains, step), count, rng);
        let sweeps = if is_last {
            8 + 2 * dimension
        } else {
            3 + dimension
        };
        for _ in 0..sweeps {
            let proposals = particles
                .iter()
                .map(|particle| propose(particle, &particles, rng));
            for (index, moved) in weigh(Points::from_rows(dimension, proposals))
                .into_iter()
                .enumerate()
            {
                if rng.random::<f64>().ln()
                    < moved.log_tempered(heat) - particles[index].log_tempered(heat)
                {
                    particles[index] = moved;
                }
            }
        }
        if is_last {
            break;
        }
    }
    Some(Points::from_rows(
        dimension,
        particles.into_iter().map(|particle| particle.state),
    ))
}

/// A mixture of uniform boxes: the whole cube, and smaller ones.
struct Start {
    dimension: usize,
    /// Each box's interval on the anchors' axes, and its density.
    boxes: Vec<(Vec<(f64, f64)>, f64)>,
}

impl Start {
    fn new(dimension: usize, anchors: &Points) -> Self {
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
        let boxes = anchors
            .iter()
            .flat_map(|anchor| START_REACHES.map(|reach| around(anchor, reach)));
        Self {
            dimension,
            boxes: boxes.collect(),
        }
    }

    fn draw(&self, rng: &mut impl Rng) -> Vec<f64> {
        let chosen = self.boxes.choose(rng).filter(|_| rng.random());
        let side = |axis: usize| {
            chosen
                .and_then(|(sides, _)| sides.get(axis).copied())
                .unwrap_or((0.0, 1.0))
        };
        (0..self.dimension)
            .map(side)
            .map(|(low, high)| rng.random_range(low..high))
            .collect()
    }

    fn log_density(&self, state: &[f64]) -> f64 {
        let holds = |sides: &[(f64, f64)]| {
            sides
                .iter()
                .zip(state)
                .all(|((low, high), unit)| (low..high).contains(&unit))
        };
        let total: f64 = self
            .boxes
            .iter()
            .filter(|(sides, _)| holds(sides))
            .map(|(_, density)| density)
            .sum();
        (total / self.boxes.len().max(1) as f64).ln_1p()
    }
}

fn weights(gains: &[f64], step: f64) -> Vec<f64> {
    let greatest = gains.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    gains
        .iter()
        .map(|gain| (step * (gain - greatest)).exp())
        .collect()
}

/// The longest rise in heat, up to `most`, that keeps enough effective particles.
fn longest_step(gains: &[f64], most: f64) -> f64 {
    let keeps_enough = |step: &f64| {
        let weights = weights(gains, *step);
        let squares: f64 = weights.iter().map(|weight| weight * weight).sum();
        weights.iter().sum::<f64>().powi(2) >= KEPT * gains.len() as f64 * squares
    };
    // Steps span dozens of decades, so this bisects the exponent.
    let steps: Vec<_> = (0..1024)
        .map(|shrinks| most * 0.85_f64.powi(shrinks))
        .collect();
    steps[steps
        .partition_point(|step| !keeps_enough(step))
        .min(steps.len() - 1)]
}

/// Systematic resampling.
fn resample(
    particles: &[Particle],
    weights: &[f64],
    count: usize,
    rng: &mut impl Rng,
) -> Vec<Particle> {
    let rate = count as f64 / weights.iter().sum::<f64>();
    let mut owed: f64 = rng.random();
    let copies = particles
        .iter()
        .zip(weights)
        .flat_map(|(particle, weight)| {
            owed += rate * weight;
            let copies = owed as usize;
            owed = owed.fract();
            std::iter::repeat_n(particle, copies)
        });
    copies.cloned().collect()
}

/// A step along the difference of two other particles. A whole one can cross between modes, and
/// short ones follow a thin, curved ridge.
fn propose(particle: &Particle, others: &[Particle], rng: &mut impl Rng) -> Vec<f64> {
    let [from, to] = [(); 2].map(|()| &others[rng.random_range(0..others.len())].state);
    let usual = 1.7 / (particle.state.len() as f64).sqrt();
    let length = if rng.random_bool(0.1) {
        1.0
    } else {
        usual * 0.01_f64.powf(rng.random::<f64>().powi(2))
    };
    let moved = |axis: usize| {
        let difference = to[axis] - from[axis];
        particle.state[axis]
            + length * difference * rng.random_range(0.999..1.001)
            + rng.random_range(-1e-12..1e-12)
    };
    (0..particle.state.len()).map(moved).collect()
}
