//! A domain made from the points of a prior.

use serde::{Deserialize, Serialize};

use super::hull::{Hull, Plane, Position};
use super::infer::{Column, GRID_FILL, Sites};
use super::levels::tidy;
use super::mask::Mask;
use super::point::extent;
use super::{ConstraintSpec, DomainError, DomainSpec, Lattice, MAX_CELLS};

const MAX_HULL_AXES: usize = 3;

/// How a prior's points become a domain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DomainFrom {
    /// The cells of its grid that hold a value.
    Lattice,
    /// Anywhere in the convex hull of its points.
    Hull,
    /// Anywhere in their bounding box.
    Box,
    /// Its own points, and no others.
    Points,
}

impl DomainSpec {
    /// The domain that a prior covers, and the way that was used.
    ///
    /// Unless a way is `wanted`, points that fill half of a lattice give its cells, and scattered
    /// ones give their hull, or their box when more than three numeric axes vary.
    pub fn from_prior(
        columns: &[(&str, Column)],
        wanted: Option<DomainFrom>,
    ) -> Result<(Self, DomainFrom), DomainError> {
        let sites = Sites::from_columns(columns)?;
        if sites.points.is_empty() {
            return Err(DomainError::invalid(
                "a prior with no points gives no domain",
            ));
        }
        let refuse = |why: &str| {
            DomainError::invalid(format!(
                "{why}: use `points` or `box`, or leave `domain_from` out"
            ))
        };
        let as_lattice = || from_lattice(&sites).map(|spec| (spec, DomainFrom::Lattice));
        let as_hull = || from_hull(&sites).map(|spec| (spec, DomainFrom::Hull));
        let as_box = || (from_box(&sites), DomainFrom::Box);
        match wanted {
            None => Ok(as_lattice().or_else(as_hull).unwrap_or_else(as_box)),
            Some(DomainFrom::Lattice) => {
                as_lattice().ok_or_else(|| refuse("the prior fills less than half of a lattice"))
            }
            Some(DomainFrom::Hull) => {
                as_hull().ok_or_else(|| refuse("a hull can span at most three numeric axes"))
            }
            Some(DomainFrom::Box) => Ok(as_box()),
            Some(DomainFrom::Points) => Ok((from_points(&sites)?, DomainFrom::Points)),
        }
    }
}

fn from_lattice(sites: &Sites) -> Option<DomainSpec> {
    let lattice = Lattice::of(&sites.points);
    if lattice.fill(sites.points.len()) < GRID_FILL {
        return None;
    }
    let mut kept: Vec<_> = sites
        .points
        .iter()
        .filter_map(|point| lattice.index_of(point))
        .collect();
    kept.sort_unstable();
    kept.dedup();
    let fill = lattice.fill(kept.len());
    (fill >= GRID_FILL).then(|| DomainSpec {
        axes: (0..sites.names.len())
            .map(|axis| sites.discrete_axis(axis, &lattice))
            .collect(),
        mask: (fill < 1.0).then(|| Mask::runs(&kept)),
        ..DomainSpec::default()
    })
}

fn from_box(sites: &Sites) -> DomainSpec {
    let axes = (0..sites.names.len())
        .map(|axis| sites.spanning_axis(axis))
        .collect();
    DomainSpec {
        axes,
        ..DomainSpec::default()
    }
}

fn from_points(sites: &Sites) -> Result<DomainSpec, DomainError> {
    let points = sites.points.distinct();
    DomainError::check_count("candidates", points.len(), MAX_CELLS)?;
    let candidates = Some(points.iter().map(|point| sites.name_point(point)).collect());
    Ok(DomainSpec {
        candidates,
        ..DomainSpec::default()
    })
}

/// A numeric axis on which the points differ.
struct Span {
    axis: usize,
    low: f64,
    width: f64,
}

fn from_hull(sites: &Sites) -> Option<DomainSpec> {
    let numeric = (0..sites.names.len()).filter(|&axis| !sites.is_category(axis));
    let spans = numeric.map(|axis| {
        let (low, high) = extent(sites.points.column(axis));
        Span {
            axis,
            low,
            width: high - low,
        }
    });
    let spans: Vec<_> = spans
        .filter(|span| span.width > 0.0 && span.width.is_finite())
        .collect();
    match spans.len() {
        0 | 1 => Some(from_box(sites)),
        2..=MAX_HULL_AXES => Some(DomainSpec {
            constraints: hull_constraints(sites, &spans),
            ..from_box(sites)
        }),
        _ => None,
    }
}

fn hull_constraints(sites: &Sites, spans: &[Span]) -> Vec<ConstraintSpec> {
    let position = |point: &[f64]| {
        let unit = |span: &Span| (point[span.axis] - span.low) / span.width;
        Position::from_fn(|row, _| spans.get(row).map_or(0.0, unit))
    };
    let hull = Hull::of(
        &sites.points.iter().map(position).collect::<Vec<_>>(),
        spans.len(),
    );
    let flats = hull.flats.iter().map(|plane| {
        let (sum, total) = in_user_units(plane, sites, spans);
        ConstraintSpec {
            equals: Some(total),
            ..sum
        }
    });
    let sides = hull.sides.iter().map(|plane| {
        let (sum, total) = in_user_units(plane, sites, spans);
        ConstraintSpec {
            max: Some(total),
            ..sum
        }
    });
    // A side across one axis repeats that axis's bound, and a flat side is found once a triangle.
    let mut constraints: Vec<ConstraintSpec> = flats.collect();
    for side in sides.filter(|side| side.terms.len() > 1) {
        if constraints.iter().all(|other| other.terms != side.terms) {
            constraints.push(side);
        }
    }
    constraints
}

/// A plane's weighted sum, with its largest weight 1, and the value of that sum on the plane.
fn in_user_units(plane: &Plane, sites: &Sites, spans: &[Span]) -> (ConstraintSpec, f64) {
    let slopes = spans
        .iter()
        .zip(&plane.normal)
        .filter(|(_, slope)| slope.abs() > 1e-12);
    let weights: Vec<_> = slopes
        .map(|(span, slope)| (span.axis, slope / span.width))
        .collect();
    let largest = extent(weights.iter().map(|(_, weight)| weight.abs())).1;
    let (mut sum, mut total) = (ConstraintSpec::default(), 0.0);
    for (axis, weight) in weights {
        let weight = tidy(weight / largest, weight.abs() / largest);
        total += weight * sites.points.get(plane.through)[axis];
        sum.terms.insert(sites.names[axis].to_owned(), weight);
    }
    (sum, tidy(total, total.abs()))
}
