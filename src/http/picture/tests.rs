//! Boundaries of surfaces whose level sets are known, and the pixels of their pictures.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use super::geojson::NoContour;
use super::*;
use strandline_core::domain::{Coordinate, Domain, View};
use strandline_core::level_set::Class;

/// A surface that is known exactly, over a domain.
struct Example {
    domain: Domain,
    section: Section,
    map: Map,
}

impl Example {
    fn new(spec: Value, surface: impl Fn(&[f64]) -> f64) -> Self {
        let domain = domain(spec);
        let section = Section::of(&domain, &View::default()).unwrap();
        let mean: Vec<f64> = section.points().iter().map(surface).collect();
        let count = mean.len();
        let map = Map {
            mean,
            sd: vec![0.1; count],
            probability: vec![0.5; count],
            class: vec![Class::Above; count],
            interval: None,
        };
        Self {
            domain,
            section,
            map,
        }
    }

    fn scene(&self, target: Target) -> Scene<'_> {
        let Self {
            domain,
            section,
            map,
        } = self;
        Scene {
            title: "Example",
            axes: domain.axes(),
            section,
            map,
            target,
            side_names: None,
            beta: 2.0,
            layer: Layer::Class,
            measured: &[],
            open: &[],
        }
    }

    fn lines(&self, edge: f64) -> Vec<Vec<[f64; 2]>> {
        let contour = contour(&self.scene(Target::Above(edge))).unwrap();
        serde_json::from_value(contour["features"][0]["geometry"]["coordinates"].clone()).unwrap()
    }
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

/// A picture's rows of pixels.
fn pixels(scene: &Scene) -> Vec<Vec<[u8; 3]>> {
    let mut reader = ::png::Decoder::new(std::io::Cursor::new(png(scene)))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes
        .chunks(frame.line_size)
        .map(|row| row.as_chunks().0.to_vec())
        .collect()
}

/// The mean column and row of the pixels of one colour.
fn centre_of(pixels: &[Vec<[u8; 3]>], colour: [u8; 3]) -> [usize; 2] {
    let (mut sums, mut count) = ([0, 0], 0);
    for (row, line) in pixels.iter().enumerate() {
        for (column, _) in line
            .iter()
            .enumerate()
            .filter(|&(_, &pixel)| pixel == colour)
        {
            (sums, count) = ([sums[0] + column, sums[1] + row], count + 1);
        }
    }
    sums.map(|sum| sum / count)
}

#[test]
fn the_boundary_of_a_slope_is_one_open_line_in_the_users_units() {
    let lines = Example::new(square(), |point| 2.0 * point[0]).lines(5.0);
    assert_eq!((lines.len(), lines[0].len()), (1, 21));
    assert!(lines[0].iter().all(|&[x, _]| x == 2.5));
    assert_eq!((lines[0][0][1] - lines[0][20][1]).abs(), 20.0);
}

#[test]
fn the_boundary_of_a_bowl_is_a_closed_circle() {
    let lines = Example::new(square(), |point| point[0].hypot(point[1])).lines(6.5);
    assert_eq!((lines.len(), lines[0].first()), (1, lines[0].last()));
    lines[0]
        .iter()
        .for_each(|&[x, y]| assert_abs_diff_eq!(x.hypot(y), 6.5, epsilon = 0.03));
}

#[test]
fn a_boundary_stops_at_a_mask() {
    let mut wafer = square();
    wafer["region"] = json!({"disc": {"center": {"x": 0, "y": 0}, "radius": 8}});
    let lines = Example::new(wafer, |point| point[1]).lines(0.5);
    assert_eq!(lines.len(), 1);
    assert!(lines[0].iter().all(|&[x, y]| y == 0.5 && x.abs() < 8.0));
}

#[test]
fn the_centre_of_a_saddle_says_which_corners_are_joined() {
    let corners =
        json!({"axes": [{"name": "x", "values": [-1, 1]}, {"name": "y", "values": [-1, 1]}]});
    let saddle = Example::new(corners, |point| point[0] * point[1]);
    for edge in [0.5, -0.5] {
        let lines = saddle.lines(edge);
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
    let lines = Example::new(scattered(&["x", "y"]), |point| point[0] + point[1]).lines(1.0);
    assert!(lines.concat().len() > 10);
    lines
        .concat()
        .iter()
        .for_each(|&[x, y]| assert_abs_diff_eq!(x + y, 1.0, epsilon = 1e-12));
}

#[test]
fn a_window_along_one_log_axis_has_a_point_for_each_edge() {
    let axes = json!({"axes": [{"name": "dose", "min": 1, "max": 1000, "scale": "log"}]});
    let contour =
        contour(&Example::new(axes, |point| point[0].log10()).scene(Target::Between(1.0, 2.0)))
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
    let refusal = |spec| {
        contour(&Example::new(spec, |point| point[0]).scene(Target::Above(0.5))).unwrap_err()
    };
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
    let example = Example::new(square(), |point| point[0] + point[1]);
    let pixels = pixels(&example.scene(Target::Above(0.5)));
    let (target, rest) = (
        centre_of(&pixels, palette::ORANGE),
        centre_of(&pixels, palette::BLUE),
    );
    // The centres of two halves of a 1,000-pixel square are a third of it apart each way.
    assert!(
        target[0].abs_diff(rest[0] + 333) < 15 && rest[1].abs_diff(target[1] + 333) < 15,
        "{target:?} {rest:?}"
    );
}

#[test]
fn names_in_any_script_have_their_own_shapes() {
    let shape = |name| text::outline(name, 12.0).unwrap();
    for (left, right) in [("温", "度"), ("µ", "Ω"), ("<", "=")] {
        assert_ne!(shape(left), shape(right));
    }
}

#[test]
fn every_kind_of_domain_shows_an_open_suggestion() {
    let category = json!({"name": "温度", "values": ["=cmd()", "<script>"]});
    let specs = [
        json!({"axes": [{"name": "x", "values": [7]}]}),
        json!({"axes": [category]}),
        json!({"axes": [category, {"name": "x", "min": 1e-9, "max": 1e-3, "scale": "log"}]}),
        scattered(&["x", "y", "z"]),
    ];
    for (spec, layer) in
        specs
            .into_iter()
            .zip([Layer::Class, Layer::Sd, Layer::Mean, Layer::Probability])
    {
        let example = Example::new(spec, |point| point[0]);
        let open = [example.section.points().get(0).to_vec()];
        let pixels = pixels(&Scene {
            layer,
            open: &open,
            ..example.scene(Target::Outside(0.2, 0.6))
        });
        // A diamond covers 200 pixels, less its rim: one is in the legend and one on the plot.
        assert!(
            pixels
                .concat()
                .iter()
                .filter(|&&pixel| pixel == palette::OPEN)
                .count()
                > 300,
            "{layer:?}"
        );
    }
}
