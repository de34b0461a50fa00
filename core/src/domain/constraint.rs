//! Linear constraints, and what they imply for a box of coordinates.

use super::axis::find_numeric_axis;
use super::axis_rules::is_moderate;
use super::error::require;
use super::levels::tidy;
use super::polygon::HalfPlane;
use super::{Axis, ConstraintSpec, DomainError, MAX_AXES};

/// The least and greatest value still open on each axis. Entries past the last axis are unused.
pub(super) type Window = [(f64, f64); MAX_AXES];

/// A measurement may miss an equality by this share of its total or its widest term: a weighed-out
/// mixture is never exact.
const MEASURED_MISS: f64 = 0.05;

/// `lower ≤ Σ weight · coordinate ≤ upper`.
#[derive(Debug, Clone)]
pub(super) struct Constraint {
    /// Axes with their weights, none of which is zero.
    terms: Vec<(usize, f64)>,
    lower: f64,
    upper: f64,
    /// What rounding can add to the sum: 0.1 + 0.2 must count as 0.3.
    slack: f64,
}

/// What a constraint did to a window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Narrowing {
    Empty,
    Narrowed,
    Settled,
}

impl Constraint {
    pub fn new(spec: &ConstraintSpec, axes: &[Axis]) -> Result<Self, DomainError> {
        let mut terms = Vec::new();
        for (name, &weight) in &spec.terms {
            terms.push((
                find_numeric_axis(axes, name).map_err(|error| error.at("terms"))?,
                weight,
            ));
        }
        terms.retain(|&(_, weight)| weight != 0.0);
        let is_usable = !terms.is_empty() && terms.iter().all(|&(_, weight)| is_moderate(weight));
        require(
            is_usable,
            "terms",
            "a constraint needs finite weights, not all zero",
        )?;
        let (lower, upper) = match (spec.min, spec.max, spec.equals) {
            (None, None, Some(total)) => (total, total),
            (min, max, None) if min.or(max).is_some() => (
                min.unwrap_or(f64::NEG_INFINITY),
                max.unwrap_or(f64::INFINITY),
            ),
            _ => {
                return Err(DomainError::invalid(
                    "give `min`, `max` or both, or else `equals`",
                ));
            }
        };
        require(lower <= upper, "max", "`max` must not be below `min`")?;
        let magnitude: f64 = terms
            .iter()
            .map(|&(i, w)| w.abs() * axes[i].magnitude())
            .sum();
        Ok(Self {
            terms,
            lower,
            upper,
            slack: 2e-13 * magnitude,
        })
    }

    pub fn is_equality(&self) -> bool {
        self.lower == self.upper
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub fn holds(&self, point: &[f64]) -> bool {
        (self.lower - self.slack..=self.upper + self.slack).contains(&self.sum(point))
    }

    /// Refuses a measurement far from an equality. One beyond an inequality is a real place, which
    /// merely would not have been suggested.
    pub fn check_measured(&self, point: &[f64], axes: &[Axis]) -> Result<(), DomainError> {
        let (sum, total) = (self.sum(point), self.lower);
        let width = |&(axis, weight): &(usize, f64)| {
            weight.abs() * (axes[axis].bounds.1 - axes[axis].bounds.0)
        };
        let size = self.terms.iter().map(width).fold(total.abs(), f64::max);
        if !self.is_equality() || (sum - total).abs() <= MEASURED_MISS * size + self.slack {
            return Ok(());
        }
        let terms = self.spell_sum(|axis| format!("`{}`", axes[axis].name));
        let [sum, miss] = [sum, MEASURED_MISS * size].map(|at| tidy(at, size.max(sum.abs())));
        Err(DomainError::invalid(format!(
            "the point breaks the constraint that {terms} equals {total}: it gives {sum}, and a measurement may be up to {miss} off"
        )))
    }

    /// As in `a + 2 × b ≤ 1`.
    pub fn describe(&self, axes: &[Axis]) -> String {
        let (sum, lower, upper) = (
            self.spell_sum(|axis| axes[axis].name.clone()),
            self.lower,
            self.upper,
        );
        match (lower.is_finite(), upper.is_finite()) {
            _ if self.is_equality() => format!("{sum} = {lower}"),
            (true, true) => format!("{lower} ≤ {sum} ≤ {upper}"),
            (true, false) => format!("{sum} ≥ {lower}"),
            (false, _) => format!("{sum} ≤ {upper}"),
        }
    }

    fn spell_sum(&self, name: impl Fn(usize) -> String) -> String {
        let term = |&(axis, weight): &(usize, f64)| match weight {
            1.0 => name(axis),
            _ => format!("{weight} × {}", name(axis)),
        };
        self.terms.iter().map(term).collect::<Vec<_>>().join(" + ")
    }

    fn sum(&self, point: &[f64]) -> f64 {
        let terms = self.terms.iter();
        terms.map(|&(axis, weight)| weight * point[axis]).sum()
    }

    /// Cuts from each axis the values that no choice of the others can make up for.
    pub fn narrow(&self, window: &mut Window, axes: &[Axis]) -> Narrowing {
        let (mut least, mut most) = (0.0, 0.0);
        for &(axis, weight) in &self.terms {
            let (low, high) = (weight * window[axis].0, weight * window[axis].1);
            least += low.min(high);
            most += low.max(high);
        }
        let (headroom, footroom) = (self.upper - least, most - self.lower);
        if headroom.min(footroom) < -self.slack {
            return Narrowing::Empty;
        }
        let mut outcome = Narrowing::Settled;
        for &(axis, weight) in &self.terms {
            let (low, high) = window[axis];
            let (rise, fall) = if weight > 0.0 {
                (headroom, footroom)
            } else {
                (footroom, headroom)
            };
            let (rise, fall) = (rise.max(0.0) / weight.abs(), fall.max(0.0) / weight.abs());
            if rise.min(fall) >= high - low {
                continue;
            }
            let cut = (low.max(high - fall), high.min(low + rise));
            let Some(cut) = allowed_part(&axes[axis], cut, self.slack / weight.abs()) else {
                return Narrowing::Empty;
            };
            window[axis] = (cut.0.clamp(low, high), cut.1.clamp(low, high));
            // Two constraints can trim each other by ever less, without end.
            if cut.1 - cut.0 < 0.99 * (high - low) {
                outcome = Narrowing::Narrowed;
            }
        }
        outcome
    }

    /// Its bounds on a plane, with the other axes as at `point`. It must weigh one of the two.
    pub fn half_planes(&self, plane: [usize; 2], point: &[f64]) -> impl Iterator<Item = HalfPlane> {
        let weights = plane.map(|axis| self.weight(axis));
        let (sum, length) = (self.sum(point), weights[0].hypot(weights[1]));
        let direction = weights.map(|weight| weight / length);
        let bounds = [(self.lower, -1.0), (self.upper, 1.0)].into_iter();
        let sides = bounds.map(move |(bound, sign)| HalfPlane {
            through: [0, 1]
                .map(|side| point[plane[side]] + (bound - sum) / length * direction[side]),
            normal: direction.map(|part| sign * part),
        });
        sides.filter(|side| side.through.iter().all(|at| at.is_finite()))
    }

    pub fn weight(&self, axis: usize) -> f64 {
        self.terms
            .iter()
            .find(|term| term.0 == axis)
            .map_or(0.0, |term| term.1)
    }

    /// This equality with `axis` cancelled by a multiple of `pivot`.
    fn without(&self, axis: usize, pivot: &Self) -> Self {
        let factor = self.weight(axis) / pivot.weight(axis);
        let terms = (0..MAX_AXES).filter_map(|other| {
            let weight = self.weight(other) - factor * pivot.weight(other);
            (weight.abs() > 1e-12 * self.weight(other).abs()).then_some((other, weight))
        });
        let total = self.lower - factor * pivot.lower;
        let slack = self.slack + factor.abs() * pivot.slack;
        Self {
            terms: terms.collect(),
            lower: total,
            upper: total,
            slack,
        }
    }
}

/// Moves the ends of an interval inward to allowed values, forgiving `slack`.
pub(super) fn allowed_part(axis: &Axis, (low, high): (f64, f64), slack: f64) -> Option<(f64, f64)> {
    let Some(levels) = &axis.levels else {
        return (low <= high + slack).then_some((low.min(high), high));
    };
    let inside = levels.between(low - slack, high + slack);
    (!inside.is_empty()).then(|| (levels.get(inside.start), levels.get(inside.end - 1)))
}

/// Gaussian elimination of the equalities, from the last axis of `order` back.
///
/// Returns each axis that follows from those before it, with the equality that says how.
pub(super) fn eliminate(constraints: &[Constraint], order: &[usize]) -> Vec<(usize, Constraint)> {
    let mut pending: Vec<_> = constraints
        .iter()
        .filter(|c| c.is_equality())
        .cloned()
        .collect();
    let mut solved = Vec::new();
    for &axis in order.iter().rev() {
        // Relative to the slack, so that the units of an equality do not matter.
        let strength = |row: usize| pending[row].weight(axis).abs() / pending[row].slack;
        let involved = (0..pending.len()).filter(|&row| pending[row].weight(axis) != 0.0);
        if let Some(row) = involved.max_by(|&a, &b| strength(a).total_cmp(&strength(b))) {
            let pivot = pending.swap_remove(row);
            pending = pending
                .iter()
                .map(|other| other.without(axis, &pivot))
                .collect();
            solved.push((axis, pivot));
        }
    }
    solved
}
