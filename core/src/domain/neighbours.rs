//! Nearest neighbours, by a k-d tree over axes scaled to their ranges.

use super::point::extent;
use super::{Axis, Point, Points, squared_distance};

/// The distance between two levels of a category: farther than any two numeric positions.
pub(super) const CATEGORY_DISTANCE: f64 = 1000.0;
const LEAF_SIZE: usize = 8;

/// A k-d tree laid out in one array: the middle of each range splits the rest of it.
#[derive(Debug)]
pub(super) struct Neighbours {
    scaled: Points,
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Copy)]
struct Node {
    point: usize,
    split_axis: usize,
}

/// The position at which distances are measured.
pub(super) fn scale(axes: &[Axis], point: &[f64]) -> Point {
    let mut position = Vec::with_capacity(axes.len());
    for (axis, &value) in axes.iter().zip(point) {
        match axis.on_circle(value) {
            Some(place) => position.extend(place),
            None if axis.is_category() => position.push(value * CATEGORY_DISTANCE),
            None => position.push(axis.to_unit(value)),
        }
    }
    position
}

impl Neighbours {
    /// Indexes some points, of which there is at least one.
    pub fn new(axes: &[Axis], points: &Points) -> Self {
        let dimension = scale(axes, points.get(0)).len();
        let scaled = Points::from_rows(dimension, points.iter().map(|point| scale(axes, point)));
        let mut nodes: Vec<_> = (0..scaled.len())
            .map(|point| Node {
                point,
                split_axis: 0,
            })
            .collect();
        arrange(&mut nodes, &scaled);
        Self { scaled, nodes }
    }

    /// The index of the point closest to a scaled position.
    pub fn nearest(&self, position: &[f64]) -> Option<usize> {
        self.closest(position, None).map(|(index, _)| index)
    }

    /// The distance from point `index` to the closest other one.
    pub fn spacing(&self, index: usize) -> Option<f64> {
        self.closest(self.scaled.get(index), Some(index))
            .map(|(_, squared)| squared.sqrt())
    }

    fn closest(&self, position: &[f64], except: Option<usize>) -> Option<(usize, f64)> {
        let mut best: Option<(usize, f64)> = None;
        // Each range waits with a lower bound on the squared distance to its points.
        let mut pending = vec![(&self.nodes[..], 0.0)];
        while let Some((nodes, bound)) = pending.pop() {
            if best.is_some_and(|(_, least)| bound >= least) {
                continue;
            }
            let mut visited = nodes;
            if nodes.len() > LEAF_SIZE {
                let middle = nodes.len() / 2;
                let Node { point, split_axis } = nodes[middle];
                let offset = position[split_axis] - self.scaled.get(point)[split_axis];
                let (below, above) = (&nodes[..middle], &nodes[middle + 1..]);
                let (near, far) = if offset < 0.0 {
                    (below, above)
                } else {
                    (above, below)
                };
                pending.extend([(far, f64::max(bound, offset * offset)), (near, bound)]);
                visited = &nodes[middle..=middle];
            }
            for node in visited.iter().filter(|node| Some(node.point) != except) {
                let squared = squared_distance(position, self.scaled.get(node.point));
                if best.is_none_or(|(_, least)| squared < least) {
                    best = Some((node.point, squared));
                }
            }
        }
        best
    }
}

fn arrange(nodes: &mut [Node], points: &Points) {
    if nodes.len() <= LEAF_SIZE {
        return;
    }
    let coordinate = |node: &Node, axis: usize| points.get(node.point)[axis];
    let spreads = (0..points.dimension()).map(|axis| {
        let (low, high) = extent(nodes.iter().map(|node| coordinate(node, axis)));
        (axis, high - low)
    });
    let widest = spreads
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(axis, _)| axis);
    let (below, middle, above) = nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| {
        coordinate(a, widest).total_cmp(&coordinate(b, widest))
    });
    middle.split_axis = widest;
    arrange(below, points);
    arrange(above, points);
}
