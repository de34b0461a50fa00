//! Polygons on the plane of two axes.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::point::extent;

/// Digits kept of a corner. More than a survey has, and so few that an `f64` moves none of them.
const DIGITS: i32 = 13;
/// Rounding leaves specks where an edge passes through a corner. This is their area in last digits.
const SPECK: u128 = 10_000;
/// Twice as many as where plots of land lie side by side.
const MEETINGS_AN_EDGE: usize = 16;
/// The integer overlay overflows not far beyond this.
const FARTHEST: f64 = 1e18;

/// A place on the plane.
pub type Position = [f64; 2];
/// Corners in order. The last is joined to the first.
pub type Ring = Vec<Position>;
/// The least and the greatest coordinate on each side.
pub(super) type Frame = [(f64, f64); 2];

/// A connected piece of the plane, valid by the rules of OGC Simple Features.
#[derive(Debug, Clone, PartialEq)]
pub struct Polygon {
    rings: Vec<Ring>,
}

impl Polygon {
    /// The outer ring, anticlockwise, and then the holes, clockwise.
    pub fn rings(&self) -> &[Ring] {
        &self.rings
    }

    /// Its area, less the holes.
    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| signed_area(ring)).sum()
    }
}

/// The shoelace formula, positive for an anticlockwise ring. It is taken about the first corner,
/// since map coordinates are far larger than their differences.
pub(super) fn signed_area(ring: &[Position]) -> f64 {
    let doubled = edges(ring).map(|[from, to]| turn(ring[0], from, to));
    doubled.sum::<f64>() / 2.0
}

/// Twice the area of a triangle, positive if its corners go anticlockwise.
fn turn([x, y]: Position, [x1, y1]: Position, [x2, y2]: Position) -> f64 {
    (x1 - x) * (y2 - y) - (x2 - x) * (y1 - y)
}

pub(super) fn edges(ring: &[Position]) -> impl Iterator<Item = [Position; 2]> {
    (0..ring.len()).map(|corner| [ring[corner], ring[(corner + 1) % ring.len()]])
}

pub(super) fn frame_of<'a>(corners: impl Iterator<Item = &'a Position> + Clone) -> Frame {
    [0, 1].map(|side| extent(corners.clone().map(|corner| corner[side])))
}

pub(super) fn rectangle([(left, right), (bottom, top)]: Frame) -> Ring {
    vec![[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// Whether edges cross or overlap far more often than those of any real outline. The cost of an
/// overlay grows with each time that they do.
pub(super) fn is_tangled(rings: &[Ring]) -> bool {
    let straddles = |[from, to]: [Position; 2], [first, second]: [Position; 2]| {
        turn(from, to, first) * turn(from, to, second) <= 0.0
    };
    let all = rings.iter().flat_map(|ring| edges(ring));
    let mut all: Vec<_> = all.map(|edge| (frame_of(edge.iter()), edge)).collect();
    all.sort_by(|(a, _), (b, _)| a[0].0.total_cmp(&b[0].0));
    let mut meetings = (0..all.len()).flat_map(|index| {
        let ([(_, right), (bottom, top)], edge) = all[index];
        let later = all[index + 1..].iter();
        later
            .take_while(move |([(left, _), _], _)| *left <= right)
            .filter(move |([_, (low, high)], _)| *low <= top && bottom <= *high)
            .filter(move |&&(_, other)| straddles(edge, other) && straddles(other, edge))
    });
    meetings.nth(MEETINGS_AN_EDGE * all.len()).is_some()
}

/// What lies behind a line.
#[derive(Debug, Clone, Copy)]
pub(super) struct HalfPlane {
    pub through: Position,
    /// Points away from what is kept.
    pub normal: [f64; 2],
}

impl HalfPlane {
    /// The half-planes that a convex, anticlockwise ring encloses.
    pub fn around(ring: &[Position]) -> impl Iterator<Item = Self> {
        edges(ring).map(|[from, to]| Self {
            through: from,
            normal: [to[1] - from[1], from[0] - to[0]],
        })
    }

    pub fn holds(self, position: Position) -> bool {
        self.excess(position) <= 0.0
    }

    fn excess(self, [x, y]: Position) -> f64 {
        self.normal[0] * (x - self.through[0]) + self.normal[1] * (y - self.through[1])
    }

    /// Sutherland and Hodgman (1974). A ring that falls apart stays joined along the line, by
    /// edges that enclose nothing.
    fn cut(self, ring: &[Position]) -> Ring {
        let mut kept = Vec::with_capacity(ring.len() + 1);
        for [from, to] in edges(ring) {
            let (start, end) = (self.excess(from), self.excess(to));
            kept.extend((start <= 0.0).then_some(from));
            if (start <= 0.0) != (end <= 0.0) {
                let share = start / (start - end);
                kept.push([0, 1].map(|side| from[side] + share * (to[side] - from[side])));
            }
        }
        kept
    }
}

/// What the rings enclose within all the half-planes.
pub(super) fn cut(rings: &[Ring], sides: impl Iterator<Item = HalfPlane>) -> Vec<Ring> {
    let sides: Vec<_> = sides.collect();
    let within = |ring: &Ring| {
        sides
            .iter()
            .fold(ring.clone(), |ring, side| side.cut(&ring))
    };
    let rings = rings.iter().map(within);
    rings.filter(|ring| !ring.is_empty()).collect()
}

/// Unions and intersections. They are exact, on corners that are rounded to decimals.
pub(super) struct Overlays {
    /// Last digits in one unit of each axis.
    scale: [f64; 2],
}

impl Overlays {
    pub fn within(frame: Frame) -> Self {
        let scale = frame.map(|(low, high)| {
            let magnitude = low.abs().max(high.abs()).max(1e-280);
            10f64.powi(DIGITS - 1 - magnitude.log10().floor() as i32)
        });
        Self { scale }
    }

    /// The rings, as of [`Polygon`]s, of what lies inside an odd number of these.
    pub fn untangled(&self, rings: &[Ring]) -> Vec<Ring> {
        let mut overlay = Self::overlay();
        self.add(&mut overlay, rings, ShapeType::Subject);
        let polygons = self.solve(overlay, OverlayRule::Subject, FillRule::EvenOdd);
        polygons.into_iter().flat_map(|it| it.rings).collect()
    }

    /// What some parts cover together within a limit. All rings are wound as a [`Polygon`]'s.
    pub fn union<'a>(
        &self,
        parts: impl IntoIterator<Item = &'a Ring>,
        limit: &[Ring],
    ) -> Vec<Polygon> {
        let mut overlay = Self::overlay();
        self.add(&mut overlay, parts, ShapeType::Subject);
        self.add(&mut overlay, limit, ShapeType::Clip);
        self.solve(overlay, OverlayRule::Intersect, FillRule::NonZero)
    }

    fn overlay() -> Overlay<i64> {
        let options = IntOverlayOptions {
            ogc: true,
            min_output_area: SPECK,
            ..IntOverlayOptions::default()
        };
        Overlay::new_custom(0, options, Default::default())
    }

    fn add<'a>(
        &self,
        overlay: &mut Overlay<i64>,
        rings: impl IntoIterator<Item = &'a Ring>,
        role: ShapeType,
    ) {
        let round = |corner: &Position| {
            let [x, y] = [0, 1].map(|side| corner[side] * self.scale[side]);
            let [x, y] = [x, y].map(|at| at.round().clamp(-FARTHEST, FARTHEST) as i64);
            IntPoint::new(x, y)
        };
        for ring in rings {
            overlay.add_path_iter(ring.iter().map(round), role);
        }
    }

    fn solve(&self, mut overlay: Overlay<i64>, rule: OverlayRule, fill: FillRule) -> Vec<Polygon> {
        let place = |at: &IntPoint<i64>| [at.x as f64 / self.scale[0], at.y as f64 / self.scale[1]];
        let ring = |corners: &Vec<IntPoint<i64>>| corners.iter().map(place).collect();
        let shapes = overlay.overlay(rule, fill).into_iter();
        let polygons = shapes.map(|shape| Polygon {
            rings: shape.iter().map(ring).collect(),
        });
        polygons.collect()
    }
}
