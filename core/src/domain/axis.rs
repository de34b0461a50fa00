//! One axis: its values, its scale, and how coordinates on it are read.

use super::circle::Circle;
use super::error::quoted;
use super::levels::{Levels, tidy};
use super::{Coordinate, DomainError, Monotonic, NamedPoint, Normal, Point, letters};

/// A measurement counts for a site within this share of the way to the next one.
pub(super) const SITE_SHARE: f64 = 0.25;
/// Where there is no next site, it counts within this share of the range.
pub(super) const CONTINUOUS_SITE_SHARE: f64 = 0.001;
/// A measurement may lie this share of the range outside the bounds.
pub(super) const MARGIN: f64 = 0.1;

/// A checked axis.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub(super) name: String,
    pub(super) unit: Option<String>,
    pub(super) bounds: (f64, f64),
    /// `None` on a continuous axis. A category's levels are 0, 1, 2 and so on.
    pub(super) levels: Option<Levels>,
    pub(super) labels: Option<Vec<String>>,
    pub(super) is_log: bool,
    pub(super) normal: Option<Normal>,
    pub(super) monotonic: Option<Monotonic>,
    pub(super) circle: Option<Circle>,
    pub(super) has_letters: bool,
}

impl Axis {
    /// The key of this axis in a point.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is measured in, if that was said.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// The distance between levels, if the axis is stepped.
    pub fn step(&self) -> Option<f64> {
        match self.levels {
            Some(Levels::Stepped { step, .. }) => Some(step),
            _ => None,
        }
    }

    /// Whether the levels are labels with no order.
    pub fn is_category(&self) -> bool {
        self.labels.is_some()
    }

    /// Whether any number between the bounds is allowed.
    pub fn is_continuous(&self) -> bool {
        self.levels.is_none()
    }

    /// Whether distance is measured by ratios.
    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// A category's labels, by level.
    pub fn labels(&self) -> Option<&[String]> {
        self.labels.as_deref()
    }

    /// Whether values are written as a plate's rows: A for 1, from the top down.
    pub fn has_letters(&self) -> bool {
        self.has_letters
    }

    /// The letters for a value, if the axis has letters and the value is a whole number from 1.
    pub fn letters(&self, value: f64) -> Option<String> {
        self.has_letters.then(|| letters::write(value)).flatten()
    }

    /// The number of levels, unless the axis is continuous.
    pub fn level_count(&self) -> Option<usize> {
        self.levels.as_ref().map(Levels::count)
    }

    /// The least and the greatest value.
    pub fn bounds(&self) -> (f64, f64) {
        self.bounds
    }

    /// A calibration's prior belief about this parameter, unless it is uniform.
    pub fn normal(&self) -> Option<Normal> {
        self.normal
    }

    /// The one way in which the value moves along it, if that is known.
    pub fn monotonic(&self) -> Option<Monotonic> {
        self.monotonic
    }

    /// Maps the bounds to 0 and 1, through the logarithm on a log axis. The only value of a
    /// one-valued axis maps to 0.5.
    pub fn to_unit(&self, value: f64) -> f64 {
        let (origin, span) = self.origin_and_span();
        (self.warp(value) - origin) / span
    }

    /// The inverse of [`to_unit`](Self::to_unit).
    pub fn from_unit(&self, unit: f64) -> f64 {
        let (origin, span) = self.origin_and_span();
        self.unwarp(origin + unit * span)
    }

    /// How far from `value` a ball reaches along this axis, when its radius is in ranges.
    pub fn reach(&self, value: f64, radius: f64) -> f64 {
        // Distances are measured straight across a circle, and the arc is longer.
        let arc = |circle: f64| 2.0 * circle * (radius / (2.0 * circle)).min(1.0).asin();
        let (middle, radius) = (self.to_unit(value), self.radius().map_or(radius, arc));
        (self.from_unit(middle + radius) - self.from_unit(middle - radius)) / 2.0
    }

    /// From where to where that ball covers the axis.
    pub fn around(&self, value: f64, radius: f64) -> [f64; 2] {
        let (reach, (min, max)) = (self.reach(value, radius), self.bounds);
        match self.period() {
            Some(period) if 2.0 * reach >= period => [min, max],
            Some(_) if self.is_closed() => [-reach, reach].map(|by| self.wrap(value + by)),
            Some(_) => [-reach, reach].map(|by| (value + by).clamp(min, max)),
            None => {
                [-radius, radius].map(|by| self.from_unit(self.to_unit(value) + by).clamp(min, max))
            }
        }
    }

    /// The allowed value closest to `value`.
    pub fn snap(&self, value: f64) -> f64 {
        let (value, first) = (self.wrap(value), self.bounds.0);
        let inside = self.clamp(value);
        let is_first_closer = (self.beside(value, first) - value).abs() < (inside - value).abs();
        if self.is_closed() && is_first_closer {
            first
        } else {
            self.wrap(inside)
        }
    }

    /// The closest allowed value, without going round.
    pub(super) fn clamp(&self, value: f64) -> f64 {
        match &self.levels {
            Some(levels) => levels.get(levels.nearest(value)),
            None => self.tidy(value).clamp(self.bounds.0, self.bounds.1),
        }
    }

    /// A value as the user writes it.
    pub fn coordinate(&self, value: f64) -> Coordinate {
        match self.labels().and_then(|labels| labels.get(value as usize)) {
            Some(label) => Coordinate::Label(label.clone()),
            None => Coordinate::Number(value),
        }
    }

    /// Reads a coordinate, which may lie outside the bounds. Whole periods are taken off it.
    pub fn parse(&self, coordinate: &Coordinate) -> Result<f64, DomainError> {
        let name = &self.name;
        let refuse = |wanted: &str| {
            DomainError::invalid(format!("axis `{name}` takes {wanted}, not `{coordinate}`"))
        };
        if let Some(labels) = &self.labels {
            let choices = || format!("one of {}", quoted(labels.iter().map(String::as_str)));
            return find_label(labels, coordinate)
                .map(|level| level as f64)
                .ok_or_else(|| refuse(&choices()));
        }
        let number = match coordinate {
            Coordinate::Number(number) => Some(*number),
            Coordinate::Label(text) => letters::read(text).filter(|_| self.has_letters),
        };
        match number {
            Some(number) if self.is_log && number <= 0.0 => {
                Err(refuse("a number above zero, as its scale is logarithmic"))
            }
            Some(number) if number.is_finite() => Ok(self.wrap(number)),
            _ if self.has_letters => Err(refuse("a letter or a finite number")),
            _ => Err(refuse("a finite number")),
        }
    }

    /// Refuses a value outside the bounds, rounding aside.
    pub(super) fn check_inside(&self, value: f64) -> Result<(), DomainError> {
        self.check_within(value, 1e-9, "")
    }

    /// Refuses a measurement so far outside the bounds that its unit is likely wrong.
    pub(super) fn check_measured(&self, value: f64) -> Result<(), DomainError> {
        let advice = "; a measurement may lie up to 10% of the range outside, so check its unit";
        if self.is_closed() {
            return Ok(());
        }
        self.check_within(value, MARGIN + 1e-9, advice)
    }

    fn check_within(&self, value: f64, margin: f64, advice: &str) -> Result<(), DomainError> {
        let (name, (min, max)) = (&self.name, self.bounds);
        if (self.to_unit(min) - margin..=self.to_unit(max) + margin).contains(&self.to_unit(value))
        {
            return Ok(());
        }
        let [value, min, max] =
            [value, min, max].map(|at| self.letters(at).unwrap_or_else(|| at.to_string()));
        let message = format!("{value} is outside axis `{name}`, which runs from {min} to {max}");
        Err(DomainError::invalid(message + advice).at(name))
    }

    /// Whether `value` is inside the bounds and on a level, rounding aside.
    pub(super) fn allows(&self, value: f64) -> bool {
        (self.snap(value) - value).abs() <= self.rounding(value)
    }

    /// Whether a measurement at `measured` counts for the allowed value `site`.
    pub(super) fn same_site(&self, site: f64, measured: f64) -> bool {
        let (measured, (min, max)) = (self.beside(site, measured), self.bounds);
        let Some(levels) = &self.levels else {
            return self.apart(site, measured) <= CONTINUOUS_SITE_SHARE;
        };
        let seam = self.period().filter(|_| !(min..=max).contains(&measured));
        let seam = seam.map_or(f64::INFINITY, |period| period - (max - min));
        match levels.gap(levels.nearest(site), measured) {
            Some(gap) => (measured - site).abs() <= SITE_SHARE * gap.min(seam),
            None => self.apart(site, measured) <= CONTINUOUS_SITE_SHARE,
        }
    }

    /// The distance between two values as a share of the range, the shorter way round.
    pub(super) fn apart(&self, from: f64, to: f64) -> f64 {
        (self.to_unit(self.beside(from, to)) - self.to_unit(from)).abs()
    }

    /// The allowed value `share` of the way through an interval whose ends are allowed.
    pub(super) fn pick(&self, (low, high): (f64, f64), share: f64) -> f64 {
        match &self.levels {
            Some(levels @ Levels::Listed(_)) => pick_level(levels, low, high, share),
            Some(levels) if !self.is_log => pick_level(levels, low, high, share),
            _ => {
                let (low, high) = (self.warp(low), self.warp(high));
                self.snap(self.unwarp(low + share * (high - low)))
            }
        }
    }

    /// `count` rising values through an interval whose ends are allowed, or fewer if they repeat.
    pub(super) fn ticks(&self, interval: (f64, f64), count: usize) -> Vec<f64> {
        let ends_at_seam = self.wrap(interval.1) != interval.1;
        let steps = if ends_at_seam { count } else { count - 1 };
        let tick = |position| self.pick(interval, position as f64 / steps as f64);
        let mut ticks: Vec<_> = (0..count).map(tick).collect();
        ticks.dedup();
        ticks
    }

    /// The largest absolute value on the axis.
    pub(super) fn magnitude(&self) -> f64 {
        self.bounds.0.abs().max(self.bounds.1.abs())
    }

    /// How far rounding can move a value.
    pub(super) fn rounding(&self, value: f64) -> f64 {
        1e-13 * self.magnitude_near(value)
    }

    fn tidy(&self, value: f64) -> f64 {
        tidy(value, self.magnitude_near(value))
    }

    fn magnitude_near(&self, value: f64) -> f64 {
        if self.is_log {
            value.abs()
        } else {
            self.magnitude()
        }
    }

    pub(super) fn origin_and_span(&self) -> (f64, f64) {
        let (low, high) = (self.warp(self.bounds.0), self.warp(self.bounds.1));
        if high > low {
            return (low, high - low);
        }
        let span = if low == 0.0 || self.is_log {
            1.0
        } else {
            low.abs()
        };
        (low - span / 2.0, span)
    }

    fn warp(&self, value: f64) -> f64 {
        if self.is_log { value.ln() } else { value }
    }

    fn unwarp(&self, warped: f64) -> f64 {
        if self.is_log { warped.exp() } else { warped }
    }
}

/// The level with this very label, or else the only one that differs just as typing and
/// spreadsheets make labels differ: in case, in the spaces around it, or as 1 does from "01".
fn find_label(labels: &[String], coordinate: &Coordinate) -> Option<usize> {
    let text = coordinate.to_string();
    labels.iter().position(|label| *label == text).or_else(|| {
        let folded = text.trim().to_lowercase();
        let is_alike = |label: &str| match coordinate {
            Coordinate::Number(number) => label.parse() == Ok(*number),
            Coordinate::Label(_) => label.to_lowercase() == folded,
        };
        let mut alike = (0..labels.len()).filter(|&level| is_alike(labels[level].trim()));
        alike.next().filter(|_| alike.next().is_none())
    })
}

fn pick_level(levels: &Levels, low: f64, high: f64, share: f64) -> f64 {
    let (first, last) = (levels.nearest(low), levels.nearest(high));
    levels.get(last.min(first + (share * (last + 1 - first) as f64) as usize))
}

/// The position of the axis called `name`.
pub(super) fn find_axis(axes: &[Axis], name: &str) -> Result<usize, DomainError> {
    axes.iter()
        .position(|axis| axis.name == name)
        .ok_or_else(|| {
            let known = quoted(axes.iter().map(Axis::name));
            DomainError::invalid(format!("there is no axis `{name}`: the axes are {known}"))
                .at(name)
        })
}

/// The position of the axis called `name`, which must not be a category.
pub(super) fn find_numeric_axis(axes: &[Axis], name: &str) -> Result<usize, DomainError> {
    let index = find_axis(axes, name)?;
    if axes[index].is_category() {
        let message = format!("`{name}` is a category, and only a numeric axis can be used here");
        return Err(DomainError::invalid(message).at(name));
    }
    Ok(index)
}

/// Reads a point that names every axis and nothing else.
pub(super) fn parse_point(axes: &[Axis], named: &NamedPoint) -> Result<Point, DomainError> {
    for name in named.keys() {
        find_axis(axes, name)?;
    }
    let parse = |axis: &Axis| {
        let missing = || DomainError::invalid(format!("the point lacks axis `{}`", axis.name));
        axis.parse(named.get(&axis.name).ok_or_else(missing)?)
    };
    axes.iter()
        .map(|axis| parse(axis).map_err(|error| error.at(&axis.name)))
        .collect()
}
