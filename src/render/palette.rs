//! Colours that stay apart for colour-blind readers: orange is the target set and blue the rest
//! (Okabe and Ito's hues), and numbers run along viridis or cividis.

use serde::Deserialize;
use utoipa::ToSchema;

use super::chart::{Fill, Legend, RULE, Ramp, Rgb, Scale, Symbol, spell, title, with_unit};
use super::scene::side;
use super::{Marks, Scene};
use strandline_core::campaign::Map;
use strandline_core::level_set::{Class, Target};

pub(super) const BLUE: Rgb = Rgb([38, 128, 190]);
pub(super) const ORANGE: Rgb = Rgb([236, 148, 20]);
const SLATE: Rgb = Rgb([62, 74, 122]);
const RUST: Rgb = Rgb([178, 72, 10]);
/// Steps in a ramp: enough to look smooth, and few enough that neighbours merge into runs.
const SHADES: u8 = 100;
const UNKNOWN: Fill = Fill::Hatched(Rgb([150, 154, 160]));

/// What the colours of a picture show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// The side of the threshold that each cell most likely lies on, paler where it is undecided.
    #[default]
    Class,
    /// The chance of being in the target set.
    Probability,
    /// The estimated value.
    Mean,
    /// The standard deviation of that estimate.
    Sd,
}

/// A layer's name, numbers and colours.
pub(super) type Numbers<'a> = (&'static str, &'a [f64], fn(f32) -> Rgb);

impl Layer {
    /// The unit of its numbers. Along one axis, classes are shown with the values.
    pub(super) fn unit<'a>(self, scene: &Scene<'a>) -> Option<&'a str> {
        scene.unit.filter(|_| self != Self::Probability)
    }

    /// `None` for classes. A calibration has only its classes and its implausibility to show.
    pub(super) fn numbers(self, map: &Map) -> Option<Numbers<'_>> {
        match (map, self) {
            (_, Self::Class)
            | (Map::Joint { .. }, _)
            | (Map::Calibration { .. }, Self::Probability) => None,
            (Map::Calibration { .. }, _) => Some(("implausibility", map.values()?, viridis)),
            (Map::LevelSet { estimates, .. }, Self::Probability) => {
                Some(("probability of target", &estimates.probability, chance))
            }
            (Map::LevelSet { estimates, .. }, Self::Mean) => {
                Some(("estimated value", &estimates.mean, viridis))
            }
            (Map::LevelSet { estimates, .. }, Self::Sd) => {
                Some(("standard deviation", &estimates.sd, cividis))
            }
        }
    }
}

fn viridis(share: f32) -> Rgb {
    Rgb(colorous::VIRIDIS.eval_continuous(share.into()).into_array())
}

fn cividis(share: f32) -> Rgb {
    Rgb(colorous::CIVIDIS.eval_continuous(share.into()).into_array())
}

fn chance(share: f32) -> Rgb {
    let likelier = if share < 0.5 { BLUE } else { ORANGE };
    RULE.mixed(likelier, (2.0 * share - 1.0).abs())
}

/// Each cell's fill in a layer, which is explained in the legend.
pub(super) fn fills(scene: &Scene, layer: Layer, marks: &Marks, legend: &mut Legend) -> Vec<Fill> {
    let Some((name, values, colour)) = layer.numbers(&scene.map) else {
        return classes(scene, marks, legend);
    };
    let span = if layer == Layer::Probability {
        &[0.0, 1.0]
    } else {
        values
    };
    let is_log = layer == Layer::Mean && scene.has_log_values();
    let scale = Scale::over(
        &title(name, layer.unit(scene)),
        is_log,
        span.iter().copied(),
        0.0,
    );
    let shade = |step: u8| Fill::Solid(colour(f32::from(step) / f32::from(SHADES)));
    let shades: Vec<Fill> = (0..=SHADES).map(shade).collect();
    let step = |value: f64| (scale.place(value).clamp(0.0, 1.0) * f32::from(SHADES)).round();
    let fill = |&value: &f64| shades[step(value) as usize];
    let fills = values.iter().map(fill).collect();
    legend.ramp = Some(Ramp { scale, colour });
    fills
}

/// The name and colour of each side of a map's edges, from the lowest.
pub(super) fn sides(scene: &Scene) -> Vec<(String, Rgb)> {
    let map = &scene.map;
    let Map::LevelSet { target, .. } = map else {
        return vec![("plausible".into(), ORANGE), ("ruled out".into(), BLUE)];
    };
    let edges: Vec<String> = map.edges().iter().map(|&edge| spell(edge, 8)).collect();
    let names = [format!("below {}", edges[0])].into_iter();
    let names = names.chain(edges.windows(2).map(|window| window.join(" to ")));
    let names = names.chain([format!("above {}", edges[edges.len() - 1])]);
    let colours: &[Rgb] = match target {
        Target::Above(_) => &[BLUE, ORANGE],
        Target::Below(_) => &[ORANGE, BLUE],
        Target::Between(..) => &[BLUE, ORANGE, SLATE],
        Target::Outside(..) => &[ORANGE, BLUE, RUST],
    };
    let names = names.map(|name| with_unit(&name, scene.unit));
    names.zip(colours.iter().copied()).collect()
}

/// Each cell's class as a fill. The legend gets each class with its share of the cells.
pub(super) fn classes(scene: &Scene, marks: &Marks, legend: &mut Legend) -> Vec<Fill> {
    let (sides, edges) = (sides(scene), scene.map.edges());
    let values = scene.map.values().unwrap_or_default();
    // Before any data, the flat mean is no guess at all.
    let is_flat = values.iter().all(|&value| value == values[0]);
    let is_blank = values.is_empty() || is_flat && marks.points.iter().all(|mark| mark.1.is_none());
    let colour = |cell: usize| sides[side(&edges, values[cell])].1;
    let fill = |cell: usize| match scene.map.class(cell) {
        Class::Undecided if is_blank => UNKNOWN,
        Class::Undecided => Fill::Hatched(colour(cell)),
        _ => Fill::Solid(colour(cell)),
    };
    let fills: Vec<Fill> = (0..scene.section.points().len()).map(fill).collect();

    let decided = (sides.iter().rev()).map(|(name, colour)| (Fill::Solid(*colour), name.clone()));
    let guessed = (sides.iter().rev())
        .map(|(name, colour)| (Fill::Hatched(*colour), format!("undecided, likely {name}")));
    let guessed = guessed.chain([(UNKNOWN, "undecided".to_owned())]);
    let counted = &fills[..scene.section.cell_count()];
    for (fill, meaning) in decided.chain(guessed.filter(|(fill, _)| fills.contains(fill))) {
        let count = counted.iter().filter(|&&other| other == fill).count();
        let share = match 100.0 * count as f64 / counted.len() as f64 {
            percent if count > 0 && percent < 1.0 => "<1".to_owned(),
            percent => format!("{percent:.0}"),
        };
        legend.add(Symbol::Patch(fill), &format!("{meaning} ({share}%)"));
    }
    fills
}
