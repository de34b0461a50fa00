//! A gridded map as a GeoTIFF (OGC 19-008), with the names of its bands as GDAL writes them.

use std::io::Cursor;
use std::ops::Range;

use tiff::TiffResult;
use tiff::encoder::{TiffEncoder, colortype::Gray64Float};
use tiff::tags::{ExtraSamples, Tag};

use super::ground::Ground;
use super::{NoGeometry, Scene};
use strandline_core::domain::{Crs, Raster, could_be_degrees};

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
    name: &'static str,
    unit: Option<&'a str>,
    /// By cell.
    values: &'a [f64],
}

/// The bands `mean`, `sd`, `probability`, `target` (1 where the best guess is in the target set)
/// and `area` (the ground that the cell stands for). Pixels with no cell are NaN.
pub fn geotiff(scene: &Scene) -> Result<Vec<u8>, NoGeometry> {
    let ground = Ground::of(scene)?;
    let raster = ground.tiling.raster().ok_or(NoGeometry::Irregular)?;
    let (estimates, areas) = (ground.estimates, ground.tiling.areas());
    let guesses: Vec<f64> = (0..areas.len())
        .map(|cell| ground.is_target(cell).into())
        .collect();
    let area_unit = scene.domain.area_unit_on(ground.tiling.plane());
    let bands = [
        ("mean", scene.unit, &estimates.mean),
        ("sd", scene.unit, &estimates.sd),
        ("probability", None, &estimates.probability),
        ("target", None, &guesses),
        ("area", area_unit.as_deref(), &areas),
    ];
    let bands = bands.map(|(name, unit, values)| Band { name, unit, values });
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
        for (role, text) in [("description", Some(band.name)), ("unittype", band.unit)] {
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
