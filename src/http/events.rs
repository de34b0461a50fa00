//! A campaign's state as a stream of server-sent events.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use utoipa_axum::routes;

use super::problem::{ProblemDetails, Reply};
use super::query::{Id, NoParameters};
use super::{Access, Routes};
use crate::service::{Service, Status};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(follow_campaign))
}

/// Follow a campaign
///
/// Each event's data is the campaign's whole status, starting with the present one, so a client
/// that reconnects misses nothing. The stream ends if the campaign is deleted, the token is revoked
/// or the server stops.
#[utoipa::path(get, path = "/v1/campaigns/{id}/events", tag = "campaigns", params(("id" = Uuid, Path)),
    responses((status = 200, description = "Server-sent events", body = Status, content_type = "text/event-stream")))]
async fn follow_campaign(
    State(service): State<Service>,
    State(stop): State<CancellationToken>,
    State(access): State<Arc<Access>>,
    State(streams): State<Arc<Semaphore>>,
    headers: HeaderMap,
    Id(id): Id,
    _: NoParameters,
) -> Reply<Response> {
    let Ok(permit) = streams.try_acquire_owned() else {
        let detail =
            "this server has as many event streams open as it can; poll the campaign instead";
        let problem = ProblemDetails::new(StatusCode::TOO_MANY_REQUESTS, "queue-full", detail);
        // Left open, the connection would use what the limit saves.
        return Ok(([(header::CONNECTION, "close")], problem).into_response());
    };
    let (first, watcher) = service.watch(id).await?;
    let later = stream::unfold((watcher, permit), |(mut watcher, permit)| async move {
        Some((watcher.next().await.ok()?, (watcher, permit)))
    });
    let events = stream::iter([first])
        .chain(later.take_until(access.lapsed(headers)))
        .map(|status| Event::default().json_data(status));
    let stream = Sse::new(events.take_until(stop.cancelled_owned()));
    Ok(stream.keep_alive(KeepAlive::default()).into_response())
}
