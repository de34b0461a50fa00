//! Where the estimated value crosses an edge of the target.
//!
//! Marching squares on a grid, and marching triangles on the Delaunay mesh of scattered cells.
//! Only facets whose corners are all cells take part, so a line ends at a border or a mask.

use std::collections::{BTreeMap, BTreeSet};

use super::Scene;
use super::arrangement::Arrangement;
use strandline_core::domain::Grid;

/// A triangle with a side this many times the usual longest one spans a bay or a hole.
const LONGEST_SIDE: f64 = 4.0;

/// Two neighbouring cells, the one below the edge first.
type Crossing = [usize; 2];

/// Facets by their corners, all in the same turning sense.
pub(super) struct Mesh<'a> {
    scene: &'a Scene<'a>,
    plane: [usize; 2],
    facets: Vec<Vec<usize>>,
}

impl<'a> Mesh<'a> {
    /// `None` where there is nothing between cells to interpolate over.
    pub fn new(scene: &'a Scene<'a>, plane: [usize; 2], arrangement: &Arrangement) -> Option<Self> {
        let facets = match arrangement {
            _ if plane.iter().any(|&axis| scene.axis(axis).is_category()) => return None,
            Arrangement::Projected => return None,
            Arrangement::Grid(grid) | Arrangement::Plate(grid) => squares(grid),
            Arrangement::Scattered => triangles(scene, plane),
        };
        Some(Self {
            scene,
            plane,
            facets,
        })
    }

    /// The lines on which the value equals `edge`, in the user's units. A closed one ends where it began.
    pub fn lines(&self, edge: f64) -> Vec<Vec<[f64; 2]>> {
        let Some(values) = self.scene.map.values() else {
            return Vec::new();
        };
        let facets = self.facets.iter();
        let mut onward: BTreeMap<_, _> = facets
            .flat_map(|facet| segments(values, facet, edge))
            .collect();
        let ends: BTreeSet<Crossing> = onward.values().copied().collect();
        let (within, open): (Vec<Crossing>, Vec<Crossing>) =
            onward.keys().partition(|&start| ends.contains(start));
        let follow = |start: Crossing| {
            let crossings = std::iter::successors(Some(start), |crossing| onward.remove(crossing));
            let mut line: Vec<[f64; 2]> = crossings
                .map(|cells| {
                    self.plane
                        .map(|axis| crossing_on(self.scene, values, axis, cells, edge))
                })
                .collect();
            line.dedup();
            line
        };
        // Open lines go first, so that none is entered half way.
        open.into_iter()
            .chain(within)
            .map(follow)
            .filter(|line| line.len() > 1)
            .collect()
    }
}

/// Pairs each side of a facet that rises through the edge with one that falls through it.
fn segments(values: &[f64], facet: &[usize], edge: f64) -> Vec<(Crossing, Crossing)> {
    let is_above = |cell: usize| values[cell] > edge;
    let sides = (0..facet.len()).map(|corner| [facet[corner], facet[(corner + 1) % facet.len()]]);
    let crossed: Vec<_> = sides
        .filter(|&[from, to]| is_above(from) != is_above(to))
        .collect();
    // At a saddle, the centre's value says which two corners are joined.
    let sum: f64 = facet.iter().map(|&cell| values[cell]).sum();
    let is_centre_above = sum > edge * facet.len() as f64;
    let rising = (0..crossed.len()).filter(|&place| is_above(crossed[place][1]));
    let pair = |place: usize| {
        let turn = if is_centre_above {
            crossed.len() - 1
        } else {
            1
        };
        let [above, below] = crossed[(place + turn) % crossed.len()];
        (crossed[place], [below, above])
    };
    rising.map(pair).collect()
}

/// The coordinates at which the value passes `edge` along the only axis of a section.
pub(super) fn crossings(scene: &Scene, axis: usize, edge: f64) -> Vec<f64> {
    let Some(values) = scene.map.values() else {
        return Vec::new();
    };
    let cells = scene.section.cells_along(axis);
    let pairs = cells.windows(2).map(|pair| [pair[0], pair[1]]);
    let crossed = pairs.filter(|&[from, to]| (values[from] > edge) != (values[to] > edge));
    crossed
        .map(|pair| crossing_on(scene, values, axis, pair, edge))
        .collect()
}

/// The coordinate on one axis at which the value passes `edge` between two cells.
fn crossing_on(scene: &Scene, values: &[f64], axis: usize, cells: [usize; 2], edge: f64) -> f64 {
    let modelled = if scene.is_judged_by_probability() {
        log_odds
    } else if scene.has_log_values() {
        f64::ln
    } else {
        f64::from
    };
    let [from, to] = cells.map(|cell| modelled(values[cell]));
    let share = (modelled(edge) - from) / (to - from);
    let [start, end] = cells.map(|cell| scene.section.points().get(cell)[axis]);
    if scene.axis(axis).is_log() {
        start * (end / start).powf(share)
    } else {
        start + share * (end - start)
    }
}

/// A probability leaps from none to all at an edge, and its odds rise more evenly.
fn log_odds(probability: f64) -> f64 {
    let probability = probability.clamp(f64::EPSILON, 1.0 - f64::EPSILON);
    (probability / (1.0 - probability)).ln()
}

fn squares(grid: &Grid) -> Vec<Vec<usize>> {
    let is_inner =
        |place: &[usize; 2]| (0..2).all(|side| grid.joins[side].get(place[side]) == Some(&true));
    let corners = |[x, y]: [usize; 2]| {
        let around = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]].into_iter();
        around
            .filter_map(|place| grid.cell(place))
            .collect::<Vec<_>>()
    };
    let facets = grid.places().filter(is_inner).map(corners);
    facets.filter(|corners| corners.len() >= 3).collect()
}

fn triangles(scene: &Scene, plane: [usize; 2]) -> Vec<Vec<usize>> {
    let spot = |point: &[f64]| {
        let [x, y] = plane.map(|axis| scene.axis(axis).to_unit(point[axis]));
        delaunator::Point { x, y }
    };
    let spots: Vec<delaunator::Point> = scene.section.points().iter().map(spot).collect();
    let corners = delaunator::triangulate(&spots).triangles;
    let longest_side = |triangle: &[usize]| {
        let ends =
            (0..3).map(|corner| (&spots[triangle[corner]], &spots[triangle[(corner + 1) % 3]]));
        ends.map(|(from, to)| (from.x - to.x).hypot(from.y - to.y))
            .fold(0.0, f64::max)
    };
    let mut sides: Vec<f64> = corners.chunks(3).map(longest_side).collect();
    sides.sort_by(f64::total_cmp);
    let limit = sides
        .get(sides.len() / 2)
        .map_or(0.0, |median| LONGEST_SIDE * median);
    corners
        .chunks(3)
        .filter(|triangle| longest_side(triangle) <= limit)
        .map(<[usize]>::to_vec)
        .collect()
}
