//! Bounds the memory that the bodies of requests and responses hold, all together.

use std::sync::{Arc, OnceLock};

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::access::needed_role;
use super::problem::{ProblemDetails, Reply};
use crate::service::{Allowance, Error, Role, Share};

/// In MiB. What is parsed from a request takes many times its size.
const REQUESTS: u32 = 64;
const RESPONSES: u32 = 256;

/// What all the bodies of one server share.
#[derive(Clone)]
pub struct Memory {
    requests: Allowance,
    responses: Allowance,
}

/// One request's claim on that memory. It lasts until the response is made and no clone is left.
#[derive(Clone)]
pub struct Claim {
    allowance: Allowance,
    share: Arc<OnceLock<Share>>,
}

/// A response's bytes, whose share goes back once the last of them is sent.
struct Outgoing {
    bytes: Bytes,
    _share: Share,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            requests: Allowance::of_mebibytes(REQUESTS),
            responses: Allowance::of_mebibytes(RESPONSES),
        }
    }
}

impl Claim {
    /// Waits until there is room for a body of `bytes`. Only the first call counts.
    pub async fn make_room(&self, bytes: usize) -> Result<(), Error> {
        if self.share.get().is_none() {
            self.share.set(self.allowance.take(bytes).await?).ok();
        }
        Ok(())
    }
}

impl AsRef<[u8]> for Outgoing {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Gives a request its [`Claim`], and refuses a large response while slow readers hold too many.
pub async fn bound(
    State(memory): State<Memory>,
    route: MatchedPath,
    mut request: Request,
    next: Next,
) -> Reply<Response> {
    let has_effect = needed_role(request.method(), route.as_str()) > Role::Read;
    let claim = Claim {
        allowance: memory.requests,
        share: Arc::default(),
    };
    request.extensions_mut().insert(claim.clone());
    let response = next.run(request).await;
    let size = usize::try_from(response.body().size_hint().lower()).unwrap_or(usize::MAX);
    if has_effect || size <= Allowance::TRIFLE {
        return Ok(response);
    }
    let (_share, (head, body)) = (memory.responses.try_take(size)?, response.into_parts());
    let bytes = to_bytes(body, usize::MAX)
        .await
        .map_err(ProblemDetails::internal)?;
    let body = Body::from(Bytes::from_owner(Outgoing { bytes, _share }));
    Ok(Response::from_parts(head, body))
}
