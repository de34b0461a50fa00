//! How numbers and categories are spread along a side of a chart, and where their ticks go.

use super::axis_title;
use strandline_core::domain::Axis;

/// An axis with no more levels than this has a tick at each.
const FEW_LEVELS: usize = 12;
const WANTED_TICKS: f64 = 7.0;

/// A named span of values, and the stretch of the page that shows it.
#[derive(Debug, Clone)]
pub struct Scale {
    pub(super) name: String,
    is_log: bool,
    /// The two ends, after any logarithm. The first is the left or the bottom.
    ends: [f64; 2],
    /// Where those ends lie: at 0 and 1, until a chart places them.
    pub(super) range: [f32; 2],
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
        let values = values.into_iter().map(|value| spread(is_log, value));
        let [low, high] = (values.filter(|value| value.is_finite()))
            .map(|value| [value; 2])
            .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
            .unwrap_or([0.0, 1.0]);
        let spare = match high - low {
            length if length > 1e-12 * low.abs() => margin * length,
            _ if low == 0.0 => 1.0,
            _ => 0.1 * low.abs(),
        };
        Self {
            name: name.to_owned(),
            is_log,
            ends: [low - spare, high + spare],
            range: [0.0, 1.0],
            own_ticks: Vec::new(),
        }
    }

    /// A scale on which each of an axis's sorted `levels` has room for a tile.
    pub fn of_levels(axis: &Axis, levels: &[f64]) -> Self {
        let mut scale = Self::over(
            &axis_title(axis),
            axis.is_log(),
            levels.iter().copied(),
            0.0,
        );
        if let (&[first, second, ..], &[.., last_but_one, last]) = (levels, levels) {
            let step = |from, to| spread(axis.is_log(), to) - spread(axis.is_log(), from);
            scale.ends[0] -= step(first, second) / 2.0;
            scale.ends[1] += step(last_but_one, last) / 2.0;
        }
        if axis.is_category() || axis.has_letters() || levels.len() <= FEW_LEVELS {
            scale = scale.ticked_at(axis, levels);
        }
        scale.all_round(axis)
    }

    /// A scale for things that are numbered from one.
    pub fn of_count(name: &str, count: usize) -> Self {
        let numbers = (1..=count).filter(|_| count <= FEW_LEVELS);
        Self {
            own_ticks: numbers.map(|it| (it as f64, it.to_string())).collect(),
            ..Self::over(name, false, [0.5, count as f64 + 0.5], 0.0)
        }
    }

    /// A scale for coordinates that need not be on a grid.
    pub fn of_coordinates(axis: &Axis, at: impl IntoIterator<Item = f64>, margin: f64) -> Self {
        let Some(labels) = axis.labels() else {
            return Self::over(&axis_title(axis), axis.is_log(), at, margin).all_round(axis);
        };
        let levels: Vec<f64> = (0..labels.len()).map(|level| level as f64).collect();
        Self::of_levels(axis, &levels)
    }

    /// The same scale over one whole turn, if the ends of the axis meet.
    fn all_round(mut self, axis: &Axis) -> Self {
        if let Some(period) = axis.period().filter(|_| axis.is_closed()) {
            self.ends = [axis.bounds().0, axis.bounds().0 + period];
        }
        self
    }

    /// The same scale with a tick at each of these levels.
    pub fn ticked_at(mut self, axis: &Axis, levels: &[f64]) -> Self {
        let tick = |&level: &f64| (level, level_text(axis, level));
        self.own_ticks = levels.iter().map(tick).collect();
        self
    }

    /// The same scale from its other end.
    pub fn reversed(mut self) -> Self {
        self.ends.reverse();
        self
    }

    /// The distance from end to end, if the scale is linear.
    pub fn length(&self) -> Option<f64> {
        (!self.is_log).then(|| (self.ends[1] - self.ends[0]).abs())
    }

    /// Where a value lies. One that is far off the scale is brought nearer.
    pub fn place(&self, value: f64) -> f32 {
        let share = (spread(self.is_log, value) - self.ends[0]) / (self.ends[1] - self.ends[0]);
        self.range[0] + share.clamp(-100.0, 100.0) as f32 * (self.range[1] - self.range[0])
    }

    /// The nearest place that lies between the ends.
    pub fn clamp(&self, place: f32) -> f32 {
        let [first, last] = self.range;
        place.clamp(first.min(last), first.max(last))
    }

    /// Whether a place lies between the ends, rounding aside.
    pub fn holds(&self, place: f32) -> bool {
        (self.clamp(place) - place).abs() <= 1e-4 * (self.range[1] - self.range[0]).abs()
    }

    /// The value and label of each tick, in order, with `pitch` or more between them.
    pub(super) fn ticks(&self, pitch: f32) -> Vec<(f64, String)> {
        let [first, last] = self.ends;
        let [low, high] = [first.min(last), first.max(last)];
        let mut ticks = match self.is_log {
            _ if !self.own_ticks.is_empty() => self.own_ticks.clone(),
            true if high - low >= 1.0 => decades(low, high),
            true => round_steps(10_f64.powf(low), 10_f64.powf(high)),
            false => round_steps(low, high),
        };
        ticks.retain(|&(value, _)| self.holds(self.place(value)));
        ticks.dedup_by(|next, kept| (self.place(next.0) - self.place(kept.0)).abs() < pitch);
        ticks
    }
}

fn spread(is_log: bool, value: f64) -> f64 {
    if is_log { value.log10() } else { value }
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
pub fn level_text(axis: &Axis, value: f64) -> String {
    let label = axis
        .labels()
        .and_then(|labels| labels.get(value as usize).cloned());
    label
        .or_else(|| axis.letters(value))
        .unwrap_or_else(|| spell(value, 8))
}

/// A number in at most `digits` significant digits, with an exponent only where that is much shorter.
pub fn spell(value: f64, digits: usize) -> String {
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
        let ticks = Scale::over("", is_log, ends, 0.0).ticks(0.0);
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
