//! Files and their options, from a multipart form or as the whole body.

use utoipa::ToSchema;

use super::payload::{Part, Payload};
use super::query::{Pairs, refuse};
use crate::service::NewCampaign;
use strandline_core::campaign::upload::{Upload, Uploads};
use strandline_core::campaign::{Fields, PriorSource, Refusal, json, limits};
use strandline_core::table;

const FILE_FIELDS: [&str; 4] = ["prior", "candidates", "cells", "region"];

/// A table: delimited text, a matrix, a well plate, xlsx, npy, or an ESRI, Surfer or ZMAP grid.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body in the OpenAPI document")]
pub struct TableFile(Vec<u8>);

/// A campaign as a form. Any field of a `Draft` may also stand alone, as may any option for
/// reading the files. An option can name its file, as in `prior.1.block` or `cells.sheet`.
#[derive(ToSchema)]
#[expect(
    dead_code,
    reason = "it only describes the form in the OpenAPI document"
)]
pub struct CampaignForm {
    /// A `Draft`, as JSON.
    spec: Option<String>,
    /// A number, or `[low, high]`.
    threshold: Option<String>,
    /// `above`, `below`, `between` or `outside`.
    side: Option<String>,
    /// Maps or readings of similar samples.
    prior: Option<Vec<TableFile>>,
    /// The only points that can be suggested.
    candidates: Option<TableFile>,
    /// The points to map.
    cells: Option<TableFile>,
    /// The site's outline, as GeoJSON.
    #[schema(value_type = Option<String>, format = Binary)]
    region: Option<Vec<u8>>,
}

/// Reads a new campaign from a form's parts and the request's query.
pub fn new_campaign(parts: &[Part], mut pairs: Pairs) -> Result<NewCampaign, Refusal> {
    // A browser sends a field that was left empty, too.
    let is_given = |part: &&Part| {
        !part.bytes.is_empty() || part.file_name.as_ref().is_some_and(|name| !name.is_empty())
    };
    let (files, fields): (Vec<_>, Vec<_>) = parts
        .iter()
        .filter(is_given)
        .partition(|part| FILE_FIELDS.contains(&part.name.as_str()));
    add_fields(&mut pairs, fields)?;
    let uploads = uploads(&files, &mut pairs)?;

    let mut fields = Fields::default();
    for (name, text) in &pairs.0 {
        match name.as_str() {
            "spec" => fields
                .merge(json::parse(text.as_bytes()).map_err(|refusal| refusal.in_parameter(name))?),
            _ => fields.set_from_text(name, text),
        }?;
    }
    let mut draft = fields.into_draft()?;
    let mut domain = draft.domain.take().unwrap_or_default();
    let (tables, labels) = uploads.read_into(&mut domain, draft.value_scale())?;
    draft.domain = Some(domain).filter(|domain| *domain != Default::default());
    let names = uploads.priors.iter().map(Upload::short_name);
    NewCampaign::new(
        draft,
        names
            .zip(tables.into_iter().map(PriorSource::Table))
            .collect(),
        labels,
    )
}

/// Gives each file its options: those for all files, then those for its field, then its own.
fn uploads<'a>(files: &[&'a Part], pairs: &mut Pairs) -> Result<Uploads<'a>, Refusal> {
    let mut uploads = Uploads::default();
    if files.is_empty() {
        return Ok(uploads);
    }
    let mut shared = pairs.take_table_options();
    let for_priors = shared.set_on(table::Options::default())?;
    // Only priors have a column of values, and a domain to be placed on.
    shared.take(|name| name == "value" || name == "extent");
    let for_sites = shared.set_on(table::Options::default())?;

    let named = |field: &'static str| files.iter().copied().filter(move |part| part.name == field);
    if named("prior").count() > limits::PRIORS {
        let detail = format!("a campaign may have at most {} priors", limits::PRIORS);
        return Err(Refusal::too_large("", detail).in_parameter("prior"));
    }
    let own = (1..).zip(named("prior")).map(|(number, part)| {
        (
            format!("prior.{number}"),
            part,
            pairs.take_under(&format!("prior.{number}.")),
        )
    });
    let own: Vec<_> = own.collect();
    if !own.is_empty() {
        let for_priors = pairs.take_under("prior.").set_on(for_priors)?;
        for (field, part, options) in own {
            uploads
                .priors
                .push(upload(field, part, options.set_on(for_priors.clone())?));
        }
    }
    for (field, place) in [
        ("candidates", &mut uploads.candidates),
        ("cells", &mut uploads.cells),
        ("region", &mut uploads.region),
    ] {
        for part in named(field) {
            let options = pairs
                .take_under(&format!("{field}."))
                .set_on(for_sites.clone())?;
            if place
                .replace(upload(field.to_owned(), part, options))
                .is_some()
            {
                return Err(refuse(field, format!("send only one file of {field}")));
            }
        }
    }
    Ok(uploads)
}

/// The one file of a request: its body, or its form's only file. The form's other fields join
/// `pairs`, from which the options for reading the file are then taken.
pub fn single_file<'a>(payload: &'a Payload, pairs: &mut Pairs) -> Result<Upload<'a>, Refusal> {
    let (mut name, mut bytes) = (None, &payload.bytes);
    if let Some(parts) = &payload.form {
        let is_file = |part: &&Part| {
            part.file_name.is_some() || ["file", "prior"].contains(&part.name.as_str())
        };
        let (files, fields): (Vec<_>, Vec<_>) = parts.iter().partition(is_file);
        let [file] = files[..] else {
            return Err(refuse(
                "file",
                format!("this form takes one file, and has {}", files.len()),
            ));
        };
        (name, bytes) = (file.file_name.clone(), &file.bytes);
        add_fields(pairs, fields)?;
    }
    let options = pairs
        .take_table_options()
        .set_on(table::Options::default())?;
    Ok(Upload {
        field: "file".to_owned(),
        name,
        bytes,
        options,
    })
}

fn upload(field: String, part: &Part, options: table::Options) -> Upload<'_> {
    Upload {
        field,
        name: part.file_name.clone(),
        bytes: &part.bytes,
        options,
    }
}

fn add_fields(pairs: &mut Pairs, fields: Vec<&Part>) -> Result<(), Refusal> {
    for Part { name, bytes, .. } in fields {
        let text = str::from_utf8(bytes).map_err(|_| {
            refuse(
                name,
                format!(
                    "`{name}` is not text; files go in {}",
                    FILE_FIELDS.join(", ")
                ),
            )
        })?;
        pairs.0.push((name.clone(), text.to_owned()));
    }
    Ok(())
}
