//! The map as a picture, and its boundary as GeoJSON.

use axum::Json;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::conditional::{FitRequest, StaleOption};
use super::view::{ViewOptions, blame_parameter};
use crate::http::Routes;
use crate::http::picture::{self, Layer, Scene, Section};
use crate::http::problem::Reply;
use strandline_core::campaign::{Fault, Fit, Fitted, Refusal};
use strandline_core::domain::NamedPoint;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(draw_map))
        .routes(routes!(get_contour))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PictureOptions {
    /// What the colours show; `class` by default.
    #[param(inline)]
    layer: Option<Layer>,
}

/// A PNG file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct Png(Vec<u8>);

/// Get the map as a picture
///
/// It shows the first two axes that `slice` leaves free, with the boundary, the readings and the
/// open suggestions.
#[utoipa::path(get, path = "/v1/campaigns/{id}/map.png", tag = "maps",
    params(("id" = Uuid, Path), PictureOptions, ViewOptions, StaleOption),
    responses((status = 200, description = "The picture", body = Png, content_type = "image/png"),
              (status = 304, description = "Nothing has changed")))]
async fn draw_map(mut request: FitRequest) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    let layer = request
        .pairs
        .parse::<PictureOptions>()?
        .layer
        .unwrap_or_default();
    let open = request.open_points().await?;
    let render = move |fitted: &Fitted| {
        let Png(file) = with_scene(fitted, &view, layer, &open, |scene| {
            Png(picture::png(scene))
        })?;
        Ok(([(header::CONTENT_TYPE, "image/png")], file).into_response())
    };
    request.answer(render).await
}

/// Get the boundary as GeoJSON
#[utoipa::path(get, path = "/v1/campaigns/{id}/contour", tag = "maps",
    params(("id" = Uuid, Path), ViewOptions, StaleOption),
    responses((status = 200, description = "A feature collection, in the axes' units", body = Object, content_type = "application/geo+json"),
              (status = 304, description = "Nothing has changed")))]
async fn get_contour(mut request: FitRequest) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    request.pairs.finish()?;
    let render = move |fitted: &Fitted| {
        let contour = with_scene(fitted, &view, Layer::default(), &[], picture::contour)?;
        let mut contour = contour.map_err(|cause| Refusal::new(Fault::Invalid, cause))?;
        contour["revision"] = fitted.revision().into();
        Ok((
            [(header::CONTENT_TYPE, "application/geo+json")],
            Json(contour),
        )
            .into_response())
    };
    request.answer(render).await
}

fn with_scene<T>(
    fitted: &Fitted,
    view: &ViewOptions,
    layer: Layer,
    open: &[NamedPoint],
    draw: impl FnOnce(&Scene) -> T,
) -> Result<T, Refusal> {
    let (fit, campaign) = (fitted.fit(), fitted.campaign());
    let domain = campaign.domain();
    let section =
        Section::of(domain, &fit.flattened(view.view(fitted)?)).map_err(blame_parameter)?;
    let (target, beta) = fit.target();
    Ok(draw(&Scene {
        title: campaign
            .definition()
            .settings()
            .name
            .as_deref()
            .unwrap_or_default(),
        axes: domain.axes(),
        section: &section,
        map: &fit.predict(section.points()),
        target,
        side_names: matches!(fit, Fit::Calibration(_)).then_some(["plausible", "ruled out"]),
        beta,
        layer,
        measured: &campaign.model_readings(),
        open: &open
            .iter()
            .filter_map(|point| domain.parse_point(point).ok())
            .collect::<Vec<_>>(),
    }))
}
