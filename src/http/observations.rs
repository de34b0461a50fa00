//! Listing, correcting and retracting readings.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use super::csv::Csv;
use super::page::{Page, Paging};
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, NoParameters, Pairs, Parameters, Stale};
use crate::service::Service;
use strandline_core::campaign::{
    Campaign, Correction, Edit, Entry, Fitted, MeasurementFields, Observation, Refusal, json,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_observations))
        .routes(routes!(download_observations))
        .routes(routes!(
            get_observation,
            correct_observation,
            retract_observation
        ))
}

/// A stored reading.
#[derive(Serialize, ToSchema)]
#[schema(as = Observation)]
struct ObservationBody {
    id: Uuid,
    /// The suggestion that it answered.
    suggestion: Option<Uuid>,
    #[serde(flatten)]
    measurement: MeasurementFields,
    #[schema(value_type = String, format = DateTime)]
    recorded_at: Timestamp,
    /// The revision that last changed it.
    revision: i64,
    retracted: bool,
    #[schema(value_type = Option<String>, format = DateTime)]
    retracted_at: Option<Timestamp>,
    /// False if it is retracted, or if the domain no longer has its label.
    used: bool,
    /// Of several outcomes, the one that the next three fields are of: that which is missed worst.
    #[serde(skip_serializing_if = "Option::is_none")]
    checked_outcome: Option<String>,
    /// What the other readings predict here. Null, like the next two, when no fit has checked it.
    expected: Option<f64>,
    /// How many standard deviations it lies from that.
    score: Option<f64>,
    /// Whether that is far enough to look for a slip.
    suspect: Option<bool>,
    /// What it said before each correction, oldest first.
    history: Vec<EarlierReading>,
}

/// What an observation said until it was corrected.
#[derive(Serialize, ToSchema)]
struct EarlierReading {
    #[serde(flatten)]
    measurement: MeasurementFields,
    #[schema(value_type = String, format = DateTime)]
    replaced_at: Timestamp,
    replaced_by: Edit,
}

impl ObservationBody {
    fn new(entry: &Entry<Observation>, fitted: Option<&Fitted>) -> Self {
        let check = fitted.and_then(|fitted| fitted.check(&entry.record));
        let outcomes = fitted
            .and_then(|fitted| fitted.fit().level_set())
            .map(|fit| fit.outcomes());
        let checked = check.zip(outcomes.filter(|outcomes| outcomes.are_several()));
        let observation = entry.record.clone();
        let retracted = !observation.is_live();
        let history = observation.history.into_iter().map(|old| EarlierReading {
            measurement: old.measurement.into(),
            replaced_at: old.replaced_at,
            replaced_by: old.replaced_by,
        });
        Self {
            id: observation.id,
            suggestion: observation.suggestion,
            measurement: observation.measurement.into(),
            recorded_at: observation.recorded_at,
            revision: observation.changed_in,
            retracted,
            retracted_at: observation.retracted_at,
            used: !retracted && entry.point.is_some(),
            checked_outcome: checked.map(|(check, outcomes)| outcomes[check.outcome].name.clone()),
            expected: check.map(|check| check.expected),
            score: check.map(|check| check.score),
            suspect: check.map(|check| check.suspect),
            history: history.collect(),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// Whether to list retracted readings too.
    all: Option<bool>,
    /// `csv` gives what `observations.csv` does.
    #[param(inline)]
    format: Option<Format>,
    /// `ok` checks the readings by the last fit, without waiting for the next.
    #[param(inline)]
    stale: Option<Stale>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Json,
    Csv,
}

/// List the readings, oldest first
///
/// Each is checked against what the others predict. If that fit fails or takes over ten seconds,
/// the readings are listed unchecked.
#[utoipa::path(get, path = "/v1/campaigns/{id}/observations", tag = "measuring",
    params(("id" = Uuid, Path), Listing, Paging),
    responses((status = 200, description = "A page of readings",
        content((Page<ObservationBody> = "application/json"), (String = "text/csv")))))]
async fn list_observations(
    State(service): State<Service>,
    Id(id): Id,
    mut pairs: Pairs,
) -> Reply<Response> {
    let (paging, listing) = (Paging::take_from(&mut pairs)?, pairs.parse()?);
    list(&service, id, listing, paging).await
}

/// Get all the readings as a table
#[utoipa::path(get, path = "/v1/campaigns/{id}/observations.csv", tag = "measuring",
    params(("id" = Uuid, Path), Listing),
    responses((status = 200, description = "One row a reading", body = String, content_type = "text/csv")))]
async fn download_observations(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(listing): Parameters<Listing>,
) -> Reply<Response> {
    list(
        &service,
        id,
        Listing {
            format: Some(Format::Csv),
            ..listing
        },
        Paging::default(),
    )
    .await
}

async fn list(service: &Service, id: Uuid, listing: Listing, paging: Paging) -> Reply<Response> {
    let write = move |campaign: &Campaign, fitted: Option<&Fitted>| {
        let with_retracted = listing.all == Some(true);
        let following = paging.skip(campaign.observations(), |entry| entry.record.id)?;
        let listed = following.filter(|entry| with_retracted || entry.record.is_live());
        let bodies = listed.map(|entry| ObservationBody::new(entry, fitted));
        Ok(match listing.format {
            Some(Format::Csv) => table(campaign, bodies.take(paging.limit())).into_response(),
            Some(Format::Json) | None => Json(paging.page(bodies, |body| body.id)?).into_response(),
        })
    };
    Ok(service
        .with_checks(id, Stale::freshness(listing.stale), write)
        .await?)
}

fn table(campaign: &Campaign, bodies: impl Iterator<Item = ObservationBody>) -> Csv {
    let mut csv = Csv::of_readings(campaign.definition());
    let outcomes = Csv::outcome_columns(campaign.definition());
    let has_several = !outcomes.is_empty();
    let answers = if has_several {
        &outcomes[..]
    } else {
        &["value", "sd"]
    };
    let columns = (answers.iter().copied())
        .chain(["measured_at", "recorded_at"])
        .chain(has_several.then_some("checked_outcome"))
        .chain(["expected", "suspect", "retracted", "metadata"]);
    csv.header(&["observation"], columns);
    for body in bodies {
        csv.optional(Some(body.id));
        csv.point(&body.measurement.point);
        for &outcome in &outcomes {
            csv.reading(
                body.measurement
                    .values
                    .as_ref()
                    .and_then(|values| values.get(outcome)),
            );
        }
        if !has_several {
            csv.reading(body.measurement.value.as_ref());
            csv.number(body.measurement.sd);
        }
        csv.optional(body.measurement.measured_at);
        csv.optional(Some(body.recorded_at));
        if has_several {
            csv.optional(body.checked_outcome);
        }
        csv.number(body.expected);
        csv.optional(body.suspect);
        csv.optional(Some(body.retracted));
        csv.optional(body.measurement.metadata);
        csv.outputs(body.measurement.outputs.as_deref());
        csv.end_row_of(&body.measurement.point);
    }
    csv
}

/// Read one observation with its history
#[utoipa::path(get, path = "/v1/campaigns/{id}/observations/{observation}", tag = "measuring",
    params(("id" = Uuid, Path), ("observation" = Uuid, Path)),
    responses((status = 200, description = "The observation", body = ObservationBody)))]
async fn get_observation(
    State(service): State<Service>,
    Id((id, observation)): Id<(Uuid, Uuid)>,
    _: NoParameters,
) -> Reply<Json<ObservationBody>> {
    let find = move |campaign: &Campaign, fitted: Option<&Fitted>| {
        Ok::<_, Refusal>(ObservationBody::new(
            campaign.find_observation(observation)?,
            fitted,
        ))
    };
    Ok(Json(
        service
            .with_checks(id, Stale::freshness(None), find)
            .await?,
    ))
}

/// Correct a reading
///
/// The map becomes what it would be had the reading been right from the start.
#[utoipa::path(patch, path = "/v1/campaigns/{id}/observations/{observation}", tag = "measuring",
    params(("id" = Uuid, Path), ("observation" = Uuid, Path)), request_body = Correction,
    responses((status = 200, description = "The corrected observation", body = ObservationBody)))]
async fn correct_observation(
    State(service): State<Service>,
    Id((id, observation)): Id<(Uuid, Uuid)>,
    _: NoParameters,
    payload: Payload,
) -> Reply<Json<ObservationBody>> {
    let correction = payload
        .read(&service, |payload| json::parse(&payload.bytes))
        .await?;
    let campaign = service.correct(id, observation, correction).await?;
    Ok(Json(ObservationBody::new(
        campaign.find_observation(observation)?,
        None,
    )))
}

/// Retract a reading
///
/// It leaves the fit and the budget, and stays on record.
#[utoipa::path(delete, path = "/v1/campaigns/{id}/observations/{observation}", tag = "measuring",
    params(("id" = Uuid, Path), ("observation" = Uuid, Path)),
    responses((status = 204, description = "It is retracted")))]
async fn retract_observation(
    State(service): State<Service>,
    Id((id, observation)): Id<(Uuid, Uuid)>,
    _: NoParameters,
) -> Reply<StatusCode> {
    service.retract(id, observation).await?;
    Ok(StatusCode::NO_CONTENT)
}
