//! Boundaries of surfaces whose level sets are known.

use approx::assert_abs_diff_eq;

use super::*;

fn lines(spec: Value, edge: f64, surface: impl Fn(&[f64]) -> f64) -> Vec<Vec<[f64; 2]>> {
    let contour = contour(&scene(&domain(spec), Target::Above(edge), surface)).unwrap();
    serde_json::from_value(contour["features"][0]["geometry"]["coordinates"].clone()).unwrap()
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
    assert_eq!(refusal(mixed), NoGeometry::Category("base".to_owned()));
    assert_eq!(refusal(scattered(&["x", "y", "z"])), NoGeometry::Scattered);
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
