//! The outline of the widest gap between readings, where something could still hide.

use super::Scene;
use super::chart::{Chart, Pen, Rgb, Symbol, ellipse, rectangle};
use super::section::separation;
use strandline_core::domain::{Axis, Point};

pub(super) const COLOUR: Rgb = Rgb([150, 30, 130]);
/// How far the outline reaches to each side of a category's level.
const LEVEL_REACH: f64 = 0.45;

/// A ball that holds no reading.
pub(super) struct Gap {
    pub centre: Point,
    /// As a share of each axis.
    pub radius: f64,
}

impl Gap {
    /// Outlines where the section cuts it, over two axes or along one.
    pub fn draw(&self, scene: &Scene, chart: &mut Chart, drawn: &[usize]) {
        let offset = |&(axis, at): &_| separation(scene.axis(axis), at, self.centre[axis]).powi(2);
        let squared = self.radius.powi(2) - scene.section.held().iter().map(offset).sum::<f64>();
        // Seen from along hidden axes, readings would seem to lie in it.
        if squared <= 0.0 || !scene.section.hidden_axes().is_empty() {
            return;
        }
        let placed = |side: usize| {
            let (axis, scale) = (drawn[side], &chart.scales[side]);
            let spans = spans(scene.axis(axis), self.centre[axis], squared.sqrt()).into_iter();
            spans.map(|span| span.map(|end| scale.place(end)))
        };
        let (plot @ [_, [bottom, top]], mut outline) = (chart.plot(), String::new());
        for [left, right] in placed(0) {
            if drawn.len() == 1 {
                outline += &rectangle([[left, right], [top - 2.0, bottom + 2.0]]);
                continue;
            }
            for [low, high] in placed(1) {
                let middle = [(left + right) / 2.0, (low + high) / 2.0];
                outline += &ellipse(middle, [(right - left) / 2.0, (high - low).abs() / 2.0]);
            }
        }
        let pen = Pen::new(COLOUR, 1.5).dashed("4 3").rimmed();
        chart.picture.stroke_within(plot, &outline, pen);
        chart
            .legend
            .add(Symbol::Line(pen), "widest gap between readings");
    }
}

/// What a ball covers of an axis. On one that goes round, it may come in again at the other end.
fn spans(axis: &Axis, centre: f64, radius: f64) -> Vec<[f64; 2]> {
    let around = |centre: f64, reach: f64| [centre - reach, centre + reach];
    match axis.period() {
        Some(period) => [centre - period, centre, centre + period]
            .map(|centre| around(centre, axis.reach(centre, radius)))
            .into(),
        None if axis.is_category() => vec![around(centre, LEVEL_REACH)],
        None => vec![around(axis.to_unit(centre), radius).map(|end| axis.from_unit(end))],
    }
}
