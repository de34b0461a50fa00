//! The map as a picture.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::conditional::{FitRequest, StaleOption};
use super::view::{OutcomeOption, ViewOptions};
use crate::http::Routes;
use crate::http::problem::Reply;
use crate::render::{self, Layer, Marks, Picture};
use strandline_core::campaign::Fitted;

/// An SVG that is opened by itself is a page of this origin. It may show its own images, and no more.
const SVG_POLICY: &str = "default-src 'none'; img-src data:";

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(draw_map))
        .routes(routes!(draw_map_as_vectors))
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
/// It shows the first two axes that `slice` leaves free, with the boundary, the readings, the
/// widest gap between them and the open suggestions.
#[utoipa::path(get, path = "/v1/campaigns/{id}/map.png", tag = "maps",
    params(("id" = Uuid, Path), PictureOptions, OutcomeOption, ViewOptions, StaleOption),
    responses((status = 200, description = "The picture", body = Png, content_type = "image/png"),
              (status = 304, description = "Nothing has changed")))]
async fn draw_map(request: FitRequest) -> Reply<Response> {
    draw_as(request, |picture| {
        let Png(file) = Png(picture.png());
        ([(header::CONTENT_TYPE, "image/png")], file).into_response()
    })
    .await
}

/// Get the picture as vectors
///
/// It is the picture of `map.png`, with its words as text.
#[utoipa::path(get, path = "/v1/campaigns/{id}/map.svg", tag = "maps",
    params(("id" = Uuid, Path), PictureOptions, OutcomeOption, ViewOptions, StaleOption),
    responses((status = 200, description = "The picture", body = String, content_type = "image/svg+xml"),
              (status = 304, description = "Nothing has changed")))]
async fn draw_map_as_vectors(request: FitRequest) -> Reply<Response> {
    draw_as(request, |picture| {
        let headers = [
            (header::CONTENT_TYPE, "image/svg+xml"),
            (header::CONTENT_SECURITY_POLICY, SVG_POLICY),
        ];
        (headers, picture.svg()).into_response()
    })
    .await
}

async fn draw_as(mut request: FitRequest, write: fn(Picture) -> Response) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    let outcome = OutcomeOption::take_from(&mut request.pairs)?;
    let PictureOptions { layer } = request.pairs.parse()?;
    let open = request.open_points().await?;
    let respond = move |fitted: &Fitted| {
        let (scene, layer) = (
            outcome.narrow(view.scene(fitted)?)?,
            layer.unwrap_or_default(),
        );
        layer
            .check(&scene)
            .map_err(|refusal| refusal.in_parameter("layer"))?;
        Ok(write(render::picture(
            &scene,
            layer,
            &Marks::of(fitted, &open),
        )))
    };
    request.answer(respond).await
}
