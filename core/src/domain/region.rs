//! Discs and polygons over two axes.

use std::f64::consts::TAU;

use super::axis::find_numeric_axis;
use super::axis_rules::is_moderate;
use super::error::{convert_each, require};
use super::levels::tidy;
use super::point::extent;
use super::polygon::{Frame, Position, Ring, edges, frame_of, is_tangled};
use super::{
    Axis, Coordinate, DomainError, GeoJson, NamedPoint, RegionSpec, compass, could_be_degrees,
};

/// The share of its size by which a rounded coordinate may miss the region.
pub(super) const SLACK: f64 = 0.001;
pub(super) const MAX_CORNERS: usize = 10_000;
/// A polygon's edges are filed in this many horizontal bands, so that a test meets few of them.
const BANDS: usize = 128;
/// A polygon with this many corners has the area of its disc to one part in 100,000.
const DISC_CORNERS: u16 = 1024;

/// An outline, held in coordinates in which its bounding box is the unit square.
#[derive(Debug)]
pub(super) struct Region {
    pub axes: [usize; 2],
    bounds: Frame,
    outline: Outline,
}

#[derive(Debug)]
enum Outline {
    Disc,
    /// What lies inside an odd number of rings.
    Polygon {
        rings: Vec<Ring>,
        bands: Vec<Vec<[Position; 2]>>,
    },
}

impl Region {
    pub fn new(spec: &RegionSpec, axes: &[Axis]) -> Result<Self, DomainError> {
        let region = match spec {
            RegionSpec::Disc { center, radius } => {
                Self::disc(center, *radius, axes).map_err(|error| error.at("disc"))
            }
            RegionSpec::Polygon(corners) => Self::polygon(corners, axes),
            RegionSpec::Geojson(outline) => {
                Self::site(outline, axes).map_err(|error| error.at("geojson"))
            }
        }?;
        for (index, (low, high)) in region.axes.into_iter().zip(region.bounds(-SLACK)) {
            let axis = &axes[index];
            if axis.is_closed() && (axis.wrap(low) != low || axis.wrap(high) != high) {
                let (name, seam) = (axis.name(), axis.bounds.0);
                return Err(DomainError::invalid(format!(
                    "the region crosses {seam}, where the `period` of axis `{name}` joins its ends: start the axis elsewhere"
                )));
            }
        }
        Ok(region)
    }

    fn disc(center: &NamedPoint, radius: f64, axes: &[Axis]) -> Result<Self, DomainError> {
        require(
            radius > 0.0 && is_moderate(radius),
            "radius",
            "a radius must be above zero",
        )?;
        let (plane, center) = parse_position(center, axes).map_err(|error| error.at("center"))?;
        let bounds = center.map(|middle| (middle - radius, middle + radius));
        Ok(Self {
            axes: plane,
            bounds,
            outline: Outline::Disc,
        })
    }

    fn polygon(corners: &[NamedPoint], axes: &[Axis]) -> Result<Self, DomainError> {
        require(
            corners.len() >= 3,
            "polygon",
            "a polygon needs at least three corners",
        )?;
        DomainError::check_count("corners", corners.len(), MAX_CORNERS)
            .map_err(|error| error.at("polygon"))?;
        let corners = convert_each("polygon", corners, |corner| parse_position(corner, axes))?;
        let plane = corners[0].0;
        let is_flat = corners.iter().all(|corner| corner.0 == plane);
        require(
            is_flat,
            "polygon",
            "every corner must name the same two axes",
        )?;
        let ring = corners.into_iter().map(|corner| corner.1).collect();
        Self::enclosed(plane, vec![ring]).map_err(|error| error.at("polygon"))
    }

    fn site(outline: &GeoJson, axes: &[Axis]) -> Result<Self, DomainError> {
        let plane = compass::ground(axes).ok_or_else(|| {
            DomainError::invalid(
                "an outline needs two numeric axes; among more, name them x and y, easting and northing, or lon and lat",
            )
        })?;
        let region = Self::enclosed(plane, outline.rings()?)?;
        check_meets(region.bounds, plane.map(|axis| &axes[axis]))?;
        Ok(region)
    }

    fn enclosed(plane: [usize; 2], rings: Vec<Ring>) -> Result<Self, DomainError> {
        let bounds = frame_of(rings.iter().flatten());
        if bounds.iter().any(|(low, high)| low >= high) {
            return Err(DomainError::invalid(
                "a polygon must have some width and height",
            ));
        }
        let mut bands = vec![Vec::new(); BANDS];
        for edge in rings.iter().flat_map(|ring| edges(ring)) {
            let edge = edge.map(|corner| to_unit_square(corner, bounds));
            let (low, high) = extent(edge.map(|[_, y]| y));
            for edges in &mut bands[band(low - SLACK)..=band(high + SLACK)] {
                edges.push(edge);
            }
        }
        Ok(Self {
            axes: plane,
            bounds,
            outline: Outline::Polygon { rings, bands },
        })
    }

    /// The bounding box on [`axes`](Self::axes), widened by `slack`.
    pub fn bounds(&self, slack: f64) -> Frame {
        self.bounds
            .map(|(low, high)| (low - slack * (high - low), high + slack * (high - low)))
    }

    /// As in `a disc of radius 50 around x = 0, y = 0`.
    pub fn describe(&self, axes: &[Axis]) -> String {
        if let Outline::Polygon { rings, .. } = &self.outline {
            let corners: usize = rings.iter().map(Vec::len).sum();
            return format!("an outline with {corners} corners");
        }
        let [(x, radius), (y, _)] = self.bounds.map(|(low, high)| {
            let half = |sum: f64| tidy(sum / 2.0, low.abs().max(high.abs()));
            (half(high + low), half(high - low))
        });
        let [across, up] = self.axes.map(|axis| axes[axis].name());
        format!("a disc of radius {radius} around {across} = {x}, {up} = {y}")
    }

    /// The outline with its two axes in the order of `plane`, unless it is a tangle.
    pub fn rings(&self, plane: [usize; 2]) -> Option<Vec<Ring>> {
        let mut rings = match &self.outline {
            Outline::Polygon { rings, .. } if is_tangled(rings) => return None,
            Outline::Polygon { rings, .. } => rings.clone(),
            Outline::Disc => {
                let corner = |index: u16| {
                    let (sine, cosine) =
                        (TAU * f64::from(index) / f64::from(DISC_CORNERS)).sin_cos();
                    [(cosine, self.bounds[0]), (sine, self.bounds[1])]
                        .map(|(share, (low, high))| (low + high + share * (high - low)) / 2.0)
                };
                vec![(0..DISC_CORNERS).map(corner).collect()]
            }
        };
        if plane != self.axes {
            rings.iter_mut().flatten().for_each(|at| at.reverse());
        }
        Some(rings)
    }

    /// Whether a position lies inside, or misses by at most the share `slack`.
    pub fn covers(&self, position: Position, slack: f64) -> bool {
        let [x, y] = to_unit_square(position, self.bounds);
        match &self.outline {
            Outline::Disc => (x - 0.5).hypot(y - 0.5) <= 0.5 * (1.0 + slack),
            Outline::Polygon { bands, .. } => {
                let edges = &bands[band(y)];
                let crossings = edges
                    .iter()
                    .filter(|edge| passes_right_of(edge, [x, y]))
                    .count();
                crossings % 2 == 1 || edges.iter().any(|edge| distance(edge, [x, y]) <= slack)
            }
        }
    }
}

/// Refuses an outline that is plainly in other coordinates than the axes.
fn check_meets(outline: Frame, axes: [&Axis; 2]) -> Result<(), DomainError> {
    let own = axes.map(Axis::bounds);
    let meets =
        |frame: Frame| (0..2).all(|at| frame[at].0 <= own[at].1 && own[at].0 <= frame[at].1);
    let length = |(low, high): (f64, f64)| high - low;
    let is_speck = (0..2).all(|side| length(outline[side]) < SLACK * length(own[side]));
    let cause = match (could_be_degrees(outline), could_be_degrees(own)) {
        (true, false) if is_speck || !meets(outline) => {
            "it seems to be in degrees, and nothing is reprojected, so save it in the axes' system"
        }
        _ if meets(outline) => return Ok(()),
        _ if meets([outline[1], outline[0]]) => {
            "its coordinates seem swapped; GeoJSON puts easting or longitude first, so name the axes x and y, or lon and lat, to say which is which"
        }
        (false, true) => {
            "the axes seem to be in degrees, and nothing is reprojected, so save it in their system"
        }
        _ => "nothing is reprojected, so save it in the axes' system and units",
    };
    let [across, up] = [0, 1].map(|side| {
        let (name, (from, to), (min, max)) = (axes[side].name(), outline[side], own[side]);
        format!("from {from} to {to} where `{name}` runs from {min} to {max}")
    });
    Err(DomainError::invalid(format!(
        "the outline does not fit the axes: {cause}. It lies {across}, and {up}"
    )))
}

/// The two axes that a point names, in the domain's order, and its position on them.
fn parse_position(
    named: &NamedPoint,
    axes: &[Axis],
) -> Result<([usize; 2], Position), DomainError> {
    let mut found = Vec::new();
    for (name, coordinate) in named {
        match *coordinate {
            Coordinate::Number(value) if is_moderate(value) => {
                found.push((find_numeric_axis(axes, name)?, value));
            }
            _ => return Err(DomainError::invalid("a region takes finite numbers").at(name)),
        }
    }
    found.sort_by_key(|&(axis, _)| axis);
    match found[..] {
        [(across, x), (up, y)] => Ok(([across, up], [x, y])),
        _ => Err(DomainError::invalid(
            "a point of a region names exactly two axes",
        )),
    }
}

fn to_unit_square(position: Position, bounds: Frame) -> Position {
    [0, 1].map(|side| (position[side] - bounds[side].0) / (bounds[side].1 - bounds[side].0))
}

fn band(y: f64) -> usize {
    ((y * BANDS as f64) as usize).min(BANDS - 1)
}

fn passes_right_of(&[[x0, y0], [x1, y1]]: &[Position; 2], [x, y]: Position) -> bool {
    (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
}

fn distance(&[[x0, y0], [x1, y1]]: &[Position; 2], [x, y]: Position) -> f64 {
    let (run, rise) = (x1 - x0, y1 - y0);
    let squared_length = (run * run + rise * rise).max(f64::MIN_POSITIVE);
    let along = (((x - x0) * run + (y - y0) * rise) / squared_length).clamp(0.0, 1.0);
    (x - x0 - along * run).hypot(y - y0 - along * rise)
}
