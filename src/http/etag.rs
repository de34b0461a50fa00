//! Entity tags, which let a client keep what it has.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use headers::{ETag, HeaderMapExt, IfNoneMatch};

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
