//! A campaign along one axis: a layer as a curve, over a strip of classes.

use super::chart::{
    Chart, Fill, INK, Pen, Rgb, Scale, Spot, Symbol, line, rectangle, spell, title,
};
use super::marks::{Mark, value_of};
use super::{Layer, Marks, Scene, classes, tiles};
use strandline_core::campaign::Map;

const SIZE: [f32; 2] = [620.0, 380.0];
const STRIP_HEIGHT: f32 = 16.0;
/// The share of the range left free above and below, where the strip lies.
const HEADROOM: f64 = 0.09;
const BAND: Fill = Fill::Solid(Rgb([208, 216, 226]));

/// What is plotted against the axis, with an entry for each cell.
#[derive(Default)]
struct Curve<'a> {
    /// In the legend.
    name: String,
    /// Of the upright axis.
    title: String,
    heights: &'a [f64],
    /// Heights that are in view, whatever the curve does.
    anchors: &'static [f64],
    /// The level lines that it is judged by, and what they are called.
    edges: Option<(&'a str, Vec<f64>)>,
    /// Around the measured value itself: what the band means, and its lower and upper end.
    band: Option<(String, [Vec<f64>; 2])>,
}

impl<'a> Curve<'a> {
    fn of(scene: &'a Scene, layer: Layer) -> Self {
        let shown = match (&scene.map, layer) {
            (Map::Joint { .. }, _) => Layer::Probability,
            (Map::LevelSet { .. }, Layer::Probability | Layer::Sd) => layer,
            _ => Layer::Mean,
        };
        let mut curve = Self {
            name: "implausibility".to_owned(),
            anchors: &[0.0],
            ..Self::default()
        };
        let mut unit = None;
        if let Some(numbers) = shown.numbers(scene) {
            (curve.name, curve.heights, unit) = (numbers.name, numbers.values, numbers.unit);
            curve.anchors = if numbers.are_chances {
                &[0.0, 1.0]
            } else {
                &[0.0]
            };
        }
        curve.title = title(&curve.name, unit);
        match &scene.map {
            Map::Calibration { .. } => curve.edges = Some(("cutoff", scene.thresholds())),
            Map::Joint { .. } => curve.edges = Some(("even odds", scene.thresholds())),
            Map::LevelSet {
                estimates,
                beta,
                is_chance,
                ..
            } if shown == Layer::Mean => {
                let beliefs = || estimates.mean.iter().zip(&estimates.sd);
                let end = |sds: f64| beliefs().map(|(mean, sd)| mean + sds * sd).collect();
                let interval = estimates.interval.clone();
                let ends = interval.map_or_else(|| [-beta, *beta].map(end), Into::into);
                let mut meaning = "its likely range".to_owned();
                if !is_chance {
                    let name = scene.aim().and_then(|aim| aim.name).unwrap_or("value");
                    (curve.name, curve.title) = ("estimate".to_owned(), title(name, unit));
                    meaning = format!("± {} standard deviations", spell(*beta, 3));
                    curve.anchors = &[];
                }
                curve.edges = Some(("threshold", scene.thresholds()));
                curve.band = Some((meaning, ends));
            }
            Map::LevelSet { .. } => {}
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
        chart.trace(&curve, Pen::new(INK, 1.8), &self.name);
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
    let curve = Curve::of(scene, layer);
    let shown = || marks.points.iter().filter(|(point, _)| scene.shows(point));

    let reached = shown().map(|(point, _)| point[axis]).chain(places.clone());
    let across = Scale::of_coordinates(scene.axis(axis), reached, 0.015);
    // Readings have a height only beside a curve of what they measure.
    let measured = scene.aim().filter(|_| curve.band.is_some());
    let height_of = |mark: &Mark| Some(value_of(mark, measured?)?.number());
    let mut reached = [curve.heights, curve.anchors].concat();
    reached.extend(curve.edges.iter().flat_map(|(_, edges)| edges));
    reached.extend(curve.band.iter().flat_map(|(_, ends)| ends.concat()));
    reached.extend(shown().filter_map(height_of));
    let is_log = measured.is_some() && scene.has_log_values();
    let up = Scale::over(&curve.title, is_log, reached, HEADROOM);
    let mut chart = Chart::new([across, up], SIZE);
    // Separate levels are bars, as nothing lies between them.
    let is_stepped = scene.axis(axis).is_category() || cells.len() == 1;
    curve.draw(&mut chart, &cells, &places, is_stepped);

    let fills = classes::fills(scene, layer, marks, &mut chart.legend);
    let columns = tiles::extents(&places, &vec![true; places.len() - 1], &chart.scales[0]);
    let [_, [bottom, _]] = chart.plot();
    let fill = |level: usize| Some(fills[cells[level]]);
    let strip = tiles::runs(&columns, [bottom - STRIP_HEIGHT, bottom], fill);
    chart.picture.tile(strip);
    marks.draw(scene, &mut chart, &[axis], |chart, mark| {
        let height =
            height_of(mark).map_or(bottom - STRIP_HEIGHT / 2.0, |at| chart.scales[1].place(at));
        [chart.scales[0].place(mark.0[axis]), height]
    });
    chart
}
