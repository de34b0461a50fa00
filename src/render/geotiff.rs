//! A gridded map as a GeoTIFF (OGC 19-008), with the names of its bands as GDAL writes them.

use std::io::Cursor;
use std::ops::Range;

use tiff::TiffResult;
use tiff::encoder::{TiffEncoder, colortype::Gray64Float};
use tiff::tags::{ExtraSamples, Tag};

use super::aim::Aim;
use super::ground::Ground;
use super::{NoGeometry, Scene};
use strandline_core::campaign::Map;
use strandline_core::domain::{Crs, Raster, could_be_degrees};
use strandline_core::level_set;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const MODEL_TYPE_KEY: u16 = 1024;
const RASTER_TYPE_KEY: u16 = 1025;
const GEOGRAPHIC_CRS_KEY: u16 = 2048;
const PROJECTED_CRS_KEY: u16 = 3072;
const PROJECTED_MODEL: u16 = 1;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
/// Where EPSG has most of its geographic systems, and a few projected ones.
const GEOGRAPHIC_CODES: Range<u16> = 4000..5000;

struct Band<'a> {
    name: String,
    unit: Option<&'a str>,
    /// By cell.
    values: &'a [f64],
}

impl<'a> Band<'a> {
    fn new(name: impl Into<String>, unit: Option<&'a str>, values: &'a [f64]) -> Self {
        let name = name.into();
        Self { name, unit, values }
    }

    /// Those of one outcome, with a `prefix` to their names.
    fn of_outcome(prefix: &str, aim: &Aim<'a>, estimates: &'a level_set::Map) -> [Self; 3] {
        let unit = aim.unit.filter(|_| !aim.is_chance);
        [
            Self::new(format!("{prefix}mean"), unit, &estimates.mean),
            Self::new(format!("{prefix}sd"), unit, &estimates.sd),
            Self::new(format!("{prefix}probability"), None, &estimates.probability),
        ]
    }
}

/// The bands `mean`, `sd`, `probability`, `target` (1 where the best guess is in the target set)
/// and `area` (the ground that the cell stands for). Pixels with no cell are NaN.
///
/// Several outcomes have the last three, `limiting` (an outcome's place, from 1), and then the first
/// three of each outcome.
pub fn geotiff(scene: &Scene) -> Result<Vec<u8>, NoGeometry> {
    let ground = Ground::of(scene)?;
    let raster = ground.tiling.raster().ok_or(NoGeometry::Irregular)?;
    let areas = ground.tiling.areas();
    let guesses: Vec<f64> = (0..areas.len())
        .map(|cell| ground.is_target(cell).into())
        .collect();
    let area_unit = scene.domain.area_unit_on(ground.tiling.plane());
    let shared = [
        Band::new("target", None, &guesses),
        Band::new("area", area_unit.as_deref(), &areas),
    ];
    let (mut bands, limiting): (Vec<Band>, Vec<f64>);
    match &scene.map {
        Map::LevelSet { estimates, .. } => {
            bands = Band::of_outcome("", &scene.aims[0], estimates).into();
            bands.extend(shared);
        }
        Map::Joint { estimates, .. } => {
            limiting = Vec::from_iter(estimates.limiting.iter().map(|&place| place as f64 + 1.0));
            bands = vec![Band::new("probability", None, &estimates.probability)];
            bands.extend(shared);
            bands.push(Band::new("limiting", None, &limiting));
            for (aim, own) in scene.aims.iter().zip(&estimates.outcomes) {
                let prefix = format!("{}.", aim.name.unwrap_or_default());
                bands.extend(Band::of_outcome(&prefix, aim, own));
            }
        }
        Map::Calibration { .. } => return Err(NoGeometry::Calibration),
    }
    let file = encode(&raster, &bands, scene.crs(), &metadata(scene, &bands));
    Ok(file.expect("a raster of limited size can be written to memory"))
}

fn encode(
    raster: &Raster,
    bands: &[Band],
    crs: Option<Crs>,
    metadata: &str,
) -> TiffResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?;
    let [width, height] = raster.size.map(|count| count as u32);
    let mut image = encoder.new_image::<Gray64Float>(width, height)?;
    image.extra_samples(&vec![ExtraSamples::Unspecified; bands.len() - 1])?;

    let ([left, top], [across, up]) = (raster.corner, raster.pixel);
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[across, up, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, left, top, 0.0][..])?;
    if let Some(crs) = crs {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &geo_keys(crs, raster)[..])?;
    }
    tags.write_tag(GDAL_METADATA, metadata)?;
    tags.write_tag(Tag::GdalNodata, "nan")?;

    let samples = raster.cells.iter().flat_map(|&cell| {
        let bands = bands.iter();
        bands.map(move |band| cell.map_or(f64::NAN, |cell| band.values[cell]))
    });
    image.write_data(&samples.collect::<Vec<_>>())?;
    Ok(file.into_inner())
}

/// A code does not say whether it is projected. In doubt it is filed so, since GDAL finds a
/// geographic system under that key too, and not the other way round.
fn geo_keys(crs: Crs, raster: &Raster) -> Vec<u16> {
    let [left, top] = raster.corner;
    let first_centre = [left + raster.pixel[0] / 2.0, top - raster.pixel[1] / 2.0];
    let is_in_degrees = could_be_degrees(first_centre.map(|at| (at, at)));
    let (model, key) = match GEOGRAPHIC_CODES.contains(&crs.code()) && is_in_degrees {
        true => (GEOGRAPHIC_MODEL, GEOGRAPHIC_CRS_KEY),
        false => (PROJECTED_MODEL, PROJECTED_CRS_KEY),
    };
    let keys = [
        (MODEL_TYPE_KEY, model),
        (RASTER_TYPE_KEY, PIXEL_IS_AREA),
        (key, crs.code()),
    ];
    // The directory's version, that of its keys, and their number; then each with its value in place.
    let header = [1, 1, 0, keys.len() as u16];
    let entries = keys.map(|(key, value)| [key, 0, 1, value]);
    [&header, entries.as_flattened()].concat()
}

fn metadata(scene: &Scene, bands: &[Band]) -> String {
    let item =
        |attributes: String, text: &str| format!("<Item {attributes}>{}</Item>", escape(text));
    let mut items = item(r#"name="revision""#.into(), &scene.revision.to_string());
    items += &item(r#"name="caption""#.into(), &scene.caption());
    for (sample, band) in bands.iter().enumerate() {
        for (role, text) in [
            ("description", Some(band.name.as_str())),
            ("unittype", band.unit),
        ] {
            let attributes = format!(r#"name="{role}" sample="{sample}" role="{role}""#);
            items.extend(text.map(|text| item(attributes, text)));
        }
    }
    format!("<GDALMetadata>{items}</GDALMetadata>")
}

/// A tag holds only ASCII, and GDAL unescapes its items twice.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '&' | '<' | '>' | ..' ' | '\x7f'.. => format!("&amp;#{};", u32::from(character)),
        _ => character.to_string(),
    });
    escaped.collect()
}
