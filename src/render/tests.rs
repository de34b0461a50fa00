//! Boundaries of surfaces whose level sets are known, and the pixels of their pictures.

use std::ops::Range;

use approx::assert_abs_diff_eq;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;
use serde_json::{Value, json};

use super::chart::Rgb;
use super::palette::{BLUE, ORANGE};
use super::section::Section;
use super::*;
use strandline_core::campaign::Map;
use strandline_core::domain::{Coordinate, Domain, View};
use strandline_core::level_set::{self, Class, Target};

/// The scene of a surface that is known exactly.
fn scene(domain: &Domain, target: Target, surface: impl Fn(&[f64]) -> f64) -> Scene<'_> {
    let section = Section::of(domain, &View::default()).unwrap();
    let count = section.points().len();
    let estimates = level_set::Map {
        mean: section.points().iter().map(surface).collect(),
        sd: vec![0.1; count],
        probability: vec![0.5; count],
        class: vec![Class::Above; count],
        interval: None,
    };
    let map = Map::LevelSet {
        estimates,
        target,
        beta: 2.0,
    };
    Scene {
        title: "Example",
        domain,
        section,
        map,
    }
}

fn lines(spec: Value, edge: f64, surface: impl Fn(&[f64]) -> f64) -> Vec<Vec<[f64; 2]>> {
    let contour = contour(&scene(&domain(spec), Target::Above(edge), surface)).unwrap();
    serde_json::from_value(contour["features"][0]["geometry"]["coordinates"].clone()).unwrap()
}

/// The classes of a surface against a threshold of 0.5.
fn drawn(spec: Value, marks: &Marks, surface: impl Fn(&[f64]) -> f64) -> Picture {
    picture(
        &scene(&domain(spec), Target::Above(0.5), surface),
        Layer::Class,
        marks,
    )
}

fn domain(spec: Value) -> Domain {
    Domain::new(&serde_json::from_value(spec).unwrap()).unwrap()
}

fn stepped(name: &str) -> Value {
    json!({"name": name, "min": -10, "max": 10, "step": 1})
}

fn square() -> Value {
    json!({"axes": [stepped("x"), stepped("y")]})
}

/// Points of a low-discrepancy sequence in the unit cube.
fn scattered(names: &[&str]) -> Value {
    let steps = [0.819_172_5, 0.671_043_6, 0.549_700_5];
    let point = |index: i32| {
        names
            .iter()
            .zip(steps)
            .map(|(&name, step)| (name.to_owned(), json!((f64::from(index) * step).fract())))
            .collect()
    };
    json!({"candidates": (1..=200).map(point).map(Value::Object).collect::<Vec<_>>()})
}

/// The column and row of each pixel of a colour, within some columns.
fn pixels(picture: &Picture, colour: Rgb, columns: Range<usize>) -> Vec<[usize; 2]> {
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
const SQUARE_PLOT: Range<usize> = 0..1180;

fn centre(pixels: &[[usize; 2]]) -> [f64; 2] {
    [0, 1].map(|side| {
        pixels.iter().map(|pixel| pixel[side] as f64).sum::<f64>() / pixels.len() as f64
    })
}

fn words(picture: &Picture) -> Vec<String> {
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
fn the_boundary_of_a_slope_is_one_open_line_in_the_users_units() {
    let lines = lines(square(), 5.0, |point| 2.0 * point[0]);
    assert_eq!((lines.len(), lines[0].len()), (1, 21));
    assert!(lines[0].iter().all(|&[x, _]| x == 2.5));
    assert_eq!((lines[0][0][1] - lines[0][20][1]).abs(), 20.0);
}

#[test]
fn the_boundary_of_a_bowl_is_a_closed_circle() {
    let lines = lines(square(), 6.5, |point| point[0].hypot(point[1]));
    assert_eq!((lines.len(), lines[0].first()), (1, lines[0].last()));
    lines[0]
        .iter()
        .for_each(|&[x, y]| assert_abs_diff_eq!(x.hypot(y), 6.5, epsilon = 0.03));
}

#[test]
fn a_boundary_stops_at_a_mask() {
    let mut wafer = square();
    wafer["region"] = json!({"disc": {"center": {"x": 0, "y": 0}, "radius": 8}});
    let lines = lines(wafer, 0.5, |point| point[1]);
    assert_eq!(lines.len(), 1);
    assert!(lines[0].iter().all(|&[x, y]| y == 0.5 && x.abs() < 8.0));
}

#[test]
fn the_centre_of_a_saddle_says_which_corners_are_joined() {
    let corners =
        json!({"axes": [{"name": "x", "values": [-1, 1]}, {"name": "y", "values": [-1, 1]}]});
    for edge in [0.5, -0.5] {
        let lines = lines(corners.clone(), edge, |point| point[0] * point[1]);
        // Each line cuts off one corner, so it stays in one quadrant.
        assert!(
            lines.len() == 2
                && lines
                    .iter()
                    .all(|line| line[0][0] * line[1][0] > 0.0 && line[0][1] * line[1][1] > 0.0),
            "{lines:?}"
        );
    }
}

#[test]
fn scattered_cells_have_a_boundary_too() {
    let lines = lines(scattered(&["x", "y"]), 1.0, |point| point[0] + point[1]);
    assert!(lines.concat().len() > 10);
    lines
        .concat()
        .iter()
        .for_each(|&[x, y]| assert_abs_diff_eq!(x + y, 1.0, epsilon = 1e-12));
}

#[test]
fn a_window_along_one_log_axis_has_a_point_for_each_edge() {
    let axes = json!({"axes": [{"name": "dose", "min": 1, "max": 1000, "scale": "log"}]});
    let contour = contour(&scene(&domain(axes), Target::Between(1.0, 2.0), |point| {
        point[0].log10()
    }))
    .unwrap();
    for (feature, dose) in contour["features"]
        .as_array()
        .unwrap()
        .iter()
        .zip([10.0, 100.0])
    {
        assert_abs_diff_eq!(
            feature["geometry"]["coordinates"][0][0].as_f64().unwrap(),
            dose,
            epsilon = 1e-6
        );
    }
    assert_eq!(contour["features"][1]["properties"]["threshold"], 2.0);
}

#[test]
fn categories_and_projections_have_no_contour() {
    let mixed = json!({"axes": [stepped("x"), {"name": "base", "values": ["a", "b"]}]});
    let refusal =
        |spec| contour(&scene(&domain(spec), Target::Above(0.5), |point| point[0])).unwrap_err();
    assert_eq!(refusal(mixed), NoContour::Category("base".to_owned()));
    assert_eq!(refusal(scattered(&["x", "y", "z"])), NoContour::Scattered);
}

#[test]
fn axes_past_the_first_two_free_ones_are_held_at_their_middle() {
    let domain = domain(
        json!({"axes": [stepped("a"), stepped("b"), stepped("c"), {"name": "d", "min": 20, "max": 80}]}),
    );
    let view = View {
        slice: vec![("a".to_owned(), Coordinate::Number(3.0))],
        ..View::default()
    };
    let section = Section::of(&domain, &view).unwrap();
    assert_eq!(
        (section.drawn_axes(), section.held()),
        ((1, Some(2)), &[(0, 3.0), (3, 50.0)][..])
    );
    assert!(
        section.shows(domain.axes(), &[3.0, 0.0, 0.0, 51.0])
            && !section.shows(domain.axes(), &[4.0, 0.0, 0.0, 50.0])
    );
}

#[test]
fn a_mixture_of_three_is_shown_whole() {
    let part = |name| json!({"name": name, "min": 0, "max": 1, "step": 0.1});
    let spec = json!({"axes": [part("a"), part("b"), part("c")], "constraints": [{"terms": {"a": 1, "b": 1, "c": 1}, "equals": 1}]});
    // The triangular number 11 · 12 / 2.
    assert_eq!(
        Section::of(&domain(spec), &View::default())
            .unwrap()
            .points()
            .len(),
        66
    );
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
            .map(|(point, value)| (point.into(), Some(value)))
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
fn islands_are_a_grid_however_little_of_it_they_fill() {
    let island = |at: i32| (0..25).map(move |cell| json!({"x": at + cell / 5, "y": at + cell % 5}));
    let cells: Vec<_> = (0..6).flat_map(|index| island(7 * index)).collect();
    // Values change only from one island to the next, where there is no cell to draw a line by.
    assert!(
        lines(json!({"candidates": cells}), 0.5, |point| (point[0] / 7.0)
            .floor())
        .is_empty()
    );
}

#[test]
fn a_coarser_last_level_is_no_gap() {
    let axes = json!([{"name": "x", "values": [1, 2, 3, 4, 5, 10]}, stepped("y")]);
    assert_eq!(
        lines(json!({"axes": axes}), 7.0, |point| point[0])[0][0][0],
        7.0
    );
}

#[test]
fn a_boundary_runs_all_the_way_round_a_periodic_axis() {
    let angle = json!({"name": "angle", "min": 0, "max": 330, "step": 30, "period": 360});
    let mut line = lines(json!({"axes": [angle, stepped("z")]}), 0.5, |point| {
        point[1]
    })
    .concat();
    line.sort_by(|left, right| left[0].total_cmp(&right[0]));
    assert_eq!(
        (line.len(), line[0], line[12]),
        (13, [0.0, 0.5], [360.0, 0.5])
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
