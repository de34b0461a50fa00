//! The classes of cells, by name and by colour: orange is the target set, and blue the rest.

use super::chart::{Fill, Legend, Rgb, Symbol};
use super::palette::{BLUE, ORANGE};
use super::scene::side;
use super::{Layer, Marks, Scene};
use strandline_core::campaign::Map;
use strandline_core::level_set::Class;

const SLATE: Rgb = Rgb([62, 74, 122]);
const RUST: Rgb = Rgb([178, 72, 10]);
const UNKNOWN: Fill = Fill::Hatched(Rgb([150, 154, 160]));
/// One for each outcome. None is warm, since all are outside the target set.
pub(super) const OUTCOME_COLOURS: [Rgb; 8] = [
    Rgb([86, 180, 233]),
    Rgb([123, 82, 171]),
    Rgb([0, 140, 105]),
    Rgb([204, 121, 167]),
    SLATE,
    Rgb([150, 200, 130]),
    Rgb([110, 30, 75]),
    Rgb([105, 110, 115]),
];

/// The name and colour of each side of a map's edges, from the lowest.
pub(super) fn sides(scene: &Scene) -> Vec<(String, Rgb)> {
    match &scene.aims[..] {
        [] => vec![("plausible".into(), ORANGE), ("ruled out".into(), BLUE)],
        [aim] => {
            // A window has two sides of one kind, and the upper is the darker.
            let coloured = |(side, (name, is_target))| match is_target {
                true => (name, if side == 2 { RUST } else { ORANGE }),
                false => (name, if side == 2 { SLATE } else { BLUE }),
            };
            aim.sides().into_iter().enumerate().map(coloured).collect()
        }
        _ => vec![("not all hold".into(), BLUE), ("all hold".into(), ORANGE)],
    }
}

/// Each cell's class as a fill. The legend gets each class with its share of the cells.
pub(super) fn fills(scene: &Scene, layer: Layer, marks: &Marks, legend: &mut Legend) -> Vec<Fill> {
    let (mut classes, edges) = (sides(scene), scene.map.edges());
    let values = scene.map.values().unwrap_or_default();
    let mut colours = Vec::from_iter(values.iter().map(|&it| classes[side(&edges, it)].1));
    classes.reverse();
    if let (Layer::Limiting, Map::Joint { estimates, .. }) = (layer, &scene.map) {
        let names = scene.aims.iter().filter_map(|aim| aim.name);
        let names = names.map(|name| format!("limited by {name}"));
        classes.splice(1.., names.zip(OUTCOME_COLOURS));
        let outside = colours.iter_mut().zip(&estimates.limiting);
        for (colour, &outcome) in outside.filter(|(colour, _)| **colour != ORANGE) {
            *colour = OUTCOME_COLOURS[outcome];
        }
    }
    // Before any data, the flat mean is no guess at all.
    let is_flat = values.iter().all(|&value| value == values[0]);
    let is_blank = values.is_empty() || is_flat && !marks.has_readings_of(scene);
    let fill = |cell: usize| match scene.map.class(cell) {
        Class::Undecided if is_blank => UNKNOWN,
        Class::Undecided => Fill::Hatched(colours[cell]),
        _ => Fill::Solid(colours[cell]),
    };
    let fills: Vec<Fill> = (0..scene.section.points().len()).map(fill).collect();

    let decided = (classes.iter()).map(|(name, colour)| (Fill::Solid(*colour), name.clone()));
    let guessed = (classes.iter())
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
