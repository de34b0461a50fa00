//! Adding, listing, excluding and deleting the samples of a series.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use uuid::Uuid;

use crate::http::Routes;
use crate::http::csv::Csv;
use crate::http::form::{self, TableFile};
use crate::http::page::{Page, Paging};
use crate::http::payload::Payload;
use crate::http::problem::Reply;
use crate::http::query::{Id, NoParameters, Pairs, Parameters, Stale, TableOptions, refuse};
use crate::service::{Added, ReviewedSample, Service};
use strandline_core::campaign::series::{
    NewSample, SampleColumns, SampleFigures, Series, samples_from_json,
};
use strandline_core::campaign::{PriorSpec, Refusal, json};

use strandline_core::level_set::Verdict;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_samples, add_samples))
        .routes(routes!(download_samples))
        .routes(routes!(get_sample, change_sample, delete_sample))
}

/// A sample of a series' history.
#[derive(Serialize, ToSchema)]
#[schema(as = Sample)]
pub struct SampleBody {
    id: Uuid,
    name: Option<String>,
    /// When it was uploaded, or its campaign was created.
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    /// The campaign that measured it; null if it was uploaded, or that campaign is gone.
    campaign: Option<Uuid>,
    /// How many readings it has. The values of several outcomes at one point are one.
    readings: usize,
    #[serde(flatten)]
    figures: SampleFigures,
    /// Whether you keep the series from learning from it.
    excluded: bool,
    /// Whether the series learns from it, which takes readings that suit its domain and scale. Null
    /// until it has been reviewed.
    used: Option<bool>,
}

impl From<ReviewedSample> for SampleBody {
    fn from(sample: ReviewedSample) -> Self {
        let outline = sample.outline;
        Self {
            id: outline.id,
            name: outline.name,
            created_at: outline.created_at,
            campaign: sample.campaign,
            readings: outline.readings,
            figures: sample.figures,
            excluded: outline.excluded,
            used: sample.used,
        }
    }
}

/// A sample with its readings, in columns.
#[derive(Serialize, ToSchema)]
struct SampleReadings {
    #[serde(flatten)]
    sample: SampleBody,
    #[serde(flatten)]
    readings: SampleColumns,
}

/// Samples to add to a series.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body in the OpenAPI document")]
struct MoreHistory {
    /// Oldest first. Of a `campaign`, only the readings are taken.
    history: Vec<PriorSpec>,
}

/// A change to a sample.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SampleChange {
    /// Whether to keep the series from learning from it.
    excluded: bool,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// `ok` takes the last figures, without waiting for the series to learn from what is new.
    #[param(inline)]
    stale: Option<Stale>,
}

/// List a series' samples, oldest first
///
/// The figures of a campaign's sample are those of its summary.
#[utoipa::path(get, path = "/v1/series/{id}/samples", tag = "series",
    params(("id" = Uuid, Path), Listing, Paging),
    responses((status = 200, description = "A page of samples", body = Page<SampleBody>)))]
async fn list_samples(
    State(service): State<Service>,
    Id(id): Id,
    mut pairs: Pairs,
) -> Reply<Json<Page<SampleBody>>> {
    let (paging, listing) = (Paging::take_from(&mut pairs)?, pairs.parse::<Listing>()?);
    let (after, count) = (paging.after()?, paging.fetch_count()?);
    let freshness = Stale::freshness(listing.stale);
    let samples = service.samples(id, after, count, freshness).await?;
    let bodies = samples.into_iter().map(SampleBody::from);
    Ok(Json(paging.page(bodies, |sample| sample.id)?))
}

/// Get all of a series' samples as a table
#[utoipa::path(get, path = "/v1/series/{id}/samples.csv", tag = "series", params(("id" = Uuid, Path), Listing),
    responses((status = 200, description = "One row a sample", body = String, content_type = "text/csv")))]
async fn download_samples(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(listing): Parameters<Listing>,
) -> Reply<Csv> {
    let freshness = Stale::freshness(listing.stale);
    let samples = service.samples(id, None, usize::MAX, freshness).await?;
    Ok(table(samples.into_iter().map(SampleBody::from)))
}

fn table(bodies: impl Iterator<Item = SampleBody>) -> Csv {
    let mut csv = Csv::new(&[]);
    let columns = [
        "name",
        "created_at",
        "campaign",
        "readings",
        "share",
        "share_low",
        "share_high",
        "verdict",
        "unusual",
        "excluded",
        "used",
    ];
    csv.header(&["sample"], columns);
    for body in bodies {
        let figures = body.figures;
        csv.optional(Some(body.id));
        csv.optional(body.name);
        csv.optional(Some(body.created_at));
        csv.optional(body.campaign);
        csv.number(Some(body.readings as f64));
        csv.number(figures.share);
        csv.number(figures.share_interval.map(|[low, _]| low));
        csv.number(figures.share_interval.map(|[_, high]| high));
        csv.optional(figures.verdict.map(|verdict| match verdict {
            Verdict::Pass => "pass",
            Verdict::Fail => "fail",
        }));
        csv.optional(figures.unusual);
        csv.optional(Some(body.excluded));
        csv.optional(body.used);
        csv.end_row();
    }
    csv
}

/// Add samples to a series' history
///
/// Send JSON, a table as the body, or a form with any number of files as `history`.
#[utoipa::path(post, path = "/v1/series/{id}/samples", tag = "series",
    params(("id" = Uuid, Path), ("name" = Option<String>, Query, description = "For a file of one sample: its name."), TableOptions),
    request_body(content((MoreHistory = "application/json"), (TableFile = "application/octet-stream"))),
    responses((status = 201, description = "The new samples", body = Added)))]
async fn add_samples(
    State(service): State<Service>,
    Id(id): Id,
    pairs: Pairs,
    payload: Payload,
) -> Reply<(StatusCode, Json<Added>)> {
    let key = payload.key.clone();
    let attempt = async {
        let samples = if payload.is_json() {
            pairs.finish()?;
            let read = |payload: &Payload| samples_from_json(&payload.bytes);
            payload.read(&service, read).await?
        } else {
            let series = service.series(id).await?;
            let read = move |payload: &Payload| read_files(&series, payload, pairs);
            payload.read(&service, read).await?
        };
        service.add_samples(id, samples, key.as_ref()).await
    };
    let added = service.once(key.as_ref(), attempt).await?;
    Ok((StatusCode::CREATED, Json(added)))
}

fn read_files(
    series: &Series,
    payload: &Payload,
    mut pairs: Pairs,
) -> Result<Vec<NewSample>, Refusal> {
    let files = form::history_files(payload, &mut pairs)?;
    let name = pairs.take(|name| name == "name").0.pop();
    pairs.finish()?;
    let mut samples = series.read(&files)?;
    match (name, &mut samples[..]) {
        (None, _) => {}
        (Some((_, name)), [(only, _)]) => *only = Some(name),
        (Some(_), several) => {
            let detail = format!("name is for one sample, and there are {}", several.len());
            return Err(refuse("name", detail));
        }
    }
    Ok(samples)
}

/// Read one sample with its readings
///
/// This never waits, so an uploaded sample's figures are those of the last review.
#[utoipa::path(get, path = "/v1/series/{id}/samples/{sample}", tag = "series",
    params(("id" = Uuid, Path), ("sample" = Uuid, Path)),
    responses((status = 200, description = "The sample", body = SampleReadings)))]
async fn get_sample(
    State(service): State<Service>,
    Id((id, sample)): Id<(Uuid, Uuid)>,
    _: NoParameters,
) -> Reply<Json<SampleReadings>> {
    let (reviewed, readings) = service.sample(id, sample).await?;
    Ok(Json(SampleReadings {
        sample: reviewed.into(),
        readings,
    }))
}

/// Exclude a sample, or include it again
///
/// An excluded sample stays on record, and later campaigns learn nothing from it.
#[utoipa::path(patch, path = "/v1/series/{id}/samples/{sample}", tag = "series",
    params(("id" = Uuid, Path), ("sample" = Uuid, Path)), request_body = SampleChange,
    responses((status = 200, description = "The changed sample", body = SampleBody)))]
async fn change_sample(
    State(service): State<Service>,
    Id((id, sample)): Id<(Uuid, Uuid)>,
    _: NoParameters,
    payload: Payload,
) -> Reply<Json<SampleBody>> {
    let SampleChange { excluded } = payload
        .read(&service, |payload| json::parse(&payload.bytes))
        .await?;
    let changed = service.exclude_sample(id, sample, excluded).await?;
    Ok(Json(changed.into()))
}

/// Delete a sample and its readings
///
/// Later campaigns learn nothing from it, and earlier ones keep their priors. The sample of a campaign
/// is a 409 until that campaign is deleted.
#[utoipa::path(delete, path = "/v1/series/{id}/samples/{sample}", tag = "series",
    params(("id" = Uuid, Path), ("sample" = Uuid, Path)),
    responses((status = 204, description = "It is gone")))]
async fn delete_sample(
    State(service): State<Service>,
    Id((id, sample)): Id<(Uuid, Uuid)>,
    _: NoParameters,
) -> Reply<StatusCode> {
    service.delete_sample(id, sample).await?;
    Ok(StatusCode::NO_CONTENT)
}
