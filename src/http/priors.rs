//! Adding and removing priors in the course of a campaign.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use super::form::{TableFile, single_file};
use super::page::{Page, Paging};
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, NoParameters, Pairs, Parameters, TableOptions};
use crate::service::Service;

use strandline_core::campaign::{PriorOutline, PriorSource, PriorSpec, json};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_priors, add_prior))
        .routes(routes!(remove_prior))
}

/// List a campaign's priors
#[utoipa::path(get, path = "/v1/campaigns/{id}/priors", tag = "campaigns", params(("id" = Uuid, Path), Paging),
    responses((status = 200, description = "The priors in brief", body = Page<PriorOutline>)))]
async fn list_priors(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(paging): Parameters<Paging>,
) -> Reply<Json<Page<PriorOutline>>> {
    let priors = service.overview(id).await?.outline.priors.into_iter();
    Ok(Json(
        paging.page(paging.skip(priors, |prior| prior.id)?, |prior| prior.id)?,
    ))
}

/// Add a prior
///
/// Send JSON, or a table as the body or as a form's one file.
#[utoipa::path(post, path = "/v1/campaigns/{id}/priors", tag = "campaigns",
    params(("id" = Uuid, Path), ("name" = Option<String>, Query, description = "For a file: the prior's name."), TableOptions),
    request_body(content((PriorSpec = "application/json"), (TableFile = "application/octet-stream"))),
    responses((status = 201, description = "The new prior in brief", body = PriorOutline)))]
async fn add_prior(
    State(service): State<Service>,
    Id(id): Id,
    mut pairs: Pairs,
    payload: Payload,
) -> Reply<(StatusCode, Json<PriorOutline>)> {
    let (key, campaign) = (payload.key.clone(), service.campaign(id).await?);
    let read = move |payload: &Payload| {
        if payload.is_json() {
            pairs.finish()?;
            return json::parse::<PriorSpec>(&payload.bytes)?.into_source();
        }
        let file = single_file(payload, &mut pairs)?;
        let name = pairs
            .take(|name| name == "name")
            .0
            .pop()
            .map(|(_, name)| name);
        pairs.finish()?;
        Ok((
            name.or_else(|| file.short_name()),
            PriorSource::Table(file.prior_of(campaign.definition())?.into()),
        ))
    };
    let attempt = async {
        service
            .add_prior(id, payload.read(&service, read).await?, key.as_ref())
            .await
    };
    let added = service.once(key.as_ref(), attempt).await?;
    Ok((StatusCode::CREATED, Json(added)))
}

/// Remove a prior
#[utoipa::path(delete, path = "/v1/campaigns/{id}/priors/{prior}", tag = "campaigns",
    params(("id" = Uuid, Path), ("prior" = Uuid, Path)),
    responses((status = 204, description = "It is gone")))]
async fn remove_prior(
    State(service): State<Service>,
    Id((id, prior)): Id<(Uuid, Uuid)>,
    _: NoParameters,
) -> Reply<StatusCode> {
    service.remove_prior(id, prior).await?;
    Ok(StatusCode::NO_CONTENT)
}
