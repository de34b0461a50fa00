//! A site's outline, as GIS programs save it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::axis_rules::is_moderate;
use super::error::require;
use super::polygon::{Overlays, Position, Ring, frame_of, is_tangled, rectangle};
use super::region::MAX_CORNERS;
use super::{Crs, DomainError};

/// Room for the most corners at full precision, indented, with their features' properties.
const MAX_BYTES: usize = 4 << 20;

/// A GeoJSON document, kept as it was sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GeoJson(Box<RawValue>);

impl PartialEq for GeoJson {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl GeoJson {
    /// The system that the document names, as GeoJSON could until 2016. One that is not in the
    /// EPSG register says nothing that can be checked or passed on.
    pub(super) fn crs(&self) -> Option<Crs> {
        let document = self.document().ok()?;
        Crs::new(document.pointer("/crs/properties/name")?.as_str()?).ok()
    }

    /// The outline of all that its polygons cover, which may touch or overlap.
    pub(super) fn rings(&self) -> Result<Vec<Ring>, DomainError> {
        let mut polygons = Vec::new();
        gather(&self.document()?, &mut polygons)?;
        let rings = polygons.concat();
        let corners = rings.iter().flatten();
        DomainError::check_count("corners", corners.clone().count(), MAX_CORNERS)?;
        if is_tangled(&rings) {
            return Err(DomainError::invalid(
                "the outline crosses itself all over: are its corners in order?",
            ));
        }
        let no_area = || DomainError::invalid("the outline has no polygon that encloses an area");
        if rings.is_empty() {
            return Err(no_area());
        }
        let frame = frame_of(corners);
        let overlays = Overlays::within(frame);
        let parts: Vec<_> = polygons
            .iter()
            .flat_map(|it| overlays.untangled(it))
            .collect();
        let joined = overlays.union(&parts, &[rectangle(frame)]);
        let rings: Vec<_> = joined.iter().flat_map(|it| it.rings().to_vec()).collect();
        // Each crossing has become a corner.
        DomainError::check_count("corners", rings.iter().flatten().count(), MAX_CORNERS)?;
        (!rings.is_empty()).then_some(rings).ok_or_else(no_area)
    }

    fn document(&self) -> Result<Value, DomainError> {
        DomainError::check_count("bytes of GeoJSON", self.0.get().len(), MAX_BYTES)?;
        serde_json::from_str(self.0.get())
            .map_err(|error| DomainError::invalid(format!("the outline cannot be read: {error}")))
    }
}

/// Adds the rings of each polygon in a GeoJSON object.
fn gather(object: &Value, polygons: &mut Vec<Vec<Ring>>) -> Result<(), DomainError> {
    let (member, gathered) = match object["type"].as_str() {
        Some(kind @ ("FeatureCollection" | "GeometryCollection")) => {
            let member = if kind == "FeatureCollection" {
                "features"
            } else {
                "geometries"
            };
            let parts = each(&object[member], |part| gather(part, polygons));
            (member, parts.map(drop))
        }
        // A feature that has no place leaves the site as it is.
        Some("Feature") if object["geometry"].is_null() => return Ok(()),
        Some("Feature") => ("geometry", gather(&object["geometry"], polygons)),
        Some("Polygon") => {
            let found = each(&object["coordinates"], ring);
            ("coordinates", found.map(|one| polygons.push(one)))
        }
        Some("MultiPolygon") => {
            let found = each(&object["coordinates"], |rings| each(rings, ring));
            ("coordinates", found.map(|all| polygons.extend(all)))
        }
        other => {
            let found = other.map_or("has no `type`".to_owned(), |kind| {
                format!("is a {kind:.40}")
            });
            return Err(DomainError::invalid(format!(
                "an outline is made of Polygons or MultiPolygons, alone or in Features, and this {found}"
            )));
        }
    };
    gathered.map_err(|error| error.at(member))
}

fn ring(positions: &Value) -> Result<Ring, DomainError> {
    let mut corners = each(positions, position)?;
    if corners.first() == corners.last() {
        corners.pop();
    }
    match corners.len() {
        0..3 => Err(DomainError::invalid("a ring needs at least three corners")),
        _ => Ok(corners),
    }
}

/// A height after the two coordinates is passed over.
fn position(numbers: &Value) -> Result<Position, DomainError> {
    let [x, y] = [0, 1].map(|side| numbers[side].as_f64().unwrap_or(f64::NAN));
    let rule = "a position is a list of numbers: easting or longitude, then northing or latitude";
    require(is_moderate(x), "0", rule)?;
    require(is_moderate(y), "1", rule)?;
    Ok([x, y])
}

fn each<T>(
    list: &Value,
    mut read: impl FnMut(&Value) -> Result<T, DomainError>,
) -> Result<Vec<T>, DomainError> {
    let rule =
        "expected a list: a Polygon's coordinates are rings, and a ring is a list of positions";
    let items = list.as_array().ok_or_else(|| DomainError::invalid(rule))?;
    let indexed = items.iter().enumerate();
    indexed
        .map(|(index, item)| read(item).map_err(|error| error.at(index)))
        .collect()
}
