//! The pixels and the words of pictures.

use std::ops::Range;

use approx::assert_abs_diff_eq;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;

use super::*;
use crate::render::chart::Rgb;
use crate::render::palette::{BLUE, ORANGE};

/// The classes of a surface against a threshold of 0.5.
fn drawn(spec: Value, marks: &Marks, surface: impl Fn(&[f64]) -> f64) -> Picture {
    picture(
        &scene(&domain(spec), Target::Above(0.5), surface),
        Layer::Class,
        marks,
    )
}

/// The column and row of each pixel of a colour, within some columns.
pub(super) fn pixels(picture: &Picture, colour: Rgb, columns: Range<usize>) -> Vec<[usize; 2]> {
    let pixmap = Pixmap::decode_png(&picture.png()).unwrap();
    let width = pixmap.width() as usize;
    let all = pixmap.data().chunks(4).enumerate();
    let found =
        all.filter(|(index, pixel)| columns.contains(&(index % width)) && pixel[..3] == colour.0);
    found
        .map(|(index, _)| [index % width, index / width])
        .collect()
}

/// The columns that a square plot lies in, and the legend does not.
pub(super) const SQUARE_PLOT: Range<usize> = 0..1180;

pub(super) fn centre(pixels: &[[usize; 2]]) -> [f64; 2] {
    [0, 1].map(|side| {
        pixels.iter().map(|pixel| pixel[side] as f64).sum::<f64>() / pixels.len() as f64
    })
}

pub(super) fn words(picture: &Picture) -> Vec<String> {
    let svg = picture.svg();
    let document = Document::parse(&svg).unwrap();
    let labels = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    labels
        .filter_map(|label| label.text().map(str::to_owned))
        .collect()
}

#[test]
fn the_target_set_is_orange_and_lies_where_the_axes_say() {
    let picture = drawn(square(), &Marks::default(), |point| point[0] + point[1]);
    let [target, rest] =
        [ORANGE, BLUE].map(|colour| centre(&pixels(&picture, colour, SQUARE_PLOT)));
    // The centres of two halves of a 1,000-pixel square are a third of it apart each way.
    assert_abs_diff_eq!(
        target[..],
        [rest[0] + 333.0, rest[1] - 333.0][..],
        epsilon = 15.0
    );
}

#[test]
fn a_reading_has_the_colour_of_its_own_side_and_the_widest_gap_is_outlined() {
    let marks = Marks {
        points: [([-5.0, 0.0], 0.9), ([5.0, 5.0], 0.1), ([0.0, 9.0], 0.5)]
            .map(|(point, value)| (point.into(), Some(value.into())))
            .into(),
        gap: Some(gap::Gap {
            centre: vec![2.0, -4.0],
            radius: 0.2,
        }),
    };
    let picture = drawn(square(), &marks, |_| 0.0);
    let [above, gap] = [ORANGE, gap::COLOUR].map(|colour| pixels(&picture, colour, SQUARE_PLOT));
    // The plot has 21 cells in 1,000 pixels, and the gap's radius is a fifth of 20 cells.
    let (cell, [x, y]) = (1000.0 / 21.0, centre(&above));
    for &[column, row] in &gap {
        let distance = (column as f64 - x - 7.0 * cell).hypot(row as f64 - y - 4.0 * cell);
        assert_abs_diff_eq!(distance, 4.0 * cell, epsilon = 3.0);
    }
    assert!(gap.len() > 300);
    let legend = "widest gap between readings|measured above 0.5 (1)|measured below 0.5 (1)|measured on the threshold (1)";
    assert!(words(&picture).join("|").contains(legend));
}

#[test]
fn a_plate_has_lettered_rows_from_the_top_and_only_its_own_wells() {
    let axes = json!([
        {"name": "r", "min": 1, "max": 8, "step": 1, "letters": true},
        {"name": "c", "min": 1, "max": 12, "step": 1},
    ]);
    let wells = [(1, 1), (1, 2), (8, 12)].map(|(r, c)| json!({"r": r, "c": c}));
    let plate = json!({"axes": axes, "candidates": wells});
    let picture = drawn(plate, &Marks::default(), |well| f64::from(well[0] == 1.0));
    assert_eq!(
        words(&picture)[..20].join(" "),
        "1 2 3 4 5 6 7 8 9 10 11 12 A B C D E F G H"
    );

    let [first, last] = [ORANGE, BLUE].map(|colour| pixels(&picture, colour, 0..1390));
    let (pitch, [x, y]) = (1240.0 / 12.0, centre(&first));
    assert_abs_diff_eq!(
        centre(&last)[..],
        [x + 10.5 * pitch, y + 7.0 * pitch][..],
        epsilon = 2.0
    );
    // A disc of radius 0.42 covers 55% of its square, less its rim.
    assert_abs_diff_eq!(
        first.len() as f64 / pitch.powi(2),
        2.0 * 0.53,
        epsilon = 0.04
    );
}

#[test]
fn a_gap_in_a_raster_stays_blank() {
    let cells = (0..100).filter(|cell| !(40..60).contains(cell));
    let cells: Vec<_> = cells
        .map(|cell| json!({"x": cell / 10, "y": cell % 10}))
        .collect();
    let picture = drawn(json!({"candidates": cells}), &Marks::default(), |_| 1.0);
    // Each cell is 100 pixels square.
    assert_abs_diff_eq!(
        pixels(&picture, ORANGE, SQUARE_PLOT).len() as f64,
        80e4,
        epsilon = 1e4
    );
}

#[test]
fn names_in_any_script_have_their_own_shapes() {
    let shape = |name| {
        let mut legend = chart::Legend::default();
        legend.add(chart::Symbol::Dot(BLUE), name);
        legend.picture().png()
    };
    for (left, right) in [
        ("温", "度"),
        ("온", "도"),
        ("ж", "я"),
        ("µ", "Ω"),
        ("<", "="),
    ] {
        assert_ne!(shape(left), shape(right));
    }
}

#[test]
fn a_name_stays_text_whatever_it_holds() {
    let labels = ["</text><script>", "a&amp;\"]]>", "\u{0}b\u{1b}\u{ffff}c"];
    let picture = drawn(
        json!({"axes": [{"name": "温度", "values": labels}]}),
        &Marks::default(),
        |_| 0.0,
    );
    assert_eq!(
        words(&picture)[..3],
        ["</text><script>", "a&amp;\"]]>", " b  c"]
    );
    assert!(words(&picture).contains(&"温度".to_owned()));
}

#[test]
fn the_largest_map_makes_a_small_svg_even_if_no_two_neighbours_agree() {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 1, "max": 500, "step": 1}));
    let chequered = |point: &[f64]| f64::from((point[0] + point[1]) % 2.0 == 0.0) / 4.0;
    let domain = domain(json!({"axes": axes}));
    let scene = scene(&domain, Target::Above(0.5), chequered);
    let [merged, flattened] =
        [Layer::Class, Layer::Mean].map(|layer| picture(&scene, layer, &Marks::default()).svg());
    assert!(merged.len() < 30_000 && !merged.contains("<image"));
    assert!(flattened.len() < 300_000 && flattened.contains(">estimated value</text>"));
}

#[test]
fn every_kind_of_domain_shows_an_open_suggestion() {
    let category = json!({"name": "温度", "values": ["=cmd()", "<script>"]});
    let logarithmic = json!({"name": "x", "min": 1e-9, "max": 1e-3, "scale": "log"});
    for (spec, layer) in [
        (
            json!({"axes": [{"name": "x", "values": [7]}]}),
            Layer::Class,
        ),
        (json!({"axes": [category]}), Layer::Sd),
        (json!({"axes": [category, logarithmic]}), Layer::Mean),
        (scattered(&["x", "y", "z"]), Layer::Probability),
    ] {
        let domain = domain(spec);
        let scene = scene(&domain, Target::Outside(0.2, 0.6), |point| point[0]);
        let points = vec![(scene.section.points().get(0).to_vec(), None)];
        let picture = picture(&scene, layer, &Marks { points, gap: None });
        // A diamond covers 200 pixels, less its rim: one is in the legend and one on the plot.
        assert!(
            pixels(&picture, marks::OPEN, 0..usize::MAX).len() > 300,
            "{layer:?}"
        );
    }
}
