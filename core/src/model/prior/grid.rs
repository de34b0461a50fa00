//! A prior on a lattice: interpolated, with its holes filled from their neighbours.

use rayon::prelude::*;

use super::{Profile, Standardised};
use crate::domain::{Axis, Lattice, Points};
use crate::gp::Shape;
use crate::model::encoding::Encoding;
use crate::numeric::quantile;

/// The length scale, as a share of an axis, over which a grid stops saying anything.
pub(super) const REACH: f64 = 0.15;
/// How far apart two levels of a category count as lying.
const CATEGORY_DISTANCE: f64 = 1.0;
/// A cell's corners double with each axis. Past this many, only those of one simplex are mixed.
const MOST_MULTILINEAR: usize = 10;

#[derive(Debug)]
pub(super) struct Gridded {
    rulers: Vec<Ruler>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    value: f64,
    sd: f64,
    /// How far away the nearest given value is.
    distance: f64,
}

/// One axis of the lattice: shares of the axis's range, or the indices of a category's levels.
#[derive(Debug)]
struct Ruler {
    levels: Vec<f64>,
    stride: usize,
    usual_step: f64,
    is_category: bool,
    /// On a circle, where the first level comes round again.
    seam: Option<f64>,
}

/// A point's way across its cell along one axis: the change of node, and the share that is gone.
type Crossing = (isize, f64);

impl Gridded {
    pub fn new(lattice: &Lattice, source: &Standardised, axes: &[Axis]) -> Self {
        let mut stride = lattice.size() as usize;
        let mut nodes = vec![Node::default(); stride];
        let rulers = axes.iter().zip(lattice.levels()).map(|(axis, levels)| {
            stride /= levels.len();
            Ruler::new(axis, levels, stride)
        });
        let rulers = rulers.collect();
        let mut counts = vec![0_u32; nodes.len()];
        for ((point, value), sd) in source.points.iter().zip(&source.values).zip(&source.sds) {
            let Some(index) = lattice.index_of(point) else {
                continue;
            };
            counts[index] += 1;
            nodes[index].value += (value - nodes[index].value) / f64::from(counts[index]);
            nodes[index].sd = sd.unwrap_or(0.0);
        }
        let mut grid = Self { rulers, nodes };
        grid.fill_holes(counts.iter().map(|&count| count > 0).collect());
        grid
    }

    /// Grows the known region a ring at a time, until it covers the lattice.
    fn fill_holes(&mut self, mut known: Vec<bool>) {
        let borders = |index: usize| self.neighbours(index).any(|(other, _)| known[other]);
        let mut ring: Vec<usize> = (0..known.len())
            .filter(|&index| !known[index] && borders(index))
            .collect();
        while !ring.is_empty() {
            for &index in &ring {
                self.nodes[index] = self.average_around(index, &known);
            }
            ring.iter().for_each(|&index| known[index] = true);
            let around = ring.iter().flat_map(|&index| self.neighbours(index));
            ring = around
                .map(|(other, _)| other)
                .filter(|&other| !known[other])
                .collect();
            ring.sort_unstable();
            ring.dedup();
        }
    }

    fn average_around(&self, index: usize, known: &[bool]) -> Node {
        let (mut sum, mut total) = (
            Node {
                distance: f64::INFINITY,
                ..Node::default()
            },
            0.0,
        );
        for (other, step) in self.neighbours(index).filter(|&(other, _)| known[other]) {
            let node = self.nodes[other];
            let distance = (node.distance + step).max(1e-12);
            let weight = distance.powi(-2);
            sum = Node {
                value: sum.value + weight * node.value,
                sd: sum.sd.max(node.sd),
                distance: sum.distance.min(distance),
            };
            total += weight;
        }
        Node {
            value: sum.value / total,
            ..sum
        }
    }

    /// The adjacent nodes, and how far away each is.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = (usize, f64)> {
        self.rulers.iter().flat_map(move |ruler| {
            let count = ruler.levels.len();
            let place = index / ruler.stride % count;
            let along = move |(from, sign): (usize, isize)| {
                let (hop, step) = ruler.link(from)?;
                Some((index.wrapping_add_signed(sign * hop), step))
            };
            [((place + count - 1) % count, -1), (place, 1)]
                .into_iter()
                .filter_map(along)
        })
    }

    pub fn profile(&self, points: &Points, encoding: &Encoding) -> Profile {
        let axes = encoding.domain().axes();
        let positions: Vec<Vec<f64>> = points
            .iter()
            .map(|point| {
                axes.iter()
                    .zip(point)
                    .map(|(axis, &at)| position(axis, at))
                    .collect()
            })
            .collect();
        let nodes: Vec<Node> = positions
            .par_iter()
            .with_min_len(512)
            .map(|at| self.interpolate(at))
            .collect();
        let mut beyond: Vec<f64> = nodes
            .iter()
            .map(|node| (node.distance / REACH).powi(2))
            .collect();
        Shape::Matern52.correlate(&mut beyond);
        beyond
            .iter_mut()
            .for_each(|share| *share = (1.0 - *share * *share).max(0.0).sqrt());
        let slope = |axis: usize| {
            positions
                .par_iter()
                .with_min_len(512)
                .map(|at| self.slope(at, axis))
                .collect()
        };
        Profile {
            value: nodes.iter().map(|node| node.value).collect(),
            sd: nodes
                .iter()
                .zip(&beyond)
                .map(|(node, beyond)| node.sd.hypot(*beyond))
                .collect(),
            beyond,
            directions: Vec::new(),
            detail: vec![0.0; nodes.len()],
            slopes: encoding.numeric().map(slope).collect(),
        }
    }

    /// Linear along each axis inside the lattice, and the nearest edge's value outside it.
    fn interpolate(&self, at: &[f64]) -> Node {
        let (mut origin, mut crossings, mut outside) = (0, Vec::new(), 0.0_f64);
        for (ruler, &at) in self.rulers.iter().zip(at) {
            let (place, crossing, distance) = ruler.locate(at);
            origin += place * ruler.stride;
            crossings.extend(crossing);
            outside = outside.hypot(distance);
        }
        let is_spanned = |ruler: &&Ruler| !ruler.is_category && ruler.levels.len() > 1;
        let corners = if self.rulers.iter().filter(is_spanned).count() > MOST_MULTILINEAR {
            simplex_corners(origin, crossings)
        } else {
            cell_corners(origin, &crossings)
        };
        let mix = |field: fn(&Node) -> f64| {
            corners
                .iter()
                .map(|&(index, weight)| weight * field(&self.nodes[index]))
                .sum::<f64>()
        };
        Node {
            value: mix(|node| node.value),
            sd: mix(|node| node.sd),
            distance: mix(|node| node.distance) + outside,
        }
    }

    /// A central difference over a step each way, cut short at the lattice's edge.
    fn slope(&self, at: &[f64], axis: usize) -> f64 {
        let Ruler {
            levels,
            usual_step,
            seam,
            ..
        } = &self.rulers[axis];
        let ends = [-usual_step, *usual_step].map(|by| match seam {
            Some(_) => at[axis] + by,
            None => (at[axis] + by).clamp(levels[0], levels[levels.len() - 1]),
        });
        if ends[1] - ends[0] <= 0.5 * usual_step {
            return 0.0;
        }
        let [low, high] = ends.map(|end| {
            let mut moved = at.to_vec();
            moved[axis] = end;
            self.interpolate(&moved).value
        });
        (high - low) / (ends[1] - ends[0])
    }
}

impl Ruler {
    fn new(axis: &Axis, levels: &[f64], stride: usize) -> Self {
        let seam = axis.period().map(|period| axis.to_unit(levels[0] + period));
        let levels: Vec<f64> = levels.iter().map(|&level| position(axis, level)).collect();
        let mut steps: Vec<f64> = levels.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let usual_step = if steps.is_empty() {
            0.0
        } else {
            quantile(&mut steps, 0.5)
        };
        Self {
            levels,
            stride,
            usual_step,
            is_category: axis.is_category(),
            seam,
        }
    }

    /// From the level at `place` to the next, if there is one: the change of node, and the distance.
    fn link(&self, place: usize) -> Option<(isize, f64)> {
        let (level, stride) = (self.levels[place], self.stride as isize);
        match self.levels.get(place + 1) {
            Some(_) if self.is_category => Some((stride, CATEGORY_DISTANCE)),
            Some(next) => Some((stride, next - level)),
            None => Some((-stride * place as isize, self.seam? - level)),
        }
    }

    /// The level at or below `at`, the way to the next, and the distance by which `at` lies off
    /// the ends or inside an unusually wide gap.
    fn locate(&self, at: f64) -> (usize, Option<Crossing>, f64) {
        let first = self.levels[0];
        let at = match self.seam {
            Some(seam) if !(first..seam).contains(&at) => {
                first + (at - first).rem_euclid(seam - first)
            }
            _ => at,
        };
        let place = self
            .levels
            .partition_point(|&level| level <= at)
            .saturating_sub(1);
        let past = at - self.levels[place];
        match self.link(place) {
            _ if self.is_category && past != 0.0 => (place, None, CATEGORY_DISTANCE),
            Some((hop, step)) if past > 0.0 => {
                let astray = (past.min(step - past) - self.usual_step).max(0.0);
                (place, Some((hop, past / step)), astray)
            }
            _ => (place, None, past.abs()),
        }
    }
}

/// Every corner of a cell, with its multilinear weight.
fn cell_corners(origin: usize, crossings: &[Crossing]) -> Vec<(usize, f64)> {
    let cross = |corners: Vec<(usize, f64)>, &(hop, share): &Crossing| {
        let split = |(index, weight): (usize, f64)| {
            [
                (index, weight * (1.0 - share)),
                (index.wrapping_add_signed(hop), weight * share),
            ]
        };
        corners.into_iter().flat_map(split).collect()
    };
    crossings.iter().fold(vec![(origin, 1.0)], cross)
}

/// The corners met by crossing the cell one axis at a time, the farthest gone first, with their
/// barycentric weights. Weiser and Zarantonello (1988), "A Note on Piecewise Linear and Multilinear
/// Table Interpolation in Many Dimensions".
fn simplex_corners(origin: usize, mut crossings: Vec<Crossing>) -> Vec<(usize, f64)> {
    crossings.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut corners, mut index, mut left) = (Vec::new(), origin, 1.0);
    for (hop, share) in crossings {
        corners.push((index, left - share));
        (index, left) = (index.wrapping_add_signed(hop), share);
    }
    corners.push((index, left));
    corners
}

fn position(axis: &Axis, at: f64) -> f64 {
    if axis.is_category() {
        at
    } else {
        axis.to_unit(at)
    }
}
