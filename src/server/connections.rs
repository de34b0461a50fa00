//! Accepts connections, and drops those whose client has stalled.
//!
//! Only the client's silence is timed, so a long fit or a quiet stream of events is never cut short.

use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tower_http::timeout::{RequestBodyDeadlineLayer, RequestBodyTimeoutLayer};

/// How long requests in flight get to finish at shutdown.
const GRACE: Duration = Duration::from_secs(20);
/// A whole body may take this many times as long as a silence, which ends one that only drips.
const SILENCES_A_BODY: u32 = 20;

/// Serves until `stop` is cancelled, and then lets the requests in flight finish.
pub async fn serve(
    mut listener: TcpListener,
    router: Router,
    patience: Duration,
    stop: &CancellationToken,
) {
    let router = router
        .layer(RequestBodyTimeoutLayer::new(patience))
        .layer(RequestBodyDeadlineLayer::new(SILENCES_A_BODY * patience))
        .layer(middleware::from_fn(close_after_refusal));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    let open = GracefulShutdown::new();
    // axum's `accept` pauses and goes on after an error, such as running out of file descriptors.
    while let Some((stream, _)) = (stop.run_until_cancelled(Listener::accept(&mut listener))).await
    {
        tune(&stream, patience);
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(open.watch(http.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    if tokio::time::timeout(GRACE, open.shutdown()).await.is_err() {
        tracing::warn!("stopping with requests still in flight");
    }
}

/// A refusal may leave the body unread, and that ends the connection. Unless the client is told so,
/// it sends its next request there and loses it.
async fn close_after_refusal(request: Request, next: Next) -> Response {
    let has_body = request.body().size_hint().exact() != Some(0);
    let mut response = next.run(request).await;
    if has_body && response.status().as_u16() >= 400 {
        (response.headers_mut()).insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// These fail only on a connection that is already dead.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn tune(stream: &TcpStream, patience: Duration) {
    // Without this, a short reply can wait 40 ms for the acknowledgement of the one before.
    stream.set_nodelay(true).ok();
    // A client that stops reading would hold its response in memory for ever.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(stream)
        .set_tcp_user_timeout(Some(patience))
        .ok();
}
