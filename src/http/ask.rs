//! Asking for points to measure.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, Parameters, refuse};
use super::suggestions::work_list;
use crate::service::Service;
use strandline_core::campaign::{Ask, Asked, Offer, Refusal, json};
use strandline_core::domain::Coordinate;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(ask))
}

/// What to ask for, in the body or in the query.
#[derive(Default, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct AskOptions {
    /// How many points, from 1 (the default) to 384.
    count: Option<usize>,
    /// Who asks. A named client gets its own open suggestions back first.
    client: Option<String>,
    /// False asks for new points even though this client holds some.
    resume: Option<bool>,
    /// The form of the answer.
    #[param(inline)]
    #[schema(inline)]
    format: Option<Format>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    #[default]
    Json,
    /// A work list, to be filled in and told.
    Csv,
    /// One line a point: the id, then the coordinates.
    Text,
}

impl AskOptions {
    fn with(self, other: Self) -> Result<(Ask, Format), Refusal> {
        let ask = Ask::new(
            either("count", self.count, other.count)?.unwrap_or(1),
            either("client", self.client, other.client)?.filter(|client| !client.is_empty()),
            either("resume", self.resume, other.resume)?.unwrap_or(true),
        )?;
        let format = either("format", self.format, other.format)?.unwrap_or_default();
        Ok((
            if format == Format::Csv {
                ask.for_work_list()
            } else {
                ask
            },
            format,
        ))
    }
}

fn either<T: PartialEq>(
    name: &str,
    one: Option<T>,
    other: Option<T>,
) -> Result<Option<T>, Refusal> {
    if one.is_some() && other.is_some() && one != other {
        return Err(refuse(
            name,
            format!("the query and the body disagree about {name}"),
        ));
    }
    Ok(one.or(other))
}

/// Ask where to measure next
///
/// The points reflect every tell acknowledged before this request, and differ from each other, from
/// open suggestions and from measured points.
#[utoipa::path(post, path = "/v1/campaigns/{id}/ask", tag = "measuring",
    params(("id" = Uuid, Path), AskOptions), request_body = Option<AskOptions>,
    responses(
        (status = 200, description = "The points", content((Asked = "application/json"), (String = "text/csv"), (String = "text/plain"))),
        (status = 204, description = "With `format=text`: there is no point to measure")))]
async fn ask(
    State(service): State<Service>,
    Id(id): Id,
    Parameters(query): Parameters<AskOptions>,
    payload: Payload,
) -> Reply<Response> {
    let body = if payload.is_empty() {
        AskOptions::default()
    } else {
        json::parse(&payload.bytes)?
    };
    let ((ask, format), key) = (query.with(body)?, payload.key.as_ref());
    let asked = service.once(key, service.ask(id, ask, key)).await?;
    Ok(match format {
        Format::Json => Json(asked).into_response(),
        Format::Csv => {
            let rows = asked
                .suggestions
                .into_iter()
                .map(|offer| (offer.id, offer.point, offer.forecast));
            work_list(&service, id, rows.collect())
                .await?
                .into_response()
        }
        Format::Text if asked.suggestions.is_empty() => StatusCode::NO_CONTENT.into_response(),
        Format::Text => asked
            .suggestions
            .iter()
            .map(line)
            .collect::<String>()
            .into_response(),
    })
}

/// Separated by spaces, for a shell's `read`. A label that would split is quoted as in JSON.
fn line(offer: &Offer) -> String {
    let is_plain = |label: &str| {
        !label.is_empty()
            && !label.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"')
    };
    let words = offer.point.values().map(|coordinate| match coordinate {
        Coordinate::Label(label) if is_plain(label) => label.clone(),
        other => serde_json::json!(other).to_string(),
    });
    format!("{} {}\n", offer.id, words.collect::<Vec<_>>().join(" "))
}
