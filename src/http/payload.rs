//! The body of a request, whatever it is labelled as, and its idempotency key.

use axum::body::{Body, BodyDataStream, Bytes};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use futures_util::StreamExt;
use serde::de::IgnoredAny;
use tower_http::timeout::TimeoutError;

use super::memory::Claim;
use super::problem::{ProblemDetails, Reply};
use crate::service::{Allowance, Error, Holder, RequestKey, Service};
use strandline_core::campaign::{Fault, Refusal, json, limits};

pub const MEBIBYTE: usize = 1 << 20;
/// A body up to this size is parsed in less time than it takes to hand it to another thread.
const SMALL: usize = 16 * 1024;
/// A file for each sample of a series, and the fields beside them.
const FORM_PARTS: usize = limits::SAMPLES + 256;

/// A body of at most `MEBIBYTES`.
#[derive(Clone)]
pub struct Payload<const MEBIBYTES: usize = 64> {
    /// Empty for a form.
    pub bytes: Bytes,
    /// The parts, if it is a multipart form.
    pub form: Option<Vec<Part>>,
    /// Set if the request has an `Idempotency-Key`.
    pub key: Option<RequestKey>,
    is_labelled_json: bool,
    _claim: Claim,
}

/// A field or a file of a form.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub file_name: Option<String>,
    pub bytes: Bytes,
}

impl<S: Sync, const MEBIBYTES: usize> FromRequest<S> for Payload<MEBIBYTES> {
    type Rejection = ProblemDetails;

    async fn from_request(request: Request, _: &S) -> Reply<Self> {
        let (head, body) = request.into_parts();
        let (holder, claim) = Option::zip(
            head.extensions.get::<Holder>(),
            head.extensions.get::<Claim>(),
        )
        .ok_or_else(|| ProblemDetails::internal("a route that takes a body is not guarded"))?;
        let mut bytes = read(body, &head.headers, MEBIBYTES * MEBIBYTE, claim).await?;
        let label = text(&head.headers, header::CONTENT_TYPE)
            .unwrap_or_default()
            .to_lowercase();
        let mut form = None;
        if label.starts_with("multipart/form-data") && !json::content(&bytes).starts_with(b"{") {
            form = Some(split(&head, std::mem::take(&mut bytes)).await?);
        }
        let key = head
            .headers
            .get("idempotency-key")
            .filter(|key| !key.is_empty())
            .map(|key| {
                let scope = [
                    head.method.as_str().as_bytes(),
                    head.uri.path().as_bytes(),
                    key.as_bytes(),
                ];
                let query = head.uri.query().unwrap_or_default().as_bytes();
                // A form counts by its parts, since each sending draws a new boundary.
                let parts = form
                    .iter()
                    .flatten()
                    .flat_map(|part| [part.name.as_bytes(), &part.bytes]);
                let content = [query, &bytes].into_iter().chain(parts);
                RequestKey::new(holder.token.as_deref(), &scope, content)
            });
        Ok(Self {
            bytes,
            form,
            key,
            is_labelled_json: label.contains("json"),
            _claim: claim.clone(),
        })
    }
}

impl Payload {
    /// Whether nothing was sent.
    pub fn is_empty(&self) -> bool {
        self.form.is_none() && json::content(&self.bytes).is_empty()
    }

    /// Whether it is meant as JSON, as opposed to a table. Some instruments' tables start with `[`.
    pub fn is_json(&self) -> bool {
        let content = json::content(&self.bytes);
        let is_array =
            || content.starts_with(b"[") && serde_json::from_slice::<IgnoredAny>(content).is_ok();
        self.is_labelled_json || content.starts_with(b"{") || is_array()
    }

    /// Reads the body with `parse`, off the async threads unless it is a little JSON.
    pub async fn read<T: Send + 'static>(
        self,
        service: &Service,
        parse: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Error> {
        if self.form.is_none() && self.bytes.len() <= SMALL && self.is_json() {
            return Ok(parse(&self)?);
        }
        service.offload(move || parse(&self)).await
    }
}

async fn read(body: Body, headers: &HeaderMap, limit: usize, claim: &Claim) -> Reply<Bytes> {
    let declared = text(headers, header::CONTENT_LENGTH).and_then(|length| length.parse().ok());
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    let admit = async |size: usize| {
        if size > limit {
            let detail = format!("this body may hold at most {} MiB", limit / MEBIBYTE);
            return Err(Refusal::new(Fault::TooLarge, detail).into());
        }
        if size > Allowance::TRIFLE {
            claim.make_room(declared.unwrap_or(limit)).await?;
        }
        Ok::<_, Error>(())
    };
    if let Err(refusal) = admit(declared.unwrap_or(0)).await {
        if !headers.contains_key(header::EXPECT) && declared <= Some(2 * limit) {
            discard(chunks, 2 * limit).await;
        }
        return Err(refusal.into());
    }
    bytes.reserve_exact(declared.unwrap_or(0));
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| interrupted(&error))?;
        if let Err(refusal) = admit(bytes.len() + chunk.len()).await {
            drop(bytes);
            discard(chunks, limit).await;
            return Err(refusal.into());
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes.into())
}

/// Most clients send the whole body before they read the answer. Hanging up would show them a
/// broken pipe in place of the reason.
async fn discard(mut chunks: BodyDataStream, most: usize) {
    let mut size = 0;
    while size <= most
        && let Some(Ok(chunk)) = chunks.next().await
    {
        size += chunk.len();
    }
}

fn interrupted(error: &(dyn std::error::Error + 'static)) -> ProblemDetails {
    let mut causes = std::iter::successors(Some(error), |error| error.source());
    if causes.any(|cause| cause.is::<TimeoutError>()) {
        let detail = "the body came too slowly, and nothing of it was stored; send it again";
        ProblemDetails::new(StatusCode::REQUEST_TIMEOUT, "slow-client", detail)
    } else {
        unreadable("body", error).into()
    }
}

async fn split(head: &Parts, bytes: Bytes) -> Result<Vec<Part>, Refusal> {
    let request = Request::from_parts(head.clone(), Body::from(bytes));
    let form = Multipart::from_request(request, &()).await;
    let mut form = form.map_err(|rejection| unreadable("form", rejection.body_text()))?;
    let broken =
        |error: axum::extract::multipart::MultipartError| unreadable("form", error.body_text());
    let mut parts = Vec::new();
    while let Some(field) = form.next_field().await.map_err(broken)? {
        if parts.len() == FORM_PARTS {
            let detail = format!("a form may have at most {FORM_PARTS} parts");
            return Err(Refusal::new(Fault::TooLarge, detail));
        }
        let name = field.name().unwrap_or_default().to_owned();
        let file_name = field.file_name().map(str::to_owned);
        parts.push(Part {
            name,
            file_name,
            bytes: field.bytes().await.map_err(broken)?,
        });
    }
    Ok(parts)
}

fn unreadable(what: &str, cause: impl std::fmt::Display) -> Refusal {
    Refusal::new(
        Fault::Unreadable,
        format!("the {what} could not be read: {cause}"),
    )
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
