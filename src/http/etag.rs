//! Entity tags, which let a client keep what it has.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use headers::{ETag, HeaderMapExt, IfNoneMatch};

use super::problem::{ProblemDetails, Reply};

/// Names one version of an answer.
pub struct Tag(ETag);

impl Tag {
    /// The tag of an answer that `facts` decide. It is weak because compression changes the bytes.
    pub fn of(facts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        facts.hash(&mut hasher);
        let tag = format!("W/\"{:016x}\"", hasher.finish());
        Self(tag.parse().expect("digits in quotes are a tag"))
    }

    /// A 304, if a request with these headers holds this version.
    pub fn unchanged(&self, request: &HeaderMap) -> Option<Response> {
        let held: IfNoneMatch = request.typed_get()?;
        (!held.precondition_passes(&self.0)).then(|| self.on(StatusCode::NOT_MODIFIED))
    }

    /// `answer`, marked as this version.
    pub fn on(&self, answer: impl IntoResponse) -> Response {
        let mut response = answer.into_response();
        response.headers_mut().typed_insert(self.0.clone());
        response
    }
}

/// Tags each answer to a read by its own bytes. That suits routes whose costly part is stored.
pub async fn by_content(request: Request, next: Next) -> Reply<Response> {
    let (is_read, headers) = (request.method().is_safe(), request.headers().clone());
    let response = next.run(request).await;
    if !is_read || response.status() != StatusCode::OK {
        return Ok(response);
    }
    let (head, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX)
        .await
        .map_err(ProblemDetails::internal)?;
    let tag = Tag::of(&bytes);
    let whole = || tag.on(Response::from_parts(head, Body::from(bytes)));
    Ok(revalidated(tag.unchanged(&headers).unwrap_or_else(whole)))
}

/// `answer`, which a client may keep if it asks each time whether that still holds.
pub fn revalidated(answer: impl IntoResponse) -> Response {
    ([(header::CACHE_CONTROL, "private, no-cache")], answer).into_response()
}
