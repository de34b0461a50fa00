//! Whether the server can serve.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tokio::time::timeout;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::problem::{ProblemDetails, Reply};
use crate::service::Service;

/// A probe wants a prompt no, more than a late yes.
pub const PATIENCE: Duration = Duration::from_secs(2);

pub fn routes() -> Routes {
    Routes::new().routes(routes!(health))
}

/// The server is up.
#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    /// The release.
    version: &'static str,
}

/// Check the server and its database
#[utoipa::path(get, path = "/health", tag = "server", security(()),
    responses((status = 200, description = "Requests can be served", body = Health)))]
async fn health(State(service): State<Service>) -> Reply<Json<Health>> {
    let answer = timeout(PATIENCE, service.health())
        .await
        .map_err(ProblemDetails::database_down)?;
    answer.map_err(ProblemDetails::database_down)?;
    Ok(Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
    }))
}
