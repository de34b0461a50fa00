//! Export and import of whole campaigns.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use utoipa_axum::routes;

use super::Routes;
use super::campaigns::{CampaignBody, created};
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Id, NoParameters};
use crate::service::Service;
use strandline_core::campaign::limits;

/// In MiB. An export holds what many requests brought, and must fit through whole.
const IMPORT_LIMIT: usize = limits::EXPORT_BYTES >> 20;

/// The body of an import: the file, alone or in a form.
pub type ExportFile = Payload<IMPORT_LIMIT>;

impl ExportFile {
    /// Hands the file over, so that it is freed once it has been parsed.
    pub fn take_file(&mut self) -> Bytes {
        match self.form.take().as_deref() {
            Some([file]) => file.bytes.clone(),
            _ => std::mem::take(&mut self.bytes),
        }
    }
}

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(export_campaign))
        .routes(routes!(import_campaign))
}

/// Export a campaign as one file
///
/// It holds the settings, priors, readings with their history, and suggestions. This release and
/// every later one can import it, on either database.
#[utoipa::path(get, path = "/v1/campaigns/{id}/export", tag = "files", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The versioned file", body = Object)))]
async fn export_campaign(
    State(service): State<Service>,
    Id(id): Id,
    _: NoParameters,
) -> Reply<Response> {
    let name = format!("{id}.strandline.json");
    Ok(attachment(&name, service.export(id).await?))
}

/// An export, for a browser to save as `name`.
pub fn attachment(name: &str, json: Vec<u8>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/json".to_owned()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
    ];
    (headers, json).into_response()
}

/// Import an exported campaign
///
/// The campaign gets a new id. Its observations and suggestions keep theirs.
#[utoipa::path(post, path = "/v1/campaigns/import", tag = "files", request_body = Object,
    responses((status = 201, description = "The new campaign", body = CampaignBody)))]
async fn import_campaign(
    State(service): State<Service>,
    _: NoParameters,
    mut payload: ExportFile,
) -> Reply<Response> {
    let (file, key) = (payload.take_file(), payload.key.as_ref());
    created(&service, key, service.import(file, key)).await
}
