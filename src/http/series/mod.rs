//! Creating, reading, changing and deleting series, and their exports.

mod campaigns;
mod forecasts;
mod samples;
mod schemas;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, middleware};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa_axum::routes;
use uuid::Uuid;

use self::samples::SampleBody;
use self::schemas::{DraftSchema, SettingsSchema};
use super::Routes;
use super::archive::{ExportFile, attachment};
use super::etag::{self, Tag};
use super::form::{self, SeriesForm};
use super::page::{Narrowing, Page, Paging};
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, NoParameters, Pairs};
use crate::service::{Error, RequestKey, SeriesDetail, SeriesOverview, SeriesStatus, Service};
use strandline_core::campaign::series::{SeriesDraft, SeriesPatch};
use strandline_core::campaign::{LevelSetDraft, Settings};
use strandline_core::domain::{DomainFrom, DomainSpec};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_series, list_series))
        .merge(samples::routes())
        .merge(campaigns::routes())
        .merge(forecasts::routes())
        .route_layer(middleware::from_fn(etag::by_content))
        .routes(routes!(get_series, change_series, delete_series))
        .routes(routes!(export_series))
        .routes(routes!(import_series))
}

/// A series' settings and state.
#[derive(Serialize, ToSchema)]
#[schema(as = Series)]
struct SeriesBody {
    id: Uuid,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    #[serde(flatten)]
    #[schema(value_type = SettingsSchema)]
    settings: Settings,
    #[serde(flatten)]
    status: SeriesStatus,
    /// The names of the axes.
    axes: Vec<String>,
    /// How the history gave the domain; null if it did not.
    domain_from: Option<DomainFrom>,
    /// How many points can be suggested; null if there are too many to list.
    candidate_count: Option<usize>,
    /// How many cells the default map has.
    cell_count: usize,
    /// Left out of lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<DomainSpec>)]
    domain: Option<Box<RawValue>>,
    /// Its history, oldest first, as of `reviewed_revision`. Left out of lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    samples: Option<Vec<SampleBody>>,
}

impl From<SeriesOverview> for SeriesBody {
    fn from(overview: SeriesOverview) -> Self {
        let outline = overview.outline;
        Self {
            id: overview.id,
            created_at: overview.created_at,
            settings: overview.settings.shown(),
            status: overview.status,
            axes: outline.axes,
            domain_from: outline.domain_from,
            candidate_count: outline.candidate_count,
            cell_count: outline.cell_count,
            domain: None,
            samples: None,
        }
    }
}

impl From<SeriesDetail> for SeriesBody {
    fn from(detail: SeriesDetail) -> Self {
        Self {
            domain: Some(detail.domain),
            samples: Some(detail.samples.into_iter().map(Into::into).collect()),
            ..detail.overview.into()
        }
    }
}

/// Answers a request that makes a series, once for its `key`.
async fn created(
    service: &Service,
    key: Option<&RequestKey>,
    attempt: impl Future<Output = Result<SeriesOverview, Error>>,
) -> Reply<Response> {
    let overview = service.once(key, attempt).await?;
    let location = format!("/v1/series/{}", overview.id);
    let today = service.series_detail(overview.id).await?;
    let body = Json(SeriesBody::from(SeriesDetail { overview, ..today }));
    Ok((StatusCode::CREATED, [(header::LOCATION, location)], body).into_response())
}

/// Create a series
///
/// Send JSON, or a form with the files of the history, candidates, cells and a region.
#[utoipa::path(post, path = "/v1/series", tag = "series",
    request_body(content((DraftSchema = "application/json"), (SeriesForm = "multipart/form-data"))),
    responses((status = 201, description = "The new series", body = SeriesBody)))]
async fn create_series(
    State(service): State<Service>,
    pairs: Pairs,
    payload: Payload,
) -> Reply<Response> {
    let key = payload.key.clone();
    let read = move |payload: &Payload| match &payload.form {
        Some(parts) => form::new_series(parts, pairs),
        None => {
            pairs.finish()?;
            SeriesDraft::from_json(&payload.bytes)
        }
    };
    let attempt = async {
        let draft = payload.read(&service, read).await?;
        service.create_series(draft, key.as_ref()).await
    };
    created(&service, key.as_ref(), attempt).await
}

/// List the series, oldest first
#[utoipa::path(get, path = "/v1/series", tag = "series", params(Narrowing, Paging),
    responses((status = 200, description = "A page of series", body = Page<SeriesBody>)))]
async fn list_series(
    State(service): State<Service>,
    mut pairs: Pairs,
) -> Reply<Json<Page<SeriesBody>>> {
    let (search, paging) = (Narrowing::take_from(&mut pairs)?, pairs.parse::<Paging>()?);
    let (after, count) = (paging.after()?, paging.fetch_count()?);
    let overviews = service.series_overviews(&search, after, count).await?;
    let bodies = overviews.into_iter().map(SeriesBody::from);
    Ok(Json(paging.page(bodies, |series| series.id)?))
}

/// Read a series
///
/// This never waits: the figures of uploaded samples describe `reviewed_revision`, which may trail
/// `revision`.
#[utoipa::path(get, path = "/v1/series/{id}", tag = "series", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The series", body = SeriesBody)))]
async fn get_series(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
    headers: HeaderMap,
) -> Reply<Response> {
    let tag = |stamp| Tag::of((stamp, env!("CARGO_PKG_VERSION")));
    if let Some(unchanged) = tag(service.series_stamp(id).await?).unchanged(&headers) {
        return Ok(etag::revalidated(unchanged));
    }
    let detail = service.series_detail(id).await?;
    let answer = tag(detail.stamp).on(Json(SeriesBody::from(detail)));
    Ok(etag::revalidated(answer))
}

/// Change a series' settings or domain
///
/// Send only what is to change, as for a campaign. The campaigns that it already has keep theirs.
#[utoipa::path(patch, path = "/v1/series/{id}", tag = "series", params(("id" = Uuid, Path)),
    request_body = LevelSetDraft,
    responses((status = 200, description = "The changed series", body = SeriesBody)))]
async fn change_series(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
    payload: Payload,
) -> Reply<Json<SeriesBody>> {
    let patch = payload
        .read(&service, |payload| SeriesPatch::from_json(&payload.bytes))
        .await?;
    Ok(Json(service.patch_series(id, patch).await?.into()))
}

/// Delete a series and its history
///
/// Its campaigns live on, each with the prior that it was given.
#[utoipa::path(delete, path = "/v1/series/{id}", tag = "series", params(("id" = Uuid, Path)),
    responses((status = 204, description = "It is gone")))]
async fn delete_series(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
) -> Reply<StatusCode> {
    service.delete_series(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Export a series as one file
///
/// It holds the settings and every sample's readings. Each campaign has an export of its own.
#[utoipa::path(get, path = "/v1/series/{id}/export", tag = "files", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The versioned file", body = Object)))]
async fn export_series(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
) -> Reply<Response> {
    let name = format!("{id}.strandline-series.json");
    Ok(attachment(&name, service.export_series(id).await?))
}

/// Import an exported series
///
/// The series gets a new id. Its samples keep theirs.
#[utoipa::path(post, path = "/v1/series/import", tag = "files", request_body = Object,
    responses((status = 201, description = "The new series", body = SeriesBody)))]
async fn import_series(
    State(service): State<Service>,
    _: NoParameters,
    mut payload: ExportFile,
) -> Reply<Response> {
    let (file, key) = (payload.take_file(), payload.key.as_ref());
    created(&service, key, service.import_series(file, key)).await
}
