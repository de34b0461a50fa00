//! What a history says before anything is measured: the best fixed sites, and what a series saves.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::http::Routes;
use crate::http::csv::Csv;
use crate::http::problem::Reply;
use crate::http::query::{Id, NoParameters, Parameters, refuse};
use crate::service::Service;
use strandline_core::campaign::series::FixedPlan;
use strandline_core::campaign::{Refusal, limits};
use strandline_core::series::Savings;

/// As in a wafer's usual recipe.
const DEFAULT_COUNT: usize = 13;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_plan))
        .routes(routes!(download_plan))
        .routes(routes!(get_savings))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PlanOptions {
    /// How many sites.
    #[param(default = 13, minimum = 1, maximum = 384)]
    count: Option<usize>,
}

impl PlanOptions {
    fn count(&self) -> Result<usize, Refusal> {
        match self.count.unwrap_or(DEFAULT_COUNT) {
            count @ 1..=limits::ASKED_AT_ONCE => Ok(count),
            _ => Err(refuse(
                "count",
                format!("count must be from 1 to {}", limits::ASKED_AT_ONCE),
            )),
        }
    }
}

/// Get the best fixed sites, for an instrument that cannot ask
#[utoipa::path(get, path = "/v1/series/{id}/plan", tag = "series", params(("id" = Uuid, Path), PlanOptions),
    responses((status = 200, description = "The sites, with the error to expect", body = FixedPlan)))]
async fn get_plan(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(options): Parameters<PlanOptions>,
) -> Reply<Json<FixedPlan>> {
    Ok(Json(service.plan(id, options.count()?).await?))
}

/// Get the best fixed sites as a table
///
/// With its column `value` filled in, it can be told to a campaign or added as a sample.
#[utoipa::path(get, path = "/v1/series/{id}/plan.csv", tag = "series", params(("id" = Uuid, Path), PlanOptions),
    responses((status = 200, description = "One row a site", body = String, content_type = "text/csv")))]
async fn download_plan(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(options): Parameters<PlanOptions>,
) -> Reply<Csv> {
    let plan = service.plan(id, options.count()?).await?;
    let mut csv = Csv::of_points(service.series(id).await?.definition().domain());
    csv.header(&[], ["value"]);
    for point in &plan.points {
        csv.point(point);
        csv.number(None);
        csv.end_row_of(point);
    }
    Ok(csv)
}

/// Replay the history, to see what the series saves
///
/// Samples are left out in turn, and mapped from the others: by the series, by its fixed plan and with
/// no prior. That takes seconds, and is kept until the series changes. After a 503 it goes on, so ask
/// again.
#[utoipa::path(get, path = "/v1/series/{id}/savings", tag = "series", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The error against the count of readings", body = Savings)))]
async fn get_savings(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
) -> Reply<Json<Savings>> {
    Ok(Json(service.savings(id).await?))
}
