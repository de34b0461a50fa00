//! What a prior says between its points. Expected values are worked out by hand.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use super::*;
use crate::domain::Domain;

/// The prior's value at each of `asked`, and its slope over the first axis's range.
fn read(
    axes: Value,
    layout: Layout,
    points: &Points,
    surface: impl Fn(&[f64]) -> f64,
    asked: &Points,
) -> Vec<[f64; 2]> {
    let spec = serde_json::from_value(json!({"axes": axes})).unwrap();
    let encoding = Encoding::new(Arc::new(Domain::new(&spec).unwrap()));
    let data = Arc::new(PriorData {
        limits: Vec::new(),
        layout,
        values: points.iter().map(surface).collect(),
        points: points.clone(),
        sds: Vec::new(),
        variation: None,
    });
    let prior = Prior::prepare(
        data,
        &encoding,
        &Settings::default(),
        Focus {
            centre: 0.0,
            scale: 1.0,
        },
        &Memo::default(),
    )
    .unwrap();
    let Profile { value, slopes, .. } = prior.profile(asked, &encoding.encode(asked));
    let pairs = value.iter().zip(&slopes[0]);
    pairs
        .map(|(value, slope)| [prior.centre + prior.scale * value, prior.scale * slope])
        .collect()
}

fn circle() -> Value {
    json!([{"name": "t", "min": 0, "max": 360, "period": 360}])
}

fn sine(point: &[f64]) -> f64 {
    point[0].to_radians().sin()
}

#[test]
fn a_grid_is_interpolated_across_the_seam() {
    let points = Points::from_rows(1, [[0.0], [90.0], [180.0], [270.0]]);
    let asked = Points::from_rows(1, [[315.0], [0.0]]);
    // At 0 the values a quarter turn each way are −1 and 1. At 315 they are −½ and ½.
    let found = read(circle(), Layout::Grid, &points, sine, &asked).concat();
    assert_abs_diff_eq!(found[..], [-0.5, 2.0, 0.0, 4.0][..], epsilon = 1e-9);
}

#[test]
fn a_hole_at_the_seam_is_filled_from_both_sides() {
    let axes = json!([circle()[0], {"name": "s", "values": ["a", "b"]}]);
    let cells = (1..8).map(|cell| [f64::from(cell % 4 * 90), f64::from(cell / 4)]);
    let (points, hole) = (
        Points::from_rows(2, cells),
        Points::from_rows(2, [[0.0; 2]]),
    );
    let [value, _] = read(axes, Layout::Grid, &points, sine, &hole)[0];
    assert_abs_diff_eq!(value, 0.0, epsilon = 1e-9);
}

#[test]
fn scattered_points_give_the_value_and_slope_across_the_seam() {
    let points = Points::from_rows(1, (0..18).map(|step| [10.0 + 20.0 * f64::from(step)]));
    let asked = Points::from_rows(1, [[0.0], [120.0]]);
    // Over a whole turn, the slope of a sine is 2π times the cosine.
    let expected = [0.0, std::f64::consts::TAU, 0.866, -std::f64::consts::PI];
    let found = read(circle(), Layout::Scattered, &points, sine, &asked).concat();
    assert_abs_diff_eq!(found[..], expected[..], epsilon = 0.05);
}

#[test]
fn a_grid_on_many_axes_reproduces_a_plane() {
    let axes = (0..14).map(|axis| json!({"name": format!("p{axis}"), "min": 0, "max": 1}));
    let corner = |bits: u32| std::array::from_fn::<_, 14, _>(|axis| f64::from(bits >> axis & 1));
    let corners = Points::from_rows(14, (0..1 << 14).map(corner));
    let plane = |point: &[f64]| {
        (3..)
            .zip(point)
            .map(|(slope, at)| f64::from(slope) * at)
            .sum()
    };
    let inside: [f64; 14] = std::array::from_fn(|axis| (axis * 5 % 14) as f64 / 15.0 + 0.05);
    let asked = Points::from_rows(14, [inside]);
    let found = read(axes.collect(), Layout::Grid, &corners, plane, &asked)[0];
    assert_abs_diff_eq!(found[..], [plane(&inside), 3.0][..], epsilon = 1e-9);
}
