//! A campaign along one axis: a layer as a curve, over a strip of classes.

use super::chart::{
    Chart, Fill, INK, Pen, Rgb, Scale, Spot, Symbol, line, rectangle, spell, title,
};
use super::{Layer, Marks, Scene, palette, tiles};
use strandline_core::campaign::Map;

const SIZE: [f32; 2] = [620.0, 380.0];
const STRIP_HEIGHT: f32 = 16.0;
/// The share of the range left free above and below, where the strip lies.
const HEADROOM: f64 = 0.09;
const BAND: Fill = Fill::Solid(Rgb([208, 216, 226]));

/// What is plotted against the axis, with an entry for each cell.
#[derive(Default)]
struct Curve<'a> {
    name: &'a str,
    heights: &'a [f64],
    /// The level lines that it is judged by, and what they are called.
    edges: Option<(&'a str, Vec<f64>)>,
    /// Around the measured value itself: what the band means, and its lower and upper end.
    band: Option<(String, [Vec<f64>; 2])>,
}

impl<'a> Curve<'a> {
    fn of(map: &'a Map, layer: Layer) -> Self {
        let (heights, mut curve) = (map.values().unwrap_or_default(), Self::default());
        match (map, layer.numbers(map).filter(|_| layer != Layer::Mean)) {
            (Map::Calibration { .. }, _) => {
                (curve.name, curve.heights) = ("implausibility", heights);
                curve.edges = Some(("cutoff", map.edges()));
            }
            (_, Some((name, heights, _))) => (curve.name, curve.heights) = (name, heights),
            (Map::Joint { .. }, None) => (curve.name, curve.heights) = ("probability", heights),
            (
                Map::LevelSet {
                    estimates, beta, ..
                },
                None,
            ) => {
                let beliefs = || heights.iter().zip(&estimates.sd);
                let end = |sds: f64| beliefs().map(|(mean, sd)| mean + sds * sd).collect();
                let interval = estimates.interval.clone();
                let ends = interval.map_or_else(|| [-beta, *beta].map(end), Into::into);
                (curve.name, curve.heights) = ("estimate", heights);
                curve.edges = Some(("threshold", map.edges()));
                curve.band = Some((format!("± {} standard deviations", spell(*beta, 3)), ends));
            }
        }
        curve
    }

    fn draw(&self, chart: &mut Chart, cells: &[usize], places: &[f64], is_stepped: bool) {
        let spots = |heights: &[f64]| -> Vec<Spot> {
            let spot = |(&cell, &at): (&usize, &f64)| Some(chart.spot([at, *heights.get(cell)?]));
            cells.iter().zip(places).filter_map(spot).collect()
        };
        let reach = (0.3 * SIZE[0] / cells.len() as f32).min(24.0);
        let bar =
            |([x, low], [_, high]): (Spot, Spot)| rectangle([[x - reach, x + reach], [low, high]]);
        let middle = spots(self.heights).into_iter();
        if let Some((meaning, ends)) = &self.band {
            let [lower, upper] = ends.each_ref().map(|end| spots(end).into_iter());
            let outline = match is_stepped {
                true => lower.zip(upper).map(bar).collect(),
                false => line(lower.chain(upper.rev())),
            };
            chart.picture.fill(&outline, BAND);
            chart.legend.add(Symbol::Patch(BAND), meaning);
        }
        let curve = match is_stepped {
            true => middle.map(|spot| bar((spot, spot))).collect(),
            false => line(middle),
        };
        chart.trace(&curve, Pen::new(INK, 1.8), self.name);
        if let Some((meaning, edges)) = &self.edges {
            let level = |&edge| line(chart.plot()[0].map(|x| [x, chart.scales[1].place(edge)]));
            let levels: String = edges.iter().map(level).collect();
            chart.trace(&levels, Pen::new(INK, 1.4).dashed("6 4"), meaning);
        }
    }
}

pub(super) fn draw(scene: &Scene, axis: usize, layer: Layer, marks: &Marks) -> Chart {
    let (cells, points) = (scene.section.cells_along(axis), scene.section.points());
    let places: Vec<f64> = cells.iter().map(|&cell| points.get(cell)[axis]).collect();
    let curve = Curve::of(&scene.map, layer);
    let shown = || marks.points.iter().filter(|(point, _)| scene.shows(point));

    let reached = shown().map(|(point, _)| point[axis]).chain(places.clone());
    let across = Scale::of_coordinates(scene.axis(axis), reached, 0.015);
    let mut reached = curve.heights.to_vec();
    reached.extend(curve.edges.iter().flat_map(|(_, edges)| edges));
    let unit = layer.unit(scene);
    let up = if let Some((_, ends)) = &curve.band {
        reached.extend(shown().filter_map(|mark| mark.1).chain(ends.concat()));
        Scale::over(
            &title("value", unit),
            scene.has_log_values(),
            reached,
            HEADROOM,
        )
    } else {
        reached.extend([0.0, f64::from(layer == Layer::Probability)]);
        Scale::over(&title(curve.name, unit), false, reached, HEADROOM)
    };
    let mut chart = Chart::new([across, up], SIZE);
    // Separate levels are bars, as nothing lies between them.
    let is_stepped = scene.axis(axis).is_category() || cells.len() == 1;
    curve.draw(&mut chart, &cells, &places, is_stepped);

    let fills = palette::classes(scene, marks, &mut chart.legend);
    let columns = tiles::extents(&places, &vec![true; places.len() - 1], &chart.scales[0]);
    let [_, [bottom, _]] = chart.plot();
    let fill = |level: usize| Some(fills[cells[level]]);
    let strip = tiles::runs(&columns, [bottom - STRIP_HEIGHT, bottom], fill);
    chart.picture.tile(strip);
    marks.draw(scene, &mut chart, &[axis], |chart, (point, value)| {
        let value = value.filter(|_| curve.band.is_some());
        let height = value.map_or(bottom - STRIP_HEIGHT / 2.0, |at| chart.scales[1].place(at));
        [chart.scales[0].place(point[axis]), height]
    });
    chart
}
