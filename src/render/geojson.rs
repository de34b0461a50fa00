//! The boundary and the target set as GeoJSON, in the units of the axes.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::arrangement::Arrangement;
use super::boundary::{Mesh, crossings};
use super::ground::Ground;
use super::{NoGeometry, Scene};
use strandline_core::domain::{Coordinate, Crs, Polygon, Ring};

/// A `FeatureCollection` with a feature for each edge of the target. Over two axes it is a
/// `MultiLineString`; along one it is a `MultiPoint` of coordinate and value.
pub fn contour(scene: &Scene) -> Result<Value, NoGeometry> {
    let drawn = scene.numeric_axes()?;
    let mesh = <[usize; 2]>::try_from(&drawn[..]).ok().map(|plane| {
        let arrangement = Arrangement::of(scene.domain, &scene.section, plane);
        Mesh::new(scene, plane, &arrangement).ok_or(NoGeometry::Scattered)
    });
    let mesh = mesh.transpose()?;
    let names: Vec<&str> = drawn.iter().map(|&axis| scene.axis(axis).name()).collect();
    let feature = |(edge, threshold): (f64, f64)| {
        let geometry = match &mesh {
            Some(mesh) => json!({"type": "MultiLineString", "coordinates": mesh.lines(edge)}),
            None => {
                let points = crossings(scene, drawn[0], edge)
                    .into_iter()
                    .map(|at| [at, threshold]);
                json!({"type": "MultiPoint", "coordinates": points.collect::<Vec<_>>()})
            }
        };
        let properties = json!({"threshold": threshold, "axes": names, "slice": scene.slice()});
        json!({"type": "Feature", "properties": properties, "geometry": geometry})
    };
    let edges = scene.map.edges().into_iter().zip(scene.thresholds());
    let features: Vec<Value> = edges.map(feature).collect();
    let mut collection =
        json!({"type": "FeatureCollection", "revision": scene.revision, "features": features});
    if let Some(crs) = scene.crs() {
        collection["crs"] = crs_member(crs);
    }
    Ok(collection)
}

/// The target set, with a feature for each connected piece, the largest first.
#[derive(Serialize)]
#[serde(tag = "type", rename = "FeatureCollection")]
pub struct Regions<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    crs: Option<Value>,
    revision: i64,
    axes: [&'a str; 2],
    slice: IndexMap<&'a str, Coordinate>,
    probability: Option<f64>,
    #[serde(flatten)]
    total: Area,
    features: Vec<Feature>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature {
    properties: Area,
    geometry: Geometry,
}

#[derive(Serialize)]
struct Area {
    area: f64,
    area_unit: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Polygon(Vec<Ring>),
}

/// The ground of the best guess, or of each cell with at least this `probability` of being in the
/// target set.
pub fn regions<'a>(scene: &'a Scene, probability: Option<f64>) -> Result<Regions<'a>, NoGeometry> {
    let ground = Ground::of(scene)?;
    let plane = ground.tiling.plane();
    let polygons = ground.tiling.polygons(|cell| match probability {
        Some(least) => ground.probability[cell] >= least,
        None => ground.is_target(cell),
    });
    let measured = |area| Area {
        area,
        area_unit: scene.domain.area_unit_on(plane),
    };
    let closed = |ring: &Ring| ring.iter().chain(ring.first()).copied().collect();
    let feature = |polygon: &Polygon| Feature {
        properties: measured(polygon.area()),
        geometry: Geometry::Polygon(polygon.rings().iter().map(closed).collect()),
    };
    let mut features: Vec<Feature> = polygons.iter().map(feature).collect();
    features.sort_by(|a, b| b.properties.area.total_cmp(&a.properties.area));
    Ok(Regions {
        crs: scene.crs().map(crs_member),
        revision: scene.revision,
        axes: plane.map(|axis| scene.axis(axis).name()),
        slice: scene.slice(),
        probability,
        total: measured(
            features
                .iter()
                .fold(0.0, |sum, it| sum + it.properties.area),
        ),
        features,
    })
}

/// RFC 7946 dropped this member, but GDAL and so QGIS still go by it.
fn crs_member(crs: Crs) -> Value {
    let name = format!("urn:ogc:def:crs:EPSG::{}", crs.code());
    json!({"type": "name", "properties": {"name": name}})
}
