//! The tiles of scattered cells: what is nearer to each than to any other.

use delaunator::{EMPTY, Point, next_halfedge, triangulate};

use super::Tile;
use crate::domain::polygon::{Ring, signed_area};
use crate::domain::{Axis, Points};

/// Axes of one unit are two directions on the ground, unless their ranges differ by more than this.
const OBLONG: f64 = 20.0;
/// Four points this many ranges away close every tile, and claim nothing within the axes.
const FAR: f64 = 10.0;

/// The tiles, and the convex hull of the spots. `None` if they lie on a line.
pub(super) fn tiles(spots: &Points, axes: [&Axis; 2]) -> Option<(Vec<Tile>, Ring)> {
    let (origin, scale) = (axes.map(|axis| axis.bounds().0), scale(axes));
    let scaled = |spot: &[f64]| {
        let [x, y] = [0, 1].map(|side| (spot[side] - origin[side]) / scale[side]);
        Point { x, y }
    };
    let mut sites: Vec<_> = spots.iter().map(scaled).collect();
    let own = triangulate(&sites);
    if own.triangles.is_empty() {
        return None;
    }
    let hull = own.hull.iter().map(|&cell| spots.get(cell));
    let hull = hull.map(|spot| [spot[0], spot[1]]).collect();

    sites.extend([(-FAR, -FAR), (FAR, -FAR), (FAR, FAR), (-FAR, FAR)].map(|(x, y)| Point { x, y }));
    let mesh = triangulate(&sites);
    // Neighbours take a shared corner from the same triangle, so that no crack opens between them.
    let corners = mesh.triangles.chunks(3).map(|triangle| {
        let centre = circumcentre([0, 1, 2].map(|corner| &sites[triangle[corner]]));
        [0, 1].map(|side| origin[side] + centre[side] * scale[side])
    });
    let corners: Vec<_> = corners.collect();
    let mut arriving = vec![None; sites.len()];
    for edge in 0..mesh.triangles.len() {
        arriving[mesh.triangles[next_halfedge(edge)]] = Some(edge);
    }
    let tile = |cell: usize| {
        let first = arriving[cell]?;
        let onward = |&edge: &usize| {
            Some(mesh.halfedges[next_halfedge(edge)]).filter(|&next| next != first && next != EMPTY)
        };
        let around = std::iter::successors(Some(first), onward);
        let mut ring: Ring = around.map(|edge| corners[edge / 3]).collect();
        if signed_area(&ring) < 0.0 {
            ring.reverse();
        }
        let is_finite = ring.iter().flatten().all(|at| at.is_finite());
        is_finite.then_some(Tile { cell, ring })
    };
    Some(((0..spots.len()).filter_map(tile).collect(), hull))
}

/// The length on each axis that counts as one.
fn scale(axes: [&Axis; 2]) -> [f64; 2] {
    let [width, height] = axes.map(|axis| axis.bounds().1 - axis.bounds().0);
    let is_ground =
        axes[0].unit() == axes[1].unit() && (1.0 / OBLONG..=OBLONG).contains(&(width / height));
    if is_ground {
        [width.max(height); 2]
    } else {
        [width, height]
    }
}

fn circumcentre([first, second, third]: [&Point; 3]) -> [f64; 2] {
    let [(bx, by), (cx, cy)] = [second, third].map(|to| (to.x - first.x, to.y - first.y));
    let (b, c) = (bx * bx + by * by, cx * cx + cy * cy);
    let determinant = 2.0 * (bx * cy - by * cx);
    [
        first.x + (cy * b - by * c) / determinant,
        first.y + (bx * c - cx * b) / determinant,
    ]
}
