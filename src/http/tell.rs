//! Telling readings: as JSON, as a table, or in the query.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use indexmap::IndexMap;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use super::form::{TableFile, single_file};
use super::payload::Payload;
use super::problem::{ProblemDetails, Reply};
use super::query::{Id, Pairs, TableOptions, refuse};
use crate::service::{Error, Service};
use strandline_core::campaign::{
    Batch, Changed, Duplicates, Failure, Fault, Intent, Refusal, Statements, TellEntry, Told,
};
use strandline_core::domain::{Coordinate, NamedPoint};
use strandline_core::value::Written;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(tell))
}

/// One entry, or several.
#[derive(ToSchema)]
#[serde(untagged)]
#[expect(
    dead_code,
    reason = "it only describes the body in the OpenAPI document"
)]
enum TellBody {
    One(Box<TellEntry>),
    Many(Batch),
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct IntentOptions {
    /// What to do with a different answer to an answered suggestion. By default it is a 409.
    #[param(inline)]
    changed: Option<Changed>,
    /// What to do with a file's row that has no suggestion and equals a stored reading.
    #[param(inline)]
    duplicates: Option<Duplicates>,
}

/// The rest of a tell that has no body. Its reading is `value` or `values.OUTCOME`, and its point is `point.AXIS`.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(
    dead_code,
    reason = "it only describes the query in the OpenAPI document"
)]
struct QueryEntry {
    /// For a tell with no body: the suggestion that it answers.
    suggestion: Option<Uuid>,
    /// For a tell with no body: the reading's own noise.
    sd: Option<f64>,
    /// For a tell with no body: when it was measured.
    measured_at: Option<String>,
    /// For a tell with no body: why there is no reading.
    #[param(inline)]
    failed: Option<Failure>,
}

/// Tell readings or failures
///
/// Send JSON, a table such as a filled work list, or no body and `?suggestion=…&value=…`, with
/// `values.OUTCOME=…` for several outcomes and `point.AXIS=…` if need be. All of it is on disk when the answer comes, or none of it is stored.
#[utoipa::path(post, path = "/v1/campaigns/{id}/tell", tag = "measuring",
    params(("id" = Uuid, Path), IntentOptions, QueryEntry, TableOptions),
    request_body(content((Option<TellBody> = "application/json"), (TableFile = "application/octet-stream"))),
    responses((status = 201, description = "It is stored", body = Told)))]
async fn tell(
    State(service): State<Service>,
    Id(id): Id,
    pairs: Pairs,
    payload: Payload,
) -> Reply<(StatusCode, Json<Told>)> {
    // A client that hangs up drops this handler, and its reading must not go with it.
    let task = async move {
        let key = payload.key.clone();
        let attempt = async {
            let (statements, intent) = read(&service, id, pairs, payload).await?;
            service.tell(id, statements, intent, key.as_ref()).await
        };
        let told = service.once(key.as_ref(), attempt).await?;
        Ok((StatusCode::CREATED, Json(told)))
    };
    let outcome = tokio::spawn(tracing::Instrument::in_current_span(task)).await;
    outcome.map_err(ProblemDetails::internal)?
}

async fn read(
    service: &Service,
    id: Uuid,
    mut pairs: Pairs,
    payload: Payload,
) -> Result<(Statements, Intent), Error> {
    if payload.is_empty() {
        let intent = take_intent(&mut pairs)?;
        return Ok((Statements::from_query(from_query(pairs)?)?, intent));
    }
    if payload.is_json() {
        let intent = take_intent(&mut pairs)?;
        pairs.finish()?;
        let statements = payload
            .read(service, |payload| Statements::from_json(&payload.bytes))
            .await?;
        return Ok((statements, intent));
    }
    let (campaign, labels) = (service.campaign(id).await?, service.labels(id).await?);
    let read_table = move |payload: &Payload| {
        let file = single_file(payload, &mut pairs)?;
        let intent = take_intent(&mut pairs)?;
        pairs.finish()?;
        Ok((
            Statements::from_table(file.bytes, campaign.definition(), &labels, file.options)?,
            intent,
        ))
    };
    payload.read(service, read_table).await
}

fn take_intent(pairs: &mut Pairs) -> Result<Intent, Refusal> {
    let options = pairs.take(|name| name == "changed" || name == "duplicates");
    let IntentOptions {
        changed,
        duplicates,
    } = options.parse()?;
    Ok(Intent {
        changed,
        duplicates,
    })
}

fn from_query(mut pairs: Pairs) -> Result<TellEntry, Refusal> {
    if pairs.0.is_empty() {
        let detail = "send JSON or a table as the body, or ?suggestion=…&value=…";
        return Err(Refusal::new(Fault::Invalid, detail));
    }
    // An instrument that prints 1.2E+03 will not escape its plus sign, which then reads as a space.
    for (_, text) in pairs.0.iter_mut().filter(|(name, _)| name == "sd") {
        *text = restore_plus(text);
    }
    let mut readings = IndexMap::new();
    for (name, text) in pairs
        .take(|name| name == "value" || name.starts_with("values."))
        .0
    {
        if readings
            .insert(name.clone(), reading(&name, &text)?)
            .is_some()
        {
            return Err(refuse(&name, format!("{name} is given twice")));
        }
    }
    let value = readings.shift_remove("value").flatten();
    let named =
        |(name, value): (String, _)| Some((name.strip_prefix("values.")?.to_owned(), value));
    let values: IndexMap<_, _> = readings.into_iter().filter_map(named).collect();
    let mut point = NamedPoint::new();
    for (axis, text) in pairs.take_under("point.").0 {
        let number = restore_plus(&text)
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        let coordinate = number.map_or(Coordinate::Label(text), Coordinate::Number);
        if point.insert(axis.clone(), coordinate).is_some() {
            return Err(refuse(
                &format!("point.{axis}"),
                format!("point.{axis} is given twice"),
            ));
        }
    }
    Ok(TellEntry {
        point: Some(point).filter(|point| !point.is_empty()),
        value,
        values: Some(values).filter(|values| !values.is_empty()),
        ..pairs.parse()?
    })
}

/// The reading in a parameter, unless it is empty.
fn reading(parameter: &str, text: &str) -> Result<Option<Written>, Refusal> {
    let read = (!text.trim().is_empty()).then(|| restore_plus(text).parse());
    read.transpose().map_err(|cause| {
        refuse(parameter, format!("{parameter}: {cause}; if there is no reading, send failed=retry or failed=unreachable with the suggestion"))
    })
}

fn restore_plus(number: &str) -> String {
    number.trim().replace("e ", "e+").replace("E ", "E+")
}
