//! The boundary as GeoJSON, in the units of the axes rather than in degrees.

use serde_json::{Map, Value, json};

use super::Scene;
use super::arrangement::Arrangement;
use super::boundary::{Mesh, crossings};

/// A map that has no line between its cells.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum NoContour {
    /// One of the two axes is a category.
    #[error(
        "`{0}` is a category, so no boundary runs between its levels: hold it with slice={0}:LEVEL"
    )]
    Category(String),
    /// The cells do not lie on one plane.
    #[error(
        "the cells are scattered over more than two axes: hold all but two with slice=AXIS:VALUE"
    )]
    Scattered,
}

/// A `FeatureCollection` with a feature for each edge of the target. Over two axes it is a
/// `MultiLineString`; along one it is a `MultiPoint` of coordinate and value.
pub fn contour(scene: &Scene) -> Result<Value, NoContour> {
    let (first, second) = scene.section.drawn_axes();
    let drawn = [first]
        .into_iter()
        .chain(second)
        .map(|axis| scene.axis(axis));
    if let Some(category) = drawn.clone().find(|axis| axis.is_category()) {
        return Err(NoContour::Category(category.name().to_owned()));
    }
    let mesh = second.map(|second| {
        let arrangement = Arrangement::of(scene.domain, &scene.section, [first, second]);
        Mesh::new(scene, [first, second], &arrangement).ok_or(NoContour::Scattered)
    });
    let mesh = mesh.transpose()?;
    let held = scene.section.held().iter().map(|&(index, value)| {
        let axis = scene.axis(index);
        (axis.name().to_owned(), json!(axis.coordinate(value)))
    });
    let held: Map<String, Value> = held.collect();
    let names: Vec<&str> = drawn.map(|axis| axis.name()).collect();
    let feature = |edge: f64| {
        let geometry = match &mesh {
            Some(mesh) => json!({"type": "MultiLineString", "coordinates": mesh.lines(edge)}),
            None => {
                let points = crossings(scene, first, edge)
                    .into_iter()
                    .map(|at| [at, edge]);
                json!({"type": "MultiPoint", "coordinates": points.collect::<Vec<_>>()})
            }
        };
        let properties = json!({"threshold": edge, "axes": names, "slice": held});
        json!({"type": "Feature", "properties": properties, "geometry": geometry})
    };
    let features: Vec<Value> = scene.map.edges().into_iter().map(feature).collect();
    Ok(json!({"type": "FeatureCollection", "features": features}))
}
