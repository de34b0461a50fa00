//! Sequential Monte Carlo with adaptive tempering.
//!
//! Del Moral, Doucet and Jasra (2006), "Sequential Monte Carlo samplers".

use rand::{Rng, RngExt};

use super::Path;
use super::moves::Moves;
pub use super::start::Hints;
use super::start::Start;
use crate::domain::Points;
use crate::numeric::mean_and_sd;

const MOST_STAGES: usize = 80;
/// Each stage keeps this share of the particles' effective number.
const KEPT: f64 = 0.5;

#[derive(Clone)]
struct Particle {
    state: Vec<f64>,
    /// The log density at the present heat.
    log: f64,
}

/// About `count` equally weighted draws from the end of a `path`, or `None` if no possible state was found.
pub fn temper(
    path: &impl Path,
    dimension: usize,
    hints: Hints,
    count: usize,
    rng: &mut impl Rng,
) -> Option<Points> {
    let start = Start::new(dimension, hints);
    let weigh = |states: Points, heat: f64| -> Vec<Particle> {
        let particle = |(state, log): (&[f64], f64)| Particle {
            state: state.to_vec(),
            log: if heat < 1.0 {
                log + (1.0 - heat) * start.log_density(state)
            } else {
                log
            },
        };
        states
            .iter()
            .zip(path(&states, heat))
            .map(particle)
            .collect()
    };
    let (mut heat, mut rise) = (f64::MIN_POSITIVE, 1.0);
    let mut particles = weigh(
        Points::from_rows(dimension, (0..2 * count).map(|_| start.draw(rng))),
        heat,
    );
    particles.retain(|particle| particle.log.is_finite());
    particles.first()?;

    for stage in 1..=MOST_STAGES {
        let states = Points::from_rows(dimension, particles.iter().map(|it| &it.state));
        let is_overdue = stage == MOST_STAGES;
        let (heated, gains) = loop {
            let trial = if is_overdue {
                1.0
            } else {
                (heat + rise).min(1.0)
            };
            let heated = weigh(states.clone(), trial);
            let gains: Vec<_> = heated
                .iter()
                .zip(&particles)
                .map(|(new, old)| new.log - old.log)
                .collect();
            // The gains are not in proportion to the rise, so a much shorter one is tried afresh.
            let share = longest_share(&gains);
            rise = (trial - heat) * share;
            if share > 0.7 || is_overdue || rise <= 1e-3 * heat {
                let pace = if share == 1.0 { 2.0 } else { share };
                rise = trial * (pace * (trial - heat) / heat).min(10.0);
                heat = trial;
                break (heated, gains);
            }
        };
        let (is_last, weigh) = (heat == 1.0, |states| weigh(states, heat));
        particles = resample(&heated, &weights(&gains, 1.0), count, rng);
        if particles.len() < 2 {
            return None;
        }
        // Particles that all came from one spot of a ridge have equal weights, and yet must spread.
        for round in 0..if is_last { 20 } else { 1 } {
            let before = moments(&particles);
            shake(&mut particles, &weigh, rng);
            let has_settled = |(&(mean, sd), (moved, spread)): (&(f64, f64), (f64, f64))| {
                (moved - mean).abs().max((spread - sd).abs() * 2.0)
                    <= 3.0 * sd / (count as f64).sqrt()
            };
            if round > 0 && before.iter().zip(moments(&particles)).all(has_settled) {
                break;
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

/// Moves each half of the particles by the shape of the other. Copies lie together, in one half.
fn shake(particles: &mut [Particle], weigh: &impl Fn(Points) -> Vec<Particle>, rng: &mut impl Rng) {
    let (middle, dimension) = (particles.len() / 2, particles[0].state.len());
    let halves = [&particles[middle..], &particles[..middle]];
    let moves = halves.map(|half| Moves::like(half.iter().map(|it| &it.state[..])));
    for _ in 0..2 + dimension / 2 {
        let propose = |(index, particle): (usize, &Particle)| {
            moves[usize::from(index >= middle)].propose(&particle.state, rng)
        };
        let (moved, corrections): (Vec<_>, Vec<_>) =
            particles.iter().enumerate().map(propose).unzip();
        for (index, moved) in weigh(Points::from_rows(dimension, moved))
            .into_iter()
            .enumerate()
        {
            let rise = moved.log - particles[index].log;
            if rng.random::<f64>().ln() < rise + corrections[index] {
                particles[index] = moved;
            }
        }
    }
}

/// The mean and sd of each coordinate.
fn moments(particles: &[Particle]) -> Vec<(f64, f64)> {
    let column = |axis: usize| Vec::from_iter(particles.iter().map(|it| it.state[axis]));
    (0..particles[0].state.len())
        .map(|axis| mean_and_sd(&column(axis)))
        .collect()
}

fn weights(gains: &[f64], step: f64) -> Vec<f64> {
    let greatest = gains.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    gains
        .iter()
        .map(|gain| (step * (gain - greatest)).exp())
        .collect()
}

/// The largest share of the gains that keeps enough effective particles.
fn longest_share(gains: &[f64]) -> f64 {
    let keeps_enough = |step: &f64| {
        let weights = weights(gains, *step);
        let squares: f64 = weights.iter().map(|weight| weight * weight).sum();
        weights.iter().sum::<f64>().powi(2) >= KEPT * gains.len() as f64 * squares
    };
    // Steps span dozens of decades, so this bisects the exponent.
    let steps: Vec<_> = (0..1024).map(|shrinks| 0.85_f64.powi(shrinks)).collect();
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
