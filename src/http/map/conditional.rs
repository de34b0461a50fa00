//! Reads of the fit that answer 304, after one small query, when nothing has changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::http::App;
use crate::http::problem::{Problem, Reply};
use crate::http::query::{Id, Pairs, Stale};
use crate::service::{Freshness, Service};
use strandline_core::campaign::{Fitted, Refusal, SuggestionState};
use strandline_core::domain::NamedPoint;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct StaleOption {
    /// `ok` takes the last fit, if there is one, without waiting for the next.
    #[param(inline)]
    stale: Option<Stale>,
}

impl StaleOption {
    pub fn take_from(pairs: &mut Pairs) -> Result<Freshness, Refusal> {
        Ok(Stale::freshness(
            pairs.take(|name| name == "stale").parse::<Self>()?.stale,
        ))
    }
}

/// A request for something that is drawn from a campaign's fit.
pub struct FitRequest {
    /// The query, less `stale`.
    pub pairs: Pairs,
    service: Service,
    id: Uuid,
    freshness: Freshness,
    /// A hash of all that decides the answer, but for the fit.
    variant: DefaultHasher,
    /// The entity tags that the client holds.
    held: Vec<String>,
}

impl FromRequestParts<App> for FitRequest {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let Id(id) = Id::from_request_parts(parts, app).await?;
        let mut pairs = Pairs::from_request_parts(parts, app).await?;
        let freshness = StaleOption::take_from(&mut pairs)?;
        let mut variant = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), parts.uri.path(), &pairs.0).hash(&mut variant);
        let lists = parts.headers.get_all(header::IF_NONE_MATCH).iter();
        let tags = lists
            .filter_map(|list| list.to_str().ok())
            .flat_map(|list| list.split(','));
        let held = tags.map(|tag| {
            tag.trim()
                .trim_start_matches("W/")
                .trim_matches('"')
                .to_owned()
        });
        Ok(Self {
            pairs,
            service: app.service.clone(),
            id,
            freshness,
            variant,
            held: held.collect(),
        })
    }
}

impl FitRequest {
    /// The points of the open suggestions, which the answer then depends on too.
    pub async fn open_points(&mut self) -> Reply<Vec<NamedPoint>> {
        let campaign = self.service.campaign(self.id).await?;
        let mut points = Vec::new();
        for (suggestion, _) in campaign.suggestions_in(SuggestionState::Open, Timestamp::now()) {
            suggestion.id.hash(&mut self.variant);
            points.push(suggestion.point.clone());
        }
        Ok(points)
    }

    /// Answers with what `render` makes of the fit, off the async threads, or with a 304.
    pub async fn answer(
        self,
        render: impl FnOnce(&Fitted) -> Result<Response, Refusal> + Send + 'static,
    ) -> Reply<Response> {
        let head = self.service.head(self.id).await?;
        let rest = format!("-{:x}", self.variant.finish());
        let acceptable = self.freshness.oldest_revision(&head)..=head.version().revision;
        let mut held = self
            .held
            .iter()
            .filter_map(|tag| tag.strip_suffix(&rest)?.parse().ok());
        if let Some(revision) = held.find(|revision| acceptable.contains(revision)) {
            return Ok(tagged(
                StatusCode::NOT_MODIFIED.into_response(),
                revision,
                &rest,
            ));
        }
        let fitted = self.service.fitted(self.id, head, self.freshness).await?;
        let revision = fitted.revision();
        Ok(tagged(
            self.service.view(fitted, render).await?,
            revision,
            &rest,
        ))
    }
}

/// The tag is weak because compression changes the bytes.
fn tagged(response: Response, revision: i64, variant: &str) -> Response {
    let headers = [
        (header::ETAG, format!("W/\"{revision}{variant}\"")),
        (header::CACHE_CONTROL, "private, no-cache".to_owned()),
    ];
    (headers, response).into_response()
}
