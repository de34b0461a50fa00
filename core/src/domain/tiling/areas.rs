//! How much of each tile lies within a limit.

use super::Tile;
use crate::domain::polygon::{HalfPlane, Ring, cut, edges, frame_of, rectangle, signed_area};

/// A box is wholly within the limit if no more than this share of it is missing.
const ROUNDING: f64 = 1e-10;

/// Adds each tile's area to that of its cell. The tiles are halved again and again, and the limit
/// with them, so that only those on its edge are cut, and each by a few corners.
pub(super) fn add(tiles: &mut [&Tile], limit: &[Ring], areas: &mut [f64]) {
    let frame = rectangle(frame_of(tiles.iter().flat_map(|tile| &tile.ring)));
    let limit = cut(limit, HalfPlane::around(&frame));
    if area(&limit) >= (1.0 - ROUNDING) * signed_area(&frame) {
        for tile in tiles {
            areas[tile.cell] += signed_area(&tile.ring);
        }
    } else if let [tile] = tiles {
        areas[tile.cell] += shared_area(&tile.ring, &limit).max(0.0);
    } else if !limit.is_empty() {
        let (first, second) = halve(tiles);
        add(first, &limit, areas);
        add(second, &limit, areas);
    }
}

fn area(rings: &[Ring]) -> f64 {
    rings.iter().map(|ring| signed_area(ring)).sum()
}

/// Triangle by triangle, since a Voronoi tile may have an edge too short to have a direction.
fn shared_area(tile: &Ring, limit: &[Ring]) -> f64 {
    let triangles = edges(tile).map(|[from, to]| [tile[0], from, to]);
    triangles
        .filter(|triangle| signed_area(triangle) > 0.0)
        .map(|triangle| area(&cut(limit, HalfPlane::around(&triangle))))
        .sum()
}

/// Parts tiles across the side that more of them fit along.
fn halve<'a, 'b>(tiles: &'a mut [&'b Tile]) -> (&'a mut [&'b Tile], &'a mut [&'b Tile]) {
    let middle = tiles.len() / 2;
    let all = frame_of(tiles.iter().map(|tile| &tile.ring[0]));
    let one = frame_of(tiles[middle].ring.iter());
    let [across, up] = [0, 1].map(|side| (all[side].1 - all[side].0) / (one[side].1 - one[side].0));
    let side = usize::from(up > across);
    tiles.select_nth_unstable_by(middle, |a, b| a.ring[0][side].total_cmp(&b.ring[0][side]));
    tiles.split_at_mut(middle)
}
