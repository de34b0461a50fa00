//! The values of a discrete axis, in rising order.

use std::ops::Range;

/// Digits kept of a computed coordinate: as many as survive a few roundings of an `f64`.
const DIGITS: i32 = 14;

/// Levels, which are computed on demand when stepped: there may be billions.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Levels {
    Stepped {
        first: f64,
        last: f64,
        step: f64,
        count: usize,
    },
    Listed(Vec<f64>),
}

impl Levels {
    /// Every `step` from `min` that does not pass `max`.
    pub fn stepped(min: f64, max: f64, step: f64) -> Self {
        let magnitude = min.abs().max(max.abs());
        // 0.3 / 0.1 is just under 3, and a third may have been typed with ten digits.
        let slack = 1e-9 * step + 4.0 * f64::EPSILON * magnitude;
        let steps = ((max - min + slack) / step).floor();
        let end = min + steps * step;
        let last = if max - end <= slack {
            max
        } else {
            tidy(end, magnitude)
        };
        Self::Stepped {
            first: min,
            last,
            step,
            count: steps as usize + 1,
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Stepped { count, .. } => *count,
            Self::Listed(values) => values.len(),
        }
    }

    pub fn get(&self, index: usize) -> f64 {
        match *self {
            Self::Listed(ref values) => values[index],
            Self::Stepped { first, .. } if index == 0 => first,
            Self::Stepped { last, count, .. } if index + 1 == count => last,
            Self::Stepped {
                first, last, step, ..
            } => tidy(first + index as f64 * step, first.abs().max(last.abs())),
        }
    }

    /// Drops the levels above `high`, which is not below the first.
    pub fn end_at(&mut self, high: f64) {
        let kept = self.between(self.get(0), high).end;
        let end = self.get(kept - 1);
        match self {
            Self::Listed(values) => values.truncate(kept),
            Self::Stepped { last, count, .. } => (*last, *count) = (end, kept),
        }
    }

    /// The greatest distance between neighbours.
    pub fn widest_step(&self) -> f64 {
        match self {
            Self::Listed(values) => widest_step(values),
            Self::Stepped { step, .. } => *step,
        }
    }

    /// The index of the level closest to `value`.
    pub fn nearest(&self, value: f64) -> usize {
        match self {
            Self::Listed(values) => nearest_index(values, value),
            Self::Stepped {
                first, step, count, ..
            } => (((value - first) / step).round() as usize).min(count - 1),
        }
    }

    /// The indices of the levels from `low` to `high`, both included.
    pub fn between(&self, low: f64, high: f64) -> Range<usize> {
        let (first, last) = (self.nearest(low), self.nearest(high));
        first + usize::from(self.get(first) < low)..last + usize::from(self.get(last) <= high)
    }

    /// The distance from level `index` to its neighbour on the side of `value`, or at an end to
    /// its only neighbour.
    pub fn gap(&self, index: usize, value: f64) -> Option<f64> {
        let level = self.get(index);
        let (below, above) = (
            index.checked_sub(1),
            Some(index + 1).filter(|&i| i < self.count()),
        );
        let neighbour = if value < level {
            below.or(above)
        } else {
            above.or(below)
        };
        neighbour.map(|neighbour| (self.get(neighbour) - level).abs())
    }
}

/// The greatest distance between neighbours among sorted values.
pub(super) fn widest_step(sorted: &[f64]) -> f64 {
    let steps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    steps.fold(0.0, f64::max)
}

/// The index of the closest of some sorted values, of which there is at least one.
pub(super) fn nearest_index(sorted: &[f64], value: f64) -> usize {
    let above = sorted
        .partition_point(|&level| level < value)
        .min(sorted.len() - 1);
    let below = above.saturating_sub(1);
    if value - sorted[below] < sorted[above] - value {
        below
    } else {
        above
    }
}

/// Rounds away the noise of arithmetic on numbers as large as `magnitude`, so that three steps of
/// 0.1 read 0.3.
pub(super) fn tidy(value: f64, magnitude: f64) -> f64 {
    if magnitude < 1e-280 {
        return value;
    }
    let decimals = DIGITS - 1 - magnitude.log10().floor() as i32;
    let scale = 10f64.powi(decimals);
    let units = (value * scale).round();
    match decimals {
        // These powers of ten are exact, so the quotient is the closest `f64` to the decimal.
        0..=22 => units / scale,
        _ => format!("{units}e{}", -decimals).parse().unwrap_or(value),
    }
}
