//! Routes and wire types. A handler parses, makes one call to the service and shapes the reply.

mod access;
mod archive;
mod ask;
mod campaigns;
mod cors;
mod csv;
mod dashboard;
mod etag;
mod events;
mod form;
mod guard;
mod health;
mod map;
mod memory;
mod metrics;
mod observations;
mod openapi;
mod page;
mod payload;
mod posterior;
mod priors;
mod problem;
mod query;
mod series;
mod suggestions;
mod tables;
mod tell;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRef, Request};
use axum::http::{HeaderValue, header};
use axum::{Router, middleware};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tower_http::CompressionLevel;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate, SizeAbove};
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::trace::TraceLayer;
use utoipa_axum::router::OpenApiRouter;

pub use self::metrics::record_metrics;
pub use access::Access;
pub use cors::Origin;
pub use openapi::document;

use crate::service::Service;

/// What handlers share.
#[derive(Clone, FromRef)]
struct App {
    service: Service,
    access: Arc<Access>,
    /// Cancelled at shutdown, which must end the streams of events.
    stop: CancellationToken,
    /// A permit for each stream of events that may be open.
    streams: Arc<Semaphore>,
}

type Routes = OpenApiRouter<App>;

/// The routes that tokens guard.
fn api() -> Routes {
    Routes::new()
        .merge(campaigns::routes())
        .merge(priors::routes())
        .merge(ask::routes())
        .merge(tell::routes())
        .merge(observations::routes())
        .merge(suggestions::routes())
        .merge(map::routes())
        .merge(posterior::routes())
        .merge(events::routes())
        .merge(series::routes())
        .merge(tables::routes())
        .merge(archive::routes())
        .merge(access::routes())
        .merge(metrics::routes())
}

/// The whole HTTP interface, which keeps up to `streams` streams of events open.
pub fn router(service: Service, access: Access, streams: usize, stop: CancellationToken) -> Router {
    let access = Arc::new(access);
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(SizeAbove::new(1024)));
    let no_sniffing = SetResponseHeaderLayer::overriding(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    let mut router = Router::from(api())
        .route_layer(middleware::from_fn_with_state(
            memory::Memory::default(),
            memory::bound,
        ))
        .route_layer(middleware::from_fn_with_state(
            Arc::clone(&access),
            access::check,
        ))
        .merge(health::routes())
        .merge(openapi::routes())
        .merge(dashboard::routes())
        .fallback(problem::no_route)
        .method_not_allowed_fallback(problem::wrong_method)
        .with_state(App {
            service,
            access: Arc::clone(&access),
            stop,
            streams: Arc::new(Semaphore::new(streams)),
        })
        // `Payload` has limits of its own.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(
            Arc::clone(&access),
            guard::same_site,
        ))
        .layer(CatchPanicLayer::custom(problem::panicked));
    if !access.origins.is_empty() {
        router = router.layer(cors::layer(&access.origins));
    }
    router
        .layer(middleware::from_fn(metrics::measure))
        .layer(compression)
        .layer(no_sniffing)
        .layer(PropagateRequestIdLayer::x_request_id())
        .layer(TraceLayer::new_for_http().make_span_with(span))
        .layer(SetRequestIdLayer::x_request_id(MakeRequestUuid))
}

/// Leaves out the query, which may hold readings.
fn span(request: &Request) -> tracing::Span {
    let id = request
        .headers()
        .get("x-request-id")
        .and_then(|id| id.to_str().ok());
    tracing::info_span!("request", id, method = %request.method(), path = request.uri().path())
}
