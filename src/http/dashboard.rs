//! The dashboard's files, embedded in the binary. They hold no data, so they need no token.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;

use super::etag::Tag;
use super::{App, problem};

/// Only our own files may run or style the page, and it may talk only to this server. One trusted
/// type is the template library's, so no other string can become markup. The other gives only the
/// address of the dashboard's worker.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'; \
                      trusted-types lit-html worker";

#[derive(Embed)]
#[folder = "dashboard"]
struct Files;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(page))
        .route("/dashboard/{*path}", get(asset))
}

async fn page(uri: Uri, headers: HeaderMap) -> Response {
    asset(Path("index.html".to_owned()), uri, headers).await
}

async fn asset(Path(path): Path<String>, uri: Uri, headers: HeaderMap) -> Response {
    let Some((file, media_type)) = Files::get(&path).zip(media_type(&path)) else {
        return problem::no_route(uri).await.into_response();
    };
    let tag = Tag::of(file.metadata.sha256_hash());
    let answer = tag.unchanged(&headers).unwrap_or_else(|| tag.on(file.data));
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        // Asking each time keeps a browser from mixing the modules of two releases.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, answer).into_response()
}

/// `None` for what a browser has no use for, such as type declarations.
fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit(['.', '/']).next()? {
        "html" => Some("text/html; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        "LICENSE" => Some("text/plain; charset=utf-8"),
        _ => None,
    }
}
