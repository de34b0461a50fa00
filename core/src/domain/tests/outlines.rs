//! GeoJSON outlines, units and reference systems.

use approx::assert_relative_eq;

use super::*;
use crate::domain::Crs;

fn block(left: f64, bottom: f64, right: f64, top: f64) -> Value {
    json!([
        [left, bottom],
        [right, bottom],
        [right, top],
        [left, top],
        [left, bottom]
    ])
}

fn polygon(rings: &[Value]) -> Value {
    json!({"type": "Polygon", "coordinates": rings})
}

fn site(outline: Value) -> Value {
    let axes = [range("x", 0.0, 1000.0), range("y", 0.0, 500.0)];
    json!({"axes": axes, "region": {"geojson": outline}})
}

fn area(domain: &Domain) -> f64 {
    domain.cell_areas().unwrap().iter().sum()
}

#[test]
fn a_hole_is_no_part_of_the_site_whichever_way_it_is_wound() {
    let rings = [
        block(0.0, 0.0, 600.0, 400.0),
        block(100.0, 100.0, 300.0, 200.0),
    ];
    let domain = domain(site(polygon(&rings)));
    let admitted = [[50.0, 50.0], [200.0, 150.0], [700.0, 50.0]].map(|at| domain.admits(&at));
    assert_eq!(admitted, [true, false, false]);
    assert_relative_eq!(area(&domain), 240_000.0 - 20_000.0, max_relative = 1e-9);
}

#[test]
fn features_that_overlap_are_joined() {
    let raised = json!([[[[200, 0, 3.5], [500, 0, 3.5], [500, 100, 4], [200, 100, 4]]]]);
    let geometries = [
        polygon(&[block(0.0, 0.0, 300.0, 100.0)]),
        json!({"type": "MultiPolygon", "coordinates": raised}),
        Value::Null,
    ];
    let features =
        geometries.map(|it| json!({"type": "Feature", "properties": {"id": 1}, "geometry": it}));
    let domain = domain(site(
        json!({"type": "FeatureCollection", "name": "plots", "features": features}),
    ));
    assert!(domain.admits(&[250.0, 50.0]));
    assert_relative_eq!(area(&domain), 50_000.0, max_relative = 1e-9);
}

#[test]
fn plots_that_lie_side_by_side_are_one_site() {
    let corners = (0..400).map(|plot| [plot / 20, plot % 20].map(|at| 10.0 * f64::from(at)));
    let plots: Vec<_> = corners
        .map(|[x, y]| [block(x, y, x + 10.0, y + 10.0)])
        .collect();
    let domain = domain(site(json!({"type": "MultiPolygon", "coordinates": plots})));
    assert_eq!(domain.rules(), ["an outline with 4 corners"]);
    assert_relative_eq!(area(&domain), 40_000.0, max_relative = 1e-9);
}

#[test]
fn longitude_comes_first_whatever_the_order_of_the_axes() {
    let axes = [
        range("depth", 0.0, 2.0),
        range("Lat (°N)", 0.0, 9.0),
        range("Lon (°E)", 0.0, 9.0),
    ];
    let outline = polygon(&[block(6.0, 1.0, 8.0, 2.0)]);
    let domain = domain(json!({"axes": axes, "region": {"geojson": outline}}));
    assert!(domain.admits(&[1.0, 1.5, 7.0]) && !domain.admits(&[1.0, 7.0, 1.5]));
    assert_eq!(domain.east_first([1, 2]), [2, 1]);
}

#[test]
fn a_faulty_outline_is_refused_with_its_cause_and_place() {
    let star = (0..101).map(|corner| (f64::from(corner) * 3.0).sin_cos());
    let star: Vec<_> = star
        .map(|(y, x)| [200.0 + 100.0 * x, 200.0 + 100.0 * y])
        .collect();
    let line = json!({"type": "Feature", "geometry": {"type": "LineString"}});
    for (outline, cause, place) in [
        (polygon(&[block(5.1, 52.0, 5.11, 52.01)]), "in degrees", ""),
        (polygon(&[block(100.0, 600.0, 200.0, 900.0)]), "swapped", ""),
        (
            polygon(&[block(155e3, 463e3, 156e3, 464e3)]),
            "`x` runs from 0 to 1000",
            "",
        ),
        (
            polygon(&[json!([[0, 0], [5, 5], [9, 9]])]),
            "encloses an area",
            "",
        ),
        (polygon(&[]), "encloses an area", ""),
        (polygon(&[json!(star)]), "crosses itself", ""),
        (
            polygon(&[json!([[0, 0], [5, "5"], [9, 0]])]),
            "numbers",
            "/coordinates/0/1/1",
        ),
        (
            polygon(&[json!([[0, 0], [5, 5], [0, 0]])]),
            "three corners",
            "/coordinates/0",
        ),
        (line, "is a LineString", "/geometry"),
        (json!([1, 2]), "no `type`", ""),
    ] {
        let refusal = refusal(site(outline));
        assert!(refusal.to_string().contains(cause), "{refusal}");
        assert_eq!(refusal.pointer(), format!("/region/geojson{place}"));
    }
    let long: Vec<_> = (0..10_001).map(|corner| [corner, corner % 2]).collect();
    assert!(refusal(site(polygon(&[json!(long)]))).is_limit());
}

#[test]
fn the_system_that_an_outline_names_is_taken_over_or_must_agree() {
    let mut outline = polygon(&[block(0.0, 0.0, 600.0, 400.0)]);
    outline["crs"] = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::28992"}});
    let mut spec = site(outline);
    assert_eq!(domain(spec.clone()).crs().map(Crs::code), Some(28992));
    spec["crs"] = json!("epsg:32631");
    assert!(
        refusal(spec)
            .to_string()
            .contains("in EPSG:28992 and the domain in EPSG:32631")
    );
}

#[test]
fn a_system_is_an_epsg_code_in_any_usual_spelling() {
    for (text, code) in [
        ("EPSG:28992", Some(28992)),
        ("http://www.opengis.net/def/crs/EPSG/0/3857", Some(3857)),
        ("urn:ogc:def:crs:OGC:1.3:CRS84", Some(4326)),
        ("urn:ogc:def:crs,crs:EPSG::28992,crs:EPSG::5709", None),
        ("EPSG:0", None),
        ("ESRI:102100", None),
        ("RD New", None),
    ] {
        assert_eq!(Crs::new(text).ok().map(Crs::code), code, "{text}");
    }
}

#[test]
fn a_unit_is_short_text_on_one_line() {
    for unit in ["", "m\nm", &"m".repeat(33)] {
        let axes = [json!({"name": "x", "min": 0, "max": 1, "unit": unit})];
        assert_eq!(refusal(json!({"axes": axes})).pointer(), "/axes/0/unit");
    }
}
