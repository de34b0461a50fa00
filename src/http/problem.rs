//! Turns every failure into an RFC 9457 problem.

use std::any::Any;
use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::service::Error;
use strandline_core::campaign::{Context, Fault, Refusal};

pub const MEDIA_TYPE: &str = "application/problem+json";

/// What a handler returns.
pub type Reply<T> = Result<T, ProblemDetails>;

/// Why a request failed (RFC 9457).
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemDetails {
    /// The kind of problem, as `urn:strandline:problem:NAME`.
    #[serde(rename = "type")]
    kind: String,
    /// The status in words.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    /// The cause, and what would be accepted.
    detail: String,
    #[serde(flatten)]
    #[schema(value_type = Context)]
    context: Box<Context>,
}

impl ProblemDetails {
    pub fn new(status: StatusCode, name: &str, detail: impl Display) -> Self {
        Self {
            kind: format!("urn:strandline:problem:{name}"),
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: detail.to_string(),
            context: Box::default(),
        }
    }

    /// Our own fault. The cause is only logged, since it may quote SQL.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        let detail = "the server failed; its log has the cause under this response's x-request-id";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail)
    }

    pub fn database_down(cause: impl Display) -> Self {
        tracing::warn!(%cause, "the database is unavailable");
        let detail = "the database is down, busy or full; send the request again later";
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "database-unavailable",
            detail,
        )
    }
}

impl From<Refusal> for ProblemDetails {
    fn from(refusal: Refusal) -> Self {
        let (status, name) = match refusal.fault {
            Fault::Unreadable => (StatusCode::BAD_REQUEST, "unreadable"),
            Fault::Invalid => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Fault::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too-large"),
            Fault::Conflict => (StatusCode::CONFLICT, "conflict"),
            Fault::Missing => (StatusCode::NOT_FOUND, "not-found"),
        };
        Self {
            context: refusal.context,
            ..Self::new(status, name, refusal.detail)
        }
    }
}

impl From<Error> for ProblemDetails {
    fn from(error: Error) -> Self {
        let (status, name) = match error {
            Error::Refused(refusal) => return refusal.into(),
            Error::NoCampaign(_) | Error::NoSeries(_) => (StatusCode::NOT_FOUND, "not-found"),
            Error::KeyReused => (StatusCode::UNPROCESSABLE_ENTITY, "key-reused"),
            Error::QueueFull | Error::NoRoom => (StatusCode::TOO_MANY_REQUESTS, "queue-full"),
            Error::FitFailed(_) => (StatusCode::SERVICE_UNAVAILABLE, "fit-failed"),
            Error::FitLate => (StatusCode::SERVICE_UNAVAILABLE, "fit-late"),
            Error::Store(cause) if cause.is_outage() => return Self::database_down(cause),
            Error::Store(_) | Error::Panicked(_) => return Self::internal(error),
        };
        Self::new(status, name, error)
    }
}

impl IntoResponse for ProblemDetails {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response =
            (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(self)).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "1"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "2"),
            _ => return response,
        };
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
        response
    }
}

pub async fn no_route(uri: Uri) -> ProblemDetails {
    let detail = format!("there is nothing at {}; /docs lists the routes", uri.path());
    ProblemDetails::new(StatusCode::NOT_FOUND, "not-found", detail)
}

pub async fn wrong_method(method: Method) -> ProblemDetails {
    let detail = format!("this route does not take {method}; the Allow header lists what it takes");
    ProblemDetails::new(StatusCode::METHOD_NOT_ALLOWED, "method-not-allowed", detail)
}

pub fn panicked(_: Box<dyn Any + Send>) -> Response {
    ProblemDetails::internal("a handler panicked").into_response()
}
