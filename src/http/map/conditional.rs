//! Reads of the fit that answer 304, after one small query, when nothing has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::response::Response;
use jiff::Timestamp;
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::http::App;
use crate::http::etag::{Tag, revalidated};
use crate::http::problem::{ProblemDetails, Reply};
use crate::http::query::{Id, Pairs, Stale};
use crate::service::{Freshness, Service};
use strandline_core::campaign::{Fitted, Refusal, SuggestionState};
use strandline_core::domain::NamedPoint;

/// Stands in for the stamp of an earlier revision, which the database does not keep. No process
/// outlives the restoring of a backup.
static PROCESS_STAMP: LazyLock<i64> = LazyLock::new(rand::random);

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
    headers: HeaderMap,
}

impl FromRequestParts<App> for FitRequest {
    type Rejection = ProblemDetails;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let Id(id) = Id::from_request_parts(parts, app).await?;
        let mut pairs = Pairs::from_request_parts(parts, app).await?;
        let freshness = StaleOption::take_from(&mut pairs)?;
        let mut variant = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), parts.uri.path(), &pairs.0).hash(&mut variant);
        Ok(Self {
            pairs,
            service: app.service.clone(),
            id,
            freshness,
            variant,
            headers: parts.headers.clone(),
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
        let answer = self.tagged(render).await?;
        Ok(revalidated(answer))
    }

    async fn tagged(
        self,
        render: impl FnOnce(&Fitted) -> Result<Response, Refusal> + Send + 'static,
    ) -> Reply<Response> {
        let head = self.service.head(self.id).await?;
        let (variant, revision) = (self.variant.finish(), head.version().revision);
        let mut tag = Tag::of((variant, revision, head.stamp));
        if let Some(unchanged) = tag.unchanged(&self.headers) {
            return Ok(unchanged);
        }
        let fitted = self.service.fitted(self.id, head, self.freshness).await?;
        if fitted.revision() != revision {
            tag = Tag::of((variant, fitted.revision(), *PROCESS_STAMP));
        }
        match tag.unchanged(&self.headers) {
            Some(unchanged) => Ok(unchanged),
            None => Ok(tag.on(self.service.view(fitted, render).await?)),
        }
    }
}
