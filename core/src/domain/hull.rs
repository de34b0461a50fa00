//! The convex hull of points in up to three dimensions, as linear constraints.
//!
//! Quickhull: Barber, Dobkin and Huhdanpaa (1996). Corners are added farthest first, so that
//! stopping at the limit on constraints leaves a close fit that lies wholly inside the true hull.

use std::collections::BTreeSet;

use nalgebra::Vector3;

use super::space::MAX_CONSTRAINTS;

/// A position in the unit cube. Unused dimensions are zero.
pub(super) type Position = Vector3<f64>;

/// Points this close to a line or a plane lie on it: a mixture's shares are often rounded.
const FLAT: f64 = 0.01;
const ROUNDING: f64 = 1e-9;

/// A plane through one of the points.
pub(super) struct Plane {
    pub normal: Position,
    /// The index of that point.
    pub through: usize,
}

/// A convex hull, which may be flat.
pub(super) struct Hull {
    /// Planes that all the points lie on.
    pub flats: Vec<Plane>,
    /// Planes that all the points lie behind.
    pub sides: Vec<Plane>,
}

struct Facet {
    corners: Vec<usize>,
    normal: Position,
    /// The points in front of this facet that no other has claimed, and the farthest of them.
    outside: Vec<usize>,
    farthest: Option<(usize, f64)>,
}

impl Hull {
    /// The hull of points that vary in each of their first `dimension` coordinates.
    pub fn of(points: &[Position], dimension: usize) -> Self {
        let (simplex, mut basis) = spanning_simplex(points);
        let origin = points[simplex[0]];
        let onto_span = |point: &Position| point - reject(point - origin, &basis);
        let flattened: Vec<_> = points.iter().map(onto_span).collect();
        let mut flats = Vec::new();
        while basis.len() < dimension {
            let directions = (0..dimension).map(|axis| reject(Position::ith(axis, 1.0), &basis));
            let Some((normal, _)) = greatest(directions.map(|rest| (rest, rest.norm()))) else {
                break;
            };
            basis.push(normal.normalize());
            flats.push(Plane {
                normal,
                through: simplex[0],
            });
        }
        let facets = grow(&flattened, &simplex).into_iter();
        let sides = facets.map(|facet| Plane {
            normal: facet.normal,
            through: facet.corners[0],
        });
        Self {
            flats,
            sides: sides.collect(),
        }
    }
}

/// Corners that span the points, and an orthonormal basis of that span.
fn spanning_simplex(points: &[Position]) -> (Vec<usize>, Vec<Position>) {
    let farthest_from = |origin: Position, basis: &[Position]| {
        greatest(
            points
                .iter()
                .map(|point| reject(point - origin, basis).norm())
                .enumerate(),
        )
    };
    let first = farthest_from(points[0], &[]).map_or(0, |(index, _)| index);
    let (mut corners, mut basis) = (vec![first], Vec::new());
    while let Some((next, _)) = farthest_from(points[first], &basis).filter(|far| far.1 > FLAT) {
        basis.push(reject(points[next] - points[first], &basis).normalize());
        corners.push(next);
    }
    (corners, basis)
}

fn grow(points: &[Position], simplex: &[usize]) -> Vec<Facet> {
    let centre = simplex.iter().map(|&i| points[i]).sum::<Position>() / simplex.len() as f64;
    let mut facets: Vec<_> = faces(simplex)
        .map(|face| Facet::new(face, points, centre))
        .collect();
    claim(&mut facets, 0..points.len(), points);
    // A corner adds at most two facets, and a flat hull needs room for its equalities.
    while facets.len() + 4 <= MAX_CONSTRAINTS
        && let Some((apex, _)) = greatest(facets.iter().filter_map(|facet| facet.farthest))
    {
        let seen: Vec<_> = facets
            .extract_if(.., |facet| facet.height(apex, points) > ROUNDING)
            .collect();
        // The horizon is made of the ridges that just one of the facets seen has.
        let mut horizon = BTreeSet::new();
        for ridge in seen.iter().flat_map(|facet| faces(&facet.corners)) {
            if !horizon.remove(&ridge) {
                horizon.insert(ridge);
            }
        }
        let cone = horizon
            .into_iter()
            .map(|ridge| [ridge, vec![apex]].concat());
        let mut cone: Vec<_> = cone
            .map(|corners| Facet::new(corners, points, centre))
            .collect();
        let orphans = seen.into_iter().flat_map(|facet| facet.outside);
        claim(&mut cone, orphans.filter(|&point| point != apex), points);
        facets.append(&mut cone);
    }
    facets
}

impl Facet {
    fn new(mut corners: Vec<usize>, points: &[Position], centre: Position) -> Self {
        corners.sort_unstable();
        let origin = points[corners[0]];
        let mut edges = Vec::new();
        for &corner in &corners[1..] {
            edges.push(reject(points[corner] - origin, &edges).normalize());
        }
        let normal = reject(origin - centre, &edges).normalize();
        Self {
            corners,
            normal,
            outside: Vec::new(),
            farthest: None,
        }
    }

    fn height(&self, point: usize, points: &[Position]) -> f64 {
        self.normal.dot(&(points[point] - points[self.corners[0]]))
    }
}

/// Gives each point to the facet that it is farthest in front of, if any.
fn claim(facets: &mut [Facet], unclaimed: impl Iterator<Item = usize>, points: &[Position]) {
    for point in unclaimed {
        let heights = facets
            .iter()
            .map(|facet| facet.height(point, points))
            .enumerate();
        if let Some((index, height)) = greatest(heights).filter(|found| found.1 > ROUNDING) {
            let facet = &mut facets[index];
            facet.outside.push(point);
            facet.farthest = greatest(facet.farthest.into_iter().chain([(point, height)]));
        }
    }
}

/// The corners with each one left out in turn.
fn faces(corners: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..corners.len()).map(|left_out| [&corners[..left_out], &corners[left_out + 1..]].concat())
}

/// The part of a vector at right angles to an orthonormal basis.
fn reject(vector: Position, basis: &[Position]) -> Position {
    basis.iter().fold(vector, |rest, direction| {
        rest - direction * direction.dot(&rest)
    })
}

fn greatest<T>(scored: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}
