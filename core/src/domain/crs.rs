//! A coordinate reference system. It is only named: nothing is reprojected.

use std::fmt;
use std::ops::RangeInclusive;

use super::{DomainError, DomainSpec, RegionSpec};

/// The codes that EPSG gives out, and that a GeoTIFF can hold.
const CODES: RangeInclusive<u16> = 1024..=32766;

/// A system in the EPSG register.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Crs(u16);

impl Crs {
    /// Longitude and latitude on WGS 84, which GeoJSON is in unless it says otherwise.
    pub const WGS84: Self = Self(4326);

    /// Reads `EPSG:28992`, or the URN or URL that GIS programs write for it.
    pub fn new(text: &str) -> Result<Self, DomainError> {
        let name = text.trim().to_uppercase();
        let parts: Vec<_> = name.split([':', '/']).map(str::trim).collect();
        let crs = match parts[..] {
            [.., "CRS84"] => Some(Self::WGS84),
            [.., "EPSG", code] | [.., "EPSG", _, code] if !name.contains(['+', ',']) => {
                let code = code.parse().ok().filter(|code| CODES.contains(code));
                code.map(Self)
            }
            _ => None,
        };
        crs.ok_or_else(|| {
            let shown: String = text.chars().take(60).collect();
            DomainError::invalid(format!(
                "a crs is an EPSG code such as EPSG:28992, or EPSG:4326 for longitude and latitude, not `{shown}`"
            ))
        })
    }

    /// Its number in the register.
    pub fn code(self) -> u16 {
        self.0
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "EPSG:{}", self.0)
    }
}

impl DomainSpec {
    /// The domain's own system, or else the one that its outline names. They must not differ.
    pub(super) fn checked_crs(&self) -> Result<Option<Crs>, DomainError> {
        let own = self.crs.as_deref().map(Crs::new).transpose();
        let of_outline = match &self.region {
            Some(RegionSpec::Geojson(outline)) => outline.crs(),
            _ => None,
        };
        match (own.map_err(|error| error.at("crs"))?, of_outline) {
            (Some(own), Some(other)) if own != other => Err(DomainError::invalid(format!(
                "the outline is in {other} and the domain in {own}; nothing is reprojected, so save the outline in {own}"
            ))
            .at("region")),
            // Programs also write WGS 84 for a drawing that has no system at all.
            (own, other) => Ok(own.or(other.filter(|&crs| crs != Crs::WGS84))),
        }
    }
}

/// Whether these eastward and northward bounds could be longitudes and latitudes.
pub fn could_be_degrees([(west, east), (south, north)]: [(f64, f64); 2]) -> bool {
    -360.0 <= west && east <= 360.0 && -90.0 <= south && north <= 90.0
}
