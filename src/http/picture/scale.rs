//! How numbers and categories are spread along a side of a chart, and where their ticks go.

use strandline_core::domain::Axis;

/// An axis with no more levels than this has a tick at each.
const FEW_LEVELS: usize = 12;
const WANTED_TICKS: f64 = 7.0;

#[derive(Debug, Clone)]
pub(super) struct Scale {
    pub name: String,
    is_log: bool,
    /// The two ends, after any logarithm. The first is the left or the bottom.
    ends: [f64; 2],
    /// Ticks that the axis brings with it: its levels or labels.
    own_ticks: Vec<(f64, String)>,
}

impl Scale {
    /// A scale over some values, with `margin` of its length to spare at each end.
    pub fn over(
        name: &str,
        is_log: bool,
        values: impl IntoIterator<Item = f64>,
        margin: f64,
    ) -> Self {
        let mut scale = Self {
            name: name.to_owned(),
            is_log,
            ends: [0.0, 1.0],
            own_ticks: Vec::new(),
        };
        let spread = values
            .into_iter()
            .map(|value| scale.spread(value))
            .filter(|value| value.is_finite());
        let [low, high] = spread
            .map(|value| [value; 2])
            .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
            .unwrap_or([0.0, 1.0]);
        let is_flat = high - low <= 1e-12 * low.abs();
        let spare = if !is_flat {
            margin * (high - low)
        } else if low == 0.0 {
            1.0
        } else {
            0.1 * low.abs()
        };
        scale.ends = [low - spare, high + spare];
        scale
    }

    /// A scale on which each of an axis's sorted `levels` has room for a tile.
    pub fn of_levels(axis: &Axis, levels: &[f64]) -> Self {
        let mut scale = Self::over(axis.name(), axis.is_log(), levels.iter().copied(), 0.0);
        if let ([first, second, ..], [.., last_but_one, last]) = (levels, levels) {
            scale.ends[0] -= (scale.spread(*second) - scale.spread(*first)) / 2.0;
            scale.ends[1] += (scale.spread(*last) - scale.spread(*last_but_one)) / 2.0;
        }
        if axis.is_category() || levels.len() <= FEW_LEVELS {
            scale.own_ticks = levels
                .iter()
                .map(|&level| (level, level_text(axis, level)))
                .collect();
        }
        scale
    }

    /// A scale for coordinates that need not be on a grid.
    pub fn of_coordinates(
        axis: &Axis,
        coordinates: impl IntoIterator<Item = f64>,
        margin: f64,
    ) -> Self {
        match axis.labels() {
            Some(labels) => Self::of_levels(
                axis,
                &(0..labels.len())
                    .map(|level| level as f64)
                    .collect::<Vec<_>>(),
            ),
            None => Self::over(axis.name(), axis.is_log(), coordinates, margin),
        }
    }

    pub fn reversed(mut self) -> Self {
        self.ends.reverse();
        self
    }

    /// The distance from end to end, if the scale is linear.
    pub fn length(&self) -> Option<f64> {
        (!self.is_log).then(|| (self.ends[1] - self.ends[0]).abs())
    }

    fn spread(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }

    /// Where a value lies: 0 at the first end, 1 at the other.
    pub fn share(&self, value: f64) -> f32 {
        ((self.spread(value) - self.ends[0]) / (self.ends[1] - self.ends[0])) as f32
    }

    /// The share and label of each tick, in order.
    pub fn ticks(&self) -> Vec<(f32, String)> {
        let [low, high] = [
            self.ends[0].min(self.ends[1]),
            self.ends[0].max(self.ends[1]),
        ];
        let ticks = match self.is_log {
            _ if !self.own_ticks.is_empty() => self.own_ticks.clone(),
            true if high - low >= 1.0 => decades(low, high),
            true => round_steps(10_f64.powf(low), 10_f64.powf(high)),
            false => round_steps(low, high),
        };
        let placed = ticks
            .into_iter()
            .map(|(value, label)| (self.share(value), label));
        placed
            .filter(|(share, _)| (-1e-4..=1.0001).contains(share))
            .collect()
    }
}

/// Multiples of 1, 2 or 5 times a power of ten.
fn round_steps(low: f64, high: f64) -> Vec<(f64, String)> {
    let rough = (high - low) / WANTED_TICKS;
    let power = 10_f64.powf(rough.log10().floor());
    let step = power
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| 1.25 * factor * power >= rough)
            .unwrap_or(10.0);
    let first = (low / step).floor();
    let values = (0..=2 * WANTED_TICKS as i32).map(|count| (first + f64::from(count)) * step);
    values.map(|value| (value, spell(value, 13))).collect()
}

/// Powers of ten, with 2 and 5 between them if there are few.
fn decades(low: f64, high: f64) -> Vec<(f64, String)> {
    let factors: &[f64] = if high - low <= 3.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0]
    };
    let powers = (low.floor() as i32..=high.ceil() as i32)
        .step_by(((high - low) / 9.0).ceil().max(1.0) as usize);
    let values = powers.flat_map(|power| {
        factors
            .iter()
            .map(move |factor| factor * 10_f64.powi(power))
    });
    values.map(|value| (value, spell(value, 3))).collect()
}

/// A coordinate as a person would write it.
pub(super) fn level_text(axis: &Axis, value: f64) -> String {
    axis.labels()
        .and_then(|labels| labels.get(value as usize).cloned())
        .unwrap_or_else(|| spell(value, 8))
}

/// A number in at most `digits` significant digits, with an exponent only where that is much shorter.
pub(super) fn spell(value: f64, digits: usize) -> String {
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0;
    let (plain, short) = (rounded.to_string(), format!("{rounded:e}"));
    let is_moderate = rounded == 0.0 || (1e-4..1e8).contains(&rounded.abs());
    if is_moderate || plain.len() <= short.len() {
        plain
    } else {
        short
    }
    .replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(is_log: bool, ends: [f64; 2]) -> String {
        let ticks = Scale::over("", is_log, ends, 0.0).ticks();
        ticks
            .into_iter()
            .map(|(_, label)| label)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn ticks_are_round_at_any_magnitude() {
        assert_eq!(labels(false, [-0.1, 0.5]), "−0.1 0 0.1 0.2 0.3 0.4 0.5");
        assert_eq!(labels(false, [0.0, 1e-8]), "0 2e−9 4e−9 6e−9 8e−9 1e−8");
        assert!(labels(false, [1e6, 1e6 + 1.0]).starts_with("1000000 1000000.2 1000000.4"));
    }

    #[test]
    fn a_log_scale_ticks_its_decades() {
        assert_eq!(labels(true, [0.01, 100.0]), "0.01 0.1 1 10 100");
        assert_eq!(labels(true, [1.0, 30.0]), "1 2 5 10 20");
    }
}
