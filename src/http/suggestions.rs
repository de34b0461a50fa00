//! The suggestions that were handed out, and work lists.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;
use uuid::Uuid;

use super::Routes;
use super::csv::Csv;
use super::page::{Page, Paging};
use super::problem::Reply;
use super::query::{Id, NoParameters, Pairs};
use crate::service::Service;
use strandline_core::campaign::upload::known_outcomes;
use strandline_core::campaign::{Expectation, Refusal, Suggestion, SuggestionState};
use strandline_core::domain::NamedPoint;

/// The columns of a campaign with one value. With several, each outcome has one in their place.
const OF_ONE_VALUE: [&str; 4] = ["predicted_mean", "predicted_sd", "value", "sd"];

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_suggestions))
        .routes(routes!(get_work_list))
}

/// A point that was handed out.
#[derive(Serialize, ToSchema)]
#[schema(as = Suggestion)]
struct SuggestionBody {
    id: Uuid,
    #[schema(value_type = Object)]
    point: NamedPoint,
    #[serde(flatten)]
    forecast: Expectation,
    state: SuggestionState,
    /// Who asked.
    client: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    /// When others may have the point; null for never.
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
    /// The observation that answered or closed it.
    observation: Option<Uuid>,
}

impl SuggestionBody {
    fn new(suggestion: &Suggestion, state: SuggestionState) -> Self {
        let Suggestion {
            id,
            point,
            forecast,
            client,
            created_at,
            expires_at,
            observation,
            ..
        } = suggestion.clone();
        Self {
            id,
            point,
            forecast,
            state,
            client,
            created_at,
            expires_at,
            observation,
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only those in this state. By default, the open ones.
    #[param(inline)]
    state: Option<SuggestionState>,
    /// Those in every state.
    all: Option<bool>,
}

/// List suggestions, oldest first
#[utoipa::path(get, path = "/v1/campaigns/{id}/suggestions", tag = "measuring",
    params(("id" = Uuid, Path), Filter, Paging),
    responses((status = 200, description = "A page of suggestions", body = Page<SuggestionBody>)))]
async fn list_suggestions(
    State(service): State<Service>,
    Id(id): Id,
    mut pairs: Pairs,
) -> Reply<Json<Page<SuggestionBody>>> {
    let (paging, filter) = (Paging::take_from(&mut pairs)?, pairs.parse::<Filter>()?);
    let wanted = filter
        .state
        .or((filter.all != Some(true)).then_some(SuggestionState::Open));
    let (campaign, now) = (service.campaign(id).await?, Timestamp::now());
    let following = paging.skip(campaign.suggestions(), |entry| entry.record.id)?;
    let bodies = following.filter_map(|entry| {
        let state = entry.record.state_at(now);
        wanted
            .is_none_or(|wanted| wanted == state)
            .then(|| SuggestionBody::new(&entry.record, state))
    });
    Ok(Json(paging.page(bodies, |body| body.id)?))
}

/// Get the open suggestions as a work list
///
/// Fill in `value`, the outcomes or the outputs, or else `failed`, and send the file to `tell`, as often as you like.
#[utoipa::path(get, path = "/v1/campaigns/{id}/suggestions.csv", tag = "measuring", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The work list", body = String, content_type = "text/csv")))]
async fn get_work_list(State(service): State<Service>, Id(id): Id, _: NoParameters) -> Reply<Csv> {
    let campaign = service.campaign(id).await?;
    let open = campaign.suggestions_in(SuggestionState::Open, Timestamp::now());
    let rows = open
        .map(|(open, _)| (open.id, open.point.clone(), open.forecast))
        .collect();
    work_list(&service, id, rows).await
}

/// A sheet with one row for each suggestion, and empty cells for its answer.
pub async fn work_list(
    service: &Service,
    id: Uuid,
    rows: Vec<(Uuid, NamedPoint, Expectation)>,
) -> Reply<Csv> {
    let (campaign, labels) = (service.campaign(id).await?, service.labels(id).await?);
    let write = move || {
        let mut csv = Csv::of_readings(campaign.definition());
        let headings = labels.headings(
            csv.has_wells(),
            &known_outcomes(campaign.definition().settings()),
        );
        let outcomes = Csv::outcome_columns(campaign.definition());
        let answers = if outcomes.is_empty() {
            &OF_ONE_VALUE[..]
        } else {
            &outcomes
        };
        csv.header(
            &["suggestion"],
            headings
                .iter()
                .map(String::as_str)
                .chain(answers.iter().copied())
                .chain(["failed"]),
        );
        let points: Vec<_> = rows.iter().map(|(_, point, _)| point).collect();
        let texts = labels.of(&points, campaign.domain());
        for ((suggestion, point, forecast), texts) in rows.into_iter().zip(texts) {
            csv.optional(Some(suggestion));
            csv.point(&point);
            texts.into_iter().for_each(|label| csv.text(label));
            match outcomes.len() {
                0 => [forecast.mean, forecast.sd, None, None]
                    .into_iter()
                    .for_each(|cell| csv.number(cell)),
                _ => outcomes.iter().for_each(|_| csv.text("")),
            }
            csv.text("");
            csv.outputs(None);
            csv.end_row_of(&point);
        }
        Ok::<_, Refusal>(csv)
    };
    Ok(service.offload(write).await?)
}
