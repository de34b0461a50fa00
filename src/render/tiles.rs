//! The part of a plot that each cell colours.

use std::collections::HashSet;
use std::f32::consts::TAU;

use super::chart::{Fill, Scale, Spot, line, rectangle};

/// Of sites nearer to each other than about this, only the first is shown.
const GRAIN: f32 = 1.5;
const DISC_CORNERS: u8 = 20;

/// The places on a scale between which each level's tile lies: half way to its neighbours. At an
/// end or a gap, a tile is as wide on that side as on its other.
pub(super) fn extents(levels: &[f64], joins: &[bool], scale: &Scale) -> Vec<[f32; 2]> {
    let places: Vec<f32> = levels.iter().map(|&level| scale.place(level)).collect();
    let border = |from: usize| (*joins.get(from)?).then(|| (places[from] + places[from + 1]) / 2.0);
    let usual = (0..joins.len()).find_map(|from| Some(border(from)? - places[from]));
    let extent = |(level, &place): (usize, &f32)| {
        match (level.checked_sub(1).and_then(border), border(level)) {
            (Some(before), Some(after)) => [before, after],
            (Some(before), None) => [before, 2.0 * place - before],
            (None, Some(after)) => [2.0 * place - after, after],
            (None, None) => [-1.0, 1.0].map(|sign| place + sign * usual.unwrap_or(f32::MAX)),
        }
        .map(|end| scale.clamp(end))
    };
    places.iter().enumerate().map(extent).collect()
}

/// A row of tiles, with one rectangle for each run of one fill.
pub(super) fn runs(
    columns: &[[f32; 2]],
    row: [f32; 2],
    fill_at: impl Fn(usize) -> Option<Fill>,
) -> Vec<(Fill, String)> {
    let tiles = columns.iter().enumerate();
    let mut runs: Vec<_> = tiles
        .filter_map(|(column, &ends)| Some((fill_at(column)?, ends)))
        .collect();
    runs.dedup_by(|(fill, [from, to]), (run_fill, [_, end])| {
        let continues = fill == run_fill && from == end;
        *end = if continues { *to } else { *end };
        continues
    });
    let shape = |(fill, ends)| (fill, rectangle([ends, row]));
    runs.into_iter().map(shape).collect()
}

/// Gives each site what is nearer to it than to any other, out to `radius`.
pub(super) fn around(
    mut sites: Vec<(Fill, Spot)>,
    radius: f32,
) -> impl Iterator<Item = (Fill, String)> {
    let mut taken = HashSet::new();
    sites.retain(|(_, spot)| taken.insert(spot.map(|at| (at / GRAIN) as i32)));
    let points = sites.iter().map(|&(_, [x, y])| delaunator::Point {
        x: x.into(),
        y: y.into(),
    });
    let mesh = delaunator::triangulate(&points.collect::<Vec<_>>());
    // The hull has the sides that only one triangle does, and all of them if the sites are in line.
    let mut neighbours = vec![Vec::new(); sites.len()];
    for ring in mesh.triangles.chunks(3).chain([&mesh.hull[..]]) {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            neighbours[from].push(sites[to].1);
            neighbours[to].push(sites[from].1);
        }
    }
    sites
        .into_iter()
        .zip(neighbours)
        .map(move |((fill, [x, y]), neighbours)| {
            let turns =
                (0..DISC_CORNERS).map(|corner| TAU * f32::from(corner) / f32::from(DISC_CORNERS));
            let disc = turns.map(|turn| [x + radius * turn.cos(), y + radius * turn.sin()]);
            let nearer = |corners: Vec<Spot>, other| nearer_part(&corners, [x, y], other);
            (
                fill,
                line(neighbours.into_iter().fold(disc.collect(), nearer)) + "z",
            )
        })
}

/// The part of a convex polygon that is nearer to `site` than to `other` (Sutherland and Hodgman).
fn nearer_part(corners: &[Spot], site: Spot, other: Spot) -> Vec<Spot> {
    let past = |spot: Spot| {
        let along = |side: usize| {
            (2.0 * spot[side] - site[side] - other[side]) * (other[side] - site[side])
        };
        along(0) + along(1)
    };
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (start, end) = (past(from), past(to));
        kept.extend((start <= 0.0).then_some(from));
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(
                [0, 1].map(|side| from[side] + (to[side] - from[side]) * start / (start - end)),
            );
        }
    }
    kept
}
