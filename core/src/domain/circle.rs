//! Axes whose two ends meet, such as an angle or a longitude.

use std::f64::consts::TAU;

use super::axis::{CONTINUOUS_SITE_SHARE, MARGIN, SITE_SHARE};
use super::axis_rules::is_moderate;
use super::error::require;
use super::levels::tidy;
use super::{Axis, DomainError};

/// How an axis lies on its circle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Circle {
    period: f64,
    /// Whether the axis goes all the way round, as opposed to covering an arc.
    is_closed: bool,
    /// Whether it was given with a last level that repeats the first.
    pub had_both_ends: bool,
}

impl Axis {
    /// The distance after which positions repeat, if they do.
    pub fn period(&self) -> Option<f64> {
        self.circle.map(|circle| circle.period)
    }

    /// Whether the axis goes all the way round its period, and so has no ends.
    pub fn is_closed(&self) -> bool {
        self.circle.is_some_and(|circle| circle.is_closed)
    }

    /// Where a value lies on a circle along which the axis's range is one long.
    pub fn on_circle(&self, value: f64) -> Option<[f64; 2]> {
        let (radius, period) = (self.radius()?, self.period()?);
        let (sine, cosine) = (TAU * (value - self.bounds.0) / period).sin_cos();
        Some([radius * sine, radius * cosine])
    }

    /// The radius of that circle.
    pub(super) fn radius(&self) -> Option<f64> {
        Some(self.period()? / TAU / self.origin_and_span().1)
    }

    /// The same position within the axis's own turn: 370° is 10°. Just before the start of an arc
    /// is not a whole turn later.
    pub(super) fn wrap(&self, value: f64) -> f64 {
        let (min, max) = self.bounds;
        match self.circle {
            None => value,
            Some(Circle {
                period, is_closed, ..
            }) if is_closed => wrap(value, min, period),
            Some(Circle { period, .. }) => wrap(value, (min + max - period) / 2.0, period),
        }
    }

    /// `value`, moved by whole periods to lie closest to `other`.
    pub(super) fn beside(&self, other: f64, value: f64) -> f64 {
        self.period().map_or(value, |period| {
            value + period * ((other - value) / period).round()
        })
    }

    /// This axis with its ends joined. A last level that repeats the first is dropped.
    pub(super) fn with_period(mut self, period: f64) -> Result<Self, DomainError> {
        let (name, (min, max)) = (&self.name, self.bounds);
        let refuse_if = |is_wrong: bool, why: &str| {
            let rule = format!("axis `{name}` cannot have a `period`: {why}");
            require(!is_wrong, "period", &rule)
        };
        refuse_if(self.is_category(), "it is a category")?;
        refuse_if(self.is_log, "it has a log scale")?;
        let rule = "a period must be above zero";
        require(period > 0.0 && is_moderate(period), "period", rule)?;
        // Radians are typed with few digits.
        let rounding = CONTINUOUS_SITE_SHARE * period;
        let rule =
            format!("axis `{name}` runs from {min} to {max}, more than its period, {period}");
        require(max - min <= period + rounding, "period", &rule)?;

        let seam = min + period;
        let mut widest_step = 0.0;
        self.bounds.1 = max.min(seam);
        if let Some(levels) = &mut self.levels {
            let step = levels.gap(levels.count() - 1, min).unwrap_or(0.0);
            levels.end_at(seam - rounding.min(SITE_SHARE * step));
            self.bounds.1 = levels.get(levels.count() - 1);
            widest_step = levels.widest_step();
        }
        let (span, gap) = (self.bounds.1 - min, seam - self.bounds.1);
        let is_closed = gap <= (MARGIN * span).max(widest_step + rounding);
        self.circle = Some(Circle {
            period,
            is_closed,
            had_both_ends: self.bounds.1 < max,
        });
        Ok(self)
    }
}

/// The same position in the turn that begins at `start`.
pub(super) fn wrap(value: f64, start: f64, period: f64) -> f64 {
    let magnitude = value.abs().max(start.abs()).max(period);
    // The end of the turn is its start, even where adding the period has rounded up.
    let turn = start..start + period - 1e-13 * magnitude;
    if turn.contains(&value) {
        return value;
    }
    let wrapped = tidy(start + (value - start).rem_euclid(period), magnitude);
    if turn.contains(&wrapped) {
        wrapped
    } else {
        start
    }
}
