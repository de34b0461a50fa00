//! Creating, reading, changing and deleting campaigns.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use super::form::{self, CampaignForm};
use super::page::{Narrowing, Page, Paging};
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, NoParameters, Pairs, Parameters};
use crate::service::{Among, Detail, Error, NewCampaign, Overview, RequestKey, Service, Status};
use strandline_core::campaign::{Draft, DraftSchema, Outline, Patch, Progress, Settings};
use strandline_core::domain::DomainSpec;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_campaign, list_campaigns))
        .routes(routes!(get_campaign, change_campaign, delete_campaign))
        .routes(routes!(list_progress))
}

/// A campaign's settings and state.
#[derive(Serialize, ToSchema)]
#[schema(as = Campaign)]
pub struct CampaignBody {
    pub id: Uuid,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    /// The series that it is one of.
    series: Option<Uuid>,
    #[serde(flatten)]
    settings: Settings,
    #[serde(flatten)]
    status: Status,
    #[serde(flatten)]
    outline: Outline,
    /// Left out of lists, since it may hold many candidates.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<DomainSpec>)]
    domain: Option<Box<RawValue>>,
}

impl From<Overview> for CampaignBody {
    fn from(
        Overview {
            id,
            created_at,
            series,
            settings,
            outline,
            status,
        }: Overview,
    ) -> Self {
        Self {
            id,
            created_at,
            series,
            settings: settings.shown(),
            status,
            outline,
            domain: None,
        }
    }
}

impl From<Detail> for CampaignBody {
    fn from(detail: Detail) -> Self {
        Self {
            domain: detail.domain,
            ..detail.overview.into()
        }
    }
}

/// Answers a request that makes a campaign, once for its `key`.
pub async fn created(
    service: &Service,
    key: Option<&RequestKey>,
    attempt: impl Future<Output = Result<Detail, Error>>,
) -> Reply<Response> {
    let detail = service
        .with_domain(service.once(key, attempt).await?)
        .await?;
    let location = format!("/v1/campaigns/{}", detail.overview.id);
    let body = Json(CampaignBody::from(detail));
    Ok((StatusCode::CREATED, [(header::LOCATION, location)], body).into_response())
}

/// Create a campaign
///
/// Send JSON, or a form with the files of priors, candidates, cells and a region.
#[utoipa::path(post, path = "/v1/campaigns", tag = "campaigns",
    request_body(content((DraftSchema = "application/json"), (CampaignForm = "multipart/form-data"))),
    responses((status = 201, description = "The new campaign", body = CampaignBody)))]
async fn create_campaign(
    State(service): State<Service>,
    pairs: Pairs,
    payload: Payload,
) -> Reply<Response> {
    let key = payload.key.clone();
    let read = move |payload: &Payload| match &payload.form {
        Some(parts) => form::new_campaign(parts, pairs),
        None => {
            pairs.finish()?;
            NewCampaign::new(Draft::from_json(&payload.bytes)?, Vec::new(), None)
        }
    };
    let attempt = async {
        service
            .create(payload.read(&service, read).await?, key.as_ref())
            .await
    };
    created(&service, key.as_ref(), attempt).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// The id of the series that they must be of.
    series: Option<Uuid>,
}

/// List the campaigns, oldest first
#[utoipa::path(get, path = "/v1/campaigns", tag = "campaigns", params(Narrowing, Listing, Paging),
    responses((status = 200, description = "A page of campaigns", body = Page<CampaignBody>)))]
async fn list_campaigns(
    State(service): State<Service>,
    pairs: Pairs,
) -> Reply<Json<Page<CampaignBody>>> {
    let among = |Listing { series }| series.map_or(Among::All, Among::Series);
    listed(&service, pairs, among).await
}

/// Answers a request for a list of campaigns. Its `Own` parameters say which it is drawn from.
pub async fn listed<Own: DeserializeOwned>(
    service: &Service,
    mut pairs: Pairs,
    among: impl FnOnce(Own) -> Among,
) -> Reply<Json<Page<CampaignBody>>> {
    let (paging, search) = (
        Paging::take_from(&mut pairs)?,
        Narrowing::take_from(&mut pairs)?,
    );
    let (among, after, count) = (
        among(pairs.parse()?),
        paging.after()?,
        paging.fetch_count()?,
    );
    let overviews = service.overviews(among, &search, after, count).await?;
    let bodies = overviews.into_iter().map(CampaignBody::from);
    Ok(Json(paging.page(bodies, |campaign| campaign.id)?))
}

/// Read a campaign
///
/// This never waits for a fit: `summary` describes `fitted_revision`, which may trail `revision`.
#[utoipa::path(get, path = "/v1/campaigns/{id}", tag = "campaigns", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The campaign", body = CampaignBody)))]
async fn get_campaign(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
) -> Reply<Json<CampaignBody>> {
    Ok(Json(service.detail(id).await?.into()))
}

/// Change a campaign's settings or domain
///
/// Send only what is to change; null restores a default. `kind`, `seed`, `priors` and `domain_from`
/// cannot be sent. All data is kept, and open suggestions outside a new domain are closed.
#[utoipa::path(patch, path = "/v1/campaigns/{id}", tag = "campaigns", params(("id" = Uuid, Path)),
    request_body = DraftSchema,
    responses((status = 200, description = "The changed campaign", body = CampaignBody)))]
async fn change_campaign(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
    payload: Payload,
) -> Reply<Json<CampaignBody>> {
    let patch = payload
        .read(&service, |payload| Patch::from_json(&payload.bytes))
        .await?;
    Ok(Json(service.patch(id, patch).await?.into()))
}

/// Delete a campaign and all its data
#[utoipa::path(delete, path = "/v1/campaigns/{id}", tag = "campaigns", params(("id" = Uuid, Path)),
    responses((status = 204, description = "It is gone")))]
async fn delete_campaign(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
) -> Reply<StatusCode> {
    service.delete(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the summaries of past fits, oldest first
///
/// A burst of tells makes one fit, so not every revision has a row.
#[utoipa::path(get, path = "/v1/campaigns/{id}/progress", tag = "maps", params(("id" = Uuid, Path), Paging),
    responses((status = 200, description = "A page of fits", body = Page<Progress>)))]
async fn list_progress(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(paging): Parameters<Paging>,
) -> Reply<Json<Page<Progress>>> {
    let fits = service
        .progress(id, paging.after()?.unwrap_or(0), paging.fetch_count()?)
        .await?;
    Ok(Json(paging.page(fits, |fit| fit.revision)?))
}
