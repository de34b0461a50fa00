//! What the axes, the region and the constraints leave of a plane.

use super::strips;
use crate::domain::Points;
use crate::domain::axis_rules::is_moderate;
use crate::domain::point::extent;
use crate::domain::polygon::{Frame, HalfPlane, Position, Ring, cut, rectangle};
use crate::domain::region::Region;
use crate::domain::space::Space;

pub(super) struct Limit<'a> {
    /// How far the axes reach.
    pub frame: Frame,
    space: &'a Space,
    plane: [usize; 2],
    /// A cell, for its coordinates on the other axes.
    example: &'a [f64],
    region: Option<&'a Region>,
    sides: Vec<HalfPlane>,
}

impl<'a> Limit<'a> {
    /// `None` if an equality leaves only a line.
    pub fn new(space: &'a Space, cells: &'a Points, plane: [usize; 2]) -> Option<Self> {
        let example = cells.get(0);
        let is_hidden: Vec<bool> = (0..example.len())
            .map(|axis| !plane.contains(&axis) && cells.column(axis).any(|at| at != example[axis]))
            .collect();
        let mut sides = Vec::new();
        for constraint in &space.constraints {
            let weighs = |axis: usize| constraint.weight(axis) != 0.0;
            let weighs_hidden = (0..example.len()).any(|axis| is_hidden[axis] && weighs(axis));
            if weighs_hidden || !plane.into_iter().any(weighs) {
                continue;
            }
            if constraint.is_equality() {
                return None;
            }
            sides.extend(constraint.half_planes(plane, example));
        }
        let frame = plane.map(|axis| strips::reach(&space.axes[axis], extent(cells.column(axis))));
        let is_on_plane = |region: &&Region| plane.iter().all(|axis| region.axes.contains(axis));
        let is_finite = frame.iter().all(|&(low, high)| is_moderate(high - low));
        is_finite.then(|| Self {
            frame,
            space,
            plane,
            example,
            region: space.region.as_ref().filter(is_on_plane),
            sides,
        })
    }

    /// Whether it is the region or a constraint that keeps a cell from this position, not a mask.
    pub fn cuts_off(&self, position: Position) -> bool {
        let mut point = self.example.to_vec();
        (point[self.plane[0]], point[self.plane[1]]) = position.into();
        let misses = |region: &Region| !region.covers(region.axes.map(|axis| point[axis]), 0.0);
        let is_outside =
            self.region.is_some_and(misses) || self.sides.iter().any(|side| !side.holds(position));
        is_outside && self.space.is_unmasked(&point)
    }

    /// Its outline, to be filled by the even-odd rule. Scattered cells end at their `hull`, unless a
    /// region says where they do.
    pub fn rings(&self, hull: Option<Ring>) -> Option<Vec<Ring>> {
        let frame = rectangle(self.frame);
        let outline = match self.region {
            Some(region) => region.rings(self.plane)?,
            None => vec![hull.unwrap_or_else(|| frame.clone())],
        };
        let sides = HalfPlane::around(&frame).chain(self.sides.iter().copied());
        Some(cut(&outline, sides))
    }
}
