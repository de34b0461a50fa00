//! The answer of a calibration campaign.

use axum::Json;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::map::{FitRequest, StaleOption};
use super::problem::Reply;
use super::query::refuse;
use strandline_core::calibration::{Fit, Posterior, Summary};
use strandline_core::campaign::{Fitted, Refusal, Stop};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_posterior))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Conditioning {
    /// Conditions on these experiments alone, as `run1,run2`.
    experiment: Option<String>,
}

/// A posterior, and what to know before trusting it.
#[derive(Serialize, ToSchema)]
struct PosteriorBody<'a> {
    /// The revision that was fitted.
    revision: i64,
    #[serde(flatten)]
    summary: &'a Summary,
    /// Whether the campaign as a whole should go on.
    stop: Stop,
    #[serde(flatten)]
    posterior: &'a Posterior,
}

/// Read a calibration's posterior
///
/// It reflects every acknowledged tell. The first request after one samples afresh, which takes
/// about a second.
#[utoipa::path(get, path = "/v1/campaigns/{id}/posterior", tag = "maps",
    params(("id" = Uuid, Path), Conditioning, StaleOption),
    responses((status = 200, description = "Parameters, draws and predictions", body = PosteriorBody),
              (status = 304, description = "Nothing has changed")))]
async fn get_posterior(mut request: FitRequest) -> Reply<Response> {
    let Conditioning { experiment } = request.pairs.take(|_| true).parse()?;
    let render = move |fitted: &Fitted| {
        let whole = fitted.calibration()?;
        let part = experiment
            .map(|names| restricted(whole, &names))
            .transpose()?;
        let fit = part.as_ref().unwrap_or(whole);
        let body = PosteriorBody {
            revision: fitted.revision(),
            summary: fit.summary(),
            stop: fitted.progress().summary.stop,
            posterior: fit.posterior(),
        };
        Ok(Json(body).into_response())
    };
    request.answer(render).await
}

fn restricted(fit: &Fit, names: &str) -> Result<Fit, Refusal> {
    let names: Vec<_> = names.split(',').collect();
    let problem = fit
        .problem()
        .restricted(&names)
        .map_err(|invalid| refuse("experiment", invalid))?;
    fit.restricted(problem)
        .map_err(|cause| refuse("experiment", cause.to_string()))
}
