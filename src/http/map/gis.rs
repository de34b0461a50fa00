//! The map in the forms that GIS programs read.

use axum::Json;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::conditional::{FitRequest, StaleOption};
use super::view::{OutcomeOption, ViewOptions};
use crate::http::Routes;
use crate::http::problem::Reply;
use crate::http::query::refuse;
use crate::render::{self, NoGeometry, Scene};
use strandline_core::campaign::{Fault, Fitted, Refusal};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_contour))
        .routes(routes!(get_regions))
        .routes(routes!(download_raster))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct RegionOptions {
    /// Takes every cell that is at least this likely to be in the target set, in place of the best guess.
    probability: Option<f64>,
}

/// A GeoTIFF file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct GeoTiff(Vec<u8>);

/// Get the boundary as GeoJSON
#[utoipa::path(get, path = "/v1/campaigns/{id}/contour", tag = "maps",
    params(("id" = Uuid, Path), OutcomeOption, ViewOptions, StaleOption),
    responses((status = 200, description = "A feature collection, in the axes' units", body = Object, content_type = "application/geo+json"),
              (status = 304, description = "Nothing has changed")))]
async fn get_contour(request: FitRequest) -> Reply<Response> {
    answer(request, |scene| render::contour(scene).map(geojson)).await
}

/// Get the target set as closed polygons
///
/// Each connected piece is a feature with its `area`, the largest first. Easting or longitude comes
/// first, and the areas add up to the summary's `target_area`.
#[utoipa::path(get, path = "/v1/campaigns/{id}/regions", tag = "maps",
    params(("id" = Uuid, Path), RegionOptions, OutcomeOption, ViewOptions, StaleOption),
    responses((status = 200, description = "A feature collection, in the axes' units", body = Object, content_type = "application/geo+json"),
              (status = 304, description = "Nothing has changed")))]
async fn get_regions(mut request: FitRequest) -> Reply<Response> {
    let RegionOptions { probability } = request.pairs.take(|name| name == "probability").parse()?;
    if probability.is_some_and(|least| !(0.0..=1.0).contains(&least)) {
        let rule = "probability runs from 0 to 1: write 5% as 0.05";
        return Err(refuse("probability", rule).into());
    }
    answer(request, move |scene| {
        render::regions(scene, probability).map(geojson)
    })
    .await
}

/// Get a gridded map as a GeoTIFF
///
/// Its bands are `mean`, `sd`, `probability`, `target` and `area`. Pixels with no cell are NaN.
/// Several outcomes have `probability`, `target`, `area` and `limiting`, and then three bands each.
#[utoipa::path(get, path = "/v1/campaigns/{id}/map.tif", tag = "maps",
    params(("id" = Uuid, Path), OutcomeOption, ViewOptions, StaleOption),
    responses((status = 200, description = "The raster, north up", body = GeoTiff, content_type = "image/tiff"),
              (status = 304, description = "Nothing has changed")))]
async fn download_raster(request: FitRequest) -> Reply<Response> {
    answer(request, |scene| {
        let GeoTiff(file) = GeoTiff(render::geotiff(scene)?);
        Ok(([(header::CONTENT_TYPE, "image/tiff")], file).into_response())
    })
    .await
}

async fn answer(
    mut request: FitRequest,
    write: impl FnOnce(&Scene) -> Result<Response, NoGeometry> + Send + 'static,
) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    let outcome = OutcomeOption::take_from(&mut request.pairs)?;
    request.pairs.finish()?;
    let respond = move |fitted: &Fitted| {
        write(&outcome.narrow(view.scene(fitted)?)?)
            .map_err(|cause| Refusal::new(Fault::Invalid, cause))
    };
    request.answer(respond).await
}

fn geojson(document: impl Serialize) -> Response {
    let kind = [(header::CONTENT_TYPE, "application/geo+json")];
    (kind, Json(document)).into_response()
}
