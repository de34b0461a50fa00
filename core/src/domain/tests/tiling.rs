//! The ground that cells stand for.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use proptest::prelude::*;

use super::*;
use crate::domain::{Polygon, Tiling};

fn total(spec: Value) -> f64 {
    domain(spec).cell_areas().unwrap().iter().sum()
}

fn tiling(domain: &Domain) -> Tiling {
    domain.tiling(domain.cells(), [0, 1]).unwrap()
}

fn square(step: f64) -> Value {
    json!({"axes": [stepped("x", 0.0, 10.0, step), stepped("y", 0.0, 10.0, step)]})
}

fn listed(points: impl IntoIterator<Item = (f64, f64)>) -> Value {
    let points = points.into_iter().map(|(x, y)| json!({"x": x, "y": y}));
    json!({"candidates": points.collect::<Vec<_>>()})
}

#[test]
fn levels_are_pixel_centres() {
    let axes = [
        stepped("x", 0.0, 4.0, 2.0),
        json!({"name": "y", "values": [0, 1, 4]}),
    ];
    // Columns are 2 wide, and rows end at -0.5, 0.5, 2.5 and 5.5.
    assert_eq!(
        domain(json!({"axes": axes})).cell_areas().unwrap(),
        [2.0, 4.0, 6.0].repeat(3)
    );
}

#[test]
fn a_continuous_axis_ends_at_its_bounds_or_after_one_turn() {
    let y = range("y", 5.0, 7.0);
    assert_relative_eq!(
        total(json!({"axes": [range("x", 0.0, 30.0), y]})),
        60.0,
        max_relative = 1e-9
    );
    let log = json!({"name": "x", "min": 1, "max": 1000, "scale": "log"});
    assert_relative_eq!(
        total(json!({"axes": [log, y]})),
        1998.0,
        max_relative = 1e-9
    );
    let turn = json!({"name": "x", "min": 0, "max": 360, "period": 360});
    assert_relative_eq!(
        total(json!({"axes": [turn, y]})),
        720.0,
        max_relative = 1e-9
    );
}

#[test]
fn masked_ground_belongs_to_no_cell() {
    let mut spec = square(1.0);
    // The cells at (0, 0), (0, 1), (4, 5) and (10, 10).
    spec["mask"] = json!([0, 2, 47, 1, 70, 1]);
    let domain = domain(spec);
    assert_eq!(domain.cell_areas().unwrap(), [1.0; 4]);
    let raster = tiling(&domain).raster().unwrap();
    assert_eq!(
        (raster.corner, raster.pixel, raster.size),
        ([-0.5, 10.5], [1.0; 2], [11; 2])
    );
    let taken = (0..121).filter_map(|pixel| Some((pixel, raster.cells[pixel]?)));
    assert_eq!(
        taken.collect::<Vec<_>>(),
        [(10, 3), (59, 2), (99, 1), (110, 0)]
    );
}

#[test]
fn cells_share_out_all_of_a_region_however_coarse_they_are() {
    for mut spec in [
        square(1.0),
        json!({"axes": [range("x", 0.0, 10.0), range("y", 0.0, 10.0)]}),
    ] {
        spec["region"] = json!({"disc": {"center": {"x": 5, "y": 5}, "radius": 3.9}});
        assert_relative_eq!(total(spec), PI * 3.9 * 3.9, max_relative = 1e-5);
    }
}

#[test]
fn a_constraint_cuts_tiles() {
    let mut spec = json!({"axes": [range("x", 0.0, 4.0), range("y", 0.0, 4.0)]});
    spec["constraints"] = json!([{"terms": {"x": 1, "y": 2}, "max": 4}]);
    assert_relative_eq!(total(spec), 4.0, max_relative = 1e-9);
}

#[test]
fn a_grid_too_fine_to_list_keeps_its_area_and_is_still_a_raster() {
    let domain = domain(square(0.01));
    let sum: f64 = domain.cell_areas().unwrap().iter().sum();
    assert_relative_eq!(sum, 10.01 * 10.01, max_relative = 1e-9);
    assert_eq!(tiling(&domain).raster().unwrap().size, [200, 200]);
}

#[test]
fn scattered_cells_share_out_their_hull() {
    // A regular heptagon of radius 2 and its centre, whose tile is one of inradius 1.
    let corner = |index: i32| (0.1 + 2.0 * PI * f64::from(index) / 7.0).sin_cos();
    let corners = (0..7).map(corner).map(|(y, x)| (2.0 * x, 2.0 * y));
    let domain = domain(listed([(0.0, 0.0)].into_iter().chain(corners)));
    let (whole, middle) = (14.0 * (2.0 * PI / 7.0).sin(), 7.0 * (PI / 7.0).tan());
    let areas = domain.cell_areas().unwrap();
    assert_relative_eq!(areas[0], middle, max_relative = 1e-9);
    for &area in &areas[1..] {
        assert_relative_eq!(area, (whole - middle) / 7.0, max_relative = 1e-9);
    }
    assert_eq!(tiling(&domain).raster(), None);
}

#[test]
fn a_turned_grid_has_square_tiles_though_their_corners_coincide() {
    let places = (0..400).map(|index| (f64::from(index / 20), f64::from(index % 20)));
    let (sine, cosine) = 0.5_f64.sin_cos();
    let turned =
        places.map(|(a, b)| (155e3 + cosine * a - sine * b, 463e3 + sine * a + cosine * b));
    let domain = domain(listed(turned));
    let share = |place: usize| if place.is_multiple_of(19) { 0.5 } else { 1.0 };
    for (cell, &area) in domain.cell_areas().unwrap().iter().enumerate() {
        assert_relative_eq!(
            area,
            share(cell / 20) * share(cell % 20),
            max_relative = 1e-5
        );
    }
    let [whole] = &tiling(&domain).polygons(|_| true)[..] else {
        panic!("the tiles fall apart");
    };
    assert_eq!(whole.rings().len(), 1);
}

#[test]
fn a_staggered_grid_has_no_holes_between_its_cells() {
    let places = (0..121)
        .step_by(2)
        .map(|index| (f64::from(index / 11), f64::from(index % 11)));
    let mut masked = square(1.0);
    masked["mask"] = json!([&[0][..], &[1; 121]].concat());
    for spec in [listed(places), masked] {
        assert_relative_eq!(total(spec), 100.0, max_relative = 1e-9);
    }
}

#[test]
fn only_a_plane_has_an_area() {
    let (x, y) = (range("x", 0.0, 1.0), range("y", 0.0, 1.0));
    for spec in [
        json!({"axes": [x]}),
        json!({"axes": [x, y, range("z", 0.0, 1.0)]}),
        json!({"axes": [x, {"name": "kind", "values": ["a", "b"]}]}),
        json!({"axes": [x, y], "constraints": [{"terms": {"x": 1, "y": 1}, "equals": 1}]}),
        listed((0..9).map(|at| (f64::from(at), f64::from(2 * at)))),
    ] {
        assert_eq!(domain(spec.clone()).cell_areas(), None, "{spec}");
    }
}

#[test]
fn the_unit_of_an_area_is_the_product_of_those_of_its_axes() {
    for (first, second, product) in [
        (Some("mm"), Some("mm"), Some("mm²")),
        (Some("mg/L"), Some("s"), Some("(mg/L)·s")),
        (Some("m"), None, None),
    ] {
        let mut spec = square(1.0);
        (spec["axes"][0]["unit"], spec["axes"][1]["unit"]) = (json!(first), json!(second));
        assert_eq!(domain(spec).area_unit().as_deref(), product);
    }
}

#[test]
fn a_ring_of_cells_is_one_polygon_with_a_hole() {
    let domain = domain(square(5.0));
    let [polygon] = &tiling(&domain).polygons(|cell| cell != 4)[..] else {
        panic!("expected one polygon");
    };
    let lengths: Vec<_> = polygon.rings().iter().map(Vec::len).collect();
    assert_eq!((polygon.area(), lengths), (200.0, vec![4, 4]));
    assert!(polygon.rings()[1].contains(&[2.5, 7.5]));
}

#[test]
fn uneven_levels_are_no_raster() {
    let axes = [
        stepped("x", 0.0, 4.0, 2.0),
        json!({"name": "y", "values": [0, 1, 5]}),
    ];
    assert_eq!(tiling(&domain(json!({"axes": axes}))).raster(), None);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    /// The two are computed apart: one by an exact overlay, the other by cutting tile after tile.
    #[test]
    fn polygons_have_the_area_of_their_cells(
        corners in prop::collection::vec((0.0..10.0, 0.0..10.0), 3..7),
        sites in prop::option::of(prop::collection::vec((0.0..10.0, 0.0..10.0), 60..120)),
        chosen in prop::collection::vec(any::<bool>(), 441),
    ) {
        let mut spec = sites.map_or_else(|| square(0.5), listed);
        spec["region"] = json!({"polygon": listed(corners)["candidates"]});
        let tiled = try_domain(spec).ok().and_then(|domain| domain.tiling(domain.cells(), [0, 1]));
        prop_assume!(tiled.is_some());
        let tiling = tiled.unwrap();
        let areas = tiling.areas().into_iter().zip(&chosen);
        let of_cells: f64 = areas.filter_map(|(area, chosen)| chosen.then_some(area)).sum();
        let of_polygons: f64 = tiling.polygons(|cell| chosen[cell]).iter().map(Polygon::area).sum();
        prop_assert!((of_cells - of_polygons).abs() < 1e-7, "{of_cells} and {of_polygons}");
    }
}
