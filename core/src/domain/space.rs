//! The points that the axes, constraints, region and mask allow together.

use super::constraint::{Constraint, Window, allowed_part};
use super::error::convert_each;
use super::mask::Mask;
use super::region::{Region, SLACK};
use super::{Axis, DomainError, DomainSpec, MAX_AXES};

pub(super) const MAX_CONSTRAINTS: usize = 256;

/// Every rule that a suggestion must meet.
#[derive(Debug)]
pub(super) struct Space {
    pub axes: Vec<Axis>,
    pub constraints: Vec<Constraint>,
    pub region: Option<Region>,
    mask: Option<Mask>,
}

impl Space {
    pub fn new(axes: Vec<Axis>, spec: &DomainSpec) -> Result<Self, DomainError> {
        DomainError::check_count("constraints", spec.constraints.len(), MAX_CONSTRAINTS)
            .map_err(|error| error.at("constraints"))?;
        let constraints = convert_each("constraints", &spec.constraints, |spec| {
            Constraint::new(spec, &axes)
        })?;
        let region = spec.region.as_ref().map(|spec| Region::new(spec, &axes));
        let region = region.transpose().map_err(|error| error.at("region"))?;
        let mask = spec.mask.as_ref().map(|runs| Mask::new(runs, &axes));
        let mask = mask.transpose().map_err(|error| error.at("mask"))?;
        Ok(Self {
            axes,
            constraints,
            region,
            mask,
        })
    }

    /// Whether every combination of the axes' values is allowed.
    pub fn is_product(&self) -> bool {
        self.constraints.is_empty() && self.region.is_none() && self.mask.is_none()
    }

    /// The bounds of every axis.
    pub fn whole(&self) -> Window {
        let mut window = [(0.0, 0.0); MAX_AXES];
        for (interval, axis) in window.iter_mut().zip(&self.axes) {
            *interval = axis.bounds;
        }
        window
    }

    /// Whether a point meets the constraints and lies in the region and the mask.
    pub fn admits(&self, point: &[f64]) -> bool {
        let in_region = |region: &Region| region.covers(region.axes.map(|i| point[i]), SLACK);
        self.constraints
            .iter()
            .all(|constraint| constraint.holds(point))
            && self.region.as_ref().is_none_or(in_region)
            && self.is_unmasked(point)
    }

    pub fn is_unmasked(&self, point: &[f64]) -> bool {
        let mask = self.mask.as_ref();
        mask.is_none_or(|mask| mask.keeps(point, &self.axes))
    }

    /// Cuts a window to the region's bounding box, if they meet.
    pub fn crop_to_region(&self, mut window: Window) -> Option<Window> {
        if let Some(region) = &self.region {
            let bounds = region.bounds(self.region_slack(region));
            for (axis, (low, high)) in region.axes.into_iter().zip(bounds) {
                let shared = (low.max(window[axis].0), high.min(window[axis].1));
                window[axis] = allowed_part(&self.axes[axis], shared, 0.0)?;
            }
        }
        Some(window)
    }

    /// Whether a window has settled on a position outside the region.
    pub fn misses_region(&self, window: &Window) -> bool {
        self.region.as_ref().is_some_and(|region| {
            let [(x, x_end), (y, y_end)] = region.axes.map(|axis| window[axis]);
            x == x_end && y == y_end && !region.covers([x, y], self.region_slack(region))
        })
    }

    /// The slack is for coordinates that were rounded to levels. Those that we choose freely stay
    /// inside.
    fn region_slack(&self, region: &Region) -> f64 {
        let is_free = region
            .axes
            .iter()
            .any(|&axis| self.axes[axis].is_continuous());
        if is_free { 1e-12 } else { SLACK }
    }

    pub fn rules(&self) -> Vec<String> {
        let region = self.region.iter().map(|it| it.describe(&self.axes));
        let constraints = self.constraints.iter().map(|it| it.describe(&self.axes));
        let mask = self.mask.iter().map(|_| "part of the grid".to_owned());
        region.chain(constraints).chain(mask).collect()
    }

    /// The refusal when nothing is allowed.
    pub fn unsatisfiable(&self) -> DomainError {
        let rules = [
            ("constraints", !self.constraints.is_empty()),
            ("region", self.region.is_some()),
            ("mask", self.mask.is_some()),
        ];
        let given: Vec<_> = rules
            .iter()
            .filter(|rule| rule.1)
            .map(|rule| rule.0)
            .collect();
        let message = format!(
            "no point of the domain satisfies the {}: loosen them, or widen the axes",
            given.join(" and the ")
        );
        DomainError::invalid(message).at(given.first().unwrap_or(&"axes"))
    }
}
