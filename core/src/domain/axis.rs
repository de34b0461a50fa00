//! One axis: its values, its scale, and how coordinates on it are read.

use super::error::quoted;
use super::levels::{Levels, tidy};
use super::{Coordinate, DomainError, NamedPoint, Normal, Point};

/// A measurement counts for a site within this share of the way to the next one.
pub(super) const SITE_SHARE: f64 = 0.25;
/// Where there is no next site, it counts within this share of the range.
pub(super) const CONTINUOUS_SITE_SHARE: f64 = 0.001;
/// A measurement may lie this share of the range outside the bounds.
const MARGIN: f64 = 0.1;

/// A checked axis.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub(super) name: String,
    pub(super) bounds: (f64, f64),
    /// `None` on a continuous axis. A category's levels are 0, 1, 2 and so on.
    pub(super) levels: Option<Levels>,
    pub(super) labels: Option<Vec<String>>,
    pub(super) is_log: bool,
    pub(super) normal: Option<Normal>,
}

impl Axis {
    /// The key of this axis in a point.
    pub fn name(&self) -> &str {
        &self.name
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

    /// The allowed value closest to `value`.
    pub fn snap(&self, value: f64) -> f64 {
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

    /// Reads a coordinate, which may lie outside the bounds.
    pub fn parse(&self, coordinate: &Coordinate) -> Result<f64, DomainError> {
        let name = &self.name;
        let refuse = |wanted: &str| {
            DomainError::invalid(format!("axis `{name}` takes {wanted}, not `{coordinate}`"))
        };
        if let Some(labels) = &self.labels {
            // A label such as "2" may come back from a spreadsheet as a number.
            let text = coordinate.to_string();
            let level = labels.iter().position(|label| *label == text);
            let choices = || format!("one of {}", quoted(labels.iter().map(String::as_str)));
            return level
                .map(|level| level as f64)
                .ok_or_else(|| refuse(&choices()));
        }
        match *coordinate {
            Coordinate::Number(number) if self.is_log && number <= 0.0 => {
                Err(refuse("a number above zero, as its scale is logarithmic"))
            }
            Coordinate::Number(number) if number.is_finite() => Ok(number),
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
        self.check_within(value, MARGIN + 1e-9, advice)
    }

    fn check_within(&self, value: f64, margin: f64, advice: &str) -> Result<(), DomainError> {
        let (name, (min, max)) = (&self.name, self.bounds);
        if (self.to_unit(min) - margin..=self.to_unit(max) + margin).contains(&self.to_unit(value))
        {
            return Ok(());
        }
        let message = format!("{value} is outside axis `{name}`, which runs from {min} to {max}");
        Err(DomainError::invalid(message + advice).at(name))
    }

    /// Whether `value` is inside the bounds and on a level, rounding aside.
    pub(super) fn allows(&self, value: f64) -> bool {
        (self.snap(value) - value).abs() <= self.rounding(value)
    }

    /// Whether a measurement at `measured` counts for the allowed value `site`.
    pub(super) fn same_site(&self, site: f64, measured: f64) -> bool {
        match self
            .levels
            .as_ref()
            .and_then(|levels| levels.gap(levels.nearest(site), measured))
        {
            Some(gap) => (measured - site).abs() <= SITE_SHARE * gap,
            None => (self.to_unit(measured) - self.to_unit(site)).abs() <= CONTINUOUS_SITE_SHARE,
        }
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

    fn origin_and_span(&self) -> (f64, f64) {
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
