//! Numbers to stand in for the limits in a history.

use std::sync::Arc;

use crate::gp::Sign;
use crate::model::{PriorData, ValueScale};
use crate::numeric::mean_and_sd;
use crate::value::Beyond;

const ROUNDS: usize = 20;

/// One normal distribution for all of a history's values, on the model's scale.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    scale: ValueScale,
    mean: f64,
    variance: f64,
}

impl Pool {
    /// Fits it to the numbers and the limits together, by expectation maximisation.
    pub fn of(samples: &[Arc<PriorData>], scale: ValueScale) -> Self {
        let (mut numbers, mut limits) = (Vec::new(), Vec::new());
        if samples.iter().any(|sample| !sample.limits.is_empty()) {
            for (value, side) in samples.iter().flat_map(|sample| modelled(sample, scale)) {
                match side {
                    Some(side) => limits.push((value, side)),
                    None => numbers.push(value),
                }
            }
        }
        let mut pool = Self {
            scale,
            mean: 0.0,
            variance: 1.0,
        };
        if limits.is_empty() {
            return pool;
        }
        let edges = limits.iter().map(|&(edge, _)| edge);
        let (mean, sd) = mean_and_sd(&Vec::from_iter(numbers.iter().copied().chain(edges)));
        let sd = if sd > 0.0 {
            sd
        } else {
            0.1 * mean.abs().max(1.0)
        };
        (pool.mean, pool.variance) = (mean, sd * sd);
        let count = (numbers.len() + limits.len()) as f64;
        for _ in 0..ROUNDS {
            let hidden = limits.iter().map(|&(edge, side)| pool.beyond(edge, side));
            let all = numbers.iter().map(|&number| (number, 0.0)).chain(hidden);
            let (shift, square) = all.fold((0.0, 0.0), |(shift, square), (mean, variance)| {
                let distance = mean - pool.mean;
                (
                    shift + distance / count,
                    square + (distance * distance + variance) / count,
                )
            });
            (pool.mean, pool.variance) = (pool.mean + shift, square - shift * shift);
        }
        pool
    }

    /// A sample's values on the model's scale, each limit replaced by the mean of what lies beyond it.
    pub fn filled(self, sample: &PriorData) -> impl Iterator<Item = f64> {
        modelled(sample, self.scale)
            .map(move |(value, side)| side.map_or(value, |side| self.beyond(value, side).0))
    }

    fn beyond(self, edge: f64, side: Beyond) -> (f64, f64) {
        Sign::new(edge, side.sign(), 0.0).update(self.mean, self.variance)
    }
}

fn modelled(sample: &PriorData, scale: ValueScale) -> impl Iterator<Item = (f64, Option<Beyond>)> {
    let values = sample.values.iter().enumerate();
    values.map(move |(row, &value)| {
        (
            scale.to_model(value),
            sample.limits.get(row).copied().flatten(),
        )
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;

    use super::*;
    use crate::domain::Points;
    use crate::model::Layout;
    use crate::numeric::Fingerprint;

    #[test]
    fn a_limit_stands_for_the_mean_of_what_it_hides() {
        let mut rng = Fingerprint::default().rng();
        let truth: Vec<f64> = (0..4000).map(|_| rng.sample(StandardNormal)).collect();
        let points = Points::from_rows(1, truth.iter().map(|_| [0.0]));
        let sample = Arc::new(PriorData {
            limits: truth
                .iter()
                .map(|&value| (value < 0.0).then_some(Beyond::Below))
                .collect(),
            ..PriorData::new(
                Layout::Scattered,
                points,
                truth.iter().map(|value| value.max(0.0)).collect(),
            )
        });
        let pool = Pool::of(std::slice::from_ref(&sample), ValueScale::Linear);
        for (filled, value) in pool.filled(&sample).zip(truth) {
            // The mean of a half-normal is √(2/π).
            let (expected, slack) = if value < 0.0 {
                (-0.798, 0.05)
            } else {
                (value, 0.0)
            };
            assert!((filled - expected).abs() <= slack, "{filled} for {value}");
        }
    }
}
