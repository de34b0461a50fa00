//! What is marked on a map: readings, open suggestions and the widest gap between readings.

use std::collections::BTreeMap;

use super::chart::{Chart, Rgb, Spot, Symbol, WHITE};
use super::gap::Gap;
use super::{Scene, palette, scene::side};
use strandline_core::campaign::{Fitted, Map};
use strandline_core::domain::{NamedPoint, Point};

pub(super) const OPEN: Rgb = Rgb([255, 244, 90]);

/// A point, and the value that was read there unless it is only suggested.
pub(super) type Mark = (Point, Option<f64>);

/// The marks of a whole campaign. Those off a picture's section are only counted.
#[derive(Default)]
pub struct Marks {
    pub(super) points: Vec<Mark>,
    pub(super) gap: Option<Gap>,
}

impl Marks {
    /// The marks of a fit, with the suggestions that wait for an answer.
    pub fn of(fitted: &Fitted, open: &[NamedPoint]) -> Self {
        let locate = |point: &NamedPoint| fitted.campaign().domain().locate(point);
        let readings = fitted.campaign().model_readings();
        let level_set = fitted.fit().level_set().filter(|_| !readings.is_empty());
        let gap = level_set.and_then(|fit| {
            let spot = &fit.summary().hidden_spot;
            let (centre, radius) = (locate(&spot.center)?, spot.radius);
            Some(Gap { centre, radius })
        });
        let read = readings
            .into_iter()
            .map(|it| (it.point, it.value.0[0].map(|value| value.number())));
        let suggested = open.iter().filter_map(locate).map(|point| (point, None));
        let points = read.chain(suggested).collect();
        Self { points, gap }
    }

    /// Draws the marks over the `drawn` axes, each at its `spot`.
    pub(super) fn draw(
        &self,
        scene: &Scene,
        chart: &mut Chart,
        drawn: &[usize],
        spot: impl Fn(&Chart, &Mark) -> Spot,
    ) {
        if let Some(gap) = &self.gap {
            gap.draw(scene, chart, drawn);
        }
        let (edges, sides) = (scene.map.edges(), palette::sides(scene));
        let kind = |value: Option<f64>| match (value, &scene.map) {
            (None, _) => (usize::MAX, Symbol::Diamond(OPEN), "suggested".to_owned()),
            // A run's value is a discrepancy, which the cutoff does not judge.
            (_, Map::Calibration { .. }) => (0, Symbol::Dot(WHITE), "runs".to_owned()),
            (Some(value), _) if edges.contains(&value) => (
                sides.len(),
                Symbol::Dot(WHITE),
                "measured on the threshold".to_owned(),
            ),
            (Some(value), _) => {
                let side = side(&edges, value);
                let (name, colour) = &sides[side];
                (
                    edges.len() - side,
                    Symbol::Dot(*colour),
                    format!("measured {name}"),
                )
            }
        };
        let mut kinds = BTreeMap::new();
        for mark in &self.points {
            let (order, symbol, name) = kind(mark.1);
            let (.., all, spots) = kinds.entry(order).or_insert((symbol, name, 0, Vec::new()));
            *all += 1;
            spots.extend(scene.shows(&mark.0).then(|| spot(chart, mark)));
        }
        let crowd = kinds.values().map(|(.., spots)| spots.len()).sum();
        for (symbol, name, all, mut spots) in kinds.into_values() {
            let meaning = match spots.len() {
                shown if shown == all => format!("{name} ({all})"),
                shown => format!("{name} ({shown} of {all} on this slice)"),
            };
            spots.retain(|&[x, y]| chart.scales[0].holds(x) && chart.scales[1].holds(y));
            symbol.draw(&mut chart.picture, &spots, crowd);
            chart.legend.add(symbol, &meaning);
        }
    }
}
