//! Keeps all but this machine's users away from a server that needs no token.
//!
//! With a token, the token is the guard. Without one the server listens only on loopback, where
//! there are two dangers. A web page in the user's own browser can post across sites, which shows
//! in `Origin`, or point its own name at this machine, which shows in `Host`. And a proxy on this
//! machine can let anybody in.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::problem::{ProblemDetails, Reply};
use super::{Access, Origin};

/// How the names of the headers start that proxies, tunnels and gateways add.
const FORWARDING: [&str; 16] = [
    "forwarded",
    "via",
    "x-forwarded",
    "x-original-",
    "x-real-ip",
    "client-ip",
    "x-client-ip",
    "x-cluster-client-ip",
    "true-client-ip",
    "cf-connecting-ip",
    "fastly-client-ip",
    "fly-client-ip",
    "cdn-loop",
    "x-arr-",
    "x-envoy-",
    "tailscale-",
];

pub async fn same_site(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Reply<Response> {
    if let Err(problem) = check_site(request.headers(), &access.origins)
        && access.is_open(&access.keys(request.uri().path()).await?)
    {
        return Err(problem);
    }
    Ok(next.run(request).await)
}

fn check_site(headers: &HeaderMap, listed: &[Origin]) -> Reply<()> {
    let is_forwarding = |name: &&HeaderName| {
        FORWARDING
            .iter()
            .any(|start| name.as_str().starts_with(start))
    };
    if let Some(name) = headers.keys().find(is_forwarding) {
        let detail = format!(
            "this request came through a proxy (it has the header {name}), and the server has no \
             token; make one with `strandline token create`"
        );
        return Err(ProblemDetails::new(
            StatusCode::FORBIDDEN,
            "forwarded",
            detail,
        ));
    }
    let host = text(headers, header::HOST);
    if host.is_some_and(|host| !is_loopback(host)) {
        let detail = "without a token this server answers only to localhost and loopback addresses; \
                      give it a token to reach it by another name";
        return Err(ProblemDetails::new(
            StatusCode::FORBIDDEN,
            "foreign-host",
            detail,
        ));
    }
    let is_own = |origin: &str| {
        origin
            .split_once("://")
            .is_some_and(|(_, site)| Some(site) == host)
    };
    let is_listed = |origin: &str| listed.iter().any(|site| site.is(origin));
    if text(headers, header::ORIGIN).is_some_and(|origin| !is_own(origin) && !is_listed(origin)) {
        let detail =
            "the pages of other sites may not use this server, unless --allow-origin lists them";
        return Err(ProblemDetails::new(
            StatusCode::FORBIDDEN,
            "foreign-origin",
            detail,
        ));
    }
    Ok(())
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}

/// A header that is not text reads as empty, which no check accepts.
fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}
