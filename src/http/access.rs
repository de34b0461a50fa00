//! Lets a request through only if its token's role is enough for its route.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use axum::{Extension, Json};
use serde::Serialize;
use tokio::time::{sleep, timeout};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::health::PATIENCE;
use super::problem::{ProblemDetails, Reply};
use super::query::NoParameters;
use super::{Origin, Routes};
use crate::service::{Error, Holder, Keyring, Keys, Role};

/// How often the token of a stream is checked again.
const RECHECK: Duration = Duration::from_secs(1);

/// Who may use the API.
pub struct Access {
    /// The tokens that are accepted.
    pub keyring: Keyring,
    /// Whether only this machine can connect. If not, every request needs a token.
    pub is_loopback: bool,
    /// The other sites whose pages may call the API.
    pub origins: Vec<Origin>,
}

impl Access {
    /// The tokens that guard `path`. The metrics are how one learns that the database is down, so
    /// they go by the last tokens that it gave.
    pub(super) async fn keys(&self, path: &str) -> Result<Keys, Error> {
        match self.keyring.last_keys().filter(|_| path == "/metrics") {
            Some(last) => match timeout(PATIENCE, self.keyring.keys()).await {
                Ok(Ok(keys)) => Ok(keys),
                Ok(Err(_)) | Err(_) => Ok(last),
            },
            None => self.keyring.keys().await,
        }
    }

    /// Whether requests need no token.
    pub(super) fn is_open(&self, keys: &Keys) -> bool {
        self.is_loopback && keys.is_unused()
    }

    fn holder(&self, keys: &Keys, headers: &HeaderMap) -> Option<Holder> {
        if self.is_open(keys) {
            let (role, token) = (Role::Manage, None);
            return Some(Holder { role, token });
        }
        keys.holder_of(bearer(headers)?)
    }

    /// Returns when a request with these headers would no longer be let in.
    pub(super) async fn lapsed(self: Arc<Self>, headers: HeaderMap) {
        while let Ok(keys) = self.keyring.keys().await
            && self.holder(&keys, &headers).is_some()
        {
            sleep(RECHECK).await;
        }
    }
}

/// The least role that may call a route. A new route that writes needs the strongest until listed.
pub(super) fn needed_role(method: &Method, route: &str) -> Role {
    match route {
        _ if method.is_safe() => Role::Read,
        "/v1/campaigns/{id}/predict" | "/v1/tables/inspect" => Role::Read,
        "/v1/campaigns/{id}/ask"
        | "/v1/campaigns/{id}/tell"
        | "/v1/campaigns/{id}/observations/{observation}"
        | "/v1/series/{id}/campaigns" => Role::Measure,
        _ => Role::Manage,
    }
}

pub(super) async fn check(
    State(access): State<Arc<Access>>,
    route: MatchedPath,
    mut request: Request,
    next: Next,
) -> Reply<Response> {
    let needed = needed_role(request.method(), route.as_str());
    let keys = access.keys(route.as_str()).await?;
    match access.holder(&keys, request.headers()) {
        Some(holder) if holder.role >= needed => {
            request.extensions_mut().insert(holder);
            Ok(next.run(request).await)
        }
        Some(holder) => {
            let (role, needed) = (holder.role.name(), needed.name());
            let detail = format!("this needs a token that may {needed}, and yours may only {role}");
            Err(ProblemDetails::new(
                StatusCode::FORBIDDEN,
                "weak-token",
                detail,
            ))
        }
        None => Err(ProblemDetails::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send a valid token, as the header Authorization: Bearer TOKEN",
        )),
    }
}

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(get_access))
}

/// What a request's token allows.
#[derive(Serialize, ToSchema)]
#[schema(as = Access)]
struct AccessBody {
    role: Role,
}

/// Learn what your token may do
///
/// On a server that needs no token, the role is `manage`.
#[utoipa::path(get, path = "/v1/access", tag = "server",
    responses((status = 200, description = "The token's role", body = AccessBody)))]
async fn get_access(Extension(holder): Extension<Holder>, _: NoParameters) -> Json<AccessBody> {
    Json(AccessBody { role: holder.role })
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let credentials = headers.get(header::AUTHORIZATION)?.as_bytes();
    let (scheme, token) = str::from_utf8(credentials).ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
