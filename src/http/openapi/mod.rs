//! The OpenAPI document, and the page that shows it.

mod portable;

use axum::Router;
use axum::http::Method;
use axum::routing::get;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::access::needed_role;
use super::problem::{self, ProblemDetails};
use super::{App, Routes, api, health};

const PATH: &str = "/openapi.json";

/// The problems that any route under `/v1` can answer with.
const COMMON_PROBLEMS: [(&str, &str); 7] = [
    ("400", "The request cannot be read"),
    ("404", "There is no such thing"),
    ("408", "The body came too slowly"),
    ("413", "The request is past a limit"),
    ("422", "The request breaks a rule"),
    ("429", "Too much work is waiting"),
    ("409", "The request contradicts what is stored"),
];
/// The problems that every route can answer with.
const UNIVERSAL_PROBLEMS: [(&str, &str); 2] = [
    ("403", "The request is not allowed"),
    (
        "503",
        "The database is unavailable, or the fit failed or is late",
    ),
];

#[derive(OpenApi)]
#[openapi(
    info(title = "Strandline"),
    components(schemas(ProblemDetails)),
    tags(
        (name = "campaigns", description = "Creating campaigns, and changing their settings and priors"),
        (name = "measuring", description = "Asking for points and telling readings"),
        (name = "maps", description = "What the fit says"),
        (name = "series", description = "Runs of similar samples, and what they teach the next campaign"),
        (name = "files", description = "Tables, exports and imports"),
        (name = "server", description = "The server itself"),
    )
)]
struct Base;

/// The description of every route, generated from the handlers.
pub fn document() -> serde_json::Value {
    let routes = Routes::with_openapi(Base::openapi())
        .merge(api())
        .merge(health::routes());
    let mut document = routes.into_openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document
        .components
        .get_or_insert_default()
        .add_security_scheme("token", bearer);
    for (path, item) in &mut document.paths.paths {
        if let Some(post) = &mut item.post {
            add_idempotency_key(post);
        }
        let common = if path.starts_with("/v1/") {
            COMMON_PROBLEMS.as_slice()
        } else {
            &[]
        };
        let operations = [
            (Method::GET, &mut item.get),
            (Method::POST, &mut item.post),
            (Method::PATCH, &mut item.patch),
            (Method::DELETE, &mut item.delete),
        ];
        for (method, operation) in operations {
            let Some(operation) = operation else { continue };
            if operation.security.is_none() {
                add_token(operation, needed_role(&method, path).name());
            }
            add_problems(operation, common);
            add_problems(operation, &UNIVERSAL_PROBLEMS);
        }
    }
    let mut document = serde_json::json!(document);
    portable::rewrite(&mut document);
    document
}

/// Serves the document, which is built on demand so that an idle server does not hold it.
pub fn routes() -> Router<App> {
    let page = SwaggerUi::new("/docs").config(Config::from(PATH).validator_url("none"));
    Router::new()
        .route(PATH, get(async || axum::Json(document())))
        .merge(page)
}

/// The empty alternative stands for a loopback server that has no tokens.
fn add_token(operation: &mut Operation, role: &str) {
    let token = SecurityRequirement::new("token", [role]);
    operation.security = Some(vec![token, SecurityRequirement::default()]);
    add_problems(operation, &[("401", "The token is missing or wrong")]);
}

fn add_idempotency_key(operation: &mut Operation) {
    let key = ParameterBuilder::new()
        .name("Idempotency-Key")
        .parameter_in(ParameterIn::Header)
        .description(Some(
            "Makes the request safe to send again: the first answer is replayed.",
        ))
        .schema(Some(String::schema()));
    operation
        .parameters
        .get_or_insert_default()
        .push(key.build().into());
}

fn add_problems(operation: &mut Operation, problems: &[(&str, &str)]) {
    for (status, description) in problems {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new()
            .description(*description)
            .content(problem::MEDIA_TYPE, content);
        operation
            .responses
            .responses
            .insert((*status).to_owned(), response.build().into());
    }
}
