//! The place that lies farthest from any reading.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Fit;
use super::surface::Surface;
use crate::domain::{Axis, NamedPoint, Points};
use crate::numeric::simd;

/// The largest round spot, centred on a cell, that holds no reading. No model can rule out a
/// feature that is smaller than this and unlike anything seen so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct HiddenSpot {
    /// The cell that lies farthest from any reading.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub center: NamedPoint,
    /// Its distance from the nearest one, as a share of each axis's range, and at most 1.
    pub radius: f64,
    /// How far that reaches along each numeric axis, in the axis's own units.
    pub radius_by_axis: IndexMap<String, f64>,
    /// From where to where it reaches along each numeric axis, within the axis. Across the seam of
    /// a periodic one, the first is the greater.
    #[serde(default)]
    pub range_by_axis: IndexMap<String, [f64; 2]>,
}

/// Each cell's squared distance to the nearest reading, with each axis's range as its unit.
#[derive(Debug)]
pub(super) struct Remoteness(Vec<f64>);

impl Remoteness {
    /// Of the cells of `surface`, from the `visited` points. `previous` only saves time.
    pub fn new(surface: &Surface, visited: &Points, previous: Option<&Fit>) -> Self {
        let is_start = |fit: &&Fit| {
            Arc::ptr_eq(&fit.problem().domain, &surface.problem.domain)
                && fit
                    .visited
                    .iter()
                    .eq(visited.iter().take(fit.visited.len()))
        };
        let (mut distances, seen) = match previous.filter(is_start) {
            Some(earlier) => (earlier.remoteness.0.clone(), earlier.visited.len()),
            None => (vec![f64::INFINITY; surface.marginals.len()], 0),
        };
        let unseen = Points::from_rows(visited.dimension(), visited.iter().skip(seen));
        simd::approach(
            &mut distances,
            surface.cells().coordinates(),
            &surface.blend().setup().coordinates(&unseen),
        );
        Self(distances)
    }

    /// The cell that lies farthest from any reading, and how far.
    pub fn farthest(&self) -> (usize, f64) {
        let farthest = self.0.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
        farthest.map_or((0, 0.0), |(cell, squared)| (cell, squared.sqrt()))
    }
}

impl HiddenSpot {
    pub(super) fn of(fit: &Fit) -> Self {
        let domain = &fit.problem().domain;
        let (farthest, radius) = fit.remoteness.farthest();
        let (center, radius) = (domain.cells().points().get(farthest), radius.min(1.0));
        let reach = |(axis, &at): (&Axis, &f64)| (axis.name().to_owned(), axis.reach(at, radius));
        let range = |(axis, &at): (&Axis, &f64)| (axis.name().to_owned(), axis.around(at, radius));
        let numeric = domain
            .axes()
            .iter()
            .zip(center)
            .filter(|(axis, _)| !axis.is_category());
        Self {
            center: domain.name_point(center),
            radius,
            radius_by_axis: numeric.clone().map(reach).collect(),
            range_by_axis: numeric.map(range).collect(),
        }
    }
}
