//! The set of values that a campaign looks for.

use serde::{Deserialize, Serialize};

use crate::numeric::normal;
use crate::value::{Beyond, Value};

/// Which values count as the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// Those over a threshold.
    Above(f64),
    /// Those under a threshold.
    Below(f64),
    /// Those inside a window.
    Between(f64, f64),
    /// Those on either side of a window.
    Outside(f64, f64),
}

/// Where a cell lies against the threshold or the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Under the threshold, or under the window.
    Below,
    /// Inside the window.
    Between,
    /// Over the threshold, or over the window.
    Above,
    /// Of several outcomes, all hold.
    Inside,
    /// At least one of them does not.
    Outside,
    /// Too close to an edge to say.
    Undecided,
}

impl Class {
    /// The name that the API uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Below => "below",
            Self::Between => "between",
            Self::Above => "above",
            Self::Inside => "inside",
            Self::Outside => "outside",
            Self::Undecided => "undecided",
        }
    }
}

impl Target {
    /// The threshold, or both ends of the window.
    pub fn edges(self) -> Vec<f64> {
        match self {
            Self::Above(edge) | Self::Below(edge) => vec![edge],
            Self::Between(low, high) | Self::Outside(low, high) => vec![low, high],
        }
    }

    /// Whether `value` is in the target set.
    #[inline]
    pub fn contains(self, value: f64) -> bool {
        match self {
            Self::Above(edge) => value > edge,
            Self::Below(edge) => value < edge,
            Self::Between(low, high) => low < value && value < high,
            Self::Outside(low, high) => value < low || high < value,
        }
    }

    /// Whether a number or a limit is in the set, unless it is a limit that leaves that open.
    pub fn settled_by(self, value: Value) -> Option<bool> {
        let (low, high) = self.span();
        match value {
            Value::Limit(Beyond::Below, limit) => {
                (limit <= low).then(|| self.contains(f64::NEG_INFINITY))
            }
            Value::Limit(Beyond::Above, limit) => {
                (limit >= high).then(|| self.contains(f64::INFINITY))
            }
            Value::Number(_) | Value::Passed(_) => Some(self.contains(value.number())),
        }
    }

    /// The lower and upper edge, which are one for a threshold.
    pub(super) fn span(self) -> (f64, f64) {
        match self {
            Self::Above(edge) | Self::Below(edge) => (edge, edge),
            Self::Between(low, high) | Self::Outside(low, high) => (low, high),
        }
    }

    /// The same set on another, increasing, scale.
    pub(super) fn rescaled(self, scale: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Above(edge) => Self::Above(scale(edge)),
            Self::Below(edge) => Self::Below(scale(edge)),
            Self::Between(low, high) => Self::Between(scale(low), scale(high)),
            Self::Outside(low, high) => Self::Outside(scale(low), scale(high)),
        }
    }

    /// The values that lie at least `margin` inside this set.
    pub(super) fn inset(self, margin: f64) -> Self {
        match self {
            Self::Above(edge) => Self::Above(edge + margin),
            Self::Below(edge) => Self::Below(edge - margin),
            Self::Between(low, high) => Self::Between(low + margin, high - margin),
            Self::Outside(low, high) => Self::Outside(low - margin, high + margin),
        }
    }

    /// How far `value` is from the nearer edge.
    pub(super) fn distance(self, value: f64) -> f64 {
        let (low, high) = self.span();
        (value - low).abs().min((value - high).abs())
    }

    /// The same, and negative outside the set.
    pub(super) fn depth(self, value: f64) -> f64 {
        self.distance(value) * if self.contains(value) { 1.0 } else { -1.0 }
    }

    /// The chance that a normal value is in the set.
    pub(super) fn probability(self, mean: f64, sd: f64) -> f64 {
        self.probability_under(normal::cdf, mean, sd)
    }

    /// The same for any symmetric distribution, given its standardised `cdf`.
    pub(super) fn probability_under(self, cdf: fn(f64) -> f64, mean: f64, sd: f64) -> f64 {
        let score = |edge: f64| (edge - mean) / sd.max(f64::MIN_POSITIVE);
        match self {
            Self::Above(edge) => cdf(-score(edge)),
            Self::Below(edge) => cdf(score(edge)),
            Self::Between(low, high) => (cdf(score(high)) - cdf(score(low))).max(0.0),
            Self::Outside(low, high) => (cdf(score(low)) + cdf(-score(high))).min(1.0),
        }
    }

    /// The chance that a normal value is not on the side of its mean.
    pub(super) fn doubt(self, mean: f64, sd: f64) -> f64 {
        let inside = self.probability(mean, sd);
        if self.contains(mean) {
            1.0 - inside
        } else {
            inside
        }
    }

    /// The class of a value that is known to within `margin`.
    pub(super) fn classify(self, mean: f64, margin: f64) -> Class {
        let (low, high) = self.span();
        if !self.is_clear(mean, margin) {
            Class::Undecided
        } else if mean > high {
            Class::Above
        } else if mean < low {
            Class::Below
        } else {
            Class::Between
        }
    }

    /// Whether `value` is more than `margin` from every edge.
    pub(super) fn is_clear(self, value: f64, margin: f64) -> bool {
        self.distance(value) > margin
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn a_window_holds_the_normal_mass_between_its_edges() {
        // Two standard deviations each way, from printed tables.
        assert_abs_diff_eq!(
            Target::Between(98.0, 102.0).probability(100.0, 1.0),
            0.9545,
            epsilon = 1e-4
        );
        assert_abs_diff_eq!(
            Target::Outside(98.0, 102.0).probability(100.0, 1.0),
            0.0455,
            epsilon = 1e-4
        );
    }

    #[test]
    fn a_cell_is_decided_only_when_its_whole_band_clears_every_edge() {
        let classes = [96.0, 97.5, 100.0, 101.5, 104.0]
            .map(|mean| Target::Outside(98.0, 102.0).classify(mean, 1.0));
        assert_eq!(
            classes.map(Class::name),
            ["below", "undecided", "between", "undecided", "above"]
        );
    }

    #[test]
    fn an_exact_value_is_certain_except_on_the_edge() {
        assert_eq!(
            [4.0, 5.0, 6.0].map(|mean| Target::Above(5.0).probability(mean, 0.0)),
            [0.0, 0.5, 1.0]
        );
    }
}
