//! The campaigns of a series.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::http::Routes;
use crate::http::campaigns::{CampaignBody, created, listed};
use crate::http::page::{Narrowing, Page, Paging};
use crate::http::payload::Payload;
use crate::http::problem::Reply;
use crate::http::query::{Id, NoParameters, Pairs};
use crate::service::{Among, Service};
use strandline_core::campaign::json;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_series_campaign, list_series_campaigns))
}

/// The next sample of a series.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NextSample {
    /// A name for people, such as `lot 7 slot 3`.
    name: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// Whether to list only those that have not yet joined the history.
    under_way: Option<bool>,
}

/// Create the campaign on a series' next sample
///
/// It is an ordinary campaign with the series' settings and domain. Its prior is what the series has
/// learned by now, from every campaign that has ended too. Its own readings join the history once it
/// is advised to stop or has used its budget.
#[utoipa::path(post, path = "/v1/series/{id}/campaigns", tag = "series", params(("id" = Uuid, Path)),
    request_body = Option<NextSample>,
    responses((status = 201, description = "The new campaign", body = CampaignBody)))]
async fn create_series_campaign(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
    payload: Payload,
) -> Reply<Response> {
    let key = payload.key.clone();
    let read = |payload: &Payload| match payload.is_empty() {
        true => Ok(NextSample::default()),
        false => json::parse(&payload.bytes),
    };
    let attempt = async {
        let NextSample { name } = payload.read(&service, read).await?;
        Box::pin(service.create_member(id, name, key.as_ref())).await
    };
    created(&service, key.as_ref(), attempt).await
}

/// List a series' campaigns, oldest first
#[utoipa::path(get, path = "/v1/series/{id}/campaigns", tag = "series",
    params(("id" = Uuid, Path), Narrowing, Listing, Paging),
    responses((status = 200, description = "A page of campaigns", body = Page<CampaignBody>)))]
async fn list_series_campaigns(
    State(service): State<Service>,
    Id(id): Id,
    pairs: Pairs,
) -> Reply<Json<Page<CampaignBody>>> {
    let among = |Listing { under_way }| match under_way {
        Some(true) => Among::UnderWay(id),
        Some(false) | None => Among::Series(id),
    };
    listed(&service, pairs, among).await
}
