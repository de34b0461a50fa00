//! The map, in each of its forms, and predictions at any points.

mod boundary;
mod columns;
mod conditional;
mod drawing;
mod gis;
mod report;
mod view;

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;
use utoipa_axum::routes;

use self::columns::{Choice, ColumnOptions, Columns};
pub(super) use self::conditional::{FitRequest, StaleOption};
use self::view::{Mapped, ViewOptions};
use super::Routes;
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, Pairs};
use crate::service::Service;
use strandline_core::campaign::json::{self, Capped};
use strandline_core::campaign::{Fitted, Refusal, limits};
use strandline_core::domain::{NamedPoint, Points};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_map))
        .routes(routes!(download_map))
        .routes(routes!(predict))
        .merge(boundary::routes())
        .merge(drawing::routes())
        .merge(gis::routes())
        .merge(report::routes())
}

/// Read the map
///
/// It reflects every acknowledged tell. Send its `ETag` as `If-None-Match` to get a 304 until the
/// campaign changes.
#[utoipa::path(get, path = "/v1/campaigns/{id}/map", tag = "maps",
    params(("id" = Uuid, Path), ColumnOptions, ViewOptions, StaleOption),
    responses((status = 200, description = "The cells, last axis fastest", body = Columns),
              (status = 304, description = "Nothing has changed")))]
async fn get_map(request: FitRequest) -> Reply<Response> {
    map_as(
        request,
        |choice| choice,
        |columns| Json(columns).into_response(),
    )
    .await
}

/// Get the map as a table
#[utoipa::path(get, path = "/v1/campaigns/{id}/map.csv", tag = "maps",
    params(("id" = Uuid, Path), ColumnOptions, ViewOptions, StaleOption),
    responses((status = 200, description = "One row a cell", body = String, content_type = "text/csv"),
              (status = 304, description = "Nothing has changed")))]
async fn download_map(request: FitRequest) -> Reply<Response> {
    map_as(request, Choice::with_points, |columns| {
        columns.into_csv().into_response()
    })
    .await
}

async fn map_as(
    mut request: FitRequest,
    adjust: fn(Choice) -> Choice,
    write: fn(Columns) -> Response,
) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    let choice = adjust(request.pairs.parse::<ColumnOptions>()?.choice()?);
    let render = move |fitted: &Fitted| {
        let Mapped { cells, map } = view.map(fitted)?;
        Ok(write(choice.columns_of_cells(fitted, &cells, map)))
    };
    request.answer(render).await
}

/// Where to predict.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Sites {
    /// By axis name. They may lie anywhere, and the sd grows with the distance from the data.
    #[schema(value_type = Vec<Object>)]
    points: Capped<NamedPoint, { limits::PREDICTED_AT_ONCE }>,
}

/// Predict at any points
#[utoipa::path(post, path = "/v1/campaigns/{id}/predict", tag = "maps",
    params(("id" = Uuid, Path), ColumnOptions, StaleOption), request_body = Sites,
    responses((status = 200, description = "The points, in order", body = Columns)))]
async fn predict(
    State(service): State<Service>,
    Id(id): Id,
    mut pairs: Pairs,
    payload: Payload,
) -> Reply<Json<Box<RawValue>>> {
    let freshness = StaleOption::take_from(&mut pairs)?;
    let (choice, key) = (
        pairs.parse::<ColumnOptions>()?.choice()?,
        payload.key.clone(),
    );
    let sites: Sites = payload
        .read(&service, |payload| json::parse(&payload.bytes))
        .await?;
    let compute = move |fitted: &Fitted| {
        let points = sites.locate(fitted)?;
        let columns = choice.columns(fitted, &points, fitted.fit().predict(&points));
        Ok::<_, Refusal>(to_raw_value(&columns).expect("every key of a map is text"))
    };
    let attempt = async {
        let fitted = service
            .fitted(id, service.head(id).await?, freshness)
            .await?;
        service.view(fitted, compute).await
    };
    Ok(Json(
        service
            .once_without_effect(key.as_ref(), Some(id), attempt)
            .await?,
    ))
}

impl Sites {
    fn locate(self, fitted: &Fitted) -> Result<Points, Refusal> {
        let domain = fitted.campaign().domain();
        let mut points = Points::new(domain.axes().len());
        for (index, named) in self.points.items()?.iter().enumerate() {
            let blame = |error| Refusal::from(error).within(&format!("/points/{index}"));
            points.push(&domain.parse_point(named).map_err(blame)?);
        }
        Ok(points)
    }
}
