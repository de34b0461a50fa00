//! A campaign's answer as one page to hand over.

use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use utoipa_axum::routes;

use super::conditional::{FitRequest, StaleOption};
use super::view::ViewOptions;
use crate::http::Routes;
use crate::http::problem::Reply;
use crate::render;
use strandline_core::campaign::Fitted;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_report))
}

/// Get the report
///
/// One file that needs no server and prints well: the answer, the map, what could still hide, the
/// settings and every reading with its corrections. A calibration's has its parameters and
/// predictions. `slice` chooses the picture, and nothing else.
#[utoipa::path(get, path = "/v1/campaigns/{id}/report.html", tag = "maps",
    params(("id" = Uuid, Path), ViewOptions, StaleOption),
    responses((status = 200, description = "The report", body = String, content_type = "text/html"),
              (status = 304, description = "Nothing has changed")))]
async fn get_report(mut request: FitRequest) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    request.pairs.finish()?;
    let respond = move |fitted: &Fitted| {
        let page = render::report(fitted, || view.scene(fitted))?;
        let policy = [(header::CONTENT_SECURITY_POLICY, render::REPORT_POLICY)];
        Ok((policy, Html(page)).into_response())
    };
    request.answer(respond).await
}
