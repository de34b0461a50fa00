//! The parameters as a unit cube, and what is believed of them before any run.

use std::sync::Arc;

use crate::domain::error::{convert_each, require};
use crate::domain::{Axis, Domain, DomainError, Point, Points};

/// The first runs of a parameter with a normal prior lie within this many sds of its mean.
const DESIGN_SDS: f64 = 3.0;

/// The axes that have more than one value. A stepped axis is treated as continuous here, and only
/// suggestions keep to its levels.
#[derive(Clone, Debug)]
pub(super) struct Parameters {
    domain: Arc<Domain>,
    free: Vec<usize>,
}

impl Parameters {
    pub fn new(domain: Arc<Domain>) -> Result<Self, DomainError> {
        let axes = domain.axes();
        convert_each("axes", axes, check_parameter)?;
        let rule =
            "a calibration takes no `equals`: leave out the parameter that follows from the others";
        require(!domain.has_equality(), "constraints", rule)?;
        let free: Vec<_> = (0..axes.len())
            .filter(|&i| axes[i].bounds().0 < axes[i].bounds().1)
            .collect();
        let rule = "at least one parameter must have a range";
        require(!free.is_empty(), "axes", rule)?;
        Ok(Self { domain, free })
    }

    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    pub fn count(&self) -> usize {
        self.free.len()
    }

    /// How many space-filling runs come first.
    pub fn design_size(&self) -> usize {
        (2 * self.count() + 2).max(8)
    }

    pub fn axes(&self) -> impl Iterator<Item = &Axis> {
        self.free.iter().map(|&index| &self.domain.axes()[index])
    }

    /// Which coordinate of a state an axis of the domain is, if it has a range.
    pub fn place_of(&self, axis: usize) -> Option<usize> {
        self.free.iter().position(|&free| free == axis)
    }

    pub fn state(&self, point: &[f64]) -> Vec<f64> {
        self.axes()
            .zip(&self.free)
            .map(|(axis, &index)| axis.to_unit(point[index]))
            .collect()
    }

    pub fn states(&self, points: impl IntoIterator<Item: AsRef<[f64]>>) -> Points {
        Points::from_rows(
            self.count(),
            points.into_iter().map(|point| self.state(point.as_ref())),
        )
    }

    /// The point in the user's units.
    pub fn point(&self, state: &[f64]) -> Point {
        let mut point: Point = self
            .domain
            .axes()
            .iter()
            .map(|axis| axis.bounds().0)
            .collect();
        for ((axis, &index), &unit) in self.axes().zip(&self.free).zip(state) {
            point[index] = axis.from_unit(unit);
        }
        point
    }

    /// The log prior density of a state, up to a constant. Without a normal prior, a log axis is
    /// uniform in the logarithm.
    pub fn log_prior(&self, state: &[f64]) -> f64 {
        let is_inside = state.iter().all(|unit| (0.0..=1.0).contains(unit));
        if !is_inside || (self.domain.is_constrained() && !self.domain.admits(&self.point(state))) {
            return f64::NEG_INFINITY;
        }
        let log_density = |(axis, &unit): (&Axis, &f64)| {
            let (normal, value) = (axis.normal()?, axis.from_unit(unit));
            let stretch = if axis.is_log() { value.ln() } else { 0.0 };
            Some(stretch - 0.5 * ((value - normal.mean) / normal.sd).powi(2))
        };
        self.axes().zip(state).filter_map(log_density).sum()
    }

    /// For each parameter, the unit coordinates that its prior favours.
    pub fn likely_ranges(&self) -> impl Iterator<Item = (f64, f64)> {
        self.axes().map(favoured_range)
    }

    /// A scrambled Sobol sequence over the states that the priors favour.
    pub fn design(&self, seed: u32) -> impl Iterator<Item = Vec<f64>> {
        let ranges: Vec<_> = self.likely_ranges().collect();
        (0..1 << 16).map(move |index| {
            let share = |axis: usize| f64::from(sobol_burley::sample(index, axis as u32, seed));
            ranges
                .iter()
                .enumerate()
                .map(|(axis, (low, high))| low + share(axis) * (high - low))
                .collect()
        })
    }
}

fn check_parameter(axis: &Axis) -> Result<(), DomainError> {
    if axis.is_category() {
        let rule = "a parameter must be numeric: make a campaign for each level of a category";
        return Err(DomainError::invalid(rule));
    }
    let rule = "a calibration's parameter cannot have a `period`: give it a range with the likely value well inside";
    require(axis.period().is_none(), "period", rule)
}

fn favoured_range(axis: &Axis) -> (f64, f64) {
    let (min, max) = axis.bounds();
    let Some(normal) = axis.normal() else {
        return (0.0, 1.0);
    };
    let centre = normal.mean.clamp(min, max);
    let end = |sds: f64| axis.to_unit((centre + sds * normal.sd).clamp(min, max));
    (end(-DESIGN_SDS), end(DESIGN_SDS))
}
