//! Where measurements can be made, and which points are mapped.
//!
//! A [`DomainSpec`] is what users write. [`Domain::new`] checks it and lays out its cells, the
//! same way every time.

mod angle;
mod axis;
mod axis_rules;
mod cells;
mod circle;
mod compass;
mod constraint;
mod crs;
pub(crate) mod error;
mod from_prior;
mod geojson;
mod grid;
mod hull;
mod infer;
mod lattice;
pub(crate) mod letters;
mod levels;
mod mask;
mod mixture;
mod neighbours;
mod point;
mod polygon;
mod region;
mod request;
mod sample;
mod search;
mod space;
mod spec;
#[cfg(test)]
mod tests;
mod tiling;
mod travel;
mod view;

use std::sync::OnceLock;

use rand::{Rng, RngExt};

pub use angle::Angle;
pub use axis::Axis;
pub use cells::Cells;
pub use crs::{Crs, could_be_degrees};
pub use error::DomainError;
pub use from_prior::{DomainFrom, PriorHints};
pub use geojson::GeoJson;
pub use grid::Grid;
pub use infer::Column;
pub use lattice::Lattice;
pub use point::{Coordinate, NamedPoint, Point, Points, squared_distance};
pub use polygon::{Polygon, Position, Ring};
pub use request::Request;
pub use spec::{
    AxisScale, AxisSpec, ConstraintSpec, DomainSpec, Monotonic, Normal, NumberType, RegionSpec,
};
pub use tiling::{MAX_PIXELS, Raster, Tiling};
pub use travel::{Travel, Trip};
pub use view::View;

use axis::{CONTINUOUS_SITE_SHARE, SITE_SHARE};
use constraint::Constraint;
use neighbours::{CATEGORY_DISTANCE, Neighbours, scale};
use space::Space;

/// The most axes that a domain can have.
pub const MAX_AXES: usize = 16;
/// The most candidates that can be listed, and the most cells in a map.
pub const MAX_CELLS: usize = 250_000;

/// A checked domain, with its candidates and the cells of its map.
#[derive(Debug)]
pub struct Domain {
    space: Space,
    candidates: Cells,
    /// Whether the user listed the candidates, as opposed to describing them by axes.
    has_own_candidates: bool,
    /// The cells that the user listed apart from the candidates.
    own_cells: Option<Cells>,
    dropped_candidates: usize,
    /// Built at once, since its first use could be under the write lock.
    neighbours: Neighbours,
    crs: Option<Crs>,
    cell_areas: OnceLock<Option<Vec<f64>>>,
}

impl Domain {
    /// Checks a description, and refuses one that allows no point.
    pub fn new(spec: &DomainSpec) -> Result<Self, DomainError> {
        let crs = spec.checked_crs()?;
        let space = Space::new(axis_rules::check_axes(&infer::complete_axes(spec)?)?, spec)?;
        let parse = |field, list: &Option<Vec<NamedPoint>>| {
            list.as_ref()
                .map(|list| parse_list(field, list, &space.axes))
                .transpose()
        };
        let (mut listed, mut cells) = (
            parse("candidates", &spec.candidates)?,
            parse("cells", &spec.cells)?,
        );
        if spec.axes.is_empty() && listed.is_none() {
            listed = cells.take();
        }
        let candidates = match &listed {
            Some(listed) => {
                let kept = listed.iter().filter(|point| space.admits(point));
                let kept = Points::from_rows(listed.dimension(), kept);
                (!kept.is_empty()).then(|| Cells::listed(kept))
            }
            None => Cells::cover(&space, space.whole(), None)?,
        };
        let candidates = candidates.ok_or_else(|| space.unsatisfiable())?;
        Ok(Self {
            has_own_candidates: listed.is_some(),
            own_cells: cells.map(Cells::listed),
            dropped_candidates: listed.map_or(0, |listed| listed.len() - candidates.points().len()),
            neighbours: Neighbours::new(&space.axes, candidates.points()),
            candidates,
            space,
            crs,
            cell_areas: OnceLock::new(),
        })
    }

    /// The axes, in the order of a [`Point`]'s numbers.
    pub fn axes(&self) -> &[Axis] {
        &self.space.axes
    }

    /// The system that the coordinates are in, if one was named.
    pub fn crs(&self) -> Option<Crs> {
        self.crs
    }

    /// The cells of the default map.
    pub fn cells(&self) -> &Cells {
        self.own_cells.as_ref().unwrap_or(&self.candidates)
    }

    /// The cells of a slice, a box or another resolution.
    pub fn cells_for(&self, view: &View) -> Result<Cells, DomainError> {
        if *view == View::default() {
            return Ok(self.cells().clone());
        }
        let own = self.has_own_cells().then(|| self.cells().points());
        view.cells(&self.space, own)
    }

    /// Every point that can be suggested if they can be listed, else a fixed pool of them.
    pub fn candidates(&self) -> &Points {
        self.candidates.points()
    }

    /// Whether the candidates and the cells are the same points in the same order.
    pub fn candidates_are_cells(&self) -> bool {
        self.own_cells.is_none()
    }

    /// Whether [`candidates`](Self::candidates) holds every point that can be suggested.
    pub fn is_listed(&self) -> bool {
        self.candidates.is_complete()
    }

    /// How many distinct listed candidates the constraints and the region excluded.
    pub fn dropped_candidates(&self) -> usize {
        self.dropped_candidates
    }

    /// Whether a point may be suggested.
    pub fn contains(&self, point: &[f64]) -> bool {
        if self.has_own_candidates {
            return self
                .nearest(point)
                .is_some_and(|index| self.candidates().get(index) == point);
        }
        let mut coordinates = self.axes().iter().zip(point);
        coordinates.all(|(axis, &value)| axis.allows(value)) && self.space.admits(point)
    }

    /// Whether a constraint, a region or a mask excludes any of the box of the axes.
    pub fn is_constrained(&self) -> bool {
        !self.space.is_product()
    }

    /// The region, the constraints and the mask, each in a few words.
    pub fn rules(&self) -> Vec<String> {
        self.space.rules()
    }

    /// Whether a constraint is an equality, which leaves the domain no volume.
    pub fn has_equality(&self) -> bool {
        self.space.constraints.iter().any(Constraint::is_equality)
    }

    /// Whether a point, on the steps or off them, meets the constraints, the region and the mask.
    pub fn admits(&self, point: &[f64]) -> bool {
        self.space.admits(point)
    }

    /// The closest listed candidate, or else the point rounded to the axes if that may be suggested.
    pub fn closest(&self, point: &[f64]) -> Option<Point> {
        if self.has_own_candidates {
            return Some(self.candidates().get(self.nearest(point)?).to_vec());
        }
        let coordinates = self.axes().iter().zip(point);
        let rounded: Point = coordinates.map(|(axis, &value)| axis.snap(value)).collect();
        self.admits(&rounded).then_some(rounded)
    }

    /// A random other point that may be suggested, within about `radius` (a share of each range).
    pub fn nearby(&self, point: &[f64], radius: f64, rng: &mut impl Rng) -> Option<Point> {
        if !self.has_own_candidates {
            return sample::nearby(&self.space, point, radius, rng);
        }
        let mut position = scale(self.axes(), point);
        for value in &mut position {
            *value += radius * rng.random_range(-1.0..=1.0);
        }
        let found = self.candidates().get(self.neighbours.nearest(&position)?);
        (found != point).then(|| found.to_vec())
    }

    /// The member of [`candidates`](Self::candidates) that a measurement here counts as measuring.
    pub fn candidate_index(&self, point: &[f64]) -> Option<usize> {
        self.nearest(point)
            .filter(|&index| self.same_site(self.candidates().get(index), point))
    }

    /// Whether a measurement at `measured` counts as measuring the suggestion `site`: it lies
    /// within a quarter of the way to the next candidate, or 0.1% of a continuous axis.
    pub fn same_site(&self, site: &[f64], measured: &[f64]) -> bool {
        let axes = self.axes();
        if !self.has_own_candidates {
            return (0..axes.len()).all(|i| axes[i].same_site(site[i], measured[i]));
        }
        let distance = squared_distance(&scale(axes, site), &scale(axes, measured)).sqrt();
        let reach = || {
            let spacing = self
                .nearest(site)
                .and_then(|index| self.neighbours.spacing(index));
            let spacing = spacing.filter(|&spacing| spacing < CATEGORY_DISTANCE);
            spacing.map_or(CONTINUOUS_SITE_SHARE, |spacing| SITE_SHARE * spacing)
        };
        distance == 0.0 || distance <= reach()
    }

    /// Reads a point, checking its names, types and labels but not its bounds.
    pub fn parse_point(&self, named: &NamedPoint) -> Result<Point, DomainError> {
        axis::parse_point(self.axes(), named)
    }

    /// Where a stored point lies. Its labels were spelt as the axes spelt them, so one that differs
    /// today is another level.
    pub fn locate(&self, stored: &NamedPoint) -> Option<Point> {
        let point = self.parse_point(stored).ok()?;
        let is_respelt = |(axis, &value): (&Axis, &f64)| {
            axis.is_category()
                && axis.coordinate(value).to_string() != stored[&axis.name].to_string()
        };
        (!self.axes().iter().zip(&point).any(is_respelt)).then_some(point)
    }

    /// Reads the point of a measurement, which may lie up to 10% of each range outside it, and miss
    /// an equality by 5%.
    pub fn parse_measured(&self, named: &NamedPoint) -> Result<Point, DomainError> {
        let point = self.parse_point(named)?;
        self.axes()
            .iter()
            .zip(&point)
            .try_for_each(|(axis, &value)| axis.check_measured(value))?;
        for constraint in &self.space.constraints {
            constraint.check_measured(&point, self.axes())?;
        }
        Ok(point)
    }

    /// A point as the user writes it.
    pub fn name_point(&self, point: &[f64]) -> NamedPoint {
        let coordinates = self.axes().iter().zip(point);
        coordinates
            .map(|(axis, &value)| (axis.name.clone(), axis.coordinate(value)))
            .collect()
    }

    /// Whether the user listed the cells, as candidates or apart from them.
    fn has_own_cells(&self) -> bool {
        self.has_own_candidates || self.own_cells.is_some()
    }

    fn nearest(&self, point: &[f64]) -> Option<usize> {
        self.neighbours.nearest(&scale(self.axes(), point))
    }
}

/// The distinct points of a list, each inside the bounds.
fn parse_list(field: &str, list: &[NamedPoint], axes: &[Axis]) -> Result<Points, DomainError> {
    let rows = error::convert_each(field, list, |named| {
        let point = axis::parse_point(axes, named)?;
        axes.iter()
            .zip(&point)
            .try_for_each(|(axis, &value)| axis.check_inside(value))?;
        Ok(point)
    })?;
    Ok(Points::from_rows(axes.len(), rows).distinct())
}
